"""Input at and past the limits of docs/internals/limits.md, and input costly for its size."""

import struct
import unicodedata
from datetime import UTC, datetime

import numpy as np
import pytest

from games.kit.door import display, dropfile
from hal import Machine
from hal.bios.cells import Cells
from hal.conformance import runner, vectors
from hal.lines.telnet import Role, Telnet
from hal.screens.tiles import ProtocolError
from hal.screens.tiles.pictures import Decoder, Encoder, Picture
from hal.screens.tiles.range_coder import ANSWERS_A_BYTE, FREE_ANSWERS, RangeCoder
from tools.fuzz.harness import Wire
from tools.fuzz.tiles import update_of

MOST_ANSWERS_A_TILE = 14 * (2 + 8 * 16)


@pytest.fixture
def calls_of(monkeypatch):
    def watch(owner, name):
        calls, real = [], getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given: calls.append(given) or real(*given))
        return calls

    return watch


@pytest.mark.parametrize("modelled", [b"", b"\xff" * 50])
def test_a_tiny_update_with_thousands_of_new_tiles_is_refused_early(calls_of, modelled):
    answers = calls_of(RangeCoder, "answer")
    all_new = struct.pack("<BHHB", 1, 350, 800, 3) + bytes(48) + b"\1" * 2500

    with pytest.raises(ProtocolError, match="too much work"):
        Decoder().decode(update_of(all_new, modelled))

    assert len(answers) <= FREE_ANSWERS + ANSWERS_A_BYTE * len(modelled) + MOST_ANSWERS_A_TILE


def test_a_coder_pays_for_answers_that_take_no_room():
    writer = RangeCoder({})
    for _ in range(20_000):
        writer.answer("the same", True)
    reader = RangeCoder({}, writer.finish())

    assert all(reader.answer("the same", False) for _ in range(20_000))
    assert not reader.is_overdrawn


def test_an_update_that_inflates_past_the_limit_is_refused():
    header = struct.pack("<BHHB", 1, 14, 8, 1)
    with pytest.raises(ProtocolError, match="too large"):
        Decoder().decode(update_of(header + bytes(3 << 20)))


def test_the_largest_picture_of_noise_is_within_the_limits():
    layers = np.random.default_rng(1).integers(0, 16, (3, 512, 2048), np.uint8)

    shown = Decoder().decode(Encoder().encode(Picture(layers, bytes(48))))

    assert np.array_equal(shown.layers, layers)


def test_inserting_characters_on_a_graphics_screen_does_not_search_the_font(calls_of):
    pc, reads = Machine(), calls_of(Cells, "get")
    pc.interrupt(0x10, ax=0x0010)

    pc.console.feed(b"\x1b[@\x1b[P")

    assert reads == []


def test_a_name_of_endless_accents_is_cut_before_it_is_normalised(tmp_path, calls_of):
    normalised, path = calls_of(unicodedata, "normalize"), tmp_path / "DOOR32.SYS"
    name = "e" + "\u0301" * 15_000 + "\u0316" * 15_000
    path.write_text(f"0\n0\n0\nBBS\n1\n{name}\nmoth\n1\n60\n1\n1\n", encoding="utf-8")

    assert dropfile.read_drop_file(path, dropfile.DOOR32, datetime.now(UTC)).user == "moth"
    assert max(len(text) for _, text in normalised) == dropfile.LONGEST_LINE


@pytest.mark.parametrize(
    ("count", "spaces"), [(b"0", 1), (b"005", 5), (b"100", 79), (b"9" * 5000, 79)], ids=range(4)
)
def test_cursor_forward_as_spaces_stops_at_the_margin(count, spaces):
    assert display.prepare(b"\x1b[" + count + b"C", ansi=False) == b" " * spaces


def test_telnet_drops_no_nul_for_a_return_that_came_long_before():
    will_binary, wont_binary = b"\xff\xfb\0", b"\xff\xfc\0"
    line = Telnet(Wire(), Role.SERVER)

    text = b"".join(map(line.decode, [will_binary + b"\r", b"a", wont_binary + b"\0"]))

    assert text == b"\ra\0"


def test_a_vector_case_that_computes_for_too_long_fails(monkeypatch):
    monkeypatch.setattr(runner, "MOST_REAL_SECONDS", -1)
    case = vectors.load(vectors.installed_files()[0])[0]

    assert "real seconds" in runner.first_mismatch(case)
