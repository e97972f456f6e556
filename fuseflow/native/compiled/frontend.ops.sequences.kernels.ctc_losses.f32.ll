; Written by tools/compile_loops.py, from source with the digest 90c2b743631ce2a4b16065454205cabbf1c33e3b6f24b80a87123fcf03613b26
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
  %v234 = load float, ptr %v232, align 4, !noalias !1
  %v235 = fpext float %v234 to double
  %v236 = fadd double %v218, %v235
  %v237 = getelementptr double, ptr %v75, i64 %v158
  %v238 = getelementptr i8, ptr %v237, i64 16
  store double %v236, ptr %v238, align 8, !noalias !1
  %v239 = icmp samesign ugt i64 %v141, 1
  br i1 %v239, label %v240, label %v133
v137:
  %v241 = getelementptr double, ptr %v75, i64 %v156
  %v242 = getelementptr i8, ptr %v241, i64 8
  %v243 = load double, ptr %v242, align 8, !noalias !1
  %v244 = load double, ptr %v241, align 8, !noalias !1
  %v245 = fcmp oeq double %v243, 0xFFF0000000000000
  %v246 = fcmp oeq double %v244, 0xFFF0000000000000
  %v247 = select i1 %v245, i1 true, i1 %v246
  br i1 %v247, label %v248, label %v249
v248:
  %v250 = select i1 %v245, double %v244, double %v243
  br label %v251
v249:
  %v252 = fcmp ogt double %v243, %v244
  br i1 %v252, label %v253, label %v254
v253:
  %v255 = fsub double %v244, %v243
  %v256 = tail call double @llvm.exp.f64(double %v255)
  %v257 = tail call double @log1p(double %v256)
  %v258 = fadd double %v243, %v257
  br label %v251
v254:
  %v259 = fsub double %v243, %v244
  %v260 = tail call double @llvm.exp.f64(double %v259)
  %v261 = tail call double @log1p(double %v260)
  %v262 = fadd double %v244, %v261
  br label %v251
v131:
  %v263 = icmp slt i64 %v135, 1
  br i1 %v263, label %v137, label %v264
v264:
  %v265 = icmp slt i64 %v266, 1
  br label %v138
v132:
  %v267 = phi i64 [ %v268, %v132 ], [ 0, %v130 ]
  %v269 = getelementptr double, ptr %v75, i64 %v267
  store double 0xFFF0000000000000, ptr %v269, align 8, !noalias !1
  %v268 = add nuw nsw i64 %v267, 1
  %v270 = icmp eq i64 %v268, %v76
  br i1 %v270, label %v131, label %v132, !prof !4
v138:
  %v271 = phi i64 [ 0, %v264 ], [ %v136, %v133 ]
  %v136 = add nuw nsw i64 %v271, 1
  br i1 %v265, label %v133, label %v272
v272:
  %v273 = icmp eq i64 %v271, 0
  %v274 = sub nsw i64 %v271, %v275
  %v276 = shl i64 %v274, 1
  %v146 = add i64 %v276, %v156
  %v277 = mul i64 %v271, %v60
  %v222 = getelementptr double, ptr %v57, i64 %v277
  %v278 = mul i64 %v271, %v10
  %v233 = getelementptr i8, ptr %v279, i64 %v278
  br label %v240
v240:
  %v141 = phi i64 [ %v156, %v272 ], [ %v158, %v143 ]
  %v158 = add nsw i64 %v141, -1
  %v280 = and i64 %v158, 1
  %v149 = icmp eq i64 %v280, 0
  br i1 %v273, label %v139, label %v144
v251:
  %v281 = phi double [ %v250, %v248 ], [ %v258, %v253 ], [ %v262, %v254 ]
  %v282 = getelementptr float, ptr %v39, i64 %v94
  %v283 = fptrunc double %v281 to float
  %v284 = fneg float %v283
  store float %v284, ptr %v282, align 4
  %v285 = fcmp oeq double %v281, 0xFFF0000000000000
  br i1 %v285, label %v96, label %v286
