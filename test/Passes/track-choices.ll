; RUN: %opt -passes='muxopt-track-choices,simplifycfg,instcombine' < %s | FileCheck %s

; CHECK-LABEL: @choice(
; CHECK: select {{.*}} !annotation [[CHOICE:![0-9]+]]
define i32 @choice(i32 %a, i32 %x, i32 %y) {
entry:
  %c = icmp sgt i32 %a, 3
  br i1 %c, label %arm, label %join
arm:
  br label %join
join:
  %r = phi i32 [ %x, %arm ], [ %y, %entry ]
  ret i32 %r
}

; A branch between constants is a mask, and so is the select that it ends up in.
; CHECK-LABEL: @mask(
; CHECK: select i1 %c, i32 %x, i32 0{{$}}
define i32 @mask(i32 %a, i32 %x) {
entry:
  %c = icmp sgt i32 %a, 3
  br i1 %c, label %arm, label %join
arm:
  br label %join
join:
  %m = phi i32 [ -1, %arm ], [ 0, %entry ]
  %r = and i32 %x, %m
  ret i32 %r
}

; CHECK: [[CHOICE]] = !{!"muxopt.choice"}
