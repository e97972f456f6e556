; Written by tools/compile_loops.py, from source with the digest 0edaf5155f5ce949302ad404c3e9103f6f248016ad6a78a0732b457fda4bb2f7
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
  %v29 = shl i64 %v9, 5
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
  %v51 = getelementptr { double, double }, ptr %v52, i64 %v47
  %v53 = load double, ptr %v51, align 8
  %v54 = getelementptr inbounds nuw i8, ptr %v51, i64 8
  %v55 = load double, ptr %v54, align 8
  %v56 = getelementptr { double, double }, ptr %v57, i64 %v58
  %v59 = load double, ptr %v56, align 8
  %v60 = getelementptr inbounds nuw i8, ptr %v56, i64 8
  %v61 = load double, ptr %v60, align 8
  store double %v62, ptr %v63, align 8
  store double %v64, ptr %v65, align 8
  store double %v53, ptr %v56, align 8
  store double %v55, ptr %v60, align 8
  store double %v59, ptr %v51, align 8
  store double %v61, ptr %v54, align 8
  %v66 = getelementptr { double, double }, ptr %v57, i64 %v47
  %v67 = load double, ptr %v66, align 8
  %v68 = getelementptr inbounds nuw i8, ptr %v66, i64 8
  %v69 = load double, ptr %v68, align 8
  %v70 = getelementptr { double, double }, ptr %v71, i64 %v58
  store double %v67, ptr %v70, align 8
  %v72 = getelementptr inbounds nuw i8, ptr %v70, i64 8
  store double %v69, ptr %v72, align 8
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(16) %v66, i8 0, i64 16, i1 false)
  br i1 %v35, label %v73, label %v74
v74:
  %v75 = mul i64 %v47, %v20
  %v76 = getelementptr { double, double }, ptr %v77, i64 %v75
  %v78 = mul i64 %v58, %v20
  %v79 = getelementptr { double, double }, ptr %v77, i64 %v78
  br label %v80
v81:
  %v82 = load double, ptr %v66, align 8
  %v83 = load double, ptr %v68, align 8
  br label %v73
v73:
  %v84 = phi double [ %v83, %v81 ], [ 0.000000e+00, %v50 ]
  %v85 = phi double [ %v82, %v81 ], [ 0.000000e+00, %v50 ]
  %v86 = load double, ptr %v63, align 8
  %v87 = load double, ptr %v65, align 8
  %v88 = tail call double @llvm.fabs.f64(double %v86)
  %v89 = tail call double @llvm.fabs.f64(double %v87)
  %v90 = fcmp ult double %v88, %v89
  br i1 %v90, label %v91, label %v92
v92:
  %v93 = fcmp oeq double %v86, 0.000000e+00
  br i1 %v93, label %v94, label %v95
v91:
  %v96 = fcmp ult double %v89, %v88
  br i1 %v96, label %v97, label %v98
v98:
  %v99 = fcmp oeq double %v87, 0.000000e+00
  br i1 %v99, label %v94, label %v100, !prof !0
v95:
  %v101 = fdiv double %v87, %v86
  %v102 = fmul double %v87, %v101
  %v103 = fadd double %v86, %v102
  %v104 = fcmp oeq double %v103, 0.000000e+00
  br i1 %v104, label %v94, label %v105, !prof !0
v105:
  %v106 = fmul double %v107, %v101
  %v108 = fadd double %v109, %v106
  %v110 = fdiv double %v108, %v103
  %v111 = fmul double %v109, %v101
  %v112 = fsub double %v107, %v111
  %v113 = fdiv double %v112, %v103
  br label %v97
v100:
  %v114 = fdiv double %v86, %v87
  %v115 = fmul double %v86, %v114
  %v116 = fadd double %v87, %v115
  %v117 = fcmp oeq double %v116, 0.000000e+00
  br i1 %v117, label %v94, label %v118, !prof !0