v287:
  %v288 = icmp eq i64 %v289, %v290
  br i1 %v288, label %v96, label %v291
v81:
  store ptr null, ptr %v0, align 8
  ret i32 0
v96:
  %v292 = icmp eq i64 %v95, %v32
  br i1 %v292, label %v81, label %v93
v293:
  %v294 = phi i64 [ %v7, %v295 ], [ %v296, %v297 ]
  %v135 = sub i64 %v294, %v298
  %v275 = tail call i64 @llvm.smax.i64(i64 %v135, i64 0)
  %v299 = mul i64 %v84, %v298
  %v300 = mul i64 %v94, %v9
  %v301 = getelementptr float, ptr %v6, i64 %v299
  %v279 = getelementptr float, ptr %v301, i64 %v300
  br i1 %v85, label %v302, label %v303, !prof !0
v109:
  br label %v110
v110:
  %v298 = phi i64 [ %v7, %v109 ], [ 0, %v107 ]
  %v304 = icmp slt i32 %v98, 0
  %v305 = select i1 %v304, i64 %v7, i64 0
  %v306 = add i64 %v305, %v108
  %v307 = icmp slt i64 %v306, 0
  br i1 %v307, label %v308, label %v297, !prof !0
v308:
  br label %v297
v297:
  %v296 = phi i64 [ 0, %v308 ], [ %v306, %v110 ]
  %v309 = icmp slt i64 %v306, %v7
  br i1 %v309, label %v293, label %v295, !prof !5
v295:
  br label %v293
v310:
  %v311 = phi i64 [ %v69, %v312 ], [ %v313, %v314 ]
  %v266 = sub i64 %v311, %v315
  %v156 = tail call i64 @llvm.smax.i64(i64 %v266, i64 0)
  %v126 = getelementptr i64, ptr %v68, i64 %v315
  %v129 = select i1 %v316, i64 0, i64 %v105
  %v317 = icmp sgt i64 %v129, 0
  br i1 %v317, label %v124, label %v130
v302:
  br label %v303
v303:
  %v315 = phi i64 [ %v69, %v302 ], [ 0, %v293 ]
  %v316 = icmp slt i64 %v103, 0
  %v318 = select i1 %v316, i64 %v69, i64 0
  %v319 = add i64 %v105, %v318
  %v320 = icmp slt i64 %v319, 0
  br i1 %v320, label %v321, label %v314, !prof !0
v321:
  br label %v314
v314:
  %v313 = phi i64 [ 0, %v321 ], [ %v319, %v303 ]
  %v322 = icmp slt i64 %v319, %v69
  br i1 %v322, label %v310, label %v312, !prof !5
v312:
  br label %v310
v124:
  %v114 = phi i64 [ %v128, %v122 ], [ 0, %v310 ]
  %v128 = add nuw nsw i64 %v114, 1
  %v323 = and i64 %v114, 1
  %v324 = icmp eq i64 %v323, 0
  br i1 %v324, label %v122, label %v111
v286:
  %v325 = add nsw i64 %v275, -1
  %v326 = mul i64 %v325, %v10
  %v327 = getelementptr i8, ptr %v279, i64 %v326
  %v328 = getelementptr i64, ptr %v126, i64 %v156
  %v329 = getelementptr i8, ptr %v328, i64 -8
  br i1 %v89, label %v330, label %v331, !prof !0
v332:
  %v333 = icmp eq i64 %v135, %v334
  br i1 %v333, label %v335, label %v336
v337:
  %v338 = icmp slt i64 %v339, 3
  %v340 = select i1 %v338, double 0.000000e+00, double 0xFFF0000000000000
  br label %v341
v342:
  %v343 = icmp sgt i64 %v339, %v344
  br i1 %v343, label %v345, label %v341
