; RUN: %opt -passes=muxopt-expose-gates < %s | FileCheck %s
; RUN: %opt -passes='muxopt-configure<branch-on-masks>,muxopt-expose-gates,muxopt-select-to-branch' < %s | FileCheck %s --check-prefix=BRANCH
; A select that does not become a branch is taken out again.
; RUN: %opt -passes=muxopt-expose-gates,muxopt-select-to-branch < %s | not grep -E 'select|icmp'

; CHECK-LABEL: @predictable(
; CHECK: [[HOLDS:%.*]] = icmp eq i8 %g, 0
; CHECK: select i1 [[HOLDS]], i8 0, i8 %r, !muxopt.outcome {{.*}}, !muxopt.tentative
; BRANCH-LABEL: @predictable(
; BRANCH: br i1
; BRANCH: udiv
define i8 @predictable(ptr %p, i8 %x) {
  %g = load i8, ptr %p, !muxopt.dominant.value !0
  %q = udiv i8 200, %x
  %r = and i8 %q, %g
  ret i8 %r
}

; CHECK-LABEL: @random(
; CHECK-NOT: select
; CHECK: ret
define i8 @random(ptr %p, i8 %x) {
  %g = load i8, ptr %p, !muxopt.dominant.value !1
  %q = udiv i8 200, %x
  %r = and i8 %q, %g
  ret i8 %r
}

!0 = !{double 0.9, double 0.01, i8 0}
!1 = !{double 0.5, double 0.5, i8 0}
