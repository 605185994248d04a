//===- Harness.h - What generated programs may use ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The interface between programs from devtools/generator.py and Harness.cpp.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TEST_FUZZ_HARNESS_H
#define MUXOPT_TEST_FUZZ_HARNESS_H

#include "muxopt/hints.h"

using U8 = unsigned char;
using U16 = unsigned short;
using U32 = unsigned;
using U64 = unsigned long;
using U128 = unsigned __int128;
using Quad = U32 __attribute__((vector_size(16)));
using SegmentWord = const U64 __attribute__((address_space(257)));

struct Record {
  U64 A, B;
  U32 C, D;
  U16 E;
  U8 F, G;
};

/// Bit N of `Valid` says whether the pointer marked N may be used.
struct World {
  U64 Inputs[4];
  double Reals[2];
  /// Each points to four elements, and they may overlap.
  U32 *P, *Q;
  U8 *Bytes;
  Record *S, *T;
  const U64 *Guarded;      // 0
  const U32 *const *Chain; // 1
  U32 *Locked;             // 2, for writing. It can always be read.
  const Quad *Vector;      // 3. Else it may be readable but misaligned.
  SegmentWord *Segment;    // 4
  /// Reading this is an effect that the harness sees.
  const volatile U32 *Device;
  /// Writable until seal() returns false.
  U32 *Sealable;
};

/// A hardware model's signals. Most are 0 or 1 most of the time.
struct Netlist {
  U8 Bits[12];
  U32 Words[5];
};

using Program = U64(const World &W, U32 Valid, Record &Ref, Netlist &Net);

/// Ends with null.
extern Program *const Programs[];

/// Adds to the checksum.
U64 note(U64 Value) noexcept;
/// May unmap a program's `Ref`. Returns whether it is still there.
bool release(U64 Value) noexcept;
bool seal(U64 Value) noexcept;

/// All NaNs are one, since the language does not say which results.
inline U64 bits(double X) { return X != X ? 1 : __builtin_bit_cast(U64, X); }

#endif // MUXOPT_TEST_FUZZ_HARNESS_H
