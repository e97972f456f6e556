"""`tf.math`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.ops.arrays.counting import (confusion_matrix as confusion_matrix)
from fuseflow.frontend.ops.arrays.gathering import (invert_permutation as invert_permutation)
from fuseflow.frontend.ops.arrays.segments import (
    bincount as bincount, segment_max as segment_max, segment_mean as segment_mean, segment_min as segment_min,
    segment_prod as segment_prod, segment_sum as segment_sum, unsorted_segment_max as unsorted_segment_max,
    unsorted_segment_mean as unsorted_segment_mean, unsorted_segment_min as unsorted_segment_min,
    unsorted_segment_prod as unsorted_segment_prod, unsorted_segment_sqrt_n as unsorted_segment_sqrt_n,
    unsorted_segment_sum as unsorted_segment_sum,
)
from fuseflow.frontend.ops.arrays.sorting import (top_k as top_k)
from fuseflow.frontend.ops.maths.arithmetic import (
    accumulate_n as accumulate_n, add as add, add_n as add_n, atan2 as atan2, divide as divide,
    div_no_nan as divide_no_nan, floordiv as floordiv, floormod as floormod, maximum as maximum, minimum as minimum,
    mod as mod, multiply as multiply, multiply_no_nan as multiply_no_nan, pow as pow,
    reciprocal_no_nan as reciprocal_no_nan, scalar_mul as scalar_mul, squared_difference as squared_difference,
    subtract as subtract, truediv as truediv, xdivy as xdivy, xlogy as xlogy,
)
from fuseflow.frontend.ops.maths.complex_numbers import (angle as angle, conj as conj, imag as imag, real as real)
from fuseflow.frontend.ops.maths.elementary import (
    acos as acos, acosh as acosh, asin as asin, asinh as asinh, atan as atan, atanh as atanh, cosh as cosh,
    log_sigmoid as log_sigmoid, sinh as sinh, tan as tan,
)
from fuseflow.frontend.ops.maths.gamma import (
    digamma as digamma, lbeta as lbeta, lgamma as lgamma, polygamma as polygamma, zeta as zeta,
)
from fuseflow.frontend.ops.maths.logic import (
    equal as equal, greater as greater, greater_equal as greater_equal, is_finite as is_finite, is_inf as is_inf,
    is_nan as is_nan, less as less, less_equal as less_equal, logical_and as logical_and, logical_not as logical_not,
    logical_or as logical_or, logical_xor as logical_xor, not_equal as not_equal,
)
from fuseflow.frontend.ops.maths.norms import (reduce_euclidean_norm as reduce_euclidean_norm)
from fuseflow.frontend.ops.maths.reductions import (
    argmax as argmax, argmin as argmin, count_nonzero as count_nonzero, reduce_all as reduce_all,
    reduce_any as reduce_any, reduce_logsumexp as reduce_logsumexp, reduce_max as reduce_max,
    reduce_mean as reduce_mean, reduce_min as reduce_min, reduce_prod as reduce_prod, reduce_std as reduce_std,
    reduce_sum as reduce_sum, reduce_variance as reduce_variance,
)
from fuseflow.frontend.ops.maths.scans import (cumprod as cumprod, cumsum as cumsum)
from fuseflow.frontend.ops.maths.sequences import (
    is_non_decreasing as is_non_decreasing, is_strictly_increasing as is_strictly_increasing, polyval as polyval,
)
from fuseflow.frontend.ops.maths.unary import (
    abs as abs, ceil as ceil, cos as cos, erf as erf, erfc as erfc, exp as exp, expm1 as expm1, floor as floor,
    log as log, log1p as log1p, negative as negative, reciprocal as reciprocal, rint as rint, round as round,
    rsqrt as rsqrt, sigmoid as sigmoid, sign as sign, sin as sin, sqrt as sqrt, square as square, tanh as tanh,
)
from fuseflow.frontend.ops.nn.activations import (softplus as softplus, softsign as softsign)
from fuseflow.frontend.ops.nn.normalization import (l2_normalize as l2_normalize)
from fuseflow.frontend.ops.nn.softmax import (in_top_k as in_top_k, log_softmax as log_softmax, softmax as softmax)
from fuseflow.frontend.ops.nn.statistics import (zero_fraction as zero_fraction)
from fuseflow.frontend.ops.special import (
    bessel_i0 as bessel_i0, bessel_i0e as bessel_i0e, bessel_i1 as bessel_i1, bessel_i1e as bessel_i1e,
    betainc as betainc, cumulative_logsumexp as cumulative_logsumexp, igamma as igamma, igammac as igammac,
    nextafter as nextafter,
)

__all__ = [
    "abs", "accumulate_n", "acos", "acosh", "add", "add_n", "angle", "argmax", "argmin", "asin", "asinh", "atan",
    "atan2", "atanh", "bessel_i0", "bessel_i0e", "bessel_i1", "bessel_i1e", "betainc", "bincount", "ceil",
    "confusion_matrix", "conj", "cos", "cosh", "count_nonzero", "cumprod", "cumsum", "cumulative_logsumexp", "digamma",
    "divide", "divide_no_nan", "equal", "erf", "erfc", "exp", "expm1", "floor", "floordiv", "floormod", "greater",
    "greater_equal", "igamma", "igammac", "imag", "in_top_k", "invert_permutation", "is_finite", "is_inf", "is_nan",
    "is_non_decreasing", "is_strictly_increasing", "l2_normalize", "lbeta", "less", "less_equal", "lgamma", "log",
    "log1p", "log_sigmoid", "log_softmax", "logical_and", "logical_not", "logical_or", "logical_xor", "maximum",
    "minimum", "mod", "multiply", "multiply_no_nan", "negative", "nextafter", "not_equal", "polygamma", "polyval",
    "pow", "real", "reciprocal", "reciprocal_no_nan", "reduce_all", "reduce_any", "reduce_euclidean_norm",
    "reduce_logsumexp", "reduce_max", "reduce_mean", "reduce_min", "reduce_prod", "reduce_std", "reduce_sum",
    "reduce_variance", "rint", "round", "rsqrt", "scalar_mul", "segment_max", "segment_mean", "segment_min",
    "segment_prod", "segment_sum", "sigmoid", "sign", "sin", "sinh", "softmax", "softplus", "softsign", "sqrt",
    "square", "squared_difference", "subtract", "tan", "tanh", "top_k", "truediv", "unsorted_segment_max",
    "unsorted_segment_mean", "unsorted_segment_min", "unsorted_segment_prod", "unsorted_segment_sqrt_n",
    "unsorted_segment_sum", "xdivy", "xlogy", "zero_fraction", "zeta",
]
