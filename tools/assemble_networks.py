"""Assemble every kernel of the benchmark's networks for several GPUs, and fail if one spills. It needs only ptxas.

    python tools/assemble_networks.py FOLDER                     # where benchmarks/networks/race.py wrote them
    python tools/assemble_networks.py FOLDER resnet50 --for 90 --keep /tmp/kernels

All products are in our own tiles, as on a machine without cuBLAS. Each distinct kernel is assembled once for each GPU.
"""

import argparse
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import fuseflow as tf
from fuseflow.backends.cuda.kernel import PtxKernel, ptx_machine
from fuseflow.backends.cuda.launches import Launcher
from fuseflow.backends.cuda.transfers import transfers_of
from fuseflow.backends.exits import results_in_place
from fuseflow.frontend.lowering.step_inputs import StepInputs
from fuseflow.frontend.lowering.steps import lower_step
from fuseflow.native import llvm
from fuseflow.passes.pipeline import plan_of
from fuseflow.runtime.compiler import host_counts, whole_module
from fuseflow.tools.inspection.stages import gpu_target


def launches_of(fetches, feeds):
    """Those of a step that is fed from the host, with its copies. Nothing is run."""
    owners = (op for op in fetches[0].graph.get_operations() if op.type in ("VariableV2", "VarHandleOp"))
    variables = {op: np.zeros(op.attrs["shape"].as_list(), op.attrs["dtype"].as_numpy_dtype) for op in owners}
    feeds = {x: np.asarray(value, x.dtype.as_numpy_dtype) for x, value in feeds.items()}
    step, launcher = lower_step(fetches, StepInputs(feeds, variables)), Launcher(gpu_target())
    plan = plan_of(module := whole_module(step), launcher.target)
    in_place = results_in_place(plan, module.updates.items())
    launcher.translate(transfers_of(plan, *map(range, host_counts(step)), in_place).commands)
    return launcher.launches


def ptx_of(launch, architecture):
    text = launch.write(PtxKernel(launch.arguments)).source.text()
    return llvm.assembly(text, ptx_machine(divmod(architecture, 10)))


def report_on(ptx, architecture, folder):
    """What the assembler says. It stays in the folder beside the PTX, and is not asked for again."""
    path = folder / f"{hashlib.sha256(ptx.encode()).hexdigest()[:16]}.ptx"
    if not (report := path.with_suffix(f".sm_{architecture}.txt")).exists():
        path.write_text(ptx)
        command = ["ptxas", f"-arch=sm_{architecture}", "-v", path, "-o", os.devnull]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"ptxas refuses {path}: {done.stderr}")
        report.write_text(f"{path}\n{done.stderr}")
    return report.read_text()


def spilled_bytes(report):
    """With those of arrays that did not get registers."""
    return sum(map(int, re.findall(r"(\d+) bytes (?:spill stores|stack frame)", report)))


def network_launches(stem):
    with tf.Graph().as_default() as graph:
        tf.import_graph_def(tf.GraphDef.FromString(stem.with_suffix(".pb").read_bytes()), name="")
        names = ["y:0", "train"] if json.loads(stem.with_suffix(".json").read_text())["trains"] else ["y:0"]
        feeds = {graph.get_tensor_by_name(f"{key}:0"): x for key, x in np.load(stem.with_suffix(".npz")).items()}
        return launches_of([*map(graph.as_graph_element, names)], feeds)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", metavar="NET")
    parser.add_argument("--for", dest="architectures", default="75,90", help="numbers of sm_NN, comma-separated")
    parser.add_argument("--keep", type=Path, help="a folder for the PTX and the assembler's reports")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    args = parser.parse_args()
    if not (names := args.names or sorted(path.stem for path in args.folder.glob("*.npz"))):
        parser.error(f"there are no networks in {args.folder}")
    reports, spills = {}, set()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(args.jobs) as pool:
        (folder := args.keep or Path(scratch)).mkdir(exist_ok=True)
        for name in names:
            launches = network_launches(args.folder / name)
            distinct = {launch.key: launch for launch in launches}
            line = f"{name:18}{len(launches):5} launches{len(distinct):5} kernels"
            for number in map(int, args.architectures.split(",")):
                for key, launch in distinct.items():
                    if (key, number) not in reports:
                        reports[key, number] = pool.submit(report_on, ptx_of(launch, number), number, folder)
                found = [reports[key, number].result() for key in distinct]
                spills.update(spilling := [*filter(spilled_bytes, found)])
                registers = max(int(re.search(r"Used (\d+) registers", report)[1]) for report in found)
                line += f"   sm_{number}: up to {registers:3} registers, {len(spilling)} spill"
            print(line, flush=True)
    sys.exit("\n".join(sorted(spills)) or 0)


if __name__ == "__main__":
    main()
