; ModuleID = 'packets.c'
source_filename = "packets.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.packet = type { i32, i32, i32, i32, [24 x i8] }

@noted = internal unnamed_addr global [17 x i64] zeroinitializer, align 16, !dbg !0
@handlers = dso_local local_unnamed_addr global [3 x ptr] [ptr @on_data, ptr @on_ack, ptr @on_ping], align 16, !dbg !26
@stderr = external local_unnamed_addr global ptr, align 8
@.str = private unnamed_addr constant [38 x i8] c"malformed packet: kind %u, length %u\0A\00", align 1, !dbg !53
@.str.1 = private unnamed_addr constant [6 x i8] c" %02x\00", align 1, !dbg !59
@.str.2 = private unnamed_addr constant [23 x i8] c"\0A%llu rejected so far\0A\00", align 1, !dbg !64
@rejected = internal unnamed_addr global i64 0, align 8, !dbg !79
@.str.3 = private unnamed_addr constant [26 x i8] c"expired packet: flags %x\0A\00", align 1, !dbg !69
@digest = internal unnamed_addr global i64 0, align 8, !dbg !84
@.str.4 = private unnamed_addr constant [9 x i8] c"%016llx\0A\00", align 1, !dbg !74
@next_random.state = internal unnamed_addr global i64 1, align 8, !dbg !86

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, argmem: read, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define dso_local void @note(i32 noundef %0, ptr noundef readonly captures(none) %1) local_unnamed_addr #0 !dbg !135 !prof !141 {
    #dbg_value(i32 %0, !139, !DIExpression(), !142)
    #dbg_value(ptr %1, !140, !DIExpression(), !142)
  %3 = getelementptr inbounds nuw i8, ptr %1, i64 8, !dbg !143
  %4 = load i32, ptr %3, align 4, !dbg !143, !tbaa !144
  %5 = zext i32 %4 to i64, !dbg !146
  %6 = zext i32 %0 to i64, !dbg !147
  %7 = getelementptr inbounds nuw i64, ptr @noted, i64 %6, !dbg !147
  %8 = load i64, ptr %7, align 8, !dbg !148, !tbaa !149
  %9 = add i64 %8, %5, !dbg !151
  store i64 %9, ptr %7, align 8, !dbg !152, !tbaa !149
  ret void, !dbg !153
}

; Function Attrs: inlinehint nofree noinline norecurse nosync nounwind memory(argmem: read) uwtable
define dso_local i32 @on_data(ptr noundef readonly captures(none) %0) #1 !dbg !154 !prof !160 {
    #dbg_value(ptr %0, !156, !DIExpression(), !161)
    #dbg_value(i32 0, !157, !DIExpression(), !161)
    #dbg_value(i32 0, !158, !DIExpression(), !162)
  %2 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %3 = load i32, ptr %2, align 4, !tbaa !144
  %4 = icmp eq i32 %3, 0, !dbg !163
  br i1 %4, label %8, label %5, !dbg !165, !prof !166

5:                                                ; preds = %1
  %6 = getelementptr inbounds nuw i8, ptr %0, i64 16
  %7 = zext i32 %3 to i64, !dbg !167
  br label %10, !dbg !165

8:                                                ; preds = %10, %1
  %9 = phi i32 [ 0, %1 ], [ %17, %10 ], !dbg !161
  ret i32 %9, !dbg !168

10:                                               ; preds = %._crit_edge, %5
  %11 = phi i64 [ 0, %5 ], [ %18, %._crit_edge ]
  %12 = phi i32 [ 0, %5 ], [ %17, %._crit_edge ]
    #dbg_value(i64 %11, !158, !DIExpression(), !162)
    #dbg_value(i32 %12, !157, !DIExpression(), !161)
  %13 = mul i32 %12, 31, !dbg !169
  %14 = getelementptr inbounds nuw i8, ptr %6, i64 %11, !dbg !170
  %15 = load i8, ptr %14, align 1, !dbg !170, !tbaa !171
  %16 = zext i8 %15 to i32, !dbg !170
  %17 = add i32 %13, %16, !dbg !172
    #dbg_value(i32 %17, !157, !DIExpression(), !161)
  %18 = add nuw nsw i64 %11, 1, !dbg !173
    #dbg_value(i64 %18, !158, !DIExpression(), !162)
  %19 = icmp eq i64 %18, %7, !dbg !167
  br i1 %19, label %8, label %._crit_edge, !dbg !174, !prof !175, !llvm.loop !176

._crit_edge:                                      ; preds = %10
  br label %10, !dbg !174, !llvm.loop !176
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #2

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #2

; Function Attrs: inlinehint mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: read) uwtable
define dso_local i32 @on_ack(ptr noundef readonly captures(none) %0) #3 !dbg !182 !prof !185 {
    #dbg_value(ptr %0, !184, !DIExpression(), !186)
  %2 = getelementptr inbounds nuw i8, ptr %0, i64 16, !dbg !187
  %3 = load i8, ptr %2, align 4, !dbg !188, !tbaa !171
  %4 = zext i8 %3 to i32, !dbg !188
  %5 = getelementptr inbounds nuw i8, ptr %0, i64 12, !dbg !189
  %6 = load i32, ptr %5, align 4, !dbg !189, !tbaa !190
  %7 = add i32 %6, %4, !dbg !191
  ret i32 %7, !dbg !192
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: read) uwtable
define dso_local i32 @on_ping(ptr noundef readonly captures(none) %0) #4 !dbg !193 !prof !196 {
    #dbg_value(ptr %0, !195, !DIExpression(), !197)
  %2 = getelementptr inbounds nuw i8, ptr %0, i64 12, !dbg !198
  %3 = load i32, ptr %2, align 4, !dbg !199, !tbaa !190
  ret i32 %3, !dbg !200
}

; Function Attrs: inlinehint noinline nounwind uwtable
define dso_local range(i32 -1, 1) i32 @route(ptr noundef %0) local_unnamed_addr #5 !dbg !201 !prof !213 {
    #dbg_value(ptr %0, !207, !DIExpression(), !214)
  %2 = getelementptr inbounds nuw i8, ptr %0, i64 8, !dbg !215
  %3 = load i32, ptr %2, align 4, !dbg !215, !tbaa !144
  %4 = icmp ugt i32 %3, 24, !dbg !216
  %5 = getelementptr inbounds nuw i8, ptr %0, i64 4
  %6 = load i32, ptr %5, align 4, !dbg !217, !tbaa !218
  %7 = icmp ugt i32 %6, 2
  %8 = select i1 %4, i1 true, i1 %7, !dbg !219, !prof !220
  br i1 %8, label %9, label %29, !dbg !219, !prof !220

9:                                                ; preds = %1
  %10 = load ptr, ptr @stderr, align 8, !dbg !221, !tbaa !222
  %11 = tail call i32 (ptr, ptr, ...) @fprintf(ptr noundef %10, ptr noundef nonnull @.str, i32 noundef %6, i32 noundef %3) #10, !dbg !225
    #dbg_value(i32 0, !208, !DIExpression(), !226)
  %12 = getelementptr inbounds nuw i8, ptr %0, i64 16, !dbg !227
    #dbg_value(i32 0, !208, !DIExpression(), !226)
  br label %13, !dbg !229

13:                                               ; preds = %23, %9
  %14 = phi i64 [ 0, %9 ], [ %27, %23 ]
    #dbg_value(i64 %14, !208, !DIExpression(), !226)
  %15 = getelementptr inbounds nuw i8, ptr %12, i64 %14, !dbg !230
  %16 = load i8, ptr %15, align 1, !dbg !230, !tbaa !171
  %17 = icmp eq i8 %16, 0, !dbg !231
  br i1 %17, label %18, label %23, !dbg !232

