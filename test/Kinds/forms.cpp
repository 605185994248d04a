// Loops and calls that have a better flat form than a select for each phi.
// DEFINE: %{scalar} = %cxx -O2 -fno-unroll-loops -fno-vectorize -I%inputs -S -o - %s
// RUN: %{scalar} > %t.s && %jumps %s < %t.s && FileCheck %s < %t.s
// RUN: %agrees %s

#include "Check.h"
#include <cfenv>
#include <limits>

struct Node {
  int Left, Right;
  unsigned Feature;
  float Cut;
};
// JUMPS descend <= 2
// CHECK-LABEL: descend:
// CHECK-NOT: muxopt.zeros
// CHECK: cmov{{.*}} 4(%r
SUBJECT int descend(const Node *Nodes, const float *Row) {
  int At = 0;
  while (Nodes[At].Left >= 0)
    At = COIN(Row[Nodes[At].Feature] < Nodes[At].Cut) ? Nodes[At].Left
                                                      : Nodes[At].Right;
  return At;
}

// The only load in the loop is that of the candidate.
// CHECK-LABEL: findBest:
// CHECK: Inner Loop Header
// CHECK-NEXT: movl ({{.*}},4)
// CHECK-NOT: (%r
// CHECK: .Lfunc_end
SUBJECT int findBest(const int *Scores, int Count) {
  int Best = 0;
  for (int I = 1; I < Count; ++I)
    if (COIN(Scores[I] > Scores[Best]))
      Best = I;
  return Best;
}

// JUMPS addChosen <= 1
DECIDED double addChosen(double Total, const double *Items, unsigned Chosen) {
  for (int I = 0; I != 4; ++I)
    if (COIN(Chosen >> I & 1))
      Total += Items[I];
  return Total;
}

struct Record {
  uint64_t Key, Body[15];
};
// JUMPS mergeStep <= 0
SUBJECT long mergeStep(Record *Out, const Record *A, const Record *B) {
  if (COIN(A->Key < B->Key))
    *Out = *A++;
  else if (COIN(B->Key < A->Key))
    *Out = *B++;
  else
    *Out = *A;
  return A - B;
}

OPAQUE int put(int *Slot, int Value, int Shift) {
  return *Slot += Value << Shift;
}
// JUMPS putEither <= 0
SUBJECT int putEither(int *Slots, int X, int Y) {
  return COIN(X < Y) ? put(Slots, X, 1) + *Slots : put(Slots + 1, Y, X) * 3;
}

// JUMPS countCharacters >= 2
SUBJECT size_t countCharacters(const uint8_t *Text, const uint8_t *End) {
  size_t Count = 0;
  do {
    if (*Text < 0x80)
      Text += 1;
    else if (*Text < 0xe0)
      Text += 2;
    else
      Text += *Text < 0xf0 ? 3 : 4;
    ++Count;
  } while (Text < End);
  return Count;
}

int main() {
  using Limits = std::numeric_limits<double>;
  const double Starts[] = {0.0, -0.0, 2.5, Limits::signaling_NaN()};
  for (int Round = 0; Round != 200; ++Round) {
    Node Nodes[7];
    int Scores[9];
    uint8_t Text[9];
    for (int I = 0; I != 7; ++I)
      Nodes[I] = {I < 3 ? (2 * I) + 1 : -1, (2 * I) + 2, roll(2), 1.5};
    for (int I = 0; I != 9; ++I) {
      Scores[I] = static_cast<int>(roll());
      Text[I] = roll(256);
    }
    const float Row[] = {static_cast<float>(roll(4)),
                         static_cast<float>(roll(4))};
    show(descend(Nodes, Row));
    show(findBest(Scores, static_cast<int>(roll(10))));
    show(countCharacters(Text, Text + 9));
    show(putEither(Scores, Scores[2], Scores[3]));
    Record Records[3] = {{roll(2), {1}}, {roll(2), {2}}, {}};
    show(mergeStep(Records + 2, Records, Records + 1));
    show(Records[2].Body[0]);

    const double Items[] = {-0.0, 0.0, 1.5, Limits::infinity()};
    const unsigned Chosen = roll(2) * roll(16);
    if (!Chosen)
      feenableexcept(FE_INVALID);
    const double Total = addChosen(Starts[roll(4)], Items, Chosen);
    fedisableexcept(FE_INVALID);
    show(__builtin_bit_cast(uint64_t, Total));
  }
}
