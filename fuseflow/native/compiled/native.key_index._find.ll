; Written by tools/compile_loops.py, from source with the digest 7dd4a559c91272600becf289b8d8529eef4ebe05df0b1218993a2d3739177ed7
@.const.pickledata.ca8efb3a72d614fe872032cce3ac326007a30727 = internal constant [76 x i8] c"\80\04\95A\00\00\00\00\00\00\00\8C\08builtins\94\8C\0AValueError\94\93\94\8C\1Erange() arg 3 must not be zero\94\85\94N\87\94."
@.const.pickledata.ca8efb3a72d614fe872032cce3ac326007a30727.sha1 = internal constant [20 x i8] c"\CA\8E\FB:r\D6\14\FE\87 2\CC\E3\AC2`\07\A3\07'"
@.const.picklebuf.ca8efb3a72d614fe872032cce3ac326007a30727 = internal constant { ptr, i32, ptr, ptr, i32 } { ptr @.const.pickledata.ca8efb3a72d614fe872032cce3ac326007a30727, i32 76, ptr @.const.pickledata.ca8efb3a72d614fe872032cce3ac326007a30727.sha1, ptr null, i32 0 }
@.const.pickledata.ca8efb3a72d614fe872032cce3ac326007a30727.7 = internal constant [76 x i8] c"\80\04\95A\00\00\00\00\00\00\00\8C\08builtins\94\8C\0AValueError\94\93\94\8C\1Erange() arg 3 must not be zero\94\85\94N\87\94."
@.const.pickledata.ca8efb3a72d614fe872032cce3ac326007a30727.sha1.8 = internal constant [20 x i8] c"\CA\8E\FB:r\D6\14\FE\87 2\CC\E3\AC2`\07\A3\07'"
@.const.picklebuf.ca8efb3a72d614fe872032cce3ac326007a30727.6 = internal constant { ptr, i32, ptr, ptr, i32 } { ptr @.const.pickledata.ca8efb3a72d614fe872032cce3ac326007a30727.7, i32 76, ptr @.const.pickledata.ca8efb3a72d614fe872032cce3ac326007a30727.sha1.8, ptr null, i32 0 }
define range(i32 0, 2) i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias writeonly captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, i64 %v9, ptr readnone captures(none) %v10, ptr readnone captures(none) %v11, i64 %v12, i64 %v13, ptr readonly captures(none) %v14, i64 %v15, i64 %v16, ptr readnone captures(none) %v17, ptr readnone captures(none) %v18, i64 %v19, i64 %v20, ptr readonly captures(none) %v21, i64 %v22, i64 %v23, ptr readnone captures(none) %v24, ptr readnone captures(none) %v25, i64 %v26, i64 %v27, ptr captures(none) %v28, i64 %v29, i64 %v30, ptr readnone captures(none) %v31, ptr readnone captures(none) %v32, i64 %v33, i64 %v34, ptr captures(none) %v35, i64 %v36, i64 %v37) local_unnamed_addr #0 {
v38:
  %v39 = icmp eq i64 %v9, 1
  %v40 = icmp sgt i64 %v29, 0
  %v41 = icmp eq i64 %v36, 0
  br i1 %v39, label %v42, label %v43
v42:
  br i1 %v41, label %v44, label %v45, !prof !0
v46:
  %v47 = icmp sgt i64 %v48, 1
  br i1 %v47, label %v49, label %v50
v45:
  %v51 = icmp sgt i64 %v36, 0
  %v52 = xor i1 %v40, %v51
  br i1 %v52, label %v50, label %v53
v53:
  %v54 = srem i64 %v29, %v36
  %v55 = sub nsw i64 0, %v54
  %v56 = select i1 %v40, i64 %v54, i64 %v55
  %v57 = icmp sgt i64 %v56, 0
  %v58 = sdiv i64 %v29, %v36
  %v59 = zext i1 %v57 to i64
  %v60 = add i64 %v58, %v59
  %v61 = icmp sgt i64 %v60, 0
  br i1 %v61, label %v62, label %v50
