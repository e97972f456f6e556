"""`tf.cond`, `tf.case` and `tf.switch_case`."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.control.blocks import Body
from fuseflow.frontend.control.cond_lowering import Branch, Conditional
from fuseflow.frontend.control.structures import Leaf, as_condition, as_leaf, from_tensors, tensors_of, type_name
from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.building import convert_index
from fuseflow.frontend.graph.composites import Composite
from fuseflow.frontend.graph.scopes import control_dependencies, get_default_graph, name_scope
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.ops import arrays, assertions, maths
from fuseflow.frontend.ops.basic import identity, with_dependencies

Action = Callable[[], Any]


@export("cond")
def cond(
    pred: Any,
    true_fn: Action | None = None,
    false_fn: Action | None = None,
    strict: bool = False,
    name: str | None = None,
    fn1: Action | None = None,
    fn2: Action | None = None,
) -> Any:
    """`true_fn()` if `pred` is true, or else `false_fn()`. The ops that a function makes run only if it is chosen.

    Unless `strict`, a list or tuple of one result stands for that result.
    """
    actions = {"true_fn": _action("true_fn", true_fn, fn1), "false_fn": _action("false_fn", false_fn, fn2)}
    if isinstance(pred, bool):
        raise TypeError("pred must not be a Python bool")
    with name_scope(name, "cond", [pred]):
        predicate = as_condition(pred, "the predicate of a cond")
        built = [_build_branch(key, action, predicate, strict) for key, action in actions.items()]
        (structure, leaves, if_true), (other_structure, others, if_false) = built
        nest.assert_same_structure(structure, other_structure)
        if not leaves:
            raise ValueError("true_fn and false_fn must return at least one result.")
        if any(isinstance(x, Composite) for x in leaves):
            leaves, if_true = _matching(leaves, others, if_true)
            others, if_false = _matching(others, leaves, if_false)
        for x, y in zip(leaves, others):
            if type_name(x) != type_name(y):
                raise ValueError(
                    f"Outputs of true_fn and false_fn must have the same type: {type_name(x)}, {type_name(y)}"
                )
        # Each result has an op of its own, so that waiting for one does not run the others.
        outputs = [identity(x, "Merge") for x in Conditional(predicate, if_true, if_false).op.outputs]
        return nest.pack_sequence_as(structure, from_tensors(leaves, outputs, others))


def _action(name: str, function: Action | None, alias: Action | None) -> Action:
    if function is not None and alias is not None:
        raise TypeError(f"cond(): {name} was given under both of its names")
    if not callable(function := alias if function is None else function):
        raise TypeError(f"{name} must be callable.")
    return function


def _build_branch(name: str, action: Action, predicate: Tensor, strict: bool) -> tuple[Any, list[Leaf], Branch]:
    block = Body()
    with predicate.graph.building(block):
        if (result := action()) is None:
            raise ValueError(f"{name} must have a return value.")
        if not strict and isinstance(result, list | tuple) and len(result) == 1:
            [result] = result
        flat = nest.flatten(result)
        leaves = [with_dependencies([x], predicate) if isinstance(x, Operation) else as_leaf(x) for x in flat]
        return result, leaves, Branch(block, tensors_of(leaves))


def _matching(leaves: Sequence[Leaf], others: Sequence[Leaf], branch: Branch) -> tuple[list[Leaf], Branch]:
    """A branch's results again, with each composite converted to suit that of the other branch, where it can be."""
    with get_default_graph().building(branch.block):
        pairs = zip(leaves, others)
        matched = [x._matching(y) if isinstance(x, Composite) and type(x) is type(y) else x for x, y in pairs]
        return matched, Branch(branch.block, tensors_of(matched))


