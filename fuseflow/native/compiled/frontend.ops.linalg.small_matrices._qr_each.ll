; Written by tools/compile_loops.py, from source with the digest b6b573a4404f7955639f049a5352ad8050b9534d4c4ff51a61b6419725c08e5d
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr captures(none) %v6, i64 %v7, i64 %v8, i64 %v9, i64 %v10, i64 %v11, i64 %v12, ptr readnone captures(none) %v13, ptr readnone captures(none) %v14, i64 %v15, i64 %v16, ptr captures(none) %v17, i64 %v18, i64 %v19, i64 %v20, i64 %v21, i64 %v22, i64 %v23, ptr readnone captures(none) %v24, ptr readnone captures(none) %v25, i64 %v26, i64 %v27, ptr captures(none) %v28, i64 %v29, i64 %v30, i64 %v31, i64 %v32, i64 %v33, i64 %v34, ptr readnone captures(none) %v35, ptr readnone captures(none) %v36, i64 %v37, i64 %v38, ptr captures(none) %v39, i64 %v40, i64 %v41, i64 %v42, i64 %v43, ptr readnone captures(none) %v44, ptr readnone captures(none) %v45, i64 %v46, i64 %v47, ptr captures(none) %v48, i64 %v49, i64 %v50) local_unnamed_addr #0 {
v51:
  %v52 = icmp slt i64 %v7, 1
  br i1 %v52, label %v53, label %v54
v54:
  %v55 = mul i64 %v9, %v8
  %v56 = icmp slt i64 %v8, 1
  %v57 = icmp sgt i64 %v9, 0
  %v58 = icmp slt i64 %v9, 1
  %v59 = tail call i64 @llvm.smax.i64(i64 %v49, i64 0)
  %v60 = icmp slt i64 %v49, 1
  %v61 = icmp eq i64 %v29, 0
  %v62 = mul i64 %v31, %v30
  %v63 = icmp slt i64 %v31, 1
  %v64 = mul i64 %v20, %v19
  br label %v65
v66:
  %v67 = icmp eq i64 %v68, %v7
  br i1 %v67, label %v53, label %v65
v65:
  %v69 = phi i64 [ 0, %v54 ], [ %v68, %v66 ]
  %v68 = add nuw nsw i64 %v69, 1
  %v70 = mul i64 %v55, %v69
  %v71 = getelementptr double, ptr %v6, i64 %v70
  br i1 %v56, label %v72, label %v73
v73:
  %v74 = phi double [ %v75, %v76 ], [ 0.000000e+00, %v65 ]
  %v77 = phi i64 [ %v78, %v76 ], [ 0, %v65 ]
  %v78 = add nuw nsw i64 %v77, 1
  %v79 = mul i64 %v77, %v9
  %v80 = getelementptr double, ptr %v71, i64 %v79
  br i1 %v57, label %v81, label %v76
v81:
  %v82 = phi double [ %v83, %v81 ], [ 0.000000e+00, %v73 ]
  %v84 = phi i64 [ %v85, %v81 ], [ 0, %v73 ]
  %v86 = mul i64 %v84, %v12
  %v87 = getelementptr i8, ptr %v80, i64 %v86
  %v88 = load double, ptr %v87, align 8, !noalias !0
  %v85 = add nuw nsw i64 %v84, 1
  %v89 = tail call double @llvm.fabs.f64(double %v88)
  %v90 = fcmp ogt double %v89, %v82
  %v91 = fcmp uno double %v88, 0.000000e+00
  %v92 = select i1 %v90, i1 true, i1 %v91
  %v83 = select i1 %v92, double %v89, double %v82
  %v93 = icmp eq i64 %v85, %v9
  br i1 %v93, label %v76, label %v81
v76:
  %v94 = phi double [ 0.000000e+00, %v73 ], [ %v83, %v81 ]
  %v95 = fcmp ogt double %v94, %v74
  %v75 = select i1 %v95, double %v94, double %v74
  %v96 = icmp eq i64 %v78, %v8
  br i1 %v96, label %v97, label %v73
v97:
  %v98 = fcmp ogt double %v75, 1.000000e+300
  br i1 %v98, label %v99, label %v72
