; Written by tools/compile_loops.py, from source with the digest 05ca0e567a13014cf8621f0d0605020af53bc64179c61092e1a1ef2eea598449
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr captures(none) %v6, i64 %v7, i64 %v8, i64 %v9, i64 %v10, i64 %v11, i64 %v12, ptr readnone captures(none) %v13, ptr readnone captures(none) %v14, i64 %v15, i64 %v16, ptr captures(none) %v17, i64 %v18, i64 %v19, i64 %v20, i64 %v21, i64 %v22, i64 %v23, i8 %v24) local_unnamed_addr #0 {
v25:
  %v26 = icmp eq i8 %v24, 0
  %v27 = icmp slt i64 %v7, 1
  br i1 %v27, label %v28, label %v29
v29:
  %v30 = mul i64 %v9, %v8
  %v31 = mul i64 %v20, %v19
  %v32 = icmp slt i64 %v8, 1
  %v33 = icmp slt i64 %v9, 1
  %v34 = icmp slt i64 %v20, 1
  br label %v35
v36:
  %v37 = zext i1 %v38 to i8
  br label %v28
v28:
  %v39 = phi i8 [ 1, %v25 ], [ %v37, %v36 ]
  store i8 %v39, ptr %v0, align 1
  ret i32 0
v35:
  %v40 = phi i1 [ true, %v29 ], [ %v38, %v41 ]
  %v42 = phi i64 [ 0, %v29 ], [ %v43, %v41 ]
  %v43 = add nuw nsw i64 %v42, 1
  %v44 = mul i64 %v30, %v42
  %v45 = getelementptr double, ptr %v6, i64 %v44
  %v46 = mul i64 %v31, %v42
  %v47 = getelementptr double, ptr %v17, i64 %v46
  br i1 %v32, label %v41, label %v48
v49:
  %v50 = icmp eq i64 %v51, %v8
  br i1 %v50, label %v41, label %v48
v52:
  %v53 = phi i64 [ %v54, %v48 ], [ %v55, %v56 ]
  %v57 = icmp slt i64 %v53, 0
  %v58 = select i1 %v57, i64 %v8, i64 0
  %v59 = add i64 %v58, %v53
  %v60 = mul i64 %v59, %v9
  %v61 = getelementptr double, ptr %v45, i64 %v60
  %v62 = getelementptr double, ptr %v61, i64 %v54
  %v63 = load double, ptr %v62, align 8, !noalias !0
  %v64 = fcmp une double %v63, 0.000000e+00
  br i1 %v64, label %v65, label %v41
v65:
  %v66 = icmp eq i64 %v53, %v54
  br i1 %v66, label %v67, label %v68
v68:
  %v69 = mul i64 %v54, %v9
  %v70 = getelementptr double, ptr %v45, i64 %v69
  br i1 %v33, label %v71, label %v72
v72:
  %v73 = phi i64 [ %v74, %v72 ], [ 0, %v68 ]
  %v74 = add nuw nsw i64 %v73, 1
  %v75 = getelementptr double, ptr %v61, i64 %v73
  %v76 = load double, ptr %v75, align 8, !noalias !3
  %v77 = getelementptr double, ptr %v70, i64 %v73
  %v78 = load double, ptr %v77, align 8, !noalias !3
  store double %v76, ptr %v77, align 8, !noalias !3
  store double %v78, ptr %v75, align 8, !noalias !3
  %v79 = icmp eq i64 %v9, %v74
  br i1 %v79, label %v71, label %v72
v71:
  %v80 = mul i64 %v54, %v20
  %v81 = getelementptr double, ptr %v47, i64 %v80
  %v82 = select i1 %v57, i64 %v19, i64 0
  %v83 = add i64 %v82, %v53
  %v84 = mul i64 %v83, %v20
  %v85 = getelementptr double, ptr %v47, i64 %v84
  br i1 %v34, label %v67, label %v86
