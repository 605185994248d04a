#!/usr/bin/env bash
# verilator-flows.sh VERILATOR: the documented flows, on the project's own design.
set -euxo pipefail
verilator=$1
soc=$(dirname "$0")/../../bench/soc
fragment=$MUXOPT_BUILD/share/muxopt/verilator.mk
design=(--top-module soc -GCORES=2 -GPERIPHERALS=8 -GGATES=4 "$soc"/{isa,units,core,soc}.sv)
simulate() { "$1" +cycles=5000 +seed=7 +trace | grep -v '^- '; grep -v "\$date" soc.vcd | md5sum; }

"$verilator" --cc --exe --main --timing --trace "${design[@]}"
find obj_dir -type f -exec md5sum {} + | sort > before
muxopt tune obj_dir --train-seconds 1 -- +cycles=3000 +trace > log
grep "match the stock build's" log
grep 'The test skipped .*% of the tracked logic' log
grep '%  soc.tile\[1\].u_core' log
# The profile still leads to the names when tune's copies are gone.
muxopt report muxopt-tuned/profile.muxprof | grep '%  soc.tile\[1\].u_core' > /dev/null
find obj_dir -type f -exec md5sum {} + | sort | diff - before
test ! -e soc.vcd

make -j2 -C obj_dir -f Vsoc.mk -f "$fragment" MUXOPT_FLAGS=-fmux-policy=off > log
# Only generated code is known to meet the conditions of these flags.
grep -e '-fmux-bind-references -fmux-skip-idle .* Vsoc_' log > /dev/null
grep '/verilated_timing.cpp' log | not grep -E 'bind-references|skip-idle'
simulate obj_dir/Vsoc > expected
grep 'core 1: .* signature' expected
simulate muxopt-tuned/Vsoc | diff - expected

# New flags rebuild the model, and so does a new profile; nothing else does.
use=(make -j2 -C obj_dir -f Vsoc.mk -f "$fragment" "MUXOPT_PROFILE=$PWD/muxopt-tuned/profile.muxprof")
"${use[@]}" > log 2>&1
grep profile-use log > /dev/null
not grep 'is lost' log
simulate obj_dir/Vsoc | diff - expected
"${use[@]}" | not grep profile-use
touch muxopt-tuned/profile.muxprof
"${use[@]}" -n | grep profile-use > /dev/null

"$verilator" --binary -j 2 --trace --threads 2 -Wno-UNOPTTHREADS --Mdir threads "${design[@]}" \
  -MAKEFLAGS "-f $fragment MUXOPT_TRAIN=1"
simulate threads/Vsoc | grep -v ' -$' | diff - <(grep -v ' -$' expected)
muxopt report default.muxprof | grep Vsoc > /dev/null
