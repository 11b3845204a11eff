"""The examples in the docs run, and their links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

import ncs_core
from ncs_core.cli import ncs
from ncs_core.store.store import Store
from ncs_core.study import Study

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|sh|csv|json)\n(.*?)^```", re.MULTILINE | re.DOTALL)
WITH_EXAMPLES = [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))]
NEEDS_A_SERVER = {"app", "--scheduler"}


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NCS_DATA_DIR", str(tmp_path / "data"))
    ncs_core.write_table(ncs_core.example("committee"), "projects.csv")
    for _ in range(3):
        Store().create("someone", Study.introductory())
    names = {}
    for language, text in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            exec(text, names)
        elif language == "json":
            Path("beliefs.json").write_text(text, "utf-8")
        elif language == "csv":
            Path("projects.csv").write_text(text, "utf-8")
            assert len(ncs_core.read_table("projects.csv"))
        else:
            for program, *words in (shlex.split(line, comments=True) for line in text.splitlines()):
                if program == "ncs":
                    ended = CliRunner().invoke(ncs, words + ["--help"] * bool(NEEDS_A_SERVER & set(words)))
                    assert ended.exit_code == 0, (words, ended.output)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_each_benchmark_has_one_table_in_the_docs(lincs):
    from benchmarks.__main__ import BENCHMARKS

    text = "".join(page.read_text("utf-8") for page in PAGES)
    tables = re.findall(r"<!-- (\w+) -->\n(\|.*?)<!-- end -->", text, re.DOTALL)
    assert sorted(name for name, table in tables if table.count("\n|---") == 1) == sorted(BENCHMARKS)
