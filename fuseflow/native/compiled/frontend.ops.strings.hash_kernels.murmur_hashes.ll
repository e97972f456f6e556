; Written by tools/compile_loops.py, from source with the digest b1d2fbd2143c205e3eb35d6005715c5324ffc60ac0e451e99a223b77b0da5ee8
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr readonly captures(none) %v13, i64 %v14, i64 %v15, i64 %v16, ptr readnone captures(none) %v17, ptr readnone captures(none) %v18, i64 %v19, i64 %v20, ptr writeonly captures(none) %v21, i64 %v22, i64 %v23) local_unnamed_addr #0 {
v24:
  %v25 = icmp slt i64 %v22, 1
  br i1 %v25, label %v26, label %v27
v26:
  store ptr null, ptr %v0, align 8
  ret i32 0
v27:
  %v28 = phi i64 [ %v29, %v30 ], [ 0, %v24 ]
  %v29 = add nuw nsw i64 %v28, 1
  %v31 = getelementptr i64, ptr %v13, i64 %v28
  %v32 = load i64, ptr %v31, align 8
  %v33 = getelementptr i8, ptr %v31, i64 8
  %v34 = load i64, ptr %v33, align 8
  %v35 = sub nsw i64 %v34, %v32
  %v36 = mul i64 %v35, -4132994306676758123
  %v37 = xor i64 %v36, %v16
  %v38 = add nsw i64 %v32, 8
  %v39 = icmp sgt i64 %v38, %v34
  br i1 %v39, label %v40, label %v41
v41:
  %v42 = phi i64 [ %v43, %v44 ], [ %v32, %v27 ]
  %v45 = phi i64 [ %v46, %v44 ], [ %v37, %v27 ]
  %v47 = getelementptr i8, ptr %v6, i64 %v42
  br label %v48
v48:
  %v49 = phi i64 [ 0, %v41 ], [ %v50, %v48 ]
  %v51 = phi i64 [ 0, %v41 ], [ %v52, %v48 ]
  %v52 = add nuw nsw i64 %v51, 1
  %v53 = getelementptr i8, ptr %v47, i64 %v51
  %v54 = load i8, ptr %v53, align 1, !noalias !0
  %v55 = zext i8 %v54 to i64
  %v56 = shl nsw i64 %v51, 3
  %v57 = shl i64 %v55, %v56
  %v50 = or i64 %v57, %v49
  %v58 = icmp eq i64 %v52, 8
  br i1 %v58, label %v44, label %v48
v44:
  %v43 = add nsw i64 %v42, 8
  %v59 = mul i64 %v50, -4132994306676758123
  %v60 = lshr i64 %v59, 47
  %v61 = xor i64 %v60, %v59
  %v62 = mul i64 %v61, -4132994306676758123
  %v63 = xor i64 %v62, %v45
  %v46 = mul i64 %v63, -4132994306676758123
  %v64 = add nsw i64 %v42, 16
  %v65 = icmp sgt i64 %v64, %v34
  br i1 %v65, label %v40, label %v41
v40:
  %v66 = phi i64 [ %v32, %v27 ], [ %v43, %v44 ]
  %v67 = phi i64 [ %v37, %v27 ], [ %v46, %v44 ]
  %v68 = icmp slt i64 %v66, %v34
  br i1 %v68, label %v69, label %v30
v69:
  %v70 = sub nsw i64 %v34, %v66
  %v71 = getelementptr i8, ptr %v6, i64 %v66
  br label %v72
v72:
  %v73 = phi i64 [ 0, %v69 ], [ %v74, %v72 ]
  %v75 = phi i64 [ 0, %v69 ], [ %v76, %v72 ]
  %v76 = add nuw nsw i64 %v75, 1
  %v77 = getelementptr i8, ptr %v71, i64 %v75
  %v78 = load i8, ptr %v77, align 1, !noalias !5
  %v79 = zext i8 %v78 to i64
  %v80 = shl nsw i64 %v75, 3
  %v81 = shl i64 %v79, %v80
  %v74 = or i64 %v81, %v73
  %v82 = icmp eq i64 %v76, %v70
  br i1 %v82, label %v83, label %v72
v83:
  %v84 = xor i64 %v74, %v67
  %v85 = mul i64 %v84, -4132994306676758123
  br label %v30
v30:
  %v86 = phi i64 [ %v85, %v83 ], [ %v67, %v40 ]
  %v87 = lshr i64 %v86, 47
  %v88 = xor i64 %v87, %v86
  %v89 = mul i64 %v88, -4132994306676758123
  %v90 = lshr i64 %v89, 47
  %v91 = xor i64 %v90, %v89
  %v92 = getelementptr i64, ptr %v21, i64 %v28
  store i64 %v91, ptr %v92, align 8
  %v93 = icmp eq i64 %v22, %v29
  br i1 %v93, label %v26, label %v27
}
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
!0 = !{!1, !3}
!1 = distinct !{!1, !2, !"_ZN8fuseflow6native12string_index7word_atB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!2 = distinct !{!2, !"_ZN8fuseflow6native12string_index7word_atB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
!3 = distinct !{!3, !4, !"_ZN8fuseflow6native12string_index6murmurB2v2B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExxy: %v0"}
!4 = distinct !{!4, !"_ZN8fuseflow6native12string_index6murmurB2v2B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExxy"}
!5 = !{!6, !3}
!6 = distinct !{!6, !7, !"_ZN8fuseflow6native12string_index7word_atB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx: %v0"}
!7 = distinct !{!7, !"_ZN8fuseflow6native12string_index7word_atB2v3B54c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqErM2AZLaAIAE5ArrayIhLi1E1C8readonly7alignedExx"}
