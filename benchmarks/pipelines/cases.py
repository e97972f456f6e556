"""Input pipelines, which run on TensorFlow 1.15 (Python 3.7) as well.

A case gives the tensors of one step and the number of elements in it. Its files are written in the current folder.
"""

import io
import os

import numpy as np
import tensorflow as tf
from PIL import Image

CASES = {}
Dataset, experimental = tf.data.Dataset, tf.data.experimental
random = np.random.RandomState(0)


def case(build):
    CASES[build.__name__] = build
    return build


def following(dataset):
    iterator = dataset.make_initializable_iterator()
    tf.add_to_collection("starts", iterator.initializer)
    return iterator.get_next()


def written(path, examples):
    """Each example maps names to lists of bytes, floats or integers."""
    kinds = {bytes: "bytes_list", float: "float_list", int: "int64_list"}
    if not os.path.exists(path):
        with tf.io.TFRecordWriter(path) as writer:
            for example in examples:
                feature = {key: tf.train.Feature(**{kinds[type(x[0])]: {"value": x}}) for key, x in example.items()}
                writer.write(tf.train.Example(features={"feature": feature}).SerializeToString())
    return path


def photograph(height, width):
    """A JPEG file that is about as hard to decode as a photograph: smooth patches, with some grain."""
    patches = Image.fromarray(random.randint(256, size=(height // 16, width // 16, 3), dtype=np.uint8))
    pixels = np.asarray(patches.resize((width, height), Image.BICUBIC)) + random.randint(-9, 9, (height, width, 1))
    file = io.BytesIO()
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(file, "jpeg", quality=85)
    return file.getvalue()


def photographs(side):
    files = (photograph(*random.randint(side, side * 5 // 4, 2)) for _ in range(256))
    return written(f"photographs_{side}", ({"image": [x], "label": [i % 10]} for i, x in enumerate(files)))


def augmented(record, side):
    features = {"image": tf.FixedLenFeature([], tf.string), "label": tf.FixedLenFeature([], tf.int64)}
    example = tf.parse_single_example(record, features)
    image = tf.image.resize_images(tf.image.decode_jpeg(example["image"], 3), [side * 9 // 8] * 2)
    image = tf.image.random_flip_left_right(tf.random_crop(image, [side, side, 3]))
    return image / 127.5 - 1, example["label"]


def images(side, stored_side):
    records = tf.data.TFRecordDataset(photographs(stored_side)).repeat().shuffle(200)
    return following(records.map(lambda x: augmented(x, side), experimental.AUTOTUNE).batch(64).prefetch(2))


def trained(pixels, labels):
    for width in 16, 32, 64:
        pixels = tf.layers.max_pooling2d(tf.layers.conv2d(pixels, width, 3, padding="same", activation="relu"), 2, 2)
    logits = tf.layers.dense(tf.layers.dense(tf.layers.flatten(pixels), 128, "relu"), 10)
    return tf.train.MomentumOptimizer(0.01, 0.9).minimize(tf.losses.sparse_softmax_cross_entropy(labels, logits))


@case
def jpeg_training():
    """Three convolutions and two dense layers learn from crops of 64 x 64 pixels, of JPEG files of about 144 x 144."""
    return trained(*images(64, 128)), 64


@case
def small_jpeg_training():
    return trained(*images(32, 40)), 64


@case
def large_jpegs():
    return images(224, 384), 64


@case
def jpegs_without_hints():
    records = tf.data.TFRecordDataset(photographs(128)).repeat()
    return following(records.map(lambda x: augmented(x, 64)).shuffle(200).batch(64)), 64


@case
def jpeg_queues():
    record = tf.TFRecordReader().read(tf.train.string_input_producer([photographs(128)]))[1]
    return tf.train.shuffle_batch(augmented(record, 64), 64, 500, 200, num_threads=2), 64


@case
def raw_images():
    """As CIFAR-10 is read."""

    def distorted(record):
        data = tf.decode_raw(record, tf.uint8)
        image = tf.to_float(tf.transpose(tf.reshape(data[1:], [3, 32, 32]), [1, 2, 0]))
        image = tf.random_crop(tf.image.resize_image_with_crop_or_pad(image, 40, 40), [32, 32, 3])
        return tf.image.per_image_standardization(tf.image.random_flip_left_right(image)), tf.to_int32(data[0])

    random.randint(256, size=(2000, 3073), dtype=np.uint8).tofile("raw")
    records = tf.data.FixedLengthRecordDataset("raw", 3073).shuffle(1000).repeat()
    return following(records.apply(experimental.map_and_batch(distorted, 128, num_parallel_calls=2)).prefetch(2)), 128


@case
def arrays():
    x, y = random.rand(20000, 784).astype(np.float32), random.randint(10, size=20000)
    return following(Dataset.from_tensor_slices((x, y)).shuffle(20000).repeat().batch(100)), 100


@case
def prefetched_arrays():
    x, y = random.rand(5000, 20).astype(np.float32), random.randint(10, size=5000)
    pairs = Dataset.from_tensor_slices((x, y)).map(lambda x, y: (x * 2 - 1, tf.one_hot(y, 10)))
    return following(pairs.shuffle(1000).repeat().batch(32).prefetch(1)), 32


@case
def single_elements():
    return following(Dataset.range(10**9).map(lambda i: i * i)), 1


@case
def sliced_queues():
    x, y = random.rand(5000, 784).astype(np.float32), random.randint(10, size=5000)
    return tf.train.shuffle_batch(tf.train.slice_input_producer([x, y]), 64, 1000, 500), 64


def table_of_text():
    with open("table.csv", "w") as file:
        file.write(",".join(f"c{i}" for i in range(15)) + "\n")
        for _ in range(4000):
            print(*(f"w{i}" for i in random.randint(50, size=8)), *random.randint(999, size=7), sep=",", file=file)
    return "table.csv", [[""]] * 8 + [[0.0]] * 7


@case
def csv_features():
    """As the census example's `input_fn`."""
    path, defaults = table_of_text()

    def parsed(line):
        features = dict(zip("abcdefghijklmno", tf.decode_csv(line, defaults)))
        return features, tf.equal(features.pop("a"), "w1")

    return following(tf.data.TextLineDataset(path).skip(1).shuffle(1000).map(parsed, 2).repeat().batch(40)), 40


@case
def csv_dataset():
    return following(experimental.make_csv_dataset(table_of_text()[0], 64, label_name="c14")), 64


def clicks(shard=0):
    rows = (
        {"x": random.rand(13).tolist(), "ids": random.randint(999, size=random.randint(1, 20)).tolist(), "y": [i % 2]}
        for i in range(2000)
    )
    features = {"x": tf.FixedLenFeature([13], tf.float32), "y": tf.FixedLenFeature([], tf.int64)}
    return written(f"clicks_{shard}", rows), {**features, "ids": tf.VarLenFeature(tf.int64)}


@case
def sparse_features():
    paths, features = zip(*map(clicks, range(4)))
    records = Dataset.from_tensor_slices(list(paths)).repeat().interleave(tf.data.TFRecordDataset, 4, 1, 2)
    return following(records.map(lambda x: tf.parse_single_example(x, features[0])).shuffle(1000).batch(128)), 128


@case
def parsed_batches():
    path, features = clicks()
    batches = tf.data.TFRecordDataset(path).shuffle(1000).repeat().batch(128)
    return following(batches.map(lambda x: tf.parse_example(x, features), 2).prefetch(2)), 128


@case
def bucketed_sentences():
    """As a translation model's."""
    with open("sentences", "w") as file:
        for _ in range(4000):
            print(*(f"w{i}" for i in random.randint(5000, size=random.randint(3, 60))), file=file)
    table = tf.contrib.lookup.index_table_from_tensor([f"w{i}" for i in range(4000)], default_value=0)
    words = tf.data.TextLineDataset("sentences").map(lambda line: tf.string_split([line]).values)
    pairs = Dataset.zip((words, words.skip(1))).filter(lambda a, b: tf.size(a) < 50)
    pairs = pairs.map(lambda a, b: (table.lookup(a), tf.concat([[1], table.lookup(b[:50])], 0))).shuffle(1000).repeat()
    buckets = experimental.bucket_by_sequence_length(lambda a, b: tf.size(a), [10, 20, 30], [32] * 4)
    return following(pairs.apply(buckets)), 32


@case
def flat_mapped():
    rows = Dataset.from_tensor_slices(random.rand(1000, 10, 8).astype(np.float32)).repeat()
    return following(rows.flat_map(Dataset.from_tensor_slices).map(tf.nn.softmax).batch(64)), 64


@case
def windows():
    series = Dataset.from_tensor_slices(random.rand(5000).astype(np.float32)).repeat().window(21, 1, 1, True)
    return following(series.flat_map(lambda x: x.batch(21)).map(lambda x: (x[:-1], x[-1])).batch(32)), 32


@case
def generated():
    def pairs():
        for i in range(10**9):
            yield [i % 100] * (i % 30 + 1), i % 2

    rows = Dataset.from_generator(pairs, (tf.int32, tf.int32), ([None], []))
    return following(rows.shuffle(100).padded_batch(32, ([None], [])).prefetch(1)), 32
