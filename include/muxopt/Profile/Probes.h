//===- Probes.h - The code that records one function ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_PROFILE_PROBES_H
#define MUXOPT_PROFILE_PROBES_H

#include "muxopt/Profile/Records.h"
#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class Function;
class GlobalVariable;
class Instruction;
class LoadInst;
class Module;
class Value;
} // namespace llvm

namespace muxopt {

/// A byte to record just before an instruction.
struct Probe {
  llvm::Instruction *Before;
  llvm::Value *Outcome;
  /// An index into the unit's table of sites.
  unsigned Site;
};

/// Emits \p Probes, which are in program order within each block. Sets the
/// lengths in \p Table, which will be the contents of \p TableVar.
void emitProbes(llvm::Function &F, llvm::ArrayRef<Probe> Probes,
                llvm::GlobalVariable &TableVar,
                llvm::MutableArrayRef<record::Site> Table);

/// Emits, before \p Load, a look-up of its address in a model of the nearer
/// caches. Returns whether it is there.
llvm::Value *emitCacheModel(llvm::LoadInst &Load);

/// Saves the run before each call that ends the process without destructors.
void emitSaves(llvm::Module &M);

} // namespace muxopt

#endif // MUXOPT_PROFILE_PROBES_H
