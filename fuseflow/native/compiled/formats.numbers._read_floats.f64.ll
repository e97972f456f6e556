; Written by tools/compile_loops.py, from source with the digest 3bfe5eec21fafac6b4993eaee15be7ba719276f92f07a2f88c16d1dc1bf8a3d4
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
v109:
  %v110 = icmp slt i64 %v82, 0
  %v111 = select i1 %v110, i64 %v7, i64 0
  %v112 = getelementptr i8, ptr %v6, i64 %v82
  %v113 = getelementptr i8, ptr %v112, i64 %v111
  %v114 = load i8, ptr %v113, align 1
  %v115 = icmp eq i8 %v114, 45
  %v116 = icmp eq i8 %v114, 43
  %v117 = or i1 %v115, %v116
  %v118 = zext i1 %v117 to i64
  %v119 = add nsw i64 %v82, %v118
  %v120 = icmp slt i64 %v119, %v107
  br i1 %v120, label %v121, label %v122
v121:
  %v123 = phi i64 [ %v124, %v125 ], [ %v119, %v109 ]
  %v126 = phi i64 [ %v127, %v125 ], [ 0, %v109 ]
  %v128 = phi i64 [ %v129, %v125 ], [ 0, %v109 ]
  %v130 = phi i64 [ %v131, %v125 ], [ 0, %v109 ]
  %v132 = icmp slt i64 %v123, 0
  %v133 = select i1 %v132, i64 %v7, i64 0
  %v134 = getelementptr i8, ptr %v6, i64 %v123
  %v135 = getelementptr i8, ptr %v134, i64 %v133
  %v136 = load i8, ptr %v135, align 1, !noalias !3
  %v137 = zext i8 %v136 to i64
  %v138 = add i8 %v136, -48
  %v139 = icmp ult i8 %v138, 10
  br i1 %v139, label %v140, label %v141
v140:
  %v142 = icmp slt i64 %v126, 100000000000000000
  br i1 %v142, label %v143, label %v144
v143:
  %v145 = mul nsw i64 %v126, 10
  %v146 = add i64 %v145, -48
  %v147 = add i64 %v146, %v137
  %v148 = sub nsw i64 %v128, %v130
  br label %v125
v144:
  %v149 = add i64 %v128, 1
  %v150 = sub i64 %v149, %v130
  br label %v125
v141:
  %v151 = icmp ne i8 %v136, 46
  %v152 = icmp ne i64 %v130, 0
  %v153 = select i1 %v151, i1 true, i1 %v152
  br i1 %v153, label %v122, label %v125
v125:
  %v131 = phi i64 [ %v130, %v143 ], [ %v130, %v144 ], [ 1, %v141 ]
  %v129 = phi i64 [ %v148, %v143 ], [ %v150, %v144 ], [ %v128, %v141 ]
  %v127 = phi i64 [ %v147, %v143 ], [ %v126, %v144 ], [ %v126, %v141 ]
  %v124 = add i64 %v123, 1
  %v154 = icmp eq i64 %v124, %v107
  br i1 %v154, label %v122, label %v121
v122:
  %v155 = phi i64 [ %v119, %v109 ], [ %v107, %v125 ], [ %v123, %v141 ]
  %v156 = phi i64 [ 0, %v109 ], [ %v127, %v125 ], [ %v126, %v141 ]
  %v157 = phi i64 [ 0, %v109 ], [ %v129, %v125 ], [ %v128, %v141 ]
  %v158 = phi i64 [ 0, %v109 ], [ %v131, %v125 ], [ %v130, %v141 ]
  %v159 = sub nsw i64 %v155, %v119
  %v160 = icmp eq i64 %v159, %v158
  br i1 %v160, label %v161, label %v162
v161:
  %v163 = sub nsw i64 %v107, %v119
  %v164 = icmp eq i64 %v163, 3
  br i1 %v164, label %v165, label %v166
v165:
  %v167 = getelementptr i8, ptr %v6, i64 %v119
  br label %v168
v168:
  %v169 = phi i64 [ 0, %v165 ], [ %v170, %v168 ]
  %v171 = phi i64 [ 0, %v165 ], [ %v172, %v168 ]
  %v172 = add nuw nsw i64 %v171, 1
  %v173 = getelementptr i8, ptr %v167, i64 %v171
  %v174 = load i8, ptr %v173, align 1, !noalias !6
  %v175 = zext i8 %v174 to i64
  %v176 = shl nsw i64 %v171, 3
  %v177 = shl i64 %v175, %v176
  %v170 = or i64 %v177, %v169
  %v178 = icmp eq i64 %v172, 3
  br i1 %v178, label %v179, label %v168
