"""Which of NVIDIA's libraries can serve on this machine. Each is loaded when a step first has work for it."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from fuseflow.backends.cuda import blas, cudnn
from fuseflow.backends.cuda.bindings import TRIAL_ERRORS, NotInstalled, first_line, log
from fuseflow.backends.cuda.launches import LibraryCall
from fuseflow.ir.plan import StageCall
from fuseflow.ir.stages import Product

if TYPE_CHECKING:
    from fuseflow.backends.cuda.driver import Gpu

T = TypeVar("T")


class Libraries:
    def __init__(self, gpu: Gpu) -> None:
        self.gpu, self._lock = gpu, threading.RLock()
        self._loaded: dict[str, Any] = {}

    def _library(self, name: str, load: Callable[[Gpu], T]) -> T | None:
        with self._lock:
            if name not in self._loaded:
                try:
                    self._loaded[name] = load(self.gpu)
                except (NotInstalled, *TRIAL_ERRORS) as error:
                    self._loaded[name] = None
                    if not isinstance(error, NotInstalled):
                        log.warning("fuseflow uses its own kernels in place of %s: %s", name, first_line(error))
            library: T | None = self._loaded[name]
        return library

    def call_for(self, call: StageCall) -> LibraryCall | None:
        stage = call.stage
        assert isinstance(stage, Product)
        if (matrices := blas.matrices_of(stage)) is not None:
            cublas = self._library("cuBLAS", blas.Blas) if blas.is_worth_a_call(stage) else None
            return None if cublas is None else blas.Gemm(cublas, call, stage, matrices)
        found = self._library("cuDNN", self._load_cudnn) if cudnn.is_worth_a_trial(call, stage) else None
        return None if found is None else cudnn.Convolve(found, call, stage)

    def _load_cudnn(self, gpu: Gpu) -> cudnn.Cudnn:
        return cudnn.Cudnn(gpu, lambda: self._library("cuBLAS", blas.Blas))
