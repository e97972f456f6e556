"""A kind of composite that only this file knows goes wherever a SparseTensor does."""

from collections import namedtuple

import numpy as np
import pytest
from python_process import output_of

import fuseflow as tf
from fuseflow.frontend.graph.composites import UNKNOWN_SHAPE, Composite, CompositeSpec, CompositeValue, TensorSpec

Dataset = tf.data.Dataset
utils = tf.saved_model.utils


class MaskedValue(namedtuple("MaskedValue", "data mask"), CompositeValue):
    def _as_constant(self):
        return Masked(*self)

    def tolist(self):
        return np.ma.array(self.data, mask=~self.mask).tolist()


class Masked(Composite):
    """A tensor with some elements missing."""

    def __init__(self, data, mask):
        self.data, self.mask = tf.convert_to_tensor(data), tf.convert_to_tensor(mask)

    dtype = property(lambda self: self.data.dtype)
    shape = property(lambda self: self.data.shape)
    _parts = property(lambda self: (self.data, self.mask))
    _spec = property(lambda self: MaskedSpec(UNKNOWN_SHAPE, self.dtype))


class MaskedSpec(CompositeSpec):
    value_type, fetched_type = Masked, MaskedValue

    @property
    def parts(self):
        return [TensorSpec(self.shape, self.dtype), TensorSpec(self.shape, tf.bool)]

    def stack(self, values):
        return MaskedValue(*map(np.stack, zip(*values)))

    def unstack(self, batch):
        return list(map(MaskedValue, *batch))


def doubled(x):
    return Masked(2 * x.data, x.mask)


def everything_in(dataset):
    element, found = dataset.make_one_shot_iterator().get_next(), []
    with tf.Session() as session, pytest.raises(tf.errors.OutOfRangeError):
        while True:
            found.append(session.run(element))
    return found


def test_it_is_fed_and_fetched_in_nests():
    x, k = Masked(tf.placeholder(tf.int32), tf.placeholder(tf.bool)), tf.placeholder(tf.int32)
    value = MaskedValue(np.array([1, 2]), np.array([True, False]))
    got = tf.Session().run({k: [doubled(x), k]}, {(x, k): (value, 5)})
    assert (got[k][0].tolist(), got[k][1]) == ([2, None], 5)
    with pytest.raises(TypeError, match="each of its 2 parts"):
        tf.Session().run(x, {x: ([1],)})


def test_it_passes_through_a_cond():
    x, flag = Masked([1, 2], [True, False]), tf.placeholder(tf.bool)
    y = tf.cond(flag, lambda: {"y": doubled(x)}, lambda: {"y": Masked(x.data, ~x.mask)})["y"]
    assert [tf.Session().run(y, {flag: each}).tolist() for each in (True, False)] == [[2, None], [None, 2]]
    with pytest.raises(ValueError, match="Masked of int32, bool"):
        tf.cond(flag, lambda: x, lambda: x.data)


@pytest.mark.parametrize("invariant", [tf.TensorShape([None]), MaskedSpec(tf.TensorShape([None]), tf.int32)])
def test_it_grows_in_a_loop(invariant):
    def body(i, x):
        return i + 1, Masked(tf.concat([x.data, [i]], 0), tf.concat([x.mask, [tf.equal(i % 2, 0)]], 0))

    start = [0, Masked([9], [True])]
    _, grown = tf.while_loop(lambda i, x: i < 3, body, start, [tf.TensorShape([]), invariant])
    assert tf.Session().run(grown).tolist() == [9, 0, None, 2]
    with pytest.raises(ValueError, match="shape_invariants"):
        tf.while_loop(lambda i, x: i < 3, body, start)


def test_a_dataset_slices_maps_and_batches_it():
    rows = Dataset.from_tensor_slices(MaskedValue([1, 2, 3], [True, False, True]))
    batches = rows.map(doubled).batch(2)
    assert (batches.output_classes, batches.output_shapes.as_list()) == (Masked, [None])
    assert [x.tolist() for x in everything_in(batches)] == [[2, None], [6]]
    assert [x.tolist() for x in everything_in(batches.unbatch().filter(lambda x: x.mask))] == [2, 6]
    iterator = tf.data.Iterator.from_structure(tf.int32, [None], output_classes=Masked)
    with tf.Session() as session:
        session.run(iterator.make_initializer(batches))
        assert session.run(iterator.get_next()).tolist() == [2, None]


def test_a_queue_batches_it():
    batch = tf.train.batch([Masked([1, 2, 3], [True, False, True])], 4, enqueue_many=True)
    with tf.train.MonitoredSession() as session:
        assert session.run(batch).tolist() == [1, None, 3, 1]


def test_a_signature_names_what_it_cannot_hold():
    with pytest.raises(TypeError, match="no form for a Masked"):
        utils.build_tensor_info(Masked([1], [True]))


def test_indexed_slices_go_through_signatures_and_datasets_but_have_no_batches():
    slices = tf.IndexedSlices(tf.constant([[1.0, 2.0]]), tf.constant([2]), tf.constant([3, 2], tf.int64))
    info = utils.build_tensor_info(slices)
    assert info.composite_tensor.type_spec.type_spec_class == 2
    found = utils.get_tensor_from_tensor_info(type(info).FromString(info.SerializeToString()))
    assert (found.values, found.indices, found.dense_shape) == (slices.values, slices.indices, slices.dense_shape)
    [dense] = everything_in(Dataset.from_tensors(slices).map(tf.convert_to_tensor))
    assert dense.tolist() == [[0, 0], [0, 0], [1, 2]]
    for batching in (lambda: Dataset.from_tensors(slices).batch(2), lambda: tf.train.batch([slices], 2)):
        with pytest.raises(TypeError, match="IndexedSlices cannot be batched"):
            batching()


def test_taking_a_sparse_tensor_apart_leaves_its_shape_feedable():
    x = tf.SparseTensor([[0]], [1], [2])
    tf.nest.flatten(x, expand_composites=True)
    y = tf.cond(tf.constant(True), lambda: x, lambda: x)
    assert tf.Session().run(x).dense_shape == [2]
    assert tf.Session().run(y, {x: ([[4]], [1], [5])}).dense_shape == [5]


def test_a_sparse_tensor_has_its_operators_before_any_sparse_op_is_loaded(tmp_path):
    script = "import fuseflow as tf\nprint(tf.Session().run(tf.SparseTensor([[0]], [6.0], [1]) / 2.0 * 5.0).values)"
    assert output_of(tmp_path, "script.py", script=script) == ["[15.]"]


def test_what_counts_as_a_tensor_is_as_in_tensorflow():
    sparse, slices = tf.SparseTensor([[0]], [1], [1]), tf.IndexedSlices(tf.ones([1]), tf.constant([0]))
    assert all(map(tf.is_tensor, [sparse, slices, tf.Variable(1)]))
    assert not any(map(tf.is_tensor, [tf.ragged.constant([[1]]), tf.TensorArray(tf.float32, 1), 1]))