v62:
  %v63 = add nsw i64 %v15, -1
  %v64 = icmp slt i64 %v36, 1
  br label %v49
v49:
  %v65 = phi i64 [ 0, %v62 ], [ %v66, %v46 ]
  %v48 = phi i64 [ %v60, %v62 ], [ %v67, %v46 ]
  %v67 = add nsw i64 %v48, -1
  %v66 = add i64 %v65, %v36
  %v68 = tail call i64 @llvm.smin.i64(i64 %v29, i64 %v66)
  %v69 = sub i64 %v68, %v65
  %v70 = tail call i64 @llvm.smax.i64(i64 %v69, i64 0)
  %v71 = icmp slt i64 %v69, 1
  br i1 %v71, label %v72, label %v73
v73:
  %v74 = phi i64 [ %v75, %v73 ], [ %v70, %v49 ]
  %v76 = phi i64 [ %v77, %v73 ], [ %v65, %v49 ]
  %v75 = add nsw i64 %v74, -1
  %v77 = add i64 %v76, 1
  %v78 = getelementptr i64, ptr %v6, i64 %v76
  %v79 = load i64, ptr %v78, align 8, !noalias !1
  %v80 = mul i64 %v79, -7046029254386353131
  %v81 = lshr i64 %v80, 32
  %v82 = xor i64 %v81, %v80
  %v83 = mul i64 %v82, -7046029254386353131
  %v84 = lshr i64 %v83, 32
  %v85 = and i64 %v84, %v63
  %v86 = getelementptr i32, ptr %v14, i64 %v85
  %v87 = load i32, ptr %v86, align 4, !noalias !7
  %v88 = sext i32 %v87 to i64
  %v89 = add nsw i64 %v88, -1
  %v90 = icmp slt i64 %v76, 0
  %v91 = select i1 %v90, i64 %v29, i64 0
  %v92 = getelementptr i64, ptr %v28, i64 %v76
  %v93 = getelementptr i64, ptr %v92, i64 %v91
  store i64 %v89, ptr %v93, align 8, !noalias !7
  %v94 = icmp samesign ugt i64 %v74, 1
  br i1 %v94, label %v73, label %v95
v95:
  %v96 = phi i64 [ %v97, %v95 ], [ 0, %v73 ]
  %v98 = phi i64 [ %v99, %v95 ], [ %v70, %v73 ]
  %v100 = phi i64 [ %v101, %v95 ], [ %v65, %v73 ]
  %v102 = icmp slt i64 %v100, 0
  %v103 = select i1 %v102, i64 %v29, i64 0
  %v104 = getelementptr i64, ptr %v28, i64 %v100
  %v105 = getelementptr i64, ptr %v104, i64 %v103
  %v106 = load i64, ptr %v105, align 8, !noalias !7
  %v107 = tail call i64 @llvm.smax.i64(i64 %v106, i64 0)
  %v108 = getelementptr i64, ptr %v21, i64 %v107
  %v109 = getelementptr i64, ptr %v6, i64 %v100
  %v110 = load i64, ptr %v108, align 8, !noalias !7
  %v111 = load i64, ptr %v109, align 8, !noalias !7
  %v112 = icmp ne i64 %v110, %v111
  %v99 = add nsw i64 %v98, -1
  %v101 = add i64 %v100, 1
  %v113 = getelementptr i64, ptr %v35, i64 %v96
  store i64 %v100, ptr %v113, align 8, !noalias !7
  %v114 = load i64, ptr %v105, align 8, !noalias !7
  %v115 = icmp sgt i64 %v114, -1
  %v116 = and i1 %v112, %v115
  %v117 = zext i1 %v116 to i64
  %v97 = add nuw nsw i64 %v96, %v117
  %v118 = icmp samesign ugt i64 %v98, 1
  br i1 %v118, label %v95, label %v72
v119:
  %v120 = phi i64 [ %v36, %v121 ], [ %v122, %v123 ]
  %v124 = sub i64 %v120, %v125
  %v126 = getelementptr i64, ptr %v35, i64 %v125
  %v127 = icmp sgt i64 %v124, 0
  br i1 %v127, label %v128, label %v46
