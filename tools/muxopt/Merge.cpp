//===- Merge.cpp - muxopt merge -------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Commands.h"
#include "Files.h"
#include "muxopt/Profile/Profile.h"
#include <random>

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

static cl::opt<uint64_t> Scramble(
    "scramble", cl::Hidden, cl::value_desc("SEED"),
    cl::desc("Write random counts, to show that no profile breaks a program"),
    cl::sub(MergeCommand), cl::cat(getCategory()));

/// Mostly counts that ask for a rewrite, and now and then impossible ones.
static Counters getRandomCounters(std::mt19937_64 &RNG) {
  constexpr uint64_t N = 1000000;
  static constexpr Counters AlwaysTrue{N, N, 0, N, 0, 0},
      AlwaysOne{N, 0, N, N, 0, 0}, Biased{N, N - (N / 100), 0, N, 9, 9},
      Random{N, N / 2, 0, N, N / 2, N / 2};
  static constexpr Counters Usual[] = {AlwaysTrue, AlwaysTrue, AlwaysTrue,
                                       AlwaysTrue, AlwaysOne,  AlwaysOne,
                                       Biased,     Biased,     Random};
  if (size_t Pick = RNG() % (std::size(Usual) + 1); Pick != std::size(Usual))
    return Usual[Pick];
  auto Wild = [&] {
    return std::array<uint64_t, 3>{0, UINT64_MAX, RNG() >> 24}[RNG() % 3];
  };
  return {Wild(), Wild(), Wild(), Wild(), Wild(), Wild()};
}

Error muxopt::merge() {
  std::vector<Profile> Profiles;
  for (const std::string &Input : Inputs) {
    Expected<Profile> P = Profile::read(Input);
    if (!P)
      return P.takeError();
    Profiles.push_back(std::move(*P));
  }
  std::mt19937_64 RNG(Scramble);
  return writeFile(Output.getValue(),
                   Profile::merge(Profiles, [&](Counters &Sum) {
                     if (Scramble.getNumOccurrences())
                       Sum = getRandomCounters(RNG);
                   }));
}
