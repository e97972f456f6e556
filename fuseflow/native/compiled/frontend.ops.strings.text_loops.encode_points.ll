; Written by tools/compile_loops.py, from source with the digest 196540e555d163697eba404480cc16528665a6d0a716fb6a5ca32c49e4410929
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr readonly captures(none) %v13, i64 %v14, i64 %v15, i64 %v16, ptr readnone captures(none) %v17, ptr readnone captures(none) %v18, i64 %v19, i64 %v20, ptr writeonly captures(none) %v21, i64 %v22, i64 %v23, ptr readnone captures(none) %v24, ptr readnone captures(none) %v25, i64 %v26, i64 %v27, ptr writeonly captures(none) initializes((0, 8)) %v28, i64 %v29, i64 %v30) local_unnamed_addr #0 {
v31:
  store i64 0, ptr %v28, align 8
  %v32 = icmp sgt i64 %v14, 1
  br i1 %v32, label %v33, label %v34
v33:
  %v35 = icmp eq i64 %v16, 1
  %v36 = icmp eq i64 %v16, 2
  %v37 = icmp slt i64 %v16, 1
  %v38 = add nsw i64 %v14, -2
  br label %v39
v40:
  %v41 = and i32 %v42, 2147481600
  %v43 = icmp eq i32 %v41, 55296
  %v44 = select i1 %v43, i64 65533, i64 %v45
  %v46 = icmp samesign ult i64 %v44, 2048
  %v47 = icmp samesign ult i64 %v44, 65536
  %v48 = select i1 %v47, i64 2, i64 3
  %v49 = select i1 %v46, i64 1, i64 %v48
  %v50 = lshr exact i64 65408, %v49
  %v51 = mul nuw nsw i64 %v49, 6
  %v52 = lshr i64 %v44, %v51
  %v53 = or i64 %v52, %v50
  %v54 = icmp slt i64 %v55, 0
  %v56 = select i1 %v54, i64 %v22, i64 0
  %v57 = getelementptr i8, ptr %v21, i64 %v55
  %v58 = getelementptr i8, ptr %v57, i64 %v56
  %v59 = trunc i64 %v53 to i8
  store i8 %v59, ptr %v58, align 1
  br label %v60
v61:
  %v62 = add i64 %v55, 1
  %v63 = add i64 %v62, %v49
  br label %v64
v65:
  %v66 = icmp sgt i32 %v42, 65535
  %v67 = select i1 %v36, i1 %v66, i1 false
  br i1 %v67, label %v68, label %v69
v68:
  %v70 = shl nuw nsw i64 %v45, 6
  %v71 = and i64 %v70, 137438887936
  %v72 = add nuw nsw i64 %v71, 3619740672
  %v73 = and i64 %v45, 1023
  %v74 = or disjoint i64 %v72, %v73
  br label %v75
v75:
  %v76 = phi i64 [ 0, %v68 ], [ %v77, %v75 ]
  %v77 = add nuw nsw i64 %v76, 1
  %v78 = shl i64 %v76, 3
  %v79 = sub nuw nsw i64 24, %v78
  %v80 = lshr i64 %v74, %v79
  %v81 = add nsw i64 %v76, %v55
  %v82 = icmp slt i64 %v81, 0
  %v83 = select i1 %v82, i64 %v22, i64 0
  %v84 = getelementptr i8, ptr %v21, i64 %v81
  %v85 = getelementptr i8, ptr %v84, i64 %v83
  %v86 = trunc i64 %v80 to i8
  store i8 %v86, ptr %v85, align 1, !noalias !0
  %v87 = icmp eq i64 %v77, 4
  br i1 %v87, label %v88, label %v75
v88:
  %v89 = add nsw i64 %v55, 4
  br label %v64
v69:
  br i1 %v37, label %v90, label %v91
v91:
  %v92 = phi i64 [ %v93, %v91 ], [ 0, %v69 ]
  %v93 = add nuw nsw i64 %v92, 1
  %v94 = xor i64 %v92, -1
  %v95 = add nsw i64 %v16, %v94
  %v96 = shl nsw i64 %v95, 3
  %v97 = ashr i64 %v45, %v96
  %v98 = add nsw i64 %v92, %v55
  %v99 = icmp slt i64 %v98, 0
  %v100 = select i1 %v99, i64 %v22, i64 0
  %v101 = getelementptr i8, ptr %v21, i64 %v98
  %v102 = getelementptr i8, ptr %v101, i64 %v100
  %v103 = trunc i64 %v97 to i8
  store i8 %v103, ptr %v102, align 1, !noalias !3
  %v104 = icmp eq i64 %v93, %v16
  br i1 %v104, label %v90, label %v91
v90:
  %v105 = add nsw i64 %v55, %v16
  br label %v64
v106:
  %v107 = phi i64 [ %v108, %v109 ], [ %v110, %v64 ]
  %v111 = getelementptr i64, ptr %v28, i64 %v112
  store i64 %v107, ptr %v111, align 8
  %v113 = icmp eq i64 %v114, %v38
  br i1 %v113, label %v34, label %v39