v72:
  %v122 = phi i64 [ 0, %v49 ], [ %v97, %v95 ]
  br i1 %v64, label %v129, label %v123, !prof !0
v129:
  br label %v123
v123:
  %v125 = phi i64 [ %v36, %v129 ], [ 0, %v72 ]
  %v130 = icmp slt i64 %v122, %v36
  br i1 %v130, label %v119, label %v121, !prof !8
v121:
  br label %v119
v128:
  %v131 = phi i64 [ %v132, %v133 ], [ 0, %v119 ]
  %v134 = mul i64 %v131, %v37
  %v135 = getelementptr i8, ptr %v126, i64 %v134
  %v136 = load i64, ptr %v135, align 8, !noalias !7
  %v132 = add nuw nsw i64 %v131, 1
  %v137 = getelementptr i64, ptr %v6, i64 %v136
  %v138 = load i64, ptr %v137, align 8, !noalias !9
  %v139 = mul i64 %v138, -7046029254386353131
  %v140 = lshr i64 %v139, 32
  %v141 = xor i64 %v140, %v139
  %v142 = mul i64 %v141, -7046029254386353131
  %v143 = lshr i64 %v142, 32
  %v144 = and i64 %v143, %v63
  %v145 = getelementptr i32, ptr %v14, i64 %v144
  %v146 = load i32, ptr %v145, align 4, !noalias !14
  %v147 = icmp eq i32 %v146, 0
  br i1 %v147, label %v133, label %v148
v148:
  %v149 = phi i32 [ %v150, %v151 ], [ %v146, %v128 ]
  %v152 = phi i64 [ %v153, %v151 ], [ %v144, %v128 ]
  %v154 = sext i32 %v149 to i64
  %v155 = add nsw i64 %v154, -1
  %v156 = getelementptr i64, ptr %v21, i64 %v155
  %v157 = load i64, ptr %v156, align 8, !noalias !14
  %v158 = icmp eq i64 %v157, %v138
  br i1 %v158, label %v133, label %v151
v151:
  %v159 = add i64 %v152, 1
  %v153 = and i64 %v159, %v63
  %v160 = getelementptr i32, ptr %v14, i64 %v153
  %v150 = load i32, ptr %v160, align 4, !noalias !14
  %v161 = icmp eq i32 %v150, 0
  br i1 %v161, label %v133, label %v148
v133:
  %v162 = phi i64 [ -1, %v128 ], [ %v155, %v148 ], [ -1, %v151 ]
  %v163 = icmp slt i64 %v136, 0
  %v164 = select i1 %v163, i64 %v29, i64 0
  %v165 = getelementptr i64, ptr %v28, i64 %v136
  %v166 = getelementptr i64, ptr %v165, i64 %v164
  store i64 %v162, ptr %v166, align 8, !noalias !7
  %v167 = icmp eq i64 %v132, %v124
  br i1 %v167, label %v46, label %v128
v43:
  br i1 %v41, label %v168, label %v169, !prof !0
v170:
  %v171 = icmp sgt i64 %v172, 1
  br i1 %v171, label %v173, label %v174
v175:
  %v176 = phi i1 [ false, %v177 ], [ %v178, %v179 ]
  %v180 = getelementptr i64, ptr %v35, i64 %v181
  store i64 %v182, ptr %v180, align 8, !noalias !15
  %v183 = load i64, ptr %v184, align 8, !noalias !15
  %v185 = icmp sgt i64 %v183, -1
  %v186 = and i1 %v176, %v185
  %v187 = zext i1 %v186 to i64
  %v188 = add nuw nsw i64 %v181, %v187
  %v189 = icmp sgt i64 %v190, 1
  br i1 %v189, label %v177, label %v191
v169:
  %v192 = icmp sgt i64 %v36, 0
  %v193 = xor i1 %v40, %v192
  br i1 %v193, label %v174, label %v194
