; A stress mode plans segments of any size. Slices are random, so the checks
; leave their order open.
; RUN: %opt -passes='print<muxopt-idle-plan>' -muxopt-stress=random -disable-output < %s 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=untracked --implicit-check-not=barrier --implicit-check-not='segment of'

@perThread = thread_local global i32 0

declare void @call()
declare i64 @muxopt.index(i64, i64)

; CHECK-LABEL: 'branches'
; CHECK: segment of 9 instructions
; CHECK-NEXT: ends before ret void
; CHECK-NEXT: slice of work
; CHECK-DAG: store i32 1, ptr %a
; CHECK-DAG: store i32 %v, ptr %b
define void @branches(ptr %p) {
entry:
  %a = getelementptr i8, ptr %p, i64 4
  %b = getelementptr i8, ptr %p, i64 8
  %x = load i32, ptr %p
  %c = icmp eq i32 %x, 0
  br i1 %c, label %then, label %join
then:
  store i32 1, ptr %a
  br label %join
join:
  %v = phi i32 [ 0, %then ], [ %x, %entry ]
  store i32 %v, ptr %b
  ret void
}

; CHECK-LABEL: 'opaque'
; CHECK: barrier call void @call()
; CHECK: barrier store volatile
; CHECK: barrier %atomic = load atomic
; CHECK: barrier fence
; CHECK: barrier store i32 0, ptr @perThread
; CHECK: barrier store i8 0, ptr %anywhere
define void @opaque(ptr %p, i64 %i) {
  %anywhere = getelementptr i8, ptr %p, i64 %i
  call void @call()
  store volatile i32 0, ptr %p
  %atomic = load atomic i32, ptr %p acquire, align 4
  fence seq_cst
  store i32 0, ptr @perThread
  store i8 0, ptr %anywhere
  ret void
}

; The division stays with the select that keeps it from trapping.
; CHECK-LABEL: 'floats'
; CHECK: barrier %q = fdiv
; CHECK: barrier %c = icmp
; CHECK: barrier %r = select
; CHECK: barrier store double %r
define void @floats(ptr %p, double %x, i32 %k) {
  %q = fdiv double 1.0, %x
  %c = icmp ne i32 %k, 0
  %r = select i1 %c, double %q, double 0.0
  store double %r, ptr %p
  ret void
}

; CHECK-LABEL: 'arrays'
; CHECK: segment of
; CHECK-DAG: untracked %large = load
; CHECK-DAG: untracked %unknown = load
define void @arrays(ptr %p, i64 %i) {
  %few = call i64 @muxopt.index(i64 %i, i64 4)
  %a = getelementptr i32, ptr %p, i64 %few
  %small = load i32, ptr %a
  %many = call i64 @muxopt.index(i64 %i, i64 1000000)
  %b = getelementptr i32, ptr %p, i64 %many
  %large = load i32, ptr %b
  %c = getelementptr i32, ptr %p, i64 %i
  %unknown = load i32, ptr %c
  ret void
}

; Only `%long` is known to reach as far as the index can.
; CHECK-LABEL: 'estimates'
; CHECK: segment of
; CHECK: untracked %x = load
define void @estimates(ptr %short, ptr %long, i4 %n) {
  %i = zext i4 %n to i64
  %a = getelementptr i8, ptr %short, i64 %i
  %x = load i8, ptr %a
  %b = getelementptr i8, ptr %long, i64 %i
  %y = load i8, ptr %b
  %last = getelementptr i8, ptr %long, i64 15
  store i8 0, ptr %last
  ret void
}

; CHECK-LABEL: 'maybeNull'
; CHECK: segment of
; CHECK: untracked store i32 0, ptr %p
define void @maybeNull(ptr %p, i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  store i32 0, ptr %p
  br label %join
join:
  ret void
}

; The runtime would have to read `%p` to find `%field`.
; CHECK-LABEL: 'fieldOfMaybeNull'
define void @fieldOfMaybeNull(ptr %p, i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  %field = load ptr, ptr %p
  store i32 0, ptr %field
  br label %join
join:
  ret void
}

; `%old` is not the pointer that the field holds now.
; CHECK-LABEL: 'staleField'
; CHECK: barrier store i32 0, ptr %old
; CHECK: barrier call void @call()
define void @staleField(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %old = phi ptr [ %q, %entry ], [ %new, %loop ]
  %new = load ptr, ptr %p
  store i32 0, ptr %old
  call void @call()
  br label %loop
}

declare i32 @setjmp(ptr) returns_twice

; CHECK-LABEL: 'returnsTwice'
define void @returnsTwice(ptr %p) {
  %r = call i32 @setjmp(ptr %p)
  %x = load i32, ptr %p
  store i32 %x, ptr %p
  ret void
}
