; Written by tools/compile_loops.py, from source with the digest 4329644e77d18122fa2aa762b1bc52fc4a4f6b85fcd4d2ca507946791a745d76
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr readonly captures(none) %v13, i64 %v14, i64 %v15, ptr readnone captures(none) %v16, ptr readnone captures(none) %v17, i64 %v18, i64 %v19, ptr readonly captures(none) %v20, i64 %v21, i64 %v22, i64 %v23, ptr readnone captures(none) %v24, ptr readnone captures(none) %v25, i64 %v26, i64 %v27, ptr captures(none) %v28, i64 %v29, i64 %v30) local_unnamed_addr #0 {
v31:
  %v32 = icmp slt i64 %v29, 1
  br i1 %v32, label %v33, label %v34
v35:
  %v36 = icmp eq i64 %v37, 0
  %v38 = select i1 %v36, i64 %v29, i64 0
  %v39 = getelementptr i64, ptr %v28, i64 %v37
  %v40 = getelementptr i8, ptr %v39, i64 -8
  %v41 = getelementptr i64, ptr %v40, i64 %v38
  %v42 = load i64, ptr %v41, align 8
  br label %v43
v43:
  %v44 = phi i64 [ %v42, %v35 ], [ %v37, %v34 ]
  %v45 = getelementptr i64, ptr %v28, i64 %v37
  store i64 %v44, ptr %v45, align 8
  %v46 = getelementptr i8, ptr %v20, i64 %v37
  %v47 = load i8, ptr %v46, align 1
  %v48 = icmp eq i8 %v47, 0
  br i1 %v48, label %v49, label %v50
v50:
  %v51 = load i8, ptr %v52, align 1
  %v53 = icmp eq i8 %v51, 0
  br i1 %v53, label %v54, label %v55
v55:
  %v56 = icmp eq i64 %v37, 0
  %v57 = select i1 %v56, i64 %v21, i64 0
  %v58 = getelementptr i8, ptr %v46, i64 -1
  %v59 = getelementptr i8, ptr %v58, i64 %v57
  %v60 = load i8, ptr %v59, align 1
  %v61 = icmp eq i8 %v60, 0
  br i1 %v61, label %v54, label %v62
v62:
  %v63 = sub nsw i64 %v37, %v23
  %v64 = icmp slt i64 %v63, 0
  %v65 = select i1 %v64, i64 %v14, i64 0
  %v66 = getelementptr i8, ptr %v13, i64 %v63
  %v67 = getelementptr i8, ptr %v66, i64 %v65
  %v68 = load i8, ptr %v67, align 1
  %v69 = icmp eq i8 %v68, 0
  br i1 %v69, label %v54, label %v49
v54:
  %v70 = icmp eq i64 %v44, %v37
  br i1 %v70, label %v71, label %v72
v72:
  %v73 = phi i64 [ %v74, %v72 ], [ %v37, %v54 ]
  %v75 = icmp slt i64 %v73, 0
  %v76 = select i1 %v75, i64 %v29, i64 0
  %v77 = getelementptr i64, ptr %v28, i64 %v73
  %v78 = getelementptr i64, ptr %v77, i64 %v76
  %v79 = load i64, ptr %v78, align 8, !noalias !0
  %v80 = icmp slt i64 %v79, 0
  %v81 = select i1 %v80, i64 %v29, i64 0
  %v82 = getelementptr i64, ptr %v28, i64 %v79
  %v83 = getelementptr i64, ptr %v82, i64 %v81
  %v74 = load i64, ptr %v83, align 8, !noalias !0
  store i64 %v74, ptr %v78, align 8, !noalias !0
  %v84 = icmp slt i64 %v74, 0
  %v85 = select i1 %v84, i64 %v29, i64 0
  %v86 = getelementptr i64, ptr %v28, i64 %v74
  %v87 = getelementptr i64, ptr %v86, i64 %v85
  %v88 = load i64, ptr %v87, align 8, !noalias !0
  %v89 = icmp eq i64 %v88, %v74
  br i1 %v89, label %v71, label %v72
v71:
  %v90 = phi i64 [ %v37, %v54 ], [ %v74, %v72 ]
  %v91 = sub nsw i64 %v37, %v23
  %v92 = icmp slt i64 %v91, 0
  %v93 = select i1 %v92, i64 %v29, i64 0
  %v94 = getelementptr i64, ptr %v28, i64 %v91
  %v95 = getelementptr i64, ptr %v94, i64 %v93
  %v96 = load i64, ptr %v95, align 8, !noalias !3
  %v97 = icmp eq i64 %v96, %v91
  br i1 %v97, label %v98, label %v99
