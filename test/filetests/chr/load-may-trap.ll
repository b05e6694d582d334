; No load in a second condition may be speculated.
; RUN: --passes chr

@declared = external global i32
@weak = weak global i32 0
@large = global [8192 x i8] zeroinitializer, align 4096
@sectioned = global i32 0, section ".discardable"
declare void @unmap(ptr)

define i32 @no_evidence(i1 %a, ptr %p) !prof !0 {
entry:
  br i1 %a, label %second, label %fail, !prof !1
second:
  %v.address = getelementptr inbounds i8, ptr %p, i64 4
  %v = load i32, ptr %v.address
  %b = icmp eq i32 %v, 0
  br i1 %b, label %done, label %other, !prof !1
done:
  ret i32 0
fail:
  ret i32 1
other:
  ret i32 2
}

define i32 @only_earlier_field(i1 %a, ptr %p) !prof !0 {
entry:
  %first = load i32, ptr %p
  br i1 %a, label %second, label %fail, !prof !1
second:
  %v.address = getelementptr inbounds i8, ptr %p, i64 4
  %v = load i32, ptr %v.address
  %b = icmp eq i32 %v, 0
  br i1 %b, label %done, label %other, !prof !1
done:
  ret i32 0
fail:
  ret i32 1
other:
  ret i32 2
}

; The page that holds the start of the object may be unmapped.
define i32 @only_later_field(i1 %a, ptr %p) !prof !0 {
entry:
  %last.address = getelementptr inbounds i8, ptr %p, i64 8
  %last = load i32, ptr %last.address
  br i1 %a, label %second, label %fail, !prof !1
second:
  %v.address = getelementptr inbounds i8, ptr %p, i64 4
  %v = load i32, ptr %v.address
  %b = icmp eq i32 %v, 0
  br i1 %b, label %done, label %other, !prof !1
done:
  ret i32 0
fail:
  ret i32 1
other:
  ret i32 2
}

define i32 @accesses_pages_apart(i1 %a, ptr %p) !prof !0 {
entry:
  %first = load i32, ptr %p
  %last.address = getelementptr inbounds i8, ptr %p, i64 16000
  %last = load i32, ptr %last.address
  br i1 %a, label %second, label %fail, !prof !1
second:
  %v.address = getelementptr inbounds i8, ptr %p, i64 4
  %v = load i32, ptr %v.address
  %b = icmp eq i32 %v, 0
  br i1 %b, label %done, label %other, !prof !1
done:
  ret i32 0
fail:
  ret i32 1
other:
  ret i32 2
}

define i32 @call_may_free(i1 %a, ptr %p) !prof !0 {
entry:
  %first = load i32, ptr %p
  %last.address = getelementptr inbounds i8, ptr %p, i64 8
  %last = load i32, ptr %last.address
  call void @unmap(ptr %p)
  br i1 %a, label %second, label %fail, !prof !1
second:
  %v.address = getelementptr inbounds i8, ptr %p, i64 4
  %v = load i32, ptr %v.address
  %b = icmp eq i32 %v, 0
  br i1 %b, label %done, label %other, !prof !1
done:
  ret i32 0
fail:
  ret i32 1
other:
  ret i32 2
}

; The access after the call proves nothing about the page of the field that was read before it.
define i32 @call_may_unmap_part(i1 %a, ptr %p) !prof !0 {
entry:
  %old.address = getelementptr inbounds i8, ptr %p, i64 4
  %old = load i32, ptr %old.address
  call void @unmap(ptr %p)
  %first = load i32, ptr %p
  br i1 %a, label %second, label %fail, !prof !1
second:
  %v.address = getelementptr inbounds i8, ptr %p, i64 4
  %v = load i32, ptr %v.address
  %b = icmp eq i32 %v, 0
  br i1 %b, label %done, label %other, !prof !1
done:
  ret i32 0
fail:
  ret i32 1
other:
  ret i32 2
}

