; Written by tools/compile_loops.py, from source with the digest cace3c808d96a56c34b8cfa5c5b1a2da0f3d50c176521abfe2ce0cb03ed690c8
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr captures(none) %v6, i64 %v7, i64 %v8, i64 %v9, i64 %v10, i64 %v11, i64 %v12, ptr readnone captures(none) %v13, ptr readnone captures(none) %v14, i64 %v15, i64 %v16, ptr captures(none) %v17, i64 %v18, i64 %v19, i64 %v20, i64 %v21, ptr readnone captures(none) %v22, ptr readnone captures(none) %v23, i64 %v24, i64 %v25, ptr captures(none) %v26, i64 %v27, i64 %v28, i64 %v29, i64 %v30, i64 %v31, i64 %v32, ptr readnone captures(none) %v33, ptr readnone captures(none) %v34, i64 %v35, i64 %v36, ptr captures(none) %v37, i64 %v38, i64 %v39, i64 %v40, i64 %v41, i64 %v42, i64 %v43, i8 %v44, double %v45) local_unnamed_addr #0 {
v46:
  %v47 = icmp ne i8 %v44, 0
  %v48 = icmp slt i64 %v7, 1
  br i1 %v48, label %v49, label %v50
v50:
  %v51 = mul i64 %v9, %v8
  %v52 = mul i64 %v29, %v28
  %v53 = mul i64 %v40, %v39
  %v54 = icmp slt i64 %v19, 1
  %v55 = icmp sgt i64 %v19, 0
  %v56 = add i64 %v8, -1
  %v57 = tail call i64 @llvm.smax.i64(i64 %v56, i64 0)
  %v58 = icmp slt i64 %v56, 1
  %v59 = icmp slt i64 %v9, 1
  %v60 = icmp slt i64 %v8, 1
  %v61 = icmp slt i64 %v29, 1
  %v62 = icmp slt i64 %v40, 1
  br label %v63
v64:
  %v65 = icmp eq i64 %v66, %v7
  br i1 %v65, label %v49, label %v63
v67:
  %v68 = add nuw nsw i64 %v69, 1
  %v70 = icmp eq i64 %v19, %v68
  br i1 %v70, label %v71, label %v72
v71:
  %v73 = fcmp une double %v74, 0.000000e+00
  %v75 = select i1 %v73, i1 %v55, i1 false
  br i1 %v75, label %v76, label %v77
v78:
  %v79 = icmp samesign ugt i64 %v80, 1
  br i1 %v79, label %v76, label %v77
v77:
  %v81 = phi double [ 0.000000e+00, %v63 ], [ %v74, %v71 ], [ %v74, %v78 ]
  br label %v82
v82:
  %v83 = phi i64 [ 50, %v77 ], [ %v84, %v85 ]
  %v86 = icmp eq i64 %v83, 0
  br i1 %v86, label %v87, label %v88
v89:
  %v90 = add nuw i64 %v91, 1
  %v92 = icmp eq i64 %v91, %v57
  br i1 %v92, label %v85, label %v93
v94:
  %v95 = fsub double %v96, %v97
  %v98 = tail call double @llvm.fabs.f64(double %v95)
  %v99 = fcmp ule double %v98, 1.000000e-150
  %v100 = select i1 %v47, i1 true, i1 %v99
  br i1 %v100, label %v101, label %v102
v102:
  %v103 = fadd double %v104, %v105
  %v106 = fmul double %v103, %v103
  %v107 = fmul double %v95, %v95
  %v108 = fadd double %v107, %v106
  %v109 = tail call double @llvm.sqrt.f64(double %v108)
  %v110 = tail call double @llvm.copysign.f64(double %v109, double %v95)
  %v111 = fdiv double %v103, %v110
  %v112 = fdiv double %v95, %v110
  br label %v101
v101:
  %v113 = phi double [ 1.000000e+00, %v94 ], [ %v111, %v102 ]
  %v114 = phi double [ 0.000000e+00, %v94 ], [ %v112, %v102 ]
  %v115 = fmul double %v97, %v113
  %v116 = fmul double %v105, %v114
  %v117 = fadd double %v115, %v116
  %v118 = fmul double %v117, 2.000000e+00
  %v119 = tail call double @llvm.fabs.f64(double %v118)
  %v120 = fcmp ogt double %v119, 1.000000e-150
  br i1 %v120, label %v121, label %v122
