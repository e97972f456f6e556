; Written by tools/compile_loops.py, from source with the digest 622a3de68667cc1e628835fb6234e32548786a65bf61d8503e9d006fe4f2921c
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr captures(none) %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr readonly captures(none) %v13, i64 %v14, i64 %v15, i64 %v16, i8 %v17, ptr readnone captures(none) %v18, ptr readnone captures(none) %v19, i64 %v20, i64 %v21, ptr readonly captures(none) %v22, i64 %v23, i64 %v24, i64 %v25, ptr readnone captures(none) %v26, ptr readnone captures(none) %v27, i64 %v28, i64 %v29, ptr readonly captures(none) %v30, i64 %v31, i64 %v32, i64 %v33, i64 %v34, ptr readnone captures(none) %v35, ptr readnone captures(none) %v36, i64 %v37, i64 %v38, ptr writeonly captures(none) %v39, i64 %v40, i64 %v41, i64 %v42, i64 %v43, ptr readnone captures(none) %v44, ptr readnone captures(none) %v45, i64 %v46, i64 %v47, ptr writeonly captures(none) %v48, i64 %v49, i64 %v50, i64 %v51, i64 %v52, ptr readnone captures(none) %v53, ptr readnone captures(none) %v54, i64 %v55, i64 %v56, ptr writeonly captures(none) %v57, i64 %v58, i64 %v59) local_unnamed_addr #0 {
v60:
  %v61 = icmp ne i8 %v17, 0
  %v62 = tail call i64 @llvm.smax.i64(i64 %v40, i64 0)
  %v63 = icmp ne i64 %v25, 1
  %v64 = icmp sgt i64 %v31, 0
  %v65 = select i1 %v63, i1 true, i1 %v64
  %v66 = icmp eq i64 %v25, 0
  %v67 = zext i1 %v66 to i64
  %v68 = icmp sgt i64 %v23, 0
  %v69 = add nsw i64 %v23, -1
  br label %v70
v70:
  %v71 = phi i64 [ 0, %v60 ], [ %v72, %v73 ]
  %v74 = icmp eq i64 %v71, %v62
  br i1 %v74, label %v75, label %v76
v77:
  %v78 = icmp sgt i64 %v79, 0
  %v80 = select i1 %v78, i64 0, i64 %v7
  %v81 = getelementptr i8, ptr %v6, i64 %v79
  %v82 = getelementptr i8, ptr %v81, i64 -1
  %v83 = getelementptr i8, ptr %v82, i64 %v80
  %v84 = load i8, ptr %v83, align 1
  %v85 = zext i8 %v84 to i64
  %v86 = icmp eq i64 %v16, %v85
  br label %v87
v87:
  %v88 = phi i1 [ %v86, %v77 ], [ false, %v76 ]
  store i64 %v71, ptr %v57, align 8
  br i1 %v65, label %v89, label %v73
v89:
  %v90 = add nsw i64 %v79, -1
  %v91 = mul i64 %v71, %v41
  %v92 = getelementptr i64, ptr %v39, i64 %v91
  %v93 = mul i64 %v71, %v50
  %v94 = getelementptr i64, ptr %v48, i64 %v93
  br label %v95
v95:
  %v96 = phi i64 [ %v97, %v98 ], [ %v99, %v89 ]
  %v100 = phi i64 [ %v101, %v98 ], [ 0, %v89 ]
  %v102 = phi i64 [ %v103, %v98 ], [ 0, %v89 ]
  %v104 = phi i64 [ %v105, %v98 ], [ -1, %v89 ]
  %v106 = phi i1 [ %v107, %v98 ], [ %v88, %v89 ]
  %v108 = icmp slt i64 %v96, %v79
  br i1 %v108, label %v109, label %v110
v109:
  %v111 = icmp slt i64 %v96, 0
  %v112 = select i1 %v111, i64 %v7, i64 0
  %v113 = getelementptr i8, ptr %v6, i64 %v96
  %v114 = getelementptr i8, ptr %v113, i64 %v112
  %v115 = load i8, ptr %v114, align 1
  switch i8 %v115, label %v110 [
    i8 13, label %v116
    i8 10, label %v116
  ]
v116:
  %v117 = add nsw i64 %v96, 1
  %v118 = icmp slt i64 %v117, %v79
  br i1 %v118, label %v119, label %v110
