; A pass that runs alone copes with unreachable code, even in a claimed function.
; RUN: for Pass in guard-floats split-loads carry-loads load-fields if-convert select-to-branch; do \
; RUN:   %opt -passes="muxopt-configure<stress=random>,muxopt-$Pass,verify" < %s | FileCheck %s || exit 1; done
; CHECK: @f(
; CHECK-NOT: dead

; No analysis outlives another that it rests on, or the options that it read.
; RUN: %opt -passes='muxopt-if-convert,require<muxopt-branch-plan>,invalidate<loops>,require<muxopt-branch-plan>,muxopt-configure,require<muxopt-branch-plan>' \
; RUN:   -debug-pass-manager -disable-output < %s 2>&1 | FileCheck %s --check-prefix=STALE
; STALE: InvalidateAnalysisPass
; STALE: Running analysis: {{.*}}BranchPlan
; STALE: Running pass: {{.*}}ConfigurePass
; STALE: Running analysis: {{.*}}BranchPlan

define float @f(i1 %c, float %x, ptr %p) "muxopt-owner"="muxopt" {
entry:
  %quotient = fdiv float 1.0, %x
  br i1 %c, label %arm, label %join
arm:
  store volatile i32 0, ptr %p
  br label %join
dead:
  %at = getelementptr i8, ptr %at, i64 1
  %word = load i32, ptr %at
  %sum = fadd float %quotient, %sum
  br label %join
join:
  %r = phi float [ %quotient, %arm ], [ 0.0, %entry ], [ %sum, %dead ]
  ret float %r
}