v194:
  %v195 = srem i64 %v29, %v36
  %v196 = sub nsw i64 0, %v195
  %v197 = select i1 %v40, i64 %v195, i64 %v196
  %v198 = icmp sgt i64 %v197, 0
  %v199 = sdiv i64 %v29, %v36
  %v200 = zext i1 %v198 to i64
  %v201 = add i64 %v199, %v200
  %v202 = icmp sgt i64 %v201, 0
  br i1 %v202, label %v203, label %v174
v203:
  %v204 = icmp slt i64 %v9, 1
  %v205 = add nsw i64 %v15, -1
  %v206 = icmp slt i64 %v36, 1
  %v207 = icmp sgt i64 %v9, 0
  %v208 = add i64 %v9, -1
  br label %v173
v173:
  %v209 = phi i64 [ 0, %v203 ], [ %v210, %v170 ]
  %v172 = phi i64 [ %v201, %v203 ], [ %v211, %v170 ]
  %v211 = add nsw i64 %v172, -1
  %v210 = add i64 %v209, %v36
  %v212 = tail call i64 @llvm.smin.i64(i64 %v29, i64 %v210)
  %v213 = sub i64 %v212, %v209
  %v214 = tail call i64 @llvm.smax.i64(i64 %v213, i64 0)
  %v215 = icmp slt i64 %v213, 1
  br i1 %v215, label %v191, label %v216
v216:
  %v217 = phi i64 [ %v218, %v219 ], [ %v214, %v173 ]
  %v220 = phi i64 [ %v221, %v219 ], [ %v209, %v173 ]
  %v218 = add nsw i64 %v217, -1
  %v221 = add i64 %v220, 1
  br i1 %v204, label %v219, label %v222
v222:
  %v223 = mul nsw i64 %v220, %v9
  %v224 = getelementptr i64, ptr %v6, i64 %v223
  br label %v225
v226:
  %v227 = mul i64 %v228, -7046029254386353131
  %v229 = lshr i64 %v227, 32
  %v230 = and i64 %v229, %v205
  br label %v219
v225:
  %v231 = phi i64 [ 0, %v222 ], [ %v228, %v225 ]
  %v232 = phi i64 [ 0, %v222 ], [ %v233, %v225 ]
  %v233 = add nuw nsw i64 %v232, 1
  %v234 = getelementptr i64, ptr %v224, i64 %v232
  %v235 = load i64, ptr %v234, align 8, !noalias !19
  %v236 = xor i64 %v235, %v231
  %v237 = mul i64 %v236, -7046029254386353131
  %v238 = lshr i64 %v237, 32
  %v228 = xor i64 %v238, %v237
  %v239 = icmp eq i64 %v233, %v9
  br i1 %v239, label %v226, label %v225
v219:
  %v240 = phi i64 [ 0, %v216 ], [ %v230, %v226 ]
  %v241 = getelementptr i32, ptr %v14, i64 %v240
  %v242 = load i32, ptr %v241, align 4, !noalias !15
  %v243 = sext i32 %v242 to i64
  %v244 = add nsw i64 %v243, -1
  %v245 = icmp slt i64 %v220, 0
  %v246 = select i1 %v245, i64 %v29, i64 0
  %v247 = getelementptr i64, ptr %v28, i64 %v220
  %v248 = getelementptr i64, ptr %v247, i64 %v246
  store i64 %v244, ptr %v248, align 8, !noalias !15
  %v249 = icmp samesign ugt i64 %v217, 1
  br i1 %v249, label %v216, label %v177
v177:
  %v181 = phi i64 [ %v188, %v175 ], [ 0, %v219 ]
  %v190 = phi i64 [ %v250, %v175 ], [ %v214, %v219 ]
  %v182 = phi i64 [ %v251, %v175 ], [ %v209, %v219 ]
  %v250 = add nsw i64 %v190, -1
  %v251 = add i64 %v182, 1
  %v252 = icmp slt i64 %v182, 0
  %v253 = select i1 %v252, i64 %v29, i64 0
  %v254 = getelementptr i64, ptr %v28, i64 %v182
  %v184 = getelementptr i64, ptr %v254, i64 %v253
  br i1 %v204, label %v175, label %v255
