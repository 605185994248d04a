//===- RuntimeData.cpp - What a module hands to a runtime -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/IR/RuntimeData.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace muxopt;

GlobalVariable *muxopt::defineTable(Module &M, Constant *Contents,
                                    const Twine &Name) {
  auto *Var = new GlobalVariable(M, Contents->getType(), /*isConstant=*/true,
                                 GlobalValue::PrivateLinkage, Contents, Name);
  Var->setAlignment(Align(alignof(uint64_t)));
  return Var;
}

FunctionCallee muxopt::getRuntimeFunction(Module &M, StringRef Name,
                                          Type *Result,
                                          ArrayRef<Type *> Parameters) {
  FunctionCallee Callee = M.getOrInsertFunction(
      Name, FunctionType::get(Result, Parameters, /*isVarArg=*/false));
  auto *F = cast<Function>(Callee.getCallee());
  F->setVisibility(GlobalValue::HiddenVisibility);
  F->setDoesNotThrow();
  return Callee;
}

std::string muxopt::getSourcePath(const DIScope &Scope) {
  SmallString<128> Path(Scope.getFilename());
  sys::path::make_absolute(Scope.getDirectory(), Path);
  return std::string(Path);
}
