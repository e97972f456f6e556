; Written by tools/compile_loops.py, from source with the digest 0f6f914855f16c690101bd5a8653c1ef1b624005c5697b0c5b6c0ddbe4afeee3
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr readonly captures(none) %v13, i64 %v14, i64 %v15, ptr readnone captures(none) %v16, ptr readnone captures(none) %v17, i64 %v18, i64 %v19, ptr readonly captures(none) %v20, i64 %v21, i64 %v22, ptr readnone captures(none) %v23, ptr readnone captures(none) %v24, i64 %v25, i64 %v26, ptr readonly captures(none) %v27, i64 %v28, i64 %v29, i8 %v30, ptr readnone captures(none) %v31, ptr readnone captures(none) %v32, i64 %v33, i64 %v34, ptr writeonly captures(none) %v35, i64 %v36, i64 %v37, ptr readnone captures(none) %v38, ptr readnone captures(none) %v39, i64 %v40, i64 %v41, ptr writeonly captures(none) %v42, i64 %v43, i64 %v44) local_unnamed_addr #0 {
v45:
  %v46 = icmp eq i8 %v30, 0
  %v47 = icmp slt i64 %v36, 1
  br i1 %v47, label %v48, label %v49
v49:
  %v50 = add nsw i64 %v21, -1
  %v51 = add nsw i64 %v28, -1
  %v52 = tail call i64 @llvm.smin.i64(i64 %v21, i64 0)
  %v53 = getelementptr i64, ptr %v20, i64 %v52
  %v54 = tail call i64 @llvm.smin.i64(i64 %v28, i64 0)
  %v55 = getelementptr i64, ptr %v27, i64 %v54
  br label %v56
v56:
  %v57 = phi i64 [ 0, %v49 ], [ %v58, %v59 ]
  %v58 = add nuw nsw i64 %v57, 1
  %v60 = getelementptr i64, ptr %v13, i64 %v57
  %v61 = load i64, ptr %v60, align 8
  %v62 = getelementptr i8, ptr %v60, i64 8
  %v63 = load i64, ptr %v62, align 8
  %v64 = tail call i64 @llvm.smin.i64(i64 range(i64 -9223372036854775808, 9223372036854775807) %v50, i64 %v57)
  %v65 = getelementptr i64, ptr %v53, i64 %v64
  %v66 = load i64, ptr %v65, align 8
  %v67 = freeze i64 %v66
  %v68 = tail call i64 @llvm.smin.i64(i64 range(i64 -9223372036854775808, 9223372036854775807) %v51, i64 %v57)
  %v69 = getelementptr i64, ptr %v55, i64 %v68
  %v70 = load i64, ptr %v69, align 8
  %v71 = freeze i64 %v70
  %v72 = icmp slt i64 %v67, 0
  %v73 = select i1 %v72, i64 %v63, i64 %v61
  br i1 %v46, label %v74, label %v75
v74:
  %v76 = sub nsw i64 %v61, %v73
  %v77 = icmp sgt i64 %v76, %v67
  %v78 = sub nsw i64 %v63, %v73
  %v79 = icmp sgt i64 %v67, %v78
  %v80 = select i1 %v77, i1 true, i1 %v79
  %v81 = add nsw i64 %v73, %v67
  br i1 %v80, label %v82, label %v83
v75:
  %v84 = icmp sgt i64 %v67, 0
  %v85 = icmp slt i64 %v73, %v63
  %v86 = select i1 %v84, i1 %v85, i1 false
  br i1 %v86, label %v87, label %v88
v87:
  %v89 = add nsw i64 %v63, -1
  br label %v90
v90:
  %v91 = phi i64 [ %v92, %v93 ], [ %v73, %v87 ]
  %v94 = phi i64 [ %v95, %v93 ], [ %v67, %v87 ]
  %v96 = add nsw i64 %v91, 1
  %v95 = add nsw i64 %v94, -1
  %v97 = icmp slt i64 %v96, %v63
  br i1 %v97, label %v98, label %v99
