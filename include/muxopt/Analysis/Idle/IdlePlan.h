//===- IdlePlan.h - How a function skips idle logic -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Code need not run if it would write only what is there already. That is so
/// if it has run before, and no byte that it reads or writes has changed since.
///
/// A *segment* is a stretch of a function without calls, whose every access has
/// a known footprint. It is cut into *slices*, each of which holds related
/// instructions from anywhere in it, with a copy of the branches around them:
///
///     if (rst) { a = 0; b = 0; }            if (rst) a = 0; else a = x;
///     else     { a = x; b = y; }     =>     if (rst) b = 0; else b = y;
///
/// The runtime keeps a *shadow*: a copy of the segment's footprint as it last
/// saw it. It compares the two on entry, and after each slice that runs, and a
/// changed byte *wakes* the slices that touch it. So nothing is assumed of the
/// code outside the segment, whoever compiled it.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_IDLE_IDLEPLAN_H
#define MUXOPT_ANALYSIS_IDLE_IDLEPLAN_H

#include "muxopt/Analysis/Idle/Partition.h"
#include "muxopt/IR/Pass.h"
#include <deque>

namespace muxopt {

/// Added to a function's name, this names a segment in symbols and profiles.
inline std::string getSegmentSuffix(unsigned Number) {
  return ".idle" + std::to_string(Number);
}

struct SegmentPlan {
  SegmentPlan(Segment Found, const Footprints &Prints,
              const llvm::TargetTransformInfo &TTI)
      : Code(std::move(Found)), Graph(Code, Prints, TTI) {}

  Segment Code;
  Dependences Graph;
  std::vector<Slice> Slices;
  std::string Suffix;
};

class IdlePlan {
public:
  IdlePlan(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);
  IdlePlan(llvm::Function &F, llvm::FunctionAnalysisManager &FAM,
           bool IsTraining);

  /// Those that are worth tracking, in the order of findSegments().
  const std::deque<SegmentPlan> &segments() const { return Segments; }
  /// There must be a segment.
  const Footprints &getFootprints() const { return *Prints; }

  void print(llvm::raw_ostream &OS, llvm::Function &F) const;

private:
  std::unique_ptr<Footprints> Prints;
  std::deque<SegmentPlan> Segments;
};

using IdlePlanAnalysis = FunctionAnalysis<IdlePlan>;

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_IDLE_IDLEPLAN_H
