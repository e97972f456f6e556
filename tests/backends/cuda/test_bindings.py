"""The tables of C functions agree with NVIDIA's headers, where those are installed."""

import os
import re
import shutil
import site
import subprocess
from pathlib import Path

import pytest

from fuseflow.backends.cuda import blas, cudnn, driver

FOLDERS = [Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"), "include")]
FOLDERS += [found for folder in site.getsitepackages() for found in Path(folder).glob("nvidia/*/include")]
FOLDERS += map(Path, filter(None, os.environ.get("CPATH", "").split(os.pathsep)))
SCALARS = {
    "unsigned int": "unsigned",
    "size_t": "size",
    "CUdeviceptr": "size",
    "unsigned long long": "size",
    "int64_t": "int64",
    "long long int": "int64",
}


def declarations(header):
    if not shutil.which("cc") or not any((folder / header).exists() for folder in FOLDERS):
        pytest.skip(f"it needs a C compiler and {header}")
    command = ["cc", "-E", "-P", *(f"-I{folder}" for folder in FOLDERS), "-"]
    done = subprocess.run(command, input=f"#include <{header}>", capture_output=True, text=True)
    if done.returncode:
        pytest.skip(f"{header} needs other headers")
    return " ".join(done.stdout.split())


def kind_of(parameter, text):
    name = re.sub(r"\bconst\b|\w+$", "", parameter).strip()
    if "*" in name or "[" in parameter or re.search(rf"typedef struct \w+ ?\* ?{name}\b", text):
        return "*"
    return SCALARS.get(name, "int")  # or an enumeration


@pytest.mark.parametrize(("header", "module"), [("cuda.h", driver), ("cublas_v2.h", blas), ("cudnn.h", cudnn)])
def test_parameters_are_as_the_header_declares_them(header, module):
    text = declarations(header)
    for name, prototype in module.PROTOTYPES.items():
        parameters = re.search(rf"\b{name} ?\(([^)]*)\);", text)[1].split(",")
        assert [kind_of(x.strip(), text) for x in parameters if x != "void"] == prototype.split(), name