v100:
  %v101 = icmp eq i64 %v102, %v8
  br i1 %v101, label %v72, label %v99
v99:
  %v103 = phi i64 [ %v102, %v100 ], [ 0, %v97 ]
  %v102 = add nuw nsw i64 %v103, 1
  br i1 %v58, label %v100, label %v104
v104:
  %v105 = mul i64 %v103, %v9
  %v106 = getelementptr double, ptr %v71, i64 %v105
  br label %v107
v107:
  %v108 = phi i64 [ 0, %v104 ], [ %v109, %v107 ]
  %v109 = add nuw nsw i64 %v108, 1
  %v110 = getelementptr double, ptr %v106, i64 %v108
  %v111 = load double, ptr %v110, align 8, !noalias !5
  %v112 = fmul double %v111, 0x3DF0000000000000
  store double %v112, ptr %v110, align 8, !noalias !5
  %v113 = icmp eq i64 %v9, %v109
  br i1 %v113, label %v100, label %v107
v72:
  %v114 = phi i1 [ true, %v65 ], [ true, %v97 ], [ false, %v100 ]
  br i1 %v60, label %v115, label %v116
v116:
  %v117 = mul i64 %v62, %v69
  %v118 = getelementptr double, ptr %v28, i64 %v117
  br label %v119
v120:
  %v121 = phi double [ 0.000000e+00, %v122 ], [ %v123, %v124 ]
  %v125 = fcmp ogt double %v121, %v126
  %v127 = select i1 %v125, double %v121, double %v126
  %v128 = select i1 %v125, i64 %v129, i64 %v130
  %v131 = icmp eq i64 %v132, %v8
  br i1 %v131, label %v133, label %v134
v135:
  %v136 = icmp slt i64 %v137, %v8
  br i1 %v136, label %v138, label %v139, !prof !8
v139:
  br label %v138
v138:
  %v140 = phi i64 [ %v8, %v139 ], [ %v137, %v135 ]
  %v141 = sub i64 %v8, %v140
  %v142 = icmp slt i64 %v137, %v9
  br i1 %v142, label %v143, label %v144, !prof !8
v144:
  br label %v143
v143:
  %v145 = phi i64 [ %v9, %v144 ], [ %v137, %v138 ]
  %v146 = sub i64 %v9, %v145
  %v147 = mul i64 %v140, %v9
  %v148 = getelementptr double, ptr %v71, i64 %v147
  %v149 = getelementptr double, ptr %v148, i64 %v145
  %v150 = icmp slt i64 %v141, 1
  br i1 %v150, label %v151, label %v152
v152:
  %v153 = icmp slt i64 %v146, 1
  br label %v154
v154:
  %v155 = phi double [ 0.000000e+00, %v152 ], [ %v156, %v157 ]
  %v158 = phi i64 [ 0, %v152 ], [ %v159, %v157 ]
  %v159 = add nuw nsw i64 %v158, 1
  %v160 = mul i64 %v158, %v11
  %v161 = getelementptr i8, ptr %v149, i64 %v160
  br i1 %v153, label %v157, label %v162
v162:
  %v163 = phi double [ %v164, %v162 ], [ 0.000000e+00, %v154 ]
  %v165 = phi i64 [ %v166, %v162 ], [ 0, %v154 ]
  %v167 = mul i64 %v165, %v12
  %v168 = getelementptr i8, ptr %v161, i64 %v167
  %v169 = load double, ptr %v168, align 8, !noalias !9
  %v166 = add nuw nsw i64 %v165, 1
  %v170 = tail call double @llvm.fabs.f64(double %v169)
  %v171 = fcmp ogt double %v170, %v163
  %v172 = fcmp uno double %v169, 0.000000e+00
  %v173 = select i1 %v171, i1 true, i1 %v172
  %v164 = select i1 %v173, double %v170, double %v163
  %v174 = icmp eq i64 %v146, %v166
  br i1 %v174, label %v157, label %v162
v157:
  %v175 = phi double [ 0.000000e+00, %v154 ], [ %v164, %v162 ]
  %v176 = fcmp ogt double %v175, %v155
  %v156 = select i1 %v176, double %v175, double %v155
  %v177 = icmp eq i64 %v141, %v159
  br i1 %v177, label %v151, label %v154