v179:
  %v180 = or i64 %v170, 2105376
  br label %v166
v166:
  %v181 = phi i64 [ %v180, %v179 ], [ 0, %v161 ]
  br label %v51
v51:
  %v182 = phi i64 [ 0, %v166 ], [ %v183, %v184 ]
  %v185 = icmp eq i64 %v182, 2
  br i1 %v185, label %v41, label %v184
v184:
  %v186 = trunc nuw i64 %v182 to i1
  %v187 = select i1 %v186, i64 7233902, i64 6712937
  %v183 = add nuw nsw i64 %v182, 1
  %v188 = icmp eq i64 %v187, %v181
  br i1 %v188, label %v189, label %v51
v162:
  %v190 = icmp slt i64 %v155, %v107
  br i1 %v190, label %v191, label %v192
v191:
  %v193 = add nsw i64 %v119, 1
  %v194 = icmp eq i64 %v155, %v193
  %v195 = add nsw i64 %v107, -1
  %v196 = icmp slt i64 %v193, %v195
  %v197 = select i1 %v194, i1 %v196, i1 false
  br i1 %v197, label %v198, label %v199
v198:
  %v200 = icmp slt i64 %v119, 0
  %v201 = select i1 %v200, i64 %v7, i64 0
  %v202 = getelementptr i8, ptr %v6, i64 %v119
  %v203 = getelementptr i8, ptr %v202, i64 %v201
  %v204 = load i8, ptr %v203, align 1, !noalias !3
  %v205 = icmp eq i8 %v204, 48
  br i1 %v205, label %v206, label %v199
v206:
  %v207 = icmp slt i64 %v155, 0
  %v208 = select i1 %v207, i64 %v7, i64 0
  %v209 = getelementptr i8, ptr %v6, i64 %v155
  %v210 = getelementptr i8, ptr %v209, i64 %v208
  %v211 = load i8, ptr %v210, align 1, !noalias !3
  %v212 = and i8 %v211, -33
  %v213 = icmp eq i8 %v212, 88
  br i1 %v213, label %v55, label %v199
v55:
  %v214 = sub nsw i64 %v107, %v119
  %v215 = icmp sgt i64 %v214, 800
  br i1 %v215, label %v41, label %v216
v52:
  %v217 = or i8 %v218, 32
  %v219 = add i8 %v217, -97
  %v220 = icmp ult i8 %v219, 6
  br i1 %v220, label %v221, label %v41
v221:
  %v222 = icmp eq i64 %v214, %v223
  br i1 %v222, label %v224, label %v216
v224:
  %v225 = getelementptr i8, ptr %v35, i64 %v214
  store i8 0, ptr %v225, align 1, !noalias !9
  br i1 %v43, label %v226, label %v227
v226:
  %v228 = tail call float @strtof(i64 %v45, i64 0), !noalias !12
  %v229 = fpext float %v228 to double
  br label %v230
v227:
  %v231 = tail call double @strtod(i64 %v45, i64 0), !noalias !12
  br label %v230
v216:
  %v232 = phi i64 [ %v223, %v221 ], [ 0, %v55 ]
  %v223 = add nuw nsw i64 %v232, 1
  %v233 = add nsw i64 %v232, %v119
  %v234 = icmp slt i64 %v233, 0
  %v235 = select i1 %v234, i64 %v7, i64 0
  %v236 = getelementptr i8, ptr %v6, i64 %v233
  %v237 = getelementptr i8, ptr %v236, i64 %v235
  %v218 = load i8, ptr %v237, align 1, !noalias !9
  %v238 = getelementptr i8, ptr %v35, i64 %v232
  store i8 %v218, ptr %v238, align 1, !noalias !9
  %v239 = icmp samesign ult i64 %v232, 2
  %v240 = add i8 %v218, -48
  %v241 = icmp ult i8 %v240, 10
  %v242 = select i1 %v239, i1 true, i1 %v241
  br i1 %v242, label %v221, label %v52
v199:
  %v243 = add nsw i64 %v155, 1
  %v244 = icmp slt i64 %v243, %v107
  br i1 %v244, label %v245, label %v246
v245:
  %v247 = icmp slt i64 %v155, -1
  %v248 = select i1 %v247, i64 %v7, i64 0
  %v249 = getelementptr i8, ptr %v6, i64 %v243
  %v250 = getelementptr i8, ptr %v249, i64 %v248
  %v251 = load i8, ptr %v250, align 1, !noalias !15
  %v252 = icmp eq i8 %v251, 45
  %v253 = select i1 %v252, i64 -1, i64 1
  switch i8 %v251, label %v246 [
    i8 45, label %v254
    i8 43, label %v254
  ]
