; Calls and copies that every arm makes become one.
; RUN: %opt -passes='muxopt<policy=branchless>,verify' < %s | FileCheck %s
; RUN: %opt -passes='print<muxopt-branch-plan>' -disable-output < %s 2>&1 | FileCheck %s --check-prefix=GUESS
; GUESS-LABEL: Function 'arguments':
; GUESS: kept a branch because calls are not merged on a guess

declare i32 @put(ptr, i32)
declare i32 @get(ptr, i32)
declare i32 @may_not_return(i32) memory(none)
@out = external global [128 x i8]

; What holds for only one call is dropped.
; CHECK-LABEL: @arguments(
; CHECK: [[V:%.*]] = select i1 %c, i32 %x, i32 2
; CHECK-NEXT: = call i32 @put(ptr %p, i32 [[V]])
; CHECK-NEXT: ret void
define void @arguments(i1 %c, ptr %p, ptr %q, i32 %x) {
  br i1 %c, label %one, label %other
one:
  tail call i32 @put(ptr nonnull %p, i32 %x)
  br label %join
other:
  call i32 @put(ptr %p, i32 2)
  br label %join
join:
  ret void
}

; What the arms do stays on its side of the call, and is guarded.
; CHECK-LABEL: @around(
; CHECK: [[TO:%.*]] = select i1 %c, ptr %mux.scratch, ptr %q
; CHECK-NEXT: store i32 %x, ptr [[TO]]
; CHECK: %a = call i32 @put(
; CHECK-NEXT: [[FROM:%.*]] = select i1 %c, ptr %q, ptr @muxopt.zeros
; CHECK-NEXT: %seen = load i32, ptr [[FROM]]
; CHECK: %tripled = mul i32 %a, 3
; CHECK-NOT: call
define i32 @around(i1 %c, ptr %p, ptr %q, i32 %x) {
  br i1 %c, label %one, label %other
one:
  %a = call i32 @put(ptr %p, i32 1)
  %seen = load i32, ptr %q
  %sum = add i32 %a, %seen
  br label %join
other:
  store i32 %x, ptr %q
  %b = call i32 @put(ptr %q, i32 1)
  %tripled = mul i32 %b, 3
  br label %join
join:
  %r = phi i32 [ %sum, %one ], [ %tripled, %other ]
  ret i32 %r
}

; A copy of any size needs no guard.
; CHECK-LABEL: @large_copy(
; CHECK: [[FROM:%.*]] = select i1 %c, ptr %p, ptr %q
; CHECK-NEXT: call void @llvm.memcpy.p0.p0.i64(ptr @out, ptr align 4 [[FROM]], i64 128, i1 false)
; CHECK-NEXT: ret void
define void @large_copy(i1 %c, ptr %p, ptr %q, i32 %x) {
  br i1 %c, label %one, label %other
one:
  call void @llvm.memcpy.p0.p0.i64(ptr @out, ptr align 8 %p, i64 128, i1 false)
  br label %join
other:
  call void @llvm.memcpy.p0.p0.i64(ptr @out, ptr align 4 %q, i64 128, i1 false)
  br label %join
join:
  ret void
}

; Several are merged in order.
; CHECK-LABEL: @two_calls(
; CHECK-NOT: br
; CHECK: @get(
; CHECK: @put(
; CHECK-NOT: call
define void @two_calls(i1 %c, ptr %p, ptr %q, i32 %x) {
  br i1 %c, label %one, label %other
one:
  %a = call i32 @get(ptr %p, i32 1)
  call i32 @put(ptr %q, i32 %a)
  br label %join
other:
  %b = call i32 @get(ptr %q, i32 1)
  call i32 @put(ptr %p, i32 %b)
  br label %join
join:
  ret void
}

; Stores are not merged past a call, even one that reads no memory.
; CHECK-LABEL: @store_before_call(
; CHECK-COUNT-2: store
; CHECK: @may_not_return(
define void @store_before_call(i1 %c, ptr %p, ptr %q, i32 %x) {
  br i1 %c, label %one, label %other
one:
  store i32 1, ptr %p
  call i32 @may_not_return(i32 1)
  br label %join
other:
  store i32 2, ptr %p
  call i32 @may_not_return(i32 2)
  br label %join
join:
  ret void
}

; A direct call does not become indirect.
; CHECK-LABEL: @other_callee(
; CHECK: br i1 %c
define void @other_callee(i1 %c, ptr %p, ptr %q, i32 %x) {
  br i1 %c, label %one, label %other
one:
  call i32 @put(ptr %p, i32 1)
  br label %join
other:
  call i32 @get(ptr %p, i32 1)
  br label %join
join:
  ret void
}

; Each call needs its like in the other arm.
; CHECK-LABEL: @one_more(
; CHECK: br i1 %c
define void @one_more(i1 %c, ptr %p, ptr %q, i32 %x) {
  br i1 %c, label %one, label %other
one:
  call i32 @put(ptr %p, i32 1)
  br label %join
other:
  call i32 @put(ptr %p, i32 2)
  call i32 @put(ptr %p, i32 3)
  br label %join
join:
  ret void
}

; A constant length stays one.
; CHECK-LABEL: @other_length(
; CHECK: br i1 %c
define void @other_length(i1 %c, ptr %p, ptr %q, i32 %x) {
  br i1 %c, label %one, label %other
one:
  call void @llvm.memcpy.p0.p0.i64(ptr @out, ptr align 8 %p, i64 128, i1 false)
  br label %join
other:
  call void @llvm.memcpy.p0.p0.i64(ptr @out, ptr align 8 %q, i64 96, i1 false)
  br label %join
join:
  ret void
}

; Both must pass their arguments in one way.
; CHECK-LABEL: @other_convention(
; CHECK: br i1 %c
define void @other_convention(i1 %c, ptr %p, ptr %q, i32 %x) {
  br i1 %c, label %one, label %other
one:
  call i32 @put(ptr byval(i64) %p, i32 1)
  br label %join
other:
  call i32 @put(ptr %q, i32 1)
  br label %join
join:
  ret void
}

; What a call cannot do may be the proof for a load after it.
; CHECK-LABEL: @only_one_may_free(
; CHECK: br i1 %c
define void @only_one_may_free(i1 %c, ptr %p, ptr %q, i32 %x) {
  br i1 %c, label %one, label %other
one:
  call i32 @put(ptr %p, i32 1) nofree nosync
  br label %join
other:
  call i32 @put(ptr %q, i32 1)
  br label %join
join:
  ret void
}

; The source may forbid it.
; CHECK-LABEL: @no_merge(
; CHECK: br i1 %c
define void @no_merge(i1 %c, ptr %p, ptr %q, i32 %x) {
  br i1 %c, label %one, label %other
one:
  call i32 @put(ptr %p, i32 1) nomerge
  br label %join
other:
  call i32 @put(ptr %q, i32 1) nomerge
  br label %join
join:
  ret void
}

; A merged call is still a call to the mux around it.
; CHECK-LABEL: @nested(
; CHECK: br i1 %c
; CHECK: select i1 %d, i32 1, i32 2
; CHECK-NEXT: call i32 @put(
define void @nested(i1 %c, i1 %d, ptr %p) {
  br i1 %c, label %inner, label %join
inner:
  br i1 %d, label %one, label %other
one:
  call i32 @put(ptr %p, i32 1)
  br label %join
other:
  call i32 @put(ptr %p, i32 2)
  br label %join
join:
  ret void
}

; One call is a tail call, and the merged one would not be.
; CHECK-LABEL: @tail_call(
; CHECK: br i1 %c
define i32 @tail_call(i1 %c, ptr %p, i32 %x) {
  br i1 %c, label %one, label %other
one:
  %a = tail call i32 @put(ptr %p, i32 %x)
  br label %join
other:
  %b = tail call i32 @put(ptr %p, i32 2)
  %more = add i32 %b, 1
  br label %join
join:
  %r = phi i32 [ %a, %one ], [ %more, %other ]
  ret i32 %r
}