define i32 @nofree_call_may_synchronize(i1 %a, ptr %p) !prof !0 {
entry:
  %first = load i32, ptr %p
  %last.address = getelementptr inbounds i8, ptr %p, i64 8
  %last = load i32, ptr %last.address
  call void @unmap(ptr %p) nofree
  br i1 %a, label %second, label %fail, !prof !1
second:
  %v.address = getelementptr inbounds i8, ptr %p, i64 4
  %v = load i32, ptr %v.address
  %b = icmp eq i32 %v, 0
  br i1 %b, label %done, label %other, !prof !1
done:
  ret i32 0
fail:
  ret i32 1
other:
  ret i32 2
}

define i32 @assembly_may_unmap(i1 %a, ptr %p) !prof !0 {
entry:
  %first = load i32, ptr %p
  %last.address = getelementptr inbounds i8, ptr %p, i64 8
  %last = load i32, ptr %last.address
  call void asm sideeffect "syscall", ""()
  br i1 %a, label %second, label %fail, !prof !1
second:
  %v.address = getelementptr inbounds i8, ptr %p, i64 4
  %v = load i32, ptr %v.address
  %b = icmp eq i32 %v, 0
  br i1 %b, label %done, label %other, !prof !1
done:
  ret i32 0
fail:
  ret i32 1
other:
  ret i32 2
}

define i32 @other_thread_may_free(i1 %a, ptr %p) !prof !0 {
entry:
  %first = load i32, ptr %p
  %last.address = getelementptr inbounds i8, ptr %p, i64 8
  %last = load i32, ptr %last.address
  fence acquire
  br i1 %a, label %second, label %fail, !prof !1
second:
  %v.address = getelementptr inbounds i8, ptr %p, i64 4
  %v = load i32, ptr %v.address
  %b = icmp eq i32 %v, 0
  br i1 %b, label %done, label %other, !prof !1
done:
  ret i32 0
fail:
  ret i32 1
other:
  ret i32 2
}

define i32 @stack_restored(i1 %a, i32 %n) !prof !0 {
entry:
  %stack = call ptr @llvm.stacksave.p0()
  %p = alloca i32, i32 %n
  %first = load i32, ptr %p
  %last.address = getelementptr inbounds i8, ptr %p, i64 8
  %last = load i32, ptr %last.address
  call void @llvm.stackrestore.p0(ptr %stack) nofree nosync
  br i1 %a, label %second, label %fail, !prof !1
second:
  %v.address = getelementptr inbounds i8, ptr %p, i64 4
  %v = load i32, ptr %v.address
  %b = icmp eq i32 %v, 0
  br i1 %b, label %done, label %other, !prof !1
done:
  ret i32 0
fail:
  ret i32 1
other:
  ret i32 2
}

define i32 @declared_variable(i1 %a) !prof !0 {
entry:
  br i1 %a, label %second, label %fail, !prof !1
second:
  %v = load i32, ptr @declared
  %b = icmp eq i32 %v, 0
  br i1 %b, label %done, label %other, !prof !1
done:
  ret i32 0
fail:
  ret i32 1
other:
  ret i32 2
}

define i32 @interposable_variable(i1 %a) !prof !0 {
entry:
  br i1 %a, label %second, label %fail, !prof !1
second:
  %v = load i32, ptr @weak
  %b = icmp eq i32 %v, 0
  br i1 %b, label %done, label %other, !prof !1
done:
  ret i32 0
fail:
  ret i32 1
other:
  ret i32 2
}

define i32 @variable_with_own_page(i1 %a) !prof !0 {
entry:
  br i1 %a, label %second, label %fail, !prof !1
second:
  %v = load i32, ptr @large
  %b = icmp eq i32 %v, 0
  br i1 %b, label %done, label %other, !prof !1
done:
  ret i32 0
fail:
  ret i32 1
other:
  ret i32 2
}

define i32 @variable_in_section(i1 %a) !prof !0 {
entry:
  br i1 %a, label %second, label %fail, !prof !1
second:
  %v = load i32, ptr @sectioned
  %b = icmp eq i32 %v, 0
  br i1 %b, label %done, label %other, !prof !1
done:
  ret i32 0
fail:
  ret i32 1
other:
  ret i32 2
}