v118:
  %v119 = fmul double %v109, %v114
  %v120 = fadd double %v107, %v119
  %v121 = fdiv double %v120, %v116
  %v122 = fmul double %v107, %v114
  %v123 = fsub double %v122, %v109
  %v124 = fdiv double %v123, %v116
  br label %v97
v125:
  %v126 = fcmp oeq double %v109, 0.000000e+00
  %v127 = fcmp oeq double %v107, 0.000000e+00
  %v128 = and i1 %v126, %v127
  br i1 %v128, label %v129, label %v130
v131:
  %v132 = phi i32 [ 0, %v129 ], [ 0, %v133 ], [ 0, %v26 ], [ 1, %v134 ], [ 1, %v94 ], [ 1, %v135 ]
  ret i32 %v132
v129:
  store i8 0, ptr %v0, align 1
  br label %v131
v130:
  %v136 = getelementptr { double, double }, ptr %v71, i64 %v58
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(16) %v136, i8 0, i64 16, i1 false)
  br label %v137
v137:
  %v138 = phi double [ %v107, %v97 ], [ %v64, %v130 ]
  %v139 = phi double [ %v109, %v97 ], [ %v62, %v130 ]
  %v140 = load double, ptr %v63, align 8
  %v141 = load double, ptr %v65, align 8
  %v142 = tail call double @llvm.fabs.f64(double %v140)
  %v143 = tail call double @llvm.fabs.f64(double %v141)
  %v144 = fcmp ult double %v142, %v143
  br i1 %v144, label %v145, label %v146
v146:
  %v147 = fcmp oeq double %v140, 0.000000e+00
  br i1 %v147, label %v135, label %v148
v145:
  %v149 = fcmp ult double %v143, %v142
  br i1 %v149, label %v150, label %v151
v151:
  %v152 = fcmp oeq double %v141, 0.000000e+00
  br i1 %v152, label %v135, label %v153, !prof !0
v148:
  %v154 = fdiv double %v141, %v140
  %v155 = fmul double %v141, %v154
  %v156 = fadd double %v140, %v155
  %v157 = fcmp oeq double %v156, 0.000000e+00
  br i1 %v157, label %v135, label %v158, !prof !0
v158:
  %v159 = fmul double %v138, %v154
  %v160 = fadd double %v139, %v159
  %v161 = fdiv double %v160, %v156
  %v162 = fmul double %v139, %v154
  %v163 = fsub double %v138, %v162
  %v164 = fdiv double %v163, %v156
  br label %v150
v153:
  %v165 = fdiv double %v140, %v141
  %v166 = fmul double %v140, %v165
  %v167 = fadd double %v141, %v166
  %v168 = fcmp oeq double %v167, 0.000000e+00
  br i1 %v168, label %v135, label %v169, !prof !0
v169:
  %v170 = fmul double %v139, %v165
  %v171 = fadd double %v138, %v170
  %v172 = fdiv double %v171, %v167
  %v173 = fmul double %v138, %v165
  %v174 = fsub double %v173, %v139
  %v175 = fdiv double %v174, %v167
  br label %v150
v48:
  br i1 %v36, label %v42, label %v176
v176:
  %v177 = getelementptr { double, double }, ptr %v52, i64 %v31
  %v178 = getelementptr { double, double }, ptr %v177, i64 %v38
  %v179 = load double, ptr %v178, align 8
  %v180 = getelementptr inbounds nuw i8, ptr %v178, i64 8
  %v181 = load double, ptr %v180, align 8
  %v182 = fcmp oeq double %v179, 0.000000e+00
  %v183 = fcmp oeq double %v181, 0.000000e+00
  %v184 = and i1 %v182, %v183
  br i1 %v184, label %v133, label %v185
v133:
  store i8 0, ptr %v0, align 1
  br label %v131
v185:
  br i1 %v40, label %v42, label %v186
