; Written by tools/compile_loops.py, from source with the digest 6f3272537296aa5e8adc414d8fa0753aa35db46359a1e1bb643e2f6a3e3543b3
@.const.pickledata.37516bd728bde1be44e1f2ab7f2bf0cebee597a8 = internal constant [165 x i8] c"\80\04\95\9A\00\00\00\00\00\00\00\8C\08builtins\94\8C\11ZeroDivisionError\94\93\94\8C\18complex division by zero\94\85\94\8C\0Bcomplex_div\94\8CC/tmp/envs/dev/lib/python3.11/site-packages/numba/cpython/numbers.py\94Mw\04\87\94\87\94."
@.const.pickledata.37516bd728bde1be44e1f2ab7f2bf0cebee597a8.sha1 = internal constant [20 x i8] c"7Qk\D7(\BD\E1\BED\E1\F2\AB\7F+\F0\CE\BE\E5\97\A8"
@.const.picklebuf.37516bd728bde1be44e1f2ab7f2bf0cebee597a8 = internal constant { ptr, i32, ptr, ptr, i32 } { ptr @.const.pickledata.37516bd728bde1be44e1f2ab7f2bf0cebee597a8, i32 165, ptr @.const.pickledata.37516bd728bde1be44e1f2ab7f2bf0cebee597a8.sha1, ptr null, i32 0 }
@.const.pickledata.b28008a0f88bad5ff0f0243e84dab90cab19b366 = internal constant [69 x i8] c"\80\04\95:\00\00\00\00\00\00\00\8C\08builtins\94\8C\11ZeroDivisionError\94\93\94\8C\10division by zero\94\85\94N\87\94."
@.const.pickledata.b28008a0f88bad5ff0f0243e84dab90cab19b366.sha1 = internal constant [20 x i8] c"\B2\80\08\A0\F8\8B\AD_\F0\F0$>\84\DA\B9\0C\AB\19\B3f"
@.const.picklebuf.b28008a0f88bad5ff0f0243e84dab90cab19b366 = internal constant { ptr, i32, ptr, ptr, i32 } { ptr @.const.pickledata.b28008a0f88bad5ff0f0243e84dab90cab19b366, i32 69, ptr @.const.pickledata.b28008a0f88bad5ff0f0243e84dab90cab19b366.sha1, ptr null, i32 0 }
define range(i32 0, 2) i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias writeonly captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr captures(none) %v6, i64 %v7, i64 %v8, i64 %v9, i64 %v10, i64 %v11, i64 %v12, ptr readnone captures(none) %v13, ptr readnone captures(none) %v14, i64 %v15, i64 %v16, ptr captures(none) %v17, i64 %v18, i64 %v19, i64 %v20, i64 %v21, i64 %v22, i64 %v23) local_unnamed_addr #0 {
v24:
  %v25 = icmp slt i64 %v18, 1
  br i1 %v25, label %v26, label %v27
v27:
  %v28 = mul i64 %v9, %v8
  %v29 = shl i64 %v9, 4
  %v30 = mul i64 %v20, %v19
  %v31 = add nsw i64 %v19, -1
  %v32 = icmp slt i64 %v19, 2
  %v33 = select i1 %v32, i64 0, i64 %v31
  %v34 = icmp sgt i64 %v33, 0
  %v35 = icmp slt i64 %v20, 1
  %v36 = icmp eq i64 %v19, 0
  %v37 = icmp sgt i64 %v19, 0
  %v38 = select i1 %v37, i64 0, i64 %v9
  %v39 = tail call i64 @llvm.smax.i64(i64 %v19, i64 0)
  %v40 = icmp slt i64 %v19, 1
  br label %v41
v42:
  %v43 = icmp eq i64 %v44, %v18
  br i1 %v43, label %v26, label %v41
v45:
  %v46 = icmp eq i64 %v47, %v33
  br i1 %v46, label %v48, label %v49