define i32 @sanitized(i1 %a, ptr dereferenceable(8) %p) sanitize_address !prof !0 {
entry:
  br i1 %a, label %second, label %fail, !prof !1
second:
  %v.address = getelementptr inbounds i8, ptr %p, i64 4
  %v = load i32, ptr %v.address
  %b = icmp eq i32 %v, 0
  br i1 %b, label %done, label %other, !prof !1
done:
  ret i32 0
fail:
  ret i32 1
other:
  ret i32 2
}

define i32 @volatile(i1 %a, ptr %p) !prof !0 {
entry:
  %first = load i32, ptr %p
  %last.address = getelementptr inbounds i8, ptr %p, i64 8
  %last = load i32, ptr %last.address
  br i1 %a, label %second, label %fail, !prof !1
second:
  %v.address = getelementptr inbounds i8, ptr %p, i64 4
  %v = load volatile i32, ptr %v.address
  %b = icmp eq i32 %v, 0
  br i1 %b, label %done, label %other, !prof !1
done:
  ret i32 0
fail:
  ret i32 1
other:
  ret i32 2
}

define i32 @atomic(i1 %a, ptr %p) !prof !0 {
entry:
  %first = load i32, ptr %p
  %last.address = getelementptr inbounds i8, ptr %p, i64 8
  %last = load i32, ptr %last.address
  br i1 %a, label %second, label %fail, !prof !1
second:
  %v.address = getelementptr inbounds i8, ptr %p, i64 4
  %v = load atomic i32, ptr %v.address monotonic, align 4
  %b = icmp eq i32 %v, 0
  br i1 %b, label %done, label %other, !prof !1
done:
  ret i32 0
fail:
  ret i32 1
other:
  ret i32 2
}

!0 = !{!"function_entry_count", i64 10000}
!1 = !{!"branch_weights", i32 99, i32 1}

