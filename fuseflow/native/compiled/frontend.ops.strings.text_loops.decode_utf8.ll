; Written by tools/compile_loops.py, from source with the digest 945af88bcda36b1a2da6312c128f9dc3b52e0598186d1a19c59805051a09e854
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr readonly captures(none) %v13, i64 %v14, i64 %v15, ptr readnone captures(none) %v16, ptr readnone captures(none) %v17, i64 %v18, i64 %v19, ptr writeonly captures(none) %v20, i64 %v21, i64 %v22, ptr readnone captures(none) %v23, ptr readnone captures(none) %v24, i64 %v25, i64 %v26, ptr writeonly captures(none) %v27, i64 %v28, i64 %v29, ptr readnone captures(none) %v30, ptr readnone captures(none) %v31, i64 %v32, i64 %v33, ptr writeonly captures(none) initializes((0, 8)) %v34, i64 %v35, i64 %v36) local_unnamed_addr #0 {
v37:
  store i64 0, ptr %v34, align 8
  %v38 = icmp sgt i64 %v35, 1
  br i1 %v38, label %v39, label %v40
v39:
  %v41 = icmp eq i64 %v28, 0
  %v42 = add nsw i64 %v35, -2
  br label %v43
v44:
  %v45 = phi i64 [ %v46, %v47 ], [ %v48, %v49 ]
  %v50 = phi i64 [ %v51, %v47 ], [ %v52, %v49 ]
  br i1 %v41, label %v53, label %v54
v54:
  %v55 = load i64, ptr %v56, align 8
  %v57 = sub nsw i64 %v50, %v55
  %v58 = icmp slt i64 %v45, 0
  %v59 = select i1 %v58, i64 %v28, i64 0
  %v60 = getelementptr i64, ptr %v27, i64 %v45
  %v61 = getelementptr i64, ptr %v60, i64 %v59
  store i64 %v57, ptr %v61, align 8
  br label %v53
v53:
  %v62 = icmp slt i64 %v50, 0
  %v63 = select i1 %v62, i64 %v7, i64 0
  %v64 = getelementptr i8, ptr %v6, i64 %v50
  %v65 = getelementptr i8, ptr %v64, i64 %v63
  %v66 = load i8, ptr %v65, align 1
  %v67 = zext i8 %v66 to i64
  %v68 = add nsw i64 %v50, 1
  %v69 = icmp slt i8 %v66, 0
  br i1 %v69, label %v70, label %v47
v70:
  %v71 = add nsw i8 %v66, 62
  %v72 = icmp ult i8 %v71, 51
  %v73 = icmp slt i64 %v68, %v74
  %v75 = select i1 %v72, i1 %v73, i1 false
  br i1 %v75, label %v76, label %v47
v76:
  %v77 = icmp eq i8 %v66, -19
  %v78 = icmp eq i8 %v66, -12
  %v79 = select i1 %v78, i64 143, i64 191
  %v80 = select i1 %v77, i64 159, i64 %v79
  %v81 = icmp eq i8 %v66, -32
  %v82 = icmp eq i8 %v66, -16
  %v83 = select i1 %v82, i64 144, i64 128
  %v84 = select i1 %v81, i64 160, i64 %v83
  %v85 = icmp slt i64 %v50, -1
  %v86 = select i1 %v85, i64 %v7, i64 0
  %v87 = getelementptr i8, ptr %v6, i64 %v68
  %v88 = getelementptr i8, ptr %v87, i64 %v86
  %v89 = load i8, ptr %v88, align 1
  %v90 = zext i8 %v89 to i64
  %v91 = icmp samesign ugt i64 %v84, %v90
  %v92 = icmp samesign ult i64 %v80, %v90
  %v93 = select i1 %v91, i1 true, i1 %v92
  br i1 %v93, label %v47, label %v94
v94:
  %v95 = icmp samesign ult i8 %v66, -32
  %v96 = icmp samesign ult i8 %v66, -16
  %v97 = select i1 %v96, i64 2, i64 3
  %v98 = select i1 %v95, i64 1, i64 %v97
  %v99 = lshr i64 63, %v98
  %v100 = and i64 %v99, %v67
  %v101 = add nuw nsw i64 %v98, 1
  %v102 = add i64 %v101, %v50
  br label %v103
