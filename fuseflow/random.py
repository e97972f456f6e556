"""`tf.random`."""

from fuseflow.frontend.ops.random import categorical, get_seed, multinomial, set_random_seed, truncated_normal
from fuseflow.frontend.ops.random import random_gamma as gamma
from fuseflow.frontend.ops.random import random_normal as normal
from fuseflow.frontend.ops.random import random_shuffle as shuffle
from fuseflow.frontend.ops.random import random_uniform as uniform
from fuseflow.frontend.ops.random.candidates import (
    all_candidate_sampler,
    fixed_unigram_candidate_sampler,
    learned_unigram_candidate_sampler,
    log_uniform_candidate_sampler,
    uniform_candidate_sampler,
)
from fuseflow.namespaces import late_names as _late_names

__all__ = [
    "all_candidate_sampler", "categorical", "fixed_unigram_candidate_sampler", "gamma", "get_seed",
    "learned_unigram_candidate_sampler", "log_uniform_candidate_sampler", "multinomial", "normal", "set_random_seed",
    "shuffle", "truncated_normal", "uniform", "uniform_candidate_sampler",
]  # fmt: skip

__getattr__ = _late_names(__name__)
