import pickle

import pytest
from fuseflow.contrib import slim
from fuseflow.contrib.learn.preprocessing import VocabularyProcessor
from recording import recorded, recorded_test

import fuseflow as tf

test_as_in_tensorflow = recorded_test(__file__)


def test_an_arg_scope_yields_to_inner_scopes_and_to_the_call():
    @slim.add_arg_scope
    def function(a=0, b=0, c=0):
        return a, b, c

    with slim.arg_scope([function], a=1, b=1, c=1), slim.arg_scope([function], b=2, c=2):
        assert function(c=3) == (1, 2, 3)
    assert function() == (0, 0, 0)
    with pytest.raises(ValueError, match="len is not decorated"), slim.arg_scope([len], a=1):
        pass


def test_restoring_some_variables_from_a_checkpoint(tmp_path):
    saved = tf.Variable([1.0, 2.0], name="saved")
    with tf.Session() as session:
        session.run(saved.initializer)
        path = tf.train.Saver().save(session, str(tmp_path / "model"))
    other = tf.Variable([0.0, 0.0], name="other")
    with tf.Session() as session:
        with pytest.warns(UserWarning, match="other is missing"):
            slim.assign_from_checkpoint_fn(path, [saved, other], ignore_missing_vars=True)(session)
        session.run(*slim.assign_from_checkpoint(path, {"saved": other}))
        assert saved.eval().tolist() == other.eval().tolist() == [1, 2]
    with pytest.raises(ValueError, match=r"missing variable \[other\]"):
        slim.assign_from_checkpoint(path, [other])


def test_analyze_vars_prints_each_variable(capsys):
    assert slim.model_analyzer.analyze_vars([tf.get_variable("w", [2, 3])], print_info=True) == (6, 24)
    assert "w:0 (float32_ref 2x3) [6, bytes: 24]" in capsys.readouterr().out


def test_a_vocabulary_is_saved_and_restored(tmp_path):
    VocabularyProcessor(3).fit(["a b"]).save(tmp_path / "vocabulary")
    assert next(VocabularyProcessor.restore(tmp_path / "vocabulary").transform(["b z a"])).tolist() == [2, 0, 1]


def test_a_vocabulary_of_tensorflow_is_restored(tmp_path):
    program = "tf.contrib.learn.preprocessing.VocabularyProcessor(3).fit(['a b']).save('saved')"
    recorded("vocabulary", program, tmp_path)
    assert next(VocabularyProcessor.restore(tmp_path / "saved").transform(["b z a"])).tolist() == [2, 0, 1]


def test_hyperparameters_can_be_pickled():
    assert pickle.loads(pickle.dumps(tf.contrib.training.HParams(size=1))).parse("size=2").size == 2


@pytest.mark.parametrize(
    ("build", "error", "message"),
    [
        (lambda: tf.contrib.absent, AttributeError, "lacks tf.contrib.absent"),
        (lambda: slim.absent, AttributeError, "lacks tf.contrib.slim.absent"),
        (lambda: slim.l2_regularizer(1), ValueError, "cannot be an integer"),
        (lambda: slim.conv2d(tf.ones([2, 2, 2]), 2, 1), ValueError, "rank 4, not 3"),
        (lambda: slim.fully_connected(tf.ones([2, 2]), 2.0), ValueError, "num_outputs"),
        (lambda: slim.layer_norm(tf.ones([2])), ValueError, "begin_norm_axis"),
        (lambda: slim.batch_norm(tf.ones([2, 2]), renorm=True, updates_collections=None), ValueError, "renorm"),
        (lambda: slim.optimize_loss(1.0, None, 0.1, "Adamm"), ValueError, "'Adamm' is not an Optimizer"),
    ],
)
def test_errors(build, error, message):
    with pytest.raises(error, match=message):
        build()


def test_a_vocabulary_that_cannot_be_saved_leaves_the_old_file(tmp_path):
    VocabularyProcessor(2).fit(["a b"]).save(tmp_path / "words")
    with pytest.raises((AttributeError, pickle.PicklingError)):
        VocabularyProcessor(2, tokenizer_fn=lambda documents: documents).save(tmp_path / "words")
    assert len(VocabularyProcessor.restore(tmp_path / "words").vocabulary_) == 3


def test_checkpoints_are_read_with_the_keywords_of_contrib(tmp_path):
    saved, copy, folder = tf.get_variable("saved", [2]), tf.get_variable("copy", [2]), str(tmp_path)
    with tf.Session() as session:
        session.run(*slim.assign_from_values({"saved": [1.0, 2.0]}))
        tf.train.Saver([saved]).save(session, f"{folder}/model")
        slim.init_from_checkpoint(checkpoint_dir=folder, assignment_map={"saved": "copy"})
        session.run(copy.initializer)
        assert session.run(copy).tolist() == [1, 2]
    assert slim.list_variables(checkpoint_dir=folder) == [("saved", [2])]
    assert slim.load_variable(checkpoint_dir=folder, name="saved").tolist() == [1, 2]
    assert slim.load_checkpoint(filepattern=folder).has_tensor("saved")


def test_a_convolution_checks_conv_dims():
    assert slim.convolution(tf.ones([1, 4, 2]), 3, 2, conv_dims=1).shape == [1, 4, 3]
    with pytest.raises(ValueError, match="conv_dims=2"):
        slim.convolution(tf.ones([1, 4, 2]), 3, 2, conv_dims=2)