v151:
  %v178 = phi double [ 0.000000e+00, %v143 ], [ %v156, %v157 ]
  %v179 = fcmp olt double %v178, 1.000000e-300
  %v180 = select i1 %v179, double 1.000000e-300, double %v178
  %v181 = fdiv double 1.000000e+00, %v180
  %v182 = sub i64 %v8, %v137
  %v183 = icmp slt i64 %v182, 1
  br i1 %v183, label %v133, label %v134
v134:
  %v130 = phi i64 [ %v128, %v120 ], [ %v137, %v151 ]
  %v126 = phi double [ %v127, %v120 ], [ 0.000000e+00, %v151 ]
  %v129 = phi i64 [ %v132, %v120 ], [ %v137, %v151 ]
  %v132 = add nuw i64 %v129, 1
  %v184 = icmp slt i64 %v129, 0
  %v185 = select i1 %v184, i64 %v8, i64 0
  %v186 = add i64 %v185, %v129
  br i1 %v142, label %v122, label %v187, !prof !8
v187:
  br label %v122
v122:
  %v188 = phi i64 [ %v9, %v187 ], [ %v137, %v134 ]
  %v189 = sub i64 %v9, %v188
  %v190 = mul i64 %v186, %v9
  %v191 = getelementptr double, ptr %v71, i64 %v190
  %v192 = getelementptr double, ptr %v191, i64 %v188
  %v193 = icmp sgt i64 %v189, 0
  br i1 %v193, label %v194, label %v120
v194:
  %v195 = phi double [ %v123, %v124 ], [ 0.000000e+00, %v122 ]
  %v196 = phi i64 [ %v197, %v124 ], [ 0, %v122 ]
  %v198 = mul i64 %v196, %v12
  %v199 = getelementptr i8, ptr %v192, i64 %v198
  %v200 = load double, ptr %v199, align 8, !noalias !16
  %v201 = fmul double %v181, %v200
  br label %v202
v202:
  %v203 = phi double [ 1.000000e+00, %v194 ], [ %v204, %v202 ]
  %v205 = phi double [ %v201, %v194 ], [ %v206, %v202 ]
  %v207 = phi i1 [ false, %v194 ], [ true, %v202 ]
  %v208 = phi i1 [ true, %v194 ], [ false, %v202 ]
  %v209 = fmul double %v203, %v205
  %v204 = select i1 %v208, double %v203, double %v209
  %v206 = fmul double %v205, %v205
  br i1 %v207, label %v124, label %v202
v124:
  %v197 = add nuw nsw i64 %v196, 1
  %v123 = fadd double %v195, %v204
  %v210 = icmp eq i64 %v197, %v189
  br i1 %v210, label %v120, label %v194
v133:
  %v211 = phi i64 [ %v137, %v151 ], [ %v128, %v120 ]
  %v212 = mul i64 %v137, %v9
  %v213 = getelementptr double, ptr %v71, i64 %v212
  %v214 = icmp slt i64 %v211, 0
  %v215 = select i1 %v214, i64 %v8, i64 0
  %v216 = add i64 %v215, %v211
  %v217 = mul i64 %v216, %v9
  %v218 = getelementptr double, ptr %v71, i64 %v217
  br i1 %v58, label %v219, label %v220
v220:
  %v221 = phi i64 [ %v222, %v220 ], [ 0, %v133 ]
  %v222 = add nuw nsw i64 %v221, 1
  %v223 = getelementptr double, ptr %v218, i64 %v221
  %v224 = load double, ptr %v223, align 8, !noalias !17
  %v225 = getelementptr double, ptr %v213, i64 %v221
  %v226 = load double, ptr %v225, align 8, !noalias !17
  store double %v224, ptr %v225, align 8, !noalias !17
  store double %v226, ptr %v223, align 8, !noalias !17
  %v227 = icmp eq i64 %v9, %v222
  br i1 %v227, label %v219, label %v220
v219:
  %v228 = mul i64 %v137, %v31
  %v229 = getelementptr double, ptr %v118, i64 %v228
  %v230 = select i1 %v214, i64 %v30, i64 0
  %v231 = add i64 %v230, %v211
  %v232 = mul i64 %v231, %v31
  %v233 = getelementptr double, ptr %v118, i64 %v232
  br i1 %v63, label %v234, label %v235
