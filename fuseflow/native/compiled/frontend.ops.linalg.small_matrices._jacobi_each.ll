; Written by tools/compile_loops.py, from source with the digest 671d0eab9ccd8547f02021a8a22bb18cd16c48318071ddf9eaf76db3823f1a02
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr captures(none) %v6, i64 %v7, i64 %v8, i64 %v9, i64 %v10, i64 %v11, i64 %v12, ptr readnone captures(none) %v13, ptr readnone captures(none) %v14, i64 %v15, i64 %v16, ptr captures(none) %v17, i64 %v18, i64 %v19, i64 %v20, i64 %v21, ptr readnone captures(none) %v22, ptr readnone captures(none) %v23, i64 %v24, i64 %v25, ptr captures(none) %v26, i64 %v27, i64 %v28, i64 %v29, i64 %v30, i64 %v31, i64 %v32, ptr readnone captures(none) %v33, ptr readnone captures(none) %v34, i64 %v35, i64 %v36, ptr captures(none) %v37, i64 %v38, i64 %v39, i64 %v40, i64 %v41, i64 %v42, i64 %v43, i8 %v44, double %v45) local_unnamed_addr #0 {
v46:
  %v47 = icmp ne i8 %v44, 0
  %v48 = icmp slt i64 %v7, 1
  br i1 %v48, label %v49, label %v50
v50:
  %v51 = mul i64 %v9, %v8
  %v52 = mul i64 %v29, %v28
  %v53 = mul i64 %v40, %v39
  %v54 = icmp slt i64 %v8, 1
  %v55 = icmp sgt i64 %v9, 0
  %v56 = icmp slt i64 %v9, 1
  %v57 = add i64 %v8, -1
  %v58 = tail call i64 @llvm.smax.i64(i64 %v57, i64 0)
  %v59 = icmp slt i64 %v57, 1
  %v60 = icmp slt i64 %v29, 1
  %v61 = icmp slt i64 %v40, 1
  %v62 = icmp slt i64 %v19, 1
  br label %v63
v64:
  %v65 = icmp eq i64 %v66, %v7
  br i1 %v65, label %v49, label %v63
v67:
  %v68 = fmul double %v69, %v70
  %v71 = getelementptr double, ptr %v72, i64 %v73
  store double %v68, ptr %v71, align 8
  br label %v74
v75:
  %v76 = tail call double @llvm.fabs.f64(double %v70)
  %v77 = fmul double %v69, %v76
  %v78 = getelementptr double, ptr %v72, i64 %v73
  store double %v77, ptr %v78, align 8
  %v79 = getelementptr double, ptr %v80, i64 %v81
  %v82 = getelementptr double, ptr %v79, i64 %v73
  %v83 = load double, ptr %v82, align 8
  %v84 = fcmp uge double %v83, 0.000000e+00
  %v85 = select i1 %v84, i1 true, i1 %v60
  br i1 %v85, label %v74, label %v86
v86:
  %v87 = mul i64 %v73, %v29
  %v88 = getelementptr double, ptr %v89, i64 %v87
  br label %v90
v74:
  %v91 = icmp eq i64 %v19, %v92
  br i1 %v91, label %v93, label %v94
v95:
  %v96 = fcmp olt double %v97, %v98
  br i1 %v96, label %v99, label %v100
v101:
  %v102 = fcmp ogt double %v97, %v98
  br i1 %v102, label %v99, label %v100
v100:
  br label %v99
v99:
  %v103 = phi i64 [ %v104, %v100 ], [ %v105, %v95 ], [ %v105, %v101 ]
  %v106 = icmp samesign ugt i64 %v107, 1
  br i1 %v106, label %v108, label %v109
v109:
  %v110 = phi i64 [ %v111, %v93 ], [ %v103, %v99 ]
  %v112 = icmp slt i64 %v110, 0
  %v113 = select i1 %v112, i64 %v19, i64 0
  %v114 = getelementptr double, ptr %v72, i64 %v110
  %v115 = getelementptr double, ptr %v114, i64 %v113
  %v116 = load double, ptr %v115, align 8
  %v117 = getelementptr double, ptr %v72, i64 %v111
  %v118 = load double, ptr %v117, align 8
  store double %v116, ptr %v117, align 8
  store double %v118, ptr %v115, align 8
  %v119 = mul i64 %v111, %v29
  %v120 = getelementptr double, ptr %v89, i64 %v119
  %v121 = select i1 %v112, i64 %v28, i64 0
  %v122 = add i64 %v121, %v110
  %v123 = mul i64 %v122, %v29
  %v124 = getelementptr double, ptr %v89, i64 %v123
  br i1 %v60, label %v125, label %v126
