; Written by tools/compile_loops.py, from source with the digest 4d0596622ebfbcf7df3fbc49455ff3c57cc49c2d1fd00d6f715e2d6f161c8fb8
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr readonly captures(none) %v13, i64 %v14, i64 %v15, ptr readnone captures(none) %v16, ptr readnone captures(none) %v17, i64 %v18, i64 %v19, ptr readonly captures(none) %v20, i64 %v21, i64 %v22, ptr readnone captures(none) %v23, ptr readnone captures(none) %v24, i64 %v25, i64 %v26, ptr readonly captures(none) %v27, i64 %v28, i64 %v29, ptr readnone captures(none) %v30, ptr readnone captures(none) %v31, i64 %v32, i64 %v33, ptr readonly captures(none) %v34, i64 %v35, i64 %v36, ptr readnone captures(none) %v37, ptr readnone captures(none) %v38, i64 %v39, i64 %v40, ptr %v41, i64 %v42, i64 %v43, ptr readnone captures(none) %v44, ptr readnone captures(none) %v45, i64 %v46, i64 %v47, ptr writeonly captures(none) initializes((0, 8)) %v48, i64 %v49, i64 %v50) local_unnamed_addr {
v51:
  store i64 0, ptr %v48, align 8
  %v52 = icmp sgt i64 %v28, 1
  br i1 %v52, label %v53, label %v54
v53:
  %v55 = ptrtoint ptr %v41 to i64
  %v56 = ptrtoint ptr %v6 to i64
  %v57 = add nsw i64 %v28, -2
  br label %v58
v59:
  %v60 = icmp sgt i64 %v61, 0
  %v62 = select i1 %v60, i64 %v35, i64 0
  %v63 = icmp sgt i64 %v62, 0
  br i1 %v63, label %v64, label %v65
v65:
  %v66 = add nsw i64 %v67, %v55
  %v68 = add nsw i64 %v69, %v56
  %v70 = tail call i64 @memcpy(i64 %v66, i64 %v68, i64 %v71)
  br label %v72
v72:
  %v73 = icmp samesign ugt i64 %v74, 1
  br i1 %v73, label %v75, label %v76
v76:
  %v77 = phi i64 [ %v78, %v58 ], [ %v79, %v72 ]
  %v80 = getelementptr i64, ptr %v48, i64 %v81
  store i64 %v77, ptr %v80, align 8
  %v82 = icmp eq i64 %v83, %v57
  br i1 %v82, label %v54, label %v58
v54:
  %v84 = phi i64 [ 0, %v51 ], [ %v77, %v76 ]
  store i64 %v84, ptr %v0, align 8
  ret i32 0
v58:
  %v78 = phi i64 [ 0, %v53 ], [ %v77, %v76 ]
  %v83 = phi i64 [ 0, %v53 ], [ %v81, %v76 ]
  %v81 = add nuw nsw i64 %v83, 1
  %v85 = getelementptr i64, ptr %v27, i64 %v83
  %v86 = load i64, ptr %v85, align 8
  %v87 = getelementptr i64, ptr %v27, i64 %v81
  %v88 = load i64, ptr %v87, align 8
  %v89 = sub i64 %v88, %v86
  %v90 = icmp slt i64 %v89, 1
  br i1 %v90, label %v76, label %v75
v75:
  %v91 = phi i64 [ %v79, %v72 ], [ %v78, %v58 ]
  %v74 = phi i64 [ %v92, %v72 ], [ %v89, %v58 ]
  %v93 = phi i64 [ %v94, %v72 ], [ %v86, %v58 ]
  %v92 = add nsw i64 %v74, -1
  %v94 = add i64 %v93, 1
  %v95 = icmp slt i64 %v93, 0
  %v96 = select i1 %v95, i64 %v21, i64 0
  %v97 = getelementptr i64, ptr %v20, i64 %v93
  %v98 = getelementptr i64, ptr %v97, i64 %v96
  %v99 = load i64, ptr %v98, align 8
  %v100 = icmp slt i64 %v99, 0
  %v101 = select i1 %v100, i64 %v14, i64 0
  %v102 = getelementptr i64, ptr %v13, i64 %v99
  %v103 = getelementptr i64, ptr %v102, i64 %v101
  %v69 = load i64, ptr %v103, align 8
  %v104 = load i64, ptr %v85, align 8
  %v105 = icmp sgt i64 %v93, %v104
  %v61 = select i1 %v105, i64 %v35, i64 0
  %v106 = icmp slt i64 %v99, -1
  %v107 = select i1 %v106, i64 %v14, i64 0
  %v108 = getelementptr i8, ptr %v102, i64 8
  %v109 = getelementptr i64, ptr %v108, i64 %v107
  %v110 = load i64, ptr %v109, align 8
  %v71 = sub nsw i64 %v110, %v69
  %v67 = add nsw i64 %v61, %v91
  %v79 = add i64 %v67, %v71
  %v111 = icmp sgt i64 %v79, %v42
  br i1 %v111, label %v72, label %v59
v64:
  %v112 = phi i64 [ %v113, %v64 ], [ 0, %v59 ]
  %v113 = add nuw nsw i64 %v112, 1
  %v114 = getelementptr i8, ptr %v34, i64 %v112
  %v115 = load i8, ptr %v114, align 1
  %v116 = add nsw i64 %v112, %v91
  %v117 = icmp slt i64 %v116, 0
  %v118 = select i1 %v117, i64 %v42, i64 0
  %v119 = getelementptr i8, ptr %v41, i64 %v116
  %v120 = getelementptr i8, ptr %v119, i64 %v118
  store i8 %v115, ptr %v120, align 1
  %v121 = icmp eq i64 %v113, %v62
  br i1 %v121, label %v65, label %v64
}
declare i64 @memcpy(i64, i64, i64) local_unnamed_addr