v255:
  %v256 = load i64, ptr %v184, align 8, !noalias !15
  %v257 = tail call i64 @llvm.smax.i64(i64 %v256, i64 0)
  %v258 = mul nuw nsw i64 %v257, %v9
  %v259 = getelementptr i64, ptr %v21, i64 %v258
  %v260 = mul nsw i64 %v182, %v9
  %v261 = getelementptr i64, ptr %v6, i64 %v260
  br label %v179
v179:
  %v262 = phi i1 [ false, %v255 ], [ %v178, %v179 ]
  %v263 = phi i64 [ 0, %v255 ], [ %v264, %v179 ]
  %v264 = add nuw nsw i64 %v263, 1
  %v265 = getelementptr i64, ptr %v259, i64 %v263
  %v266 = load i64, ptr %v265, align 8, !noalias !15
  %v267 = getelementptr i64, ptr %v261, i64 %v263
  %v268 = load i64, ptr %v267, align 8, !noalias !15
  %v269 = icmp ne i64 %v266, %v268
  %v178 = or i1 %v262, %v269
  %v270 = icmp eq i64 %v9, %v264
  br i1 %v270, label %v175, label %v179
v271:
  %v272 = phi i64 [ %v36, %v273 ], [ %v274, %v275 ]
  %v276 = sub i64 %v272, %v277
  %v278 = getelementptr i64, ptr %v35, i64 %v277
  %v279 = icmp sgt i64 %v276, 0
  br i1 %v279, label %v280, label %v170
v191:
  %v274 = phi i64 [ 0, %v173 ], [ %v188, %v175 ]
  br i1 %v206, label %v281, label %v275, !prof !0
v281:
  br label %v275
v275:
  %v277 = phi i64 [ %v36, %v281 ], [ 0, %v191 ]
  %v282 = icmp slt i64 %v274, %v36
  br i1 %v282, label %v271, label %v273, !prof !8
v273:
  br label %v271
v280:
  %v283 = phi i64 [ %v284, %v285 ], [ 0, %v271 ]
  %v286 = mul i64 %v283, %v37
  %v287 = getelementptr i8, ptr %v278, i64 %v286
  %v288 = load i64, ptr %v287, align 8, !noalias !15
  %v284 = add nuw nsw i64 %v283, 1
  %v289 = mul nsw i64 %v288, %v9
  br i1 %v204, label %v290, label %v291
v291:
  %v292 = getelementptr i64, ptr %v6, i64 %v289
  br label %v293
v294:
  %v295 = mul i64 %v296, -7046029254386353131
  %v297 = lshr i64 %v295, 32
  %v298 = and i64 %v297, %v205
  br label %v290
v293:
  %v299 = phi i64 [ 0, %v291 ], [ %v296, %v293 ]
  %v300 = phi i64 [ 0, %v291 ], [ %v301, %v293 ]
  %v301 = add nuw nsw i64 %v300, 1
  %v302 = getelementptr i64, ptr %v292, i64 %v300
  %v303 = load i64, ptr %v302, align 8, !noalias !22
  %v304 = xor i64 %v303, %v299
  %v305 = mul i64 %v304, -7046029254386353131
  %v306 = lshr i64 %v305, 32
  %v296 = xor i64 %v306, %v305
  %v307 = icmp eq i64 %v301, %v9
  br i1 %v307, label %v294, label %v293
v290:
  %v308 = phi i64 [ 0, %v280 ], [ %v298, %v294 ]
  %v309 = getelementptr i32, ptr %v14, i64 %v308
  %v310 = load i32, ptr %v309, align 4, !noalias !27
  %v311 = icmp eq i32 %v310, 0
  br i1 %v311, label %v285, label %v312
v312:
  %v313 = getelementptr i64, ptr %v6, i64 %v289
  br label %v314
v314:
  %v315 = phi i32 [ %v316, %v317 ], [ %v310, %v312 ]
  %v318 = phi i64 [ %v319, %v317 ], [ %v308, %v312 ]
  %v320 = sext i32 %v315 to i64
  %v321 = add nsw i64 %v320, -1
  br i1 %v207, label %v322, label %v323
