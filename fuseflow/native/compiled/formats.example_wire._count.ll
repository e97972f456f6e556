; Written by tools/compile_loops.py, from source with the digest 7be6dbcf070c21d141fbe79801b0b7bea5e6adbf9248514a15ef02b13999369d
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr captures(none) %v13, i64 %v14, i64 %v15, ptr readnone captures(none) %v16, ptr readnone captures(none) %v17, i64 %v18, i64 %v19, ptr readonly captures(none) %v20, i64 %v21, i64 %v22, ptr readnone captures(none) %v23, ptr readnone captures(none) %v24, i64 %v25, i64 %v26, ptr readonly captures(none) %v27, i64 %v28, i64 %v29, ptr readnone captures(none) %v30, ptr readnone captures(none) %v31, i64 %v32, i64 %v33, ptr readonly captures(none) %v34, i64 %v35, i64 %v36, ptr readnone captures(none) %v37, ptr readnone captures(none) %v38, i64 %v39, i64 %v40, ptr captures(none) %v41, i64 %v42, i64 %v43, ptr readnone captures(none) %v44, ptr readnone captures(none) %v45, i64 %v46, i64 %v47, ptr writeonly captures(none) %v48, i64 %v49, i64 %v50, i64 %v51, i64 %v52, ptr readnone captures(none) %v53, ptr readnone captures(none) %v54, i64 %v55, i64 %v56, ptr captures(none) %v57, i64 %v58, i64 %v59) local_unnamed_addr #0 {
v60:
  %v61 = icmp slt i64 %v35, 1
  br i1 %v61, label %v62, label %v63
v64:
  %v65 = phi i64 [ %v66, %v67 ], [ 4611686018427387904, %v63 ]
  %v68 = phi i64 [ %v69, %v67 ], [ 0, %v63 ]
  %v70 = phi i64 [ %v71, %v67 ], [ %v72, %v63 ]
  %v73 = phi i64 [ %v74, %v67 ], [ %v75, %v63 ]
  %v74 = add nsw i64 %v73, -1
  %v71 = add i64 %v70, 1
  %v76 = icmp slt i64 %v70, 0
  %v77 = select i1 %v76, i64 %v14, i64 0
  %v78 = getelementptr i64, ptr %v13, i64 %v70
  %v79 = getelementptr i64, ptr %v78, i64 %v77
  %v80 = load i64, ptr %v79, align 8
  %v81 = select i1 %v76, i64 %v21, i64 0
  %v82 = getelementptr i64, ptr %v20, i64 %v70
  %v83 = getelementptr i64, ptr %v82, i64 %v81
  %v84 = load i64, ptr %v83, align 8
  %v85 = load i64, ptr %v86, align 8
  %v87 = icmp slt i64 %v80, %v84
  br i1 %v87, label %v88, label %v89
v88:
  %v90 = phi i64 [ %v91, %v92 ], [ %v80, %v64 ]
  %v93 = phi i64 [ %v94, %v92 ], [ %v80, %v64 ]
  %v95 = phi i64 [ %v96, %v92 ], [ 0, %v64 ]
  %v97 = phi i64 [ %v98, %v92 ], [ 0, %v64 ]
  %v99 = icmp slt i64 %v90, %v84
  br i1 %v99, label %v100, label %v101
v100:
  %v102 = phi i64 [ %v103, %v104 ], [ %v90, %v88 ]
  %v105 = phi i64 [ %v106, %v104 ], [ 0, %v88 ]
  %v107 = phi i64 [ %v108, %v104 ], [ 0, %v88 ]
  %v109 = getelementptr i8, ptr %v6, i64 %v102
  %v110 = load i8, ptr %v109, align 1, !noalias !0
  %v111 = and i8 %v110, 127
  %v112 = zext nneg i8 %v111 to i64
  %v113 = shl i64 %v112, %v105
  %v108 = or i64 %v113, %v107
  %v103 = add nsw i64 %v102, 1
  %v114 = icmp sgt i8 %v110, -1
  br i1 %v114, label %v115, label %v104
