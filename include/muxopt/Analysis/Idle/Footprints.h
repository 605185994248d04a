//===- Footprints.h - The bytes that code may touch -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A footprint rests on offsets alone, never on alias analysis or types.
/// Whether two bases lead to the same bytes is left open: the idle runtime sees
/// their values, and checks.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_IDLE_FOOTPRINTS_H
#define MUXOPT_ANALYSIS_IDLE_FOOTPRINTS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Instructions.h"

namespace llvm {
class GEPOperator;
class ScalarEvolution;
class TargetLibraryInfo;
} // namespace llvm

namespace muxopt {

/// \p V, or the pointer to which it adds a constant. Such an offset costs
/// nothing, and so belongs to each of its users.
llvm::Value *stripOffset(llvm::Value *V);

/// The bytes from Begin up to End, measured from a pointer.
struct Extent {
  llvm::Value *Base;
  int64_t Begin, End;
  bool IsWrite;
  /// It comes from the range of an integer, and may cover other variables.
  bool IsEstimate;
  /// It is an estimate that may go past the end of the object.
  bool MayOverrun = false;
};

/// All that one instruction can do, besides computing its result.
struct Footprint {
  enum Class : uint8_t {
    /// It touches only its extents, of which arithmetic has none.
    Known,
    /// It is a hint to the optimizer, and may be left out.
    Ignorable,
    /// It loads from an unknown address.
    ReadsAnywhere,
    /// Anything else, such as a call, a store to an unknown address, or
    /// floating-point arithmetic.
    Barrier,
  };
  Class Kind = Known;
  llvm::SmallVector<Extent, 1> Extents = {};
};

/// A base is an argument, a global, a local variable, or a pointer that is
/// loaded from a fixed offset of another base.
class Footprints {
public:
  Footprints(llvm::Function &F, llvm::ScalarEvolution &SE,
             const llvm::TargetLibraryInfo &TLI);

  const Footprint &get(const llvm::Instruction &I) const;

  /// The place from which a base is loaded.
  Extent getField(const llvm::LoadInst &Base) const {
    return Fields.at(&Base).Place;
  }
  /// The instructions whose extents are measured from \p Base, if that is
  /// loaded from a field. It dominates them.
  llvm::ArrayRef<const llvm::Instruction *>
  getAccesses(const llvm::Instruction &Base) const;

private:
  using Interval = std::pair<int64_t, int64_t>;
  struct Field {
    Extent Place;
    /// The first load of the same field, which counts the accesses of all.
    const llvm::Value *Leader;
    unsigned Depth;
    llvm::SmallVector<const llvm::Instruction *, 0> Accesses = {};
  };

  Footprint compute(llvm::Instruction &I);
  bool addExtents(Extent Bytes, unsigned &Budget, Footprint &Result) const;
  bool addValues(llvm::Value *Index, unsigned &Budget, bool &IsEstimate,
                 llvm::SmallVectorImpl<Interval> &Values) const;
  bool addOffsets(llvm::GEPOperator &GEP, unsigned &Budget, bool &IsEstimate,
                  llvm::SmallVectorImpl<Interval> &Offsets) const;
  void confirmEstimates();
  void noteField(llvm::LoadInst &Load, const Footprint &Print);
  const llvm::Value *getLeader(const llvm::Value *Base) const;

  const llvm::DataLayout &DL;
  llvm::ScalarEvolution &SE;
  const llvm::TargetLibraryInfo &TLI;
  llvm::DenseMap<const llvm::Instruction *, Footprint> Prints;
  llvm::DenseMap<const llvm::Value *, Field> Fields;
  llvm::DenseMap<std::pair<const llvm::Value *, int64_t>, const llvm::Value *>
      Leaders;
};

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_IDLE_FOOTPRINTS_H
