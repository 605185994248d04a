//===- Work.cpp - What one instruction costs ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Work.h"
#include "muxopt/Cost/Parameters.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace muxopt;

static bool isDivision(const Instruction &I) {
  return (I.isIntDivRem() && !isa<Constant>(I.getOperand(1))) ||
         I.getOpcode() == Instruction::FRem;
}

static double getCost(const Instruction &I, const TargetTransformInfo &TTI,
                      TargetTransformInfo::TargetCostKind Kind) {
  if (isa<PHINode, FreezeInst>(I) || I.isDebugOrPseudoInst())
    return 0;
  InstructionCost Cost = TTI.getInstructionCost(&I, Kind);
  return Cost.isValid() ? static_cast<double>(Cost.getValue())
                        : param::DivisionWork;
}

double muxopt::getWork(const Instruction &I, const TargetTransformInfo &TTI) {
  if (I.isTerminator())
    return 0;
  if (isDivision(I))
    return param::DivisionWork;
  double Size = getCost(I, TTI, TargetTransformInfo::TCK_SizeAndLatency);
  if (!isa<CallBase>(I) && I.getOpcode() != Instruction::FDiv)
    return Size;
  return std::max(Size,
                  getCost(I, TTI, TargetTransformInfo::TCK_RecipThroughput));
}

double muxopt::getLatency(const Instruction &I,
                          const TargetTransformInfo &TTI) {
  return isDivision(I) ? param::DivisionCycles
                       : getCost(I, TTI, TargetTransformInfo::TCK_Latency);
}

double muxopt::getMergeWork(Type *Ty) {
  if (Ty->isIntegerTy())
    return divideCeil(Ty->getIntegerBitWidth(), 64);
  return Ty->isPointerTy() ? 1 : param::BlendWork;
}
