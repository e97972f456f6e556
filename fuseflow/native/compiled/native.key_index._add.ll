; Written by tools/compile_loops.py, from source with the digest a38388d2620ba3524a7e8bd3e6484b3400dee6b3cf4bb1b3e71ceeae199c2dac
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, i64 %v9, ptr readnone captures(none) %v10, ptr readnone captures(none) %v11, i64 %v12, i64 %v13, ptr captures(none) %v14, i64 %v15, i64 %v16, ptr readnone captures(none) %v17, ptr readnone captures(none) %v18, i64 %v19, i64 %v20, ptr captures(none) %v21, i64 %v22, i64 %v23, ptr readnone captures(none) %v24, ptr readnone captures(none) %v25, i64 %v26, i64 %v27, ptr captures(none) %v28, i64 %v29, i64 %v30, ptr readnone captures(none) %v31, ptr readnone captures(none) %v32, i64 %v33, i64 %v34, ptr writeonly captures(none) %v35, i64 %v36, i64 %v37) local_unnamed_addr #0 {
v38:
  %v39 = icmp slt i64 %v36, 1
  br i1 %v39, label %v40, label %v41
v41:
  %v42 = icmp sgt i64 %v9, 1
  %v43 = add nsw i64 %v9, -2
  %v44 = sub i64 0, %v15
  %v45 = add nsw i64 %v15, -1
  %v46 = icmp sgt i64 %v9, 0
  %v47 = add i64 %v9, -1
  %v48 = icmp slt i64 %v9, 1
  br label %v49
v50:
  %v51 = phi ptr [ %v52, %v53 ], [ %v54, %v55 ]
  %v56 = phi i64 [ %v57, %v53 ], [ %v58, %v55 ]
  br i1 %v48, label %v59, label %v60
v60:
  %v61 = getelementptr i64, ptr %v6, i64 %v62
  br label %v63
v59:
  %v64 = load i64, ptr %v28, align 8
  store i64 %v64, ptr %v51, align 8
  %v65 = add nsw i64 %v64, 1
  store i64 %v65, ptr %v28, align 8
  %v66 = getelementptr i32, ptr %v14, i64 %v56
  %v67 = trunc i64 %v65 to i32
  store i32 %v67, ptr %v66, align 4
  br label %v68
v68:
  %v69 = icmp eq i64 %v70, %v36
  br i1 %v69, label %v40, label %v49
v40:
  store ptr null, ptr %v0, align 8
  ret i32 0
v49:
  %v71 = phi i64 [ 0, %v41 ], [ %v70, %v68 ]
  %v70 = add nuw nsw i64 %v71, 1
  %v62 = mul nsw i64 %v71, %v9
  %v72 = getelementptr i64, ptr %v6, i64 %v62
  %v73 = getelementptr i64, ptr %v72, i64 %v9
  %v74 = getelementptr i8, ptr %v73, i64 -8
  %v75 = load i64, ptr %v74, align 8, !noalias !0
  br i1 %v42, label %v76, label %v77
v76:
  %v78 = phi i64 [ %v79, %v76 ], [ 0, %v49 ]
  %v80 = phi i64 [ %v81, %v76 ], [ 0, %v49 ]
  %v81 = add nuw nsw i64 %v80, 1
  %v82 = getelementptr i64, ptr %v72, i64 %v80
  %v83 = load i64, ptr %v82, align 8, !noalias !0
  %v84 = xor i64 %v83, %v78
  %v85 = mul i64 %v84, -7046029254386353131
  %v86 = lshr i64 %v85, 32
  %v79 = xor i64 %v86, %v85
  %v87 = icmp eq i64 %v80, %v43
  br i1 %v87, label %v77, label %v76
v77:
  %v88 = phi i64 [ 0, %v49 ], [ %v79, %v76 ]
  %v89 = and i64 %v75, %v44
  %v90 = xor i64 %v88, %v89
  %v91 = mul i64 %v90, -7046029254386353131
  %v92 = lshr i64 %v91, 32
  %v93 = xor i64 %v92, %v91
  %v94 = mul i64 %v93, -7046029254386353131
  %v95 = lshr i64 %v94, 32
  %v96 = xor i64 %v95, %v94
  %v97 = add i64 %v96, %v75
  %v98 = mul i64 %v97, -7046029254386353131
  %v99 = lshr i64 %v98, 32
  %v100 = xor i64 %v99, %v98
  %v101 = and i64 %v97, %v45
  %v102 = or i64 %v100, 1
  %v103 = getelementptr i32, ptr %v14, i64 %v101
  %v104 = load i32, ptr %v103, align 4, !noalias !5
  %v105 = icmp eq i32 %v104, 0
  br i1 %v105, label %v53, label %v106
