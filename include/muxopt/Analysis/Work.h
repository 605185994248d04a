//===- Work.h - What one instruction costs --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// *Work* is counted in simple operations, such as additions: it is the share
/// of a core's issue slots that code takes. *Latency* is counted in cycles.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_WORK_H
#define MUXOPT_ANALYSIS_WORK_H

namespace llvm {
class Instruction;
class TargetTransformInfo;
class Type;
} // namespace llvm

namespace muxopt {

double getWork(const llvm::Instruction &I,
               const llvm::TargetTransformInfo &TTI);
double getLatency(const llvm::Instruction &I,
                  const llvm::TargetTransformInfo &TTI);

/// The work of choosing between two values of type \p Ty without a jump.
double getMergeWork(llvm::Type *Ty);

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_WORK_H