v322:
  %v324 = mul nsw i64 %v321, %v9
  %v325 = getelementptr i64, ptr %v21, i64 %v324
  %v326 = load i64, ptr %v325, align 8, !noalias !27
  %v327 = load i64, ptr %v313, align 8, !noalias !27
  %v328 = icmp eq i64 %v326, %v327
  br i1 %v328, label %v329, label %v323
v329:
  %v330 = phi i64 [ %v331, %v332 ], [ 0, %v322 ]
  %v333 = icmp eq i64 %v330, %v208
  br i1 %v333, label %v285, label %v332
v332:
  %v331 = add nuw nsw i64 %v330, 1
  %v334 = getelementptr i64, ptr %v325, i64 %v331
  %v335 = load i64, ptr %v334, align 8, !noalias !27
  %v336 = getelementptr i64, ptr %v313, i64 %v331
  %v337 = load i64, ptr %v336, align 8, !noalias !27
  %v338 = icmp eq i64 %v335, %v337
  br i1 %v338, label %v329, label %v323
v323:
  %v339 = phi i64 [ 0, %v322 ], [ 0, %v314 ], [ %v331, %v332 ]
  %v340 = icmp eq i64 %v339, %v9
  br i1 %v340, label %v285, label %v317
v317:
  %v341 = add i64 %v318, 1
  %v319 = and i64 %v341, %v205
  %v342 = getelementptr i32, ptr %v14, i64 %v319
  %v316 = load i32, ptr %v342, align 4, !noalias !27
  %v343 = icmp eq i32 %v316, 0
  br i1 %v343, label %v285, label %v314
v285:
  %v344 = phi i64 [ %v321, %v329 ], [ -1, %v290 ], [ -1, %v317 ], [ %v321, %v323 ]
  %v345 = icmp slt i64 %v288, 0
  %v346 = select i1 %v345, i64 %v29, i64 0
  %v347 = getelementptr i64, ptr %v28, i64 %v288
  %v348 = getelementptr i64, ptr %v347, i64 %v346
  store i64 %v344, ptr %v348, align 8, !noalias !15
  %v349 = icmp eq i64 %v284, %v276
  br i1 %v349, label %v170, label %v280
v44:
  store ptr @.const.picklebuf.ca8efb3a72d614fe872032cce3ac326007a30727, ptr %v1, align 8
  br label %v350
v350:
  %v351 = phi i32 [ 0, %v50 ], [ 1, %v44 ], [ 0, %v174 ], [ 1, %v168 ]
  ret i32 %v351
v50:
  store ptr null, ptr %v0, align 8
  br label %v350
v168:
  store ptr @.const.picklebuf.ca8efb3a72d614fe872032cce3ac326007a30727.6, ptr %v1, align 8
  br label %v350
