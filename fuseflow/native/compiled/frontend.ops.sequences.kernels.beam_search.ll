; Written by tools/compile_loops.py, from source with the digest d0439ee7a30c7388bff5d1f3cdff862e8f41fcf03c8c3ef28d84f775c5a17a6a
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, i64 %v9, i64 %v10, ptr readnone captures(none) %v11, ptr readnone captures(none) %v12, i64 %v13, i64 %v14, ptr captures(none) %v15, i64 %v16, i64 %v17, i64 %v18, i64 %v19, ptr readnone captures(none) %v20, ptr readnone captures(none) %v21, i64 %v22, i64 %v23, ptr initializes((0, 8)) %v24, i64 %v25, i64 %v26, i64 %v27, i64 %v28, ptr readnone captures(none) %v29, ptr readnone captures(none) %v30, i64 %v31, i64 %v32, ptr captures(none) initializes((0, 8)) %v33, i64 %v34, i64 %v35, i64 %v36, i64 %v37, ptr readnone captures(none) %v38, ptr readnone captures(none) %v39, i64 %v40, i64 %v41, ptr captures(none) %v42, i64 %v43, i64 %v44, ptr readnone captures(none) %v45, ptr readnone captures(none) %v46, i64 %v47, i64 %v48, ptr writeonly captures(none) %v49, i64 %v50, i64 %v51, i64 %v52, i64 %v53, ptr readnone captures(none) %v54, ptr readnone captures(none) %v55, i64 %v56, i64 %v57, ptr writeonly captures(none) %v58, i64 %v59, i64 %v60) local_unnamed_addr #0 {
v61:
  %v62 = add nsw i64 %v8, -1
  %v63 = getelementptr i64, ptr %v15, i64 %v17
  %v64 = shl i64 %v17, 4
  %v65 = getelementptr i8, ptr %v15, i64 %v64
  %v66 = mul i64 %v17, 24
  %v67 = getelementptr i8, ptr %v15, i64 %v66
  %v68 = shl i64 %v17, 5
  %v69 = getelementptr i8, ptr %v15, i64 %v68
  %v70 = getelementptr i64, ptr %v24, i64 %v26
  %v71 = shl i64 %v26, 4
  %v72 = getelementptr i8, ptr %v24, i64 %v71
  %v73 = mul i64 %v26, 24
  %v74 = getelementptr i8, ptr %v24, i64 %v73
  %v75 = shl i64 %v26, 5
  %v76 = getelementptr i8, ptr %v24, i64 %v75
  %v77 = mul i64 %v26, 40
  %v78 = getelementptr i8, ptr %v24, i64 %v77
  %v79 = getelementptr double, ptr %v33, i64 %v35
  %v80 = shl i64 %v35, 4
  %v81 = getelementptr i8, ptr %v33, i64 %v80
  %v82 = mul i64 %v35, 24
  %v83 = getelementptr i8, ptr %v33, i64 %v82
  %v84 = shl i64 %v35, 5
  %v85 = getelementptr i8, ptr %v33, i64 %v84
  store i64 0, ptr %v24, align 8
  store double 0.000000e+00, ptr %v33, align 8
  store double 0.000000e+00, ptr %v81, align 8
  store i64 0, ptr %v65, align 8
  %v86 = icmp slt i64 %v7, 1
  br i1 %v86, label %v87, label %v88
v88:
  %v89 = icmp sgt i64 %v26, 0
  %v90 = icmp slt i64 %v26, 1
  %v91 = tail call i64 @llvm.smin.i64(i64 %v8, i64 0)
  %v92 = icmp eq i64 %v26, 1
  %v93 = icmp slt i64 %v43, 1
  %v94 = icmp slt i64 %v8, 2
  %v95 = select i1 %v94, i64 0, i64 %v62
  %v96 = icmp sgt i64 %v95, 0
  %v97 = icmp sgt i64 %v26, 1
  %v98 = shl i64 %v43, 3
  br label %v99
v100:
  %v101 = phi i64 [ %v102, %v103 ], [ %v102, %v99 ], [ %v104, %v105 ]
  %v106 = icmp eq i64 %v107, %v7
  br i1 %v106, label %v87, label %v99
v108:
  %v109 = getelementptr double, ptr %v110, i64 %v62
  %v111 = getelementptr double, ptr %v109, i64 %v91
  br label %v112
v113:
  %v114 = icmp slt i64 %v115, 0
  %v116 = select i1 %v114, i64 %v17, i64 0
  %v117 = add i64 %v116, %v115
  %v118 = getelementptr i64, ptr %v15, i64 %v117
  %v119 = load i64, ptr %v118, align 8
  %v120 = icmp slt i64 %v119, 0
  %v121 = select i1 %v120, i64 %v17, i64 0
  %v122 = getelementptr i64, ptr %v65, i64 %v119
  %v123 = getelementptr i64, ptr %v122, i64 %v121
  %v124 = load i64, ptr %v123, align 8
  %v125 = icmp eq i64 %v124, -1
  %v126 = getelementptr double, ptr %v79, i64 %v127
  %v128 = load double, ptr %v126, align 8
  br i1 %v125, label %v129, label %v130
v130:
  %v131 = getelementptr i64, ptr %v63, i64 %v117
  %v132 = load i64, ptr %v131, align 8
  %v133 = icmp slt i64 %v124, 0
  %v134 = select i1 %v133, i64 %v26, i64 0
  %v135 = getelementptr i64, ptr %v24, i64 %v124
  %v136 = getelementptr i64, ptr %v135, i64 %v134
  %v137 = load i64, ptr %v136, align 8
  %v138 = icmp slt i64 %v137, 0
  %v139 = select i1 %v138, i64 %v17, i64 0
  %v140 = getelementptr i64, ptr %v63, i64 %v137
  %v141 = getelementptr i64, ptr %v140, i64 %v139
  %v142 = load i64, ptr %v141, align 8
  %v143 = icmp eq i64 %v132, %v142
  %v144 = select i1 %v133, i64 %v35, i64 0
  %v145 = select i1 %v143, ptr %v83, ptr %v85
  %v146 = getelementptr double, ptr %v145, i64 %v124
  %v147 = getelementptr double, ptr %v146, i64 %v144
  %v148 = load double, ptr %v147, align 8
  %v149 = fcmp oeq double %v128, 0xFFF0000000000000
  %v150 = fcmp oeq double %v148, 0xFFF0000000000000
  %v151 = select i1 %v149, i1 true, i1 %v150
  br i1 %v151, label %v152, label %v153
