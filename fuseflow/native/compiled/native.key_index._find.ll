; Written by tools/compile_loops.py, from source with the digest 058dc948cd95b04cf008413f86fe5e621a3ca8ac3b649afc7135ecf5769ec45a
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
  %v63 = sub i64 0, %v15
  %v64 = add nsw i64 %v15, -1
  %v65 = icmp slt i64 %v36, 1
  br label %v49
v49:
  %v66 = phi i64 [ 0, %v62 ], [ %v67, %v46 ]
  %v48 = phi i64 [ %v60, %v62 ], [ %v68, %v46 ]
  %v68 = add nsw i64 %v48, -1
  %v67 = add i64 %v66, %v36
  %v69 = tail call i64 @llvm.smin.i64(i64 %v29, i64 %v67)
  %v70 = sub i64 %v69, %v66
  %v71 = tail call i64 @llvm.smax.i64(i64 %v70, i64 0)
  %v72 = icmp slt i64 %v70, 1
  br i1 %v72, label %v73, label %v74
v74:
  %v75 = phi i64 [ %v76, %v74 ], [ %v71, %v49 ]
  %v77 = phi i64 [ %v78, %v74 ], [ %v66, %v49 ]
  %v76 = add nsw i64 %v75, -1
  %v78 = add i64 %v77, 1
  %v79 = getelementptr i64, ptr %v6, i64 %v77
  %v80 = load i64, ptr %v79, align 8, !noalias !1
  %v81 = and i64 %v80, %v63
  %v82 = mul i64 %v81, -7046029254386353131
  %v83 = lshr i64 %v82, 32
  %v84 = xor i64 %v83, %v82
  %v85 = mul i64 %v84, -7046029254386353131
  %v86 = lshr i64 %v85, 32
  %v87 = xor i64 %v86, %v85
  %v88 = add i64 %v87, %v80
  %v89 = and i64 %v88, %v64
  %v90 = getelementptr i32, ptr %v14, i64 %v89
  %v91 = load i32, ptr %v90, align 4, !noalias !7
  %v92 = sext i32 %v91 to i64
  %v93 = add nsw i64 %v92, -1
  %v94 = icmp slt i64 %v77, 0
  %v95 = select i1 %v94, i64 %v29, i64 0
  %v96 = getelementptr i64, ptr %v28, i64 %v77
  %v97 = getelementptr i64, ptr %v96, i64 %v95
  store i64 %v93, ptr %v97, align 8, !noalias !7
  %v98 = icmp samesign ugt i64 %v75, 1
  br i1 %v98, label %v74, label %v99
v99:
  %v100 = phi i64 [ %v101, %v99 ], [ 0, %v74 ]
  %v102 = phi i64 [ %v103, %v99 ], [ %v71, %v74 ]
  %v104 = phi i64 [ %v105, %v99 ], [ %v66, %v74 ]
  %v106 = icmp slt i64 %v104, 0
  %v107 = select i1 %v106, i64 %v29, i64 0
  %v108 = getelementptr i64, ptr %v28, i64 %v104
  %v109 = getelementptr i64, ptr %v108, i64 %v107
  %v110 = load i64, ptr %v109, align 8, !noalias !7
  %v111 = tail call i64 @llvm.smax.i64(i64 %v110, i64 0)
  %v112 = getelementptr i64, ptr %v21, i64 %v111
  %v113 = getelementptr i64, ptr %v6, i64 %v104
  %v114 = load i64, ptr %v112, align 8, !noalias !7
  %v115 = load i64, ptr %v113, align 8, !noalias !7
  %v116 = icmp ne i64 %v114, %v115
  %v103 = add nsw i64 %v102, -1
  %v105 = add i64 %v104, 1
  %v117 = getelementptr i64, ptr %v35, i64 %v100
  store i64 %v104, ptr %v117, align 8, !noalias !7
  %v118 = load i64, ptr %v109, align 8, !noalias !7
  %v119 = icmp sgt i64 %v118, -1
  %v120 = and i1 %v116, %v119
  %v121 = zext i1 %v120 to i64
  %v101 = add nuw nsw i64 %v100, %v121
  %v122 = icmp samesign ugt i64 %v102, 1
  br i1 %v122, label %v99, label %v73
