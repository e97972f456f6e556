; Written by tools/compile_loops.py, from source with the digest e5f8d0f28ece40f17a668cd08dfbe40f02705b84e7d3a50ccdc433830192cfae
define noundef i32 @loop(ptr noalias writeonly captures(none) %v0, ptr noalias readnone captures(none) %v1, ptr readnone captures(none) %v2, ptr readnone captures(none) %v3, i64 %v4, i64 %v5, ptr readonly captures(none) %v6, i64 %v7, i64 %v8, i64 %v9) local_unnamed_addr {
v10:
  %v11 = tail call i64 @llvm.smax.i64(i64 %v7, i64 0)
  br label %v12
v12:
  %v13 = phi i64 [ 0, %v10 ], [ %v14, %v15 ]
  %v16 = icmp eq i64 %v13, %v11
  br i1 %v16, label %v17, label %v15
v17:
  %v18 = phi i8 [ 0, %v15 ], [ 1, %v12 ]
  store i8 %v18, ptr %v0, align 1
  ret i32 0
v15:
  %v19 = mul i64 %v13, %v8
  %v20 = getelementptr i8, ptr %v6, i64 %v19
  %v21 = load i64, ptr %v20, align 8
  %v14 = add nuw i64 %v13, 1
  %v22 = tail call i64 @PyObject_Type(i64 %v21)
  %v23 = tail call ptr @Py_DecRef(i64 %v22)
  %v24 = icmp eq i64 %v22, %v9
  br i1 %v24, label %v12, label %v17
}
declare i64 @PyObject_Type(i64) local_unnamed_addr
declare ptr @Py_DecRef(i64) local_unnamed_addr
declare i64 @llvm.smax.i64(i64, i64) #0
attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
