"""`tf.contrib`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.contrib import (
    checkpoint as checkpoint, data as data, distributions as distributions, eager as eager, framework as framework,
    graph_editor as graph_editor, image as image, layers as layers, learn as learn, legacy_seq2seq as legacy_seq2seq,
    lookup as lookup, losses as losses, memory_stats as memory_stats, metrics as metrics, nn as nn, opt as opt,
    rnn as rnn, slim as slim, staging as staging, stateless as stateless, training as training, util as util,
)

__all__ = [
    "checkpoint", "data", "distributions", "eager", "framework", "graph_editor", "image", "layers", "learn",
    "legacy_seq2seq", "lookup", "losses", "memory_stats", "metrics", "nn", "opt", "rnn", "slim", "staging", "stateless",
    "training", "util",
]