v235:
  %v236 = phi i64 [ %v237, %v235 ], [ 0, %v219 ]
  %v237 = add nuw nsw i64 %v236, 1
  %v238 = getelementptr double, ptr %v233, i64 %v236
  %v239 = load double, ptr %v238, align 8, !noalias !20
  %v240 = getelementptr double, ptr %v229, i64 %v236
  %v241 = load double, ptr %v240, align 8, !noalias !20
  store double %v239, ptr %v240, align 8, !noalias !20
  store double %v241, ptr %v238, align 8, !noalias !20
  %v242 = icmp eq i64 %v31, %v237
  br i1 %v242, label %v234, label %v235
v243:
  %v244 = icmp slt i64 %v245, 1
  br i1 %v244, label %v246, label %v247
v247:
  %v248 = phi double [ %v249, %v247 ], [ 0.000000e+00, %v243 ]
  %v250 = phi i64 [ %v251, %v247 ], [ 0, %v243 ]
  %v252 = mul i64 %v250, %v12
  %v253 = getelementptr i8, ptr %v254, i64 %v252
  %v255 = load double, ptr %v253, align 8, !noalias !23
  %v251 = add nuw nsw i64 %v250, 1
  %v256 = tail call double @llvm.fabs.f64(double %v255)
  %v257 = fcmp ogt double %v256, %v248
  %v258 = fcmp uno double %v255, 0.000000e+00
  %v259 = select i1 %v257, i1 true, i1 %v258
  %v249 = select i1 %v259, double %v256, double %v248
  %v260 = icmp eq i64 %v245, %v251
  br i1 %v260, label %v261, label %v247
v246:
  %v262 = phi double [ 0.000000e+00, %v243 ], [ %v249, %v261 ]
  %v263 = icmp slt i64 %v264, 1
  br i1 %v263, label %v265, label %v266
v266:
  %v267 = phi double [ %v268, %v266 ], [ 0.000000e+00, %v246 ]
  %v269 = phi i64 [ %v270, %v266 ], [ 0, %v246 ]
  %v270 = add nuw nsw i64 %v269, 1
  %v271 = getelementptr double, ptr %v272, i64 %v269
  %v273 = load double, ptr %v271, align 8, !noalias !26
  %v274 = fmul double %v273, %v273
  %v268 = fadd double %v267, %v274
  %v275 = icmp eq i64 %v264, %v270
  br i1 %v275, label %v265, label %v266
v265:
  %v276 = phi double [ 0.000000e+00, %v246 ], [ %v268, %v266 ]
  %v277 = tail call double @sqrt(double %v276)
  %v278 = load double, ptr %v254, align 8
  %v279 = fcmp olt double %v278, 0.000000e+00
  %v280 = fneg double %v277
  %v281 = select i1 %v279, double %v280, double %v277
  %v282 = load double, ptr %v272, align 8
  %v283 = fadd double %v282, %v281
  store double %v283, ptr %v272, align 8
  %v284 = fmul double %v281, %v283
  %v285 = fdiv double 1.000000e+00, %v284
  store double %v285, ptr %v286, align 8
  %v287 = sub i64 %v8, %v288
  %v289 = icmp slt i64 %v287, 1
  br i1 %v289, label %v290, label %v291
v291:
  %v292 = sub nsw i64 %v9, %v293
  %v294 = icmp slt i64 %v292, 0
  %v295 = select i1 %v294, i64 %v9, i64 0
  %v296 = add i64 %v295, %v292
  %v297 = icmp slt i64 %v296, 0
  %v298 = icmp slt i64 %v296, %v9
  br label %v299
v299:
  %v300 = phi i64 [ %v288, %v291 ], [ %v301, %v302 ]
  %v301 = add i64 %v300, 1
  %v303 = icmp slt i64 %v300, 0
  %v304 = select i1 %v303, i64 %v8, i64 0
  %v305 = add i64 %v304, %v300
  br i1 %v297, label %v306, label %v307, !prof !29
v306:
  br label %v307
v307:
  %v308 = phi i64 [ 0, %v306 ], [ %v296, %v299 ]
  br i1 %v298, label %v309, label %v310, !prof !8
