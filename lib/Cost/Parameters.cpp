//===- Parameters.cpp - The constants of the cost model -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Cost/Parameters.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace muxopt;

#define MUXOPT_PARAMETER(Type, Name, Option, Value, Description)               \
  Type param::Name = Value;                                                    \
  static cl::opt<Type, true> Name##Opt("muxopt-" Option,                       \
                                       cl::location(param::Name), cl::Hidden,  \
                                       cl::desc(Description));
#include "muxopt/Cost/Parameters.def"
