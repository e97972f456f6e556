; Written by tools/compile_loops.py, from source with the digest 49a8ca3d5c52719f898e948645448c64507af050a07ee42b99aea4f0402552e6
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, i64 %v9, i64 %v10, i64 %v11, i64 %v12, ptr readnone captures(none) %v13, ptr readnone captures(none) %v14, i64 %v15, i64 %v16, ptr readonly captures(none) %v17, i64 %v18, i64 %v19, ptr readnone captures(none) %v20, ptr readnone captures(none) %v21, i64 %v22, i64 %v23, ptr readonly captures(none) %v24, i64 %v25, i64 %v26, ptr readnone captures(none) %v27, ptr readnone captures(none) %v28, i64 %v29, i64 %v30, ptr readonly captures(none) %v31, i64 %v32, i64 %v33, i8 %v34, ptr readnone captures(none) %v35, ptr readnone captures(none) %v36, i64 %v37, i64 %v38, ptr writeonly captures(none) %v39, i64 %v40, i64 %v41, ptr readnone captures(none) %v42, ptr readnone captures(none) %v43, i64 %v44, i64 %v45, ptr captures(none) %v46, i64 %v47, i64 %v48, i64 %v49, i64 %v50, i64 %v51, i64 %v52, ptr readnone captures(none) %v53, ptr readnone captures(none) %v54, i64 %v55, i64 %v56, ptr captures(none) %v57, i64 %v58, i64 %v59, i64 %v60, i64 %v61, i64 %v62, i64 %v63, ptr readnone captures(none) %v64, ptr readnone captures(none) %v65, i64 %v66, i64 %v67, ptr captures(none) %v68, i64 %v69, i64 %v70, ptr readnone captures(none) %v71, ptr readnone captures(none) %v72, i64 %v73, i64 %v74, ptr captures(none) %v75, i64 %v76, i64 %v77) local_unnamed_addr #0 {
v78:
  %v79 = icmp eq i8 %v34, 0
  %v80 = icmp slt i64 %v32, 1
  br i1 %v80, label %v81, label %v82
v82:
  %v83 = icmp slt i64 %v7, 1
  %v84 = mul i64 %v9, %v8
  %v85 = icmp slt i64 %v69, 1
  %v86 = mul i64 %v60, %v59
  %v87 = getelementptr double, ptr %v57, i64 %v86
  %v88 = add nsw i64 %v9, -1
  %v89 = icmp slt i64 %v76, 1
  %v90 = xor i1 %v79, true
  %v91 = sub i64 0, %v70
  %v92 = mul i64 %v49, %v48
  br label %v93
v93:
  %v94 = phi i64 [ 0, %v82 ], [ %v95, %v96 ]
  %v95 = add nuw nsw i64 %v94, 1
  %v97 = getelementptr i32, ptr %v31, i64 %v94
  %v98 = load i32, ptr %v97, align 4
  %v99 = getelementptr i64, ptr %v24, i64 %v94
  %v100 = getelementptr i8, ptr %v99, i64 8
  %v101 = load i64, ptr %v100, align 8
  %v102 = load i64, ptr %v99, align 8
  %v103 = sub nsw i64 %v101, %v102
  %v104 = shl nsw i64 %v103, 1
  %v105 = or disjoint i64 %v104, 1
  %v106 = icmp eq i32 %v98, 0
  br i1 %v106, label %v96, label %v107
v107:
  %v108 = sext i32 %v98 to i64
  br i1 %v83, label %v109, label %v110, !prof !0
v111:
  %v112 = load i64, ptr %v99, align 8
  %v113 = lshr i64 %v114, 1
  %v115 = add nsw i64 %v112, %v113
  %v116 = icmp slt i64 %v115, 0
  %v117 = select i1 %v116, i64 %v18, i64 0
  %v118 = getelementptr i32, ptr %v17, i64 %v115
  %v119 = getelementptr i32, ptr %v118, i64 %v117
  %v120 = load i32, ptr %v119, align 4
  %v121 = sext i32 %v120 to i64
  br label %v122