v310:
  br label %v309
v309:
  %v311 = phi i64 [ %v9, %v310 ], [ %v308, %v307 ]
  %v312 = sub i64 %v9, %v311
  %v313 = mul i64 %v305, %v9
  %v314 = getelementptr double, ptr %v71, i64 %v313
  %v315 = getelementptr double, ptr %v314, i64 %v311
  %v316 = icmp slt i64 %v312, 1
  br i1 %v316, label %v302, label %v317
v317:
  %v318 = phi double [ %v319, %v317 ], [ 0.000000e+00, %v309 ]
  %v320 = phi i64 [ %v321, %v317 ], [ 0, %v309 ]
  %v321 = add nuw nsw i64 %v320, 1
  %v322 = getelementptr double, ptr %v315, i64 %v320
  %v323 = load double, ptr %v322, align 8, !noalias !30
  %v324 = getelementptr double, ptr %v272, i64 %v320
  %v325 = load double, ptr %v324, align 8, !noalias !30
  %v326 = fmul double %v323, %v325
  %v319 = fadd double %v318, %v326
  %v327 = icmp eq i64 %v312, %v321
  br i1 %v327, label %v328, label %v317
v328:
  %v329 = fmul double %v285, %v319
  br label %v330
v330:
  %v331 = phi i64 [ %v332, %v330 ], [ 0, %v328 ]
  %v332 = add nuw nsw i64 %v331, 1
  %v333 = getelementptr double, ptr %v315, i64 %v331
  %v334 = load double, ptr %v333, align 8, !noalias !35
  %v335 = getelementptr double, ptr %v272, i64 %v331
  %v336 = load double, ptr %v335, align 8, !noalias !35
  %v337 = fmul double %v329, %v336
  %v338 = fsub double %v334, %v337
  store double %v338, ptr %v333, align 8, !noalias !35
  %v339 = icmp eq i64 %v312, %v332
  br i1 %v339, label %v302, label %v330
v302:
  %v340 = icmp eq i64 %v301, %v8
  br i1 %v340, label %v290, label %v299
v290:
  br i1 %v244, label %v341, label %v342
v342:
  %v343 = fneg double %v281
  %v344 = fmul double %v262, %v343
  br label %v345
v115:
  %v346 = or i1 %v56, %v114
  br i1 %v346, label %v347, label %v348
v349:
  %v350 = icmp eq i64 %v351, %v8
  br i1 %v350, label %v347, label %v348
v348:
  %v352 = phi i64 [ %v351, %v349 ], [ 0, %v115 ]
  %v351 = add nuw nsw i64 %v352, 1
  br i1 %v58, label %v349, label %v353
v353:
  %v354 = mul i64 %v352, %v9
  %v355 = getelementptr double, ptr %v71, i64 %v354
  br label %v356
v356:
  %v357 = phi i64 [ 0, %v353 ], [ %v358, %v356 ]
  %v358 = add nuw nsw i64 %v357, 1
  %v359 = getelementptr double, ptr %v355, i64 %v357
  %v360 = load double, ptr %v359, align 8, !noalias !38
  %v361 = fmul double %v360, 0x41F0000000000000
  store double %v361, ptr %v359, align 8, !noalias !38
  %v362 = icmp eq i64 %v9, %v358
  br i1 %v362, label %v349, label %v356
v347:
  br i1 %v60, label %v66, label %v363
v363:
  %v364 = mul i64 %v64, %v69
  %v365 = getelementptr double, ptr %v17, i64 %v364
  br label %v366
v367:
  %v368 = select i1 %v369, i64 %v40, i64 0
  %v370 = add i64 %v368, %v371
  %v372 = select i1 %v369, i64 %v41, i64 0
  %v373 = add i64 %v372, %v371
  %v374 = icmp slt i64 %v373, 0
  br i1 %v374, label %v375, label %v376, !prof !29
v377:
  %v378 = icmp sgt i64 %v379, 1
  br i1 %v378, label %v366, label %v66
v53:
  store ptr null, ptr %v0, align 8
  ret i32 0
v341:
  %v380 = icmp eq i64 %v49, %v288
  br i1 %v380, label %v115, label %v119
