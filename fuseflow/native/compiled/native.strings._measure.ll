; Written by tools/compile_loops.py, from source with the digest 6968b359b9c8db427657c05656ebfa73ef7add0258f725b81c8c8b12f1545cc2
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr captures(none) initializes((0, 8)) %v13, i64 %v14, i64 %v15) local_unnamed_addr {
v16:
  store i64 0, ptr %v13, align 8
  %v17 = icmp slt i64 %v7, 1
  br i1 %v17, label %v18, label %v19
v18:
  store ptr null, ptr %v0, align 8
  ret i32 0
v20:
  %v21 = add nuw nsw i64 %v22, 1
  %v23 = getelementptr i64, ptr %v13, i64 %v22
  %v24 = load i64, ptr %v23, align 8
  %v25 = add nsw i64 %v24, %v26
  %v27 = getelementptr i8, ptr %v23, i64 8
  store i64 %v25, ptr %v27, align 8
  %v28 = icmp eq i64 %v7, %v21
  br i1 %v28, label %v18, label %v19
v19:
  %v22 = phi i64 [ %v21, %v20 ], [ 0, %v16 ]
  %v29 = getelementptr i64, ptr %v6, i64 %v22
  %v30 = load i64, ptr %v29, align 8
  %v26 = tail call i64 @PyBytes_Size(i64 %v30)
  %v31 = icmp slt i64 %v26, 0
  br i1 %v31, label %v18, label %v20
}
declare i64 @PyBytes_Size(i64) local_unnamed_addr