v86:
  %v87 = phi i64 [ %v88, %v86 ], [ 0, %v71 ]
  %v88 = add nuw nsw i64 %v87, 1
  %v89 = getelementptr double, ptr %v85, i64 %v87
  %v90 = load double, ptr %v89, align 8, !noalias !6
  %v91 = getelementptr double, ptr %v81, i64 %v87
  %v92 = load double, ptr %v91, align 8, !noalias !6
  store double %v90, ptr %v91, align 8, !noalias !6
  store double %v92, ptr %v89, align 8, !noalias !6
  %v93 = icmp eq i64 %v20, %v88
  br i1 %v93, label %v67, label %v86
v67:
  br i1 %v94, label %v49, label %v95
v95:
  %v96 = mul i64 %v54, %v9
  %v97 = getelementptr double, ptr %v45, i64 %v96
  %v98 = getelementptr double, ptr %v97, i64 %v54
  %v99 = icmp slt i64 %v51, %v9
  %v100 = mul i64 %v54, %v20
  %v101 = getelementptr double, ptr %v47, i64 %v100
  %v102 = sub i64 %v9, %v51
  %v103 = tail call i64 @llvm.smin.i64(i64 %v51, i64 %v9)
  %v104 = select i1 %v99, i64 %v102, i64 0, !prof !9
  %v105 = getelementptr double, ptr %v97, i64 %v103
  %v106 = icmp slt i64 %v104, 1
  br label %v107
v108:
  %v109 = select i1 %v110, i64 %v19, i64 0
  %v111 = add i64 %v109, %v112
  %v113 = mul i64 %v111, %v20
  %v114 = getelementptr double, ptr %v47, i64 %v113
  %v115 = load double, ptr %v116, align 8, !noalias !0
  br i1 %v34, label %v117, label %v118
v118:
  %v119 = phi i64 [ %v120, %v118 ], [ 0, %v108 ]
  %v120 = add nuw nsw i64 %v119, 1
  %v121 = getelementptr double, ptr %v114, i64 %v119
  %v122 = load double, ptr %v121, align 8, !noalias !10
  %v123 = getelementptr double, ptr %v101, i64 %v119
  %v124 = load double, ptr %v123, align 8, !noalias !10
  %v125 = fmul double %v115, %v124
  %v126 = fsub double %v122, %v125
  store double %v126, ptr %v121, align 8, !noalias !10
  %v127 = icmp eq i64 %v20, %v120
  br i1 %v127, label %v117, label %v118
v117:
  %v128 = icmp samesign ugt i64 %v129, 1
  br i1 %v128, label %v107, label %v49
v48:
  %v54 = phi i64 [ %v51, %v49 ], [ 0, %v35 ]
  %v51 = add nuw nsw i64 %v54, 1
  %v130 = sub nsw i64 %v8, %v51
  %v131 = tail call i64 @llvm.smax.i64(i64 %v130, i64 0)
  %v94 = icmp slt i64 %v130, 1
  br i1 %v94, label %v52, label %v132
v132:
  %v133 = getelementptr double, ptr %v45, i64 %v54
  br label %v56
v56:
  %v134 = phi i64 [ %v54, %v132 ], [ %v55, %v56 ]
  %v135 = phi i64 [ %v51, %v132 ], [ %v136, %v56 ]
  %v137 = phi i64 [ %v131, %v132 ], [ %v138, %v56 ]
  %v138 = add nsw i64 %v137, -1
  %v136 = add nuw i64 %v135, 1
  %v139 = icmp slt i64 %v135, 0
  %v140 = select i1 %v139, i64 %v8, i64 0
  %v141 = add i64 %v140, %v135
  %v142 = mul i64 %v141, %v9
  %v143 = getelementptr double, ptr %v133, i64 %v142
  %v144 = load double, ptr %v143, align 8, !noalias !0
  %v145 = tail call double @llvm.fabs.f64(double %v144)
  %v146 = icmp slt i64 %v134, 0
  %v147 = select i1 %v146, i64 %v8, i64 0
  %v148 = add i64 %v147, %v134
  %v149 = mul i64 %v148, %v9
  %v150 = getelementptr double, ptr %v133, i64 %v149
  %v151 = load double, ptr %v150, align 8, !noalias !0
  %v152 = tail call double @llvm.fabs.f64(double %v151)
  %v153 = fcmp ogt double %v145, %v152
  %v55 = select i1 %v153, i64 %v135, i64 %v134
  %v154 = icmp samesign ugt i64 %v137, 1
  br i1 %v154, label %v56, label %v52