v152:
  %v154 = select i1 %v149, double %v148, double %v128
  br label %v155
v153:
  %v156 = fcmp ogt double %v128, %v148
  br i1 %v156, label %v157, label %v158
v157:
  %v159 = fsub double %v148, %v128
  %v160 = tail call double @llvm.exp.f64(double %v159)
  %v161 = tail call double @log1p(double %v160)
  %v162 = fadd double %v128, %v161
  br label %v155
v158:
  %v163 = fsub double %v128, %v148
  %v164 = tail call double @llvm.exp.f64(double %v163)
  %v165 = tail call double @log1p(double %v164)
  %v166 = fadd double %v148, %v165
  br label %v155
v155:
  %v167 = phi double [ %v154, %v152 ], [ %v162, %v157 ], [ %v166, %v158 ]
  store double %v167, ptr %v126, align 8
  br label %v129
v129:
  %v168 = phi double [ %v167, %v155 ], [ %v128, %v113 ]
  %v169 = getelementptr double, ptr %v79, i64 %v127
  %v170 = getelementptr i64, ptr %v63, i64 %v117
  %v171 = load i64, ptr %v170, align 8
  %v172 = icmp slt i64 %v171, 0
  %v173 = select i1 %v172, i64 %v8, i64 0
  %v174 = getelementptr double, ptr %v110, i64 %v171
  %v175 = getelementptr double, ptr %v174, i64 %v173
  %v176 = load double, ptr %v175, align 8
  %v177 = fadd double %v168, %v176
  store double %v177, ptr %v169, align 8
  br label %v178
v178:
  %v179 = getelementptr double, ptr %v85, i64 %v127
  %v180 = load double, ptr %v179, align 8
  %v181 = load double, ptr %v111, align 8
  %v182 = fadd double %v180, %v181
  %v183 = getelementptr double, ptr %v33, i64 %v127
  store double %v182, ptr %v183, align 8
  %v184 = getelementptr double, ptr %v79, i64 %v127
  %v185 = load double, ptr %v184, align 8
  %v186 = fcmp oeq double %v182, 0xFFF0000000000000
  %v187 = fcmp oeq double %v185, 0xFFF0000000000000
  %v188 = select i1 %v186, i1 true, i1 %v187
  br i1 %v188, label %v189, label %v190
v189:
  %v191 = select i1 %v186, double %v185, double %v182
  br label %v192
v190:
  %v193 = fcmp ogt double %v182, %v185
  br i1 %v193, label %v194, label %v195
v194:
  %v196 = fsub double %v185, %v182
  %v197 = tail call double @llvm.exp.f64(double %v196)
  %v198 = tail call double @log1p(double %v197)
  %v199 = fadd double %v182, %v198
  br label %v192
v195:
  %v200 = fsub double %v182, %v185
  %v201 = tail call double @llvm.exp.f64(double %v200)
  %v202 = tail call double @log1p(double %v201)
  %v203 = fadd double %v185, %v202
  br label %v192
v192:
  %v204 = phi double [ %v191, %v189 ], [ %v199, %v194 ], [ %v203, %v195 ]
  %v205 = getelementptr double, ptr %v81, i64 %v127
  store double %v204, ptr %v205, align 8
  br label %v206
v207:
  br i1 %v92, label %v208, label %v209
v208:
  br label %v210
v209:
  %v211 = phi i64 [ %v212, %v213 ], [ %v26, %v207 ]
  %v214 = udiv i64 %v211, 3
  %v212 = add nuw nsw i64 %v214, 1
  %v215 = sub nsw i64 %v26, %v212
  %v216 = icmp slt i64 %v215, 1
  br i1 %v216, label %v213, label %v217
v218:
  %v219 = sub nuw nsw i64 %v220, %v212
  %v221 = getelementptr i64, ptr %v76, i64 %v219
  %v222 = load i64, ptr %v221, align 8, !noalias !0
  %v223 = icmp slt i64 %v222, 0
  %v224 = select i1 %v223, i64 %v35, i64 0
  %v225 = getelementptr double, ptr %v81, i64 %v222
  %v226 = getelementptr double, ptr %v225, i64 %v224
  %v227 = load double, ptr %v226, align 8, !noalias !0
  %v228 = icmp slt i64 %v229, 0
  %v230 = select i1 %v228, i64 %v35, i64 0
  %v231 = getelementptr double, ptr %v81, i64 %v229
  %v232 = getelementptr double, ptr %v231, i64 %v230
  %v233 = load double, ptr %v232, align 8, !noalias !0
  %v234 = fcmp une double %v227, %v233
  br i1 %v234, label %v235, label %v236
v237:
  %v238 = phi i64 [ %v239, %v240 ], [ %v219, %v241 ]
  %v239 = sub nsw i64 %v238, %v212
  %v242 = getelementptr i64, ptr %v76, i64 %v239
  %v243 = load i64, ptr %v242, align 8, !noalias !0
  %v244 = icmp slt i64 %v243, 0
  %v245 = select i1 %v244, i64 %v35, i64 0
  %v246 = getelementptr double, ptr %v81, i64 %v243
  %v247 = getelementptr double, ptr %v246, i64 %v245
  %v248 = load double, ptr %v247, align 8, !noalias !0
  %v249 = load double, ptr %v232, align 8, !noalias !0
  %v250 = fcmp une double %v248, %v249
  br i1 %v250, label %v251, label %v252
v253:
  %v254 = phi i64 [ %v220, %v235 ], [ %v220, %v217 ], [ %v220, %v236 ], [ %v219, %v241 ], [ %v238, %v251 ], [ %v238, %v252 ], [ %v239, %v240 ]
  %v255 = icmp slt i64 %v254, 0
  %v256 = select i1 %v255, i64 %v26, i64 0
  %v257 = getelementptr i64, ptr %v76, i64 %v254
  %v258 = getelementptr i64, ptr %v257, i64 %v256
  store i64 %v229, ptr %v258, align 8, !noalias !0
  %v259 = icmp sgt i64 %v260, 1
  br i1 %v259, label %v217, label %v213
