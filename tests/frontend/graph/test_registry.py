import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from graph_defs import const, graph_def
from python_process import output_of

import fuseflow as tf
from fuseflow.frontend.graph import registry

ROOT = Path(__file__).parents[3]

NEW_OP = """
    from fuseflow.exports import export
    from fuseflow.frontend.graph.building import FLOATS, make_uniform_op
    from fuseflow.frontend.graph.registry import composition, gradient, op
    from fuseflow.frontend.graph.shape_rules import same_as_input


    @export("nn.scaled_cube")
    def scaled_cube(x, scale=1.0, name=None):
        return make_uniform_op("ScaledCubeV2", FLOATS, {"x": x}, name, scale=scale)


    @op("ScaledCubeV2", signature="T -> T; scale=2.0", older=["ScaledCube"], shape=same_as_input)
    def lower_scaled_cube(b, x, *, scale):
        return x * x * x * scale


    @gradient("ScaledCubeV2")
    def scaled_cube_gradient(op, grad):
        return grad * 3 * op.attrs["scale"] * op.inputs[0] ** 2


    @composition("CubeAndSum", signature="T T -> cube=T sum=T; scale:float")
    def cube_and_sum(x, y, *, scale):
        return scaled_cube(x, scale), x + y
"""


def test_an_op_in_one_new_file_has_its_name_and_is_imported_and_exported(tmp_path):
    """In a copy of the package, which a script beside it finds first."""
    shutil.copytree(ROOT / "fuseflow", tmp_path / "fuseflow")
    (tmp_path / "tools").mkdir()
    shutil.copy(ROOT / "tools" / "generate_api.py", tmp_path / "tools")
    (tmp_path / "fuseflow/frontend/ops/nn/cubes.py").write_text(textwrap.dedent(NEW_OP))
    subprocess.run([sys.executable, tmp_path / "tools" / "generate_api.py"], check=True)
    assert {"scaled_cube", "CubeAndSum"} <= set((tmp_path / "docs" / "supported.md").read_text().split())

    nodes = [("new", "ScaledCubeV2", "x", {"scale": 3.0}), ("old", "ScaledCube", "x", {})]
    nodes += [("both", "CubeAndSum", "x old", {"scale": 0.5})]
    (tmp_path / "model.pb").write_bytes(graph_def(const("x", 2), *nodes).SerializeToString())
    script = """
        import sys
        import fuseflow as tf

        print("fuseflow.frontend.ops.nn.cubes" in sys.modules)
        model = tf.GraphDef.FromString(open("model.pb", "rb").read())
        x, *results = tf.import_graph_def(model, return_elements=["x:0", "new:0", "old:0", "both:0", "both:1"])
        print(*tf.Session().run([*results, *tf.gradients(results[0], x), tf.nn.scaled_cube(x, name="made")]))
        made = tf.get_default_graph().as_graph_def().node[-1]
        print(made.op, made.attr["scale"].f, made.attr["T"].type == tf.float32)
    """
    lines = output_of(tmp_path, "script.py", script=script)
    assert lines == ["False", "24.0 16.0 4.0 18.0 36.0 8.0", "ScaledCubeV2 1.0 True"]


def test_an_import_finds_the_families_that_are_not_loaded_and_loads_no_others(tmp_path):
    iterator = {"output_types": [tf.int64], "output_shapes": [tf.TensorShape([])]}
    nodes = [("it", "Iterator", "", iterator), ("next", "IteratorGetNextSync", "it", iterator)]
    (tmp_path / "late.pb").write_bytes(graph_def(*nodes).SerializeToString())
    (tmp_path / "plain.pb").write_bytes(graph_def(const("x", 2), ("y", "AddN", "x x", {})).SerializeToString())
    script = """
        import sys
        import fuseflow as tf

        print("fuseflow.frontend.graph.signatures" in sys.modules)
        for name in ("plain.pb", "late.pb"):
            tf.import_graph_def(tf.GraphDef.FromString(open(name, "rb").read()))
            families = [x for x in ("control", "data") if f"fuseflow.frontend.{x}" in sys.modules]
            print(*families, "networkx" in sys.modules)
        print(*(op.type for op in tf.get_default_graph().get_operations() if not op.definition.is_foreign))
    """
    lines = output_of(tmp_path, "script.py", script=script)
    assert lines == ["False", "False", "control data False", "Const AddN IteratorV2 IteratorGetNext"]


def test_a_type_has_only_one_record_of_each_kind():
    with pytest.raises(KeyError, match="another signature"):
        registry.declare("Softplus", signature="T T -> T")
    with pytest.raises(KeyError, match="rule for import"):
        registry.renamed("TopK", to="Identity")
    with pytest.raises(KeyError, match="rule for export"):
        registry.on_export("Einsum")(print)