v122:
  %v123 = phi i64 [ %v121, %v111 ], [ %v88, %v124 ]
  %v125 = getelementptr i64, ptr %v126, i64 %v114
  store i64 %v123, ptr %v125, align 8
  %v127 = icmp eq i64 %v128, %v129
  br i1 %v127, label %v130, label %v124
v130:
  br i1 %v89, label %v131, label %v132, !prof !0
v133:
  %v134 = icmp eq i64 %v135, %v136
  br i1 %v134, label %v137, label %v138
v139:
  %v140 = icmp slt i64 %v141, 3
  %v142 = select i1 %v140, double 0.000000e+00, double 0xFFF0000000000000
  br label %v143
v144:
  %v145 = icmp sgt i64 %v141, %v146
  br i1 %v145, label %v147, label %v143
v147:
  %v148 = select i1 %v90, i1 true, i1 %v149
  %v150 = select i1 %v149, i1 true, i1 %v79
  %v151 = xor i1 %v149, true
  br i1 %v150, label %v152, label %v153
v153:
  %v154 = icmp sgt i64 %v141, 0
  %v155 = select i1 %v154, i64 0, i64 %v156
  %v157 = getelementptr i64, ptr %v126, i64 %v158
  %v159 = getelementptr i64, ptr %v157, i64 %v155
  %v160 = load i64, ptr %v159, align 8, !noalias !1
  %v161 = icmp slt i64 %v141, 3
  %v162 = select i1 %v161, i64 %v156, i64 0
  %v163 = getelementptr i8, ptr %v157, i64 -16
  %v164 = getelementptr i64, ptr %v163, i64 %v162
  %v165 = load i64, ptr %v164, align 8, !noalias !1
  %v166 = icmp ne i64 %v160, %v165
  br label %v152
v152:
  %v167 = phi i1 [ %v151, %v147 ], [ %v166, %v153 ]
  %v168 = icmp ugt i64 %v141, -9223372036854775808
  %v169 = select i1 %v168, i64 %v76, i64 0
  %v170 = getelementptr double, ptr %v75, i64 %v158
  %v171 = getelementptr i8, ptr %v170, i64 8
  %v172 = getelementptr double, ptr %v171, i64 %v169
  %v173 = load double, ptr %v172, align 8, !noalias !1
  br i1 %v148, label %v174, label %v175
v174:
  %v176 = getelementptr i8, ptr %v170, i64 16
  %v177 = load double, ptr %v176, align 8, !noalias !1
  br label %v175
v175:
  %v178 = phi double [ %v177, %v174 ], [ 0xFFF0000000000000, %v152 ]
  br i1 %v167, label %v179, label %v180
v179:
  %v181 = icmp sgt i64 %v141, 0
  %v182 = select i1 %v181, i64 0, i64 %v76
  %v183 = getelementptr double, ptr %v170, i64 %v182
  %v184 = load double, ptr %v183, align 8, !noalias !1
  %v185 = fcmp oeq double %v184, 0xFFF0000000000000
  br i1 %v185, label %v180, label %v186
v180:
  %v187 = fcmp oeq double %v173, 0xFFF0000000000000
  %v188 = fcmp oeq double %v178, 0xFFF0000000000000
  %v189 = select i1 %v187, i1 true, i1 %v188
  br i1 %v189, label %v190, label %v191
v190:
  %v192 = select i1 %v187, double %v178, double %v173
  br label %v143
v191:
  %v193 = fcmp ogt double %v173, %v178
  br i1 %v193, label %v194, label %v195
v194:
  %v196 = fsub double %v178, %v173
  %v197 = tail call double @llvm.exp.f64(double %v196)
  %v198 = tail call double @log1p(double %v197)
  %v199 = fadd double %v173, %v198
  br label %v143
v195:
  %v200 = fsub double %v173, %v178
  %v201 = tail call double @llvm.exp.f64(double %v200)
  %v202 = tail call double @log1p(double %v201)
  %v203 = fadd double %v178, %v202
  br label %v143