v126:
  %v127 = phi i64 [ %v128, %v126 ], [ 0, %v109 ]
  %v128 = add nuw nsw i64 %v127, 1
  %v129 = getelementptr double, ptr %v124, i64 %v127
  %v130 = load double, ptr %v129, align 8, !noalias !0
  %v131 = getelementptr double, ptr %v120, i64 %v127
  %v132 = load double, ptr %v131, align 8, !noalias !0
  store double %v130, ptr %v131, align 8, !noalias !0
  store double %v132, ptr %v129, align 8, !noalias !0
  %v133 = icmp eq i64 %v29, %v128
  br i1 %v133, label %v125, label %v126
v125:
  %v134 = mul i64 %v111, %v40
  %v135 = getelementptr double, ptr %v136, i64 %v134
  %v137 = select i1 %v112, i64 %v39, i64 0
  %v138 = add i64 %v137, %v110
  %v139 = mul i64 %v138, %v40
  %v140 = getelementptr double, ptr %v136, i64 %v139
  br i1 %v61, label %v141, label %v142
v142:
  %v143 = phi i64 [ %v144, %v142 ], [ 0, %v125 ]
  %v144 = add nuw nsw i64 %v143, 1
  %v145 = getelementptr double, ptr %v140, i64 %v143
  %v146 = load double, ptr %v145, align 8, !noalias !3
  %v147 = getelementptr double, ptr %v135, i64 %v143
  %v148 = load double, ptr %v147, align 8, !noalias !3
  store double %v146, ptr %v147, align 8, !noalias !3
  store double %v148, ptr %v145, align 8, !noalias !3
  %v149 = icmp eq i64 %v40, %v144
  br i1 %v149, label %v141, label %v142
v141:
  %v150 = icmp eq i64 %v19, %v151
  br i1 %v150, label %v64, label %v93
v49:
  store ptr null, ptr %v0, align 8
  ret i32 0
v63:
  %v152 = phi i64 [ 0, %v50 ], [ %v66, %v64 ]
  %v66 = add nuw nsw i64 %v152, 1
  %v153 = mul i64 %v51, %v152
  %v80 = getelementptr double, ptr %v6, i64 %v153
  %v154 = mul i64 %v152, %v19
  %v72 = getelementptr double, ptr %v17, i64 %v154
  %v155 = mul i64 %v52, %v152
  %v89 = getelementptr double, ptr %v26, i64 %v155
  %v156 = mul i64 %v53, %v152
  %v136 = getelementptr double, ptr %v37, i64 %v156
  br i1 %v54, label %v157, label %v158
v158:
  %v159 = phi double [ %v160, %v161 ], [ 0.000000e+00, %v63 ]
  %v162 = phi i64 [ %v163, %v161 ], [ 0, %v63 ]
  %v163 = add nuw nsw i64 %v162, 1
  %v164 = mul i64 %v162, %v9
  %v165 = getelementptr double, ptr %v80, i64 %v164
  br i1 %v55, label %v166, label %v161
v166:
  %v167 = phi double [ %v168, %v166 ], [ 0.000000e+00, %v158 ]
  %v169 = phi i64 [ %v170, %v166 ], [ 0, %v158 ]
  %v171 = mul i64 %v169, %v12
  %v172 = getelementptr i8, ptr %v165, i64 %v171
  %v173 = load double, ptr %v172, align 8, !noalias !6
  %v170 = add nuw nsw i64 %v169, 1
  %v174 = tail call double @llvm.fabs.f64(double %v173)
  %v175 = fcmp ogt double %v174, %v167
  %v176 = fcmp uno double %v173, 0.000000e+00
  %v177 = select i1 %v175, i1 true, i1 %v176
  %v168 = select i1 %v177, double %v174, double %v167
  %v178 = icmp eq i64 %v170, %v9
  br i1 %v178, label %v161, label %v166
