; Written by tools/compile_loops.py, from source with the digest 8c05f49ac9446015ae09ef392f1972e9983e559ff84fa55f6820c0ba9c00e4b8
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr captures(none) %v6, i64 %v7, i64 %v8, i64 %v9, i64 %v10, i64 %v11, i64 %v12, ptr readnone captures(none) %v13, ptr readnone captures(none) %v14, i64 %v15, i64 %v16, ptr captures(none) %v17, i64 %v18, i64 %v19, i64 %v20, i64 %v21, i64 %v22, i64 %v23, ptr readnone captures(none) %v24, ptr readnone captures(none) %v25, i64 %v26, i64 %v27, ptr captures(none) %v28, i64 %v29, i64 %v30, i64 %v31, i64 %v32, ptr readnone captures(none) %v33, ptr readnone captures(none) %v34, i64 %v35, i64 %v36, ptr captures(none) %v37, i64 %v38, i64 %v39) local_unnamed_addr #0 {
v40:
  %v41 = icmp slt i64 %v7, 1
  br i1 %v41, label %v42, label %v43
v43:
  %v44 = mul i64 %v9, %v8
  %v45 = tail call i64 @llvm.smax.i64(i64 %v38, i64 0)
  %v46 = icmp slt i64 %v38, 1
  %v47 = icmp slt i64 %v19, 1
  %v48 = mul i64 %v20, %v19
  br label %v49
v50:
  %v51 = icmp eq i64 %v52, %v7
  br i1 %v51, label %v42, label %v49
v49:
  %v53 = phi i64 [ 0, %v43 ], [ %v52, %v50 ]
  %v52 = add nuw nsw i64 %v53, 1
  %v54 = mul i64 %v44, %v53
  %v55 = getelementptr double, ptr %v6, i64 %v54
  br i1 %v46, label %v56, label %v57
v58:
  %v59 = getelementptr double, ptr %v37, i64 %v60
  store double 0.000000e+00, ptr %v59, align 8
  %v61 = fcmp oeq double %v62, 0.000000e+00
  br i1 %v61, label %v63, label %v64
v64:
  %v65 = load double, ptr %v66, align 8
  %v67 = tail call double @llvm.fabs.f64(double %v65)
  %v68 = fcmp ogt double %v67, %v62
  %v69 = select i1 %v68, double %v67, double %v62
  %v70 = icmp slt i64 %v71, 1
  br i1 %v70, label %v72, label %v73
v72:
  %v74 = icmp slt i64 %v75, 1
  br i1 %v74, label %v76, label %v77
v77:
  %v78 = phi double [ %v79, %v77 ], [ 0.000000e+00, %v72 ]
  %v80 = phi i64 [ %v81, %v77 ], [ 0, %v72 ]
  %v81 = add nuw nsw i64 %v80, 1
  %v82 = getelementptr double, ptr %v83, i64 %v80
  %v84 = load double, ptr %v82, align 8, !noalias !0
  %v85 = fmul double %v84, %v84
  %v79 = fadd double %v78, %v85
  %v86 = icmp eq i64 %v75, %v81
  br i1 %v86, label %v76, label %v77
v76:
  %v87 = phi double [ 0.000000e+00, %v72 ], [ %v79, %v77 ]
  %v88 = tail call double @sqrt(double %v87)
  %v89 = load double, ptr %v83, align 8
  %v90 = tail call double @llvm.copysign.f64(double %v88, double %v89)
  %v91 = fadd double %v89, %v90
  store double %v91, ptr %v83, align 8
  %v92 = fmul double %v90, %v91
  %v93 = fdiv double 1.000000e+00, %v92
  store double %v93, ptr %v59, align 8
  %v94 = sub i64 %v8, %v95
  %v96 = icmp slt i64 %v94, 1
  br i1 %v96, label %v97, label %v98
v98:
  %v99 = sub nsw i64 %v9, %v100
  %v101 = icmp slt i64 %v99, 0
  %v102 = select i1 %v101, i64 %v9, i64 0
  %v103 = add i64 %v102, %v99
  %v104 = icmp slt i64 %v103, 0
  %v105 = icmp slt i64 %v103, %v9
  br label %v106
v106:
  %v107 = phi i64 [ %v95, %v98 ], [ %v108, %v109 ]
  %v108 = add i64 %v107, 1
  %v110 = icmp slt i64 %v107, 0
  %v111 = select i1 %v110, i64 %v8, i64 0
  %v112 = add i64 %v111, %v107
  br i1 %v104, label %v113, label %v114, !prof !3
v113:
  br label %v114
