//===- Dependences.cpp - The order that a segment needs -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Idle/Dependences.h"
#include "muxopt/Analysis/Work.h"
#include "muxopt/Cost/Parameters.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace muxopt;

/// The most instructions that a user repeats for one operand.
static constexpr unsigned MaxRepeated = 4;
/// Each access has an edge for each cell that it may touch, so many wide ones
/// among many narrow ones would take quadratic time.
static constexpr size_t MaxCellsPerInstruction = 128;
static constexpr unsigned None = ~0U;

double muxopt::getSliceWork(const Instruction &I,
                            const TargetTransformInfo &TTI) {
  return I.isTerminator() && I.getNumSuccessors() > 1 ? param::JumpWork
                                                      : getWork(I, TTI);
}

static void sortUnique(SmallVectorImpl<unsigned> &List) {
  sort(List);
  List.erase(unique(List), List.end());
}

class Dependences::Builder {
public:
  Builder(Dependences &Graph, const Segment &Code, const Footprints &Prints,
          const TargetTransformInfo &TTI)
      : Graph(Graph), Code(Code), Prints(Prints), TTI(TTI),
        Facts(Code.Body.size()) {}

  void run() {
    if (!cutCells())
      return;
    findLoops();
    findRepeatable();
    findOwned();
    for (auto [Position, F] : enumerate(Facts))
      if (F.IsOwned)
        addToNode(Position);
    Graph.Values.resize(Graph.Nodes.size());
    States.resize(Graph.Cells.size());
    for (unsigned N : seq<unsigned>(Graph.Nodes.size()))
      connect(N);
  }

private:
  struct Fact {
    /// Its own position, or that of the branch in front of its loop.
    unsigned Place = 0;
    bool InLoop = false;
    /// How many instructions it takes to repeat it, or 0 if that cannot be
    /// done.
    unsigned Length = 0;
    /// The last place at which it would still give the same result.
    unsigned ValidUntil = None;
    bool IsOwned = false;
    unsigned Node = None;
  };
  struct CellState {
    unsigned LastWriter = None;
    SmallVector<unsigned, 2> ReadersSince;
  };

  Fact *getFact(Value *V) {
    auto It = Graph.Positions.find(stripOffset(V));
    return It == Graph.Positions.end() ? nullptr : &Facts[It->second];
  }
  auto getCells(const Extent &E) const {
    auto Find = [&](int64_t Offset) -> unsigned {
      return lower_bound(Cuts,
                         std::pair(Graph.Bases.getIndex(E.Base), Offset)) -
             Cuts.begin();
    };
    return seq(Find(E.Begin), Find(E.End));
  }
  static bool isRepeatedAt(const Fact &Operand, unsigned Place) {
    return Operand.Length && Place <= Operand.ValidUntil;
  }

  bool cutCells();
  void findLoops();
  void findRepeatable();
  void findOwned();
  void addToNode(unsigned Position);
  void addUse(unsigned N, unsigned Def);
  void addOperands(unsigned N, Instruction &I, unsigned Place);
  void addAccesses(unsigned N, const Footprint &Print);
  void connect(unsigned N);

  Dependences &Graph;
  const Segment &Code;
  const Footprints &Prints;
  const TargetTransformInfo &TTI;
  std::vector<Fact> Facts;
  /// The base and offset at which each cell starts.
  std::vector<std::pair<unsigned, int64_t>> Cuts;
  std::vector<CellState> States;
  /// A load from an unknown address stays between the stores around it.
  unsigned LastUnknownLoad = None;
  SmallVector<unsigned> WritersSinceUnknownLoad;
};