v119:
  %v120 = phi i64 [ %v121, %v122 ], [ %v117, %v116 ]
  %v123 = phi i64 [ %v120, %v122 ], [ %v96, %v116 ]
  %v124 = icmp slt i64 %v123, -1
  %v125 = select i1 %v124, i64 %v7, i64 0
  %v126 = getelementptr i8, ptr %v6, i64 %v120
  %v127 = getelementptr i8, ptr %v126, i64 %v125
  %v128 = load i8, ptr %v127, align 1
  switch i8 %v128, label %v110 [
    i8 13, label %v122
    i8 10, label %v122
  ]
v110:
  %v129 = phi i64 [ %v96, %v109 ], [ %v96, %v95 ], [ %v117, %v116 ], [ %v120, %v119 ]
  %v130 = icmp slt i64 %v129, %v79
  br i1 %v130, label %v131, label %v132
v132:
  %v133 = phi i64 [ %v129, %v110 ], [ %v79, %v122 ]
  br i1 %v106, label %v134, label %v73
v131:
  br i1 %v61, label %v135, label %v136
v135:
  %v137 = icmp slt i64 %v129, 0
  %v138 = select i1 %v137, i64 %v7, i64 0
  %v139 = getelementptr i8, ptr %v6, i64 %v129
  %v140 = getelementptr i8, ptr %v139, i64 %v138
  %v141 = load i8, ptr %v140, align 1
  %v142 = icmp eq i8 %v141, 34
  br i1 %v142, label %v143, label %v136
v143:
  %v144 = add nsw i64 %v129, 1
  %v145 = icmp slt i64 %v144, %v79
  br i1 %v145, label %v146, label %v75
v146:
  %v147 = phi i64 [ %v148, %v149 ], [ %v144, %v143 ]
  %v150 = phi i64 [ %v151, %v149 ], [ %v144, %v143 ]
  %v152 = icmp slt i64 %v147, 0
  %v153 = select i1 %v152, i64 %v7, i64 0
  %v154 = getelementptr i8, ptr %v6, i64 %v147
  %v155 = getelementptr i8, ptr %v154, i64 %v153
  %v156 = load i8, ptr %v155, align 1, !noalias !0
  %v157 = add nsw i64 %v147, 1
  %v158 = icmp eq i8 %v156, 34
  br i1 %v158, label %v159, label %v149
v159:
  %v160 = icmp eq i64 %v157, %v79
  br i1 %v160, label %v134, label %v161
v161:
  %v162 = icmp slt i64 %v147, -1
  %v163 = select i1 %v162, i64 %v7, i64 0
  %v164 = getelementptr i8, ptr %v6, i64 %v157
  %v165 = getelementptr i8, ptr %v164, i64 %v163
  %v166 = load i8, ptr %v165, align 1, !noalias !0
  %v167 = zext i8 %v166 to i64
  %v168 = icmp eq i64 %v16, %v167
  br i1 %v168, label %v134, label %v169
v169:
  %v170 = icmp eq i8 %v166, 34
  br i1 %v170, label %v171, label %v75
v171:
  %v172 = add nsw i64 %v147, 2
  br label %v149
v149:
  %v148 = phi i64 [ %v172, %v171 ], [ %v157, %v146 ]
  %v173 = icmp slt i64 %v150, 0
  %v174 = select i1 %v173, i64 %v7, i64 0
  %v175 = getelementptr i8, ptr %v6, i64 %v150
  %v176 = getelementptr i8, ptr %v175, i64 %v174
  store i8 %v156, ptr %v176, align 1, !noalias !0
  %v151 = add nsw i64 %v150, 1
  %v177 = icmp slt i64 %v148, %v79
  br i1 %v177, label %v146, label %v75
v136:
  %v178 = icmp slt i64 %v129, 0
  %v179 = select i1 %v178, i64 %v7, i64 0
  %v180 = getelementptr i8, ptr %v6, i64 %v129
  %v181 = getelementptr i8, ptr %v180, i64 %v179
  %v182 = load i8, ptr %v181, align 1, !noalias !3
  %v183 = zext i8 %v182 to i64
  %v184 = icmp eq i64 %v16, %v183
  br i1 %v184, label %v134, label %v185