v161:
  %v179 = phi double [ 0.000000e+00, %v158 ], [ %v168, %v166 ]
  %v180 = fcmp ogt double %v179, %v159
  %v160 = select i1 %v180, double %v179, double %v159
  %v181 = icmp eq i64 %v163, %v8
  br i1 %v181, label %v182, label %v158
v182:
  %v183 = fcmp une double %v160, 0.000000e+00
  %v184 = select i1 %v183, double %v160, double 1.000000e+00
  br label %v185
v186:
  %v187 = icmp eq i64 %v188, %v8
  br i1 %v187, label %v157, label %v185
v185:
  %v189 = phi i64 [ 0, %v182 ], [ %v188, %v186 ]
  %v188 = add nuw nsw i64 %v189, 1
  br i1 %v56, label %v186, label %v190
v190:
  %v191 = mul i64 %v189, %v9
  %v192 = getelementptr double, ptr %v80, i64 %v191
  br label %v193
v193:
  %v194 = phi i64 [ 0, %v190 ], [ %v195, %v193 ]
  %v195 = add nuw nsw i64 %v194, 1
  %v196 = getelementptr double, ptr %v192, i64 %v194
  %v197 = load double, ptr %v196, align 8, !noalias !11
  %v198 = fdiv double %v197, %v184
  store double %v198, ptr %v196, align 8, !noalias !11
  %v199 = icmp eq i64 %v9, %v195
  br i1 %v199, label %v186, label %v193
v157:
  %v69 = phi double [ 1.000000e+00, %v63 ], [ %v184, %v186 ]
  br label %v200
v200:
  %v201 = phi i64 [ 50, %v157 ], [ %v202, %v203 ]
  %v204 = icmp eq i64 %v201, 0
  br i1 %v204, label %v205, label %v206
v207:
  %v208 = add nuw i64 %v209, 1
  %v210 = icmp eq i64 %v209, %v58
  br i1 %v210, label %v203, label %v211
v212:
  %v213 = fsub double %v214, %v215
  %v216 = tail call double @llvm.fabs.f64(double %v213)
  %v217 = fcmp ule double %v216, 1.000000e-150
  %v218 = select i1 %v47, i1 true, i1 %v217
  br i1 %v218, label %v219, label %v220
v220:
  %v221 = fadd double %v222, %v223
  %v224 = fmul double %v221, %v221
  %v225 = fmul double %v213, %v213
  %v226 = fadd double %v225, %v224
  %v227 = tail call double @llvm.sqrt.f64(double %v226)
  %v228 = tail call double @llvm.copysign.f64(double %v227, double %v213)
  %v229 = fdiv double %v221, %v228
  %v230 = fdiv double %v213, %v228
  br label %v219
v219:
  %v231 = phi double [ 1.000000e+00, %v212 ], [ %v229, %v220 ]
  %v232 = phi double [ 0.000000e+00, %v212 ], [ %v230, %v220 ]
  %v233 = fmul double %v215, %v231
  %v234 = fmul double %v223, %v232
  %v235 = fadd double %v233, %v234
  %v236 = fmul double %v235, 2.000000e+00
  %v237 = tail call double @llvm.fabs.f64(double %v236)
  %v238 = fcmp ogt double %v237, 1.000000e-150
  br i1 %v238, label %v239, label %v240
v239:
  %v241 = fsub double %v222, %v223
  %v242 = fmul double %v241, %v231
  %v243 = fadd double %v215, %v214
  %v244 = fmul double %v243, %v232
  %v245 = fadd double %v242, %v244
  %v246 = fmul double %v245, %v245
  %v247 = fmul double %v236, %v236
  %v248 = fadd double %v246, %v247
  %v249 = tail call double @llvm.sqrt.f64(double %v248)
  %v250 = tail call double @llvm.copysign.f64(double %v249, double %v245)
  %v251 = fadd double %v245, %v250
  %v252 = fdiv double %v236, %v251
  br label %v240
v240:
  %v253 = phi double [ %v252, %v239 ], [ 0.000000e+00, %v219 ]
  %v254 = fmul double %v253, %v253
  %v255 = fadd double %v254, 1.000000e+00
  %v256 = tail call double @llvm.sqrt.f64(double %v255)
  %v257 = fdiv double 1.000000e+00, %v256
  %v258 = fmul double %v253, %v257
  %v259 = fmul double %v231, %v257
  %v260 = fmul double %v232, %v258
  %v261 = fsub double %v259, %v260
  %v262 = fmul double %v232, %v257
  %v263 = fmul double %v231, %v258
  %v264 = fadd double %v262, %v263
  br i1 %v56, label %v265, label %v266
