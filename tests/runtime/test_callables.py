"""The private parts of graphs and sessions on which Keras's back end rests."""

import json

from python_process import output_of
from recording import recorded

PROGRAM = """
    from tensorflow.core.protobuf.config_pb2 import CallableOptions
    from tensorflow.python.keras.utils.tf_utils import get_reachable_from_inputs

    result = {}
    x, y = tf.placeholder(tf.int64, [], "x"), tf.placeholder(tf.int64, [], "y")
    count = tf.Variable(0, name="count")
    element = tf.data.Dataset.range(10).make_one_shot_iterator().get_next()
    total, step = tf.add(x, y, "total"), tf.assign_add(count, 1).op
    both, double = total * 100 + element, x * 2
    session = tf.Session()
    session.run(count.initializer)

    def call(feed, fetch, values, connections=(), target=()):
        options = CallableOptions(feed=feed, fetch=fetch, target=target)
        for source, sink in connections:
            options.tensor_connection.add(from_tensor=source.name, to_tensor=sink.name)
        try:
            function = session._make_callable_from_options(options)
            return [[int(value) for value in function(*map(np.array, values))] for _ in range(2)]
        except tf.errors.OpError as error:
            return type(error).__name__

    result["plain"] = call(["x:0", "y:0"], ["total:0", double.name], [1, 2], target=[step.name])
    result["steps"] = int(session.run(count))
    result["connected"] = call(["x:0"], ["total:0"], [5], [(double, y)])
    result["iterator"] = call(["x:0"], ["total:0"], [5], [(element, y)])
    result["one_element_for_both"] = call(["x:0"], [both.name], [5], [(element, y)])
    result["fed_twice"] = call(["x:0", "y:0"], ["total:0"], [1, 2], [(double, y)])
    result["too_few"] = call(["x:0", "y:0"], ["total:0"], [1])
    result["absent"] = call([], ["absent:0"], [])

    class StandIn:
        device = None

        def _set_device_from_string(self, device):
            self.device = device

    def device_of(op):
        tf.get_default_graph()._apply_device_functions(op)
        return op.device

    result["devices"] = [device_of(StandIn())]
    with tf.device("/job:a/gpu:1"), tf.device("/cpu:0"):
        result["devices"].append(device_of(StandIn()))
    result["dims"] = [size.value for size in tf.TensorShape([2, None])._dims], tf.TensorShape(None)._dims

    with tf.control_dependencies([total]):
        later = tf.constant(1)
    looped = tf.while_loop(lambda i: i < 5, lambda i: i + y, [tf.constant(0, tf.int64)])
    reached = get_reachable_from_inputs([y])
    result["reached"] = [each in reached for each in (y, total, total.op, both, later, looped, x, double, element)]
"""


def test_they_give_what_tensorflows_do(tmp_path):
    script = f"    import json, numpy as np, tensorflow as tf{PROGRAM}    print(json.dumps(result))"
    assert json.loads(output_of(tmp_path, "-m fuseflow run a.py", a=script)[-1]) == recorded("callables", PROGRAM)
