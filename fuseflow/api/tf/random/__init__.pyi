"""`tf.random`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.random import (experimental as experimental)
from fuseflow.frontend.ops.random.candidates import (
    all_candidate_sampler as all_candidate_sampler, fixed_unigram_candidate_sampler as fixed_unigram_candidate_sampler,
    learned_unigram_candidate_sampler as learned_unigram_candidate_sampler,
    log_uniform_candidate_sampler as log_uniform_candidate_sampler,
    uniform_candidate_sampler as uniform_candidate_sampler,
)
from fuseflow.frontend.ops.random.choices import (
    categorical as categorical, multinomial as multinomial, random_shuffle as shuffle,
)
from fuseflow.frontend.ops.random.counts import (random_poisson as poisson)
from fuseflow.frontend.ops.random.distributions import (
    random_normal as normal, truncated_normal as truncated_normal, random_uniform as uniform,
)
from fuseflow.frontend.ops.random.gamma import (random_gamma as gamma)
from fuseflow.frontend.ops.random.seeds import (get_seed as get_seed, set_random_seed as set_random_seed)
from fuseflow.frontend.ops.random.stateless import (
    stateless_categorical as stateless_categorical, stateless_multinomial as stateless_multinomial,
    stateless_random_normal as stateless_normal, stateless_truncated_normal as stateless_truncated_normal,
    stateless_random_uniform as stateless_uniform,
)

__all__ = [
    "all_candidate_sampler", "categorical", "experimental", "fixed_unigram_candidate_sampler", "gamma", "get_seed",
    "learned_unigram_candidate_sampler", "log_uniform_candidate_sampler", "multinomial", "normal", "poisson",
    "set_random_seed", "shuffle", "stateless_categorical", "stateless_multinomial", "stateless_normal",
    "stateless_truncated_normal", "stateless_uniform", "truncated_normal", "uniform", "uniform_candidate_sampler",
]
