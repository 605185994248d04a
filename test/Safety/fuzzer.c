// libFuzzer counts the edges that are left at the end of the optimizer, so
// flattening would take its feedback away.
// RUN: for Flag in -fsanitize=fuzzer-no-link -fsanitize-coverage=trace-pc-guard; do \
// RUN:   clang -O2 $Flag -c %s -o %t.stock.o && %cc -O2 $Flag -c %s -o %t.o && \
// RUN:   cmp %t.o %t.stock.o || exit 1; done

int add(const int *P, int A, int B) { return A < B ? *P + B : A; }
