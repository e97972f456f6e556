; Written by tools/compile_loops.py, from source with the digest 8c34e42b259a084773fd4d83767068dcc026e17788707e21208a0e372dd175c1
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, i64 %v9, ptr readnone captures(none) %v10, ptr readnone captures(none) %v11, i64 %v12, i64 %v13, ptr readonly captures(none) %v14, i64 %v15, i64 %v16, ptr readnone captures(none) %v17, ptr readnone captures(none) %v18, i64 %v19, i64 %v20, ptr readonly captures(none) %v21, i64 %v22, i64 %v23, ptr readnone captures(none) %v24, ptr readnone captures(none) %v25, i64 %v26, i64 %v27, ptr writeonly captures(none) %v28, i64 %v29, i64 %v30) local_unnamed_addr #0 {
v31:
  %v32 = icmp eq i64 %v9, 1
  %v33 = icmp slt i64 %v29, 1
  br i1 %v32, label %v34, label %v35
v34:
  br i1 %v33, label %v36, label %v37
v37:
  %v38 = add nsw i64 %v15, -1
  br label %v39
v36:
  store ptr null, ptr %v0, align 8
  ret i32 0
v35:
  br i1 %v33, label %v36, label %v40
v40:
  %v41 = icmp slt i64 %v9, 1
  %v42 = add nsw i64 %v15, -1
  %v43 = icmp sgt i64 %v9, 0
  %v44 = add i64 %v9, -1
  br label %v45
v39:
  %v46 = phi i64 [ 0, %v37 ], [ %v47, %v48 ]
  %v47 = add nuw nsw i64 %v46, 1
  %v49 = getelementptr i64, ptr %v6, i64 %v46
  %v50 = load i64, ptr %v49, align 8, !noalias !0
  %v51 = mul i64 %v50, -7046029254386353131
  %v52 = lshr i64 %v51, 32
  %v53 = xor i64 %v52, %v51
  %v54 = mul i64 %v53, -7046029254386353131
  %v55 = lshr i64 %v54, 32
  %v56 = and i64 %v55, %v38
  %v57 = getelementptr i32, ptr %v14, i64 %v56
  %v58 = load i32, ptr %v57, align 4, !noalias !0
  %v59 = icmp eq i32 %v58, 0
  br i1 %v59, label %v48, label %v60
v60:
  %v61 = phi i32 [ %v62, %v63 ], [ %v58, %v39 ]
  %v64 = phi i64 [ %v65, %v63 ], [ %v56, %v39 ]
  %v66 = sext i32 %v61 to i64
  %v67 = add nsw i64 %v66, -1
  %v68 = getelementptr i64, ptr %v21, i64 %v67
  %v69 = load i64, ptr %v68, align 8, !noalias !0
  %v70 = icmp eq i64 %v69, %v50
  br i1 %v70, label %v48, label %v63
v63:
  %v71 = add i64 %v64, 1
  %v65 = and i64 %v71, %v38
  %v72 = getelementptr i32, ptr %v14, i64 %v65
  %v62 = load i32, ptr %v72, align 4, !noalias !0
  %v73 = icmp eq i32 %v62, 0
  br i1 %v73, label %v48, label %v60
v48:
  %v74 = phi i64 [ -1, %v39 ], [ -1, %v63 ], [ %v67, %v60 ]
  %v75 = getelementptr i64, ptr %v28, i64 %v46
  store i64 %v74, ptr %v75, align 8
  %v76 = icmp eq i64 %v47, %v29
  br i1 %v76, label %v36, label %v39
v45:
  %v77 = phi i64 [ 0, %v40 ], [ %v78, %v79 ]
  %v78 = add nuw nsw i64 %v77, 1
  %v80 = mul nsw i64 %v77, %v9
  br i1 %v41, label %v81, label %v82
v82:
  %v83 = getelementptr i64, ptr %v6, i64 %v80
  br label %v84
v85:
  %v86 = mul i64 %v87, -7046029254386353131
  %v88 = lshr i64 %v86, 32
  %v89 = and i64 %v88, %v42
  br label %v81
v81:
  %v90 = phi i64 [ 0, %v45 ], [ %v89, %v85 ]
  %v91 = getelementptr i32, ptr %v14, i64 %v90
  %v92 = load i32, ptr %v91, align 4, !noalias !3
  %v93 = icmp eq i32 %v92, 0
  br i1 %v93, label %v79, label %v94
