#!/usr/bin/env bash
# forms.sh PROGRAM: runs it, and then says of each function whether it jumps.
set -euo pipefail
"$1" > /dev/null
llvm-objdump -d --no-show-raw-insn "$1" | python3 "$(dirname "$0")/jumps.py"
