"""The networks of benchmarks/networks are written and raced with nothing but fuseflow."""

import os
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import fuseflow as tf

FOLDER = Path(__file__).parents[2] / "benchmarks" / "networks"


def race(folder, *arguments):
    environment = {key: value for key, value in os.environ.items() if key != "PEER_PYTHON"} | {"NETS_DIR": str(folder)}
    command = [sys.executable, FOLDER / "race.py", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def imported(stem):
    """Imports a written network, and gives its feeds."""
    tf.import_graph_def(tf.GraphDef.FromString(Path(f"{stem}.pb").read_bytes()), name="")
    return {f"{name}:0": value for name, value in np.load(f"{stem}.npz").items()}


def test_a_race_writes_its_files_at_the_batch_size_asked_for(tmp_path):
    done = race(tmp_path, "mlp_unfrozen", "--batch", "3", "--on", "fuseflow", "--rounds", "1", "--seconds", "0")
    assert done.returncode == 0, done.stderr
    assert done.stdout.split()[:2] == ["mlp_unfrozen_batch3", "fuseflow"]
    assert np.load(tmp_path / "mlp_unfrozen_batch3.npz")["x0"].shape == (3, 784)


def test_a_race_says_which_python_it_lacks(tmp_path):
    assert "set PEER_PYTHON" in race(tmp_path, "--on", "fuseflow,tf").stderr


@pytest.mark.parametrize("name, op_type", [("bilstm_tagger", "LSTM"), ("gru_classifier", "GRU")])
def test_a_recurrent_network_reaches_the_peers_as_their_own_op(name, op_type, tmp_path, monkeypatch):
    onnx, runtime = pytest.importorskip("onnx"), pytest.importorskip("onnxruntime")
    monkeypatch.syspath_prepend(FOLDER)
    nets, stem = runpy.run_path(str(FOLDER / "nets.py")), tmp_path / f"{name}_batch2"
    nets["write"](tmp_path, name, 2)
    nets["write_onnx"](stem, name)
    assert op_type in [node.op_type for node in onnx.load(f"{stem}.onnx").graph.node]
    feeds = imported(stem)
    with tf.Session() as session:
        want = session.run("y:0", feeds)
    [got] = runtime.InferenceSession(f"{stem}.onnx").run(None, feeds)
    np.testing.assert_allclose(got, want, atol=1e-5 * abs(want).max())


def test_a_written_network_learns_from_its_stored_start(tmp_path):
    runpy.run_path(str(FOLDER / "nets.py"))["write"](tmp_path, "bert_small_train", 1)
    feeds = imported(tmp_path / "bert_small_train_batch1")
    with tf.Session() as session:
        session.run("start")
        first, second = (session.run(["y:0", "train"], feeds)[0] for _ in range(2))
    assert 0 < second < first
