"""Runs libFuzzer on the profile reader, under ASan and UBSan."""

import shutil
from pathlib import Path

from .common import CLANGXX, ROOT, folder, parallel, run

SOURCES = [
    *(ROOT / "lib" / "Profile" / f"{name}.cpp" for name in ["Matcher", "Profile", "UnitInfo"]),
    *sorted((ROOT / "lib" / "Cost").glob("*.cpp")),
    ROOT / "tools" / "muxopt" / "report" / "Findings.cpp",
    ROOT / "test" / "fuzz" / "ReadProfile.cpp",
]


def check(seed: int, seconds: int) -> str:
    home, corpus = folder("reader"), folder("reader", "corpus")
    headers, libraries = run(["llvm-config-22", "--includedir", "--libdir"]).split("\n")[:2]
    compiler = [CLANGXX, "-O1", "-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all"]

    def compile_one(source: Path) -> Path:
        target = home / f"{source.stem}.o"
        run([*compiler, f"-I{ROOT}/include", f"-I{headers}", "-c", source, "-o", target])
        return target

    fuzzer = home / "fuzzer"
    run([*compiler, *parallel(compile_one, SOURCES), f"-L{libraries}", "-lLLVM", "-o", fuzzer])
    for profile in (ROOT / "test" / "Inputs").glob("*.muxprof"):
        shutil.copy(profile, corpus)
    limits = ["-malloc_limit_mb=64", "-timeout=2", f"-max_total_time={seconds}"]
    run([fuzzer, *limits, f"-seed={seed + 1}", corpus], cwd=home)
    return f"the reader survives {seconds} s of fuzzing"
