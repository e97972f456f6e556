; Written by tools/compile_loops.py, from source with the digest 190996b647782b17a2816f341a83472bcae147e88573b174b7068113eefcb185
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr readonly captures(none) %v13, i64 %v14, i64 %v15, i64 %v16, ptr readnone captures(none) %v17, ptr readnone captures(none) %v18, i64 %v19, i64 %v20, ptr readonly captures(none) %v21, i64 %v22, i64 %v23, ptr readnone captures(none) %v24, ptr readnone captures(none) %v25, i64 %v26, i64 %v27, ptr %v28, i64 %v29, i64 %v30, ptr readnone captures(none) %v31, ptr readnone captures(none) %v32, i64 %v33, i64 %v34, ptr readonly captures(none) %v35, i64 %v36, i64 %v37, ptr readnone captures(none) %v38, ptr readnone captures(none) %v39, i64 %v40, i64 %v41, ptr writeonly captures(none) %v42, i64 %v43, i64 %v44, i64 %v45, i64 %v46, ptr readnone captures(none) %v47, ptr readnone captures(none) %v48, i64 %v49, i64 %v50, ptr writeonly captures(none) %v51, i64 %v52, i64 %v53, i64 %v54, i64 %v55) local_unnamed_addr {
v56:
  %v57 = icmp sgt i64 %v14, 1
  br i1 %v57, label %v58, label %v59
v58:
  %v60 = icmp slt i64 %v43, 1
  %v61 = add nsw i64 %v22, -1
  %v62 = ptrtoint ptr %v6 to i64
  %v63 = ptrtoint ptr %v28 to i64
  %v64 = add nsw i64 %v14, -2
  br label %v65
v66:
  %v67 = getelementptr i64, ptr %v13, i64 %v68
  %v69 = load i64, ptr %v67, align 8
  %v70 = getelementptr i8, ptr %v67, i64 8
  %v71 = load i64, ptr %v70, align 8
  %v72 = icmp slt i64 %v69, %v71
  br i1 %v72, label %v73, label %v74
v73:
  %v75 = getelementptr i64, ptr %v42, i64 %v68
  %v76 = getelementptr i64, ptr %v51, i64 %v68
  br label %v77
v77:
  %v78 = phi i64 [ %v79, %v80 ], [ %v71, %v73 ]
  %v81 = phi i64 [ %v82, %v80 ], [ %v69, %v73 ]
  %v83 = icmp slt i64 %v81, %v78
  br i1 %v83, label %v84, label %v59
v84:
  %v85 = phi i64 [ %v86, %v87 ], [ %v81, %v77 ]
  %v88 = phi i64 [ %v89, %v87 ], [ 0, %v77 ]
  %v90 = phi i64 [ %v91, %v87 ], [ 0, %v77 ]
  %v92 = getelementptr i8, ptr %v6, i64 %v85
  %v93 = load i8, ptr %v92, align 1, !noalias !0
  %v94 = and i8 %v93, 127
  %v95 = zext nneg i8 %v94 to i64
  %v96 = shl i64 %v95, %v88
  %v91 = or i64 %v96, %v90
  %v86 = add nsw i64 %v85, 1
  %v97 = icmp sgt i8 %v93, -1
  br i1 %v97, label %v98, label %v87
v87:
  %v89 = add nuw nsw i64 %v88, 7
  %v99 = icmp slt i64 %v86, %v78
  %v100 = icmp samesign ult i64 %v88, 57
  %v101 = select i1 %v99, i1 %v100, i1 false
  br i1 %v101, label %v84, label %v59
v98:
  %v102 = icmp sgt i64 %v85, -2
  %v103 = add i64 %v91, -8
  %v104 = icmp ult i64 %v103, 4294967288
  %v105 = select i1 %v102, i1 %v104, i1 false
  br i1 %v105, label %v106, label %v59
v106:
  %v107 = and i64 %v91, 7
  %v108 = icmp eq i64 %v107, 1
  %v109 = select i1 %v108, i64 8, i64 -1
  %v110 = icmp eq i64 %v107, 5
  %v111 = select i1 %v110, i64 4, i64 %v109
  %v112 = icmp eq i64 %v107, 2
  switch i64 %v107, label %v113 [
    i64 2, label %v114
    i64 0, label %v114
  ]
v114:
  %v115 = icmp slt i64 %v86, %v78
  br i1 %v115, label %v116, label %v59
v116:
  %v117 = phi i64 [ %v118, %v119 ], [ %v86, %v114 ]
  %v120 = phi i64 [ %v121, %v119 ], [ 0, %v114 ]
  %v122 = phi i64 [ %v123, %v119 ], [ 0, %v114 ]
  %v124 = getelementptr i8, ptr %v6, i64 %v117
  %v125 = load i8, ptr %v124, align 1, !noalias !5
  %v126 = and i8 %v125, 127
  %v127 = zext nneg i8 %v126 to i64
  %v128 = shl i64 %v127, %v120
  %v123 = or i64 %v128, %v122
  %v118 = add nsw i64 %v117, 1
  %v129 = icmp sgt i8 %v125, -1
  br i1 %v129, label %v130, label %v119
v119:
  %v121 = add nuw nsw i64 %v120, 7
  %v131 = icmp slt i64 %v118, %v78
  %v132 = icmp samesign ult i64 %v120, 57
  %v133 = select i1 %v131, i1 %v132, i1 false
  br i1 %v133, label %v116, label %v59
v130:
  %v134 = icmp slt i64 %v117, -1
  br i1 %v134, label %v59, label %v135
v135:
  %v136 = sub i64 %v117, %v85
  %v137 = select i1 %v112, i64 %v123, i64 %v136
  %v138 = select i1 %v112, i64 %v118, i64 %v86
  br label %v113
v113:
  %v139 = phi i64 [ %v138, %v135 ], [ %v86, %v106 ]
  %v140 = phi i64 [ %v137, %v135 ], [ %v111, %v106 ]
  %v141 = icmp slt i64 %v140, 0
  %v142 = sub nsw i64 %v78, %v139
  %v143 = icmp sgt i64 %v140, %v142
  %v144 = select i1 %v141, i1 true, i1 %v143
  %v82 = add nuw nsw i64 %v140, %v139
  %v145 = icmp eq i64 %v91, 0
  %v146 = select i1 %v144, i1 true, i1 %v145
  br i1 %v146, label %v59, label %v147
v59:
  %v148 = phi i64 [ %v68, %v149 ], [ %v68, %v150 ], [ %v68, %v98 ], [ %v68, %v151 ], [ %v68, %v152 ], [ %v68, %v87 ], [ %v68, %v119 ], [ -1, %v56 ], [ %v68, %v153 ], [ %v68, %v154 ], [ %v68, %v155 ], [ %v68, %v156 ], [ %v68, %v157 ], [ %v68, %v158 ], [ %v68, %v159 ], [ %v68, %v160 ], [ %v68, %v161 ], [ %v68, %v162 ], [ %v68, %v163 ], [ %v68, %v164 ], [ %v68, %v165 ], [ %v68, %v166 ], [ %v68, %v113 ], [ %v68, %v130 ], [ %v68, %v114 ], [ %v68, %v77 ], [ -1, %v74 ]
  store i64 %v148, ptr %v0, align 8
  ret i32 0
v147:
  %v167 = icmp eq i64 %v91, %v16
  %v168 = icmp ne i64 %v140, 0
  %v169 = and i1 %v167, %v168
  br i1 %v169, label %v164, label %v80
v164:
  %v170 = phi i64 [ %v171, %v172 ], [ %v139, %v147 ]
  %v173 = icmp slt i64 %v170, %v82
  br i1 %v173, label %v174, label %v59
v174:
  %v175 = phi i64 [ %v176, %v153 ], [ %v170, %v164 ]
  %v177 = phi i64 [ %v178, %v153 ], [ 0, %v164 ]
  %v179 = phi i64 [ %v180, %v153 ], [ 0, %v164 ]
  %v181 = getelementptr i8, ptr %v6, i64 %v175
  %v182 = load i8, ptr %v181, align 1, !noalias !8
  %v183 = and i8 %v182, 127
  %v184 = zext nneg i8 %v183 to i64
  %v185 = shl i64 %v184, %v177
  %v180 = or i64 %v185, %v179
  %v176 = add nsw i64 %v175, 1
  %v186 = icmp sgt i8 %v182, -1
  br i1 %v186, label %v165, label %v153
v153:
  %v178 = add nuw nsw i64 %v177, 7
  %v187 = icmp slt i64 %v176, %v82
  %v188 = icmp samesign ult i64 %v177, 57
  %v189 = select i1 %v187, i1 %v188, i1 false
  br i1 %v189, label %v174, label %v59
v165:
  %v190 = icmp sgt i64 %v175, -2
  %v191 = add i64 %v180, -8
  %v192 = icmp ult i64 %v191, 4294967288
  %v193 = select i1 %v190, i1 %v192, i1 false
  br i1 %v193, label %v194, label %v59
v194:
  %v195 = and i64 %v180, 7
  %v196 = icmp eq i64 %v195, 1
  %v197 = select i1 %v196, i64 8, i64 -1
  %v198 = icmp eq i64 %v195, 5
  %v199 = select i1 %v198, i64 4, i64 %v197
  %v200 = icmp eq i64 %v195, 2
  switch i64 %v195, label %v161 [
    i64 2, label %v163
    i64 0, label %v163
  ]
v163:
  %v201 = icmp slt i64 %v176, %v82
  br i1 %v201, label %v202, label %v59
v202:
  %v203 = phi i64 [ %v204, %v151 ], [ %v176, %v163 ]
  %v205 = phi i64 [ %v206, %v151 ], [ 0, %v163 ]
  %v207 = phi i64 [ %v208, %v151 ], [ 0, %v163 ]
  %v209 = getelementptr i8, ptr %v6, i64 %v203
  %v210 = load i8, ptr %v209, align 1, !noalias !13
  %v211 = and i8 %v210, 127
  %v212 = zext nneg i8 %v211 to i64
  %v213 = shl i64 %v212, %v205
  %v208 = or i64 %v213, %v207
  %v204 = add nsw i64 %v203, 1
  %v214 = icmp sgt i8 %v210, -1
  br i1 %v214, label %v162, label %v151
v151:
  %v206 = add nuw nsw i64 %v205, 7
  %v215 = icmp slt i64 %v204, %v82
  %v216 = icmp samesign ult i64 %v205, 57
  %v217 = select i1 %v215, i1 %v216, i1 false
  br i1 %v217, label %v202, label %v59
v162:
  %v218 = icmp slt i64 %v203, -1
  br i1 %v218, label %v59, label %v219
v219:
  %v220 = sub i64 %v203, %v175
  %v221 = select i1 %v200, i64 %v208, i64 %v220
  %v222 = select i1 %v200, i64 %v204, i64 %v176
  br label %v161
v161:
  %v223 = phi i64 [ %v222, %v219 ], [ %v176, %v194 ]
  %v224 = phi i64 [ %v221, %v219 ], [ %v199, %v194 ]
  %v225 = icmp slt i64 %v224, 0
  %v226 = sub nsw i64 %v82, %v223
  %v227 = icmp sgt i64 %v224, %v226
  %v228 = select i1 %v225, i1 true, i1 %v227
  %v171 = add nuw nsw i64 %v224, %v223
  br i1 %v228, label %v59, label %v166
v166:
  %v229 = trunc nuw i64 %v180 to i32
  switch i32 %v229, label %v172 [
    i32 0, label %v59
    i32 10, label %v230
  ]
v230:
  %v231 = icmp eq i64 %v224, 0
  br i1 %v231, label %v149, label %v152
v152:
  %v232 = phi i64 [ %v233, %v234 ], [ %v223, %v230 ]
  %v235 = phi i64 [ %v236, %v234 ], [ %v223, %v230 ]
  %v237 = phi i64 [ %v238, %v234 ], [ %v223, %v230 ]
  %v239 = phi i64 [ %v240, %v234 ], [ %v223, %v230 ]
  %v241 = phi i64 [ %v242, %v234 ], [ %v223, %v230 ]
  %v243 = icmp slt i64 %v232, %v171
  br i1 %v243, label %v244, label %v59
v244:
  %v245 = phi i64 [ %v246, %v150 ], [ %v232, %v152 ]
  %v247 = phi i64 [ %v248, %v150 ], [ 0, %v152 ]
  %v249 = phi i64 [ %v250, %v150 ], [ 0, %v152 ]
  %v251 = getelementptr i8, ptr %v6, i64 %v245
  %v252 = load i8, ptr %v251, align 1, !noalias !16
  %v253 = and i8 %v252, 127
  %v254 = zext nneg i8 %v253 to i64
  %v255 = shl i64 %v254, %v247
  %v250 = or i64 %v255, %v249
  %v246 = add nsw i64 %v245, 1
  %v256 = icmp sgt i8 %v252, -1
  br i1 %v256, label %v155, label %v150
v150:
  %v248 = add nuw nsw i64 %v247, 7
  %v257 = icmp slt i64 %v246, %v171
  %v258 = icmp samesign ult i64 %v247, 57
  %v259 = select i1 %v257, i1 %v258, i1 false
  br i1 %v259, label %v244, label %v59
v155:
  %v260 = icmp sgt i64 %v245, -2
  %v261 = add i64 %v250, -8
  %v262 = icmp ult i64 %v261, 4294967288
  %v263 = select i1 %v260, i1 %v262, i1 false
  br i1 %v263, label %v264, label %v59
v264:
  %v265 = and i64 %v250, 7
  %v266 = icmp eq i64 %v265, 1
  %v267 = select i1 %v266, i64 8, i64 -1
  %v268 = icmp eq i64 %v265, 5
  %v269 = select i1 %v268, i64 4, i64 %v267
  %v270 = icmp eq i64 %v265, 2
  switch i64 %v265, label %v158 [
    i64 2, label %v156
    i64 0, label %v156
  ]
v156:
  %v271 = icmp slt i64 %v246, %v171
  br i1 %v271, label %v272, label %v59
v272:
  %v273 = phi i64 [ %v274, %v154 ], [ %v246, %v156 ]
  %v275 = phi i64 [ %v276, %v154 ], [ 0, %v156 ]
  %v277 = phi i64 [ %v278, %v154 ], [ 0, %v156 ]
  %v279 = getelementptr i8, ptr %v6, i64 %v273
  %v280 = load i8, ptr %v279, align 1, !noalias !23
  %v281 = and i8 %v280, 127
  %v282 = zext nneg i8 %v281 to i64
  %v283 = shl i64 %v282, %v275
  %v278 = or i64 %v283, %v277
  %v274 = add nsw i64 %v273, 1
  %v284 = icmp sgt i8 %v280, -1
  br i1 %v284, label %v157, label %v154
v154:
  %v276 = add nuw nsw i64 %v275, 7
  %v285 = icmp slt i64 %v274, %v171
  %v286 = icmp samesign ult i64 %v275, 57
  %v287 = select i1 %v285, i1 %v286, i1 false
  br i1 %v287, label %v272, label %v59
v157:
  %v288 = icmp slt i64 %v273, -1
  br i1 %v288, label %v59, label %v289
v289:
  %v290 = sub i64 %v273, %v245
  %v291 = select i1 %v270, i64 %v278, i64 %v290
  %v292 = select i1 %v270, i64 %v274, i64 %v246
  br label %v158
v158:
  %v293 = phi i64 [ %v292, %v289 ], [ %v246, %v264 ]
  %v294 = phi i64 [ %v291, %v289 ], [ %v269, %v264 ]
  %v295 = icmp slt i64 %v294, 0
  %v296 = sub nsw i64 %v171, %v293
  %v297 = icmp sgt i64 %v294, %v296
  %v298 = select i1 %v295, i1 true, i1 %v297
  %v233 = add nuw nsw i64 %v294, %v293
  br i1 %v298, label %v59, label %v159
v159:
  %v299 = trunc nuw i64 %v250 to i32
  switch i32 %v299, label %v59 [
    i32 10, label %v234
    i32 18, label %v160
  ]
v160:
  %v300 = icmp eq i64 %v239, %v241
  br i1 %v300, label %v234, label %v59
v234:
  %v240 = phi i64 [ %v239, %v159 ], [ %v293, %v160 ]
  %v242 = phi i64 [ %v241, %v159 ], [ %v233, %v160 ]
  %v238 = phi i64 [ %v233, %v159 ], [ %v237, %v160 ]
  %v236 = phi i64 [ %v293, %v159 ], [ %v235, %v160 ]
  %v301 = icmp slt i64 %v233, %v171
  br i1 %v301, label %v152, label %v149
v149:
  %v302 = phi i64 [ %v223, %v230 ], [ %v238, %v234 ]
  %v303 = phi i64 [ %v223, %v230 ], [ %v240, %v234 ]
  %v304 = phi i64 [ %v223, %v230 ], [ %v242, %v234 ]
  %v305 = phi i64 [ %v223, %v230 ], [ %v236, %v234 ]
  %v306 = icmp slt i64 %v305, 0
  br i1 %v306, label %v59, label %v307
v307:
  %v308 = sub nsw i64 %v302, %v305
  %v309 = mul i64 %v308, -4132994306676758123
  %v310 = add nuw nsw i64 %v305, 8
  %v311 = icmp sgt i64 %v310, %v302
  br i1 %v311, label %v312, label %v313
v313:
  %v314 = phi i64 [ %v315, %v316 ], [ %v305, %v307 ]
  %v317 = phi i64 [ %v318, %v316 ], [ %v309, %v307 ]
  %v319 = getelementptr i8, ptr %v6, i64 %v314
  br label %v320
v320:
  %v321 = phi i64 [ 0, %v313 ], [ %v322, %v320 ]
  %v323 = phi i64 [ 0, %v313 ], [ %v324, %v320 ]
  %v324 = add nuw nsw i64 %v323, 1
  %v325 = getelementptr i8, ptr %v319, i64 %v323
  %v326 = load i8, ptr %v325, align 1, !noalias !26
  %v327 = zext i8 %v326 to i64
  %v328 = shl nsw i64 %v323, 3
  %v329 = shl i64 %v327, %v328
  %v322 = or i64 %v329, %v321
  %v330 = icmp eq i64 %v324, 8
  br i1 %v330, label %v316, label %v320
v316:
  %v315 = add nuw nsw i64 %v314, 8
  %v331 = mul i64 %v322, -4132994306676758123
  %v332 = lshr i64 %v331, 47
  %v333 = xor i64 %v332, %v331
  %v334 = mul i64 %v333, -4132994306676758123
  %v335 = xor i64 %v334, %v317
  %v318 = mul i64 %v335, -4132994306676758123
  %v336 = add nuw nsw i64 %v314, 16
  %v337 = icmp sgt i64 %v336, %v302
  br i1 %v337, label %v312, label %v313
v312:
  %v338 = phi i64 [ %v305, %v307 ], [ %v315, %v316 ]
  %v339 = phi i64 [ %v309, %v307 ], [ %v318, %v316 ]
  %v340 = icmp slt i64 %v338, %v302
  br i1 %v340, label %v341, label %v342
v341:
  %v343 = sub nsw i64 %v302, %v338
  %v344 = getelementptr i8, ptr %v6, i64 %v338
  br label %v345
v345:
  %v346 = phi i64 [ 0, %v341 ], [ %v347, %v345 ]
  %v348 = phi i64 [ 0, %v341 ], [ %v349, %v345 ]
  %v349 = add nuw nsw i64 %v348, 1
  %v350 = getelementptr i8, ptr %v344, i64 %v348
  %v351 = load i8, ptr %v350, align 1, !noalias !35
  %v352 = zext i8 %v351 to i64
  %v353 = shl nsw i64 %v348, 3
  %v354 = shl i64 %v352, %v353
  %v347 = or i64 %v354, %v346
  %v355 = icmp eq i64 %v349, %v343
  br i1 %v355, label %v356, label %v345
v356:
  %v357 = xor i64 %v347, %v339
  %v358 = mul i64 %v357, -4132994306676758123
  br label %v342
v342:
  %v359 = phi i64 [ %v358, %v356 ], [ %v339, %v312 ]
  %v360 = lshr i64 %v359, 47
  %v361 = xor i64 %v360, %v359
  %v362 = mul i64 %v361, -4132994306676758123
  %v363 = lshr i64 %v362, 32
  %v364 = and i64 %v363, %v61
  %v365 = getelementptr i64, ptr %v21, i64 %v364
  %v366 = load i64, ptr %v365, align 8, !noalias !38
  %v367 = icmp eq i64 %v366, 0
  br i1 %v367, label %v172, label %v368
v368:
  %v369 = add nsw i64 %v305, %v62
  br label %v370
v370:
  %v371 = phi i64 [ %v372, %v373 ], [ %v364, %v368 ]
  %v374 = icmp slt i64 %v371, 0
  %v375 = select i1 %v374, i64 %v22, i64 0
  %v376 = getelementptr i64, ptr %v21, i64 %v371
  %v377 = getelementptr i64, ptr %v376, i64 %v375
  %v378 = load i64, ptr %v377, align 8, !noalias !38
  %v379 = and i64 %v378, 4294967295
  %v380 = add nsw i64 %v379, -1
  %v381 = lshr i64 %v378, 32
  %v382 = icmp eq i64 %v381, %v363
  br i1 %v382, label %v383, label %v373
v383:
  %v384 = getelementptr i64, ptr %v35, i64 %v379
  %v385 = load i64, ptr %v384, align 8, !noalias !38
  %v386 = icmp eq i64 %v379, 0
  %v387 = select i1 %v386, i64 %v36, i64 0
  %v388 = getelementptr i64, ptr %v35, i64 %v380
  %v389 = getelementptr i64, ptr %v388, i64 %v387
  %v390 = load i64, ptr %v389, align 8, !noalias !38
  %v391 = sub nsw i64 %v385, %v390
  %v392 = icmp eq i64 %v391, %v308
  br i1 %v392, label %v393, label %v373
v393:
  %v394 = add nsw i64 %v390, %v63
  %v395 = tail call i32 @memcmp(i64 %v369, i64 %v394, i64 %v308), !noalias !38
  %v396 = icmp eq i32 %v395, 0
  br i1 %v396, label %v397, label %v373
v373:
  %v398 = add nsw i64 %v371, 1
  %v372 = and i64 %v398, %v61
  %v399 = icmp slt i64 %v372, 0
  %v400 = select i1 %v399, i64 %v22, i64 0
  %v401 = getelementptr i64, ptr %v21, i64 %v372
  %v402 = getelementptr i64, ptr %v401, i64 %v400
  %v403 = load i64, ptr %v402, align 8, !noalias !38
  %v404 = icmp eq i64 %v403, 0
  br i1 %v404, label %v172, label %v370
v397:
  br i1 %v386, label %v172, label %v405
v405:
  %v406 = mul i64 %v380, %v44
  %v407 = getelementptr i64, ptr %v75, i64 %v406
  store i64 %v303, ptr %v407, align 8
  %v408 = mul i64 %v380, %v53
  %v409 = getelementptr i64, ptr %v76, i64 %v408
  store i64 %v304, ptr %v409, align 8
  br label %v172
v172:
  %v410 = icmp slt i64 %v171, %v82
  br i1 %v410, label %v164, label %v411
v411:
  %v412 = load i64, ptr %v70, align 8
  br label %v80
v80:
  %v79 = phi i64 [ %v412, %v411 ], [ %v78, %v147 ]
  %v413 = icmp slt i64 %v82, %v79
  br i1 %v413, label %v77, label %v74
v74:
  %v414 = icmp eq i64 %v68, %v64
  br i1 %v414, label %v59, label %v65
v65:
  %v68 = phi i64 [ 0, %v58 ], [ %v415, %v74 ]
  %v415 = add nuw nsw i64 %v68, 1
  br i1 %v60, label %v66, label %v416
v416:
  %v417 = getelementptr i64, ptr %v51, i64 %v68
  %v418 = getelementptr i64, ptr %v42, i64 %v68
  br label %v419
v419:
  %v420 = phi i64 [ 0, %v416 ], [ %v421, %v419 ]
  %v421 = add nuw nsw i64 %v420, 1
  %v422 = mul i64 %v420, %v44
  %v423 = getelementptr i64, ptr %v418, i64 %v422
  store i64 -1, ptr %v423, align 8
  %v424 = mul i64 %v420, %v53
  %v425 = getelementptr i64, ptr %v417, i64 %v424
  store i64 -1, ptr %v425, align 8
  %v426 = icmp eq i64 %v43, %v421
  br i1 %v426, label %v66, label %v419
}
declare i32 @memcmp(i64, i64, i64) local_unnamed_addr
!0 = !{!1, !3}
!1 = distinct !{!1, !2, !"_ZN8fuseflow7formats12example_wire7_varintB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!2 = distinct !{!2, !"_ZN8fuseflow7formats12example_wire7_varintB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!3 = distinct !{!3, !4, !"_ZN8fuseflow7formats12example_wire6_fieldB2v2B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!4 = distinct !{!4, !"_ZN8fuseflow7formats12example_wire6_fieldB2v2B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!5 = !{!6, !3}
!6 = distinct !{!6, !7, !"_ZN8fuseflow7formats12example_wire7_varintB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!7 = distinct !{!7, !"_ZN8fuseflow7formats12example_wire7_varintB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!8 = !{!9, !11}
!9 = distinct !{!9, !10, !"_ZN8fuseflow7formats12example_wire7_varintB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!10 = distinct !{!10, !"_ZN8fuseflow7formats12example_wire7_varintB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!11 = distinct !{!11, !12, !"_ZN8fuseflow7formats12example_wire6_fieldB2v2B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!12 = distinct !{!12, !"_ZN8fuseflow7formats12example_wire6_fieldB2v2B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!13 = !{!14, !11}
!14 = distinct !{!14, !15, !"_ZN8fuseflow7formats12example_wire7_varintB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!15 = distinct !{!15, !"_ZN8fuseflow7formats12example_wire7_varintB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!16 = !{!17, !19, !21}
!17 = distinct !{!17, !18, !"_ZN8fuseflow7formats12example_wire7_varintB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!18 = distinct !{!18, !"_ZN8fuseflow7formats12example_wire7_varintB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!19 = distinct !{!19, !20, !"_ZN8fuseflow7formats12example_wire6_fieldB2v2B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!20 = distinct !{!20, !"_ZN8fuseflow7formats12example_wire6_fieldB2v2B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!21 = distinct !{!21, !22, !"_ZN8fuseflow7formats12example_wire6_entryB2v4B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!22 = distinct !{!22, !"_ZN8fuseflow7formats12example_wire6_entryB2v4B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!23 = !{!24, !19, !21}
!24 = distinct !{!24, !25, !"_ZN8fuseflow7formats12example_wire7_varintB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!25 = distinct !{!25, !"_ZN8fuseflow7formats12example_wire7_varintB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!26 = !{!27, !29, !31, !33}
!27 = distinct !{!27, !28, !"_ZN8fuseflow6native12string_index7word_atB2v8B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!28 = distinct !{!28, !"_ZN8fuseflow6native12string_index7word_atB2v8B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!29 = distinct !{!29, !30, !"_ZN8fuseflow6native12string_index6murmurB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExxy: %v0"}
!30 = distinct !{!30, !"_ZN8fuseflow6native12string_index6murmurB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExxy"}
!31 = distinct !{!31, !32, !"_ZN8fuseflow6native12string_index6_probeB2v6B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx5ArrayIxLi1E1C8readonly7alignedE5ArrayIhLi1E1C8readonly7alignedE5ArrayIxLi1E1C8readonly7alignedE: %v0"}
!32 = distinct !{!32, !"_ZN8fuseflow6native12string_index6_probeB2v6B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx5ArrayIxLi1E1C8readonly7alignedE5ArrayIhLi1E1C8readonly7alignedE5ArrayIxLi1E1C8readonly7alignedE"}
!33 = distinct !{!33, !34, !"_ZN8fuseflow6native12string_index9number_ofB2v5B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx5ArrayIxLi1E1C8readonly7alignedE5ArrayIhLi1E1C8readonly7alignedE5ArrayIxLi1E1C8readonly7alignedE: %v0"}
!34 = distinct !{!34, !"_ZN8fuseflow6native12string_index9number_ofB2v5B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx5ArrayIxLi1E1C8readonly7alignedE5ArrayIhLi1E1C8readonly7alignedE5ArrayIxLi1E1C8readonly7alignedE"}
!35 = !{!36, !29, !31, !33}
!36 = distinct !{!36, !37, !"_ZN8fuseflow6native12string_index7word_atB2v8B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!37 = distinct !{!37, !"_ZN8fuseflow6native12string_index7word_atB2v8B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!38 = !{!31, !33}
