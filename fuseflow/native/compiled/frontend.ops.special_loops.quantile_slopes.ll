; Written by tools/compile_loops.py, from source with the digest 8164f3a556da8253398f06ea42c3ed23c1effeb17b2ffc2fdd2fdf2f1388f167
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr readonly captures(none) %v13, i64 %v14, i64 %v15, ptr readnone captures(none) %v16, ptr readnone captures(none) %v17, i64 %v18, i64 %v19, ptr readonly captures(none) %v20, i64 %v21, i64 %v22, double %v23, ptr readnone captures(none) %v24, ptr readnone captures(none) %v25, i64 %v26, i64 %v27, ptr writeonly captures(none) %v28, i64 %v29, i64 %v30) local_unnamed_addr #0 {
v31:
  %v32 = icmp slt i64 %v29, 1
  br i1 %v32, label %v33, label %v34
v34:
  %v35 = fmul double %v23, 2.000000e+00
  br label %v36
v37:
  %v38 = fcmp oeq double %v39, 0.000000e+00
  %v40 = select i1 %v38, double 0.000000e+00, double 0x7FF8000000000000
  br label %v41
v42:
  %v43 = fcmp ogt double %v44, 1.000000e+07
  br i1 %v43, label %v45, label %v46
v45:
  %v47 = fcmp oeq double %v39, %v44
  br i1 %v47, label %v48, label %v49
v49:
  %v50 = fsub double %v39, %v44
  %v51 = fdiv double %v50, %v44
  %v52 = tail call double @log1p(double %v51)
  %v53 = fmul double %v39, %v52
  %v54 = fdiv double %v53, %v50
  br label %v48
v48:
  %v55 = phi double [ %v54, %v49 ], [ 1.000000e+00, %v45 ]
  %v56 = fmul double %v44, 6.000000e+00
  %v57 = fdiv double 1.000000e+00, %v56
  %v58 = fadd double %v57, %v55
  br label %v41
v46:
  %v59 = fadd double %v44, 1.000000e+00
  %v60 = fcmp olt double %v39, %v59
  br i1 %v60, label %v61, label %v62
v61:
  %v63 = fdiv double 1.000000e+00, %v44
  %v64 = fneg double %v63
  %v65 = fmul double %v63, %v64
  br label %v66
v66:
  %v67 = phi i64 [ 1, %v61 ], [ %v68, %v69 ]
  %v70 = phi double [ %v65, %v61 ], [ %v71, %v69 ]
  %v72 = phi double [ %v63, %v61 ], [ %v73, %v69 ]
  %v74 = phi double [ %v63, %v61 ], [ %v75, %v69 ]
  %v76 = phi double [ %v63, %v61 ], [ %v77, %v69 ]
  %v78 = icmp eq i64 %v67, 100000
  br i1 %v78, label %v79, label %v69
v69:
  %v68 = add nuw nsw i64 %v67, 1
  %v80 = uitofp nneg i64 %v67 to double
  %v81 = fadd double %v44, %v80
  %v82 = fdiv double 1.000000e+00, %v81
  %v83 = fmul double %v39, %v82
  %v77 = fmul double %v83, %v76
  %v73 = fadd double %v72, %v82
  %v75 = fadd double %v74, %v77
  %v84 = fmul double %v73, %v77
  %v71 = fsub double %v70, %v84
  %v85 = fmul double %v23, %v75
  %v86 = fcmp olt double %v77, %v85
  br i1 %v86, label %v79, label %v66
v79:
  %v87 = phi double [ %v74, %v66 ], [ %v75, %v69 ]
  %v88 = phi double [ %v70, %v66 ], [ %v71, %v69 ]
  %v89 = fneg double %v39
  %v90 = getelementptr double, ptr %v20, i64 %v91
  %v92 = load double, ptr %v90, align 8
  %v93 = fmul double %v87, %v92
  %v94 = fadd double %v88, %v93
  %v95 = fmul double %v94, %v89
  br label %v41
v62:
  %v96 = fadd double %v39, 1.000000e+00
  %v97 = fsub double %v96, %v44
  %v98 = fdiv double -1.000000e+00, %v97
  br label %v99