v121:
  %v123 = fsub double %v104, %v105
  %v124 = fmul double %v123, %v113
  %v125 = fadd double %v97, %v96
  %v126 = fmul double %v125, %v114
  %v127 = fadd double %v124, %v126
  %v128 = fmul double %v127, %v127
  %v129 = fmul double %v118, %v118
  %v130 = fadd double %v128, %v129
  %v131 = tail call double @llvm.sqrt.f64(double %v130)
  %v132 = tail call double @llvm.copysign.f64(double %v131, double %v127)
  %v133 = fadd double %v127, %v132
  %v134 = fdiv double %v118, %v133
  br label %v122
v122:
  %v135 = phi double [ %v134, %v121 ], [ 0.000000e+00, %v101 ]
  %v136 = fmul double %v135, %v135
  %v137 = fadd double %v136, 1.000000e+00
  %v138 = tail call double @llvm.sqrt.f64(double %v137)
  %v139 = fdiv double 1.000000e+00, %v138
  %v140 = fmul double %v135, %v139
  %v141 = fmul double %v113, %v139
  %v142 = fmul double %v114, %v140
  %v143 = fsub double %v141, %v142
  %v144 = fmul double %v114, %v139
  %v145 = fmul double %v113, %v140
  %v146 = fadd double %v144, %v145
  br i1 %v59, label %v147, label %v148
v148:
  %v149 = phi i64 [ %v150, %v148 ], [ 0, %v122 ]
  %v150 = add nuw nsw i64 %v149, 1
  %v151 = getelementptr double, ptr %v152, i64 %v149
  %v153 = load double, ptr %v151, align 8, !noalias !0
  %v154 = fmul double %v143, %v153
  %v155 = getelementptr double, ptr %v156, i64 %v149
  %v157 = load double, ptr %v155, align 8, !noalias !0
  %v158 = fmul double %v146, %v157
  %v159 = fadd double %v154, %v158
  %v160 = fmul double %v143, %v157
  %v161 = fmul double %v146, %v153
  %v162 = fsub double %v160, %v161
  store double %v159, ptr %v151, align 8, !noalias !0
  store double %v162, ptr %v155, align 8, !noalias !0
  %v163 = icmp eq i64 %v9, %v150
  br i1 %v163, label %v147, label %v148
v147:
  br i1 %v60, label %v164, label %v165, !prof !7
v166:
  %v167 = mul i64 %v168, %v40
  %v169 = getelementptr double, ptr %v170, i64 %v167
  br i1 %v62, label %v171, label %v172
v172:
  %v173 = phi i64 [ %v174, %v172 ], [ 0, %v166 ]
  %v174 = add nuw nsw i64 %v173, 1
  %v175 = getelementptr double, ptr %v176, i64 %v173
  %v177 = load double, ptr %v175, align 8, !noalias !8
  %v178 = fmul double %v139, %v177
  %v179 = getelementptr double, ptr %v169, i64 %v173
  %v180 = load double, ptr %v179, align 8, !noalias !8
  %v181 = fmul double %v140, %v180
  %v182 = fadd double %v178, %v181
  %v183 = fmul double %v139, %v180
  %v184 = fmul double %v140, %v177
  %v185 = fsub double %v183, %v184
  store double %v182, ptr %v175, align 8, !noalias !8
  store double %v185, ptr %v179, align 8, !noalias !8
  %v186 = icmp eq i64 %v40, %v174
  br i1 %v186, label %v171, label %v172
v165:
  %v187 = getelementptr double, ptr %v188, i64 %v168
  br label %v189
