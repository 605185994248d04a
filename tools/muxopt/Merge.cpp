//===- Merge.cpp - muxopt merge -------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Commands.h"
#include "Files.h"
#include "muxopt/Profile/Profile.h"

using namespace llvm;
using namespace muxopt;

cl::SubCommand
    muxopt::MergeCommand("merge", "Add up profiles from many runs or machines");

static cl::list<std::string> Inputs(cl::Positional, cl::OneOrMore,
                                    cl::desc("PROFILE..."),
                                    cl::sub(MergeCommand),
                                    cl::cat(getCategory()));
static cl::opt<std::string>
    Output("o", cl::Required, cl::value_desc("FILE"),
           cl::desc("Where to write the sum; it may be an input"),
           cl::sub(MergeCommand), cl::cat(getCategory()));
static cl::alias OutputAlias("output", cl::aliasopt(Output),
                             cl::desc("The same as -o"));

Error muxopt::merge() {
  std::vector<Profile> Profiles;
  for (const std::string &Input : Inputs) {
    Expected<Profile> P = Profile::read(Input);
    if (!P)
      return P.takeError();
    Profiles.push_back(std::move(*P));
  }
  return writeFile(Output.getValue(), Profile::merge(Profiles));
}
