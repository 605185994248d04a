//===- IdleTables.h - What the idle runtime is told -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The constant tables that `muxopt-skip-idle` emits, and lib/Runtime/Idle
/// reads. Analysis/Idle/IdlePlan.h defines segments and slices. This file needs
/// nothing but libc.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_IR_IDLETABLES_H
#define MUXOPT_IR_IDLETABLES_H

#include <cstdint>

namespace muxopt::idle {

/// The runtime keeps a set of slices in one vector register.
inline constexpr unsigned MaxSlices = 256;
/// Memory is compared in aligned lines of this size.
inline constexpr unsigned LineBytes = 64;

// The enumerations are as wide as their places in the tables, which have no
// padding. NOLINTBEGIN(performance-enum-size)

/// Runs one slice. \p First is the first pointer among the inputs. Returns
/// twice the work that it did, plus RunsAgain.
using SliceCode = uint32_t(void *First, void *Frame);
/// The slice has touched memory that is not tracked, so it is not known to be
/// idle.
inline constexpr uint32_t RunsAgain = 1;

struct Slice {
  SliceCode *Code;
  enum Class : uint64_t {
    Plain,
    /// It always runs, so nothing is tracked for its sake.
    Busy,
    /// It is worth keeping what it last did, to do that again more cheaply.
    Heavy,
  };
  Class Kind;
};

/// A pointer from which accesses are measured.
struct Base {
  enum Origin : uint32_t {
    Input,  ///< Lies at Offset in the inputs.
    Global, ///< Is Segment::Globals[Index].
    Field,  ///< Lies at Offset from the earlier base Index.
    Local,  ///< Is the frame plus Offset.
    Frame,  ///< The last base.
  };
  Origin From;
  uint32_t Index;
  int32_t Offset;
  /// Its spans end here, and start where those of the base before it end.
  uint32_t SpansEnd;
};

/// Bytes that one slice may touch. A base's spans are sorted by offset.
struct Span {
  enum Flag : uint8_t {
    Reads = 1,
    Writes = 2,
    /// A change to these bytes makes the slice run.
    Watched = 4,
    /// They are a variable that the slice surely writes, so no other thread is
    /// writing it, and a replay may.
    Replayable = 8,
  };
  int32_t Offset;
  uint32_t Size;
  uint16_t Slice, Flags;
};

enum class Mode : uint32_t {
  /// Tracks while that pays.
  Adaptive,
  /// Tracks in bursts whatever it costs, so that training sees both forms.
  Training,
  /// Tracks from the first run. For testing.
  Eager,
};

// NOLINTEND(performance-enum-size)

struct Segment {
  const char *Name;
  const Slice *Slices;
  const Base *Bases;
  const Span *Spans;
  char *const *Globals;
  struct Numbers {
    uint32_t NumSlices, NumBases;
    /// The *inputs* are the values that the segment takes from the code before
    /// it. The *key* is the start of them: the pointers that are bases.
    uint32_t KeyBytes, InputBytes;
    /// The *frame* lasts from one run to the next. It holds the inputs, and
    /// then the segment's own local variables and each value that leaves the
    /// slice that computes it.
    uint32_t FrameBytes;
    Mode Policy;
    /// What it costs to compare a line, to find it changed, and to call a
    /// slice.
    uint32_t LineWork, ChangeWork, CallWork;
    /// Its number of instructions.
    uint32_t Size;
  } Info;
};

/// Each thread has one of these for each segment, zero at first.
struct Slot {
  /// So many runs take the original code without asking the runtime.
  int64_t Rest;
  void *State;
};

/// With this environment variable set, slices that are skipped run anyway. One
/// that changes anything stops the program with CheckFailure and its name.
/// Otherwise each thread ends with CheckSummary, and then `N of M operations`.
/// These go to stderr or, if the variable is an absolute path, to that file.
inline constexpr const char *CheckVariable = "MUXOPT_CHECK_IDLE",
                            *CheckFailure = "muxopt: error: the slice ",
                            *CheckSummary = "muxopt: checked the skipping of ";

/// The runtime's entry. Runs the segment and returns its frame, or returns null
/// if the caller must run the original code.
using Entry = void *(const Segment *Code, Slot *Own, const void *Inputs);

} // namespace muxopt::idle

#endif // MUXOPT_IR_IDLETABLES_H
