; Written by tools/compile_loops.py, from source with the digest 0eee905c8a9daa857fa051aa8909c93281baf4acbe88a16152bce893c84cb38d
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr readonly captures(none) %v13, i64 %v14, i64 %v15, ptr readnone captures(none) %v16, ptr readnone captures(none) %v17, i64 %v18, i64 %v19, ptr readonly captures(none) %v20, i64 %v21, i64 %v22, ptr readnone captures(none) %v23, ptr readnone captures(none) %v24, i64 %v25, i64 %v26, ptr readonly captures(none) %v27, i64 %v28, i64 %v29, ptr readnone captures(none) %v30, ptr readnone captures(none) %v31, i64 %v32, i64 %v33, ptr readonly captures(none) %v34, i64 %v35, i64 %v36, ptr readnone captures(none) %v37, ptr readnone captures(none) %v38, i64 %v39, i64 %v40, ptr readonly captures(none) %v41, i64 %v42, i64 %v43, i64 %v44, i64 %v45, ptr readnone captures(none) %v46, ptr readnone captures(none) %v47, i64 %v48, i64 %v49, ptr writeonly captures(none) %v50, i64 %v51, i64 %v52, i64 %v53, i64 %v54, ptr readnone captures(none) %v55, ptr readnone captures(none) %v56, i64 %v57, i64 %v58, ptr %v59, i64 %v60, i64 %v61, ptr readnone captures(none) %v62, ptr readnone captures(none) %v63, i64 %v64, i64 %v65, ptr writeonly captures(none) %v66, i64 %v67, i64 %v68) local_unnamed_addr {
v69:
  %v70 = icmp slt i64 %v35, 1
  br i1 %v70, label %v71, label %v72
v72:
  %v73 = ptrtoint ptr %v59 to i64
  %v74 = ptrtoint ptr %v6 to i64
  %v75 = getelementptr i64, ptr %v50, i64 %v52
  br label %v76
v77:
  %v78 = icmp eq i64 %v79, %v35
  br i1 %v78, label %v71, label %v76
v80:
  %v81 = phi i64 [ %v82, %v83 ], [ %v84, %v85 ]
  %v86 = phi i64 [ %v87, %v83 ], [ %v88, %v85 ]
  %v89 = phi i64 [ %v90, %v83 ], [ %v91, %v85 ]
  %v91 = add nsw i64 %v89, -1
  %v88 = add i64 %v86, 1
  %v92 = icmp slt i64 %v86, 0
  %v93 = select i1 %v92, i64 %v14, i64 0
  %v94 = getelementptr i64, ptr %v13, i64 %v86
  %v95 = getelementptr i64, ptr %v94, i64 %v93
  %v96 = load i64, ptr %v95, align 8
  %v97 = select i1 %v92, i64 %v21, i64 0
  %v98 = getelementptr i64, ptr %v20, i64 %v86
  %v99 = getelementptr i64, ptr %v98, i64 %v97
  %v100 = load i64, ptr %v99, align 8
  %v101 = icmp slt i64 %v96, %v100
  br i1 %v101, label %v102, label %v85
v102:
  %v103 = phi i64 [ %v104, %v105 ], [ %v100, %v80 ]
  %v106 = phi i64 [ %v107, %v105 ], [ %v81, %v80 ]
  %v108 = phi i64 [ %v109, %v105 ], [ %v96, %v80 ]
  %v110 = icmp slt i64 %v108, %v103
  br i1 %v110, label %v111, label %v105
v111:
  %v112 = phi i64 [ %v113, %v114 ], [ %v108, %v102 ]
  %v115 = phi i64 [ %v116, %v114 ], [ 0, %v102 ]
  %v117 = phi i64 [ %v118, %v114 ], [ 0, %v102 ]
  %v119 = getelementptr i8, ptr %v6, i64 %v112
  %v120 = load i8, ptr %v119, align 1, !noalias !0
  %v121 = and i8 %v120, 127
  %v122 = zext nneg i8 %v121 to i64
  %v123 = shl i64 %v122, %v115
  %v118 = or i64 %v123, %v117
  %v113 = add nsw i64 %v112, 1
  %v124 = icmp sgt i8 %v120, -1
  br i1 %v124, label %v125, label %v114
v114:
  %v116 = add nuw nsw i64 %v115, 7
  %v126 = icmp slt i64 %v113, %v103
  %v127 = icmp samesign ult i64 %v115, 57
  %v128 = select i1 %v126, i1 %v127, i1 false
  br i1 %v128, label %v111, label %v105
v125:
  %v129 = icmp sgt i64 %v112, -2
  %v130 = add i64 %v118, -8
  %v131 = icmp ult i64 %v130, 4294967288
  %v132 = select i1 %v129, i1 %v131, i1 false
  br i1 %v132, label %v133, label %v105
v133:
  %v134 = and i64 %v118, 7
  %v135 = icmp eq i64 %v134, 1
  %v136 = select i1 %v135, i64 8, i64 -1
  %v137 = icmp eq i64 %v134, 5
  %v138 = select i1 %v137, i64 4, i64 %v136
  %v139 = icmp eq i64 %v134, 2
  switch i64 %v134, label %v140 [
    i64 2, label %v141
    i64 0, label %v141
  ]
v141:
  %v142 = icmp slt i64 %v113, %v103
  br i1 %v142, label %v143, label %v105
v143:
  %v144 = phi i64 [ %v145, %v146 ], [ %v113, %v141 ]
  %v147 = phi i64 [ %v148, %v146 ], [ 0, %v141 ]
  %v149 = phi i64 [ %v150, %v146 ], [ 0, %v141 ]
  %v151 = getelementptr i8, ptr %v6, i64 %v144
  %v152 = load i8, ptr %v151, align 1, !noalias !5
  %v153 = and i8 %v152, 127
  %v154 = zext nneg i8 %v153 to i64
  %v155 = shl i64 %v154, %v147
  %v150 = or i64 %v155, %v149
  %v145 = add nsw i64 %v144, 1
  %v156 = icmp sgt i8 %v152, -1
  br i1 %v156, label %v157, label %v146
v146:
  %v148 = add nuw nsw i64 %v147, 7
  %v158 = icmp slt i64 %v145, %v103
  %v159 = icmp samesign ult i64 %v147, 57
  %v160 = select i1 %v158, i1 %v159, i1 false
  br i1 %v160, label %v143, label %v105
v157:
  %v161 = icmp slt i64 %v144, -1
  br i1 %v161, label %v105, label %v162
v162:
  %v163 = sub i64 %v144, %v112
  %v164 = select i1 %v139, i64 %v150, i64 %v163
  %v165 = select i1 %v139, i64 %v145, i64 %v113
  br label %v140
v140:
  %v166 = phi i64 [ %v165, %v162 ], [ %v113, %v133 ]
  %v167 = phi i64 [ %v164, %v162 ], [ %v138, %v133 ]
  %v168 = icmp sgt i64 %v167, -1
  %v169 = sub nsw i64 %v103, %v166
  %v170 = icmp sle i64 %v167, %v169
  %v171 = select i1 %v168, i1 %v170, i1 false
  %v172 = add nuw nsw i64 %v167, %v166
  %v173 = select i1 %v171, i64 %v172, i64 %v103
  %v174 = select i1 %v171, i64 %v166, i64 %v103
  %v175 = icmp eq i64 %v118, %v176
  %v177 = select i1 %v171, i1 %v175, i1 false
  %v178 = icmp slt i64 %v174, %v173
  %v179 = select i1 %v177, i1 %v178, i1 false
  br i1 %v179, label %v180, label %v105
v180:
  %v181 = phi i64 [ %v182, %v183 ], [ %v106, %v140 ]
  %v184 = phi i64 [ %v185, %v183 ], [ %v174, %v140 ]
  br label %v186
v187:
  %v188 = icmp slt i64 %v185, %v173
  br i1 %v188, label %v186, label %v105
v186:
  %v189 = phi i64 [ %v185, %v187 ], [ %v184, %v180 ]
  %v190 = icmp slt i64 %v189, %v173
  br i1 %v190, label %v191, label %v105
v191:
  %v192 = phi i64 [ %v193, %v194 ], [ %v189, %v186 ]
  %v195 = phi i64 [ %v196, %v194 ], [ 0, %v186 ]
  %v197 = phi i64 [ %v198, %v194 ], [ 0, %v186 ]
  %v199 = getelementptr i8, ptr %v6, i64 %v192
  %v200 = load i8, ptr %v199, align 1, !noalias !8
  %v201 = and i8 %v200, 127
  %v202 = zext nneg i8 %v201 to i64
  %v203 = shl i64 %v202, %v195
  %v198 = or i64 %v203, %v197
  %v193 = add nsw i64 %v192, 1
  %v204 = icmp sgt i8 %v200, -1
  br i1 %v204, label %v205, label %v194
v194:
  %v196 = add nuw nsw i64 %v195, 7
  %v206 = icmp slt i64 %v193, %v173
  %v207 = icmp samesign ult i64 %v195, 57
  %v208 = select i1 %v206, i1 %v207, i1 false
  br i1 %v208, label %v191, label %v105
v205:
  %v209 = icmp sgt i64 %v192, -2
  %v210 = add i64 %v198, -8
  %v211 = icmp ult i64 %v210, 4294967288
  %v212 = select i1 %v209, i1 %v211, i1 false
  br i1 %v212, label %v213, label %v105
v213:
  %v214 = and i64 %v198, 7
  %v215 = icmp eq i64 %v214, 1
  %v216 = select i1 %v215, i64 8, i64 -1
  %v217 = icmp eq i64 %v214, 5
  %v218 = select i1 %v217, i64 4, i64 %v216
  %v219 = icmp eq i64 %v214, 2
  switch i64 %v214, label %v220 [
    i64 2, label %v221
    i64 0, label %v221
  ]
v221:
  %v222 = icmp slt i64 %v193, %v173
  br i1 %v222, label %v223, label %v105
v223:
  %v224 = phi i64 [ %v225, %v226 ], [ %v193, %v221 ]
  %v227 = phi i64 [ %v228, %v226 ], [ 0, %v221 ]
  %v229 = phi i64 [ %v230, %v226 ], [ 0, %v221 ]
  %v231 = getelementptr i8, ptr %v6, i64 %v224
  %v232 = load i8, ptr %v231, align 1, !noalias !13
  %v233 = and i8 %v232, 127
  %v234 = zext nneg i8 %v233 to i64
  %v235 = shl i64 %v234, %v227
  %v230 = or i64 %v235, %v229
  %v225 = add nsw i64 %v224, 1
  %v236 = icmp sgt i8 %v232, -1
  br i1 %v236, label %v237, label %v226
v226:
  %v228 = add nuw nsw i64 %v227, 7
  %v238 = icmp slt i64 %v225, %v173
  %v239 = icmp samesign ult i64 %v227, 57
  %v240 = select i1 %v238, i1 %v239, i1 false
  br i1 %v240, label %v223, label %v105
v237:
  %v241 = icmp slt i64 %v224, -1
  br i1 %v241, label %v105, label %v242
v242:
  %v243 = sub i64 %v224, %v192
  %v244 = select i1 %v219, i64 %v230, i64 %v243
  %v245 = select i1 %v219, i64 %v225, i64 %v193
  br label %v220
v220:
  %v246 = phi i64 [ %v245, %v242 ], [ %v193, %v213 ]
  %v247 = phi i64 [ %v244, %v242 ], [ %v218, %v213 ]
  %v248 = icmp slt i64 %v247, 0
  %v249 = sub nsw i64 %v173, %v246
  %v250 = icmp sgt i64 %v247, %v249
  %v251 = select i1 %v248, i1 true, i1 %v250
  %v185 = add nuw nsw i64 %v247, %v246
  br i1 %v251, label %v105, label %v252
v252:
  %v253 = icmp eq i64 %v198, 10
  br i1 %v253, label %v254, label %v255
v255:
  %v256 = icmp eq i64 %v198, 13
  %v257 = and i1 %v258, %v256
  br i1 %v257, label %v259, label %v260
v260:
  %v261 = icmp ne i64 %v198, 8
  %v262 = select i1 %v263, i1 true, i1 %v261
  br i1 %v262, label %v187, label %v264
v254:
  switch i64 %v265, label %v264 [
    i64 1, label %v266
    i64 2, label %v259
  ]
v266:
  %v267 = icmp slt i64 %v181, 0
  %v268 = select i1 %v267, i64 %v52, i64 0
  %v269 = add i64 %v268, %v181
  %v270 = getelementptr i64, ptr %v50, i64 %v269
  store i64 %v246, ptr %v270, align 8
  %v271 = getelementptr i64, ptr %v75, i64 %v269
  store i64 %v185, ptr %v271, align 8
  %v272 = add nsw i64 %v181, 1
  br label %v183
v259:
  %v273 = shl nsw i64 %v181, 2
  %v274 = add nsw i64 %v273, %v73
  %v275 = add nsw i64 %v246, %v74
  %v276 = tail call i64 @memcpy(i64 %v274, i64 %v275, i64 %v247)
  %v277 = lshr i64 %v247, 2
  %v278 = add nsw i64 %v277, %v181
  br label %v183
v264:
  %v279 = icmp sgt i64 %v247, 0
  br i1 %v279, label %v280, label %v183
v280:
  %v281 = phi i64 [ %v282, %v283 ], [ %v181, %v264 ]
  %v284 = phi i64 [ %v285, %v283 ], [ %v246, %v264 ]
  %v286 = icmp slt i64 %v284, %v185
  br i1 %v286, label %v287, label %v288
v287:
  %v289 = phi i64 [ %v285, %v290 ], [ %v284, %v280 ]
  %v291 = phi i64 [ %v292, %v290 ], [ 0, %v280 ]
  %v293 = phi i64 [ %v294, %v290 ], [ 0, %v280 ]
  %v295 = getelementptr i8, ptr %v6, i64 %v289
  %v296 = load i8, ptr %v295, align 1, !noalias !16
  %v297 = and i8 %v296, 127
  %v298 = zext nneg i8 %v297 to i64
  %v299 = shl i64 %v298, %v291
  %v294 = or i64 %v299, %v293
  %v285 = add nsw i64 %v289, 1
  %v300 = icmp sgt i8 %v296, -1
  br i1 %v300, label %v301, label %v290
v290:
  %v292 = add nuw nsw i64 %v291, 7
  %v302 = icmp slt i64 %v285, %v185
  %v303 = icmp samesign ult i64 %v291, 57
  %v304 = select i1 %v302, i1 %v303, i1 false
  br i1 %v304, label %v287, label %v288
v288:
  %v305 = phi i64 [ %v294, %v290 ], [ 0, %v280 ]
  %v306 = getelementptr i64, ptr %v66, i64 %v281
  store i64 %v305, ptr %v306, align 8
  br label %v71
v301:
  %v307 = getelementptr i64, ptr %v66, i64 %v281
  store i64 %v294, ptr %v307, align 8
  %v308 = icmp slt i64 %v289, -1
  br i1 %v308, label %v71, label %v283
v71:
  %v309 = phi i64 [ %v86, %v288 ], [ -1, %v69 ], [ %v86, %v301 ], [ -1, %v77 ]
  store i64 %v309, ptr %v0, align 8
  ret i32 0
v283:
  %v282 = add nsw i64 %v281, 1
  %v310 = icmp slt i64 %v285, %v185
  br i1 %v310, label %v280, label %v183
v183:
  %v182 = phi i64 [ %v272, %v266 ], [ %v278, %v259 ], [ %v181, %v264 ], [ %v282, %v283 ]
  %v311 = icmp slt i64 %v185, %v173
  br i1 %v311, label %v180, label %v105
v105:
  %v109 = phi i64 [ %v173, %v194 ], [ %v173, %v140 ], [ %v173, %v226 ], [ %v103, %v125 ], [ %v173, %v187 ], [ %v103, %v102 ], [ %v103, %v157 ], [ %v103, %v141 ], [ %v103, %v146 ], [ %v173, %v183 ], [ %v173, %v186 ], [ %v173, %v205 ], [ %v173, %v221 ], [ %v173, %v237 ], [ %v173, %v220 ], [ %v103, %v114 ]
  %v107 = phi i64 [ %v181, %v194 ], [ %v106, %v140 ], [ %v181, %v226 ], [ %v106, %v125 ], [ %v182, %v183 ], [ %v106, %v102 ], [ %v106, %v157 ], [ %v106, %v141 ], [ %v106, %v146 ], [ %v181, %v186 ], [ %v181, %v187 ], [ %v181, %v220 ], [ %v181, %v237 ], [ %v181, %v221 ], [ %v181, %v205 ], [ %v106, %v114 ]
  %v104 = load i64, ptr %v99, align 8
  %v312 = icmp slt i64 %v109, %v104
  br i1 %v312, label %v102, label %v85
v85:
  %v84 = phi i64 [ %v81, %v80 ], [ %v107, %v105 ]
  %v313 = icmp sgt i64 %v89, 1
  br i1 %v313, label %v80, label %v77
v76:
  %v314 = phi i64 [ 0, %v72 ], [ %v79, %v77 ]
  %v79 = add nuw nsw i64 %v314, 1
  %v315 = getelementptr i64, ptr %v34, i64 %v314
  %v265 = load i64, ptr %v315, align 8
  %v316 = getelementptr i64, ptr %v27, i64 %v314
  %v87 = load i64, ptr %v316, align 8
  %v317 = getelementptr i8, ptr %v316, i64 8
  %v318 = load i64, ptr %v317, align 8
  %v90 = sub i64 %v318, %v87
  %v319 = icmp slt i64 %v90, 1
  br i1 %v319, label %v77, label %v83
v83:
  %v320 = mul i64 %v314, %v43
  %v321 = getelementptr i64, ptr %v41, i64 %v320
  %v82 = load i64, ptr %v321, align 8
  %v322 = shl nsw i64 %v265, 3
  %v176 = or disjoint i64 %v322, 2
  %v258 = icmp eq i64 %v265, 2
  %v263 = icmp ne i64 %v265, 3
  br label %v80
}
declare i64 @memcpy(i64, i64, i64) local_unnamed_addr
!0 = !{!1, !3}
!1 = distinct !{!1, !2, !"_ZN8fuseflow7formats12example_wire7_varintB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!2 = distinct !{!2, !"_ZN8fuseflow7formats12example_wire7_varintB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!3 = distinct !{!3, !4, !"_ZN8fuseflow7formats12example_wire6_fieldB2v6B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!4 = distinct !{!4, !"_ZN8fuseflow7formats12example_wire6_fieldB2v6B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!5 = !{!6, !3}
!6 = distinct !{!6, !7, !"_ZN8fuseflow7formats12example_wire7_varintB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!7 = distinct !{!7, !"_ZN8fuseflow7formats12example_wire7_varintB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!8 = !{!9, !11}
!9 = distinct !{!9, !10, !"_ZN8fuseflow7formats12example_wire7_varintB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!10 = distinct !{!10, !"_ZN8fuseflow7formats12example_wire7_varintB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!11 = distinct !{!11, !12, !"_ZN8fuseflow7formats12example_wire6_fieldB2v6B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!12 = distinct !{!12, !"_ZN8fuseflow7formats12example_wire6_fieldB2v6B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!13 = !{!14, !11}
!14 = distinct !{!14, !15, !"_ZN8fuseflow7formats12example_wire7_varintB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!15 = distinct !{!15, !"_ZN8fuseflow7formats12example_wire7_varintB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!16 = !{!17}
!17 = distinct !{!17, !18, !"_ZN8fuseflow7formats12example_wire7_varintB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!18 = distinct !{!18, !"_ZN8fuseflow7formats12example_wire7_varintB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
