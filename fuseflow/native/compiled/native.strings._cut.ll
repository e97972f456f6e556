; Written by tools/compile_loops.py, from source with the digest 5c99bf7419d22401e2feadeeb85791a77bb33f1745da7d41cc25e8cc87f9ab30
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr readonly captures(none) %v13, i64 %v14, i64 %v15, ptr readnone captures(none) %v16, ptr readnone captures(none) %v17, i64 %v18, i64 %v19, ptr readonly captures(none) %v20, i64 %v21, i64 %v22, ptr readnone captures(none) %v23, ptr readnone captures(none) %v24, i64 %v25, i64 %v26, ptr captures(none) %v27, i64 %v28, i64 %v29) local_unnamed_addr {
v30:
  %v31 = icmp slt i64 %v28, 1
  br i1 %v31, label %v32, label %v33
v33:
  %v34 = ptrtoint ptr %v6 to i64
  br label %v35
v36:
  %v37 = getelementptr i64, ptr %v20, i64 %v38
  %v39 = load i64, ptr %v37, align 8
  %v40 = icmp sgt i64 %v41, %v39
  %v42 = icmp sgt i64 %v39, %v7
  %v43 = select i1 %v40, i1 true, i1 %v42
  br i1 %v43, label %v32, label %v44
v32:
  %v45 = phi i8 [ 1, %v30 ], [ 0, %v44 ], [ 0, %v36 ], [ 0, %v35 ], [ 1, %v46 ]
  store i8 %v45, ptr %v0, align 1
  ret i32 0
v44:
  %v47 = add nsw i64 %v41, %v34
  %v48 = sub nsw i64 %v39, %v41
  %v49 = tail call i64 @PyBytes_FromStringAndSize(i64 %v47, i64 %v48)
  %v50 = icmp eq i64 %v49, 0
  br i1 %v50, label %v32, label %v46
v46:
  %v51 = getelementptr i64, ptr %v27, i64 %v38
  %v52 = load i64, ptr %v51, align 8
  %v53 = tail call ptr @Py_DecRef(i64 %v52)
  store i64 %v49, ptr %v51, align 8
  %v54 = icmp eq i64 %v55, %v28
  br i1 %v54, label %v32, label %v35
v35:
  %v38 = phi i64 [ 0, %v33 ], [ %v55, %v46 ]
  %v55 = add nuw nsw i64 %v38, 1
  %v56 = getelementptr i64, ptr %v13, i64 %v38
  %v41 = load i64, ptr %v56, align 8
  %v57 = icmp sgt i64 %v41, -1
  br i1 %v57, label %v36, label %v32
}
declare ptr @Py_DecRef(i64) local_unnamed_addr
declare i64 @PyBytes_FromStringAndSize(i64, i64) local_unnamed_addr
