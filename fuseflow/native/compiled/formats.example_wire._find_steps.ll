; Written by tools/compile_loops.py, from source with the digest 32249f8b0eaf7d8c649b19eb5206b4ce99b6f24273e359a8a30da3c187c98f95
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr readonly captures(none) %v13, i64 %v14, i64 %v15, ptr readnone captures(none) %v16, ptr readnone captures(none) %v17, i64 %v18, i64 %v19, ptr readonly captures(none) %v20, i64 %v21, i64 %v22, ptr readnone captures(none) %v23, ptr readnone captures(none) %v24, i64 %v25, i64 %v26, ptr writeonly captures(none) %v27, i64 %v28, i64 %v29, ptr readnone captures(none) %v30, ptr readnone captures(none) %v31, i64 %v32, i64 %v33, ptr writeonly captures(none) %v34, i64 %v35, i64 %v36, ptr readnone captures(none) %v37, ptr readnone captures(none) %v38, i64 %v39, i64 %v40, ptr writeonly captures(none) %v41, i64 %v42, i64 %v43) local_unnamed_addr #0 {
v44:
  %v45 = icmp slt i64 %v14, 1
  br i1 %v45, label %v46, label %v47
v47:
  %v48 = phi i64 [ %v49, %v50 ], [ 0, %v44 ]
  %v51 = phi i64 [ %v52, %v50 ], [ 0, %v44 ]
  %v52 = add nuw nsw i64 %v51, 1
  %v53 = getelementptr i64, ptr %v13, i64 %v51
  %v54 = load i64, ptr %v53, align 8
  %v55 = getelementptr i64, ptr %v20, i64 %v51
  %v56 = load i64, ptr %v55, align 8
  %v57 = icmp slt i64 %v54, %v56
  br i1 %v57, label %v58, label %v50
v58:
  %v59 = phi i64 [ %v60, %v61 ], [ %v56, %v47 ]
  %v62 = phi i64 [ %v63, %v61 ], [ %v56, %v47 ]
  %v64 = phi i64 [ %v65, %v61 ], [ %v48, %v47 ]
  %v66 = phi i64 [ %v67, %v61 ], [ %v54, %v47 ]
  %v68 = icmp slt i64 %v66, %v62
  br i1 %v68, label %v69, label %v46
v69:
  %v70 = phi i64 [ %v71, %v72 ], [ %v66, %v58 ]
  %v73 = phi i64 [ %v74, %v72 ], [ 0, %v58 ]
  %v75 = phi i64 [ %v76, %v72 ], [ 0, %v58 ]
  %v77 = getelementptr i8, ptr %v6, i64 %v70
  %v78 = load i8, ptr %v77, align 1, !noalias !0
  %v79 = and i8 %v78, 127
  %v80 = zext nneg i8 %v79 to i64
  %v81 = shl i64 %v80, %v73
  %v76 = or i64 %v81, %v75
  %v71 = add nsw i64 %v70, 1
  %v82 = icmp sgt i8 %v78, -1
  br i1 %v82, label %v83, label %v72
v72:
  %v74 = add nuw nsw i64 %v73, 7
  %v84 = icmp slt i64 %v71, %v62
  %v85 = icmp samesign ult i64 %v73, 57
  %v86 = select i1 %v84, i1 %v85, i1 false
  br i1 %v86, label %v69, label %v46
v83:
  %v87 = icmp sgt i64 %v70, -2
  %v88 = add i64 %v76, -8
  %v89 = icmp ult i64 %v88, 4294967288
  %v90 = select i1 %v87, i1 %v89, i1 false
  br i1 %v90, label %v91, label %v46
v91:
  %v92 = and i64 %v76, 7
  %v93 = icmp eq i64 %v92, 1
  %v94 = select i1 %v93, i64 8, i64 -1
  %v95 = icmp eq i64 %v92, 5
  %v96 = select i1 %v95, i64 4, i64 %v94
  %v97 = icmp eq i64 %v92, 2
  switch i64 %v92, label %v98 [
    i64 2, label %v99
    i64 0, label %v99
  ]
v99:
  %v100 = icmp slt i64 %v71, %v62
  br i1 %v100, label %v101, label %v46