18:                                               ; preds = %._crit_edge, %13
  %19 = load ptr, ptr @stderr, align 8, !dbg !233, !tbaa !222
  %20 = load i64, ptr @rejected, align 8, !dbg !234, !tbaa !149
  %21 = add i64 %20, 1, !dbg !235
  store i64 %21, ptr @rejected, align 8, !dbg !236, !tbaa !149
  %22 = tail call i32 (ptr, ptr, ...) @fprintf(ptr noundef %19, ptr noundef nonnull @.str.2, i64 noundef %21) #10, !dbg !237
  br label %68, !dbg !238

23:                                               ; preds = %13
  %24 = zext i8 %16 to i32, !dbg !230
  %25 = load ptr, ptr @stderr, align 8, !dbg !239, !tbaa !222
  %26 = tail call i32 (ptr, ptr, ...) @fprintf(ptr noundef %25, ptr noundef nonnull @.str.1, i32 noundef %24) #10, !dbg !240
  %27 = add nuw nsw i64 %14, 1, !dbg !241
    #dbg_value(i64 %27, !208, !DIExpression(), !226)
  %28 = icmp eq i64 %27, 24, !dbg !242
  br i1 %28, label %._crit_edge, label %13, !dbg !243, !llvm.loop !244

._crit_edge:                                      ; preds = %23
  br label %18, !dbg !243, !llvm.loop !244

29:                                               ; preds = %1
  %30 = load i32, ptr %0, align 4, !dbg !247, !tbaa !248
    #dbg_value(i32 %30, !212, !DIExpression(), !214)
  %31 = and i32 %30, 1, !dbg !249
  %32 = icmp eq i32 %31, 0, !dbg !251
  br i1 %32, label %34, label %33, !dbg !252, !prof !253

33:                                               ; preds = %29
  tail call void @note(i32 noundef 1, ptr noundef nonnull %0), !dbg !254
  br label %34, !dbg !254

34:                                               ; preds = %33, %29
  %35 = and i32 %30, 2, !dbg !255
  %36 = icmp eq i32 %35, 0, !dbg !257
  br i1 %36, label %38, label %37, !dbg !258, !prof !259

37:                                               ; preds = %34
  tail call void @note(i32 noundef 2, ptr noundef nonnull %0), !dbg !260
  br label %38, !dbg !260

38:                                               ; preds = %37, %34
  %39 = and i32 %30, 4, !dbg !261
  %40 = icmp eq i32 %39, 0, !dbg !263
  br i1 %40, label %42, label %41, !dbg !264, !prof !265

41:                                               ; preds = %38
  tail call void @note(i32 noundef 4, ptr noundef nonnull %0), !dbg !266
  br label %42, !dbg !266

42:                                               ; preds = %41, %38
  %43 = and i32 %30, 8, !dbg !267
  %44 = icmp eq i32 %43, 0, !dbg !269
  br i1 %44, label %46, label %45, !dbg !270, !prof !271

45:                                               ; preds = %42
  tail call void @note(i32 noundef 8, ptr noundef nonnull %0), !dbg !272
  br label %46, !dbg !272

46:                                               ; preds = %45, %42
  %47 = and i32 %30, 16, !dbg !273
  %48 = icmp eq i32 %47, 0, !dbg !275
  br i1 %48, label %50, label %49, !dbg !276, !prof !277

49:                                               ; preds = %46
  tail call void @note(i32 noundef 16, ptr noundef nonnull %0), !dbg !278
  br label %50, !dbg !278

50:                                               ; preds = %49, %46
  %51 = getelementptr inbounds nuw i8, ptr %0, i64 12, !dbg !279
  %52 = load i32, ptr %51, align 4, !dbg !281, !tbaa !190
  %53 = add i32 %52, -1, !dbg !282
  store i32 %53, ptr %51, align 4, !dbg !283, !tbaa !190
  %54 = icmp eq i32 %53, 0, !dbg !284
  br i1 %54, label %55, label %58, !dbg !285, !prof !220

55:                                               ; preds = %50
  %56 = load ptr, ptr @stderr, align 8, !dbg !286, !tbaa !222
  %57 = tail call i32 (ptr, ptr, ...) @fprintf(ptr noundef %56, ptr noundef nonnull @.str.3, i32 noundef %30) #10, !dbg !288
  br label %68, !dbg !289

58:                                               ; preds = %50
  %59 = load i64, ptr @digest, align 8, !dbg !290, !tbaa !149
  %60 = mul i64 %59, 33, !dbg !291
  %61 = load i32, ptr %5, align 4, !dbg !292, !tbaa !218
  %62 = zext i32 %61 to i64, !dbg !293
  %63 = getelementptr inbounds nuw ptr, ptr @handlers, i64 %62, !dbg !293
  %64 = load ptr, ptr %63, align 8, !dbg !293, !tbaa !294
  %65 = tail call i32 %64(ptr noundef nonnull %0) #11, !dbg !293, !prof !295
  %66 = zext i32 %65 to i64, !dbg !293
  %67 = add i64 %60, %66, !dbg !296
  store i64 %67, ptr @digest, align 8, !dbg !297, !tbaa !149
  br label %68, !dbg !298

68:                                               ; preds = %58, %55, %18
  %69 = phi i32 [ -1, %18 ], [ -1, %55 ], [ 0, %58 ], !dbg !214
  ret i32 %69, !dbg !299
}

; Function Attrs: nofree nounwind
declare !dbg !300 noundef i32 @fprintf(ptr noundef captures(none), ptr noundef readonly captures(none), ...) local_unnamed_addr #6

; Function Attrs: inlinehint mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, argmem: write, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define dso_local void @receive(ptr noundef writeonly captures(none) initializes((0, 16)) %0) local_unnamed_addr #7 !dbg !367 !prof !213 {
    #dbg_value(ptr %0, !371, !DIExpression(), !373)
  %2 = load i64, ptr @next_random.state, align 8, !dbg !374, !tbaa !149
  %3 = mul i64 %2, 6364136223846793005, !dbg !376
  %4 = add i64 %3, 1442695040888963407, !dbg !377
  store i64 %4, ptr @next_random.state, align 8, !dbg !378, !tbaa !149
  %5 = lshr i64 %4, 33, !dbg !379
  %6 = trunc nuw nsw i64 %5 to i32, !dbg !380
    #dbg_value(i32 %6, !372, !DIExpression(), !373)
  %7 = urem i32 %6, 400, !dbg !381
  %8 = icmp eq i32 %7, 0, !dbg !382
  br i1 %8, label %9, label %16, !dbg !383, !prof !384

9:                                                ; preds = %1
  %10 = mul i64 %4, 6364136223846793005, !dbg !385
  %11 = add i64 %10, 1442695040888963407, !dbg !387
  store i64 %11, ptr @next_random.state, align 8, !dbg !388, !tbaa !149
  %12 = lshr i64 %11, 33, !dbg !389
  %13 = trunc nuw nsw i64 %12 to i32, !dbg !390
  %14 = urem i32 %13, 5, !dbg !391
  %15 = shl nuw nsw i32 1, %14, !dbg !392
  br label %16, !dbg !393

