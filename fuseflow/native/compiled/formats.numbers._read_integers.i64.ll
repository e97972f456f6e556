; Written by tools/compile_loops.py, from source with the digest a3a93057bf70020cd62550b35fbc76dc8571508d969e290f26cb6fc3c600c856
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr readonly captures(none) %v13, i64 %v14, i64 %v15, ptr readnone captures(none) %v16, ptr readnone captures(none) %v17, i64 %v18, i64 %v19, ptr readonly captures(none) %v20, i64 %v21, i64 %v22, i8 %v23, ptr readnone captures(none) %v24, ptr readnone captures(none) %v25, i64 %v26, i64 %v27, ptr writeonly captures(none) %v28, i64 %v29, i64 %v30) local_unnamed_addr #0 {
v31:
  %v32 = icmp ne i8 %v23, 0
  %v33 = icmp slt i64 %v29, 1
  br i1 %v33, label %v34, label %v35
v35:
  %v36 = shl nsw i64 %v27, 3
  %v37 = add nsw i64 %v36, -1
  %v38 = shl nuw i64 1, %v37
  br label %v39
v40:
  %v41 = icmp slt i64 %v42, %v43
  br i1 %v41, label %v44, label %v45
v44:
  %v46 = icmp slt i64 %v42, 0
  %v47 = select i1 %v46, i64 %v7, i64 0
  %v48 = getelementptr i8, ptr %v6, i64 %v42
  %v49 = getelementptr i8, ptr %v48, i64 %v47
  %v50 = load i8, ptr %v49, align 1, !noalias !0
  switch i8 %v50, label %v45 [
    i8 32, label %v51
    i8 13, label %v51
    i8 12, label %v51
    i8 11, label %v51
    i8 10, label %v51
    i8 9, label %v51
  ]
v51:
  %v52 = add nsw i64 %v42, 1
  %v53 = icmp slt i64 %v52, %v43
  br i1 %v53, label %v54, label %v45
v54:
  %v55 = phi i64 [ %v56, %v57 ], [ %v52, %v51 ]
  %v58 = phi i64 [ %v55, %v57 ], [ %v42, %v51 ]
  %v59 = icmp slt i64 %v58, -1
  %v60 = select i1 %v59, i64 %v7, i64 0
  %v61 = getelementptr i8, ptr %v6, i64 %v55
  %v62 = getelementptr i8, ptr %v61, i64 %v60
  %v63 = load i8, ptr %v62, align 1, !noalias !0
  switch i8 %v63, label %v45 [
    i8 32, label %v57
    i8 13, label %v57
    i8 12, label %v57
    i8 11, label %v57
    i8 10, label %v57
    i8 9, label %v57
  ]
v57:
  %v56 = add i64 %v55, 1
  %v64 = icmp eq i64 %v56, %v43
  br i1 %v64, label %v65, label %v54
v45:
  %v66 = phi i64 [ %v42, %v44 ], [ %v42, %v40 ], [ %v52, %v51 ], [ %v55, %v54 ]
  %v67 = icmp slt i64 %v66, %v43
  br i1 %v67, label %v68, label %v69
v68:
  %v70 = icmp sgt i64 %v43, 0
  %v71 = select i1 %v70, i64 0, i64 %v7
  %v72 = getelementptr i8, ptr %v6, i64 %v43
  %v73 = getelementptr i8, ptr %v72, i64 -1
  %v74 = getelementptr i8, ptr %v73, i64 %v71
  %v75 = load i8, ptr %v74, align 1, !noalias !0
  switch i8 %v75, label %v69 [
    i8 32, label %v76
    i8 13, label %v76
    i8 12, label %v76
    i8 11, label %v76
    i8 10, label %v76
    i8 9, label %v76
  ]
v76:
  %v77 = add nsw i64 %v43, -1
  %v78 = icmp slt i64 %v66, %v77
  br i1 %v78, label %v79, label %v69
v79:
  %v80 = phi i64 [ %v81, %v82 ], [ %v77, %v76 ]
  %v83 = phi i64 [ %v80, %v82 ], [ %v43, %v76 ]
  %v84 = icmp slt i64 %v83, 2
  %v85 = select i1 %v84, i64 %v7, i64 0
  %v86 = getelementptr i8, ptr %v6, i64 %v83
  %v87 = getelementptr i8, ptr %v86, i64 -2
  %v88 = getelementptr i8, ptr %v87, i64 %v85
  %v89 = load i8, ptr %v88, align 1, !noalias !0
  switch i8 %v89, label %v69 [
    i8 32, label %v82
    i8 13, label %v82
    i8 12, label %v82
    i8 11, label %v82
    i8 10, label %v82
    i8 9, label %v82
  ]
