"""Calls an exported library through ctypes, as any language could: from its descriptions of itself alone."""

import ctypes
import math
import os
import shutil

import numpy as np
import pytest

needs_compiler = pytest.mark.skipif(
    not shutil.which("cc") or os.uname().sysname != "Linux", reason="needs a C compiler for Linux"
)


class Info(ctypes.Structure):
    _fields_ = [
        ("name", ctypes.c_char_p),
        ("type", ctypes.c_char_p),
        ("element_bytes", ctypes.c_size_t),
        ("bytes", ctypes.c_size_t),
        ("rank", ctypes.c_int),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
    ]

    @property
    def dtype(self):
        return np.dtype(self.type.decode())


class Failure(Exception):
    def __init__(self, status, message):
        super().__init__(message)
        self.status, self.message = status, message


class Handle:
    def __init__(self, path, name="model", threads=0):
        self.library, self.name, self.handle = ctypes.CDLL(str(path)), name, ctypes.c_void_p()
        self.inputs, self.outputs, self.variables = map(self._infos, ("input", "output", "variable"))
        self._call("create", ctypes.byref(self.handle), threads)

    def _function(self, word, result=ctypes.c_int):
        function = self.library[f"{self.name}_{word}"]
        function.restype = result
        return function

    def _infos(self, kind):
        describe, found = self._function(kind, ctypes.POINTER(Info)), []
        while info := describe(ctypes.c_size_t(len(found))):
            found.append(info[0])
        return found

    def _call(self, word, *arguments):
        if status := self._function(word)(*arguments):
            raise Failure(status, self._function("error", ctypes.c_char_p)(self.handle).decode())

    def run_words(self, words):
        """It gives views of the handle's own memory."""
        given = (ctypes.c_int64 * len(words))(*words)
        fetched = (ctypes.c_int64 * sum(1 + info.rank for info in self.outputs))()
        self._call("run", self.handle, given, fetched)
        results, words = [], iter(fetched)
        for info in self.outputs:
            address, shape = next(words), [next(words) for _ in range(info.rank)]
            memory = (ctypes.c_char * (math.prod(shape) * info.element_bytes)).from_address(address)
            results.append(np.ndarray(shape, info.dtype, memory))
        return results

    def views(self, *values):
        arrays = [np.asarray(value, info.dtype, order="C") for value, info in zip(values, self.inputs, strict=True)]
        return self.run_words([word for array in arrays for word in (array.ctypes.data, *array.shape)])

    def __call__(self, *values):
        return [view.copy() for view in self.views(*values)]

    def _copy(self, word, name, array):
        self._call(word, self.handle, name.encode(), ctypes.c_void_p(array.ctypes.data), ctypes.c_size_t(array.nbytes))

    def __getitem__(self, name):
        [info] = [info for info in self.variables if info.name.decode() == name]
        self._copy("get_variable", name, array := np.empty(info.shape[: info.rank], info.dtype))
        return array

    def __setitem__(self, name, array):
        self._copy("set_variable", name, np.asarray(array, order="C"))

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._function("destroy", None)(self.handle)
