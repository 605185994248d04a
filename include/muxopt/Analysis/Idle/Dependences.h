//===- Dependences.h - The order that a segment needs ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_IDLE_DEPENDENCES_H
#define MUXOPT_ANALYSIS_IDLE_DEPENDENCES_H

#include "muxopt/Analysis/Idle/SegmentBases.h"
#include "llvm/ADT/SetVector.h"

namespace llvm {
class TargetTransformInfo;
} // namespace llvm

namespace muxopt {

/// The work of \p I, where a jump that tests something counts too.
double getSliceWork(const llvm::Instruction &I,
                    const llvm::TargetTransformInfo &TTI);

/// A segment as a graph. Any order of its nodes that respects the edges has the
/// same effect, provided that different bases lead to different bytes.
class Dependences {
public:
  /// An instruction, or a loop. A branch computes its condition, on which the
  /// nodes under it depend.
  struct Node {
    llvm::SmallVector<llvm::Instruction *, 1> Own;
    /// Loads and cheap operations on them, which each user repeats so that it
    /// does not depend on the others.
    llvm::SmallVector<llvm::Instruction *, 2> Repeated;
    /// The nodes that must come first. All have lower numbers.
    llvm::SmallVector<unsigned, 2> Preds;
    double Work = 0;
    /// It is sure to touch memory that is not tracked.
    bool AlwaysRuns = false;
  };
  /// The nodes that share a value, a branch or some bytes.
  struct Net {
    llvm::SmallVector<unsigned, 2> Writers, Readers;
  };

  Dependences(const Segment &Code, const Footprints &Prints,
              const llvm::TargetTransformInfo &TTI);

  /// There are none if the graph would have too many edges.
  llvm::ArrayRef<Node> nodes() const { return Nodes; }
  /// The result of each node.
  llvm::ArrayRef<Net> values() const { return Values; }
  /// The pieces into which the segment's extents cut memory, by address.
  llvm::ArrayRef<Net> cells() const { return Cells; }

  const SegmentBases &getBases() const { return Bases; }
  bool contains(const llvm::Value *V) const { return Positions.contains(V); }
  unsigned getPosition(const llvm::Instruction *I) const {
    return Positions.at(I);
  }
  /// The values that the code after the segment needs.
  llvm::ArrayRef<llvm::Instruction *> getOutputs() const {
    return Outputs.getArrayRef();
  }

private:
  class Builder;

  llvm::DenseMap<const llvm::Value *, unsigned> Positions;
  SegmentBases Bases;
  std::vector<Node> Nodes;
  std::vector<Net> Values, Cells;
  llvm::SmallSetVector<llvm::Instruction *, 8> Outputs;
};

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_IDLE_DEPENDENCES_H
