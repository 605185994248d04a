//===- Address.h - Addresses as base and offset ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_ADDRESS_H
#define MUXOPT_ANALYSIS_ADDRESS_H

#include <array>
#include <cstdint>
#include <optional>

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

  int64_t end() const { return Offset + static_cast<int64_t>(Size); }

  /// Whether these bytes meet \p Other's, given that the bases are equal.
  bool overlaps(const Address &Other) const {
    return Offset < Other.end() && Other.Offset < end();
  }

  /// Whether these bytes include \p Other's, given that the bases are equal.
  bool covers(const Address &Other) const {
    return Offset <= Other.Offset && Other.end() <= end();
  }

  /// Whether these bytes lie within the first \p Bytes of the base.
  bool isWithin(uint64_t Bytes) const {
    return Offset >= 0 && Size <= Bytes &&
           static_cast<uint64_t>(Offset) <= Bytes - Size;
  }
};

/// The address of an access that is one of two, as in `c ? n->left : n->right`
/// or `n->child[a < b]`.
struct SelectedAddress {
  /// A select of pointers or of indices, or an extension of a truth value. Its
  /// first operand is the condition.
  const llvm::Instruction *Mux;
  /// The bytes if the condition is true, and if it is false.
  std::array<Address, 2> Sides;

  static std::optional<SelectedAddress> of(const llvm::Instruction &Access);
};

/// Whether two loads or stores surely touch the same bytes as the same type.
bool isSameLocation(const llvm::Instruction &A, const llvm::Instruction &B);

/// Whether \p I is a load whose address is known from the function's start.
bool canTestEarly(const llvm::Instruction &I);

/// Whether \p I loads from a constant offset of a parameter. LLVM runs such a
/// load early if the parameter is a reference, and not if it is a pointer.
bool isFieldLoad(const llvm::Instruction &I);

/// Whether \p I is a load or store that is neither volatile nor atomic, and
/// whose size is known.
bool isSimpleAccess(const llvm::Instruction &I);

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_ADDRESS_H
