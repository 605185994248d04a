//===- Activity.cpp - What keeps a model busy -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Activity.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"
#include <map>

using namespace llvm;
using namespace muxopt;

/// A module with less of the work than this is not listed.
static constexpr double MinShare = 0.03;
/// Nor is one that has less than this besides its busiest submodule's.
static constexpr double MinOwnShare = 0.005;

/// What Verilator writes for a dot in a name.
static constexpr StringLiteral Dot = "__DOT__";

/// Undoes Verilator's spelling of one part of a path.
static std::string decode(StringRef Part) {
  std::string Text;
  while (!Part.empty()) {
    uint8_t Code = 0;
    if (Part.consume_front("__BRA__")) {
      Text += '[';
    } else if (Part.consume_front("__KET__")) {
      Text += ']';
    } else if (Part.size() >= 5 && Part.starts_with("__0") &&
               tryGetHexFromNibbles(Part[3], Part[4], Code) &&
               isPrint(static_cast<char>(Code))) {
      Text += static_cast<char>(Code);
      Part = Part.drop_front(5);
    } else {
      Text += Part.front();
      Part = Part.drop_front();
    }
  }
  return Text;
}

/// The instance that a function is for. Its name ends in `__TOP__a__DOT__b__7`,
/// or in `__TOP__7` for the top of the design.
static std::string getScope(StringRef Function) {
  const std::string Name = demangle(Function.rsplit(".idle").first);
  const StringRef Rest =
      StringRef(Name).split('(').first.split("__TOP__").second;
  return Rest.contains("__") ? Rest.rsplit("__").first.str() : "";
}

namespace {

/// Finds the names of signals in the generated C++.
class SignalFinder {
public:
  /// The module of the first signal that is named in the lines of \p Note.
  std::string findModule(const SliceNote &Note, StringRef Scope) {
    for (uint32_t Line : Note.Lines) {
      SmallVector<StringRef, 4> Parts;
      if (!Signal.match(getLine(Note.File, Line), &Parts))
        continue;
      StringRef Name = Parts[0];
      // Another instance is reached through the table of them all.
      if (Name.consume_front("TOP__"))
        return Name.str();
      const std::string Module = Temporary.sub("", Name.rsplit(Dot).first);
      return Scope.empty() ? Module : (Scope + Dot + Module).str();
    }
    return Scope.str();
  }

private:
  StringRef getLine(StringRef File, uint32_t Line) {
    auto [It, IsNew] = Buffers.try_emplace(File, 0);
    if (IsNew && sys::fs::is_regular_file(File))
      if (auto Buffer = MemoryBuffer::getFile(File))
        It->second = Sources.AddNewSourceBuffer(std::move(*Buffer), SMLoc());
    const SMLoc Start =
        It->second ? Sources.FindLocForLineAndColumn(It->second, Line, 1)
                   : SMLoc();
    return Start.isValid() ? StringRef(Start.getPointer(),
                                       strcspn(Start.getPointer(), "\n"))
                           : "";
  }

  const Regex Signal{"[[:alnum:]_]+__DOT__[[:alnum:]_]+"};
  /// What Verilator puts in front of a name, such as `__Vdly__`.
  const Regex Temporary{"^(__(PVT|V[[:alnum:]]+)_+)+"};
  SourceMgr Sources;
  StringMap<unsigned> Buffers;
};

struct Tree {
  double Work = 0;
  std::map<std::string, Tree> Children;

  void list(const std::string &Path, double Total,
            std::vector<Activity::Module> &Modules) const {
    std::vector<std::pair<double, StringRef>> Busy;
    for (const auto &[Name, Child] : Children)
      if (Child.Work >= Total * MinShare)
        Busy.emplace_back(-Child.Work, Name);
    sort(Busy);
    if (!Path.empty() &&
        (Busy.empty() || Work + Busy.front().first >= Total * MinOwnShare))
      Modules.push_back({Path, Work / Total});
    for (StringRef Name : make_second_range(Busy))
      Children.at(Name.str())
          .list((Path + (Path.empty() ? "" : ".") + Name).str(), Total,
                Modules);
  }
};

} // namespace

std::optional<Activity> Activity::find(const Profile &P) {
  // No design is this deep.
  constexpr int MaxDepth = 64;
  Tree Design;
  double AllWork = 0;
  for (const Profile::Unit &U : P.units()) {
    SignalFinder Signals;
    ArrayRef<SliceNote> Notes = U.Info->Slices;
    for (const FunctionInfo &F : U.Info->Functions)
      for (size_t Site = F.FirstSite; Site != size_t(F.FirstSite) + F.NumSites;
           ++Site) {
        if (U.Info->Kinds[Site] != SiteKind::Slice)
          continue;
        const SliceNote &Note = Notes.consume_front();
        const double Work =
            static_cast<double>(U.Counts[Site].Count) * Note.Work;
        const double Awake = Work * (1 - getEvidence(U.Counts[Site]).Prob);
        AllWork += Work;
        if (Awake == 0)
          continue;
        const std::string Module = Signals.findModule(Note, getScope(F.Name));
        SmallVector<StringRef> Parts;
        StringRef(Module).split(Parts, Dot, MaxDepth, /*KeepEmpty=*/false);
        Tree *Node = &Design;
        Node->Work += Awake;
        for (StringRef Part : Parts) {
          Node = &Node->Children[decode(Part)];
          Node->Work += Awake;
        }
      }
  }
  if (AllWork == 0)
    return std::nullopt;
  Activity Result{1 - (Design.Work / AllWork), {}};
  Design.list("", Design.Work, Result.Modules);
  return Result;
}

void Activity::print(raw_ostream &OS) const {
  OS << formatv("In training, {0:P1} of the tracked logic was idle, and could "
                "be skipped.\n",
                IdleShare);
  if (!Modules.empty())
    OS << "These modules, with their submodules, kept the simulator busy:\n";
  for (const Module &M : Modules)
    OS << formatv("{0,9:P1}  {1}\n", M.Share, M.Name);
}
