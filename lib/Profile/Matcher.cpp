//===- Matcher.cpp - Finding a function's sites in a profile --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Profile/Matcher.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace muxopt;

/// A run this long identifies code even if it has moved to another function.
static constexpr size_t LongRun = 12;

static uint64_t hashRun(ArrayRef<uint32_t> Fingerprints, size_t Start,
                        size_t Length) {
  // DenseMap reserves the two largest keys.
  return xxh3_64bits(
             ArrayRef(reinterpret_cast<const uint8_t *>(&Fingerprints[Start]),
                      Length * sizeof(uint32_t))) >>
         1;
}

ArrayRef<uint32_t> Matcher::Recorded::fingerprints() const {
  return ArrayRef(Unit->Info->Fingerprints)
      .slice(Function->FirstSite, Function->NumSites);
}

ArrayRef<Counters> Matcher::Recorded::counts() const {
  return Unit->Counts.slice(Function->FirstSite, Function->NumSites);
}

Matcher::Matcher(const Profile &Data, StringRef Source) : Source(Source) {
  for (const Profile::Unit &U : Data.units())
    if (U.Info)
      for (const FunctionInfo &F : U.Info->Functions) {
        ByName[F.Name].push_back(Functions.size());
        Functions.push_back({&U, &F});
      }
}

/// An inline function is recorded once for each unit. Static functions of one
/// name are different functions, unless their file has been renamed.
SmallVector<unsigned> Matcher::findFunctions(StringRef Name,
                                             bool IsLocal) const {
  SmallVector<unsigned> All, Here;
  append_range(All, ByName.lookup(Name));
  copy_if(All, std::back_inserter(Here), [&](unsigned F) {
    return sys::path::filename(Functions[F].Unit->Info->Source) ==
           sys::path::filename(Source);
  });
  return IsLocal && !Here.empty() ? Here : All;
}

void Matcher::indexEverything() {
  if (!UniqueRuns.empty())
    return;
  for (auto [Index, F] : enumerate(Functions))
    for (size_t Start = 0; Start + LongRun <= F.fingerprints().size();
         ++Start) {
      auto [It, IsNew] = UniqueRuns.try_emplace(
          hashRun(F.fingerprints(), Start, LongRun), Place(Index, Start));
      if (!IsNew)
        It->second.reset();
    }
}

/// The recorded site that each of a function's sites has been given.
class Matcher::Alignment {
public:
  Alignment(const Matcher &M, ArrayRef<uint32_t> Fingerprints)
      : M(M), Fingerprints(Fingerprints), Places(Fingerprints.size()) {}

  void anchorOnUniqueRuns() {
    for (size_t Start = 0; Start + LongRun <= Fingerprints.size(); ++Start)
      if (!Places[Start])
        if (std::optional<Place> Found =
                M.UniqueRuns.lookup(hashRun(Fingerprints, Start, LongRun)))
          extend(Start, *Found);
  }

  /// Pairs free runs of \p Length with those of \p Function, in order.
  void anchorInOrder(unsigned Function, size_t Length) {
    ArrayRef<uint32_t> Old = M.Functions[Function].fingerprints();
    DenseMap<uint64_t, SmallVector<unsigned, 1>> Free;
    for (size_t End = Old.size(); End >= Length; --End)
      Free[hashRun(Old, End - Length, Length)].push_back(End - Length);
    for (size_t Start = 0; Start + Length <= Fingerprints.size(); ++Start) {
      auto It = Places[Start] ? Free.end()
                              : Free.find(hashRun(Fingerprints, Start, Length));
      while (It != Free.end() && !It->second.empty() && !Places[Start])
        extend(Start, {Function, It->second.pop_back_val()});
    }
  }

  ArrayRef<std::optional<Place>> places() const { return Places; }

private:
  /// Matches a site, and its neighbours for as far as they agree.
  void extend(size_t Site, Place From) {
    ArrayRef<uint32_t> Old = M.Functions[From.first].fingerprints();
    auto Take = [&](size_t New, size_t At) {
      if (New >= Fingerprints.size() || At >= Old.size() || Places[New] ||
          Fingerprints[New] != Old[At] ||
          !Used.insert(Place(From.first, At)).second)
        return false;
      Places[New] = Place(From.first, At);
      return true;
    };
    if (!Take(Site, From.second))
      return;
    for (size_t Step = 1; Take(Site + Step, From.second + Step); ++Step)
      ;
    for (size_t Step = 1; Take(Site - Step, From.second - Step); ++Step)
      ;
  }

  const Matcher &M;
  ArrayRef<uint32_t> Fingerprints;
  std::vector<std::optional<Place>> Places;
  DenseSet<Place> Used;
};

static double getExecutions(ArrayRef<Counters> Counts) {
  double Sum = 0;
  for (const Counters &C : Counts)
    Sum += static_cast<double>(C.Count);
  return Sum;
}

unsigned Matcher::getFormat(StringRef Name, bool IsLocal) const {
  unsigned Format = 0;
  for (unsigned F : findFunctions(Name, IsLocal))
    Format = std::max(Format, Functions[F].Unit->Info->Format);
  return Format;
}

bool Matcher::isUnchanged(StringRef Name, bool IsLocal,
                          ArrayRef<uint32_t> Fingerprints) const {
  return any_of(findFunctions(Name, IsLocal), [&](unsigned F) {
    return Functions[F].fingerprints() == Fingerprints;
  });
}

std::vector<std::optional<Counters>>
Matcher::match(StringRef Name, bool IsLocal, ArrayRef<uint32_t> Fingerprints) {
  std::vector<std::optional<Counters>> Result(Fingerprints.size());
  SmallVector<unsigned> Named = findFunctions(Name, IsLocal);
  bool IsUnchanged = false;
  for (unsigned F : Named) {
    if (Functions[F].fingerprints() != Fingerprints)
      continue;
    IsUnchanged = true;
    for (auto [Sum, Counts] : zip_equal(Result, Functions[F].counts()))
      (Sum ? *Sum : Sum.emplace()).add(Counts);
    double Executions = getExecutions(Functions[F].counts());
    Offered += Executions;
    Taken += Executions;
    AnyUnit = Functions[F].Unit;
  }
  if (IsUnchanged)
    return Result;

  indexEverything();
  Alignment A(*this, Fingerprints);
  A.anchorOnUniqueRuns();
  if (!Named.empty()) {
    unsigned Busiest = *max_element(Named, [&](unsigned X, unsigned Y) {
      return getExecutions(Functions[X].counts()) <
             getExecutions(Functions[Y].counts());
    });
    Offered += getExecutions(Functions[Busiest].counts());
    AnyUnit = Functions[Busiest].Unit;
    for (size_t Length : {LongRun, size_t(3), size_t(1)})
      A.anchorInOrder(Busiest, Length);
  }
  for (auto [Counts, Place] : zip_equal(Result, A.places())) {
    NumUnmatched += !Place;
    if (Place) {
      Counts = Functions[Place->first].counts()[Place->second];
      Taken += static_cast<double>(Counts->Count);
    }
  }
  return Result;
}

double Matcher::getLostShare() const {
  if (!AnyUnit && Taken == 0)
    return NumUnmatched ? 1 : 0;
  return Offered > Taken ? 1 - (Taken / Offered) : 0;
}

std::optional<StringRef> Matcher::getTrainedFlags() const {
  return AnyUnit ? std::optional(AnyUnit->Info->Flags) : std::nullopt;
}