v123:
  %v124 = phi i64 [ %v36, %v125 ], [ %v126, %v127 ]
  %v128 = sub i64 %v124, %v129
  %v130 = getelementptr i64, ptr %v35, i64 %v129
  %v131 = icmp sgt i64 %v128, 0
  br i1 %v131, label %v132, label %v46
v73:
  %v126 = phi i64 [ 0, %v49 ], [ %v101, %v99 ]
  br i1 %v65, label %v133, label %v127, !prof !0
v133:
  br label %v127
v127:
  %v129 = phi i64 [ %v36, %v133 ], [ 0, %v73 ]
  %v134 = icmp slt i64 %v126, %v36
  br i1 %v134, label %v123, label %v125, !prof !8
v125:
  br label %v123
v132:
  %v135 = phi i64 [ %v136, %v137 ], [ 0, %v123 ]
  %v138 = mul i64 %v135, %v37
  %v139 = getelementptr i8, ptr %v130, i64 %v138
  %v140 = load i64, ptr %v139, align 8, !noalias !7
  %v136 = add nuw nsw i64 %v135, 1
  %v141 = getelementptr i64, ptr %v6, i64 %v140
  %v142 = load i64, ptr %v141, align 8, !noalias !9
  %v143 = and i64 %v142, %v63
  %v144 = mul i64 %v143, -7046029254386353131
  %v145 = lshr i64 %v144, 32
  %v146 = xor i64 %v145, %v144
  %v147 = mul i64 %v146, -7046029254386353131
  %v148 = lshr i64 %v147, 32
  %v149 = xor i64 %v148, %v147
  %v150 = add i64 %v149, %v142
  %v151 = mul i64 %v150, -7046029254386353131
  %v152 = lshr i64 %v151, 32
  %v153 = xor i64 %v152, %v151
  %v154 = and i64 %v150, %v64
  %v155 = or i64 %v153, 1
  %v156 = getelementptr i32, ptr %v14, i64 %v154
  %v157 = load i32, ptr %v156, align 4, !noalias !14
  %v158 = icmp eq i32 %v157, 0
  br i1 %v158, label %v137, label %v159
v159:
  %v160 = phi i32 [ %v161, %v162 ], [ %v157, %v132 ]
  %v163 = phi i64 [ %v164, %v162 ], [ %v154, %v132 ]
  %v165 = sext i32 %v160 to i64
  %v166 = add nsw i64 %v165, -1
  %v167 = getelementptr i64, ptr %v21, i64 %v166
  %v168 = load i64, ptr %v167, align 8, !noalias !14
  %v169 = icmp eq i64 %v168, %v142
  br i1 %v169, label %v137, label %v162
v162:
  %v170 = add i64 %v163, %v155
  %v164 = and i64 %v170, %v64
  %v171 = getelementptr i32, ptr %v14, i64 %v164
  %v161 = load i32, ptr %v171, align 4, !noalias !14
  %v172 = icmp eq i32 %v161, 0
  br i1 %v172, label %v137, label %v159
v137:
  %v173 = phi i64 [ -1, %v132 ], [ %v166, %v159 ], [ -1, %v162 ]
  %v174 = icmp slt i64 %v140, 0
  %v175 = select i1 %v174, i64 %v29, i64 0
  %v176 = getelementptr i64, ptr %v28, i64 %v140
  %v177 = getelementptr i64, ptr %v176, i64 %v175
  store i64 %v173, ptr %v177, align 8, !noalias !7
  %v178 = icmp eq i64 %v136, %v128
  br i1 %v178, label %v46, label %v132
v43:
  br i1 %v41, label %v179, label %v180, !prof !0
v181:
  %v182 = icmp sgt i64 %v183, 1
  br i1 %v182, label %v184, label %v185
