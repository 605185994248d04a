//===- UnitInfo.cpp - The description of a compiled unit ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// docs/profiles.md gives the layout. Writing and reading both go through
/// transfer(), so they cannot disagree. A description in format 1 may lie in a
/// file of any later format, and is converted as it is read.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Profile/UnitInfo.h"
#include "muxopt/Profile/Format.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/xxhash.h"
#include <cmath>

using namespace llvm;
using namespace muxopt;

/// Cycles are stored in 256ths, and in format 1 costs are in sixteenths.
static constexpr double CycleScale = 256, OldCostScale = 16, MaxCycles = 1e7;

namespace {

class Writer {
public:
  explicit Writer(raw_ostream &OS) : OS(OS) {}

  template <typename T>
  void number(const T &Value, uint64_t /*Max*/ = UINT32_MAX) {
    encodeULEB128(static_cast<uint64_t>(Value), OS);
  }
  void cycles(double Value) {
    number(std::lround(std::clamp<double>(Value, 0, MaxCycles) * CycleScale));
  }
  void hash(uint32_t Value) {
    support::endian::write(OS, Value, endianness::little);
  }
  /// A string is its number, and also its text the first time.
  void string(StringRef Text) {
    auto [It, IsNew] = Numbers.try_emplace(Text, Numbers.size());
    number(It->second);
    if (IsNew) {
      number(Text.size());
      OS << Text;
    }
  }
  template <typename T, typename Fn>
  void list(const std::vector<T> &Items, Fn Transfer) {
    number(Items.size());
    for_each(Items, Transfer);
  }

private:
  raw_ostream &OS;
  StringMap<unsigned> Numbers;
};

/// Reads zeros after the first error. Memory grows only with the bytes read.
class Reader {
public:
  explicit Reader(StringRef Bytes) : Data(Bytes, /*IsLittleEndian=*/true, 8) {}

  template <typename T> void number(T &Value, uint64_t Max = UINT32_MAX) {
    uint64_t Read = Data.getULEB128(At);
    InRange &= Read <= Max;
    Value = static_cast<T>(InRange ? Read : 0);
  }
  void cycles(double &Value, double Scale = CycleScale) {
    uint32_t Scaled = 0;
    number(Scaled);
    Value = Scaled / Scale;
  }
  void hash(uint32_t &Value) { Value = Data.getU32(At); }
  void string(StringRef &Text) {
    size_t Number = 0, Size = 0;
    number(Number, Strings.size());
    if (Number == Strings.size()) {
      number(Size);
      Strings.push_back(Data.getBytes(At, Size));
    }
    Text = Strings[Number];
  }
  template <typename T, typename Fn>
  void list(std::vector<T> &Items, Fn Transfer) {
    size_t Size = 0;
    number(Size, Data.size());
    while (Items.size() != Size && At && InRange)
      Transfer(Items.emplace_back());
  }

  Error finish() {
    if (Error E = At.takeError())
      return E;
    return InRange ? Error::success()
                   : createStringError("a number is out of range");
  }

private:
  DataExtractor Data;
  DataExtractor::Cursor At{0};
  std::vector<StringRef> Strings;
  bool InRange = true;
};

} // namespace

template <typename IO, typename Info>
static void transferSites(IO &Stream, Info &Unit) {
  Stream.list(Unit.Kinds, [&](auto &Kind) {
    Stream.number(Kind, static_cast<uint64_t>(SiteKind::Load));
  });
  Stream.list(Unit.Fingerprints, [&](auto &Hash) { Stream.hash(Hash); });
}

template <typename IO, typename Note>
static void transferPlace(IO &Stream, Note &Mux) {
  Stream.string(Mux.File);
  Stream.number(Mux.Line);
  Stream.number(Mux.Column);
}

template <typename IO, typename Info>
static void transfer(IO &Stream, Info &Unit, bool WithNotes) {
  Stream.string(Unit.Source);
  Stream.string(Unit.Flags);
  Stream.list(Unit.Functions, [&](auto &F) {
    Stream.string(F.Name);
    Stream.number(F.IsLocal, 1);
    Stream.number(F.FirstSite);
    Stream.number(F.NumSites);
  });
  transferSites(Stream, Unit);
  if (WithNotes)
    Stream.list(Unit.Notes, [&](auto &Mux) {
      transferPlace(Stream, Mux);
      for (auto *Cycles : {&Mux.TrueCycles, &Mux.FalseCycles, &Mux.MissCycles,
                           &Mux.FlatCycles})
        Stream.cycles(*Cycles);
      Stream.number(Mux.Default, 1);
      for (auto *Text : {&Mux.Blocker, &Mux.BranchReason, &Mux.FlatReason})
        Stream.string(*Text);
    });
  if (WithNotes && is_contained(Unit.Kinds, SiteKind::Slice))
    Stream.list(Unit.Slices, [&](auto &Slice) {
      Stream.number(Slice.Work);
      Stream.string(Slice.File);
      Stream.list(Slice.Lines, [&](auto &Line) { Stream.number(Line); });
    });
}