v186:
  %v204 = fcmp ogt double %v173, %v178
  %v205 = select i1 %v204, double %v178, double %v173
  %v206 = select i1 %v204, double %v173, double %v178
  %v207 = fcmp ogt double %v206, %v184
  %v208 = select i1 %v207, double %v184, double %v206
  %v209 = select i1 %v207, double %v206, double %v184
  %v210 = fsub double %v205, %v209
  %v211 = tail call double @llvm.exp.f64(double %v210)
  %v212 = fadd double %v211, 1.000000e+00
  %v213 = fsub double %v208, %v209
  %v214 = tail call double @llvm.exp.f64(double %v213)
  %v215 = fadd double %v214, %v212
  %v216 = tail call double @llvm.log.f64(double %v215)
  %v217 = fadd double %v209, %v216
  br label %v143
v143:
  %v218 = phi double [ %v142, %v139 ], [ 0xFFF0000000000000, %v144 ], [ %v217, %v186 ], [ %v192, %v190 ], [ %v199, %v194 ], [ %v203, %v195 ]
  %v219 = icmp slt i64 %v141, 1
  %v220 = select i1 %v219, i64 %v60, i64 0
  %v221 = getelementptr double, ptr %v222, i64 %v158
  %v223 = getelementptr double, ptr %v221, i64 %v220
  store double %v218, ptr %v223, align 8, !noalias !1
  %v224 = select i1 %v219, i64 %v156, i64 0
  %v225 = getelementptr i64, ptr %v126, i64 %v158
  %v226 = getelementptr i64, ptr %v225, i64 %v224
  %v227 = load i64, ptr %v226, align 8, !noalias !1
  %v228 = icmp slt i64 %v227, 0
  %v229 = select i1 %v228, i64 %v9, i64 0
  %v230 = add i64 %v229, %v227
  %v231 = mul i64 %v230, %v12
  %v232 = getelementptr i8, ptr %v233, i64 %v231
  %v234 = load double, ptr %v232, align 8, !noalias !1
  %v235 = fadd double %v218, %v234
  %v236 = getelementptr double, ptr %v75, i64 %v158
  %v237 = getelementptr i8, ptr %v236, i64 16
  store double %v235, ptr %v237, align 8, !noalias !1
  %v238 = icmp samesign ugt i64 %v141, 1
  br i1 %v238, label %v239, label %v133
v137:
  %v240 = getelementptr double, ptr %v75, i64 %v156
  %v241 = getelementptr i8, ptr %v240, i64 8
  %v242 = load double, ptr %v241, align 8, !noalias !1
  %v243 = load double, ptr %v240, align 8, !noalias !1
  %v244 = fcmp oeq double %v242, 0xFFF0000000000000
  %v245 = fcmp oeq double %v243, 0xFFF0000000000000
  %v246 = select i1 %v244, i1 true, i1 %v245
  br i1 %v246, label %v247, label %v248
v247:
  %v249 = select i1 %v244, double %v243, double %v242
  br label %v250
v248:
  %v251 = fcmp ogt double %v242, %v243
  br i1 %v251, label %v252, label %v253
v252:
  %v254 = fsub double %v243, %v242
  %v255 = tail call double @llvm.exp.f64(double %v254)
  %v256 = tail call double @log1p(double %v255)
  %v257 = fadd double %v242, %v256
  br label %v250
v253:
  %v258 = fsub double %v242, %v243
  %v259 = tail call double @llvm.exp.f64(double %v258)
  %v260 = tail call double @log1p(double %v259)
  %v261 = fadd double %v243, %v260
  br label %v250
v131:
  %v262 = icmp slt i64 %v135, 1
  br i1 %v262, label %v137, label %v263
v263:
  %v264 = icmp slt i64 %v265, 1
  br label %v138
v132:
  %v266 = phi i64 [ %v267, %v132 ], [ 0, %v130 ]
  %v268 = getelementptr double, ptr %v75, i64 %v266
  store double 0xFFF0000000000000, ptr %v268, align 8, !noalias !1
  %v267 = add nuw nsw i64 %v266, 1
  %v269 = icmp eq i64 %v267, %v76
  br i1 %v269, label %v131, label %v132, !prof !4
v138:
  %v270 = phi i64 [ 0, %v263 ], [ %v136, %v133 ]
  %v136 = add nuw nsw i64 %v270, 1
  br i1 %v264, label %v133, label %v271
