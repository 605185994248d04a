//===- CostModelTest.cpp - Tests of the cost model ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Cost/Decision.h"
#include "muxopt/Cost/Priors.h"
#include "llvm/ADT/STLExtras.h"
#include "gtest/gtest.h"
#include <random>

using namespace muxopt;

static Form choose(const MuxCosts &Costs, const Evidence &E,
                   Form Current = Form::Branch) {
  return decide(Costs, E, Machine(), Current).Choice;
}

static Evidence measured(double Prob, double Miss) {
  return {Prob, Miss, Evidence::Profile, ""};
}
static Evidence guessed(double Prob, double Miss) {
  return {Prob, Miss, Evidence::Heuristic, ""};
}

TEST(CostModel, FollowsMissesAndNotBias) {
  const MuxCosts Costs{4, 4, 1};
  EXPECT_EQ(choose(Costs, measured(0.5, 0)), Form::Branch);
  EXPECT_EQ(choose(Costs, measured(0.9, 0)), Form::Branch);
  EXPECT_EQ(choose(Costs, measured(0.5, 0.5)), Form::Flat);
  EXPECT_EQ(choose(Costs, measured(0.9, 0.1)), Form::Flat);
}

TEST(CostModel, FlattensSmallMuxesThatHoldUpNoLoop) {
  MuxCosts Costs{2, 2, 1};
  EXPECT_EQ(choose(Costs, guessed(0.05, 0.01)), Form::Flat);
  EXPECT_EQ(choose({5, 5, 1}, guessed(0.05, 0.01)), Form::Branch);
  EXPECT_EQ(choose({5, 5, 1}, guessed(0.05, 0.01), Form::Flat), Form::Flat);
  Costs.ChainCycles = 2;
  EXPECT_EQ(choose(Costs, guessed(0.05, 0.01)), Form::Branch);
}

TEST(CostModel, IgnoresGuardsOfSmallMuxes) {
  for (float Guards : {0.0F, 4.0F})
    EXPECT_EQ(choose({2, 2, 1, Guards}, guessed(0.5, 0.04)), Form::Flat);
}

TEST(CostModel, RedirectsNoStoreOnABareGuess) {
  MuxCosts Costs{1, 0, 0, 3};
  Costs.RedirectsStore = true;
  EXPECT_EQ(choose(Costs, guessed(0.5, 0.5)), Form::Branch);
  EXPECT_EQ(choose(Costs, measured(0.5, 0.5)), Form::Flat);
}

static Evidence spread(llvm::ArrayRef<double> Misses) {
  Evidence E = guessed(0.5, llvm::sum_of(Misses) / double(Misses.size()));
  E.Spread = Misses;
  return E;
}

// Both have a mean of 0.1.
static constexpr double Sure[] = {0.1, 0.1, 0.1, 0.1, 0.1};
static constexpr double Unsure[] = {0, 0, 0, 0, 0.5};

TEST(CostModel, FlattensOnlyForAClearGain) {
  const MuxCosts Costs{7, 7, 1};
  EXPECT_EQ(choose(Costs, spread(Sure)), Form::Flat);
  EXPECT_EQ(choose(Costs, spread(Unsure)), Form::Branch);
  EXPECT_EQ(choose(Costs, spread(Unsure), Form::Flat), Form::Flat);
}

TEST(CostModel, MakesABranchOnlyForAClearGain) {
  MuxCosts Costs{1, 1, 1};
  Costs.ChainCycles = 5;
  EXPECT_EQ(choose(Costs, spread(Sure), Form::Flat), Form::Branch);
  EXPECT_EQ(choose(Costs, spread(Unsure), Form::Flat), Form::Flat);
  EXPECT_EQ(choose(Costs, spread(Unsure)), Form::Branch);
}

TEST(CostModel, ScalesASpreadToItsMean) {
  Evidence E = spread(Unsure);
  E.Miss = 0.01;
  EXPECT_EQ(choose({1, 1, 1, 0, 5}, E, Form::Flat), Form::Branch);
}

TEST(CostModel, FearsAChainThatItCannotSee) {
  MuxCosts Costs{8, 0, 3};
  EXPECT_EQ(choose(Costs, spread(Unsure)), Form::Flat);
  Costs.NearLoops = true;
  EXPECT_EQ(choose(Costs, spread(Unsure)), Form::Branch);
  EXPECT_EQ(choose(Costs, spread(Unsure), Form::Flat), Form::Flat);
}

TEST(CostModel, RedirectsAStoreForAConditionThatIsOftenMissed) {
  MuxCosts Costs{1, 0, 0, 3};
  Costs.RedirectsStore = true;
  EXPECT_EQ(choose(Costs, spread(Sure)), Form::Flat);
  EXPECT_EQ(choose(Costs, spread(Unsure)), Form::Branch);
}

TEST(Priors, TheFirstRowThatMatchesWins) {
  FeatureSet Features{Feature::InLoop, Feature::Order, Feature::Steers};
  EXPECT_EQ(getPrior(Features, false).Why, "decides what it loads next");
  Features.add(Feature::EndsLoop);
  EXPECT_EQ(getPrior(Features, false).Why, "ends a loop");
}

TEST(Priors, FrontendBoundCodeHasItsOwn) {
  EXPECT_EQ(getPrior({Feature::Flag}, false).Spread.size(), 5U);
  EXPECT_TRUE(getPrior({Feature::Flag}, true).Spread.empty());
}

TEST(CostModel, HintsOutweighCosts) {
  EXPECT_EQ(choose({100, 0, 1, 0, 20}, {0.5, 0.5, Evidence::UserHint, ""}),
            Form::Flat);
  EXPECT_EQ(choose({1000}, {0.5, 0.5, Evidence::UserHint, ""}), Form::Branch);
  EXPECT_EQ(choose({0, 0, 1}, {0.99, 0.01, Evidence::UserHint, ""}, Form::Flat),
            Form::Branch);
}

TEST(CostModel, JumpsCostMoreInFrontendBoundCode) {
  MuxCosts Costs{1, 0, 1};
  EXPECT_EQ(choose(Costs, measured(0, 0), Form::Flat), Form::Branch);
  Costs.FrontendBound = true;
  EXPECT_EQ(choose(Costs, measured(0, 0), Form::Flat), Form::Flat);
}

TEST(CostModel, IsMonotonicAndBlindToSpelling) {
  std::mt19937 RNG(1);
  auto Roll = [&](float Most) {
    return std::uniform_real_distribution<float>(0, Most)(RNG);
  };
  for (int Round = 0; Round != 5000; ++Round) {
    MuxCosts Costs{Roll(30), Roll(30), Roll(4), Roll(6), Roll(8)};
    Costs.InTightLoop = true;
    const Evidence E = measured(Roll(1), Roll(0.5));
    const Form Choice = choose(Costs, E);
    EXPECT_EQ(choose(Costs, E, Form::Flat), Choice);
    MuxCosts Dearer = Costs;
    Dearer.TrueWork += 5;
    Dearer.ChainCycles += 1;
    EXPECT_EQ(Choice == Form::Flat
                  ? choose(Costs, measured(E.Prob, E.Miss + 0.1))
                  : choose(Dearer, E),
              Choice);
  }
}
