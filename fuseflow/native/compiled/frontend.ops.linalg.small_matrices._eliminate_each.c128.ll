; Written by tools/compile_loops.py, from source with the digest 41852dc0a674d9126a834760470d12cc83a5394be7ed6adac0d7be527662f44a
@.const.pickledata.37516bd728bde1be44e1f2ab7f2bf0cebee597a8 = internal constant [165 x i8] c"\80\04\95\9A\00\00\00\00\00\00\00\8C\08builtins\94\8C\11ZeroDivisionError\94\93\94\8C\18complex division by zero\94\85\94\8C\0Bcomplex_div\94\8CC/tmp/envs/dev/lib/python3.11/site-packages/numba/cpython/numbers.py\94Mw\04\87\94\87\94."
@.const.pickledata.37516bd728bde1be44e1f2ab7f2bf0cebee597a8.sha1 = internal constant [20 x i8] c"7Qk\D7(\BD\E1\BED\E1\F2\AB\7F+\F0\CE\BE\E5\97\A8"
@.const.picklebuf.37516bd728bde1be44e1f2ab7f2bf0cebee597a8 = internal constant { ptr, i32, ptr, ptr, i32 } { ptr @.const.pickledata.37516bd728bde1be44e1f2ab7f2bf0cebee597a8, i32 165, ptr @.const.pickledata.37516bd728bde1be44e1f2ab7f2bf0cebee597a8.sha1, ptr null, i32 0 }
@.const.pickledata.b28008a0f88bad5ff0f0243e84dab90cab19b366 = internal constant [69 x i8] c"\80\04\95:\00\00\00\00\00\00\00\8C\08builtins\94\8C\11ZeroDivisionError\94\93\94\8C\10division by zero\94\85\94N\87\94."
@.const.pickledata.b28008a0f88bad5ff0f0243e84dab90cab19b366.sha1 = internal constant [20 x i8] c"\B2\80\08\A0\F8\8B\AD_\F0\F0$>\84\DA\B9\0C\AB\19\B3f"
@.const.picklebuf.b28008a0f88bad5ff0f0243e84dab90cab19b366 = internal constant { ptr, i32, ptr, ptr, i32 } { ptr @.const.pickledata.b28008a0f88bad5ff0f0243e84dab90cab19b366, i32 69, ptr @.const.pickledata.b28008a0f88bad5ff0f0243e84dab90cab19b366.sha1, ptr null, i32 0 }
define range(i32 0, 2) i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias writeonly captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr captures(none) %v6, i64 %v7, i64 %v8, i64 %v9, i64 %v10, i64 %v11, i64 %v12, ptr readnone captures(none) %v13, ptr readnone captures(none) %v14, i64 %v15, i64 %v16, ptr captures(none) %v17, i64 %v18, i64 %v19, i64 %v20, i64 %v21, i64 %v22, i64 %v23, i8 %v24) local_unnamed_addr #0 {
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
  %v37 = phi i32 [ 0, %v28 ], [ 1, %v38 ]
  ret i32 %v37
v39:
  %v40 = zext i1 %v41 to i8
  br label %v28
v28:
  %v42 = phi i8 [ 1, %v25 ], [ %v40, %v39 ]
  store i8 %v42, ptr %v0, align 1
  br label %v36
v35:
  %v43 = phi i1 [ true, %v29 ], [ %v41, %v44 ]
  %v45 = phi i64 [ 0, %v29 ], [ %v46, %v44 ]
  %v46 = add nuw nsw i64 %v45, 1
  %v47 = mul i64 %v30, %v45
  %v48 = getelementptr { double, double }, ptr %v6, i64 %v47
  %v49 = mul i64 %v31, %v45
  %v50 = getelementptr { double, double }, ptr %v17, i64 %v49
  br i1 %v32, label %v44, label %v51
v52:
  %v53 = icmp eq i64 %v54, %v8
  br i1 %v53, label %v44, label %v51
v55:
  %v56 = phi double [ %v57, %v51 ], [ %v58, %v59 ]
  %v60 = phi i64 [ %v61, %v51 ], [ %v62, %v59 ]
  %v63 = fcmp une double %v56, 0.000000e+00
  br i1 %v63, label %v64, label %v44
v64:
  %v65 = icmp eq i64 %v60, %v61
  br i1 %v65, label %v66, label %v67
v67:
  %v68 = icmp slt i64 %v60, 0
  %v69 = select i1 %v68, i64 %v8, i64 0
  %v70 = add i64 %v69, %v60
  %v71 = mul i64 %v70, %v9
  %v72 = getelementptr { double, double }, ptr %v48, i64 %v71
  br i1 %v33, label %v73, label %v74
