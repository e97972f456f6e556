; Written by tools/compile_loops.py, from source with the digest b4b8aa400e7021621d755b1d284ce44c643250737dd1d582a758ac361d596407
@.const.array.data.2 = internal unnamed_addr constant [512 x i8] c"\00\00\00\00\00\00\F0?\00\00\00\00\00\00$@\00\00\00\00\00\00Y@\00\00\00\00\00@\8F@\00\00\00\00\00\88\C3@\00\00\00\00\00j\F8@\00\00\00\00\80\84.A\00\00\00\00\D0\12cA\00\00\00\00\84\D7\97A\00\00\00\00e\CD\CDA\00\00\00 _\A0\02B\00\00\00\E8vH7B\00\00\00\A2\94\1AmB\00\00@\E5\9C0\A2B\00\00\90\1E\C4\BC\D6B\00\004&\F5k\0CC\00\80\E07y\C3AC\00\A0\D8\85W4vC\00\C8Ngm\C1\ABC\00=\91`\E4X\E1C@\8C\B5x\1D\AF\15DP\EF\E2\D6\E4\1AKD\92\D5M\06\CF\F0\80D\F6J\E1\C7\02-\B5D\B4\9D\D9yCx\EAD\91\02(,*\8B E5\032\B7\F4\ADTE\02\84\FE\E4q\D9\89E\81\12\1F/\E7'\C0E!\D7\E6\FA\E01\F4E\EA\8C\A09Y>)F$\B0\08\88\EF\8D_F\17n\05\B5\B5\B8\93F\9C\C9F\22\E3\A6\C8F\03|\D8\EA\9B\D0\FEF\82M\C7raB3G\E3 y\CF\F9\12hG\1BiWC\B8\17\9EG\B1\A1\16*\D3\CE\D2G\1DJ\9C\F4\87\82\07H\A5\\\C3\F1)c=H\E7\19\1A7\FA]rHa\A0\E0\C4x\F5\A6Hy\C8\18\F6\D6\B2\DCHL}\CFY\C6\EF\11I\9E\\C\F0\B7kFI\C63T\EC\A5\06|I\\\A0\B4\B3'\84\B1Is\C8\A1\A01\E5\E5I\8F:\CA\08~^\1BJ\9Ad~\C5\0E\1BQJ\C0\FD\DDv\D2a\85J0}\95\14G\BA\BAJ>n\DDll\B4\F0J\CE\C9\14\88\87\E1$KA\FC\19j\E9\19ZK\A9=P\E21P\90K\13M\E4Z>d\C4KW`\9D\F1M}\F9Km\B8\04n\A1\DC/LD\F3\C2\E4\E4\E9cL\15\B0\F3\1D^\E4\98L\1B\9Cp\A5u\1D\CFL\91af\87ir\03M", align 8
define noundef range(i32 0, 2) i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr readonly captures(none) %v13, i64 %v14, i64 %v15, ptr readnone captures(none) %v16, ptr readnone captures(none) %v17, i64 %v18, i64 %v19, ptr readonly captures(none) %v20, i64 %v21, i64 %v22, i8 %v23, ptr readnone captures(none) %v24, ptr readnone captures(none) %v25, i64 %v26, i64 %v27, ptr writeonly captures(none) %v28, i64 %v29, i64 %v30, ptr readnone captures(none) %v31, ptr readnone captures(none) %v32, i64 %v33, i64 %v34, ptr %v35, i64 %v36, i64 %v37) local_unnamed_addr {
v38:
  %v39 = icmp eq i8 %v23, 0
  %v40 = icmp slt i64 %v29, 1
  br i1 %v40, label %v41, label %v42
v42:
  %v43 = icmp eq i64 %v27, 4
  %v44 = getelementptr i8, ptr %v35, i64 1
  %v45 = ptrtoint ptr %v35 to i64
  br label %v46
v47:
  br i1 %v39, label %v41, label %v48
v41:
  %v49 = phi i64 [ -1, %v38 ], [ %v50, %v51 ], [ %v50, %v52 ], [ %v50, %v47 ], [ %v50, %v53 ], [ %v50, %v54 ], [ -1, %v48 ], [ %v50, %v55 ]
  store i64 %v49, ptr %v0, align 8
  ret i32 0
v56:
  %v57 = icmp slt i64 %v58, %v59
  br i1 %v57, label %v60, label %v61
v60:
  %v62 = icmp slt i64 %v58, 0
  %v63 = select i1 %v62, i64 %v7, i64 0
  %v64 = getelementptr i8, ptr %v6, i64 %v58
  %v65 = getelementptr i8, ptr %v64, i64 %v63
  %v66 = load i8, ptr %v65, align 1, !noalias !0
  switch i8 %v66, label %v61 [
    i8 32, label %v67
    i8 13, label %v67
    i8 12, label %v67
    i8 11, label %v67
    i8 10, label %v67
    i8 9, label %v67
  ]
v67:
  %v68 = add nsw i64 %v58, 1
  %v69 = icmp slt i64 %v68, %v59
  br i1 %v69, label %v70, label %v61
v70:
  %v71 = phi i64 [ %v72, %v73 ], [ %v68, %v67 ]
  %v74 = phi i64 [ %v71, %v73 ], [ %v58, %v67 ]
  %v75 = icmp slt i64 %v74, -1
  %v76 = select i1 %v75, i64 %v7, i64 0
  %v77 = getelementptr i8, ptr %v6, i64 %v71
  %v78 = getelementptr i8, ptr %v77, i64 %v76
  %v79 = load i8, ptr %v78, align 1, !noalias !0
  switch i8 %v79, label %v61 [
    i8 32, label %v73
    i8 13, label %v73
    i8 12, label %v73
    i8 11, label %v73
    i8 10, label %v73
    i8 9, label %v73
  ]
v73:
  %v72 = add i64 %v71, 1
  %v80 = icmp eq i64 %v72, %v59
  br i1 %v80, label %v81, label %v70
v61:
  %v82 = phi i64 [ %v58, %v60 ], [ %v58, %v56 ], [ %v68, %v67 ], [ %v71, %v70 ]
  %v83 = icmp slt i64 %v82, %v59
  br i1 %v83, label %v84, label %v85
v84:
  %v86 = icmp sgt i64 %v59, 0
  %v87 = select i1 %v86, i64 0, i64 %v7
  %v88 = getelementptr i8, ptr %v6, i64 %v59
  %v89 = getelementptr i8, ptr %v88, i64 -1
  %v90 = getelementptr i8, ptr %v89, i64 %v87
  %v91 = load i8, ptr %v90, align 1, !noalias !0
  switch i8 %v91, label %v85 [
    i8 32, label %v92
    i8 13, label %v92
    i8 12, label %v92
    i8 11, label %v92
    i8 10, label %v92
    i8 9, label %v92
  ]
v92:
  %v93 = add nsw i64 %v59, -1
  %v94 = icmp slt i64 %v82, %v93
  br i1 %v94, label %v95, label %v85
v95:
  %v96 = phi i64 [ %v97, %v98 ], [ %v93, %v92 ]
  %v99 = phi i64 [ %v96, %v98 ], [ %v59, %v92 ]
  %v100 = icmp slt i64 %v99, 2
  %v101 = select i1 %v100, i64 %v7, i64 0
  %v102 = getelementptr i8, ptr %v6, i64 %v99
  %v103 = getelementptr i8, ptr %v102, i64 -2
  %v104 = getelementptr i8, ptr %v103, i64 %v101
  %v105 = load i8, ptr %v104, align 1, !noalias !0
  switch i8 %v105, label %v85 [
    i8 32, label %v98
    i8 13, label %v98
    i8 12, label %v98
    i8 11, label %v98
    i8 10, label %v98
    i8 9, label %v98
  ]
v98:
  %v97 = add nsw i64 %v96, -1
  %v106 = icmp slt i64 %v82, %v97
  br i1 %v106, label %v95, label %v81
v85:
  %v107 = phi i64 [ %v59, %v84 ], [ %v59, %v61 ], [ %v93, %v92 ], [ %v96, %v95 ]
  %v108 = icmp eq i64 %v82, %v107
  br i1 %v108, label %v81, label %v109
v81:
  %v110 = getelementptr float, ptr %v28, i64 %v50
  store float 0.000000e+00, ptr %v110, align 4
  br label %v48
v109:
  %v111 = icmp slt i64 %v82, 0
  %v112 = select i1 %v111, i64 %v7, i64 0
  %v113 = getelementptr i8, ptr %v6, i64 %v82
  %v114 = getelementptr i8, ptr %v113, i64 %v112
  %v115 = load i8, ptr %v114, align 1
  %v116 = icmp eq i8 %v115, 45
  %v117 = icmp eq i8 %v115, 43
  %v118 = or i1 %v116, %v117
  %v119 = zext i1 %v118 to i64
  %v120 = add nsw i64 %v82, %v119
  %v121 = icmp slt i64 %v120, %v107
  br i1 %v121, label %v122, label %v123
v122:
  %v124 = phi i64 [ %v125, %v126 ], [ %v120, %v109 ]
  %v127 = phi i64 [ %v128, %v126 ], [ 0, %v109 ]
  %v129 = phi i64 [ %v130, %v126 ], [ 0, %v109 ]
  %v131 = phi i64 [ %v132, %v126 ], [ 0, %v109 ]
  %v133 = icmp slt i64 %v124, 0
  %v134 = select i1 %v133, i64 %v7, i64 0
  %v135 = getelementptr i8, ptr %v6, i64 %v124
  %v136 = getelementptr i8, ptr %v135, i64 %v134
  %v137 = load i8, ptr %v136, align 1, !noalias !3
  %v138 = zext i8 %v137 to i64
  %v139 = add i8 %v137, -48
  %v140 = icmp ult i8 %v139, 10
  br i1 %v140, label %v141, label %v142
v141:
  %v143 = icmp slt i64 %v127, 100000000000000000
  br i1 %v143, label %v144, label %v145
v144:
  %v146 = mul nsw i64 %v127, 10
  %v147 = add i64 %v146, -48
  %v148 = add i64 %v147, %v138
  %v149 = sub nsw i64 %v129, %v131
  br label %v126
v145:
  %v150 = add i64 %v129, 1
  %v151 = sub i64 %v150, %v131
  br label %v126
v142:
  %v152 = icmp ne i8 %v137, 46
  %v153 = icmp ne i64 %v131, 0
  %v154 = select i1 %v152, i1 true, i1 %v153
  br i1 %v154, label %v123, label %v126
v126:
  %v132 = phi i64 [ %v131, %v144 ], [ %v131, %v145 ], [ 1, %v142 ]
  %v130 = phi i64 [ %v149, %v144 ], [ %v151, %v145 ], [ %v129, %v142 ]
  %v128 = phi i64 [ %v148, %v144 ], [ %v127, %v145 ], [ %v127, %v142 ]
  %v125 = add i64 %v124, 1
  %v155 = icmp eq i64 %v125, %v107
  br i1 %v155, label %v123, label %v122
v123:
  %v156 = phi i64 [ %v120, %v109 ], [ %v107, %v126 ], [ %v124, %v142 ]
  %v157 = phi i64 [ 0, %v109 ], [ %v128, %v126 ], [ %v127, %v142 ]
  %v158 = phi i64 [ 0, %v109 ], [ %v130, %v126 ], [ %v129, %v142 ]
  %v159 = phi i64 [ 0, %v109 ], [ %v132, %v126 ], [ %v131, %v142 ]
  %v160 = sub nsw i64 %v156, %v120
  %v161 = icmp eq i64 %v160, %v159
  br i1 %v161, label %v162, label %v163
v162:
  %v164 = sub nsw i64 %v107, %v120
  %v165 = icmp eq i64 %v164, 3
  br i1 %v165, label %v166, label %v167
v166:
  %v168 = getelementptr i8, ptr %v6, i64 %v120
  br label %v169
v169:
  %v170 = phi i64 [ 0, %v166 ], [ %v171, %v169 ]
  %v172 = phi i64 [ 0, %v166 ], [ %v173, %v169 ]
  %v173 = add nuw nsw i64 %v172, 1
  %v174 = getelementptr i8, ptr %v168, i64 %v172
  %v175 = load i8, ptr %v174, align 1, !noalias !6
  %v176 = zext i8 %v175 to i64
  %v177 = shl nsw i64 %v172, 3
  %v178 = shl i64 %v176, %v177
  %v171 = or i64 %v178, %v170
  %v179 = icmp eq i64 %v173, 3
  br i1 %v179, label %v180, label %v169
v180:
  %v181 = or i64 %v171, 2105376
  br label %v167
v167:
  %v182 = phi i64 [ %v181, %v180 ], [ 0, %v162 ]
  br label %v51
v51:
  %v183 = phi i64 [ 0, %v167 ], [ %v184, %v185 ]
  %v186 = icmp eq i64 %v183, 2
  br i1 %v186, label %v41, label %v185
v185:
  %v187 = trunc nuw i64 %v183 to i1
  %v188 = select i1 %v187, i64 7233902, i64 6712937
  %v184 = add nuw nsw i64 %v183, 1
  %v189 = icmp eq i64 %v188, %v182
  br i1 %v189, label %v190, label %v51
v163:
  %v191 = icmp slt i64 %v156, %v107
  br i1 %v191, label %v192, label %v193
v192:
  %v194 = add nsw i64 %v120, 1
  %v195 = icmp eq i64 %v156, %v194
  %v196 = add nsw i64 %v107, -1
  %v197 = icmp slt i64 %v194, %v196
  %v198 = select i1 %v195, i1 %v197, i1 false
  br i1 %v198, label %v199, label %v200
v199:
  %v201 = icmp slt i64 %v120, 0
  %v202 = select i1 %v201, i64 %v7, i64 0
  %v203 = getelementptr i8, ptr %v6, i64 %v120
  %v204 = getelementptr i8, ptr %v203, i64 %v202
  %v205 = load i8, ptr %v204, align 1, !noalias !3
  %v206 = icmp eq i8 %v205, 48
  br i1 %v206, label %v207, label %v200
v207:
  %v208 = icmp slt i64 %v156, 0
  %v209 = select i1 %v208, i64 %v7, i64 0
  %v210 = getelementptr i8, ptr %v6, i64 %v156
  %v211 = getelementptr i8, ptr %v210, i64 %v209
  %v212 = load i8, ptr %v211, align 1, !noalias !3
  %v213 = and i8 %v212, -33
  %v214 = icmp eq i8 %v213, 88
  br i1 %v214, label %v55, label %v200
v55:
  %v215 = sub nsw i64 %v107, %v120
  %v216 = icmp sgt i64 %v215, 800
  br i1 %v216, label %v41, label %v217
v52:
  %v218 = or i8 %v219, 32
  %v220 = add i8 %v218, -97
  %v221 = icmp ult i8 %v220, 6
  br i1 %v221, label %v222, label %v41
v222:
  %v223 = icmp eq i64 %v215, %v224
  br i1 %v223, label %v225, label %v217
v225:
  %v226 = getelementptr i8, ptr %v35, i64 %v215
  store i8 0, ptr %v226, align 1, !noalias !9
  br i1 %v43, label %v227, label %v228
v227:
  %v229 = tail call float @strtof(i64 %v45, i64 0), !noalias !12
  %v230 = fpext float %v229 to double
  br label %v231
v228:
  %v232 = tail call double @strtod(i64 %v45, i64 0), !noalias !12
  br label %v231
v217:
  %v233 = phi i64 [ %v224, %v222 ], [ 0, %v55 ]
  %v224 = add nuw nsw i64 %v233, 1
  %v234 = add nsw i64 %v233, %v120
  %v235 = icmp slt i64 %v234, 0
  %v236 = select i1 %v235, i64 %v7, i64 0
  %v237 = getelementptr i8, ptr %v6, i64 %v234
  %v238 = getelementptr i8, ptr %v237, i64 %v236
  %v219 = load i8, ptr %v238, align 1, !noalias !9
  %v239 = getelementptr i8, ptr %v35, i64 %v233
  store i8 %v219, ptr %v239, align 1, !noalias !9
  %v240 = icmp samesign ult i64 %v233, 2
  %v241 = add i8 %v219, -48
  %v242 = icmp ult i8 %v241, 10
  %v243 = select i1 %v240, i1 true, i1 %v242
  br i1 %v243, label %v222, label %v52
v200:
  %v244 = add nsw i64 %v156, 1
  %v245 = icmp slt i64 %v244, %v107
  br i1 %v245, label %v246, label %v247
v246:
  %v248 = icmp slt i64 %v156, -1
  %v249 = select i1 %v248, i64 %v7, i64 0
  %v250 = getelementptr i8, ptr %v6, i64 %v244
  %v251 = getelementptr i8, ptr %v250, i64 %v249
  %v252 = load i8, ptr %v251, align 1, !noalias !15
  %v253 = icmp eq i8 %v252, 45
  %v254 = select i1 %v253, i64 -1, i64 1
  switch i8 %v252, label %v247 [
    i8 45, label %v255
    i8 43, label %v255
  ]
v255:
  %v256 = add nsw i64 %v156, 2
  br label %v247
v247:
  %v257 = phi i64 [ %v254, %v255 ], [ %v254, %v246 ], [ 1, %v200 ]
  %v258 = phi i64 [ %v256, %v255 ], [ %v244, %v246 ], [ %v244, %v200 ]
  %v259 = sub i64 %v107, %v258
  %v260 = icmp slt i64 %v259, 1
  br i1 %v260, label %v261, label %v262
v263:
  %v264 = zext nneg i8 %v265 to i64
  %v266 = add i64 %v267, 1
  %v268 = add nsw i64 %v269, -1
  %v270 = mul nsw i64 %v271, 10
  %v272 = add nsw i64 %v270, %v264
  %v273 = tail call i64 @llvm.smin.i64(i64 %v272, i64 1000000000000048)
  %v274 = add nsw i64 %v273, -48
  %v275 = icmp sgt i64 %v269, 1
  br i1 %v275, label %v262, label %v276
v276:
  %v277 = mul nsw i64 %v274, %v257
  br label %v261
v261:
  %v278 = phi i64 [ 0, %v247 ], [ %v277, %v276 ]
  %v279 = icmp slt i64 %v258, %v107
  %v280 = zext i1 %v279 to i8
  %v281 = insertvalue { i8, i64 } undef, i8 %v280, 0
  %v282 = insertvalue { i8, i64 } %v281, i64 %v278, 1
  br label %v53
v262:
  %v271 = phi i64 [ %v274, %v263 ], [ 0, %v247 ]
  %v267 = phi i64 [ %v266, %v263 ], [ %v258, %v247 ]
  %v269 = phi i64 [ %v268, %v263 ], [ %v259, %v247 ]
  %v283 = icmp slt i64 %v267, 0
  %v284 = select i1 %v283, i64 %v7, i64 0
  %v285 = getelementptr i8, ptr %v6, i64 %v267
  %v286 = getelementptr i8, ptr %v285, i64 %v284
  %v265 = load i8, ptr %v286, align 1, !noalias !15
  %v287 = add i8 %v265, -48
  %v288 = icmp ult i8 %v287, 10
  br i1 %v288, label %v263, label %v53
v53:
  %v289 = phi { i8, i64 } [ %v282, %v261 ], [ zeroinitializer, %v262 ]
  %v290 = extractvalue { i8, i64 } %v289, 0
  %v291 = icmp eq i8 %v290, 0
  br i1 %v291, label %v41, label %v54
v54:
  %v292 = extractvalue { i8, i64 } %v289, 1
  %v293 = icmp slt i64 %v156, 0
  %v294 = select i1 %v293, i64 %v7, i64 0
  %v295 = getelementptr i8, ptr %v6, i64 %v156
  %v296 = getelementptr i8, ptr %v295, i64 %v294
  %v297 = load i8, ptr %v296, align 1, !noalias !3
  %v298 = and i8 %v297, -33
  %v299 = icmp eq i8 %v298, 69
  br i1 %v299, label %v193, label %v41
v193:
  %v300 = phi i64 [ %v292, %v54 ], [ 0, %v163 ]
  %v301 = add nsw i64 %v300, %v158
  %v302 = sub i64 0, %v301
  %v303 = tail call i64 @llvm.abs.i64(i64 %v301, i1 false)
  %v304 = icmp slt i64 %v303, 64
  br i1 %v304, label %v305, label %v306
v305:
  %v307 = icmp sgt i64 %v301, 0
  br i1 %v307, label %v308, label %v309
v308:
  %v310 = getelementptr double, ptr @.const.array.data.2, i64 %v301
  %v311 = load double, ptr %v310, align 8, !noalias !3
  %v312 = sitofp i64 %v157 to double
  %v313 = fmul double %v311, %v312
  br label %v314
v309:
  %v315 = icmp slt i64 %v302, 0
  %v316 = sub i64 64, %v301
  %v317 = select i1 %v315, i64 %v316, i64 %v302
  %v318 = getelementptr double, ptr @.const.array.data.2, i64 %v317
  %v319 = load double, ptr %v318, align 8, !noalias !3
  %v320 = sitofp i64 %v157 to double
  %v321 = fdiv double %v320, %v319
  br label %v314
v314:
  %v322 = phi double [ %v313, %v308 ], [ %v321, %v309 ]
  br i1 %v43, label %v323, label %v324
v323:
  %v325 = fmul double %v322, 0x3FEFFFFFFFFFFFF0
  %v326 = fptrunc double %v325 to float
  %v327 = fmul double %v322, 0x3FF0000000000008
  %v328 = fptrunc double %v327 to float
  %v329 = fcmp oeq float %v326, %v328
  br i1 %v329, label %v231, label %v306
v324:
  %v330 = icmp slt i64 %v157, 9007199254740993
  %v331 = icmp slt i64 %v303, 23
  %v332 = and i1 %v330, %v331
  br i1 %v332, label %v231, label %v306
v306:
  %v333 = icmp slt i64 %v160, 1
  br i1 %v333, label %v334, label %v335
v334:
  %v336 = icmp slt i64 %v300, 1
  %v337 = select i1 %v336, i8 45, i8 43
  store i8 48, ptr %v35, align 1, !noalias !18
  store i8 101, ptr %v44, align 1, !noalias !18
  br label %v338
v339:
  %v340 = sext i1 %v341 to i64
  %v342 = add i64 %v343, %v340
  switch i64 %v344, label %v345 [
    i64 800, label %v346
    i64 0, label %v347
  ]
v346:
  %v348 = add nsw i64 %v342, 1
  %v349 = icmp ne i8 %v350, 48
  %v351 = or i1 %v352, %v349
  br label %v353
v347:
  %v354 = icmp eq i8 %v350, 48
  br i1 %v354, label %v353, label %v345
v345:
  %v355 = icmp slt i64 %v344, 0
  %v356 = select i1 %v355, i64 %v36, i64 0
  %v357 = getelementptr i8, ptr %v35, i64 %v344
  %v358 = getelementptr i8, ptr %v357, i64 %v356
  store i8 %v350, ptr %v358, align 1, !noalias !18
  %v359 = add i64 %v344, 1
  br label %v353
v360:
  %v361 = select i1 %v362, i8 49, i8 48
  %v363 = icmp slt i64 %v364, 1
  %v365 = select i1 %v363, i8 45, i8 43
  %v366 = icmp slt i64 %v367, 0
  %v368 = select i1 %v366, i64 %v36, i64 0
  %v369 = getelementptr i8, ptr %v35, i64 %v367
  %v370 = getelementptr i8, ptr %v369, i64 %v368
  store i8 %v361, ptr %v370, align 1, !noalias !18
  %v371 = icmp slt i64 %v367, -1
  %v372 = select i1 %v371, i64 %v36, i64 0
  %v373 = getelementptr i8, ptr %v369, i64 1
  %v374 = getelementptr i8, ptr %v373, i64 %v372
  store i8 101, ptr %v374, align 1, !noalias !18
  %v375 = icmp slt i64 %v367, -2
  %v376 = select i1 %v375, i64 %v36, i64 0
  br label %v338
v338:
  %v377 = phi i8 [ %v337, %v334 ], [ %v365, %v360 ]
  %v378 = phi i1 [ %v336, %v334 ], [ %v363, %v360 ]
  %v379 = phi i64 [ 0, %v334 ], [ %v367, %v360 ]
  %v380 = phi i64 [ %v300, %v334 ], [ %v364, %v360 ]
  %v381 = phi ptr [ %v35, %v334 ], [ %v369, %v360 ]
  %v382 = phi i64 [ 0, %v334 ], [ %v376, %v360 ]
  %v383 = getelementptr i8, ptr %v381, i64 2
  %v384 = getelementptr i8, ptr %v383, i64 %v382
  store i8 %v377, ptr %v384, align 1, !noalias !18
  %v385 = add nsw i64 %v380, -1
  %v386 = sub i64 1, %v380
  %v387 = select i1 %v378, i64 %v386, i64 %v385
  %v388 = tail call i64 @llvm.smin.i64(i64 %v387, i64 9999)
  %v389 = add nsw i64 %v379, 6
  br label %v390
v391:
  %v392 = icmp slt i64 %v379, -7
  %v393 = select i1 %v392, i64 %v36, i64 0
  %v394 = getelementptr i8, ptr %v381, i64 7
  %v395 = getelementptr i8, ptr %v394, i64 %v393
  store i8 0, ptr %v395, align 1, !noalias !18
  br i1 %v43, label %v396, label %v397
v396:
  %v398 = tail call float @strtof(i64 %v45, i64 0), !noalias !21
  %v399 = fpext float %v398 to double
  br label %v231
v397:
  %v400 = tail call double @strtod(i64 %v45, i64 0), !noalias !21
  br label %v231
v353:
  %v364 = phi i64 [ %v343, %v335 ], [ %v348, %v346 ], [ %v342, %v345 ], [ %v342, %v347 ]
  %v367 = phi i64 [ %v344, %v335 ], [ 800, %v346 ], [ %v359, %v345 ], [ 0, %v347 ]
  %v362 = phi i1 [ %v352, %v335 ], [ %v351, %v346 ], [ %v352, %v345 ], [ %v352, %v347 ]
  %v401 = phi i1 [ true, %v335 ], [ %v341, %v346 ], [ %v341, %v345 ], [ %v341, %v347 ]
  %v402 = icmp samesign ugt i64 %v403, 1
  br i1 %v402, label %v335, label %v360
v335:
  %v352 = phi i1 [ %v362, %v353 ], [ false, %v306 ]
  %v341 = phi i1 [ %v401, %v353 ], [ false, %v306 ]
  %v344 = phi i64 [ %v367, %v353 ], [ 0, %v306 ]
  %v343 = phi i64 [ %v364, %v353 ], [ %v300, %v306 ]
  %v404 = phi i64 [ %v405, %v353 ], [ %v120, %v306 ]
  %v403 = phi i64 [ %v406, %v353 ], [ %v160, %v306 ]
  %v406 = add nsw i64 %v403, -1
  %v405 = add i64 %v404, 1
  %v407 = icmp slt i64 %v404, 0
  %v408 = select i1 %v407, i64 %v7, i64 0
  %v409 = getelementptr i8, ptr %v6, i64 %v404
  %v410 = getelementptr i8, ptr %v409, i64 %v408
  %v350 = load i8, ptr %v410, align 1, !noalias !18
  %v411 = icmp eq i8 %v350, 46
  br i1 %v411, label %v353, label %v339
v390:
  %v412 = phi i64 [ %v388, %v338 ], [ %v413, %v390 ]
  %v414 = phi i64 [ 0, %v338 ], [ %v415, %v390 ]
  %v415 = add nuw nsw i64 %v414, 1
  %v416 = srem i64 %v412, 10
  %v417 = icmp slt i64 %v416, 0
  %v418 = add nsw i64 %v416, 10
  %v419 = select i1 %v417, i64 %v418, i64 %v416
  %v420 = sub nsw i64 %v389, %v414
  %v421 = icmp slt i64 %v420, 0
  %v422 = select i1 %v421, i64 %v36, i64 0
  %v423 = getelementptr i8, ptr %v35, i64 %v420
  %v424 = getelementptr i8, ptr %v423, i64 %v422
  %v425 = trunc nsw i64 %v419 to i8
  %v426 = add nsw i8 %v425, 48
  store i8 %v426, ptr %v424, align 1, !noalias !18
  %v427 = sdiv i64 %v412, 10
  %v428 = ashr i64 %v416, 63
  %v413 = add nsw i64 %v428, %v427
  %v429 = icmp eq i64 %v415, 4
  br i1 %v429, label %v391, label %v390
v231:
  %v430 = phi double [ %v431, %v190 ], [ %v230, %v227 ], [ %v232, %v228 ], [ %v399, %v396 ], [ %v322, %v323 ], [ %v400, %v397 ], [ %v322, %v324 ]
  %v432 = fneg double %v430
  %v433 = select i1 %v116, double %v432, double %v430
  %v434 = getelementptr float, ptr %v28, i64 %v50
  %v435 = fptrunc double %v433 to float
  store float %v435, ptr %v434, align 4
  br label %v48
v48:
  %v436 = icmp eq i64 %v437, %v29
  br i1 %v436, label %v41, label %v46
v46:
  %v50 = phi i64 [ 0, %v42 ], [ %v437, %v48 ]
  %v437 = add nuw nsw i64 %v50, 1
  %v438 = getelementptr i64, ptr %v13, i64 %v50
  %v58 = load i64, ptr %v438, align 8
  %v439 = getelementptr i64, ptr %v20, i64 %v50
  %v59 = load i64, ptr %v439, align 8
  %v440 = icmp eq i64 %v58, %v59
  br i1 %v440, label %v47, label %v56
v190:
  %v441 = icmp eq i64 %v182, 6712937
  %v431 = select i1 %v441, double 0x7FF0000000000000, double 0x7FF8000000000000
  br label %v231
}
declare float @strtof(i64, i64) local_unnamed_addr
declare double @strtod(i64, i64) local_unnamed_addr
declare i64 @llvm.abs.i64(i64, i1 immarg) #0
declare i64 @llvm.smin.i64(i64, i64) #1
attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
!0 = !{!1}
!1 = distinct !{!1, !2, !"_ZN8fuseflow7formats7numbers8_trimmedB3v25B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!2 = distinct !{!2, !"_ZN8fuseflow7formats7numbers8_trimmedB3v25B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!3 = !{!4}
!4 = distinct !{!4, !5, !"_ZN8fuseflow7formats7numbers15_unsigned_floatB3v27B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExxb5ArrayIhLi1E1C7mutable7alignedE: %v0"}
!5 = distinct !{!5, !"_ZN8fuseflow7formats7numbers15_unsigned_floatB3v27B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExxb5ArrayIhLi1E1C7mutable7alignedE"}
!6 = !{!7, !4}
!7 = distinct !{!7, !8, !"_ZN8fuseflow6native12string_index7word_atB3v13B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!8 = distinct !{!8, !"_ZN8fuseflow6native12string_index7word_atB3v13B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!9 = !{!10, !4}
!10 = distinct !{!10, !11, !"_ZN8fuseflow7formats7numbers12_hexadecimalB3v28B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExxb5ArrayIhLi1E1C7mutable7alignedE: %v0"}
!11 = distinct !{!11, !"_ZN8fuseflow7formats7numbers12_hexadecimalB3v28B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExxb5ArrayIhLi1E1C7mutable7alignedE"}
!12 = !{!13, !10, !4}
!13 = distinct !{!13, !14, !"_ZN8fuseflow7formats7numbers5_by_cB3v29B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C7mutable7alignedEb: %v0"}
!14 = distinct !{!14, !"_ZN8fuseflow7formats7numbers5_by_cB3v29B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C7mutable7alignedEb"}
!15 = !{!16, !4}
!16 = distinct !{!16, !17, !"_ZN8fuseflow7formats7numbers9_exponentB3v31B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!17 = distinct !{!17, !"_ZN8fuseflow7formats7numbers9_exponentB3v31B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!18 = !{!19, !4}
!19 = distinct !{!19, !20, !"_ZN8fuseflow7formats7numbers13_rounded_by_cB3v32B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExxxb5ArrayIhLi1E1C7mutable7alignedE: %v0"}
!20 = distinct !{!20, !"_ZN8fuseflow7formats7numbers13_rounded_by_cB3v32B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExxxb5ArrayIhLi1E1C7mutable7alignedE"}
!21 = !{!22, !19, !4}
!22 = distinct !{!22, !23, !"_ZN8fuseflow7formats7numbers5_by_cB3v29B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C7mutable7alignedEb: %v0"}
!23 = distinct !{!23, !"_ZN8fuseflow7formats7numbers5_by_cB3v29B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C7mutable7alignedEb"}