v186:
  %v187 = phi i1 [ false, %v188 ], [ %v189, %v190 ]
  %v191 = getelementptr i64, ptr %v35, i64 %v192
  store i64 %v193, ptr %v191, align 8, !noalias !15
  %v194 = load i64, ptr %v195, align 8, !noalias !15
  %v196 = icmp sgt i64 %v194, -1
  %v197 = and i1 %v187, %v196
  %v198 = zext i1 %v197 to i64
  %v199 = add nuw nsw i64 %v192, %v198
  %v200 = icmp sgt i64 %v201, 1
  br i1 %v200, label %v188, label %v202
v180:
  %v203 = icmp sgt i64 %v36, 0
  %v204 = xor i1 %v40, %v203
  br i1 %v204, label %v185, label %v205
v205:
  %v206 = srem i64 %v29, %v36
  %v207 = sub nsw i64 0, %v206
  %v208 = select i1 %v40, i64 %v206, i64 %v207
  %v209 = icmp sgt i64 %v208, 0
  %v210 = sdiv i64 %v29, %v36
  %v211 = zext i1 %v209 to i64
  %v212 = add i64 %v210, %v211
  %v213 = icmp sgt i64 %v212, 0
  br i1 %v213, label %v214, label %v185
v214:
  %v215 = icmp sgt i64 %v9, 1
  %v216 = add nsw i64 %v9, -2
  %v217 = sub i64 0, %v15
  %v218 = add nsw i64 %v15, -1
  %v219 = icmp slt i64 %v9, 1
  %v220 = icmp slt i64 %v36, 1
  %v221 = icmp sgt i64 %v9, 0
  %v222 = add i64 %v9, -1
  br label %v184
v184:
  %v223 = phi i64 [ 0, %v214 ], [ %v224, %v181 ]
  %v183 = phi i64 [ %v212, %v214 ], [ %v225, %v181 ]
  %v225 = add nsw i64 %v183, -1
  %v224 = add i64 %v223, %v36
  %v226 = tail call i64 @llvm.smin.i64(i64 %v29, i64 %v224)
  %v227 = sub i64 %v226, %v223
  %v228 = tail call i64 @llvm.smax.i64(i64 %v227, i64 0)
  %v229 = icmp slt i64 %v227, 1
  br i1 %v229, label %v202, label %v230
v230:
  %v231 = phi i64 [ %v232, %v233 ], [ %v228, %v184 ]
  %v234 = phi i64 [ %v235, %v233 ], [ %v223, %v184 ]
  %v232 = add nsw i64 %v231, -1
  %v235 = add i64 %v234, 1
  %v236 = mul nsw i64 %v234, %v9
  %v237 = getelementptr i64, ptr %v6, i64 %v236
  %v238 = getelementptr i64, ptr %v237, i64 %v9
  %v239 = getelementptr i8, ptr %v238, i64 -8
  %v240 = load i64, ptr %v239, align 8, !noalias !19
  br i1 %v215, label %v241, label %v233
v241:
  %v242 = phi i64 [ %v243, %v241 ], [ 0, %v230 ]
  %v244 = phi i64 [ %v245, %v241 ], [ 0, %v230 ]
  %v245 = add nuw nsw i64 %v244, 1
  %v246 = getelementptr i64, ptr %v237, i64 %v244
  %v247 = load i64, ptr %v246, align 8, !noalias !19
  %v248 = xor i64 %v247, %v242
  %v249 = mul i64 %v248, -7046029254386353131
  %v250 = lshr i64 %v249, 32
  %v243 = xor i64 %v250, %v249
  %v251 = icmp eq i64 %v244, %v216
  br i1 %v251, label %v233, label %v241