v114:
  %v115 = phi i64 [ 0, %v113 ], [ %v103, %v106 ]
  br i1 %v105, label %v116, label %v117, !prof !4
v117:
  br label %v116
v116:
  %v118 = phi i64 [ %v9, %v117 ], [ %v115, %v114 ]
  %v119 = sub i64 %v9, %v118
  %v120 = mul i64 %v112, %v9
  %v121 = getelementptr double, ptr %v55, i64 %v120
  %v122 = getelementptr double, ptr %v121, i64 %v118
  %v123 = icmp slt i64 %v119, 1
  br i1 %v123, label %v109, label %v124
v124:
  %v125 = phi double [ %v126, %v124 ], [ 0.000000e+00, %v116 ]
  %v127 = phi i64 [ %v128, %v124 ], [ 0, %v116 ]
  %v128 = add nuw nsw i64 %v127, 1
  %v129 = getelementptr double, ptr %v122, i64 %v127
  %v130 = load double, ptr %v129, align 8, !noalias !5
  %v131 = getelementptr double, ptr %v83, i64 %v127
  %v132 = load double, ptr %v131, align 8, !noalias !5
  %v133 = fmul double %v130, %v132
  %v126 = fadd double %v125, %v133
  %v134 = icmp eq i64 %v119, %v128
  br i1 %v134, label %v135, label %v124
v135:
  %v136 = fmul double %v93, %v126
  br label %v137
v137:
  %v138 = phi i64 [ %v139, %v137 ], [ 0, %v135 ]
  %v139 = add nuw nsw i64 %v138, 1
  %v140 = getelementptr double, ptr %v122, i64 %v138
  %v141 = load double, ptr %v140, align 8, !noalias !10
  %v142 = getelementptr double, ptr %v83, i64 %v138
  %v143 = load double, ptr %v142, align 8, !noalias !10
  %v144 = fmul double %v136, %v143
  %v145 = fsub double %v141, %v144
  store double %v145, ptr %v140, align 8, !noalias !10
  %v146 = icmp eq i64 %v119, %v139
  br i1 %v146, label %v109, label %v137
v109:
  %v147 = icmp eq i64 %v108, %v8
  br i1 %v147, label %v97, label %v106
v97:
  br i1 %v70, label %v63, label %v148
v148:
  %v149 = fneg double %v90
  %v150 = fmul double %v69, %v149
  br label %v151
v56:
  br i1 %v47, label %v152, label %v153
v153:
  %v154 = mul i64 %v48, %v53
  %v155 = getelementptr double, ptr %v17, i64 %v154
  br label %v156
v152:
  br i1 %v46, label %v50, label %v157
v157:
  %v158 = mul i64 %v48, %v53
  %v159 = getelementptr double, ptr %v17, i64 %v158
  br label %v160
v161:
  %v162 = select i1 %v163, i64 %v29, i64 0
  %v164 = add i64 %v162, %v165
  %v166 = select i1 %v163, i64 %v30, i64 0
  %v167 = add i64 %v166, %v165
  %v168 = icmp slt i64 %v167, 0
  br i1 %v168, label %v169, label %v170, !prof !3
v171:
  %v172 = icmp sgt i64 %v173, 1
  br i1 %v172, label %v160, label %v50
v42:
  store ptr null, ptr %v0, align 8
  ret i32 0
v63:
  %v174 = icmp eq i64 %v38, %v95
  br i1 %v174, label %v56, label %v57
v57:
  %v60 = phi i64 [ %v95, %v63 ], [ 0, %v49 ]
  %v95 = add nuw nsw i64 %v60, 1
  %v175 = icmp slt i64 %v60, %v9
  br i1 %v175, label %v176, label %v177, !prof !4
v177:
  br label %v176
v176:
  %v178 = phi i64 [ %v9, %v177 ], [ %v60, %v57 ]
  %v71 = sub i64 %v9, %v178
  %v179 = tail call i64 @llvm.smax.i64(i64 %v71, i64 0)
  %v180 = mul i64 %v60, %v9
  %v181 = getelementptr double, ptr %v55, i64 %v180
  %v66 = getelementptr double, ptr %v181, i64 %v178
  %v182 = icmp slt i64 %v60, %v30
  br i1 %v182, label %v183, label %v184, !prof !4
v184:
  br label %v183
v183:
  %v185 = phi i64 [ %v30, %v184 ], [ %v60, %v176 ]
  %v75 = sub i64 %v30, %v185
  %v100 = tail call i64 @llvm.smax.i64(i64 %v75, i64 0)
  %v186 = mul i64 %v60, %v30
  %v187 = getelementptr double, ptr %v28, i64 %v186
  %v83 = getelementptr double, ptr %v187, i64 %v185
  %v188 = add nsw i64 %v179, -1
  %v189 = icmp slt i64 %v71, 2
  %v190 = select i1 %v189, i64 0, i64 %v188
  %v191 = icmp sgt i64 %v190, 0
  br i1 %v191, label %v192, label %v193
