//===- UnitInfo.cpp - The description of a compiled unit ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// docs/profiles.md gives the layout. Both directions go through transfer(), so
/// they cannot disagree.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Profile/Profile.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace muxopt;

/// Costs are stored in sixteenths.
static constexpr double CostScale = 16, MaxCost = 1e8;

namespace {

class Writer {
public:
  explicit Writer(raw_ostream &OS) : OS(OS) {}

  template <typename T>
  void number(const T &Value, uint64_t /*Max*/ = UINT32_MAX) {
    encodeULEB128(static_cast<uint64_t>(Value), OS);
  }
  template <typename T> void cost(const T &Value) {
    number(std::clamp<double>(Value, 0, MaxCost) * CostScale);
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
  template <typename T> void cost(T &Value) {
    uint32_t Scaled = 0;
    number(Scaled);
    Value = static_cast<T>(Scaled / CostScale);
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
static void transfer(IO &Stream, Info &Unit) {
  Stream.string(Unit.Source);
  Stream.string(Unit.Flags);
  Stream.list(Unit.Functions, [&](auto &F) {
    Stream.string(F.Name);
    Stream.number(F.IsLocal, 1);
    Stream.cost(F.Target.Width);
    Stream.cost(F.Target.MissPenalty);
    Stream.number(F.FirstSite);
    Stream.number(F.NumSites);
  });
  Stream.list(Unit.Kinds, [&](auto &Kind) {
    Stream.number(Kind, static_cast<uint64_t>(SiteKind::Value));
  });
  Stream.list(Unit.Fingerprints,
              [&](auto &Fingerprint) { Stream.hash(Fingerprint); });
  Stream.list(Unit.Muxes, [&](auto &Mux) {
    Stream.string(Mux.File);
    Stream.number(Mux.Line);
    Stream.number(Mux.Column);
    auto &C = Mux.Costs;
    for (auto *Cost : {&C.TrueWork, &C.FalseWork, &C.MergeWork, &C.GuardWork,
                       &C.ChainCycles})
      Stream.cost(*Cost);
    Stream.number(C.NumSuccessors, UINT8_MAX);
    for (auto *Flag : {&C.KeepsJump, &C.InTightLoop, &C.FrontendBound})
      Stream.number(*Flag, 1);
    Stream.number(Mux.Default, 1);
    Stream.string(Mux.Fixed);
  });
}

std::string UnitInfo::encode() const {
  std::string Description;
  raw_string_ostream OS(Description);
  Writer Stream(OS);
  transfer(Stream, *this);
  Description.resize(alignTo(Description.size(), 8));
  format::UnitHeader Header{xxh3_64bits(Description), 0,
                            static_cast<uint32_t>(Kinds.size()),
                            static_cast<uint32_t>(Description.size())};
  return std::string(reinterpret_cast<const char *>(&Header), sizeof Header) +
         Description;
}

Expected<UnitInfo> UnitInfo::decode(StringRef Description, uint32_t NumSites) {
  UnitInfo Unit;
  Reader Stream(Description);
  transfer(Stream, Unit);
  if (Error E = Stream.finish())
    return E;
  uint64_t Covered = 0;
  for (const FunctionInfo &F : Unit.Functions) {
    if (F.FirstSite != Covered || F.Target.Width <= 0)
      return createStringError("a function's description is impossible");
    Covered += F.NumSites;
  }
  if (Covered != NumSites || Unit.Kinds.size() != NumSites ||
      Unit.Fingerprints.size() != NumSites ||
      Unit.Muxes.size() != static_cast<size_t>(count_if(Unit.Kinds, isMux)))
    return createStringError("its numbers of sites disagree");
  return Unit;
}
