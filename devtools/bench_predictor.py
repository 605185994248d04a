"""Compares the profile's model of a predictor with this processor's."""

import json

from .common import BUILD, CLANGXX, MUX_CXX, ROOT, folder, print_table, run

NEVER_REPEATS = 4_000_000
# The arguments of bench/Predictor.cpp. The first two set the scale.
PATTERNS = {
    "strict alternation": (2, 0),
    "random 50/50": (2, NEVER_REPEATS),
    "random 90/10": (10, NEVER_REPEATS),
    "9 in 10, repeating": (10, 0),
    "99 in 100, repeating": (100, 0),
    "1,000 random outcomes, repeating": (2, 1_000),
    "10,000 random outcomes, repeating": (2, 10_000),
    "100,000 random outcomes, repeating": (2, 100_000),
}


def main(rounds: int) -> None:
    home, source = folder("predictor"), ROOT / "bench" / "Predictor.cpp"
    plain, training, profile = home / "plain", home / "training", home / "profile"
    run([CLANGXX, "-O2", "-falign-loops=64", source, "-o", plain])
    run([MUX_CXX, "-O2", "-fmux-profile-generate", source, "-o", training])
    seconds, modeled = [], []
    for pattern in PATTERNS.values():
        arguments = list(map(str, pattern))
        seconds.append(min(float(run([plain, *arguments])) for _ in range(rounds)))
        profile.unlink(missing_ok=True)
        run([training, *arguments], env={"MUXOPT_PROFILE_FILE": str(profile)})
        sites = json.loads(run([BUILD / "bin" / "muxopt", "report", "--json", profile]))["sites"]
        modeled.append(max(site["miss_rate"] for site in sites if site["function"] == "follow"))
    timed = [max(0.0, took - seconds[0]) / (seconds[1] - seconds[0]) / 2 for took in seconds]
    print_table(
        ["Pattern", "Model", "From timing"],
        [
            [name, f"{a:.1%}", f"{b:.1%}"]
            for name, a, b in zip(PATTERNS, modeled, timed, strict=True)
        ],
    )
