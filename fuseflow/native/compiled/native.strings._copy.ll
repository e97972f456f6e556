; Written by tools/compile_loops.py, from source with the digest 27c9d3ac75ba6f82cc6cf86edfb72d8c2662a9d38c298a5dfa3bf4d40677785a
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr readonly captures(none) %v13, i64 %v14, i64 %v15, ptr readnone captures(none) %v16, ptr readnone captures(none) %v17, i64 %v18, i64 %v19, ptr %v20, i64 %v21, i64 %v22) local_unnamed_addr {
v23:
  %v24 = icmp slt i64 %v7, 1
  br i1 %v24, label %v25, label %v26
v26:
  %v27 = ptrtoint ptr %v20 to i64
  br label %v28
v25:
  store ptr null, ptr %v0, align 8
  ret i32 0
v29:
  %v30 = add nuw nsw i64 %v31, 1
  %v32 = add nsw i64 %v33, %v27
  %v34 = load i64, ptr %v35, align 8
  %v36 = tail call i64 @PyBytes_AsString(i64 %v34)
  %v37 = tail call i64 @memcpy(i64 %v32, i64 %v36, i64 %v38)
  %v39 = icmp eq i64 %v30, %v7
  br i1 %v39, label %v25, label %v28
v28:
  %v31 = phi i64 [ 0, %v26 ], [ %v30, %v29 ]
  %v35 = getelementptr i64, ptr %v6, i64 %v31
  %v40 = load i64, ptr %v35, align 8
  %v41 = tail call i64 @PyBytes_Size(i64 %v40)
  %v42 = getelementptr i64, ptr %v13, i64 %v31
  %v43 = getelementptr i8, ptr %v42, i64 8
  %v44 = load i64, ptr %v43, align 8
  %v33 = load i64, ptr %v42, align 8
  %v45 = sub nsw i64 %v44, %v33
  %v38 = tail call i64 @llvm.smin.i64(i64 %v45, i64 %v41)
  %v46 = icmp slt i64 %v38, 0
  br i1 %v46, label %v25, label %v29
}
declare i64 @PyBytes_Size(i64) local_unnamed_addr
declare i64 @PyBytes_AsString(i64) local_unnamed_addr
declare i64 @memcpy(i64, i64, i64) local_unnamed_addr
declare i64 @llvm.smin.i64(i64, i64) #0
attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
