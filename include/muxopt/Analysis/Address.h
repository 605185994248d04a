//===- Address.h - Addresses as base and offset ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_ADDRESS_H
#define MUXOPT_ANALYSIS_ADDRESS_H

#include <cstdint>

namespace llvm {
class DataLayout;
class Instruction;
class Value;
} // namespace llvm

namespace muxopt {

/// The bytes that a load or store touches. Only a few constant offsets are
/// followed, so different bases may still mean the same bytes.
struct Address {
  const llvm::Value *Base = nullptr;
  int64_t Offset = 0;
  uint64_t Size = 0;

  static Address of(const llvm::Instruction &Access);
  static Address at(const llvm::Value *Ptr, uint64_t Size,
                    const llvm::DataLayout &DL);

  /// Whether these bytes meet \p Other's, given that the bases are equal.
  bool overlaps(const Address &Other) const {
    return Offset < Other.Offset + static_cast<int64_t>(Other.Size) &&
           Other.Offset < Offset + static_cast<int64_t>(Size);
  }

  /// Whether these bytes lie within the first \p Bytes of the base.
  bool isWithin(uint64_t Bytes) const {
    return Offset >= 0 && Size <= Bytes &&
           static_cast<uint64_t>(Offset) <= Bytes - Size;
  }
};

/// Whether two loads or stores surely touch the same bytes as the same type.
bool isSameLocation(const llvm::Instruction &A, const llvm::Instruction &B);

/// Whether \p I is a load whose address is known from the function's start.
bool canTestEarly(const llvm::Instruction &I);

/// Whether \p I is a load or store that is neither volatile nor atomic, and
/// whose size is known.
bool isSimpleAccess(const llvm::Instruction &I);

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_ADDRESS_H