v254:
  %v255 = add nsw i64 %v155, 2
  br label %v246
v246:
  %v256 = phi i64 [ %v253, %v254 ], [ %v253, %v245 ], [ 1, %v199 ]
  %v257 = phi i64 [ %v255, %v254 ], [ %v243, %v245 ], [ %v243, %v199 ]
  %v258 = sub i64 %v107, %v257
  %v259 = icmp slt i64 %v258, 1
  br i1 %v259, label %v260, label %v261
v262:
  %v263 = zext nneg i8 %v264 to i64
  %v265 = add i64 %v266, 1
  %v267 = add nsw i64 %v268, -1
  %v269 = mul nsw i64 %v270, 10
  %v271 = add nsw i64 %v269, %v263
  %v272 = tail call i64 @llvm.smin.i64(i64 %v271, i64 1000000000000048)
  %v273 = add nsw i64 %v272, -48
  %v274 = icmp sgt i64 %v268, 1
  br i1 %v274, label %v261, label %v275
v275:
  %v276 = mul nsw i64 %v273, %v256
  br label %v260
v260:
  %v277 = phi i64 [ 0, %v246 ], [ %v276, %v275 ]
  %v278 = icmp slt i64 %v257, %v107
  %v279 = zext i1 %v278 to i8
  %v280 = insertvalue { i8, i64 } undef, i8 %v279, 0
  %v281 = insertvalue { i8, i64 } %v280, i64 %v277, 1
  br label %v53
v261:
  %v270 = phi i64 [ %v273, %v262 ], [ 0, %v246 ]
  %v266 = phi i64 [ %v265, %v262 ], [ %v257, %v246 ]
  %v268 = phi i64 [ %v267, %v262 ], [ %v258, %v246 ]
  %v282 = icmp slt i64 %v266, 0
  %v283 = select i1 %v282, i64 %v7, i64 0
  %v284 = getelementptr i8, ptr %v6, i64 %v266
  %v285 = getelementptr i8, ptr %v284, i64 %v283
  %v264 = load i8, ptr %v285, align 1, !noalias !15
  %v286 = add i8 %v264, -48
  %v287 = icmp ult i8 %v286, 10
  br i1 %v287, label %v262, label %v53
v53:
  %v288 = phi { i8, i64 } [ %v281, %v260 ], [ zeroinitializer, %v261 ]
  %v289 = extractvalue { i8, i64 } %v288, 0
  %v290 = icmp eq i8 %v289, 0
  br i1 %v290, label %v41, label %v54
v54:
  %v291 = extractvalue { i8, i64 } %v288, 1
  %v292 = icmp slt i64 %v155, 0
  %v293 = select i1 %v292, i64 %v7, i64 0
  %v294 = getelementptr i8, ptr %v6, i64 %v155
  %v295 = getelementptr i8, ptr %v294, i64 %v293
  %v296 = load i8, ptr %v295, align 1, !noalias !3
  %v297 = and i8 %v296, -33
  %v298 = icmp eq i8 %v297, 69
  br i1 %v298, label %v192, label %v41
v192:
  %v299 = phi i64 [ %v291, %v54 ], [ 0, %v162 ]
  %v300 = add nsw i64 %v299, %v157
  %v301 = sub i64 0, %v300
  %v302 = tail call i64 @llvm.abs.i64(i64 %v300, i1 false)
  %v303 = icmp slt i64 %v302, 64
  br i1 %v303, label %v304, label %v305
v304:
  %v306 = icmp sgt i64 %v300, 0
  br i1 %v306, label %v307, label %v308
v307:
  %v309 = getelementptr double, ptr @.const.array.data.2, i64 %v300
  %v310 = load double, ptr %v309, align 8, !noalias !3
  %v311 = sitofp i64 %v156 to double
  %v312 = fmul double %v310, %v311
  br label %v313
v308:
  %v314 = icmp slt i64 %v301, 0
  %v315 = sub i64 64, %v300
  %v316 = select i1 %v314, i64 %v315, i64 %v301
  %v317 = getelementptr double, ptr @.const.array.data.2, i64 %v316
  %v318 = load double, ptr %v317, align 8, !noalias !3
  %v319 = sitofp i64 %v156 to double
  %v320 = fdiv double %v319, %v318
  br label %v313
