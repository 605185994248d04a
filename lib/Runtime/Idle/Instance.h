//===- Instance.h - A segment at one address ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_LIB_RUNTIME_IDLE_INSTANCE_H
#define MUXOPT_LIB_RUNTIME_IDLE_INSTANCE_H

#include "Memory.h"
#include "muxopt/IR/IdleTables.h"

namespace muxopt::idle {

using SliceSet = uint64_t
    __attribute__((vector_size(MaxSlices / 8), aligned(MaxSlices / 8)));
inline constexpr unsigned SetWords = MaxSlices / 64;

inline void insert(SliceSet &Set, unsigned Slice) {
  Set[Slice / 64] |= uint64_t(1) << (Slice % 64);
}
inline bool contains(const SliceSet &Set, unsigned Slice) {
  return Set[Slice / 64] >> (Slice % 64) & 1;
}

struct alignas(LineBytes) LineCopy {
  char Bytes[LineBytes];
};

/// A line of memory. Each mask has a bit for each of its bytes.
struct Line {
  const LineCopy *Address;
  /// The bytes that some slice watches.
  uint64_t Watched;
};

/// Cuts a line into *runs* of bytes that the same slices watch.
struct Runs {
  /// The last byte of each run.
  uint64_t Ends;
  /// The slices that watch each run.
  SliceSet *Watchers;
};

/// A line that a slice may write.
struct Output {
  Line Place;
  /// If the slice changes one of these bytes, it has not yet settled.
  uint64_t Read;
  uint64_t Index;
};

/// What one thread remembers of a segment, for one value of its key.
///
/// A slice that is not Awake would change nothing if it ran on the frame, and
/// on memory that agrees with the shadow. That stays true whatever happens to
/// the memory, even if it is freed and used for another model.
struct Instance {
  SliceSet Awake;
  Array<Line> Lines;
  Array<LineCopy> Shadow;
  /// The lines before this one are compared on entry. The others are the
  /// frame's.
  size_t NumEntryLines;
  Array<Runs> LineRuns;
  Array<SliceSet> Watchers;
  /// Those of slice S are from FirstOutputs[S] up to FirstOutputs[S + 1].
  Array<Output> Outputs;
  Array<uint32_t> FirstOutputs;
  /// These slices are always awake, and watch nothing.
  SliceSet Busy;

  Array<LineCopy> Frame;
  /// The value of each base.
  Array<uintptr_t> Bases;
  struct Field {
    const uintptr_t *Address;
    uintptr_t Value;
  };
  /// The bases that are loaded from memory, parents first.
  Array<Field> Fields;
  size_t NumFields;

  /// The work of each slice when it last ran, and the sum. The original code
  /// would take the same branches.
  Array<uint32_t> LastWork;
  uint64_t TotalWork;

  /// Whether the tables are still for the right addresses.
  bool hasSameFields() const {
    for (size_t Index = 0; Index != NumFields; ++Index)
      if (*Fields[Index].Address != Fields[Index].Value)
        return false;
    return true;
  }
};

} // namespace muxopt::idle

#endif // MUXOPT_LIB_RUNTIME_IDLE_INSTANCE_H