v50:
  %v51 = getelementptr { float, float }, ptr %v52, i64 %v47
  %v53 = load float, ptr %v51, align 4
  %v54 = getelementptr inbounds nuw i8, ptr %v51, i64 4
  %v55 = load float, ptr %v54, align 4
  %v56 = getelementptr { float, float }, ptr %v57, i64 %v58
  %v59 = load float, ptr %v56, align 4
  %v60 = getelementptr inbounds nuw i8, ptr %v56, i64 4
  %v61 = load float, ptr %v60, align 4
  store float %v62, ptr %v63, align 4
  store float %v64, ptr %v65, align 4
  store float %v53, ptr %v56, align 4
  store float %v55, ptr %v60, align 4
  store float %v59, ptr %v51, align 4
  store float %v61, ptr %v54, align 4
  %v66 = getelementptr { float, float }, ptr %v57, i64 %v47
  %v67 = load float, ptr %v66, align 4
  %v68 = getelementptr inbounds nuw i8, ptr %v66, i64 4
  %v69 = load float, ptr %v68, align 4
  %v70 = getelementptr { float, float }, ptr %v71, i64 %v58
  store float %v67, ptr %v70, align 4
  %v72 = getelementptr inbounds nuw i8, ptr %v70, i64 4
  store float %v69, ptr %v72, align 4
  store float 0.000000e+00, ptr %v66, align 4
  store float 0.000000e+00, ptr %v68, align 4
  br i1 %v35, label %v73, label %v74
v74:
  %v75 = mul i64 %v47, %v20
  %v76 = getelementptr { float, float }, ptr %v77, i64 %v75
  %v78 = mul i64 %v58, %v20
  %v79 = getelementptr { float, float }, ptr %v77, i64 %v78
  br label %v80
v81:
  %v82 = load float, ptr %v66, align 4
  %v83 = load float, ptr %v68, align 4
  br label %v73
v73:
  %v84 = phi float [ %v83, %v81 ], [ 0.000000e+00, %v50 ]
  %v85 = phi float [ %v82, %v81 ], [ 0.000000e+00, %v50 ]
  %v86 = load float, ptr %v63, align 4
  %v87 = load float, ptr %v65, align 4
  %v88 = tail call float @llvm.fabs.f32(float %v86)
  %v89 = tail call float @llvm.fabs.f32(float %v87)
  %v90 = fcmp ult float %v88, %v89
  br i1 %v90, label %v91, label %v92
v92:
  %v93 = fcmp oeq float %v86, 0.000000e+00
  br i1 %v93, label %v94, label %v95
v91:
  %v96 = fcmp ult float %v89, %v88
  br i1 %v96, label %v97, label %v98
v98:
  %v99 = fcmp oeq float %v87, 0.000000e+00
  br i1 %v99, label %v94, label %v100, !prof !0
v95:
  %v101 = fdiv float %v87, %v86
  %v102 = fmul float %v87, %v101
  %v103 = fadd float %v86, %v102
  %v104 = fcmp oeq float %v103, 0.000000e+00
  br i1 %v104, label %v94, label %v105, !prof !0
v105:
  %v106 = fmul float %v107, %v101
  %v108 = fadd float %v109, %v106
  %v110 = fdiv float %v108, %v103
  %v111 = fmul float %v109, %v101
  %v112 = fsub float %v107, %v111
  %v113 = fdiv float %v112, %v103
  br label %v97
v100:
  %v114 = fdiv float %v86, %v87
  %v115 = fmul float %v86, %v114
  %v116 = fadd float %v87, %v115
  %v117 = fcmp oeq float %v116, 0.000000e+00
  br i1 %v117, label %v94, label %v118, !prof !0
v118:
  %v119 = fmul float %v109, %v114
  %v120 = fadd float %v107, %v119
  %v121 = fdiv float %v120, %v116
  %v122 = fmul float %v107, %v114
  %v123 = fsub float %v122, %v109
  %v124 = fdiv float %v123, %v116
  br label %v97
v125:
  %v126 = fcmp oeq float %v109, 0.000000e+00
  %v127 = fcmp oeq float %v107, 0.000000e+00
  %v128 = and i1 %v126, %v127
  br i1 %v128, label %v129, label %v130
v131:
  %v132 = phi i32 [ 0, %v129 ], [ 0, %v133 ], [ 0, %v26 ], [ 1, %v134 ], [ 1, %v94 ], [ 1, %v135 ]
  ret i32 %v132
v129:
  store i8 0, ptr %v0, align 1
  br label %v131
v130:
  %v136 = getelementptr { float, float }, ptr %v71, i64 %v58
  store float 0.000000e+00, ptr %v136, align 4
  %v137 = getelementptr inbounds nuw i8, ptr %v136, i64 4
  store float 0.000000e+00, ptr %v137, align 4
  br label %v138
v138:
  %v139 = phi float [ %v107, %v97 ], [ %v64, %v130 ]
  %v140 = phi float [ %v109, %v97 ], [ %v62, %v130 ]
  %v141 = load float, ptr %v63, align 4
  %v142 = load float, ptr %v65, align 4
  %v143 = tail call float @llvm.fabs.f32(float %v141)
  %v144 = tail call float @llvm.fabs.f32(float %v142)
  %v145 = fcmp ult float %v143, %v144
  br i1 %v145, label %v146, label %v147