v187:
  %v188 = icmp sgt i64 %v189, 1
  br i1 %v188, label %v186, label %v42
v190:
  %v191 = load double, ptr %v192, align 8
  %v193 = load double, ptr %v194, align 8
  %v195 = getelementptr { double, double }, ptr %v196, i64 %v197
  %v198 = load double, ptr %v195, align 8
  %v199 = getelementptr inbounds nuw i8, ptr %v195, i64 8
  %v200 = load double, ptr %v199, align 8
  %v201 = fmul double %v191, %v200
  %v202 = fmul double %v193, %v198
  %v203 = fadd double %v202, %v201
  %v204 = fmul double %v191, %v198
  %v205 = fmul double %v193, %v200
  %v206 = fsub double %v204, %v205
  %v207 = fsub double %v208, %v206
  %v209 = fsub double %v210, %v203
  br label %v211
v211:
  %v212 = phi double [ %v209, %v190 ], [ %v210, %v213 ]
  %v214 = phi double [ %v207, %v190 ], [ %v208, %v213 ]
  br i1 %v215, label %v216, label %v217
v216:
  %v218 = load double, ptr %v219, align 8
  %v220 = load double, ptr %v221, align 8
  %v222 = getelementptr { double, double }, ptr %v223, i64 %v197
  %v224 = load double, ptr %v222, align 8
  %v225 = getelementptr inbounds nuw i8, ptr %v222, i64 8
  %v226 = load double, ptr %v225, align 8
  %v227 = fmul double %v218, %v226
  %v228 = fmul double %v220, %v224
  %v229 = fadd double %v228, %v227
  %v230 = fmul double %v218, %v224
  %v231 = fmul double %v220, %v226
  %v232 = fsub double %v230, %v231
  %v233 = fsub double %v214, %v232
  %v234 = fsub double %v212, %v229
  br label %v217
v217:
  %v235 = phi double [ %v234, %v216 ], [ %v212, %v211 ]
  %v236 = phi double [ %v233, %v216 ], [ %v214, %v211 ]
  %v237 = load double, ptr %v238, align 8
  %v239 = load double, ptr %v240, align 8
  %v241 = tail call double @llvm.fabs.f64(double %v237)
  %v242 = tail call double @llvm.fabs.f64(double %v239)
  %v243 = fcmp ult double %v241, %v242
  br i1 %v243, label %v244, label %v245
v245:
  %v246 = fcmp oeq double %v237, 0.000000e+00
  br i1 %v246, label %v134, label %v247
v244:
  %v248 = fcmp ult double %v242, %v241
  br i1 %v248, label %v249, label %v250
v250:
  %v251 = fcmp oeq double %v239, 0.000000e+00
  br i1 %v251, label %v134, label %v252, !prof !0
v247:
  %v253 = fdiv double %v239, %v237
  %v254 = fmul double %v239, %v253
  %v255 = fadd double %v237, %v254
  %v256 = fcmp oeq double %v255, 0.000000e+00
  br i1 %v256, label %v134, label %v257, !prof !0
v257:
  %v258 = fmul double %v235, %v253
  %v259 = fadd double %v236, %v258
  %v260 = fdiv double %v259, %v255
  %v261 = fmul double %v236, %v253
  %v262 = fsub double %v235, %v261
  %v263 = fdiv double %v262, %v255
  br label %v249
v252:
  %v264 = fdiv double %v237, %v239
  %v265 = fmul double %v237, %v264
  %v266 = fadd double %v239, %v265
  %v267 = fcmp oeq double %v266, 0.000000e+00
  br i1 %v267, label %v134, label %v268, !prof !0
v268:
  %v269 = fmul double %v236, %v264
  %v270 = fadd double %v235, %v269
  %v271 = fdiv double %v270, %v266
  %v272 = fmul double %v235, %v264
  %v273 = fsub double %v272, %v236
  %v274 = fdiv double %v273, %v266
  br label %v249
