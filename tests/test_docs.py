"""Runs the examples of the README and of docs/, and checks the output that they show.

Each page runs from top to bottom in an empty folder. A fenced block with `title="FILE"` is saved as that file. In a
`console` block each `$ deckodds ...` is run, and in a `pycon` block each `>>>`. `...` stands for any text, and times
and spacing are ignored. A `python` block that asks a question and holds no `...` must be a valid model.
"""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from deckodds import Model

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("**/*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE

BLOCK = re.compile(r"^```(\w*)([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
TIME = re.compile(r'\b[\d.]+ s\b|"seconds": [\d.e-]+')
LINK = re.compile(r"\]\((?!\w+:)([^)#\s]+)")


def check_commands(cli, block):
    for example in re.split(r"^\$ ", block.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
        command, _, shown = example.partition("\n")
        program, *words = shlex.split(command, comments=True)
        if program == "deckodds":
            status, out, err = cli(*words)
            said = TIME.sub("TIME", err + out)
            if shown.strip():
                assert doctest.OutputChecker().check_output(TIME.sub("TIME", shown), said, FLAGS), f"{command}\n{said}"
            else:
                assert status == 0, f"{command}\n{said}"


def check_python(block, page, names):
    test = doctest.DocTestParser().get_doctest(TIME.sub("...", block), names, page.name, page.name, 0)
    assert not doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed
    names.update(test.globs)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_show_what_happens(cli, page):
    names = {}
    for language, attributes, block in BLOCK.findall(page.read_text("utf-8")):
        if title := re.search(r'title="([^"]+)"', attributes):
            Path(title[1]).write_text(block, encoding="utf-8")
        elif language == "console":
            check_commands(cli, block)
        elif language == "pycon":
            check_python(block, page, names)
        elif (
            language == "python" and re.search(r"^\s*ask\(", block, re.MULTILINE) and not re.search(r"\.\.\.|%%", block)
        ):
            assert Model(block).run(trials=1000, seed=1)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = LINK.findall(BLOCK.sub("", page.read_text("utf-8")))

    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_a_wrong_example_is_caught(cli):
    with pytest.raises(AssertionError):
        check_commands(cli, "$ deckodds run example:same_hand\n...16/65...\n")
