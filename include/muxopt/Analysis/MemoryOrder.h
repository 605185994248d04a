//===- MemoryOrder.h - Which accesses may change places -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Every rewrite that moves a load or a store, or reads memory again, asks this
/// analysis whether it may.
///
/// The answers never rest on alias metadata. Type-based tags say that a `long`
/// and a `double` are in different places, but storage may change its type:
///
///     long V = *Slot;
///     new (Slot) double(1.0);   // The load may not sink below this store.
///
/// And a tag in one arm of a mux says nothing about the other arm.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_MEMORYORDER_H
#define MUXOPT_ANALYSIS_MEMORYORDER_H

#include "muxopt/IR/Pass.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include <vector>

namespace llvm {
class Loop;
} // namespace llvm

namespace muxopt {

/// Whether \p I has no effect and reads no memory, so that only its operands
/// and users tie it to its place.
bool isPure(const llvm::Instruction &I);

/// Caches its answers, so no instruction may be erased while it is in use.
class MemoryOrder {
public:
  explicit MemoryOrder(llvm::AAResults &Results)
      : AA(std::make_unique<llvm::BatchAAResults>(Results)) {}
  MemoryOrder(llvm::Function &F, llvm::FunctionAnalysisManager &FAM)
      : MemoryOrder(FAM.getResult<llvm::AAManager>(F)) {}

  /// Whether the simple load or store \p Access may move past \p Other, in
  /// either direction. It may not pass anything that could touch its bytes
  /// (unless both only read), free them, synchronize, or fail to return.
  bool canPass(const llvm::Instruction &Access, const llvm::Instruction &Other);

  /// As canPass(), but tells two addresses apart only by their offsets from one
  /// base. Use it where alias analysis would not see the whole truth: while the
  /// IR is changing, or if an access stands for those of several arms.
  static bool canPassByOffset(const llvm::Instruction &Access,
                              const llvm::Instruction &Other);

  /// Whether \p L neither writes nor frees any object into which \p Ptr points
  /// in any iteration, nor lets another thread do so.
  bool isUnchangedIn(const llvm::Loop &L, const llvm::Value &Ptr);

  /// For each of a block's instructions, the index of the first one that it may
  /// not move past, its users aside. That is its own index if it cannot move at
  /// all. Takes linear time: an access that needs many queries stops early.
  std::vector<unsigned>
  findSinkLimits(llvm::ArrayRef<llvm::Instruction *> Insts);

  /// Lists each load and store with the first instruction that it cannot pass.
  void print(llvm::raw_ostream &OS, llvm::Function &F);

private:
  std::unique_ptr<llvm::BatchAAResults> AA;
};

using MemoryOrderAnalysis = FunctionAnalysis<MemoryOrder>;

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_MEMORYORDER_H
