//===- MemoryOrder.h - How far an access may move down --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_MEMORYORDER_H
#define MUXOPT_ANALYSIS_MEMORYORDER_H

#include "llvm/ADT/ArrayRef.h"
#include <vector>

namespace llvm {
class BatchAAResults;
class Instruction;
} // namespace llvm

namespace muxopt {

/// For each of a block's instructions, the index of the first one that it may
/// not move past, its users aside. That is its own index if it cannot move at
/// all. A load stops at whatever may write, free or end the life of its bytes,
/// or synchronize; a store also stops at reads and at calls that may not
/// return. Takes linear time.
std::vector<unsigned> findSinkLimits(llvm::ArrayRef<llvm::Instruction *> Insts,
                                     llvm::BatchAAResults &AA);

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_MEMORYORDER_H
