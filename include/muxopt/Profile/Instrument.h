//===- Instrument.h - Code for a training run -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_PROFILE_INSTRUMENT_H
#define MUXOPT_PROFILE_INSTRUMENT_H

#include "muxopt/Profile/Records.h"
#include "muxopt/Profile/Sites.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/StringSaver.h"

namespace llvm {
class GlobalVariable;
class Module;
} // namespace llvm

namespace muxopt {

/// Makes the functions of one module record their sites; see Profile/Records.h.
class Instrumenter {
public:
  Instrumenter(llvm::Module &M, llvm::StringRef Flags);

  llvm::StringSaver &getStrings() { return Strings; }

  /// Instruments \p F. \p Muxes describes those of \p Sites that are muxes.
  void add(llvm::Function &F, llvm::StringRef Name, llvm::ArrayRef<Site> Sites,
           llvm::ArrayRef<MuxInfo> Muxes, const Machine &Target);

  /// Emits the tables that the runtime reads.
  void finish();

private:
  llvm::Module &M;
  llvm::BumpPtrAllocator Storage;
  llvm::StringSaver Strings{Storage};
  UnitInfo Unit;
  std::vector<record::Site> Table;
  /// Gets its contents when the last function has been added.
  llvm::GlobalVariable *TableVar = nullptr;
};

} // namespace muxopt

#endif // MUXOPT_PROFILE_INSTRUMENT_H