v213:
  %v261 = icmp ult i64 %v211, 3
  br i1 %v261, label %v208, label %v209
v262:
  %v263 = phi i64 [ %v264, %v262 ], [ 0, %v206 ]
  %v264 = add nuw nsw i64 %v263, 1
  %v265 = getelementptr i64, ptr %v76, i64 %v263
  store i64 %v263, ptr %v265, align 8, !noalias !0
  %v266 = icmp eq i64 %v26, %v264
  br i1 %v266, label %v207, label %v262
v217:
  %v260 = phi i64 [ %v267, %v253 ], [ %v215, %v209 ]
  %v220 = phi i64 [ %v268, %v253 ], [ %v212, %v209 ]
  %v267 = add nsw i64 %v260, -1
  %v268 = add nuw i64 %v220, 1
  %v269 = icmp slt i64 %v220, 0
  %v270 = select i1 %v269, i64 %v26, i64 0
  %v271 = getelementptr i64, ptr %v76, i64 %v220
  %v272 = getelementptr i64, ptr %v271, i64 %v270
  %v229 = load i64, ptr %v272, align 8, !noalias !0
  %v273 = icmp sgt i64 %v220, %v214
  br i1 %v273, label %v218, label %v253
v235:
  %v274 = fcmp ogt double %v227, %v233
  br i1 %v274, label %v241, label %v253
v236:
  %v275 = icmp sgt i64 %v222, %v229
  br i1 %v275, label %v241, label %v253
v241:
  store i64 %v222, ptr %v271, align 8, !noalias !0
  %v276 = icmp samesign ugt i64 %v219, %v214
  br i1 %v276, label %v237, label %v253
v251:
  %v277 = fcmp ogt double %v248, %v249
  br i1 %v277, label %v240, label %v253
v240:
  %v278 = icmp slt i64 %v239, 0
  %v279 = select i1 %v278, i64 %v26, i64 0
  %v280 = getelementptr i64, ptr %v242, i64 %v279
  %v281 = load i64, ptr %v280, align 8, !noalias !0
  %v282 = getelementptr i64, ptr %v76, i64 %v238
  store i64 %v281, ptr %v282, align 8, !noalias !0
  %v283 = icmp sgt i64 %v239, %v214
  br i1 %v283, label %v237, label %v253
v252:
  %v284 = icmp sgt i64 %v243, %v229
  br i1 %v284, label %v240, label %v253
v285:
  br i1 %v92, label %v286, label %v287
v286:
  br label %v288
v287:
  %v289 = phi i64 [ %v290, %v291 ], [ %v26, %v285 ]
  %v292 = udiv i64 %v289, 3
  %v290 = add nuw nsw i64 %v292, 1
  %v293 = sub nsw i64 %v26, %v290
  %v294 = icmp slt i64 %v293, 1
  br i1 %v294, label %v291, label %v295
v296:
  %v297 = sub nuw nsw i64 %v298, %v290
  %v299 = getelementptr i64, ptr %v78, i64 %v297
  %v300 = load i64, ptr %v299, align 8, !noalias !3
  %v301 = icmp slt i64 %v300, 0
  %v302 = select i1 %v301, i64 %v35, i64 0
  %v303 = getelementptr double, ptr %v85, i64 %v300
  %v304 = getelementptr double, ptr %v303, i64 %v302
  %v305 = load double, ptr %v304, align 8, !noalias !3
  %v306 = icmp slt i64 %v307, 0
  %v308 = select i1 %v306, i64 %v35, i64 0
  %v309 = getelementptr double, ptr %v85, i64 %v307
  %v310 = getelementptr double, ptr %v309, i64 %v308
  %v311 = load double, ptr %v310, align 8, !noalias !3
  %v312 = fcmp une double %v305, %v311
  br i1 %v312, label %v313, label %v314
v315:
  %v316 = phi i64 [ %v317, %v318 ], [ %v297, %v319 ]
  %v317 = sub nsw i64 %v316, %v290
  %v320 = getelementptr i64, ptr %v78, i64 %v317
  %v321 = load i64, ptr %v320, align 8, !noalias !3
  %v322 = icmp slt i64 %v321, 0
  %v323 = select i1 %v322, i64 %v35, i64 0
  %v324 = getelementptr double, ptr %v85, i64 %v321
  %v325 = getelementptr double, ptr %v324, i64 %v323
  %v326 = load double, ptr %v325, align 8, !noalias !3
  %v327 = load double, ptr %v310, align 8, !noalias !3
  %v328 = fcmp une double %v326, %v327
  br i1 %v328, label %v329, label %v330
v331:
  %v332 = phi i64 [ %v298, %v313 ], [ %v298, %v295 ], [ %v298, %v314 ], [ %v297, %v319 ], [ %v316, %v329 ], [ %v316, %v330 ], [ %v317, %v318 ]
  %v333 = icmp slt i64 %v332, 0
  %v334 = select i1 %v333, i64 %v26, i64 0
  %v335 = getelementptr i64, ptr %v78, i64 %v332
  %v336 = getelementptr i64, ptr %v335, i64 %v334
  store i64 %v307, ptr %v336, align 8, !noalias !3
  %v337 = icmp sgt i64 %v338, 1
  br i1 %v337, label %v295, label %v291
v291:
  %v339 = icmp ult i64 %v289, 3
  br i1 %v339, label %v286, label %v287
v210:
  %v340 = phi i64 [ %v341, %v210 ], [ 0, %v208 ]
  %v341 = add nuw nsw i64 %v340, 1
  %v342 = getelementptr i64, ptr %v78, i64 %v340
  store i64 %v340, ptr %v342, align 8, !noalias !3
  %v343 = icmp eq i64 %v26, %v341
  br i1 %v343, label %v285, label %v210
v295:
  %v338 = phi i64 [ %v344, %v331 ], [ %v293, %v287 ]
  %v298 = phi i64 [ %v345, %v331 ], [ %v290, %v287 ]
  %v344 = add nsw i64 %v338, -1
  %v345 = add nuw i64 %v298, 1
  %v346 = icmp slt i64 %v298, 0
  %v347 = select i1 %v346, i64 %v26, i64 0
  %v348 = getelementptr i64, ptr %v78, i64 %v298
  %v349 = getelementptr i64, ptr %v348, i64 %v347
  %v307 = load i64, ptr %v349, align 8, !noalias !3
  %v350 = icmp sgt i64 %v298, %v292
  br i1 %v350, label %v296, label %v331
