"""The graph, the Plan and generated code as text for people to read."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator, Mapping

from fuseflow.backends.code import Source
from fuseflow.backends.cpu.generating import generate
from fuseflow.backends.cpu.machine import machine, target_of
from fuseflow.backends.cpu.routines import invocation_of
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.lowering import origin_of
from fuseflow.ir import Dim, Symbol, dims
from fuseflow.ir import plan as p
from fuseflow.ir.stages import format_stage
from fuseflow.ir.target import Target
from fuseflow.native import llvm
from fuseflow.tools.display.wording import printable
from fuseflow.tools.inspection.kernels import Kernel
from fuseflow.tools.inspection.sources import op_label, source_line

PTX_CAPABILITY = (9, 0)  # an H100's, for a machine that has no GPU


def _tensor_type(x: Tensor) -> str:
    sizes = "*" if x.shape.rank is None else ",".join("?" if n is None else str(n) for n in x.shape.as_list())
    return f"{x.dtype.base_dtype.name}[{sizes}]"


def graph_text(ops: Iterable[Operation]) -> str:
    lines = []
    for op in ops:
        inputs = [x.name.removesuffix(":0") for x in op.inputs] + [f"^{other.name}" for other in op.control_inputs]
        types = f": {', '.join(map(_tensor_type, op.outputs))}" if op.outputs else ""
        device = f" on {op.device}" if op.device else ""
        place = source_line(origin_of(op)).split("   ")[0]
        line = printable(f"{op.name}{types} = {op.type}({', '.join(inputs)}){device}")
        lines.append(f"{line}  # {place}" if place else line)
    return "".join(f"{line}\n" for line in lines)


def _buffer(buffer: p.Buffer) -> str:
    return f"{buffer.space.name.lower()}{buffer.number}"


class _PlanPrinter:
    def __init__(self, kernels: Mapping[int, Kernel]) -> None:
        self.kernels = kernels
        self.names: dict[Symbol, str] = {}

    def dim(self, dim: Dim) -> str:
        return dims.format_dim(dim, lambda symbol: self.names.setdefault(symbol, f"s{len(self.names)}"))

    def placed(self, placed: p.Placed) -> str:
        return f"{_buffer(placed.buffer)}: {placed.value.dtype}[{','.join(map(self.dim, placed.value.shape))}]"

    def pointer(self, pointer: p.Pointer) -> str:
        offset = f" + {self.dim(pointer.offset)}" if pointer.offset != 0 else ""
        return _buffer(pointer.buffer) + offset + (" (one block)" if pointer.row_bytes != 0 else "")

    def block(self, head: str, commands: Iterable[p.Command]) -> Iterator[str]:
        yield head
        yield from (f"  {line}" for command in commands for line in self.command(command))

    def command(self, command: p.Command) -> Iterator[str]:
        match command:
            case p.Kernel():
                number = self.kernels[id(command)].number
                yield f"kernel {number}: {self.dim(command.rows)} rows in blocks of {self.dim(command.block)}"
                for call in command.calls:
                    yield "  with " + ", ".join(f"b{i} = {self.pointer(x)}" for i, x in enumerate(call.pointers))
                    yield from textwrap.indent(format_stage(call.stage), "    ").splitlines()
            case p.Reserve():
                yield f"reserve {_buffer(command.slot)}, {self.dim(command.size)} bytes"
            case p.Swap():
                yield f"swap {_buffer(command.first)}, {_buffer(command.second)}"
            case p.Bind():
                yield f"{self.dim(command.symbol.dim)} = load {_buffer(command.source)}"
            case p.SetSizes():
                yield ", ".join(f"{self.dim(symbol.dim)} = {self.dim(size)}" for symbol, size in command.sizes)
            case p.Check():
                yield f"check {_buffer(command.condition)}  # {op_label(command.instr.origin)}"
            case p.Host():
                operands, results = ", ".join(map(self.placed, command.operands)), map(_buffer, command.results)
                yield f"[{', '.join(results)}] = host({operands})  # {op_label(command.instr.origin)}"
            case p.Branch():
                yield from self.block(f"if {_buffer(command.condition)}", command.if_true)
                yield from self.block("else", command.if_false)
            case p.Loop():
                limit = "" if command.count is None else f" < {self.dim(command.count)}"
                yield from self.block(f"for {self.dim(command.counter.dim)}{limit}", command.test)
                if command.condition:
                    yield f"  stop unless {_buffer(command.condition)}"
                yield from (f"  {line}" for inner in command.body for line in self.command(inner))


def plan_text(plan: p.Plan, kernels: Mapping[int, Kernel]) -> str:
    printer = _PlanPrinter(kernels)
    params = (p.Placed(p.Buffer(p.Space.ARGUMENT, i), value) for i, value in enumerate(plan.params))
    head, *lines = printer.block(f"plan({', '.join(map(printer.placed, params))})", plan.commands)
    forms = (
        f"  argument{i} is kept from run to run: argument{form.param} after {', '.join(op for op, *_ in form.recipe)}"
        for i, form in enumerate(plan.forms, len(plan.params) - len(plan.forms))
    )
    return "\n".join([head, *forms, *lines, f"  return {', '.join(map(printer.placed, plan.results))}"]) + "\n"


def _titled(texts: Mapping[str, list[str]], comment: str, assembler: llvm.Machine | None) -> str:
    """Each piece of LLVM IR, or its assembly, under the names of its users."""
    return "\n".join(
        f"{comment} {'; '.join(dict.fromkeys(users))}\n{llvm.assembly(text, assembler) if assembler else text}\n"
        for text, users in texts.items()
    )


def cpu_code(plan: p.Plan, kernels: Mapping[int, Kernel], assemble: bool) -> str:
    target = target_of(machine(), 1)
    codes: dict[str, str] = {}  # by the name of the routine, which stages may share
    users: dict[str, list[str]] = {}
    for kernel in (command for command in p.walk(plan.commands) if isinstance(command, p.Kernel)):
        for position, call in enumerate(kernel.calls):
            for i, routine in enumerate(invocation_of(call.stage, target).routines):
                if routine.name not in codes:
                    codes[routine.name] = generate([routine._replace(name="entry")], machine())
                name = f"{'tiles of ' if i else ''}kernel {kernels[id(kernel)].number}, stage {position}"
                users.setdefault(codes[routine.name], []).append(name)
    return _titled(users, "#", machine()) if assemble else _titled(users, ";", None)


def gpu_code(plan: p.Plan, kernels: Mapping[int, Kernel], target: Target, assemble: bool) -> str:
    """One module, with every product in our own tiles, and without the copies to and from the host."""
    from fuseflow.backends.cuda.kernel import PtxKernel, ptx_machine
    from fuseflow.backends.cuda.launches import Launcher

    launcher, source = Launcher(target), Source()
    launcher.translate(plan.commands)
    commands = (command for command in p.walk(plan.commands) if isinstance(command, p.Kernel))
    numbers = {id(call): kernels[id(kernel)].number for kernel in commands for call in kernel.calls}
    entries: dict[str, str] = {}  # by the key of the launch, which launches may share
    users: dict[str, list[str]] = {}
    for launch in launcher.launches:
        if launch.key not in entries:
            entries[launch.key] = launch.write(PtxKernel(launch.arguments, f"launch{len(entries)}", source)).name
        names = [f"kernel {numbers[id(call)]}" for call in launch.calls]
        users.setdefault(entries[launch.key], []).extend(names or ["checks"])
    comment = "//" if assemble else ";"
    contents = "".join(f"{comment} {entry}: {'; '.join(dict.fromkeys(names))}\n" for entry, names in users.items())
    return contents + (llvm.assembly(source.text(), ptx_machine(PTX_CAPABILITY)) if assemble else f"{source.text()}\n")