v313:
  %v321 = phi double [ %v312, %v307 ], [ %v320, %v308 ]
  br i1 %v43, label %v322, label %v323
v322:
  %v324 = fmul double %v321, 0x3FEFFFFFFFFFFFF0
  %v325 = fptrunc double %v324 to float
  %v326 = fmul double %v321, 0x3FF0000000000008
  %v327 = fptrunc double %v326 to float
  %v328 = fcmp oeq float %v325, %v327
  br i1 %v328, label %v230, label %v305
v323:
  %v329 = icmp slt i64 %v156, 9007199254740993
  %v330 = icmp slt i64 %v302, 23
  %v331 = and i1 %v329, %v330
  br i1 %v331, label %v230, label %v305
v305:
  %v332 = icmp slt i64 %v159, 1
  br i1 %v332, label %v333, label %v334
v333:
  %v335 = icmp slt i64 %v299, 1
  %v336 = select i1 %v335, i8 45, i8 43
  store i8 48, ptr %v35, align 1, !noalias !18
  store i8 101, ptr %v44, align 1, !noalias !18
  br label %v337
v338:
  %v339 = sext i1 %v340 to i64
  %v341 = add i64 %v342, %v339
  switch i64 %v343, label %v344 [
    i64 800, label %v345
    i64 0, label %v346
  ]
v345:
  %v347 = add nsw i64 %v341, 1
  %v348 = icmp ne i8 %v349, 48
  %v350 = or i1 %v351, %v348
  br label %v352
v346:
  %v353 = icmp eq i8 %v349, 48
  br i1 %v353, label %v352, label %v344
v344:
  %v354 = icmp slt i64 %v343, 0
  %v355 = select i1 %v354, i64 %v36, i64 0
  %v356 = getelementptr i8, ptr %v35, i64 %v343
  %v357 = getelementptr i8, ptr %v356, i64 %v355
  store i8 %v349, ptr %v357, align 1, !noalias !18
  %v358 = add i64 %v343, 1
  br label %v352
v359:
  %v360 = select i1 %v361, i8 49, i8 48
  %v362 = icmp slt i64 %v363, 1
  %v364 = select i1 %v362, i8 45, i8 43
  %v365 = icmp slt i64 %v366, 0
  %v367 = select i1 %v365, i64 %v36, i64 0
  %v368 = getelementptr i8, ptr %v35, i64 %v366
  %v369 = getelementptr i8, ptr %v368, i64 %v367
  store i8 %v360, ptr %v369, align 1, !noalias !18
  %v370 = icmp slt i64 %v366, -1
  %v371 = select i1 %v370, i64 %v36, i64 0
  %v372 = getelementptr i8, ptr %v368, i64 1
  %v373 = getelementptr i8, ptr %v372, i64 %v371
  store i8 101, ptr %v373, align 1, !noalias !18
  %v374 = icmp slt i64 %v366, -2
  %v375 = select i1 %v374, i64 %v36, i64 0
  br label %v337
v337:
  %v376 = phi i8 [ %v336, %v333 ], [ %v364, %v359 ]
  %v377 = phi i1 [ %v335, %v333 ], [ %v362, %v359 ]
  %v378 = phi i64 [ 0, %v333 ], [ %v366, %v359 ]
  %v379 = phi i64 [ %v299, %v333 ], [ %v363, %v359 ]
  %v380 = phi ptr [ %v35, %v333 ], [ %v368, %v359 ]
  %v381 = phi i64 [ 0, %v333 ], [ %v375, %v359 ]
  %v382 = getelementptr i8, ptr %v380, i64 2
  %v383 = getelementptr i8, ptr %v382, i64 %v381
  store i8 %v376, ptr %v383, align 1, !noalias !18
  %v384 = add nsw i64 %v379, -1
  %v385 = sub i64 1, %v379
  %v386 = select i1 %v377, i64 %v385, i64 %v384
  %v387 = tail call i64 @llvm.smin.i64(i64 %v386, i64 9999)
  %v388 = add nsw i64 %v378, 6
  br label %v389
v390:
  %v391 = icmp slt i64 %v378, -7
  %v392 = select i1 %v391, i64 %v36, i64 0
  %v393 = getelementptr i8, ptr %v380, i64 7
  %v394 = getelementptr i8, ptr %v393, i64 %v392
  store i8 0, ptr %v394, align 1, !noalias !18
  br i1 %v43, label %v395, label %v396
v395:
  %v397 = tail call float @strtof(i64 %v45, i64 0), !noalias !21
  %v398 = fpext float %v397 to double
  br label %v230