; EXPECTED (generated by `npm run test:refresh`)
;
; COMMAND: --passes chr
; REMARK: missed not-hoistable at no_evidence:entry: The bias is 99%, but merging requires two biased conditions, and the next one, in block second, depends on a load that may trap if speculated. [%v = load i32, ptr %v.address]
; REMARK: missed alone at no_evidence:second: The bias is 99%, but merging requires two biased conditions, and none follows on the hot path.
; REMARK: missed not-hoistable at only_earlier_field:entry: The bias is 99%, but merging requires two biased conditions, and the next one, in block second, depends on a load that may trap if speculated. [%v = load i32, ptr %v.address]
; REMARK: missed alone at only_earlier_field:second: The bias is 99%, but merging requires two biased conditions, and none follows on the hot path.
; REMARK: missed not-hoistable at only_later_field:entry: The bias is 99%, but merging requires two biased conditions, and the next one, in block second, depends on a load that may trap if speculated. [%v = load i32, ptr %v.address]
; REMARK: missed alone at only_later_field:second: The bias is 99%, but merging requires two biased conditions, and none follows on the hot path.
; REMARK: missed not-hoistable at accesses_pages_apart:entry: The bias is 99%, but merging requires two biased conditions, and the next one, in block second, depends on a load that may trap if speculated. [%v = load i32, ptr %v.address]
; REMARK: missed alone at accesses_pages_apart:second: The bias is 99%, but merging requires two biased conditions, and none follows on the hot path.
; REMARK: missed not-hoistable at call_may_free:entry: The bias is 99%, but merging requires two biased conditions, and the next one, in block second, depends on a load that may trap if speculated. [%v = load i32, ptr %v.address]
; REMARK: missed alone at call_may_free:second: The bias is 99%, but merging requires two biased conditions, and none follows on the hot path.
; REMARK: missed not-hoistable at call_may_unmap_part:entry: The bias is 99%, but merging requires two biased conditions, and the next one, in block second, depends on a load that may trap if speculated. [%v = load i32, ptr %v.address]
; REMARK: missed alone at call_may_unmap_part:second: The bias is 99%, but merging requires two biased conditions, and none follows on the hot path.
; REMARK: missed not-hoistable at nofree_call_may_synchronize:entry: The bias is 99%, but merging requires two biased conditions, and the next one, in block second, depends on a load that may trap if speculated. [%v = load i32, ptr %v.address]
; REMARK: missed alone at nofree_call_may_synchronize:second: The bias is 99%, but merging requires two biased conditions, and none follows on the hot path.
; REMARK: missed not-hoistable at assembly_may_unmap:entry: The bias is 99%, but merging requires two biased conditions, and the next one, in block second, depends on a load that may trap if speculated. [%v = load i32, ptr %v.address]
; REMARK: missed alone at assembly_may_unmap:second: The bias is 99%, but merging requires two biased conditions, and none follows on the hot path.
; REMARK: missed not-hoistable at other_thread_may_free:entry: The bias is 99%, but merging requires two biased conditions, and the next one, in block second, depends on a load that may trap if speculated. [%v = load i32, ptr %v.address]
; REMARK: missed alone at other_thread_may_free:second: The bias is 99%, but merging requires two biased conditions, and none follows on the hot path.
; REMARK: missed not-hoistable at stack_restored:entry: The bias is 99%, but merging requires two biased conditions, and the next one, in block second, depends on a load that may trap if speculated. [%v = load i32, ptr %v.address]
; REMARK: missed alone at stack_restored:second: The bias is 99%, but merging requires two biased conditions, and none follows on the hot path.
; REMARK: missed not-hoistable at declared_variable:entry: The bias is 99%, but merging requires two biased conditions, and the next one, in block second, depends on a load that may trap if speculated. [%v = load i32, ptr @declared]
; REMARK: missed alone at declared_variable:second: The bias is 99%, but merging requires two biased conditions, and none follows on the hot path.
; REMARK: missed not-hoistable at interposable_variable:entry: The bias is 99%, but merging requires two biased conditions, and the next one, in block second, depends on a load that may trap if speculated. [%v = load i32, ptr @weak]
; REMARK: missed alone at interposable_variable:second: The bias is 99%, but merging requires two biased conditions, and none follows on the hot path.
; REMARK: missed not-hoistable at variable_with_own_page:entry: The bias is 99%, but merging requires two biased conditions, and the next one, in block second, depends on a load that may trap if speculated. [%v = load i32, ptr @large]
; REMARK: missed alone at variable_with_own_page:second: The bias is 99%, but merging requires two biased conditions, and none follows on the hot path.
; REMARK: missed not-hoistable at variable_in_section:entry: The bias is 99%, but merging requires two biased conditions, and the next one, in block second, depends on a load that may trap if speculated. [%v = load i32, ptr @sectioned]
; REMARK: missed alone at variable_in_section:second: The bias is 99%, but merging requires two biased conditions, and none follows on the hot path.
; REMARK: missed not-hoistable at sanitized:entry: The bias is 99%, but merging requires two biased conditions, and the next one, in block second, depends on a load that may trap if speculated. [%v = load i32, ptr %v.address]
; REMARK: missed alone at sanitized:second: The bias is 99%, but merging requires two biased conditions, and none follows on the hot path.
; REMARK: missed not-hoistable at volatile:entry: The bias is 99%, but merging requires two biased conditions, and the next one, in block second, depends on a volatile or atomic load. [%v = load volatile i32, ptr %v.address]
; REMARK: missed alone at volatile:second: The bias is 99%, but merging requires two biased conditions, and none follows on the hot path.
; REMARK: missed not-hoistable at atomic:entry: The bias is 99%, but merging requires two biased conditions, and the next one, in block second, depends on a volatile or atomic load. [%v = load atomic i32, ptr %v.address monotonic, align 4]
; REMARK: missed alone at atomic:second: The bias is 99%, but merging requires two biased conditions, and none follows on the hot path.
; UNCHANGED
