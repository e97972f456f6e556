"""`tf.test`: the base class of tests, a check of gradients, and what devices there are."""

from __future__ import annotations

from fuseflow.exports import export
from fuseflow.runtime.devices.devices import has_cuda_extra, process_gpu


@export("test.is_gpu_available")
def is_gpu_available(cuda_only: bool = False, min_cuda_compute_capability: tuple[int, int] | None = None) -> bool:
    """Whether steps can run on a GPU. Every GPU that fuseflow uses is a CUDA one."""
    gpu = process_gpu()
    return gpu is not None and gpu.capability >= tuple(min_cuda_compute_capability or ())


@export("test.gpu_device_name")
def gpu_device_name() -> str:
    return "/device:GPU:0" if is_gpu_available() else ""


@export("test.is_built_with_cuda", "test.is_built_with_gpu_support")
def is_built_with_cuda() -> bool:
    """Whether the extra `fuseflow[cuda]` is installed."""
    return has_cuda_extra()


@export("test.is_built_with_rocm")
def is_built_with_rocm() -> bool:
    return False
