//===- Format.h - The layout of a profile ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Shared by the runtime and the tools, so it needs nothing but libc. A file is
/// a FileHeader, the units, and a directory. A *unit* is one compiled file: a
/// UnitHeader, a description (see UnitInfo.cpp) and one Counters for each site.
/// The directory is a checksum for each unit and then their number, so a
/// compile checks only the units that it uses. Format 1 has no directory.
///
/// Numbers are little-endian, and every part is a multiple of 8 bytes long.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_PROFILE_FORMAT_H
#define MUXOPT_PROFILE_FORMAT_H

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>

namespace muxopt::format {

/// "MUXPROF\xff".
inline constexpr uint64_t Magic = 0xff464f525058554d;
inline constexpr uint64_t Version = 3;
inline constexpr uint64_t MaxFileBytes = uint64_t(4) << 30;

struct FileHeader {
  uint64_t Magic, Version;
  /// Of the whole file.
  uint64_t Size;
  /// Of the directory. In format 1, of everything after this header.
  uint64_t Checksum;
};

struct UnitHeader {
  /// A hash of the description. Units with equal ones can be added up.
  uint64_t Id;
  uint64_t Runs;
  uint32_t NumSites, DescriptionBytes;
};

/// Long runs are sampled, and then these are estimates.
struct Counters {
  uint64_t Count;
  /// The condition was true, or the value was zero.
  uint64_t True;
  /// The value was one. For a condition, the modeled executions that fell in
  /// calm stretches, or 0 if an earlier MuxOpt recorded it.
  uint64_t Ones;
  /// The executions that the next two are counted over.
  uint64_t Modeled;
  /// Mispredictions if every mux is a branch.
  uint64_t Misses;
  /// Mispredictions if every other mux that can be flat is.
  uint64_t LoneMisses;

  void add(const Counters &Other) {
    for (auto Member :
         {&Counters::Count, &Counters::True, &Counters::Ones,
          &Counters::Modeled, &Counters::Misses, &Counters::LoneMisses})
      if (__builtin_add_overflow(this->*Member, Other.*Member,
                                 &(this->*Member)))
        this->*Member = UINT64_MAX;
  }
};

inline uint64_t getUnitBytes(const UnitHeader &Unit) {
  return sizeof Unit + Unit.DescriptionBytes +
         (uint64_t(Unit.NumSites) * sizeof(Counters));
}

template <typename T> T readAt(const char *File, uint64_t At) {
  T Value;
  memcpy(&Value, File + At, sizeof Value);
  return Value;
}

inline uint64_t getChecksum(const char *File, uint64_t Begin, uint64_t End) {
  uint64_t Sum = 0;
  for (uint64_t At = Begin; At + 8 <= End; At += 8)
    Sum = ((Sum << 23 | Sum >> 41) + readAt<uint64_t>(File, At)) *
          0x9e3779b97f4a7c15;
  return Sum;
}

/// The most room that seal() can need after \p UnitsEnd.
inline uint64_t getDirectoryRoom(uint64_t UnitsEnd) {
  return ((UnitsEnd / sizeof(UnitHeader)) + 1) * sizeof(uint64_t);
}

/// Adds the header and the directory to finished units. Returns the file's
/// size.
inline uint64_t seal(char *File, uint64_t UnitsEnd) {
  uint64_t Size = UnitsEnd, NumUnits = 0;
  auto Append = [&](uint64_t Word) {
    memcpy(File + Size, &Word, sizeof Word);
    Size += sizeof Word;
  };
  for (uint64_t At = sizeof(FileHeader); At != UnitsEnd; ++NumUnits) {
    const uint64_t End = At + getUnitBytes(readAt<UnitHeader>(File, At));
    Append(getChecksum(File, At, End));
    At = End;
  }
  Append(NumUnits);
  const FileHeader Header{Magic, Version, Size,
                          getChecksum(File, UnitsEnd, Size)};
  memcpy(File, &Header, sizeof Header);
  return Size;
}

inline constexpr const char *WrongChecksum =
    "it is corrupt: its checksum is wrong";

/// A unit that lies within its file.
struct UnitPlace {
  UnitHeader Header;
  const char *Start;
  /// Null in format 1, where the whole file has been checked.
  const char *Checksum;

  bool isIntact() const {
    return !Checksum || readAt<uint64_t>(Checksum, 0) ==
                            getChecksum(Start, 0, getUnitBytes(Header));
  }
};

/// Checks a file's structure, and calls `Visit(UnitPlace)` for each unit.
/// Returns null, or what is wrong with the file.
template <typename Fn>
const char *forEachUnit(const char *File, uint64_t Size, Fn Visit) {
  FileHeader Header{};
  if (Size == 0)
    return "it is empty";
  memcpy(&Header, File, Size < sizeof Header ? Size : sizeof Header);
  if (Header.Magic != Magic)
    return "it is not a MuxOpt profile";
  if (Size >= sizeof Header &&
      (Header.Version == 0 || Header.Version > Version))
    return "it is in the format of a later MuxOpt";
  if (Size < sizeof Header || Size < Header.Size)
    return "it is truncated";

  const bool HasDirectory = Header.Version != 1;
  const auto NumUnits = readAt<uint64_t>(File, Size - sizeof(uint64_t));
  if (Size != Header.Size ||
      (HasDirectory && NumUnits >= (Size - sizeof Header) / sizeof(uint64_t)))
    return WrongChecksum;
  const uint64_t UnitsEnd =
      HasDirectory ? Size - ((NumUnits + 1) * sizeof(uint64_t)) : Size;
  if (Header.Checksum !=
      getChecksum(File, HasDirectory ? UnitsEnd : sizeof Header, Size))
    return WrongChecksum;

  uint64_t Index = 0;
  for (uint64_t At = sizeof Header; At != UnitsEnd; ++Index) {
    const UnitHeader Unit = UnitsEnd - At >= sizeof Unit
                                ? readAt<UnitHeader>(File, At)
                                : UnitHeader{};
    if (Unit.DescriptionBytes % 8 != 0 || getUnitBytes(Unit) > UnitsEnd - At ||
        (HasDirectory && Index == NumUnits))
      return "it is corrupt: a unit is larger than the file";
    Visit(UnitPlace{Unit, File + At,
                    HasDirectory ? File + UnitsEnd + (Index * sizeof(uint64_t))
                                 : nullptr});
    At += getUnitBytes(Unit);
  }
  return HasDirectory && Index != NumUnits ? WrongChecksum : nullptr;
}

} // namespace muxopt::format

#endif // MUXOPT_PROFILE_FORMAT_H
