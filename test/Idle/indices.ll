; RUN: %opt -passes=muxopt-note-indices -muxopt-min-segment-size=3 < %s | FileCheck %s --check-prefix=NOTE
; RUN: %opt -passes=muxopt-fold-indices < %s | FileCheck %s --check-prefix=FOLD
; RUN: %opt -passes=muxopt-erase-indices < %s | FileCheck %s --check-prefix=ERASE --implicit-check-not=muxopt.index

define ptr @at(ptr %array, i64 %i) {
  %item = getelementptr inbounds [6 x i32], ptr %array, i64 0, i64 %i
  ret ptr %item
}

define ptr @flexible(ptr %array, i64 %i) {
  %item = getelementptr inbounds [1 x i32], ptr %array, i64 0, i64 %i
  ret ptr %item
}

define weak ptr @replaceable(ptr %array, i64 %i) {
  %item = getelementptr inbounds [6 x i32], ptr %array, i64 0, i64 %i
  ret ptr %item
}

define ptr @nextArray(ptr %array, i64 %i) {
  %item = getelementptr inbounds [6 x i32], ptr %array, i64 1, i64 %i
  ret ptr %item
}

; NOTE-LABEL: @reference(
; NOTE-NEXT: [[I:%.*]] = call i64 @muxopt.index(i64 %i, i64 6)
; NOTE-NEXT: @at(ptr %p, i64 [[I]])
define i32 @reference(ptr %p, i64 %i) {
  %item = call nonnull align 4 ptr @at(ptr %p, i64 %i)
  %v = load i32, ptr %item
  ret i32 %v
}

; NOTE-LABEL: @unproved(
; NOTE-NOT: @muxopt.index
define void @unproved(ptr %p, i64 %i) {
  %maybeEnd = call ptr @at(ptr %p, i64 %i)
  %constant = call nonnull align 4 ptr @at(ptr %p, i64 2)
  %a = call nonnull align 4 ptr @flexible(ptr %p, i64 %i)
  %b = call nonnull align 4 ptr @replaceable(ptr %p, i64 %i)
  %c = call nonnull align 4 ptr @nextArray(ptr %p, i64 %i)
  ret void
}

; NOTE-LABEL: @small(
; NOTE-NOT: @muxopt.index
define ptr @small(ptr %p, i64 %i) {
  %item = call nonnull align 4 ptr @at(ptr %p, i64 %i)
  ret ptr %item
}

; NOTE-LABEL: @cold(
; NOTE-NOT: @muxopt.index
define i32 @cold(ptr %p, i64 %i) cold {
  %item = call nonnull align 4 ptr @at(ptr %p, i64 %i)
  %v = load i32, ptr %item
  ret i32 %v
}

; NOTE-LABEL: @marked(
; FOLD-LABEL: @marked(
; FOLD-NEXT: %variable = call i64 @muxopt.index(i64 %i, i64 6)
; FOLD-NEXT: add i64 %variable, 2
; ERASE-LABEL: @marked(
; ERASE-NEXT: add i64 %i, 2
define i64 @marked(i64 %i) {
  %variable = call i64 @muxopt.index(i64 %i, i64 6)
  %constant = call i64 @muxopt.index(i64 2, i64 6)
  %sum = add i64 %variable, %constant
  ret i64 %sum
}

declare i64 @muxopt.index(i64, i64)
