; Written by tools/compile_loops.py, from source with the digest 422c6152b8360dba2241b0f603105d1d8e8bf960065b206e944e469bee13bcc5
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr captures(none) %v6, i64 %v7, i64 %v8, i64 %v9, i64 %v10, i64 %v11, i64 %v12) local_unnamed_addr #0 {
v13:
  %v14 = icmp slt i64 %v7, 1
  br i1 %v14, label %v15, label %v16
v16:
  %v17 = mul i64 %v9, %v8
  %v18 = icmp slt i64 %v8, 1
  br label %v19
v20:
  %v21 = icmp eq i64 %v22, %v7
  br i1 %v21, label %v15, label %v19
v23:
  %v24 = icmp eq i64 %v8, %v25
  br i1 %v24, label %v20, label %v26
v15:
  %v27 = phi i8 [ 1, %v13 ], [ 0, %v26 ], [ 1, %v20 ]
  store i8 %v27, ptr %v0, align 1
  ret i32 0
v28:
  %v29 = tail call double @sqrt(double %v30)
  %v31 = sub nsw i64 %v8, %v25
  %v32 = tail call i64 @llvm.smax.i64(i64 %v31, i64 0)
  %v33 = getelementptr double, ptr %v34, i64 %v35
  %v36 = icmp slt i64 %v31, 1
  br i1 %v36, label %v37, label %v38
v37:
  store double %v29, ptr %v39, align 8
  br label %v23
v40:
  store double %v29, ptr %v39, align 8
  br label %v41
v19:
  %v42 = phi i64 [ 0, %v16 ], [ %v22, %v20 ]
  %v22 = add nuw nsw i64 %v42, 1
  %v43 = mul i64 %v17, %v42
  %v34 = getelementptr double, ptr %v6, i64 %v43
  br i1 %v18, label %v20, label %v26
v26:
  %v35 = phi i64 [ %v25, %v23 ], [ 0, %v19 ]
  %v25 = add nuw nsw i64 %v35, 1
  %v44 = mul i64 %v35, %v9
  %v45 = getelementptr double, ptr %v34, i64 %v44
  %v39 = getelementptr double, ptr %v45, i64 %v35
  %v30 = load double, ptr %v39, align 8
  %v46 = fcmp ugt double %v30, 0.000000e+00
  br i1 %v46, label %v28, label %v15
v38:
  %v47 = phi i64 [ %v48, %v38 ], [ %v32, %v28 ]
  %v49 = phi i64 [ %v50, %v38 ], [ %v25, %v28 ]
  %v48 = add nsw i64 %v47, -1
  %v50 = add nuw i64 %v49, 1
  %v51 = icmp slt i64 %v49, 0
  %v52 = select i1 %v51, i64 %v9, i64 0
  %v53 = getelementptr double, ptr %v45, i64 %v49
  %v54 = getelementptr double, ptr %v53, i64 %v52
  %v55 = load double, ptr %v54, align 8
  %v56 = fdiv double %v55, %v29
  store double %v56, ptr %v54, align 8
  %v57 = select i1 %v51, i64 %v8, i64 0
  %v58 = add i64 %v57, %v49
  %v59 = mul i64 %v58, %v9
  %v60 = getelementptr double, ptr %v33, i64 %v59
  store double 0.000000e+00, ptr %v60, align 8
  %v61 = icmp samesign ugt i64 %v47, 1
  br i1 %v61, label %v38, label %v40
v41:
  %v62 = phi i64 [ %v63, %v64 ], [ %v32, %v40 ]
  %v65 = phi i64 [ %v66, %v64 ], [ %v25, %v40 ]
  %v63 = add nsw i64 %v62, -1
  %v66 = add nuw i64 %v65, 1
  %v67 = icmp slt i64 %v65, 0
  %v68 = select i1 %v67, i64 %v8, i64 0
  %v69 = add i64 %v68, %v65
  %v70 = select i1 %v67, i64 %v9, i64 0
  %v71 = add i64 %v70, %v65
  %v72 = icmp slt i64 %v71, 0
  br i1 %v72, label %v73, label %v74, !prof !0
v73:
  br label %v74
v74:
  %v75 = phi i64 [ 0, %v73 ], [ %v71, %v41 ]
  %v76 = icmp slt i64 %v71, %v9
  br i1 %v76, label %v77, label %v78, !prof !1
v78:
  br label %v77
v77:
  %v79 = phi i64 [ %v9, %v78 ], [ %v75, %v74 ]
  %v80 = sub i64 %v9, %v79
  %v81 = mul i64 %v69, %v9
  %v82 = getelementptr double, ptr %v34, i64 %v81
  %v83 = getelementptr double, ptr %v82, i64 %v79
  %v84 = getelementptr double, ptr %v45, i64 %v71
  %v85 = load double, ptr %v84, align 8
  br i1 %v72, label %v86, label %v87, !prof !0
v86:
  br label %v87
v87:
  %v88 = phi i64 [ 0, %v86 ], [ %v71, %v77 ]
  br i1 %v76, label %v89, label %v90, !prof !1
v90:
  br label %v89
v89:
  %v91 = phi i64 [ %v9, %v90 ], [ %v88, %v87 ]
  %v92 = getelementptr double, ptr %v45, i64 %v91
  %v93 = icmp slt i64 %v80, 1
  br i1 %v93, label %v64, label %v94
v94:
  %v95 = phi i64 [ %v96, %v94 ], [ 0, %v89 ]
  %v96 = add nuw nsw i64 %v95, 1
  %v97 = getelementptr double, ptr %v83, i64 %v95
  %v98 = load double, ptr %v97, align 8, !noalias !2
  %v99 = getelementptr double, ptr %v92, i64 %v95
  %v100 = load double, ptr %v99, align 8, !noalias !2
  %v101 = fmul double %v85, %v100
  %v102 = fsub double %v98, %v101
  store double %v102, ptr %v97, align 8, !noalias !2
  %v103 = icmp eq i64 %v80, %v96
  br i1 %v103, label %v64, label %v94
v64:
  %v104 = icmp samesign ugt i64 %v62, 1
  br i1 %v104, label %v41, label %v23
}
declare double @sqrt(double) local_unnamed_addr #1
declare i64 @llvm.smax.i64(i64, i64) #2
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
!0 = !{!"branch_weights", i32 1, i32 99}
!1 = !{!"branch_weights", i32 99, i32 1}
!2 = !{!3}
!3 = distinct !{!3, !4, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices9_subtractB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedEd5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!4 = distinct !{!4, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices9_subtractB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedEd5ArrayIdLi1E1C7mutable7alignedE"}