v147:
  %v148 = fcmp oeq float %v141, 0.000000e+00
  br i1 %v148, label %v135, label %v149
v146:
  %v150 = fcmp ult float %v144, %v143
  br i1 %v150, label %v151, label %v152
v152:
  %v153 = fcmp oeq float %v142, 0.000000e+00
  br i1 %v153, label %v135, label %v154, !prof !0
v149:
  %v155 = fdiv float %v142, %v141
  %v156 = fmul float %v142, %v155
  %v157 = fadd float %v141, %v156
  %v158 = fcmp oeq float %v157, 0.000000e+00
  br i1 %v158, label %v135, label %v159, !prof !0
v159:
  %v160 = fmul float %v139, %v155
  %v161 = fadd float %v140, %v160
  %v162 = fdiv float %v161, %v157
  %v163 = fmul float %v140, %v155
  %v164 = fsub float %v139, %v163
  %v165 = fdiv float %v164, %v157
  br label %v151
v154:
  %v166 = fdiv float %v141, %v142
  %v167 = fmul float %v141, %v166
  %v168 = fadd float %v142, %v167
  %v169 = fcmp oeq float %v168, 0.000000e+00
  br i1 %v169, label %v135, label %v170, !prof !0
v170:
  %v171 = fmul float %v140, %v166
  %v172 = fadd float %v139, %v171
  %v173 = fdiv float %v172, %v168
  %v174 = fmul float %v139, %v166
  %v175 = fsub float %v174, %v140
  %v176 = fdiv float %v175, %v168
  br label %v151
v48:
  br i1 %v36, label %v42, label %v177
v177:
  %v178 = getelementptr { float, float }, ptr %v52, i64 %v31
  %v179 = getelementptr { float, float }, ptr %v178, i64 %v38
  %v180 = load float, ptr %v179, align 4
  %v181 = getelementptr inbounds nuw i8, ptr %v179, i64 4
  %v182 = load float, ptr %v181, align 4
  %v183 = fcmp oeq float %v180, 0.000000e+00
  %v184 = fcmp oeq float %v182, 0.000000e+00
  %v185 = and i1 %v183, %v184
  br i1 %v185, label %v133, label %v186
v133:
  store i8 0, ptr %v0, align 1
  br label %v131
v186:
  br i1 %v40, label %v42, label %v187
v188:
  %v189 = icmp sgt i64 %v190, 1
  br i1 %v189, label %v187, label %v42
v191:
  %v192 = load float, ptr %v193, align 4
  %v194 = load float, ptr %v195, align 4
  %v196 = getelementptr { float, float }, ptr %v197, i64 %v198
  %v199 = load float, ptr %v196, align 4
  %v200 = getelementptr inbounds nuw i8, ptr %v196, i64 4
  %v201 = load float, ptr %v200, align 4
  %v202 = fmul float %v192, %v201
  %v203 = fmul float %v194, %v199
  %v204 = fadd float %v203, %v202
  %v205 = fmul float %v192, %v199
  %v206 = fmul float %v194, %v201
  %v207 = fsub float %v205, %v206
  %v208 = fsub float %v209, %v207
  %v210 = fsub float %v211, %v204
  br label %v212
v212:
  %v213 = phi float [ %v210, %v191 ], [ %v211, %v214 ]
  %v215 = phi float [ %v208, %v191 ], [ %v209, %v214 ]
  br i1 %v216, label %v217, label %v218
v217:
  %v219 = load float, ptr %v220, align 4
  %v221 = load float, ptr %v222, align 4
  %v223 = getelementptr { float, float }, ptr %v224, i64 %v198
  %v225 = load float, ptr %v223, align 4
  %v226 = getelementptr inbounds nuw i8, ptr %v223, i64 4
  %v227 = load float, ptr %v226, align 4
  %v228 = fmul float %v219, %v227
  %v229 = fmul float %v221, %v225
  %v230 = fadd float %v229, %v228
  %v231 = fmul float %v219, %v225
  %v232 = fmul float %v221, %v227
  %v233 = fsub float %v231, %v232
  %v234 = fsub float %v215, %v233
  %v235 = fsub float %v213, %v230
  br label %v218
