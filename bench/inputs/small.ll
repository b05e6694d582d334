; A module so small that its time is all start-up. Its weights are made up.
source_filename = "small.ll"

declare void @on_read(ptr)
declare void @on_write(ptr)
declare void @on_close(ptr)

define void @dispatch(ptr %socket, i32 %events) !prof !13 {
entry:
  %read.bit = and i32 %events, 1
  %readable = icmp ne i32 %read.bit, 0
  br i1 %readable, label %read, label %after.read, !prof !14

read:
  call void @on_read(ptr %socket)
  br label %after.read

after.read:
  %write.bit = and i32 %events, 2
  %writable = icmp ne i32 %write.bit, 0
  br i1 %writable, label %write, label %after.write, !prof !14

write:
  call void @on_write(ptr %socket)
  br label %after.write

after.write:
  %close.bit = and i32 %events, 4
  %closed = icmp ne i32 %close.bit, 0
  br i1 %closed, label %close, label %done, !prof !15

close:
  call void @on_close(ptr %socket)
  br label %done

done:
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"ProfileSummary", !1}
!1 = !{!2, !3, !4, !5, !6, !7, !8, !9}
!2 = !{!"ProfileFormat", !"InstrProf"}
!3 = !{!"TotalCount", i64 299900}
!4 = !{!"MaxCount", i64 100000}
!5 = !{!"MaxInternalCount", i64 99900}
!6 = !{!"MaxFunctionCount", i64 100000}
!7 = !{!"NumCounts", i64 4}
!8 = !{!"NumFunctions", i64 1}
!9 = !{!"DetailedSummary", !10}
!10 = !{!11, !12}
!11 = !{i32 990000, i64 99900, i32 3}
!12 = !{i32 999999, i64 100, i32 4}
!13 = !{!"function_entry_count", i64 100000}
!14 = !{!"branch_weights", i32 99900, i32 100}
!15 = !{!"branch_weights", i32 100, i32 99900}
