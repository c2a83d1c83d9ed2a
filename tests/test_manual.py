"""The manual's Python samples run, and its links lead somewhere."""

import inspect
import re
from pathlib import Path

import pytest

import retro
from retro.testing import start
from tests.support.programs import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SOURCE_FOLDERS = ("retro", "games", "hal", "fonts", "tools", "tests")
SOURCE_SUFFIXES = {".py", ".asm", ".inc", ".md", ".txt", ".toml", ".js", ".html"}
FENCED = re.compile(r"^( *)```(\w*)\n(.*?)^\1```", re.S | re.M)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def samples():
    for page in PAGES:
        blocks = FENCED.findall(page.read_text("utf-8"))
        sources = [source for _, language, source in blocks if language == "python"]
        for number, source in enumerate(sources, 1):
            yield pytest.param(source, id=f"{name_of(page)}-{number}")


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def anchors(page):
    """The names that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings}


def links(page):
    """Each relative link, as a file and an anchor."""
    for target in re.findall(r'(?:\]\(|src=")([^)"]+)', prose(page)):
        if "://" not in target:
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("source", list(samples()))
def test_a_sample_runs_and_its_program_shows_something_and_ends(
    source, monkeypatch, tmp_path, request
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(retro, "run", lambda *program, **options: None)
    exec(source, names := {})
    for test in [it for name, it in names.items() if name.startswith("test_")]:
        test(*map(request.getfixturevalue, inspect.signature(test).parameters))
    if "main" not in names:
        return  # Such a sample has made its own assertions.
    programs = [it for it in names.values() if isinstance(it, retro.Program)]

    with start(
        programs[0] if programs else retro.Program(names["main"], fossil="Door" in names)
    ) as game:
        game.wait(1)
        has_shown_something = game.frame().indices.any()
        for key in ["escape", *"3333333"]:
            if game.status is None:
                game.press(key)

        assert has_shown_something and game.wait_for_exit(60) == 0


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_every_link_leads_to_a_file_and_a_heading(page):
    broken = [
        f"{path}#{anchor}"
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]

    assert broken == []


def test_every_page_that_the_source_names_exists():
    files = [it for folder in SOURCE_FOLDERS for it in (ROOT / folder).rglob("*")]
    named = {
        Path(page)
        for file in files
        if file.suffix.lower() in SOURCE_SUFFIXES
        for page in re.findall(r"\bdocs/[\w/-]+\.md", file.read_text("latin-1"))
    }

    assert named
    assert [page for page in named if not (ROOT / page).exists()] == []
