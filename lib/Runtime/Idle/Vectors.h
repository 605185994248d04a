//===- Vectors.h - Comparing lines on each processor ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_LIB_RUNTIME_IDLE_VECTORS_H
#define MUXOPT_LIB_RUNTIME_IDLE_VECTORS_H

#include "Instance.h"
#include <immintrin.h>

namespace muxopt::idle {

struct SSE2 {
  /// A bit for each byte in which two lines differ.
  static uint64_t differ(const LineCopy &A, const LineCopy &B) {
    uint64_t Equal = 0;
    for (size_t Part = 0; Part != 4; ++Part)
      Equal |= uint64_t(_mm_movemask_epi8(
                   _mm_cmpeq_epi8(reinterpret_cast<const __m128i *>(&A)[Part],
                                  reinterpret_cast<const __m128i *>(&B)[Part])))
               << (16 * Part);
    return ~Equal;
  }
  /// Writes the bytes of \p Mask and no others, which another thread may own.
  static void copy(LineCopy &To, const LineCopy &From, uint64_t Mask) {
    for (; Mask; Mask &= Mask - 1)
      To.Bytes[__builtin_ctzll(Mask)] = From.Bytes[__builtin_ctzll(Mask)];
  }
};

#define MUXOPT_AVX2 gnu::target("avx2,bmi,popcnt")
struct AVX2 : SSE2 {
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method)
  [[MUXOPT_AVX2]] static uint64_t differ(const LineCopy &A, const LineCopy &B) {
    uint64_t Equal = 0;
    for (size_t Part = 0; Part != 2; ++Part)
      Equal |= uint64_t(uint32_t(_mm256_movemask_epi8(_mm256_cmpeq_epi8(
                   reinterpret_cast<const __m256i *>(&A)[Part],
                   reinterpret_cast<const __m256i *>(&B)[Part]))))
               << (32 * Part);
    return ~Equal;
  }
};

#define MUXOPT_AVX512 gnu::target("avx512bw,bmi,popcnt")
struct AVX512 {
  [[MUXOPT_AVX512]] static uint64_t differ(const LineCopy &A,
                                           const LineCopy &B) {
    return _mm512_cmpneq_epi8_mask(_mm512_load_si512(&A),
                                   _mm512_load_si512(&B));
  }
  [[MUXOPT_AVX512]] static void copy(LineCopy &To, const LineCopy &From,
                                     uint64_t Mask) {
    _mm512_mask_storeu_epi8(&To, Mask, _mm512_load_si512(&From));
  }
};

} // namespace muxopt::idle

#endif // MUXOPT_LIB_RUNTIME_IDLE_VECTORS_H
