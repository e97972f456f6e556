; Written by tools/compile_loops.py, from source with the digest 603c6d1f57ff319c89973905dce4dcf1841954b92f084ce3cb2da7e987838cda
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr readonly captures(none) %v13, i64 %v14, i64 %v15, ptr readnone captures(none) %v16, ptr readnone captures(none) %v17, i64 %v18, i64 %v19, ptr readonly captures(none) %v20, i64 %v21, i64 %v22, ptr readnone captures(none) %v23, ptr readnone captures(none) %v24, i64 %v25, i64 %v26, ptr writeonly captures(none) %v27, i64 %v28, i64 %v29) local_unnamed_addr #0 {
v30:
  %v31 = icmp slt i64 %v7, 1
  br i1 %v31, label %v32, label %v33
v34:
  %v35 = icmp eq i64 %v7, %v36
  br i1 %v35, label %v32, label %v33
v32:
  store ptr null, ptr %v0, align 8
  ret i32 0
v33:
  %v37 = phi i64 [ %v36, %v34 ], [ 0, %v30 ]
  %v36 = add nuw nsw i64 %v37, 1
  %v38 = getelementptr float, ptr %v13, i64 %v37
  %v39 = load float, ptr %v38, align 4
  %v40 = getelementptr i64, ptr %v20, i64 %v37
  %v41 = load i64, ptr %v40, align 8
  %v42 = getelementptr i8, ptr %v40, i64 8
  %v43 = load i64, ptr %v42, align 8
  %v44 = sub i64 %v43, %v41
  %v45 = icmp slt i64 %v44, 1
  br i1 %v45, label %v34, label %v46
v46:
  %v47 = getelementptr float, ptr %v6, i64 %v37
  %v48 = load float, ptr %v47, align 4
  br label %v49
v49:
  %v50 = phi float [ %v51, %v49 ], [ %v48, %v46 ]
  %v52 = phi i64 [ %v53, %v49 ], [ %v44, %v46 ]
  %v54 = phi i64 [ %v55, %v49 ], [ %v41, %v46 ]
  %v53 = add nsw i64 %v52, -1
  %v55 = add i64 %v54, 1
  %v56 = icmp slt i64 %v54, 0
  %v57 = select i1 %v56, i64 %v28, i64 0
  %v58 = getelementptr float, ptr %v27, i64 %v54
  %v59 = getelementptr float, ptr %v58, i64 %v57
  store float %v50, ptr %v59, align 4
  %v51 = fadd float %v39, %v50
  %v60 = icmp samesign ugt i64 %v52, 1
  br i1 %v60, label %v49, label %v34
}
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
