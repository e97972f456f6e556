; Written by tools/compile_loops.py, from source with the digest 7aaa7598cd264d59ce65b09d4afe454c2bb1442c5e26e8db050b1997309905db
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr readonly captures(none) %v13, i64 %v14, i64 %v15, ptr readnone captures(none) %v16, ptr readnone captures(none) %v17, i64 %v18, i64 %v19, ptr writeonly captures(none) %v20, i64 %v21, i64 %v22) local_unnamed_addr #0 {
v23:
  %v24 = icmp slt i64 %v21, 1
  br i1 %v24, label %v25, label %v26
v27:
  %v28 = phi i32 [ 0, %v26 ], [ %v29, %v30 ]
  %v31 = getelementptr i32, ptr %v20, i64 %v32
  store i32 %v28, ptr %v31, align 4
  %v33 = icmp eq i64 %v21, %v34
  br i1 %v33, label %v25, label %v26
v25:
  store ptr null, ptr %v0, align 8
  ret i32 0
v26:
  %v32 = phi i64 [ %v34, %v27 ], [ 0, %v23 ]
  %v34 = add nuw nsw i64 %v32, 1
  %v35 = getelementptr i64, ptr %v13, i64 %v32
  %v36 = load i64, ptr %v35, align 8
  %v37 = getelementptr i8, ptr %v35, i64 8
  %v38 = load i64, ptr %v37, align 8
  %v39 = sub i64 %v38, %v36
  %v40 = icmp slt i64 %v39, 1
  br i1 %v40, label %v27, label %v30
v30:
  %v41 = phi i32 [ %v29, %v30 ], [ 0, %v26 ]
  %v42 = phi i64 [ %v43, %v30 ], [ %v39, %v26 ]
  %v44 = phi i64 [ %v45, %v30 ], [ %v36, %v26 ]
  %v43 = add nsw i64 %v42, -1
  %v45 = add i64 %v44, 1
  %v46 = icmp slt i64 %v44, 0
  %v47 = select i1 %v46, i64 %v7, i64 0
  %v48 = getelementptr i8, ptr %v6, i64 %v44
  %v49 = getelementptr i8, ptr %v48, i64 %v47
  %v50 = load i8, ptr %v49, align 1
  %v51 = icmp sgt i8 %v50, -65
  %v52 = zext i1 %v51 to i32
  %v29 = add i32 %v41, %v52
  %v53 = icmp samesign ugt i64 %v42, 1
  br i1 %v53, label %v30, label %v27
}
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
