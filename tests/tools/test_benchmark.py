"""The benchmark's machinery, in small. No test here depends on how fast anything is."""

import subprocess
import sys

import pytest

from tests.support.programs import ROOT, eventually, need
from tools.benchmark import door, drawing, memory, wire
from tools.benchmark.figures import Figure
from tools.benchmark.peer import dosbox_polling
from tools.benchmark.xserver import x_server

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the benchmark reads /proc")


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("benchmark")


@pytest.mark.parametrize(
    ("figure", "row"),
    [
        (
            Figure("A", 2, "ms", ("B", 8), most_ratio=0.25),
            "2 ms | B: 8 ms | 0.25 | ratio ≤ 0.25 | met",
        ),
        (
            Figure("A", 3, "s", ("B", 1), most_ratio=2),
            "3 s | B: 1 s | 3.00 | ratio ≤ 2 | **missed**",
        ),
        (Figure("A", 1200, "MB", most=0), "1,200 MB |  |  | ≤ 0 MB | **missed**"),
        (Figure("A", 7, ""), "7 |  |  |  | "),
    ],
)
def test_a_row_says_whether_its_target_is_met(figure, row):
    assert figure.row == f"| A | {row} |"


def test_an_unknown_part_is_refused_by_name():
    command = sys.executable, "-m", "tools.benchmark", "warp"
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)

    assert done.returncode == 2
    assert "no part 'warp'" in done.stderr


def test_a_game_at_9600_baud_keeps_to_its_budgets(scratch):
    need("img2sixel")
    figures = [it for it in wire.measure(scratch, range(1, 2)) if "9600 baud: worst" in it.name]

    assert [figure.most for figure in figures] == list(wire.WORST.values())
    assert not [figure for figure in figures if figure.is_missed]


def test_a_node_plays_a_coup_without_numpy_or_pygame(scratch):
    _, libraries = door.node(scratch)

    assert libraries.ours == 0


def test_a_coup_is_counted_from_one_menu_to_the_next(scratch):
    sizes = [coup.size for coup in door.coups(door.with_players(scratch, 10), 3, seed=1)]

    assert len(sizes) == 3
    assert all(500 < size < 4000 for size in sizes)


def test_the_games_for_the_memory_figure_are_played_to_their_ends(scratch):
    (figure,) = memory.measure(scratch, few=1, many=3)

    assert figure.ours > 0


def test_the_floors_give_the_same_picture_as_the_scan_out(scratch):
    assert len(list(drawing.measure(scratch))) == 3


def test_the_peer_program_ends_at_once_or_waits_on_a_green_screen(scratch):
    need("Xvfb", "xdotool", "dosbox", "nasm")
    with x_server(scratch) as server:
        with dosbox_polling(scratch, server.display, once=True) as dosbox:
            assert dosbox.wait(60) == 0
        with dosbox_polling(scratch, server.display) as dosbox:
            eventually(lambda: (server.look() & 0xFFFFFF == 0x00AA00).mean() > 0.15)
            assert dosbox.poll() is None
