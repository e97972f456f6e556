; Written by tools/compile_loops.py, from source with the digest e2618a437cfa0a9d7bb91960213a8478a48ea2d42df159f4121b568e6aa90ad3
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr readonly captures(none) %v13, i64 %v14, i64 %v15, ptr readnone captures(none) %v16, ptr readnone captures(none) %v17, i64 %v18, i64 %v19, ptr readonly captures(none) %v20, i64 %v21, i64 %v22, ptr readnone captures(none) %v23, ptr readnone captures(none) %v24, i64 %v25, i64 %v26, ptr readonly captures(none) %v27, i64 %v28, i64 %v29, double %v30, double %v31, ptr readnone captures(none) %v32, ptr readnone captures(none) %v33, i64 %v34, i64 %v35, ptr writeonly captures(none) %v36, i64 %v37, i64 %v38) local_unnamed_addr #0 {
v39:
  %v40 = icmp slt i64 %v37, 1
  br i1 %v40, label %v41, label %v42
v42:
  %v43 = fmul double %v30, 4.000000e+00
  br label %v44
v45:
  %v46 = fadd double %v47, %v48
  %v49 = fadd double %v46, 2.000000e+00
  %v50 = fmul double %v51, %v49
  %v52 = fadd double %v47, 1.000000e+00
  %v53 = fcmp olt double %v50, %v52
  %v54 = getelementptr double, ptr %v27, i64 %v55
  %v56 = load double, ptr %v54, align 8
  br i1 %v53, label %v57, label %v58
v57:
  %v59 = phi i64 [ %v60, %v61 ], [ 0, %v45 ]
  %v62 = phi double [ %v63, %v61 ], [ %v47, %v45 ]
  %v64 = phi double [ %v65, %v61 ], [ 1.000000e+00, %v45 ]
  %v66 = phi double [ %v67, %v61 ], [ 0.000000e+00, %v45 ]
  %v68 = icmp eq i64 %v59, 100000
  br i1 %v68, label %v69, label %v61
v61:
  %v60 = add nuw nsw i64 %v59, 1
  %v70 = shl nuw nsw i64 %v59, 1
  %v71 = uitofp nneg i64 %v70 to double
  %v72 = fadd double %v47, %v71
  %v73 = uitofp nneg i64 %v59 to double
  %v74 = fadd double %v47, %v73
  %v75 = fneg double %v74
  %v76 = fadd double %v46, %v73
  %v77 = fmul double %v76, %v75
  %v78 = fmul double %v51, %v77
  %v79 = fadd double %v72, 1.000000e+00
  %v80 = fmul double %v72, %v79
  %v81 = fdiv double %v78, %v80
  %v82 = fsub double %v48, %v73
  %v83 = fadd double %v82, -1.000000e+00
  %v84 = uitofp nneg i64 %v60 to double
  %v85 = fmul double %v83, %v84
  %v86 = fmul double %v51, %v85
  %v87 = fadd double %v72, 2.000000e+00
  %v88 = fmul double %v79, %v87
  %v89 = fdiv double %v86, %v88
  %v90 = fdiv double %v81, %v64
  %v91 = fadd double %v90, 1.000000e+00
  %v92 = fmul double %v66, %v81
  %v93 = fadd double %v92, 1.000000e+00
  %v94 = fdiv double 1.000000e+00, %v93
  %v95 = fmul double %v91, %v94
  %v96 = fdiv double %v89, %v91
  %v65 = fadd double %v96, 1.000000e+00
  %v97 = fmul double %v89, %v94
  %v98 = fadd double %v97, 1.000000e+00
  %v67 = fdiv double 1.000000e+00, %v98
  %v99 = fmul double %v95, %v65
  %v100 = fmul double %v99, %v67
  %v63 = fmul double %v62, %v100
  %v101 = fadd double %v95, -1.000000e+00
  %v102 = tail call double @llvm.fabs.f64(double %v101)
  %v103 = fmul double %v65, %v67
  %v104 = fadd double %v103, -1.000000e+00
  %v105 = tail call double @llvm.fabs.f64(double %v104)
  %v106 = fadd double %v102, %v105
  %v107 = fcmp ogt double %v106, %v43
  br i1 %v107, label %v57, label %v69
v69:
  %v108 = phi double [ %v62, %v57 ], [ %v63, %v61 ]
  %v109 = fdiv double 1.000000e+00, %v108
  %v110 = fmul double %v56, %v109
  br label %v111
v58:
  %v112 = fsub double 1.000000e+00, %v51
  br label %v113
