//===- PassHooks.cpp - Steps around some of LLVM's passes -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Plugin/PassHooks.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/Target/X86/Dereferenceable.h"
#include "muxopt/Transforms/Prepare/TrackChoices.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/SimpleLoopUnswitch.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;
using namespace muxopt;

/// The function that \p Pass runs on, if it is a \p PassT and that has \p Attr.
template <typename PassT>
static Function *getFunction(StringRef Pass, Any &Unit, StringRef Attr) {
  const Function *F =
      Pass == PassT::name() ? any_cast<const Function *>(Unit) : nullptr;
  return F && F->hasFnAttribute(Attr) ? const_cast<Function *>(F) : nullptr;
}

/// Runs two methods of one \p State around each run of \p PassT on a function
/// that has the attribute \p Attr.
template <typename PassT, typename State>
static void wrapPass(PassInstrumentationCallbacks &Callbacks, StringRef Attr,
                     void (State::*Before)(Function &),
                     void (State::*After)(Function &)) {
  auto Run = [Attr, Shared = std::make_shared<State>()](
                 StringRef Pass, Any &Unit, auto Method) {
    if (Function *F = getFunction<PassT>(Pass, Unit, Attr))
      (*Shared.*Method)(*F);
  };
  Callbacks.registerBeforeNonSkippedPassCallback(
      [=](StringRef Pass, Any Unit) { Run(Pass, Unit, Before); });
  Callbacks.registerAfterPassCallback(
      [=](StringRef Pass, Any Unit, const PreservedAnalyses &) {
        Run(Pass, Unit, After);
      },
      /*ToFront=*/true);
}

void muxopt::registerPassHooks(PassInstrumentationCallbacks &Callbacks) {
  // SimplifyCFG is the first pass that could speculate in a new function.
  Callbacks.registerBeforeNonSkippedPassCallback([](StringRef Pass, Any Unit) {
    if (Function *F = getFunction<SimplifyCFGPass>(Pass, Unit, attr::Protected))
      dropFromParameters(*F);
  });
  Callbacks.registerShouldRunOptionalPassCallback([](StringRef Pass, Any Unit) {
    return Pass != SimpleLoopUnswitchPass::name() ||
           !mayNewlyUnswitchOnMask(*any_cast<const Loop *>(Unit));
  });
  wrapPass<SimplifyCFGPass>(Callbacks, attr::Tracked,
                            &ChoiceTracker::beforeSimplifyCFG,
                            &ChoiceTracker::afterSimplifyCFG);
  wrapPass<InstCombinePass>(Callbacks, attr::Tracked,
                            &ChoiceTracker::beforeInstCombine,
                            &ChoiceTracker::afterInstCombine);
  wrapPass<InstCombinePass>(Callbacks, attr::Protected,
                            &AllocationHider::beforeInstCombine,
                            &AllocationHider::afterInstCombine);
}
