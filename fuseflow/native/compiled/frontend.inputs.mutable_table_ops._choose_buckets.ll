; Written by tools/compile_loops.py, from source with the digest 3023716e7b2c043c117d38d5d79caa1054a98664fec78dff190f82bb23c7914e
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr readonly captures(none) %v13, i64 %v14, i64 %v15, ptr readnone captures(none) %v16, ptr readnone captures(none) %v17, i64 %v18, i64 %v19, ptr captures(none) %v20, i64 %v21, i64 %v22, ptr readnone captures(none) %v23, ptr readnone captures(none) %v24, i64 %v25, i64 %v26, ptr captures(none) %v27, i64 %v28, i64 %v29) local_unnamed_addr #0 {
v30:
  %v31 = add nsw i64 %v28, -1
  %v32 = icmp slt i64 %v7, 1
  br i1 %v32, label %v33, label %v34
v35:
  %v36 = getelementptr i64, ptr %v13, i64 %v37
  %v38 = load i64, ptr %v36, align 8
  %v39 = and i64 %v38, %v31
  %v40 = icmp slt i64 %v39, 0
  %v41 = select i1 %v40, i64 %v28, i64 0
  %v42 = getelementptr i8, ptr %v27, i64 %v39
  %v43 = getelementptr i8, ptr %v42, i64 %v41
  %v44 = load i8, ptr %v43, align 1
  %v45 = icmp eq i8 %v44, 2
  br i1 %v45, label %v46, label %v47
v46:
  %v48 = phi i64 [ %v49, %v46 ], [ 1, %v35 ]
  %v50 = phi i64 [ %v51, %v46 ], [ %v39, %v35 ]
  %v52 = add nsw i64 %v50, %v48
  %v51 = and i64 %v52, %v31
  %v49 = add nuw nsw i64 %v48, 1
  %v53 = icmp slt i64 %v51, 0
  %v54 = select i1 %v53, i64 %v28, i64 0
  %v55 = getelementptr i8, ptr %v27, i64 %v51
  %v56 = getelementptr i8, ptr %v55, i64 %v54
  %v57 = load i8, ptr %v56, align 1
  %v58 = icmp eq i8 %v57, 2
  br i1 %v58, label %v46, label %v47
v47:
  %v59 = phi i64 [ %v41, %v35 ], [ %v54, %v46 ]
  %v60 = phi i64 [ %v39, %v35 ], [ %v51, %v46 ]
  %v61 = add nsw i64 %v62, 1
  %v63 = getelementptr i8, ptr %v27, i64 %v60
  %v64 = getelementptr i8, ptr %v63, i64 %v59
  store i8 2, ptr %v64, align 1
  %v65 = load i64, ptr %v66, align 8
  %v67 = icmp slt i64 %v65, 0
  %v68 = select i1 %v67, i64 %v21, i64 0
  %v69 = getelementptr i64, ptr %v20, i64 %v65
  %v70 = getelementptr i64, ptr %v69, i64 %v68
  store i64 %v60, ptr %v70, align 8
  br label %v71
v71:
  %v72 = phi i64 [ %v61, %v47 ], [ %v62, %v34 ]
  %v73 = icmp eq i64 %v7, %v74
  br i1 %v73, label %v33, label %v34
v33:
  %v75 = phi i64 [ 0, %v30 ], [ %v72, %v71 ]
  store i64 %v75, ptr %v0, align 8
  ret i32 0
v34:
  %v62 = phi i64 [ %v72, %v71 ], [ 0, %v30 ]
  %v37 = phi i64 [ %v74, %v71 ], [ 0, %v30 ]
  %v74 = add nuw nsw i64 %v37, 1
  %v66 = getelementptr i64, ptr %v6, i64 %v37
  %v76 = load i64, ptr %v66, align 8
  %v77 = icmp slt i64 %v76, 0
  %v78 = select i1 %v77, i64 %v21, i64 0
  %v79 = getelementptr i64, ptr %v20, i64 %v76
  %v80 = getelementptr i64, ptr %v79, i64 %v78
  %v81 = load i64, ptr %v80, align 8
  %v82 = icmp slt i64 %v81, 0
  br i1 %v82, label %v35, label %v71
}
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