v233:
  %v252 = phi i64 [ 0, %v230 ], [ %v243, %v241 ]
  %v253 = and i64 %v240, %v217
  %v254 = xor i64 %v252, %v253
  %v255 = mul i64 %v254, -7046029254386353131
  %v256 = lshr i64 %v255, 32
  %v257 = xor i64 %v256, %v255
  %v258 = mul i64 %v257, -7046029254386353131
  %v259 = lshr i64 %v258, 32
  %v260 = xor i64 %v259, %v258
  %v261 = add i64 %v260, %v240
  %v262 = and i64 %v261, %v218
  %v263 = getelementptr i32, ptr %v14, i64 %v262
  %v264 = load i32, ptr %v263, align 4, !noalias !15
  %v265 = sext i32 %v264 to i64
  %v266 = add nsw i64 %v265, -1
  %v267 = icmp slt i64 %v234, 0
  %v268 = select i1 %v267, i64 %v29, i64 0
  %v269 = getelementptr i64, ptr %v28, i64 %v234
  %v270 = getelementptr i64, ptr %v269, i64 %v268
  store i64 %v266, ptr %v270, align 8, !noalias !15
  %v271 = icmp samesign ugt i64 %v231, 1
  br i1 %v271, label %v230, label %v188
v188:
  %v192 = phi i64 [ %v199, %v186 ], [ 0, %v233 ]
  %v201 = phi i64 [ %v272, %v186 ], [ %v228, %v233 ]
  %v193 = phi i64 [ %v273, %v186 ], [ %v223, %v233 ]
  %v272 = add nsw i64 %v201, -1
  %v273 = add i64 %v193, 1
  %v274 = icmp slt i64 %v193, 0
  %v275 = select i1 %v274, i64 %v29, i64 0
  %v276 = getelementptr i64, ptr %v28, i64 %v193
  %v195 = getelementptr i64, ptr %v276, i64 %v275
  br i1 %v219, label %v186, label %v277
v277:
  %v278 = load i64, ptr %v195, align 8, !noalias !15
  %v279 = tail call i64 @llvm.smax.i64(i64 %v278, i64 0)
  %v280 = mul nuw nsw i64 %v279, %v9
  %v281 = getelementptr i64, ptr %v21, i64 %v280
  %v282 = mul nsw i64 %v193, %v9
  %v283 = getelementptr i64, ptr %v6, i64 %v282
  br label %v190
v190:
  %v284 = phi i1 [ false, %v277 ], [ %v189, %v190 ]
  %v285 = phi i64 [ 0, %v277 ], [ %v286, %v190 ]
  %v286 = add nuw nsw i64 %v285, 1
  %v287 = getelementptr i64, ptr %v281, i64 %v285
  %v288 = load i64, ptr %v287, align 8, !noalias !15
  %v289 = getelementptr i64, ptr %v283, i64 %v285
  %v290 = load i64, ptr %v289, align 8, !noalias !15
  %v291 = icmp ne i64 %v288, %v290
  %v189 = or i1 %v284, %v291
  %v292 = icmp eq i64 %v9, %v286
  br i1 %v292, label %v186, label %v190
v293:
  %v294 = phi i64 [ %v36, %v295 ], [ %v296, %v297 ]
  %v298 = sub i64 %v294, %v299
  %v300 = getelementptr i64, ptr %v35, i64 %v299
  %v301 = icmp sgt i64 %v298, 0
  br i1 %v301, label %v302, label %v181
v202:
  %v296 = phi i64 [ 0, %v184 ], [ %v199, %v186 ]
  br i1 %v220, label %v303, label %v297, !prof !0
v303:
  br label %v297
v297:
  %v299 = phi i64 [ %v36, %v303 ], [ 0, %v202 ]
  %v304 = icmp slt i64 %v296, %v36
  br i1 %v304, label %v293, label %v295, !prof !8
v295:
  br label %v293
v302:
  %v305 = phi i64 [ %v306, %v307 ], [ 0, %v293 ]
  %v308 = mul i64 %v305, %v37
  %v309 = getelementptr i8, ptr %v300, i64 %v308
  %v310 = load i64, ptr %v309, align 8, !noalias !15
  %v306 = add nuw nsw i64 %v305, 1
  %v311 = mul nsw i64 %v310, %v9
  %v312 = getelementptr i64, ptr %v6, i64 %v311
  %v313 = getelementptr i64, ptr %v312, i64 %v9
  %v314 = getelementptr i8, ptr %v313, i64 -8
  %v315 = load i64, ptr %v314, align 8, !noalias !22
  br i1 %v215, label %v316, label %v317