v189:
  %v190 = phi i64 [ %v191, %v189 ], [ 0, %v165 ]
  %v191 = add nuw nsw i64 %v190, 1
  %v192 = mul i64 %v190, %v11
  %v193 = getelementptr i8, ptr %v194, i64 %v192
  %v195 = load double, ptr %v193, align 8, !noalias !11
  %v196 = fmul double %v139, %v195
  %v197 = getelementptr i8, ptr %v187, i64 %v192
  %v198 = load double, ptr %v197, align 8, !noalias !11
  %v199 = fmul double %v140, %v198
  %v200 = fadd double %v196, %v199
  %v201 = fmul double %v139, %v198
  %v202 = fmul double %v140, %v195
  %v203 = fsub double %v201, %v202
  store double %v200, ptr %v193, align 8, !noalias !11
  store double %v203, ptr %v197, align 8, !noalias !11
  %v204 = icmp eq i64 %v8, %v191
  br i1 %v204, label %v164, label %v189
v164:
  %v205 = mul i64 %v168, %v29
  %v206 = getelementptr double, ptr %v207, i64 %v205
  br i1 %v61, label %v208, label %v209
v209:
  %v210 = phi i64 [ %v211, %v209 ], [ 0, %v164 ]
  %v211 = add nuw nsw i64 %v210, 1
  %v212 = getelementptr double, ptr %v213, i64 %v210
  %v214 = load double, ptr %v212, align 8, !noalias !14
  %v215 = fmul double %v143, %v214
  %v216 = getelementptr double, ptr %v206, i64 %v210
  %v217 = load double, ptr %v216, align 8, !noalias !14
  %v218 = fmul double %v146, %v217
  %v219 = fadd double %v215, %v218
  %v220 = fmul double %v143, %v217
  %v221 = fmul double %v146, %v214
  %v222 = fsub double %v220, %v221
  store double %v219, ptr %v212, align 8, !noalias !14
  store double %v222, ptr %v216, align 8, !noalias !14
  %v223 = icmp eq i64 %v29, %v211
  br i1 %v223, label %v208, label %v209
v208:
  br i1 %v47, label %v171, label %v166
v171:
  store double 0.000000e+00, ptr %v224, align 8, !noalias !17
  store double 0.000000e+00, ptr %v225, align 8, !noalias !17
  br label %v226
v226:
  %v227 = phi i1 [ false, %v171 ], [ %v228, %v229 ]
  %v230 = icmp eq i64 %v231, %v91
  br i1 %v230, label %v89, label %v229
v85:
  br i1 %v227, label %v87, label %v82
v88:
  %v84 = add nsw i64 %v83, -1
  br i1 %v58, label %v87, label %v93
v93:
  %v232 = phi i1 [ %v227, %v89 ], [ true, %v88 ]
  %v91 = phi i64 [ %v90, %v89 ], [ 1, %v88 ]
  %v233 = mul i64 %v91, %v9
  %v152 = getelementptr double, ptr %v188, i64 %v233
  %v234 = getelementptr double, ptr %v152, i64 %v91
  %v194 = getelementptr double, ptr %v188, i64 %v91
  %v235 = mul i64 %v91, %v29
  %v213 = getelementptr double, ptr %v207, i64 %v235
  %v236 = mul i64 %v91, %v40
  %v176 = getelementptr double, ptr %v170, i64 %v236
  br label %v229
v229:
  %v228 = phi i1 [ %v232, %v93 ], [ %v227, %v226 ]
  %v168 = phi i64 [ 0, %v93 ], [ %v231, %v226 ]
  %v231 = add nuw nsw i64 %v168, 1
  %v224 = getelementptr double, ptr %v152, i64 %v168
  %v97 = load double, ptr %v224, align 8, !noalias !18
  %v237 = tail call double @llvm.fabs.f64(double %v97)
  %v238 = mul i64 %v168, %v9
  %v156 = getelementptr double, ptr %v188, i64 %v238
  %v225 = getelementptr double, ptr %v156, i64 %v91
  %v96 = load double, ptr %v225, align 8, !noalias !18
  %v239 = tail call double @llvm.fabs.f64(double %v96)
  %v240 = fcmp ogt double %v239, %v237
  %v241 = select i1 %v240, double %v239, double %v237
  %v104 = load double, ptr %v234, align 8, !noalias !18
  %v242 = getelementptr double, ptr %v156, i64 %v168
  %v105 = load double, ptr %v242, align 8, !noalias !18
  %v243 = fmul double %v104, %v105
  %v244 = tail call double @llvm.fabs.f64(double %v243)
  %v245 = tail call double @llvm.sqrt.f64(double %v244)
  %v246 = fmul double %v45, %v245
  %v247 = fcmp olt double %v246, 1.000000e-100
  %v248 = select i1 %v247, double 1.000000e-100, double %v246
  %v249 = fcmp ogt double %v241, %v248
  br i1 %v249, label %v94, label %v226
