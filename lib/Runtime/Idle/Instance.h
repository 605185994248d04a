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

using SliceSet = uint64_t __attribute__((vector_size(MaxSlices / 8)));
inline constexpr unsigned SetWords = MaxSlices / 64;

inline void insert(SliceSet &Set, unsigned Slice) {
  Set[Slice / 64] |= uint64_t(1) << (Slice % 64);
}

struct alignas(LineBytes) LineCopy {
  char Bytes[LineBytes];
};

/// A line of memory. Each mask has a bit for each of its bytes.
struct Line {
  LineCopy *Address;
  /// The bytes that some slice watches.
  uint64_t Watched;
};

/// The slices that watch some bytes. Most have few, and a whole SliceSet for
/// each would not stay in the cache.
class Watchers {
public:
  static constexpr unsigned MaxListed = 3;

  Watchers() = default;
  /// The list has MaxListed entries, which may repeat.
  explicit Watchers(const uint8_t *List)
      : Bits(List[0] << 8 | List[1] << 16 | uint32_t(List[2]) << 24) {}
  explicit Watchers(uint32_t SetIndex) : Bits(SetIndex << 1 | 1) {}

  bool isSet() const { return Bits & 1; }
  uint32_t getSetIndex() const { return Bits >> 1; }
  unsigned getListed(unsigned Index) const {
    return Bits >> (8 + (8 * Index)) & 0xff;
  }

private:
  uint32_t Bits;
};

/// Cuts a line into *runs* of bytes that the same slices watch.
struct Runs {
  /// The last byte of each run.
  uint64_t Ends;
  /// The slices that watch each run.
  Watchers *First;
};

/// A line that a slice may write.
struct Output {
  Line Place;
  /// If the slice changes one of these bytes, it has not yet settled.
  uint64_t Read;
  Runs Parts;
  /// Its shadow.
  LineCopy *Copy;
};

/// The last run of a heavy slice. A slice never falls idle if other code keeps
/// clearing what it writes, but if it starts from the same bytes as last time,
/// it is enough to make the same changes.
struct Recording {
  /// All the bytes that it may touch.
  Array<Line> Lines;
  Array<LineCopy> Before, After;
  /// For each line, the bytes that a replay may write.
  Array<uint64_t> Replayable;
  /// What the slice returned, or 0 if there is no run to replay.
  uint32_t Result;

  bool allocate(size_t NumLines) {
    return Lines.allocate(NumLines) && Before.allocate(NumLines) &&
           After.allocate(NumLines) && Replayable.allocate(NumLines);
  }
};

/// What one thread remembers of a segment, for one value of its key.
///
/// A slice that is not Awake would change nothing if it ran on the frame, and
/// on memory that agrees with the shadow. That stays true whatever happens to
/// the memory, even if it is freed and used for another model.
struct Instance {
  Array<Line> Lines;
  Array<LineCopy> Shadow;
  /// The lines before this one are compared on entry. The others are the
  /// frame's.
  size_t NumEntryLines;
  /// The sum of LastWork. The original code would take the same branches.
  uint64_t TotalWork;
  Array<LineCopy> Frame;
  /// The first pointer of the key.
  void *First;

  struct Field {
    const uintptr_t *Address;
    uintptr_t Value;
  };
  /// The bases that are loaded from memory, parents first.
  Array<Field> Fields;
  size_t NumFields;

  alignas(sizeof(SliceSet)) SliceSet Awake;
  /// These run even while they are not awake, to check that nothing changes.
  SliceSet Checked;

  /// For each line.
  Array<Runs> LineRuns;
  Array<Watchers> RunWatchers;
  Array<SliceSet> Sets;

  struct SliceState {
    SliceCode *Code;
    /// Its Outputs, and its Recording if it is heavy.
    uint32_t FirstOutput, NumOutputs;
    Recording *Last;
    /// Its work when it last ran.
    uint32_t LastWork;
    /// It is always awake, and watches nothing.
    bool IsBusy;
  };
  Array<SliceState> Slices;
  Array<Output> Outputs;
  Array<Recording> Recordings;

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