v345:
  %v346 = select i1 %v90, i1 true, i1 %v347
  %v348 = select i1 %v347, i1 true, i1 %v79
  %v349 = xor i1 %v347, true
  br i1 %v348, label %v350, label %v351
v351:
  %v352 = icmp sgt i64 %v339, 0
  %v353 = select i1 %v352, i64 0, i64 %v156
  %v354 = add i64 %v353, %v355
  %v356 = mul i64 %v354, %v91
  %v357 = getelementptr i8, ptr %v329, i64 %v356
  %v358 = load i64, ptr %v357, align 8, !noalias !6
  %v359 = add nsw i64 %v339, -3
  %v360 = icmp slt i64 %v339, 3
  %v361 = select i1 %v360, i64 %v156, i64 0
  %v362 = add i64 %v359, %v361
  %v363 = mul i64 %v362, %v91
  %v364 = getelementptr i8, ptr %v329, i64 %v363
  %v365 = load i64, ptr %v364, align 8, !noalias !6
  %v366 = icmp ne i64 %v358, %v365
  br label %v350
v350:
  %v367 = phi i1 [ %v349, %v345 ], [ %v366, %v351 ]
  %v368 = icmp ugt i64 %v339, -9223372036854775808
  %v369 = select i1 %v368, i64 %v76, i64 0
  %v370 = getelementptr double, ptr %v75, i64 %v355
  %v371 = getelementptr i8, ptr %v370, i64 8
  %v372 = getelementptr double, ptr %v371, i64 %v369
  %v373 = load double, ptr %v372, align 8, !noalias !6
  br i1 %v346, label %v374, label %v375
v374:
  %v376 = getelementptr i8, ptr %v370, i64 16
  %v377 = load double, ptr %v376, align 8, !noalias !6
  br label %v375
v375:
  %v378 = phi double [ %v377, %v374 ], [ 0xFFF0000000000000, %v350 ]
  br i1 %v367, label %v379, label %v380
v379:
  %v381 = icmp sgt i64 %v339, 0
  %v382 = select i1 %v381, i64 0, i64 %v76
  %v383 = getelementptr double, ptr %v370, i64 %v382
  %v384 = load double, ptr %v383, align 8, !noalias !6
  %v385 = fcmp oeq double %v384, 0xFFF0000000000000
  br i1 %v385, label %v380, label %v386
v380:
  %v387 = fcmp oeq double %v373, 0xFFF0000000000000
  %v388 = fcmp oeq double %v378, 0xFFF0000000000000
  %v389 = select i1 %v387, i1 true, i1 %v388
  br i1 %v389, label %v390, label %v391
v390:
  %v392 = select i1 %v387, double %v378, double %v373
  br label %v341
v391:
  %v393 = fcmp ogt double %v373, %v378
  br i1 %v393, label %v394, label %v395
v394:
  %v396 = fsub double %v378, %v373
  %v397 = tail call double @llvm.exp.f64(double %v396)
  %v398 = tail call double @log1p(double %v397)
  %v399 = fadd double %v373, %v398
  br label %v341
v395:
  %v400 = fsub double %v373, %v378
  %v401 = tail call double @llvm.exp.f64(double %v400)
  %v402 = tail call double @log1p(double %v401)
  %v403 = fadd double %v378, %v402
  br label %v341
v386:
  %v404 = fcmp ogt double %v373, %v378
  %v405 = select i1 %v404, double %v378, double %v373
  %v406 = select i1 %v404, double %v373, double %v378
  %v407 = fcmp ogt double %v406, %v384
  %v408 = select i1 %v407, double %v384, double %v406
  %v409 = select i1 %v407, double %v406, double %v384
  %v410 = fsub double %v405, %v409
  %v411 = tail call double @llvm.exp.f64(double %v410)
  %v412 = fadd double %v411, 1.000000e+00
  %v413 = fsub double %v408, %v409
  %v414 = tail call double @llvm.exp.f64(double %v413)
  %v415 = fadd double %v414, %v412
  %v416 = tail call double @llvm.log.f64(double %v415)
  %v417 = fadd double %v409, %v416
  br label %v341