v174:
  store ptr null, ptr %v0, align 8
  br label %v350
}
declare i64 @llvm.smax.i64(i64, i64) #1
declare i64 @llvm.smin.i64(i64, i64) #1
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
!0 = !{!"branch_weights", i32 1, i32 99}
!1 = !{!2, !4, !6}
!2 = distinct !{!2, !3, !"_ZN8fuseflow6native9key_index5_homeB2v4B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedEx23Literal_5bint_5d_281_295ArrayIiLi1E1C8readonly7alignedE: %v0"}
!3 = distinct !{!3, !"_ZN8fuseflow6native9key_index5_homeB2v4B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedEx23Literal_5bint_5d_281_295ArrayIiLi1E1C8readonly7alignedE"}
!4 = distinct !{!4, !5, !"_ZN8fuseflow6native9key_index10_find_eachB2v2B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedE23Literal_5bint_5d_281_295ArrayIiLi1E1C8readonly7alignedE5ArrayIxLi1E1C8readonly7alignedE5ArrayIxLi1E1C7mutable7alignedE5ArrayIxLi1E1C7mutable7alignedE: %v0"}
!5 = distinct !{!5, !"_ZN8fuseflow6native9key_index10_find_eachB2v2B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedE23Literal_5bint_5d_281_295ArrayIiLi1E1C8readonly7alignedE5ArrayIxLi1E1C8readonly7alignedE5ArrayIxLi1E1C7mutable7alignedE5ArrayIxLi1E1C7mutable7alignedE"}
!6 = distinct !{!6, !5, !"_ZN8fuseflow6native9key_index10_find_eachB2v2B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedE23Literal_5bint_5d_281_295ArrayIiLi1E1C8readonly7alignedE5ArrayIxLi1E1C8readonly7alignedE5ArrayIxLi1E1C7mutable7alignedE5ArrayIxLi1E1C7mutable7alignedE: %v1"}
!7 = !{!4, !6}
!8 = !{!"branch_weights", i32 99, i32 1}
!9 = !{!10, !12, !4, !6}
!10 = distinct !{!10, !11, !"_ZN8fuseflow6native9key_index5_homeB2v4B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedEx23Literal_5bint_5d_281_295ArrayIiLi1E1C8readonly7alignedE: %v0"}
!11 = distinct !{!11, !"_ZN8fuseflow6native9key_index5_homeB2v4B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedEx23Literal_5bint_5d_281_295ArrayIiLi1E1C8readonly7alignedE"}
!12 = distinct !{!12, !13, !"_ZN8fuseflow6native9key_index6_probeB2v6B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedEx23Literal_5bint_5d_281_295ArrayIiLi1E1C8readonly7alignedE5ArrayIxLi1E1C8readonly7alignedE: %v0"}
!13 = distinct !{!13, !"_ZN8fuseflow6native9key_index6_probeB2v6B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedEx23Literal_5bint_5d_281_295ArrayIiLi1E1C8readonly7alignedE5ArrayIxLi1E1C8readonly7alignedE"}
!14 = !{!12, !4, !6}
!15 = !{!16, !18}
!16 = distinct !{!16, !17, !"_ZN8fuseflow6native9key_index10_find_eachB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedEx5ArrayIiLi1E1C8readonly7alignedE5ArrayIxLi1E1C8readonly7alignedE5ArrayIxLi1E1C7mutable7alignedE5ArrayIxLi1E1C7mutable7alignedE: %v0"}
!17 = distinct !{!17, !"_ZN8fuseflow6native9key_index10_find_eachB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedEx5ArrayIiLi1E1C8readonly7alignedE5ArrayIxLi1E1C8readonly7alignedE5ArrayIxLi1E1C7mutable7alignedE5ArrayIxLi1E1C7mutable7alignedE"}
!18 = distinct !{!18, !17, !"_ZN8fuseflow6native9key_index10_find_eachB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedEx5ArrayIiLi1E1C8readonly7alignedE5ArrayIxLi1E1C8readonly7alignedE5ArrayIxLi1E1C7mutable7alignedE5ArrayIxLi1E1C7mutable7alignedE: %v1"}
!19 = !{!20, !16, !18}
!20 = distinct !{!20, !21, !"_ZN8fuseflow6native9key_index5_homeB2v8B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedExx5ArrayIiLi1E1C8readonly7alignedE: %v0"}
!21 = distinct !{!21, !"_ZN8fuseflow6native9key_index5_homeB2v8B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedExx5ArrayIiLi1E1C8readonly7alignedE"}
!22 = !{!23, !25, !16, !18}
!23 = distinct !{!23, !24, !"_ZN8fuseflow6native9key_index5_homeB2v8B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedExx5ArrayIiLi1E1C8readonly7alignedE: %v0"}
!24 = distinct !{!24, !"_ZN8fuseflow6native9key_index5_homeB2v8B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedExx5ArrayIiLi1E1C8readonly7alignedE"}
!25 = distinct !{!25, !26, !"_ZN8fuseflow6native9key_index6_probeB2v9B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedExx5ArrayIiLi1E1C8readonly7alignedE5ArrayIxLi1E1C8readonly7alignedE: %v0"}
!26 = distinct !{!26, !"_ZN8fuseflow6native9key_index6_probeB2v9B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedExx5ArrayIiLi1E1C8readonly7alignedE5ArrayIxLi1E1C8readonly7alignedE"}
!27 = !{!25, !16, !18}