v313:
  %v351 = fcmp olt double %v305, %v311
  br i1 %v351, label %v319, label %v331
v314:
  %v352 = icmp sgt i64 %v300, %v307
  br i1 %v352, label %v319, label %v331
v319:
  store i64 %v300, ptr %v348, align 8, !noalias !3
  %v353 = icmp samesign ugt i64 %v297, %v292
  br i1 %v353, label %v315, label %v331
v329:
  %v354 = fcmp olt double %v326, %v327
  br i1 %v354, label %v318, label %v331
v318:
  %v355 = icmp slt i64 %v317, 0
  %v356 = select i1 %v355, i64 %v26, i64 0
  %v357 = getelementptr i64, ptr %v320, i64 %v356
  %v358 = load i64, ptr %v357, align 8, !noalias !3
  %v359 = getelementptr i64, ptr %v78, i64 %v316
  store i64 %v358, ptr %v359, align 8, !noalias !3
  %v360 = icmp sgt i64 %v317, %v292
  br i1 %v360, label %v315, label %v331
v330:
  %v361 = icmp sgt i64 %v321, %v307
  br i1 %v361, label %v318, label %v331
v103:
  br i1 %v90, label %v100, label %v362
v363:
  %v364 = select i1 %v365, i64 %v26, i64 0
  %v366 = getelementptr i64, ptr %v74, i64 %v367
  %v368 = getelementptr i64, ptr %v366, i64 %v364
  %v369 = load i64, ptr %v368, align 8
  br i1 %v93, label %v370, label %v371, !prof !6
v372:
  %v373 = phi i64 [ %v374, %v372 ], [ %v375, %v370 ]
  %v376 = icmp slt i64 %v373, 0
  %v377 = select i1 %v376, i64 %v17, i64 0
  %v378 = add i64 %v377, %v373
  %v379 = getelementptr i64, ptr %v65, i64 %v378
  %v380 = load i64, ptr %v379, align 8
  %v381 = getelementptr i64, ptr %v69, i64 %v378
  %v374 = load i64, ptr %v381, align 8
  %v382 = getelementptr i64, ptr %v63, i64 %v378
  %v383 = load i64, ptr %v382, align 8
  %v384 = icmp slt i64 %v383, 0
  %v385 = select i1 %v384, i64 %v43, i64 0
  %v386 = getelementptr i64, ptr %v42, i64 %v383
  %v387 = getelementptr i64, ptr %v386, i64 %v385
  store i64 %v380, ptr %v387, align 8
  %v388 = icmp eq i64 %v374, -1
  br i1 %v388, label %v389, label %v372
v389:
  br i1 %v96, label %v390, label %v391
v390:
  %v392 = getelementptr i64, ptr %v63, i64 %v393
  %v394 = getelementptr double, ptr %v83, i64 %v395
  br label %v396
v397:
  %v398 = icmp slt i64 %v399, 0
  %v400 = select i1 %v398, i64 %v26, i64 0
  %v401 = getelementptr i64, ptr %v24, i64 %v399
  %v402 = getelementptr i64, ptr %v401, i64 %v400
  %v403 = load i64, ptr %v402, align 8
  %v404 = icmp eq i64 %v403, -1
  br i1 %v404, label %v405, label %v406
v405:
  %v407 = getelementptr double, ptr %v110, i64 %v408
  %v409 = load double, ptr %v407, align 8
  %v410 = load i64, ptr %v392, align 8
  %v411 = icmp eq i64 %v408, %v410
  %v412 = select i1 %v411, ptr %v394, ptr %v413
  %v414 = load double, ptr %v412, align 8
  %v415 = fadd double %v409, %v414
  %v416 = load i64, ptr %v76, align 8
  %v417 = icmp slt i64 %v416, 0
  %v418 = select i1 %v417, i64 %v35, i64 0
  %v419 = add i64 %v418, %v416
  %v420 = getelementptr double, ptr %v81, i64 %v419
  %v421 = load double, ptr %v420, align 8
  %v422 = fcmp ogt double %v415, %v421
  br i1 %v422, label %v423, label %v424
v423:
  %v425 = select i1 %v417, i64 %v26, i64 0
  %v426 = add i64 %v425, %v416
  %v427 = getelementptr i64, ptr %v24, i64 %v426
  store i64 -1, ptr %v427, align 8
  %v428 = getelementptr i64, ptr %v70, i64 %v426
  store i64 %v369, ptr %v428, align 8
  %v429 = getelementptr i64, ptr %v72, i64 %v426
  store i64 %v408, ptr %v429, align 8
  %v430 = getelementptr double, ptr %v33, i64 %v419
  store double 0xFFF0000000000000, ptr %v430, align 8
  %v431 = getelementptr double, ptr %v79, i64 %v419
  store double %v415, ptr %v431, align 8
  store double %v415, ptr %v420, align 8
  br i1 %v97, label %v432, label %v406
v432:
  %v433 = phi i64 [ %v434, %v435 ], [ 0, %v423 ]
  %v436 = shl nsw i64 %v433, 1
  %v437 = or disjoint i64 %v436, 1
  %v438 = add nsw i64 %v436, 2
  %v439 = icmp slt i64 %v438, %v26
  br i1 %v439, label %v440, label %v441
v440:
  %v442 = icmp slt i64 %v433, -1
  %v443 = select i1 %v442, i64 %v26, i64 0
  %v444 = getelementptr i64, ptr %v76, i64 %v438
  %v445 = getelementptr i64, ptr %v444, i64 %v443
  %v446 = load i64, ptr %v445, align 8, !noalias !7
  %v447 = icmp slt i64 %v446, 0
  %v448 = select i1 %v447, i64 %v35, i64 0
  %v449 = getelementptr double, ptr %v81, i64 %v446
  %v450 = getelementptr double, ptr %v449, i64 %v448
  %v451 = load double, ptr %v450, align 8, !noalias !7
  %v452 = icmp slt i64 %v433, 0
  %v453 = select i1 %v452, i64 %v26, i64 0
  %v454 = getelementptr i64, ptr %v76, i64 %v437
  %v455 = getelementptr i64, ptr %v454, i64 %v453
  %v456 = load i64, ptr %v455, align 8, !noalias !7
  %v457 = icmp slt i64 %v456, 0
  %v458 = select i1 %v457, i64 %v35, i64 0
  %v459 = getelementptr double, ptr %v81, i64 %v456
  %v460 = getelementptr double, ptr %v459, i64 %v458
  %v461 = load double, ptr %v460, align 8, !noalias !7
  %v462 = fcmp olt double %v451, %v461
  br i1 %v462, label %v463, label %v441