v101:
  %v102 = phi i64 [ %v103, %v104 ], [ %v71, %v99 ]
  %v105 = phi i64 [ %v106, %v104 ], [ 0, %v99 ]
  %v107 = phi i64 [ %v108, %v104 ], [ 0, %v99 ]
  %v109 = getelementptr i8, ptr %v6, i64 %v102
  %v110 = load i8, ptr %v109, align 1, !noalias !5
  %v111 = and i8 %v110, 127
  %v112 = zext nneg i8 %v111 to i64
  %v113 = shl i64 %v112, %v105
  %v108 = or i64 %v113, %v107
  %v103 = add nsw i64 %v102, 1
  %v114 = icmp sgt i8 %v110, -1
  br i1 %v114, label %v115, label %v104
v104:
  %v106 = add nuw nsw i64 %v105, 7
  %v116 = icmp slt i64 %v103, %v62
  %v117 = icmp samesign ult i64 %v105, 57
  %v118 = select i1 %v116, i1 %v117, i1 false
  br i1 %v118, label %v101, label %v46
v115:
  %v119 = icmp slt i64 %v102, -1
  br i1 %v119, label %v46, label %v120
v120:
  %v121 = sub i64 %v102, %v70
  %v122 = select i1 %v97, i64 %v108, i64 %v121
  %v123 = select i1 %v97, i64 %v103, i64 %v71
  br label %v98
v98:
  %v124 = phi i64 [ %v123, %v120 ], [ %v71, %v91 ]
  %v125 = phi i64 [ %v122, %v120 ], [ %v96, %v91 ]
  %v126 = icmp slt i64 %v125, 0
  %v127 = sub nsw i64 %v62, %v124
  %v128 = icmp sgt i64 %v125, %v127
  %v129 = select i1 %v126, i1 true, i1 %v128
  %v67 = add nuw nsw i64 %v125, %v124
  br i1 %v129, label %v46, label %v130
v130:
  %v131 = trunc nuw i64 %v76 to i32
  switch i32 %v131, label %v61 [
    i32 0, label %v46
    i32 10, label %v132
  ]
v46:
  %v133 = phi i64 [ %v51, %v72 ], [ %v51, %v98 ], [ -1, %v44 ], [ %v51, %v104 ], [ %v51, %v130 ], [ %v51, %v83 ], [ %v51, %v58 ], [ %v51, %v99 ], [ %v51, %v115 ], [ -1, %v50 ]
  store i64 %v133, ptr %v0, align 8
  ret i32 0
v132:
  %v134 = icmp slt i64 %v64, %v35
  br i1 %v134, label %v135, label %v136
v135:
  %v137 = icmp slt i64 %v64, 0
  %v138 = select i1 %v137, i64 %v35, i64 0
  %v139 = getelementptr i64, ptr %v34, i64 %v64
  %v140 = getelementptr i64, ptr %v139, i64 %v138
  store i64 %v124, ptr %v140, align 8
  %v141 = select i1 %v137, i64 %v42, i64 0
  %v142 = getelementptr i64, ptr %v41, i64 %v64
  %v143 = getelementptr i64, ptr %v142, i64 %v141
  store i64 %v67, ptr %v143, align 8
  %v144 = load i64, ptr %v55, align 8
  br label %v136
v136:
  %v145 = phi i64 [ %v144, %v135 ], [ %v59, %v132 ]
  %v146 = add nsw i64 %v64, 1
  br label %v61
v61:
  %v60 = phi i64 [ %v145, %v136 ], [ %v59, %v130 ]
  %v63 = phi i64 [ %v145, %v136 ], [ %v62, %v130 ]
  %v65 = phi i64 [ %v146, %v136 ], [ %v64, %v130 ]
  %v147 = icmp slt i64 %v67, %v63
  br i1 %v147, label %v58, label %v50
v50:
  %v49 = phi i64 [ %v48, %v47 ], [ %v65, %v61 ]
  %v148 = sub nsw i64 %v49, %v48
  %v149 = getelementptr i64, ptr %v27, i64 %v51
  store i64 %v148, ptr %v149, align 8
  %v150 = icmp eq i64 %v14, %v52
  br i1 %v150, label %v46, label %v47
}
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
!0 = !{!1, !3}
!1 = distinct !{!1, !2, !"_ZN8fuseflow7formats12example_wire7_varintB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!2 = distinct !{!2, !"_ZN8fuseflow7formats12example_wire7_varintB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!3 = distinct !{!3, !4, !"_ZN8fuseflow7formats12example_wire6_fieldB2v2B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!4 = distinct !{!4, !"_ZN8fuseflow7formats12example_wire6_fieldB2v2B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!5 = !{!6, !3}
!6 = distinct !{!6, !7, !"_ZN8fuseflow7formats12example_wire7_varintB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!7 = distinct !{!7, !"_ZN8fuseflow7formats12example_wire7_varintB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
