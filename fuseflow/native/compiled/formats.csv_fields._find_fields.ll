; Written by tools/compile_loops.py, from source with the digest 276dff2a501cb56cb591c2aa94d028f68f67a75321870a4e20f7cebb3dcb67ea
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr captures(none) %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr readonly captures(none) %v13, i64 %v14, i64 %v15, i64 %v16, i8 %v17, ptr readnone captures(none) %v18, ptr readnone captures(none) %v19, i64 %v20, i64 %v21, ptr readonly captures(none) %v22, i64 %v23, i64 %v24, i8 %v25, ptr readnone captures(none) %v26, ptr readnone captures(none) %v27, i64 %v28, i64 %v29, ptr readonly captures(none) %v30, i64 %v31, i64 %v32, i64 %v33, i64 %v34, ptr readnone captures(none) %v35, ptr readnone captures(none) %v36, i64 %v37, i64 %v38, ptr writeonly captures(none) %v39, i64 %v40, i64 %v41, i64 %v42, i64 %v43, ptr readnone captures(none) %v44, ptr readnone captures(none) %v45, i64 %v46, i64 %v47, ptr writeonly captures(none) %v48, i64 %v49, i64 %v50, i64 %v51, i64 %v52, ptr readnone captures(none) %v53, ptr readnone captures(none) %v54, i64 %v55, i64 %v56, ptr writeonly captures(none) %v57, i64 %v58, i64 %v59) local_unnamed_addr #0 {
v60:
  %v61 = icmp ne i8 %v17, 0
  %v62 = icmp ne i8 %v25, 0
  %v63 = tail call i64 @llvm.smax.i64(i64 %v40, i64 0)
  %v64 = icmp eq i64 %v31, 0
  %v65 = select i1 %v62, i1 %v64, i1 false
  %v66 = icmp sgt i64 %v23, 0
  %v67 = add nsw i64 %v23, -1
  br label %v68
v68:
  %v69 = phi i64 [ 0, %v60 ], [ %v70, %v71 ]
  %v72 = icmp eq i64 %v69, %v63
  br i1 %v72, label %v73, label %v74
v75:
  %v76 = icmp sgt i64 %v77, 0
  %v78 = select i1 %v76, i64 0, i64 %v7
  %v79 = getelementptr i8, ptr %v6, i64 %v77
  %v80 = getelementptr i8, ptr %v79, i64 -1
  %v81 = getelementptr i8, ptr %v80, i64 %v78
  %v82 = load i8, ptr %v81, align 1
  %v83 = zext i8 %v82 to i64
  %v84 = icmp eq i64 %v16, %v83
  br label %v85
v85:
  %v86 = phi i1 [ %v84, %v75 ], [ false, %v74 ]
  store i64 %v69, ptr %v57, align 8
  br i1 %v65, label %v71, label %v87
v87:
  %v88 = add nsw i64 %v77, -1
  %v89 = mul i64 %v69, %v41
  %v90 = getelementptr i64, ptr %v39, i64 %v89
  %v91 = mul i64 %v69, %v50
  %v92 = getelementptr i64, ptr %v48, i64 %v91
  br label %v93
v93:
  %v94 = phi i64 [ %v95, %v96 ], [ %v97, %v87 ]
  %v98 = phi i64 [ %v99, %v96 ], [ 0, %v87 ]
  %v100 = phi i64 [ %v101, %v96 ], [ 0, %v87 ]
  %v102 = phi i64 [ %v103, %v96 ], [ -1, %v87 ]
  %v104 = phi i1 [ %v105, %v96 ], [ %v86, %v87 ]
  %v106 = icmp slt i64 %v94, %v77
  br i1 %v106, label %v107, label %v108
v107:
  %v109 = icmp slt i64 %v94, 0
  %v110 = select i1 %v109, i64 %v7, i64 0
  %v111 = getelementptr i8, ptr %v6, i64 %v94
  %v112 = getelementptr i8, ptr %v111, i64 %v110
  %v113 = load i8, ptr %v112, align 1
  switch i8 %v113, label %v108 [
    i8 13, label %v114
    i8 10, label %v114
  ]
v114:
  %v115 = add nsw i64 %v94, 1
  %v116 = icmp slt i64 %v115, %v77
  br i1 %v116, label %v117, label %v108
v117:
  %v118 = phi i64 [ %v119, %v120 ], [ %v115, %v114 ]
  %v121 = phi i64 [ %v118, %v120 ], [ %v94, %v114 ]
  %v122 = icmp slt i64 %v121, -1
  %v123 = select i1 %v122, i64 %v7, i64 0
  %v124 = getelementptr i8, ptr %v6, i64 %v118
  %v125 = getelementptr i8, ptr %v124, i64 %v123
  %v126 = load i8, ptr %v125, align 1
  switch i8 %v126, label %v108 [
    i8 13, label %v120
    i8 10, label %v120
  ]