v193:
  %v194 = getelementptr double, ptr %v37, i64 %v60
  store double 0.000000e+00, ptr %v194, align 8
  br label %v63
v192:
  %v195 = phi double [ %v62, %v192 ], [ 0.000000e+00, %v183 ]
  %v196 = phi i64 [ %v197, %v192 ], [ 1, %v183 ]
  %v197 = add nuw i64 %v196, 1
  %v198 = getelementptr double, ptr %v66, i64 %v196
  %v199 = load double, ptr %v198, align 8
  %v200 = tail call double @llvm.fabs.f64(double %v199)
  %v201 = fcmp ole double %v200, %v195
  %v62 = select i1 %v201, double %v195, double %v200
  %v202 = icmp eq i64 %v196, %v190
  br i1 %v202, label %v58, label %v192
v73:
  %v203 = phi i64 [ %v204, %v73 ], [ 0, %v64 ]
  %v204 = add nuw nsw i64 %v203, 1
  %v205 = getelementptr double, ptr %v66, i64 %v203
  %v206 = load double, ptr %v205, align 8
  %v207 = fdiv double %v206, %v69
  %v208 = getelementptr double, ptr %v83, i64 %v203
  store double %v207, ptr %v208, align 8
  %v209 = icmp eq i64 %v71, %v204
  br i1 %v209, label %v72, label %v73
v151:
  %v210 = phi i64 [ 0, %v148 ], [ %v211, %v151 ]
  %v211 = add nuw nsw i64 %v210, 1
  %v212 = icmp eq i64 %v210, 0
  %v213 = select i1 %v212, double %v150, double 0.000000e+00
  %v214 = getelementptr double, ptr %v66, i64 %v210
  store double %v213, ptr %v214, align 8
  %v215 = icmp eq i64 %v71, %v211
  br i1 %v215, label %v63, label %v151
v156:
  %v216 = phi i64 [ 0, %v153 ], [ %v217, %v156 ]
  %v217 = add nuw nsw i64 %v216, 1
  %v218 = mul i64 %v216, %v20
  %v219 = getelementptr double, ptr %v155, i64 %v218
  %v220 = getelementptr double, ptr %v219, i64 %v216
  store double 1.000000e+00, ptr %v220, align 8
  %v221 = icmp eq i64 %v19, %v217
  br i1 %v221, label %v152, label %v156
v160:
  %v222 = phi i64 [ %v38, %v157 ], [ %v165, %v171 ]
  %v173 = phi i64 [ %v45, %v157 ], [ %v223, %v171 ]
  %v165 = add i64 %v222, -1
  %v223 = add nsw i64 %v173, -1
  %v163 = icmp slt i64 %v165, 0
  %v224 = select i1 %v163, i64 %v38, i64 0
  %v225 = getelementptr double, ptr %v37, i64 %v165
  %v226 = getelementptr double, ptr %v225, i64 %v224
  %v227 = load double, ptr %v226, align 8
  %v228 = fcmp une double %v227, 0.000000e+00
  br i1 %v228, label %v161, label %v171
v169:
  br label %v170
v170:
  %v229 = phi i64 [ 0, %v169 ], [ %v167, %v161 ]
  %v230 = icmp slt i64 %v167, %v30
  br i1 %v230, label %v231, label %v232, !prof !4
v232:
  br label %v231
v231:
  %v233 = phi i64 [ %v30, %v232 ], [ %v229, %v170 ]
  %v234 = mul i64 %v164, %v30
  %v235 = getelementptr double, ptr %v28, i64 %v234
  %v236 = getelementptr double, ptr %v235, i64 %v233
  %v237 = sub i64 %v19, %v165
  %v238 = icmp slt i64 %v237, 1
  br i1 %v238, label %v171, label %v239
v239:
  %v240 = sub i64 %v30, %v233
  %v241 = tail call i64 @llvm.smax.i64(i64 %v240, i64 0)
  %v242 = sub nsw i64 %v20, %v241
  %v243 = icmp slt i64 %v242, 0
  %v244 = select i1 %v243, i64 %v20, i64 0
  %v245 = add i64 %v244, %v242
  %v246 = icmp slt i64 %v245, 0
  %v247 = icmp slt i64 %v245, %v20
  br label %v248
