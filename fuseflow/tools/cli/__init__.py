"""The `fuseflow` command. It may import anything.

Each command is a module whose docstring describes it, with `add_arguments(parser)` and `run(args)`.
"""

from __future__ import annotations

import argparse
import importlib
import os
import re
import sys
from collections.abc import Sequence

from fuseflow import errors

COMMANDS = ("run", "check", "inspect", "predict", "export", "serve", "dump", "opt", "profile")

# What bad files and arguments raise. Anything else is a fault of ours, and keeps its traceback.
_USER_ERRORS = (errors.OpError, OSError, ValueError, MemoryError)


def cause_of(error: BaseException) -> str:
    """Its message, less the line that made an op, which for an imported one is ours."""
    return re.sub(r"\n  made at .*", "", str(error)) or type(error).__name__


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="fuseflow", description="Runs TensorFlow 1.x programs and files.")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    words = list(sys.argv[1:] if argv is None else argv)
    wanted = [name for name in COMMANDS if [name] == words[:1]] or COMMANDS  # the others are slow to import
    modules = {name: importlib.import_module(f"{__name__}.{name}") for name in wanted}
    for name, module in modules.items():
        text, layout = module.__doc__ or "", argparse.RawDescriptionHelpFormatter
        module.add_arguments(
            commands.add_parser(name, help=text.split("\n")[0], description=text, formatter_class=layout)
        )
    if words[:1] == ["run"] and words[1:] not in ([], ["-h"], ["--help"]):
        args = argparse.Namespace(command="run", words=words[1:])  # they are Python's, even those that start with "-"
    elif words[:1] in (["dump"], ["profile"]) and "--" in words:
        args = parser.parse_args(words[: words.index("--")])
        args.words = words[words.index("--") + 1 :]  # a script's own
    else:
        args = parser.parse_args(words)
    try:
        modules[args.command].run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python reports it again at exit
        return 1
    except _USER_ERRORS as error:
        is_script = getattr(args, "source", "").endswith(".py")
        message = str(error) if is_script and str(error) else cause_of(error)
        print(f"fuseflow {args.command}: {message}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
