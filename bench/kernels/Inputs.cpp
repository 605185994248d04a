//===- Inputs.cpp - Data that steers each kernel's mux --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Inputs.h"
#include <algorithm>
#include <numeric>
#include <random>

Input::Input(std::string_view Kernel, const Pattern &P, unsigned Seed) {
  std::mt19937 Random(Seed);
  constexpr int32_t Limit = TableSize;
  View.Size = Outcomes;
  View.Limit = Limit;
  for (size_t I = 0; I != Outcomes; ++I) {
    bool Truth = (P.IsRandom ? Random() : I) % P.Period != 0;
    Truths.push_back(Truth);
    X.push_back(static_cast<int32_t>(Random() % Limit) + (Truth ? 0 : Limit));
    Y.push_back(static_cast<int32_t>(Random() % (1 << 20)));
  }

  if (Kernel == "mux")
    for (size_t I = 0; I != Outcomes; ++I)
      Wires.push_back({Truths[I], 0, X[I], Y[I]});
  else if (Kernel == "nullable")
    for (size_t I = 0; I != Outcomes; ++I)
      Pointers.push_back(Truths[I] ? &Y[X[I]] : nullptr);
  else if (Kernel == "floats")
    Reals.assign(Y.begin(), Y.end());
  else if (Kernel == "exchange")
    Y.assign(Outcomes, Limit);
  else if (Kernel == "conjunction" && !P.IsRandom)
    std::iota(Y.begin(), Y.end(), 0);
  else if (Kernel == "merge")
    makeMerge();
  else if (Kernel == "search" || Kernel == "tree")
    makeSearch();
  else if (Kernel == "heap")
    makeHeaps();
}

void Input::makeMerge() {
  X.clear();
  Y.clear();
  for (size_t I = 0; I != Outcomes; ++I)
    (Truths[I] ? X : Y).push_back(static_cast<int32_t>(I));
  X.push_back(INT32_MAX);
  Y.push_back(INT32_MAX);
}

/// The bits of each key are the turns that a search for it takes.
void Input::makeSearch() {
  X.assign(Outcomes / SearchDepth, 0);
  for (size_t I = 0; I != X.size() * SearchDepth; ++I)
    X[I / SearchDepth] = (2 * X[I / SearchDepth]) + Truths[I];
  View.Limit = 1 << SearchDepth;
  Y.resize(View.Limit);
  std::iota(Y.begin(), Y.end(), 0);
  Nodes.reserve(View.Limit);
  View.Root = makeTree(0, View.Limit);
}

const Node *Input::makeTree(int32_t Low, int32_t High) {
  if (High - Low < 2)
    return nullptr;
  int32_t Middle = (Low + High) / 2;
  Node &N = Nodes.emplace_back();
  N = {Middle, makeTree(Low, Middle), makeTree(Middle, High)};
  return &N;
}

/// Heaps whose root sinks to a leaf, turning as the pattern says.
void Input::makeHeaps() {
  View.Limit = HeapSize;
  X.resize(Outcomes / HeapDepth * HeapSize);
  for (size_t I = 0; I != Outcomes / HeapDepth; ++I) {
    int32_t *Heap = &X[I * HeapSize];
    std::iota(Heap, Heap + HeapSize, 0);
    Heap[0] = INT32_MAX;
    for (size_t Level = 0, Kid = 1; Level != HeapDepth; ++Level) {
      bool Right = Truths[(I * HeapDepth) + Level];
      if (Right)
        std::swap(Heap[Kid], Heap[Kid + 1]);
      Kid = (2 * (Kid + Right)) + 1;
    }
  }
}

const Data &Input::reset() {
  WorkX = X;
  WorkY = Y;
  Out.assign(Outcomes, 0);
  for (Signals &S : Wires)
    S.Out = 0;
  View.X = WorkX.data();
  View.Y = WorkY.data();
  View.Out = Out.data();
  View.Wires = Wires.data();
  View.Pointers = Pointers.data();
  View.Reals = Reals.data();
  return View;
}

uint64_t Input::digest() const {
  uint64_t Sum = 0;
  for (const std::vector<int32_t> *Array : {&WorkX, &WorkY, &Out})
    for (int32_t Item : *Array)
      Sum = (Sum * 31) + Item;
  for (const Signals &S : Wires)
    Sum = (Sum * 31) + S.Out;
  return Sum;
}