v26:
  store i8 1, ptr %v0, align 1
  br label %v131
v41:
  %v275 = phi i64 [ 0, %v27 ], [ %v44, %v42 ]
  %v44 = add nuw nsw i64 %v275, 1
  %v276 = mul i64 %v28, %v275
  %v57 = getelementptr { double, double }, ptr %v6, i64 %v276
  %v52 = getelementptr { double, double }, ptr %v57, i64 %v9
  %v71 = getelementptr i8, ptr %v57, i64 %v29
  %v277 = mul i64 %v30, %v275
  %v77 = getelementptr { double, double }, ptr %v17, i64 %v277
  br i1 %v34, label %v49, label %v48
v49:
  %v58 = phi i64 [ %v47, %v45 ], [ 0, %v41 ]
  %v47 = add nuw nsw i64 %v58, 1
  %v278 = getelementptr { double, double }, ptr %v71, i64 %v47
  %v62 = load double, ptr %v278, align 8
  %v279 = getelementptr inbounds nuw i8, ptr %v278, i64 8
  %v64 = load double, ptr %v279, align 8
  %v280 = tail call double @llvm.fabs.f64(double %v62)
  %v281 = tail call double @llvm.fabs.f64(double %v64)
  %v282 = fadd double %v280, %v281
  %v63 = getelementptr { double, double }, ptr %v52, i64 %v58
  %v109 = load double, ptr %v63, align 8
  %v65 = getelementptr inbounds nuw i8, ptr %v63, i64 8
  %v107 = load double, ptr %v65, align 8
  %v283 = tail call double @llvm.fabs.f64(double %v109)
  %v284 = tail call double @llvm.fabs.f64(double %v107)
  %v285 = fadd double %v283, %v284
  %v286 = fcmp ogt double %v282, %v285
  br i1 %v286, label %v50, label %v125
v80:
  %v287 = phi i64 [ 0, %v74 ], [ %v288, %v80 ]
  %v288 = add nuw nsw i64 %v287, 1
  %v289 = getelementptr { double, double }, ptr %v76, i64 %v287
  %v290 = load double, ptr %v289, align 8
  %v291 = getelementptr inbounds nuw i8, ptr %v289, i64 8
  %v292 = load double, ptr %v291, align 8
  %v293 = getelementptr { double, double }, ptr %v79, i64 %v287
  %v294 = load double, ptr %v293, align 8
  %v295 = getelementptr inbounds nuw i8, ptr %v293, i64 8
  %v296 = load double, ptr %v295, align 8
  store double %v290, ptr %v293, align 8
  store double %v292, ptr %v295, align 8
  store double %v294, ptr %v289, align 8
  store double %v296, ptr %v291, align 8
  %v297 = icmp eq i64 %v20, %v288
  br i1 %v297, label %v81, label %v80
v94:
  %v298 = phi ptr [ @.const.picklebuf.37516bd728bde1be44e1f2ab7f2bf0cebee597a8, %v92 ], [ @.const.picklebuf.b28008a0f88bad5ff0f0243e84dab90cab19b366, %v98 ], [ @.const.picklebuf.b28008a0f88bad5ff0f0243e84dab90cab19b366, %v95 ], [ @.const.picklebuf.b28008a0f88bad5ff0f0243e84dab90cab19b366, %v100 ]
  store ptr %v298, ptr %v1, align 8
  br label %v131
v97:
  %v299 = phi double [ 0x7FF8000000000000, %v91 ], [ %v113, %v105 ], [ %v124, %v118 ]
  %v300 = phi double [ 0x7FF8000000000000, %v91 ], [ %v110, %v105 ], [ %v121, %v118 ]
  %v301 = load double, ptr %v70, align 8
  %v302 = load double, ptr %v72, align 8
  %v303 = fmul double %v300, %v302
  %v304 = fmul double %v299, %v301
  %v305 = fadd double %v304, %v303
  %v306 = fmul double %v300, %v301
  %v307 = fmul double %v299, %v302
  %v308 = fsub double %v306, %v307
  %v309 = fsub double %v85, %v308
  %v310 = fsub double %v84, %v305
  store double %v309, ptr %v66, align 8
  store double %v310, ptr %v68, align 8
  br label %v137
