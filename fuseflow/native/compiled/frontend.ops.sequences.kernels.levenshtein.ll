; Written by tools/compile_loops.py, from source with the digest e51f45fd07967a40567d62140f00987f7037b08b12aba3d3ef2aa57045f80cfb
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr readonly captures(none) %v13, i64 %v14, i64 %v15, ptr readnone captures(none) %v16, ptr readnone captures(none) %v17, i64 %v18, i64 %v19, ptr readonly captures(none) %v20, i64 %v21, i64 %v22, ptr readnone captures(none) %v23, ptr readnone captures(none) %v24, i64 %v25, i64 %v26, ptr readonly captures(none) %v27, i64 %v28, i64 %v29, ptr readnone captures(none) %v30, ptr readnone captures(none) %v31, i64 %v32, i64 %v33, ptr writeonly captures(none) %v34, i64 %v35, i64 %v36, ptr readnone captures(none) %v37, ptr readnone captures(none) %v38, i64 %v39, i64 %v40, ptr captures(none) %v41, i64 %v42, i64 %v43) local_unnamed_addr #0 {
v44:
  %v45 = icmp slt i64 %v35, 1
  br i1 %v45, label %v46, label %v47
v47:
  %v48 = phi i64 [ %v49, %v50 ], [ 0, %v44 ]
  %v49 = add nuw nsw i64 %v48, 1
  %v51 = getelementptr i64, ptr %v13, i64 %v49
  %v52 = load i64, ptr %v51, align 8
  %v53 = getelementptr i64, ptr %v13, i64 %v48
  %v54 = load i64, ptr %v53, align 8
  %v55 = icmp slt i64 %v54, 0
  %v56 = select i1 %v55, i64 %v7, i64 0
  %v57 = add i64 %v56, %v54
  %v58 = icmp slt i64 %v57, 0
  br i1 %v58, label %v59, label %v60, !prof !0
v61:
  %v62 = icmp slt i64 %v63, 1
  br i1 %v62, label %v50, label %v64
v65:
  %v66 = phi i64 [ %v67, %v64 ], [ %v68, %v69 ]
  %v70 = icmp eq i64 %v63, %v67
  br i1 %v70, label %v50, label %v64
v50:
  %v71 = phi i64 [ %v72, %v61 ], [ %v66, %v65 ]
  %v73 = getelementptr i64, ptr %v34, i64 %v48
  store i64 %v71, ptr %v73, align 8
  %v74 = icmp eq i64 %v35, %v49
  br i1 %v74, label %v46, label %v47
v46:
  store ptr null, ptr %v0, align 8
  ret i32 0
v75:
  %v76 = phi i64 [ %v7, %v77 ], [ %v78, %v79 ]
  %v63 = sub i64 %v76, %v80
  %v81 = getelementptr i64, ptr %v6, i64 %v80
  %v82 = getelementptr i64, ptr %v27, i64 %v49
  %v83 = load i64, ptr %v82, align 8
  %v84 = getelementptr i64, ptr %v27, i64 %v48
  %v85 = load i64, ptr %v84, align 8
  %v86 = icmp slt i64 %v85, 0
  %v87 = select i1 %v86, i64 %v21, i64 0
  %v88 = add i64 %v87, %v85
  %v89 = icmp slt i64 %v88, 0
  br i1 %v89, label %v90, label %v91, !prof !0
v59:
  br label %v60
v60:
  %v92 = phi i64 [ 0, %v59 ], [ %v57, %v47 ]
  %v93 = icmp slt i64 %v57, %v7
  br i1 %v93, label %v94, label %v95, !prof !1
v95:
  br label %v94
v94:
  %v80 = phi i64 [ %v7, %v95 ], [ %v92, %v60 ]
  %v96 = icmp slt i64 %v52, 0
  %v97 = select i1 %v96, i64 %v7, i64 0
  %v98 = add i64 %v97, %v52
  %v99 = icmp slt i64 %v98, 0
  br i1 %v99, label %v100, label %v79, !prof !0
