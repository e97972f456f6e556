"""Trains a wide and deep Estimator on the Breast Cancer Wisconsin data that comes with scikit-learn, and serves it."""

import tempfile

from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split

import fuseflow as tf

data = load_breast_cancer()
names = [name.replace(" ", "_") for name in data.feature_names]
train_x, test_x, train_y, test_y = train_test_split(data.data.astype("float32"), data.target, random_state=0)


def standardized(name, values):
    mean, spread = values.mean(), values.std()
    return tf.feature_column.numeric_column(name, normalizer_fn=lambda x: (x - mean) / spread)


def rows(x, y, **options):
    return tf.estimator.inputs.numpy_input_fn(dict(zip(names, x.T)), y, batch_size=32, **options)


numbers = [standardized(name, values) for name, values in zip(names, train_x.T)]
radius, texture = (tf.feature_column.bucketized_column(column, [-1, 0, 1]) for column in numbers[:2])

with tempfile.TemporaryDirectory() as folder:
    estimator = tf.estimator.DNNLinearCombinedClassifier(
        linear_feature_columns=[tf.feature_column.crossed_column([radius, texture], 64)],
        dnn_feature_columns=numbers,
        dnn_hidden_units=[16],
        dnn_optimizer=tf.train.AdagradOptimizer(0.05),
        config=tf.estimator.RunConfig(folder, tf_random_seed=0),
    )
    estimator.train(rows(train_x, train_y, num_epochs=20, shuffle=True))
    results = estimator.evaluate(rows(test_x, test_y, shuffle=False))
    print(f"accuracy {results['accuracy']:.3f}, area under the curve {results['auc']:.3f}")

    inputs = {name: tf.placeholder(tf.float32, [None], name) for name in names}
    path = estimator.export_saved_model(
        f"{folder}/export", tf.estimator.export.build_raw_serving_input_receiver_fn(inputs)
    )
    served = tf.contrib.predictor.from_saved_model(path, "predict")(dict(zip(names, test_x[:3].T)))
    print("served:", *data.target_names[served["class_ids"].ravel()])
