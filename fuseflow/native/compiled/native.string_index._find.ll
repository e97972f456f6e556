; Written by tools/compile_loops.py, from source with the digest bfea0b151b0dff8e095ca36eefd8a31a2599a3cee7610c8ebc77ac024a9fa172
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr readonly captures(none) %v13, i64 %v14, i64 %v15, ptr readnone captures(none) %v16, ptr readnone captures(none) %v17, i64 %v18, i64 %v19, ptr readonly captures(none) %v20, i64 %v21, i64 %v22, ptr readnone captures(none) %v23, ptr readnone captures(none) %v24, i64 %v25, i64 %v26, ptr %v27, i64 %v28, i64 %v29, ptr readnone captures(none) %v30, ptr readnone captures(none) %v31, i64 %v32, i64 %v33, ptr readonly captures(none) %v34, i64 %v35, i64 %v36, ptr readnone captures(none) %v37, ptr readnone captures(none) %v38, i64 %v39, i64 %v40, ptr writeonly captures(none) %v41, i64 %v42, i64 %v43) local_unnamed_addr {
v44:
  %v45 = icmp slt i64 %v42, 1
  br i1 %v45, label %v46, label %v47
v47:
  %v48 = add nsw i64 %v21, -1
  %v49 = ptrtoint ptr %v6 to i64
  %v50 = ptrtoint ptr %v27 to i64
  br label %v51
v46:
  store ptr null, ptr %v0, align 8
  ret i32 0
v51:
  %v52 = phi i64 [ 0, %v47 ], [ %v53, %v54 ]
  %v53 = add nuw nsw i64 %v52, 1
  %v55 = getelementptr i64, ptr %v13, i64 %v52
  %v56 = load i64, ptr %v55, align 8
  %v57 = getelementptr i8, ptr %v55, i64 8
  %v58 = load i64, ptr %v57, align 8
  %v59 = sub nsw i64 %v58, %v56
  %v60 = mul i64 %v59, -4132994306676758123
  %v61 = add nsw i64 %v56, 8
  %v62 = icmp sgt i64 %v61, %v58
  br i1 %v62, label %v63, label %v64
v64:
  %v65 = phi i64 [ %v66, %v67 ], [ %v56, %v51 ]
  %v68 = phi i64 [ %v69, %v67 ], [ %v60, %v51 ]
  %v70 = getelementptr i8, ptr %v6, i64 %v65
  br label %v71
v71:
  %v72 = phi i64 [ 0, %v64 ], [ %v73, %v71 ]
  %v74 = phi i64 [ 0, %v64 ], [ %v75, %v71 ]
  %v75 = add nuw nsw i64 %v74, 1
  %v76 = getelementptr i8, ptr %v70, i64 %v74
  %v77 = load i8, ptr %v76, align 1, !noalias !0
  %v78 = zext i8 %v77 to i64
  %v79 = shl nsw i64 %v74, 3
  %v80 = shl i64 %v78, %v79
  %v73 = or i64 %v80, %v72
  %v81 = icmp eq i64 %v75, 8
  br i1 %v81, label %v67, label %v71
v67:
  %v66 = add nsw i64 %v65, 8
  %v82 = mul i64 %v73, -4132994306676758123
  %v83 = lshr i64 %v82, 47
  %v84 = xor i64 %v83, %v82
  %v85 = mul i64 %v84, -4132994306676758123
  %v86 = xor i64 %v85, %v68
  %v69 = mul i64 %v86, -4132994306676758123
  %v87 = add nsw i64 %v65, 16
  %v88 = icmp sgt i64 %v87, %v58
  br i1 %v88, label %v63, label %v64
v63:
  %v89 = phi i64 [ %v56, %v51 ], [ %v66, %v67 ]
  %v90 = phi i64 [ %v60, %v51 ], [ %v69, %v67 ]
  %v91 = icmp slt i64 %v89, %v58
  br i1 %v91, label %v92, label %v93
v92:
  %v94 = sub nsw i64 %v58, %v89
  %v95 = getelementptr i8, ptr %v6, i64 %v89
  br label %v96
v96:
  %v97 = phi i64 [ 0, %v92 ], [ %v98, %v96 ]
  %v99 = phi i64 [ 0, %v92 ], [ %v100, %v96 ]
  %v100 = add nuw nsw i64 %v99, 1
  %v101 = getelementptr i8, ptr %v95, i64 %v99
  %v102 = load i8, ptr %v101, align 1, !noalias !9
  %v103 = zext i8 %v102 to i64
  %v104 = shl nsw i64 %v99, 3
  %v105 = shl i64 %v103, %v104
  %v98 = or i64 %v105, %v97
  %v106 = icmp eq i64 %v100, %v94
  br i1 %v106, label %v107, label %v96
v107:
  %v108 = xor i64 %v98, %v90
  %v109 = mul i64 %v108, -4132994306676758123
  br label %v93
v93:
  %v110 = phi i64 [ %v109, %v107 ], [ %v90, %v63 ]
  %v111 = lshr i64 %v110, 47
  %v112 = xor i64 %v111, %v110
  %v113 = mul i64 %v112, -4132994306676758123
  %v114 = lshr i64 %v113, 32
  %v115 = and i64 %v114, %v48
  %v116 = getelementptr i64, ptr %v20, i64 %v115
  %v117 = load i64, ptr %v116, align 8, !noalias !12
  %v118 = icmp eq i64 %v117, 0
  br i1 %v118, label %v54, label %v119
v119:
  %v120 = add nsw i64 %v56, %v49
  br label %v121
v121:
  %v122 = phi i64 [ %v123, %v124 ], [ %v115, %v119 ]
  %v125 = icmp slt i64 %v122, 0
  %v126 = select i1 %v125, i64 %v21, i64 0
  %v127 = getelementptr i64, ptr %v20, i64 %v122
  %v128 = getelementptr i64, ptr %v127, i64 %v126
  %v129 = load i64, ptr %v128, align 8, !noalias !12
  %v130 = and i64 %v129, 4294967295
  %v131 = add nsw i64 %v130, -1
  %v132 = lshr i64 %v129, 32
  %v133 = icmp eq i64 %v132, %v114
  br i1 %v133, label %v134, label %v124
v134:
  %v135 = getelementptr i64, ptr %v34, i64 %v130
  %v136 = load i64, ptr %v135, align 8, !noalias !12
  %v137 = icmp eq i64 %v130, 0
  %v138 = select i1 %v137, i64 %v35, i64 0
  %v139 = getelementptr i64, ptr %v34, i64 %v131
  %v140 = getelementptr i64, ptr %v139, i64 %v138
  %v141 = load i64, ptr %v140, align 8, !noalias !12
  %v142 = sub nsw i64 %v136, %v141
  %v143 = icmp eq i64 %v142, %v59
  br i1 %v143, label %v144, label %v124
v144:
  %v145 = add nsw i64 %v141, %v50
  %v146 = tail call i32 @memcmp(i64 %v120, i64 %v145, i64 %v59), !noalias !12
  %v147 = icmp eq i32 %v146, 0
  br i1 %v147, label %v54, label %v124
v124:
  %v148 = add nsw i64 %v122, 1
  %v123 = and i64 %v148, %v48
  %v149 = icmp slt i64 %v123, 0
  %v150 = select i1 %v149, i64 %v21, i64 0
  %v151 = getelementptr i64, ptr %v20, i64 %v123
  %v152 = getelementptr i64, ptr %v151, i64 %v150
  %v153 = load i64, ptr %v152, align 8, !noalias !12
  %v154 = icmp eq i64 %v153, 0
  br i1 %v154, label %v54, label %v121
v54:
  %v155 = phi i64 [ -1, %v93 ], [ %v131, %v144 ], [ -1, %v124 ]
  %v156 = getelementptr i64, ptr %v41, i64 %v52
  store i64 %v155, ptr %v156, align 8
  %v157 = icmp eq i64 %v53, %v42
  br i1 %v157, label %v46, label %v51
}
declare i32 @memcmp(i64, i64, i64) local_unnamed_addr
!0 = !{!1, !3, !5, !7}
!1 = distinct !{!1, !2, !"_ZN8fuseflow6native12string_index7word_atB2v5B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!2 = distinct !{!2, !"_ZN8fuseflow6native12string_index7word_atB2v5B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!3 = distinct !{!3, !4, !"_ZN8fuseflow6native12string_index6murmurB2v4B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExxy: %v0"}
!4 = distinct !{!4, !"_ZN8fuseflow6native12string_index6murmurB2v4B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExxy"}
!5 = distinct !{!5, !6, !"_ZN8fuseflow6native12string_index6_probeB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx5ArrayIxLi1E1C8readonly7alignedE5ArrayIhLi1E1C8readonly7alignedE5ArrayIxLi1E1C8readonly7alignedE: %v0"}
!6 = distinct !{!6, !"_ZN8fuseflow6native12string_index6_probeB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx5ArrayIxLi1E1C8readonly7alignedE5ArrayIhLi1E1C8readonly7alignedE5ArrayIxLi1E1C8readonly7alignedE"}
!7 = distinct !{!7, !8, !"_ZN8fuseflow6native12string_index9number_ofB2v2B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx5ArrayIxLi1E1C8readonly7alignedE5ArrayIhLi1E1C8readonly7alignedE5ArrayIxLi1E1C8readonly7alignedE: %v0"}
!8 = distinct !{!8, !"_ZN8fuseflow6native12string_index9number_ofB2v2B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx5ArrayIxLi1E1C8readonly7alignedE5ArrayIhLi1E1C8readonly7alignedE5ArrayIxLi1E1C8readonly7alignedE"}
!9 = !{!10, !3, !5, !7}
!10 = distinct !{!10, !11, !"_ZN8fuseflow6native12string_index7word_atB2v5B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!11 = distinct !{!11, !"_ZN8fuseflow6native12string_index7word_atB2v5B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!12 = !{!5, !7}