16:                                               ; preds = %9, %1
  %17 = phi i32 [ %15, %9 ], [ 0, %1 ], !dbg !394
  store i32 %17, ptr %0, align 4, !dbg !395, !tbaa !248
  %18 = and i32 %6, 15, !dbg !396
  %19 = icmp eq i32 %18, 0, !dbg !397
  %20 = and i32 %6, 112, !dbg !398
  %21 = icmp eq i32 %20, 0, !dbg !398
  %22 = select i1 %21, i32 2, i32 1, !dbg !398, !prof !399
  %23 = select i1 %19, i32 %22, i32 0, !dbg !398, !prof !400
  %24 = getelementptr inbounds nuw i8, ptr %0, i64 4, !dbg !401
  store i32 %23, ptr %24, align 4, !dbg !402, !tbaa !218
  %25 = lshr i32 %6, 8, !dbg !403
  %26 = and i32 %25, 1, !dbg !404
  %27 = add nuw nsw i32 %26, 1, !dbg !405
  %28 = getelementptr inbounds nuw i8, ptr %0, i64 8, !dbg !406
  store i32 %27, ptr %28, align 4, !dbg !407, !tbaa !144
  %29 = lshr i32 %6, 12, !dbg !408
  %30 = urem i32 %29, 56, !dbg !409
  %31 = add nuw nsw i32 %30, 8, !dbg !410
  %32 = getelementptr inbounds nuw i8, ptr %0, i64 12, !dbg !411
  store i32 %31, ptr %32, align 4, !dbg !412, !tbaa !190
  %33 = trunc i64 %5 to i8, !dbg !413
  %34 = getelementptr inbounds nuw i8, ptr %0, i64 16, !dbg !414
  %35 = lshr i64 %4, 51, !dbg !415
  %36 = and i64 %35, 1, !dbg !416
  %37 = getelementptr inbounds nuw i8, ptr %34, i64 %36, !dbg !417
  store i8 %33, ptr %37, align 1, !dbg !418, !tbaa !171
  ret void, !dbg !419
}

; Function Attrs: nounwind uwtable
define dso_local range(i32 0, 2) i32 @main() local_unnamed_addr #8 !dbg !420 !prof !429 {
  %1 = alloca %struct.packet, align 4, !DIAssignID !430
    #dbg_assign(i1 poison, !424, !DIExpression(), !430, ptr %1, !DIExpression(), !431)
  call void @llvm.lifetime.start.p0(ptr nonnull %1) #11, !dbg !432
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 4 dereferenceable(40) %1, i8 0, i64 40, i1 false), !dbg !433, !DIAssignID !434
    #dbg_assign(i8 0, !424, !DIExpression(), !434, ptr %1, !DIExpression(), !431)
    #dbg_value(i32 0, !425, !DIExpression(), !435)
  br label %18, !dbg !436

2:                                                ; preds = %18
  %3 = add nuw nsw i32 %19, 1, !dbg !437
    #dbg_value(i32 %3, !425, !DIExpression(), !435)
  %4 = icmp eq i32 %3, 2000000, !dbg !439
  br i1 %4, label %5, label %18, !dbg !440, !prof !441, !llvm.loop !442

5:                                                ; preds = %2
  %6 = load i64, ptr @digest, align 8, !tbaa !149
    #dbg_value(i32 1, !427, !DIExpression(), !445)
  %7 = load i64, ptr getelementptr inbounds nuw (i8, ptr @noted, i64 8), align 8, !dbg !446, !tbaa !149
  %8 = add i64 %6, %7, !dbg !448
    #dbg_value(i32 2, !427, !DIExpression(), !445)
  %9 = load i64, ptr getelementptr inbounds nuw (i8, ptr @noted, i64 16), align 16, !dbg !446, !tbaa !149
  %10 = add i64 %8, %9, !dbg !449
    #dbg_value(i32 4, !427, !DIExpression(), !445)
  %11 = load i64, ptr getelementptr inbounds nuw (i8, ptr @noted, i64 32), align 16, !dbg !446, !tbaa !149
  %12 = add i64 %10, %11, !dbg !450
    #dbg_value(i32 8, !427, !DIExpression(), !445)
  %13 = load i64, ptr getelementptr inbounds nuw (i8, ptr @noted, i64 64), align 16, !dbg !446, !tbaa !149
  %14 = add i64 %12, %13, !dbg !451
    #dbg_value(i32 16, !427, !DIExpression(), !445)
  %15 = load i64, ptr getelementptr inbounds nuw (i8, ptr @noted, i64 128), align 16, !dbg !446, !tbaa !149
  %16 = add i64 %14, %15, !dbg !452
    #dbg_value(i32 32, !427, !DIExpression(), !445)
  store i64 %16, ptr @digest, align 8, !dbg !453, !tbaa !149
  %17 = call i32 (ptr, ...) @printf(ptr noundef nonnull dereferenceable(1) @.str.4, i64 noundef %16), !dbg !454
  br label %22, !dbg !455

18:                                               ; preds = %2, %0
  %19 = phi i32 [ 0, %0 ], [ %3, %2 ]
    #dbg_value(i32 %19, !425, !DIExpression(), !435)
  call void @receive(ptr noundef nonnull %1), !dbg !456
  %20 = call i32 @route(ptr noundef nonnull %1), !dbg !458
  %21 = icmp slt i32 %20, 0, !dbg !460
    #dbg_value(i32 %19, !425, !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value), !435)
  br i1 %21, label %22, label %2, !dbg !461, !prof !220

22:                                               ; preds = %18, %5
  %23 = phi i32 [ 0, %5 ], [ 1, %18 ], !dbg !431
  call void @llvm.lifetime.end.p0(ptr nonnull %1) #11, !dbg !462
  ret i32 %23, !dbg !463
}

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #9

; Function Attrs: nofree nounwind
declare !dbg !464 noundef i32 @printf(ptr noundef readonly captures(none), ...) local_unnamed_addr #6

