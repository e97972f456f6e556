"""Exports a generated program as a library, and compares that with the interpreter."""

import tempfile

import pytest
from exported import Failure, Handle

import fuseflow as tf
from generated import pool, programs
from generated.running import Outcome, assert_agree, outcomes


def check_seed(seed):
    with tempfile.TemporaryDirectory() as folder:
        check_exported(seed, f"{folder}/model.so")


def check_exported(seed, path):
    """The program is made without strings and host calls. Half of the libraries have its first feeds as an example."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pool, "OTHERS", [dtype for dtype in pool.OTHERS if dtype != tf.string])
        patch.setattr(programs, "host", programs.check)
        program = programs.generate(seed)
    with program.graph.as_default():
        expected, feeds = outcomes(program, "interpreter"), list(program.feeds[0])
        function = tf.compile([program.exact, program.approximate, program.effects, program.variables], feeds)
    examples = program.feeds[0].values() if seed % 2 else ()
    function.export(path, *examples, keep_variables=True, threads=2, cpu="native" if seed % 4 < 2 else None)
    exact, approximate = len(program.exact), len(program.approximate)
    with Handle(path) as handle:
        for given, want in zip(program.feeds, expected):
            try:
                results, error = handle(*map(given.get, feeds)), None
            except Failure as failure:
                assert want.error and failure.message.split(": ")[0] == want.error.split(": ")[0]
                results, error = [], want.error
            variables = [handle[variable.op.name] for variable in program.variables]
            assert_agree([Outcome(error, variables + results[:exact], results[exact:][:approximate])], [want])
