"""Prints the source of a batch of programs, to reduce one that went wrong."""

import argparse

from . import KINDS, generate, secrets

kinds = {kind.name: kind for kind in KINDS}
parser = argparse.ArgumentParser(prog="python3 -m devtools.generator", description=__doc__)
parser.add_argument("kind", choices=[*kinds, "constant-time"])
parser.add_argument("seeds", nargs="+", type=int)
args = parser.parse_args()
kind = kinds.get(args.kind)
print(generate(args.seeds, kind) if kind else secrets.generate(args.seeds), end="")
