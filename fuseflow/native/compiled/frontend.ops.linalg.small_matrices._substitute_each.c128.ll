; Written by tools/compile_loops.py, from source with the digest 4af686701f6f974877a5e409fb6a6cb0e63a720eea81c40bf1cf1e691fc1bbab
@.const.pickledata.37516bd728bde1be44e1f2ab7f2bf0cebee597a8 = internal constant [165 x i8] c"\80\04\95\9A\00\00\00\00\00\00\00\8C\08builtins\94\8C\11ZeroDivisionError\94\93\94\8C\18complex division by zero\94\85\94\8C\0Bcomplex_div\94\8CC/tmp/envs/dev/lib/python3.11/site-packages/numba/cpython/numbers.py\94Mw\04\87\94\87\94."
@.const.pickledata.37516bd728bde1be44e1f2ab7f2bf0cebee597a8.sha1 = internal constant [20 x i8] c"7Qk\D7(\BD\E1\BED\E1\F2\AB\7F+\F0\CE\BE\E5\97\A8"
@.const.picklebuf.37516bd728bde1be44e1f2ab7f2bf0cebee597a8 = internal constant { ptr, i32, ptr, ptr, i32 } { ptr @.const.pickledata.37516bd728bde1be44e1f2ab7f2bf0cebee597a8, i32 165, ptr @.const.pickledata.37516bd728bde1be44e1f2ab7f2bf0cebee597a8.sha1, ptr null, i32 0 }
@.const.pickledata.b28008a0f88bad5ff0f0243e84dab90cab19b366 = internal constant [69 x i8] c"\80\04\95:\00\00\00\00\00\00\00\8C\08builtins\94\8C\11ZeroDivisionError\94\93\94\8C\10division by zero\94\85\94N\87\94."
@.const.pickledata.b28008a0f88bad5ff0f0243e84dab90cab19b366.sha1 = internal constant [20 x i8] c"\B2\80\08\A0\F8\8B\AD_\F0\F0$>\84\DA\B9\0C\AB\19\B3f"
@.const.picklebuf.b28008a0f88bad5ff0f0243e84dab90cab19b366 = internal constant { ptr, i32, ptr, ptr, i32 } { ptr @.const.pickledata.b28008a0f88bad5ff0f0243e84dab90cab19b366, i32 69, ptr @.const.pickledata.b28008a0f88bad5ff0f0243e84dab90cab19b366.sha1, ptr null, i32 0 }
define range(i32 0, 2) i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias writeonly captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, i64 %v9, i64 %v10, i64 %v11, i64 %v12, ptr readnone captures(none) %v13, ptr readnone captures(none) %v14, i64 %v15, i64 %v16, ptr captures(none) %v17, i64 %v18, i64 %v19, i64 %v20, i64 %v21, i64 %v22, i64 %v23, i8 %v24) local_unnamed_addr #0 {
v25:
  %v26 = icmp eq i8 %v24, 0
  %v27 = icmp slt i64 %v7, 1
  br i1 %v27, label %v28, label %v29
v29:
  %v30 = mul i64 %v9, %v8
  %v31 = mul i64 %v20, %v19
  %v32 = icmp slt i64 %v8, 1
  %v33 = icmp slt i64 %v20, 1
  br label %v34
v35:
  %v36 = phi i32 [ 0, %v28 ], [ 1, %v37 ]
  ret i32 %v36
v38:
  %v39 = zext i1 %v40 to i8
  br label %v28
v28:
  %v41 = phi i8 [ 1, %v25 ], [ %v39, %v38 ]
  store i8 %v41, ptr %v0, align 1
  br label %v35
v34:
  %v42 = phi i1 [ true, %v29 ], [ %v40, %v43 ]
  %v44 = phi i64 [ 0, %v29 ], [ %v45, %v43 ]
  %v45 = add nuw nsw i64 %v44, 1
  %v46 = mul i64 %v30, %v44
  %v47 = getelementptr { double, double }, ptr %v6, i64 %v46
  %v48 = mul i64 %v31, %v44
  %v49 = getelementptr { double, double }, ptr %v17, i64 %v48
  br i1 %v32, label %v43, label %v50
v51:
  %v52 = icmp eq i64 %v53, %v8
  br i1 %v52, label %v43, label %v50
v54:
  %v55 = icmp eq i64 %v56, 0
  br i1 %v55, label %v57, label %v58
v58:
  %v59 = sub nuw nsw i64 %v8, %v56
  %v60 = select i1 %v26, i64 %v59, i64 0
  %v61 = select i1 %v62, i64 %v19, i64 0
  %v63 = add i64 %v61, %v64
  %v65 = mul i64 %v63, %v20
  %v66 = getelementptr { double, double }, ptr %v49, i64 %v65
  br label %v67
