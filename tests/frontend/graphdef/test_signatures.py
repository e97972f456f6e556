from tensorflow_signatures import in_tensorflow_1, in_tensorflow_2

from fuseflow.dtypes import DType
from fuseflow.frontend.graph.registry import (
    all_types,
    export_rule,
    import_rule,
    is_defined,
    op_def,
    signature_of,
    signatures,
)
from fuseflow.frontend.graph.signatures import REQUIRED

# The exporter writes these itself.
STRUCTURAL = {"Dataset", "If", "LoopVariable", "Recall", "While"}
NEWER_THAN_TENSORFLOW_1 = {
    "DisableCopyOnRead", "MatrixDiagPartV3", "MatrixDiagV3", "MatrixSetDiagV3", "ParseExampleV2", "StatelessCase",
    "DecodeImage", "DenseBincount", "SparseSegmentSumGrad", "ImageProjectiveTransformV2",
    "StatelessRandomGetKeyCounter", "StatelessRandomNormalV2", "StatelessRandomUniformIntV2",
    "StatelessRandomUniformV2", "StatelessTruncatedNormalV2",
}  # fmt: skip


def test_every_op_can_be_exported():
    """A new op needs a signature or, if TensorFlow lacks it, a rule of export for all its ops."""
    own = {name for name in all_types() if is_defined(name) and not signature_of(name)}
    assert {"ReplicaTakeMean", "TensorArrayVacate", "SqueezeToRankOf"} <= own
    assert {name for name in own if (rule := export_rule(name)) is None or rule.when} == STRUCTURAL - {"If", "While"}


def test_signatures_have_the_attrs_that_lowerings_take():
    for name, signature in signatures().items():
        if is_defined(name) and name not in STRUCTURAL:
            assert set(op_def(name).attr_names) - {"func"} <= signature.attrs.keys() | signature.derived, name


def test_signatures_are_those_of_tensorflow():
    ours, theirs = signatures(), in_tensorflow_1()
    assert ours.keys() - theirs.keys() == NEWER_THAN_TENSORFLOW_1
    for name in ours.keys() & theirs.keys():
        signature, (inputs, outputs, output_names, defaults) = ours[name], theirs[name]
        for args, want in ((signature.inputs, inputs), (signature.outputs, outputs)):
            assert [(int(x.type) if isinstance(x.type, DType) else x.type, x.length) for x in args] == want, name
        assert len(outputs) < 2 or [arg.name for arg in signature.outputs] == output_names, name
        known = {key for key, attr in signature.attrs.items() if not attr.is_recent or key in defaults}
        assert known | signature.derived == defaults.keys(), name
        for key in known:
            if defaults[key] is not None and (default := signature.attrs[key].default) is not REQUIRED:
                assert (int(default) if isinstance(default, DType) else default) == defaults[key], (name, key)


def test_signatures_know_the_attrs_that_tensorflow_2_has_added():
    """TensorFlow 2 writes them into every file, even with their defaults."""
    theirs = in_tensorflow_2()
    for name, signature in signatures().items():
        assert theirs[name].defaults.keys() <= signature.attrs.keys() | signature.derived | signature.hints, name


def test_the_types_that_are_imported_with_no_signature_are_those_of_tensorflow():
    bare = {name for name in all_types() if import_rule(name) and not signature_of(name) and not is_defined(name)}
    assert "MapDataset" in bare and {name for name in bare if name[0] != "_"} <= in_tensorflow_1().keys()
