; Written by tools/compile_loops.py, from source with the digest 493e64986dace053c5eae9ef9e320bb274c0bd03e62dafb80d9a7d22618be01f
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr readonly captures(none) %v13, i64 %v14, i64 %v15, i64 %v16, i64 %v17, ptr readnone captures(none) %v18, ptr readnone captures(none) %v19, i64 %v20, i64 %v21, ptr writeonly captures(none) %v22, i64 %v23, i64 %v24) local_unnamed_addr #0 {
v25:
  %v26 = icmp slt i64 %v23, 1
  br i1 %v26, label %v27, label %v28
v28:
  %v29 = xor i64 %v16, 8317987319222330741
  %v30 = xor i64 %v17, 7237128888997146477
  %v31 = xor i64 %v16, 7816392313619706465
  %v32 = xor i64 %v17, 8387220255154660723
  br label %v33
v34:
  %v35 = xor i64 %v36, %v37
  %v38 = icmp samesign ugt i64 %v39, 1
  br i1 %v38, label %v40, label %v41
v41:
  %v42 = phi i64 [ %v30, %v33 ], [ %v43, %v34 ]
  %v44 = phi i64 [ %v29, %v33 ], [ %v35, %v34 ]
  %v45 = phi i64 [ %v32, %v33 ], [ %v46, %v34 ]
  %v47 = phi i64 [ %v31, %v33 ], [ %v48, %v34 ]
  %v49 = xor i64 %v47, 255
  br label %v50
v51:
  %v52 = xor i64 %v53, %v54
  %v55 = xor i64 %v52, %v56
  %v57 = getelementptr i64, ptr %v22, i64 %v58
  store i64 %v55, ptr %v57, align 8
  %v59 = icmp eq i64 %v60, %v23
  br i1 %v59, label %v27, label %v33
v27:
  store ptr null, ptr %v0, align 8
  ret i32 0
v33:
  %v58 = phi i64 [ 0, %v28 ], [ %v60, %v51 ]
  %v60 = add nuw nsw i64 %v58, 1
  %v61 = getelementptr i64, ptr %v13, i64 %v58
  %v62 = load i64, ptr %v61, align 8
  %v63 = getelementptr i8, ptr %v61, i64 8
  %v64 = load i64, ptr %v63, align 8
  %v65 = sub i64 %v64, %v62
  %v66 = add i64 %v65, 8
  %v67 = lshr i64 %v66, 3
  %v68 = icmp ugt i64 %v65, 9223372036854775806
  %v69 = icmp eq i64 %v67, 0
  %v70 = or i1 %v68, %v69
  br i1 %v70, label %v41, label %v71
v71:
  %v72 = shl i64 %v65, 56
  br label %v40
v40:
  %v73 = phi i64 [ %v31, %v71 ], [ %v48, %v34 ]
  %v74 = phi i64 [ %v32, %v71 ], [ %v46, %v34 ]
  %v75 = phi i64 [ %v29, %v71 ], [ %v35, %v34 ]
  %v76 = phi i64 [ %v30, %v71 ], [ %v43, %v34 ]
  %v77 = phi i64 [ %v62, %v71 ], [ %v78, %v34 ]
  %v39 = phi i64 [ %v67, %v71 ], [ %v79, %v34 ]
  %v79 = add nsw i64 %v39, -1
  %v78 = add i64 %v77, 8
  %v80 = tail call i64 @llvm.smin.i64(i64 %v64, i64 range(i64 -9223372036854775800, -9223372036854775808) %v78)
  %v81 = sub nsw i64 %v80, %v77
  %v82 = icmp slt i64 %v81, 1
  br i1 %v82, label %v83, label %v84
v84:
  %v85 = getelementptr i8, ptr %v6, i64 %v77
  br label %v86
v86:
  %v87 = phi i64 [ 0, %v84 ], [ %v88, %v86 ]
  %v89 = phi i64 [ 0, %v84 ], [ %v90, %v86 ]
  %v90 = add nuw nsw i64 %v89, 1
  %v91 = getelementptr i8, ptr %v85, i64 %v89
  %v92 = load i8, ptr %v91, align 1, !noalias !0
  %v93 = zext i8 %v92 to i64
  %v94 = shl nsw i64 %v89, 3
  %v95 = shl i64 %v93, %v94
  %v88 = or i64 %v95, %v87
  %v96 = icmp eq i64 %v90, %v81
  br i1 %v96, label %v83, label %v86