v104:
  %v106 = add nuw nsw i64 %v105, 7
  %v116 = icmp slt i64 %v103, %v84
  %v117 = icmp samesign ult i64 %v105, 57
  %v118 = select i1 %v116, i1 %v117, i1 false
  br i1 %v118, label %v100, label %v101
v115:
  %v119 = icmp sgt i64 %v102, -2
  %v120 = add i64 %v108, -8
  %v121 = icmp ult i64 %v120, 4294967288
  %v122 = select i1 %v119, i1 %v121, i1 false
  br i1 %v122, label %v123, label %v101
v123:
  %v124 = and i64 %v108, 7
  %v125 = icmp eq i64 %v124, 1
  %v126 = select i1 %v125, i64 8, i64 -1
  %v127 = icmp eq i64 %v124, 5
  %v128 = select i1 %v127, i64 4, i64 %v126
  %v129 = icmp eq i64 %v124, 2
  switch i64 %v124, label %v130 [
    i64 2, label %v131
    i64 0, label %v131
  ]
v131:
  %v132 = icmp slt i64 %v103, %v84
  br i1 %v132, label %v133, label %v101
v133:
  %v134 = phi i64 [ %v135, %v136 ], [ %v103, %v131 ]
  %v137 = phi i64 [ %v138, %v136 ], [ 0, %v131 ]
  %v139 = phi i64 [ %v140, %v136 ], [ 0, %v131 ]
  %v141 = getelementptr i8, ptr %v6, i64 %v134
  %v142 = load i8, ptr %v141, align 1, !noalias !7
  %v143 = and i8 %v142, 127
  %v144 = zext nneg i8 %v143 to i64
  %v145 = shl i64 %v144, %v137
  %v140 = or i64 %v145, %v139
  %v135 = add nsw i64 %v134, 1
  %v146 = icmp sgt i8 %v142, -1
  br i1 %v146, label %v147, label %v136
v136:
  %v138 = add nuw nsw i64 %v137, 7
  %v148 = icmp slt i64 %v135, %v84
  %v149 = icmp samesign ult i64 %v137, 57
  %v150 = select i1 %v148, i1 %v149, i1 false
  br i1 %v150, label %v133, label %v101
v147:
  %v151 = icmp slt i64 %v134, -1
  br i1 %v151, label %v101, label %v152
v152:
  %v153 = sub i64 %v134, %v102
  %v154 = select i1 %v129, i64 %v140, i64 %v153
  %v155 = select i1 %v129, i64 %v135, i64 %v103
  br label %v130
v130:
  %v156 = phi i64 [ %v155, %v152 ], [ %v103, %v123 ]
  %v157 = phi i64 [ %v154, %v152 ], [ %v128, %v123 ]
  %v158 = icmp slt i64 %v157, 0
  %v159 = sub nsw i64 %v84, %v156
  %v160 = icmp sgt i64 %v157, %v159
  %v161 = select i1 %v158, i1 true, i1 %v160
  %v91 = add nuw nsw i64 %v157, %v156
  %v162 = icmp eq i64 %v108, 0
  %v163 = select i1 %v161, i1 true, i1 %v162
  br i1 %v163, label %v101, label %v164
v164:
  br i1 %v129, label %v165, label %v92
v165:
  %v166 = lshr i64 %v108, 3
  %v167 = icmp ult i64 %v108, 32
  br i1 %v167, label %v168, label %v92
v168:
  %v169 = icmp eq i64 %v166, %v97
  %v170 = select i1 %v169, i64 %v93, i64 %v90
  %v171 = select i1 %v169, i64 %v95, i64 0
  %v172 = icmp eq i64 %v157, 0
  br i1 %v172, label %v173, label %v174
v174:
  %v175 = icmp eq i64 %v166, 2
  %v176 = icmp ne i64 %v166, 3
  br label %v177
