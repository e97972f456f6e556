"""Turns the forms that a module uses into further parameters, which the runtime supplies."""

from __future__ import annotations

from dataclasses import replace

from fuseflow.ir import Instr, Module, Value
from fuseflow.ir.forms import Form
from fuseflow.passes.rewriting import Rewriter, rewrite


def forms_as_params(module: Module) -> tuple[Module, tuple[Form, ...]]:
    """The module, and what each of its new parameters is."""
    if "form" not in module.body.ops:
        return module, ()
    positions, params = {x: position for position, x in enumerate(module.body.params)}, dict[Form, Value]()

    def as_param(b: Rewriter, instr: Instr) -> Value:
        return params.setdefault(Form(positions[instr.operands[0]], instr.attrs["recipe"]), instr.result.like())

    body = rewrite(module, as_param, {"form"}).body
    return module.with_body(replace(body, params=(*body.params, *params.values()))), tuple(params)
