"""The blocks that `retro term` keeps between calls."""

import os
import shutil
import zlib
from pathlib import Path

import numpy as np
import pytest

from games.kit.call import Call
from games.montecarlo import play
from hal import Machine
from hal.screens.tiles import ProtocolError, recall
from hal.screens.tiles.blocks import name_of
from hal.screens.tiles.disk_cache import FOLDER, DiskCache
from hal.screens.tiles.pictures import Decoder
from tools.benchmark.clicking import ClickedCable
from tools.benchmark.script import perform
from tools.cable import Cable, noisy

DEALS = 7, 360, 136, 1  # the first three show all 52 cards between them
SAMPLE = Path(__file__).parent / "samples" / "cache-version-1"


def call(cache, seed=0, relay=bytes):
    """Show a picture of 5,600 random bytes, and return how many bytes that took."""
    pc = Machine()
    pc.interrupt(0x10, ax=0x10)
    pc.outw(0x3C4, 0x0502)
    for row in range(140):
        pc.write(0xA0000 + 80 * row, np.random.RandomState([seed, row]).bytes(40))
    cable = Cable(pc, None, relay).start_mirror().open_terminal(DiskCache(cache))
    for _ in range(100):
        pc.wait(0.6)
        if cable.mirror.screen.settled and cable.terminal.tiles.picture:
            break
    pc.wait(0.3)
    assert cable.is_exact
    return len(cable.near.sent)


def first_table(folder, deal):
    link = ClickedCable(9600, 0, 0, DiskCache(folder))

    def script():
        yield from link.run(1)
        yield from link.settle()

    (folder / str(deal)).mkdir()
    Call(data=folder / str(deal), baud=9600).connect(link.pc)
    perform(link.pc, lambda: play.main(link.pc, play.Switches(deal=deal)), script())
    return link.near.bytes_sent


def test_once_the_cards_have_been_seen_a_new_deals_first_table_takes_2500_bytes_at_most(tmp_path):
    first, *_, last = (first_table(tmp_path, deal) for deal in DEALS)

    assert first > 6000
    assert last <= 2500


def test_a_picture_from_an_earlier_call_is_not_sent_again_even_on_a_noisy_line(tmp_path):
    assert call(tmp_path) > 5600
    assert call(tmp_path) < 500
    assert call(tmp_path, relay=noisy(0.005, 1)) < 2000
    assert call(tmp_path, seed=1) > 5600


def test_a_damaged_or_swapped_file_shows_no_wrong_pixel_and_is_mended(tmp_path):
    call(tmp_path)
    files = sorted((tmp_path / FOLDER).iterdir())
    block = zlib.decompress(files[0].read_bytes())
    files[0].write_bytes(zlib.compress(block[:-1] + bytes([block[-1] ^ 1])))
    files[1].write_bytes(files[7].read_bytes())
    files[2].write_bytes(files[2].read_bytes()[:100])
    files[3].write_bytes(b"")
    files[4].write_bytes(zlib.compress(bytes(50 << 20)))
    files[5].write_bytes(b"not zlib")

    assert 4000 < call(tmp_path) < 6500
    assert call(tmp_path) < 500


def test_a_cache_that_cannot_be_written_is_no_error(tmp_path):
    (tmp_path / "file").write_text("kept")

    assert call(tmp_path / "file") > 5600
    assert (tmp_path / "file").read_text() == "kept"


def test_it_is_bounded_and_drops_what_was_used_longest_ago_but_no_strangers_file(tmp_path):
    cache, blocks = DiskCache(tmp_path, most_blocks=10), [bytes([n]) * 56 for n in range(30)]
    (tmp_path / FOLDER).mkdir()
    (tmp_path / FOLDER / "notes.txt").write_text("kept")
    for age, block in enumerate(blocks):
        cache.keep(block)
        os.utime(tmp_path / FOLDER / name_of(block).hex(), (age, age))
        cache.find(name_of(blocks[0]))

    assert [block for block in blocks if cache.find(name_of(block))] == blocks[:1] + blocks[-9:]
    assert (tmp_path / FOLDER / "notes.txt").exists()


def test_text_screens_are_not_kept(tmp_path):
    pc = Machine()
    pc.write(0xB8000, b"".join(bytes([letter, 7]) for letter in b"A private letter"))
    cable = Cable(pc).start_mirror().open_terminal(DiskCache(tmp_path))
    pc.wait(2)

    assert cable.is_exact
    assert not list(tmp_path.iterdir())


def test_a_version_1_cache_is_still_used(tmp_path):
    shutil.copytree(SAMPLE, tmp_path / FOLDER)

    assert call(tmp_path) < 500


@pytest.mark.parametrize(
    "question",
    [b"", b"\x5e\1\x80\2x", b"\x5e\1\x80\2\x28" + bytes(8), b"\xff\xff\xf8\xff" + bytes(9)],
    ids=["no size", "cut short", "block 40 of 40", "too large"],
)
def test_a_senseless_question_is_refused(tmp_path, question):
    with pytest.raises(ProtocolError):
        recall.answer(recall.QUESTION_MARK + question, Decoder(), DiskCache(tmp_path))
