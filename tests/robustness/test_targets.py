"""Each fuzz target, on its seeds with seeded changes. `python -m tools.fuzz` searches further."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tools.fuzz.targets import TARGETS

FEWER_EXAMPLES = {
    "rterm": 12,
    "replay": 15,
    "terminal": 40,
    "console": 60,
    "picture-round-trip": 30,
}


@st.composite
def changed(draw, seeds, words):
    data = bytearray(draw(st.sampled_from(seeds)))
    for _ in range(draw(st.integers(1, 5))):
        at = draw(st.integers(0, len(data)))
        new = draw(st.sampled_from(words) | st.binary(max_size=3))
        data[at : at + draw(st.sampled_from([len(new), 0, 1, 9]))] = new
    return bytes(data)


@pytest.mark.parametrize("name", TARGETS)
def test_a_parser_keeps_its_promises_whatever_it_is_given(name):
    target = TARGETS[name]
    seeds = target.seeds()
    assert seeds
    for seed in [b"", *seeds]:
        target.check(seed)

    @settings(max_examples=FEWER_EXAMPLES.get(name, 100))
    @given(changed(seeds, target.words))
    def check(data):
        target.check(data)

    check()
