; RUN: %opt -passes='print<muxopt-branch-plan>' -disable-output < %s 2>&1 | FileCheck %s
; RUN: %opt -passes='muxopt-configure<frontend-bound>,print<muxopt-branch-plan>' -disable-output < %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=MODEL

; Front-end-bound code has rates of its own.
; CHECK-LABEL: 'once'
; CHECK: flattened a branch
; CHECK-NEXT: the condition orders scrambled values
; MODEL-LABEL: 'once'
; MODEL: kept a branch
; MODEL-NEXT: the condition compares two values: 50% true, 15% missed
define i32 @once(i32 %range, i32 %odds, i32 %code) {
entry:
  %cut = mul i32 %range, %odds
  %c = icmp ult i32 %cut, %code
  br i1 %c, label %arm, label %join
arm:
  %rest = sub i32 %range, %cut
  br label %join
join:
  %r = phi i32 [ %rest, %arm ], [ %cut, %entry ]
  ret i32 %r
}

; The second branch would take over the misses of the first.
; CHECK-LABEL: 'twice'
; CHECK-NEXT: label %arm
; CHECK-NEXT: kept a branch
; CHECK-NEXT: the condition is tested again
define i32 @twice(i32 %range, i32 %odds, i32 %code) {
entry:
  %cut = mul i32 %range, %odds
  %c = icmp ult i32 %cut, %code
  br i1 %c, label %arm, label %join
arm:
  %rest = sub i32 %range, %cut
  br label %join
join:
  %r = phi i32 [ %rest, %arm ], [ %cut, %entry ]
  br i1 %c, label %call, label %exit
call:
  call void @use(i32 %r)
  br label %exit
exit:
  ret i32 %r
}

; Weights give the odds, and the prior says how often the rarer side is missed.
; CHECK-LABEL: 'weighted'
; CHECK: the condition has branch weights: 50% true, 4{{.}}% missed
define i32 @weighted(i32 %range, i32 %odds, i32 %code) {
entry:
  %cut = mul i32 %range, %odds
  %c = icmp ult i32 %cut, %code
  br i1 %c, label %arm, label %join, !prof !{!"branch_weights", i32 9, i32 9}
arm:
  %rest = sub i32 %range, %cut
  br label %join
join:
  %r = phi i32 [ %rest, %arm ], [ %cut, %entry ]
  ret i32 %r
}

declare void @use(i32)
