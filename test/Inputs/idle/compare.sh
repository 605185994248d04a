#!/usr/bin/env bash
# compare.sh VERILATOR: in each case of bench.cpp, a model that skips idle logic
# prints and writes what a stock one does.
set -euxo pipefail
verilator=$1
here=$(dirname "$0")
fragment=$MUXOPT_BUILD/share/muxopt/verilator.mk
include=$("$verilator" --getenv VERILATOR_ROOT)/include

verilate() {
  "$verilator" --cc -Wno-fatal -Wno-lint --prefix "V$1" --Mdir "$1" --top-module "$2" \
    "$here/parts.sv" "$here/$2.sv" "${@:3}"
}
verilate poked poked --trace --savable --vpi
verilate timed timed --trace --timing --coverage --assert
verilate threaded split --threads 2
verilate blocks split --hierarchical
models=(poked/Vpoked timed/Vtimed threaded/Vthreaded blocks/Vblocks blocks/Vblock/Vblock)

# GCC compiles the bench and Verilator's runtime once, and does all the linking.
printf '#include "%s.cpp"\n' verilated{,_cov,_dpi,_save,_threads,_timing,_vcd_c,_vpi} > runtime.cpp
g++ -std=gnu++20 -w -I"$include"{,/vltstd} -I{poked,timed,threaded,blocks} \
  -c runtime.cpp blocks/Vblock/block.cpp "$here/bench.cpp"

# build NAME MAKE_ARGUMENT...
build() {
  for model in "${models[@]}"; do
    rm -f "${model}__ALL.o"
    make -s -C "${model%/*}" -f "${model##*/}.mk" "${@:2}" VM_PARALLEL_BUILDS=0 "${model##*/}__ALL.o"
  done
  g++ -pthread bench.o runtime.o block.o "${models[@]/%/__ALL.o}" \
    "$MUXOPT_BUILD/lib/libMuxOptRuntime.a" -o "$1"
}

# simulate BUILD CASE CHECKS: leaves all that the case writes in runs/BUILD-CASE-CHECKS.
simulate() (
  mkdir -p "runs/$1-$2-$3"
  cd "runs/$1-$2-$3"
  # Checking runs every slice, so its profile shows none as idle and is kept apart.
  export MUXOPT_CHECK_IDLE=$3 MUXOPT_PROFILE_FILE=../$3.muxprof
  "../../$1" "$2" 2>&1 > output | tee ../errors >&2
  find . -name '*.vcd' -exec sed -i '/^.date/d' {} +
)

# compare NAME MAKE_ARGUMENT...: each case runs with and without the checking mode.
compare() {
  build "$1" -f "$fragment" "${@:2}"
  for case in $cases; do
    for checks in 0 1; do
      simulate "$1" "$case" $checks
      diff -rq "runs/stock-$case-0" "runs/$1-$case-$checks"
    done
    grep -q 'checked the skipping of [1-9]' runs/errors
  done
}

build stock CXX=g++ OPT_FAST=-O0
cases=$(./stock)
for case in $cases; do simulate stock "$case" 0; done
compare default
compare eager MUXOPT_FLAGS='-fmux-stress=random -fmux-seed=1'
compare training MUXOPT_TRAIN=1
compare trained MUXOPT_PROFILE="$PWD/runs/0.muxprof"