v185:
  %v186 = phi i64 [ %v187, %v188 ], [ %v129, %v136 ]
  %v189 = icmp slt i64 %v186, 0
  %v190 = select i1 %v189, i64 %v7, i64 0
  %v191 = getelementptr i8, ptr %v6, i64 %v186
  %v192 = getelementptr i8, ptr %v191, i64 %v190
  %v193 = load i8, ptr %v192, align 1, !noalias !3
  %v194 = icmp ult i8 %v193, 35
  br i1 %v194, label %v195, label %v196
v195:
  switch i8 %v193, label %v197 [
    i8 13, label %v75
    i8 10, label %v75
  ]
v197:
  %v198 = icmp eq i8 %v193, 34
  %v199 = and i1 %v61, %v198
  br i1 %v199, label %v75, label %v196
v196:
  %v200 = icmp eq i64 %v186, %v90
  br i1 %v200, label %v134, label %v188
v188:
  %v187 = add i64 %v186, 1
  %v201 = icmp slt i64 %v186, -1
  %v202 = select i1 %v201, i64 %v7, i64 0
  %v203 = getelementptr i8, ptr %v6, i64 %v187
  %v204 = getelementptr i8, ptr %v203, i64 %v202
  %v205 = load i8, ptr %v204, align 1, !noalias !3
  %v206 = zext i8 %v205 to i64
  %v207 = icmp eq i64 %v16, %v206
  br i1 %v207, label %v134, label %v185
v134:
  %v208 = phi i64 [ %v79, %v159 ], [ %v133, %v132 ], [ %v129, %v136 ], [ %v157, %v161 ], [ %v79, %v196 ], [ %v187, %v188 ]
  %v107 = phi i1 [ %v106, %v161 ], [ false, %v132 ], [ %v106, %v136 ], [ %v106, %v159 ], [ %v106, %v196 ], [ %v106, %v188 ]
  %v209 = phi i64 [ %v150, %v161 ], [ %v79, %v132 ], [ %v129, %v136 ], [ %v150, %v159 ], [ %v79, %v196 ], [ %v187, %v188 ]
  %v210 = phi i64 [ %v144, %v161 ], [ %v79, %v132 ], [ %v129, %v136 ], [ %v144, %v159 ], [ %v129, %v196 ], [ %v129, %v188 ]
  %v211 = icmp slt i64 %v208, 0
  br i1 %v211, label %v75, label %v212
v75:
  %v213 = phi i64 [ 1, %v134 ], [ %v214, %v215 ], [ 1, %v195 ], [ 1, %v149 ], [ 1, %v169 ], [ 1, %v197 ], [ 1, %v195 ], [ 1, %v143 ], [ 0, %v70 ]
  store i64 %v213, ptr %v0, align 8
  ret i32 0
v212:
  %v216 = icmp slt i64 %v102, %v31
  br i1 %v216, label %v217, label %v218
v218:
  %v219 = add nsw i64 %v102, %v67
  br label %v98
v217:
  %v220 = icmp slt i64 %v102, 0
  %v221 = select i1 %v220, i64 %v31, i64 0
  %v222 = add i64 %v221, %v102
  %v223 = mul i64 %v222, %v32
  %v224 = getelementptr i64, ptr %v30, i64 %v223
  %v225 = load i64, ptr %v224, align 8
  %v226 = icmp eq i64 %v225, %v100
  br i1 %v226, label %v227, label %v98
v227:
  %v228 = sub nsw i64 %v209, %v210
  %v229 = icmp eq i64 %v228, %v23
  br i1 %v229, label %v230, label %v231
v230:
  br i1 %v68, label %v232, label %v233
v232:
  %v234 = icmp slt i64 %v210, 0
  %v235 = select i1 %v234, i64 %v7, i64 0
  %v236 = getelementptr i8, ptr %v6, i64 %v210
  %v237 = getelementptr i8, ptr %v236, i64 %v235
  %v238 = load i8, ptr %v237, align 1, !noalias !6
  %v239 = load i8, ptr %v22, align 1, !noalias !6
  %v240 = icmp eq i8 %v238, %v239
  br i1 %v240, label %v241, label %v233
v241:
  %v242 = phi i64 [ %v243, %v244 ], [ 0, %v232 ]
  %v245 = icmp eq i64 %v242, %v69
  br i1 %v245, label %v233, label %v244
