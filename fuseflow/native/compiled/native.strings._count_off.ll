; Written by tools/compile_loops.py, from source with the digest ebf811b0cda79e1a2756bc0f4d2436050c6fa121261f03a0f35bbce3d53f2a6d
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr writeonly captures(none) %v13, i64 %v14, i64 %v15, i64 %v16, i64 %v17) local_unnamed_addr #0 {
v18:
  %v19 = icmp slt i64 %v7, 1
  br i1 %v19, label %v20, label %v21
v22:
  %v23 = phi i64 [ %v24, %v21 ], [ %v25, %v26 ]
  %v27 = icmp eq i64 %v7, %v28
  br i1 %v27, label %v20, label %v21
v20:
  store ptr null, ptr %v0, align 8
  ret i32 0
v21:
  %v24 = phi i64 [ %v23, %v22 ], [ 0, %v18 ]
  %v29 = phi i64 [ %v28, %v22 ], [ 0, %v18 ]
  %v28 = add nuw nsw i64 %v29, 1
  %v30 = getelementptr i64, ptr %v6, i64 %v29
  %v31 = load i64, ptr %v30, align 8
  %v32 = icmp slt i64 %v31, 1
  br i1 %v32, label %v22, label %v26
v26:
  %v33 = phi i64 [ %v25, %v26 ], [ %v24, %v21 ]
  %v34 = phi i64 [ %v35, %v26 ], [ 0, %v21 ]
  %v35 = add nuw nsw i64 %v34, 1
  %v36 = icmp slt i64 %v33, 0
  %v37 = select i1 %v36, i64 %v14, i64 0
  %v38 = add i64 %v37, %v33
  %v39 = mul i64 %v38, %v15
  %v40 = getelementptr i64, ptr %v13, i64 %v39
  store i64 %v29, ptr %v40, align 8
  %v41 = getelementptr i8, ptr %v40, i64 8
  store i64 %v34, ptr %v41, align 8
  %v25 = add nsw i64 %v33, 1
  %v42 = icmp eq i64 %v31, %v35
  br i1 %v42, label %v22, label %v26
}
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