v396:
  %v399 = tail call double @strtod(i64 %v45, i64 0), !noalias !21
  br label %v230
v352:
  %v363 = phi i64 [ %v342, %v334 ], [ %v347, %v345 ], [ %v341, %v344 ], [ %v341, %v346 ]
  %v366 = phi i64 [ %v343, %v334 ], [ 800, %v345 ], [ %v358, %v344 ], [ 0, %v346 ]
  %v361 = phi i1 [ %v351, %v334 ], [ %v350, %v345 ], [ %v351, %v344 ], [ %v351, %v346 ]
  %v400 = phi i1 [ true, %v334 ], [ %v340, %v345 ], [ %v340, %v344 ], [ %v340, %v346 ]
  %v401 = icmp samesign ugt i64 %v402, 1
  br i1 %v401, label %v334, label %v359
v334:
  %v351 = phi i1 [ %v361, %v352 ], [ false, %v305 ]
  %v340 = phi i1 [ %v400, %v352 ], [ false, %v305 ]
  %v343 = phi i64 [ %v366, %v352 ], [ 0, %v305 ]
  %v342 = phi i64 [ %v363, %v352 ], [ %v299, %v305 ]
  %v403 = phi i64 [ %v404, %v352 ], [ %v119, %v305 ]
  %v402 = phi i64 [ %v405, %v352 ], [ %v159, %v305 ]
  %v405 = add nsw i64 %v402, -1
  %v404 = add i64 %v403, 1
  %v406 = icmp slt i64 %v403, 0
  %v407 = select i1 %v406, i64 %v7, i64 0
  %v408 = getelementptr i8, ptr %v6, i64 %v403
  %v409 = getelementptr i8, ptr %v408, i64 %v407
  %v349 = load i8, ptr %v409, align 1, !noalias !18
  %v410 = icmp eq i8 %v349, 46
  br i1 %v410, label %v352, label %v338
v389:
  %v411 = phi i64 [ %v387, %v337 ], [ %v412, %v389 ]
  %v413 = phi i64 [ 0, %v337 ], [ %v414, %v389 ]
  %v414 = add nuw nsw i64 %v413, 1
  %v415 = srem i64 %v411, 10
  %v416 = icmp slt i64 %v415, 0
  %v417 = add nsw i64 %v415, 10
  %v418 = select i1 %v416, i64 %v417, i64 %v415
  %v419 = sub nsw i64 %v388, %v413
  %v420 = icmp slt i64 %v419, 0
  %v421 = select i1 %v420, i64 %v36, i64 0
  %v422 = getelementptr i8, ptr %v35, i64 %v419
  %v423 = getelementptr i8, ptr %v422, i64 %v421
  %v424 = trunc nsw i64 %v418 to i8
  %v425 = add nsw i8 %v424, 48
  store i8 %v425, ptr %v423, align 1, !noalias !18
  %v426 = sdiv i64 %v411, 10
  %v427 = ashr i64 %v415, 63
  %v412 = add nsw i64 %v427, %v426
  %v428 = icmp eq i64 %v414, 4
  br i1 %v428, label %v390, label %v389
v230:
  %v429 = phi double [ %v430, %v189 ], [ %v229, %v226 ], [ %v231, %v227 ], [ %v398, %v395 ], [ %v321, %v322 ], [ %v399, %v396 ], [ %v321, %v323 ]
  %v431 = fneg double %v429
  %v432 = select i1 %v115, double %v431, double %v429
  br label %v81
v81:
  %v433 = phi double [ %v432, %v230 ], [ 0.000000e+00, %v98 ], [ 0.000000e+00, %v85 ], [ 0.000000e+00, %v73 ]
  %v434 = getelementptr double, ptr %v28, i64 %v50
  store double %v433, ptr %v434, align 8
  br label %v48
v48:
  %v435 = icmp eq i64 %v436, %v29
  br i1 %v435, label %v41, label %v46
v46:
  %v50 = phi i64 [ 0, %v42 ], [ %v436, %v48 ]
  %v436 = add nuw nsw i64 %v50, 1
  %v437 = getelementptr i64, ptr %v13, i64 %v50
  %v58 = load i64, ptr %v437, align 8
  %v438 = getelementptr i64, ptr %v20, i64 %v50
  %v59 = load i64, ptr %v438, align 8
  %v439 = icmp eq i64 %v58, %v59
  br i1 %v439, label %v47, label %v56
v189:
  %v440 = icmp eq i64 %v181, 6712937
  %v430 = select i1 %v440, double 0x7FF0000000000000, double 0x7FF8000000000000
  br label %v230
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
