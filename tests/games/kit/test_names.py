import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.kit.ansi import encode
from games.kit.names import MAX_NAME_LENGTH, NAMELESS, clean_name, player_key

PIECES = [*"\x1b[\x01\x03\x07\x9b\x00\n|@%^~`♥04XF;m Bob\xa0\u202e\udc80", "CLS", "\x1b]0;"]
hostile_names = st.lists(st.sampled_from(PIECES)).map("".join)


@pytest.mark.parametrize("name", ["Ann Lee", "O'Hara-2", "José", "[tHe] d00d ^_^", "Иван", "100%"])
def test_an_ordinary_name_is_kept(name):
    assert clean_name(name) == name


@pytest.mark.parametrize(
    "name",
    [
        "\x1b[2J\x1b[1;31mBob",
        "\x1b]0;title\x07Bob",
        "\x1bcBob",
        "\x9b2JBob",
        "|04B|#2ob",
        "@X0FBob@1F@",
        "\x01rBob",
        "\x037Bob♥2",
        "\r\n Bob\x00\x08\x1a\u202e",
    ],
)
def test_codes_are_taken_out(name):
    assert clean_name(name) == "Bob"


def test_a_name_of_nothing_but_codes_is_still_something():
    assert clean_name("|04\x07") == NAMELESS


@settings(derandomize=True, max_examples=300)
@given(hostile_names)
def test_taking_out_one_code_never_makes_another(name):
    cleaned = clean_name(name)

    assert cleaned.isprintable()
    assert 0 < len(cleaned) <= MAX_NAME_LENGTH
    assert not re.search(r"[|@`♥]|[%^~][0-9A-Z]", cleaned)


def test_case_padding_and_composition_do_not_make_another_player():
    assert player_key(" JOSE\u0301 ") == player_key("josé")


def test_names_that_only_look_alike_are_different_players():
    names = ["Bob", "|04Bob", "Bob\x07", "Bob\\x07", "B\udc80b", "B\udc81b", "x" * 40, "x" * 41]

    assert len({player_key(name).encode() for name in names}) == len(names)


@pytest.mark.parametrize("name", ["%Ánn", "^Ńick", "~ś1", "%%Ánn", "%A\u0301nn"])
def test_no_macro_appears_when_a_name_loses_its_accents_on_the_way_out(name):
    assert not re.search(rb"[%^~]", encode(clean_name(name)))
