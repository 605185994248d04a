//===- Spellings.cpp - Two muxes, each spelled two ways -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

struct S {
  int A, B, C, D;
};

extern "C" {
void oneLoadByPointer(S *P) { P->B = P->A ? P->C : 0; }
void oneLoadByReference(S &R) { R.B = R.A ? R.C : 0; }

void twoLoadsByPointer(S *P) { P->B = P->A ? P->C & 0xff : P->D >> 3; }
void twoLoadsByReference(S &R) { R.B = R.A ? R.C & 0xff : R.D >> 3; }
}
