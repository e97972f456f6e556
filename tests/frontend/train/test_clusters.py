import pytest

import fuseflow as tf


def test_cluster_spec():
    jobs = {"ps": ["a:1", "b:1"], "worker": {2: "c:1"}}
    cluster = tf.train.ClusterSpec(jobs)
    assert (cluster.as_dict(), cluster.jobs, cluster.num_tasks("worker")) == (jobs, ["ps", "worker"], 1)
    assert (cluster.job_tasks("worker"), cluster.task_address("ps", 1)) == ([None, None, "c:1"], "b:1")
    assert cluster == tf.train.ClusterSpec(cluster) and not tf.train.ClusterSpec({})
    with pytest.raises(ValueError, match="No such job"):
        cluster.task_indices("chief")


def test_variables_go_to_the_parameter_servers_in_turn():
    setter = tf.train.replica_device_setter(worker_device="/job:worker/task:3", cluster={"ps": ["a:1", "b:1"]})
    with tf.device(setter):
        a, b = tf.Variable(1.0), tf.Variable(2.0)
        with tf.device("/cpu:0"):
            c = tf.Variable(3.0)
        total = a + b
    devices = [a.device, b.initializer.device, c.device, total.device]
    assert devices == ["/job:ps/task:0", "/job:ps/task:1", "/job:ps/task:0/device:CPU:0", "/job:worker/task:3"]
    assert tf.train.replica_device_setter(cluster={"worker": ["a:1"]}) is None
