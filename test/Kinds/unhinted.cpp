// Ordinary code with no hint: each mux gets the form that its shape suggests.
// RUN: %cxx -O2 -fmux-adapt=false -fno-unroll-loops -fno-vectorize -fno-slp-vectorize -I%inputs -S -o - %s | %jumps %s
// RUN: %agrees %s

#include "Check.h"

// JUMPS lowerBound <= 2
SUBJECT const int *lowerBound(const int *First, size_t Count, int Key) {
  for (size_t Half = Count / 2; Half; Count -= Half, Half = Count / 2)
    if (First[Half] <= Key)
      First += Half;
  return First;
}

// JUMPS findExact <= 3
SUBJECT int findExact(const int *Keys, int Size, int Key) {
  for (int Low = 0, High = Size - 1; Low <= High;) {
    int Middle = (Low + High) / 2;
    if (Keys[Middle] > Key)
      High = Middle - 1;
    else if (Keys[Middle] < Key)
      Low = Middle + 1;
    else
      return Middle;
  }
  return -1;
}

// JUMPS largerChildren <= 2
SUBJECT size_t largerChildren(const int *Heap, size_t Size) {
  size_t At = 1;
  while ((2 * At) + 1 < Size)
    At = Heap[2 * At] > Heap[(2 * At) + 1] ? 2 * At : (2 * At) + 1;
  return At;
}

// JUMPS mergeRuns <= 1
SUBJECT void mergeRuns(const int *A, const int *B, long *Out, const long *End) {
  do {
    if (*A <= *B)
      *Out++ = *A++ * 2L;
    else
      *Out++ = (*B++ * 2L) + 1;
  } while (Out != End);
}

struct Version {
  int Major, Minor;
};
// JUMPS isOlder <= 0
SUBJECT bool isOlder(const Version &A, const Version &B) {
  return A.Major != B.Major ? A.Major < B.Major : A.Minor < B.Minor;
}

struct Stage {
  uint8_t Flush, Stall;
  uint32_t In, Held, Reset, Out;
};
// JUMPS priority <= 0
SUBJECT void priority(Stage *S) {
  if (S->Flush)
    S->Out = S->Reset;
  else
    S->Out = S->Stall ? S->Held : S->In + 1;
}

// JUMPS decodeBit <= 0
SUBJECT bool decodeBit(uint32_t *Code, uint32_t *Range, uint32_t Odds) {
  const uint32_t Bound = (*Range >> 2) * Odds;
  if (*Code < Bound) {
    *Range = Bound;
    return false;
  }
  *Code -= Bound;
  *Range = ~Bound * 3;
  return true;
}

// JUMPS skipWhileInside <= 1
SUBJECT const int *skipWhileInside(const int *P, int Low, int High, int Stop) {
  int Item = 0;
  do
    Item = *P++;
  while ((Item >= Low) & (Item <= High) & (Item != Stop));
  return P;
}

// Such a test is seldom missed. JUMPS clampInPlace >= 1
SUBJECT void clampInPlace(int *P, int Limit) {
  if (*P > Limit)
    *P = Limit;
}

// JUMPS wrapAround >= 2
SUBJECT long wrapAround(const int *Ring, size_t Size, size_t Steps) {
  long Sum = 0;
  size_t At = 0;
  do {
    Sum += Ring[At];
    At = At + 1 == Size ? 0 : At + 1;
  } while (--Steps);
  return Sum;
}

// JUMPS largest >= 2
SUBJECT size_t largest(const int *Items, size_t Size) {
  size_t Best = 0;
  do
    if (--Size; Items[Size] > Items[Best])
      Best = Size;
  while (Size);
  return Best;
}

// JUMPS hashLetters >= 2
SUBJECT uint32_t hashLetters(const char *P, const char *End) {
  uint32_t Hash = 1;
  do
    if (*P != 5)
      Hash = (Hash * 16777619) ^ *P;
  while (++P != End);
  return Hash;
}

// This one often is, so its store is worth redirecting. JUMPS keepSmall <= 1
SUBJECT long keepSmall(long *Out, const int *In, size_t Size, int Limit) {
  long Kept = 0;
  do
    if (int Item = *In++; Item < Limit)
      Out[Kept++] = Item;
  while (--Size);
  return Kept;
}

// Flat, this would lose on most text and gain on some. JUMPS sumWidths >= 2
SUBJECT long sumWidths(const char *P, size_t Size) {
  long Sum = 0;
  do {
    const unsigned char Lead = *P++;
    Sum += Lead < 0x80             ? 1
           : (Lead & 0xe0) == 0xc0 ? 2
           : (Lead & 0xf0) == 0xe0 ? 3
                                   : 7;
  } while (--Size);
  return Sum;
}

// The select holds up the loop, but a branch might lose far more.
// JUMPS hashOdd <= 1
SUBJECT uint64_t hashOdd(const int *P, size_t Size) {
  uint64_t Hash = 1;
  do
    if (const uint64_t Item = *P++; Item & 1)
      Hash = (Hash * 16777619) + Item;
  while (--Size);
  return Hash;
}

struct Node {
  int Key;
  const Node *Left, *Right;
};
// JUMPS findFloor <= 1
SUBJECT int findFloor(const Node *N, int Key) {
  int Floor = 0;
  do {
    if (N->Key <= Key) {
      Floor = N->Key;
      N = N->Right;
    } else {
      N = N->Left;
    }
  } while (N);
  return Floor;
}

int main() {
  for (int Round = 0; Round != 200; ++Round) {
    int Sorted[17], Mixed[17];
    for (int I = 0, Last = 0; I != 17; ++I) {
      Sorted[I] = Last += static_cast<int>(roll(3));
      Mixed[I] = static_cast<int>(roll());
    }
    const int Key = static_cast<int>(roll(20));
    show(lowerBound(Sorted, 17, Key) - Sorted);
    show(findExact(Sorted, 17, Key));
    show(largerChildren(Mixed, 17));
    long Merged[8];
    mergeRuns(Sorted, Mixed, Merged, Merged + 8);
    show(Merged[roll()]);
    show(isOlder({Mixed[0] / 4, Mixed[1]}, {Mixed[2] / 4, Mixed[3]}));
    Stage S{uint8_t(roll(2)), uint8_t(roll(2)), 1, 5, 9, 0};
    priority(&S);
    show(decodeBit(&S.Out, &S.Held, roll()));
    show(S.Out + (16 * S.Held));
    Mixed[16] = -1;
    show(skipWhileInside(Mixed, 0, 6, Key) - Mixed);
    clampInPlace(Mixed, 3);
    show(wrapAround(Mixed, 1 + roll(), 20));
    show(largest(Mixed, 17));
    char Letters[17];
    for (char &Letter : Letters)
      Letter = static_cast<char>(roll());
    show(hashLetters(Letters, Letters + 17));
    show(keepSmall(Merged, Mixed, 8, Key));
    show(hashOdd(Mixed, 17));
    const Node Low{3, nullptr, nullptr}, High{15, nullptr, nullptr};
    const Node Root{9, &Low, &High};
    show(findFloor(&Root, Key));
    show(sumWidths(Letters, 17));
  }
}
