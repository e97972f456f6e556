"""`tf.contrib`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.contrib import (
    checkpoint as checkpoint, crf as crf, cudnn_rnn as cudnn_rnn, data as data, distributions as distributions,
    eager as eager, framework as framework, graph_editor as graph_editor, image as image, layers as layers,
    learn as learn, legacy_seq2seq as legacy_seq2seq, lookup as lookup, losses as losses, memory_stats as memory_stats,
    metrics as metrics, nn as nn, opt as opt, recurrent as recurrent, rnn as rnn, seq2seq as seq2seq, signal as signal,
    slim as slim, staging as staging, stateless as stateless, summary as summary, tensorboard as tensorboard,
    training as training, util as util,
)

__all__ = [
    "checkpoint", "crf", "cudnn_rnn", "data", "distributions", "eager", "framework", "graph_editor", "image", "layers",
    "learn", "legacy_seq2seq", "lookup", "losses", "memory_stats", "metrics", "nn", "opt", "recurrent", "rnn",
    "seq2seq", "signal", "slim", "staging", "stateless", "summary", "tensorboard", "training", "util",
]
