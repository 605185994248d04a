//===- RuntimeData.h - What a module hands to a runtime -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_IR_RUNTIMEDATA_H
#define MUXOPT_IR_RUNTIMEDATA_H

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

namespace llvm {
class DIScope;
} // namespace llvm

namespace muxopt {

/// The bytes of \p Items, which a runtime reads as an array of the same type.
template <typename T>
llvm::Constant *getBytes(llvm::LLVMContext &Ctx, llvm::ArrayRef<T> Items) {
  static_assert(std::has_unique_object_representations_v<T>);
  return llvm::ConstantDataArray::getString(
      Ctx,
      {reinterpret_cast<const char *>(Items.data()), Items.size() * sizeof(T)},
      /*AddNull=*/false);
}

/// A private constant that is aligned for pointers.
llvm::GlobalVariable *defineTable(llvm::Module &M, llvm::Constant *Contents,
                                  const llvm::Twine &Name);

/// A function that is linked into the same binary, and does not throw.
llvm::FunctionCallee
getRuntimeFunction(llvm::Module &M, llvm::StringRef Name, llvm::Type *Result,
                   llvm::ArrayRef<llvm::Type *> Parameters = {});

/// The absolute path of the source file of \p Scope.
std::string getSourcePath(const llvm::DIScope &Scope);

} // namespace muxopt

#endif // MUXOPT_IR_RUNTIMEDATA_H
