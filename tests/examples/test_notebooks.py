import re
from pathlib import Path

import nbformat
import pytest
from jupyter_client import AsyncKernelManager
from nbclient import NotebookClient

ROOT = Path(__file__).parents[2]
NOTEBOOKS = sorted((ROOT / "examples" / "notebooks").glob("*.ipynb"))
EXPECTED = {
    "following_a_model": ["<iframe", '<span class="op">fused</span>', "<details>", "kernel 0", r"at In\[\d\]:"],
    "writing_a_pass": ["<summary>pass 1, merge_exponentials", "Pass 1, cancel_root_of_square, changes the result"],
    "slow_kernel_and_nan": [
        '<div class="bar"',
        r"made at In\[\d\]:",
        'SqrtGrad "gradients/',
        r"falls from 0\.\d+ to 0\.\d+",
    ],
}


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_shows_what_it_says(path, tmp_path, monkeypatch):
    notebook = nbformat.read(path, as_version=4)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells), "clear its outputs"
    monkeypatch.chdir(tmp_path)  # the kernel's sockets are files here
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("FUSEFLOW_BACKEND", "cpu")
    NotebookClient(notebook, AsyncKernelManager(transport="ipc"), timeout=120).execute(cleanup_kc=True)

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert not [output for output in outputs if output.output_type == "error"]  # as a display that fails gives
    shown = "\n".join(text for output in outputs for text in (output.get("text", ""), *output.get("data", {}).values()))
    for pattern in EXPECTED[path.stem]:
        assert re.search(pattern, shown)
