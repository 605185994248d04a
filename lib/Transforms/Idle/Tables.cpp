//===- Tables.cpp - A segment, for the runtime ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Transforms/Idle/Tables.h"
#include "muxopt/Cost/Parameters.h"
#include "muxopt/IR/Policy.h"
#include "muxopt/IR/RuntimeData.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace muxopt;

// Defines RuntimeEntry and RuntimeAssembly.
#include "IdleRuntime.inc"

FunctionCallee muxopt::getIdleRuntime(Module &M) {
  if (!M.getFunction(RuntimeEntry))
    M.appendModuleInlineAsm(RuntimeAssembly);
  Type *Ptr = PointerType::getUnqual(M.getContext());
  return getRuntimeFunction(M, RuntimeEntry, Ptr, {Ptr, Ptr, Ptr});
}

/// Sorts \p Spans by offset, and joins those that a slice uses alike.
static void coalesce(std::vector<idle::Span> &Spans) {
  auto GetUse = [](const idle::Span &S) { return std::pair(S.Slice, S.Flags); };
  sort(Spans, [&](const idle::Span &A, const idle::Span &B) {
    return std::pair(GetUse(A), A.Offset) < std::pair(GetUse(B), B.Offset);
  });
  for (const idle::Span &S : std::exchange(Spans, {})) {
    const int64_t Gap =
        Spans.empty() ? 0 : int64_t(S.Offset) - Spans.back().Offset;
    if (Spans.empty() || GetUse(Spans.back()) != GetUse(S) ||
        Gap > Spans.back().Size)
      Spans.push_back(S);
    else
      Spans.back().Size = std::max<int64_t>(Spans.back().Size, Gap + S.Size);
  }
  sort(Spans, [&](const idle::Span &A, const idle::Span &B) {
    return std::pair(A.Offset, GetUse(A)) < std::pair(B.Offset, GetUse(B));
  });
}

static uint16_t getFlags(const Extent &E, const SegmentBases &Bases,
                         bool IsUnsure) {
  // Another thread may own what a store could write but does not. It cannot own
  // a variable in the frame.
  const bool IsOwn =
      (!E.IsEstimate && !IsUnsure) ||
      Bases.all()[Bases.getIndex(E.Base)].From == idle::Base::Local;
  return (E.IsWrite ? idle::Span::Writes : idle::Span::Reads) |
         (Bases.isTracked(E) ? idle::Span::Watched : 0) |
         (E.IsWrite && IsOwn ? idle::Span::Replayable : 0);
}

/// The spans of each base, and then those of the frame.
static std::vector<std::vector<idle::Span>>
findSpans(const SegmentPlan &Plan, const Footprints &Prints,
          ArrayRef<SliceContents> Contents, const Frame &Layout) {
  const SegmentBases &Bases = Plan.Graph.getBases();
  std::vector<std::vector<idle::Span>> Spans(Bases.all().size() + 1);
  auto MayNotWrite = [&](const Instruction &I) {
    return Plan.Code.Avoidable.contains(I.getParent()) ||
           count_if(Prints.get(I).Extents,
                    [](const Extent &E) { return E.IsWrite; }) > 1;
  };
  for (uint16_t Slice = 0; Slice != Contents.size(); ++Slice) {
    for (const Instruction *I : Contents[Slice].Insts)
      for (const Extent &E : Prints.get(*I).Extents)
        Spans[Bases.getIndex(E.Base)].push_back(
            {static_cast<int32_t>(E.Begin),
             static_cast<uint32_t>(E.End - E.Begin), Slice,
             getFlags(E, Bases, MayNotWrite(*I))});
    auto AddCell = [&](Value *V, uint16_t Flags) {
      // An instance of the runtime's state has a fixed key.
      if (const Frame::Cell C = Layout.get(V);
          C.Size && C.Offset >= Layout.KeyBytes)
        Spans.back().push_back(
            {static_cast<int32_t>(C.Offset), C.Size, Slice, Flags});
    };
    for (Value *V : Contents[Slice].Imports)
      AddCell(V, idle::Span::Reads | idle::Span::Watched);
    // Nothing else can overwrite a slice's cells, so it need not watch them.
    for (unsigned N : Plan.Slices[Slice].Nodes)
      for (Instruction *I : Plan.Graph.nodes()[N].Own)
        AddCell(I, idle::Span::Writes | idle::Span::Replayable);
  }
  for_each(Spans, coalesce);
  return Spans;
}

