"""Builds C programs on exported libraries."""

import platform
import re
import runpy
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from exported import needs_compiler

import fuseflow as tf
from fuseflow.backends.cpu.machine import usable_cores

pytestmark = needs_compiler
HERE = Path(__file__).parent
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-I."]
on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="starts from x86-64")


def needs(*programs):
    return pytest.mark.skipif(not all(map(shutil.which, programs)), reason=f"needs {' and '.join(programs)}")


def output_of(folder, *command, given=b""):
    done = subprocess.run(command, cwd=folder, input=given, capture_output=True, timeout=200)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


class TwoModels:
    """A digits classifier and an RNN, and what a Session gives for the inputs of two_models.c."""

    def __init__(self):
        random = np.random.default_rng(0)
        given = random.random([300, 64], "f4"), random.random([300, 7, 4], "f4"), random.integers(0, 8, 300, "i4")
        self.given = b"".join(array.tobytes() for array in given)
        with tf.Graph().as_default():
            tf.set_random_seed(0)
            images = tf.placeholder(tf.float32, [None, 64], "images")
            planes = tf.layers.conv2d(tf.reshape(images, [-1, 8, 8, 1]), 8, 3, activation=tf.nn.relu)
            scores = tf.nn.softmax(tf.layers.dense(tf.layers.flatten(tf.layers.max_pooling2d(planes, 2, 2)), 10))
            sequences = tf.placeholder(tf.float32, [None, None, 4], "sequences")
            lengths = tf.placeholder(tf.int32, [None], "lengths")
            states, _ = tf.nn.dynamic_rnn(tf.nn.rnn_cell.LSTMCell(16), sequences, lengths, dtype=tf.float32)
            session = tf.Session()
            session.run(tf.global_variables_initializer())
        self.digits = tf.compile({"scores": scores}, images, session=session)
        self.rnn = tf.compile({"states": states}, [sequences, lengths], session=session)
        runs = [session.run([scores, states], dict(zip((images, sequences, lengths), (x[:n] for x in given))))
                for n in (1, 300)]  # fmt: skip
        self.expected = np.concatenate([x.ravel() for x in (*runs[0], *runs[1], runs[1][0])])

    def check(self, folder, *command):
        found = np.frombuffer(output_of(folder, *command, given=self.given), "f4")
        np.testing.assert_allclose(found, self.expected, rtol=1e-5, atol=1e-6)


@pytest.fixture(scope="module")
def models():
    return TwoModels()