v463:
  br label %v441
v441:
  %v434 = phi i64 [ %v438, %v463 ], [ %v437, %v440 ], [ %v437, %v432 ]
  %v464 = icmp slt i64 %v434, 0
  %v465 = select i1 %v464, i64 %v26, i64 0
  %v466 = getelementptr i64, ptr %v76, i64 %v434
  %v467 = getelementptr i64, ptr %v466, i64 %v465
  %v468 = load i64, ptr %v467, align 8, !noalias !7
  %v469 = icmp slt i64 %v468, 0
  %v470 = select i1 %v469, i64 %v35, i64 0
  %v471 = getelementptr double, ptr %v81, i64 %v468
  %v472 = getelementptr double, ptr %v471, i64 %v470
  %v473 = load double, ptr %v472, align 8, !noalias !7
  %v474 = icmp slt i64 %v433, 0
  %v475 = select i1 %v474, i64 %v26, i64 0
  %v476 = getelementptr i64, ptr %v76, i64 %v433
  %v477 = getelementptr i64, ptr %v476, i64 %v475
  %v478 = load i64, ptr %v477, align 8, !noalias !7
  %v479 = icmp slt i64 %v478, 0
  %v480 = select i1 %v479, i64 %v35, i64 0
  %v481 = getelementptr double, ptr %v81, i64 %v478
  %v482 = getelementptr double, ptr %v481, i64 %v480
  %v483 = load double, ptr %v482, align 8, !noalias !7
  %v484 = fcmp ult double %v473, %v483
  br i1 %v484, label %v435, label %v406
v435:
  store i64 %v468, ptr %v477, align 8, !noalias !7
  store i64 %v478, ptr %v467, align 8, !noalias !7
  %v485 = shl nsw i64 %v434, 1
  %v486 = or disjoint i64 %v485, 1
  %v487 = icmp slt i64 %v486, %v26
  br i1 %v487, label %v432, label %v406
v424:
  br i1 %v488, label %v406, label %v489
v489:
  %v490 = icmp slt i64 %v399, 0
  %v491 = select i1 %v490, i64 %v35, i64 0
  %v492 = getelementptr double, ptr %v85, i64 %v399
  %v493 = getelementptr double, ptr %v492, i64 %v491
  store double 0xFFF0000000000000, ptr %v493, align 8
  br label %v406
v494:
  %v495 = icmp slt i64 %v496, 0
  %v497 = select i1 %v495, i64 %v17, i64 0
  %v498 = getelementptr i64, ptr %v65, i64 %v496
  %v499 = getelementptr i64, ptr %v498, i64 %v497
  store i64 -1, ptr %v499, align 8
  br label %v500
v500:
  %v501 = icmp eq i64 %v26, %v502
  br i1 %v501, label %v503, label %v362
v504:
  %v505 = getelementptr i64, ptr %v70, i64 %v506
  %v507 = load i64, ptr %v505, align 8
  %v508 = icmp eq i64 %v507, -1
  br i1 %v508, label %v105, label %v509
v509:
  %v510 = icmp slt i64 %v507, 0
  %v511 = select i1 %v510, i64 %v17, i64 0
  %v512 = getelementptr i64, ptr %v67, i64 %v507
  %v513 = getelementptr i64, ptr %v512, i64 %v511
  %v514 = load i64, ptr %v513, align 8
  %v515 = icmp eq i64 %v514, -1
  br i1 %v515, label %v516, label %v517
v516:
  %v518 = getelementptr i64, ptr %v72, i64 %v506
  %v519 = load i64, ptr %v518, align 8
  br label %v520
v517:
  %v521 = icmp slt i64 %v514, 0
  %v522 = select i1 %v521, i64 %v17, i64 0
  %v523 = getelementptr i64, ptr %v63, i64 %v514
  %v524 = getelementptr i64, ptr %v523, i64 %v522
  %v525 = load i64, ptr %v524, align 8
  %v526 = getelementptr i64, ptr %v72, i64 %v506
  %v527 = load i64, ptr %v526, align 8
  %v528 = icmp eq i64 %v525, %v527
  br i1 %v528, label %v529, label %v530
v530:
  %v531 = phi i64 [ %v532, %v533 ], [ %v514, %v517 ]
  %v534 = icmp slt i64 %v531, 0
  %v535 = select i1 %v534, i64 %v17, i64 0
  %v536 = getelementptr i64, ptr %v69, i64 %v531
  %v537 = getelementptr i64, ptr %v536, i64 %v535
  %v532 = load i64, ptr %v537, align 8
  %v538 = icmp eq i64 %v532, -1
  br i1 %v538, label %v520, label %v533
v533:
  %v539 = icmp slt i64 %v532, 0
  %v540 = select i1 %v539, i64 %v17, i64 0
  %v541 = getelementptr i64, ptr %v63, i64 %v532
  %v542 = getelementptr i64, ptr %v541, i64 %v540
  %v543 = load i64, ptr %v542, align 8
  %v544 = icmp eq i64 %v543, %v527
  br i1 %v544, label %v529, label %v530
v529:
  %v545 = phi i64 [ %v514, %v517 ], [ %v532, %v533 ]
  store i64 %v545, ptr %v546, align 8
  br label %v547