@export("case")
def case(
    pred_fn_pairs: Any,
    default: Action | None = None,
    exclusive: bool = False,
    strict: bool = False,
    name: str | None = "case",
) -> Any:
    """The result of the first function whose predicate is true, or else of `default`.

    It is an error if none is true and there is no default, or with `exclusive` if several are true. A plain dict goes
    in order of the tensors' names.
    """
    pairs = _case_pairs(pred_fn_pairs)
    if default is not None and not callable(default):
        raise TypeError("default must be callable.")
    predicates = [predicate for predicate, _ in pairs]
    with name_scope(name, "case", predicates):
        chosen = partial(_last_case, predicates, pairs.pop()[1]) if default is None else default
        for predicate, action in reversed(pairs):
            chosen = partial(cond, predicate, action, chosen, strict)
        if not exclusive:
            return chosen()
        stacked = arrays.stack(predicates)
        message = "with exclusive=True at most one predicate may be true, but they are"
        at_most_one = maths.reduce_sum(maths.cast(stacked, dtypes.int32)) <= 1
        with control_dependencies([assertions.Assert(at_most_one, [message, stacked], len(predicates))]):
            return chosen()


def _last_case(predicates: list[Tensor], action: Action) -> Any:
    """What stands in for a missing default: the last function, after a check of its predicate."""
    message = "tf.case has no default, and none of its predicates is true:"
    with control_dependencies([assertions.Assert(predicates[-1], [message, predicates], len(predicates))]):
        return action()


def _case_pairs(given: Any) -> list[tuple[Tensor, Action]]:
    if not isinstance(given, list | tuple | Mapping):
        raise TypeError("pred_fn_pairs must be a list, a tuple or a dict")
    pairs = list(given.items() if isinstance(given, Mapping) else given)
    if not pairs:
        raise ValueError("pred_fn_pairs must not be empty")
    for pair in pairs:
        if not isinstance(pair, list | tuple) or len(pair) != 2:
            raise TypeError(f"Each entry in pred_fn_pairs must be a pair, not {pair!r}")
        if getattr(getattr(pair[0], "dtype", None), "base_dtype", None) is not dtypes.bool:
            raise TypeError(f"A predicate of tf.case must be a tensor of type bool, not {pair[0]!r}")
        if not callable(pair[1]):
            raise TypeError(f"The function for the predicate {pair[0].name} must be callable.")
    if isinstance(given, Mapping) and not isinstance(given, OrderedDict):
        pairs.sort(key=lambda pair: pair[0].name)
    return pairs


@export("switch_case")
def switch_case(
    branch_index: Any, branch_fns: Any, default: Action | None = None, name: str | None = "switch_case"
) -> Any:
    """The result of the function with this index; if there is none, that of `default`, or else of the last."""
    actions = _indexed_actions(branch_fns) + ([] if default is None else [default])
    if not all(map(callable, actions)):
        raise TypeError("Each branch of tf.switch_case must be callable.")
    with name_scope(name, "switch_case", [branch_index]):
        index = convert_index("switch_case", "branch_index", branch_index)
        return _bisect(arrays.where_v2(index < 0, len(actions) - 1 + arrays.zeros_like(index), index), actions, 0)


def _indexed_actions(given: Any) -> list[Action]:
    if not isinstance(given, list | tuple | Mapping):
        raise TypeError("branch_fns must be a list, a tuple or a dict")
    if not given:
        raise ValueError("branch_fns must not be empty")
    pairs = list(given.items() if isinstance(given, Mapping) else enumerate(given) if callable(given[0]) else given)
    if not all(isinstance(pair, list | tuple) and len(pair) == 2 and isinstance(pair[0], int) for pair in pairs):
        raise TypeError("Each entry in branch_fns must be a function, or a pair of a Python int and a function")
    if (keys := sorted(key for key, _ in pairs)) != list(range(len(pairs))):
        raise ValueError(f"The branch indices must be 0 to {len(pairs) - 1}, each once, but they are {keys}")
    return [action for _, action in sorted(pairs, key=lambda pair: pair[0])]


def _bisect(index: Tensor, actions: Sequence[Action], first: int) -> Any:
    if len(actions) == 1:
        return actions[0]()
    half = len(actions) // 2
    lower, upper = partial(_bisect, index, actions[:half], first), partial(_bisect, index, actions[half:], first + half)
    return cond(index < first + half, lower, upper, strict=True)
