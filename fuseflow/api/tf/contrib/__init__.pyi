"""`tf.contrib`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.contrib import (
    checkpoint as checkpoint, crf as crf, cudnn_rnn as cudnn_rnn, data as data, distributions as distributions,
    eager as eager, estimator as estimator, feature_column as feature_column, framework as framework,
    graph_editor as graph_editor, image as image, keras as keras, layers as layers, learn as learn,
    legacy_seq2seq as legacy_seq2seq, lookup as lookup, losses as losses, memory_stats as memory_stats,
    metrics as metrics, nn as nn, opt as opt, predictor as predictor, recurrent as recurrent, rnn as rnn,
    seq2seq as seq2seq, signal as signal, slim as slim, staging as staging, stateless as stateless, summary as summary,
    tensorboard as tensorboard, tpu as tpu, training as training, util as util,
)

__all__ = [
    "checkpoint", "crf", "cudnn_rnn", "data", "distributions", "eager", "estimator", "feature_column", "framework",
    "graph_editor", "image", "keras", "layers", "learn", "legacy_seq2seq", "lookup", "losses", "memory_stats",
    "metrics", "nn", "opt", "predictor", "recurrent", "rnn", "seq2seq", "signal", "slim", "staging", "stateless",
    "summary", "tensorboard", "tpu", "training", "util",
]
