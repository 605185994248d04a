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

#ifndef MUXOPT_ANALYSIS_MARKS_H
#define MUXOPT_ANALYSIS_MARKS_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>

namespace llvm {
class Argument;
class Function;
class Instruction;
} // namespace llvm

namespace muxopt {

/// Function attribute: the value of MUX_POLICY.
inline constexpr llvm::StringLiteral PolicyAttr = "muxopt-policy";
/// Function attribute: MuxOpt has run. The value says who owns the cmovs.
inline constexpr llvm::StringLiteral DoneAttr = "muxopt-done";
inline constexpr llvm::StringLiteral DoneDecided = "decided";
inline constexpr llvm::StringLiteral DoneStock = "stock";
/// Parameter attribute: this many bytes are readable on entry.
inline constexpr llvm::StringLiteral ReadableAttr = "muxopt-readable";
/// Branch metadata: the source joined these tests with `&` or `|`.
inline constexpr llvm::StringLiteral JoinedMD = "muxopt.joined";

/// What the source says about a condition, in rising order of precedence.
enum class Hint : uint8_t {
  None,
  Predictable,   ///< MUX_PREDICTABLE
  Unpredictable, ///< __builtin_unpredictable
  Required,      ///< MUX_UNPREDICTABLE: it is a warning if a jump remains.
};

/// The hint on a branch, switch or select. Hints ride in `!unpredictable`,
/// which LLVM copies when it turns one of these into another.
Hint getHint(const llvm::Instruction &I);
void setHint(llvm::Instruction &I, Hint H);

/// Weights a two-way branch or a select so that it is true with \p Prob.
void setProbability(llvm::Instruction &I, double Prob);

/// Whether \p I loads through a reference whose object may be gone by then. The
/// mark is an `!annotation`, which survives speculation and inlining.
bool isMarkedStale(const llvm::Instruction &I);
void setMarkedStale(llvm::Instruction &I, bool Stale);

/// The bytes behind \p A that are readable when its function is entered.
uint64_t getReadableBytes(const llvm::Argument &A);

/// Hides \p A's `dereferenceable` from LLVM, or gives it back.
/// getReadableBytes() sees it either way.
void setWithheld(llvm::Argument &A, bool Withheld);

/// Whether a sanitizer instruments \p F.
bool isSanitized(const llvm::Function &F);

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_MARKS_H