v74:
  %v75 = phi i64 [ %v76, %v74 ], [ 0, %v67 ]
  %v76 = add nuw nsw i64 %v75, 1
  %v77 = getelementptr { double, double }, ptr %v72, i64 %v75
  %v78 = load double, ptr %v77, align 8, !noalias !0
  %v79 = getelementptr inbounds nuw i8, ptr %v77, i64 8
  %v80 = load double, ptr %v79, align 8, !noalias !0
  %v81 = getelementptr { double, double }, ptr %v82, i64 %v75
  %v83 = load double, ptr %v81, align 8, !noalias !0
  %v84 = getelementptr inbounds nuw i8, ptr %v81, i64 8
  %v85 = load double, ptr %v84, align 8, !noalias !0
  store double %v78, ptr %v81, align 8, !noalias !0
  store double %v80, ptr %v84, align 8, !noalias !0
  store double %v83, ptr %v77, align 8, !noalias !0
  store double %v85, ptr %v79, align 8, !noalias !0
  %v86 = icmp eq i64 %v9, %v76
  br i1 %v86, label %v73, label %v74
v73:
  %v87 = mul i64 %v61, %v20
  %v88 = getelementptr { double, double }, ptr %v50, i64 %v87
  %v89 = select i1 %v68, i64 %v19, i64 0
  %v90 = add i64 %v89, %v60
  %v91 = mul i64 %v90, %v20
  %v92 = getelementptr { double, double }, ptr %v50, i64 %v91
  br i1 %v34, label %v66, label %v93
v93:
  %v94 = phi i64 [ %v95, %v93 ], [ 0, %v73 ]
  %v95 = add nuw nsw i64 %v94, 1
  %v96 = getelementptr { double, double }, ptr %v92, i64 %v94
  %v97 = load double, ptr %v96, align 8, !noalias !6
  %v98 = getelementptr inbounds nuw i8, ptr %v96, i64 8
  %v99 = load double, ptr %v98, align 8, !noalias !6
  %v100 = getelementptr { double, double }, ptr %v88, i64 %v94
  %v101 = load double, ptr %v100, align 8, !noalias !6
  %v102 = getelementptr inbounds nuw i8, ptr %v100, i64 8
  %v103 = load double, ptr %v102, align 8, !noalias !6
  store double %v97, ptr %v100, align 8, !noalias !6
  store double %v99, ptr %v102, align 8, !noalias !6
  store double %v101, ptr %v96, align 8, !noalias !6
  store double %v103, ptr %v98, align 8, !noalias !6
  %v104 = icmp eq i64 %v20, %v95
  br i1 %v104, label %v66, label %v93
v66:
  br i1 %v105, label %v52, label %v106
v106:
  %v107 = icmp slt i64 %v54, %v9
  %v108 = mul i64 %v61, %v20
  %v109 = getelementptr { double, double }, ptr %v50, i64 %v108
  %v110 = sub i64 %v9, %v54
  %v111 = tail call i64 @llvm.smin.i64(i64 %v54, i64 %v9)
  %v112 = select i1 %v107, i64 %v110, i64 0, !prof !9
  %v113 = getelementptr { double, double }, ptr %v82, i64 %v111
  %v114 = icmp slt i64 %v112, 1
  br label %v115
v116:
  %v117 = select i1 %v118, i64 %v19, i64 0
  %v119 = add i64 %v117, %v120
  %v121 = mul i64 %v119, %v20
  %v122 = getelementptr { double, double }, ptr %v50, i64 %v121
  %v123 = load double, ptr %v124, align 8, !noalias !10
  %v125 = load double, ptr %v126, align 8, !noalias !10
  br i1 %v34, label %v127, label %v128
v128:
  %v129 = phi i64 [ %v130, %v128 ], [ 0, %v116 ]
  %v130 = add nuw nsw i64 %v129, 1
  %v131 = getelementptr { double, double }, ptr %v122, i64 %v129
  %v132 = load double, ptr %v131, align 8, !noalias !11
  %v133 = getelementptr inbounds nuw i8, ptr %v131, i64 8
  %v134 = load double, ptr %v133, align 8, !noalias !11
  %v135 = getelementptr { double, double }, ptr %v109, i64 %v129
  %v136 = load double, ptr %v135, align 8, !noalias !11
  %v137 = getelementptr inbounds nuw i8, ptr %v135, i64 8
  %v138 = load double, ptr %v137, align 8, !noalias !11
  %v139 = fmul double %v123, %v138
  %v140 = fmul double %v125, %v136
  %v141 = fadd double %v140, %v139
  %v142 = fmul double %v123, %v136
  %v143 = fmul double %v125, %v138
  %v144 = fsub double %v142, %v143
  %v145 = fsub double %v132, %v144
  %v146 = fsub double %v134, %v141
  store double %v145, ptr %v131, align 8, !noalias !11
  store double %v146, ptr %v133, align 8, !noalias !11
  %v147 = icmp eq i64 %v20, %v130
  br i1 %v147, label %v127, label %v128