v316:
  %v318 = phi i64 [ %v319, %v316 ], [ 0, %v302 ]
  %v320 = phi i64 [ %v321, %v316 ], [ 0, %v302 ]
  %v321 = add nuw nsw i64 %v320, 1
  %v322 = getelementptr i64, ptr %v312, i64 %v320
  %v323 = load i64, ptr %v322, align 8, !noalias !22
  %v324 = xor i64 %v323, %v318
  %v325 = mul i64 %v324, -7046029254386353131
  %v326 = lshr i64 %v325, 32
  %v319 = xor i64 %v326, %v325
  %v327 = icmp eq i64 %v320, %v216
  br i1 %v327, label %v317, label %v316
v317:
  %v328 = phi i64 [ 0, %v302 ], [ %v319, %v316 ]
  %v329 = and i64 %v315, %v217
  %v330 = xor i64 %v328, %v329
  %v331 = mul i64 %v330, -7046029254386353131
  %v332 = lshr i64 %v331, 32
  %v333 = xor i64 %v332, %v331
  %v334 = mul i64 %v333, -7046029254386353131
  %v335 = lshr i64 %v334, 32
  %v336 = xor i64 %v335, %v334
  %v337 = add i64 %v336, %v315
  %v338 = mul i64 %v337, -7046029254386353131
  %v339 = lshr i64 %v338, 32
  %v340 = xor i64 %v339, %v338
  %v341 = and i64 %v337, %v218
  %v342 = or i64 %v340, 1
  %v343 = getelementptr i32, ptr %v14, i64 %v341
  %v344 = load i32, ptr %v343, align 4, !noalias !27
  %v345 = icmp eq i32 %v344, 0
  br i1 %v345, label %v307, label %v346
v346:
  %v347 = phi i32 [ %v348, %v349 ], [ %v344, %v317 ]
  %v350 = phi i64 [ %v351, %v349 ], [ %v341, %v317 ]
  %v352 = sext i32 %v347 to i64
  %v353 = add nsw i64 %v352, -1
  br i1 %v221, label %v354, label %v355
v354:
  %v356 = mul nsw i64 %v353, %v9
  %v357 = getelementptr i64, ptr %v21, i64 %v356
  %v358 = load i64, ptr %v357, align 8, !noalias !27
  %v359 = load i64, ptr %v312, align 8, !noalias !27
  %v360 = icmp eq i64 %v358, %v359
  br i1 %v360, label %v361, label %v355
v361:
  %v362 = phi i64 [ %v363, %v364 ], [ 0, %v354 ]
  %v365 = icmp eq i64 %v362, %v222
  br i1 %v365, label %v307, label %v364
v364:
  %v363 = add nuw nsw i64 %v362, 1
  %v366 = getelementptr i64, ptr %v357, i64 %v363
  %v367 = load i64, ptr %v366, align 8, !noalias !27
  %v368 = getelementptr i64, ptr %v312, i64 %v363
  %v369 = load i64, ptr %v368, align 8, !noalias !27
  %v370 = icmp eq i64 %v367, %v369
  br i1 %v370, label %v361, label %v355
v355:
  %v371 = phi i64 [ 0, %v354 ], [ 0, %v346 ], [ %v363, %v364 ]
  %v372 = icmp eq i64 %v371, %v9
  br i1 %v372, label %v307, label %v349
v349:
  %v373 = add i64 %v350, %v342
  %v351 = and i64 %v373, %v218
  %v374 = getelementptr i32, ptr %v14, i64 %v351
  %v348 = load i32, ptr %v374, align 4, !noalias !27
  %v375 = icmp eq i32 %v348, 0
  br i1 %v375, label %v307, label %v346
