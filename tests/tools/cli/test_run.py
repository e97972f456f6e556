from python_process import output_of, python


def test_a_script_runs_as_under_python(tmp_path):
    script = """
        import sys
        print(__name__, sys.argv, "numpy" in sys.modules)
        import beside
        import tensorflow.compat.v1 as tf
        print(tf.Session().run(tf.constant(2) * 3), tf.__version__, beside.HALF)
        sys.exit(7)
    """
    beside = "import numpy as np\nHALF = np.float(0.5)"
    done = python(tmp_path, "-m fuseflow run train.py --help -x -- y", train=script, beside=beside)
    assert done.stdout.splitlines() == ["__main__ ['train.py', '--help', '-x', '--', 'y'] False", "6 1.15.5 0.5"]
    assert (done.returncode, done.stderr) == (7, "")


def test_child_processes_and_modules(tmp_path):
    script = """
        import multiprocessing, subprocess, sys

        def child():
            from tensorflow.python.client import device_lib
            print(device_lib.list_local_devices()[0].name, flush=True)

        if __name__ == "__main__":
            process = multiprocessing.get_context("spawn").Process(target=child)
            process.start()
            process.join()
            subprocess.run([sys.executable, "-c", "import tensorflow; print(tensorflow.__name__)"])
    """
    assert output_of(tmp_path, "-m fuseflow run -m parent", parent=script) == ["/device:CPU:0", "fuseflow"]


def test_it_goes_before_another_tensorflow_and_keeps_another_sitecustomize(tmp_path):
    (other := tmp_path / "other").mkdir()
    (other / "tensorflow.py").write_text("")
    (other / "sitecustomize.py").write_text("import builtins\nbuiltins.CUSTOM = 1")
    script = "import tensorflow\nprint(tensorflow.__name__, CUSTOM)"
    assert output_of(tmp_path, "-m fuseflow run script.py", [other], script=script) == ["fuseflow 1"]
