; Written by tools/compile_loops.py, from source with the digest b07918f48f0048dbadc2eb7c64216dffc9d493bd78bb09e87d9e9f6241f68745
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr readonly captures(none) %v13, i64 %v14, i64 %v15, ptr readnone captures(none) %v16, ptr readnone captures(none) %v17, i64 %v18, i64 %v19, ptr readonly captures(none) %v20, i64 %v21, i64 %v22, double %v23, double %v24, i8 %v25, ptr readnone captures(none) %v26, ptr readnone captures(none) %v27, i64 %v28, i64 %v29, ptr writeonly captures(none) %v30, i64 %v31, i64 %v32) local_unnamed_addr #0 {
v33:
  %v34 = icmp eq i8 %v25, 0
  %v35 = icmp slt i64 %v31, 1
  br i1 %v35, label %v36, label %v37
v37:
  %v38 = fmul double %v23, 2.000000e+00
  %v39 = fcmp ogt double %v23, 0.000000e+00
  br label %v40
v41:
  %v42 = fadd double %v43, 1.000000e+00
  %v44 = fcmp olt double %v45, %v42
  %v46 = getelementptr double, ptr %v20, i64 %v47
  %v48 = load double, ptr %v46, align 8
  br i1 %v44, label %v49, label %v50
v49:
  %v51 = fdiv double 1.000000e+00, %v43
  br label %v52
v52:
  %v53 = phi i64 [ 1, %v49 ], [ %v54, %v55 ]
  %v56 = phi double [ %v51, %v49 ], [ %v57, %v55 ]
  %v58 = phi double [ %v51, %v49 ], [ %v59, %v55 ]
  %v60 = icmp eq i64 %v53, 100000
  br i1 %v60, label %v61, label %v55
v55:
  %v54 = add nuw nsw i64 %v53, 1
  %v62 = uitofp nneg i64 %v53 to double
  %v63 = fadd double %v43, %v62
  %v64 = fdiv double 1.000000e+00, %v63
  %v65 = fmul double %v45, %v64
  %v59 = fmul double %v58, %v65
  %v57 = fadd double %v56, %v59
  %v66 = fmul double %v23, %v57
  %v67 = fcmp olt double %v59, %v66
  br i1 %v67, label %v61, label %v52
v61:
  %v68 = phi double [ %v56, %v52 ], [ %v57, %v55 ]
  %v69 = fmul double %v48, %v68
  %v70 = fsub double 1.000000e+00, %v69
  %v71 = select i1 %v34, double %v69, double %v70
  br label %v72
v50:
  %v73 = fadd double %v45, 1.000000e+00
  %v74 = fsub double %v73, %v43
  br label %v75
v75:
  %v76 = phi i64 [ 1, %v50 ], [ %v77, %v78 ]
  %v79 = phi double [ %v74, %v50 ], [ %v80, %v78 ]
  %v81 = phi double [ %v74, %v50 ], [ %v82, %v78 ]
  %v83 = phi double [ 0.000000e+00, %v50 ], [ %v84, %v78 ]
  %v85 = icmp eq i64 %v76, 100000
  br i1 %v85, label %v86, label %v78
v78:
  %v77 = add nuw nsw i64 %v76, 1
  %v87 = uitofp nneg i64 %v76 to double
  %v88 = fsub double %v43, %v87
  %v89 = fmul double %v88, %v87
  %v90 = shl nuw nsw i64 %v76, 1
  %v91 = uitofp nneg i64 %v90 to double
  %v92 = fadd double %v73, %v91
  %v93 = fsub double %v92, %v43
  %v94 = fdiv double 1.000000e+00, %v81
  %v95 = fmul double %v89, %v94
  %v82 = fadd double %v93, %v95
  %v96 = fmul double %v89, %v83
  %v97 = fadd double %v93, %v96
  %v84 = fdiv double 1.000000e+00, %v97
  %v98 = fmul double %v82, %v84
  %v80 = fmul double %v79, %v98
  %v99 = fadd double %v98, -1.000000e+00
  %v100 = tail call double @llvm.fabs.f64(double %v99)
  %v101 = fcmp olt double %v100, %v38
  %v102 = and i1 %v39, %v101
  br i1 %v102, label %v86, label %v75
v86:
  %v103 = phi double [ %v79, %v75 ], [ %v80, %v78 ]
  %v104 = fdiv double 1.000000e+00, %v103
  %v105 = fmul double %v48, %v104
  %v106 = fsub double 1.000000e+00, %v105
  %v107 = select i1 %v34, double %v106, double %v105
  br label %v72
v36:
  store ptr null, ptr %v0, align 8
  ret i32 0
v72:
  %v108 = phi double [ %v107, %v86 ], [ %v71, %v61 ], [ 0x7FF8000000000000, %v40 ]
  %v109 = getelementptr double, ptr %v30, i64 %v47
  store double %v108, ptr %v109, align 8
  %v110 = icmp eq i64 %v111, %v31
  br i1 %v110, label %v36, label %v40
v40:
  %v47 = phi i64 [ 0, %v37 ], [ %v111, %v72 ]
  %v111 = add nuw nsw i64 %v47, 1
  %v112 = getelementptr double, ptr %v6, i64 %v47
  %v43 = load double, ptr %v112, align 8
  %v113 = getelementptr double, ptr %v13, i64 %v47
  %v45 = load double, ptr %v113, align 8
  %v114 = fcmp ult double %v43, 1.000000e-02
  %v115 = fcmp ugt double %v43, %v24
  %v116 = select i1 %v114, i1 true, i1 %v115
  %v117 = tail call i1 @llvm.is.fpclass.f64(double %v45, i32 639)
  %v118 = select i1 %v116, i1 true, i1 %v117
  br i1 %v118, label %v72, label %v41
}
declare double @llvm.fabs.f64(double) #1
declare i1 @llvm.is.fpclass.f64(double, i32 immarg) #2
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
