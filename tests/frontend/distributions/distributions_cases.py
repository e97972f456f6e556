import numpy as np
from case_tools import text

FUNCTIONS = ("prob", "log_prob", "cdf", "log_cdf", "survival_function", "log_survival_function")
MOMENTS = "entropy mean stddev variance"


def distribution(kind, parameters, value, quantities, other=None):
    def case(tf):
        make = getattr(tf.contrib.distributions, kind)
        made = make(**parameters)
        results = [
            made.sample(seed=1),
            made.sample([2, 1], seed=2),
            made.batch_shape_tensor(),
            made.event_shape_tensor(),
        ]
        for name in quantities.split():
            results.append(getattr(made, name)(*[value] * (name in FUNCTIONS)))
        if other:
            results.append(tf.distributions.kl_divergence(made, make(**other)))
        shapes = [x.shape.as_list() for x in results] + [made.batch_shape.as_list(), made.event_shape.as_list()]
        return [
            results,
            text(tf, shapes, made.name, made.reparameterization_type == tf.distributions.NOT_REPARAMETERIZED),
        ]

    return case


def policy_gradients(tf):
    loc, logits = tf.placeholder(tf.float32, [None, 1]), tf.placeholder(tf.float32, [None, 3])
    normal, old = tf.distributions.Normal(loc=loc, scale=tf.exp(loc)), tf.distributions.Normal(0.0, 2.0)
    classes = tf.distributions.Categorical(logits)
    action = normal.sample(1, seed=1)
    loss = tf.reduce_sum(action + normal.log_prob(0.5) + normal.log_cdf(-3.0) + normal.cross_entropy(old))
    loss += tf.reduce_sum(classes.log_prob([2, 0]) + classes.entropy()) + tf.reduce_sum(normal.quantile(0.2))
    facts = text(tf, action.shape.as_list(), classes.sample().shape.as_list())
    return [action, tf.gradients(loss, [loc, logits]), facts], {loc: [[0.5], [-1]], logits: [[1, 2, 3], [0, -1, 1]]}


def independent(tf):
    made = tf.contrib.distributions.Independent(tf.distributions.Bernoulli(np.float32([[1, 2], [-1, 0]])), 1)
    return [made.sample(2, seed=1), made.log_prob([1, 0]), made.entropy(), made.mean(), made.event_shape_tensor()]


ALL = " ".join(FUNCTIONS)
LOGITS = [[0.5, -1.0, 2.0], [0.0, 1.0, 0.3]]

CASES = {
    "Normal": distribution(
        "Normal",
        {"loc": [1.0, -2.0], "scale": 0.5},
        [[0.3], [-4.0]],
        f"{ALL} {MOMENTS} mode",
        {"loc": 0.0, "scale": 2.0},
    ),
    "Laplace": distribution(
        "Laplace", {"loc": np.float64(1), "scale": np.array([1.0, 2])}, [0.3, 4], f"{ALL} {MOMENTS}"
    ),
    "StudentT": distribution(
        "StudentT", {"df": [0.5, 1.5, 4.0], "loc": 1.0, "scale": 2.0}, 0.3, f"prob {MOMENTS} mode"
    ),
    "Uniform": distribution("Uniform", {"low": [0.0, 1.0], "high": 3.0}, [[0.5], [3.0]], f"{ALL} {MOMENTS}"),
    "Exponential": distribution("Exponential", {"rate": [0.5, 2.0]}, 0.7, f"{ALL} {MOMENTS}", {"rate": 1.0}),
    "Gamma": distribution(
        "Gamma",
        {"concentration": [0.5, 3.0], "rate": 2.0},
        0.7,
        f"log_prob {MOMENTS} mode",
        {"concentration": 2.0, "rate": 1.5},
    ),
    "Beta": distribution(
        "Beta",
        {"concentration1": [0.5, 3.0], "concentration0": 2.0},
        0.7,
        f"log_prob {MOMENTS} mode",
        {"concentration1": 2.0, "concentration0": 1.5},
    ),
    "Dirichlet": distribution(
        "Dirichlet",
        {"concentration": [[0.5, 3.0, 1.0], [2.0, 3.0, 4.0]]},
        [0.2, 0.3, 0.5],
        f"log_prob {MOMENTS} covariance",
        {"concentration": [1.0, 2.0, 3.0]},
    ),
    "Bernoulli": distribution("Bernoulli", {"probs": [0.2, 0.9]}, [[1], [0]], f"prob {MOMENTS} mode", {"logits": 1.0}),
    "Categorical": distribution(
        "Categorical", {"logits": LOGITS}, [[2], [1]], "log_prob cdf entropy mode", {"probs": [0.2, 0.3, 0.5]}
    ),
    "Categorical of probs": distribution("Categorical", {"probs": [0.2, 0.8], "name": "coin"}, [1, 0, 1], "prob"),
    "Multinomial": distribution(
        "Multinomial",
        {"total_count": 4.0, "logits": LOGITS[:1]},
        [1.0, 0.0, 3.0],
        "log_prob mean variance covariance",
    ),
    "OneHotCategorical": distribution(
        "OneHotCategorical",
        {"logits": LOGITS},
        [[0, 1, 0], [1, 0, 0]],
        "log_prob entropy mode",
        {"logits": LOGITS[::-1]},
    ),
    "RelaxedOneHotCategorical": distribution(
        "RelaxedOneHotCategorical", {"temperature": 0.5, "logits": LOGITS}, [[0.2, 0.3, 0.5]] * 2, "log_prob"
    ),
    "MultivariateNormalDiag": distribution(
        "MultivariateNormalDiag",
        {"loc": LOGITS, "scale_diag": [1.0, -2.0, 0.5]},
        [0.2, 0.3, 0.5],
        f"prob log_prob {MOMENTS} covariance",
        {"loc": [0.0, 1.0, 0.0], "scale_identity_multiplier": 2.0},
    ),
    "Independent": independent,
    "policy gradients": policy_gradients,
}
