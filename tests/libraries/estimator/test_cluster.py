import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from cluster_tasks import new_cluster

import fuseflow as tf

PROGRAM = """
import sys
import fuseflow as tf

def rows():
    return {"x": tf.constant([[1.0], [2.0]])}, tf.constant([3.0, 5.0])

column, optimizer = tf.feature_column.numeric_column("x"), tf.train.GradientDescentOptimizer(0.05)
estimator = tf.estimator.LinearRegressor([column], sys.argv[1], optimizer=optimizer)
evaluation = tf.estimator.EvalSpec(rows, 1, start_delay_secs=0, throttle_secs=0)
tf.estimator.train_and_evaluate(estimator, tf.estimator.TrainSpec(rows, 400), evaluation)
"""


def test_tf_config_trains_on_a_cluster_and_an_evaluator_follows(tmp_path):
    cluster = new_cluster(chief=1, ps=1)

    def start(job):
        config = json.dumps({"cluster": cluster, "task": {"type": job, "index": 0}})
        environment = {**os.environ, "TF_CONFIG": config, "PYTHONPATH": str(Path(tf.__file__).parents[1])}
        return subprocess.Popen([sys.executable, "-c", PROGRAM, tmp_path], env=environment)

    tasks = [start(job) for job in ("chief", "evaluator", "ps")]
    try:
        assert [task.wait(200) for task in tasks[:2]] == [0, 0]
    finally:
        for task in tasks:
            task.kill()
            task.wait()
    weights = [
        tf.train.load_variable(tmp_path, f"linear/linear_model/{name}") for name in ("x/weights", "bias_weights")
    ]
    np.testing.assert_allclose([weights[0][0, 0], weights[1][0]], [2, 1], atol=0.01)
    assert tf.contrib.estimator.read_eval_metrics(str(tmp_path / "eval"))[400]["loss"] < 1e-3