v266:
  %v267 = phi i64 [ %v268, %v266 ], [ 0, %v240 ]
  %v268 = add nuw nsw i64 %v267, 1
  %v269 = getelementptr double, ptr %v270, i64 %v267
  %v271 = load double, ptr %v269, align 8, !noalias !14
  %v272 = fmul double %v261, %v271
  %v273 = getelementptr double, ptr %v274, i64 %v267
  %v275 = load double, ptr %v273, align 8, !noalias !14
  %v276 = fmul double %v264, %v275
  %v277 = fadd double %v272, %v276
  %v278 = fmul double %v261, %v275
  %v279 = fmul double %v264, %v271
  %v280 = fsub double %v278, %v279
  store double %v277, ptr %v269, align 8, !noalias !14
  store double %v280, ptr %v273, align 8, !noalias !14
  %v281 = icmp eq i64 %v9, %v268
  br i1 %v281, label %v265, label %v266
v265:
  br i1 %v54, label %v282, label %v283, !prof !21
v284:
  %v285 = mul i64 %v286, %v40
  %v287 = getelementptr double, ptr %v136, i64 %v285
  br i1 %v61, label %v288, label %v289
v289:
  %v290 = phi i64 [ %v291, %v289 ], [ 0, %v284 ]
  %v291 = add nuw nsw i64 %v290, 1
  %v292 = getelementptr double, ptr %v293, i64 %v290
  %v294 = load double, ptr %v292, align 8, !noalias !22
  %v295 = fmul double %v257, %v294
  %v296 = getelementptr double, ptr %v287, i64 %v290
  %v297 = load double, ptr %v296, align 8, !noalias !22
  %v298 = fmul double %v258, %v297
  %v299 = fadd double %v295, %v298
  %v300 = fmul double %v257, %v297
  %v301 = fmul double %v258, %v294
  %v302 = fsub double %v300, %v301
  store double %v299, ptr %v292, align 8, !noalias !22
  store double %v302, ptr %v296, align 8, !noalias !22
  %v303 = icmp eq i64 %v40, %v291
  br i1 %v303, label %v288, label %v289
v283:
  %v304 = getelementptr double, ptr %v80, i64 %v286
  br label %v305
v305:
  %v306 = phi i64 [ %v307, %v305 ], [ 0, %v283 ]
  %v307 = add nuw nsw i64 %v306, 1
  %v308 = mul i64 %v306, %v11
  %v309 = getelementptr i8, ptr %v310, i64 %v308
  %v311 = load double, ptr %v309, align 8, !noalias !25
  %v312 = fmul double %v257, %v311
  %v313 = getelementptr i8, ptr %v304, i64 %v308
  %v314 = load double, ptr %v313, align 8, !noalias !25
  %v315 = fmul double %v258, %v314
  %v316 = fadd double %v312, %v315
  %v317 = fmul double %v257, %v314
  %v318 = fmul double %v258, %v311
  %v319 = fsub double %v317, %v318
  store double %v316, ptr %v309, align 8, !noalias !25
  store double %v319, ptr %v313, align 8, !noalias !25
  %v320 = icmp eq i64 %v8, %v307
  br i1 %v320, label %v282, label %v305
v282:
  %v321 = mul i64 %v286, %v29
  %v322 = getelementptr double, ptr %v89, i64 %v321
  br i1 %v60, label %v323, label %v324
v324:
  %v325 = phi i64 [ %v326, %v324 ], [ 0, %v282 ]
  %v326 = add nuw nsw i64 %v325, 1
  %v327 = getelementptr double, ptr %v328, i64 %v325
  %v329 = load double, ptr %v327, align 8, !noalias !28
  %v330 = fmul double %v261, %v329
  %v331 = getelementptr double, ptr %v322, i64 %v325
  %v332 = load double, ptr %v331, align 8, !noalias !28
  %v333 = fmul double %v264, %v332
  %v334 = fadd double %v330, %v333
  %v335 = fmul double %v261, %v332
  %v336 = fmul double %v264, %v329
  %v337 = fsub double %v335, %v336
  store double %v334, ptr %v327, align 8, !noalias !28
  store double %v337, ptr %v331, align 8, !noalias !28
  %v338 = icmp eq i64 %v29, %v326
  br i1 %v338, label %v323, label %v324