v34:
  store ptr null, ptr %v0, align 8
  ret i32 0
v64:
  %v110 = phi i64 [ %v63, %v61 ], [ %v89, %v88 ], [ %v105, %v90 ]
  %v115 = icmp eq i64 %v116, %v117
  br i1 %v115, label %v106, label %v118
v39:
  %v108 = phi i64 [ 0, %v33 ], [ %v107, %v106 ]
  %v114 = phi i64 [ 0, %v33 ], [ %v112, %v106 ]
  %v112 = add nuw nsw i64 %v114, 1
  %v119 = getelementptr i64, ptr %v13, i64 %v112
  %v120 = load i64, ptr %v119, align 8
  %v121 = getelementptr i64, ptr %v13, i64 %v114
  %v122 = load i64, ptr %v121, align 8
  %v123 = icmp slt i64 %v122, 0
  %v124 = select i1 %v123, i64 %v7, i64 0
  %v125 = add i64 %v124, %v122
  %v126 = icmp slt i64 %v125, 0
  br i1 %v126, label %v127, label %v128, !prof !6
v109:
  %v129 = phi i64 [ %v7, %v130 ], [ %v131, %v132 ]
  %v117 = sub i64 %v129, %v133
  %v134 = getelementptr i32, ptr %v6, i64 %v133
  %v135 = icmp sgt i64 %v117, 0
  br i1 %v135, label %v118, label %v106
v127:
  br label %v128
v128:
  %v136 = phi i64 [ 0, %v127 ], [ %v125, %v39 ]
  %v137 = icmp slt i64 %v125, %v7
  br i1 %v137, label %v138, label %v139, !prof !7
v139:
  br label %v138
v138:
  %v133 = phi i64 [ %v7, %v139 ], [ %v136, %v128 ]
  %v140 = icmp slt i64 %v120, 0
  %v141 = select i1 %v140, i64 %v7, i64 0
  %v142 = add i64 %v141, %v120
  %v143 = icmp slt i64 %v142, 0
  br i1 %v143, label %v144, label %v132, !prof !6
v144:
  br label %v132
v132:
  %v131 = phi i64 [ 0, %v144 ], [ %v142, %v138 ]
  %v145 = icmp slt i64 %v142, %v7
  br i1 %v145, label %v109, label %v130, !prof !7
v130:
  br label %v109
v118:
  %v55 = phi i64 [ %v110, %v64 ], [ %v108, %v109 ]
  %v146 = phi i64 [ %v116, %v64 ], [ 0, %v109 ]
  %v147 = mul i64 %v146, %v8
  %v148 = getelementptr i8, ptr %v134, i64 %v147
  %v42 = load i32, ptr %v148, align 4
  %v116 = add nuw nsw i64 %v146, 1
  %v45 = sext i32 %v42 to i64
  %v149 = icmp sgt i32 %v42, 127
  %v150 = select i1 %v35, i1 %v149, i1 false
  br i1 %v150, label %v40, label %v65
v60:
  %v151 = phi i64 [ %v49, %v40 ], [ %v152, %v60 ]
  %v153 = phi i64 [ 1, %v40 ], [ %v154, %v60 ]
  %v152 = add nsw i64 %v151, -1
  %v154 = add nuw nsw i64 %v153, 1
  %v155 = sub nsw i64 %v49, %v153
  %v156 = mul nsw i64 %v155, 6
  %v157 = lshr i64 %v44, %v156
  %v158 = add nsw i64 %v153, %v55
  %v159 = icmp slt i64 %v158, 0
  %v160 = select i1 %v159, i64 %v22, i64 0
  %v161 = getelementptr i8, ptr %v21, i64 %v158
  %v162 = getelementptr i8, ptr %v161, i64 %v160
  %v163 = trunc i64 %v157 to i8
  %v164 = and i8 %v163, 63
  %v165 = or disjoint i8 %v164, -128
  store i8 %v165, ptr %v162, align 1
  %v166 = icmp samesign ugt i64 %v151, 1
  br i1 %v166, label %v60, label %v61
}
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
!0 = !{!1}
!1 = distinct !{!1, !2, !"_ZN8fuseflow8frontend3ops7strings10text_loops4_putB3v45B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C7mutable7alignedExx23Literal_5bint_5d_284_29: %v0"}
!2 = distinct !{!2, !"_ZN8fuseflow8frontend3ops7strings10text_loops4_putB3v45B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C7mutable7alignedExx23Literal_5bint_5d_284_29"}
!3 = !{!4}
!4 = distinct !{!4, !5, !"_ZN8fuseflow8frontend3ops7strings10text_loops4_putB3v46B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C7mutable7alignedExix: %v0"}
!5 = distinct !{!5, !"_ZN8fuseflow8frontend3ops7strings10text_loops4_putB3v46B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C7mutable7alignedExix"}
!6 = !{!"branch_weights", i32 1, i32 99}
!7 = !{!"branch_weights", i32 99, i32 1}
