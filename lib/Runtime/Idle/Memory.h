//===- Memory.h - Questions about the process's memory --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_LIB_RUNTIME_IDLE_MEMORY_H
#define MUXOPT_LIB_RUNTIME_IDLE_MEMORY_H

#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <link.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace muxopt::idle {

inline constexpr uintptr_t PageBytes = 4096;

/// A fixed number of zeroed items. It is empty if memory has run out.
template <typename T> class Array {
public:
  Array() = default;
  Array(const Array &) = delete;
  Array &operator=(const Array &) = delete;
  ~Array() { clear(); }

  bool allocate(size_t NewCount) {
    constexpr size_t Alignment = 64;
    const size_t Bytes = (NewCount * sizeof(T) / Alignment + 1) * Alignment;
    clear();
    Items = static_cast<T *>(aligned_alloc(Alignment, Bytes));
    Count = Items ? NewCount : 0;
    return Items && memset(static_cast<void *>(Items), 0, Bytes);
  }

  T *begin() const { return Items; }
  T *end() const { return Items + Count; }
  size_t size() const { return Count; }
  T &operator[](size_t Index) const { return Items[Index]; }

private:
  void clear() {
    for (T &Item : *this)
      Item.~T();
    free(static_cast<void *>(Items));
  }

  T *Items = nullptr;
  size_t Count = 0;
};

/// The program must not see errno change in code that makes no call.
class KeepErrno {
public:
  KeepErrno() = default;
  KeepErrno(const KeepErrno &) = delete;
  KeepErrno &operator=(const KeepErrno &) = delete;
  ~KeepErrno() { errno = Saved; }

private:
  const int Saved = errno;
};

/// Whether a load from the page of \p Address would not fault.
inline bool isReadable(uintptr_t Address) {
  // The kernel reads the set of signals before it rejects the operation.
  auto Probe = [](uintptr_t Page) {
    return syscall(SYS_rt_sigprocmask, -1, Page, nullptr, sizeof(uint64_t))
               ? errno
               : 0;
  };
  // An emulator may reject it first, even for the last page, which is never
  // readable.
  return Address >= PageBytes && Probe(Address & -PageBytes) == EINVAL &&
         Probe(-PageBytes) == EFAULT;
}

enum class Storage : uint8_t { Other, Static, Constant };

/// Whether the bytes from \p Begin up to \p End lie in the image of the program
/// or of one library, and whether they are among its constants.
inline Storage getStorage(uintptr_t Begin, uintptr_t End) {
  const uintptr_t Bounds[] = {Begin, End};
  return static_cast<Storage>(dl_iterate_phdr(
      [](dl_phdr_info *Object, size_t, void *Data) {
        const auto *Bounds = static_cast<const uintptr_t *>(Data);
        bool HasBegin = false, HasEnd = false;
        for (const Elf64_Phdr *Part = Object->dlpi_phdr;
             Part != Object->dlpi_phdr + Object->dlpi_phnum; ++Part) {
          if (Part->p_type != PT_LOAD)
            continue;
          const uintptr_t Start = Object->dlpi_addr + Part->p_vaddr,
                          Stop = Start + Part->p_memsz;
          if (!(Part->p_flags & PF_W) && Bounds[0] >= Start &&
              Bounds[1] <= Stop)
            return static_cast<int>(Storage::Constant);
          HasBegin |= Bounds[0] >= (Start & -PageBytes);
          HasEnd |= Bounds[1] <= ((Stop + PageBytes - 1) & -PageBytes);
        }
        return static_cast<int>(HasBegin && HasEnd ? Storage::Static
                                                   : Storage::Other);
      },
      const_cast<uintptr_t *>(Bounds)));
}

} // namespace muxopt::idle

#endif // MUXOPT_LIB_RUNTIME_IDLE_MEMORY_H