@pytest.fixture(scope="module")
def built(models, tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    models.digits.export(folder / "digits.so", threads=2)
    models.rnn.export(folder / "rnn.a", threads=2)
    output_of(folder, "cc", *STRICT, HERE / "two_models.c", "./digits.so", "rnn.a", "-pthread", "-lm", "-o", "program")
    return folder


def test_a_classifier_and_an_rnn_give_a_sessions_results(models, built):
    models.check(built, "./program")


@needs("valgrind")
def test_nothing_leaks_and_no_stray_memory_is_touched(models, built):
    options = "-q --error-exitcode=1 --leak-check=full --show-leak-kinds=all --errors-for-leak-kinds=all"
    models.check(built, "valgrind", *options.split(), "./program")


@needs("nm", "readelf")
def test_a_library_needs_only_the_c_runtime_and_shows_only_its_own_names(built):
    needed = re.findall(r"NEEDED.*\[(\w+)", output_of(built, "readelf", "-d", "digits.so").decode())
    assert {*needed} <= {"libc", "libm", "libpthread", "ld"}
    shown = output_of(built, "nm", "-D", "--defined-only", "-j", "digits.so").decode().split()
    assert "digits_run" in shown and all(name.startswith(("digits_", "_")) for name in shown)


@on_x86
@needs("qemu-x86_64")
def test_a_processor_without_avx2_is_refused(built):
    (built / "refused.c").write_text(
        '#include <stdio.h>\n#include "digits.h"\n'
        'int main(void) { digits_handle *h; printf("%d ", digits_create(&h, 0)); puts(digits_error(h)); }'
    )
    output_of(built, "cc", "refused.c", "./digits.so", "-o", "refused")
    text = output_of(built, "qemu-x86_64", "-cpu", "Nehalem", "./refused").decode()
    assert re.match(r"9 This library is for x86-64 with AVX2, but this processor lacks .*\bavx2\b.*--cpu", text)


@on_x86
@needs("aarch64-linux-gnu-gcc", "qemu-aarch64")
def test_both_run_on_arm(models, tmp_path, monkeypatch):
    monkeypatch.delenv("CC", raising=False)
    models.digits.export(tmp_path / "digits.o", cpu="arm64", threads=2)
    models.rnn.export(tmp_path / "rnn.a", cpu="arm64", threads=2)
    words = HERE / "two_models.c", "digits.o", "rnn.a", "-static", "-pthread", "-lm", "-o", "program"
    output_of(tmp_path, "aarch64-linux-gnu-gcc", *STRICT, *words)
    models.check(tmp_path, "qemu-aarch64", "./program")


def test_the_process_is_left_as_it_was(tmp_path):
    x, copies = tf.placeholder(tf.float32, [None, 64], "x"), tf.placeholder(tf.int64, [], "copies")
    y = tf.tile(tf.tanh(1 / x) / 3, [copies, 1])
    tf.compile({"y": y}, [x, copies]).export(tmp_path / "model.o", threads=2)
    output_of(tmp_path, "cc", *STRICT, HERE / "good_citizen.c", "model.o", "-pthread", "-lm", "-o", "program")
    assert output_of(tmp_path, "./program").split() == [b"%d" % min(2, usable_cores()), b"1"]


ODD_NAMES = [
    '*/ #error "no" /*', "a\n#error no", "ends in \\", "tri??/", "int", "class", "errno", "NULL", "int64_t", "", "9",
    "é\ud800", "a b", "a_b", "a_b_2", "%s%n", "${name}", "x" * 200,
]  # fmt: skip


def test_odd_names_stay_text_and_the_headers_example_runs(tmp_path):
    x = tf.placeholder(tf.float32, [None, 2], "1st/float.x-")
    with tf.control_dependencies([tf.assert_less(x, 1.0, message='"); %n */')]):
        y = tf.reduce_sum(x) + tf.assign_add(tf.Variable(41.0, name="a/b.c"), 1)
    tf.compile(dict.fromkeys(ODD_NAMES, y), x).export(tmp_path / "2 odd-name's.a")
    header = (tmp_path / "2 odd-name's.h").read_text("ascii")
    example = re.search(r"^ \*     int main.*?^ \*     }$", header, re.MULTILINE | re.DOTALL)[0].replace("\n *", "\n")[
        2:
    ]
    naming = "for (size_t i = 0; model_2_odd_name_s_output(i); i++) puts(model_2_odd_name_s_output(i)->name);"
    includes = '#include <errno.h>\n#include <stdio.h>\n#include "2 odd-name\'s.h"\n'
    (tmp_path / "main.c").write_text(includes + example.replace("return status;", f"{naming}\nreturn status;"))
    output_of(tmp_path, "cc", "-std=c99", *STRICT, "main.c", "2 odd-name's.a", "-pthread", "-lm", "-o", "program")
    expected = "".join(f"{line}\n" for line in ["42", *ODD_NAMES]).encode(errors="backslashreplace")
    assert output_of(tmp_path, "./program") == expected
    if shutil.which("c++"):
        (tmp_path / "main.cc").write_text(includes)
        output_of(tmp_path, "c++", "-fsyntax-only", *STRICT, "main.cc")


def test_the_example(capsys):
    runpy.run_path(str(HERE.parents[2] / "examples" / "export_digits.py"), run_name="__main__")
    true, read = (line.split()[-10:] for line in capsys.readouterr().out.splitlines())
    assert sum(a == b for a, b in zip(true, read, strict=True)) >= 8