v271:
  %v272 = icmp eq i64 %v270, 0
  %v273 = sub nsw i64 %v270, %v274
  %v275 = shl i64 %v273, 1
  %v146 = add i64 %v275, %v156
  %v276 = mul i64 %v270, %v60
  %v222 = getelementptr double, ptr %v57, i64 %v276
  %v277 = mul i64 %v270, %v10
  %v233 = getelementptr i8, ptr %v278, i64 %v277
  br label %v239
v239:
  %v141 = phi i64 [ %v156, %v271 ], [ %v158, %v143 ]
  %v158 = add nsw i64 %v141, -1
  %v279 = and i64 %v158, 1
  %v149 = icmp eq i64 %v279, 0
  br i1 %v272, label %v139, label %v144
v250:
  %v280 = phi double [ %v249, %v247 ], [ %v257, %v252 ], [ %v261, %v253 ]
  %v281 = fneg double %v280
  %v282 = getelementptr double, ptr %v39, i64 %v94
  store double %v281, ptr %v282, align 8
  %v283 = fcmp oeq double %v280, 0xFFF0000000000000
  br i1 %v283, label %v96, label %v284
v285:
  %v286 = icmp eq i64 %v287, %v288
  br i1 %v286, label %v96, label %v289
v81:
  store ptr null, ptr %v0, align 8
  ret i32 0
v96:
  %v290 = icmp eq i64 %v95, %v32
  br i1 %v290, label %v81, label %v93
v291:
  %v292 = phi i64 [ %v7, %v293 ], [ %v294, %v295 ]
  %v135 = sub i64 %v292, %v296
  %v274 = tail call i64 @llvm.smax.i64(i64 %v135, i64 0)
  %v297 = mul i64 %v84, %v296
  %v298 = mul i64 %v94, %v9
  %v299 = getelementptr double, ptr %v6, i64 %v297
  %v278 = getelementptr double, ptr %v299, i64 %v298
  br i1 %v85, label %v300, label %v301, !prof !0
v109:
  br label %v110
v110:
  %v296 = phi i64 [ %v7, %v109 ], [ 0, %v107 ]
  %v302 = icmp slt i32 %v98, 0
  %v303 = select i1 %v302, i64 %v7, i64 0
  %v304 = add i64 %v303, %v108
  %v305 = icmp slt i64 %v304, 0
  br i1 %v305, label %v306, label %v295, !prof !0
v306:
  br label %v295
v295:
  %v294 = phi i64 [ 0, %v306 ], [ %v304, %v110 ]
  %v307 = icmp slt i64 %v304, %v7
  br i1 %v307, label %v291, label %v293, !prof !5
v293:
  br label %v291
v308:
  %v309 = phi i64 [ %v69, %v310 ], [ %v311, %v312 ]
  %v265 = sub i64 %v309, %v313
  %v156 = tail call i64 @llvm.smax.i64(i64 %v265, i64 0)
  %v126 = getelementptr i64, ptr %v68, i64 %v313
  %v129 = select i1 %v314, i64 0, i64 %v105
  %v315 = icmp sgt i64 %v129, 0
  br i1 %v315, label %v124, label %v130
v300:
  br label %v301
v301:
  %v313 = phi i64 [ %v69, %v300 ], [ 0, %v291 ]
  %v314 = icmp slt i64 %v103, 0
  %v316 = select i1 %v314, i64 %v69, i64 0
  %v317 = add i64 %v105, %v316
  %v318 = icmp slt i64 %v317, 0
  br i1 %v318, label %v319, label %v312, !prof !0
v319:
  br label %v312
v312:
  %v311 = phi i64 [ 0, %v319 ], [ %v317, %v301 ]
  %v320 = icmp slt i64 %v317, %v69
  br i1 %v320, label %v308, label %v310, !prof !5
v310:
  br label %v308
v124:
  %v114 = phi i64 [ %v128, %v122 ], [ 0, %v308 ]
  %v128 = add nuw nsw i64 %v114, 1
  %v321 = and i64 %v114, 1
  %v322 = icmp eq i64 %v321, 0
  br i1 %v322, label %v122, label %v111
