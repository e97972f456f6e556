"""`tf.contrib.learn`: only its text preprocessing."""

from fuseflow.contrib.learn import preprocessing as preprocessing