v127:
  %v148 = icmp samesign ugt i64 %v149, 1
  br i1 %v148, label %v115, label %v52
v51:
  %v61 = phi i64 [ %v54, %v52 ], [ 0, %v35 ]
  %v54 = add nuw nsw i64 %v61, 1
  %v150 = mul i64 %v61, %v9
  %v82 = getelementptr { double, double }, ptr %v48, i64 %v150
  %v151 = getelementptr { double, double }, ptr %v82, i64 %v61
  %v152 = load double, ptr %v151, align 8, !noalias !10
  %v153 = getelementptr inbounds nuw i8, ptr %v151, i64 8
  %v154 = load double, ptr %v153, align 8, !noalias !10
  %v57 = tail call double @hypot(double %v152, double %v154), !noalias !14
  %v155 = sub nsw i64 %v8, %v54
  %v156 = tail call i64 @llvm.smax.i64(i64 %v155, i64 0)
  %v157 = getelementptr { double, double }, ptr %v48, i64 %v61
  %v105 = icmp slt i64 %v155, 1
  br i1 %v105, label %v55, label %v59
v59:
  %v158 = phi i64 [ %v62, %v59 ], [ %v61, %v51 ]
  %v159 = phi double [ %v58, %v59 ], [ %v57, %v51 ]
  %v160 = phi i64 [ %v161, %v59 ], [ %v54, %v51 ]
  %v162 = phi i64 [ %v163, %v59 ], [ %v156, %v51 ]
  %v163 = add nsw i64 %v162, -1
  %v161 = add nuw i64 %v160, 1
  %v164 = icmp slt i64 %v160, 0
  %v165 = select i1 %v164, i64 %v8, i64 0
  %v166 = add i64 %v165, %v160
  %v167 = mul i64 %v166, %v9
  %v168 = getelementptr { double, double }, ptr %v157, i64 %v167
  %v169 = load double, ptr %v168, align 8, !noalias !10
  %v170 = getelementptr inbounds nuw i8, ptr %v168, i64 8
  %v171 = load double, ptr %v170, align 8, !noalias !10
  %v172 = tail call double @hypot(double %v169, double %v171), !noalias !19
  %v173 = fcmp ogt double %v172, %v159
  %v58 = select i1 %v173, double %v172, double %v159
  %v62 = select i1 %v173, i64 %v160, i64 %v158
  %v174 = icmp samesign ugt i64 %v162, 1
  br i1 %v174, label %v59, label %v55
v115:
  %v149 = phi i64 [ %v156, %v106 ], [ %v175, %v127 ]
  %v120 = phi i64 [ %v54, %v106 ], [ %v176, %v127 ]
  %v175 = add nsw i64 %v149, -1
  %v176 = add nuw i64 %v120, 1
  %v118 = icmp slt i64 %v120, 0
  %v177 = select i1 %v118, i64 %v8, i64 0
  %v178 = add i64 %v177, %v120
  %v179 = mul i64 %v178, %v9
  %v180 = getelementptr { double, double }, ptr %v48, i64 %v179
  %v124 = getelementptr { double, double }, ptr %v180, i64 %v61
  %v181 = load double, ptr %v124, align 8, !noalias !10
  %v126 = getelementptr inbounds nuw i8, ptr %v124, i64 8
  %v182 = load double, ptr %v126, align 8, !noalias !10
  %v183 = load double, ptr %v151, align 8, !noalias !10
  %v184 = load double, ptr %v153, align 8, !noalias !10
  %v185 = tail call double @llvm.fabs.f64(double %v183)
  %v186 = tail call double @llvm.fabs.f64(double %v184)
  %v187 = fcmp ult double %v185, %v186
  br i1 %v187, label %v188, label %v189
v189:
  %v190 = fcmp oeq double %v183, 0.000000e+00
  br i1 %v190, label %v38, label %v191
v188:
  %v192 = fcmp ult double %v186, %v185
  br i1 %v192, label %v193, label %v194
v194:
  %v195 = fcmp oeq double %v184, 0.000000e+00
  br i1 %v195, label %v38, label %v196, !prof !24