v284:
  %v323 = add nsw i64 %v274, -1
  %v324 = mul i64 %v323, %v10
  %v325 = getelementptr i8, ptr %v278, i64 %v324
  %v326 = getelementptr i64, ptr %v126, i64 %v156
  %v327 = getelementptr i8, ptr %v326, i64 -8
  br i1 %v89, label %v328, label %v329, !prof !0
v330:
  %v331 = icmp eq i64 %v135, %v332
  br i1 %v331, label %v333, label %v334
v335:
  %v336 = icmp slt i64 %v337, 3
  %v338 = select i1 %v336, double 0.000000e+00, double 0xFFF0000000000000
  br label %v339
v340:
  %v341 = icmp sgt i64 %v337, %v342
  br i1 %v341, label %v343, label %v339
v343:
  %v344 = select i1 %v90, i1 true, i1 %v345
  %v346 = select i1 %v345, i1 true, i1 %v79
  %v347 = xor i1 %v345, true
  br i1 %v346, label %v348, label %v349
v349:
  %v350 = icmp sgt i64 %v337, 0
  %v351 = select i1 %v350, i64 0, i64 %v156
  %v352 = add i64 %v351, %v353
  %v354 = mul i64 %v352, %v91
  %v355 = getelementptr i8, ptr %v327, i64 %v354
  %v356 = load i64, ptr %v355, align 8, !noalias !6
  %v357 = add nsw i64 %v337, -3
  %v358 = icmp slt i64 %v337, 3
  %v359 = select i1 %v358, i64 %v156, i64 0
  %v360 = add i64 %v357, %v359
  %v361 = mul i64 %v360, %v91
  %v362 = getelementptr i8, ptr %v327, i64 %v361
  %v363 = load i64, ptr %v362, align 8, !noalias !6
  %v364 = icmp ne i64 %v356, %v363
  br label %v348
v348:
  %v365 = phi i1 [ %v347, %v343 ], [ %v364, %v349 ]
  %v366 = icmp ugt i64 %v337, -9223372036854775808
  %v367 = select i1 %v366, i64 %v76, i64 0
  %v368 = getelementptr double, ptr %v75, i64 %v353
  %v369 = getelementptr i8, ptr %v368, i64 8
  %v370 = getelementptr double, ptr %v369, i64 %v367
  %v371 = load double, ptr %v370, align 8, !noalias !6
  br i1 %v344, label %v372, label %v373
v372:
  %v374 = getelementptr i8, ptr %v368, i64 16
  %v375 = load double, ptr %v374, align 8, !noalias !6
  br label %v373
v373:
  %v376 = phi double [ %v375, %v372 ], [ 0xFFF0000000000000, %v348 ]
  br i1 %v365, label %v377, label %v378
v377:
  %v379 = icmp sgt i64 %v337, 0
  %v380 = select i1 %v379, i64 0, i64 %v76
  %v381 = getelementptr double, ptr %v368, i64 %v380
  %v382 = load double, ptr %v381, align 8, !noalias !6
  %v383 = fcmp oeq double %v382, 0xFFF0000000000000
  br i1 %v383, label %v378, label %v384
v378:
  %v385 = fcmp oeq double %v371, 0xFFF0000000000000
  %v386 = fcmp oeq double %v376, 0xFFF0000000000000
  %v387 = select i1 %v385, i1 true, i1 %v386
  br i1 %v387, label %v388, label %v389
v388:
  %v390 = select i1 %v385, double %v376, double %v371
  br label %v339
v389:
  %v391 = fcmp ogt double %v371, %v376
  br i1 %v391, label %v392, label %v393
v392:
  %v394 = fsub double %v376, %v371
  %v395 = tail call double @llvm.exp.f64(double %v394)
  %v396 = tail call double @log1p(double %v395)
  %v397 = fadd double %v371, %v396
  br label %v339
v393:
  %v398 = fsub double %v371, %v376
  %v399 = tail call double @llvm.exp.f64(double %v398)
  %v400 = tail call double @log1p(double %v399)
  %v401 = fadd double %v376, %v400
  br label %v339
