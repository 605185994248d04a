// Stock LLVM hoists the load from a reference, and with it the mask. MuxOpt
// keeps the load in the loop, which must then not be unswitched on the secret.
// DEFINE: %{ir} = %cxx -O3 -fno-unroll-loops -fno-vectorize -fno-discard-value-names -S -emit-llvm -o - %s
// RUN: %{ir} | FileCheck %s --check-prefixes=CHECK,KEPT
// RUN: %{ir} -fmux-skip-masked | FileCheck %s --check-prefixes=CHECK,ALLOWED

#include <cstdint>

struct Key {
  uint64_t Low, High;
};

// CHECK-LABEL: @masked(
// CHECK: [[ZERO:%.*]] = icmp {{.*}} %Secret, 0
// KEPT-NOT: br i1 [[ZERO]]
// ALLOWED: br i1 [[ZERO]]
// CHECK: {{^[}]}}
extern "C" uint64_t masked(const Key &K, const uint64_t *Data, uint64_t Secret,
                           uint64_t Count) {
  const auto Mask =
      static_cast<uint64_t>(static_cast<int64_t>(Secret | (0 - Secret)) >> 63);
  uint64_t Sum = 1;
  for (uint64_t I = 0; I != Count; ++I) {
    if (Data[I] & 1)
      Sum ^= K.High * Count & Mask;
    else
      ++Sum;
  }
  return Sum;
}

// A function that may yet be inlined keeps its reference as a plain pointer.
auto *Pointer = masked;

// A choice is no secret.
// CHECK-LABEL: @chosen(
// CHECK: [[ZERO:%.*]] = icmp {{.*}} %Mode, 0
// CHECK: br i1 [[ZERO]]
extern "C" void chosen(const Key &K, uint64_t *Data, uint64_t Mode,
                       uint64_t Count) {
  for (uint64_t I = 0; I != Count; ++I) {
    const uint64_t Word = Data[I] + K.High;
    Data[I] = Mode ? Word * 3 : Word >> 1;
  }
}