v323:
  br i1 %v47, label %v288, label %v284
v288:
  store double 0.000000e+00, ptr %v339, align 8, !noalias !31
  store double 0.000000e+00, ptr %v340, align 8, !noalias !31
  br label %v341
v341:
  %v342 = phi i1 [ false, %v288 ], [ %v343, %v344 ]
  %v345 = icmp eq i64 %v346, %v209
  br i1 %v345, label %v207, label %v344
v203:
  br i1 %v342, label %v205, label %v200
v206:
  %v202 = add nsw i64 %v201, -1
  br i1 %v59, label %v205, label %v211
v211:
  %v347 = phi i1 [ %v342, %v207 ], [ true, %v206 ]
  %v209 = phi i64 [ %v208, %v207 ], [ 1, %v206 ]
  %v348 = mul i64 %v209, %v9
  %v270 = getelementptr double, ptr %v80, i64 %v348
  %v349 = getelementptr double, ptr %v270, i64 %v209
  %v310 = getelementptr double, ptr %v80, i64 %v209
  %v350 = mul i64 %v209, %v29
  %v328 = getelementptr double, ptr %v89, i64 %v350
  %v351 = mul i64 %v209, %v40
  %v293 = getelementptr double, ptr %v136, i64 %v351
  br label %v344
v344:
  %v343 = phi i1 [ %v347, %v211 ], [ %v342, %v341 ]
  %v286 = phi i64 [ 0, %v211 ], [ %v346, %v341 ]
  %v346 = add nuw nsw i64 %v286, 1
  %v339 = getelementptr double, ptr %v270, i64 %v286
  %v215 = load double, ptr %v339, align 8, !noalias !32
  %v352 = tail call double @llvm.fabs.f64(double %v215)
  %v353 = mul i64 %v286, %v9
  %v274 = getelementptr double, ptr %v80, i64 %v353
  %v340 = getelementptr double, ptr %v274, i64 %v209
  %v214 = load double, ptr %v340, align 8, !noalias !32
  %v354 = tail call double @llvm.fabs.f64(double %v214)
  %v355 = fcmp ogt double %v354, %v352
  %v356 = select i1 %v355, double %v354, double %v352
  %v222 = load double, ptr %v349, align 8, !noalias !32
  %v357 = getelementptr double, ptr %v274, i64 %v286
  %v223 = load double, ptr %v357, align 8, !noalias !32
  %v358 = fmul double %v222, %v223
  %v359 = tail call double @llvm.fabs.f64(double %v358)
  %v360 = tail call double @llvm.sqrt.f64(double %v359)
  %v361 = fmul double %v45, %v360
  %v362 = fcmp olt double %v361, 1.000000e-100
  %v363 = select i1 %v362, double 1.000000e-100, double %v361
  %v364 = fcmp ogt double %v356, %v363
  br i1 %v364, label %v212, label %v341
v205:
  br i1 %v62, label %v64, label %v94
v94:
  %v73 = phi i64 [ %v92, %v74 ], [ 0, %v205 ]
  %v92 = add nuw nsw i64 %v73, 1
  %v81 = mul i64 %v73, %v9
  %v365 = getelementptr double, ptr %v80, i64 %v81
  %v366 = getelementptr double, ptr %v365, i64 %v73
  %v70 = load double, ptr %v366, align 8
  br i1 %v47, label %v67, label %v75
v90:
  %v367 = phi i64 [ 0, %v86 ], [ %v368, %v90 ]
  %v368 = add nuw nsw i64 %v367, 1
  %v369 = getelementptr double, ptr %v88, i64 %v367
  %v370 = load double, ptr %v369, align 8
  %v371 = fneg double %v370
  store double %v371, ptr %v369, align 8
  %v372 = icmp eq i64 %v29, %v368
  br i1 %v372, label %v74, label %v90
v93:
  %v111 = phi i64 [ %v151, %v141 ], [ 0, %v74 ]
  %v151 = add nuw nsw i64 %v111, 1
  %v373 = sub nsw i64 %v19, %v151
  %v374 = icmp slt i64 %v373, 1
  br i1 %v374, label %v109, label %v108