v178:
  %v179 = icmp slt i64 %v180, %v91
  br i1 %v179, label %v181, label %v182
v181:
  %v183 = phi i64 [ %v180, %v178 ], [ %v184, %v177 ]
  %v185 = icmp slt i64 %v183, %v91
  br i1 %v185, label %v186, label %v101
v186:
  %v187 = phi i64 [ %v188, %v189 ], [ %v183, %v181 ]
  %v190 = phi i64 [ %v191, %v189 ], [ 0, %v181 ]
  %v192 = phi i64 [ %v193, %v189 ], [ 0, %v181 ]
  %v194 = getelementptr i8, ptr %v6, i64 %v187
  %v195 = load i8, ptr %v194, align 1, !noalias !10
  %v196 = and i8 %v195, 127
  %v197 = zext nneg i8 %v196 to i64
  %v198 = shl i64 %v197, %v190
  %v193 = or i64 %v198, %v192
  %v188 = add nsw i64 %v187, 1
  %v199 = icmp sgt i8 %v195, -1
  br i1 %v199, label %v200, label %v189
v189:
  %v191 = add nuw nsw i64 %v190, 7
  %v201 = icmp slt i64 %v188, %v91
  %v202 = icmp samesign ult i64 %v190, 57
  %v203 = select i1 %v201, i1 %v202, i1 false
  br i1 %v203, label %v186, label %v101
v200:
  %v204 = icmp sgt i64 %v187, -2
  %v205 = add i64 %v193, -8
  %v206 = icmp ult i64 %v205, 4294967288
  %v207 = select i1 %v204, i1 %v206, i1 false
  br i1 %v207, label %v208, label %v101
v208:
  %v209 = and i64 %v193, 7
  %v210 = icmp eq i64 %v209, 1
  %v211 = select i1 %v210, i64 8, i64 -1
  %v212 = icmp eq i64 %v209, 5
  %v213 = select i1 %v212, i64 4, i64 %v211
  %v214 = icmp eq i64 %v209, 2
  switch i64 %v209, label %v215 [
    i64 2, label %v216
    i64 0, label %v216
  ]
v216:
  %v217 = icmp slt i64 %v188, %v91
  br i1 %v217, label %v218, label %v101
v218:
  %v219 = phi i64 [ %v220, %v221 ], [ %v188, %v216 ]
  %v222 = phi i64 [ %v223, %v221 ], [ 0, %v216 ]
  %v224 = phi i64 [ %v225, %v221 ], [ 0, %v216 ]
  %v226 = getelementptr i8, ptr %v6, i64 %v219
  %v227 = load i8, ptr %v226, align 1, !noalias !17
  %v228 = and i8 %v227, 127
  %v229 = zext nneg i8 %v228 to i64
  %v230 = shl i64 %v229, %v222
  %v225 = or i64 %v230, %v224
  %v220 = add nsw i64 %v219, 1
  %v231 = icmp sgt i8 %v227, -1
  br i1 %v231, label %v232, label %v221
v221:
  %v223 = add nuw nsw i64 %v222, 7
  %v233 = icmp slt i64 %v220, %v91
  %v234 = icmp samesign ult i64 %v222, 57
  %v235 = select i1 %v233, i1 %v234, i1 false
  br i1 %v235, label %v218, label %v101
v232:
  %v236 = icmp slt i64 %v219, -1
  br i1 %v236, label %v101, label %v237
v237:
  %v238 = sub i64 %v219, %v187
  %v239 = select i1 %v214, i64 %v225, i64 %v238
  %v240 = select i1 %v214, i64 %v220, i64 %v188
  br label %v215
