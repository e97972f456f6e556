; Written by tools/compile_loops.py, from source with the digest 6530fe7f0c605119398c1f9b08e38b04c01afcb81cb4ace7fc9db71dc35c7074
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, i64 %v9, ptr readnone captures(none) %v10, ptr readnone captures(none) %v11, i64 %v12, i64 %v13, ptr captures(none) %v14, i64 %v15, i64 %v16, ptr readnone captures(none) %v17, ptr readnone captures(none) %v18, i64 %v19, i64 %v20, ptr captures(none) %v21, i64 %v22, i64 %v23, ptr readnone captures(none) %v24, ptr readnone captures(none) %v25, i64 %v26, i64 %v27, ptr captures(none) %v28, i64 %v29, i64 %v30, ptr readnone captures(none) %v31, ptr readnone captures(none) %v32, i64 %v33, i64 %v34, ptr writeonly captures(none) %v35, i64 %v36, i64 %v37) local_unnamed_addr #0 {
v38:
  %v39 = icmp slt i64 %v36, 1
  br i1 %v39, label %v40, label %v41
v41:
  %v42 = icmp sgt i64 %v9, 0
  %v43 = add nsw i64 %v15, -1
  %v44 = add i64 %v9, -1
  br label %v45
v46:
  %v47 = phi ptr [ %v48, %v49 ], [ %v50, %v51 ]
  %v52 = phi i64 [ %v53, %v49 ], [ %v54, %v51 ]
  br i1 %v42, label %v55, label %v56
v55:
  %v57 = getelementptr i64, ptr %v6, i64 %v58
  br label %v59
v56:
  %v60 = load i64, ptr %v28, align 8
  store i64 %v60, ptr %v47, align 8
  %v61 = add nsw i64 %v60, 1
  store i64 %v61, ptr %v28, align 8
  %v62 = getelementptr i32, ptr %v14, i64 %v52
  %v63 = trunc i64 %v61 to i32
  store i32 %v63, ptr %v62, align 4
  br label %v64
v64:
  %v65 = icmp eq i64 %v66, %v36
  br i1 %v65, label %v40, label %v45
v40:
  store ptr null, ptr %v0, align 8
  ret i32 0
v45:
  %v67 = phi i64 [ 0, %v41 ], [ %v66, %v64 ]
  %v66 = add nuw nsw i64 %v67, 1
  %v58 = mul nsw i64 %v67, %v9
  br i1 %v42, label %v68, label %v69
v68:
  %v70 = getelementptr i64, ptr %v6, i64 %v58
  br label %v71
v72:
  %v73 = mul i64 %v74, -7046029254386353131
  %v75 = lshr i64 %v73, 32
  %v76 = and i64 %v75, %v43
  br label %v69
v71:
  %v77 = phi i64 [ 0, %v68 ], [ %v74, %v71 ]
  %v78 = phi i64 [ 0, %v68 ], [ %v79, %v71 ]
  %v79 = add nuw nsw i64 %v78, 1
  %v80 = getelementptr i64, ptr %v70, i64 %v78
  %v81 = load i64, ptr %v80, align 8, !noalias !0
  %v82 = xor i64 %v81, %v77
  %v83 = mul i64 %v82, -7046029254386353131
  %v84 = lshr i64 %v83, 32
  %v74 = xor i64 %v84, %v83
  %v85 = icmp eq i64 %v79, %v9
  br i1 %v85, label %v72, label %v71
v69:
  %v86 = phi i64 [ 0, %v45 ], [ %v76, %v72 ]
  %v87 = getelementptr i32, ptr %v14, i64 %v86
  %v88 = load i32, ptr %v87, align 4, !noalias !5
  %v89 = icmp eq i32 %v88, 0
  br i1 %v89, label %v49, label %v90
v90:
  %v91 = getelementptr i64, ptr %v6, i64 %v58
  br label %v92