v87:
  br i1 %v54, label %v64, label %v250
v251:
  %v252 = fmul double %v81, %v253
  %v254 = getelementptr double, ptr %v255, i64 %v256
  store double %v252, ptr %v254, align 8
  br label %v257
v258:
  %v259 = tail call double @llvm.fabs.f64(double %v253)
  %v260 = fmul double %v81, %v259
  %v261 = getelementptr double, ptr %v255, i64 %v256
  store double %v260, ptr %v261, align 8
  %v262 = getelementptr double, ptr %v188, i64 %v263
  %v264 = getelementptr double, ptr %v262, i64 %v256
  %v265 = load double, ptr %v264, align 8
  %v266 = fcmp uge double %v265, 0.000000e+00
  br i1 %v266, label %v257, label %v267
v267:
  %v268 = mul i64 %v256, %v29
  %v269 = getelementptr double, ptr %v207, i64 %v268
  br label %v270
v257:
  %v271 = icmp eq i64 %v19, %v272
  br i1 %v271, label %v273, label %v250
v274:
  %v275 = fcmp olt double %v276, %v277
  br i1 %v275, label %v278, label %v279
v280:
  %v281 = fcmp ogt double %v276, %v277
  br i1 %v281, label %v278, label %v279
v279:
  br label %v278
v278:
  %v282 = phi i64 [ %v283, %v279 ], [ %v284, %v274 ], [ %v284, %v280 ]
  %v285 = icmp samesign ugt i64 %v286, 1
  br i1 %v285, label %v287, label %v288
v288:
  %v289 = phi i64 [ %v290, %v273 ], [ %v282, %v278 ]
  %v291 = icmp slt i64 %v289, 0
  %v292 = select i1 %v291, i64 %v19, i64 0
  %v293 = getelementptr double, ptr %v255, i64 %v289
  %v294 = getelementptr double, ptr %v293, i64 %v292
  %v295 = load double, ptr %v294, align 8
  %v296 = getelementptr double, ptr %v255, i64 %v290
  %v297 = load double, ptr %v296, align 8
  store double %v295, ptr %v296, align 8
  store double %v297, ptr %v294, align 8
  %v298 = mul i64 %v290, %v29
  %v299 = getelementptr double, ptr %v207, i64 %v298
  %v300 = select i1 %v291, i64 %v28, i64 0
  %v301 = add i64 %v300, %v289
  %v302 = mul i64 %v301, %v29
  %v303 = getelementptr double, ptr %v207, i64 %v302
  br i1 %v61, label %v304, label %v305
v305:
  %v306 = phi i64 [ %v307, %v305 ], [ 0, %v288 ]
  %v307 = add nuw nsw i64 %v306, 1
  %v308 = getelementptr double, ptr %v303, i64 %v306
  %v309 = load double, ptr %v308, align 8, !noalias !19
  %v310 = getelementptr double, ptr %v299, i64 %v306
  %v311 = load double, ptr %v310, align 8, !noalias !19
  store double %v309, ptr %v310, align 8, !noalias !19
  store double %v311, ptr %v308, align 8, !noalias !19
  %v312 = icmp eq i64 %v29, %v307
  br i1 %v312, label %v304, label %v305
v304:
  %v313 = mul i64 %v290, %v40
  %v314 = getelementptr double, ptr %v170, i64 %v313
  %v315 = select i1 %v291, i64 %v39, i64 0
  %v316 = add i64 %v315, %v289
  %v317 = mul i64 %v316, %v40
  %v318 = getelementptr double, ptr %v170, i64 %v317
  br i1 %v62, label %v319, label %v320
