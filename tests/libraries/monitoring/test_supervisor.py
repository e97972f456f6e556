import pytest

import fuseflow as tf


def train(directory):
    with tf.Graph().as_default():
        step = tf.train.get_or_create_global_step().assign_add(1)
        item = tf.train.range_input_producer(3, num_epochs=1, shuffle=False).dequeue()
        supervisor, results = tf.train.Supervisor(logdir=directory, save_model_secs=0), []
        with supervisor.managed_session() as session:
            while not supervisor.should_stop():
                results.append((session.run(item), session.run(step)))
                supervisor.saver.save(session, supervisor.save_path, supervisor.global_step)
        return results


def test_it_ends_with_the_input_and_resumes(tmp_path):
    assert (train(tmp_path), train(tmp_path)) == ([(0, 1), (1, 2), (2, 3)], [(0, 4), (1, 5), (2, 6)])


def test_the_services_save_and_summarize(tmp_path):
    tf.summary.scalar("value", tf.Variable(2.5, name="w"))
    supervisor = tf.train.Supervisor(logdir=tmp_path)
    with supervisor.managed_session():
        for _ in range(1000):
            values = [v for e in tf.train.summary_iterator(next(tmp_path.glob("events*"))) for v in e.summary.value]
            if values and tf.train.latest_checkpoint(tmp_path):
                break
            supervisor.coord.wait_for_stop(0.01)
    assert (values[0].simple_value, tf.train.load_variable(tmp_path, "w")) == (2.5, 2.5)


def test_an_error_in_the_body_is_raised():
    with pytest.raises(KeyError), tf.train.Supervisor().managed_session():
        raise KeyError


def test_a_session_manager_recovers_only_from_a_checkpoint(tmp_path):
    w, saver = tf.Variable(1), tf.train.Saver()
    manager = tf.train.SessionManager(ready_op=tf.report_uninitialized_variables())
    assert not manager.recover_session("", saver, tmp_path)[1]
    saver.save(manager.prepare_session("", w.assign(5)), tmp_path / "model")
    session, recovered = manager.recover_session("", saver, tmp_path)
    assert recovered and session.run(w) == 5


@pytest.mark.parametrize("is_monitored", [False, True])
def test_the_event_file_has_the_meta_graph_with_its_saver(tmp_path, is_monitored):
    tf.train.get_or_create_global_step()
    if is_monitored:
        tf.train.MonitoredTrainingSession(checkpoint_dir=tmp_path).close()
        tf.summary.FileWriterCache.clear()
    else:
        with tf.train.Supervisor(logdir=tmp_path).managed_session():
            pass
    (events,) = tmp_path.glob("events*")
    (data,) = [event.meta_graph_def for event in tf.train.summary_iterator(events) if event.meta_graph_def]
    meta = tf.MetaGraphDef.FromString(data)
    assert meta.saver_def.restore_op_name in {node.name for node in meta.graph_def.node}
    assert len(meta.collection_def["variables"].bytes_list.value) == 1
