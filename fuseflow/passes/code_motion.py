"""Moves instructions: invariants out of loops, views into the regions that use them, updates after their readers."""

from __future__ import annotations

from dataclasses import replace

from fuseflow.ir import Instr, Kind, Module, Region, Symbol, Value
from fuseflow.ir.program import symbols_in
from fuseflow.ir.target import Target


def hoist_invariants(module: Module, target: Target) -> Module:
    def hoist(region: Region) -> Region:
        if "loop" not in region.ops:
            return region
        instrs: list[Instr] = []
        for instr in region.instrs:
            regions = [hoist(inner) for inner in instr.regions]
            if instr.op == "loop":
                regions = [without_invariants(inner, instr, instrs) for inner in regions]
            instrs.append(instr.holding(regions) if regions else instr)
        return region.holding(instrs)

    def without_invariants(region: Region, loop: Instr, hoisted: list[Instr]) -> Region:
        varying, kept = set(region.params), []
        changing: set[Value | Symbol] = {*region.params, *loop.defines}  # from one iteration to the next
        is_guarded = False
        for instr in region.instrs:
            if instr.calls_host or not changing.isdisjoint(instr.uses):
                changing.update(instr.results, instr.defines)
            elif instr.op == "check":
                is_guarded = True
            # A size that depends on data may be vouched for by a check in the loop, so what uses one stays there.
            stays = any(use not in module.symbols if isinstance(use, Symbol) else use in varying for use in instr.uses)
            # So does what may trust a check of other sizes, as `x[5]` does one of `5 < n`.
            stays |= is_guarded and any(symbols_in(x.shape) for x in (*instr.operands, *instr.results))
            if stays or instr.has_effect or instr.defines or instr.regions or instr.op == "empty":
                varying.update(instr.results)
                kept.append(instr)
            else:
                hoisted.append(instr)
        return region.holding(kept)

    return module.with_body(hoist(module.body))


def sink_views(module: Module, target: Target) -> Module:
    """Repeats views and sources inside the regions that use them. Left outside, each would need a buffer."""
    if module.body.ops.isdisjoint(("cond", "loop", "fused")):
        return module
    free = {
        instr.result: instr
        for instr in module.body.walk()
        if instr.kind in (Kind.VIEW, Kind.SOURCE) and instr.op != "empty"
    }

    def sink(region: Region, captures: tuple[Value | Symbol, ...]) -> Region:
        instrs: list[Instr] = []
        copies: dict[Value, Value] = {}
        for capture in captures:
            chain = []
            while isinstance(capture, Value) and capture in free and capture not in copies:
                chain.append(free[capture])
                capture = (*chain[-1].operands, capture)[0]
                if not chain[-1].operands:
                    break
            for instr in reversed(chain):
                copies[instr.result] = instr.result.like()
                instrs.append(replace(instr.with_operands(copies), results=(copies[instr.result],)))
                free[copies[instr.result]] = instrs[-1]
        region = region.with_operands(copies)
        free.update((instr.result, instr) for instr in region.instrs if instr.results and instr.result in free)
        for instr in region.instrs:
            regions = tuple(sink(inner, inner.captures) for inner in instr.regions)
            instrs.append(instr.holding(regions) if regions else instr)
        return region.holding(instrs)

    return module.with_body(sink(module.body, ()))


def delay_updates(module: Module, target: Target) -> Module:
    """An update is in place only after all other reads of the old value, so it waits for those that can go first."""
    # A run that fails keeps the values that its variables had reached, so those never wait past an effect.
    final = {module.body.results[position] for position in module.updates}

    def delay(region: Region) -> Region:
        if region.ops.isdisjoint(("update", "scatter")):
            return region
        last_read = {use: i for i, instr in enumerate(region.instrs) for use in instr.uses}
        instrs: list[Instr] = []
        waiting: list[Instr] = []
        pending: set[Value | Symbol] = set()
        until, holds_final = -1, False
        for i, instr in enumerate(region.instrs):
            if instr.regions:
                instr = instr.holding(map(delay, instr.regions))
            depends = not pending.isdisjoint(instr.uses)
            must_follow = instr.has_effect and (depends or instr.regions or holds_final)
            if i > until or instr.op == "host" or must_follow:
                instrs += waiting
                waiting, pending, depends, until, holds_final = [], set(), False, -1, False
            if instr.kind is Kind.UPDATE and last_read[instr.operands[0]] > i:
                depends, until = True, max(until, last_read[instr.operands[0]])
            (waiting if depends else instrs).append(instr)
            if depends:
                pending.update(instr.results + instr.defines)
                holds_final |= not final.isdisjoint(instr.results)
        return region.holding(instrs + waiting)

    return module.with_body(delay(module.body))
