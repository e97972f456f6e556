from python_process import output_of, python

DEFINITIONS = """
    import fuseflow as tf
    flags = tf.app.flags
    flags.DEFINE_integer("steps", 1, "how many")
    flags.DEFINE_string(flag_name="name", default_value=None, docstring="what it is called")
    flags.DEFINE_float("rate", 0.5, "how fast")
    tf.flags.DEFINE_bool("fast", True, "")
    tf.flags.DEFINE_boolean("loud", False, "")
    FLAGS = flags.FLAGS
"""
MAIN = """
    def main(argv):
        tf.logging.info("step %d", FLAGS.steps)
        print(argv[1:], FLAGS.name)
        return 3

    flags.mark_flag_as_required("name")
    tf.app.run()
"""


def test_flags_are_parsed_when_one_is_first_read(tmp_path):
    script = """
    assert FLAGS.steps == 4
    FLAGS.rate *= 2
    print(FLAGS.rate, FLAGS.fast, FLAGS["loud"].value, "name" in FLAGS, sorted(FLAGS.__flags) == sorted(FLAGS))
    """
    lines = output_of(tmp_path, "a.py --steps 4 --nofast --loud --unknown=1", a=DEFINITIONS + script)
    assert lines == ["1.0 False True True True"]


def test_run_calls_main_and_exits_with_its_result(tmp_path):
    done = python(tmp_path, "a.py --name=x rest --unknown", a=DEFINITIONS + MAIN)
    assert (done.returncode, done.stdout, done.stderr.count("step 1")) == (3, "['rest', '--unknown'] x\n", 1)
    assert "--name" in python(tmp_path, "a.py").stderr
    assert "--steps: how many" in python(tmp_path, "a.py --help").stdout


def test_logging(tmp_path):
    script = """
        import logging
        import fuseflow as tf
        tf.logging.info("hidden")
        tf.logging.warning("a %d", 1)
        tf.logging.set_verbosity(tf.logging.INFO)
        for i in range(4):
            tf.logging.log_every_n(tf.logging.INFO, "every %d", 3, i)
            tf.logging.log_first_n(tf.logging.ERROR, "first %d", 1, i)
        logging.basicConfig(format="mine: %(message)s")
        tf.logging.info("once")
        assert tf.get_logger() is logging.getLogger("tensorflow") and tf.logging.get_verbosity() == 20
    """
    assert python(tmp_path, "a.py", a=script).stderr.splitlines() == [
        "WARNING:tensorflow:a 1",
        "INFO:tensorflow:every 0",
        "ERROR:tensorflow:first 0",
        "INFO:tensorflow:every 3",
        "mine: once",
    ]