v215:
  %v241 = phi i64 [ %v240, %v237 ], [ %v188, %v208 ]
  %v242 = phi i64 [ %v239, %v237 ], [ %v213, %v208 ]
  %v243 = icmp slt i64 %v242, 0
  %v244 = sub nsw i64 %v91, %v241
  %v245 = icmp sgt i64 %v242, %v244
  %v246 = select i1 %v243, i1 true, i1 %v245
  %v180 = add nuw nsw i64 %v242, %v241
  %v247 = icmp eq i64 %v193, 0
  %v248 = select i1 %v246, i1 true, i1 %v247
  br i1 %v248, label %v101, label %v249
v249:
  %v250 = icmp eq i64 %v193, 10
  br i1 %v250, label %v251, label %v252
v252:
  %v253 = icmp eq i64 %v193, 13
  %v254 = and i1 %v175, %v253
  br i1 %v254, label %v255, label %v256
v256:
  %v257 = icmp ne i64 %v193, 8
  %v258 = select i1 %v176, i1 true, i1 %v257
  br i1 %v258, label %v178, label %v259
v251:
  switch i64 %v166, label %v259 [
    i64 1, label %v260
    i64 2, label %v255
  ]
v260:
  %v261 = add nsw i64 %v262, 1
  br label %v263
v255:
  %v264 = and i64 %v242, 3
  %v265 = icmp eq i64 %v264, 0
  br i1 %v265, label %v266, label %v101
v266:
  %v267 = lshr exact i64 %v242, 2
  %v268 = add nsw i64 %v267, %v262
  br label %v263
v259:
  %v269 = icmp eq i64 %v242, 0
  br i1 %v269, label %v263, label %v270
v270:
  %v271 = icmp sgt i64 %v180, 0
  %v272 = select i1 %v271, i64 0, i64 %v7
  %v273 = getelementptr i8, ptr %v6, i64 %v180
  %v274 = getelementptr i8, ptr %v273, i64 -1
  %v275 = getelementptr i8, ptr %v274, i64 %v272
  %v276 = load i8, ptr %v275, align 1, !noalias !20
  %v277 = icmp slt i8 %v276, 0
  br i1 %v277, label %v101, label %v278
v263:
  %v279 = phi i64 [ %v261, %v260 ], [ %v268, %v266 ], [ %v262, %v259 ], [ %v280, %v278 ]
  %v281 = icmp slt i64 %v180, %v91
  br i1 %v281, label %v177, label %v182
v177:
  %v184 = phi i64 [ %v156, %v174 ], [ %v180, %v263 ]
  %v262 = phi i64 [ 0, %v174 ], [ %v279, %v263 ]
  br label %v181
v278:
  %v282 = phi i64 [ %v280, %v278 ], [ %v262, %v270 ]
  %v283 = phi i64 [ %v284, %v278 ], [ %v242, %v270 ]
  %v285 = phi i64 [ %v286, %v278 ], [ %v241, %v270 ]
  %v284 = add nsw i64 %v283, -1
  %v286 = add i64 %v285, 1
  %v287 = getelementptr i8, ptr %v6, i64 %v285
  %v288 = load i8, ptr %v287, align 1, !noalias !20
  %v289 = icmp sgt i8 %v288, -1
  %v290 = zext i1 %v289 to i64
  %v280 = add nsw i64 %v282, %v290
  %v291 = icmp samesign ugt i64 %v283, 1
  br i1 %v291, label %v278, label %v263
v182:
  %v292 = phi i64 [ %v262, %v178 ], [ %v279, %v263 ]
  %v293 = icmp eq i64 %v292, -5
  br i1 %v293, label %v101, label %v173
v173:
  %v294 = phi i64 [ %v292, %v182 ], [ 0, %v168 ]
  %v295 = add nsw i64 %v294, %v171
  br label %v92
v92:
  %v94 = phi i64 [ %v170, %v173 ], [ %v93, %v165 ], [ %v93, %v164 ]
  %v96 = phi i64 [ %v295, %v173 ], [ %v95, %v165 ], [ %v95, %v164 ]
  %v98 = phi i64 [ %v166, %v173 ], [ %v97, %v165 ], [ %v97, %v164 ]
  %v296 = icmp slt i64 %v91, %v84
  br i1 %v296, label %v88, label %v89
