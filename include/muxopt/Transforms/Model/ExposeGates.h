//===- ExposeGates.h - Masks as selects -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Rewrites a mask mux as selects, which the select planner can then branch on:
///
///     %r = and %x, %g     =>     %usual = icmp eq %g, 0
///                                %full  = and %x, %g
///                                %r     = select %usual, 0, %full
///
/// Guards that all but never change are tested many at a time, so that an idle
/// unit of a hardware model costs one jump.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TRANSFORMS_MODEL_EXPOSEGATES_H
#define MUXOPT_TRANSFORMS_MODEL_EXPOSEGATES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/ValueHandle.h"
#include <vector>

namespace llvm {
class BasicBlock;
} // namespace llvm

namespace muxopt {

class MemoryOrder;
class MuxAdvisor;
class Measurements;

class Unmasker {
public:
  Unmasker(Measurements &Measured, MuxAdvisor &Advisor)
      : Measured(Measured), Advisor(Advisor) {}

  /// Adds selects to \p BB wherever a branch looks likely to pay.
  void run(llvm::BasicBlock &BB, MemoryOrder &Order);

  /// The selects that were added.
  llvm::ArrayRef<llvm::WeakVH> selects() const { return Selects; }

  /// Removes the selects that have not become branches, and their tests.
  void undoRest();

private:
  friend class BlockUnmasker;
  Measurements &Measured;
  MuxAdvisor &Advisor;
  std::vector<llvm::WeakVH> Selects;
};

} // namespace muxopt

#endif // MUXOPT_TRANSFORMS_MODEL_EXPOSEGATES_H