v320:
  %v321 = phi i64 [ %v322, %v320 ], [ 0, %v304 ]
  %v322 = add nuw nsw i64 %v321, 1
  %v323 = getelementptr double, ptr %v318, i64 %v321
  %v324 = load double, ptr %v323, align 8, !noalias !22
  %v325 = getelementptr double, ptr %v314, i64 %v321
  %v326 = load double, ptr %v325, align 8, !noalias !22
  store double %v324, ptr %v325, align 8, !noalias !22
  store double %v326, ptr %v323, align 8, !noalias !22
  %v327 = icmp eq i64 %v40, %v322
  br i1 %v327, label %v319, label %v320
v319:
  %v328 = icmp eq i64 %v19, %v329
  br i1 %v328, label %v64, label %v273
v49:
  store ptr null, ptr %v0, align 8
  ret i32 0
v63:
  %v330 = phi i64 [ 0, %v50 ], [ %v66, %v64 ]
  %v66 = add nuw nsw i64 %v330, 1
  %v331 = mul i64 %v51, %v330
  %v188 = getelementptr double, ptr %v6, i64 %v331
  %v332 = mul i64 %v330, %v19
  %v255 = getelementptr double, ptr %v17, i64 %v332
  %v333 = mul i64 %v52, %v330
  %v207 = getelementptr double, ptr %v26, i64 %v333
  %v334 = mul i64 %v53, %v330
  %v170 = getelementptr double, ptr %v37, i64 %v334
  br i1 %v54, label %v77, label %v72
v72:
  %v335 = phi double [ %v74, %v67 ], [ 0.000000e+00, %v63 ]
  %v69 = phi i64 [ %v68, %v67 ], [ 0, %v63 ]
  %v336 = mul i64 %v69, %v29
  %v337 = getelementptr double, ptr %v207, i64 %v336
  %v338 = getelementptr double, ptr %v337, i64 %v69
  store double 1.000000e+00, ptr %v338, align 8
  %v339 = mul i64 %v69, %v40
  %v340 = getelementptr double, ptr %v170, i64 %v339
  %v341 = getelementptr double, ptr %v340, i64 %v69
  store double 1.000000e+00, ptr %v341, align 8
  %v342 = mul i64 %v69, %v9
  %v343 = getelementptr double, ptr %v188, i64 %v342
  br label %v344
v344:
  %v345 = phi double [ %v335, %v72 ], [ %v74, %v344 ]
  %v346 = phi i64 [ 0, %v72 ], [ %v347, %v344 ]
  %v347 = add nuw nsw i64 %v346, 1
  %v348 = getelementptr double, ptr %v343, i64 %v346
  %v349 = load double, ptr %v348, align 8
  %v350 = tail call double @llvm.fabs.f64(double %v349)
  %v351 = fcmp ogt double %v350, %v345
  %v74 = select i1 %v351, double %v350, double %v345
  %v352 = icmp eq i64 %v19, %v347
  br i1 %v352, label %v67, label %v344
v76:
  %v80 = phi i64 [ %v353, %v78 ], [ %v19, %v71 ]
  %v354 = phi i64 [ %v355, %v78 ], [ 0, %v71 ]
  %v353 = add nsw i64 %v80, -1
  %v355 = add nuw nsw i64 %v354, 1
  %v356 = mul i64 %v354, %v9
  %v357 = getelementptr double, ptr %v188, i64 %v356
  br label %v358
v358:
  %v359 = phi i64 [ 0, %v76 ], [ %v360, %v358 ]
  %v360 = add nuw nsw i64 %v359, 1
  %v361 = getelementptr double, ptr %v357, i64 %v359
  %v362 = load double, ptr %v361, align 8
  %v363 = fdiv double %v362, %v74
  store double %v363, ptr %v361, align 8
  %v364 = icmp eq i64 %v19, %v360
  br i1 %v364, label %v78, label %v358
v250:
  %v256 = phi i64 [ %v272, %v257 ], [ 0, %v87 ]
  %v272 = add nuw nsw i64 %v256, 1
  %v263 = mul i64 %v256, %v9
  %v365 = getelementptr double, ptr %v188, i64 %v263
  %v366 = getelementptr double, ptr %v365, i64 %v256
  %v253 = load double, ptr %v366, align 8
  br i1 %v47, label %v251, label %v258
