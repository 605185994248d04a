; RUN: %opt -passes=muxopt-drop-dereferenceable < %s | not grep ' dereferenceable('
; RUN: %opt -passes='muxopt-drop-dereferenceable,function(muxopt-restore-dereferenceable-early)' < %s | FileCheck %s --check-prefixes=CHECK,EARLY
; RUN: %opt -passes='muxopt-drop-dereferenceable,function(muxopt-restore-dereferenceable)' < %s | FileCheck %s --check-prefixes=CHECK,LATE
; RUN: %opt -passes='muxopt-drop-dereferenceable,function(instcombine)' < %s | FileCheck %s --check-prefix=ALLOCATION
; RUN: %opt -passes='muxopt-drop-dereferenceable<bind-references>,function(muxopt-note-references),inline,function(muxopt-bind-references)' < %s | FileCheck %s --check-prefix=BOUND
; RUN: %opt -passes='muxopt-drop-dereferenceable<bind-references>,function(muxopt-restore-dereferenceable-early)' < %s | FileCheck %s --check-prefix=RESULT

declare void @release()
declare noalias nonnull ptr @allocate(i64) allocsize(0)
@other = global i8 0

; CHECK: @before(ptr dereferenceable(4)
define i32 @before(ptr dereferenceable(4) %p) {
  %v = load i32, ptr %p
  call void @release()
  ret i32 %v
}

; CHECK: @after(ptr "muxopt-dereferenceable"="4" %p
define i32 @after(ptr dereferenceable(4) %p) {
  call void @release()
  %v = call i32 @helper(ptr %p)
  ret i32 %v
}

; EARLY: @helper(ptr "muxopt-dereferenceable"="4" %p
; LATE: @helper(ptr dereferenceable(4)
define i32 @helper(ptr dereferenceable(4) %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

; EARLY: @forced(ptr "muxopt-dereferenceable"="4" %p
define i32 @forced(ptr dereferenceable(4) %p) noinline {
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @insists(ptr %p) {
  %v = call i32 @forced(ptr %p) alwaysinline
  ret i32 %v
}

; InstCombine would find the size of the allocation, and load from both sides.
; ALLOCATION-LABEL: @allocated(
; ALLOCATION: select i1 %kept, ptr
define i8 @allocated(i1 %kept) {
  %p = call nonnull ptr @allocate(i64 8)
  call void @release()
  %from = select i1 %kept, ptr %p, ptr @other
  %v = load i8, ptr %from
  ret i8 %v
}

define internal ptr @get(ptr %p) {
  ret ptr %p
}

; BOUND: @bound(ptr "muxopt-bound"="16" %p)
; BOUND-NEXT: load
define i32 @bound(ptr %p) {
  %r = call dereferenceable(16) ptr @get(ptr %p)
  %v = load i32, ptr %r
  ret i32 %v
}

; A result that escapes is safe only if nothing can free it, here or in a caller.
; RESULT-LABEL: @escapes(
; RESULT: call dereferenceable(16)
define void @escapes(ptr %p, ptr %to) {
  %r = call dereferenceable(16) ptr @get(ptr %p)
  store ptr %r, ptr %to
  ret void
}

; RESULT-LABEL: @escapes_and_frees(
; RESULT: call "muxopt-dereferenceable"="16" ptr
define void @escapes_and_frees(ptr %p, ptr %to) {
  %r = call dereferenceable(16) ptr @get(ptr %p)
  store ptr %r, ptr %to
  call void @escapes_to_caller(ptr %p, ptr %to)
  call void @release()
  ret void
}

; RESULT-LABEL: @escapes_to_caller(
; RESULT: call "muxopt-dereferenceable"="16" ptr
define void @escapes_to_caller(ptr %p, ptr %to) {
  %r = call dereferenceable(16) ptr @get(ptr %p)
  store ptr %r, ptr %to
  ret void
}
