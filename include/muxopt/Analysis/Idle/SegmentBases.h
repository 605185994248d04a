//===- SegmentBases.h - The pointers that a segment uses ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_IDLE_SEGMENTBASES_H
#define MUXOPT_ANALYSIS_IDLE_SEGMENTBASES_H

#include "muxopt/Analysis/Idle/Segments.h"
#include "muxopt/IR/IdleTables.h"

namespace muxopt {

/// The bases of one segment. Loads of the same field within it are one base.
class SegmentBases {
public:
  struct Base {
    llvm::Value *Pointer;
    idle::Base::Origin From;
    /// Where a field is.
    unsigned Parent = 0;
    int64_t Offset = 0;
    /// The segment is sure to access it, so the object is there to be compared.
    bool IsLive = false;
  };

  SegmentBases(const Segment &Code, const Footprints &Prints,
               llvm::function_ref<bool(const llvm::Value *)> IsInside);

  /// Parents come before their fields.
  llvm::ArrayRef<Base> all() const { return Bases; }
  unsigned getIndex(const llvm::Value *Ptr) const { return Indices.at(Ptr); }

  /// Whether the runtime may read every field that is a base, on every run.
  bool areReadable() const;

  /// Whether the runtime compares the bytes of \p E. If not, a slice that has
  /// touched them runs again.
  bool isTracked(const Extent &E) const;
  bool isTracked(const Footprint &Print) const;

private:
  llvm::SmallVector<Base> Bases;
  llvm::DenseMap<const llvm::Value *, unsigned> Indices;
};

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_IDLE_SEGMENTBASES_H
