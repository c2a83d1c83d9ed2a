"""PCX files of up to 16 colours. netpbm writes them; the others follow ZSoft's manual."""

import shutil
import struct
import subprocess

import numpy as np
import pytest

from games.kit.local.pictures import PictureError, read_rgba


def by_hand(path, version, bits, planes, line, colour_map=b"", width=4):
    header = struct.pack("<4B4H4x48sxBH", 10, version, 1, bits, 0, 0, width - 1, 0, colour_map,
                         planes, len(line) // planes)  # fmt: skip
    path.write_bytes(header.ljust(128, b"\0") + b"".join(bytes([0xC1, it]) for it in line))
    return [bytes(dot[:3]).hex() for dot in read_rgba(path)[0]]


@pytest.mark.skipif(not shutil.which("ppmtopcx"), reason="needs netpbm")
@pytest.mark.parametrize("options", [[], ["-packed"], ["-planes=4"]], ids=str)
@pytest.mark.parametrize("count", [1, 2, 3, 4, 6, 8, 16])
def test_a_file_from_ppmtopcx_has_its_colours(tmp_path, count, options):
    chance = np.random.default_rng(count)
    picture = chance.integers(0, 256, (count, 3), np.uint8)[chance.integers(0, count, (9, 37))]
    picture[3:5] = picture[0, 0]  # for runs
    ppm = b"P6 37 9 255\n" + picture.tobytes()
    made = subprocess.run(["ppmtopcx", *options], input=ppm, capture_output=True, check=True)
    (tmp_path / "a.pcx").write_bytes(made.stdout)

    assert (read_rgba(tmp_path / "a.pcx")[..., :3] == picture).all()


def test_a_version_3_file_has_the_standard_colours(tmp_path):
    planes = bytes([0b1001_0000, 0, 0b0101_0000, 0, 0b0111_0000, 0, 0b0011_0000, 0])  # 1, 6, 12, 15

    assert by_hand(tmp_path / "a", 3, 1, 4, planes) == ["0000aa", "aa5500", "ff5555", "ffffff"]


@pytest.mark.parametrize("version", [2, 3, 5])
def test_two_colours_without_a_palette_are_black_and_white(tmp_path, version):
    assert by_hand(tmp_path / "a", version, 1, 1, b"\x40\0", width=2) == ["000000", "ffffff"]


@pytest.mark.parametrize("version", [2, 5])
@pytest.mark.parametrize(
    ("settings", "colours"),
    [
        (b"\x10\0\0\x00", "0000aa 00aa00 aa0000 aa5500"),
        (b"\x00\0\0\x60", "000000 55ffff ff55ff ffffff"),
    ],
)
def test_a_cga_file_has_its_background_and_palette(tmp_path, version, settings, colours):
    assert by_hand(tmp_path / "a", version, 2, 1, b"\x1b\0", settings) == colours.split()


@pytest.mark.parametrize("damage", [{"width": 99}, {"line": b""}])
def test_lines_too_short_for_the_picture_are_refused(tmp_path, damage):
    with pytest.raises(PictureError, match="damaged"):
        by_hand(tmp_path / "a", 5, 4, 1, **{"line": b"\0\0", **damage})
