"""rates.py SOURCE REPORT: each `BIAS n MISSED m` is reported within 3 points."""

import json
import re
import sys
from pathlib import Path

source, report = map(Path, sys.argv[1:])
sites = {s["line"]: s for s in json.loads(report.read_text())["sites"] if s["file"] == str(source)}
checked = 0
for number, line in enumerate(source.read_text().splitlines(), 1):
    if found := re.search(r"BIAS (\d+) MISSED (\d+)", line):
        site = sites[number]
        assert abs(site["bias"] * 100 - int(found[1])) <= 3, site
        assert abs(site["miss_rate"] * 100 - int(found[2])) <= 3, site
        checked += 1
assert checked
