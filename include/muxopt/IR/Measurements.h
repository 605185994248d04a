//===- Measurements.h - A function's share of a profile -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_IR_MEASUREMENTS_H
#define MUXOPT_IR_MEASUREMENTS_H

#include "muxopt/Analysis/Folding.h"
#include "muxopt/Cost/Decision.h"
#include "muxopt/Profile/Sites.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/ValueMap.h"
#include <optional>

namespace muxopt {

/// A value that was one constant for much of the training run.
struct UsualValue {
  /// The constant: 0 or 1.
  unsigned Constant;
  /// On the condition "the value is that constant".
  Evidence Test;
};

/// What was measured at the instructions of one function.
class Measurements {
public:
  /// Takes in the counters that were found for \p Sites. Weights the branches
  /// too, unless PGO has.
  void add(llvm::ArrayRef<Site> Sites,
           llvm::ArrayRef<std::optional<Counters>> Counts);

  /// The evidence on a branch, switch or select.
  std::optional<Evidence> getEvidence(const llvm::Instruction &Site) const;
  void setEvidence(const llvm::Instruction &Site, const Evidence &E) {
    Muxes[&Site] = E;
  }

  std::optional<UsualValue> getUsualValue(const llvm::Instruction &I) const;

  /// The value that \p I all but always has, or null. Only such guards share a
  /// test, since one that fails sends all the others' work down the slow path.
  llvm::Constant *getSteadyValue(const llvm::Instruction &I) const;

  /// The evidence on the condition that all \p Guards hold.
  Evidence getEvidence(llvm::ArrayRef<Assumption> Guards) const;

  /// Hands what is known of \p Old to its copy, which now runs in its place.
  void move(const llvm::Instruction &Old, const llvm::Instruction &New);

  bool empty() const { return Muxes.empty() && Values.empty(); }

private:
  struct Config : llvm::ValueMapConfig<const llvm::Value *> {
    static constexpr bool FollowRAUW = false;
  };
  llvm::ValueMap<const llvm::Value *, Evidence, Config> Muxes;
  llvm::ValueMap<const llvm::Value *, UsualValue, Config> Values;
};

} // namespace muxopt

#endif // MUXOPT_IR_MEASUREMENTS_H