v89:
  %v297 = phi i64 [ %v80, %v64 ], [ %v94, %v92 ]
  %v298 = phi i64 [ 0, %v64 ], [ %v96, %v92 ]
  %v299 = phi i64 [ 0, %v64 ], [ %v98, %v92 ]
  %v300 = icmp eq i64 %v299, %v85
  %v301 = xor i64 %v299, -1
  %v302 = select i1 %v300, i64 %v297, i64 %v84
  %v303 = select i1 %v300, i64 %v298, i64 %v301
  br label %v101
v101:
  %v304 = phi i64 [ %v303, %v89 ], [ -5, %v136 ], [ -5, %v189 ], [ -5, %v104 ], [ -5, %v221 ], [ -5, %v181 ], [ -5, %v270 ], [ -5, %v255 ], [ -5, %v215 ], [ -5, %v232 ], [ -5, %v216 ], [ -5, %v200 ], [ -5, %v182 ], [ -5, %v130 ], [ -5, %v147 ], [ -5, %v131 ], [ -5, %v115 ], [ -5, %v88 ]
  %v305 = phi i64 [ %v302, %v89 ], [ %v84, %v136 ], [ %v84, %v189 ], [ %v84, %v104 ], [ %v84, %v221 ], [ %v84, %v181 ], [ %v84, %v270 ], [ %v84, %v255 ], [ %v84, %v215 ], [ %v84, %v232 ], [ %v84, %v216 ], [ %v84, %v200 ], [ %v84, %v182 ], [ %v84, %v130 ], [ %v84, %v147 ], [ %v84, %v131 ], [ %v84, %v115 ], [ %v84, %v88 ]
  %v306 = select i1 %v76, i64 %v42, i64 0
  %v307 = getelementptr i64, ptr %v41, i64 %v70
  %v308 = getelementptr i64, ptr %v307, i64 %v306
  store i64 %v304, ptr %v308, align 8
  store i64 %v305, ptr %v79, align 8
  %v309 = load i64, ptr %v308, align 8
  %v310 = icmp slt i64 %v309, -1
  br i1 %v310, label %v62, label %v67
v62:
  %v311 = phi i64 [ -1, %v60 ], [ %v70, %v101 ], [ -1, %v312 ]
  store i64 %v311, ptr %v0, align 8
  ret i32 0
v67:
  %v66 = tail call i64 @llvm.smin.i64(i64 range(i64 -1, -9223372036854775808) %v309, i64 %v65)
  %v69 = tail call i64 @llvm.smax.i64(i64 %v309, i64 %v68)
  %v313 = load i64, ptr %v86, align 8
  %v314 = icmp slt i64 %v313, 0
  %v315 = select i1 %v314, i64 %v58, i64 0
  %v316 = getelementptr i64, ptr %v57, i64 %v313
  %v317 = getelementptr i64, ptr %v316, i64 %v315
  %v318 = load i64, ptr %v317, align 8
  %v319 = tail call i64 @llvm.smax.i64(i64 %v309, i64 0)
  %v320 = add nsw i64 %v318, %v319
  store i64 %v320, ptr %v317, align 8
  %v321 = icmp sgt i64 %v73, 1
  br i1 %v321, label %v64, label %v322
v322:
  %v323 = load i64, ptr %v86, align 8
  br label %v312
