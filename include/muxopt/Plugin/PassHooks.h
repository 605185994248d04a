//===- PassHooks.h - Steps around some of LLVM's passes -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Choices must be looked at, and the sizes of allocations hidden, at every run
/// of SimplifyCFG or InstCombine. LLVM has extension points after only some of
/// those runs and before none, so these steps use its pass instrumentation.
/// They change only metadata and attributes, or undo their change when the pass
/// ends, so they invalidate no analysis. The same instrumentation keeps loop
/// unswitching away from some masks.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_PLUGIN_PASSHOOKS_H
#define MUXOPT_PLUGIN_PASSHOOKS_H

namespace llvm {
class PassInstrumentationCallbacks;
} // namespace llvm

namespace muxopt {

/// The steps act only on functions that have attr::Tracked or attr::Protected.
void registerPassHooks(llvm::PassInstrumentationCallbacks &Callbacks);

} // namespace muxopt

#endif // MUXOPT_PLUGIN_PASSHOOKS_H
