// libFuzzer counts the edges that are left at the end of the optimizer, so
// flattening would take its feedback away.
// RUN: clang -O2 -fsanitize=fuzzer-no-link -c %s -o %t.stock.o
// RUN: %cc -O2 -fsanitize=fuzzer-no-link -c %s -o %t.o
// RUN: cmp %t.o %t.stock.o

int add(const int *P, int A, int B) { return A < B ? *P + B : A; }