v248:
  %v249 = phi i64 [ %v165, %v239 ], [ %v250, %v251 ]
  %v252 = phi i64 [ %v237, %v239 ], [ %v253, %v251 ]
  %v253 = add nsw i64 %v252, -1
  %v250 = add i64 %v249, 1
  %v254 = icmp slt i64 %v249, 0
  %v255 = select i1 %v254, i64 %v19, i64 0
  %v256 = add i64 %v255, %v249
  br i1 %v246, label %v257, label %v258, !prof !3
v257:
  br label %v258
v258:
  %v259 = phi i64 [ 0, %v257 ], [ %v245, %v248 ]
  br i1 %v247, label %v260, label %v261, !prof !4
v261:
  br label %v260
v260:
  %v262 = phi i64 [ %v20, %v261 ], [ %v259, %v258 ]
  %v263 = sub i64 %v20, %v262
  %v264 = mul i64 %v256, %v20
  %v265 = getelementptr double, ptr %v159, i64 %v264
  %v266 = getelementptr double, ptr %v265, i64 %v262
  %v267 = icmp slt i64 %v263, 1
  br i1 %v267, label %v251, label %v268
v268:
  %v269 = phi double [ %v270, %v268 ], [ 0.000000e+00, %v260 ]
  %v271 = phi i64 [ %v272, %v268 ], [ 0, %v260 ]
  %v272 = add nuw nsw i64 %v271, 1
  %v273 = getelementptr double, ptr %v266, i64 %v271
  %v274 = load double, ptr %v273, align 8, !noalias !13
  %v275 = getelementptr double, ptr %v236, i64 %v271
  %v276 = load double, ptr %v275, align 8, !noalias !13
  %v277 = fmul double %v274, %v276
  %v270 = fadd double %v269, %v277
  %v278 = icmp eq i64 %v263, %v272
  br i1 %v278, label %v279, label %v268
v279:
  %v280 = fmul double %v227, %v270
  br label %v281
v281:
  %v282 = phi i64 [ %v283, %v281 ], [ 0, %v279 ]
  %v283 = add nuw nsw i64 %v282, 1
  %v284 = getelementptr double, ptr %v266, i64 %v282
  %v285 = load double, ptr %v284, align 8, !noalias !18
  %v286 = getelementptr double, ptr %v236, i64 %v282
  %v287 = load double, ptr %v286, align 8, !noalias !18
  %v288 = fmul double %v280, %v287
  %v289 = fsub double %v285, %v288
  store double %v289, ptr %v284, align 8, !noalias !18
  %v290 = icmp eq i64 %v263, %v283
  br i1 %v290, label %v251, label %v281
v251:
  %v291 = icmp samesign ugt i64 %v252, 1
  br i1 %v291, label %v248, label %v171
}
declare double @llvm.fabs.f64(double) #1
declare double @sqrt(double) local_unnamed_addr #2
declare double @llvm.copysign.f64(double, double) #1
declare i64 @llvm.smax.i64(i64, i64) #3
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #3 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
!0 = !{!1}
!1 = distinct !{!1, !2, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices4_dotB3v11B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!2 = distinct !{!2, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices4_dotB3v11B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE"}
!3 = !{!"branch_weights", i32 1, i32 99}
!4 = !{!"branch_weights", i32 99, i32 1}
!5 = !{!6, !8}
!6 = distinct !{!6, !7, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices4_dotB3v11B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!7 = distinct !{!7, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices4_dotB3v11B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE"}
!8 = distinct !{!8, !9, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices8_reflectB3v12B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedEx5ArrayIdLi1E1C7mutable7alignedEd: %v0"}
!9 = distinct !{!9, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices8_reflectB3v12B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedEx5ArrayIdLi1E1C7mutable7alignedEd"}
!10 = !{!11, !8}
!11 = distinct !{!11, !12, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices9_subtractB2v4B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedEd5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!12 = distinct !{!12, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices9_subtractB2v4B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedEd5ArrayIdLi1E1C7mutable7alignedE"}
!13 = !{!14, !16}
!14 = distinct !{!14, !15, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices4_dotB3v11B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!15 = distinct !{!15, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices4_dotB3v11B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE"}
!16 = distinct !{!16, !17, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices8_reflectB3v12B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedEx5ArrayIdLi1E1C7mutable7alignedEd: %v0"}
!17 = distinct !{!17, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices8_reflectB3v12B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedEx5ArrayIdLi1E1C7mutable7alignedEd"}
!18 = !{!19, !16}
!19 = distinct !{!19, !20, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices9_subtractB2v4B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedEd5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!20 = distinct !{!20, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices9_subtractB2v4B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedEd5ArrayIdLi1E1C7mutable7alignedE"}