v119:
  %v137 = phi i64 [ 0, %v116 ], [ %v288, %v341 ]
  %v288 = add nuw nsw i64 %v137, 1
  br i1 %v61, label %v234, label %v135
v234:
  %v381 = icmp slt i64 %v137, %v9
  br i1 %v381, label %v382, label %v383, !prof !8
v383:
  br label %v382
v382:
  %v384 = phi i64 [ %v9, %v383 ], [ %v137, %v234 ]
  %v245 = sub i64 %v9, %v384
  %v385 = tail call i64 @llvm.smax.i64(i64 %v245, i64 0)
  %v386 = mul i64 %v137, %v9
  %v387 = getelementptr double, ptr %v71, i64 %v386
  %v254 = getelementptr double, ptr %v387, i64 %v384
  %v388 = icmp slt i64 %v137, %v41
  br i1 %v388, label %v389, label %v390, !prof !8
v390:
  br label %v389
v389:
  %v391 = phi i64 [ %v41, %v390 ], [ %v137, %v382 ]
  %v264 = sub i64 %v41, %v391
  %v293 = tail call i64 @llvm.smax.i64(i64 %v264, i64 0)
  %v392 = mul i64 %v137, %v41
  %v393 = getelementptr double, ptr %v39, i64 %v392
  %v272 = getelementptr double, ptr %v393, i64 %v391
  %v286 = getelementptr double, ptr %v48, i64 %v137
  store double 0.000000e+00, ptr %v286, align 8
  %v394 = icmp slt i64 %v245, 2
  br i1 %v394, label %v395, label %v396, !prof !29
v395:
  br label %v396
v396:
  %v397 = phi i64 [ %v385, %v395 ], [ 1, %v389 ]
  %v398 = sub nsw i64 %v385, %v397
  %v399 = getelementptr double, ptr %v254, i64 %v397
  %v400 = icmp slt i64 %v398, 1
  br i1 %v400, label %v341, label %v401
v401:
  %v402 = phi double [ %v403, %v401 ], [ 0.000000e+00, %v396 ]
  %v404 = phi i64 [ %v405, %v401 ], [ 0, %v396 ]
  %v406 = mul i64 %v404, %v12
  %v407 = getelementptr i8, ptr %v399, i64 %v406
  %v408 = load double, ptr %v407, align 8, !noalias !41
  %v405 = add nuw nsw i64 %v404, 1
  %v409 = tail call double @llvm.fabs.f64(double %v408)
  %v410 = fcmp ogt double %v409, %v402
  %v411 = fcmp uno double %v408, 0.000000e+00
  %v412 = select i1 %v410, i1 true, i1 %v411
  %v403 = select i1 %v412, double %v409, double %v402
  %v413 = icmp eq i64 %v398, %v405
  br i1 %v413, label %v414, label %v401
v414:
  %v415 = fcmp oeq double %v403, 0.000000e+00
  br i1 %v415, label %v341, label %v243
v261:
  %v416 = phi i64 [ %v417, %v261 ], [ 0, %v247 ]
  %v417 = add nuw nsw i64 %v416, 1
  %v418 = getelementptr double, ptr %v254, i64 %v416
  %v419 = load double, ptr %v418, align 8
  %v420 = fdiv double %v419, %v249
  %v421 = getelementptr double, ptr %v272, i64 %v416
  store double %v420, ptr %v421, align 8
  %v422 = icmp eq i64 %v245, %v417
  br i1 %v422, label %v246, label %v261
v345:
  %v423 = phi i64 [ 0, %v342 ], [ %v424, %v345 ]
  %v424 = add nuw nsw i64 %v423, 1
  %v425 = icmp eq i64 %v423, 0
  %v426 = select i1 %v425, double %v344, double 0.000000e+00
  %v427 = getelementptr double, ptr %v254, i64 %v423
  store double %v426, ptr %v427, align 8
  %v428 = icmp eq i64 %v245, %v424
  br i1 %v428, label %v341, label %v345