v218:
  %v236 = phi float [ %v235, %v217 ], [ %v213, %v212 ]
  %v237 = phi float [ %v234, %v217 ], [ %v215, %v212 ]
  %v238 = load float, ptr %v239, align 4
  %v240 = load float, ptr %v241, align 4
  %v242 = tail call float @llvm.fabs.f32(float %v238)
  %v243 = tail call float @llvm.fabs.f32(float %v240)
  %v244 = fcmp ult float %v242, %v243
  br i1 %v244, label %v245, label %v246
v246:
  %v247 = fcmp oeq float %v238, 0.000000e+00
  br i1 %v247, label %v134, label %v248
v245:
  %v249 = fcmp ult float %v243, %v242
  br i1 %v249, label %v250, label %v251
v251:
  %v252 = fcmp oeq float %v240, 0.000000e+00
  br i1 %v252, label %v134, label %v253, !prof !0
v248:
  %v254 = fdiv float %v240, %v238
  %v255 = fmul float %v240, %v254
  %v256 = fadd float %v238, %v255
  %v257 = fcmp oeq float %v256, 0.000000e+00
  br i1 %v257, label %v134, label %v258, !prof !0
v258:
  %v259 = fmul float %v236, %v254
  %v260 = fadd float %v237, %v259
  %v261 = fdiv float %v260, %v256
  %v262 = fmul float %v237, %v254
  %v263 = fsub float %v236, %v262
  %v264 = fdiv float %v263, %v256
  br label %v250
v253:
  %v265 = fdiv float %v238, %v240
  %v266 = fmul float %v238, %v265
  %v267 = fadd float %v240, %v266
  %v268 = fcmp oeq float %v267, 0.000000e+00
  br i1 %v268, label %v134, label %v269, !prof !0
v269:
  %v270 = fmul float %v237, %v265
  %v271 = fadd float %v236, %v270
  %v272 = fdiv float %v271, %v267
  %v273 = fmul float %v236, %v265
  %v274 = fsub float %v273, %v237
  %v275 = fdiv float %v274, %v267
  br label %v250
v26:
  store i8 1, ptr %v0, align 1
  br label %v131
v41:
  %v276 = phi i64 [ 0, %v27 ], [ %v44, %v42 ]
  %v44 = add nuw nsw i64 %v276, 1
  %v277 = mul i64 %v28, %v276
  %v57 = getelementptr { float, float }, ptr %v6, i64 %v277
  %v52 = getelementptr { float, float }, ptr %v57, i64 %v9
  %v71 = getelementptr i8, ptr %v57, i64 %v29
  %v278 = mul i64 %v30, %v276
  %v77 = getelementptr { float, float }, ptr %v17, i64 %v278
  br i1 %v34, label %v49, label %v48
v49:
  %v58 = phi i64 [ %v47, %v45 ], [ 0, %v41 ]
  %v47 = add nuw nsw i64 %v58, 1
  %v279 = getelementptr { float, float }, ptr %v71, i64 %v47
  %v62 = load float, ptr %v279, align 4
  %v280 = getelementptr inbounds nuw i8, ptr %v279, i64 4
  %v64 = load float, ptr %v280, align 4
  %v281 = tail call float @llvm.fabs.f32(float %v62)
  %v282 = tail call float @llvm.fabs.f32(float %v64)
  %v283 = fadd float %v281, %v282
  %v63 = getelementptr { float, float }, ptr %v52, i64 %v58
  %v109 = load float, ptr %v63, align 4
  %v65 = getelementptr inbounds nuw i8, ptr %v63, i64 4
  %v107 = load float, ptr %v65, align 4
  %v284 = tail call float @llvm.fabs.f32(float %v109)
  %v285 = tail call float @llvm.fabs.f32(float %v107)
  %v286 = fadd float %v284, %v285
  %v287 = fcmp ogt float %v283, %v286
  br i1 %v287, label %v50, label %v125
v80:
  %v288 = phi i64 [ 0, %v74 ], [ %v289, %v80 ]
  %v289 = add nuw nsw i64 %v288, 1
  %v290 = getelementptr { float, float }, ptr %v76, i64 %v288
  %v291 = load float, ptr %v290, align 4
  %v292 = getelementptr inbounds nuw i8, ptr %v290, i64 4
  %v293 = load float, ptr %v292, align 4
  %v294 = getelementptr { float, float }, ptr %v79, i64 %v288
  %v295 = load float, ptr %v294, align 4
  %v296 = getelementptr inbounds nuw i8, ptr %v294, i64 4
  %v297 = load float, ptr %v296, align 4
  store float %v291, ptr %v294, align 4
  store float %v293, ptr %v296, align 4
  store float %v295, ptr %v290, align 4
  store float %v297, ptr %v292, align 4
  %v298 = icmp eq i64 %v20, %v289
  br i1 %v298, label %v81, label %v80