v384:
  %v402 = fcmp ogt double %v371, %v376
  %v403 = select i1 %v402, double %v376, double %v371
  %v404 = select i1 %v402, double %v371, double %v376
  %v405 = fcmp ogt double %v404, %v382
  %v406 = select i1 %v405, double %v382, double %v404
  %v407 = select i1 %v405, double %v404, double %v382
  %v408 = fsub double %v403, %v407
  %v409 = tail call double @llvm.exp.f64(double %v408)
  %v410 = fadd double %v409, 1.000000e+00
  %v411 = fsub double %v406, %v407
  %v412 = tail call double @llvm.exp.f64(double %v411)
  %v413 = fadd double %v412, %v410
  %v414 = tail call double @llvm.log.f64(double %v413)
  %v415 = fadd double %v407, %v414
  br label %v339
v339:
  %v416 = phi double [ %v338, %v335 ], [ 0xFFF0000000000000, %v340 ], [ %v415, %v384 ], [ %v390, %v388 ], [ %v397, %v392 ], [ %v401, %v393 ]
  %v417 = icmp slt i64 %v337, 1
  %v418 = select i1 %v417, i64 %v60, i64 0
  %v419 = getelementptr double, ptr %v420, i64 %v353
  %v421 = getelementptr double, ptr %v419, i64 %v418
  store double %v416, ptr %v421, align 8, !noalias !6
  %v422 = select i1 %v417, i64 %v156, i64 0
  %v423 = add i64 %v422, %v353
  %v424 = mul i64 %v423, %v91
  %v425 = getelementptr i8, ptr %v327, i64 %v424
  %v426 = load i64, ptr %v425, align 8, !noalias !6
  %v427 = icmp slt i64 %v426, 0
  %v428 = select i1 %v427, i64 %v9, i64 0
  %v429 = add i64 %v428, %v426
  %v430 = mul i64 %v429, %v12
  %v431 = getelementptr i8, ptr %v432, i64 %v430
  %v433 = load double, ptr %v431, align 8, !noalias !6
  %v434 = fadd double %v416, %v433
  %v435 = getelementptr double, ptr %v75, i64 %v353
  %v436 = getelementptr i8, ptr %v435, i64 16
  store double %v434, ptr %v436, align 8, !noalias !6
  %v437 = icmp samesign ugt i64 %v337, 1
  br i1 %v437, label %v438, label %v330
v333:
  %v439 = tail call i32 @llvm.smax.i32(i32 %v98, i32 0)
  %v440 = icmp eq i32 %v439, 0
  br i1 %v440, label %v96, label %v441
v441:
  %v442 = mul i64 %v94, %v49
  %v443 = getelementptr double, ptr %v46, i64 %v442
  %v288 = zext nneg i32 %v439 to i64
  br label %v289
v328:
  br i1 %v262, label %v333, label %v444
v444:
  %v445 = icmp slt i64 %v265, 1
  br label %v334
v329:
  %v446 = phi i64 [ %v447, %v329 ], [ 0, %v284 ]
  %v448 = getelementptr double, ptr %v75, i64 %v446
  store double 0xFFF0000000000000, ptr %v448, align 8, !noalias !6
  %v447 = add nuw nsw i64 %v446, 1
  %v449 = icmp eq i64 %v447, %v76
  br i1 %v449, label %v328, label %v329, !prof !4
v334:
  %v450 = phi i64 [ 0, %v444 ], [ %v332, %v330 ]
  %v332 = add nuw nsw i64 %v450, 1
  br i1 %v445, label %v330, label %v451
v451:
  %v452 = icmp eq i64 %v450, 0
  %v453 = sub nsw i64 %v450, %v274
  %v454 = shl i64 %v453, 1
  %v342 = add i64 %v454, %v156
  %v455 = mul i64 %v450, %v60
  %v420 = getelementptr double, ptr %v87, i64 %v455
  %v456 = mul i64 %v10, %v450
  %v457 = sub i64 0, %v456
  %v432 = getelementptr i8, ptr %v325, i64 %v457
  br label %v438
v438:
  %v337 = phi i64 [ %v156, %v451 ], [ %v353, %v339 ]
  %v353 = add nsw i64 %v337, -1
  %v458 = and i64 %v353, 1
  %v345 = icmp eq i64 %v458, 0
  br i1 %v452, label %v335, label %v340
