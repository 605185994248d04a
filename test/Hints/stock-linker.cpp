// In an LTO object, MUX_PREDICTABLE must not read as `!unpredictable` to a linker
// without the plugin, and must still reach one that has it.
// RUN: %cxx -O2 -fPIC -flto -I%inputs -c %s -o %t.o
// RUN: llvm-dis %t.o -o - | not grep '!unpredictable'
// RUN: %cxx -O2 -flto -shared %t.o -o %t.so
// RUN: llvm-objdump -d --no-show-raw-insn %t.so | %jumps %s

#include "Check.h"

// JUMPS choose >= 1
SUBJECT long choose(long X, long Y) {
  return MUX_PREDICTABLE(X > 3) ? Y * 3 : Y + 5;
}