v341:
  %v418 = phi double [ %v340, %v337 ], [ 0xFFF0000000000000, %v342 ], [ %v417, %v386 ], [ %v392, %v390 ], [ %v399, %v394 ], [ %v403, %v395 ]
  %v419 = icmp slt i64 %v339, 1
  %v420 = select i1 %v419, i64 %v60, i64 0
  %v421 = getelementptr double, ptr %v422, i64 %v355
  %v423 = getelementptr double, ptr %v421, i64 %v420
  store double %v418, ptr %v423, align 8, !noalias !6
  %v424 = select i1 %v419, i64 %v156, i64 0
  %v425 = add i64 %v424, %v355
  %v426 = mul i64 %v425, %v91
  %v427 = getelementptr i8, ptr %v329, i64 %v426
  %v428 = load i64, ptr %v427, align 8, !noalias !6
  %v429 = icmp slt i64 %v428, 0
  %v430 = select i1 %v429, i64 %v9, i64 0
  %v431 = add i64 %v430, %v428
  %v432 = mul i64 %v431, %v12
  %v433 = getelementptr i8, ptr %v434, i64 %v432
  %v435 = load float, ptr %v433, align 4, !noalias !6
  %v436 = fpext float %v435 to double
  %v437 = fadd double %v418, %v436
  %v438 = getelementptr double, ptr %v75, i64 %v355
  %v439 = getelementptr i8, ptr %v438, i64 16
  store double %v437, ptr %v439, align 8, !noalias !6
  %v440 = icmp samesign ugt i64 %v339, 1
  br i1 %v440, label %v441, label %v332
v335:
  %v442 = tail call i32 @llvm.smax.i32(i32 %v98, i32 0)
  %v443 = icmp eq i32 %v442, 0
  br i1 %v443, label %v96, label %v444
v444:
  %v445 = mul i64 %v94, %v49
  %v446 = getelementptr float, ptr %v46, i64 %v445
  %v290 = zext nneg i32 %v442 to i64
  br label %v291
v330:
  br i1 %v263, label %v335, label %v447
v447:
  %v448 = icmp slt i64 %v266, 1
  br label %v336
v331:
  %v449 = phi i64 [ %v450, %v331 ], [ 0, %v286 ]
  %v451 = getelementptr double, ptr %v75, i64 %v449
  store double 0xFFF0000000000000, ptr %v451, align 8, !noalias !6
  %v450 = add nuw nsw i64 %v449, 1
  %v452 = icmp eq i64 %v450, %v76
  br i1 %v452, label %v330, label %v331, !prof !4
v336:
  %v453 = phi i64 [ 0, %v447 ], [ %v334, %v332 ]
  %v334 = add nuw nsw i64 %v453, 1
  br i1 %v448, label %v332, label %v454
v454:
  %v455 = icmp eq i64 %v453, 0
  %v456 = sub nsw i64 %v453, %v275
  %v457 = shl i64 %v456, 1
  %v344 = add i64 %v457, %v156
  %v458 = mul i64 %v453, %v60
  %v422 = getelementptr double, ptr %v87, i64 %v458
  %v459 = mul i64 %v10, %v453
  %v460 = sub i64 0, %v459
  %v434 = getelementptr i8, ptr %v327, i64 %v460
  br label %v441
v441:
  %v339 = phi i64 [ %v156, %v454 ], [ %v355, %v341 ]
  %v355 = add nsw i64 %v339, -1
  %v461 = and i64 %v355, 1
  %v347 = icmp eq i64 %v461, 0
  br i1 %v455, label %v337, label %v342
v291:
  %v462 = phi i64 [ 0, %v444 ], [ %v289, %v287 ]
  %v289 = add nuw nsw i64 %v462, 1
  br i1 %v317, label %v463, label %v287
