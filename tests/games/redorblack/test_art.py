import pytest

from tests.games.kit.caller import terminal
from tools import build_ansi


def built(tmp_path, drawing):
    for name in build_ansi.SOURCES.values():
        (tmp_path / name).write_text(drawing, encoding="utf-8")
    return build_ansi.main(["--art", str(tmp_path), "--out", str(tmp_path)])


@pytest.mark.parametrize("name", build_ansi.SOURCES)
def test_the_shipped_art_is_what_its_source_builds(name):
    assert (build_ansi.DATA / name).read_bytes() == build_ansi.build()[name]


def test_two_dots_make_a_cell_with_the_bright_one_in_front(tmp_path):
    assert built(tmp_path, "@ink 1 ▒ R r\n@pixels 2 3 Nb\n#r1\n#Y1\n@text 2 7 k g\nHi") == 0

    row = terminal((tmp_path / "ROB.ANS").read_bytes()).buffer[1]
    assert [row[column][:4] for column in (2, 3, 4, 6)] == [
        ("▀", "brown", "blue", True),
        ("▄", "white", "red", True),
        ("▒", "red", "red", True),
        ("H", "black", "green", False),
    ]


def test_a_plain_colour_that_reaches_the_margin_is_erased_to_the_edge(tmp_path):
    assert built(tmp_path, "@area 2 5 2 75 g") == 0

    art = (tmp_path / "ROB.ANS").read_bytes()
    rows = terminal(art).buffer
    assert [rows[2][column].bg for column in (3, 4, 78)] == ["default", "green", "green"]
    assert len(art) < 40


@pytest.mark.parametrize(
    ("drawing", "complaint"),
    [
        ("@pixels 1 1\nR\nY", "two bright colours"),
        ("; a comment\n@pixels 1 1\nz", "title.txt, line 2"),
        ("@text 1 79 y k\nab", "off the screen"),
        ("@text 1 1 k Y\na", "too bright"),
        ("stray", "no such command"),
    ],
)
def test_a_bad_drawing_is_named(tmp_path, capsys, drawing, complaint):
    assert built(tmp_path, drawing) == 1
    assert complaint in capsys.readouterr().err