v520:
  %v548 = phi i64 [ %v519, %v516 ], [ %v527, %v530 ]
  %v549 = add nuw nsw i64 %v550, 1
  %v551 = icmp slt i64 %v550, 0
  %v552 = select i1 %v551, i64 %v17, i64 0
  %v553 = add i64 %v552, %v550
  %v554 = getelementptr i64, ptr %v15, i64 %v553
  store i64 %v507, ptr %v554, align 8
  %v555 = getelementptr i64, ptr %v63, i64 %v553
  store i64 %v548, ptr %v555, align 8
  %v556 = load i64, ptr %v505, align 8
  %v557 = icmp slt i64 %v556, 0
  %v558 = select i1 %v557, i64 %v17, i64 0
  %v559 = getelementptr i64, ptr %v67, i64 %v556
  %v560 = getelementptr i64, ptr %v559, i64 %v558
  %v561 = load i64, ptr %v560, align 8
  %v562 = getelementptr i64, ptr %v69, i64 %v553
  store i64 %v561, ptr %v562, align 8
  %v563 = load i64, ptr %v505, align 8
  %v564 = icmp slt i64 %v563, 0
  %v565 = select i1 %v564, i64 %v17, i64 0
  %v566 = getelementptr i64, ptr %v67, i64 %v563
  %v567 = getelementptr i64, ptr %v566, i64 %v565
  store i64 %v550, ptr %v567, align 8
  store i64 %v550, ptr %v546, align 8
  %v568 = icmp eq i64 %v550, -1
  br i1 %v568, label %v105, label %v547
v547:
  %v569 = phi i64 [ %v549, %v520 ], [ %v550, %v503 ], [ %v550, %v529 ]
  %v570 = phi i64 [ %v550, %v520 ], [ %v571, %v503 ], [ %v545, %v529 ]
  %v572 = icmp slt i64 %v570, 0
  %v573 = select i1 %v572, i64 %v17, i64 0
  %v574 = getelementptr i64, ptr %v65, i64 %v570
  %v575 = getelementptr i64, ptr %v574, i64 %v573
  store i64 %v506, ptr %v575, align 8
  br label %v105
v105:
  %v104 = phi i64 [ %v569, %v547 ], [ 0, %v520 ], [ %v550, %v504 ]
  %v576 = icmp eq i64 %v26, %v577
  br i1 %v576, label %v100, label %v503
v87:
  %v578 = icmp slt i64 %v26, 1
  br i1 %v578, label %v579, label %v580
v581:
  %v582 = icmp eq i64 %v26, 1
  br i1 %v582, label %v583, label %v584
v583:
  br label %v585
v584:
  %v586 = phi i64 [ %v587, %v588 ], [ %v26, %v581 ]
  %v589 = udiv i64 %v586, 3
  %v587 = add nuw nsw i64 %v589, 1
  %v590 = sub nsw i64 %v26, %v587
  %v591 = icmp slt i64 %v590, 1
  br i1 %v591, label %v588, label %v592
v593:
  %v594 = sub nuw nsw i64 %v595, %v587
  %v596 = getelementptr i64, ptr %v78, i64 %v594
  %v597 = load i64, ptr %v596, align 8, !noalias !10
  %v598 = icmp slt i64 %v597, 0
  %v599 = select i1 %v598, i64 %v35, i64 0
  %v600 = getelementptr double, ptr %v81, i64 %v597
  %v601 = getelementptr double, ptr %v600, i64 %v599
  %v602 = load double, ptr %v601, align 8, !noalias !10
  %v603 = icmp slt i64 %v604, 0
  %v605 = select i1 %v603, i64 %v35, i64 0
  %v606 = getelementptr double, ptr %v81, i64 %v604
  %v607 = getelementptr double, ptr %v606, i64 %v605
  %v608 = load double, ptr %v607, align 8, !noalias !10
  %v609 = fcmp une double %v602, %v608
  br i1 %v609, label %v610, label %v611
v612:
  %v613 = phi i64 [ %v614, %v615 ], [ %v594, %v616 ]
  %v614 = sub nsw i64 %v613, %v587
  %v617 = getelementptr i64, ptr %v78, i64 %v614
  %v618 = load i64, ptr %v617, align 8, !noalias !10
  %v619 = icmp slt i64 %v618, 0
  %v620 = select i1 %v619, i64 %v35, i64 0
  %v621 = getelementptr double, ptr %v81, i64 %v618
  %v622 = getelementptr double, ptr %v621, i64 %v620
  %v623 = load double, ptr %v622, align 8, !noalias !10
  %v624 = load double, ptr %v607, align 8, !noalias !10
  %v625 = fcmp une double %v623, %v624
  br i1 %v625, label %v626, label %v627
v628:
  %v629 = phi i64 [ %v595, %v610 ], [ %v595, %v592 ], [ %v595, %v611 ], [ %v594, %v616 ], [ %v613, %v626 ], [ %v613, %v627 ], [ %v614, %v615 ]
  %v630 = icmp slt i64 %v629, 0
  %v631 = select i1 %v630, i64 %v26, i64 0
  %v632 = getelementptr i64, ptr %v78, i64 %v629
  %v633 = getelementptr i64, ptr %v632, i64 %v631
  store i64 %v604, ptr %v633, align 8, !noalias !10
  %v634 = icmp sgt i64 %v635, 1
  br i1 %v634, label %v592, label %v588
v588:
  %v636 = icmp ult i64 %v586, 3
  br i1 %v636, label %v583, label %v584
v580:
  %v637 = phi i64 [ %v638, %v580 ], [ 0, %v87 ]
  %v638 = add nuw nsw i64 %v637, 1
  %v639 = getelementptr i64, ptr %v78, i64 %v637
  store i64 %v637, ptr %v639, align 8, !noalias !10
  %v640 = icmp eq i64 %v26, %v638
  br i1 %v640, label %v581, label %v580
v592:
  %v635 = phi i64 [ %v641, %v628 ], [ %v590, %v584 ]
  %v595 = phi i64 [ %v642, %v628 ], [ %v587, %v584 ]
  %v641 = add nsw i64 %v635, -1
  %v642 = add nuw i64 %v595, 1
  %v643 = icmp slt i64 %v595, 0
  %v644 = select i1 %v643, i64 %v26, i64 0
  %v645 = getelementptr i64, ptr %v78, i64 %v595
  %v646 = getelementptr i64, ptr %v645, i64 %v644
  %v604 = load i64, ptr %v646, align 8, !noalias !10
  %v647 = icmp sgt i64 %v595, %v589
  br i1 %v647, label %v593, label %v628
v610:
  %v648 = fcmp olt double %v602, %v608
  br i1 %v648, label %v616, label %v628
