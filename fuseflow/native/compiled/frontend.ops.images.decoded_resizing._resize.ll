; Written by tools/compile_loops.py, from source with the digest a7df0ea06da11b7d431f63eeb2c18ec9ef1cb8ea8b5ea6883aa4ff8792c7b8e0
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, i64 %v9, i64 %v10, ptr readnone captures(none) %v11, ptr readnone captures(none) %v12, i64 %v13, i64 %v14, ptr readonly captures(none) %v15, i64 %v16, i64 %v17, double %v18, i8 %v19, i8 %v20, ptr readnone captures(none) %v21, ptr readnone captures(none) %v22, i64 %v23, i64 %v24, ptr captures(none) %v25, i64 %v26, i64 %v27, ptr readnone captures(none) %v28, ptr readnone captures(none) %v29, i64 %v30, i64 %v31, ptr captures(none) %v32, i64 %v33, i64 %v34, ptr readnone captures(none) %v35, ptr readnone captures(none) %v36, i64 %v37, i64 %v38, ptr captures(none) %v39, i64 %v40, i64 %v41, i64 %v42, i64 %v43, ptr readnone captures(none) %v44, ptr readnone captures(none) %v45, i64 %v46, i64 %v47, ptr writeonly captures(none) %v48, i64 %v49, i64 %v50, i64 %v51, i64 %v52) local_unnamed_addr #0 {
v53:
  %v54 = icmp ne i8 %v19, 0
  %v55 = icmp eq i8 %v20, 0
  %v56 = load i64, ptr %v15, align 8
  %v57 = getelementptr i8, ptr %v15, i64 8
  %v58 = load i64, ptr %v57, align 8
  %v59 = getelementptr i8, ptr %v15, i64 16
  %v60 = load i64, ptr %v59, align 8
  %v61 = fptrunc double %v18 to float
  %v62 = icmp slt i64 %v33, 1
  br i1 %v62, label %v63, label %v64
v64:
  %v65 = getelementptr i8, ptr %v15, i64 24
  %v66 = load i64, ptr %v65, align 8
  %v67 = icmp ne i64 %v33, 1
  %v68 = and i1 %v54, %v67
  %v69 = zext i1 %v68 to i64
  %v70 = select i1 %v55, float 0.000000e+00, float 5.000000e-01
  %v71 = sub nsw i64 %v66, %v69
  %v72 = sitofp i64 %v71 to float
  %v73 = sub nuw nsw i64 %v33, %v69
  %v74 = uitofp nneg i64 %v73 to float
  %v75 = fdiv float %v72, %v74
  %v76 = add nsw i64 %v66, -1
  br label %v77
v78:
  %v79 = icmp eq i64 %v80, %v49
  br i1 %v79, label %v81, label %v82
v83:
  %v84 = add nuw nsw i64 %v85, 1
  %v86 = icmp eq i64 %v33, %v84
  br i1 %v86, label %v78, label %v87
v81:
  store ptr null, ptr %v0, align 8
  ret i32 0
