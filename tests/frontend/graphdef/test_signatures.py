import json
import os
import subprocess

import pytest
from real_tensorflow import needs_tensorflow, run_in_tensorflow

from fuseflow.dtypes import DType
from fuseflow.frontend.graph.registry import all_types, export_rule, is_defined, op_def, signature_of, signatures
from fuseflow.frontend.graph.signatures import REQUIRED

# The exporter writes these itself.
STRUCTURAL = {"Dataset", "If", "LoopVariable", "Recall", "While"}
NEWER_THAN_TENSORFLOW_1 = {
    "DisableCopyOnRead", "MatrixDiagPartV3", "MatrixDiagV3", "MatrixSetDiagV3", "ParseExampleV2", "StatelessCase",
    "DecodeImage", "_SwitchN",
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


@needs_tensorflow
def test_signatures_are_those_of_tensorflow():
    theirs = run_in_tensorflow("""
        from tensorflow.python.framework import op_def_registry
        def arg(x):
            length = x.number_attr or ("" if x.type_list_attr else None)
            return [x.name, x.type or x.type_attr or x.type_list_attr, length]
        def default(attr):
            field = attr.default_value.WhichOneof("value")
            if field == "list":
                return list(attr.default_value.list.i)
            return getattr(attr.default_value, field) if field in ("s", "i", "f", "b", "type") else None
        result = {
            name: [list(map(arg, op.input_arg)), list(map(arg, op.output_arg)), {a.name: default(a) for a in op.attr}]
            for name, op in op_def_registry.get_registered_ops().items()
        }
    """)
    assert signatures().keys() - theirs.keys() == NEWER_THAN_TENSORFLOW_1
    for name in signatures().keys() & theirs.keys():
        signature, (inputs, outputs, defaults) = signatures()[name], theirs[name]
        for args, want in ((signature.inputs, inputs), (signature.outputs, outputs)):
            got = [[int(arg.type) if isinstance(arg.type, DType) else arg.type, arg.length] for arg in args]
            assert got == [arg[1:] for arg in want], name
        assert len(outputs) < 2 or [arg.name for arg in signature.outputs] == [arg[0] for arg in outputs], name
        known = {key for key, attr in signature.attrs.items() if not attr.is_recent or key in defaults}
        assert known | signature.derived == defaults.keys(), name
        for key in known:
            if defaults[key] is not None and (default := signature.attrs[key].default) is not REQUIRED:
                assert (int(default) if isinstance(default, DType) else default) == defaults[key], (name, key)


@pytest.mark.skipif("PEER_PYTHON" not in os.environ, reason="PEER_PYTHON is not set")
def test_signatures_know_the_attrs_that_tensorflow_2_has_added():
    """TensorFlow 2 writes them into every file, even with their defaults."""
    program = (
        "import json, sys\n"
        "from tensorflow.python.framework import op_def_registry\n"
        "ops = filter(None, map(op_def_registry.get, sys.argv[1:]))\n"
        "print(json.dumps({op.name: [attr.name for attr in op.attr] for op in ops}))"
    )
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    command = [os.environ["PEER_PYTHON"], "-c", program, *signatures()]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    theirs = json.loads(done.stdout.splitlines()[-1])
    assert "TensorListGetItem" in theirs
    for name, attrs in theirs.items():
        signature = signatures()[name]
        assert set(attrs) <= signature.attrs.keys() | signature.derived | signature.hints, name
