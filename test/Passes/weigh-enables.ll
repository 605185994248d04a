; RUN: %opt -passes=muxopt-weigh-enables -muxopt-huge-function-size=4 < %s | FileCheck %s
; RUN: %opt -passes=muxopt-weigh-enables < %s | not grep '!prof'

; CHECK: br i1 %on, {{.*}}, !prof [[RARE:![0-9]+]]
; CHECK: br i1 %less, label %set, label %done{{$}}
; CHECK: [[RARE]] = !{!"branch_weights", i32 104858, i32 943718}
define void @f(i8 %enable, i8 %x, ptr %p) {
  %on = icmp ne i8 %enable, 0
  br i1 %on, label %compare, label %done
compare:
  %less = icmp ult i8 %x, 9
  br i1 %less, label %set, label %done
set:
  store i8 1, ptr %p
  br label %done
done:
  ret void
}
