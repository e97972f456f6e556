"""See tests/recording.py."""


def serialized(tf, context, lists):
    example = tf.train.SequenceExample()

    def fill(feature, values):
        kinds = {int: feature.int64_list, float: feature.float_list, bytes: feature.bytes_list}
        for value in values:
            kinds[type(value)].value.append(value)

    for key, values in context.items():
        fill(example.context.feature[key], values)
    for key, steps in lists.items():
        for values in steps:
            fill(example.feature_lists.feature_list[key].feature.add(), values)
    return example.SerializeToString()


def arguments(tf):
    """Two examples, their context features and their feature lists."""
    lists = {"xy": [[1.0, 2.0], [3.0, 4.0]], "words": [[b"a"], [b"b\0"]], "ids": [[1, 2], [], [3]]}
    examples = [
        serialized(tf, {"n": [2], "tags": [b"x", b"y"]}, lists),
        serialized(tf, {"n": [1]}, {"xy": [[5.0, 6.0]]}),
    ]
    context = {
        "n": tf.FixedLenFeature([], tf.int64),
        "weight": tf.FixedLenFeature([2], tf.float32, [1, 2]),
        "tags": tf.VarLenFeature(tf.string),
    }
    features = {
        "xy": tf.FixedLenSequenceFeature([2, 1], tf.float32),
        "words": tf.FixedLenSequenceFeature([], tf.string, allow_missing=True),
        "ids": tf.VarLenFeature(tf.int64),
    }
    return examples, context, features


def singly(tf):
    examples, context, features = arguments(tf)
    return [tf.parse_single_sequence_example(each, context, features) for each in examples]


def in_a_dataset(tf):
    examples, _, features = arguments(tf)
    dataset = tf.data.Dataset.from_tensor_slices(examples)
    dataset = dataset.map(lambda x: tf.parse_single_sequence_example(x, sequence_features=features)[1]["xy"])
    return dataset.padded_batch(2, dataset.output_shapes).make_one_shot_iterator().get_next()


CASES = {
    "singly": singly,
    "in a batch": lambda tf: list(tf.io.parse_sequence_example(*arguments(tf))),
    "in a dataset": in_a_dataset,
}