v611:
  %v649 = icmp sgt i64 %v597, %v604
  br i1 %v649, label %v616, label %v628
v616:
  store i64 %v597, ptr %v645, align 8, !noalias !10
  %v650 = icmp samesign ugt i64 %v594, %v589
  br i1 %v650, label %v612, label %v628
v626:
  %v651 = fcmp olt double %v623, %v624
  br i1 %v651, label %v615, label %v628
v615:
  %v652 = icmp slt i64 %v614, 0
  %v653 = select i1 %v652, i64 %v26, i64 0
  %v654 = getelementptr i64, ptr %v617, i64 %v653
  %v655 = load i64, ptr %v654, align 8, !noalias !10
  %v656 = getelementptr i64, ptr %v78, i64 %v613
  store i64 %v655, ptr %v656, align 8, !noalias !10
  %v657 = icmp sgt i64 %v614, %v589
  br i1 %v657, label %v612, label %v628
v627:
  %v658 = icmp sgt i64 %v618, %v604
  br i1 %v658, label %v615, label %v628
v659:
  %v660 = icmp slt i64 %v661, 0
  %v662 = select i1 %v660, i64 %v50, i64 0
  %v663 = add i64 %v662, %v661
  %v664 = mul i64 %v663, %v51
  %v665 = getelementptr i64, ptr %v49, i64 %v664
  %v666 = icmp sgt i64 %v667, 0
  br i1 %v666, label %v668, label %v669
v668:
  %v670 = phi i64 [ %v671, %v668 ], [ 0, %v659 ]
  %v672 = phi i64 [ %v673, %v668 ], [ %v667, %v659 ]
  %v674 = getelementptr i64, ptr %v15, i64 %v672
  %v673 = load i64, ptr %v674, align 8, !noalias !13
  %v671 = add nuw i64 %v670, 1
  %v675 = icmp sgt i64 %v673, 0
  br i1 %v675, label %v668, label %v676
v676:
  %v677 = icmp ult i64 %v670, 9223372036854775807
  br i1 %v677, label %v678, label %v669
v678:
  %v679 = phi i64 [ %v680, %v678 ], [ %v667, %v676 ]
  %v681 = phi i64 [ %v682, %v678 ], [ %v671, %v676 ]
  %v683 = phi i64 [ %v684, %v678 ], [ %v670, %v676 ]
  %v682 = add nsw i64 %v681, -1
  %v684 = add nsw i64 %v683, -1
  %v685 = icmp slt i64 %v679, 0
  %v686 = select i1 %v685, i64 %v17, i64 0
  %v687 = getelementptr i64, ptr %v63, i64 %v679
  %v688 = getelementptr i64, ptr %v687, i64 %v686
  %v689 = load i64, ptr %v688, align 8, !noalias !13
  %v690 = getelementptr i64, ptr %v15, i64 %v679
  %v691 = getelementptr i64, ptr %v690, i64 %v686
  %v680 = load i64, ptr %v691, align 8, !noalias !13
  %v692 = getelementptr i64, ptr %v665, i64 %v683
  store i64 %v689, ptr %v692, align 8, !noalias !13
  %v693 = icmp samesign ugt i64 %v681, 1
  br i1 %v693, label %v678, label %v669
v669:
  %v694 = select i1 %v695, i64 %v35, i64 0
  %v696 = getelementptr double, ptr %v81, i64 %v697
  %v698 = getelementptr double, ptr %v696, i64 %v694
  %v699 = load double, ptr %v698, align 8
  %v700 = add nsw i64 %v661, 1
  %v701 = select i1 %v660, i64 %v59, i64 0
  %v702 = getelementptr double, ptr %v58, i64 %v661
  %v703 = getelementptr double, ptr %v702, i64 %v701
  store double %v699, ptr %v703, align 8
  br label %v704
v704:
  %v705 = phi i64 [ %v700, %v669 ], [ %v661, %v585 ]
  %v706 = icmp eq i64 %v707, %v26
  br i1 %v706, label %v579, label %v585
v579:
  %v708 = phi i64 [ 0, %v87 ], [ %v705, %v704 ]
  %v709 = icmp eq i64 %v708, %v50
  %v710 = zext i1 %v709 to i8
  store i8 %v710, ptr %v0, align 1
  ret i32 0
v406:
  %v711 = icmp eq i64 %v712, %v95
  br i1 %v711, label %v391, label %v396
v391:
  %v713 = icmp eq i64 %v714, %v26
  br i1 %v713, label %v103, label %v288
v206:
  %v715 = icmp eq i64 %v26, %v716
  br i1 %v715, label %v262, label %v112
v99:
  %v102 = phi i64 [ 1, %v88 ], [ %v101, %v100 ]
  %v717 = phi i64 [ 0, %v88 ], [ %v107, %v100 ]
  %v107 = add nuw nsw i64 %v717, 1
  %v718 = mul i64 %v717, %v8
  %v110 = getelementptr double, ptr %v6, i64 %v718
  br i1 %v89, label %v719, label %v100
v719:
  %v720 = phi i64 [ %v721, %v719 ], [ 0, %v99 ]
  %v721 = add nuw nsw i64 %v720, 1
  %v722 = getelementptr i64, ptr %v24, i64 %v720
  %v723 = load i64, ptr %v722, align 8
  %v724 = getelementptr double, ptr %v33, i64 %v720
  %v725 = load double, ptr %v724, align 8
  %v726 = getelementptr double, ptr %v81, i64 %v720
  %v727 = load double, ptr %v726, align 8
  %v728 = getelementptr i64, ptr %v74, i64 %v720
  store i64 %v723, ptr %v728, align 8
  %v729 = getelementptr double, ptr %v83, i64 %v720
  store double %v725, ptr %v729, align 8
  %v730 = getelementptr double, ptr %v85, i64 %v720
  store double %v727, ptr %v730, align 8
  %v731 = icmp eq i64 %v26, %v721
  br i1 %v731, label %v108, label %v719
v112:
  %v127 = phi i64 [ 0, %v108 ], [ %v716, %v206 ]
  %v716 = add nuw nsw i64 %v127, 1
  %v732 = getelementptr i64, ptr %v24, i64 %v127
  %v115 = load i64, ptr %v732, align 8
  switch i64 %v115, label %v113 [
    i64 -1, label %v206
    i64 0, label %v178
  ]
