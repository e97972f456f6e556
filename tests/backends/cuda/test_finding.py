"""A session works whatever driver and GPU the machine has, and says why if it cannot use them."""

import numpy as np
import pytest
from helpers import fed
from python_process import output_of

import fuseflow as tf

BROKEN = "raise ImportError('of another release')"
OBSTACLES = [
    ({"version": 11040, "absent": {"cuGraphInstantiateWithFlags"}}, "the driver is for CUDA 11.4, and 11.8 is needed"),
    ({"capability": (6, 1), "name": "GTX 1080"}, "GTX 1080 has compute capability 6.1, and 7.0 is needed"),
    ({"failing": {"cuInit": 803}}, "cuInit failed with CUDA_ERROR_SYSTEM_DRIVER_MISMATCH"),
    ({"failing": {"cuDevicePrimaryCtxRetain": 46}}, "CUDA_ERROR_DEVICE_UNAVAILABLE"),
    ({"failing": {"cuModuleLoadDataEx": 221}}, "CUDA_ERROR_JIT_COMPILER_NOT_FOUND"),
    ({"absent": {"cuInit"}}, "too old to have cuInit"),
    ({"memory_bytes": 100}, "no room"),
]


@pytest.mark.parametrize(("changes", "reason"), OBSTACLES)
def test_a_gpu_that_cannot_serve_leaves_sessions_on_the_cpu_with_one_line(
    machine, changes, reason, caplog, monkeypatch
):
    vars(machine).update(changes)
    monkeypatch.delenv("FUSEFLOW_BACKEND")
    assert [fed(lambda x: x + 1, np.float32(n)) for n in range(2)] == [1, 2]
    assert not tf.test.is_gpu_available()
    (line,) = caplog.messages
    assert line.startswith("fuseflow runs on the CPU") and reason in line and "\n" not in line
    monkeypatch.setenv("FUSEFLOW_BACKEND", "cuda")
    with pytest.raises(tf.errors.UnavailableError, match=reason):
        fed(lambda x: x + 1, np.float32(1))


def test_a_gpu_whose_kernels_do_nothing_is_not_trusted(machine):
    machine.libraries["cuda"].cuLaunchKernel = lambda *arguments: None
    with pytest.raises(tf.errors.UnavailableError, match="wrong result on trial"):
        tf.Session().list_devices()


def test_a_driver_without_a_gpu_needs_no_remark(machine, caplog, monkeypatch):
    machine.failing["cuInit"] = 100
    monkeypatch.delenv("FUSEFLOW_BACKEND")
    assert fed(lambda x: x + 1, np.float32(1)) == 2 and caplog.messages == []


def test_a_session_that_wants_no_gpu_never_calls_the_driver(machine):
    assert tf.Session(config=tf.ConfigProto(device_count={"GPU": 0})).run(tf.constant(1) + 1) == 2
    assert machine.calls == []


@pytest.mark.parametrize(("version", "capability"), [(11080, (7, 0)), (12020, (8, 6)), (13000, (12, 0))])
def test_drivers_of_cuda_11_to_13_serve(machine, version, capability):
    machine.version, machine.capability = version, capability
    assert fed(lambda x: x + 1, np.float32(1)) == 2
    assert "compute capability: {}.{}".format(*capability) in tf.Session().list_devices()[1].physical_device_desc
    assert machine.calls.count("cuLaunchKernel") == 2  # the trial's, and the step's


@pytest.mark.parametrize("files", [{"cuda/__init__.py": "", "cuda/bindings.py": BROKEN}, {"cuda.py": BROKEN}])
def test_another_packages_cuda_is_never_imported(files, tmp_path):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    program = """
        import logging, os, sys
        os.environ.pop("FUSEFLOW_BACKEND", None)
        logging.basicConfig(stream=sys.stdout, format="%(message)s")
        import fuseflow as tf
        from fuseflow.runtime.devices import devices
        devices._has_cuda_driver = lambda: True
        print(tf.Session().run(tf.constant(1) + 1))
    """
    line = "fuseflow runs on the CPU, not the GPU: the extra fuseflow[cuda] is not installed"
    assert output_of(tmp_path, "main.py", main=program) == [line, "2"]
