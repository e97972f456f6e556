; Written by tools/compile_loops.py, from source with the digest c0c1def9c4f702f34f0685ac21d6db1b1d424ee326dcb6b8a312b540998d3b3d
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr captures(none) %v13, i64 %v14, i64 %v15) local_unnamed_addr #0 {
v16:
  %v17 = icmp sgt i64 %v7, 0
  br i1 %v17, label %v18, label %v19
v18:
  %v20 = add nsw i64 %v14, -1
  br label %v21
v22:
  %v23 = ashr i64 %v24, 32
  %v25 = and i64 %v23, %v20
  %v26 = icmp slt i64 %v25, 0
  %v27 = select i1 %v26, i64 %v14, i64 0
  %v28 = getelementptr i64, ptr %v13, i64 %v25
  %v29 = getelementptr i64, ptr %v28, i64 %v27
  %v30 = load i64, ptr %v29, align 8
  %v31 = icmp eq i64 %v30, 0
  br i1 %v31, label %v32, label %v33
v33:
  %v34 = phi i64 [ %v35, %v33 ], [ %v25, %v22 ]
  %v36 = add nsw i64 %v34, 1
  %v35 = and i64 %v36, %v20
  %v37 = icmp slt i64 %v35, 0
  %v38 = select i1 %v37, i64 %v14, i64 0
  %v39 = getelementptr i64, ptr %v13, i64 %v35
  %v40 = getelementptr i64, ptr %v39, i64 %v38
  %v41 = load i64, ptr %v40, align 8
  %v42 = icmp eq i64 %v41, 0
  br i1 %v42, label %v32, label %v33
v32:
  %v43 = phi i64 [ %v27, %v22 ], [ %v38, %v33 ]
  %v44 = phi i64 [ %v25, %v22 ], [ %v35, %v33 ]
  %v45 = getelementptr i64, ptr %v13, i64 %v44
  %v46 = getelementptr i64, ptr %v45, i64 %v43
  store i64 %v24, ptr %v46, align 8
  br label %v47
v47:
  %v48 = icmp eq i64 %v49, %v7
  br i1 %v48, label %v19, label %v21
v19:
  store ptr null, ptr %v0, align 8
  ret i32 0
v21:
  %v50 = phi i64 [ 0, %v18 ], [ %v49, %v47 ]
  %v51 = mul i64 %v50, %v8
  %v52 = getelementptr i8, ptr %v6, i64 %v51
  %v24 = load i64, ptr %v52, align 8
  %v49 = add nuw nsw i64 %v50, 1
  %v53 = icmp eq i64 %v24, 0
  br i1 %v53, label %v47, label %v22
}
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
