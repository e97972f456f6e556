"""A graph compiler for TensorFlow 1.x programs: `import fuseflow as tf`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow import (dtypes as dtypes, errors as errors)
from fuseflow.api.aliasing import (install_as_tensorflow as install_as_tensorflow)
from fuseflow.api.tf import (
    app as app, audio as audio, bitwise as bitwise, compat as compat, compiler as compiler, config as config,
    contrib as contrib, data as data, debugging as debugging, distribute as distribute, distributions as distributions,
    estimator as estimator, examples as examples, experimental as experimental, extend as extend,
    feature_column as feature_column, flags as flags, gfile as gfile, graph_util as graph_util, image as image,
    initializers as initializers, io as io, keras as keras, layers as layers, linalg as linalg, logging as logging,
    lookup as lookup, losses as losses, manip as manip, math as math, metrics as metrics, nest as nest, nn as nn,
    python_io as python_io, quantization as quantization, queue as queue, ragged as ragged, random as random,
    resource_loader as resource_loader, saved_model as saved_model, sets as sets, signal as signal, sparse as sparse,
    spectral as spectral, strings as strings, summary as summary, test as test, tpu as tpu, train as train,
    version as version,
)
from fuseflow.dtypes import (
    DType as DType, QUANTIZED_DTYPES as QUANTIZED_DTYPES, as_dtype as as_dtype, bfloat16 as bfloat16, bool as bool,
    complex128 as complex128, complex64 as complex64, double as double, float16 as float16, float32 as float32,
    float64 as float64, half as half, int16 as int16, int32 as int32, int64 as int64, int8 as int8, qint16 as qint16,
    qint32 as qint32, qint8 as qint8, quint16 as quint16, quint8 as quint8, resource as resource, string as string,
    uint16 as uint16, uint32 as uint32, uint64 as uint64, uint8 as uint8, variant as variant,
)
from fuseflow.errors import (OpError as OpError)
from fuseflow.formats.messages import (
    AttrValue as AttrValue, Event as Event, GraphDef as GraphDef, HistogramProto as HistogramProto,
    LogMessage as LogMessage, MetaGraphDef as MetaGraphDef, NameAttrList as NameAttrList, NodeDef as NodeDef,
    RunMetadata as RunMetadata, SessionLog as SessionLog, Summary as Summary, SummaryMetadata as SummaryMetadata,
    TensorInfo as TensorInfo, TensorProto as TensorProto,
)
from fuseflow.frontend.control.conditionals import (case as case, cond as cond, switch_case as switch_case)
from fuseflow.frontend.control.functional import (foldl as foldl, foldr as foldr, map_fn as map_fn, scan as scan)
from fuseflow.frontend.control.loops import (while_loop as while_loop)
from fuseflow.frontend.control.tensor_array import (TensorArray as TensorArray)
from fuseflow.frontend.control.vectorizing import (vectorized_map as vectorized_map)
from fuseflow.frontend.data.optional import (OptionalSpec as OptionalSpec)
from fuseflow.frontend.data.structure import (TensorArraySpec as TensorArraySpec)
from fuseflow.frontend.graph.composites import (TensorSpec as TensorSpec, TypeSpec as TypeSpec)
from fuseflow.frontend.graph.conversion import (
    convert_to_tensor as convert_to_tensor, is_tensor as is_tensor,
    register_tensor_conversion_function as register_tensor_conversion_function,
)
from fuseflow.frontend.graph.custom_gradient import (
    custom_gradient as custom_gradient, grad_pass_through as grad_pass_through, recompute_grad as recompute_grad,
)
from fuseflow.frontend.graph.default_session import (get_default_session as get_default_session)
from fuseflow.frontend.graph.device_spec import (DeviceSpec as DeviceSpec)
from fuseflow.frontend.graph.gradient_tape import (GradientTape as GradientTape)
from fuseflow.frontend.graph.gradients import (
    AggregationMethod as AggregationMethod, UnconnectedGradients as UnconnectedGradients, gradients as gradients,
    hessians as hessians,
)
from fuseflow.frontend.graph.graph import (Graph as Graph)
from fuseflow.frontend.graph.graph_keys import (GraphKeys as GraphKeys)
from fuseflow.frontend.graph.indexed_slices import (
    IndexedSlices as IndexedSlices, IndexedSlicesSpec as IndexedSlicesSpec,
    convert_to_tensor_or_indexed_slices as convert_to_tensor_or_indexed_slices,
)
from fuseflow.frontend.graph.registry import (
    no_gradient as NoGradient, no_gradient as NotDifferentiable, RegisterGradient as RegisterGradient,
    no_gradient as no_gradient,
)
from fuseflow.frontend.graph.scopes import (
    add_to_collection as add_to_collection, add_to_collections as add_to_collections, colocate_with as colocate_with,
    container as container, control_dependencies as control_dependencies, device as device,
    disable_eager_execution as disable_eager_execution, disable_eager_execution as disable_tensor_equality,
    disable_eager_execution as disable_v2_behavior, disable_eager_execution as disable_v2_tensorshape,
    executing_eagerly as executing_eagerly, get_collection as get_collection, get_collection_ref as get_collection_ref,
    get_default_graph as get_default_graph, init_scope as init_scope, name_scope as name_scope, op_scope as op_scope,
    reset_default_graph as reset_default_graph,
)
from fuseflow.frontend.graph.sparse_tensor import (
    SparseTensor as SparseTensor, SparseTensorSpec as SparseTensorSpec, SparseTensorValue as SparseTensorValue,
    convert_to_tensor_or_sparse_tensor as convert_to_tensor_or_sparse_tensor, sparse_placeholder as sparse_placeholder,
)
from fuseflow.frontend.graph.static_values import (get_static_value as get_static_value)
from fuseflow.frontend.graph.tensor import (Operation as Operation, Tensor as Tensor)
from fuseflow.frontend.graph.tensor_shape import (
    Dimension as Dimension, TensorShape as TensorShape, dimension_at_index as dimension_at_index,
    dimension_value as dimension_value,
)
from fuseflow.frontend.graphdef.importing.importer import (import_graph_def as import_graph_def)
from fuseflow.frontend.inputs.accumulators import (
    ConditionalAccumulator as ConditionalAccumulator, ConditionalAccumulatorBase as ConditionalAccumulatorBase,
    SparseConditionalAccumulator as SparseConditionalAccumulator,
)
from fuseflow.frontend.inputs.batch_function import (
    nondifferentiable_batch_function as nondifferentiable_batch_function,
)
from fuseflow.frontend.inputs.critical_section import (CriticalSection as CriticalSection)
from fuseflow.frontend.inputs.queues import (
    FIFOQueue as FIFOQueue, PaddingFIFOQueue as PaddingFIFOQueue, PriorityQueue as PriorityQueue,
    QueueBase as QueueBase, RandomShuffleQueue as RandomShuffleQueue,
)
from fuseflow.frontend.inputs.readers import (
    FixedLengthRecordReader as FixedLengthRecordReader, IdentityReader as IdentityReader, ReaderBase as ReaderBase,
    TFRecordReader as TFRecordReader, TextLineReader as TextLineReader, WholeFileReader as WholeFileReader,
)
from fuseflow.frontend.inputs.session_tensors import (
    delete_session_tensor as delete_session_tensor, get_session_handle as get_session_handle,
    get_session_tensor as get_session_tensor,
)
from fuseflow.frontend.inputs.tables import (
    tables_initializer as initialize_all_tables, tables_initializer as tables_initializer,
)
from fuseflow.frontend.ops.arrays.blocks import (
    batch_to_space as batch_to_space, batch_to_space_nd as batch_to_space_nd, depth_to_space as depth_to_space,
    space_to_batch as space_to_batch, space_to_batch_nd as space_to_batch_nd, space_to_depth as space_to_depth,
)
from fuseflow.frontend.ops.arrays.coordinates import (
    sparse_to_dense as sparse_to_dense, unravel_index as unravel_index,
)
from fuseflow.frontend.ops.arrays.counting import (
    confusion_matrix as confusion_matrix, histogram_fixed_width as histogram_fixed_width,
    histogram_fixed_width_bins as histogram_fixed_width_bins,
)
from fuseflow.frontend.ops.arrays.creation import (
    eye as eye, fill as fill, linspace as lin_space, linspace as linspace, meshgrid as meshgrid, one_hot as one_hot,
    ones as ones, ones_like as ones_like, range as range, sequence_mask as sequence_mask, zeros as zeros,
    zeros_like as zeros_like,
)
from fuseflow.frontend.ops.arrays.diagonals import (
    diag as diag, diag_part as diag_part, matrix_band_part as matrix_band_part, matrix_diag as matrix_diag,
    matrix_diag_part as matrix_diag_part, matrix_set_diag as matrix_set_diag,
)
from fuseflow.frontend.ops.arrays.gathering import (
    batch_gather as batch_gather, gather as gather, gather_nd as gather_nd, invert_permutation as invert_permutation,
    scatter_nd as scatter_nd, tensor_scatter_add as tensor_scatter_add, tensor_scatter_nd_add as tensor_scatter_nd_add,
    tensor_scatter_nd_sub as tensor_scatter_nd_sub, tensor_scatter_nd_update as tensor_scatter_nd_update,
    tensor_scatter_sub as tensor_scatter_sub, tensor_scatter_update as tensor_scatter_update,
)
from fuseflow.frontend.ops.arrays.joining import (
    concat as concat, concat as concat_v2, stack as pack, parallel_stack as parallel_stack, repeat as repeat,
    split as split, stack as stack, tile as tile, unstack as unpack, unstack as unstack,
)
from fuseflow.frontend.ops.arrays.padding import (
    pad as pad, reverse as reverse, reverse_sequence as reverse_sequence, reverse as reverse_v2, roll as roll,
)
from fuseflow.frontend.ops.arrays.segments import (
    bincount as bincount, segment_max as segment_max, segment_mean as segment_mean, segment_min as segment_min,
    segment_prod as segment_prod, segment_sum as segment_sum, sparse_segment_mean as sparse_segment_mean,
    sparse_segment_sqrt_n as sparse_segment_sqrt_n, sparse_segment_sum as sparse_segment_sum,
    unsorted_segment_max as unsorted_segment_max, unsorted_segment_mean as unsorted_segment_mean,
    unsorted_segment_min as unsorted_segment_min, unsorted_segment_prod as unsorted_segment_prod,
    unsorted_segment_sqrt_n as unsorted_segment_sqrt_n, unsorted_segment_sum as unsorted_segment_sum,
)
from fuseflow.frontend.ops.arrays.selection import (
    boolean_mask as boolean_mask, dynamic_partition as dynamic_partition, dynamic_stitch as dynamic_stitch,
    select as select, where as where, where_v2 as where_v2,
)
from fuseflow.frontend.ops.arrays.shapes import (
    bitcast as bitcast, broadcast_dynamic_shape as broadcast_dynamic_shape,
    broadcast_static_shape as broadcast_static_shape, broadcast_to as broadcast_to, ensure_shape as ensure_shape,
    expand_dims as expand_dims, matrix_transpose as matrix_transpose, rank as rank, reshape as reshape, shape as shape,
    shape_n as shape_n, size as size, squeeze as squeeze, transpose as transpose,
)
from fuseflow.frontend.ops.arrays.slicing import (newaxis as newaxis, slice as slice, strided_slice as strided_slice)
from fuseflow.frontend.ops.arrays.sorting import (
    argsort as argsort, setdiff1d as listdiff, searchsorted as searchsorted, setdiff1d as setdiff1d, sort as sort,
    unique as unique, unique_with_counts as unique_with_counts,
)
from fuseflow.frontend.ops.assertions import (
    Assert as Assert, assert_equal as assert_equal, assert_greater as assert_greater,
    assert_greater_equal as assert_greater_equal, assert_integer as assert_integer, assert_less as assert_less,
    assert_less_equal as assert_less_equal, assert_near as assert_near, assert_negative as assert_negative,
    assert_non_negative as assert_non_negative, assert_non_positive as assert_non_positive,
    assert_none_equal as assert_none_equal, assert_positive as assert_positive,
    assert_proper_iterable as assert_proper_iterable, assert_rank as assert_rank,
    assert_rank_at_least as assert_rank_at_least, assert_rank_in as assert_rank_in,
    assert_same_float_dtype as assert_same_float_dtype, assert_scalar as assert_scalar, assert_type as assert_type,
    check_numerics as check_numerics, is_numeric_tensor as is_numeric_tensor,
    verify_tensor_all_finite as verify_tensor_all_finite,
)
from fuseflow.frontend.ops.basic import (
    constant as constant, group as group, identity as identity, identity_n as identity_n, no_op as no_op,
    placeholder as placeholder, placeholder_with_default as placeholder_with_default, stop_gradient as stop_gradient,
    tuple as tuple,
)
from fuseflow.frontend.ops.clock import (timestamp as timestamp)
from fuseflow.frontend.ops.debugging import (add_check_numerics_ops as add_check_numerics_ops)
from fuseflow.frontend.ops.host import (Print as Print, numpy_function as numpy_function, py_func as py_func)
from fuseflow.frontend.ops.linalg.derived import (cholesky_solve as cholesky_solve, matrix_solve_ls as matrix_solve_ls)
from fuseflow.frontend.ops.linalg.factorisations import (
    cholesky as cholesky, qr as qr, self_adjoint_eig as self_adjoint_eig, self_adjoint_eigvals as self_adjoint_eigvals,
    svd as svd,
)
from fuseflow.frontend.ops.linalg.matrix_functions import (matrix_square_root as matrix_square_root)
from fuseflow.frontend.ops.linalg.solvers import (
    matrix_determinant as matrix_determinant, matrix_inverse as matrix_inverse, matrix_solve as matrix_solve,
    matrix_triangular_solve as matrix_triangular_solve,
)
from fuseflow.frontend.ops.maths.arithmetic import (
    accumulate_n as accumulate_n, add as add, add_n as add_n, atan2 as atan2, div as div, div_no_nan as div_no_nan,
    divide as divide, floor_div as floor_div, floordiv as floordiv, floormod as floormod, maximum as maximum,
    minimum as minimum, mod as mod, mul as mul, multiply as multiply, pow as pow, realdiv as realdiv,
    scalar_mul as scalar_mul, squared_difference as squared_difference, sub as sub, subtract as subtract,
    truediv as truediv, truncatediv as truncatediv, truncatemod as truncatemod,
)
from fuseflow.frontend.ops.maths.casts import (
    cast as cast, saturate_cast as saturate_cast, to_complex128 as to_complex128, to_complex64 as to_complex64,
    to_double as to_double, to_float as to_float, to_int32 as to_int32, to_int64 as to_int64,
)
from fuseflow.frontend.ops.maths.complex_numbers import (
    angle as angle, complex as complex, conj as conj, imag as imag, real as real,
)
from fuseflow.frontend.ops.maths.einsums import (einsum as einsum, tensordot as tensordot, trace as trace)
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
from fuseflow.frontend.ops.maths.norms import (
    clip_by_average_norm as clip_by_average_norm, clip_by_global_norm as clip_by_global_norm,
    clip_by_norm as clip_by_norm, clip_by_value as clip_by_value, global_norm as global_norm, norm as norm,
)
from fuseflow.frontend.ops.maths.products import (batch_matmul as batch_matmul, matmul as matmul)
from fuseflow.frontend.ops.maths.reductions import (
    arg_max as arg_max, arg_min as arg_min, argmax as argmax, argmin as argmin, count_nonzero as count_nonzero,
    reduce_all as reduce_all, reduce_any as reduce_any, reduce_logsumexp as reduce_logsumexp, reduce_max as reduce_max,
    reduce_mean as reduce_mean, reduce_min as reduce_min, reduce_prod as reduce_prod, reduce_sum as reduce_sum,
)
from fuseflow.frontend.ops.maths.scans import (cumprod as cumprod, cumsum as cumsum)
from fuseflow.frontend.ops.maths.sequences import (
    cross as cross, is_non_decreasing as is_non_decreasing, is_strictly_increasing as is_strictly_increasing,
)
from fuseflow.frontend.ops.maths.unary import (
    abs as abs, ceil as ceil, cos as cos, erf as erf, erfc as erfc, exp as exp, expm1 as expm1, floor as floor,
    inv as inv, log as log, log1p as log1p, neg as neg, negative as negative, reciprocal as reciprocal, rint as rint,
    round as round, rsqrt as rsqrt, sigmoid as sigmoid, sign as sign, sin as sin, sqrt as sqrt, square as square,
    tanh as tanh,
)
from fuseflow.frontend.ops.nn.dilating import (required_space_to_batch_paddings as required_space_to_batch_paddings)
from fuseflow.frontend.ops.nn.patches import (
    extract_image_patches as extract_image_patches, extract_volume_patches as extract_volume_patches,
)
from fuseflow.frontend.ops.parsing import (
    FixedLenFeature as FixedLenFeature, FixedLenSequenceFeature as FixedLenSequenceFeature,
    SparseFeature as SparseFeature, VarLenFeature as VarLenFeature, parse_example as parse_example,
    parse_single_example as parse_single_example,
)
from fuseflow.frontend.ops.printing import (print_v2 as print)
from fuseflow.frontend.ops.quantization import (
    fake_quant_with_min_max_args as fake_quant_with_min_max_args,
    fake_quant_with_min_max_args_gradient as fake_quant_with_min_max_args_gradient,
    fake_quant_with_min_max_vars as fake_quant_with_min_max_vars,
    fake_quant_with_min_max_vars_gradient as fake_quant_with_min_max_vars_gradient,
    fake_quant_with_min_max_vars_per_channel as fake_quant_with_min_max_vars_per_channel,
    fake_quant_with_min_max_vars_per_channel_gradient as fake_quant_with_min_max_vars_per_channel_gradient,
)
from fuseflow.frontend.ops.random.choices import (
    multinomial as multinomial, random_crop as random_crop, random_shuffle as random_shuffle,
)
from fuseflow.frontend.ops.random.counts import (random_poisson as random_poisson)
from fuseflow.frontend.ops.random.distributions import (
    random_normal as random_normal, random_uniform as random_uniform, truncated_normal as truncated_normal,
)
from fuseflow.frontend.ops.random.gamma import (random_gamma as random_gamma)
from fuseflow.frontend.ops.random.seeds import (get_seed as get_seed, set_random_seed as set_random_seed)
from fuseflow.frontend.ops.sequences.edit_distance import (edit_distance as edit_distance)
from fuseflow.frontend.ops.sequences.parsing import (parse_single_sequence_example as parse_single_sequence_example)
from fuseflow.frontend.ops.signal.fourier import (
    fft as fft, fft2d as fft2d, fft3d as fft3d, ifft as ifft, ifft2d as ifft2d, ifft3d as ifft3d,
)
from fuseflow.frontend.ops.sparse.arithmetic import (
    sparse_add as sparse_add, sparse_maximum as sparse_maximum, sparse_minimum as sparse_minimum,
    sparse_reduce_max as sparse_reduce_max, sparse_reduce_max_sparse as sparse_reduce_max_sparse,
    sparse_reduce_sum as sparse_reduce_sum, sparse_reduce_sum_sparse as sparse_reduce_sum_sparse,
    sparse_softmax as sparse_softmax,
)
from fuseflow.frontend.ops.sparse.densities import (
    sparse_merge as sparse_merge, sparse_tensor_to_dense as sparse_tensor_to_dense,
    sparse_to_indicator as sparse_to_indicator,
)
from fuseflow.frontend.ops.sparse.layout import (
    sparse_concat as sparse_concat, sparse_fill_empty_rows as sparse_fill_empty_rows, sparse_mask as sparse_mask,
    sparse_reorder as sparse_reorder, sparse_reset_shape as sparse_reset_shape, sparse_reshape as sparse_reshape,
    sparse_retain as sparse_retain, sparse_slice as sparse_slice, sparse_split as sparse_split,
    sparse_transpose as sparse_transpose,
)
from fuseflow.frontend.ops.sparse.products import (
    sparse_matmul as sparse_matmul, sparse_tensor_dense_matmul as sparse_tensor_dense_matmul,
)
from fuseflow.frontend.ops.special import (betainc as betainc, igamma as igamma, igammac as igammac)
from fuseflow.frontend.ops.strings.decoding import (
    as_string as as_string, decode_base64 as decode_base64, decode_csv as decode_csv, decode_raw as decode_raw,
    encode_base64 as encode_base64, string_to_number as string_to_number,
)
from fuseflow.frontend.ops.strings.files import (
    matching_files as matching_files, read_file as read_file, write_file as write_file,
)
from fuseflow.frontend.ops.strings.hashing import (
    fingerprint as fingerprint, string_to_hash_bucket as string_to_hash_bucket,
    string_to_hash_bucket_fast as string_to_hash_bucket_fast,
    string_to_hash_bucket_strong as string_to_hash_bucket_strong,
)
from fuseflow.frontend.ops.strings.patterns import (regex_replace as regex_replace)
from fuseflow.frontend.ops.strings.serialization import (
    decode_compressed as decode_compressed, decode_json_example as decode_json_example,
    deserialize_many_sparse as deserialize_many_sparse, parse_tensor as parse_tensor,
    serialize_many_sparse as serialize_many_sparse, serialize_sparse as serialize_sparse,
    serialize_tensor as serialize_tensor,
)
from fuseflow.frontend.ops.strings.text import (
    reduce_join as reduce_join, string_join as string_join, string_split as string_split, string_strip as string_strip,
    substr as substr,
)
from fuseflow.frontend.ragged.tensor import (RaggedTensor as RaggedTensor, RaggedTensorSpec as RaggedTensorSpec)
from fuseflow.frontend.saving.tensor_protos import (
    make_ndarray as make_ndarray, make_tensor_proto as make_tensor_proto,
)
from fuseflow.frontend.variables.creators import (
    disable_resource_variables as disable_resource_variables, enable_resource_variables as enable_resource_variables,
    resource_variables_enabled as resource_variables_enabled, variable_creator_scope as variable_creator_scope,
)
from fuseflow.frontend.variables.groups import (
    global_variables as all_variables, assert_variables_initialized as assert_variables_initialized,
    global_variables as global_variables, global_variables_initializer as global_variables_initializer,
    global_variables_initializer as initialize_all_variables, local_variables_initializer as initialize_local_variables,
    variables_initializer as initialize_variables, local_variables as local_variables,
    local_variables_initializer as local_variables_initializer, model_variables as model_variables,
    moving_average_variables as moving_average_variables,
    report_uninitialized_variables as report_uninitialized_variables, trainable_variables as trainable_variables,
    variables_initializer as variables_initializer,
)
from fuseflow.frontend.variables.initializers import (
    Constant as constant_initializer, GlorotNormal as glorot_normal_initializer,
    GlorotUniform as glorot_uniform_initializer, Ones as ones_initializer, Orthogonal as orthogonal_initializer,
    RandomNormal as random_normal_initializer, RandomUniform as random_uniform_initializer,
    TruncatedNormal as truncated_normal_initializer, UniformUnitScaling as uniform_unit_scaling_initializer,
    VarianceScaling as variance_scaling_initializer, Zeros as zeros_initializer,
)
from fuseflow.frontend.variables.partitioners import (
    fixed_size_partitioner as fixed_size_partitioner, min_max_variable_partitioner as min_max_variable_partitioner,
    variable_axis_size_partitioner as variable_axis_size_partitioner,
)
from fuseflow.frontend.variables.sharing import (
    AUTO_REUSE as AUTO_REUSE, VariableScope as VariableScope,
    create_partitioned_variables as create_partitioned_variables, get_local_variable as get_local_variable,
    get_variable as get_variable, get_variable_scope as get_variable_scope, no_regularizer as no_regularizer,
    variable_op_scope as variable_op_scope, variable_scope as variable_scope,
)
from fuseflow.frontend.variables.templates import (make_template as make_template)
from fuseflow.frontend.variables.updates import (
    assign as assign, assign_add as assign_add, assign_sub as assign_sub, batch_scatter_update as batch_scatter_update,
    count_up_to as count_up_to, is_variable_initialized as is_variable_initialized, scatter_add as scatter_add,
    scatter_div as scatter_div, scatter_max as scatter_max, scatter_min as scatter_min, scatter_mul as scatter_mul,
    scatter_nd_add as scatter_nd_add, scatter_nd_sub as scatter_nd_sub, scatter_nd_update as scatter_nd_update,
    scatter_sub as scatter_sub, scatter_update as scatter_update,
)
from fuseflow.frontend.variables.variable import (
    Variable as Variable, VariableAggregation as VariableAggregation,
    VariableSynchronization as VariableSynchronization,
)
from fuseflow.libraries.internals.framework import (guarantee_const as guarantee_const)
from fuseflow.libraries.internals.raw_ops import (raw_ops as raw_ops)
from fuseflow.libraries.objects.module import (Module as Module)
from fuseflow.libraries.platform.behaviour import (
    control_flow_v2_enabled as control_flow_v2_enabled, disable_control_flow_v2 as disable_control_flow_v2,
    enable_control_flow_v2 as enable_control_flow_v2, enable_tensor_equality as enable_tensor_equality,
    enable_v2_tensorshape as enable_v2_tensorshape,
)
from fuseflow.libraries.platform.logging import (get_logger as get_logger)
from fuseflow.libraries.platform.version import (
    COMPILER_VERSION as COMPILER_VERSION, CXX11_ABI_FLAG as CXX11_ABI_FLAG, GIT_VERSION as GIT_VERSION,
    GRAPH_DEF_VERSION as GRAPH_DEF_VERSION, GRAPH_DEF_VERSION_MIN_CONSUMER as GRAPH_DEF_VERSION_MIN_CONSUMER,
    GRAPH_DEF_VERSION_MIN_PRODUCER as GRAPH_DEF_VERSION_MIN_PRODUCER, MONOLITHIC_BUILD as MONOLITHIC_BUILD,
    VERSION as VERSION, COMPILER_VERSION as __compiler_version__, GIT_VERSION as __git_version__,
    VERSION as __version__,
)
from fuseflow.libraries.py_function import (py_function as py_function)
from fuseflow.runtime.config import (
    ConfigProto as ConfigProto, GPUOptions as GPUOptions, GraphOptions as GraphOptions,
    OptimizerOptions as OptimizerOptions, RunOptions as RunOptions,
)
from fuseflow.runtime.device_fetches import (on_device as on_device)
from fuseflow.runtime.session import (InteractiveSession as InteractiveSession, Session as Session)
from fuseflow.tools.inspection.compiled import (compile as compile)

__all__ = [
    "AUTO_REUSE", "AggregationMethod", "Assert", "AttrValue", "COMPILER_VERSION", "CXX11_ABI_FLAG",
    "ConditionalAccumulator", "ConditionalAccumulatorBase", "ConfigProto", "CriticalSection", "DType", "DeviceSpec",
    "Dimension", "Event", "FIFOQueue", "FixedLenFeature", "FixedLenSequenceFeature", "FixedLengthRecordReader",
    "GIT_VERSION", "GPUOptions", "GRAPH_DEF_VERSION", "GRAPH_DEF_VERSION_MIN_CONSUMER",
    "GRAPH_DEF_VERSION_MIN_PRODUCER", "GradientTape", "Graph", "GraphDef", "GraphKeys", "GraphOptions",
    "HistogramProto", "IdentityReader", "IndexedSlices", "IndexedSlicesSpec", "InteractiveSession", "LogMessage",
    "MONOLITHIC_BUILD", "MetaGraphDef", "Module", "NameAttrList", "NoGradient", "NodeDef", "NotDifferentiable",
    "OpError", "Operation", "OptimizerOptions", "OptionalSpec", "PaddingFIFOQueue", "Print", "PriorityQueue",
    "QUANTIZED_DTYPES", "QueueBase", "RaggedTensor", "RaggedTensorSpec", "RandomShuffleQueue", "ReaderBase",
    "RegisterGradient", "RunMetadata", "RunOptions", "Session", "SessionLog", "SparseConditionalAccumulator",
    "SparseFeature", "SparseTensor", "SparseTensorSpec", "SparseTensorValue", "Summary", "SummaryMetadata",
    "TFRecordReader", "Tensor", "TensorArray", "TensorArraySpec", "TensorInfo", "TensorProto", "TensorShape",
    "TensorSpec", "TextLineReader", "TypeSpec", "UnconnectedGradients", "VERSION", "VarLenFeature", "Variable",
    "VariableAggregation", "VariableScope", "VariableSynchronization", "WholeFileReader", "__compiler_version__",
    "__git_version__", "__version__", "abs", "accumulate_n", "acos", "acosh", "add", "add_check_numerics_ops", "add_n",
    "add_to_collection", "add_to_collections", "all_variables", "angle", "app", "arg_max", "arg_min", "argmax",
    "argmin", "argsort", "as_dtype", "as_string", "asin", "asinh", "assert_equal", "assert_greater",
    "assert_greater_equal", "assert_integer", "assert_less", "assert_less_equal", "assert_near", "assert_negative",
    "assert_non_negative", "assert_non_positive", "assert_none_equal", "assert_positive", "assert_proper_iterable",
    "assert_rank", "assert_rank_at_least", "assert_rank_in", "assert_same_float_dtype", "assert_scalar", "assert_type",
    "assert_variables_initialized", "assign", "assign_add", "assign_sub", "atan", "atan2", "atanh", "audio",
    "batch_gather", "batch_matmul", "batch_scatter_update", "batch_to_space", "batch_to_space_nd", "betainc",
    "bfloat16", "bincount", "bitcast", "bitwise", "bool", "boolean_mask", "broadcast_dynamic_shape",
    "broadcast_static_shape", "broadcast_to", "case", "cast", "ceil", "check_numerics", "cholesky", "cholesky_solve",
    "clip_by_average_norm", "clip_by_global_norm", "clip_by_norm", "clip_by_value", "colocate_with", "compat",
    "compile", "compiler", "complex", "complex128", "complex64", "concat", "concat_v2", "cond", "config",
    "confusion_matrix", "conj", "constant", "constant_initializer", "container", "contrib", "control_dependencies",
    "control_flow_v2_enabled", "convert_to_tensor", "convert_to_tensor_or_indexed_slices",
    "convert_to_tensor_or_sparse_tensor", "cos", "cosh", "count_nonzero", "count_up_to", "create_partitioned_variables",
    "cross", "cumprod", "cumsum", "custom_gradient", "data", "debugging", "decode_base64", "decode_compressed",
    "decode_csv", "decode_json_example", "decode_raw", "delete_session_tensor", "depth_to_space",
    "deserialize_many_sparse", "device", "diag", "diag_part", "digamma", "dimension_at_index", "dimension_value",
    "disable_control_flow_v2", "disable_eager_execution", "disable_resource_variables", "disable_tensor_equality",
    "disable_v2_behavior", "disable_v2_tensorshape", "distribute", "distributions", "div", "div_no_nan", "divide",
    "double", "dtypes", "dynamic_partition", "dynamic_stitch", "edit_distance", "einsum", "enable_control_flow_v2",
    "enable_resource_variables", "enable_tensor_equality", "enable_v2_tensorshape", "encode_base64", "ensure_shape",
    "equal", "erf", "erfc", "errors", "estimator", "examples", "executing_eagerly", "exp", "expand_dims",
    "experimental", "expm1", "extend", "extract_image_patches", "extract_volume_patches", "eye",
    "fake_quant_with_min_max_args", "fake_quant_with_min_max_args_gradient", "fake_quant_with_min_max_vars",
    "fake_quant_with_min_max_vars_gradient", "fake_quant_with_min_max_vars_per_channel",
    "fake_quant_with_min_max_vars_per_channel_gradient", "feature_column", "fft", "fft2d", "fft3d", "fill",
    "fingerprint", "fixed_size_partitioner", "flags", "float16", "float32", "float64", "floor", "floor_div", "floordiv",
    "floormod", "foldl", "foldr", "gather", "gather_nd", "get_collection", "get_collection_ref", "get_default_graph",
    "get_default_session", "get_local_variable", "get_logger", "get_seed", "get_session_handle", "get_session_tensor",
    "get_static_value", "get_variable", "get_variable_scope", "gfile", "global_norm", "global_variables",
    "global_variables_initializer", "glorot_normal_initializer", "glorot_uniform_initializer", "grad_pass_through",
    "gradients", "graph_util", "greater", "greater_equal", "group", "guarantee_const", "half", "hessians",
    "histogram_fixed_width", "histogram_fixed_width_bins", "identity", "identity_n", "ifft", "ifft2d", "ifft3d",
    "igamma", "igammac", "imag", "image", "import_graph_def", "init_scope", "initialize_all_tables",
    "initialize_all_variables", "initialize_local_variables", "initialize_variables", "initializers",
    "install_as_tensorflow", "int16", "int32", "int64", "int8", "inv", "invert_permutation", "io", "is_finite",
    "is_inf", "is_nan", "is_non_decreasing", "is_numeric_tensor", "is_strictly_increasing", "is_tensor",
    "is_variable_initialized", "keras", "layers", "lbeta", "less", "less_equal", "lgamma", "lin_space", "linalg",
    "linspace", "listdiff", "local_variables", "local_variables_initializer", "log", "log1p", "log_sigmoid", "logging",
    "logical_and", "logical_not", "logical_or", "logical_xor", "lookup", "losses", "make_ndarray", "make_template",
    "make_tensor_proto", "manip", "map_fn", "matching_files", "math", "matmul", "matrix_band_part",
    "matrix_determinant", "matrix_diag", "matrix_diag_part", "matrix_inverse", "matrix_set_diag", "matrix_solve",
    "matrix_solve_ls", "matrix_square_root", "matrix_transpose", "matrix_triangular_solve", "maximum", "meshgrid",
    "metrics", "min_max_variable_partitioner", "minimum", "mod", "model_variables", "moving_average_variables", "mul",
    "multinomial", "multiply", "name_scope", "neg", "negative", "nest", "newaxis", "nn", "no_gradient", "no_op",
    "no_regularizer", "nondifferentiable_batch_function", "norm", "not_equal", "numpy_function", "on_device", "one_hot",
    "ones", "ones_initializer", "ones_like", "op_scope", "orthogonal_initializer", "pack", "pad", "parallel_stack",
    "parse_example", "parse_single_example", "parse_single_sequence_example", "parse_tensor", "placeholder",
    "placeholder_with_default", "polygamma", "pow", "print", "py_func", "py_function", "python_io", "qint16", "qint32",
    "qint8", "qr", "quantization", "queue", "quint16", "quint8", "ragged", "random", "random_crop", "random_gamma",
    "random_normal", "random_normal_initializer", "random_poisson", "random_shuffle", "random_uniform",
    "random_uniform_initializer", "range", "rank", "raw_ops", "read_file", "real", "realdiv", "reciprocal",
    "recompute_grad", "reduce_all", "reduce_any", "reduce_join", "reduce_logsumexp", "reduce_max", "reduce_mean",
    "reduce_min", "reduce_prod", "reduce_sum", "regex_replace", "register_tensor_conversion_function", "repeat",
    "report_uninitialized_variables", "required_space_to_batch_paddings", "reset_default_graph", "reshape", "resource",
    "resource_loader", "resource_variables_enabled", "reverse", "reverse_sequence", "reverse_v2", "rint", "roll",
    "round", "rsqrt", "saturate_cast", "saved_model", "scalar_mul", "scan", "scatter_add", "scatter_div", "scatter_max",
    "scatter_min", "scatter_mul", "scatter_nd", "scatter_nd_add", "scatter_nd_sub", "scatter_nd_update", "scatter_sub",
    "scatter_update", "searchsorted", "segment_max", "segment_mean", "segment_min", "segment_prod", "segment_sum",
    "select", "self_adjoint_eig", "self_adjoint_eigvals", "sequence_mask", "serialize_many_sparse", "serialize_sparse",
    "serialize_tensor", "set_random_seed", "setdiff1d", "sets", "shape", "shape_n", "sigmoid", "sign", "signal", "sin",
    "sinh", "size", "slice", "sort", "space_to_batch", "space_to_batch_nd", "space_to_depth", "sparse", "sparse_add",
    "sparse_concat", "sparse_fill_empty_rows", "sparse_mask", "sparse_matmul", "sparse_maximum", "sparse_merge",
    "sparse_minimum", "sparse_placeholder", "sparse_reduce_max", "sparse_reduce_max_sparse", "sparse_reduce_sum",
    "sparse_reduce_sum_sparse", "sparse_reorder", "sparse_reset_shape", "sparse_reshape", "sparse_retain",
    "sparse_segment_mean", "sparse_segment_sqrt_n", "sparse_segment_sum", "sparse_slice", "sparse_softmax",
    "sparse_split", "sparse_tensor_dense_matmul", "sparse_tensor_to_dense", "sparse_to_dense", "sparse_to_indicator",
    "sparse_transpose", "spectral", "split", "sqrt", "square", "squared_difference", "squeeze", "stack",
    "stop_gradient", "strided_slice", "string", "string_join", "string_split", "string_strip", "string_to_hash_bucket",
    "string_to_hash_bucket_fast", "string_to_hash_bucket_strong", "string_to_number", "strings", "sub", "substr",
    "subtract", "summary", "svd", "switch_case", "tables_initializer", "tan", "tanh", "tensor_scatter_add",
    "tensor_scatter_nd_add", "tensor_scatter_nd_sub", "tensor_scatter_nd_update", "tensor_scatter_sub",
    "tensor_scatter_update", "tensordot", "test", "tile", "timestamp", "to_complex128", "to_complex64", "to_double",
    "to_float", "to_int32", "to_int64", "tpu", "trace", "train", "trainable_variables", "transpose", "truediv",
    "truncated_normal", "truncated_normal_initializer", "truncatediv", "truncatemod", "tuple", "uint16", "uint32",
    "uint64", "uint8", "uniform_unit_scaling_initializer", "unique", "unique_with_counts", "unpack", "unravel_index",
    "unsorted_segment_max", "unsorted_segment_mean", "unsorted_segment_min", "unsorted_segment_prod",
    "unsorted_segment_sqrt_n", "unsorted_segment_sum", "unstack", "variable_axis_size_partitioner",
    "variable_creator_scope", "variable_op_scope", "variable_scope", "variables_initializer",
    "variance_scaling_initializer", "variant", "vectorized_map", "verify_tensor_all_finite", "version", "where",
    "where_v2", "while_loop", "write_file", "zeros", "zeros_initializer", "zeros_like", "zeta",
]