v94:
  %v299 = phi ptr [ @.const.picklebuf.37516bd728bde1be44e1f2ab7f2bf0cebee597a8, %v92 ], [ @.const.picklebuf.b28008a0f88bad5ff0f0243e84dab90cab19b366, %v98 ], [ @.const.picklebuf.b28008a0f88bad5ff0f0243e84dab90cab19b366, %v95 ], [ @.const.picklebuf.b28008a0f88bad5ff0f0243e84dab90cab19b366, %v100 ]
  store ptr %v299, ptr %v1, align 8
  br label %v131
v97:
  %v300 = phi float [ 0x7FF8000000000000, %v91 ], [ %v113, %v105 ], [ %v124, %v118 ]
  %v301 = phi float [ 0x7FF8000000000000, %v91 ], [ %v110, %v105 ], [ %v121, %v118 ]
  %v302 = load float, ptr %v70, align 4
  %v303 = load float, ptr %v72, align 4
  %v304 = fmul float %v301, %v303
  %v305 = fmul float %v300, %v302
  %v306 = fadd float %v305, %v304
  %v307 = fmul float %v301, %v302
  %v308 = fmul float %v300, %v303
  %v309 = fsub float %v307, %v308
  %v310 = fsub float %v85, %v309
  %v311 = fsub float %v84, %v306
  store float %v310, ptr %v66, align 4
  store float %v311, ptr %v68, align 4
  br label %v138
v135:
  %v312 = phi ptr [ @.const.picklebuf.37516bd728bde1be44e1f2ab7f2bf0cebee597a8, %v147 ], [ @.const.picklebuf.b28008a0f88bad5ff0f0243e84dab90cab19b366, %v152 ], [ @.const.picklebuf.b28008a0f88bad5ff0f0243e84dab90cab19b366, %v149 ], [ @.const.picklebuf.b28008a0f88bad5ff0f0243e84dab90cab19b366, %v154 ]
  store ptr %v312, ptr %v1, align 8
  br label %v131
v151:
  %v313 = phi float [ 0x7FF8000000000000, %v146 ], [ %v165, %v159 ], [ %v176, %v170 ]
  %v314 = phi float [ 0x7FF8000000000000, %v146 ], [ %v162, %v159 ], [ %v173, %v170 ]
  %v315 = getelementptr { float, float }, ptr %v52, i64 %v47
  %v316 = load float, ptr %v315, align 4
  %v317 = getelementptr inbounds nuw i8, ptr %v315, i64 4
  %v318 = load float, ptr %v317, align 4
  %v319 = getelementptr { float, float }, ptr %v57, i64 %v58
  %v320 = load float, ptr %v319, align 4
  %v321 = getelementptr inbounds nuw i8, ptr %v319, i64 4
  %v322 = load float, ptr %v321, align 4
  %v323 = fmul float %v314, %v322
  %v324 = fmul float %v313, %v320
  %v325 = fadd float %v324, %v323
  %v326 = fmul float %v314, %v320
  %v327 = fmul float %v313, %v322
  %v328 = fsub float %v326, %v327
  %v329 = fsub float %v316, %v328
  %v330 = fsub float %v318, %v325
  store float %v329, ptr %v315, align 4
  store float %v330, ptr %v317, align 4
  br i1 %v35, label %v45, label %v331
v331:
  %v332 = mul i64 %v47, %v20
  %v333 = getelementptr { float, float }, ptr %v77, i64 %v332
  %v334 = mul i64 %v58, %v20
  %v335 = getelementptr { float, float }, ptr %v77, i64 %v334
  br label %v336
v336:
  %v337 = phi i64 [ 0, %v331 ], [ %v338, %v336 ]
  %v338 = add nuw nsw i64 %v337, 1
  %v339 = getelementptr { float, float }, ptr %v333, i64 %v337
  %v340 = load float, ptr %v339, align 4
  %v341 = getelementptr inbounds nuw i8, ptr %v339, i64 4
  %v342 = load float, ptr %v341, align 4
  %v343 = getelementptr { float, float }, ptr %v335, i64 %v337
  %v344 = load float, ptr %v343, align 4
  %v345 = getelementptr inbounds nuw i8, ptr %v343, i64 4
  %v346 = load float, ptr %v345, align 4
  %v347 = fmul float %v314, %v346
  %v348 = fmul float %v313, %v344
  %v349 = fadd float %v348, %v347
  %v350 = fmul float %v314, %v344
  %v351 = fmul float %v313, %v346
  %v352 = fsub float %v350, %v351
  %v353 = fsub float %v340, %v352
  %v354 = fsub float %v342, %v349
  store float %v353, ptr %v339, align 4
  store float %v354, ptr %v341, align 4
  %v355 = icmp eq i64 %v20, %v338
  br i1 %v355, label %v45, label %v336
