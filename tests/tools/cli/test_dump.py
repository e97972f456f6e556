import json
import sys

import pytest
from python_process import python

from fuseflow.tools.cli import main

SCRIPT = """
    import sys
    import tensorflow as tf
    x = tf.placeholder(tf.float32, [None, 4], "x")
    w = tf.Variable(tf.random_normal([4]))
    first = tf.exp(x * w, "first")
    second = tf.tanh(x, "second")
    with tf.Session() as session:
        session.run(w.initializer)
        print("chatter")
        session.run(first, {x: [[0] * 4] * int(sys.argv[1])})
        session.run(second, {x: [[0] * 4]})
        open("finished", "w")
"""


@pytest.mark.parametrize("model", ["frozen.pb", "unfrozen.pbtxt --fetch y", "run", "served"])
def test_every_kind_of_model(files, command, model):
    status, text = command(f"dump {model} --shape 5,2")
    assert (status, text) == (0, 'kernel 0 loops: Mul "y" stores f32[5,2]: it is a result of the step')


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("--stage graph", "y: float32[?,2] = Mul(x, w/read)"),
        ("--format dot", "digraph"),
        ("--format svg", "<svg"),
        ("--stage ir --feed x=[[1,2],[3,4]]", "module(%0: f32[2,2])"),
        ("--after fuse", "= fused"),
        ("--diff", "=== pass 1, simplify"),
        ("--stage plan", "plan(argument0: float32[1,2])"),
        ("--stage llvm", "fmul"),
        ("--stage llvm --target gpu", "ptx_kernel"),
        ("--stage asm", "# kernel 0"),
        ("--stage ptx", "mul.rn.ftz.f32"),
        ("--without fuse --diff", "isolate"),
    ],
)
def test_stages(files, command, words, text):
    status, output = command(f"dump frozen.pb {words}")
    assert status == 0 and text in output and "\x1b" not in output


def test_colour_is_for_a_terminal(files, command, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[32m+" in command("dump frozen.pb --diff")[1]
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in command("dump frozen.pb --diff")[1]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("absent.pb", "No such file"),
        ("absent.py", "No such file"),
        ("frozen.pb --shape 3", "Cannot feed value of shape (3,)"),
        ("frozen.pb --after fusion", "no pass 'fusion'"),
        ("frozen.pb --without expand", "needs these passes"),
        ("frozen.pb --stage plan --diff", "--diff goes with --stage ir"),
        ("frozen.pb -o absent/graph.html", "absent/graph.html; No such file"),
        ("frozen.pb --step 2", "--step cannot go with a model"),
    ],
)
def test_faults_are_named(files, command, words, message):
    status, text = command(f"dump {words}")
    assert status == 1 and message in text


def test_ir_text_goes_through_opt_and_back(files, command, capsys, monkeypatch):
    assert main(["dump", "frozen.pb", "--constants", "-o", "step.ir"]) == 0
    with open("step.ir") as sys_stdin:
        monkeypatch.setattr(sys, "stdin", sys_stdin)
        assert main(["opt"]) == 0 and capsys.readouterr().out == (files / "step.ir").read_text()
    assert 'Mul "y"' in command("dump step.ir")[1] and "y (Mul)" in command("profile step.ir --runs 2")[1]
    assert command("dump step.ir --stage graph") == (1, "fuseflow dump: IR text holds no graph")


def test_profile_of_a_model(files, command):
    status, text = command("profile served --shape x=100,2 --runs 3 --trace trace.json")
    assert status == 0 and "median of 3 runs" in text and "y (Mul)" in text
    assert json.loads((files / "trace.json").read_text())["traceEvents"][1]["args"]["name"] == "y"


@pytest.mark.parametrize(
    ("words", "texts"),
    [
        ("dump train.py -- 3", ["f32[3,4]", 'train.py:6   first = tf.exp(x * w, "first")']),
        ("dump train.py --step 2 -- 3", ['Tanh "second"']),
        ("dump train.py --fetch second -- 3", ['Tanh "second"', "f32[3,4]"]),
        ("profile train.py --runs 2 -- 3", ["first (Exp+Mul)", "train.py:6"]),
    ],
)
def test_a_script_stops_at_its_step(tmp_path, words, texts):
    done = python(tmp_path, f"-m fuseflow {words}", train=SCRIPT)
    assert done.returncode == 0 and all(text in done.stdout for text in texts), done.stderr
    assert "chatter" in done.stderr and "chatter" not in done.stdout and not (tmp_path / "finished").exists()


def test_a_script_that_fails_shows_its_own_traceback(tmp_path):
    done = python(tmp_path, "-m fuseflow dump train.py", train=SCRIPT)
    assert done.returncode == 1 and "IndexError" in done.stderr and "runpy" not in done.stderr