v77:
  %v88 = phi i64 [ 0, %v64 ], [ %v89, %v77 ]
  %v89 = add nuw nsw i64 %v88, 1
  %v90 = uitofp nneg i64 %v88 to float
  %v91 = fadd float %v70, %v90
  %v92 = fmul float %v75, %v91
  %v93 = fsub float %v92, %v70
  %v94 = tail call float @llvm.floor.f32(float %v93)
  %v95 = tail call float @llvm.ceil.f32(float %v93)
  %v96 = fptosi float %v94 to i64
  %v97 = tail call i64 @llvm.smax.i64(i64 %v96, i64 0)
  %v98 = tail call i64 @llvm.smin.i64(i64 range(i64 -9223372036854775808, 9223372036854775807) %v76, i64 %v97)
  %v99 = fptosi float %v95 to i64
  %v100 = tail call i64 @llvm.smax.i64(i64 %v99, i64 0)
  %v101 = tail call i64 @llvm.smin.i64(i64 range(i64 -9223372036854775808, 9223372036854775807) %v76, i64 %v100)
  %v102 = fsub float %v93, %v94
  %v103 = add nuw i64 %v88, %v33
  %v104 = getelementptr float, ptr %v32, i64 %v88
  store float %v102, ptr %v104, align 4
  %v105 = add nsw i64 %v98, %v58
  %v106 = add nsw i64 %v101, %v58
  %v107 = getelementptr i32, ptr %v25, i64 %v88
  %v108 = trunc i64 %v105 to i32
  %v109 = mul i32 %v108, 3
  store i32 %v109, ptr %v107, align 4
  %v110 = icmp slt i64 %v103, 0
  %v111 = select i1 %v110, i64 %v26, i64 0
  %v112 = getelementptr i32, ptr %v25, i64 %v103
  %v113 = getelementptr i32, ptr %v112, i64 %v111
  %v114 = trunc i64 %v106 to i32
  %v115 = mul i32 %v114, 3
  store i32 %v115, ptr %v113, align 4
  %v116 = icmp eq i64 %v33, %v89
  br i1 %v116, label %v63, label %v77
v63:
  %v117 = icmp slt i64 %v41, 1
  br i1 %v117, label %v118, label %v119, !prof !0
v118:
  br label %v119
v119:
  %v120 = phi i64 [ %v41, %v118 ], [ 0, %v63 ]
  %v121 = icmp slt i64 %v33, 0
  %v122 = select i1 %v121, i64 %v41, i64 0
  %v123 = add i64 %v122, %v33
  %v124 = icmp slt i64 %v123, 0
  %v125 = icmp slt i64 %v123, %v41
  %v126 = getelementptr i32, ptr %v39, i64 %v120
  br i1 %v124, label %v127, label %v128, !prof !0
v127:
  br label %v128
v128:
  %v129 = phi i64 [ 0, %v127 ], [ %v123, %v119 ]
  br i1 %v125, label %v130, label %v131, !prof !1
v131:
  br label %v130
v130:
  %v132 = phi i64 [ %v41, %v131 ], [ %v129, %v128 ]
  %v133 = getelementptr i32, ptr %v39, i64 %v132
  %v134 = getelementptr i32, ptr %v39, i64 %v41
  br i1 %v117, label %v135, label %v136, !prof !0
v135:
  br label %v136
v136:
  %v137 = phi i64 [ %v41, %v135 ], [ 0, %v130 ]
  %v138 = getelementptr i32, ptr %v134, i64 %v137
  br i1 %v124, label %v139, label %v140, !prof !0
v139:
  br label %v140
v140:
  %v141 = phi i64 [ 0, %v139 ], [ %v123, %v136 ]
  br i1 %v125, label %v142, label %v143, !prof !1
v143:
  br label %v142
v142:
  %v144 = phi i64 [ %v41, %v143 ], [ %v141, %v140 ]
  %v145 = getelementptr i32, ptr %v134, i64 %v144
  %v146 = icmp slt i64 %v49, 1
  br i1 %v146, label %v81, label %v147
v147:
  %v148 = icmp ne i64 %v49, 1
  %v149 = select i1 %v54, i1 %v148, i1 false
  %v150 = zext i1 %v149 to i64
  %v151 = select i1 %v55, float 0.000000e+00, float 5.000000e-01
  %v152 = sub nsw i64 %v60, %v150
  %v153 = sitofp i64 %v152 to float
  %v154 = sub nuw nsw i64 %v49, %v150
  %v155 = uitofp nneg i64 %v154 to float
  %v156 = fdiv float %v153, %v155
  %v157 = add nsw i64 %v60, -1
  %v158 = icmp slt i64 %v26, 1
  br label %v82