v98:
  %v100 = icmp slt i64 %v91, -1
  %v101 = select i1 %v100, i64 %v7, i64 0
  %v102 = getelementptr i8, ptr %v6, i64 %v96
  %v103 = getelementptr i8, ptr %v102, i64 %v101
  %v104 = load i8, ptr %v103, align 1, !noalias !0
  %v105 = icmp sgt i8 %v104, -65
  br i1 %v105, label %v99, label %v106
v106:
  %v107 = phi i64 [ %v108, %v109 ], [ %v96, %v98 ]
  %v110 = icmp eq i64 %v107, %v89
  br i1 %v110, label %v99, label %v109
v109:
  %v108 = add nsw i64 %v107, 1
  %v111 = icmp slt i64 %v107, -1
  %v112 = select i1 %v111, i64 %v7, i64 0
  %v113 = getelementptr i8, ptr %v6, i64 %v108
  %v114 = getelementptr i8, ptr %v113, i64 %v112
  %v115 = load i8, ptr %v114, align 1, !noalias !0
  %v116 = icmp sgt i8 %v115, -65
  br i1 %v116, label %v99, label %v106
v99:
  %v92 = phi i64 [ %v96, %v98 ], [ %v96, %v90 ], [ %v63, %v106 ], [ %v108, %v109 ]
  %v117 = icmp sgt i64 %v94, 1
  br i1 %v117, label %v93, label %v83
v93:
  %v118 = icmp slt i64 %v92, %v63
  br i1 %v118, label %v90, label %v82
v88:
  br i1 %v72, label %v119, label %v120
v119:
  %v121 = icmp sgt i64 %v63, %v61
  br i1 %v121, label %v122, label %v82
v122:
  %v123 = phi i64 [ %v124, %v125 ], [ %v63, %v119 ]
  %v126 = phi i64 [ %v127, %v125 ], [ %v67, %v119 ]
  %v128 = add nsw i64 %v123, -1
  %v127 = add i64 %v126, 1
  %v129 = icmp sgt i64 %v128, %v61
  br i1 %v129, label %v130, label %v131
v130:
  %v132 = icmp sgt i64 %v123, 0
  %v133 = select i1 %v132, i64 0, i64 %v7
  %v134 = getelementptr i8, ptr %v6, i64 %v128
  %v135 = getelementptr i8, ptr %v134, i64 %v133
  %v136 = load i8, ptr %v135, align 1, !noalias !0
  %v137 = icmp sgt i8 %v136, -65
  br i1 %v137, label %v131, label %v138
v138:
  %v139 = phi i64 [ %v140, %v141 ], [ %v128, %v130 ]
  %v140 = add nsw i64 %v139, -1
  %v142 = icmp sgt i64 %v140, %v61
  br i1 %v142, label %v141, label %v131
v141:
  %v143 = icmp sgt i64 %v139, 0
  %v144 = select i1 %v143, i64 0, i64 %v7
  %v145 = getelementptr i8, ptr %v6, i64 %v140
  %v146 = getelementptr i8, ptr %v145, i64 %v144
  %v147 = load i8, ptr %v146, align 1, !noalias !0
  %v148 = icmp sgt i8 %v147, -65
  br i1 %v148, label %v131, label %v138
v131:
  %v124 = phi i64 [ %v128, %v130 ], [ %v128, %v122 ], [ %v61, %v138 ], [ %v140, %v141 ]
  %v149 = icmp eq i64 %v126, -1
  br i1 %v149, label %v83, label %v125
v125:
  %v150 = icmp sgt i64 %v124, %v61
  br i1 %v150, label %v122, label %v82
v120:
  %v151 = icmp eq i64 %v67, 0
  br i1 %v151, label %v83, label %v82
v82:
  %v152 = getelementptr i64, ptr %v35, i64 %v57
  store i64 -1, ptr %v152, align 8
  br label %v48
v83:
  %v153 = phi i64 [ %v63, %v74 ], [ %v61, %v120 ], [ %v92, %v99 ], [ %v124, %v131 ]
  %v154 = phi i64 [ %v81, %v74 ], [ %v61, %v120 ], [ %v92, %v99 ], [ %v124, %v131 ]
  %v155 = getelementptr i64, ptr %v35, i64 %v57
  store i64 %v154, ptr %v155, align 8
  %v156 = icmp slt i64 %v154, 0
  br i1 %v156, label %v48, label %v157
