; Written by tools/compile_loops.py, from source with the digest d9b74e811011c18f7699fc433f360d83a57aeab17157eabcfc9326ded3dc0cdf
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr readonly captures(none) %v13, i64 %v14, i64 %v15, ptr readnone captures(none) %v16, ptr readnone captures(none) %v17, i64 %v18, i64 %v19, ptr readonly captures(none) %v20, i64 %v21, i64 %v22, i8 %v23, ptr readnone captures(none) %v24, ptr readnone captures(none) %v25, i64 %v26, i64 %v27, ptr writeonly captures(none) %v28, i64 %v29, i64 %v30, ptr readnone captures(none) %v31, ptr readnone captures(none) %v32, i64 %v33, i64 %v34, ptr writeonly captures(none) %v35, i64 %v36, i64 %v37, ptr readnone captures(none) %v38, ptr readnone captures(none) %v39, i64 %v40, i64 %v41, ptr writeonly captures(none) %v42, i64 %v43, i64 %v44) local_unnamed_addr #0 {
v45:
  %v46 = icmp eq i8 %v23, 0
  %v47 = icmp slt i64 %v29, 1
  br i1 %v47, label %v48, label %v49
v50:
  %v51 = phi i64 [ %v52, %v53 ], [ %v54, %v55 ]
  %v56 = phi i64 [ %v57, %v53 ], [ %v58, %v55 ]
  %v59 = icmp slt i64 %v56, %v60
  br i1 %v59, label %v61, label %v62
v61:
  %v63 = getelementptr i8, ptr %v6, i64 %v56
  %v64 = load i8, ptr %v63, align 1
  %v65 = zext i8 %v64 to i64
  %v66 = getelementptr i8, ptr %v20, i64 %v65
  %v67 = load i8, ptr %v66, align 1
  %v68 = icmp eq i8 %v67, 0
  br i1 %v68, label %v69, label %v62
v69:
  %v70 = phi i64 [ %v71, %v72 ], [ %v56, %v61 ]
  %v73 = icmp eq i64 %v70, %v74
  br i1 %v73, label %v62, label %v72
v72:
  %v71 = add nsw i64 %v70, 1
  %v75 = getelementptr i8, ptr %v6, i64 %v71
  %v76 = load i8, ptr %v75, align 1
  %v77 = zext i8 %v76 to i64
  %v78 = getelementptr i8, ptr %v20, i64 %v77
  %v79 = load i8, ptr %v78, align 1
  %v80 = icmp eq i8 %v79, 0
  br i1 %v80, label %v69, label %v62
v62:
  %v81 = phi i64 [ %v56, %v61 ], [ %v56, %v50 ], [ %v71, %v72 ], [ %v60, %v69 ]
  %v82 = icmp sgt i64 %v81, %v56
  %v83 = select i1 %v82, i1 true, i1 %v46
  br i1 %v83, label %v84, label %v85
v84:
  %v86 = icmp slt i64 %v51, %v36
  br i1 %v86, label %v87, label %v88
v87:
  %v89 = icmp slt i64 %v51, 0
  %v90 = select i1 %v89, i64 %v36, i64 0
  %v91 = getelementptr i64, ptr %v35, i64 %v51
  %v92 = getelementptr i64, ptr %v91, i64 %v90
  store i64 %v56, ptr %v92, align 8
  %v93 = select i1 %v89, i64 %v43, i64 0
  %v94 = getelementptr i64, ptr %v42, i64 %v51
  %v95 = getelementptr i64, ptr %v94, i64 %v93
  store i64 %v81, ptr %v95, align 8
  br label %v88
v88:
  %v96 = add nsw i64 %v51, 1
  br label %v85
v85:
  %v52 = phi i64 [ %v96, %v88 ], [ %v51, %v62 ]
  %v97 = icmp slt i64 %v81, %v60
  br i1 %v97, label %v53, label %v98
v53:
  %v57 = add nsw i64 %v81, 1
  %v99 = load i64, ptr %v100, align 8
  %v101 = icmp sgt i64 %v60, %v99
  br i1 %v101, label %v50, label %v98
v98:
  %v102 = phi i64 [ %v54, %v49 ], [ %v52, %v53 ], [ %v52, %v85 ]
  %v103 = sub nsw i64 %v102, %v54
  %v104 = getelementptr i64, ptr %v28, i64 %v105
  store i64 %v103, ptr %v104, align 8
  %v106 = icmp eq i64 %v29, %v107
  br i1 %v106, label %v48, label %v49
v48:
  %v108 = phi i64 [ 0, %v45 ], [ %v102, %v98 ]
  store i64 %v108, ptr %v0, align 8
  ret i32 0
v49:
  %v54 = phi i64 [ %v102, %v98 ], [ 0, %v45 ]
  %v105 = phi i64 [ %v107, %v98 ], [ 0, %v45 ]
  %v107 = add nuw nsw i64 %v105, 1
  %v100 = getelementptr i64, ptr %v13, i64 %v105
  %v58 = load i64, ptr %v100, align 8
  %v109 = getelementptr i8, ptr %v100, i64 8
  %v60 = load i64, ptr %v109, align 8
  %v110 = icmp sgt i64 %v60, %v58
  br i1 %v110, label %v55, label %v98
v55:
  %v74 = add nsw i64 %v60, -1
  br label %v50
}
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
