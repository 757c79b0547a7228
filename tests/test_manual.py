"""The manual says what the product does."""

import re
import runpy
import shlex
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from stancegraph import Study
from stancegraph.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_reference_is_up_to_date():
    for path, text in runpy.run_path(ROOT / "scripts" / "write_reference.py")["pages"]().items():
        assert path.read_text("utf-8") == text, "run scripts/write_reference.py"


def test_every_option_has_help_and_every_call_is_listed():
    groups = [main, *(one for one in main.commands.values() if isinstance(one, click.Group))]
    options = [
        one for group in groups for command in group.commands.values() for one in command.params
    ]
    assert all(one.help for one in options if isinstance(one, click.Option))
    listed = (ROOT / "docs" / "python.md").read_text("utf-8")
    assert not [name for name in vars(Study) if not name.startswith("_") and name not in listed]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles
            ]


@pytest.mark.slow
def test_the_tutorial_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(
        r"```(sh|text)\n(.*?)```", (ROOT / "docs" / "tutorial.md").read_text("utf-8"), re.DOTALL
    )
    printed = ""
    try:
        for kind, block in blocks:
            for line in block.splitlines():
                if kind == "text":
                    # The last digits depend on the machine's arithmetic.
                    assert re.search(
                        re.sub(r"\d+", r"\\d+", re.sub(r"(\\ )+", " +", re.escape(line))), printed
                    ), line
                    continue
                done = CliRunner().invoke(main, shlex.split(line, comments=True)[1:])
                assert done.exit_code == 0, f"{line}\n{done.output}"
                printed += done.stdout
    finally:
        CliRunner().invoke(main, ["db", "stop"])
    assert (tmp_path / "figures" / "tram-shares.pdf").exists()
    assert (tmp_path / "replication.zip").exists()
