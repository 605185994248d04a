; RUN: %opt -passes='muxopt<policy=branchless>' < %s | FileCheck %s
; RUN: %opt -passes='muxopt<policy=branchless>' -mattr=+cf < %s | FileCheck %s --check-prefix=CF

declare void @unknown()
declare void @harmless() nofree nosync

; What was known of the value is not true of the stand-in.
; CHECK-LABEL: @unproved(
; CHECK: select i1 %c, ptr %p, ptr @muxopt.zeros
; CHECK-NEXT: load i32, ptr %{{.*}}, align 4{{$}}
; CF-LABEL: @unproved(
; CF: @llvm.masked.load.v1i32.p0({{.*}}<1 x i32> splat (i32 7))
; CF-NOT: select
define i32 @unproved(i1 %c, ptr %p) {
head:
  br i1 %c, label %arm, label %join
arm:
  %v = load i32, ptr %p, !range !{i32 1, i32 9}, !noundef !{}
  br label %join
join:
  %r = phi i32 [ %v, %arm ], [ 7, %head ]
  ret i32 %r
}

; There is no cfcmov for a byte.
; CHECK-LABEL: @byte(
; CHECK: select i1 %c, ptr %p, ptr @muxopt.zeros
; CF-LABEL: @byte(
; CF: ptr @muxopt.zeros
define i32 @byte(i1 %c, ptr %p) {
head:
  br i1 %c, label %arm, label %join
arm:
  %b = load i8, ptr %p
  %v = zext i8 %b to i32
  br label %join
join:
  %r = phi i32 [ %v, %arm ], [ 7, %head ]
  ret i32 %r
}

; The stand-in gives the zero, so no second select is needed.
; CHECK-LABEL: @zero_else(
; CHECK: select i1 %c, ptr %p, ptr @muxopt.zeros
; CHECK-NEXT: %v = load
; CHECK-NEXT: ret i32 %v
define i32 @zero_else(i1 %c, ptr %p) {
head:
  br i1 %c, label %arm, label %join
arm:
  %v = load i32, ptr %p
  br label %join
join:
  %r = phi i32 [ %v, %arm ], [ 0, %head ]
  ret i32 %r
}

; CHECK-LABEL: @reference(
; CHECK-NOT: muxopt.zeros
; CHECK: select i1 %c, i32 %v, i32 7
define i32 @reference(i1 %c, ptr dereferenceable(4) %p) {
head:
  call void @harmless()
  br i1 %c, label %arm, label %join
arm:
  %v = load i32, ptr %p
  br label %join
join:
  %r = phi i32 [ %v, %arm ], [ 7, %head ]
  ret i32 %r
}

; CHECK-LABEL: @accessed_before(
; CHECK-NOT: muxopt.zeros
; CHECK: select i1 %c, i32 %v, i32 7
define i32 @accessed_before(i1 %c, ptr %p) {
head:
  store i32 0, ptr %p
  br i1 %c, label %arm, label %join
arm:
  %v = load i32, ptr %p
  br label %join
join:
  %r = phi i32 [ %v, %arm ], [ 7, %head ]
  ret i32 %r
}

; CHECK-LABEL: @narrower_before(
; CHECK: select i1 %c, ptr %p, ptr @muxopt.zeros
define i32 @narrower_before(i1 %c, ptr %p) {
head:
  store i16 0, ptr %p
  br i1 %c, label %arm, label %join
arm:
  %v = load i32, ptr %p
  br label %join
join:
  %r = phi i32 [ %v, %arm ], [ 7, %head ]
  ret i32 %r
}

; CHECK-LABEL: @too_small(
; CHECK: select i1 %c, ptr %p, ptr @muxopt.zeros
define i32 @too_small(i1 %c, ptr dereferenceable(3) %p) {
head:
  br i1 %c, label %arm, label %join
arm:
  %v = load i32, ptr %p
  br label %join
join:
  %r = phi i32 [ %v, %arm ], [ 7, %head ]
  ret i32 %r
}

; CHECK-LABEL: @may_be_null(
; CHECK: select i1 %c, ptr %p, ptr @muxopt.zeros
define i32 @may_be_null(i1 %c, ptr dereferenceable_or_null(4) %p) {
head:
  br i1 %c, label %arm, label %join
arm:
  %v = load i32, ptr %p
  br label %join
join:
  %r = phi i32 [ %v, %arm ], [ 7, %head ]
  ret i32 %r
}

; CHECK-LABEL: @after_call(
; CHECK: select i1 %c, ptr %p, ptr @muxopt.zeros
define i32 @after_call(i1 %c, ptr dereferenceable(4) %p) {
head:
  call void @unknown()
  br i1 %c, label %arm, label %join
arm:
  %v = load i32, ptr %p
  br label %join
join:
  %r = phi i32 [ %v, %arm ], [ 7, %head ]
  ret i32 %r
}

; CHECK-LABEL: @after_fence(
; CHECK: select i1 %c, ptr %p, ptr @muxopt.zeros
define i32 @after_fence(i1 %c, ptr dereferenceable(4) %p) {
head:
  fence acquire
  br i1 %c, label %arm, label %join
arm:
  %v = load i32, ptr %p
  br label %join
join:
  %r = phi i32 [ %v, %arm ], [ 7, %head ]
  ret i32 %r
}

; CHECK-LABEL: @after_asm(
; CHECK: select i1 %c, ptr %p, ptr @muxopt.zeros
define i32 @after_asm(i1 %c, ptr dereferenceable(4) %p) {
head:
  call void asm sideeffect "", ""()
  br i1 %c, label %arm, label %join
arm:
  %v = load i32, ptr %p
  br label %join
join:
  %r = phi i32 [ %v, %arm ], [ 7, %head ]
  ret i32 %r
}

; CHECK-LABEL: @after_stackrestore(
; CHECK: select i1 %c, ptr %p, ptr @muxopt.zeros
define i32 @after_stackrestore(i1 %c, ptr dereferenceable(4) %p) {
head:
  %sp = call ptr @llvm.stacksave()
  call void @llvm.stackrestore(ptr %sp)
  br i1 %c, label %arm, label %join
arm:
  %v = load i32, ptr %p
  br label %join
join:
  %r = phi i32 [ %v, %arm ], [ 7, %head ]
  ret i32 %r
}

; CHECK-LABEL: @after_lifetime(
; CHECK: select i1 %c, ptr %p, ptr @muxopt.zeros
define i32 @after_lifetime(i1 %c, ptr %pp) {
head:
  %a = alloca i32
  %p = load ptr, ptr %pp
  store i32 0, ptr %p
  call void @llvm.lifetime.end(ptr %a)
  br i1 %c, label %arm, label %join
arm:
  %v = load i32, ptr %p
  br label %join
join:
  %r = phi i32 [ %v, %arm ], [ 7, %head ]
  ret i32 %r
}

; The bytes are readable, but aligned only in the arm.
; CHECK-LABEL: @alignment(
; CHECK: load <4 x i32>, ptr %p, align 1
define i32 @alignment(i1 %c, ptr dereferenceable(16) %p) {
head:
  br i1 %c, label %arm, label %join
arm:
  %w = load <4 x i32>, ptr %p, align 16
  %v = extractelement <4 x i32> %w, i32 0
  br label %join
join:
  %r = phi i32 [ %v, %arm ], [ 7, %head ]
  ret i32 %r
}

; CHECK-LABEL: @two_loads(
; CHECK: [[PTR:%.*]] = select i1 %c, ptr %p, ptr %q
; CHECK-NEXT: load i32, ptr [[PTR]]
; CHECK-NOT: load
; CHECK: ret
; CF-LABEL: @two_loads(
; CF-COUNT-2: call <1 x i32> @llvm.masked.load
define i32 @two_loads(i1 %c, ptr %p, ptr %q) {
head:
  br i1 %c, label %arm, label %other
arm:
  %v = load i32, ptr %p
  %x = add i32 %v, 1
  br label %join
other:
  %w = load i32, ptr %q
  br label %join
join:
  %r = phi i32 [ %x, %arm ], [ %w, %other ]
  ret i32 %r
}

; This load must see the store, so it cannot be shared.
; CHECK-LABEL: @two_loads_after_store(
; CHECK: store
; CHECK: load
; CHECK: load
define i32 @two_loads_after_store(i1 %c, ptr %p, ptr %q, ptr %s) {
head:
  br i1 %c, label %arm, label %other
arm:
  store i32 1, ptr %s
  %v = load i32, ptr %p
  br label %join
other:
  %w = load i32, ptr %q
  br label %join
join:
  %r = phi i32 [ %v, %arm ], [ %w, %other ]
  ret i32 %r
}
