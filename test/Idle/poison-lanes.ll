; The code generator widens this load, so the lanes that are poison hold bytes
; that no slice watches. A change to those is no fault for the checking mode.
; RUN: for Seed in 1 2 5; do \
; RUN:   %cc -w -O1 -fmux-skip-idle -fmux-stress=random -fmux-seed=$Seed %s -o %t && \
; RUN:   env MUXOPT_CHECK_IDLE=1 %t 2>&1 | FileCheck %s || exit 1; done
; CHECK: checked the skipping of {{[1-9]}}

target triple = "x86_64-pc-linux-gnu"
@state = global [64 x i8] zeroinitializer, align 64

define void @step(ptr %p) noinline {
  %two = load <2 x i8>, ptr %p, align 4
  %v = shufflevector <2 x i8> %two, <2 x i8> poison, <8 x i32> <i32 0, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
  %q = getelementptr i8, ptr %p, i64 16
  %w = load <8 x i8>, ptr %q
  %s = shufflevector <8 x i8> %v, <8 x i8> %w, <8 x i32> <i32 0, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>
  %r = getelementptr i8, ptr %p, i64 32
  store <8 x i8> %s, ptr %r
  ret void
}

; Changes only byte 2, which @step does not read.
define i32 @main() {
  call void @step(ptr @state)
  call void @step(ptr @state)
  call void @step(ptr @state)
  store volatile i8 1, ptr getelementptr (i8, ptr @state, i64 2)
  call void @step(ptr @state)
  ret i32 0
}