v82:
  %v81 = add nsw i64 %v80, -1
  %v90 = icmp slt i64 %v66, %v81
  br i1 %v90, label %v79, label %v65
v69:
  %v91 = phi i64 [ %v43, %v68 ], [ %v43, %v45 ], [ %v77, %v76 ], [ %v80, %v79 ]
  %v92 = icmp slt i64 %v66, %v91
  br i1 %v92, label %v93, label %v65
v93:
  %v94 = icmp slt i64 %v66, 0
  %v95 = select i1 %v94, i64 %v7, i64 0
  %v96 = getelementptr i8, ptr %v6, i64 %v66
  %v97 = getelementptr i8, ptr %v96, i64 %v95
  %v98 = load i8, ptr %v97, align 1
  %v99 = icmp eq i8 %v98, 45
  br label %v65
v65:
  %v100 = phi i64 [ %v91, %v93 ], [ %v91, %v69 ], [ %v66, %v82 ], [ %v43, %v57 ]
  %v101 = phi i64 [ %v66, %v93 ], [ %v66, %v69 ], [ %v66, %v82 ], [ %v43, %v57 ]
  %v102 = phi i1 [ %v99, %v93 ], [ false, %v69 ], [ false, %v82 ], [ false, %v57 ]
  %v103 = zext i1 %v102 to i64
  %v104 = add nsw i64 %v101, %v103
  %v105 = xor i1 %v102, true
  %v106 = sext i1 %v105 to i64
  %v107 = add i64 %v38, %v106
  %v108 = sub i64 %v100, %v104
  %v109 = icmp slt i64 %v108, 1
  br i1 %v109, label %v110, label %v111
v112:
  %v113 = icmp ugt i8 %v114, 57
  %v115 = icmp ugt i64 %v116, 922337203685477580
  %v117 = select i1 %v113, i1 true, i1 %v115
  br i1 %v117, label %v34, label %v118
v34:
  %v119 = phi i64 [ -1, %v31 ], [ %v120, %v112 ], [ %v120, %v111 ], [ %v120, %v110 ], [ -1, %v121 ]
  store i64 %v119, ptr %v0, align 8
  ret i32 0
v118:
  %v122 = mul nuw nsw i64 %v116, 10
  %v123 = add nsw i64 %v122, -48
  %v124 = add i64 %v123, %v125
  %v126 = icmp samesign ugt i64 %v127, 1
  br i1 %v126, label %v111, label %v110
v110:
  %v128 = phi i64 [ 0, %v65 ], [ %v124, %v118 ]
  %v129 = icmp eq i64 %v104, %v100
  %v130 = icmp ugt i64 %v128, %v107
  %v131 = select i1 %v129, i1 true, i1 %v130
  br i1 %v131, label %v34, label %v132
v132:
  %v133 = sub i64 0, %v128
  %v134 = select i1 %v102, i64 %v133, i64 %v128
  %v135 = getelementptr i64, ptr %v28, i64 %v120
  store i64 %v134, ptr %v135, align 8
  br label %v121
v121:
  %v136 = icmp eq i64 %v137, %v29
  br i1 %v136, label %v34, label %v39
v39:
  %v120 = phi i64 [ 0, %v35 ], [ %v137, %v121 ]
  %v137 = add nuw nsw i64 %v120, 1
  %v138 = getelementptr i64, ptr %v13, i64 %v120
  %v42 = load i64, ptr %v138, align 8
  %v139 = getelementptr i64, ptr %v20, i64 %v120
  %v43 = load i64, ptr %v139, align 8
  %v140 = icmp eq i64 %v42, %v43
  %v141 = select i1 %v32, i1 %v140, i1 false
  br i1 %v141, label %v121, label %v40
v111:
  %v116 = phi i64 [ %v124, %v118 ], [ 0, %v65 ]
  %v127 = phi i64 [ %v142, %v118 ], [ %v108, %v65 ]
  %v143 = phi i64 [ %v144, %v118 ], [ %v104, %v65 ]
  %v142 = add nsw i64 %v127, -1
  %v144 = add i64 %v143, 1
  %v145 = icmp slt i64 %v143, 0
  %v146 = select i1 %v145, i64 %v7, i64 0
  %v147 = getelementptr i8, ptr %v6, i64 %v143
  %v148 = getelementptr i8, ptr %v147, i64 %v146
  %v114 = load i8, ptr %v148, align 1
  %v125 = zext i8 %v114 to i64
  %v149 = icmp ugt i8 %v114, 47
  br i1 %v149, label %v112, label %v34
}
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
!0 = !{!1}
!1 = distinct !{!1, !2, !"_ZN8fuseflow7formats7numbers8_trimmedB3v25B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!2 = distinct !{!2, !"_ZN8fuseflow7formats7numbers8_trimmedB3v25B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