/// Returns false if the graph would be too large.
bool Dependences::Builder::cutCells() {
  for (const Instruction *I : Code.Body)
    for (const Extent &E : Prints.get(*I).Extents)
      for (int64_t Offset : {E.Begin, E.End})
        Cuts.emplace_back(Graph.Bases.getIndex(E.Base), Offset);
  sort(Cuts);
  Cuts.erase(unique(Cuts), Cuts.end());
  Graph.Cells.resize(Cuts.size());
  size_t Touched = 0;
  for (const Instruction *I : Code.Body)
    for (const Extent &E : Prints.get(*I).Extents)
      Touched += getCells(E).size();
  return Touched <= MaxCellsPerInstruction * Code.Body.size();
}

void Dependences::Builder::findLoops() {
  for (auto [Position, I, F] : enumerate(Code.Body, Facts)) {
    const Instruction *Entry = Code.LoopEntries.lookup(I->getParent());
    if (!Entry && isa<PHINode>(I))
      Entry = Code.LoopExits.lookup(I->getParent());
    F.InLoop = Entry;
    F.Place = Entry ? Facts[Graph.getPosition(Entry)].Place : Position;
    if (Entry)
      Facts[F.Place].InLoop = true;
  }
}

void Dependences::Builder::findRepeatable() {
  std::vector<unsigned> NextWrite(Cuts.size(), None);
  for (auto [I, F] : reverse(zip_equal(Code.Body, Facts)))
    for (const Extent &E : Prints.get(*I).Extents)
      for (unsigned Cell : getCells(E))
        if (E.IsWrite)
          NextWrite[Cell] = std::min(NextWrite[Cell], F.Place);
        else
          F.ValidUntil = std::min(F.ValidUntil, NextWrite[Cell]);

  for (auto [I, F] : zip_equal(Code.Body, Facts)) {
    const Footprint &Print = Prints.get(*I);
    const bool IsCheap =
        isa<LoadInst>(I)
            ? Graph.Bases.isTracked(Print)
            : isa<CastInst>(I) || ((isa<ICmpInst>(I) || I->isBitwiseLogicOp() ||
                                    I->isShift()) &&
                                   isa<Constant>(I->getOperand(1)));
    if (!IsCheap || F.InLoop)
      continue;
    const Fact *Source = getFact(I->getOperand(0));
    if (Source &&
        (!isRepeatedAt(*Source, F.Place) || Source->Length == MaxRepeated))
      continue;
    F.Length = Source ? Source->Length + 1 : 1;
    if (Source)
      F.ValidUntil = std::min(F.ValidUntil, Source->ValidUntil);
  }
}

/// An instruction needs a node of its own unless all its users repeat it.
void Dependences::Builder::findOwned() {
  auto IsOutside = [&](const User *U) {
    return !Graph.contains(U) &&
           Prints.get(*cast<Instruction>(U)).Kind != Footprint::Ignorable;
  };
  for (auto [I, F] : zip_equal(Code.Body, Facts)) {
    const bool IsJump = isa<BranchInst>(I) && I->getNumSuccessors() == 1;
    F.IsOwned |= F.InLoop || (!F.Length && !IsJump && stripOffset(I) == I);
    // A later segment needs its bases, even if its code uses only addresses
    // that are computed from them here.
    if (Fact *Source = getFact(I);
        Source && (any_of(I->users(), IsOutside) ||
                   any_of(Prints.getAccesses(*I), IsOutside))) {
      Source->IsOwned = true;
      Graph.Outputs.insert(cast<Instruction>(stripOffset(I)));
    }
    for (Value *Operand : I->operand_values())
      if (Fact *Source = getFact(Operand))
        Source->IsOwned |= !isRepeatedAt(*Source, F.Place);
  }
}

void Dependences::Builder::addToNode(unsigned Position) {
  Fact &F = Facts[Position];
  if (F.Place == Position) {
    F.Node = Graph.Nodes.size();
    Graph.Nodes.emplace_back();
  } else {
    F.Node = Facts[F.Place].Node;
  }
  Graph.Nodes[F.Node].Own.push_back(Code.Body[Position]);
}

void Dependences::Builder::addUse(unsigned N, unsigned Def) {
  if (Def == N)
    return;
  Graph.Nodes[N].Preds.push_back(Def);
  SmallVectorImpl<unsigned> &Readers = Graph.Values[Def].Readers;
  if (Readers.empty() || Readers.back() != N)
    Readers.push_back(N);
}

