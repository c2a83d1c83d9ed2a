import pytest

from games.kit.text import decode
from games.redorblack.support import read_installed

TEXTS = {
    "a name": "Renée\r\nCOM1\r\n",
    "a name in shades": "░▒▓Dude▓▒░\r\n57600\r\n",
    "a box": "╔══╗\r\n║é!║\r\n╚══╝\r\n",
    "a title": read_installed("ROBOPEN.ANS").decode("cp437"),
}


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize(
    "encoding", ["cp437", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_text_reads_the_same_however_it_was_saved(name, encoding):
    for text in (TEXTS[name], TEXTS[name] + " "):  # Only an even length can pass for UTF-16.
        assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("word", ["", "Ömer", "Müller", "ÉÉ", "\x1b[1m\x1b[0m", "»«"])
@pytest.mark.parametrize("encoding", ["cp437", "utf-8"])
def test_a_word_alone_is_not_taken_for_utf_16(word, encoding):
    assert decode(word.encode(encoding)) == word


def test_a_file_from_windows_is_read_in_its_own_character_set():
    assert decode('title = "Café “Noir”"\n'.encode("cp1252"), "cp1252") == 'title = "Café “Noir”"\n'
