//===- Marks.h - What MuxOpt records in the IR ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The attributes and metadata that carry facts from the start of the pipeline
/// to its end. All of them are inert in a compiler without the plugin.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_IR_MARKS_H
#define MUXOPT_IR_MARKS_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>

namespace llvm {

class Function;
class Instruction;
class Value;
} // namespace llvm

namespace muxopt {

/// Function attribute: the value of MUX_POLICY.
inline constexpr llvm::StringLiteral PolicyAttr = "muxopt-policy";
/// Function attribute: MuxOpt has run. The value says who owns the cmovs.
inline constexpr llvm::StringLiteral DoneAttr = "muxopt-done";
inline constexpr llvm::StringLiteral DoneDecided = "decided";
inline constexpr llvm::StringLiteral DoneStock = "stock";
/// Function attribute: MuxOpt has been following its selects; see Choices.h.
inline constexpr llvm::StringLiteral TrackedAttr = "muxopt-tracked";
/// Function attribute: LLVM has been kept from running its loads early past a
/// call that may free; see Target/X86/Dereferenceable.h.
inline constexpr llvm::StringLiteral ProtectedAttr = "muxopt-protected";
/// Named metadata: linking has brought in code that was not so protected.
inline constexpr llvm::StringLiteral UnprotectedMD = "muxopt.unprotected";
/// Function attribute: neither it nor any callee frees or synchronizes.
inline constexpr llvm::StringLiteral NoFreeAttr = "muxopt-no-free";
/// Parameter or return attribute: the `dereferenceable` that was dropped.
inline constexpr llvm::StringLiteral DroppedAttr = "muxopt-dereferenceable";
/// Parameter attribute: the function binds a reference of this size to it.
inline constexpr llvm::StringLiteral BoundAttr = "muxopt-bound";
/// Branch metadata: the source joined these tests with `&` or `|`.
inline constexpr llvm::StringLiteral JoinedMD = "muxopt.joined";

/// What the source says about a condition, in rising order of precedence.
enum class Hint : uint8_t {
  None,
  Predictable,   ///< MUX_PREDICTABLE
  Unpredictable, ///< __builtin_unpredictable
  Required,      ///< MUX_UNPREDICTABLE: it is a warning if a jump remains.
};

/// The hint on a branch, switch or select. Hints against a jump ride in
/// `!unpredictable`, which LLVM copies when it turns one of these into another.
Hint getHint(const llvm::Instruction &I);
void setHint(llvm::Instruction &I, Hint H);

/// Weights a two-way branch or a select so that it is true with \p Prob.
void setProbability(llvm::Instruction &I, double Prob);

/// Marks that ride in `!annotation`. LLVM keeps that when it speculates or
/// copies an instruction, and InstCombine hands it to the replacement.
enum class Tag : uint8_t {
  Choice,          ///< A select, min or max that was a branch in the source.
  ChoiceCondition, ///< The condition of one.
  /// The condition of a branch or switch. These last for one SimplifyCFG.
  Tested,
  TestedPredictable,
};
bool hasTag(const llvm::Value &V, Tag T);
void setTag(llvm::Instruction &I, Tag T, bool Present = true);

/// The bytes behind a parameter or a call's result that are readable at the
/// point where it is defined.
uint64_t getReadableBytes(const llvm::Value &Ptr);

/// The number in \p Ptr's DroppedAttr, or 0.
uint64_t getDroppedBytes(const llvm::Value &Ptr);

/// Whether a sanitizer or libFuzzer instruments \p F.
bool isSanitized(const llvm::Function &F);

} // namespace muxopt

#endif // MUXOPT_IR_MARKS_H
