// A hinted choice of any type has no jump, on any x86-64.
// RUN: for Arch in x86-64 x86-64-v3 x86-64-v4; do \
// RUN:   %cxx -O2 -march=$Arch -Werror -S -o - %s | %jumps > %t && not grep jumps %t || exit 1; done
// RUN: grep -c flat %t | grep -x 30

#include <cstdint>
#include <muxopt/hints.h>

using Ints = int __attribute__((vector_size(16)));
struct Pair {
  double X, Y;
};

template <typename T> struct Choices {
  static void ofValues(int C, T X, T Y, T *Out) {
    *Out = MUX_UNPREDICTABLE(C) ? X : Y;
  }
  static void ofLoad(float A, float B, const T *P, T *Out) {
    if (MUX_UNPREDICTABLE(A != B))
      *Out = *P;
  }
};

template struct Choices<bool>;
template struct Choices<uint8_t>;
template struct Choices<int16_t>;
template struct Choices<int>;
template struct Choices<long>;
template struct Choices<__int128>;
template struct Choices<void *>;
template struct Choices<_Float16>;
template struct Choices<float>;
template struct Choices<double>;
template struct Choices<long double>;
template struct Choices<__float128>;
template struct Choices<Ints>;
template struct Choices<Pair>;
template struct Choices<_BitInt(37)>;
