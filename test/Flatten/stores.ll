; RUN: %opt -passes='muxopt<policy=branchless>' < %s | FileCheck %s
; RUN: %opt -passes='muxopt<policy=branchless>' -mattr=+cf < %s | FileCheck %s --check-prefix=CF
; RUN: %opt -passes=muxopt < %s | FileCheck %s --check-prefix=AUTO

declare void @harmless() nofree nosync

; Having been read does not make the bytes ours to write.
; CHECK-LABEL: @redirected(
; CHECK: [[PTR:%.*]] = select i1 %c, ptr %p, ptr %mux.scratch
; CHECK-NEXT: store i32 1, ptr [[PTR]]
; CF-LABEL: @redirected(
; CF: @llvm.masked.store.v1i32
; AUTO-LABEL: @redirected(
; AUTO: br i1 %c
define void @redirected(i1 %c, ptr dereferenceable(4) %p) {
head:
  %v = load i32, ptr %p
  br i1 %c, label %arm, label %join
arm:
  store i32 1, ptr %p
  br label %join
join:
  ret void
}

; CHECK-LABEL: @written_before(
; CHECK-NOT: scratch
; CHECK: [[V:%.*]] = select i1 %c, i32 1, i32
; CHECK-NEXT: store i32 [[V]], ptr %p
; AUTO-LABEL: @written_before(
; AUTO-NOT: br
; AUTO: ret
define void @written_before(i1 %c, ptr %p) {
head:
  store i32 0, ptr %p
  br i1 %c, label %arm, label %join
arm:
  store i32 1, ptr %p
  br label %join
join:
  ret void
}

; CHECK-LABEL: @written_before_call(
; CHECK: [[PTR:%.*]] = select i1 %c, ptr %p, ptr %mux.scratch
; CHECK-NEXT: store i32 1, ptr [[PTR]]
define void @written_before_call(i1 %c, ptr %p) {
head:
  store i32 0, ptr %p
  call void @harmless()
  br i1 %c, label %arm, label %join
arm:
  store i32 1, ptr %p
  br label %join
join:
  ret void
}

; CHECK-LABEL: @same_address(
; CHECK: [[V:%.*]] = select i1 {{.*}}
; CHECK-NEXT: store i32 [[V]], ptr %p
; CHECK-NEXT: ret
define void @same_address(i1 %c, ptr %p) {
head:
  br i1 %c, label %arm, label %other
arm:
  store i32 1, ptr %p
  br label %join
other:
  store i32 2, ptr %p
  br label %join
join:
  ret void
}

; CHECK-LABEL: @two_addresses(
; CHECK: [[PTR:%.*]] = select i1 %c, ptr %p, ptr %q
; CHECK-NEXT: store i32 1, ptr [[PTR]]
; CHECK-NEXT: ret
define void @two_addresses(i1 %c, ptr %p, ptr %q) {
head:
  br i1 %c, label %arm, label %other
arm:
  store i32 1, ptr %p
  br label %join
other:
  store i32 1, ptr %q
  br label %join
join:
  ret void
}

; The load may see the store, so the store cannot wait.
; CHECK-LABEL: @read_after(
; CHECK: [[PTR:%.*]] = select i1 %c, ptr %p, ptr %mux.scratch
; CHECK-NEXT: store i32 1, ptr [[PTR]]
; CHECK: load
define i32 @read_after(i1 %c, ptr %p, ptr %q) {
head:
  br i1 %c, label %arm, label %other
arm:
  store i32 1, ptr %p
  %v = load i32, ptr %q
  br label %join
other:
  store i32 2, ptr %p
  br label %join
join:
  %r = phi i32 [ %v, %arm ], [ 7, %other ]
  ret i32 %r
}

; CHECK-LABEL: @small_copy(
; CHECK: ptr %p, ptr %mux.scratch
; CHECK: ptr %q, ptr @muxopt.zeros
; CHECK: @llvm.memcpy
define void @small_copy(i1 %c, ptr %p, ptr %q) {
head:
  br i1 %c, label %arm, label %join
arm:
  call void @llvm.memcpy.p0.p0.i64(ptr align 64 %p, ptr %q, i64 24, i1 false)
  br label %join
join:
  ret void
}
