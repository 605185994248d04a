; RUN: %opt -passes='muxopt<policy=branchless>' < %s | FileCheck %s

declare void @effect()
declare void @other()

; Flags that held only in the arm are dropped.
; CHECK-LABEL: @triangle(
; CHECK-NOT: br
; CHECK: %y = add i32 %x, 1
; CHECK-NEXT: select i1 %c, i32 %y, i32 %x, !unpredictable
; CHECK-NEXT: ret
define i32 @triangle(i1 %c, i32 %x) {
  br i1 %c, label %arm, label %join
arm:
  %y = add nsw i32 %x, 1
  br label %join
join:
  %r = phi i32 [ %y, %arm ], [ %x, %0 ]
  ret i32 %r
}

; The inner condition may be poison, so it joins the guard through a select.
; CHECK-LABEL: @nested(
; CHECK: [[PATH:%.*]] = select i1 %c, i1 %d, i1 false
; CHECK: [[PTR:%.*]] = select i1 [[PATH]], ptr %p, ptr @muxopt.zeros
; CHECK: load i32, ptr [[PTR]]
; CHECK-NOT: br
define i32 @nested(i1 %c, i1 %d, ptr %p, i32 %x) {
  br i1 %c, label %outer, label %join
outer:
  br i1 %d, label %inner, label %join
inner:
  %v = load i32, ptr %p
  br label %join
join:
  %r = phi i32 [ %v, %inner ], [ 7, %outer ], [ %x, %0 ]
  ret i32 %r
}

; Two tests in front of a call become one, which is not split again.
; CHECK-LABEL: @and_chain(
; CHECK: [[BOTH:%.*]] = select i1 %c, i1 %d, i1 false
; CHECK-NEXT: br i1 [[BOTH]], label %call, label %exit, !unpredictable
define void @and_chain(i1 %c, i1 %d) {
  br i1 %c, label %second, label %exit
second:
  br i1 %d, label %call, label %exit
call:
  call void @effect()
  br label %exit
exit:
  ret void
}

; A search step: the arm behind the second test has to run early too.
; CHECK-LABEL: @three_way(
; CHECK-COUNT-1: br i1
; CHECK-NOT: br i1
define i32 @three_way(i32 %x, i32 %y) {
  %less = icmp slt i32 %x, %y
  br i1 %less, label %left, label %second
second:
  %more = icmp sgt i32 %x, %y
  br i1 %more, label %right, label %found
left:
  br label %join
right:
  %z = add i32 %x, 1
  br label %join
join:
  %r = phi i32 [ %y, %left ], [ %z, %right ]
  call void @effect()
  ret i32 %r
found:
  call void @other()
  ret i32 0
}

; Both arms test, and share their targets.
; CHECK-LABEL: @crossed(
; CHECK: select i1 %c, i1 %d, i1
; CHECK-NEXT: br i1
; CHECK-NOT: br i1
define void @crossed(i1 %c, i1 %d, i1 %e) {
  br i1 %c, label %a, label %b
a:
  br i1 %d, label %call, label %exit
b:
  br i1 %e, label %exit, label %call
call:
  call void @effect()
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @small_switch(
; CHECK-NOT: switch i32
; CHECK-COUNT-2: select
; CHECK-NEXT: ret
define i32 @small_switch(i32 %op, i32 %x) {
  switch i32 %op, label %join [ i32 1, label %a  i32 4, label %a  i32 9, label %b ]
a:
  %y = mul i32 %x, 3
  br label %join
b:
  br label %join
join:
  %r = phi i32 [ %y, %a ], [ 5, %b ], [ %x, %0 ]
  ret i32 %r
}

; CHECK-LABEL: @division(
; CHECK: [[SAFE:%.*]] = select i1 %c, i32 %y, i32 1
; CHECK-NEXT: sdiv i32 %x, [[SAFE]]
define i32 @division(i1 %c, i32 %x, i32 %y) {
  br i1 %c, label %arm, label %join
arm:
  %q = sdiv i32 %x, %y
  br label %join
join:
  %r = phi i32 [ %q, %arm ], [ %x, %0 ]
  ret i32 %r
}

; A running total waits for one addition, not for a select as well.
; CHECK-LABEL: @total(
; CHECK: [[STEP:%.*]] = select i1 %c, i32 %x, i32 0
; CHECK-NEXT: add i32 %sum, [[STEP]]
define i32 @total(ptr %p, i32 %n) {
  br label %loop
loop:
  %i = phi i32 [ 0, %0 ], [ %next, %join ]
  %sum = phi i32 [ 0, %0 ], [ %r, %join ]
  %x = load i32, ptr %p
  %c = icmp slt i32 %x, %i
  br i1 %c, label %arm, label %join
arm:
  %more = add nsw i32 %sum, %x
  br label %join
join:
  %r = phi i32 [ %more, %arm ], [ %sum, %loop ]
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %r
}