v82:
  %v159 = phi i64 [ 0, %v147 ], [ %v80, %v78 ]
  %v80 = add nuw nsw i64 %v159, 1
  %v160 = uitofp nneg i64 %v159 to float
  %v161 = fadd float %v151, %v160
  %v162 = fmul float %v156, %v161
  %v163 = fsub float %v162, %v151
  %v164 = tail call float @llvm.floor.f32(float %v163)
  %v165 = tail call float @llvm.ceil.f32(float %v163)
  %v166 = fptosi float %v164 to i64
  %v167 = tail call i64 @llvm.smax.i64(i64 %v166, i64 0)
  %v168 = tail call i64 @llvm.smin.i64(i64 range(i64 -9223372036854775808, 9223372036854775807) %v157, i64 %v167)
  %v169 = fptosi float %v165 to i64
  %v170 = tail call i64 @llvm.smax.i64(i64 %v169, i64 0)
  %v171 = tail call i64 @llvm.smin.i64(i64 range(i64 -9223372036854775808, 9223372036854775807) %v157, i64 %v170)
  %v172 = fsub float %v163, %v164
  %v173 = add nsw i64 %v168, %v56
  %v174 = icmp slt i64 %v173, 0
  %v175 = select i1 %v174, i64 %v7, i64 0
  %v176 = add i64 %v175, %v173
  %v177 = mul i64 %v176, %v8
  %v178 = getelementptr i8, ptr %v6, i64 %v177
  %v179 = add nsw i64 %v173, 1
  %v180 = icmp slt i64 %v179, %v7
  br i1 %v180, label %v181, label %v182
v181:
  br i1 %v158, label %v183, label %v184
v182:
  br i1 %v158, label %v183, label %v185
v184:
  %v186 = phi i64 [ %v187, %v184 ], [ 0, %v181 ]
  %v187 = add nuw nsw i64 %v186, 1
  %v188 = getelementptr i32, ptr %v25, i64 %v186
  %v189 = load i32, ptr %v188, align 4, !noalias !2
  %v190 = zext i32 %v189 to i64
  %v191 = getelementptr i8, ptr %v178, i64 %v190
  %v192 = load i32, ptr %v191, align 1, !noalias !5
  %v193 = getelementptr i32, ptr %v39, i64 %v186
  store i32 %v192, ptr %v193, align 4, !noalias !2
  %v194 = icmp eq i64 %v26, %v187
  br i1 %v194, label %v183, label %v184
v185:
  %v195 = phi i64 [ %v196, %v185 ], [ 0, %v182 ]
  %v196 = add nuw nsw i64 %v195, 1
  %v197 = getelementptr i32, ptr %v25, i64 %v195
  %v198 = load i32, ptr %v197, align 4, !noalias !2
  %v199 = zext i32 %v198 to i64
  %v200 = getelementptr i8, ptr %v178, i64 %v199
  %v201 = load i16, ptr %v200, align 1, !noalias !8
  %v202 = zext i16 %v201 to i32
  %v203 = getelementptr i8, ptr %v200, i64 2
  %v204 = load i8, ptr %v203, align 1, !noalias !8
  %v205 = zext i8 %v204 to i32
  %v206 = shl nuw nsw i32 %v205, 16
  %v207 = or disjoint i32 %v206, %v202
  %v208 = getelementptr i32, ptr %v39, i64 %v195
  store i32 %v207, ptr %v208, align 4, !noalias !2
  %v209 = icmp eq i64 %v26, %v196
  br i1 %v209, label %v183, label %v185
v183:
  %v210 = add nsw i64 %v171, %v56
  %v211 = icmp slt i64 %v210, 0
  %v212 = select i1 %v211, i64 %v7, i64 0
  %v213 = add i64 %v212, %v210
  %v214 = mul i64 %v213, %v8
  %v215 = getelementptr i8, ptr %v6, i64 %v214
  %v216 = add nsw i64 %v210, 1
  %v217 = icmp slt i64 %v216, %v7
  br i1 %v217, label %v218, label %v219
v218:
  br i1 %v158, label %v220, label %v221
v219:
  br i1 %v158, label %v220, label %v222