v108:
  %v104 = phi i64 [ %v103, %v99 ], [ %v111, %v93 ]
  %v107 = phi i64 [ %v375, %v99 ], [ %v373, %v93 ]
  %v105 = phi i64 [ %v376, %v99 ], [ %v151, %v93 ]
  %v375 = add nsw i64 %v107, -1
  %v376 = add nuw i64 %v105, 1
  %v377 = icmp slt i64 %v105, 0
  %v378 = select i1 %v377, i64 %v19, i64 0
  %v379 = getelementptr double, ptr %v72, i64 %v105
  %v380 = getelementptr double, ptr %v379, i64 %v378
  %v97 = load double, ptr %v380, align 8
  %v381 = icmp slt i64 %v104, 0
  %v382 = select i1 %v381, i64 %v19, i64 0
  %v383 = getelementptr double, ptr %v72, i64 %v104
  %v384 = getelementptr double, ptr %v383, i64 %v382
  %v98 = load double, ptr %v384, align 8
  br i1 %v47, label %v95, label %v101
}
declare double @llvm.fabs.f64(double) #1
declare double @llvm.copysign.f64(double, double) #1
declare i64 @llvm.smax.i64(i64, i64) #2
declare double @llvm.sqrt.f64(double) #2
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
!0 = !{!1}
!1 = distinct !{!1, !2, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices5_swapB3v10B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!2 = distinct !{!2, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices5_swapB3v10B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE"}
!3 = !{!4}
!4 = distinct !{!4, !5, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices5_swapB3v10B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!5 = distinct !{!5, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices5_swapB3v10B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE"}
!6 = !{!7, !9}
!7 = distinct !{!7, !8, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices8_largestB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!8 = distinct !{!8, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices8_largestB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE"}
!9 = distinct !{!9, !10, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices11_largest_inB2v2B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedE: %v0"}
!10 = distinct !{!10, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices11_largest_inB2v2B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedE"}
!11 = !{!12}
!12 = distinct !{!12, !13, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices7_divideB2v5B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedEd: %v0"}
!13 = distinct !{!13, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices7_divideB2v5B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedEd"}
!14 = !{!15, !17, !19}
!15 = distinct !{!15, !16, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices7_rotateB3v17B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedEdd: %v0"}
!16 = distinct !{!16, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices7_rotateB3v17B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedEdd"}
!17 = distinct !{!17, !18, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices11_clear_pairB3v16B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedE5ArrayIdLi2E1C7mutable7alignedE5ArrayIdLi2E1C7mutable7alignedExxb: %v0"}
!18 = distinct !{!18, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices11_clear_pairB3v16B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedE5ArrayIdLi2E1C7mutable7alignedE5ArrayIdLi2E1C7mutable7alignedExxb"}
!19 = distinct !{!19, !20, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices12_diagonaliseB3v15B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedE5ArrayIdLi2E1C7mutable7alignedE5ArrayIdLi2E1C7mutable7alignedEbd: %v0"}
!20 = distinct !{!20, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices12_diagonaliseB3v15B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedE5ArrayIdLi2E1C7mutable7alignedE5ArrayIdLi2E1C7mutable7alignedEbd"}
!21 = !{!"branch_weights", i32 1, i32 99}
!22 = !{!23, !17, !19}
!23 = distinct !{!23, !24, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices7_rotateB3v17B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedEdd: %v0"}
!24 = distinct !{!24, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices7_rotateB3v17B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedEdd"}
!25 = !{!26, !17, !19}
!26 = distinct !{!26, !27, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices7_rotateB3v18B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1A7mutable7alignedE5ArrayIdLi1E1A7mutable7alignedEdd: %v0"}
!27 = distinct !{!27, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices7_rotateB3v18B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1A7mutable7alignedE5ArrayIdLi1E1A7mutable7alignedEdd"}
!28 = !{!29, !17, !19}
!29 = distinct !{!29, !30, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices7_rotateB3v17B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedEdd: %v0"}
!30 = distinct !{!30, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices7_rotateB3v17B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedEdd"}
!31 = !{!17, !19}
!32 = !{!19}
