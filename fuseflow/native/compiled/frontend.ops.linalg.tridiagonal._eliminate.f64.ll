; Written by tools/compile_loops.py, from source with the digest 2779d35d1747371f57b2c7eff25ea59b827621e6b917f1cf8794baad52c89ccc
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr captures(none) %v6, i64 %v7, i64 %v8, i64 %v9, i64 %v10, i64 %v11, i64 %v12, ptr readnone captures(none) %v13, ptr readnone captures(none) %v14, i64 %v15, i64 %v16, ptr captures(none) %v17, i64 %v18, i64 %v19, i64 %v20, i64 %v21, i64 %v22, i64 %v23) local_unnamed_addr #0 {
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
  %v51 = getelementptr double, ptr %v52, i64 %v47
  %v53 = load double, ptr %v51, align 8
  %v54 = getelementptr double, ptr %v55, i64 %v56
  %v57 = load double, ptr %v54, align 8
  store double %v58, ptr %v59, align 8
  store double %v53, ptr %v54, align 8
  store double %v57, ptr %v51, align 8
  %v60 = getelementptr double, ptr %v55, i64 %v47
  %v61 = load double, ptr %v60, align 8
  %v62 = getelementptr double, ptr %v63, i64 %v56
  store double %v61, ptr %v62, align 8
  store double 0.000000e+00, ptr %v60, align 8
  br i1 %v35, label %v64, label %v65
v65:
  %v66 = mul i64 %v47, %v20
  %v67 = getelementptr double, ptr %v68, i64 %v66
  %v69 = mul i64 %v56, %v20
  %v70 = getelementptr double, ptr %v68, i64 %v69
  br label %v71
v72:
  %v73 = load double, ptr %v60, align 8
  %v74 = load double, ptr %v62, align 8
  br label %v64
v64:
  %v75 = phi double [ %v74, %v72 ], [ %v61, %v50 ]
  %v76 = phi double [ %v73, %v72 ], [ 0.000000e+00, %v50 ]
  %v77 = load double, ptr %v59, align 8
  %v78 = fdiv double %v79, %v77
  %v80 = fmul double %v78, %v75
  %v81 = fsub double %v76, %v80
  store double %v81, ptr %v60, align 8
  br label %v82
v83:
  %v84 = fcmp oeq double %v79, 0.000000e+00
  br i1 %v84, label %v26, label %v85
v26:
  %v86 = phi i8 [ 0, %v83 ], [ 1, %v24 ], [ 1, %v42 ], [ 0, %v87 ]
  store i8 %v86, ptr %v0, align 1
  ret i32 0
v85:
  %v88 = getelementptr double, ptr %v63, i64 %v56
  store double 0.000000e+00, ptr %v88, align 8
  br label %v82
v82:
  %v89 = phi double [ %v79, %v64 ], [ %v58, %v85 ]
  %v90 = load double, ptr %v59, align 8
  %v91 = fdiv double %v89, %v90
  %v92 = getelementptr double, ptr %v52, i64 %v47
  %v93 = load double, ptr %v92, align 8
  %v94 = getelementptr double, ptr %v55, i64 %v56
  %v95 = load double, ptr %v94, align 8
  %v96 = fmul double %v91, %v95
  %v97 = fsub double %v93, %v96
  store double %v97, ptr %v92, align 8
  br i1 %v35, label %v45, label %v98
v98:
  %v99 = mul i64 %v47, %v20
  %v100 = getelementptr double, ptr %v68, i64 %v99
  %v101 = mul i64 %v56, %v20
  %v102 = getelementptr double, ptr %v68, i64 %v101
  br label %v103
v48:
  br i1 %v36, label %v42, label %v87
v87:
  %v104 = getelementptr double, ptr %v52, i64 %v31
  %v105 = getelementptr double, ptr %v104, i64 %v38
  %v106 = load double, ptr %v105, align 8
  %v107 = fcmp oeq double %v106, 0.000000e+00
  br i1 %v107, label %v26, label %v108
v108:
  br i1 %v40, label %v42, label %v109
v110:
  %v111 = icmp sgt i64 %v112, 1
  br i1 %v111, label %v109, label %v42
v113:
  %v114 = load double, ptr %v115, align 8
  %v116 = getelementptr double, ptr %v117, i64 %v118
  %v119 = load double, ptr %v116, align 8
  %v120 = fmul double %v114, %v119
  %v121 = fsub double %v122, %v120
  br label %v123
v123:
  %v124 = phi double [ %v121, %v113 ], [ %v122, %v125 ]
  br i1 %v126, label %v127, label %v128
v127:
  %v129 = load double, ptr %v130, align 8
  %v131 = getelementptr double, ptr %v132, i64 %v118
  %v133 = load double, ptr %v131, align 8
  %v134 = fmul double %v129, %v133
  %v135 = fsub double %v124, %v134
  br label %v128