v366:
  %v429 = phi i64 [ %v49, %v363 ], [ %v371, %v377 ]
  %v379 = phi i64 [ %v59, %v363 ], [ %v430, %v377 ]
  %v371 = add i64 %v429, -1
  %v430 = add nsw i64 %v379, -1
  %v369 = icmp slt i64 %v371, 0
  %v431 = select i1 %v369, i64 %v49, i64 0
  %v432 = getelementptr double, ptr %v48, i64 %v371
  %v433 = getelementptr double, ptr %v432, i64 %v431
  %v434 = load double, ptr %v433, align 8
  %v435 = fcmp une double %v434, 0.000000e+00
  br i1 %v435, label %v367, label %v377
v375:
  br label %v376
v376:
  %v436 = phi i64 [ 0, %v375 ], [ %v373, %v367 ]
  %v437 = icmp slt i64 %v373, %v41
  br i1 %v437, label %v438, label %v439, !prof !8
v439:
  br label %v438
v438:
  %v440 = phi i64 [ %v41, %v439 ], [ %v436, %v376 ]
  %v441 = mul i64 %v370, %v41
  %v442 = getelementptr double, ptr %v39, i64 %v441
  %v443 = getelementptr double, ptr %v442, i64 %v440
  %v444 = sub i64 %v19, %v371
  %v445 = icmp slt i64 %v444, 1
  br i1 %v445, label %v377, label %v446
v446:
  %v447 = sub i64 %v41, %v440
  %v448 = tail call i64 @llvm.smax.i64(i64 %v447, i64 0)
  %v449 = sub nsw i64 %v20, %v448
  %v450 = icmp slt i64 %v449, 0
  %v451 = select i1 %v450, i64 %v20, i64 0
  %v452 = add i64 %v451, %v449
  %v453 = icmp slt i64 %v452, 0
  %v454 = icmp slt i64 %v452, %v20
  br label %v455
v455:
  %v456 = phi i64 [ %v371, %v446 ], [ %v457, %v458 ]
  %v459 = phi i64 [ %v444, %v446 ], [ %v460, %v458 ]
  %v460 = add nsw i64 %v459, -1
  %v457 = add i64 %v456, 1
  %v461 = icmp slt i64 %v456, 0
  %v462 = select i1 %v461, i64 %v19, i64 0
  %v463 = add i64 %v462, %v456
  br i1 %v453, label %v464, label %v465, !prof !29
v464:
  br label %v465
v465:
  %v466 = phi i64 [ 0, %v464 ], [ %v452, %v455 ]
  br i1 %v454, label %v467, label %v468, !prof !8
v468:
  br label %v467
v467:
  %v469 = phi i64 [ %v20, %v468 ], [ %v466, %v465 ]
  %v470 = sub i64 %v20, %v469
  %v471 = mul i64 %v463, %v20
  %v472 = getelementptr double, ptr %v365, i64 %v471
  %v473 = getelementptr double, ptr %v472, i64 %v469
  %v474 = icmp slt i64 %v470, 1
  br i1 %v474, label %v458, label %v475
v475:
  %v476 = phi double [ %v477, %v475 ], [ 0.000000e+00, %v467 ]
  %v478 = phi i64 [ %v479, %v475 ], [ 0, %v467 ]
  %v479 = add nuw nsw i64 %v478, 1
  %v480 = getelementptr double, ptr %v473, i64 %v478
  %v481 = load double, ptr %v480, align 8, !noalias !44
  %v482 = getelementptr double, ptr %v443, i64 %v478
  %v483 = load double, ptr %v482, align 8, !noalias !44
  %v484 = fmul double %v481, %v483
  %v477 = fadd double %v476, %v484
  %v485 = icmp eq i64 %v470, %v479
  br i1 %v485, label %v486, label %v475
v486:
  %v487 = fmul double %v434, %v477
  br label %v488
v488:
  %v489 = phi i64 [ %v490, %v488 ], [ 0, %v486 ]
  %v490 = add nuw nsw i64 %v489, 1
  %v491 = getelementptr double, ptr %v473, i64 %v489
  %v492 = load double, ptr %v491, align 8, !noalias !49
  %v493 = getelementptr double, ptr %v443, i64 %v489
  %v494 = load double, ptr %v493, align 8, !noalias !49
  %v495 = fmul double %v487, %v494
  %v496 = fsub double %v492, %v495
  store double %v496, ptr %v491, align 8, !noalias !49
  %v497 = icmp eq i64 %v470, %v490
  br i1 %v497, label %v458, label %v488