static idle::Slice::Class getKind(const Slice &S, bool IsTraining) {
  if (S.isBusy())
    return idle::Slice::Busy;
  // Training's slices are small, but are to count as idle if a larger one would
  // be replayed.
  return IsTraining || S.Work >= param::MinHeavyWork || S.HasLoop
             ? idle::Slice::Heavy
             : idle::Slice::Plain;
}

static idle::Mode getMode(const Options &Opts) {
  if (Opts.StressMode != Stress::None)
    return idle::Mode::Eager;
  return Opts.Instrument ? idle::Mode::Training : idle::Mode::Adaptive;
}

GlobalVariable *muxopt::emitTables(const SegmentPlan &Plan,
                                   const Footprints &Prints,
                                   ArrayRef<SliceContents> Contents,
                                   ArrayRef<Function *> Code,
                                   const Frame &Layout, StringRef Name) {
  Function &F = *Plan.Code.End->getFunction();
  LLVMContext &Ctx = F.getContext();
  const Options Opts = getOptions(F);
  std::vector<idle::Base> Bases;
  SmallVector<Constant *> Globals, Slices;
  for (const SegmentBases::Base &B : Plan.Graph.getBases().all())
    if (B.From == idle::Base::Global) {
      Bases.push_back({B.From, static_cast<uint32_t>(Globals.size()), 0, 0});
      Globals.push_back(cast<Constant>(B.Pointer));
    } else {
      const int64_t Offset = B.From == idle::Base::Field ? B.Offset
                             : B.From == idle::Base::Local
                                 ? Layout.Locals.lookup(B.Pointer)
                                 : Layout.get(B.Pointer).Offset;
      Bases.push_back({B.From, B.Parent, static_cast<int32_t>(Offset), 0});
    }
  Bases.push_back({idle::Base::Frame, 0, 0, 0});
  std::vector<idle::Span> Spans;
  const auto SpansOfBases = findSpans(Plan, Prints, Contents, Layout);
  for (auto [B, More] : zip_equal(Bases, SpansOfBases)) {
    append_range(Spans, More);
    B.SpansEnd = Spans.size();
  }
  for (auto [S, Body] : zip_equal(Plan.Slices, Code))
    Slices.push_back(ConstantStruct::getAnon(
        {Body, ConstantInt::get(Type::getInt64Ty(Ctx),
                                getKind(S, Opts.Instrument))}));

  const idle::Segment::Numbers Info{
      static_cast<uint32_t>(Code.size()),
      static_cast<uint32_t>(Bases.size()),
      Layout.KeyBytes,
      Layout.InputBytes,
      Layout.Bytes,
      getMode(Opts),
      param::LineWork,
      param::ChangeWork,
      param::CallWork,
      static_cast<uint32_t>(Plan.Code.Body.size())};
  auto Define = [&](Constant *Data, StringRef Part) {
    return defineTable(*F.getParent(), Data, Name + Part);
  };
  return Define(ConstantStruct::getAnon(
                    {Define(ConstantDataArray::getString(Ctx, Name), ".name"),
                     Define(ConstantStruct::getAnon(Ctx, Slices), ".slices"),
                     Define(getBytes<idle::Base>(Ctx, Bases), ".bases"),
                     Define(getBytes<idle::Span>(Ctx, Spans), ".spans"),
                     Define(ConstantStruct::getAnon(Ctx, Globals), ".globals"),
                     getBytes<idle::Segment::Numbers>(Ctx, Info)}),
                ".segment");
}
