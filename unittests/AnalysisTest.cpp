//===- AnalysisTest.cpp - Tests of the analyses ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/BranchMuxes.h"
#include "muxopt/Analysis/Folding.h"
#include "muxopt/Analysis/LoopCriticalPath.h"
#include "muxopt/Analysis/MemoryOrder.h"
#include "muxopt/Analysis/Operands.h"
#include "muxopt/Analysis/Readable.h"
#include "muxopt/Analysis/SelectMuxes.h"
#include "muxopt/Profile/Sites.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueSymbolTable.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace muxopt;

namespace {
/// Holds one function, `@f`, and an alias analysis that knows nothing.
struct Analysis : testing::Test {
  Function &parse(StringRef IR) {
    SMDiagnostic Problem;
    M = parseAssemblyString(IR, Problem, Context);
    if (!M)
      report_fatal_error(Problem.getMessage());
    return *M->getFunction("f");
  }
  template <typename T = Instruction> T *get(StringRef Name) const {
    return cast<T>(M->getFunction("f")->getValueSymbolTable()->lookup(Name));
  }

  LLVMContext Context;
  std::unique_ptr<Module> M;
  TargetLibraryInfoImpl Library{Triple("x86_64")};
  TargetLibraryInfo TLI{Library};
  AAResults Results{TLI};
  MemoryOrder Order{Results};
  DataLayout Layout;
  TargetTransformInfo TTI{Layout};
};
} // namespace

TEST_F(Analysis, ReadableFactsDieAlongBackEdges) {
  Function &F = parse(R"(
    declare void @g()
    define void @f(ptr dereferenceable(8) %p, i1 %c) {
    entry:
      %before = load i64, ptr %p
      br label %loop
    loop:
      %inside = load i64, ptr %p
      %again = load i32, ptr %p
      call void @g()
      br i1 %c, label %loop, label %exit
    exit:
      ret void
    })");
  DominatorTree DT(F);
  ReadableInfo Readable(F, DT);
  EXPECT_EQ(Readable.getProof(*get("before")), &F.getEntryBlock());

  EXPECT_EQ(Readable.getProof(*get("inside")), nullptr);

  EXPECT_EQ(Readable.getProof(*get("again")), get<BasicBlock>("loop"));
}

TEST_F(Analysis, AnAccessOnOnePathProvesNothing) {
  Function &F = parse(R"(
    define void @f(ptr %p, i1 %c) {
      br i1 %c, label %arm, label %join
    arm:
      store i32 0, ptr %p
      br label %join
    join:
      %after = load i32, ptr %p
      ret void
    })");
  DominatorTree DT(F);
  EXPECT_EQ(ReadableInfo(F, DT).getProof(*get("after")), nullptr);
}

TEST_F(Analysis, AShortCircuitIsFoundBeforeTheMuxThatNeedsIt) {
  BranchMuxes Found(parse(R"(
    define i32 @f(i1 %a, i1 %b) {
    head:
      br i1 %a, label %second, label %no
    second:
      br i1 %b, label %yes, label %no
    yes:
      ret i32 1
    no:
      ret i32 2
    })"),
                    Order);
  ASSERT_EQ(Found.muxes().size(), 2U);
  EXPECT_EQ(Found.muxes()[0].Targets.size(), 2U);
  EXPECT_EQ(Found.muxes()[1].Targets.front(), nullptr);
  EXPECT_EQ(Found.getPrerequisites(1), SmallVector<unsigned>{0});
}

TEST_F(Analysis, WorkBelongsToTheInnermostArmThatNeedsIt) {
  Function &F = parse(R"(
    define i32 @f(i1 %c, i1 %d, i32 %x) {
      %everywhere = mul i32 %x, 3
      %outer = mul i32 %everywhere, 5
      %inner = mul i32 %outer, 7
      %s = select i1 %d, i32 %inner, i32 %outer
      %t = select i1 %c, i32 %s, i32 %everywhere
      ret i32 %t
    })");
  SelectMuxes Found(F.front(), Order);
  Found.group([](SelectInst &) { return true; });
  ASSERT_EQ(Found.muxes().size(), 2U);
  EXPECT_EQ(Found.slots()[0].Arm, SelectMuxes::Root);
  EXPECT_EQ(Found.slots()[1].Arm, SelectMuxes::getArm(0, 0));
  EXPECT_EQ(Found.slots()[2].Arm, SelectMuxes::getArm(1, 0));
}

