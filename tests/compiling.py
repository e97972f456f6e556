"""Lets tests look at what the compiler makes of a step."""

import cProfile
import pstats

import numpy as np

import fuseflow as tf
from fuseflow.frontend.lowering.step_inputs import StepInputs
from fuseflow.frontend.lowering.steps import lower_step
from fuseflow.ir import plan as p
from fuseflow.ir.target import Target
from fuseflow.passes.pipeline import plan_of

TARGET = Target(vector_bytes=32, registers=16, threads=2, cache_bytes=2**18)


def module_of(fetches):
    """The step as lowered, for placeholders and variables of their static shapes."""

    def blank(tensor):
        return np.broadcast_to(np.zeros((), tensor.dtype.as_numpy_dtype), tensor.shape.as_list())

    ops = tf.get_default_graph().get_operations()
    feeds = {op.outputs[0]: blank(op.outputs[0]) for op in ops if op.type == "Placeholder"}
    variables = {variable.op: blank(variable) for variable in tf.global_variables()}
    return lower_step(tf.nest.flatten(fetches), StepInputs(feeds, variables)).module


def planned(fetches):
    return plan_of(module_of(fetches), TARGET)


def kernels_of(commands):
    return [command for command in p.walk(commands) if isinstance(command, p.Kernel)]


def calls_of(commands):
    return [call for kernel in kernels_of(commands) for call in kernel.calls]


def largest_temporary(commands):
    """In bytes."""
    return max((command.size for command in p.walk(commands) if isinstance(command, p.Reserve)), default=0)


def function_calls_in(work):
    """A measure of its cost that no other load on the machine changes."""
    with cProfile.Profile() as profile:
        work()
    return pstats.Stats(profile).total_calls