v107:
  %v129 = phi i64 [ %v131, %v95 ], [ %v155, %v117 ]
  %v112 = phi i64 [ %v51, %v95 ], [ %v156, %v117 ]
  %v155 = add nsw i64 %v129, -1
  %v156 = add nuw i64 %v112, 1
  %v110 = icmp slt i64 %v112, 0
  %v157 = select i1 %v110, i64 %v8, i64 0
  %v158 = add i64 %v157, %v112
  %v159 = mul i64 %v158, %v9
  %v160 = getelementptr double, ptr %v45, i64 %v159
  %v116 = getelementptr double, ptr %v160, i64 %v54
  %v161 = load double, ptr %v116, align 8, !noalias !0
  %v162 = load double, ptr %v98, align 8, !noalias !0
  %v163 = fdiv double %v161, %v162
  store double %v163, ptr %v116, align 8, !noalias !0
  %v164 = getelementptr double, ptr %v160, i64 %v103
  br i1 %v106, label %v165, label %v166
v166:
  %v167 = phi i64 [ %v168, %v166 ], [ 0, %v107 ]
  %v168 = add nuw nsw i64 %v167, 1
  %v169 = getelementptr double, ptr %v164, i64 %v167
  %v170 = load double, ptr %v169, align 8, !noalias !13
  %v171 = getelementptr double, ptr %v105, i64 %v167
  %v172 = load double, ptr %v171, align 8, !noalias !13
  %v173 = fmul double %v163, %v172
  %v174 = fsub double %v170, %v173
  store double %v174, ptr %v169, align 8, !noalias !13
  %v175 = icmp eq i64 %v104, %v168
  br i1 %v175, label %v165, label %v166
v165:
  br i1 %v26, label %v117, label %v108
v41:
  %v176 = phi i1 [ true, %v35 ], [ %v64, %v52 ], [ %v64, %v49 ]
  %v38 = and i1 %v40, %v176
  %v177 = icmp eq i64 %v43, %v7
  br i1 %v177, label %v36, label %v35
}
declare double @llvm.fabs.f64(double) #1
declare i64 @llvm.smax.i64(i64, i64) #2
declare i64 @llvm.smin.i64(i64, i64) #2
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
!0 = !{!1}
!1 = distinct !{!1, !2, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices10_eliminateB2v6B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedE5ArrayIdLi2E1C7mutable7alignedEb: %v0"}
!2 = distinct !{!2, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices10_eliminateB2v6B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedE5ArrayIdLi2E1C7mutable7alignedEb"}
!3 = !{!4, !1}
!4 = distinct !{!4, !5, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices5_swapB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!5 = distinct !{!5, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices5_swapB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE"}
!6 = !{!7, !1}
!7 = distinct !{!7, !8, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices5_swapB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!8 = distinct !{!8, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices5_swapB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE"}
!9 = !{!"branch_weights", i32 99, i32 1}
!10 = !{!11, !1}
!11 = distinct !{!11, !12, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices9_subtractB2v4B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedEd5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!12 = distinct !{!12, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices9_subtractB2v4B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedEd5ArrayIdLi1E1C7mutable7alignedE"}
!13 = !{!14, !1}
!14 = distinct !{!14, !15, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices9_subtractB2v4B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedEd5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!15 = distinct !{!15, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices9_subtractB2v4B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedEd5ArrayIdLi1E1C7mutable7alignedE"}