v458:
  %v498 = icmp samesign ugt i64 %v459, 1
  br i1 %v498, label %v455, label %v377
}
declare double @sqrt(double) local_unnamed_addr #1
declare double @llvm.fabs.f64(double) #2
declare i64 @llvm.smax.i64(i64, i64) #3
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #2 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
!0 = !{!1, !3}
!1 = distinct !{!1, !2, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices8_largestB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!2 = distinct !{!2, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices8_largestB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE"}
!3 = distinct !{!3, !4, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices11_largest_inB2v2B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedE: %v0"}
!4 = distinct !{!4, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices11_largest_inB2v2B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedE"}
!5 = !{!6}
!6 = distinct !{!6, !7, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices7_divideB2v5B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedEd: %v0"}
!7 = distinct !{!7, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices7_divideB2v5B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedEd"}
!8 = !{!"branch_weights", i32 99, i32 1}
!9 = !{!10, !12, !14}
!10 = distinct !{!10, !11, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices8_largestB2v8B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1A7mutable7alignedE: %v0"}
!11 = distinct !{!11, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices8_largestB2v8B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1A7mutable7alignedE"}
!12 = distinct !{!12, !13, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices11_largest_inB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1A7mutable7alignedE: %v0"}
!13 = distinct !{!13, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices11_largest_inB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1A7mutable7alignedE"}
!14 = distinct !{!14, !15, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices8_longestB2v6B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedEx: %v0"}
!15 = distinct !{!15, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices8_longestB2v6B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedEx"}
!16 = !{!14}
!17 = !{!18}
!18 = distinct !{!18, !19, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices5_swapB3v10B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!19 = distinct !{!19, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices5_swapB3v10B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE"}
!20 = !{!21}
!21 = distinct !{!21, !22, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices5_swapB3v10B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!22 = distinct !{!22, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices5_swapB3v10B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE"}
!23 = !{!24}
!24 = distinct !{!24, !25, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices8_largestB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!25 = distinct !{!25, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices8_largestB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE"}
!26 = !{!27}
!27 = distinct !{!27, !28, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices4_dotB3v11B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!28 = distinct !{!28, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices4_dotB3v11B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE"}
!29 = !{!"branch_weights", i32 1, i32 99}
!30 = !{!31, !33}
!31 = distinct !{!31, !32, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices4_dotB3v11B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!32 = distinct !{!32, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices4_dotB3v11B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE"}
!33 = distinct !{!33, !34, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices8_reflectB3v12B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedEx5ArrayIdLi1E1C7mutable7alignedEd: %v0"}
!34 = distinct !{!34, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices8_reflectB3v12B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedEx5ArrayIdLi1E1C7mutable7alignedEd"}
!35 = !{!36, !33}
!36 = distinct !{!36, !37, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices9_subtractB3v13B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedEd5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!37 = distinct !{!37, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices9_subtractB3v13B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedEd5ArrayIdLi1E1C7mutable7alignedE"}
!38 = !{!39}
!39 = distinct !{!39, !40, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices7_divideB2v5B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedEd: %v0"}
!40 = distinct !{!40, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices7_divideB2v5B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedEd"}
!41 = !{!42}
!42 = distinct !{!42, !43, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices8_largestB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!43 = distinct !{!43, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices8_largestB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE"}
!44 = !{!45, !47}
!45 = distinct !{!45, !46, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices4_dotB3v11B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!46 = distinct !{!46, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices4_dotB3v11B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedE5ArrayIdLi1E1C7mutable7alignedE"}
!47 = distinct !{!47, !48, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices8_reflectB3v12B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedEx5ArrayIdLi1E1C7mutable7alignedEd: %v0"}
!48 = distinct !{!48, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices8_reflectB3v12B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C7mutable7alignedEx5ArrayIdLi1E1C7mutable7alignedEd"}
!49 = !{!50, !47}
!50 = distinct !{!50, !51, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices9_subtractB3v13B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedEd5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!51 = distinct !{!51, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices9_subtractB3v13B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedEd5ArrayIdLi1E1C7mutable7alignedE"}