v57:
  br i1 %v33, label %v51, label %v68
v68:
  %v69 = select i1 %v62, i64 %v19, i64 0
  %v70 = add i64 %v69, %v64
  %v71 = mul i64 %v70, %v20
  %v72 = getelementptr { double, double }, ptr %v49, i64 %v71
  br label %v73
v50:
  %v56 = phi i64 [ %v53, %v51 ], [ 0, %v34 ]
  %v53 = add nuw nsw i64 %v56, 1
  %v74 = xor i64 %v56, -1
  %v75 = add nsw i64 %v8, %v74
  %v64 = select i1 %v26, i64 %v75, i64 %v56
  %v62 = icmp slt i64 %v64, 0
  %v76 = select i1 %v62, i64 %v8, i64 0
  %v77 = add i64 %v76, %v64
  %v78 = select i1 %v62, i64 %v9, i64 0
  %v79 = mul i64 %v77, %v9
  %v80 = getelementptr { double, double }, ptr %v47, i64 %v79
  %v81 = getelementptr { double, double }, ptr %v80, i64 %v64
  %v82 = getelementptr { double, double }, ptr %v81, i64 %v78
  %v83 = load double, ptr %v82, align 8, !noalias !0
  %v84 = getelementptr inbounds nuw i8, ptr %v82, i64 8
  %v85 = load double, ptr %v84, align 8, !noalias !0
  %v86 = fcmp une double %v83, 0.000000e+00
  %v87 = fcmp une double %v85, 0.000000e+00
  %v88 = or i1 %v86, %v87
  br i1 %v88, label %v54, label %v43
v67:
  %v89 = phi i64 [ %v56, %v58 ], [ %v90, %v91 ]
  %v92 = phi i64 [ %v60, %v58 ], [ %v93, %v91 ]
  %v90 = add nsw i64 %v89, -1
  %v93 = add i64 %v92, 1
  %v94 = icmp slt i64 %v92, 0
  %v95 = select i1 %v94, i64 %v9, i64 0
  %v96 = getelementptr { double, double }, ptr %v80, i64 %v92
  %v97 = getelementptr { double, double }, ptr %v96, i64 %v95
  %v98 = load double, ptr %v97, align 8, !noalias !0
  %v99 = getelementptr inbounds nuw i8, ptr %v97, i64 8
  %v100 = load double, ptr %v99, align 8, !noalias !0
  %v101 = select i1 %v94, i64 %v19, i64 0
  %v102 = add i64 %v101, %v92
  %v103 = mul i64 %v102, %v20
  %v104 = getelementptr { double, double }, ptr %v49, i64 %v103
  br i1 %v33, label %v91, label %v105
v105:
  %v106 = phi i64 [ %v107, %v105 ], [ 0, %v67 ]
  %v107 = add nuw nsw i64 %v106, 1
  %v108 = getelementptr { double, double }, ptr %v66, i64 %v106
  %v109 = load double, ptr %v108, align 8, !noalias !4
  %v110 = getelementptr inbounds nuw i8, ptr %v108, i64 8
  %v111 = load double, ptr %v110, align 8, !noalias !4
  %v112 = getelementptr { double, double }, ptr %v104, i64 %v106
  %v113 = load double, ptr %v112, align 8, !noalias !4
  %v114 = getelementptr inbounds nuw i8, ptr %v112, i64 8
  %v115 = load double, ptr %v114, align 8, !noalias !4
  %v116 = fmul double %v98, %v115
  %v117 = fmul double %v100, %v113
  %v118 = fadd double %v117, %v116
  %v119 = fmul double %v98, %v113
  %v120 = fmul double %v100, %v115
  %v121 = fsub double %v119, %v120
  %v122 = fsub double %v109, %v121
  %v123 = fsub double %v111, %v118
  store double %v122, ptr %v108, align 8, !noalias !4
  store double %v123, ptr %v110, align 8, !noalias !4
  %v124 = icmp eq i64 %v20, %v107
  br i1 %v124, label %v91, label %v105
v91:
  %v125 = icmp sgt i64 %v89, 1
  br i1 %v125, label %v67, label %v57
