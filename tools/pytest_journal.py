"""A pytest plugin that writes each test's start and outcome to a file at once, so that a run that is cut loses nothing.

PYTHONPATH=tools pytest -p pytest_journal --journal FILE     # leaves out the tests that FILE shows to have passed
python tools/pytest_journal.py FILE                          # what failed, and what never ended
"""

import sys
import textwrap
from collections import Counter
from pathlib import Path

import pytest

GOOD = ("passed", "skipped")
PASSED = pytest.StashKey[list]()  # before this run


def outcomes(path):
    """The latest word on each test."""
    lines = Path(path).read_text(errors="replace").splitlines() if Path(path).exists() else []
    return {name: word for word, _, name in (line.partition(" ") for line in lines) if word}


class Journal:
    def __init__(self, path):
        self.path, self.ends = Path(path), {}

    def _write(self, text):
        with self.path.open("a", errors="replace") as file:
            print(text, file=file)

    def pytest_runtest_logstart(self, nodeid):
        self._write(f"started {nodeid}")

    def pytest_runtest_logreport(self, report):
        if report.failed:
            self._write(f"failed {report.nodeid}\n{textwrap.indent(report.longreprtext, '  ')}")
        if not report.passed:
            self.ends[report.nodeid] = report.outcome
        if report.when == "teardown" and (end := self.ends.pop(report.nodeid, "passed")) in GOOD:
            self._write(f"{end} {report.nodeid}")


def pytest_addoption(parser):
    parser.addoption("--journal", required=True)


def pytest_configure(config):
    if hasattr(config, "workerinput"):  # the workers of xdist report to the main process
        config.stash[PASSED] = config.workerinput["passed"]
    else:
        config.stash[PASSED] = [name for name, word in outcomes(config.option.journal).items() if word in GOOD]
        config.pluginmanager.register(Journal(config.option.journal))


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node):
    """A worker that replaces another must collect the same tests, though more have passed by then."""
    node.workerinput["passed"] = node.config.stash[PASSED]


def pytest_collection_modifyitems(config, items):
    passed = set(config.stash[PASSED])
    items[:] = [item for item in items if item.nodeid not in passed]


def pytest_sessionfinish(session, exitstatus):
    if exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED and session.config.stash[PASSED]:
        session.exitstatus = pytest.ExitCode.OK


if __name__ == "__main__":
    found = outcomes(sys.argv[1])
    for name, word in found.items():
        if word not in GOOD:
            print("did not end" if word == "started" else word, name)
    print(", ".join(f"{count} {word}" for word, count in Counter(found.values()).items()) or "no test was started")