v244:
  %v243 = add nuw nsw i64 %v242, 1
  %v246 = add nsw i64 %v243, %v210
  %v247 = icmp slt i64 %v246, 0
  %v248 = select i1 %v247, i64 %v7, i64 0
  %v249 = getelementptr i8, ptr %v6, i64 %v246
  %v250 = getelementptr i8, ptr %v249, i64 %v248
  %v251 = load i8, ptr %v250, align 1, !noalias !6
  %v252 = getelementptr i8, ptr %v22, i64 %v243
  %v253 = load i8, ptr %v252, align 1, !noalias !6
  %v254 = icmp eq i8 %v251, %v253
  br i1 %v254, label %v241, label %v233
v233:
  %v255 = phi i64 [ 0, %v232 ], [ 0, %v230 ], [ %v23, %v241 ], [ %v243, %v244 ]
  %v256 = icmp eq i64 %v255, %v23
  %v257 = select i1 %v256, i64 %v210, i64 %v209
  br label %v231
v231:
  %v258 = phi i64 [ %v209, %v227 ], [ %v257, %v233 ]
  %v259 = icmp eq i64 %v258, %v210
  br i1 %v259, label %v260, label %v261
v260:
  %v262 = getelementptr i8, ptr %v224, i64 16
  %v263 = load i64, ptr %v262, align 8
  %v264 = icmp ne i64 %v263, 0
  %v265 = icmp slt i64 %v104, 0
  %v266 = select i1 %v264, i1 %v265, i1 false
  %v267 = select i1 %v266, i64 %v102, i64 %v104
  br label %v261
v261:
  %v268 = phi i64 [ %v267, %v260 ], [ %v104, %v231 ]
  %v269 = getelementptr i8, ptr %v224, i64 8
  %v270 = load i64, ptr %v269, align 8
  %v271 = icmp slt i64 %v270, 0
  %v272 = select i1 %v271, i64 %v41, i64 0
  %v273 = getelementptr i64, ptr %v92, i64 %v270
  %v274 = getelementptr i64, ptr %v273, i64 %v272
  store i64 %v210, ptr %v274, align 8
  %v275 = load i64, ptr %v269, align 8
  %v276 = icmp slt i64 %v275, 0
  %v277 = select i1 %v276, i64 %v50, i64 0
  %v278 = getelementptr i64, ptr %v94, i64 %v275
  %v279 = getelementptr i64, ptr %v278, i64 %v277
  store i64 %v258, ptr %v279, align 8
  %v280 = add nsw i64 %v102, 1
  br label %v98
v98:
  %v105 = phi i64 [ %v104, %v218 ], [ %v268, %v261 ], [ %v104, %v217 ]
  %v103 = phi i64 [ %v219, %v218 ], [ %v280, %v261 ], [ %v102, %v217 ]
  %v97 = add nuw nsw i64 %v208, 1
  %v101 = add nuw nsw i64 %v100, 1
  %v281 = icmp slt i64 %v103, %v31
  %v282 = select i1 %v63, i1 true, i1 %v281
  br i1 %v282, label %v95, label %v73
v73:
  %v283 = phi i64 [ 0, %v87 ], [ %v102, %v132 ], [ %v103, %v98 ]
  %v284 = phi i64 [ -1, %v87 ], [ %v104, %v132 ], [ %v105, %v98 ]
  %v285 = icmp ne i64 %v283, %v31
  %v286 = icmp sgt i64 %v284, -1
  %v287 = select i1 %v285, i1 true, i1 %v286
  br i1 %v287, label %v215, label %v70
v215:
  %v288 = icmp eq i64 %v283, %v31
  %v289 = select i1 %v288, i64 %v284, i64 %v283
  %v290 = getelementptr i8, ptr %v57, i64 8
  store i64 %v289, ptr %v290, align 8
  %v214 = select i1 %v288, i64 3, i64 2
  br label %v75
v122:
  %v121 = add i64 %v120, 1
  %v291 = icmp eq i64 %v121, %v79
  br i1 %v291, label %v132, label %v119
v76:
  %v72 = add nuw i64 %v71, 1
  %v292 = getelementptr i64, ptr %v13, i64 %v71
  %v99 = load i64, ptr %v292, align 8
  %v293 = getelementptr i8, ptr %v292, i64 8
  %v79 = load i64, ptr %v293, align 8
  %v294 = icmp slt i64 %v99, %v79
  br i1 %v294, label %v77, label %v87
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