v106:
  %v107 = phi i32 [ %v108, %v109 ], [ %v104, %v77 ]
  %v58 = phi i64 [ %v110, %v109 ], [ %v101, %v77 ]
  %v111 = sext i32 %v107 to i64
  %v112 = add nsw i64 %v111, -1
  br i1 %v46, label %v113, label %v114
v113:
  %v115 = mul nsw i64 %v112, %v9
  %v116 = getelementptr i64, ptr %v21, i64 %v115
  %v117 = load i64, ptr %v116, align 8, !noalias !5
  %v118 = load i64, ptr %v72, align 8, !noalias !5
  %v119 = icmp eq i64 %v117, %v118
  br i1 %v119, label %v120, label %v114
v120:
  %v121 = phi i64 [ %v122, %v123 ], [ 0, %v113 ]
  %v124 = icmp eq i64 %v121, %v47
  br i1 %v124, label %v55, label %v123
v123:
  %v122 = add nuw nsw i64 %v121, 1
  %v125 = getelementptr i64, ptr %v116, i64 %v122
  %v126 = load i64, ptr %v125, align 8, !noalias !5
  %v127 = getelementptr i64, ptr %v72, i64 %v122
  %v128 = load i64, ptr %v127, align 8, !noalias !5
  %v129 = icmp eq i64 %v126, %v128
  br i1 %v129, label %v120, label %v114
v114:
  %v130 = phi i64 [ 0, %v113 ], [ 0, %v106 ], [ %v122, %v123 ]
  %v131 = icmp eq i64 %v130, %v9
  br i1 %v131, label %v55, label %v109
v109:
  %v132 = add i64 %v58, %v102
  %v110 = and i64 %v132, %v45
  %v133 = getelementptr i32, ptr %v14, i64 %v110
  %v108 = load i32, ptr %v133, align 4, !noalias !5
  %v134 = icmp eq i32 %v108, 0
  br i1 %v134, label %v53, label %v106
v53:
  %v57 = phi i64 [ %v101, %v77 ], [ %v110, %v109 ]
  %v52 = getelementptr i64, ptr %v35, i64 %v71
  store i64 -1, ptr %v52, align 8
  br label %v50
v55:
  %v54 = getelementptr i64, ptr %v35, i64 %v71
  store i64 %v112, ptr %v54, align 8
  %v135 = icmp slt i32 %v107, 1
  br i1 %v135, label %v50, label %v68
v63:
  %v136 = phi i64 [ %v137, %v63 ], [ 0, %v60 ]
  %v137 = add nuw nsw i64 %v136, 1
  %v138 = getelementptr i64, ptr %v61, i64 %v136
  %v139 = load i64, ptr %v138, align 8
  %v140 = load i64, ptr %v28, align 8
  %v141 = mul nsw i64 %v140, %v9
  %v142 = add nsw i64 %v141, %v136
  %v143 = icmp slt i64 %v142, 0
  %v144 = select i1 %v143, i64 %v22, i64 0
  %v145 = getelementptr i64, ptr %v21, i64 %v142
  %v146 = getelementptr i64, ptr %v145, i64 %v144
  store i64 %v139, ptr %v146, align 8
  %v147 = icmp eq i64 %v9, %v137
  br i1 %v147, label %v59, label %v63
}
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
!0 = !{!1, !3}
!1 = distinct !{!1, !2, !"_ZN8fuseflow6native9key_index5_homeB3v13B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedExx5ArrayIiLi1E1C7mutable7alignedE: %v0"}
!2 = distinct !{!2, !"_ZN8fuseflow6native9key_index5_homeB3v13B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedExx5ArrayIiLi1E1C7mutable7alignedE"}
!3 = distinct !{!3, !4, !"_ZN8fuseflow6native9key_index6_probeB3v12B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedExx5ArrayIiLi1E1C7mutable7alignedE5ArrayIxLi1E1C7mutable7alignedE: %v0"}
!4 = distinct !{!4, !"_ZN8fuseflow6native9key_index6_probeB3v12B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedExx5ArrayIiLi1E1C7mutable7alignedE5ArrayIxLi1E1C7mutable7alignedE"}
!5 = !{!3}
