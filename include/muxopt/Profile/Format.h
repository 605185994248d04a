//===- Format.h - The layout of a profile ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Shared by the runtime and the tools, so it needs nothing but libc. A file is
/// a FileHeader and then, for each compiled unit, a UnitHeader, the unit's
/// description and one Counters for each site. Numbers are little-endian, and
/// every part is a multiple of 8 bytes long.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_PROFILE_FORMAT_H
#define MUXOPT_PROFILE_FORMAT_H

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace muxopt::format {

/// "MUXPROF\xff".
inline constexpr uint64_t Magic = 0xff464f525058554d;
inline constexpr uint64_t Version = 1;
inline constexpr uint64_t MaxFileBytes = uint64_t(4) << 30;

struct FileHeader {
  uint64_t Magic, Version;
  /// Of the whole file.
  uint64_t Size;
  /// Of everything after this header.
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
  /// The value was one.
  uint64_t Ones;
  /// The executions that the next two are counted over.
  uint64_t Modeled;
  /// Mispredictions if every mux is a branch.
  uint64_t Misses;
  /// Mispredictions if every other mux that can be flat is.
  uint64_t LoneMisses;

  void add(const Counters &Other) {
    Count += Other.Count;
    True += Other.True;
    Ones += Other.Ones;
    Modeled += Other.Modeled;
    Misses += Other.Misses;
    LoneMisses += Other.LoneMisses;
  }
};

inline uint64_t getUnitBytes(const UnitHeader &Unit) {
  return sizeof Unit + Unit.DescriptionBytes +
         (uint64_t(Unit.NumSites) * sizeof(Counters));
}

inline uint64_t getChecksum(const char *File, uint64_t Size) {
  uint64_t Sum = 0;
  for (uint64_t At = sizeof(FileHeader); At + 8 <= Size; At += 8) {
    uint64_t Word = 0;
    memcpy(&Word, File + At, sizeof Word);
    Sum = ((Sum << 23 | Sum >> 41) + Word) * 0x9e3779b97f4a7c15;
  }
  return Sum;
}

/// Puts the header in front of a file's finished units.
inline void seal(char *File, uint64_t Size) {
  FileHeader Header{Magic, Version, Size, getChecksum(File, Size)};
  memcpy(File, &Header, sizeof Header);
}

/// Checks a file, and calls `Visit(UnitHeader, offset of the unit)` for each
/// unit. Returns null, or what is wrong with the file.
template <typename Fn>
const char *forEachUnit(const char *File, uint64_t Size, Fn Visit) {
  FileHeader Header{};
  if (Size == 0)
    return "it is empty";
  memcpy(&Header, File, Size < sizeof Header ? Size : sizeof Header);
  if (Header.Magic != Magic)
    return "it is not a MuxOpt profile";
  if (Size >= sizeof Header && Header.Version != Version)
    return "it is in the format of a later MuxOpt";
  if (Size < sizeof Header || Size < Header.Size)
    return "it is truncated";
  if (Size != Header.Size || Header.Checksum != getChecksum(File, Size))
    return "it is corrupt: its checksum is wrong";
  for (uint64_t At = sizeof Header; At != Size;) {
    UnitHeader Unit{};
    if (Size - At >= sizeof Unit)
      memcpy(&Unit, File + At, sizeof Unit);
    if (Unit.DescriptionBytes % 8 != 0 || getUnitBytes(Unit) > Size - At)
      return "it is corrupt: a unit is larger than the file";
    Visit(Unit, At);
    At += getUnitBytes(Unit);
  }
  return nullptr;
}

} // namespace muxopt::format

#endif // MUXOPT_PROFILE_FORMAT_H