v307:
  %v376 = phi i64 [ %v353, %v361 ], [ -1, %v317 ], [ -1, %v349 ], [ %v353, %v355 ]
  %v377 = icmp slt i64 %v310, 0
  %v378 = select i1 %v377, i64 %v29, i64 0
  %v379 = getelementptr i64, ptr %v28, i64 %v310
  %v380 = getelementptr i64, ptr %v379, i64 %v378
  store i64 %v376, ptr %v380, align 8, !noalias !15
  %v381 = icmp eq i64 %v306, %v298
  br i1 %v381, label %v181, label %v302
v44:
  store ptr @.const.picklebuf.ca8efb3a72d614fe872032cce3ac326007a30727, ptr %v1, align 8
  br label %v382
v382:
  %v383 = phi i32 [ 0, %v50 ], [ 1, %v44 ], [ 0, %v185 ], [ 1, %v179 ]
  ret i32 %v383
v50:
  store ptr null, ptr %v0, align 8
  br label %v382
v179:
  store ptr @.const.picklebuf.ca8efb3a72d614fe872032cce3ac326007a30727.6, ptr %v1, align 8
  br label %v382
v185:
  store ptr null, ptr %v0, align 8
  br label %v382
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
!12 = distinct !{!12, !13, !"_ZN8fuseflow6native9key_index6_probeB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedEx23Literal_5bint_5d_281_295ArrayIiLi1E1C8readonly7alignedE5ArrayIxLi1E1C8readonly7alignedE: %v0"}
!13 = distinct !{!13, !"_ZN8fuseflow6native9key_index6_probeB2v7B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedEx23Literal_5bint_5d_281_295ArrayIiLi1E1C8readonly7alignedE5ArrayIxLi1E1C8readonly7alignedE"}
!14 = !{!12, !4, !6}
!15 = !{!16, !18}
!16 = distinct !{!16, !17, !"_ZN8fuseflow6native9key_index10_find_eachB2v8B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedEx5ArrayIiLi1E1C8readonly7alignedE5ArrayIxLi1E1C8readonly7alignedE5ArrayIxLi1E1C7mutable7alignedE5ArrayIxLi1E1C7mutable7alignedE: %v0"}
!17 = distinct !{!17, !"_ZN8fuseflow6native9key_index10_find_eachB2v8B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedEx5ArrayIiLi1E1C8readonly7alignedE5ArrayIxLi1E1C8readonly7alignedE5ArrayIxLi1E1C7mutable7alignedE5ArrayIxLi1E1C7mutable7alignedE"}
!18 = distinct !{!18, !17, !"_ZN8fuseflow6native9key_index10_find_eachB2v8B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedEx5ArrayIiLi1E1C8readonly7alignedE5ArrayIxLi1E1C8readonly7alignedE5ArrayIxLi1E1C7mutable7alignedE5ArrayIxLi1E1C7mutable7alignedE: %v1"}
!19 = !{!20, !16, !18}
!20 = distinct !{!20, !21, !"_ZN8fuseflow6native9key_index5_homeB2v9B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedExx5ArrayIiLi1E1C8readonly7alignedE: %v0"}
!21 = distinct !{!21, !"_ZN8fuseflow6native9key_index5_homeB2v9B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedExx5ArrayIiLi1E1C8readonly7alignedE"}
!22 = !{!23, !25, !16, !18}
!23 = distinct !{!23, !24, !"_ZN8fuseflow6native9key_index5_homeB2v9B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedExx5ArrayIiLi1E1C8readonly7alignedE: %v0"}
!24 = distinct !{!24, !"_ZN8fuseflow6native9key_index5_homeB2v9B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedExx5ArrayIiLi1E1C8readonly7alignedE"}
!25 = distinct !{!25, !26, !"_ZN8fuseflow6native9key_index6_probeB3v10B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedExx5ArrayIiLi1E1C8readonly7alignedE5ArrayIxLi1E1C8readonly7alignedE: %v0"}
!26 = distinct !{!26, !"_ZN8fuseflow6native9key_index6_probeB3v10B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedExx5ArrayIiLi1E1C8readonly7alignedE5ArrayIxLi1E1C8readonly7alignedE"}
!27 = !{!25, !16, !18}