v221:
  %v223 = phi i64 [ %v224, %v221 ], [ 0, %v218 ]
  %v224 = add nuw nsw i64 %v223, 1
  %v225 = getelementptr i32, ptr %v25, i64 %v223
  %v226 = load i32, ptr %v225, align 4, !noalias !11
  %v227 = zext i32 %v226 to i64
  %v228 = getelementptr i8, ptr %v215, i64 %v227
  %v229 = load i32, ptr %v228, align 1, !noalias !14
  %v230 = getelementptr i32, ptr %v134, i64 %v223
  store i32 %v229, ptr %v230, align 4, !noalias !11
  %v231 = icmp eq i64 %v26, %v224
  br i1 %v231, label %v220, label %v221
v222:
  %v232 = phi i64 [ %v233, %v222 ], [ 0, %v219 ]
  %v233 = add nuw nsw i64 %v232, 1
  %v234 = getelementptr i32, ptr %v25, i64 %v232
  %v235 = load i32, ptr %v234, align 4, !noalias !11
  %v236 = zext i32 %v235 to i64
  %v237 = getelementptr i8, ptr %v215, i64 %v236
  %v238 = load i16, ptr %v237, align 1, !noalias !17
  %v239 = zext i16 %v238 to i32
  %v240 = getelementptr i8, ptr %v237, i64 2
  %v241 = load i8, ptr %v240, align 1, !noalias !17
  %v242 = zext i8 %v241 to i32
  %v243 = shl nuw nsw i32 %v242, 16
  %v244 = or disjoint i32 %v243, %v239
  %v245 = getelementptr i32, ptr %v134, i64 %v232
  store i32 %v244, ptr %v245, align 4, !noalias !11
  %v246 = icmp eq i64 %v26, %v233
  br i1 %v246, label %v220, label %v222
v220:
  %v247 = mul i64 %v159, %v50
  %v248 = getelementptr float, ptr %v48, i64 %v247
  br i1 %v62, label %v78, label %v87
v87:
  %v85 = phi i64 [ %v84, %v83 ], [ 0, %v220 ]
  %v249 = getelementptr i32, ptr %v126, i64 %v85
  %v250 = getelementptr i32, ptr %v133, i64 %v85
  %v251 = getelementptr float, ptr %v32, i64 %v85
  %v252 = getelementptr i32, ptr %v138, i64 %v85
  %v253 = getelementptr i32, ptr %v145, i64 %v85
  %v254 = mul i64 %v85, 12
  %v255 = getelementptr i8, ptr %v248, i64 %v254
  br label %v256