v99:
  %v100 = phi i64 [ 1, %v62 ], [ %v101, %v102 ]
  %v103 = phi double [ %v97, %v62 ], [ %v104, %v102 ]
  %v105 = phi double [ %v97, %v62 ], [ %v106, %v102 ]
  %v107 = phi double [ %v98, %v62 ], [ %v108, %v102 ]
  %v109 = phi double [ %v98, %v62 ], [ %v110, %v102 ]
  %v111 = phi double [ 0.000000e+00, %v62 ], [ %v112, %v102 ]
  %v113 = phi double [ 0.000000e+00, %v62 ], [ %v114, %v102 ]
  %v115 = icmp eq i64 %v100, 100000
  br i1 %v115, label %v116, label %v102
v102:
  %v101 = add nuw nsw i64 %v100, 1
  %v117 = uitofp nneg i64 %v100 to double
  %v118 = fsub double %v44, %v117
  %v119 = fmul double %v118, %v117
  %v120 = shl nuw nsw i64 %v100, 1
  %v121 = uitofp nneg i64 %v120 to double
  %v122 = fadd double %v96, %v121
  %v123 = fsub double %v122, %v44
  %v124 = fdiv double 1.000000e+00, %v105
  %v125 = fmul double %v119, %v124
  %v106 = fadd double %v123, %v125
  %v126 = fmul double %v119, %v111
  %v127 = fadd double %v123, %v126
  %v112 = fdiv double 1.000000e+00, %v127
  %v128 = fmul double %v106, %v112
  %v104 = fmul double %v103, %v128
  %v129 = fmul double %v119, %v109
  %v130 = fsub double %v117, %v129
  %v131 = fmul double %v124, %v130
  %v132 = fadd double %v131, -1.000000e+00
  %v110 = fdiv double %v132, %v106
  %v133 = fmul double %v119, %v113
  %v134 = fadd double %v133, %v117
  %v135 = fmul double %v111, %v134
  %v136 = fsub double 1.000000e+00, %v135
  %v114 = fmul double %v112, %v136
  %v137 = fadd double %v110, %v114
  %v108 = fadd double %v107, %v137
  %v138 = fadd double %v128, -1.000000e+00
  %v139 = tail call double @llvm.fabs.f64(double %v138)
  %v140 = fcmp olt double %v139, %v35
  %v141 = tail call double @llvm.fabs.f64(double %v137)
  %v142 = fcmp olt double %v141, %v23
  %v143 = select i1 %v140, i1 %v142, i1 false
  br i1 %v143, label %v116, label %v99
v116:
  %v144 = phi double [ %v103, %v99 ], [ %v104, %v102 ]
  %v145 = phi double [ %v107, %v99 ], [ %v108, %v102 ]
  %v146 = fdiv double 1.000000e+00, %v144
  %v147 = getelementptr double, ptr %v20, i64 %v91
  %v148 = load double, ptr %v147, align 8
  %v149 = fmul double %v146, %v148
  %v150 = fdiv double %v145, %v144
  %v151 = fsub double %v149, %v150
  %v152 = fmul double %v39, %v151
  br label %v41
v33:
  store ptr null, ptr %v0, align 8
  ret i32 0
v41:
  %v153 = phi double [ %v152, %v116 ], [ %v95, %v79 ], [ %v58, %v48 ], [ %v40, %v37 ]
  %v154 = getelementptr double, ptr %v28, i64 %v91
  store double %v153, ptr %v154, align 8
  %v155 = icmp eq i64 %v156, %v29
  br i1 %v155, label %v33, label %v36
v36:
  %v91 = phi i64 [ 0, %v34 ], [ %v156, %v41 ]
  %v156 = add nuw nsw i64 %v91, 1
  %v157 = getelementptr double, ptr %v6, i64 %v91
  %v44 = load double, ptr %v157, align 8
  %v158 = getelementptr double, ptr %v13, i64 %v91
  %v39 = load double, ptr %v158, align 8
  %v159 = tail call i1 @llvm.is.fpclass.f64(double %v44, i32 639)
  %v160 = tail call i1 @llvm.is.fpclass.f64(double %v39, i32 639)
  %v161 = select i1 %v159, i1 true, i1 %v160
  br i1 %v161, label %v37, label %v42
}
declare double @log1p(double) local_unnamed_addr #1
declare double @llvm.fabs.f64(double) #2
declare i1 @llvm.is.fpclass.f64(double, i32 immarg) #3
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #2 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
