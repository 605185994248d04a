; None of these may be flattened, whatever the policy.
; RUN: %opt -passes='muxopt<policy=branchless>' < %s | FileCheck %s

declare void @unknown()
declare i32 @pure(i32) memory(none) nounwind willreturn

; CHECK-LABEL: @volatile_load(
; CHECK: br i1 %c
define void @volatile_load(i1 %c, ptr %p) {
head:
  br i1 %c, label %arm, label %join
arm:
  %v = load volatile i32, ptr %p
  br label %join
join:
  ret void
}

; CHECK-LABEL: @volatile_store(
; CHECK: br i1 %c
define void @volatile_store(i1 %c, ptr %p) {
head:
  br i1 %c, label %arm, label %join
arm:
  store volatile i32 0, ptr %p
  br label %join
join:
  ret void
}

; CHECK-LABEL: @atomic_load(
; CHECK: br i1 %c
define void @atomic_load(i1 %c, ptr %p) {
head:
  br i1 %c, label %arm, label %join
arm:
  %v = load atomic i32, ptr %p unordered, align 4
  br label %join
join:
  ret void
}

; CHECK-LABEL: @call(
; CHECK: br i1 %c
define void @call(i1 %c) {
head:
  br i1 %c, label %arm, label %join
arm:
  call void @unknown()
  br label %join
join:
  ret void
}

; CHECK-LABEL: @pure_but_not_speculatable(
; CHECK: br i1 %c
define void @pure_but_not_speculatable(i1 %c) {
head:
  br i1 %c, label %arm, label %join
arm:
  %v = call i32 @pure(i32 0)
  br label %join
join:
  ret void
}

; CHECK-LABEL: @inline_asm(
; CHECK: br i1 %c
define void @inline_asm(i1 %c) {
head:
  br i1 %c, label %arm, label %join
arm:
  %v = call i32 asm "", "=r"() memory(none) nounwind willreturn
  br label %join
join:
  ret void
}

; CHECK-LABEL: @segment(
; CHECK: br i1 %c
define void @segment(i1 %c, ptr addrspace(257) %p) {
head:
  br i1 %c, label %arm, label %join
arm:
  %v = load i32, ptr addrspace(257) %p
  br label %join
join:
  ret void
}

; CHECK-LABEL: @large_object(
; CHECK: br i1 %c
define void @large_object(i1 %c, ptr %p) {
head:
  br i1 %c, label %arm, label %join
arm:
  store <32 x i32> zeroinitializer, ptr %p
  br label %join
join:
  ret void
}

; CHECK-LABEL: @vector_division(
; CHECK: br i1 %c
define void @vector_division(i1 %c, <2 x i32> %x) {
head:
  br i1 %c, label %arm, label %join
arm:
  %v = udiv <2 x i32> %x, %x
  br label %join
join:
  ret void
}

; CHECK-LABEL: @strict_float(
; CHECK: br i1 %c
define void @strict_float(i1 %c, double %x) strictfp {
head:
  br i1 %c, label %arm, label %join
arm:
  %v = call double @llvm.experimental.constrained.fadd.f64(double %x, double %x, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  br label %join
join:
  ret void
}

; CHECK-LABEL: @sanitize_address(
; CHECK: br i1 %c
define void @sanitize_address(i1 %c, ptr %p) sanitize_address {
head:
  br i1 %c, label %arm, label %join
arm:
  %v = load i32, ptr %p
  br label %join
join:
  ret void
}

; CHECK-LABEL: @sanitize_thread(
; CHECK: br i1 %c
define void @sanitize_thread(i1 %c, ptr %p) sanitize_thread {
head:
  br i1 %c, label %arm, label %join
arm:
  %v = load i32, ptr %p
  br label %join
join:
  ret void
}

; CHECK-LABEL: @sanitize_memory(
; CHECK: br i1 %c
define void @sanitize_memory(i1 %c, ptr %p) sanitize_memory {
head:
  br i1 %c, label %arm, label %join
arm:
  %v = load i32, ptr %p
  br label %join
join:
  ret void
}

; CHECK-LABEL: @unoptimized(
; CHECK: br i1 %c
define void @unoptimized(i1 %c, ptr %p) noinline optnone {
head:
  br i1 %c, label %arm, label %join
arm:
  %v = load i32, ptr %p
  br label %join
join:
  ret void
}

; The two lanes that pad the register would divide 0 by 0.
; CHECK-LABEL: @short_vector(
; CHECK: br i1
define void @short_vector(i1 %c, <2 x float> %x, <2 x float> %y, ptr %p) {
  br i1 %c, label %arm, label %join
arm:
  %q = fdiv <2 x float> %x, %y
  store <2 x float> %q, ptr %p
  br label %join
join:
  ret void
}