v289:
  %v459 = phi i64 [ 0, %v441 ], [ %v287, %v285 ]
  %v287 = add nuw nsw i64 %v459, 1
  br i1 %v315, label %v460, label %v285
v460:
  %v461 = mul i64 %v459, %v60
  %v462 = getelementptr double, ptr %v57, i64 %v461
  %v463 = mul i64 %v459, %v10
  %v464 = getelementptr i8, ptr %v278, i64 %v463
  %v465 = xor i64 %v459, -1
  %v466 = add nsw i64 %v465, %v108
  %v467 = icmp slt i64 %v466, 0
  %v468 = select i1 %v467, i64 %v59, i64 0
  %v469 = add i64 %v468, %v466
  %v470 = mul i64 %v469, %v60
  %v471 = getelementptr double, ptr %v87, i64 %v470
  %v472 = mul i64 %v92, %v459
  %v473 = getelementptr double, ptr %v443, i64 %v472
  br label %v474
v474:
  %v475 = phi i64 [ 0, %v460 ], [ %v476, %v474 ]
  %v476 = add nuw nsw i64 %v475, 1
  %v477 = getelementptr double, ptr %v462, i64 %v475
  %v478 = load double, ptr %v477, align 8
  %v479 = getelementptr i64, ptr %v126, i64 %v475
  %v480 = load i64, ptr %v479, align 8
  %v481 = icmp slt i64 %v480, 0
  %v482 = select i1 %v481, i64 %v9, i64 0
  %v483 = add i64 %v482, %v480
  %v484 = mul i64 %v483, %v12
  %v485 = getelementptr i8, ptr %v464, i64 %v484
  %v486 = load double, ptr %v485, align 8
  %v487 = fadd double %v478, %v486
  %v488 = sub nsw i64 %v104, %v475
  %v489 = icmp slt i64 %v488, 0
  %v490 = select i1 %v489, i64 %v60, i64 0
  %v491 = getelementptr double, ptr %v471, i64 %v488
  %v492 = getelementptr double, ptr %v491, i64 %v490
  %v493 = load double, ptr %v492, align 8
  %v494 = fadd double %v487, %v493
  %v495 = select i1 %v481, i64 %v49, i64 0
  %v496 = getelementptr double, ptr %v473, i64 %v480
  %v497 = getelementptr double, ptr %v496, i64 %v495
  %v498 = load double, ptr %v497, align 8
  %v499 = fsub double %v494, %v280
  %v500 = tail call double @llvm.exp.f64(double %v499)
  %v501 = fadd double %v498, %v500
  store double %v501, ptr %v497, align 8
  %v502 = icmp eq i64 %v476, %v129
  br i1 %v502, label %v285, label %v474
}
declare double @llvm.exp.f64(double) #1
declare double @log1p(double) local_unnamed_addr #2
declare double @llvm.log.f64(double) #1
declare i64 @llvm.smax.i64(i64, i64) #3
declare i32 @llvm.smax.i32(i32, i32) #3
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #3 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
!0 = !{!"branch_weights", i32 1, i32 99}
!1 = !{!2}
!2 = distinct !{!2, !3, !"_ZN8fuseflow8frontend3ops9sequences7kernels8_forwardB3v24B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1A8readonly7alignedE5ArrayIxLi1E1C7mutable7alignedEb5ArrayIdLi2E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!3 = distinct !{!3, !"_ZN8fuseflow8frontend3ops9sequences7kernels8_forwardB3v24B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1A8readonly7alignedE5ArrayIxLi1E1C7mutable7alignedEb5ArrayIdLi2E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE"}
!4 = !{!"branch_weights", i32 127, i32 12545}
!5 = !{!"branch_weights", i32 99, i32 1}
!6 = !{!7}
!7 = distinct !{!7, !8, !"_ZN8fuseflow8frontend3ops9sequences7kernels8_forwardB3v25B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1A8readonly7alignedE5ArrayIxLi1E1A7mutable7alignedEb5ArrayIdLi2E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!8 = distinct !{!8, !"_ZN8fuseflow8frontend3ops9sequences7kernels8_forwardB3v25B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1A8readonly7alignedE5ArrayIxLi1E1A7mutable7alignedEb5ArrayIdLi2E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE"}
