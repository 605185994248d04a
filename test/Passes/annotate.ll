; A profile goes onto the IR as metadata, weights and entry counts.
; RUN: %fresh && %opt -passes='function(muxopt-number-sites),muxopt-instrument' -muxopt-profile-values %s -o train.ll
; RUN: clang -O1 -w train.ll %build/lib/libMuxOptRuntime.a -o train && ./train
; RUN: %opt -passes='muxopt-annotate<profile-use=default.muxprof>' -muxopt-profile-values %s | FileCheck %s
; RUN: %opt -passes='print<muxopt-sites>' -muxopt-profile-values -disable-output %s 2>&1 | FileCheck %s --check-prefix=SITES

target triple = "x86_64-linux-gnu"
@idle = global i8 0
@sink = global i8 0

; CHECK: @unused({{.*}} !prof [[NEVER:![0-9]+]]
define i32 @unused(i1 %c, i32 %x) {
  %s = select i1 %c, i32 %x, i32 0
  ret i32 %s
}

; CHECK: @main() {{.*}} !prof [[ONCE:![0-9]+]]
; CHECK: load i8, {{.*}} !muxopt.dominant.value [[ZERO:![0-9]+]]
; CHECK: %first = select {{.*}} !muxopt.outcome [[QUARTER:![0-9]+]]
; CHECK: %second = select {{.*}} !muxopt.outcome [[QUARTER]]
; CHECK: br i1 {{.*}} !prof {{.*}} !muxopt.outcome
; CHECK-DAG: [[NEVER]] = !{!"synthetic_function_entry_count", i64 0}
; CHECK-DAG: [[ONCE]] = !{!"synthetic_function_entry_count", i64 1}
; CHECK-DAG: [[ZERO]] = !{double 1.000000e+00, double 0.000000e+00, i8 0}
; CHECK-DAG: [[QUARTER]] = !{double 2.500000e-01,
; SITES-LABEL: 'main'
; SITES-NEXT: value 0x{{.*}} %v = load
; SITES-NEXT: select 0x{{.*}} %first = select
; SITES-NEXT: branch 0x{{.*}} br i1
define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = load i8, ptr @idle
  %c = icmp ult i32 %i, 256
  %first = select i1 %c, i8 %v, i8 1
  %second = select i1 %c, i8 2, i8 %first
  store i8 %second, ptr @sink
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, 1024
  br i1 %again, label %loop, label %exit
exit:
  ret i32 0
}
