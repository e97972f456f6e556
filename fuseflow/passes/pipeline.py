"""The passes, in the order that they run."""

from __future__ import annotations

from collections.abc import Callable

from fuseflow.ir import Module
from fuseflow.ir.plan import Plan
from fuseflow.ir.target import Target
from fuseflow.passes.code_motion import delay_updates, hoist_invariants, sink_views
from fuseflow.passes.contractions import demote_contractions, lay_out_contractions
from fuseflow.passes.convolutions import choose_convolutions
from fuseflow.passes.dead_code import remove_dead_code
from fuseflow.passes.duplicates import merge_duplicates
from fuseflow.passes.expansion import expand
from fuseflow.passes.fusion import fuse
from fuseflow.passes.loop_products import multiply_before_loops
from fuseflow.passes.loop_sums import sum_after_loops
from fuseflow.passes.memory import plan_memory
from fuseflow.passes.parallel_forms import use_parallel_forms
from fuseflow.passes.simplify import simplify
from fuseflow.passes.splitting import split_sums

PIPELINE: tuple[Callable[[Module, Target], Module], ...] = (
    simplify,
    merge_duplicates,
    remove_dead_code,
    sum_after_loops,
    hoist_invariants,
    multiply_before_loops,
    choose_convolutions,
    use_parallel_forms,
    demote_contractions,
    split_sums,
    expand,
    simplify,
    lay_out_contractions,
    merge_duplicates,
    remove_dead_code,
    hoist_invariants,
    sink_views,
    remove_dead_code,
    delay_updates,
    fuse,
)

# What a user's pipeline may leave out or move. The back ends rely on the others, in their order.
OPTIONAL = (
    simplify,
    merge_duplicates,
    remove_dead_code,
    sum_after_loops,
    multiply_before_loops,
    choose_convolutions,
    split_sums,
    hoist_invariants,
    sink_views,
    delay_updates,
    fuse,
)


def plan_of(module: Module, target: Target) -> Plan:
    for run_pass in PIPELINE:
        module = run_pass(module, target)
    return plan_memory(module, target)