/// Adds the values that \p I needs, and the branches that lead to it.
void Dependences::Builder::addOperands(unsigned N, Instruction &I,
                                       unsigned Place) {
  auto AddControllers = [&](const BasicBlock *BB) {
    for (Instruction *Branch : Code.getControllers(BB))
      addUse(N, getFact(Branch)->Node);
  };
  AddControllers(I.getParent());
  if (auto *Phi = dyn_cast<PHINode>(&I))
    for (BasicBlock *Pred : Phi->blocks()) {
      AddControllers(Pred);
      if (Pred->getTerminator()->getNumSuccessors() > 1)
        addUse(N, getFact(Pred->getTerminator())->Node);
    }
  for (Value *Operand : I.operand_values()) {
    const Fact *Source = getFact(Operand);
    if (Source && isRepeatedAt(*Source, Place)) {
      auto *Def = cast<Instruction>(stripOffset(Operand));
      Graph.Nodes[N].Repeated.push_back(Def);
      addOperands(N, *Def, Place);
    } else if (Source) {
      addUse(N, Source->Node);
    }
  }
}

void Dependences::Builder::addAccesses(unsigned N, const Footprint &Print) {
  SmallVectorImpl<unsigned> &Preds = Graph.Nodes[N].Preds;
  if (Print.Kind == Footprint::ReadsAnywhere) {
    append_range(Preds, std::exchange(WritersSinceUnknownLoad, {}));
    Preds.push_back(std::exchange(LastUnknownLoad, N));
  }
  for (const Extent &E : Print.Extents) {
    if (E.IsWrite) {
      Preds.push_back(LastUnknownLoad);
      WritersSinceUnknownLoad.push_back(N);
    }
    for (unsigned Cell : getCells(E)) {
      CellState &State = States[Cell];
      Preds.push_back(State.LastWriter);
      if (E.IsWrite) {
        append_range(Preds, std::exchange(State.ReadersSince, {}));
        State.LastWriter = N;
      } else {
        State.ReadersSince.push_back(N);
      }
      Net &Users = Graph.Cells[Cell];
      SmallVectorImpl<unsigned> &List =
          E.IsWrite ? Users.Writers : Users.Readers;
      if (Graph.Bases.isTracked(E) && (List.empty() || List.back() != N))
        List.push_back(N);
    }
  }
}

void Dependences::Builder::connect(unsigned N) {
  Node &Current = Graph.Nodes[N];
  Graph.Values[N].Writers.push_back(N);
  for (Instruction *I : Current.Own)
    addOperands(N, *I, Graph.getPosition(Current.Own.front()));
  for (Instruction *I : concat<Instruction *>(Current.Repeated, Current.Own)) {
    const Footprint &Print = Prints.get(*I);
    addAccesses(N, Print);
    Current.Work += getSliceWork(*I, TTI);
    Current.AlwaysRuns |= !Graph.Bases.isTracked(Print) &&
                          !Code.Avoidable.contains(I->getParent());
  }
  erase_if(Current.Preds,
           [&](unsigned Pred) { return Pred == None || Pred == N; });
  sortUnique(Current.Preds);
  assert((Current.Preds.empty() || Current.Preds.back() < N) &&
         "a node depends on a later one");
}

static DenseMap<const Value *, unsigned> number(const Segment &Code) {
  DenseMap<const Value *, unsigned> Positions(Code.Body.size());
  for (auto [Position, I] : enumerate(Code.Body))
    Positions[I] = Position;
  return Positions;
}

Dependences::Dependences(const Segment &Code, const Footprints &Prints,
                         const TargetTransformInfo &TTI)
    : Positions(number(Code)),
      Bases(Code, Prints, [&](const Value *V) { return contains(V); }) {
  Builder(*this, Code, Prints, TTI).run();
}
