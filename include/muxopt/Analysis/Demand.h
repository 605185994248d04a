//===- Demand.h - When a value is wanted ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_DEMAND_H
#define MUXOPT_ANALYSIS_DEMAND_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <deque>

namespace llvm {
class BasicBlock;
class Instruction;
class Use;
class Value;
} // namespace llvm

namespace muxopt {

/// A condition, and the further ones that are tested before it.
struct Condition {
  const Condition *Outer;
  llvm::Value *Cond;
  bool Negated;
  unsigned Depth;
  /// A further link of the list, at a distance that makes searches logarithmic.
  const Condition *Skip;
};

/// Finds, for the values of one block, conditions without which they cannot
/// affect the program, because a select or a logical `and` or `or` drops them.
class BlockDemand {
public:
  /// Only the muxes that \p Counts accepts are taken to drop a value.
  BlockDemand(llvm::BasicBlock &BB,
              llvm::function_ref<bool(const llvm::Instruction &)> Counts);

  /// The conditions that all uses of \p I share, or null if there are none.
  const Condition *getCondition(const llvm::Instruction &I) const {
    return Demands.lookup(&I);
  }

private:
  const Condition *getCondition(const llvm::Use &U);

  llvm::DenseMap<const llvm::Instruction *, const Condition *> Demands;
  /// For each mux that counts, the operand that decides it.
  llvm::DenseMap<const llvm::Instruction *, unsigned> Deciders;
  /// Equal lists of conditions are one object.
  std::deque<Condition> Storage;
  llvm::DenseMap<std::tuple<const Condition *, llvm::Value *, unsigned>,
                 const Condition *>
      Unique;
};

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_DEMAND_H
