"""`tf.contrib`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.contrib import (
    data as data, distributions as distributions, framework as framework, layers as layers, learn as learn,
    legacy_seq2seq as legacy_seq2seq, lookup as lookup, losses as losses, metrics as metrics, nn as nn, opt as opt,
    rnn as rnn, slim as slim, staging as staging, training as training,
)

__all__ = [
    "data", "distributions", "framework", "layers", "learn", "legacy_seq2seq", "lookup", "losses", "metrics", "nn",
    "opt", "rnn", "slim", "staging", "training",
]
