; RUN: %opt -passes=muxopt-skip-idle -muxopt-stress=random < %s | FileCheck %s
; Without a stress mode, these are too small to be worth tracking.
; RUN: %opt -passes=muxopt-skip-idle < %s | not grep 'idle\|module asm'
; The runtime is for Linux with glibc.
; RUN: for TARGET in apple-macos pc-windows-msvc linux-gnux32 linux-musl; do \
; RUN:   opt -load-pass-plugin=%plugin -mtriple=x86_64-$TARGET -passes=muxopt-skip-idle -muxopt-stress=random -S < %s \
; RUN:     | not grep 'idle\|module asm' || exit 1; done

; CHECK: module asm "{{.*}}runSegment
; CHECK: @muxopt.idle.slot = internal thread_local global

declare void @call()

; CHECK-LABEL: define i32 @result(ptr %p, i32 %k) {
; CHECK: br i1 {{.*}}, label %idle.ask, label %idle.original
; CHECK: idle.ask:
; CHECK: store ptr %p
; CHECK: store i32 %k
; CHECK: [[FRAME:%.*]] = call ptr @{{.*}}runSegment{{.*}}(ptr @result.idle0.segment,
; CHECK: idle.tracked:
; CHECK: getelementptr inbounds i8, ptr [[FRAME]]
; CHECK-NEXT: [[KEPT:%.*]] = load i32
; CHECK: idle.original:
; CHECK-NEXT: %x = load i32, ptr %p
; CHECK: idle.join:
; CHECK-NEXT: [[EITHER:%.*]] = phi i32 [ [[KEPT]], %idle.tracked ], [ %y, %idle.original ]
; CHECK-NEXT: ret i32 [[EITHER]]
define i32 @result(ptr %p, i32 %k) memory(argmem: read) nofree nosync {
  %x = load i32, ptr %p
  %y = mul i32 %x, %k
  ret i32 %y
}

; The second segment's base is `%field`, which none of its code uses.
; CHECK-LABEL: define void @earlierBase(
; CHECK: [[BASE:%.*]] = phi ptr {{.*}} [ %field, %idle.original
; CHECK: call void @call()
; CHECK: store ptr [[BASE]]
define void @earlierBase(ptr %p, i2 %n) {
  %field = load ptr, ptr %p
  %i = zext i2 %n to i64
  %item = getelementptr i32, ptr %field, i64 %i
  call void @call()
  %x = load i32, ptr %item
  %y = add i32 %x, 1
  store i32 %y, ptr %item
  ret void
}

; The tracked path would bypass the start of the variable's life.
; CHECK-LABEL: define void @lifetime(
; CHECK-NOT: @llvm.lifetime
; CHECK: ret void
define void @lifetime(ptr %p) {
  %local = alloca i32
  %x = load i32, ptr %p
  call void @llvm.lifetime.start.p0(ptr %local)
  store i32 %x, ptr %local
  call void @call()
  call void @llvm.lifetime.end.p0(ptr %local)
  ret void
}

; CHECK-LABEL: define void @sanitized(
; CHECK-NEXT: load
; CHECK-NEXT: store
; CHECK-NEXT: ret void
define void @sanitized(ptr %p, ptr %q) sanitize_address {
  %x = load i32, ptr %p
  store i32 %x, ptr %q
  ret void
}

; CHECK-LABEL: define void @unoptimized(
; CHECK-NEXT: load
; CHECK-NEXT: store
; CHECK-NEXT: ret void
define void @unoptimized(ptr %p, ptr %q) noinline optnone {
  %x = load i32, ptr %p
  store i32 %x, ptr %q
  ret void
}

; CHECK: define internal i32 @result.idle0.0(ptr