/// Format 1 holds the inputs of the cost model of its day. This is that model,
/// so its numbers must not follow Cost/Parameters.def.
static void readOldNote(Reader &Stream, MuxNote &Mux, const Machine &Target,
                        bool IsSelect) {
  transferPlace(Stream, Mux);
  double True = 0, False = 0, Merge = 0, Guard = 0, Chain = 0;
  for (double *Cost : {&True, &False, &Merge, &Guard, &Chain})
    Stream.cycles(*Cost, OldCostScale);
  unsigned Sides = 0;
  Stream.number(Sides, UINT8_MAX);
  bool KeepsJump = false, InTightLoop = false, FrontendBound = false;
  for (bool *Flag : {&KeepsJump, &InTightLoop, &FrontendBound})
    Stream.number(*Flag, 1);
  Stream.number(Mux.Default, 1);
  Stream.string(Mux.Blocker);

  Mux.FlatReason = "a jump would cost more than the work it saves";
  Mux.BranchReason = Chain >= 0.5 ? "a select would hold up the loop"
                                  : "a jump skips work that is not needed";
  if (!IsSelect && !InTightLoop && !FrontendBound)
    Chain = std::max(Chain, 1.5);
  const double Width = FrontendBound ? 2 : std::max(Target.Width, 1.0);
  const double Jumps =
      std::log2(std::max(Sides, 2U)) * (FrontendBound ? 2.5 : 1);
  Mux.TrueCycles =
      ((Sides > 2 ? (True + False) / Sides : True) + Jumps) / Width;
  Mux.FalseCycles = Sides > 2 ? Mux.TrueCycles : (False + Jumps) / Width;
  Mux.MissCycles =
      (Target.MissPenalty + 9 + Chain) * (!IsSelect && KeepsJump ? 0.5 : 1);
  Mux.FlatCycles = ((True + False + Merge + Guard) / Width) + Chain;
}

static void readFormat1(Reader &Stream, UnitInfo &Unit) {
  Stream.string(Unit.Source);
  Stream.string(Unit.Flags);
  std::vector<Machine> Targets;
  Stream.list(Unit.Functions, [&](FunctionInfo &F) {
    Stream.string(F.Name);
    Stream.number(F.IsLocal, 1);
    Machine &Target = Targets.emplace_back();
    Stream.cycles(Target.Width, OldCostScale);
    Stream.cycles(Target.MissPenalty, OldCostScale);
    Stream.number(F.FirstSite);
    Stream.number(F.NumSites);
  });
  transferSites(Stream, Unit);
  size_t Site = 0, Function = 0;
  Stream.list(Unit.Notes, [&](MuxNote &Mux) {
    while (Site < Unit.Kinds.size() && !isMux(Unit.Kinds[Site]))
      ++Site;
    while (Function + 1 < Targets.size() &&
           Unit.Functions[Function + 1].FirstSite <= Site)
      ++Function;
    readOldNote(Stream, Mux, Targets.empty() ? Machine() : Targets[Function],
                Site < Unit.Kinds.size() &&
                    Unit.Kinds[Site] == SiteKind::Select);
    ++Site;
  });
}

namespace {
/// The start of a description, before a hash of each function's name. In format
/// 1 there is none, and the first byte is 0.
struct IndexHeader {
  uint32_t Version, NumFunctions;
};
} // namespace

/// The index with its header, or nothing in format 1.
static StringRef getIndex(StringRef Description) {
  if (Description.size() < sizeof(IndexHeader) || Description.front() == 0)
    return "";
  const auto Header = format::readAt<IndexHeader>(Description.begin(), 0);
  return Description.take_front(sizeof Header +
                                (Header.NumFunctions * sizeof(uint64_t)));
}

uint64_t UnitInfo::hashName(StringRef Function) {
  return xxh3_64bits(Function);
}

bool UnitInfo::mayHave(StringRef Description,
                       function_ref<bool(uint64_t)> IsWanted) {
  const StringRef Index = getIndex(Description);
  for (size_t At = sizeof(IndexHeader); At + sizeof(uint64_t) <= Index.size();
       At += sizeof(uint64_t))
    if (IsWanted(format::readAt<uint64_t>(Index.begin(), At)))
      return true;
  return Index.empty();
}

template <typename T> static StringRef getBytes(const T &Value) {
  return {reinterpret_cast<const char *>(&Value), sizeof Value};
}

std::string UnitInfo::encode() const {
  std::string Description;
  raw_string_ostream OS(Description);
  OS << getBytes(
      IndexHeader{format::Version, static_cast<uint32_t>(Functions.size())});
  for (const FunctionInfo &F : Functions)
    OS << getBytes(hashName(F.Name));
  Writer Stream(OS);
  transfer(Stream, *this, /*WithNotes=*/true);
  Description.resize(alignTo(Description.size(), 8));
  return getBytes(format::UnitHeader{xxh3_64bits(Description), 0,
                                     static_cast<uint32_t>(Kinds.size()),
                                     static_cast<uint32_t>(Description.size())})
             .str() +
         Description;
}

Expected<UnitInfo> UnitInfo::decode(StringRef Description, uint32_t NumSites,
                                    bool WithNotes) {
  UnitInfo Unit;
  const StringRef Index = getIndex(Description);
  Unit.Format = Index.empty() ? 1 : static_cast<uint8_t>(Index.front());
  Reader Stream(Description.drop_front(Index.size()));
  if (Index.empty())
    readFormat1(Stream, Unit);
  else
    transfer(Stream, Unit, WithNotes);
  if (Error E = Stream.finish())
    return E;
  uint64_t Covered = 0;
  for (const FunctionInfo &F : Unit.Functions) {
    if (F.FirstSite != Covered)
      return createStringError("a function's description is impossible");
    Covered += F.NumSites;
  }
  if (Covered != NumSites || Unit.Kinds.size() != NumSites ||
      Unit.Fingerprints.size() != NumSites ||
      (WithNotes &&
       (Unit.Notes.size() != static_cast<size_t>(count_if(Unit.Kinds, isMux)) ||
        Unit.Slices.size() !=
            static_cast<size_t>(count(Unit.Kinds, SiteKind::Slice)))))
    return createStringError("its numbers of sites disagree");
  return Unit;
}
