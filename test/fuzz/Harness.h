//===- Harness.h - What generated programs may use ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The interface between programs from devtools/generator and Harness.cpp.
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

/// A hardware model's signals. Most are 0 or 1 most of the time.
struct Netlist {
  U8 Bits[12];
  U32 Words[5];
};

struct Record {
  U64 A, B;
  U32 C, D;
  U16 E;
  U8 F, G;
  /// A program may define a member function of its own.
  template <typename Tag> U64 run(const Netlist &, U64, bool, U32, U64);
};

/// A leaf's storage ends before `Children`.
struct Node {
  U32 Kind, Keys[3];
  U32 Children, Weight;
  bool isLeaf() const { return Kind == 0; }
  U32 key(U64 Index) const { return Keys[Index]; }
  [[gnu::pure]] U32 getKind() const noexcept;
};

/// Bit N of `Valid` says whether the pointer marked N may be used. Pointers
/// overlap only as strict aliasing allows.
struct World {
  U64 Inputs[4];
  double Reals[2];
  /// Each points to four elements, and they may overlap.
  U32 *P, *Q;
  U8 *Bytes;
  Record *S, *T;
  /// A field of `S` or `T`, or an element of `P`.
  U32 *Member;
  const U64 *Guarded;      // 0
  const U32 *const *Chain; // 1
  U32 *Locked;             // 2, for writing. It can always be read.
  const Quad *Vector;      // 3. Else it may be readable but misaligned.
  SegmentWord *Segment;    // 4
  /// Reading this is an effect that the harness sees.
  const volatile U32 *Device;
  /// Writable until seal() returns false.
  U32 *Sealable;
  /// Four records, which release() frees along with `Ref`.
  Record *Items;
  /// Eight bytes each, for objects of any type. They may be the same.
  void *Cells[2];
  Node *Tree;
};

using Program = U64(const World &W, U32 Valid, Record &Ref, Netlist &Net);

/// Ends with null.
extern Program *const Programs[];

/// Adds to the checksum.
U64 note(U64 Value) noexcept;
/// May unmap `Ref`, `Items` and an adopted record. Returns whether they are
/// still there. `free` and `delete` unmap any one of them too.
bool release(U64 Value) noexcept;
/// Whether release() spares them when it is given \p Value.
[[gnu::const]] bool isKept(U64 Value) noexcept;
/// One of `Items`.
Record &lookUp(U64 Value) noexcept;
/// Fills a record that a program has allocated. A run may allocate only one.
void adopt(Record *Fresh) noexcept;
bool seal(U64 Value) noexcept;
/// Unmasks or masks the invalid and divide-by-zero exceptions.
void setTraps(bool Unmasked) noexcept;

/// All NaNs are one, since the language does not say which results.
inline U64 bits(double X) { return X != X ? 1 : __builtin_bit_cast(U64, X); }

#endif // MUXOPT_TEST_FUZZ_HARNESS_H
