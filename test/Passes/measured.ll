; A test states a profile as metadata, and each pass acts on it alone.
; RUN: %opt -passes=muxopt-if-convert < %s | FileCheck %s --check-prefix=FLAT
; RUN: %opt -passes='muxopt-configure<branch-on-masks>,muxopt-if-convert,muxopt-select-to-branch' < %s | FileCheck %s --check-prefixes=FLAT,BRANCH
; RUN: %opt -passes='muxopt-if-convert,muxopt-pin-selects,muxopt-finish' < %s | FileCheck %s --check-prefix=DONE --implicit-check-not='!muxopt'
; RUN: %opt -passes='print<muxopt-branch-plan>' -disable-output < %s 2>&1 | FileCheck %s --check-prefix=PLAN
; RUN: %opt -passes='muxopt-configure<branch-on-masks>,print<muxopt-select-plan>' -disable-output < %s 2>&1 | FileCheck %s --check-prefix=SELECTS

; FLAT-LABEL: @random(
; FLAT: select i1 %c, {{.*}} !muxopt.stays.flat
; DONE: select i1 %c, {{.*}} !unpredictable
; PLAN-LABEL: 'random'
; PLAN: flattened a branch because a jump would cost more than the work it saves
; PLAN-NEXT: the condition was measured: 50% true, 50% missed
; PLAN-NEXT: cycles: 13.6 as a branch, 2.5 flat
define void @random(i1 %c, ptr %p) {
  br i1 %c, label %arm, label %join, !muxopt.outcome !0
arm:
  store i32 1, ptr %p
  br label %join
join:
  ret void
}

; FLAT-LABEL: @regular(
; FLAT: br i1 %c
; PLAN-LABEL: 'regular'
; PLAN: kept a branch
define void @regular(i1 %c, ptr %p) {
  br i1 %c, label %arm, label %join, !muxopt.outcome !1
arm:
  store i32 1, ptr %p
  br label %join
join:
  ret void
}

; BRANCH-LABEL: @select(
; BRANCH: br i1
; BRANCH: udiv
; SELECTS-LABEL: 'select'
; SELECTS: made a branch because a jump skips work that is not needed
define i32 @select(i1 %c, i32 %x) {
  %q = udiv i32 1000, %x
  %s = select i1 %c, i32 %q, i32 0, !muxopt.outcome !1
  ret i32 %s
}

!0 = !{double 0.5, double 0.5}
!1 = !{double 0.5, double 0.0}