v92:
  %v93 = phi i32 [ %v94, %v95 ], [ %v88, %v90 ]
  %v54 = phi i64 [ %v96, %v95 ], [ %v86, %v90 ]
  %v97 = sext i32 %v93 to i64
  %v98 = add nsw i64 %v97, -1
  br i1 %v42, label %v99, label %v100
v99:
  %v101 = mul nsw i64 %v98, %v9
  %v102 = getelementptr i64, ptr %v21, i64 %v101
  %v103 = load i64, ptr %v102, align 8, !noalias !5
  %v104 = load i64, ptr %v91, align 8, !noalias !5
  %v105 = icmp eq i64 %v103, %v104
  br i1 %v105, label %v106, label %v100
v106:
  %v107 = phi i64 [ %v108, %v109 ], [ 0, %v99 ]
  %v110 = icmp eq i64 %v107, %v44
  br i1 %v110, label %v51, label %v109
v109:
  %v108 = add nuw nsw i64 %v107, 1
  %v111 = getelementptr i64, ptr %v102, i64 %v108
  %v112 = load i64, ptr %v111, align 8, !noalias !5
  %v113 = getelementptr i64, ptr %v91, i64 %v108
  %v114 = load i64, ptr %v113, align 8, !noalias !5
  %v115 = icmp eq i64 %v112, %v114
  br i1 %v115, label %v106, label %v100
v100:
  %v116 = phi i64 [ 0, %v99 ], [ 0, %v92 ], [ %v108, %v109 ]
  %v117 = icmp eq i64 %v116, %v9
  br i1 %v117, label %v51, label %v95
v95:
  %v118 = add i64 %v54, 1
  %v96 = and i64 %v118, %v43
  %v119 = getelementptr i32, ptr %v14, i64 %v96
  %v94 = load i32, ptr %v119, align 4, !noalias !5
  %v120 = icmp eq i32 %v94, 0
  br i1 %v120, label %v49, label %v92
v49:
  %v53 = phi i64 [ %v86, %v69 ], [ %v96, %v95 ]
  %v48 = getelementptr i64, ptr %v35, i64 %v67
  store i64 -1, ptr %v48, align 8
  br label %v46
v51:
  %v50 = getelementptr i64, ptr %v35, i64 %v67
  store i64 %v98, ptr %v50, align 8
  %v121 = icmp slt i32 %v93, 1
  br i1 %v121, label %v46, label %v64
v59:
  %v122 = phi i64 [ %v123, %v59 ], [ 0, %v55 ]
  %v123 = add nuw nsw i64 %v122, 1
  %v124 = getelementptr i64, ptr %v57, i64 %v122
  %v125 = load i64, ptr %v124, align 8
  %v126 = load i64, ptr %v28, align 8
  %v127 = mul nsw i64 %v126, %v9
  %v128 = add nsw i64 %v127, %v122
  %v129 = icmp slt i64 %v128, 0
  %v130 = select i1 %v129, i64 %v22, i64 0
  %v131 = getelementptr i64, ptr %v21, i64 %v128
  %v132 = getelementptr i64, ptr %v131, i64 %v130
  store i64 %v125, ptr %v132, align 8
  %v133 = icmp eq i64 %v9, %v123
  br i1 %v133, label %v56, label %v59
}
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
!0 = !{!1, !3}
!1 = distinct !{!1, !2, !"_ZN8fuseflow6native9key_index5_homeB3v12B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedExx5ArrayIiLi1E1C7mutable7alignedE: %v0"}
!2 = distinct !{!2, !"_ZN8fuseflow6native9key_index5_homeB3v12B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedExx5ArrayIiLi1E1C7mutable7alignedE"}
!3 = distinct !{!3, !4, !"_ZN8fuseflow6native9key_index6_probeB3v11B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedExx5ArrayIiLi1E1C7mutable7alignedE5ArrayIxLi1E1C7mutable7alignedE: %v0"}
!4 = distinct !{!4, !"_ZN8fuseflow6native9key_index6_probeB3v11B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedExx5ArrayIiLi1E1C7mutable7alignedE5ArrayIxLi1E1C7mutable7alignedE"}
!5 = !{!3}