v113:
  %v114 = phi i64 [ 0, %v58 ], [ %v115, %v116 ]
  %v117 = phi double [ %v48, %v58 ], [ %v118, %v116 ]
  %v119 = phi double [ 1.000000e+00, %v58 ], [ %v120, %v116 ]
  %v121 = phi double [ 0.000000e+00, %v58 ], [ %v122, %v116 ]
  %v123 = icmp eq i64 %v114, 100000
  br i1 %v123, label %v124, label %v116
v116:
  %v115 = add nuw nsw i64 %v114, 1
  %v125 = shl nuw nsw i64 %v114, 1
  %v126 = uitofp nneg i64 %v125 to double
  %v127 = fadd double %v48, %v126
  %v128 = uitofp nneg i64 %v114 to double
  %v129 = fadd double %v48, %v128
  %v130 = fneg double %v129
  %v131 = fadd double %v46, %v128
  %v132 = fmul double %v131, %v130
  %v133 = fmul double %v112, %v132
  %v134 = fadd double %v127, 1.000000e+00
  %v135 = fmul double %v127, %v134
  %v136 = fdiv double %v133, %v135
  %v137 = fsub double %v47, %v128
  %v138 = fadd double %v137, -1.000000e+00
  %v139 = uitofp nneg i64 %v115 to double
  %v140 = fmul double %v138, %v139
  %v141 = fmul double %v112, %v140
  %v142 = fadd double %v127, 2.000000e+00
  %v143 = fmul double %v134, %v142
  %v144 = fdiv double %v141, %v143
  %v145 = fdiv double %v136, %v119
  %v146 = fadd double %v145, 1.000000e+00
  %v147 = fmul double %v121, %v136
  %v148 = fadd double %v147, 1.000000e+00
  %v149 = fdiv double 1.000000e+00, %v148
  %v150 = fmul double %v146, %v149
  %v151 = fdiv double %v144, %v146
  %v120 = fadd double %v151, 1.000000e+00
  %v152 = fmul double %v144, %v149
  %v153 = fadd double %v152, 1.000000e+00
  %v122 = fdiv double 1.000000e+00, %v153
  %v154 = fmul double %v150, %v120
  %v155 = fmul double %v154, %v122
  %v118 = fmul double %v117, %v155
  %v156 = fadd double %v150, -1.000000e+00
  %v157 = tail call double @llvm.fabs.f64(double %v156)
  %v158 = fmul double %v120, %v122
  %v159 = fadd double %v158, -1.000000e+00
  %v160 = tail call double @llvm.fabs.f64(double %v159)
  %v161 = fadd double %v157, %v160
  %v162 = fcmp ogt double %v161, %v43
  br i1 %v162, label %v113, label %v124
v124:
  %v163 = phi double [ %v117, %v113 ], [ %v118, %v116 ]
  %v164 = fdiv double 1.000000e+00, %v163
  %v165 = fmul double %v56, %v164
  %v166 = fsub double 1.000000e+00, %v165
  br label %v111
v41:
  store ptr null, ptr %v0, align 8
  ret i32 0
v111:
  %v167 = phi double [ %v166, %v124 ], [ %v110, %v69 ], [ 0x7FF8000000000000, %v44 ]
  %v168 = getelementptr double, ptr %v36, i64 %v55
  store double %v167, ptr %v168, align 8
  %v169 = icmp eq i64 %v170, %v37
  br i1 %v169, label %v41, label %v44
v44:
  %v55 = phi i64 [ 0, %v42 ], [ %v170, %v111 ]
  %v170 = add nuw nsw i64 %v55, 1
  %v171 = getelementptr double, ptr %v6, i64 %v55
  %v47 = load double, ptr %v171, align 8
  %v172 = getelementptr double, ptr %v13, i64 %v55
  %v48 = load double, ptr %v172, align 8
  %v173 = getelementptr double, ptr %v20, i64 %v55
  %v51 = load double, ptr %v173, align 8
  %v174 = fcmp oge double %v47, 1.000000e-02
  %v175 = fcmp ole double %v47, %v31
  %v176 = select i1 %v174, i1 %v175, i1 false
  %v177 = fcmp oge double %v48, 1.000000e-02
  %v178 = select i1 %v176, i1 %v177, i1 false
  %v179 = fcmp ole double %v48, %v31
  %v180 = select i1 %v178, i1 %v179, i1 false
  %v181 = fcmp ogt double %v51, 0.000000e+00
  %v182 = fcmp olt double %v51, 1.000000e+00
  %v183 = and i1 %v181, %v182
  %v184 = select i1 %v180, i1 %v183, i1 false
  br i1 %v184, label %v45, label %v111
}
declare double @llvm.fabs.f64(double) #1
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
