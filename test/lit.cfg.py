# ruff: noqa: F821
import os
from pathlib import Path

import lit.formats

tests = Path(__file__).parent
build = Path(config.build)
plugin = build / "lib" / "MuxOpt.so"

config.name = "MuxOpt"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".ll", ".c", ".cpp", ".test"]
config.excludes = ["Inputs", "fuzz"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "test")
config.environment.update(
    PATH=os.pathsep.join([str(build / "bin"), config.llvm_bin, os.environ["PATH"]]),
    PYTHONPATH=str(tests.parent),
    PYTHONDONTWRITEBYTECODE="1",
    MUXOPT_BUILD=str(build),
    HOME=str(build / "test"),
    LC_ALL="C.UTF-8",
)

# Debian's LLVM has no assertions, so every command runs the verifiers.
verify = "-fverify-intermediate-code -Xclang -mllvm -Xclang -verify-machineinstrs"
config.substitutions += [
    ("%opt", f"opt -load-pass-plugin={plugin} -mtriple=x86_64 -S"),
    ("%llc", f"llc -load-pass-plugin={plugin} -mtriple=x86_64 -verify-machineinstrs"),
    ("%cc", f"muxopt-cc {verify}"),
    ("%cxx", f"muxopt-c++ {verify}"),
    ("%plugin", str(plugin)),
    ("%build", str(build)),
    ("%root", str(tests.parent)),
    ("%inputs", str(tests / "Inputs")),
    ("%jumps", f"python3 {tests}/Inputs/jumps.py"),
    ("%agrees", f"python3 {tests}/Inputs/agrees.py"),
    ("%fresh", "rm -rf %t && mkdir -p %t && cd %t"),
]

if config.has_assertions:
    config.available_features.add("asserts")

newer_verilator = build / "conda" / "bin" / "verilator"
if newer_verilator.exists():
    config.available_features.add("verilator-5.052")
    config.substitutions.append(("%newer_verilator", str(newer_verilator)))