v256:
  %v257 = phi i64 [ 0, %v87 ], [ %v258, %v256 ]
  %v258 = add nuw nsw i64 %v257, 1
  %v259 = load i32, ptr %v249, align 4
  %v260 = load i32, ptr %v250, align 4
  %v261 = shl nsw i64 %v257, 3
  %v262 = load float, ptr %v251, align 4
  %v263 = zext i32 %v259 to i64
  %v264 = lshr i64 %v263, %v261
  %v265 = trunc nuw i64 %v264 to i32
  %v266 = and i32 %v265, 255
  %v267 = uitofp nneg i32 %v266 to float
  %v268 = fmul float %v61, %v267
  %v269 = zext i32 %v260 to i64
  %v270 = lshr i64 %v269, %v261
  %v271 = trunc nuw i64 %v270 to i32
  %v272 = and i32 %v271, 255
  %v273 = uitofp nneg i32 %v272 to float
  %v274 = fmul float %v61, %v273
  %v275 = fsub float %v274, %v268
  %v276 = fmul float %v262, %v275
  %v277 = fadd float %v268, %v276
  %v278 = load i32, ptr %v252, align 4
  %v279 = load i32, ptr %v253, align 4
  %v280 = zext i32 %v278 to i64
  %v281 = lshr i64 %v280, %v261
  %v282 = trunc nuw i64 %v281 to i32
  %v283 = and i32 %v282, 255
  %v284 = uitofp nneg i32 %v283 to float
  %v285 = fmul float %v61, %v284
  %v286 = zext i32 %v279 to i64
  %v287 = lshr i64 %v286, %v261
  %v288 = trunc nuw i64 %v287 to i32
  %v289 = and i32 %v288, 255
  %v290 = uitofp nneg i32 %v289 to float
  %v291 = fmul float %v61, %v290
  %v292 = fsub float %v291, %v285
  %v293 = fmul float %v262, %v292
  %v294 = fadd float %v285, %v293
  %v295 = fsub float %v294, %v277
  %v296 = fmul float %v172, %v295
  %v297 = fadd float %v277, %v296
  %v298 = getelementptr float, ptr %v255, i64 %v257
  store float %v297, ptr %v298, align 4
  %v299 = icmp eq i64 %v258, 3
  br i1 %v299, label %v83, label %v256
}
declare float @llvm.floor.f32(float) #1
declare float @llvm.ceil.f32(float) #1
declare i64 @llvm.smax.i64(i64, i64) #2
declare i64 @llvm.smin.i64(i64, i64) #2
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
!0 = !{!"branch_weights", i32 1, i32 99}
!1 = !{!"branch_weights", i32 99, i32 1}
!2 = !{!3}
!3 = distinct !{!3, !4, !"_ZN8fuseflow8frontend3ops6images16decoded_resizing8_collectB2v6B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedE5ArrayIjLi1E1C7mutable7alignedE5ArrayIjLi1E1C7mutable7alignedEb: %v0"}
!4 = distinct !{!4, !"_ZN8fuseflow8frontend3ops6images16decoded_resizing8_collectB2v6B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedE5ArrayIjLi1E1C7mutable7alignedE5ArrayIjLi1E1C7mutable7alignedEb"}
!5 = !{!6, !3}
!6 = distinct !{!6, !7, !"_ZN8fuseflow8frontend3ops6images16decoded_resizing6_pixelB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedEy27Literal_5bbool_5d_28True_29: %v0"}
!7 = distinct !{!7, !"_ZN8fuseflow8frontend3ops6images16decoded_resizing6_pixelB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedEy27Literal_5bbool_5d_28True_29"}
!8 = !{!9, !3}
!9 = distinct !{!9, !10, !"_ZN8fuseflow8frontend3ops6images16decoded_resizing6_pixelB2v8B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedEy28Literal_5bbool_5d_28False_29: %v0"}
!10 = distinct !{!10, !"_ZN8fuseflow8frontend3ops6images16decoded_resizing6_pixelB2v8B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedEy28Literal_5bbool_5d_28False_29"}
!11 = !{!12}
!12 = distinct !{!12, !13, !"_ZN8fuseflow8frontend3ops6images16decoded_resizing8_collectB2v6B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedE5ArrayIjLi1E1C7mutable7alignedE5ArrayIjLi1E1C7mutable7alignedEb: %v0"}
!13 = distinct !{!13, !"_ZN8fuseflow8frontend3ops6images16decoded_resizing8_collectB2v6B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedE5ArrayIjLi1E1C7mutable7alignedE5ArrayIjLi1E1C7mutable7alignedEb"}
!14 = !{!15, !12}
!15 = distinct !{!15, !16, !"_ZN8fuseflow8frontend3ops6images16decoded_resizing6_pixelB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedEy27Literal_5bbool_5d_28True_29: %v0"}
!16 = distinct !{!16, !"_ZN8fuseflow8frontend3ops6images16decoded_resizing6_pixelB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedEy27Literal_5bbool_5d_28True_29"}
!17 = !{!18, !12}
!18 = distinct !{!18, !19, !"_ZN8fuseflow8frontend3ops6images16decoded_resizing6_pixelB2v8B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedEy28Literal_5bbool_5d_28False_29: %v0"}
!19 = distinct !{!19, !"_ZN8fuseflow8frontend3ops6images16decoded_resizing6_pixelB2v8B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedEy28Literal_5bbool_5d_28False_29"}
