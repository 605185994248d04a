; RUN: %opt -passes='muxopt<profile-generate>,verify' < %s | FileCheck %s --check-prefix=TRAIN
; RUN: %opt -passes='muxopt<stress=branch>,verify' < %s | FileCheck %s --check-prefix=BRANCH
; RUN: %opt -passes='muxopt<policy=branchless>,verify' < %s | FileCheck %s --check-prefix=FLAT

declare void @llvm.experimental.deoptimize.isVoid(...)

; Nothing may come between this call and its return.
; TRAIN-LABEL: @deoptimizes(
; TRAIN: call void (...) @llvm.experimental.deoptimize
; TRAIN-NEXT: ret void
define void @deoptimizes(i1 %c) {
  br i1 %c, label %leave, label %done
leave:
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"() ]
  ret void
done:
  ret void
}

; The store may be longer than 16 bytes, so the load stays above it.
; BRANCH-LABEL: @scalable_store(
; BRANCH: load i64
; BRANCH: store <vscale
define i64 @scalable_store(ptr %p, i1 %c, i64 %d) {
  %q = getelementptr i8, ptr %p, i64 16
  %v = load i64, ptr %q
  store <vscale x 2 x i64> zeroinitializer, ptr %p
  %s = select i1 %c, i64 %v, i64 %d
  ret i64 %s
}

; No scratch slot is sure to hold it.
; FLAT-LABEL: @scalable_arm(
; FLAT: br i1
define void @scalable_arm(ptr %p, i1 %c) {
  br i1 %c, label %arm, label %join
arm:
  store <vscale x 2 x i64> zeroinitializer, ptr %p
  br label %join
join:
  ret void
}

; The step of the running value is also the condition that guards the store.
; FLAT-LABEL: @step_is_condition(
; FLAT: %step = or i1 %any, %large
; FLAT: mux.scratch
define i1 @step_is_condition(ptr %a, ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %any = phi i1 [ false, %entry ], [ %result, %join ]
  %at = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %at
  %positive = icmp sgt i32 %v, 0
  br i1 %positive, label %arm, label %join
arm:
  %large = icmp sgt i32 %v, 100
  %step = or i1 %any, %large
  br i1 %step, label %write, label %written
write:
  store i32 %v, ptr %p
  br label %written
written:
  br label %join
join:
  %result = phi i1 [ %step, %written ], [ %any, %loop ]
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i1 %result
}
