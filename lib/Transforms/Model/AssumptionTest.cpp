//===- AssumptionTest.cpp - One test of many assumptions ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Transforms/Model/AssumptionTest.h"
#include "muxopt/Analysis/Address.h"
#include "llvm/IR/IRBuilder.h"
#include <map>

using namespace llvm;
using namespace muxopt;

Value *muxopt::createTest(ArrayRef<Assumption> Loads,
                          ArrayRef<Assumption> Values, Instruction &Before) {
  // The bytes that each base pointer should have. Neighbours share a load.
  MapVector<const Value *, std::map<int64_t, uint8_t>> Wanted;
  for (auto [Load, Dominant] : Loads) {
    Address A = Address::of(*Load);
    for (uint64_t Byte = 0; Byte != A.Size; ++Byte) {
      auto Value = static_cast<uint8_t>(
          Dominant.Value->getValue().extractBitsAsZExtValue(8, Byte * 8));
      // Loads that overlap may have been given constants that contradict.
      if (Wanted[A.Base]
              .try_emplace(A.Offset + static_cast<int64_t>(Byte), Value)
              .first->second != Value)
        return ConstantInt::getFalse(Before.getContext());
    }
  }

  IRBuilder<> B(&Before);
  // For each width, the OR of the differences from the expected values.
  std::array<Value *, 4> Differences{};
  auto Test = [&](Value *V, uint64_t Expected) {
    const unsigned Log =
        Log2_32_Ceil(divideCeil(V->getType()->getIntegerBitWidth(), 8));
    // Without the freeze, one poison value would make the whole test poison.
    V = B.CreateZExt(B.CreateFreeze(V), B.getIntNTy(8 << Log));
    if (Expected)
      V = B.CreateXor(V, Expected);
    Differences[Log] = Differences[Log] ? B.CreateOr(Differences[Log], V) : V;
  };
  for (auto [V, Dominant] : Values)
    Test(V, Dominant.Value->getZExtValue());
  for (auto &[Base, Bytes] : Wanted)
    while (!Bytes.empty()) {
      const int64_t Offset = Bytes.begin()->first;
      unsigned Run = 1;
      while (Run != 8 && Bytes.count(Offset + Run))
        ++Run;
      const unsigned Size = bit_floor(Run);
      uint64_t Expected = 0;
      for (unsigned Byte = 0; Byte != Size; ++Byte)
        Expected |= uint64_t(Bytes.extract(Offset + Byte).mapped())
                    << (8 * Byte);
      Value *Ptr = B.CreateConstGEP1_64(B.getInt8Ty(),
                                        const_cast<Value *>(Base), Offset);
      Test(B.CreateAlignedLoad(B.getIntNTy(8 * Size), Ptr, Align(1)), Expected);
    }

  Value *Any = nullptr;
  for (Value *V : Differences)
    if (V)
      Any = Any ? B.CreateOr(B.CreateZExt(Any, V->getType()), V) : V;
  return B.CreateIsNull(Any);
}
