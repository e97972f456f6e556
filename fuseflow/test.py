"""`tf.test`: the base class of tests, a check of gradients, and what devices there are."""

from __future__ import annotations

from fuseflow.namespaces import late_names as _late_names
from fuseflow.runtime.devices import has_cuda_extra as _has_cuda_extra
from fuseflow.runtime.devices import process_gpu as _process_gpu

__all__ = ["gpu_device_name", "is_built_with_cuda", "is_gpu_available"]


def is_gpu_available(cuda_only: bool = False, min_cuda_compute_capability: tuple[int, int] | None = None) -> bool:
    """Whether steps can run on a GPU. Every GPU that fuseflow uses is a CUDA one."""
    gpu = _process_gpu()
    return gpu is not None and gpu.capability >= tuple(min_cuda_compute_capability or ())


def gpu_device_name() -> str:
    return "/device:GPU:0" if is_gpu_available() else ""


def is_built_with_cuda() -> bool:
    """Whether the extra `fuseflow[cuda]` is installed."""
    return _has_cuda_extra()


is_built_with_gpu_support = is_built_with_cuda

__getattr__ = _late_names(__name__, {
    "fuseflow.testing.case": "TestCase get_temp_dir main mock",
    "fuseflow.testing.gradient_check": "compute_gradient compute_gradient_error",
})  # fmt: skip
