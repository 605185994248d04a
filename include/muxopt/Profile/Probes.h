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

/// Saves the run before each call that ends the process without destructors.
void emitSaves(llvm::Module &M);

} // namespace muxopt

#endif // MUXOPT_PROFILE_PROBES_H
