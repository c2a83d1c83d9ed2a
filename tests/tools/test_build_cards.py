import shutil
import zlib
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from games.kit.cards import PACK
from games.kit.local.cardfile import TRANSPARENT, decode
from games.kit.local.palette import Paint, registers
from tools.build_cards import ART, DATA, main

FACES = decode((DATA / "CARDS.CD1").read_bytes())
OTHERS = decode((DATA / "CARDS.CD2").read_bytes())
BACKS = {name: picture for name, picture in OTHERS.items() if name.startswith("back:")}


def count_blots(mask):
    """How many separate shapes there are. Pixels that meet at a corner are joined."""
    unvisited = set(zip(*np.nonzero(mask), strict=True))
    blots = 0
    while unvisited:
        blots += 1
        edge = {unvisited.pop()}
        while edge:
            edge = unvisited & {
                (y + dy, x + dx) for y, x in edge for dy in (-1, 0, 1) for dx in (-1, 0, 1)
            }
            unvisited -= edge
    return blots


def deflated_size(picture):
    pixels = picture.ravel() & 15
    return len(zlib.compress((pixels[::2] << 4 | pixels[1::2]).tobytes(), 9))


def test_the_shipped_files_are_what_the_sources_build(tmp_path):
    assert main(["--out", str(tmp_path)]) == 0

    for name in ("CARDS.CD1", "CARDS.CD2"):
        same = (tmp_path / name).read_bytes() == (DATA / name).read_bytes()
        assert same, f"{name} is stale: run python -m tools.build_cards"


def test_there_is_a_different_face_for_every_card():
    assert list(FACES) == [str(card) for card in PACK]
    assert len({face.tobytes() for face in FACES.values()}) == 52


def test_every_card_has_a_black_edge_and_rounded_corners():
    for name, card in (FACES | BACKS).items():
        assert card.shape == (64, 72), name
        assert (card[[0, -1], 3:-3] == Paint.BLACK).all(), name
        assert (card[2:-2, [0, -1]] == Paint.BLACK).all(), name
        assert (card[::63, ::71] == TRANSPARENT).all(), name
        assert (card[1:-1, 1:-1] != TRANSPARENT).all(), name


def test_no_picture_changes_with_the_background():
    for name, picture in (FACES | OTHERS).items():
        assert not np.isin(picture, [Paint.BAIZE, Paint.BAIZE_SHADE]).any(), name


def test_a_number_card_has_as_many_pips_as_its_rank_in_the_colour_of_its_suit():
    for card in PACK:
        if 2 <= card.rank <= 10:
            field = FACES[str(card)][2:-2, 13:-13]
            ink = Paint.RED if card.is_red else Paint.BLACK

            assert set(field.ravel()) == {ink, Paint.WHITE}, card
            assert count_blots(field == ink) == card.rank, card


def test_the_lower_pip_is_upside_down():
    upper, lower = np.split(FACES["2H"][2:-2, 13:-13], 2)

    assert np.array_equal(upper[::-1], lower)


def test_the_index_is_repeated_upside_down_in_the_opposite_corner():
    for name, face in FACES.items():
        assert np.array_equal(face[:, :12], face[::-1, ::-1][:, :12]), name


def test_two_cards_show_the_same_rank_exactly_when_they_pair():
    ranks = {card: FACES[str(card)][2:15, 2:12] != Paint.WHITE for card in PACK}

    for one, other in combinations(PACK, 2):
        assert np.array_equal(ranks[one], ranks[other]) == (one.rank == other.rank)


@pytest.mark.parametrize("lcd", [False, True])
def test_ten_or_more_backs_differ_from_each_other_over_a_third_of_the_card(lcd):
    palette = np.array(registers(0, lcd))

    assert len(BACKS) >= 10
    for one, other in combinations(BACKS, 2):
        assert (palette[BACKS[one] & 15] != palette[BACKS[other] & 15]).mean() > 1 / 3, (one, other)


def test_the_logo_and_the_backs_suit_a_slow_line():
    assert deflated_size(OTHERS["logo"]) < 600
    for name, back in BACKS.items():
        assert deflated_size(back) < 450, name


def test_the_logo_and_the_trophy_let_the_felt_through():
    for name, shape in (("logo", (42, 208)), ("trophy", (70, 96))):
        assert OTHERS[name].shape == shape
        assert 0.2 < (OTHERS[name] == TRANSPARENT).mean() < 0.8


def test_the_title_fills_the_screen_and_leaves_room_for_the_credits():
    title = OTHERS["title"]

    assert title.shape == (350, 640)
    assert TRANSPARENT not in title
    assert (title[-42:] == Paint.BLACK).all()


@pytest.mark.parametrize("flags", [[], ["--lcd"]])
def test_the_contact_sheet_is_grey_only_with_lcd(tmp_path, flags):
    sheet = tmp_path / "sheet.png"

    assert main(["--out", str(tmp_path), "--sheet", str(sheet), *flags]) == 0
    with Image.open(sheet) as image:
        is_grey = all(red == green == blue for _, (red, green, blue) in image.getcolors())
    assert is_grey == bool(flags)


@pytest.mark.parametrize(
    ("source", "text", "complaint"),
    [
        ("courts/QH.txt", None, "QH.txt: No such file"),
        ("courts/QH.txt", "kk\nkk\n", "QH.txt: 2x2, but must be 44x56"),
        ("trophy.txt", "; a cup\nkk\nkx\n", "trophy.txt:3: 'x' is not a colour"),
        ("trophy.txt", "kk\nk\n", "trophy.txt:2: 1 wide, under rows 2 wide"),
        ("pips.txt", "[C]\nk\n", "pips.txt: no grid named [D]"),
        ("backs/99-wide.txt", "[pattern]\nk\n[emblem]\n" + "k" * 65, "65x1 does not fit 64x58"),
    ],
)
def test_a_bad_source_is_reported_and_nothing_is_written(tmp_path, capsys, source, text, complaint):
    art = shutil.copytree(ART, tmp_path / "art")
    if text is None:
        (art / source).unlink()
    else:
        (art / source).write_text(text)

    assert main(["--art", str(art), "--out", str(tmp_path)]) == 1
    assert complaint in capsys.readouterr().err
    assert not list(tmp_path.glob("CARDS.*"))
