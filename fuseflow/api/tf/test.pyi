"""`tf.test`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.testing.case import (
    TestCase as TestCase, get_temp_dir as get_temp_dir, main as main, mock as mock,
)
from fuseflow.libraries.testing.devices import (
    gpu_device_name as gpu_device_name, is_built_with_cuda as is_built_with_cuda, is_gpu_available as is_gpu_available,
)
from fuseflow.libraries.testing.gradient_check import (
    compute_gradient as compute_gradient, compute_gradient_error as compute_gradient_error,
)

__all__ = [
    "TestCase", "compute_gradient", "compute_gradient_error", "get_temp_dir", "gpu_device_name", "is_built_with_cuda",
    "is_gpu_available", "main", "mock",
]
