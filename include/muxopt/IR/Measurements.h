//===- Measurements.h - A profile, as metadata ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// `muxopt-annotate` writes what training measured onto the IR, where copies of
/// an instruction keep it and a test can state it:
///
///     %s = select i1 %c, i32 %x, i32 %y, !muxopt.outcome !0
///     %v = load i8, ptr %p, !muxopt.dominant.value !1
///
///     !0 = !{double 0.9, double 0.1}          ; true 90%, mispredicted 10%
///     !1 = !{double 1.0, double 0.0, i8 0}    ; always 0
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_IR_MEASUREMENTS_H
#define MUXOPT_IR_MEASUREMENTS_H

#include <optional>

namespace llvm {
class ConstantInt;
class Function;
class Instruction;
} // namespace llvm

namespace muxopt {

/// How a condition behaved.
struct Outcome {
  /// How often it was true.
  double Prob;
  /// How often a branch on it would have been mispredicted.
  double Miss;
};

/// The constant that an integer most often was.
struct DominantValue {
  /// Of the condition that it is that constant.
  Outcome Odds;
  llvm::ConstantInt *Value;
};

/// For the condition of a branch, switch or select. On a min, a max or an
/// extension it is for the ImplicitSelect::Test of that instruction.
std::optional<Outcome> getOutcome(const llvm::Instruction &I);
void setOutcome(llvm::Instruction &I, Outcome Odds);

/// The share of a condition's executions that fell in stretches where a branch
/// on it was all but never missed. It is written `!muxopt.calm !{double 0.5}`.
std::optional<double> getCalmShare(const llvm::Instruction &I);
void setCalmShare(llvm::Instruction &I, double Share);

/// The share of a load's executions that missed the nearer caches. It is
/// written
/// `!muxopt.far !{double 0.5}`.
std::optional<double> getFarShare(const llvm::Instruction &I);
void setFarShare(llvm::Instruction &I, double Share);

std::optional<DominantValue> getDominantValue(const llvm::Instruction &I);
void setDominantValue(llvm::Instruction &I, DominantValue Dominant);

/// The share of its segment's runs in which an instruction's slice was awake;
/// see Analysis/Idle/IdlePlan.h. It is written `!muxopt.activity !{double
/// 0.25}`.
std::optional<double> getActivity(const llvm::Instruction &I);
void setActivity(llvm::Instruction &I, double Share);

/// Whether a profile shows that training never entered \p F. MuxOpt's entry
/// counts are synthetic ones, as they are worked out from sampled sites.
bool neverRan(const llvm::Function &F);

} // namespace muxopt

#endif // MUXOPT_IR_MEASUREMENTS_H
