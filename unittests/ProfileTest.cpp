//===- ProfileTest.cpp - Tests of profiles and the predictor --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Profile/Profile.h"
#include "Runtime/Predictor.h"
#include "muxopt/Profile/Matcher.h"
#include "gtest/gtest.h"
#include <random>

using namespace llvm;
using namespace muxopt;

/// A file with one function, whose site N has run N + 1 times.
static std::string makeFile(const std::vector<uint32_t> &Fingerprints) {
  UnitInfo Unit;
  Unit.Source = "dir/caf\xc3\xa9 au lait.c";
  Unit.Functions = {
      {"f", false, 0, static_cast<uint32_t>(Fingerprints.size())}};
  Unit.Kinds.assign(Fingerprints.size(), SiteKind::Branch);
  Unit.Fingerprints = Fingerprints;
  Unit.Notes.assign(Fingerprints.size(),
                    {Unit.Source, 7, 3, 1.5, 0, 0, 0, Form::Flat, "why"});
  std::string File =
      std::string(sizeof(format::FileHeader), '\0') + Unit.encode();
  for (uint64_t Site = 0; Site != Fingerprints.size(); ++Site) {
    Counters C{Site + 1, 0, 0, 0, 0, 0};
    File.append(reinterpret_cast<const char *>(&C), sizeof C);
  }
  const size_t UnitsEnd = File.size();
  File.resize(UnitsEnd + format::getDirectoryRoom(UnitsEnd));
  File.resize(format::seal(File.data(), UnitsEnd));
  return File;
}

static Expected<Profile> parse(StringRef Bytes) {
  return Profile::parse(MemoryBuffer::getMemBufferCopy(Bytes, "name"));
}

TEST(Profile, MergingAddsEqualUnitsAndKeepsOthers) {
  std::vector<Profile> Parts;
  for (const std::string &File :
       {makeFile({1, 2}), makeFile({3}), makeFile({1, 2})})
    Parts.push_back(cantFail(parse(File)));
  Profile Sum = cantFail(parse(Profile::merge(Parts)));
  ASSERT_EQ(Sum.units().size(), 2U);
  const Profile::Unit &Twice = Sum.units()[Sum.units()[0].Counts.size() == 1];
  EXPECT_EQ(Twice.Counts[1].Count, 4U);
  EXPECT_EQ(Twice.Info->Notes[1].File, "dir/caf\xc3\xa9 au lait.c");
  EXPECT_EQ(Twice.Info->Notes[1].TrueCycles, 1.5);
}

TEST(Profile, EveryTruncationAndEveryChangedByteIsRefused) {
  const std::string File = makeFile({1, 2, 3});
  for (size_t At = 0; At != File.size(); ++At) {
    std::string Changed = File;
    Changed[At] ^= 0x10;
    for (const std::string &Bad : {File.substr(0, At), Changed})
      EXPECT_TRUE(StringRef(toString(parse(Bad).takeError()))
                      .starts_with("cannot use profile 'name': it is"))
          << At;
  }
}

TEST(Profile, CountersSaturate) {
  Counters Sum{UINT64_MAX - 1, 1, 0, 0, 0, 0};
  Sum.add({5, 5, 0, 0, 0, 0});
  EXPECT_EQ(Sum.Count, UINT64_MAX);
  EXPECT_EQ(Sum.True, 6U);
}

TEST(Matcher, KeepsDataAcrossEdits) {
  std::mt19937 RNG(1);
  for (int Round = 0; Round != 20; ++Round) {
    // As in a hardware model, there are few different fingerprints.
    std::vector<uint32_t> Old(2000), New;
    std::generate(Old.begin(), Old.end(), [&] { return RNG() % 6; });
    std::vector<uint64_t> Wanted;
    for (size_t Site = 0; Site != Old.size(); ++Site) {
      if (RNG() % 200 == 0) {
        New.push_back(RNG() % 6);
        Wanted.push_back(0);
      }
      if (RNG() % 200 != 0) {
        New.push_back(Old[Site]);
        Wanted.push_back(Site + 1);
      }
    }
    Profile Data = cantFail(parse(makeFile(Old)));
    Matcher M(Data, "other.c");
    size_t Right = 0;
    for (auto [Found, Count] :
         zip_equal(M.match(Round % 2 ? "f" : "renamed", false, New), Wanted))
      Right += Found && Found->Count == Count;
    EXPECT_GT(Right, 1900U);
    EXPECT_LT(M.getLostShare(), 0.03);
  }
}

/// The share of 200,000 outcomes that a fresh predictor misses.
static double getMissRate(function_ref<bool(unsigned)> GetOutcome) {
  using runtime::Predictor;
  std::vector<int8_t> Weights(size_t(Predictor::NumTables)
                              << Predictor::MinBits);
  Predictor P{Weights.data(), Predictor::MinBits, 0};
  int8_t Bias = 0;
  unsigned Misses = 0, Runs = 200000;
  for (unsigned Run = 0; Run != Runs; ++Run) {
    const bool Outcome = GetOutcome(Run);
    Misses += P.miss(1, P.Global, Bias, Outcome);
    P.remember(Outcome);
  }
  return static_cast<double>(Misses) / Runs;
}

TEST(Predictor, LearnsPatternsAndNotNoise) {
  std::mt19937 RNG(1);
  for (unsigned Period : {2, 10, 40})
    EXPECT_LT(getMissRate([&](unsigned Run) { return Run % Period != 0; }),
              0.005);
  EXPECT_NEAR(getMissRate([&](unsigned) { return RNG() % 2; }), 0.5, 0.01);
  EXPECT_NEAR(getMissRate([&](unsigned) { return RNG() % 10; }), 0.1, 0.02);
}