v270:
  %v367 = phi i64 [ 0, %v267 ], [ %v368, %v270 ]
  %v368 = add nuw nsw i64 %v367, 1
  %v369 = getelementptr double, ptr %v269, i64 %v367
  %v370 = load double, ptr %v369, align 8
  %v371 = fneg double %v370
  store double %v371, ptr %v369, align 8
  %v372 = icmp eq i64 %v19, %v368
  br i1 %v372, label %v257, label %v270
v273:
  %v290 = phi i64 [ %v329, %v319 ], [ 0, %v257 ]
  %v329 = add nuw nsw i64 %v290, 1
  %v373 = sub nsw i64 %v19, %v329
  %v374 = icmp slt i64 %v373, 1
  br i1 %v374, label %v288, label %v287
v287:
  %v283 = phi i64 [ %v282, %v278 ], [ %v290, %v273 ]
  %v286 = phi i64 [ %v375, %v278 ], [ %v373, %v273 ]
  %v284 = phi i64 [ %v376, %v278 ], [ %v329, %v273 ]
  %v375 = add nsw i64 %v286, -1
  %v376 = add nuw i64 %v284, 1
  %v377 = icmp slt i64 %v284, 0
  %v378 = select i1 %v377, i64 %v19, i64 0
  %v379 = getelementptr double, ptr %v255, i64 %v284
  %v380 = getelementptr double, ptr %v379, i64 %v378
  %v276 = load double, ptr %v380, align 8
  %v381 = icmp slt i64 %v283, 0
  %v382 = select i1 %v381, i64 %v19, i64 0
  %v383 = getelementptr double, ptr %v255, i64 %v283
  %v384 = getelementptr double, ptr %v383, i64 %v382
  %v277 = load double, ptr %v384, align 8
  br i1 %v47, label %v274, label %v280
}
declare double @llvm.fabs.f64(double) #1
declare double @llvm.copysign.f64(double, double) #1
declare i64 @llvm.smax.i64(i64, i64) #2
declare double @llvm.sqrt.f64(double) #2
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
!0 = !{!1, !3, !5}
!1 = distinct !{!1, !2, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices7_rotateB3v16B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedEdd: %v0"}
!2 = distinct !{!2, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices7_rotateB3v16B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedEdd"}
!3 = distinct !{!3, !4, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices11_clear_pairB3v15B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedE5ArrayIdLi2E1C7mutable7alignedE5ArrayIdLi2E1C7mutable7alignedExxb: %v0"}
!4 = distinct !{!4, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices11_clear_pairB3v15B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedE5ArrayIdLi2E1C7mutable7alignedE5ArrayIdLi2E1C7mutable7alignedExxb"}
!5 = distinct !{!5, !6, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices12_diagonaliseB3v14B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedE5ArrayIdLi2E1C7mutable7alignedE5ArrayIdLi2E1C7mutable7alignedEbd: %v0"}
!6 = distinct !{!6, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices12_diagonaliseB3v14B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedE5ArrayIdLi2E1C7mutable7alignedE5ArrayIdLi2E1C7mutable7alignedEbd"}
!7 = !{!"branch_weights", i32 1, i32 99}
!8 = !{!9, !3, !5}
!9 = distinct !{!9, !10, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices7_rotateB3v16B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedEdd: %v0"}
!10 = distinct !{!10, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices7_rotateB3v16B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedEdd"}
!11 = !{!12, !3, !5}
!12 = distinct !{!12, !13, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices7_rotateB3v17B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1A7mutable7alignedE5ArrayIdLi1E1A7mutable7alignedEdd: %v0"}
!13 = distinct !{!13, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices7_rotateB3v17B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1A7mutable7alignedE5ArrayIdLi1E1A7mutable7alignedEdd"}
!14 = !{!15, !3, !5}
!15 = distinct !{!15, !16, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices7_rotateB3v16B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedEdd: %v0"}
!16 = distinct !{!16, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices7_rotateB3v16B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedEdd"}
!17 = !{!3, !5}
!18 = !{!5}
!19 = !{!20}
!20 = distinct !{!20, !21, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices5_swapB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!21 = distinct !{!21, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices5_swapB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE"}
!22 = !{!23}
!23 = distinct !{!23, !24, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices5_swapB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!24 = distinct !{!24, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices5_swapB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE"}
