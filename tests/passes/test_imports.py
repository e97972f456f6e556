from pathlib import Path

from python_process import output_of


def test_a_step_that_stays_on_its_default_device_does_not_import_networkx(tmp_path):
    script = """
        import sys
        import numpy as np
        import fuseflow as tf
        from compiling import module_of
        from fuseflow.passes.partitioning import Colocation
        from fuseflow.passes.placement import place
        from fuseflow.passes.placement_cost import Speeds

        x = tf.placeholder(tf.float32, [512, 512])
        y = tf.matmul(x, x)
        tf.Session().run(y, {x: np.ones([512, 512])})
        module = module_of(y)
        speeds = {name: Speeds(name, 1e10, 1e10, memory=1e10, launch=1e-7) for name in "ab"}
        print(place(module, [Colocation(module.body.instrs, (), ("a", "b"))], speeds, 1).devices)
        print("networkx" in sys.modules)
    """
    assert output_of(tmp_path, "script.py", [Path(__file__).parent.parent], script=script) == ["['a']", "False"]