v128:
  %v136 = phi double [ %v135, %v127 ], [ %v124, %v123 ]
  %v137 = load double, ptr %v138, align 8
  %v139 = fdiv double %v136, %v137
  store double %v139, ptr %v140, align 8
  %v141 = icmp eq i64 %v20, %v142
  br i1 %v141, label %v110, label %v125
v41:
  %v143 = phi i64 [ 0, %v27 ], [ %v44, %v42 ]
  %v44 = add nuw nsw i64 %v143, 1
  %v144 = mul i64 %v28, %v143
  %v55 = getelementptr double, ptr %v6, i64 %v144
  %v52 = getelementptr double, ptr %v55, i64 %v9
  %v63 = getelementptr i8, ptr %v55, i64 %v29
  %v145 = mul i64 %v30, %v143
  %v68 = getelementptr double, ptr %v17, i64 %v145
  br i1 %v34, label %v49, label %v48
v49:
  %v56 = phi i64 [ %v47, %v45 ], [ 0, %v41 ]
  %v47 = add nuw nsw i64 %v56, 1
  %v146 = getelementptr double, ptr %v63, i64 %v47
  %v58 = load double, ptr %v146, align 8
  %v147 = tail call double @llvm.fabs.f64(double %v58)
  %v59 = getelementptr double, ptr %v52, i64 %v56
  %v79 = load double, ptr %v59, align 8
  %v148 = tail call double @llvm.fabs.f64(double %v79)
  %v149 = fcmp ogt double %v147, %v148
  br i1 %v149, label %v50, label %v83
v71:
  %v150 = phi i64 [ 0, %v65 ], [ %v151, %v71 ]
  %v151 = add nuw nsw i64 %v150, 1
  %v152 = getelementptr double, ptr %v67, i64 %v150
  %v153 = load double, ptr %v152, align 8
  %v154 = getelementptr double, ptr %v70, i64 %v150
  %v155 = load double, ptr %v154, align 8
  store double %v153, ptr %v154, align 8
  store double %v155, ptr %v152, align 8
  %v156 = icmp eq i64 %v20, %v151
  br i1 %v156, label %v72, label %v71
v103:
  %v157 = phi i64 [ 0, %v98 ], [ %v158, %v103 ]
  %v158 = add nuw nsw i64 %v157, 1
  %v159 = getelementptr double, ptr %v100, i64 %v157
  %v160 = load double, ptr %v159, align 8
  %v161 = getelementptr double, ptr %v102, i64 %v157
  %v162 = load double, ptr %v161, align 8
  %v163 = fmul double %v91, %v162
  %v164 = fsub double %v160, %v163
  store double %v164, ptr %v159, align 8
  %v165 = icmp eq i64 %v20, %v158
  br i1 %v165, label %v45, label %v103
v109:
  %v112 = phi i64 [ %v166, %v110 ], [ %v39, %v108 ]
  %v167 = phi i64 [ %v168, %v110 ], [ %v31, %v108 ]
  %v166 = add nsw i64 %v112, -1
  %v168 = add i64 %v167, -1
  br i1 %v35, label %v110, label %v169
v169:
  %v170 = icmp slt i64 %v167, 0
  %v171 = select i1 %v170, i64 %v19, i64 0
  %v172 = add i64 %v171, %v167
  %v173 = mul i64 %v172, %v20
  %v174 = getelementptr double, ptr %v68, i64 %v173
  %v175 = add nsw i64 %v167, 2
  %v176 = icmp slt i64 %v175, %v19
  %v177 = select i1 %v170, i64 %v9, i64 0
  %v178 = getelementptr double, ptr %v63, i64 %v167
  %v115 = getelementptr double, ptr %v178, i64 %v177
  %v179 = icmp slt i64 %v167, -2
  %v180 = select i1 %v179, i64 %v19, i64 0
  %v181 = add i64 %v180, %v175
  %v182 = mul i64 %v181, %v20
  %v117 = getelementptr double, ptr %v68, i64 %v182
  %v183 = add nsw i64 %v167, 1
  %v126 = icmp slt i64 %v183, %v19
  %v184 = getelementptr double, ptr %v55, i64 %v167
  %v130 = getelementptr double, ptr %v184, i64 %v177
  %v185 = icmp slt i64 %v167, -1
  %v186 = select i1 %v185, i64 %v19, i64 0
  %v187 = add i64 %v186, %v183
  %v188 = mul i64 %v187, %v20
  %v132 = getelementptr double, ptr %v68, i64 %v188
  %v189 = getelementptr double, ptr %v52, i64 %v167
  %v138 = getelementptr double, ptr %v189, i64 %v177
  br label %v125
v125:
  %v118 = phi i64 [ 0, %v169 ], [ %v142, %v128 ]
  %v142 = add nuw nsw i64 %v118, 1
  %v140 = getelementptr double, ptr %v174, i64 %v118
  %v122 = load double, ptr %v140, align 8
  br i1 %v176, label %v113, label %v123
}
declare double @llvm.fabs.f64(double) #1
declare i64 @llvm.smax.i64(i64, i64) #2
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