v191:
  %v197 = fdiv double %v184, %v183
  %v198 = fmul double %v184, %v197
  %v199 = fadd double %v183, %v198
  %v200 = fcmp oeq double %v199, 0.000000e+00
  br i1 %v200, label %v38, label %v201, !prof !24
v201:
  %v202 = fmul double %v182, %v197
  %v203 = fadd double %v181, %v202
  %v204 = fdiv double %v203, %v199
  %v205 = fmul double %v181, %v197
  %v206 = fsub double %v182, %v205
  %v207 = fdiv double %v206, %v199
  br label %v193
v196:
  %v208 = fdiv double %v183, %v184
  %v209 = fmul double %v183, %v208
  %v210 = fadd double %v184, %v209
  %v211 = fcmp oeq double %v210, 0.000000e+00
  br i1 %v211, label %v38, label %v212, !prof !24
v212:
  %v213 = fmul double %v181, %v208
  %v214 = fadd double %v182, %v213
  %v215 = fdiv double %v214, %v210
  %v216 = fmul double %v182, %v208
  %v217 = fsub double %v216, %v181
  %v218 = fdiv double %v217, %v210
  br label %v193
v193:
  %v219 = phi double [ 0x7FF8000000000000, %v188 ], [ %v207, %v201 ], [ %v218, %v212 ]
  %v220 = phi double [ 0x7FF8000000000000, %v188 ], [ %v204, %v201 ], [ %v215, %v212 ]
  store double %v220, ptr %v124, align 8, !noalias !10
  store double %v219, ptr %v126, align 8, !noalias !10
  %v221 = getelementptr { double, double }, ptr %v180, i64 %v111
  br i1 %v114, label %v222, label %v223
v223:
  %v224 = phi i64 [ %v225, %v223 ], [ 0, %v193 ]
  %v225 = add nuw nsw i64 %v224, 1
  %v226 = getelementptr { double, double }, ptr %v221, i64 %v224
  %v227 = load double, ptr %v226, align 8, !noalias !25
  %v228 = getelementptr inbounds nuw i8, ptr %v226, i64 8
  %v229 = load double, ptr %v228, align 8, !noalias !25
  %v230 = getelementptr { double, double }, ptr %v113, i64 %v224
  %v231 = load double, ptr %v230, align 8, !noalias !25
  %v232 = getelementptr inbounds nuw i8, ptr %v230, i64 8
  %v233 = load double, ptr %v232, align 8, !noalias !25
  %v234 = fmul double %v220, %v233
  %v235 = fmul double %v219, %v231
  %v236 = fadd double %v235, %v234
  %v237 = fmul double %v220, %v231
  %v238 = fmul double %v219, %v233
  %v239 = fsub double %v237, %v238
  %v240 = fsub double %v227, %v239
  %v241 = fsub double %v229, %v236
  store double %v240, ptr %v226, align 8, !noalias !25
  store double %v241, ptr %v228, align 8, !noalias !25
  %v242 = icmp eq i64 %v112, %v225
  br i1 %v242, label %v222, label %v223
v222:
  br i1 %v26, label %v127, label %v116
v38:
  %v243 = phi ptr [ @.const.picklebuf.b28008a0f88bad5ff0f0243e84dab90cab19b366, %v196 ], [ @.const.picklebuf.b28008a0f88bad5ff0f0243e84dab90cab19b366, %v191 ], [ @.const.picklebuf.b28008a0f88bad5ff0f0243e84dab90cab19b366, %v194 ], [ @.const.picklebuf.37516bd728bde1be44e1f2ab7f2bf0cebee597a8, %v189 ]
  store ptr %v243, ptr %v1, align 8
  br label %v36
