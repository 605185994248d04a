//===- Findings.cpp - What a profile says of each mux ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Findings.h"
#include "muxopt/Cost/Decision.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>

using namespace llvm;
using namespace muxopt;

StringRef muxopt::getName(Form F) {
  return F == Form::Flat ? "flat" : "branch";
}

double Finding::getBias() const {
  double Prob = getEvidence(Counts).Prob;
  return Kind == "switch" ? Prob : std::max(Prob, 1 - Prob);
}

double Finding::getMissRate() const {
  Counters AmongBranches = Counts;
  AmongBranches.LoneMisses = Counts.Misses;
  return getEvidence(AmongBranches).Miss;
}

std::string Finding::getLocation() const {
  return Line ? formatv("{0}:{1}:{2}", File, Line, Column).str() : "(no line)";
}

std::string Finding::getAdvice() const {
  return formatv("{0} {1}: {2}", Chosen == Default ? "stays" : "becomes",
                 Chosen == Form::Flat ? "flat" : "a branch", Reason);
}

static Finding makeFinding(MuxNote Note, SiteKind Kind, const Counters &Counts,
                           const FunctionInfo &F) {
  const Evidence E = getEvidence(Counts);
  // The compiler does not even price a branch for such a select.
  if (Kind == SiteKind::Select && !mayPreferBranch(E) &&
      Note.getCycles(E).BranchCycles < Note.FlatCycles) {
    Note.FlatCycles = Note.getCycles(E).BranchCycles;
    Note.FlatReason = "a jump would often be missed";
  }
  const Form Chosen = Note.choose(E);
  const bool IsBlocked = !Note.Blocker.empty();
  const StringRef Reason =
      Chosen == Form::Flat ? Note.FlatReason : Note.BranchReason;
  const double Each = Note.Default == Form::Branch
                          ? E.Miss * Note.MissCycles
                          : Note.getCycles(E).getExcessCycles(Form::Flat);
  static constexpr StringLiteral Kinds[] = {"branch", "select", "switch"};
  return {F.Name.str(),
          Note.File,
          Kinds[static_cast<size_t>(Kind)],
          Note.Line,
          Note.Column,
          Counts,
          Note.Default,
          Chosen,
          IsBlocked ? Note.Blocker : Reason,
          IsBlocked,
          Each * static_cast<double>(Counts.Count)};
}

/// For a switch, "true" stands for its commonest case.
static Counters getCounts(const Profile::Unit &U, size_t Site) {
  Counters Counts = U.Counts[Site];
  for (size_t Case = Site + 1;
       Case != U.Counts.size() && U.Info->Kinds[Case] == SiteKind::Case; ++Case)
    Counts.True = std::max(Counts.True, U.Counts[Case].Count);
  return Counts;
}

static std::vector<Finding> findCopies(const Profile &P) {
  std::vector<Finding> Copies;
  for (const Profile::Unit &U : P.units()) {
    ArrayRef<MuxNote> Notes = U.Info->Notes;
    for (const FunctionInfo &F : U.Info->Functions)
      for (size_t Site = F.FirstSite; Site != size_t(F.FirstSite) + F.NumSites;
           ++Site) {
        if (!isMux(U.Info->Kinds[Site]))
          continue;
        const MuxNote &Note = Notes.consume_front();
        if (U.Counts[Site].Count)
          Copies.push_back(
              makeFinding(Note, U.Info->Kinds[Site], getCounts(U, Site), F));
      }
  }
  return Copies;
}

/// The largest key comes first; ties go by count, and then by place.
template <typename Fn>
static void sortBy(std::vector<Finding> &Findings, Fn GetKey) {
  sort(Findings, [&](const Finding &A, const Finding &B) {
    return std::tuple(GetKey(B), B.Counts.Count, A.File, A.Line, A.Column,
                      StringRef(A.Function)) <
           std::tuple(GetKey(A), A.Counts.Count, B.File, B.Line, B.Column,
                      StringRef(B.Function));
  });
}

std::vector<Finding> muxopt::getFindings(const Profile &P) {
  std::vector<Finding> Copies = findCopies(P), Findings;
  sortBy(Copies, [](const Finding &F) { return F.Counts.Count; });
  std::map<std::tuple<uint32_t, uint32_t, StringRef, StringRef, Form>, size_t>
      Seen;
  for (Finding &Copy : Copies) {
    auto [It, IsFirst] = Seen.try_emplace(
        {Copy.Line, Copy.Column, Copy.Kind, Copy.File, Copy.Chosen},
        Findings.size());
    if (IsFirst || !Copy.Line) {
      Copy.Function = demangle(Copy.Function);
      Findings.push_back(std::move(Copy));
    } else {
      Findings[It->second].Counts.add(Copy.Counts);
      Findings[It->second].CyclesLost += Copy.CyclesLost;
    }
  }
  sortBy(Findings, [](const Finding &F) { return F.CyclesLost; });
  return Findings;
}
