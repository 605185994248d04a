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
#define MUXOPT_PRIOR(Kind, Option, Prob, Miss, HighConfidence, Description)    \
  static cl::opt<double> Kind##ProbOpt(                                        \
      "muxopt-prior-" Option "-prob", cl::init(Prob), cl::Hidden,              \
      cl::desc("How often a condition that " Description " is true"));         \
  static cl::opt<double> Kind##MissOpt(                                        \
      "muxopt-prior-" Option "-miss", cl::init(Miss), cl::Hidden,              \
      cl::desc("How often a condition that " Description " is missed"));
#include "muxopt/Cost/Parameters.def"

Evidence muxopt::getPrior(ConditionKind Kind) {
  switch (Kind) {
#define MUXOPT_PRIOR(Kind, Option, Prob, Miss, HighConfidence, Description)    \
  case ConditionKind::Kind:                                                    \
    return {Kind##ProbOpt, Kind##MissOpt, Evidence::Heuristic, Description,    \
            HighConfidence};
#include "muxopt/Cost/Parameters.def"
  }
  llvm_unreachable("a kind that is not in Parameters.def");
}
