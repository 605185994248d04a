; RUN: %opt -passes=muxopt-expose-selects < %s | FileCheck %s

; The min tests `%a < %b`, the opposite of the comparison that is there.
; That one is a choice's, while the other may be a mask.
; CHECK: select i1 %ge, i32 %b, i32 %a, !muxopt.outcome [[ODDS:![0-9]+]]
; CHECK: select i1 %ge, i64 1, i64 0
; CHECK: zext i1 %secret
; CHECK: [[ODDS]] = !{double 7.500000e-01, double 1.250000e-01}
define void @f(ptr %p, i32 %b) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %p, i64 %i
  %a = load i32, ptr %at
  %ge = icmp sge i32 %a, %b, !annotation !1
  %min = call i32 @llvm.smin.i32(i32 %a, i32 %b), !muxopt.outcome !0
  store i32 %min, ptr %at
  %step = zext i1 %ge to i64
  %secret = icmp eq i32 %a, 7
  %more = zext i1 %secret to i64
  %steps = add i64 %step, %more
  %next = add i64 %i, %steps
  br label %loop
}

!0 = !{double 0.75, double 0.125}
!1 = !{!"muxopt.choice.condition"}