v103:
  %v104 = phi i64 [ %v105, %v106 ], [ %v68, %v94 ]
  %v107 = phi i64 [ %v108, %v106 ], [ %v100, %v94 ]
  %v109 = phi i64 [ %v110, %v106 ], [ %v98, %v94 ]
  %v111 = shl i64 %v107, 6
  %v112 = icmp slt i64 %v104, 0
  %v113 = select i1 %v112, i64 %v7, i64 0
  %v114 = getelementptr i8, ptr %v6, i64 %v104
  %v115 = getelementptr i8, ptr %v114, i64 %v113
  %v116 = load i8, ptr %v115, align 1
  %v117 = and i8 %v116, 63
  %v118 = zext nneg i8 %v117 to i64
  %v108 = or disjoint i64 %v111, %v118
  %v105 = add i64 %v104, 1
  %v110 = add nsw i64 %v109, -1
  %v119 = icmp eq i64 %v110, 0
  br i1 %v119, label %v47, label %v120
v120:
  %v121 = icmp eq i64 %v104, %v122
  br i1 %v121, label %v123, label %v106
v123:
  %v124 = icmp slt i64 %v45, 0
  %v125 = select i1 %v124, i64 %v21, i64 0
  %v126 = getelementptr i32, ptr %v20, i64 %v45
  %v127 = getelementptr i32, ptr %v126, i64 %v125
  store i32 55296, ptr %v127, align 4
  %v128 = add nsw i64 %v45, 1
  br label %v129
v106:
  %v130 = icmp slt i64 %v104, -1
  %v131 = select i1 %v130, i64 %v7, i64 0
  %v132 = getelementptr i8, ptr %v6, i64 %v105
  %v133 = getelementptr i8, ptr %v132, i64 %v131
  %v134 = load i8, ptr %v133, align 1
  %v135 = icmp slt i8 %v134, -64
  br i1 %v135, label %v103, label %v47
v47:
  %v136 = phi i64 [ %v67, %v53 ], [ 55296, %v70 ], [ 55296, %v76 ], [ 55296, %v106 ], [ %v108, %v103 ]
  %v51 = phi i64 [ %v68, %v53 ], [ %v68, %v70 ], [ %v68, %v76 ], [ %v105, %v106 ], [ %v102, %v103 ]
  %v137 = icmp slt i64 %v45, 0
  %v138 = select i1 %v137, i64 %v21, i64 0
  %v139 = getelementptr i32, ptr %v20, i64 %v45
  %v140 = getelementptr i32, ptr %v139, i64 %v138
  %v141 = trunc i64 %v136 to i32
  store i32 %v141, ptr %v140, align 4
  %v46 = add nsw i64 %v45, 1
  %v142 = icmp slt i64 %v51, %v74
  br i1 %v142, label %v44, label %v129
v129:
  %v143 = phi i64 [ %v48, %v43 ], [ %v128, %v123 ], [ %v46, %v47 ]
  %v144 = getelementptr i64, ptr %v34, i64 %v145
  store i64 %v143, ptr %v144, align 8
  %v146 = icmp eq i64 %v147, %v42
  br i1 %v146, label %v40, label %v43
v40:
  store ptr null, ptr %v0, align 8
  ret i32 0
v43:
  %v48 = phi i64 [ 0, %v39 ], [ %v143, %v129 ]
  %v147 = phi i64 [ 0, %v39 ], [ %v145, %v129 ]
  %v145 = add nuw nsw i64 %v147, 1
  %v56 = getelementptr i64, ptr %v13, i64 %v147
  %v52 = load i64, ptr %v56, align 8
  %v148 = getelementptr i64, ptr %v13, i64 %v145
  %v74 = load i64, ptr %v148, align 8
  %v149 = icmp slt i64 %v52, %v74
  br i1 %v149, label %v49, label %v129
v49:
  %v122 = add nsw i64 %v74, -1
  br label %v44
}
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
