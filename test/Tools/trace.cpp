// RUN: %fresh && echo '[]' > compile_commands.json && cp %s "my müx.cpp"
// DEFINE: %{trace} = muxopt trace "my müx.cpp"
//
// RUN: %{trace} byRef --stock -- -mapx-features=cf | FileCheck %s --check-prefix=REF --implicit-check-not=Pass
// REF: SimplifyCFGPass, run 2 of 8
// REF-NEXT: line 49: branch -> select
// REF-NEXT: - br i1
// REF-NEXT: + %cond = select
// REF: X86CmovConversion
// REF-NEXT: cmov -> branch
// REF: It ends with: branch
//
// RUN: %{trace} _Z5byPtrP1S byRef --stock -- -mapx-features=cf | FileCheck %s --check-prefix=BOTH
// BOTH: They part ways at SimplifyCFGPass, run 2 of 8: _Z5byPtrP1S has branch, byRef has select
// BOTH-NEXT: SimplifyCFGPass, run 8 of 8: _Z5byPtrP1S has masked load
// BOTH: X86CmovConversion
//
// RUN: %{trace} 'byPtr(S*)' | FileCheck %s --check-prefix=PLUGIN
// PLUGIN: IfConvertPass
// PLUGIN-NEXT: branch -> select
// PLUGIN: It ends with: cmov
//
// RUN: %{trace} 'inner::pick(char, char, char)' --stock | grep 'hint is lost'
// RUN: not %{trace} byRf 2>&1 | grep -A1 'the closest are' | grep byRef
// RUN: not %{trace} pick 2>&1 | grep 'fits several'
// RUN: not muxopt trace missing.c f 2>&1 | grep 'No such file'
//
// IR and C:
// RUN: clang++ -O2 -g -Xclang -disable-llvm-passes -S -emit-llvm %s -o mux.ll && muxopt trace mux.ll byRef | grep 'It ends with: cmov'
// RUN: muxopt trace %inputs/counted.c counted | grep 'It ends with: branch'
//
// Flags come from the database, and those after `--` win.
// RUN: echo '[{"directory": "%t", "file": "my müx.cpp", "command":' > compile_commands.json
// RUN: echo '"ccache c++ -mapx-features=cf -flto -MD -MF x.d -o x.o -c \"my müx.cpp\""}]' >> compile_commands.json
// RUN: %{trace} byPtr | grep 'It ends with: cfcmov' && test ! -e x.o && test ! -e x.d
// RUN: %{trace} byPtr -- -mno-apx-features=cf | grep 'It ends with: cmov'

struct S {
  int A, B, C, D;
};

namespace inner {
char pick(char C, char X, char Y) { return __builtin_unpredictable(C) ? X : Y; }
int pick(int X) { return X; }
} // namespace inner

void byPtr(S *P) { P->B = P->A ? P->C : 0; }

void byRef(S &R) { R.B = R.A ? R.C : 0; }
