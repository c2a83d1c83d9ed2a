"""The machine's public members that came after 0.2.0."""

import inspect

import pytest

from hal import Machine

SIGNATURES = {"keep": "thing", "kept": "kind", "play": "notes, *, repeat=False"}


@pytest.mark.parametrize("name", SIGNATURES)
def test_each_signature(name):
    parameters = inspect.signature(getattr(Machine(), name)).parameters.values()
    bare = [it.replace(annotation=it.empty) for it in parameters]

    assert str(inspect.Signature(bare)) == f"({SIGNATURES[name]})"


def test_a_machine_keeps_one_thing_of_each_class_and_counts_its_waits():
    pc = Machine()
    for thing in ("first", 2, "last"):
        pc.keep(thing)
    pc.wait(1.5)

    assert (pc.kept(str), pc.kept(int), pc.kept(float), pc.waited) == ("last", 2, None, 1.5)
