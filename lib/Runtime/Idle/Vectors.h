//===- Vectors.h - Comparing lines on each processor ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Each class here keeps copies of lines in its own way. One that *packs* keeps
/// only the watched bytes, about a quarter of all, which lets the shadows of a
/// large model stay in the second-level cache.
///
///     differ(Line, Copy)          a bit for each watched byte that has changed
///     save(Line, Copy)            updates the copy
///     restore(Line, Copy, Mask)   writes those bytes, and no others, to the
///     line
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_LIB_RUNTIME_IDLE_VECTORS_H
#define MUXOPT_LIB_RUNTIME_IDLE_VECTORS_H

#include "Instance.h"
#include <immintrin.h>

namespace muxopt::idle {

struct SSE2 {
  static constexpr bool Packs = false;

  static uint64_t differ(const Line &L, const char *Copy) {
    uint64_t Equal = 0;
    for (size_t Part = 0; Part != 4; ++Part)
      Equal |= uint64_t(_mm_movemask_epi8(_mm_cmpeq_epi8(
                   reinterpret_cast<const __m128i *>(L.Address)[Part],
                   reinterpret_cast<const __m128i *>(Copy)[Part])))
               << (16 * Part);
    return ~Equal & L.Watched;
  }
  static void save(const Line &L, char *Copy) {
    *reinterpret_cast<LineCopy *>(Copy) = *L.Address;
  }
  static void restore(const Line &L, const char *Copy, uint64_t Mask) {
    for (; Mask; Mask &= Mask - 1)
      L.Address->Bytes[__builtin_ctzll(Mask)] = Copy[__builtin_ctzll(Mask)];
  }
};

#define MUXOPT_AVX2 gnu::target("avx2,bmi,popcnt")
struct AVX2 : SSE2 {
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method)
  [[MUXOPT_AVX2]] static uint64_t differ(const Line &L, const char *Copy) {
    uint64_t Equal = 0;
    for (size_t Part = 0; Part != 2; ++Part)
      Equal |= uint64_t(uint32_t(_mm256_movemask_epi8(_mm256_cmpeq_epi8(
                   reinterpret_cast<const __m256i *>(L.Address)[Part],
                   reinterpret_cast<const __m256i *>(Copy)[Part]))))
               << (32 * Part);
    return ~Equal & L.Watched;
  }
};

#define MUXOPT_AVX512 gnu::target("avx512bw,avx512vbmi2,bmi,bmi2,popcnt")
struct AVX512 {
  static constexpr bool Packs = true;

  [[MUXOPT_AVX512]] static uint64_t differ(const Line &L, const char *Copy) {
    return _mm512_cmpneq_epi8_mask(expand(L, Copy),
                                   _mm512_load_si512(L.Address));
  }
  [[MUXOPT_AVX512]] static void save(const Line &L, char *Copy) {
    _mm512_mask_storeu_epi8(
        Copy, _bzhi_u64(~uint64_t(0), __builtin_popcountll(L.Watched)),
        _mm512_maskz_compress_epi8(L.Watched, _mm512_load_si512(L.Address)));
  }
  [[MUXOPT_AVX512]] static void restore(const Line &L, const char *Copy,
                                        uint64_t Mask) {
    _mm512_mask_storeu_epi8(L.Address, Mask, expand(L, Copy));
  }

private:
  /// The line, with the copy in place of its watched bytes. The form that
  /// clears the others would wait for its last result on Zen 5.
  [[MUXOPT_AVX512]] static __m512i expand(const Line &L, const char *Copy) {
    return _mm512_mask_expand_epi8(_mm512_load_si512(L.Address), L.Watched,
                                   _mm512_loadu_si512(Copy));
  }
};

} // namespace muxopt::idle

#endif // MUXOPT_LIB_RUNTIME_IDLE_VECTORS_H