v100:
  br label %v79
v79:
  %v78 = phi i64 [ 0, %v100 ], [ %v98, %v94 ]
  %v101 = icmp slt i64 %v98, %v7
  br i1 %v101, label %v75, label %v77, !prof !1
v77:
  br label %v75
v102:
  %v103 = phi i64 [ %v21, %v104 ], [ %v105, %v106 ]
  %v107 = sub i64 %v103, %v108
  %v72 = tail call i64 @llvm.smax.i64(i64 %v107, i64 0)
  %v109 = getelementptr i64, ptr %v20, i64 %v108
  %v110 = icmp slt i64 %v107, 1
  br i1 %v110, label %v61, label %v111
v90:
  br label %v91
v91:
  %v112 = phi i64 [ 0, %v90 ], [ %v88, %v75 ]
  %v113 = icmp slt i64 %v88, %v21
  br i1 %v113, label %v114, label %v115, !prof !1
v115:
  br label %v114
v114:
  %v108 = phi i64 [ %v21, %v115 ], [ %v112, %v91 ]
  %v116 = icmp slt i64 %v83, 0
  %v117 = select i1 %v116, i64 %v21, i64 0
  %v118 = add i64 %v117, %v83
  %v119 = icmp slt i64 %v118, 0
  br i1 %v119, label %v120, label %v106, !prof !0
v120:
  br label %v106
v106:
  %v105 = phi i64 [ 0, %v120 ], [ %v118, %v114 ]
  %v121 = icmp slt i64 %v118, %v21
  br i1 %v121, label %v102, label %v104, !prof !1
v104:
  br label %v102
v111:
  %v122 = phi i64 [ %v123, %v111 ], [ 0, %v102 ]
  %v123 = add nuw nsw i64 %v122, 1
  %v124 = getelementptr i64, ptr %v41, i64 %v122
  store i64 %v123, ptr %v124, align 8
  %v125 = icmp eq i64 %v107, %v123
  br i1 %v125, label %v61, label %v111
v64:
  %v126 = phi i64 [ %v67, %v65 ], [ 0, %v61 ]
  %v67 = add nuw nsw i64 %v126, 1
  br i1 %v110, label %v65, label %v127
v127:
  %v128 = getelementptr i64, ptr %v81, i64 %v126
  br label %v69
v69:
  %v129 = phi i64 [ %v126, %v127 ], [ %v130, %v69 ]
  %v131 = phi i64 [ %v67, %v127 ], [ %v68, %v69 ]
  %v132 = phi i64 [ 0, %v127 ], [ %v133, %v69 ]
  %v133 = add nuw nsw i64 %v132, 1
  %v134 = load i64, ptr %v128, align 8
  %v135 = getelementptr i64, ptr %v109, i64 %v132
  %v136 = load i64, ptr %v135, align 8
  %v137 = icmp ne i64 %v134, %v136
  %v138 = zext i1 %v137 to i64
  %v139 = add nsw i64 %v129, %v138
  %v140 = getelementptr i64, ptr %v41, i64 %v132
  %v130 = load i64, ptr %v140, align 8
  %v141 = add nsw i64 %v130, 1
  %v142 = tail call i64 @llvm.smin.i64(i64 range(i64 -9223372036854775807, -9223372036854775808) %v141, i64 %v139)
  %v143 = add nsw i64 %v131, 1
  %v68 = tail call i64 @llvm.smin.i64(i64 range(i64 -9223372036854775807, -9223372036854775808) %v143, i64 %v142)
  store i64 %v68, ptr %v140, align 8
  %v144 = icmp eq i64 %v107, %v133
  br i1 %v144, label %v65, label %v69
}
declare i64 @llvm.smax.i64(i64, i64) #1
declare i64 @llvm.smin.i64(i64, i64) #1
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
!0 = !{!"branch_weights", i32 1, i32 99}
!1 = !{!"branch_weights", i32 99, i32 1}