TEST_F(Analysis, OnlyAConditionOnTheChainLengthensIt) {
  Function &F = parse(R"(
    define void @f(i1 %invariant, i32 %n) {
      br label %loop
    loop:
      %i = phi i32 [ 0, %0 ], [ %s, %loop ]
      %next = add i32 %i, 1
      %wraps = icmp eq i32 %next, %n
      %s = select i1 %wraps, i32 0, i32 %next
      br label %loop
    })");
  DominatorTree DT(F);
  LoopInfo LI(DT);
  LoopCriticalPath R((*LI.begin())->getBlocks(), DT, TTI);
  const Merge Wrap{get("s"), get("s")->getOperand(1), get("next")};
  EXPECT_DOUBLE_EQ(R.getFlatCycles(Wrap, get("wraps"), 0), 3);
  EXPECT_DOUBLE_EQ(R.getFlatCycles(Wrap, F.getArg(0), 0), 2);
  EXPECT_DOUBLE_EQ(R.getBranchCycles(Wrap, 0), 1);
}

TEST_F(Analysis, AFoldNeedsOnlyTheAssumptionsThatItUses) {
  Function &F = parse(R"(
    define i32 @f(ptr %p, ptr %q, i32 %x) {
      %a = load i32, ptr %p
      %b = load i32, ptr %q
      %slow = mul i32 %x, %x
      %slower = mul i32 %slow, %x
      %both = and i32 %a, %b
      %masked = and i32 %both, %slower
      %tree = or i32 %masked, %x
      ret i32 %tree
    })");
  const DominantValue Zero{{1, 0},
                           ConstantInt::get(Type::getInt32Ty(Context), 0)};
  Specialization Special = Folder(to_vector(make_pointer_range(F.front())), TTI)
                               .fold({{get("a"), Zero}, {get("b"), Zero}}, 99);
  EXPECT_EQ(Special.Assumptions.size(), 1U);
  EXPECT_EQ(Special.Folds.lookup(get("tree")), F.getArg(2));
}

TEST_F(Analysis, ASearchThatGivesUpClaimsNothing) {
  std::string Chain;
  for (int N = 0; N != 200; ++N)
    Chain += formatv("%v{0} = add i32 %v{1}, 1\n", N + 1, N);
  Function &F =
      parse("define i32 @f(i32 %v0, i32 %other) {" + Chain + "ret i32 %v200 }");
  EXPECT_TRUE(mustDependOn(get("v3"), F.getArg(0)));
  EXPECT_FALSE(mayDependOn(get("v3"), F.getArg(1)));
  EXPECT_TRUE(mayDependOn(get("v200"), F.getArg(0)));
  EXPECT_FALSE(mustDependOn(get("v200"), F.getArg(1)));
}

// Saved profiles hold these hashes, so the value must never change.
TEST_F(Analysis, FingerprintsIgnoreOffsetsAndAreStable) {
  auto GetFingerprint = [&](const std::string &Offset,
                            const std::string &Limit) {
    return Sites(parse("define i32 @f(ptr %p) { %q = getelementptr i8, ptr %p, "
                       "i64 " +
                       Offset +
                       " %v = load i32, ptr %q %c = icmp ult i32 %v, " + Limit +
                       " %s = select i1 %c, i32 1, i32 2 ret i32 %s }"),
                 LoopInfo(), false)
        .front()
        .Fingerprint;
  };
  EXPECT_EQ(GetFingerprint("4", "9"), 3072400712U);
  EXPECT_EQ(GetFingerprint("4", "9"), GetFingerprint("12", "9"));
  EXPECT_NE(GetFingerprint("4", "9"), GetFingerprint("4", "10"));
}