v73:
  %v126 = phi i64 [ 0, %v68 ], [ %v127, %v128 ]
  %v127 = add nuw nsw i64 %v126, 1
  %v129 = getelementptr { double, double }, ptr %v72, i64 %v126
  %v130 = load double, ptr %v129, align 8, !noalias !0
  %v131 = getelementptr inbounds nuw i8, ptr %v129, i64 8
  %v132 = load double, ptr %v131, align 8, !noalias !0
  %v133 = load double, ptr %v82, align 8, !noalias !0
  %v134 = load double, ptr %v84, align 8, !noalias !0
  %v135 = tail call double @llvm.fabs.f64(double %v133)
  %v136 = tail call double @llvm.fabs.f64(double %v134)
  %v137 = fcmp ult double %v135, %v136
  br i1 %v137, label %v138, label %v139
v139:
  %v140 = fcmp oeq double %v133, 0.000000e+00
  br i1 %v140, label %v37, label %v141
v138:
  %v142 = fcmp ult double %v136, %v135
  br i1 %v142, label %v128, label %v143
v143:
  %v144 = fcmp oeq double %v134, 0.000000e+00
  br i1 %v144, label %v37, label %v145, !prof !7
v141:
  %v146 = fdiv double %v134, %v133
  %v147 = fmul double %v134, %v146
  %v148 = fadd double %v133, %v147
  %v149 = fcmp oeq double %v148, 0.000000e+00
  br i1 %v149, label %v37, label %v150, !prof !7
v150:
  %v151 = fmul double %v132, %v146
  %v152 = fadd double %v130, %v151
  %v153 = fdiv double %v152, %v148
  %v154 = fmul double %v130, %v146
  %v155 = fsub double %v132, %v154
  %v156 = fdiv double %v155, %v148
  br label %v128
v145:
  %v157 = fdiv double %v133, %v134
  %v158 = fmul double %v133, %v157
  %v159 = fadd double %v134, %v158
  %v160 = fcmp oeq double %v159, 0.000000e+00
  br i1 %v160, label %v37, label %v161, !prof !7
v161:
  %v162 = fmul double %v130, %v157
  %v163 = fadd double %v132, %v162
  %v164 = fdiv double %v163, %v159
  %v165 = fmul double %v132, %v157
  %v166 = fsub double %v165, %v130
  %v167 = fdiv double %v166, %v159
  br label %v128
v128:
  %v168 = phi double [ 0x7FF8000000000000, %v138 ], [ %v156, %v150 ], [ %v167, %v161 ]
  %v169 = phi double [ 0x7FF8000000000000, %v138 ], [ %v153, %v150 ], [ %v164, %v161 ]
  store double %v169, ptr %v129, align 8, !noalias !0
  store double %v168, ptr %v131, align 8, !noalias !0
  %v170 = icmp eq i64 %v20, %v127
  br i1 %v170, label %v51, label %v73
v37:
  %v171 = phi ptr [ @.const.picklebuf.b28008a0f88bad5ff0f0243e84dab90cab19b366, %v145 ], [ @.const.picklebuf.b28008a0f88bad5ff0f0243e84dab90cab19b366, %v141 ], [ @.const.picklebuf.b28008a0f88bad5ff0f0243e84dab90cab19b366, %v143 ], [ @.const.picklebuf.37516bd728bde1be44e1f2ab7f2bf0cebee597a8, %v139 ]
  store ptr %v171, ptr %v1, align 8
  br label %v35
v43:
  %v172 = phi i1 [ true, %v34 ], [ %v88, %v51 ], [ %v88, %v50 ]
  %v40 = and i1 %v42, %v172
  %v173 = icmp eq i64 %v45, %v7
  br i1 %v173, label %v38, label %v34
}
declare double @llvm.fabs.f64(double) #1
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
!0 = !{!1, !3}
!1 = distinct !{!1, !2, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices11_substituteB2v5B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayI10complex128Li2E1C8readonly7alignedE5ArrayI10complex128Li2E1C7mutable7alignedEb: %v0"}
!2 = distinct !{!2, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices11_substituteB2v5B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayI10complex128Li2E1C8readonly7alignedE5ArrayI10complex128Li2E1C7mutable7alignedEb"}
!3 = distinct !{!3, !2, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices11_substituteB2v5B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayI10complex128Li2E1C8readonly7alignedE5ArrayI10complex128Li2E1C7mutable7alignedEb: %v1"}
!4 = !{!5, !1, !3}
!5 = distinct !{!5, !6, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices9_subtractB2v6B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayI10complex128Li1E1C7mutable7alignedE10complex1285ArrayI10complex128Li1E1C7mutable7alignedE: %v0"}
!6 = distinct !{!6, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices9_subtractB2v6B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayI10complex128Li1E1C7mutable7alignedE10complex1285ArrayI10complex128Li1E1C7mutable7alignedE"}
!7 = !{!"branch_weights", i32 1, i32 99}
