"""Adds to a Plan the movement of feeds and fetches between the host and the device.

They pass through pinned host memory, which kernels can reach. What is read or written just once stays there; the rest
is copied by kernels, which start sooner than the copy engine does and can share a launch.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from fuseflow.ir import Value, dims
from fuseflow.ir import plan as p
from fuseflow.ir.plan import Buffer, Space
from fuseflow.ir.stages import LoopNest, copying, estimate, extent

MAX_SCATTERED_BYTES = 256  # so little crosses the bus in a few packets, in whatever order it is accessed


@dataclass
class Transfers:
    commands: tuple[p.Command, ...] = ()
    pinned: dict[Buffer, Value] = field(default_factory=dict)  # what each run needs in host memory
    mirrored: dict[Buffer, Value] = field(default_factory=dict)  # and on the device, for that run alone
    inboxes: dict[int, Buffer] = field(default_factory=dict)  # for each argument that is on the host
    outboxes: dict[int, Buffer] = field(default_factory=dict)  # for results that go to the host
    kept: dict[int, Buffer] = field(default_factory=dict)  # for results that get new arrays on the device


def _copy(source: Buffer, target: Buffer, value: Value) -> list[p.Command]:
    if value.size == 0:
        return []
    call = p.StageCall(copying(value.size, p.held_as(value.dtype)), (p.Pointer(source), p.Pointer(target)), 1)
    return [p.Kernel((call,), value.size, value.size)]


def _is_streamed(call: p.StageCall, buffer: Buffer, value: Value) -> bool:
    """Whether a call goes through a buffer once, in order."""
    nest = call.stage
    if not isinstance(nest, LoopNest) or any(store.when is not None for store in nest.stores):
        return False
    axes = nest.axes + nest.inner_axes
    if dims.proves_le(p.bytes_of(value), MAX_SCATTERED_BYTES):
        return buffer in call.written or estimate(dims.product(map(extent, axes))) <= MAX_SCATTERED_BYTES
    flat = dims.flatten_index([axis.dim for axis in axes], [extent(axis) for axis in axes])
    return all(offset == flat for number, offset, _ in nest.accesses() if call.pointers[number].buffer == buffer)


def _uses(plan: p.Plan) -> Iterator[tuple[Buffer, p.StageCall | None]]:
    """Each call with each of its buffers; None for a call that is in a region, and so may be repeated."""
    for outer in plan.commands:
        for command in p.walk((outer,)):
            for call in command.calls if isinstance(command, p.Kernel) else ():
                buffers = {pointer.buffer for pointer in call.pointers}
                yield from ((buffer, call if command is outer else None) for buffer in buffers)


def transfers_of(
    plan: p.Plan, from_host: Collection[int], to_host: Collection[int], in_place: Collection[int]
) -> Transfers:
    """Results that are neither in place nor given a buffer here have sizes that only the run can tell."""
    users: dict[Buffer, list[p.StageCall | None]] = defaultdict(list)
    for buffer, call in _uses(plan):
        users[buffer].append(call)

    def stays_on_host(buffer: Buffer, value: Value) -> bool:
        return len(users[buffer]) <= 1 and all(call and _is_streamed(call, buffer, value) for call in users[buffer])

    found, before, after = Transfers(), [], []
    for position in from_host:
        buffer, value = Buffer(Space.ARGUMENT, position), plan.params[position]
        inbox = found.inboxes[position] = buffer if stays_on_host(buffer, value) else Buffer(Space.STAGING, position)
        found.pinned[inbox] = value
        if inbox != buffer:
            found.mirrored[buffer] = value
            before += _copy(inbox, buffer, value)
    sharers = [placed.buffer for placed in plan.results]
    for position, (buffer, value) in enumerate(plan.results):
        if position in in_place or not all(dims.symbols_of(size) <= set(plan.symbols) for size in value.shape):
            continue
        is_own = buffer.space is Space.OUTPUT and sharers.count(buffer) == 1
        if position in to_host:
            is_own = is_own and stays_on_host(buffer, value)
            box = found.outboxes[position] = buffer if is_own else Buffer(Space.STAGING, len(plan.params) + position)
            found.pinned[box] = value
        else:
            box = found.kept[position] = buffer if is_own else Buffer(Space.OUTPUT, len(plan.outputs) + position)
        if not is_own:
            after += _copy(buffer, box, value)
    for number, value in enumerate(plan.outputs):
        if (buffer := Buffer(Space.OUTPUT, number)) not in (*found.pinned, *found.kept.values()):
            found.mirrored[buffer] = value
    found.commands = (*before, *plan.commands, *after)
    return found
