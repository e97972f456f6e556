"""tf.Module, and checkpoints of objects."""

import os
import tempfile

import numpy as np
from _helpers import raised, started


def _keys(tf, path):
    return [name for name, _ in tf.train.list_variables(path)]


def modules_list_what_they_hold(tf):
    class HTTPBlock2D(tf.Module):
        def __init__(self, depth):
            super().__init__()
            with self.name_scope:
                self.z, self.a = tf.Variable(1.0, name="z"), [{"k": tf.Variable(2, False, name="a")}]
                self.inner = (HTTPBlock2D(depth - 1), self.z) if depth else None

        @tf.Module.with_name_scope
        def __call__(self):
            return tf.add(self.z, 1.0)

    top = HTTPBlock2D(2)
    paths = [list(path) for path, _ in top._flatten(predicate=lambda x: isinstance(x, tf.Variable), with_path=True)]
    names = [[x.name for x in group] for group in (top.variables, top.trainable_variables, top.submodules)]
    return [names, paths, top().name, raised(lambda: tf.Module("no spaces"))]


def keys_of_cells_templates_and_optimizers(tf):
    cells = tf.nn.rnn_cell
    stack = cells.MultiRNNCell([cells.DropoutWrapper(cells.LSTMCell(2)), cells.GRUCell(2)])
    outputs, _ = tf.nn.dynamic_rnn(stack, tf.ones([1, 2, 3]), dtype=tf.float32)
    inner = tf.make_template("inner", lambda: tf.get_variable("q", []))
    template = tf.make_template("outer", lambda: tf.get_variable("a/b", [1]) + inner())
    optimizer, module = tf.train.AdamOptimizer(), tf.Module()
    optimizer.minimize(template())
    module.ignored, module.items, module.gone = (tf.Variable(1.0),), [[tf.Variable(2.0)], 3], tf.Variable(3.0)
    module.items.append({"k.": tf.layers.Dense(1)})
    module.items[-1]["k."](outputs)
    del module.gone
    root = tf.train.Checkpoint(stack=stack, template=template, optimizer=optimizer, module=module)
    with tempfile.TemporaryDirectory() as folder, started(tf):
        keys = _keys(tf, root.save(os.path.join(folder, "all")))
        module.numbered = {1: tf.Variable(0)}
        return [keys, raised(lambda: root.save(os.path.join(folder, "all"))), raised(lambda: tf.train.Checkpoint(a=1))]


def slots_and_items_made_after_restore(tf):
    def trained(root):
        root.items.append(tf.Variable([1.0, 2.0]))
        return root.optimizer.minimize(tf.reduce_sum(tf.square(root.items[0])))

    def new_root():
        root = tf.train.Checkpoint(optimizer=tf.train.AdamOptimizer(0.1))
        root.items = []
        return root

    with tempfile.TemporaryDirectory() as folder:
        with tf.Graph().as_default():
            root = new_root()
            step = trained(root)
            with started(tf) as session:
                session.run(step)
                path = root.save(os.path.join(folder, "late"))
        root = new_root()
        status = root.restore(path)
        states = [raised(status.assert_consumed), raised(status.assert_nontrivial_match)]
        step = trained(root)
        with tf.Session() as session:
            status.assert_consumed().run_restore_ops()
            session.run(step)
            values = session.run([root.items[0], root.optimizer.variables(), root.save_counter])
        states.append(raised(tf.train.Checkpoint(other=root.items[0]).restore(path).assert_existing_objects_matched))
        states += [raised(root.restore(None).assert_consumed), raised(root.restore(None).run_restore_ops)]
        return [states, values]


def the_later_of_two_restores_wins(tf):
    variable = tf.Variable(1.0)
    with tempfile.TemporaryDirectory() as folder, started(tf) as session:
        paths = []
        for value in 2.0, 3.0:
            variable.load(value)
            paths.append(tf.train.Checkpoint(v=variable).write(os.path.join(folder, str(value))))
        early, late = tf.train.Checkpoint(), tf.train.Checkpoint()
        statuses = [early.restore(None), early.restore(paths[1]), late.restore(paths[0])]
        late.v = early.v = variable
        for status in reversed(statuses):
            status.initialize_or_restore()
        return session.run(variable)


def a_savers_checkpoint_is_matched_by_name(tf):
    v = tf.Variable(3.0, name="v")
    root = tf.train.Checkpoint(anything=v)
    counter = root.save_counter
    with tempfile.TemporaryDirectory() as folder, started(tf) as session:
        path = tf.train.Saver().save(session, os.path.join(folder, "named"))
        v.load(5.0)
        root.restore(path).run_restore_ops()
        return session.run([v, counter])


def python_state_needs_no_session(tf):
    class Text(tf.train.experimental.PythonState):
        def __init__(self, text):
            self.text = text

        def serialize(self):
            return self.text

        def deserialize(self, string_value):
            self.text = string_value

    with tempfile.TemporaryDirectory() as folder, tf.Session():
        path = tf.train.Checkpoint(text=Text("kept")).save(os.path.join(folder, "state"))
        root = tf.train.Checkpoint()
        status = root.restore(path)
        root.text = Text("")
        return [_keys(tf, path), root.text.text, raised(status.assert_consumed)]


def contribs_trackable_objects(tf):
    kinds = tf.contrib.checkpoint
    root, state, tracker = tf.train.Checkpoint(), kinds.NumpyState(), kinds.UniqueNameTracker()
    state.x, root.state, root.tracker, root.left_out = np.arange(3.0), state, tracker, kinds.NoDependency(tracker)
    for _ in range(3):
        tracker.track(tf.Variable(1.0), "v")
    with tempfile.TemporaryDirectory() as folder, started(tf):
        path, other = root.save(os.path.join(folder, "state")), kinds.NumpyState()
        tf.train.Checkpoint(state=other).restore(path)
        return [_keys(tf, path), other.x, len(kinds.list_objects(root)), len(kinds.object_metadata(path).nodes)]


def a_manager_takes_over_a_directory(tf):
    root = tf.train.Checkpoint(step=tf.Variable(np.int64(40)))
    with tempfile.TemporaryDirectory() as folder, started(tf):
        first = tf.train.CheckpointManager(root, folder, None, checkpoint_name="run")
        paths = [first.latest_checkpoint or "none", first.save(), first.save(root.step), first.save(40)]
        second = tf.train.CheckpointManager(root, folder, 2)
        paths += [second.latest_checkpoint, second.save(), *second.checkpoints, tf.train.latest_checkpoint(folder)]
        files = sorted(name for name in os.listdir(folder) if ".data" not in name)
        return [[os.path.basename(path) for path in paths], files, raised(lambda: type(first)(root, folder, 0))]