v135:
  %v311 = phi ptr [ @.const.picklebuf.37516bd728bde1be44e1f2ab7f2bf0cebee597a8, %v146 ], [ @.const.picklebuf.b28008a0f88bad5ff0f0243e84dab90cab19b366, %v151 ], [ @.const.picklebuf.b28008a0f88bad5ff0f0243e84dab90cab19b366, %v148 ], [ @.const.picklebuf.b28008a0f88bad5ff0f0243e84dab90cab19b366, %v153 ]
  store ptr %v311, ptr %v1, align 8
  br label %v131
v150:
  %v312 = phi double [ 0x7FF8000000000000, %v145 ], [ %v164, %v158 ], [ %v175, %v169 ]
  %v313 = phi double [ 0x7FF8000000000000, %v145 ], [ %v161, %v158 ], [ %v172, %v169 ]
  %v314 = getelementptr { double, double }, ptr %v52, i64 %v47
  %v315 = load double, ptr %v314, align 8
  %v316 = getelementptr inbounds nuw i8, ptr %v314, i64 8
  %v317 = load double, ptr %v316, align 8
  %v318 = getelementptr { double, double }, ptr %v57, i64 %v58
  %v319 = load double, ptr %v318, align 8
  %v320 = getelementptr inbounds nuw i8, ptr %v318, i64 8
  %v321 = load double, ptr %v320, align 8
  %v322 = fmul double %v313, %v321
  %v323 = fmul double %v312, %v319
  %v324 = fadd double %v323, %v322
  %v325 = fmul double %v313, %v319
  %v326 = fmul double %v312, %v321
  %v327 = fsub double %v325, %v326
  %v328 = fsub double %v315, %v327
  %v329 = fsub double %v317, %v324
  store double %v328, ptr %v314, align 8
  store double %v329, ptr %v316, align 8
  br i1 %v35, label %v45, label %v330
v330:
  %v331 = mul i64 %v47, %v20
  %v332 = getelementptr { double, double }, ptr %v77, i64 %v331
  %v333 = mul i64 %v58, %v20
  %v334 = getelementptr { double, double }, ptr %v77, i64 %v333
  br label %v335
v335:
  %v336 = phi i64 [ 0, %v330 ], [ %v337, %v335 ]
  %v337 = add nuw nsw i64 %v336, 1
  %v338 = getelementptr { double, double }, ptr %v332, i64 %v336
  %v339 = load double, ptr %v338, align 8
  %v340 = getelementptr inbounds nuw i8, ptr %v338, i64 8
  %v341 = load double, ptr %v340, align 8
  %v342 = getelementptr { double, double }, ptr %v334, i64 %v336
  %v343 = load double, ptr %v342, align 8
  %v344 = getelementptr inbounds nuw i8, ptr %v342, i64 8
  %v345 = load double, ptr %v344, align 8
  %v346 = fmul double %v313, %v345
  %v347 = fmul double %v312, %v343
  %v348 = fadd double %v347, %v346
  %v349 = fmul double %v313, %v343
  %v350 = fmul double %v312, %v345
  %v351 = fsub double %v349, %v350
  %v352 = fsub double %v339, %v351
  %v353 = fsub double %v341, %v348
  store double %v352, ptr %v338, align 8
  store double %v353, ptr %v340, align 8
  %v354 = icmp eq i64 %v20, %v337
  br i1 %v354, label %v45, label %v335
