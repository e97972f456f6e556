; Written by tools/compile_loops.py, from source with the digest 533260fd507d58b2a67b53c350cf40149f65c53d6434c3193a04c1527f41bfa2
@.const.array.data = internal unnamed_addr constant [256 x i8] c"\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF>\FF\FF456789:;<=\FF\FF\FF\FF\FF\FF\FF\00\01\02\03\04\05\06\07\08\09\0A\0B\0C\0D\0E\0F\10\11\12\13\14\15\16\17\18\19\FF\FF\FF\FF?\FF\1A\1B\1C\1D\1E\1F !\22#$%&'()*+,-./0123\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF", align 1
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, ptr readnone captures(none) %v9, ptr readnone captures(none) %v10, i64 %v11, i64 %v12, ptr readonly captures(none) %v13, i64 %v14, i64 %v15, ptr readnone captures(none) %v16, ptr readnone captures(none) %v17, i64 %v18, i64 %v19, ptr writeonly captures(none) %v20, i64 %v21, i64 %v22, ptr readnone captures(none) %v23, ptr readnone captures(none) %v24, i64 %v25, i64 %v26, ptr writeonly captures(none) %v27, i64 %v28, i64 %v29) local_unnamed_addr #0 {
v30:
  %v31 = icmp sgt i64 %v14, 1
  br i1 %v31, label %v32, label %v33
v32:
  %v34 = add nsw i64 %v14, -2
  br label %v35
v36:
  %v37 = sub nsw i64 %v38, %v39
  %v40 = and i64 %v37, 3
  %v41 = icmp eq i64 %v40, 0
  br i1 %v41, label %v42, label %v43
v42:
  %v44 = icmp sgt i64 %v38, 0
  %v45 = select i1 %v44, i64 0, i64 %v7
  %v46 = getelementptr i8, ptr %v6, i64 %v38
  %v47 = getelementptr i8, ptr %v46, i64 -1
  %v48 = getelementptr i8, ptr %v47, i64 %v45
  %v49 = load i8, ptr %v48, align 1
  %v50 = icmp eq i8 %v49, 61
  br i1 %v50, label %v51, label %v43
v51:
  %v52 = icmp slt i64 %v38, 2
  %v53 = select i1 %v52, i64 %v7, i64 0
  %v54 = getelementptr i8, ptr %v46, i64 -2
  %v55 = getelementptr i8, ptr %v54, i64 %v53
  %v56 = load i8, ptr %v55, align 1
  %v57 = icmp eq i8 %v56, 61
  %v58 = select i1 %v57, i64 -2, i64 -1
  %v59 = add i64 %v58, %v38
  br label %v43
v43:
  %v60 = phi i64 [ %v59, %v51 ], [ %v38, %v42 ], [ %v38, %v36 ], [ %v38, %v35 ]
  %v61 = sub i64 %v60, %v39
  %v62 = and i64 %v61, 3
  %v63 = icmp eq i64 %v62, 1
  br i1 %v63, label %v33, label %v64
v33:
  %v65 = phi i64 [ -1, %v30 ], [ %v66, %v67 ], [ -1, %v68 ], [ %v66, %v43 ]
  store i64 %v65, ptr %v0, align 8
  ret i32 0
v64:
  %v69 = icmp slt i64 %v61, 1
  br i1 %v69, label %v68, label %v67
v70:
  %v71 = zext nneg i8 %v72 to i64
  %v73 = shl i64 %v74, 6
  %v75 = or i64 %v73, %v71
  %v76 = add nuw nsw i64 %v77, 6
  %v78 = icmp sgt i64 %v77, 1
  br i1 %v78, label %v79, label %v80
v79:
  %v81 = add nsw i64 %v77, -2
  %v82 = ashr i64 %v75, %v81
  %v83 = icmp slt i64 %v84, 0
  %v85 = select i1 %v83, i64 %v21, i64 0
  %v86 = getelementptr i8, ptr %v20, i64 %v84
  %v87 = getelementptr i8, ptr %v86, i64 %v85
  %v88 = trunc i64 %v82 to i8
  store i8 %v88, ptr %v87, align 1
  %v89 = add nsw i64 %v84, 1
  br label %v80
v80:
  %v90 = phi i64 [ %v89, %v79 ], [ %v84, %v70 ]
  %v91 = phi i64 [ %v81, %v79 ], [ %v76, %v70 ]
  %v92 = icmp samesign ugt i64 %v93, 1
  br i1 %v92, label %v67, label %v68
v68:
  %v94 = phi i64 [ %v95, %v64 ], [ %v90, %v80 ]
  %v96 = getelementptr i64, ptr %v27, i64 %v97
  store i64 %v94, ptr %v96, align 8
  %v98 = icmp eq i64 %v66, %v34
  br i1 %v98, label %v33, label %v35
v35:
  %v95 = phi i64 [ %v94, %v68 ], [ 0, %v32 ]
  %v66 = phi i64 [ %v97, %v68 ], [ 0, %v32 ]
  %v97 = add nuw nsw i64 %v66, 1
  %v99 = getelementptr i64, ptr %v13, i64 %v66
  %v39 = load i64, ptr %v99, align 8
  %v100 = getelementptr i64, ptr %v13, i64 %v97
  %v38 = load i64, ptr %v100, align 8
  %v101 = icmp sgt i64 %v38, %v39
  br i1 %v101, label %v36, label %v43
v67:
  %v77 = phi i64 [ %v91, %v80 ], [ 0, %v64 ]
  %v74 = phi i64 [ %v75, %v80 ], [ 0, %v64 ]
  %v84 = phi i64 [ %v90, %v80 ], [ %v95, %v64 ]
  %v93 = phi i64 [ %v102, %v80 ], [ %v61, %v64 ]
  %v103 = phi i64 [ %v104, %v80 ], [ %v39, %v64 ]
  %v102 = add nsw i64 %v93, -1
  %v104 = add i64 %v103, 1
  %v105 = icmp slt i64 %v103, 0
  %v106 = select i1 %v105, i64 %v7, i64 0
  %v107 = getelementptr i8, ptr %v6, i64 %v103
  %v108 = getelementptr i8, ptr %v107, i64 %v106
  %v109 = load i8, ptr %v108, align 1
  %v110 = zext i8 %v109 to i64
  %v111 = getelementptr i8, ptr @.const.array.data, i64 %v110
  %v72 = load i8, ptr %v111, align 1
  %v112 = icmp slt i8 %v72, 0
  br i1 %v112, label %v33, label %v70
}
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