v48:
  %v158 = phi i64 [ %v57, %v82 ], [ -1, %v45 ], [ %v57, %v83 ], [ -1, %v59 ]
  store i64 %v158, ptr %v0, align 8
  ret i32 0
v157:
  %v159 = icmp slt i64 %v71, 0
  br i1 %v159, label %v59, label %v160
v160:
  br i1 %v46, label %v161, label %v162
v161:
  %v163 = sub nsw i64 %v61, %v154
  %v164 = icmp sgt i64 %v163, %v71
  %v165 = sub nsw i64 %v63, %v154
  %v166 = icmp sgt i64 %v71, %v165
  %v167 = select i1 %v164, i1 true, i1 %v166
  %v168 = add nuw nsw i64 %v154, %v71
  br i1 %v167, label %v169, label %v170
v162:
  %v171 = icmp ne i64 %v71, 0
  %v172 = icmp slt i64 %v154, %v63
  %v173 = select i1 %v171, i1 %v172, i1 false
  br i1 %v173, label %v174, label %v175
v174:
  %v176 = add nsw i64 %v63, -1
  br label %v177
v177:
  %v178 = phi i64 [ %v179, %v180 ], [ %v154, %v174 ]
  %v181 = phi i64 [ %v182, %v180 ], [ %v71, %v174 ]
  %v183 = add nuw nsw i64 %v178, 1
  %v182 = add nsw i64 %v181, -1
  %v184 = icmp slt i64 %v183, %v63
  br i1 %v184, label %v185, label %v186
v185:
  %v187 = getelementptr i8, ptr %v6, i64 %v183
  %v188 = load i8, ptr %v187, align 1, !noalias !3
  %v189 = icmp sgt i8 %v188, -65
  br i1 %v189, label %v186, label %v190
v190:
  %v191 = phi i64 [ %v192, %v193 ], [ %v183, %v185 ]
  %v194 = icmp eq i64 %v191, %v176
  br i1 %v194, label %v186, label %v193
v193:
  %v192 = add nuw nsw i64 %v191, 1
  %v195 = getelementptr i8, ptr %v6, i64 %v192
  %v196 = load i8, ptr %v195, align 1, !noalias !3
  %v197 = icmp sgt i8 %v196, -65
  br i1 %v197, label %v186, label %v190
v186:
  %v179 = phi i64 [ %v183, %v185 ], [ %v183, %v177 ], [ %v63, %v190 ], [ %v192, %v193 ]
  %v198 = icmp sgt i64 %v181, 1
  br i1 %v198, label %v180, label %v170
v180:
  %v199 = icmp slt i64 %v179, %v63
  br i1 %v199, label %v177, label %v169
v175:
  %v200 = icmp eq i64 %v71, 0
  br i1 %v200, label %v59, label %v169
v170:
  %v201 = phi i64 [ %v168, %v161 ], [ %v179, %v186 ]
  %v202 = freeze i64 %v201
  %v203 = icmp slt i64 %v202, 0
  br i1 %v203, label %v169, label %v59
v169:
  br label %v59
v59:
  %v204 = phi i64 [ %v153, %v157 ], [ %v63, %v169 ], [ %v202, %v170 ], [ %v154, %v175 ]
  %v205 = getelementptr i64, ptr %v42, i64 %v57
  store i64 %v204, ptr %v205, align 8
  %v206 = icmp eq i64 %v58, %v36
  br i1 %v206, label %v48, label %v56
}
declare i64 @llvm.smin.i64(i64, i64) #1
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
!0 = !{!1}
!1 = distinct !{!1, !2, !"_ZN8fuseflow8frontend3ops7strings10text_loops8_steppedB3v37B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExxxxb: %v0"}
!2 = distinct !{!2, !"_ZN8fuseflow8frontend3ops7strings10text_loops8_steppedB3v37B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExxxxb"}
!3 = !{!4}
!4 = distinct !{!4, !5, !"_ZN8fuseflow8frontend3ops7strings10text_loops8_steppedB3v37B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExxxxb: %v0"}
!5 = distinct !{!5, !"_ZN8fuseflow8frontend3ops7strings10text_loops8_steppedB3v37B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExxxxb"}
