"""Every file and heading that the manual points to exists."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [str(path.relative_to(ROOT)) for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])]
each_page = pytest.mark.parametrize("page", PAGES)

# A path is the project's if it begins with a folder or names source in one. `train.py` and `run/model` are a user's.
FOLDERS = {path.name for base in (ROOT, ROOT / "fuseflow") for path in base.iterdir() if path.is_dir()}
PATH = re.compile(r"(?<![\w./:~-])(?:[\w.-]+/)+[\w.-]*")


def prose(path):
    return re.sub(r"^```.*?^```", "", path.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(path):
    headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def missing_paths(text):
    paths = {path.rstrip(".") for path in PATH.findall(re.sub(r"\]\(.*?\)", "]", text))}
    ours = {path for path in paths if path.split("/")[0] in FOLDERS or path.endswith(".py")}
    return sorted(path for path in ours if not any((base / path).exists() for base in (ROOT, ROOT / "fuseflow")))


def broken_links(page):
    for link in re.findall(r"\]\(([^):]+)\)", re.sub(r"`[^`]*`", "", prose(page))):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


@each_page
def test_paths_exist(page):
    assert missing_paths((ROOT / page).read_text()) == []


@each_page
def test_links_lead_to_a_file_and_a_heading(page):
    assert list(broken_links(ROOT / page)) == []


def test_stale_paths_and_links_are_noticed(tmp_path):
    text = "`ir/dims.py`, `ir/gone.py`, `gone/dims.py`, tests/gone/. Not run/model, gs://ir/a or train.py."
    assert missing_paths(text) == ["gone/dims.py", "ir/gone.py", "tests/gone/"]
    (page := tmp_path / "a.md").write_text("# A `b`, c\n[1](#a-b-c) [2](a.md#d) [3](b.md) [4](https://example.com)")
    assert list(broken_links(page)) == ["a.md#d", "b.md"]