v463:
  %v464 = mul i64 %v462, %v60
  %v465 = getelementptr double, ptr %v57, i64 %v464
  %v466 = mul i64 %v462, %v10
  %v467 = getelementptr i8, ptr %v279, i64 %v466
  %v468 = xor i64 %v462, -1
  %v469 = add nsw i64 %v468, %v108
  %v470 = icmp slt i64 %v469, 0
  %v471 = select i1 %v470, i64 %v59, i64 0
  %v472 = add i64 %v471, %v469
  %v473 = mul i64 %v472, %v60
  %v474 = getelementptr double, ptr %v87, i64 %v473
  %v475 = mul i64 %v92, %v462
  %v476 = getelementptr float, ptr %v446, i64 %v475
  br label %v477
v477:
  %v478 = phi i64 [ 0, %v463 ], [ %v479, %v477 ]
  %v479 = add nuw nsw i64 %v478, 1
  %v480 = getelementptr double, ptr %v465, i64 %v478
  %v481 = load double, ptr %v480, align 8
  %v482 = getelementptr i64, ptr %v126, i64 %v478
  %v483 = load i64, ptr %v482, align 8
  %v484 = icmp slt i64 %v483, 0
  %v485 = select i1 %v484, i64 %v9, i64 0
  %v486 = add i64 %v485, %v483
  %v487 = mul i64 %v486, %v12
  %v488 = getelementptr i8, ptr %v467, i64 %v487
  %v489 = load float, ptr %v488, align 4
  %v490 = fpext float %v489 to double
  %v491 = fadd double %v481, %v490
  %v492 = sub nsw i64 %v104, %v478
  %v493 = icmp slt i64 %v492, 0
  %v494 = select i1 %v493, i64 %v60, i64 0
  %v495 = getelementptr double, ptr %v474, i64 %v492
  %v496 = getelementptr double, ptr %v495, i64 %v494
  %v497 = load double, ptr %v496, align 8
  %v498 = fadd double %v497, %v491
  %v499 = select i1 %v484, i64 %v49, i64 0
  %v500 = getelementptr float, ptr %v476, i64 %v483
  %v501 = getelementptr float, ptr %v500, i64 %v499
  %v502 = load float, ptr %v501, align 4
  %v503 = fsub double %v498, %v281
  %v504 = tail call double @llvm.exp.f64(double %v503)
  %v505 = fpext float %v502 to double
  %v506 = fadd double %v504, %v505
  %v507 = fptrunc double %v506 to float
  store float %v507, ptr %v501, align 4
  %v508 = icmp eq i64 %v479, %v129
  br i1 %v508, label %v287, label %v477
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
!2 = distinct !{!2, !3, !"_ZN8fuseflow8frontend3ops9sequences7kernels8_forwardB3v19B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIfLi2E1A8readonly7alignedE5ArrayIxLi1E1C7mutable7alignedEb5ArrayIdLi2E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!3 = distinct !{!3, !"_ZN8fuseflow8frontend3ops9sequences7kernels8_forwardB3v19B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIfLi2E1A8readonly7alignedE5ArrayIxLi1E1C7mutable7alignedEb5ArrayIdLi2E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE"}
!4 = !{!"branch_weights", i32 127, i32 12545}
!5 = !{!"branch_weights", i32 99, i32 1}
!6 = !{!7}
!7 = distinct !{!7, !8, !"_ZN8fuseflow8frontend3ops9sequences7kernels8_forwardB3v22B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIfLi2E1A8readonly7alignedE5ArrayIxLi1E1A7mutable7alignedEb5ArrayIdLi2E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!8 = distinct !{!8, !"_ZN8fuseflow8frontend3ops9sequences7kernels8_forwardB3v22B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIfLi2E1A8readonly7alignedE5ArrayIxLi1E1A7mutable7alignedEb5ArrayIdLi2E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE"}