v312:
  %v324 = phi i64 [ %v325, %v63 ], [ %v323, %v322 ]
  %v326 = phi i64 [ 0, %v63 ], [ %v69, %v322 ]
  %v327 = phi i64 [ 4611686018427387904, %v63 ], [ %v66, %v322 ]
  %v328 = icmp slt i64 %v324, 0
  %v329 = select i1 %v328, i64 %v58, i64 0
  %v330 = getelementptr i64, ptr %v57, i64 %v324
  %v331 = getelementptr i64, ptr %v330, i64 %v329
  %v332 = load i64, ptr %v331, align 8
  %v333 = mul i64 %v334, %v50
  %v335 = getelementptr i64, ptr %v48, i64 %v333
  store i64 %v336, ptr %v335, align 8
  %v337 = getelementptr i8, ptr %v335, i64 8
  store i64 %v332, ptr %v337, align 8
  %v338 = getelementptr i8, ptr %v335, i64 16
  store i64 %v327, ptr %v338, align 8
  %v339 = getelementptr i8, ptr %v335, i64 24
  store i64 %v326, ptr %v339, align 8
  %v340 = icmp eq i64 %v35, %v341
  br i1 %v340, label %v62, label %v63
v63:
  %v334 = phi i64 [ %v341, %v312 ], [ 0, %v60 ]
  %v341 = add nuw nsw i64 %v334, 1
  %v86 = getelementptr i64, ptr %v34, i64 %v334
  %v325 = load i64, ptr %v86, align 8
  %v342 = icmp slt i64 %v325, 0
  %v343 = select i1 %v342, i64 %v58, i64 0
  %v344 = getelementptr i64, ptr %v57, i64 %v325
  %v345 = getelementptr i64, ptr %v344, i64 %v343
  %v336 = load i64, ptr %v345, align 8
  %v346 = getelementptr i64, ptr %v27, i64 %v334
  %v72 = load i64, ptr %v346, align 8
  %v347 = getelementptr i8, ptr %v346, i64 8
  %v348 = load i64, ptr %v347, align 8
  %v75 = sub i64 %v348, %v72
  %v349 = icmp slt i64 %v75, 1
  br i1 %v349, label %v312, label %v64
}
declare i64 @llvm.smin.i64(i64, i64) #1
declare i64 @llvm.smax.i64(i64, i64) #1
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
!0 = !{!1, !3, !5}
!1 = distinct !{!1, !2, !"_ZN8fuseflow7formats12example_wire7_varintB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!2 = distinct !{!2, !"_ZN8fuseflow7formats12example_wire7_varintB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!3 = distinct !{!3, !4, !"_ZN8fuseflow7formats12example_wire6_fieldB2v6B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!4 = distinct !{!4, !"_ZN8fuseflow7formats12example_wire6_fieldB2v6B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!5 = distinct !{!5, !6, !"_ZN8fuseflow7formats12example_wire14_count_featureB3v17B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExxx: %v0"}
!6 = distinct !{!6, !"_ZN8fuseflow7formats12example_wire14_count_featureB3v17B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExxx"}
!7 = !{!8, !3, !5}
!8 = distinct !{!8, !9, !"_ZN8fuseflow7formats12example_wire7_varintB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!9 = distinct !{!9, !"_ZN8fuseflow7formats12example_wire7_varintB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!10 = !{!11, !13, !15, !5}
!11 = distinct !{!11, !12, !"_ZN8fuseflow7formats12example_wire7_varintB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!12 = distinct !{!12, !"_ZN8fuseflow7formats12example_wire7_varintB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!13 = distinct !{!13, !14, !"_ZN8fuseflow7formats12example_wire6_fieldB2v6B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!14 = distinct !{!14, !"_ZN8fuseflow7formats12example_wire6_fieldB2v6B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!15 = distinct !{!15, !16, !"_ZN8fuseflow7formats12example_wire11_count_listB3v18B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExxx: %v0"}
!16 = distinct !{!16, !"_ZN8fuseflow7formats12example_wire11_count_listB3v18B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExxx"}
!17 = !{!18, !13, !15, !5}
!18 = distinct !{!18, !19, !"_ZN8fuseflow7formats12example_wire7_varintB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!19 = distinct !{!19, !"_ZN8fuseflow7formats12example_wire7_varintB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!20 = !{!15, !5}
