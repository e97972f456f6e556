"""`tf.test`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.testing.case import (
    TestCase as TestCase, get_temp_dir as get_temp_dir, main as main, mock as mock,
)
from fuseflow.libraries.testing.devices import (
    gpu_device_name as gpu_device_name, is_built_with_cuda as is_built_with_cuda,
    is_built_with_cuda as is_built_with_gpu_support, is_built_with_rocm as is_built_with_rocm,
    is_gpu_available as is_gpu_available,
)
from fuseflow.libraries.testing.gradient_check import (
    compute_gradient as compute_gradient, compute_gradient_error as compute_gradient_error,
)
from fuseflow.libraries.testing.helpers import (
    Benchmark as Benchmark, StubOutForTesting as StubOutForTesting, assert_equal_graph_def as assert_equal_graph_def,
    benchmark_config as benchmark_config, create_local_cluster as create_local_cluster,
    test_src_dir_path as test_src_dir_path,
)

__all__ = [
    "Benchmark", "StubOutForTesting", "TestCase", "assert_equal_graph_def", "benchmark_config", "compute_gradient",
    "compute_gradient_error", "create_local_cluster", "get_temp_dir", "gpu_device_name", "is_built_with_cuda",
    "is_built_with_gpu_support", "is_built_with_rocm", "is_gpu_available", "main", "mock", "test_src_dir_path",
]
