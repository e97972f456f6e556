from real_tensorflow import needs_tensorflow, run_in_tensorflow

import fuseflow as tf


def exported_replica():
    """A graph, and the names that run one step of it in turn."""
    with tf.Graph().as_default() as graph:
        v = tf.Variable(3.0, name="v")
        optimizer = tf.train.SyncReplicasOptimizer(tf.train.GradientDescentOptimizer(1), 1, 1)
        train = optimizer.minimize(tf.multiply(v, v, "loss"), tf.train.get_or_create_global_step())
        starts = [tf.global_variables_initializer(), tf.local_variables_initializer(), optimizer.chief_init_op]
        steps = [*starts, optimizer.get_init_tokens_op(1), train, *optimizer.get_chief_queue_runner().enqueue_ops]
    return graph.as_graph_def(), [step.name for step in steps]


def test_an_exported_replica_trains_again():
    graph_def, steps = exported_replica()
    assert not any(node.op.startswith("Replica") for node in graph_def.node)
    tf.import_graph_def(graph_def, name="")
    session = tf.Session()
    for step in steps:
        session.run(step)
    assert session.run("v:0") == -3


@needs_tensorflow
def test_tensorflow_runs_the_model_of_a_replica_and_refuses_its_training(tmp_path):
    graph_def, steps = exported_replica()
    (tmp_path / "replica.pb").write_bytes(graph_def.SerializeToString())
    program = f"""
        tf.import_graph_def(tf.GraphDef.FromString(open("replica.pb", "rb").read()), name="")
        session = tf.Session()
        session.run({steps[:2]!r})
        try:
            session.run({steps[4]!r})
        except tf.errors.InvalidArgumentError as error:
            result = session.run("loss:0"), "runs only in fuseflow" in error.message
    """
    assert run_in_tensorflow(program, tmp_path) == [9, True]