v44:
  %v244 = phi i1 [ true, %v35 ], [ %v63, %v52 ], [ %v63, %v55 ]
  %v41 = and i1 %v43, %v244
  %v245 = icmp eq i64 %v46, %v7
  br i1 %v245, label %v39, label %v35
}
declare double @llvm.fabs.f64(double) #1
declare double @hypot(double, double) local_unnamed_addr #2
declare i64 @llvm.smax.i64(i64, i64) #3
declare i64 @llvm.smin.i64(i64, i64) #3
attributes #0 = { nofree norecurse nounwind memory(argmem: readwrite, errnomem: write) }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { mustprogress nocallback nofree nounwind willreturn memory(errnomem: write) }
attributes #3 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
!0 = !{!1, !3, !5}
!1 = distinct !{!1, !2, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices5_swapB3v14B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayI10complex128Li1E1C7mutable7alignedE5ArrayI10complex128Li1E1C7mutable7alignedE: %v0"}
!2 = distinct !{!2, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices5_swapB3v14B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayI10complex128Li1E1C7mutable7alignedE5ArrayI10complex128Li1E1C7mutable7alignedE"}
!3 = distinct !{!3, !4, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices10_eliminateB3v13B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayI10complex128Li2E1C7mutable7alignedE5ArrayI10complex128Li2E1C7mutable7alignedEb: %v0"}
!4 = distinct !{!4, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices10_eliminateB3v13B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayI10complex128Li2E1C7mutable7alignedE5ArrayI10complex128Li2E1C7mutable7alignedEb"}
!5 = distinct !{!5, !4, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices10_eliminateB3v13B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayI10complex128Li2E1C7mutable7alignedE5ArrayI10complex128Li2E1C7mutable7alignedEb: %v1"}
!6 = !{!7, !3, !5}
!7 = distinct !{!7, !8, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices5_swapB3v14B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayI10complex128Li1E1C7mutable7alignedE5ArrayI10complex128Li1E1C7mutable7alignedE: %v0"}
!8 = distinct !{!8, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices5_swapB3v14B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayI10complex128Li1E1C7mutable7alignedE5ArrayI10complex128Li1E1C7mutable7alignedE"}
!9 = !{!"branch_weights", i32 99, i32 1}
!10 = !{!3, !5}
!11 = !{!12, !3, !5}
!12 = distinct !{!12, !13, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices9_subtractB2v6B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayI10complex128Li1E1C7mutable7alignedE10complex1285ArrayI10complex128Li1E1C7mutable7alignedE: %v0"}
!13 = distinct !{!13, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices9_subtractB2v6B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayI10complex128Li1E1C7mutable7alignedE10complex1285ArrayI10complex128Li1E1C7mutable7alignedE"}
!14 = !{!15, !17, !3, !5}
!15 = distinct !{!15, !16, !"_ZN5numba7cpython8mathimpl16hypot_float_impl12_3clocals_3e10hypot_implB3v16B40c8tJTC_2fWQA93W1AaAIYBPIqRBFCjDSyhCQA_3dEdd: %v0"}
!16 = distinct !{!16, !"_ZN5numba7cpython8mathimpl16hypot_float_impl12_3clocals_3e10hypot_implB3v16B40c8tJTC_2fWQA93W1AaAIYBPIqRBFCjDSyhCQA_3dEdd"}
!17 = distinct !{!17, !18, !"_ZN5numba7cpython7numbers16complex_abs_impl12_3clocals_3e11complex_absB3v15B40c8tJTC_2fWQA93W1AaAIYBPIqRBFCjDSyhCQA_3dE10complex128: %v0"}
!18 = distinct !{!18, !"_ZN5numba7cpython7numbers16complex_abs_impl12_3clocals_3e11complex_absB3v15B40c8tJTC_2fWQA93W1AaAIYBPIqRBFCjDSyhCQA_3dE10complex128"}
!19 = !{!20, !22, !3, !5}
!20 = distinct !{!20, !21, !"_ZN5numba7cpython8mathimpl16hypot_float_impl12_3clocals_3e10hypot_implB3v16B40c8tJTC_2fWQA93W1AaAIYBPIqRBFCjDSyhCQA_3dEdd: %v0"}
!21 = distinct !{!21, !"_ZN5numba7cpython8mathimpl16hypot_float_impl12_3clocals_3e10hypot_implB3v16B40c8tJTC_2fWQA93W1AaAIYBPIqRBFCjDSyhCQA_3dEdd"}
!22 = distinct !{!22, !23, !"_ZN5numba7cpython7numbers16complex_abs_impl12_3clocals_3e11complex_absB3v15B40c8tJTC_2fWQA93W1AaAIYBPIqRBFCjDSyhCQA_3dE10complex128: %v0"}
!23 = distinct !{!23, !"_ZN5numba7cpython7numbers16complex_abs_impl12_3clocals_3e11complex_absB3v15B40c8tJTC_2fWQA93W1AaAIYBPIqRBFCjDSyhCQA_3dE10complex128"}
!24 = !{!"branch_weights", i32 1, i32 99}
!25 = !{!26, !3, !5}
!26 = distinct !{!26, !27, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices9_subtractB2v6B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayI10complex128Li1E1C7mutable7alignedE10complex1285ArrayI10complex128Li1E1C7mutable7alignedE: %v0"}
!27 = distinct !{!27, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices9_subtractB2v6B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayI10complex128Li1E1C7mutable7alignedE10complex1285ArrayI10complex128Li1E1C7mutable7alignedE"}
