//===- Strides.cpp - Loops that choose how far to step --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Strides.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace muxopt;

static constexpr unsigned MaxDepth = 6, MaxSides = 16, MaxMuxes = 16;

static auto getSides(Instruction &Mux) {
  return drop_begin(Mux.operand_values(), isa<SelectInst>(Mux));
}

namespace {

/// Collects the muxes between a cursor and its next value.
class StrideFinder {
public:
  StrideFinder(const Loop &L, const PHINode &Cursor) : L(L), Cursor(Cursor) {}

  /// Whether \p V is the cursor, moved by strides.
  bool isMovedCursor(Value *V, unsigned Depth = 0) {
    if (V == &Cursor)
      return true;
    auto Moves = [&](Value *From, Value *By) {
      const size_t Before = Muxes.size();
      if (isStride(By, Depth + 1) && isMovedCursor(From, Depth + 1))
        return true;
      Muxes.truncate(Before);
      return false;
    };
    Value *A = nullptr, *B = nullptr;
    if (Depth >= MaxDepth)
      return false;
    if (auto *GEP = dyn_cast<GetElementPtrInst>(V))
      return GEP->getNumIndices() == 1 &&
             Moves(GEP->getOperand(0), GEP->getOperand(1));
    if (match(V, m_Add(m_Value(A), m_Value(B))))
      return Moves(A, B) || Moves(B, A);
    if (match(V, m_Sub(m_Value(A), m_Value(B))))
      return Moves(A, B);
    if (!isMux(V))
      return false;
    // Paths on which the cursor moves in another way, or stays, may join these.
    auto *Mux = cast<Instruction>(V);
    const size_t NumMoved = count_if(getSides(*Mux), [&](Value *Side) {
      return Side != &Cursor && isMovedCursor(Side, Depth + 1);
    });
    if (NumMoved == range_size(getSides(*Mux)))
      Muxes.push_back(Mux);
    return NumMoved != 0;
  }

  SmallVector<Instruction *, 4> Muxes;

private:
  bool isMux(const Value *V) {
    const auto *I = dyn_cast<Instruction>(V);
    return I && L.contains(I) && I->getNumOperands() <= MaxSides &&
           ++NumVisited <= MaxMuxes &&
           (isa<SelectInst>(I) ||
            (isa<PHINode>(I) && I->getParent() != L.getHeader()));
  }

  bool isStride(Value *V, unsigned Depth) {
    if (const auto *C = dyn_cast<ConstantInt>(V))
      return !C->isZero();
    if (Depth >= MaxDepth)
      return false;
    if (isa<ZExtInst, SExtInst>(V))
      return isStride(cast<User>(V)->getOperand(0), Depth + 1);
    if (!isMux(V))
      return false;
    auto *Mux = cast<Instruction>(V);
    Muxes.push_back(Mux);
    return all_of(getSides(*Mux),
                  [&](Value *Side) { return isStride(Side, Depth + 1); });
  }

  const Loop &L;
  const PHINode &Cursor;
  unsigned NumVisited = 0;
};

} // namespace

/// Whether a different value of \p Cursor gives a different \p Ptr.
static bool movesWith(const Value *Ptr, const PHINode &Cursor, const Loop &L) {
  for (unsigned Depth = 0; Depth != MaxDepth && Ptr != &Cursor; ++Depth) {
    if (!isa<GetElementPtrInst, ZExtInst, SExtInst>(Ptr))
      return false;
    auto Varying = make_filter_range(
        cast<User>(Ptr)->operand_values(),
        [&](const Value *Operand) { return !L.isLoopInvariant(Operand); });
    if (!hasSingleElement(Varying))
      return false;
    Ptr = *Varying.begin();
  }
  return Ptr == &Cursor;
}

SmallVector<Instruction *, 4> muxopt::findStrideMuxes(const Loop &L) {
  SmallVector<Instruction *, 4> Found;
  const BasicBlock &Header = *L.getHeader();
  for (const PHINode &Cursor : Header.phis()) {
    StrideFinder Finder(L, Cursor);
    for (auto [Next, From] :
         zip_equal(Cursor.incoming_values(), Cursor.blocks()))
      if (L.contains(From))
        Finder.isMovedCursor(Next);
    if (!Finder.Muxes.empty() && any_of(Header, [&](const Instruction &I) {
          return isa<LoadInst>(I) && movesWith(I.getOperand(0), Cursor, L);
        }))
      append_range(Found, Finder.Muxes);
  }
  return Found;
}