v186:
  %v189 = phi i64 [ %v355, %v187 ], [ %v39, %v185 ]
  %v356 = phi i64 [ %v357, %v187 ], [ %v31, %v185 ]
  %v355 = add nsw i64 %v189, -1
  %v357 = add i64 %v356, -1
  br i1 %v35, label %v187, label %v358
v358:
  %v359 = icmp slt i64 %v356, 0
  %v360 = select i1 %v359, i64 %v19, i64 0
  %v361 = add i64 %v360, %v356
  %v362 = mul i64 %v361, %v20
  %v363 = getelementptr { double, double }, ptr %v77, i64 %v362
  %v364 = add nsw i64 %v356, 2
  %v365 = icmp slt i64 %v364, %v19
  %v366 = select i1 %v359, i64 %v9, i64 0
  %v367 = getelementptr { double, double }, ptr %v71, i64 %v356
  %v192 = getelementptr { double, double }, ptr %v367, i64 %v366
  %v194 = getelementptr inbounds nuw i8, ptr %v192, i64 8
  %v368 = icmp slt i64 %v356, -2
  %v369 = select i1 %v368, i64 %v19, i64 0
  %v370 = add i64 %v369, %v364
  %v371 = mul i64 %v370, %v20
  %v196 = getelementptr { double, double }, ptr %v77, i64 %v371
  %v372 = add nsw i64 %v356, 1
  %v215 = icmp slt i64 %v372, %v19
  %v373 = getelementptr { double, double }, ptr %v57, i64 %v356
  %v219 = getelementptr { double, double }, ptr %v373, i64 %v366
  %v221 = getelementptr inbounds nuw i8, ptr %v219, i64 8
  %v374 = icmp slt i64 %v356, -1
  %v375 = select i1 %v374, i64 %v19, i64 0
  %v376 = add i64 %v375, %v372
  %v377 = mul i64 %v376, %v20
  %v223 = getelementptr { double, double }, ptr %v77, i64 %v377
  %v378 = getelementptr { double, double }, ptr %v52, i64 %v356
  %v238 = getelementptr { double, double }, ptr %v378, i64 %v366
  %v240 = getelementptr inbounds nuw i8, ptr %v238, i64 8
  br label %v213
v213:
  %v197 = phi i64 [ 0, %v358 ], [ %v379, %v249 ]
  %v379 = add nuw nsw i64 %v197, 1
  %v380 = getelementptr { double, double }, ptr %v363, i64 %v197
  %v208 = load double, ptr %v380, align 8
  %v381 = getelementptr inbounds nuw i8, ptr %v380, i64 8
  %v210 = load double, ptr %v381, align 8
  br i1 %v365, label %v190, label %v211
v134:
  %v382 = phi ptr [ @.const.picklebuf.37516bd728bde1be44e1f2ab7f2bf0cebee597a8, %v245 ], [ @.const.picklebuf.b28008a0f88bad5ff0f0243e84dab90cab19b366, %v250 ], [ @.const.picklebuf.b28008a0f88bad5ff0f0243e84dab90cab19b366, %v247 ], [ @.const.picklebuf.b28008a0f88bad5ff0f0243e84dab90cab19b366, %v252 ]
  store ptr %v382, ptr %v1, align 8
  br label %v131
v249:
  %v383 = phi double [ 0x7FF8000000000000, %v244 ], [ %v263, %v257 ], [ %v274, %v268 ]
  %v384 = phi double [ 0x7FF8000000000000, %v244 ], [ %v260, %v257 ], [ %v271, %v268 ]
  store double %v384, ptr %v380, align 8
  store double %v383, ptr %v381, align 8
  %v385 = icmp eq i64 %v20, %v379
  br i1 %v385, label %v187, label %v213
}
declare double @llvm.fabs.f64(double) #1
declare i64 @llvm.smax.i64(i64, i64) #2
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #3
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { nocallback nofree nounwind willreturn memory(argmem: write) }
!0 = !{!"branch_weights", i32 1, i32 99}