v288:
  %v733 = phi i64 [ %v714, %v391 ], [ 0, %v286 ]
  %v734 = mul i64 %v733, %v28
  %v735 = getelementptr i8, ptr %v78, i64 %v734
  %v367 = load i64, ptr %v735, align 8
  %v714 = add nuw nsw i64 %v733, 1
  %v365 = icmp slt i64 %v367, 0
  %v736 = select i1 %v365, i64 %v35, i64 0
  %v395 = add i64 %v736, %v367
  %v413 = getelementptr double, ptr %v85, i64 %v395
  %v737 = load double, ptr %v413, align 8
  %v738 = load i64, ptr %v76, align 8
  %v739 = icmp slt i64 %v738, 0
  %v740 = select i1 %v739, i64 %v35, i64 0
  %v741 = getelementptr double, ptr %v81, i64 %v738
  %v742 = getelementptr double, ptr %v741, i64 %v740
  %v743 = load double, ptr %v742, align 8
  %v744 = fcmp ogt double %v737, %v743
  br i1 %v744, label %v363, label %v391
v371:
  tail call void @llvm.memset.p0.i64(ptr align 8 %v42, i8 -1, i64 %v98, i1 false)
  br label %v370
v370:
  %v745 = icmp slt i64 %v369, 0
  %v746 = select i1 %v745, i64 %v17, i64 0
  %v393 = add i64 %v746, %v369
  %v747 = getelementptr i64, ptr %v67, i64 %v393
  %v375 = load i64, ptr %v747, align 8
  %v748 = icmp eq i64 %v375, -1
  br i1 %v748, label %v389, label %v372
v396:
  %v408 = phi i64 [ 0, %v390 ], [ %v712, %v406 ]
  %v712 = add nuw nsw i64 %v408, 1
  %v749 = getelementptr i64, ptr %v42, i64 %v408
  %v399 = load i64, ptr %v749, align 8
  %v488 = icmp eq i64 %v399, -1
  br i1 %v488, label %v405, label %v397
v362:
  %v750 = phi i64 [ %v502, %v500 ], [ 0, %v103 ]
  %v502 = add nuw nsw i64 %v750, 1
  %v751 = getelementptr i64, ptr %v74, i64 %v750
  %v496 = load i64, ptr %v751, align 8
  %v752 = icmp eq i64 %v496, -1
  br i1 %v752, label %v500, label %v494
v503:
  %v550 = phi i64 [ %v104, %v105 ], [ %v102, %v500 ]
  %v506 = phi i64 [ %v577, %v105 ], [ 0, %v500 ]
  %v577 = add nuw nsw i64 %v506, 1
  %v546 = getelementptr i64, ptr %v24, i64 %v506
  %v571 = load i64, ptr %v546, align 8
  %v753 = icmp eq i64 %v571, -1
  br i1 %v753, label %v504, label %v547
v585:
  %v661 = phi i64 [ %v705, %v704 ], [ 0, %v583 ]
  %v754 = phi i64 [ %v707, %v704 ], [ 0, %v583 ]
  %v755 = mul i64 %v754, %v28
  %v756 = getelementptr i8, ptr %v78, i64 %v755
  %v697 = load i64, ptr %v756, align 8
  %v707 = add nuw nsw i64 %v754, 1
  %v695 = icmp slt i64 %v697, 0
  %v757 = select i1 %v695, i64 %v26, i64 0
  %v758 = getelementptr i64, ptr %v24, i64 %v697
  %v759 = getelementptr i64, ptr %v758, i64 %v757
  %v667 = load i64, ptr %v759, align 8
  %v760 = icmp ne i64 %v667, -1
  %v761 = icmp slt i64 %v661, %v50
  %v762 = select i1 %v760, i1 %v761, i1 false
  br i1 %v762, label %v659, label %v704
}
declare double @llvm.exp.f64(double) #1
declare double @log1p(double) local_unnamed_addr #2
declare i64 @llvm.smin.i64(i64, i64) #3
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #4
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #3 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { nocallback nofree nounwind willreturn memory(argmem: write) }
!0 = !{!1}
!1 = distinct !{!1, !2, !"_ZN8fuseflow8frontend3ops9sequences7kernels5_rankB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE23Literal_5bint_5d_281_29: %v0"}
!2 = distinct !{!2, !"_ZN8fuseflow8frontend3ops9sequences7kernels5_rankB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE23Literal_5bint_5d_281_29"}
!3 = !{!4}
!4 = distinct !{!4, !5, !"_ZN8fuseflow8frontend3ops9sequences7kernels5_rankB2v4B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE26Literal_5bint_5d_28_2d1_29: %v0"}
!5 = distinct !{!5, !"_ZN8fuseflow8frontend3ops9sequences7kernels5_rankB2v4B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE26Literal_5bint_5d_28_2d1_29"}
!6 = !{!"branch_weights", i32 1, i32 99}
!7 = !{!8}
!8 = distinct !{!8, !9, !"_ZN8fuseflow8frontend3ops9sequences7kernels14_replace_leastB2v5B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!9 = distinct !{!9, !"_ZN8fuseflow8frontend3ops9sequences7kernels14_replace_leastB2v5B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE"}
!10 = !{!11}
!11 = distinct !{!11, !12, !"_ZN8fuseflow8frontend3ops9sequences7kernels5_rankB2v4B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE26Literal_5bint_5d_28_2d1_29: %v0"}
!12 = distinct !{!12, !"_ZN8fuseflow8frontend3ops9sequences7kernels5_rankB2v4B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE26Literal_5bint_5d_28_2d1_29"}
!13 = !{!14}
!14 = distinct !{!14, !15, !"_ZN8fuseflow8frontend3ops9sequences7kernels6_spellB2v6B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAEx5ArrayIxLi1E1C7mutable7alignedE5ArrayIxLi1E1C7mutable7alignedE5ArrayIxLi1E1C7mutable7alignedE: %v0"}
!15 = distinct !{!15, !"_ZN8fuseflow8frontend3ops9sequences7kernels6_spellB2v6B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAEx5ArrayIxLi1E1C7mutable7alignedE5ArrayIxLi1E1C7mutable7alignedE5ArrayIxLi1E1C7mutable7alignedE"}
