"""Makes the forms that a Plan takes after its module's own arguments (see `ir/forms.py`), where none are kept."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from fuseflow.ir import Instr, Module, Region, Symbol, Value
from fuseflow.ir.executable import ALONE, Executable, Runner, Turn
from fuseflow.ir.forms import Form, spelled_out
from fuseflow.ir.plan import Plan, bytes_of
from fuseflow.ir.stages import estimate
from fuseflow.ir.target import Target
from fuseflow.runtime.plan_cache import from_plan

PAYING_RUNS = 8  # that gain about what making their forms costs
MIN_COST_BYTES = 2**18  # however small the forms are, the call that makes them takes as long as copying so many
MAX_WASTED_BYTES = 2**30  # copying more would take longer than compiling the step again


class _Maker:
    """One module that makes several forms."""

    def __init__(self, forms: Sequence[Form], params: Sequence[Value], target: Target) -> None:
        from fuseflow.backends.cpu.executable import CpuExecutable

        self.forms, self.sources = forms, [*dict.fromkeys(form.param for form in forms)]
        chains: list[list[Instr]] = [spelled_out(params[form.param], form.recipe) for form in forms]
        instrs, results = tuple(instr for chain in chains for instr in chain), tuple(each[-1].result for each in chains)
        module = Module(Region(tuple(params[position] for position in self.sources), instrs, results))
        self.run = from_plan(module, target, lambda plan: CpuExecutable(plan, {}, target.threads)).runner({})

    def make(self, arguments: Sequence[Any]) -> dict[Form, Any]:
        return dict(zip(self.forms, self.run([arguments[position] for position in self.sources], ALONE)))


class _WithForms:
    """Where the variables change too often for forms to pay, as when an agent acts and learns in turn, it gives up.

    The step without forms may round differently. So it takes over only in a run that finds its variables changed.
    """

    def __init__(self, executable: Executable, plan: Plan, target: Target, without: Callable[[], Executable]) -> None:
        self.executable, self.forms, self.params, self.target = executable, plan.forms, plan.params, target
        self.in_place, self.adopt, self.without = executable.in_place, executable.adopt, without
        self.positions = {form: position for position, form in enumerate(plan.forms)}
        self.maker: _Maker | None = None  # of those that have ever been missing: other steps may have made the rest
        self.plain: Executable | None = None
        self.cost = max(sum(estimate(bytes_of(x)) for x in plan.params[-len(plan.forms) :]), MIN_COST_BYTES)
        self.runs = self.waste = 0  # since it last made forms; and of the bytes that it made, those not yet paid for

    def _make(self, missing: Sequence[Form], arguments: Sequence[Any]) -> dict[Form, Any]:
        maker = self.maker
        if maker is None or not set(maker.forms).issuperset(missing):
            forms = [*dict.fromkeys([*(maker.forms if maker else ()), *missing])]
            maker = self.maker = _Maker(forms, self.params, self.target)
        return maker.make(arguments)

    def _plain_if_due(self) -> Executable | None:
        """Counts the forms that are about to be made."""
        unpaid, self.runs = max(self.waste - self.runs * self.cost // PAYING_RUNS, 0), 0
        self.waste = unpaid + self.cost
        if unpaid >= MAX_WASTED_BYTES:
            self.cost = self.waste = 0
            if (plain := self.without()).in_place == self.in_place:  # the caller has been told which those are
                self.plain, self.maker = plain, None
        return self.plain

    def runner(self, sizes: Mapping[Symbol, int]) -> Runner:
        inner, forms = self.executable.runner(sizes), self.forms
        plain_runner: Runner | None = None

        def run(arguments: list[Any], turn: Turn) -> Sequence[Any]:
            nonlocal plain_runner
            if (plain := self.plain) is None:
                tables = [turn.forms_of(form.param - len(arguments), arguments[form.param]) for form in forms]
                missing = [form for form, table in zip(forms, tables) if form.recipe not in table]
                if not missing or (plain := self._plain_if_due()) is None:
                    for form, array in self._make(missing, arguments).items() if missing else ():
                        tables[self.positions[form]].setdefault(form.recipe, array)
                    self.runs += 1
                    return inner([*arguments, *(table[form.recipe] for form, table in zip(forms, tables))], turn)
            plain_runner = plain_runner or plain.runner(sizes)
            return plain_runner(arguments, turn)

        return run


def with_forms(executable: Executable, plan: Plan, target: Target, without: Callable[[], Executable]) -> Executable:
    """The executable of a module, given that of its Plan. `without` compiles the module with nothing steady."""
    return _WithForms(executable, plan, target, without) if plan.forms else executable
