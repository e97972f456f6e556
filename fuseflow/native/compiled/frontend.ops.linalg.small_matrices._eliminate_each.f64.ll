; Written by tools/compile_loops.py, from source with the digest 49a4eba63ec6a6d606eff0f730194cea4394d48f68441ab39f323a2dceee6daf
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
  %v53 = phi double [ %v54, %v48 ], [ %v55, %v56 ]
  %v57 = phi i64 [ %v58, %v48 ], [ %v59, %v56 ]
  %v60 = fcmp une double %v53, 0.000000e+00
  br i1 %v60, label %v61, label %v41
v61:
  %v62 = icmp eq i64 %v57, %v58
  br i1 %v62, label %v63, label %v64
v64:
  %v65 = icmp slt i64 %v57, 0
  %v66 = select i1 %v65, i64 %v8, i64 0
  %v67 = add i64 %v66, %v57
  %v68 = mul i64 %v67, %v9
  %v69 = getelementptr double, ptr %v45, i64 %v68
  br i1 %v33, label %v70, label %v71
v71:
  %v72 = phi i64 [ %v73, %v71 ], [ 0, %v64 ]
  %v73 = add nuw nsw i64 %v72, 1
  %v74 = getelementptr double, ptr %v69, i64 %v72
  %v75 = load double, ptr %v74, align 8, !noalias !0
  %v76 = getelementptr double, ptr %v77, i64 %v72
  %v78 = load double, ptr %v76, align 8, !noalias !0
  store double %v75, ptr %v76, align 8, !noalias !0
  store double %v78, ptr %v74, align 8, !noalias !0
  %v79 = icmp eq i64 %v9, %v73
  br i1 %v79, label %v70, label %v71
v70:
  %v80 = mul i64 %v58, %v20
  %v81 = getelementptr double, ptr %v47, i64 %v80
  %v82 = select i1 %v65, i64 %v19, i64 0
  %v83 = add i64 %v82, %v57
  %v84 = mul i64 %v83, %v20
  %v85 = getelementptr double, ptr %v47, i64 %v84
  br i1 %v34, label %v63, label %v86
v86:
  %v87 = phi i64 [ %v88, %v86 ], [ 0, %v70 ]
  %v88 = add nuw nsw i64 %v87, 1
  %v89 = getelementptr double, ptr %v85, i64 %v87
  %v90 = load double, ptr %v89, align 8, !noalias !5
  %v91 = getelementptr double, ptr %v81, i64 %v87
  %v92 = load double, ptr %v91, align 8, !noalias !5
  store double %v90, ptr %v91, align 8, !noalias !5
  store double %v92, ptr %v89, align 8, !noalias !5
  %v93 = icmp eq i64 %v20, %v88
  br i1 %v93, label %v63, label %v86
v63:
  br i1 %v94, label %v49, label %v95
v95:
  %v96 = icmp slt i64 %v51, %v9
  %v97 = mul i64 %v58, %v20
  %v98 = getelementptr double, ptr %v47, i64 %v97
  %v99 = sub i64 %v9, %v51
  %v100 = tail call i64 @llvm.smin.i64(i64 %v51, i64 %v9)
  %v101 = select i1 %v96, i64 %v99, i64 0, !prof !8
  %v102 = getelementptr double, ptr %v77, i64 %v100
  %v103 = icmp slt i64 %v101, 1
  br label %v104
v105:
  %v106 = select i1 %v107, i64 %v19, i64 0
  %v108 = add i64 %v106, %v109
  %v110 = mul i64 %v108, %v20
  %v111 = getelementptr double, ptr %v47, i64 %v110
  %v112 = load double, ptr %v113, align 8, !noalias !9
  br i1 %v34, label %v114, label %v115
v115:
  %v116 = phi i64 [ %v117, %v115 ], [ 0, %v105 ]
  %v117 = add nuw nsw i64 %v116, 1
  %v118 = getelementptr double, ptr %v111, i64 %v116
  %v119 = load double, ptr %v118, align 8, !noalias !10
  %v120 = getelementptr double, ptr %v98, i64 %v116
  %v121 = load double, ptr %v120, align 8, !noalias !10
  %v122 = fmul double %v112, %v121
  %v123 = fsub double %v119, %v122
  store double %v123, ptr %v118, align 8, !noalias !10
  %v124 = icmp eq i64 %v20, %v117
  br i1 %v124, label %v114, label %v115
v114:
  %v125 = icmp samesign ugt i64 %v126, 1
  br i1 %v125, label %v104, label %v49
v48:
  %v58 = phi i64 [ %v51, %v49 ], [ 0, %v35 ]
  %v51 = add nuw nsw i64 %v58, 1
  %v127 = mul i64 %v58, %v9
  %v77 = getelementptr double, ptr %v45, i64 %v127
  %v128 = getelementptr double, ptr %v77, i64 %v58
  %v129 = load double, ptr %v128, align 8, !noalias !9
  %v54 = tail call double @llvm.fabs.f64(double %v129)
  %v130 = sub nsw i64 %v8, %v51
  %v131 = tail call i64 @llvm.smax.i64(i64 %v130, i64 0)
  %v132 = getelementptr double, ptr %v45, i64 %v58
  %v94 = icmp slt i64 %v130, 1
  br i1 %v94, label %v52, label %v56