v94:
  %v95 = getelementptr i64, ptr %v6, i64 %v80
  br label %v96
v96:
  %v97 = phi i32 [ %v98, %v99 ], [ %v92, %v94 ]
  %v100 = phi i64 [ %v101, %v99 ], [ %v90, %v94 ]
  %v102 = sext i32 %v97 to i64
  %v103 = add nsw i64 %v102, -1
  br i1 %v43, label %v104, label %v105
v104:
  %v106 = mul nsw i64 %v103, %v9
  %v107 = getelementptr i64, ptr %v21, i64 %v106
  %v108 = load i64, ptr %v107, align 8, !noalias !3
  %v109 = load i64, ptr %v95, align 8, !noalias !3
  %v110 = icmp eq i64 %v108, %v109
  br i1 %v110, label %v111, label %v105
v111:
  %v112 = phi i64 [ %v113, %v114 ], [ 0, %v104 ]
  %v115 = icmp eq i64 %v112, %v44
  br i1 %v115, label %v79, label %v114
v114:
  %v113 = add nuw nsw i64 %v112, 1
  %v116 = getelementptr i64, ptr %v107, i64 %v113
  %v117 = load i64, ptr %v116, align 8, !noalias !3
  %v118 = getelementptr i64, ptr %v95, i64 %v113
  %v119 = load i64, ptr %v118, align 8, !noalias !3
  %v120 = icmp eq i64 %v117, %v119
  br i1 %v120, label %v111, label %v105
v105:
  %v121 = phi i64 [ 0, %v104 ], [ 0, %v96 ], [ %v113, %v114 ]
  %v122 = icmp eq i64 %v121, %v9
  br i1 %v122, label %v79, label %v99
v99:
  %v123 = add i64 %v100, 1
  %v101 = and i64 %v123, %v42
  %v124 = getelementptr i32, ptr %v14, i64 %v101
  %v98 = load i32, ptr %v124, align 4, !noalias !3
  %v125 = icmp eq i32 %v98, 0
  br i1 %v125, label %v79, label %v96
v84:
  %v126 = phi i64 [ 0, %v82 ], [ %v87, %v84 ]
  %v127 = phi i64 [ 0, %v82 ], [ %v128, %v84 ]
  %v128 = add nuw nsw i64 %v127, 1
  %v129 = getelementptr i64, ptr %v83, i64 %v127
  %v130 = load i64, ptr %v129, align 8, !noalias !3
  %v131 = xor i64 %v130, %v126
  %v132 = mul i64 %v131, -7046029254386353131
  %v133 = lshr i64 %v132, 32
  %v87 = xor i64 %v133, %v132
  %v134 = icmp eq i64 %v128, %v9
  br i1 %v134, label %v85, label %v84
v79:
  %v135 = phi i64 [ %v103, %v111 ], [ -1, %v81 ], [ -1, %v99 ], [ %v103, %v105 ]
  %v136 = getelementptr i64, ptr %v28, i64 %v77
  store i64 %v135, ptr %v136, align 8
  %v137 = icmp eq i64 %v78, %v29
  br i1 %v137, label %v36, label %v45
}
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
!0 = !{!1}
!1 = distinct !{!1, !2, !"_ZN8fuseflow6native9key_index6_probeB3v34B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedEx23Literal_5bint_5d_281_295ArrayIiLi1E1C8readonly7alignedE5ArrayIxLi1E1C8readonly7alignedE: %v0"}
!2 = distinct !{!2, !"_ZN8fuseflow6native9key_index6_probeB3v34B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedEx23Literal_5bint_5d_281_295ArrayIiLi1E1C8readonly7alignedE5ArrayIxLi1E1C8readonly7alignedE"}
!3 = !{!4}
!4 = distinct !{!4, !5, !"_ZN8fuseflow6native9key_index6_probeB3v35B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedExx5ArrayIiLi1E1C8readonly7alignedE5ArrayIxLi1E1C8readonly7alignedE: %v0"}
!5 = distinct !{!5, !"_ZN8fuseflow6native9key_index6_probeB3v35B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C8readonly7alignedExx5ArrayIiLi1E1C8readonly7alignedE5ArrayIxLi1E1C8readonly7alignedE"}