v83:
  %v97 = phi i64 [ 0, %v40 ], [ %v88, %v86 ]
  %v98 = icmp sgt i64 %v78, %v64
  %v99 = select i1 %v98, i64 %v72, i64 0
  %v37 = or i64 %v97, %v99
  %v100 = xor i64 %v37, %v74
  br label %v101
v101:
  %v102 = phi i64 [ %v100, %v83 ], [ %v46, %v101 ]
  %v103 = phi i64 [ %v73, %v83 ], [ %v48, %v101 ]
  %v104 = phi i64 [ %v75, %v83 ], [ %v36, %v101 ]
  %v105 = phi i64 [ %v76, %v83 ], [ %v43, %v101 ]
  %v106 = phi i64 [ 2, %v83 ], [ %v107, %v101 ]
  %v107 = add nsw i64 %v106, -1
  %v108 = add i64 %v104, %v105
  %v109 = add i64 %v102, %v103
  %v110 = tail call i64 @llvm.fshl.i64(i64 %v108, i64 %v108, i64 32)
  %v111 = tail call i64 @llvm.fshl.i64(i64 %v105, i64 %v105, i64 13)
  %v112 = tail call i64 @llvm.fshl.i64(i64 %v102, i64 %v102, i64 16)
  %v113 = xor i64 %v108, %v111
  %v114 = xor i64 %v112, %v109
  %v36 = add i64 %v114, %v110
  %v115 = tail call i64 @llvm.fshl.i64(i64 %v113, i64 %v113, i64 17)
  %v116 = add i64 %v109, %v113
  %v43 = xor i64 %v116, %v115
  %v48 = tail call i64 @llvm.fshl.i64(i64 %v116, i64 %v116, i64 32)
  %v117 = tail call i64 @llvm.fshl.i64(i64 %v114, i64 %v114, i64 21)
  %v46 = xor i64 %v117, %v36
  %v118 = icmp samesign ugt i64 %v106, 1
  br i1 %v118, label %v101, label %v34
v50:
  %v119 = phi i64 [ %v49, %v41 ], [ %v56, %v50 ]
  %v120 = phi i64 [ %v45, %v41 ], [ %v121, %v50 ]
  %v122 = phi i64 [ %v44, %v41 ], [ %v123, %v50 ]
  %v124 = phi i64 [ %v42, %v41 ], [ %v54, %v50 ]
  %v125 = phi i64 [ 4, %v41 ], [ %v126, %v50 ]
  %v126 = add nsw i64 %v125, -1
  %v127 = add i64 %v122, %v124
  %v128 = add i64 %v119, %v120
  %v129 = tail call i64 @llvm.fshl.i64(i64 %v127, i64 %v127, i64 32)
  %v130 = tail call i64 @llvm.fshl.i64(i64 %v124, i64 %v124, i64 13)
  %v131 = tail call i64 @llvm.fshl.i64(i64 %v120, i64 %v120, i64 16)
  %v132 = xor i64 %v127, %v130
  %v133 = xor i64 %v128, %v131
  %v123 = add i64 %v133, %v129
  %v134 = tail call i64 @llvm.fshl.i64(i64 %v132, i64 %v132, i64 17)
  %v135 = add i64 %v128, %v132
  %v54 = xor i64 %v135, %v134
  %v56 = tail call i64 @llvm.fshl.i64(i64 %v135, i64 %v135, i64 32)
  %v53 = tail call i64 @llvm.fshl.i64(i64 %v133, i64 %v133, i64 21)
  %v121 = xor i64 %v53, %v123
  %v136 = icmp samesign ugt i64 %v125, 1
  br i1 %v136, label %v50, label %v51
}
declare i64 @llvm.smin.i64(i64, i64) #1
declare i64 @llvm.fshl.i64(i64, i64, i64) #1
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
!0 = !{!1}
!1 = distinct !{!1, !2, !"_ZN8fuseflow6native12string_index7word_atB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!2 = distinct !{!2, !"_ZN8fuseflow6native12string_index7word_atB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
