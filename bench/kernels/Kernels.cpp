//===- Kernels.cpp - Ordinary loops with one mux each ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Kernels.h"

#ifdef HINTED
#define COIN(C) __builtin_unpredictable(C)
#else
#define COIN(C) (C)
#endif

uint64_t mux(const Data &D) {
  for (Signals *S = D.Wires, *End = S + D.Size; S != End; ++S)
    S->Out = COIN(S->Select) ? S->A & 0xff : S->B >> 3;
  return 0;
}

uint64_t filter(const Data &D) {
  const int32_t *X = D.X, Limit = D.Limit;
  int32_t *Out = D.Out;
  size_t Kept = 0;
  for (size_t I = 0, N = D.Size; I != N; ++I)
    if (COIN(X[I] < Limit))
      Out[Kept++] = X[I];
  return Kept;
}

uint64_t partition(const Data &D) {
  int32_t *X = D.X;
  const int32_t Pivot = D.Limit;
  size_t Low = 0;
  for (size_t I = 0, N = D.Size; I != N; ++I) {
    int32_t Item = X[I];
    if (COIN(Item < Pivot)) {
      X[I] = X[Low];
      X[Low++] = Item;
    }
  }
  return Low;
}

uint64_t merge(const Data &D) {
  const int32_t *A = D.X, *B = D.Y;
  for (int32_t *Out = D.Out, *End = Out + D.Size; Out != End; ++Out) {
    if (COIN(*A < *B))
      *Out = *A++;
    else
      *Out = *B++;
  }
  return A - D.X;
}

uint64_t search(const Data &D) {
  uint64_t Sum = 0;
  for (size_t I = 0; I != D.Size / SearchDepth; ++I) {
    const int32_t Want = D.X[I];
    size_t First = 0;
    for (size_t Count = D.Limit; Count > 1;) {
      size_t Half = Count / 2;
      if (COIN(D.Y[First + Half - 1] < Want))
        First += Half;
      Count -= Half;
    }
    Sum += First;
  }
  return Sum;
}

uint64_t heap(const Data &D) {
  const size_t Size = D.Limit;
  for (size_t I = 0; I != D.Size / HeapDepth; ++I) {
    int32_t *Heap = D.X + (I * Size);
    const int32_t Item = Heap[0];
    size_t Hole = 0;
    for (size_t Kid = 1; Kid + 1 < Size; Kid = (2 * Hole) + 1) {
      if (COIN(Heap[Kid + 1] < Heap[Kid]))
        ++Kid;
      if (Item <= Heap[Kid])
        break;
      Heap[Hole] = Heap[Kid];
      Hole = Kid;
    }
    Heap[Hole] = Item;
  }
  return 0;
}

uint64_t tree(const Data &D) {
  uint64_t Sum = 0;
  for (size_t I = 0; I != D.Size / SearchDepth; ++I) {
    int32_t Floor = 0;
    for (const Node *N = D.Root; N;) {
      if (COIN(N->Key <= D.X[I])) {
        Floor = N->Key;
        N = N->Right;
      } else {
        N = N->Left;
      }
    }
    Sum += Floor;
  }
  return Sum;
}

uint64_t floats(const Data &D) {
  double Sum = 0;
  for (size_t I = 0; I != D.Size; ++I)
    Sum += COIN(D.X[I] < D.Limit) ? D.Reals[I] * 0.5 : D.Reals[I] + 3;
  return static_cast<uint64_t>(Sum);
}

uint64_t carried(const Data &D) {
  uint64_t State = 1;
  for (size_t I = 0; I != D.Size; ++I) {
    uint64_t Item = D.Y[I];
    State = COIN(D.X[I] < D.Limit) ? State + Item
                                   : (State ^ Item) * 0x9e3779b97f4a7c15;
  }
  return State;
}

uint64_t nullable(const Data &D) {
  uint64_t Sum = 0;
  for (size_t I = 0; I != D.Size; ++I)
    if (const int32_t *P = D.Pointers[I]; COIN(P != nullptr))
      Sum += *P;
  return Sum;
}

uint64_t exchange(const Data &D) {
  int32_t *X = D.X, *Y = D.Y;
  for (size_t I = 0, N = D.Size; I != N; ++I) {
    int32_t A = X[I], B = Y[I];
    if (COIN(A < B)) {
      X[I] = B;
      Y[I] = A;
    }
  }
  return 0;
}

uint64_t split(const Data &D) {
  const int32_t *X = D.X, Limit = D.Limit;
  int32_t *Low = D.Out, *High = D.Y;
  for (size_t I = 0, N = D.Size; I != N; ++I) {
    if (COIN(X[I] < Limit))
      *Low++ = X[I];
    else
      *High++ = X[I];
  }
  return Low - D.Out;
}

uint64_t conjunction(const Data &D) {
  uint64_t Count = 0;
  for (size_t I = 0; I != D.Size; ++I)
    if (COIN(D.X[I] < D.Limit) && COIN(D.Y[I] % 8 != 0))
      ++Count;
  return Count;
}

uint64_t histogram(const Data &D) {
  const int32_t *X = D.X, *Y = D.Y, Limit = D.Limit;
  int32_t *Table = D.Out;
  for (size_t I = 0, N = D.Size; I != N; ++I)
    if (COIN(X[I] < Limit))
      ++Table[static_cast<uint32_t>(Y[I]) % TableSize];
  return 0;
}

uint64_t decode(const Data &D) {
  const int32_t *Codes = D.X, *Words = D.Y, Limit = D.Limit;
  int32_t *Out = D.Out;
  for (size_t I = 0, N = D.Size; I != N; ++I)
    Out[I] = COIN(Codes[I] < Limit) ? Words[Codes[I]] : Codes[I] - Limit;
  return 0;
}