v56:
  %v133 = phi i64 [ %v59, %v56 ], [ %v58, %v48 ]
  %v134 = phi double [ %v55, %v56 ], [ %v54, %v48 ]
  %v135 = phi i64 [ %v136, %v56 ], [ %v51, %v48 ]
  %v137 = phi i64 [ %v138, %v56 ], [ %v131, %v48 ]
  %v138 = add nsw i64 %v137, -1
  %v136 = add nuw i64 %v135, 1
  %v139 = icmp slt i64 %v135, 0
  %v140 = select i1 %v139, i64 %v8, i64 0
  %v141 = add i64 %v140, %v135
  %v142 = mul i64 %v141, %v9
  %v143 = getelementptr double, ptr %v132, i64 %v142
  %v144 = load double, ptr %v143, align 8, !noalias !9
  %v145 = tail call double @llvm.fabs.f64(double %v144)
  %v146 = fcmp ogt double %v145, %v134
  %v55 = select i1 %v146, double %v145, double %v134
  %v59 = select i1 %v146, i64 %v135, i64 %v133
  %v147 = icmp samesign ugt i64 %v137, 1
  br i1 %v147, label %v56, label %v52
v104:
  %v126 = phi i64 [ %v131, %v95 ], [ %v148, %v114 ]
  %v109 = phi i64 [ %v51, %v95 ], [ %v149, %v114 ]
  %v148 = add nsw i64 %v126, -1
  %v149 = add nuw i64 %v109, 1
  %v107 = icmp slt i64 %v109, 0
  %v150 = select i1 %v107, i64 %v8, i64 0
  %v151 = add i64 %v150, %v109
  %v152 = mul i64 %v151, %v9
  %v153 = getelementptr double, ptr %v45, i64 %v152
  %v113 = getelementptr double, ptr %v153, i64 %v58
  %v154 = load double, ptr %v113, align 8, !noalias !9
  %v155 = load double, ptr %v128, align 8, !noalias !9
  %v156 = fdiv double %v154, %v155
  store double %v156, ptr %v113, align 8, !noalias !9
  %v157 = getelementptr double, ptr %v153, i64 %v100
  br i1 %v103, label %v158, label %v159
v159:
  %v160 = phi i64 [ %v161, %v159 ], [ 0, %v104 ]
  %v161 = add nuw nsw i64 %v160, 1
  %v162 = getelementptr double, ptr %v157, i64 %v160
  %v163 = load double, ptr %v162, align 8, !noalias !13
  %v164 = getelementptr double, ptr %v102, i64 %v160
  %v165 = load double, ptr %v164, align 8, !noalias !13
  %v166 = fmul double %v156, %v165
  %v167 = fsub double %v163, %v166
  store double %v167, ptr %v162, align 8, !noalias !13
  %v168 = icmp eq i64 %v101, %v161
  br i1 %v168, label %v158, label %v159
v158:
  br i1 %v26, label %v114, label %v105
v41:
  %v169 = phi i1 [ true, %v35 ], [ %v60, %v52 ], [ %v60, %v49 ]
  %v38 = and i1 %v40, %v169
  %v170 = icmp eq i64 %v43, %v7
  br i1 %v170, label %v36, label %v35
}
declare double @llvm.fabs.f64(double) #1
declare i64 @llvm.smax.i64(i64, i64) #2
declare i64 @llvm.smin.i64(i64, i64) #2
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
!0 = !{!1, !3}
!1 = distinct !{!1, !2, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices5_swapB3v11B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!2 = distinct !{!2, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices5_swapB3v11B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE"}
!3 = distinct !{!3, !4, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices10_eliminateB3v10B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedE5ArrayIdLi2E1C7mutable7alignedEb: %v0"}
!4 = distinct !{!4, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices10_eliminateB3v10B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedE5ArrayIdLi2E1C7mutable7alignedEb"}
!5 = !{!6, !3}
!6 = distinct !{!6, !7, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices5_swapB3v11B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!7 = distinct !{!7, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices5_swapB3v11B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE"}
!8 = !{!"branch_weights", i32 99, i32 1}
!9 = !{!3}
!10 = !{!11, !3}
!11 = distinct !{!11, !12, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices9_subtractB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedEd5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!12 = distinct !{!12, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices9_subtractB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedEd5ArrayIdLi1E1C7mutable7alignedE"}
!13 = !{!14, !3}
!14 = distinct !{!14, !15, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices9_subtractB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedEd5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!15 = distinct !{!15, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices9_subtractB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedEd5ArrayIdLi1E1C7mutable7alignedE"}