v108:
  %v127 = phi i64 [ %v94, %v107 ], [ %v94, %v93 ], [ %v115, %v114 ], [ %v118, %v117 ]
  %v128 = icmp slt i64 %v127, %v77
  br i1 %v128, label %v129, label %v130
v130:
  %v131 = phi i64 [ %v127, %v108 ], [ %v77, %v120 ]
  br i1 %v104, label %v132, label %v71
v129:
  br i1 %v61, label %v133, label %v134
v133:
  %v135 = icmp slt i64 %v127, 0
  %v136 = select i1 %v135, i64 %v7, i64 0
  %v137 = getelementptr i8, ptr %v6, i64 %v127
  %v138 = getelementptr i8, ptr %v137, i64 %v136
  %v139 = load i8, ptr %v138, align 1
  %v140 = icmp eq i8 %v139, 34
  br i1 %v140, label %v141, label %v134
v141:
  %v142 = add nsw i64 %v127, 1
  %v143 = icmp slt i64 %v142, %v77
  br i1 %v143, label %v144, label %v73
v144:
  %v145 = phi i64 [ %v146, %v147 ], [ %v142, %v141 ]
  %v148 = phi i64 [ %v149, %v147 ], [ %v142, %v141 ]
  %v150 = icmp slt i64 %v145, 0
  %v151 = select i1 %v150, i64 %v7, i64 0
  %v152 = getelementptr i8, ptr %v6, i64 %v145
  %v153 = getelementptr i8, ptr %v152, i64 %v151
  %v154 = load i8, ptr %v153, align 1, !noalias !0
  %v155 = add nsw i64 %v145, 1
  %v156 = icmp eq i8 %v154, 34
  br i1 %v156, label %v157, label %v147
v157:
  %v158 = icmp eq i64 %v155, %v77
  br i1 %v158, label %v132, label %v159
v159:
  %v160 = icmp slt i64 %v145, -1
  %v161 = select i1 %v160, i64 %v7, i64 0
  %v162 = getelementptr i8, ptr %v6, i64 %v155
  %v163 = getelementptr i8, ptr %v162, i64 %v161
  %v164 = load i8, ptr %v163, align 1, !noalias !0
  %v165 = zext i8 %v164 to i64
  %v166 = icmp eq i64 %v16, %v165
  br i1 %v166, label %v132, label %v167
v167:
  %v168 = icmp eq i8 %v164, 34
  br i1 %v168, label %v169, label %v73
v169:
  %v170 = add nsw i64 %v145, 2
  br label %v147
v147:
  %v146 = phi i64 [ %v170, %v169 ], [ %v155, %v144 ]
  %v171 = icmp slt i64 %v148, 0
  %v172 = select i1 %v171, i64 %v7, i64 0
  %v173 = getelementptr i8, ptr %v6, i64 %v148
  %v174 = getelementptr i8, ptr %v173, i64 %v172
  store i8 %v154, ptr %v174, align 1, !noalias !0
  %v149 = add nsw i64 %v148, 1
  %v175 = icmp slt i64 %v146, %v77
  br i1 %v175, label %v144, label %v73
v134:
  %v176 = icmp slt i64 %v127, 0
  %v177 = select i1 %v176, i64 %v7, i64 0
  %v178 = getelementptr i8, ptr %v6, i64 %v127
  %v179 = getelementptr i8, ptr %v178, i64 %v177
  %v180 = load i8, ptr %v179, align 1, !noalias !3
  %v181 = zext i8 %v180 to i64
  %v182 = icmp eq i64 %v16, %v181
  br i1 %v182, label %v132, label %v183
v183:
  %v184 = phi i64 [ %v185, %v186 ], [ %v127, %v134 ]
  %v187 = icmp slt i64 %v184, 0
  %v188 = select i1 %v187, i64 %v7, i64 0
  %v189 = getelementptr i8, ptr %v6, i64 %v184
  %v190 = getelementptr i8, ptr %v189, i64 %v188
  %v191 = load i8, ptr %v190, align 1, !noalias !3
  %v192 = icmp ult i8 %v191, 35
  br i1 %v192, label %v193, label %v194
v193:
  switch i8 %v191, label %v195 [
    i8 13, label %v73
    i8 10, label %v73
  ]
v195:
  %v196 = icmp eq i8 %v191, 34
  %v197 = and i1 %v61, %v196
  br i1 %v197, label %v73, label %v194
