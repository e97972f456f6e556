; Written by tools/compile_loops.py, from source with the digest 69109406785b1b9b45b2b4e2bcd88facd490fd7f88608bbd9f0848bae89ff179
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, i64 %v9, i64 %v10, i64 %v11, i64 %v12, ptr readnone captures(none) %v13, ptr readnone captures(none) %v14, i64 %v15, i64 %v16, ptr captures(none) %v17, i64 %v18, i64 %v19, i64 %v20, i64 %v21, i64 %v22, i64 %v23, i8 %v24) local_unnamed_addr #0 {
v25:
  %v26 = icmp eq i8 %v24, 0
  %v27 = icmp slt i64 %v7, 1
  br i1 %v27, label %v28, label %v29
v29:
  %v30 = mul i64 %v9, %v8
  %v31 = mul i64 %v20, %v19
  %v32 = icmp slt i64 %v8, 1
  %v33 = icmp slt i64 %v20, 1
  br label %v34
v35:
  %v36 = zext i1 %v37 to i8
  br label %v28
v28:
  %v38 = phi i8 [ 1, %v25 ], [ %v36, %v35 ]
  store i8 %v38, ptr %v0, align 1
  ret i32 0
v34:
  %v39 = phi i1 [ true, %v29 ], [ %v37, %v40 ]
  %v41 = phi i64 [ 0, %v29 ], [ %v42, %v40 ]
  %v42 = add nuw nsw i64 %v41, 1
  %v43 = mul i64 %v30, %v41
  %v44 = getelementptr double, ptr %v6, i64 %v43
  %v45 = mul i64 %v31, %v41
  %v46 = getelementptr double, ptr %v17, i64 %v45
  br i1 %v32, label %v40, label %v47
v48:
  %v49 = icmp eq i64 %v50, %v8
  br i1 %v49, label %v40, label %v47
v51:
  %v52 = icmp eq i64 %v53, 0
  br i1 %v52, label %v54, label %v55
v55:
  %v56 = sub nuw nsw i64 %v8, %v53
  %v57 = select i1 %v26, i64 %v56, i64 0
  %v58 = select i1 %v59, i64 %v19, i64 0
  %v60 = add i64 %v58, %v61
  %v62 = mul i64 %v60, %v20
  %v63 = getelementptr double, ptr %v46, i64 %v62
  br label %v64
v54:
  br i1 %v33, label %v48, label %v65
v65:
  %v66 = select i1 %v59, i64 %v19, i64 0
  %v67 = add i64 %v66, %v61
  %v68 = mul i64 %v67, %v20
  %v69 = getelementptr double, ptr %v46, i64 %v68
  br label %v70
v47:
  %v53 = phi i64 [ %v50, %v48 ], [ 0, %v34 ]
  %v50 = add nuw nsw i64 %v53, 1
  %v71 = xor i64 %v53, -1
  %v72 = add nsw i64 %v8, %v71
  %v61 = select i1 %v26, i64 %v72, i64 %v53
  %v59 = icmp slt i64 %v61, 0
  %v73 = select i1 %v59, i64 %v8, i64 0
  %v74 = add i64 %v73, %v61
  %v75 = select i1 %v59, i64 %v9, i64 0
  %v76 = mul i64 %v74, %v9
  %v77 = getelementptr double, ptr %v44, i64 %v76
  %v78 = getelementptr double, ptr %v77, i64 %v61
  %v79 = getelementptr double, ptr %v78, i64 %v75
  %v80 = load double, ptr %v79, align 8, !noalias !0
  %v81 = fcmp une double %v80, 0.000000e+00
  br i1 %v81, label %v51, label %v40
v64:
  %v82 = phi i64 [ %v53, %v55 ], [ %v83, %v84 ]
  %v85 = phi i64 [ %v57, %v55 ], [ %v86, %v84 ]
  %v83 = add nsw i64 %v82, -1
  %v86 = add i64 %v85, 1
  %v87 = icmp slt i64 %v85, 0
  %v88 = select i1 %v87, i64 %v9, i64 0
  %v89 = getelementptr double, ptr %v77, i64 %v85
  %v90 = getelementptr double, ptr %v89, i64 %v88
  %v91 = load double, ptr %v90, align 8, !noalias !0
  %v92 = select i1 %v87, i64 %v19, i64 0
  %v93 = add i64 %v92, %v85
  %v94 = mul i64 %v93, %v20
  %v95 = getelementptr double, ptr %v46, i64 %v94
  br i1 %v33, label %v84, label %v96
v96:
  %v97 = phi i64 [ %v98, %v96 ], [ 0, %v64 ]
  %v98 = add nuw nsw i64 %v97, 1
  %v99 = getelementptr double, ptr %v63, i64 %v97
  %v100 = load double, ptr %v99, align 8, !noalias !3
  %v101 = getelementptr double, ptr %v95, i64 %v97
  %v102 = load double, ptr %v101, align 8, !noalias !3
  %v103 = fmul double %v91, %v102
  %v104 = fsub double %v100, %v103
  store double %v104, ptr %v99, align 8, !noalias !3
  %v105 = icmp eq i64 %v20, %v98
  br i1 %v105, label %v84, label %v96
v84:
  %v106 = icmp sgt i64 %v82, 1
  br i1 %v106, label %v64, label %v54
v70:
  %v107 = phi i64 [ 0, %v65 ], [ %v108, %v70 ]
  %v108 = add nuw nsw i64 %v107, 1
  %v109 = getelementptr double, ptr %v69, i64 %v107
  %v110 = load double, ptr %v109, align 8, !noalias !0
  %v111 = load double, ptr %v79, align 8, !noalias !0
  %v112 = fdiv double %v110, %v111
  store double %v112, ptr %v109, align 8, !noalias !0
  %v113 = icmp eq i64 %v20, %v108
  br i1 %v113, label %v48, label %v70
v40:
  %v114 = phi i1 [ true, %v34 ], [ %v81, %v47 ], [ %v81, %v48 ]
  %v37 = and i1 %v39, %v114
  %v115 = icmp eq i64 %v42, %v7
  br i1 %v115, label %v35, label %v34
}
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
!0 = !{!1}
!1 = distinct !{!1, !2, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices11_substituteB2v2B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C8readonly7alignedE5ArrayIdLi2E1C7mutable7alignedEb: %v0"}
!2 = distinct !{!2, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices11_substituteB2v2B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi2E1C8readonly7alignedE5ArrayIdLi2E1C7mutable7alignedEb"}
!3 = !{!4, !1}
!4 = distinct !{!4, !5, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices9_subtractB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedEd5ArrayIdLi1E1C7mutable7alignedE: %v0"}
!5 = distinct !{!5, !"_ZN8fuseflow8frontend3ops6linalg14small_matrices9_subtractB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIdLi1E1C7mutable7alignedEd5ArrayIdLi1E1C7mutable7alignedE"}