attributes #0 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, argmem: read, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { inlinehint nofree noinline norecurse nosync nounwind memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { inlinehint mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #5 = { inlinehint noinline nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #6 = { nofree nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #7 = { inlinehint mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, argmem: write, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #8 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #9 = { nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #10 = { cold nounwind }
attributes #11 = { nounwind }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!94, !95, !96, !97, !98, !99, !100, !101}
!llvm.ident = !{!130}
!llvm.errno.tbaa = !{!131}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "noted", scope: !2, file: !3, line: 16, type: !91, isLocal: true, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, enums: !4, retainedTypes: !23, globals: !25, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "packets.c", directory: ".", checksumkind: CSK_MD5, checksum: "db348f59b8e06ef908ea9600c3913c53")
!4 = !{!5, !10, !16}
!5 = !DICompositeType(tag: DW_TAG_enumeration_type, file: !3, line: 9, baseType: !6, size: 32, elements: !7)
!6 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!7 = !{!8, !9}
!8 = !DIEnumerator(name: "PAYLOAD", value: 24)
!9 = !DIEnumerator(name: "PACKETS", value: 2000000)
!10 = !DICompositeType(tag: DW_TAG_enumeration_type, file: !3, line: 8, baseType: !6, size: 32, elements: !11)
!11 = !{!12, !13, !14, !15}
!12 = !DIEnumerator(name: "DATA", value: 0)
!13 = !DIEnumerator(name: "ACK", value: 1)
!14 = !DIEnumerator(name: "PING", value: 2)
!15 = !DIEnumerator(name: "KINDS", value: 3)
!16 = !DICompositeType(tag: DW_TAG_enumeration_type, file: !3, line: 7, baseType: !6, size: 32, elements: !17)
!17 = !{!18, !19, !20, !21, !22}
!18 = !DIEnumerator(name: "URGENT", value: 1)
!19 = !DIEnumerator(name: "FRAGMENT", value: 2)
!20 = !DIEnumerator(name: "ENCRYPTED", value: 4)
!21 = !DIEnumerator(name: "TRACED", value: 8)
!22 = !DIEnumerator(name: "COMPRESSED", value: 16)
!23 = !{!24}
!24 = !DIBasicType(name: "unsigned long long", size: 64, encoding: DW_ATE_unsigned)
!25 = !{!26, !53, !59, !64, !69, !74, !0, !79, !84, !86}
!26 = !DIGlobalVariableExpression(var: !27, expr: !DIExpression())
!27 = distinct !DIGlobalVariable(name: "handlers", scope: !2, file: !3, line: 31, type: !28, isLocal: false, isDefinition: true)
!28 = !DICompositeType(tag: DW_TAG_array_type, baseType: !29, size: 192, elements: !51)
!29 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !30, size: 64)
!30 = !DISubroutineType(types: !31)
!31 = !{!32, !36}
!32 = !DIDerivedType(tag: DW_TAG_typedef, name: "uint32_t", file: !33, line: 26, baseType: !34)
!33 = !DIFile(filename: "system/include/x86_64-linux-gnu/bits/stdint-uintn.h", directory: "", checksumkind: CSK_MD5, checksum: "2bf2ae53c58c01b1a1b9383b5195125c")
!34 = !DIDerivedType(tag: DW_TAG_typedef, name: "__uint32_t", file: !35, line: 42, baseType: !6)
!35 = !DIFile(filename: "system/include/x86_64-linux-gnu/bits/types.h", directory: "", checksumkind: CSK_MD5, checksum: "d108b5f93a74c50510d7d9bc0ab36df9")
!36 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !37, size: 64)
!37 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !38)
!38 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "packet", file: !3, line: 11, size: 320, elements: !39)
!39 = !{!40, !41, !42, !43, !44}
!40 = !DIDerivedType(tag: DW_TAG_member, name: "flags", scope: !38, file: !3, line: 12, baseType: !32, size: 32)
!41 = !DIDerivedType(tag: DW_TAG_member, name: "kind", scope: !38, file: !3, line: 12, baseType: !32, size: 32, offset: 32)
!42 = !DIDerivedType(tag: DW_TAG_member, name: "length", scope: !38, file: !3, line: 12, baseType: !32, size: 32, offset: 64)
!43 = !DIDerivedType(tag: DW_TAG_member, name: "ttl", scope: !38, file: !3, line: 12, baseType: !32, size: 32, offset: 96)
!44 = !DIDerivedType(tag: DW_TAG_member, name: "payload", scope: !38, file: !3, line: 13, baseType: !45, size: 192, offset: 128)
!45 = !DICompositeType(tag: DW_TAG_array_type, baseType: !46, size: 192, elements: !49)
!46 = !DIDerivedType(tag: DW_TAG_typedef, name: "uint8_t", file: !33, line: 24, baseType: !47)
!47 = !DIDerivedType(tag: DW_TAG_typedef, name: "__uint8_t", file: !35, line: 38, baseType: !48)
!48 = !DIBasicType(name: "unsigned char", size: 8, encoding: DW_ATE_unsigned_char)
!49 = !{!50}
!50 = !DISubrange(count: 24)
!51 = !{!52}
!52 = !DISubrange(count: 3)
!53 = !DIGlobalVariableExpression(var: !54, expr: !DIExpression())
!54 = distinct !DIGlobalVariable(scope: null, file: !3, line: 35, type: !55, isLocal: true, isDefinition: true)
!55 = !DICompositeType(tag: DW_TAG_array_type, baseType: !56, size: 304, elements: !57)
!56 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!57 = !{!58}
!58 = !DISubrange(count: 38)
!59 = !DIGlobalVariableExpression(var: !60, expr: !DIExpression())
!60 = distinct !DIGlobalVariable(scope: null, file: !3, line: 36, type: !61, isLocal: true, isDefinition: true)
!61 = !DICompositeType(tag: DW_TAG_array_type, baseType: !56, size: 48, elements: !62)
!62 = !{!63}
!63 = !DISubrange(count: 6)
!64 = !DIGlobalVariableExpression(var: !65, expr: !DIExpression())
!65 = distinct !DIGlobalVariable(scope: null, file: !3, line: 37, type: !66, isLocal: true, isDefinition: true)
!66 = !DICompositeType(tag: DW_TAG_array_type, baseType: !56, size: 184, elements: !67)
!67 = !{!68}
!68 = !DISubrange(count: 23)
!69 = !DIGlobalVariableExpression(var: !70, expr: !DIExpression())
!70 = distinct !DIGlobalVariable(scope: null, file: !3, line: 47, type: !71, isLocal: true, isDefinition: true)
!71 = !DICompositeType(tag: DW_TAG_array_type, baseType: !56, size: 208, elements: !72)
!72 = !{!73}
!73 = !DISubrange(count: 26)
!74 = !DIGlobalVariableExpression(var: !75, expr: !DIExpression())
!75 = distinct !DIGlobalVariable(scope: null, file: !3, line: 76, type: !76, isLocal: true, isDefinition: true)
!76 = !DICompositeType(tag: DW_TAG_array_type, baseType: !56, size: 72, elements: !77)
!77 = !{!78}
!78 = !DISubrange(count: 9)
!79 = !DIGlobalVariableExpression(var: !80, expr: !DIExpression())
!80 = distinct !DIGlobalVariable(name: "rejected", scope: !2, file: !3, line: 16, type: !81, isLocal: true, isDefinition: true)
!81 = !DIDerivedType(tag: DW_TAG_typedef, name: "uint64_t", file: !33, line: 27, baseType: !82)
!82 = !DIDerivedType(tag: DW_TAG_typedef, name: "__uint64_t", file: !35, line: 45, baseType: !83)
!83 = !DIBasicType(name: "unsigned long", size: 64, encoding: DW_ATE_unsigned)
!84 = !DIGlobalVariableExpression(var: !85, expr: !DIExpression())
!85 = distinct !DIGlobalVariable(name: "digest", scope: !2, file: !3, line: 16, type: !81, isLocal: true, isDefinition: true)
!86 = !DIGlobalVariableExpression(var: !87, expr: !DIExpression())
!87 = distinct !DIGlobalVariable(name: "state", scope: !88, file: !3, line: 55, type: !81, isLocal: true, isDefinition: true)
!88 = distinct !DISubprogram(name: "next_random", scope: !3, file: !3, line: 54, type: !89, scopeLine: 54, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, keyInstructions: true)
!89 = !DISubroutineType(types: !90)
!90 = !{!32}
!91 = !DICompositeType(tag: DW_TAG_array_type, baseType: !81, size: 1088, elements: !92)
!92 = !{!93}
!93 = !DISubrange(count: 17)
!94 = !{i32 7, !"Dwarf Version", i32 5}
!95 = !{i32 2, !"Debug Info Version", i32 3}
!96 = !{i32 1, !"wchar_size", i32 4}
!97 = !{i32 8, !"PIC Level", i32 2}
!98 = !{i32 7, !"PIE Level", i32 2}
!99 = !{i32 7, !"uwtable", i32 2}
!100 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!101 = !{i32 1, !"ProfileSummary", !102}
!102 = !{!103, !104, !105, !106, !107, !108, !109, !110, !111, !112}
!103 = !{!"ProfileFormat", !"InstrProf"}
!104 = !{!"TotalCount", i64 11201252}
!105 = !{!"MaxCount", i64 2000000}
!106 = !{!"MaxInternalCount", i64 2000000}
!107 = !{!"MaxFunctionCount", i64 2000000}
!108 = !{!"NumCounts", i64 24}
!109 = !{!"NumFunctions", i64 7}
!110 = !{!"IsPartialProfile", i64 0}
!111 = !{!"PartialProfileRatio", double 0.000000e+00}
!112 = !{!"DetailedSummary", !113}
!113 = !{!114, !115, !116, !117, !118, !119, !120, !121, !122, !123, !124, !125, !126, !127, !128, !129}
!114 = !{i32 10000, i64 2000000, i32 3}
!115 = !{i32 100000, i64 2000000, i32 3}
!116 = !{i32 200000, i64 2000000, i32 3}
!117 = !{i32 300000, i64 2000000, i32 3}
!118 = !{i32 400000, i64 2000000, i32 3}
!119 = !{i32 500000, i64 2000000, i32 3}
!120 = !{i32 600000, i64 1874855, i32 5}
!121 = !{i32 700000, i64 1874855, i32 5}
!122 = !{i32 800000, i64 1874855, i32 5}
!123 = !{i32 900000, i64 936612, i32 6}
!124 = !{i32 950000, i64 936612, i32 6}
!125 = !{i32 990000, i64 109585, i32 9}
!126 = !{i32 999000, i64 4995, i32 12}
!127 = !{i32 999900, i64 989, i32 16}
!128 = !{i32 999990, i64 954, i32 17}
!129 = !{i32 999999, i64 954, i32 17}
!130 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!131 = !{!132, !132, i64 0}
!132 = !{!"int", !133, i64 0}
!133 = !{!"omnipotent char", !134, i64 0}
!134 = !{!"Simple C/C++ TBAA"}
!135 = distinct !DISubprogram(name: "note", scope: !3, file: !3, line: 18, type: !136, scopeLine: 18, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !138, keyInstructions: true)
!136 = !DISubroutineType(types: !137)
!137 = !{null, !32, !36}
!138 = !{!139, !140}
!139 = !DILocalVariable(name: "flag", arg: 1, scope: !135, file: !3, line: 18, type: !32)
!140 = !DILocalVariable(name: "p", arg: 2, scope: !135, file: !3, line: 18, type: !36)
!141 = !{!"function_entry_count", i64 4995}
!142 = !DILocation(line: 0, scope: !135)
!143 = !DILocation(line: 18, column: 79, scope: !135)
!144 = !{!145, !132, i64 8}
!145 = !{!"packet", !132, i64 0, !132, i64 4, !132, i64 8, !132, i64 12, !133, i64 16}
!146 = !DILocation(line: 18, column: 76, scope: !135)
!147 = !DILocation(line: 18, column: 61, scope: !135)
!148 = !DILocation(line: 18, column: 73, scope: !135)
!149 = !{!150, !150, i64 0}
!150 = !{!"long", !133, i64 0}
!151 = !DILocation(line: 18, column: 73, scope: !135, atomGroup: 1, atomRank: 2)
!152 = !DILocation(line: 18, column: 73, scope: !135, atomGroup: 1, atomRank: 1)
!153 = !DILocation(line: 18, column: 87, scope: !135, atomGroup: 2, atomRank: 1)
!154 = distinct !DISubprogram(name: "on_data", scope: !3, file: !3, line: 20, type: !30, scopeLine: 20, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !155, keyInstructions: true)
!155 = !{!156, !157, !158}
!156 = !DILocalVariable(name: "p", arg: 1, scope: !154, file: !3, line: 20, type: !36)
!157 = !DILocalVariable(name: "sum", scope: !154, file: !3, line: 21, type: !32)
!158 = !DILocalVariable(name: "i", scope: !159, file: !3, line: 23, type: !32)
!159 = distinct !DILexicalBlock(scope: !154, file: !3, line: 23, column: 3)
!160 = !{!"function_entry_count", i64 1874855}
!161 = !DILocation(line: 0, scope: !154)
!162 = !DILocation(line: 0, scope: !159)
!163 = !DILocation(line: 23, column: 26, scope: !164, atomGroup: 22, atomRank: 1)
!164 = distinct !DILexicalBlock(scope: !159, file: !3, line: 23, column: 3)
!165 = !DILocation(line: 23, column: 3, scope: !159, atomGroup: 23, atomRank: 1)
!166 = !{!"branch_weights", i32 0, i32 1874855}
!167 = !DILocation(line: 23, column: 26, scope: !164, atomGroup: 3, atomRank: 1)
!168 = !DILocation(line: 24, column: 3, scope: !154, atomGroup: 9, atomRank: 1)
!169 = !DILocation(line: 23, column: 54, scope: !164)
!170 = !DILocation(line: 23, column: 61, scope: !164)
!171 = !{!133, !133, i64 0}
!172 = !DILocation(line: 23, column: 59, scope: !164, atomGroup: 5, atomRank: 2)
!173 = !DILocation(line: 23, column: 40, scope: !164, atomGroup: 6, atomRank: 2)
!174 = !DILocation(line: 23, column: 3, scope: !159, atomGroup: 4, atomRank: 1)
!175 = !{!"branch_weights", i32 1874855, i32 936612}
!176 = distinct !{!176, !177, !178, !179, !180, !181}
!177 = !DILocation(line: 23, column: 3, scope: !159)
!178 = !DILocation(line: 23, column: 73, scope: !159)
!179 = !{!"llvm.loop.mustprogress"}
!180 = !{!"llvm.loop.unroll.disable"}
!181 = !{!"llvm.loop.vectorize.width", i32 1}
!182 = distinct !DISubprogram(name: "on_ack", scope: !3, file: !3, line: 27, type: !30, scopeLine: 27, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !183, keyInstructions: true)
!183 = !{!184}
!184 = !DILocalVariable(name: "p", arg: 1, scope: !182, file: !3, line: 27, type: !36)
!185 = !{!"function_entry_count", i64 109585}
!186 = !DILocation(line: 0, scope: !182)
!187 = !DILocation(line: 27, column: 62, scope: !182)
!188 = !DILocation(line: 27, column: 59, scope: !182)
!189 = !DILocation(line: 27, column: 78, scope: !182)
!190 = !{!145, !132, i64 12}
!191 = !DILocation(line: 27, column: 73, scope: !182, atomGroup: 1, atomRank: 2)
!192 = !DILocation(line: 27, column: 52, scope: !182, atomGroup: 1, atomRank: 1)
!193 = distinct !DISubprogram(name: "on_ping", scope: !3, file: !3, line: 29, type: !30, scopeLine: 29, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !194, keyInstructions: true)
!194 = !{!195}
!195 = !DILocalVariable(name: "p", arg: 1, scope: !193, file: !3, line: 29, type: !36)
!196 = !{!"function_entry_count", i64 15560}
!197 = !DILocation(line: 0, scope: !193)
!198 = !DILocation(line: 29, column: 63, scope: !193)
!199 = !DILocation(line: 29, column: 63, scope: !193, atomGroup: 1, atomRank: 2)
!200 = !DILocation(line: 29, column: 53, scope: !193, atomGroup: 1, atomRank: 1)
!201 = distinct !DISubprogram(name: "route", scope: !3, file: !3, line: 33, type: !202, scopeLine: 33, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !206, keyInstructions: true)
!202 = !DISubroutineType(types: !203)
!203 = !{!204, !205}
!204 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!205 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !38, size: 64)
!206 = !{!207, !208, !212}
!207 = !DILocalVariable(name: "p", arg: 1, scope: !201, file: !3, line: 33, type: !205)
!208 = !DILocalVariable(name: "i", scope: !209, file: !3, line: 36, type: !204)
!209 = distinct !DILexicalBlock(scope: !210, file: !3, line: 36, column: 5)
!210 = distinct !DILexicalBlock(scope: !211, file: !3, line: 34, column: 48)
!211 = distinct !DILexicalBlock(scope: !201, file: !3, line: 34, column: 7)
!212 = !DILocalVariable(name: "flags", scope: !201, file: !3, line: 40, type: !32)
!213 = !{!"function_entry_count", i64 2000000}
!214 = !DILocation(line: 0, scope: !201)
!215 = !DILocation(line: 34, column: 10, scope: !211)
!216 = !DILocation(line: 34, column: 17, scope: !211, atomGroup: 1, atomRank: 2)
!217 = !DILocation(line: 0, scope: !211)
!218 = !{!145, !132, i64 4}
!219 = !DILocation(line: 34, column: 27, scope: !211, atomGroup: 1, atomRank: 1)
!220 = !{!"branch_weights", i32 0, i32 2000000}
!221 = !DILocation(line: 35, column: 13, scope: !210)
!222 = !{!223, !223, i64 0}
!223 = !{!"p1 _ZTS8_IO_FILE", !224, i64 0}
!224 = !{!"any pointer", !133, i64 0}
!225 = !DILocation(line: 35, column: 5, scope: !210)
!226 = !DILocation(line: 0, scope: !209)
!227 = !DILocation(line: 36, column: 39, scope: !228)
!228 = distinct !DILexicalBlock(scope: !209, file: !3, line: 36, column: 5)
!229 = !DILocation(line: 36, column: 33, scope: !228, atomGroup: 24, atomRank: 1)
!230 = !DILocation(line: 36, column: 36, scope: !228)
!231 = !DILocation(line: 36, column: 33, scope: !228)
!232 = !DILocation(line: 36, column: 5, scope: !209, atomGroup: 5, atomRank: 1)
!233 = !DILocation(line: 37, column: 13, scope: !210)
!234 = !DILocation(line: 37, column: 69, scope: !210)
!235 = !DILocation(line: 37, column: 69, scope: !210, atomGroup: 8, atomRank: 2)
!236 = !DILocation(line: 37, column: 69, scope: !210, atomGroup: 8, atomRank: 1)
!237 = !DILocation(line: 37, column: 5, scope: !210)
!238 = !DILocation(line: 38, column: 5, scope: !210, atomGroup: 9, atomRank: 1)
!239 = !DILocation(line: 36, column: 64, scope: !228)
!240 = !DILocation(line: 36, column: 56, scope: !228)
!241 = !DILocation(line: 36, column: 52, scope: !228, atomGroup: 6, atomRank: 2)
!242 = !DILocation(line: 36, column: 23, scope: !228, atomGroup: 4, atomRank: 2)
!243 = !DILocation(line: 36, column: 33, scope: !228, atomGroup: 4, atomRank: 1)
!244 = distinct !{!244, !245, !246, !179}
!245 = !DILocation(line: 36, column: 5, scope: !209)
!246 = !DILocation(line: 36, column: 94, scope: !209)
!247 = !DILocation(line: 40, column: 23, scope: !201, atomGroup: 10, atomRank: 2)
!248 = !{!145, !132, i64 0}
!249 = !DILocation(line: 41, column: 13, scope: !250)
!250 = distinct !DILexicalBlock(scope: !201, file: !3, line: 41, column: 7)
!251 = !DILocation(line: 41, column: 13, scope: !250, atomGroup: 11, atomRank: 2)
!252 = !DILocation(line: 41, column: 13, scope: !250, atomGroup: 11, atomRank: 1)
!253 = !{!"branch_weights", i32 1999011, i32 989}
!254 = !DILocation(line: 41, column: 23, scope: !250)
!255 = !DILocation(line: 42, column: 13, scope: !256)
!256 = distinct !DILexicalBlock(scope: !201, file: !3, line: 42, column: 7)
!257 = !DILocation(line: 42, column: 13, scope: !256, atomGroup: 12, atomRank: 2)
!258 = !DILocation(line: 42, column: 13, scope: !256, atomGroup: 12, atomRank: 1)
!259 = !{!"branch_weights", i32 1998995, i32 1005}
!260 = !DILocation(line: 42, column: 25, scope: !256)
!261 = !DILocation(line: 43, column: 13, scope: !262)
!262 = distinct !DILexicalBlock(scope: !201, file: !3, line: 43, column: 7)
!263 = !DILocation(line: 43, column: 13, scope: !262, atomGroup: 13, atomRank: 2)
!264 = !DILocation(line: 43, column: 13, scope: !262, atomGroup: 13, atomRank: 1)
!265 = !{!"branch_weights", i32 1998967, i32 1033}
!266 = !DILocation(line: 43, column: 26, scope: !262)
!267 = !DILocation(line: 44, column: 13, scope: !268)
!268 = distinct !DILexicalBlock(scope: !201, file: !3, line: 44, column: 7)
!269 = !DILocation(line: 44, column: 13, scope: !268, atomGroup: 14, atomRank: 2)
!270 = !DILocation(line: 44, column: 13, scope: !268, atomGroup: 14, atomRank: 1)
!271 = !{!"branch_weights", i32 1998986, i32 1014}
!272 = !DILocation(line: 44, column: 23, scope: !268)
!273 = !DILocation(line: 45, column: 13, scope: !274)
!274 = distinct !DILexicalBlock(scope: !201, file: !3, line: 45, column: 7)
!275 = !DILocation(line: 45, column: 13, scope: !274, atomGroup: 15, atomRank: 2)
!276 = !DILocation(line: 45, column: 13, scope: !274, atomGroup: 15, atomRank: 1)
!277 = !{!"branch_weights", i32 1999046, i32 954}
!278 = !DILocation(line: 45, column: 27, scope: !274)
!279 = !DILocation(line: 46, column: 12, scope: !280)
!280 = distinct !DILexicalBlock(scope: !201, file: !3, line: 46, column: 7)
!281 = !DILocation(line: 46, column: 7, scope: !280)
!282 = !DILocation(line: 46, column: 7, scope: !280, atomGroup: 16, atomRank: 2)
!283 = !DILocation(line: 46, column: 7, scope: !280, atomGroup: 16, atomRank: 1)
!284 = !DILocation(line: 46, column: 16, scope: !280, atomGroup: 17, atomRank: 2)
!285 = !DILocation(line: 46, column: 16, scope: !280, atomGroup: 17, atomRank: 1)
!286 = !DILocation(line: 47, column: 13, scope: !287)
!287 = distinct !DILexicalBlock(scope: !280, file: !3, line: 46, column: 22)
!288 = !DILocation(line: 47, column: 5, scope: !287)
!289 = !DILocation(line: 48, column: 5, scope: !287, atomGroup: 18, atomRank: 1)
!290 = !DILocation(line: 50, column: 12, scope: !201)
!291 = !DILocation(line: 50, column: 19, scope: !201)
!292 = !DILocation(line: 50, column: 38, scope: !201)
!293 = !DILocation(line: 50, column: 26, scope: !201)
!294 = !{!224, !224, i64 0}
!295 = !{!"VP", i32 0, i64 2000000, i64 -7416014520595351026, i64 1874855, i64 -1711262217279423067, i64 109585, i64 -7054583145591508169, i64 15560}
!296 = !DILocation(line: 50, column: 24, scope: !201, atomGroup: 19, atomRank: 2)
!297 = !DILocation(line: 50, column: 10, scope: !201, atomGroup: 19, atomRank: 1)
!298 = !DILocation(line: 51, column: 3, scope: !201, atomGroup: 20, atomRank: 1)
!299 = !DILocation(line: 52, column: 1, scope: !201, atomGroup: 21, atomRank: 1)
!300 = !DISubprogram(name: "fprintf", scope: !301, file: !301, line: 350, type: !302, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!301 = !DIFile(filename: "system/include/stdio.h", directory: "", checksumkind: CSK_MD5, checksum: "b5a90985555f47bfb88eff5a8f0f5b72")
!302 = !DISubroutineType(types: !303)
!303 = !{!204, !304, !364, null}
!304 = !DIDerivedType(tag: DW_TAG_restrict_type, baseType: !305)
!305 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !306, size: 64)
!306 = !DIDerivedType(tag: DW_TAG_typedef, name: "FILE", file: !307, line: 7, baseType: !308)
!307 = !DIFile(filename: "system/include/x86_64-linux-gnu/bits/types/FILE.h", directory: "", checksumkind: CSK_MD5, checksum: "571f9fb6223c42439075fdde11a0de5d")
!308 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "_IO_FILE", file: !309, line: 49, size: 1728, elements: !310)
!309 = !DIFile(filename: "system/include/x86_64-linux-gnu/bits/types/struct_FILE.h", directory: "", checksumkind: CSK_MD5, checksum: "1bad07471b7974df4ecc1d1c2ca207e6")
!310 = !{!311, !312, !314, !315, !316, !317, !318, !319, !320, !321, !322, !323, !324, !327, !329, !330, !331, !334, !336, !338, !342, !345, !347, !350, !353, !354, !356, !359, !360}
!311 = !DIDerivedType(tag: DW_TAG_member, name: "_flags", scope: !308, file: !309, line: 51, baseType: !204, size: 32)
!312 = !DIDerivedType(tag: DW_TAG_member, name: "_IO_read_ptr", scope: !308, file: !309, line: 54, baseType: !313, size: 64, offset: 64)
!313 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !56, size: 64)
!314 = !DIDerivedType(tag: DW_TAG_member, name: "_IO_read_end", scope: !308, file: !309, line: 55, baseType: !313, size: 64, offset: 128)
!315 = !DIDerivedType(tag: DW_TAG_member, name: "_IO_read_base", scope: !308, file: !309, line: 56, baseType: !313, size: 64, offset: 192)
!316 = !DIDerivedType(tag: DW_TAG_member, name: "_IO_write_base", scope: !308, file: !309, line: 57, baseType: !313, size: 64, offset: 256)
!317 = !DIDerivedType(tag: DW_TAG_member, name: "_IO_write_ptr", scope: !308, file: !309, line: 58, baseType: !313, size: 64, offset: 320)
!318 = !DIDerivedType(tag: DW_TAG_member, name: "_IO_write_end", scope: !308, file: !309, line: 59, baseType: !313, size: 64, offset: 384)
!319 = !DIDerivedType(tag: DW_TAG_member, name: "_IO_buf_base", scope: !308, file: !309, line: 60, baseType: !313, size: 64, offset: 448)
!320 = !DIDerivedType(tag: DW_TAG_member, name: "_IO_buf_end", scope: !308, file: !309, line: 61, baseType: !313, size: 64, offset: 512)
!321 = !DIDerivedType(tag: DW_TAG_member, name: "_IO_save_base", scope: !308, file: !309, line: 64, baseType: !313, size: 64, offset: 576)
!322 = !DIDerivedType(tag: DW_TAG_member, name: "_IO_backup_base", scope: !308, file: !309, line: 65, baseType: !313, size: 64, offset: 640)
!323 = !DIDerivedType(tag: DW_TAG_member, name: "_IO_save_end", scope: !308, file: !309, line: 66, baseType: !313, size: 64, offset: 704)
!324 = !DIDerivedType(tag: DW_TAG_member, name: "_markers", scope: !308, file: !309, line: 68, baseType: !325, size: 64, offset: 768)
!325 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !326, size: 64)
!326 = !DICompositeType(tag: DW_TAG_structure_type, name: "_IO_marker", file: !309, line: 36, flags: DIFlagFwdDecl)
!327 = !DIDerivedType(tag: DW_TAG_member, name: "_chain", scope: !308, file: !309, line: 70, baseType: !328, size: 64, offset: 832)
!328 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !308, size: 64)
!329 = !DIDerivedType(tag: DW_TAG_member, name: "_fileno", scope: !308, file: !309, line: 72, baseType: !204, size: 32, offset: 896)
!330 = !DIDerivedType(tag: DW_TAG_member, name: "_flags2", scope: !308, file: !309, line: 73, baseType: !204, size: 32, offset: 928)
!331 = !DIDerivedType(tag: DW_TAG_member, name: "_old_offset", scope: !308, file: !309, line: 74, baseType: !332, size: 64, offset: 960)
!332 = !DIDerivedType(tag: DW_TAG_typedef, name: "__off_t", file: !35, line: 152, baseType: !333)
!333 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!334 = !DIDerivedType(tag: DW_TAG_member, name: "_cur_column", scope: !308, file: !309, line: 77, baseType: !335, size: 16, offset: 1024)
!335 = !DIBasicType(name: "unsigned short", size: 16, encoding: DW_ATE_unsigned)
!336 = !DIDerivedType(tag: DW_TAG_member, name: "_vtable_offset", scope: !308, file: !309, line: 78, baseType: !337, size: 8, offset: 1040)
!337 = !DIBasicType(name: "signed char", size: 8, encoding: DW_ATE_signed_char)
!338 = !DIDerivedType(tag: DW_TAG_member, name: "_shortbuf", scope: !308, file: !309, line: 79, baseType: !339, size: 8, offset: 1048)
!339 = !DICompositeType(tag: DW_TAG_array_type, baseType: !56, size: 8, elements: !340)
!340 = !{!341}
!341 = !DISubrange(count: 1)
!342 = !DIDerivedType(tag: DW_TAG_member, name: "_lock", scope: !308, file: !309, line: 81, baseType: !343, size: 64, offset: 1088)
!343 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !344, size: 64)
!344 = !DIDerivedType(tag: DW_TAG_typedef, name: "_IO_lock_t", file: !309, line: 43, baseType: null)
!345 = !DIDerivedType(tag: DW_TAG_member, name: "_offset", scope: !308, file: !309, line: 89, baseType: !346, size: 64, offset: 1152)
!346 = !DIDerivedType(tag: DW_TAG_typedef, name: "__off64_t", file: !35, line: 153, baseType: !333)
!347 = !DIDerivedType(tag: DW_TAG_member, name: "_codecvt", scope: !308, file: !309, line: 91, baseType: !348, size: 64, offset: 1216)
!348 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !349, size: 64)
!349 = !DICompositeType(tag: DW_TAG_structure_type, name: "_IO_codecvt", file: !309, line: 37, flags: DIFlagFwdDecl)
!350 = !DIDerivedType(tag: DW_TAG_member, name: "_wide_data", scope: !308, file: !309, line: 92, baseType: !351, size: 64, offset: 1280)
!351 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !352, size: 64)
!352 = !DICompositeType(tag: DW_TAG_structure_type, name: "_IO_wide_data", file: !309, line: 38, flags: DIFlagFwdDecl)
!353 = !DIDerivedType(tag: DW_TAG_member, name: "_freeres_list", scope: !308, file: !309, line: 93, baseType: !328, size: 64, offset: 1344)
!354 = !DIDerivedType(tag: DW_TAG_member, name: "_freeres_buf", scope: !308, file: !309, line: 94, baseType: !355, size: 64, offset: 1408)
!355 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64)
!356 = !DIDerivedType(tag: DW_TAG_member, name: "__pad5", scope: !308, file: !309, line: 95, baseType: !357, size: 64, offset: 1472)
!357 = !DIDerivedType(tag: DW_TAG_typedef, name: "size_t", file: !358, line: 18, baseType: !83)
!358 = !DIFile(filename: "system/lib/llvm-22/lib/clang/22/include/__stddef_size_t.h", directory: "", checksumkind: CSK_MD5, checksum: "2c44e821a2b1951cde2eb0fb2e656867")
!359 = !DIDerivedType(tag: DW_TAG_member, name: "_mode", scope: !308, file: !309, line: 96, baseType: !204, size: 32, offset: 1536)
!360 = !DIDerivedType(tag: DW_TAG_member, name: "_unused2", scope: !308, file: !309, line: 98, baseType: !361, size: 160, offset: 1568)
!361 = !DICompositeType(tag: DW_TAG_array_type, baseType: !56, size: 160, elements: !362)
!362 = !{!363}
!363 = !DISubrange(count: 20)
!364 = !DIDerivedType(tag: DW_TAG_restrict_type, baseType: !365)
!365 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !366, size: 64)
!366 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !56)
!367 = distinct !DISubprogram(name: "receive", scope: !3, file: !3, line: 60, type: !368, scopeLine: 60, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !370, keyInstructions: true)
!368 = !DISubroutineType(types: !369)
!369 = !{null, !205}
!370 = !{!371, !372}
!371 = !DILocalVariable(name: "p", arg: 1, scope: !367, file: !3, line: 60, type: !205)
!372 = !DILocalVariable(name: "r", scope: !367, file: !3, line: 61, type: !32)
!373 = !DILocation(line: 0, scope: !367)
!374 = !DILocation(line: 56, column: 11, scope: !88, inlinedAt: !375)
!375 = distinct !DILocation(line: 61, column: 16, scope: !367)
!376 = !DILocation(line: 56, column: 17, scope: !88, inlinedAt: !375)
!377 = !DILocation(line: 56, column: 40, scope: !88, inlinedAt: !375, atomGroup: 1, atomRank: 2)
!378 = !DILocation(line: 56, column: 9, scope: !88, inlinedAt: !375, atomGroup: 1, atomRank: 1)
!379 = !DILocation(line: 57, column: 16, scope: !88, inlinedAt: !375, atomGroup: 2, atomRank: 3)
!380 = !DILocation(line: 57, column: 10, scope: !88, inlinedAt: !375, atomGroup: 2, atomRank: 2)
!381 = !DILocation(line: 62, column: 16, scope: !367)
!382 = !DILocation(line: 62, column: 22, scope: !367, atomGroup: 3, atomRank: 2)
!383 = !DILocation(line: 62, column: 14, scope: !367, atomGroup: 3, atomRank: 1)
!384 = !{!"branch_weights", i32 4995, i32 1995005}
!385 = !DILocation(line: 56, column: 17, scope: !88, inlinedAt: !386)
!386 = distinct !DILocation(line: 62, column: 35, scope: !367)
!387 = !DILocation(line: 56, column: 40, scope: !88, inlinedAt: !386, atomGroup: 1, atomRank: 2)
!388 = !DILocation(line: 56, column: 9, scope: !88, inlinedAt: !386, atomGroup: 1, atomRank: 1)
!389 = !DILocation(line: 57, column: 16, scope: !88, inlinedAt: !386, atomGroup: 2, atomRank: 3)
!390 = !DILocation(line: 57, column: 10, scope: !88, inlinedAt: !386, atomGroup: 2, atomRank: 2)
!391 = !DILocation(line: 62, column: 49, scope: !367)
!392 = !DILocation(line: 62, column: 32, scope: !367)
!393 = !DILocation(line: 62, column: 14, scope: !367)
!394 = !DILocation(line: 62, column: 14, scope: !367, atomGroup: 2, atomRank: 2)
!395 = !DILocation(line: 62, column: 12, scope: !367, atomGroup: 2, atomRank: 1)
!396 = !DILocation(line: 63, column: 15, scope: !367)
!397 = !DILocation(line: 63, column: 15, scope: !367, atomGroup: 5, atomRank: 2)
!398 = !DILocation(line: 63, column: 13, scope: !367, atomGroup: 5, atomRank: 1)
!399 = !{!"branch_weights", i32 249653, i32 1750347}
!400 = !{!"branch_weights", i32 125145, i32 1874855}
!401 = !DILocation(line: 63, column: 6, scope: !367)
!402 = !DILocation(line: 63, column: 11, scope: !367, atomGroup: 4, atomRank: 1)
!403 = !DILocation(line: 64, column: 22, scope: !367)
!404 = !DILocation(line: 64, column: 28, scope: !367)
!405 = !DILocation(line: 64, column: 17, scope: !367, atomGroup: 6, atomRank: 2)
!406 = !DILocation(line: 64, column: 6, scope: !367)
!407 = !DILocation(line: 64, column: 13, scope: !367, atomGroup: 6, atomRank: 1)
!408 = !DILocation(line: 65, column: 19, scope: !367)
!409 = !DILocation(line: 65, column: 26, scope: !367)
!410 = !DILocation(line: 65, column: 14, scope: !367, atomGroup: 7, atomRank: 2)
!411 = !DILocation(line: 65, column: 6, scope: !367)
!412 = !DILocation(line: 65, column: 10, scope: !367, atomGroup: 7, atomRank: 1)
!413 = !DILocation(line: 66, column: 31, scope: !367, atomGroup: 8, atomRank: 2)
!414 = !DILocation(line: 66, column: 6, scope: !367)
!415 = !DILocation(line: 66, column: 17, scope: !367)
!416 = !DILocation(line: 66, column: 24, scope: !367)
!417 = !DILocation(line: 66, column: 3, scope: !367)
!418 = !DILocation(line: 66, column: 29, scope: !367, atomGroup: 8, atomRank: 1)
!419 = !DILocation(line: 67, column: 1, scope: !367, atomGroup: 9, atomRank: 1)
!420 = distinct !DISubprogram(name: "main", scope: !3, file: !3, line: 69, type: !421, scopeLine: 69, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !423, keyInstructions: true)
!421 = !DISubroutineType(types: !422)
!422 = !{!204}
!423 = !{!424, !425, !427}
!424 = !DILocalVariable(name: "p", scope: !420, file: !3, line: 70, type: !38)
!425 = !DILocalVariable(name: "i", scope: !426, file: !3, line: 71, type: !204)
!426 = distinct !DILexicalBlock(scope: !420, file: !3, line: 71, column: 3)
!427 = !DILocalVariable(name: "flag", scope: !428, file: !3, line: 75, type: !204)
!428 = distinct !DILexicalBlock(scope: !420, file: !3, line: 75, column: 3)
!429 = !{!"function_entry_count", i64 1}
!430 = distinct !DIAssignID()
!431 = !DILocation(line: 0, scope: !420)
!432 = !DILocation(line: 70, column: 3, scope: !420)
!433 = !DILocation(line: 70, column: 17, scope: !420, atomGroup: 1, atomRank: 1)
!434 = distinct !DIAssignID()
!435 = !DILocation(line: 0, scope: !426)
!436 = !DILocation(line: 71, column: 3, scope: !426, atomGroup: 26, atomRank: 1)
!437 = !DILocation(line: 71, column: 33, scope: !438, atomGroup: 7, atomRank: 2)
!438 = distinct !DILexicalBlock(scope: !426, file: !3, line: 71, column: 3)
!439 = !DILocation(line: 71, column: 21, scope: !438, atomGroup: 3, atomRank: 1)
!440 = !DILocation(line: 71, column: 3, scope: !426, atomGroup: 4, atomRank: 1)
!441 = !{!"branch_weights", i32 1, i32 1999999}
!442 = distinct !{!442, !443, !444, !179}
!443 = !DILocation(line: 71, column: 3, scope: !426)
!444 = !DILocation(line: 74, column: 3, scope: !426)
!445 = !DILocation(line: 0, scope: !428)
!446 = !DILocation(line: 75, column: 68, scope: !447)
!447 = distinct !DILexicalBlock(scope: !428, file: !3, line: 75, column: 3)
!448 = !DILocation(line: 75, column: 65, scope: !447, atomGroup: 12, atomRank: 2)
!449 = !DILocation(line: 75, column: 65, scope: !447, atomGroup: 29, atomRank: 2)
!450 = !DILocation(line: 75, column: 65, scope: !447, atomGroup: 33, atomRank: 2)
!451 = !DILocation(line: 75, column: 65, scope: !447, atomGroup: 37, atomRank: 2)
!452 = !DILocation(line: 75, column: 65, scope: !447, atomGroup: 41, atomRank: 2)
!453 = !DILocation(line: 75, column: 65, scope: !447, atomGroup: 12, atomRank: 1)
!454 = !DILocation(line: 76, column: 3, scope: !420)
!455 = !DILocation(line: 77, column: 3, scope: !420, atomGroup: 15, atomRank: 1)
!456 = !DILocation(line: 72, column: 5, scope: !457)
!457 = distinct !DILexicalBlock(scope: !438, file: !3, line: 71, column: 37)
!458 = !DILocation(line: 73, column: 9, scope: !459)
!459 = distinct !DILexicalBlock(scope: !457, file: !3, line: 73, column: 9)
!460 = !DILocation(line: 73, column: 19, scope: !459, atomGroup: 5, atomRank: 2)
!461 = !DILocation(line: 73, column: 19, scope: !459, atomGroup: 5, atomRank: 1)
!462 = !DILocation(line: 78, column: 1, scope: !420)
!463 = !DILocation(line: 78, column: 1, scope: !420, atomGroup: 16, atomRank: 1)
!464 = !DISubprogram(name: "printf", scope: !301, file: !301, line: 356, type: !465, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!465 = !DISubroutineType(types: !466)
!466 = !{!204, !364, null}
