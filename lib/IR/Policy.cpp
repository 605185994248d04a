//===- Policy.cpp - What applies to one function --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/IR/Policy.h"
#include "muxopt/IR/Marks.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace muxopt;

Options muxopt::getOptions(const Function &F) {
  Attribute Text = F.getFnAttribute(attr::Options);
  if (!Text.isValid())
    return Options::fromCommandLine();
  Expected<Options> Opts = Options().with(Text.getValueAsString());
  if (!Opts)
    reportFatalUsageError(Twine(toString(Opts.takeError())));
  return *Opts;
}

/// Sanitizers check the accesses that the source makes, and libFuzzer counts
/// its edges.
static bool isInstrumented(const Function &F) {
  return any_of(
      ArrayRef<Attribute::AttrKind>{
          Attribute::SanitizeAddress, Attribute::SanitizeHWAddress,
          Attribute::SanitizeMemory, Attribute::SanitizeMemTag,
          Attribute::SanitizeThread, Attribute::SanitizeType,
          Attribute::OptForFuzzing},
      [&](Attribute::AttrKind K) { return F.hasFnAttribute(K); });
}

Policy muxopt::getPolicy(const Function &F) {
  if (F.isDeclaration() || F.hasOptNone() ||
      F.hasFnAttribute(Attribute::Naked) || isInstrumented(F) ||
      F.getParent()->getTargetTriple().getArch() != Triple::x86_64)
    return Policy::Off;
  const Policy Default = getOptions(F).DefaultPolicy;
  Attribute Own = F.getFnAttribute(attr::Policy);
  if (Default == Policy::Off || !Own.isValid())
    return Default;
  return expectedToOptional(parsePolicy(Own.getValueAsString()))
      .value_or(Default);
}

/// Whether \p I calls a marker or `__builtin_expect`, and so will be metadata.
static bool isHintCall(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee &&
         (Callee->getIntrinsicID() == Intrinsic::expect ||
          Callee->getIntrinsicID() == Intrinsic::expect_with_probability ||
          is_contained(MarkerNames, Callee->getName()));
}

bool muxopt::hasHints(const Function &F) {
  return F.hasProfileData() ||
         any_of(instructions(F), [](const Instruction &I) {
           return getHint(I) != Hint::None || hasBranchWeightOrigin(I) ||
                  isHintCall(I) || (isa<SelectInst>(I) && hasBranchWeightMD(I));
         });
}