v194:
  %v198 = icmp eq i64 %v184, %v88
  br i1 %v198, label %v132, label %v186
v186:
  %v185 = add i64 %v184, 1
  %v199 = icmp slt i64 %v184, -1
  %v200 = select i1 %v199, i64 %v7, i64 0
  %v201 = getelementptr i8, ptr %v6, i64 %v185
  %v202 = getelementptr i8, ptr %v201, i64 %v200
  %v203 = load i8, ptr %v202, align 1, !noalias !3
  %v204 = zext i8 %v203 to i64
  %v205 = icmp eq i64 %v16, %v204
  br i1 %v205, label %v132, label %v183
v132:
  %v206 = phi i64 [ %v77, %v157 ], [ %v131, %v130 ], [ %v127, %v134 ], [ %v155, %v159 ], [ %v77, %v194 ], [ %v185, %v186 ]
  %v105 = phi i1 [ %v104, %v159 ], [ false, %v130 ], [ %v104, %v134 ], [ %v104, %v157 ], [ %v104, %v194 ], [ %v104, %v186 ]
  %v207 = phi i64 [ %v148, %v159 ], [ %v77, %v130 ], [ %v127, %v134 ], [ %v148, %v157 ], [ %v77, %v194 ], [ %v185, %v186 ]
  %v208 = phi i64 [ %v142, %v159 ], [ %v77, %v130 ], [ %v127, %v134 ], [ %v142, %v157 ], [ %v127, %v194 ], [ %v127, %v186 ]
  %v209 = icmp slt i64 %v206, 0
  br i1 %v209, label %v73, label %v210
v73:
  %v211 = phi i64 [ 1, %v132 ], [ %v212, %v213 ], [ 1, %v193 ], [ 1, %v147 ], [ 1, %v167 ], [ 1, %v195 ], [ 1, %v193 ], [ 1, %v141 ], [ 0, %v68 ]
  store i64 %v211, ptr %v0, align 8
  ret i32 0
v210:
  %v214 = icmp slt i64 %v100, %v31
  br i1 %v214, label %v215, label %v216
v216:
  %v217 = add nsw i64 %v100, 1
  br label %v96
v215:
  %v218 = icmp slt i64 %v100, 0
  %v219 = select i1 %v218, i64 %v31, i64 0
  %v220 = add i64 %v219, %v100
  %v221 = mul i64 %v220, %v32
  %v222 = getelementptr i64, ptr %v30, i64 %v221
  %v223 = load i64, ptr %v222, align 8
  %v224 = icmp eq i64 %v223, %v98
  br i1 %v224, label %v225, label %v96
v225:
  %v226 = sub nsw i64 %v207, %v208
  %v227 = icmp eq i64 %v226, %v23
  br i1 %v227, label %v228, label %v229
v228:
  br i1 %v66, label %v230, label %v231
v230:
  %v232 = icmp slt i64 %v208, 0
  %v233 = select i1 %v232, i64 %v7, i64 0
  %v234 = getelementptr i8, ptr %v6, i64 %v208
  %v235 = getelementptr i8, ptr %v234, i64 %v233
  %v236 = load i8, ptr %v235, align 1, !noalias !6
  %v237 = load i8, ptr %v22, align 1, !noalias !6
  %v238 = icmp eq i8 %v236, %v237
  br i1 %v238, label %v239, label %v231
v239:
  %v240 = phi i64 [ %v241, %v242 ], [ 0, %v230 ]
  %v243 = icmp eq i64 %v240, %v67
  br i1 %v243, label %v231, label %v242
v242:
  %v241 = add nuw nsw i64 %v240, 1
  %v244 = add nsw i64 %v241, %v208
  %v245 = icmp slt i64 %v244, 0
  %v246 = select i1 %v245, i64 %v7, i64 0
  %v247 = getelementptr i8, ptr %v6, i64 %v244
  %v248 = getelementptr i8, ptr %v247, i64 %v246
  %v249 = load i8, ptr %v248, align 1, !noalias !6
  %v250 = getelementptr i8, ptr %v22, i64 %v241
  %v251 = load i8, ptr %v250, align 1, !noalias !6
  %v252 = icmp eq i8 %v249, %v251
  br i1 %v252, label %v239, label %v231
v231:
  %v253 = phi i64 [ 0, %v230 ], [ 0, %v228 ], [ %v23, %v239 ], [ %v241, %v242 ]
  %v254 = icmp eq i64 %v253, %v23
  %v255 = select i1 %v254, i64 %v208, i64 %v207
  br label %v229
