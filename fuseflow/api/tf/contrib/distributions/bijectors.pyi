"""`tf.contrib.distributions.bijectors`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.contrib.distributions.bijector import (
    Bijector as Bijector, Chain as Chain, Inline as Inline, Invert as Invert,
)
from fuseflow.libraries.contrib.distributions.scalar_bijectors import (
    AffineScalar as AffineScalar, Exp as Exp, Identity as Identity, Sigmoid as Sigmoid, Softplus as Softplus,
    Softsign as Softsign, Square as Square,
)
from fuseflow.libraries.contrib.distributions.vector_bijectors import (
    Affine as Affine, AffineLinearOperator as AffineLinearOperator,
    MaskedAutoregressiveFlow as MaskedAutoregressiveFlow, Permute as Permute, RealNVP as RealNVP,
    SoftmaxCentered as SoftmaxCentered,
    masked_autoregressive_default_template as masked_autoregressive_default_template, masked_dense as masked_dense,
    real_nvp_default_template as real_nvp_default_template,
)

__all__ = [
    "Affine", "AffineLinearOperator", "AffineScalar", "Bijector", "Chain", "Exp", "Identity", "Inline", "Invert",
    "MaskedAutoregressiveFlow", "Permute", "RealNVP", "Sigmoid", "SoftmaxCentered", "Softplus", "Softsign", "Square",
    "masked_autoregressive_default_template", "masked_dense", "real_nvp_default_template",
]
