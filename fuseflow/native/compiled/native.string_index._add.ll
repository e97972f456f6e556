; Written by tools/compile_loops.py, from source with the digest 9e422fc38ca939273382eed1fb1272ebf75337183539e6ad3876b4c5ee6240c1
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr readonly captures(none) %v13, i64 %v14, i64 %v15, ptr readnone captures(none) %v16, ptr readnone captures(none) %v17, i64 %v18, i64 %v19, ptr captures(none) %v20, i64 %v21, i64 %v22, ptr readnone captures(none) %v23, ptr readnone captures(none) %v24, i64 %v25, i64 %v26, ptr %v27, i64 %v28, i64 %v29, ptr readnone captures(none) %v30, ptr readnone captures(none) %v31, i64 %v32, i64 %v33, ptr captures(none) %v34, i64 %v35, i64 %v36, i64 %v37, ptr readnone captures(none) %v38, ptr readnone captures(none) %v39, i64 %v40, i64 %v41, ptr writeonly captures(none) %v42, i64 %v43, i64 %v44) local_unnamed_addr {
v45:
  %v46 = icmp slt i64 %v43, 1
  br i1 %v46, label %v47, label %v48
v48:
  %v49 = add nsw i64 %v21, -1
  %v50 = ptrtoint ptr %v6 to i64
  %v51 = ptrtoint ptr %v27 to i64
  br label %v52
v53:
  %v54 = phi i64 [ %v55, %v56 ], [ %v57, %v58 ], [ %v59, %v60 ]
  %v61 = icmp slt i64 %v62, 0
  %v63 = select i1 %v61, i64 %v35, i64 0
  %v64 = getelementptr i64, ptr %v34, i64 %v62
  %v65 = getelementptr i64, ptr %v64, i64 %v63
  %v66 = load i64, ptr %v65, align 8
  %v67 = add nsw i64 %v66, %v51
  %v68 = tail call i64 @memcpy(i64 %v67, i64 %v69, i64 %v70)
  %v71 = load i64, ptr %v65, align 8
  %v72 = add i64 %v70, %v71
  %v73 = add nsw i64 %v62, 1
  %v74 = icmp slt i64 %v62, -1
  %v75 = select i1 %v74, i64 %v35, i64 0
  %v76 = getelementptr i64, ptr %v34, i64 %v73
  %v77 = getelementptr i64, ptr %v76, i64 %v75
  store i64 %v72, ptr %v77, align 8
  %v78 = and i64 %v79, -4294967296
  %v80 = or i64 %v78, %v73
  %v81 = icmp slt i64 %v54, 0
  %v82 = select i1 %v81, i64 %v21, i64 0
  %v83 = getelementptr i64, ptr %v20, i64 %v54
  %v84 = getelementptr i64, ptr %v83, i64 %v82
  store i64 %v80, ptr %v84, align 8
  br label %v85
v85:
  %v86 = phi i64 [ %v73, %v53 ], [ %v62, %v58 ]
  %v87 = phi i64 [ %v62, %v53 ], [ %v88, %v58 ]
  %v89 = getelementptr i64, ptr %v42, i64 %v90
  store i64 %v87, ptr %v89, align 8
  %v91 = icmp eq i64 %v92, %v43
  br i1 %v91, label %v47, label %v52
v47:
  %v93 = phi i64 [ %v37, %v45 ], [ %v86, %v85 ]
  store i64 %v93, ptr %v0, align 8
  ret i32 0
v52:
  %v62 = phi i64 [ %v37, %v48 ], [ %v86, %v85 ]
  %v90 = phi i64 [ 0, %v48 ], [ %v92, %v85 ]
  %v92 = add nuw nsw i64 %v90, 1
  %v94 = getelementptr i64, ptr %v13, i64 %v90
  %v95 = load i64, ptr %v94, align 8
  %v96 = getelementptr i8, ptr %v94, i64 8
  %v97 = load i64, ptr %v96, align 8
  %v70 = sub i64 %v97, %v95
  %v98 = mul i64 %v70, -4132994306676758123
  %v99 = add nsw i64 %v95, 8
  %v100 = icmp sgt i64 %v99, %v97
  br i1 %v100, label %v101, label %v102
v102:
  %v103 = phi i64 [ %v104, %v105 ], [ %v95, %v52 ]
  %v106 = phi i64 [ %v107, %v105 ], [ %v98, %v52 ]
  %v108 = getelementptr i8, ptr %v6, i64 %v103
  br label %v109
v109:
  %v110 = phi i64 [ 0, %v102 ], [ %v111, %v109 ]
  %v112 = phi i64 [ 0, %v102 ], [ %v113, %v109 ]
  %v113 = add nuw nsw i64 %v112, 1
  %v114 = getelementptr i8, ptr %v108, i64 %v112
  %v115 = load i8, ptr %v114, align 1, !noalias !0
  %v116 = zext i8 %v115 to i64
  %v117 = shl nsw i64 %v112, 3
  %v118 = shl i64 %v116, %v117
  %v111 = or i64 %v118, %v110
  %v119 = icmp eq i64 %v113, 8
  br i1 %v119, label %v105, label %v109
v105:
  %v104 = add nsw i64 %v103, 8
  %v120 = mul i64 %v111, -4132994306676758123
  %v121 = lshr i64 %v120, 47
  %v122 = xor i64 %v121, %v120
  %v123 = mul i64 %v122, -4132994306676758123
  %v124 = xor i64 %v123, %v106
  %v107 = mul i64 %v124, -4132994306676758123
  %v125 = add nsw i64 %v103, 16
  %v126 = icmp sgt i64 %v125, %v97
  br i1 %v126, label %v101, label %v102
v101:
  %v127 = phi i64 [ %v95, %v52 ], [ %v104, %v105 ]
  %v128 = phi i64 [ %v98, %v52 ], [ %v107, %v105 ]
  %v129 = icmp slt i64 %v127, %v97
  br i1 %v129, label %v130, label %v56
v130:
  %v131 = sub nsw i64 %v97, %v127
  %v132 = getelementptr i8, ptr %v6, i64 %v127
  br label %v133
v133:
  %v134 = phi i64 [ 0, %v130 ], [ %v135, %v133 ]
  %v136 = phi i64 [ 0, %v130 ], [ %v137, %v133 ]
  %v137 = add nuw nsw i64 %v136, 1
  %v138 = getelementptr i8, ptr %v132, i64 %v136
  %v139 = load i8, ptr %v138, align 1, !noalias !7
  %v140 = zext i8 %v139 to i64
  %v141 = shl nsw i64 %v136, 3
  %v142 = shl i64 %v140, %v141
  %v135 = or i64 %v142, %v134
  %v143 = icmp eq i64 %v137, %v131
  br i1 %v143, label %v144, label %v133
v144:
  %v145 = xor i64 %v135, %v128
  %v146 = mul i64 %v145, -4132994306676758123
  br label %v56
v56:
  %v147 = phi i64 [ %v146, %v144 ], [ %v128, %v101 ]
  %v148 = lshr i64 %v147, 47
  %v149 = xor i64 %v148, %v147
  %v79 = mul i64 %v149, -4132994306676758123
  %v150 = lshr i64 %v79, 32
  %v55 = and i64 %v150, %v49
  %v151 = getelementptr i64, ptr %v20, i64 %v55
  %v152 = load i64, ptr %v151, align 8, !noalias !10
  %v153 = icmp eq i64 %v152, 0
  %v69 = add nsw i64 %v95, %v50
  br i1 %v153, label %v53, label %v154
v154:
  %v57 = phi i64 [ %v59, %v60 ], [ %v55, %v56 ]
  %v155 = icmp slt i64 %v57, 0
  %v156 = select i1 %v155, i64 %v21, i64 0
  %v157 = getelementptr i64, ptr %v20, i64 %v57
  %v158 = getelementptr i64, ptr %v157, i64 %v156
  %v159 = load i64, ptr %v158, align 8, !noalias !10
  %v160 = and i64 %v159, 4294967295
  %v88 = add nsw i64 %v160, -1
  %v161 = lshr i64 %v159, 32
  %v162 = icmp eq i64 %v161, %v150
  br i1 %v162, label %v163, label %v60
v163:
  %v164 = getelementptr i64, ptr %v34, i64 %v160
  %v165 = load i64, ptr %v164, align 8, !noalias !10
  %v166 = icmp eq i64 %v160, 0
  %v167 = select i1 %v166, i64 %v35, i64 0
  %v168 = getelementptr i64, ptr %v34, i64 %v88
  %v169 = getelementptr i64, ptr %v168, i64 %v167
  %v170 = load i64, ptr %v169, align 8, !noalias !10
  %v171 = sub nsw i64 %v165, %v170
  %v172 = icmp eq i64 %v171, %v70
  br i1 %v172, label %v173, label %v60
v173:
  %v174 = add nsw i64 %v170, %v51
  %v175 = tail call i32 @memcmp(i64 %v69, i64 %v174, i64 %v70), !noalias !10
  %v176 = icmp eq i32 %v175, 0
  br i1 %v176, label %v58, label %v60
v60:
  %v177 = add nsw i64 %v57, 1
  %v59 = and i64 %v177, %v49
  %v178 = icmp slt i64 %v59, 0
  %v179 = select i1 %v178, i64 %v21, i64 0
  %v180 = getelementptr i64, ptr %v20, i64 %v59
  %v181 = getelementptr i64, ptr %v180, i64 %v179
  %v182 = load i64, ptr %v181, align 8, !noalias !10
  %v183 = icmp eq i64 %v182, 0
  br i1 %v183, label %v53, label %v154
v58:
  br i1 %v166, label %v53, label %v85
}
declare i64 @memcpy(i64, i64, i64) local_unnamed_addr
declare i32 @memcmp(i64, i64, i64) local_unnamed_addr
!0 = !{!1, !3, !5}
!1 = distinct !{!1, !2, !"_ZN8fuseflow6native12string_index7word_atB2v5B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!2 = distinct !{!2, !"_ZN8fuseflow6native12string_index7word_atB2v5B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!3 = distinct !{!3, !4, !"_ZN8fuseflow6native12string_index6murmurB2v4B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExxy: %v0"}
!4 = distinct !{!4, !"_ZN8fuseflow6native12string_index6murmurB2v4B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExxy"}
!5 = distinct !{!5, !6, !"_ZN8fuseflow6native12string_index6_probeB2v8B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx5ArrayIxLi1E1C7mutable7alignedE5ArrayIhLi1E1C7mutable7alignedE5ArrayIxLi1E1C7mutable7alignedE: %v0"}
!6 = distinct !{!6, !"_ZN8fuseflow6native12string_index6_probeB2v8B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx5ArrayIxLi1E1C7mutable7alignedE5ArrayIhLi1E1C7mutable7alignedE5ArrayIxLi1E1C7mutable7alignedE"}
!7 = !{!8, !3, !5}
!8 = distinct !{!8, !9, !"_ZN8fuseflow6native12string_index7word_atB2v5B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!9 = distinct !{!9, !"_ZN8fuseflow6native12string_index7word_atB2v5B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!10 = !{!5}
