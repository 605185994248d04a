"""counts.py PROFILE: prints how often the busiest mux of each function ran."""

import json
import sys

from devtools.common import run

sites = json.loads(run(["muxopt", "report", "--json", sys.argv[1]]))["sites"]
for function in sorted({site["function"] for site in sites}):
    print(function, max(s["executions"] for s in sites if s["function"] == function))
