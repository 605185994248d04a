//===- Marks.h - What MuxOpt records in the IR ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// MuxOpt's passes share nothing but the IR, and this file lists all that they
/// put there. Each entry names the pass that writes it and those that read it,
/// without the prefix `muxopt-`. Unless it says otherwise, `finish` removes it.
/// A compiler without the plugin ignores all of them.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_IR_MARKS_H
#define MUXOPT_IR_MARKS_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>

namespace llvm {
class Function;
class Instruction;
class LLVMContext;
class MDNode;
class Module;
class Type;
class Value;
} // namespace llvm

namespace muxopt {

namespace attr {
// On functions.

/// The options, as text. From `configure`, for getOptions().
inline constexpr llvm::StringLiteral Options = "muxopt-options";
/// The value of MUX_POLICY. From `read-policies`, for getPolicy(). It stays.
inline constexpr llvm::StringLiteral Policy = "muxopt-policy";
/// Who decides the function's muxes: one of the next two. From `claim`, for
/// every later pass and the code generator. It stays.
inline constexpr llvm::StringLiteral Owner = "muxopt-owner";
inline constexpr llvm::StringLiteral OwnerMuxOpt = "muxopt",
                                     OwnerStock = "stock";
/// Its selects are being followed. From `track-choices`, for the steps around
/// SimplifyCFG and InstCombine, and for the advisor.
inline constexpr llvm::StringLiteral Tracked = "muxopt-tracked";
/// LLVM has been kept from reading freed objects in it. From
/// `drop-dereferenceable`, for `claim` and the steps around InstCombine. It
/// stays.
inline constexpr llvm::StringLiteral Protected = "muxopt-protected";
/// Neither it nor any callee frees or synchronizes. From
/// `drop-dereferenceable`, for mayFreeOrSynchronize() in its callers. It stays.
inline constexpr llvm::StringLiteral NoFree = "muxopt-no-free";
/// Some instruction in it has a measurement. From `annotate`, for `claim` and
/// the advisor.
inline constexpr llvm::StringLiteral Measured = "muxopt-measured";
/// The true `target-features`. From `hide-cf`; `show-cf` removes it.
inline constexpr llvm::StringLiteral HiddenFeatures = "muxopt-target-features";

// On parameters and call results. Both are numbers of bytes, are read by
// getReadableBytes(), and stay.

/// From `drop-dereferenceable`. `restore-dereferenceable` may remove it.
inline constexpr llvm::StringLiteral DroppedDereferenceable =
    "muxopt-dereferenceable";
/// The function binds a reference to the parameter. From `bind-references`.
inline constexpr llvm::StringLiteral Bound = "muxopt-bound";
} // namespace attr

// `annotate` also leaves LLVM's own branch weights and synthetic entry counts.

/// Named metadata: linking has brought in code that is not attr::Protected.
/// From `drop-dereferenceable`, for `claim`. It stays.
inline constexpr llvm::StringLiteral UnprotectedMD = "muxopt.unprotected";

/// Declares a *marker*: a function that returns its first operand, and holds a
/// note about it in its second.
llvm::Function *getMarker(llvm::Module &M, llvm::StringRef Name, llvm::Type *Ty,
                          llvm::Type *NoteTy);
/// Replaces a call of a marker with its first operand.
void removeMarker(llvm::Instruction &Call);

/// Markers that hold a hint on a truth value, and on what a switch
/// switches on. From `wrap-hints`; `unwrap-hints` turns the calls into hints.
inline constexpr llvm::StringLiteral MarkerNames[] = {"muxopt.hint",
                                                      "muxopt.hint.i64"};

/// `muxopt.index(I, Count)` returns I, which indexes an array of Count
/// elements. From `note-indices`, for Footprints; `erase-indices` removes it.
inline constexpr llvm::StringLiteral IndexMarkerName = "muxopt.index";
struct BoundedIndex {
  llvm::Value *Index;
  uint64_t Count;
};
std::optional<BoundedIndex> getBoundedIndex(const llvm::Value &V);

/// Metadata on instructions. Mark::StaysFlat is `!muxopt.stays.flat`, and so
/// on.
enum class Mark : uint8_t {
  /// MUX_PREDICTABLE; see getHint().
  Predictable,
  /// A branch on tests that the source joined with `&` or `|`. From
  /// `note-joined-tests`, for `pin-selects`.
  JoinedTest,
  /// A branch on tests that `if-convert` has merged. For `pin-selects`.
  MergedTest,
  /// A select that was a branch, or lay in one. From `if-convert`, so that
  /// `select-to-branch` does not decide it again.
  StaysFlat,
  /// A select that is to be its false value unless it becomes a branch. From
  /// `expose-gates`; `select-to-branch` removes it.
  Tentative,
  /// Its hint is not the source's. From `adapt-loops`, for remarks.
  Adapted,
  /// Floating point whose operands have a guard, so that it gets no second one.
  Guarded,
  /// An assumption of `note-references`; `bind-references` removes it.
  Reference,
  /// These are from `annotate`; see Measurements.h.
  Outcome,
  Calm,
  Far,
  DominantValue,
  Activity,
  /// A load of whether a slice has run: the slice's fingerprint, its work, a
  /// file
  /// and lines in it. From `skip-idle`, for `instrument`.
  SliceRan,
  /// A site's number, kind and fingerprint. From `number-sites`, for
  /// `instrument`.
  Site,
};

llvm::MDNode *getMark(const llvm::Instruction &I, Mark M);
inline bool hasMark(const llvm::Instruction &I, Mark M) {
  return getMark(I, M);
}
/// A null \p Node removes the mark.
void setMark(llvm::Instruction &I, Mark M, llvm::MDNode *Node);
void addMark(llvm::Instruction &I, Mark M);

/// The kinds of the marks that still hold of an instruction that runs early.
llvm::SmallVector<unsigned, 2> getSpeculatableMarks(llvm::LLVMContext &Ctx);

/// Strings in `!annotation`. LLVM keeps that when it speculates or copies an
/// instruction, and InstCombine hands it to the replacement. The steps around
/// SimplifyCFG and InstCombine write these; see Analysis/Choices.h.
enum class Tag : uint8_t {
  Choice,          ///< A select, min or max that was a branch in the source.
  ChoiceCondition, ///< The condition of one.
  /// The condition of a branch or switch. These last for one SimplifyCFG.
  Tested,
  TestedPredictable,
};
bool hasTag(const llvm::Value &V, Tag T);
void setTag(llvm::Instruction &I, Tag T, bool Present = true);

/// Removes all that is not said to stay.
void removeMarks(llvm::Function &F);

/// What the source says about a condition, in rising order of precedence.
enum class Hint : uint8_t {
  None,
  Predictable,   ///< MUX_PREDICTABLE
  Unpredictable, ///< __builtin_unpredictable
  Required,      ///< MUX_UNPREDICTABLE: it is a warning if a jump remains.
};

/// The hint on a branch, switch or select. LLVM's `!unpredictable` always means
/// "do not jump on this", to MuxOpt and to the code generator alike; it holds
/// the string `muxopt.required` for Hint::Required. MuxOpt's own decisions are
/// written in it only by the last rewrite, `pin-selects`.
Hint getHint(const llvm::Instruction &I);
void setHint(llvm::Instruction &I, Hint H);

/// Weights a two-way branch or a select so that it is true with \p Prob.
void setProbability(llvm::Instruction &I, double Prob);

/// The bytes behind a parameter or a call's result that are readable at the
/// point where it is defined.
uint64_t getReadableBytes(const llvm::Value &Ptr);

/// The number in \p Ptr's attr::DroppedDereferenceable, or 0.
uint64_t getDroppedBytes(const llvm::Value &Ptr);

} // namespace muxopt

#endif // MUXOPT_IR_MARKS_H