v229:
  %v256 = phi i64 [ %v207, %v225 ], [ %v255, %v231 ]
  %v257 = icmp eq i64 %v256, %v208
  br i1 %v257, label %v258, label %v259
v258:
  %v260 = getelementptr i8, ptr %v222, i64 16
  %v261 = load i64, ptr %v260, align 8
  %v262 = icmp ne i64 %v261, 0
  %v263 = icmp slt i64 %v102, 0
  %v264 = select i1 %v262, i1 %v263, i1 false
  %v265 = select i1 %v264, i64 %v100, i64 %v102
  br label %v259
v259:
  %v266 = phi i64 [ %v265, %v258 ], [ %v102, %v229 ]
  %v267 = getelementptr i8, ptr %v222, i64 8
  %v268 = load i64, ptr %v267, align 8
  %v269 = icmp slt i64 %v268, 0
  %v270 = select i1 %v269, i64 %v41, i64 0
  %v271 = getelementptr i64, ptr %v90, i64 %v268
  %v272 = getelementptr i64, ptr %v271, i64 %v270
  store i64 %v208, ptr %v272, align 8
  %v273 = load i64, ptr %v267, align 8
  %v274 = icmp slt i64 %v273, 0
  %v275 = select i1 %v274, i64 %v50, i64 0
  %v276 = getelementptr i64, ptr %v92, i64 %v273
  %v277 = getelementptr i64, ptr %v276, i64 %v275
  store i64 %v256, ptr %v277, align 8
  %v278 = add nsw i64 %v100, 1
  br label %v96
v96:
  %v103 = phi i64 [ %v102, %v216 ], [ %v266, %v259 ], [ %v102, %v215 ]
  %v101 = phi i64 [ %v217, %v216 ], [ %v278, %v259 ], [ %v100, %v215 ]
  %v95 = add nuw nsw i64 %v206, 1
  %v99 = add nuw nsw i64 %v98, 1
  %v279 = icmp eq i64 %v101, %v31
  %v280 = select i1 %v62, i1 %v279, i1 false
  br i1 %v280, label %v71, label %v93
v71:
  %v281 = phi i64 [ 0, %v85 ], [ %v100, %v130 ], [ %v31, %v96 ]
  %v282 = phi i64 [ -1, %v85 ], [ %v102, %v130 ], [ %v103, %v96 ]
  %v283 = icmp ne i64 %v281, %v31
  %v284 = icmp sgt i64 %v282, -1
  %v285 = select i1 %v283, i1 true, i1 %v284
  br i1 %v285, label %v213, label %v68
v213:
  %v286 = icmp eq i64 %v281, %v31
  %v287 = select i1 %v286, i64 %v282, i64 %v281
  %v288 = getelementptr i8, ptr %v57, i64 8
  store i64 %v287, ptr %v288, align 8
  %v212 = select i1 %v286, i64 3, i64 2
  br label %v73
v120:
  %v119 = add i64 %v118, 1
  %v289 = icmp eq i64 %v119, %v77
  br i1 %v289, label %v130, label %v117
v74:
  %v70 = add nuw i64 %v69, 1
  %v290 = getelementptr i64, ptr %v13, i64 %v69
  %v97 = load i64, ptr %v290, align 8
  %v291 = getelementptr i8, ptr %v290, i64 8
  %v77 = load i64, ptr %v291, align 8
  %v292 = icmp slt i64 %v97, %v77
  br i1 %v292, label %v75, label %v85
}
declare i64 @llvm.smax.i64(i64, i64) #1
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
!0 = !{!1}
!1 = distinct !{!1, !2, !"_ZN8fuseflow7formats10csv_fields13_quoted_fieldB2v2B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C7mutable7alignedExxx: %v0"}
!2 = distinct !{!2, !"_ZN8fuseflow7formats10csv_fields13_quoted_fieldB2v2B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C7mutable7alignedExxx"}
!3 = !{!4}
!4 = distinct !{!4, !5, !"_ZN8fuseflow7formats10csv_fields12_plain_fieldB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C7mutable7alignedExxxb: %v0"}
!5 = distinct !{!5, !"_ZN8fuseflow7formats10csv_fields12_plain_fieldB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C7mutable7alignedExxxb"}
!6 = !{!7}
!7 = distinct !{!7, !8, !"_ZN8fuseflow6native7strings5is_atB2v4B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C7mutable7alignedEx5ArrayIhLi1E1C8readonly7alignedE: %v0"}
!8 = distinct !{!8, !"_ZN8fuseflow6native7strings5is_atB2v4B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C7mutable7alignedEx5ArrayIhLi1E1C8readonly7alignedE"}