v99:
  %v100 = phi i64 [ %v101, %v99 ], [ %v91, %v71 ]
  %v102 = icmp slt i64 %v100, 0
  %v103 = select i1 %v102, i64 %v29, i64 0
  %v104 = getelementptr i64, ptr %v28, i64 %v100
  %v105 = getelementptr i64, ptr %v104, i64 %v103
  %v106 = load i64, ptr %v105, align 8, !noalias !3
  %v107 = icmp slt i64 %v106, 0
  %v108 = select i1 %v107, i64 %v29, i64 0
  %v109 = getelementptr i64, ptr %v28, i64 %v106
  %v110 = getelementptr i64, ptr %v109, i64 %v108
  %v101 = load i64, ptr %v110, align 8, !noalias !3
  store i64 %v101, ptr %v105, align 8, !noalias !3
  %v111 = icmp slt i64 %v101, 0
  %v112 = select i1 %v111, i64 %v29, i64 0
  %v113 = getelementptr i64, ptr %v28, i64 %v101
  %v114 = getelementptr i64, ptr %v113, i64 %v112
  %v115 = load i64, ptr %v114, align 8, !noalias !3
  %v116 = icmp eq i64 %v115, %v101
  br i1 %v116, label %v98, label %v99
v98:
  %v117 = phi i64 [ %v91, %v71 ], [ %v101, %v99 ]
  %v118 = tail call i64 @llvm.smin.i64(i64 %v117, i64 %v90)
  %v119 = tail call i64 @llvm.smax.i64(i64 %v117, i64 %v90)
  %v120 = icmp slt i64 %v119, 0
  %v121 = select i1 %v120, i64 %v29, i64 0
  %v122 = getelementptr i64, ptr %v28, i64 %v119
  %v123 = getelementptr i64, ptr %v122, i64 %v121
  store i64 %v118, ptr %v123, align 8
  br label %v49
v49:
  %v124 = icmp eq i64 %v29, %v125
  br i1 %v124, label %v126, label %v34
v127:
  %v128 = icmp slt i64 %v129, 0
  %v130 = select i1 %v128, i64 %v29, i64 0
  %v131 = getelementptr i64, ptr %v28, i64 %v129
  %v132 = getelementptr i64, ptr %v131, i64 %v130
  %v133 = load i64, ptr %v132, align 8
  br label %v134
v135:
  %v136 = getelementptr i8, ptr %v6, i64 %v137
  %v138 = load i8, ptr %v136, align 1
  %v139 = icmp ne i8 %v138, 0
  %v140 = zext i1 %v139 to i64
  %v141 = add nsw i64 %v142, %v140
  %v143 = icmp eq i8 %v138, 0
  %v144 = select i1 %v143, i64 0, i64 %v141
  br label %v134
v33:
  store ptr null, ptr %v0, align 8
  ret i32 0
v134:
  %v145 = phi i64 [ %v144, %v135 ], [ %v133, %v127 ]
  %v146 = phi i64 [ %v141, %v135 ], [ %v142, %v127 ]
  store i64 %v145, ptr %v147, align 8
  %v148 = icmp eq i64 %v29, %v149
  br i1 %v148, label %v33, label %v126
v34:
  %v37 = phi i64 [ %v125, %v49 ], [ 0, %v31 ]
  %v125 = add nuw nsw i64 %v37, 1
  %v52 = getelementptr i8, ptr %v13, i64 %v37
  %v150 = load i8, ptr %v52, align 1
  %v151 = icmp eq i8 %v150, 0
  br i1 %v151, label %v43, label %v35
v126:
  %v142 = phi i64 [ %v146, %v134 ], [ 0, %v49 ]
  %v137 = phi i64 [ %v149, %v134 ], [ 0, %v49 ]
  %v149 = add nuw nsw i64 %v137, 1
  %v147 = getelementptr i64, ptr %v28, i64 %v137
  %v129 = load i64, ptr %v147, align 8
  %v152 = icmp eq i64 %v129, %v137
  br i1 %v152, label %v135, label %v127
}
declare i64 @llvm.smin.i64(i64, i64) #1
declare i64 @llvm.smax.i64(i64, i64) #1
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
!0 = !{!1}
!1 = distinct !{!1, !2, !"_ZN8fuseflow8frontend3ops6images8matching5_rootB2v2B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C7mutable7alignedEx: %v0"}
!2 = distinct !{!2, !"_ZN8fuseflow8frontend3ops6images8matching5_rootB2v2B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C7mutable7alignedEx"}
!3 = !{!4}
!4 = distinct !{!4, !5, !"_ZN8fuseflow8frontend3ops6images8matching5_rootB2v2B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C7mutable7alignedEx: %v0"}
!5 = distinct !{!5, !"_ZN8fuseflow8frontend3ops6images8matching5_rootB2v2B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIxLi1E1C7mutable7alignedEx"}
