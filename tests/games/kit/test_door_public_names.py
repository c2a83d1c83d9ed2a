"""What release 0.3.0 adds to `games.kit.door`. Programs may rely on it from then on."""

import inspect

import pytest

from games.kit import door
from games.kit.door import Company, Door, Hotspot, Stroke, Visitor, pop_up

PARAMETERS = {
    Door.move_to: "self column row",
    Door.next_key: "self seconds",
    Door.is_key_held: "self",
    Stroke.at: "column row text foreground background",
    Hotspot.at: "column row keys width height",
    pop_up: "door title choices column row",
    Company: "pc game name",
    Company.others: "self",
    Visitor: "name node",
}


def test_the_package_has_these_names():
    assert door.__all__ == ["Colour", "Company", "Door", "Hotspot", "Stroke", "Visitor", "pop_up"]


@pytest.mark.parametrize("function", PARAMETERS, ids=lambda function: function.__qualname__)
def test_each_takes_these_arguments(function):
    assert list(inspect.signature(function).parameters) == PARAMETERS[function].split()
