; A select between constants is a mask, unless an address gives it away.
; RUN: %opt -passes='muxopt<stress=branch>' < %s | FileCheck %s

; The next load shows which way it went.
; CHECK-LABEL: @stride(
; CHECK: %width = phi
define i64 @stride(ptr %text, i64 %n) "muxopt-tracked" {
entry:
  br label %loop
loop:
  %at = phi i64 [ 0, %entry ], [ %next, %loop ]
  %count = phi i64 [ 0, %entry ], [ %more, %loop ]
  %p = getelementptr i8, ptr %text, i64 %at
  %lead = load i8, ptr %p
  %c = icmp ult i8 %lead, -16
  %width = select i1 %c, i64 3, i64 4
  %next = add i64 %at, %width
  %more = add i64 %count, 1
  %done = icmp uge i64 %more, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %next
}

; No address depends on this one.
; CHECK-LABEL: @sum(
; CHECK: %width = select
define i64 @sum(ptr %text, i64 %n) "muxopt-tracked" {
entry:
  br label %loop
loop:
  %at = phi i64 [ 0, %entry ], [ %next, %loop ]
  %count = phi i64 [ 0, %entry ], [ %more, %loop ]
  %p = getelementptr i8, ptr %text, i64 %count
  %lead = load i8, ptr %p
  %c = icmp ult i8 %lead, -16
  %width = select i1 %c, i64 3, i64 4
  %next = add i64 %at, %width
  %more = add i64 %count, 1
  %done = icmp uge i64 %more, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %next
}

; A step of zero is how a loop is written to have no branch.
; CHECK-LABEL: @filter(
; CHECK: %width = select
define i64 @filter(ptr %text, i64 %n) "muxopt-tracked" {
entry:
  br label %loop
loop:
  %at = phi i64 [ 0, %entry ], [ %next, %loop ]
  %count = phi i64 [ 0, %entry ], [ %more, %loop ]
  %p = getelementptr i8, ptr %text, i64 %at
  %lead = load i8, ptr %p
  %c = icmp ult i8 %lead, -16
  %width = select i1 %c, i64 1, i64 0
  %next = add i64 %at, %width
  %more = add i64 %count, 1
  %done = icmp uge i64 %more, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %next
}