v187:
  %v190 = phi i64 [ %v356, %v188 ], [ %v39, %v186 ]
  %v357 = phi i64 [ %v358, %v188 ], [ %v31, %v186 ]
  %v356 = add nsw i64 %v190, -1
  %v358 = add i64 %v357, -1
  br i1 %v35, label %v188, label %v359
v359:
  %v360 = icmp slt i64 %v357, 0
  %v361 = select i1 %v360, i64 %v19, i64 0
  %v362 = add i64 %v361, %v357
  %v363 = mul i64 %v362, %v20
  %v364 = getelementptr { float, float }, ptr %v77, i64 %v363
  %v365 = add nsw i64 %v357, 2
  %v366 = icmp slt i64 %v365, %v19
  %v367 = select i1 %v360, i64 %v9, i64 0
  %v368 = getelementptr { float, float }, ptr %v71, i64 %v357
  %v193 = getelementptr { float, float }, ptr %v368, i64 %v367
  %v195 = getelementptr inbounds nuw i8, ptr %v193, i64 4
  %v369 = icmp slt i64 %v357, -2
  %v370 = select i1 %v369, i64 %v19, i64 0
  %v371 = add i64 %v370, %v365
  %v372 = mul i64 %v371, %v20
  %v197 = getelementptr { float, float }, ptr %v77, i64 %v372
  %v373 = add nsw i64 %v357, 1
  %v216 = icmp slt i64 %v373, %v19
  %v374 = getelementptr { float, float }, ptr %v57, i64 %v357
  %v220 = getelementptr { float, float }, ptr %v374, i64 %v367
  %v222 = getelementptr inbounds nuw i8, ptr %v220, i64 4
  %v375 = icmp slt i64 %v357, -1
  %v376 = select i1 %v375, i64 %v19, i64 0
  %v377 = add i64 %v376, %v373
  %v378 = mul i64 %v377, %v20
  %v224 = getelementptr { float, float }, ptr %v77, i64 %v378
  %v379 = getelementptr { float, float }, ptr %v52, i64 %v357
  %v239 = getelementptr { float, float }, ptr %v379, i64 %v367
  %v241 = getelementptr inbounds nuw i8, ptr %v239, i64 4
  br label %v214
v214:
  %v198 = phi i64 [ 0, %v359 ], [ %v380, %v250 ]
  %v380 = add nuw nsw i64 %v198, 1
  %v381 = getelementptr { float, float }, ptr %v364, i64 %v198
  %v209 = load float, ptr %v381, align 4
  %v382 = getelementptr inbounds nuw i8, ptr %v381, i64 4
  %v211 = load float, ptr %v382, align 4
  br i1 %v366, label %v191, label %v212
v134:
  %v383 = phi ptr [ @.const.picklebuf.37516bd728bde1be44e1f2ab7f2bf0cebee597a8, %v246 ], [ @.const.picklebuf.b28008a0f88bad5ff0f0243e84dab90cab19b366, %v251 ], [ @.const.picklebuf.b28008a0f88bad5ff0f0243e84dab90cab19b366, %v248 ], [ @.const.picklebuf.b28008a0f88bad5ff0f0243e84dab90cab19b366, %v253 ]
  store ptr %v383, ptr %v1, align 8
  br label %v131
v250:
  %v384 = phi float [ 0x7FF8000000000000, %v245 ], [ %v264, %v258 ], [ %v275, %v269 ]
  %v385 = phi float [ 0x7FF8000000000000, %v245 ], [ %v261, %v258 ], [ %v272, %v269 ]
  store float %v385, ptr %v381, align 4
  store float %v384, ptr %v382, align 4
  %v386 = icmp eq i64 %v20, %v380
  br i1 %v386, label %v188, label %v214
}
declare float @llvm.fabs.f32(float) #1
declare i64 @llvm.smax.i64(i64, i64) #2
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
!0 = !{!"branch_weights", i32 1, i32 99}
