from types import SimpleNamespace

import pytest

from hal import Key, Machine, Mouse, clock
from hal.clock import RealClock
from hal.inspector.viewer import PAGES, Viewer


def opened(pc=None, **options):
    viewer = Viewer(pc or Machine(), **options)
    viewer.open()
    return viewer


def after(viewer, *keys):
    for key in keys:
        viewer.take(Key.of(key))
        viewer.picture()
    return viewer.picture().tobytes()


def click(viewer, x, y):
    viewer.picture()
    for buttons in 1, 0:
        viewer.take(Mouse(x, y, buttons))
    return viewer.picture().tobytes()


@pytest.mark.parametrize("mode", [3, 4, 0x0D, 0x10])
def test_tab_goes_round_pages_that_all_differ(mode):
    pc = Machine()
    pc.interrupt(0x10, ax=mode)
    viewer = opened(pc)
    first = after(viewer)

    pages = [after(viewer, "tab") for _ in PAGES]
    assert len(set(pages)) == len(PAGES)
    assert pages[-1] == first


def test_a_click_does_what_its_key_does():
    by_mouse, by_keys = opened(), opened()

    assert click(by_mouse, 450, 10) == after(by_keys, "6")
    assert click(by_mouse, 60, 30) == after(by_keys, "right")
    assert click(by_mouse, 200, 10) == after(by_keys, "3")
    assert click(by_mouse, 5, 45) == after(by_keys, "Z")


def test_scrolling_stops_at_the_ends():
    viewer = opened()
    top = after(viewer, "6")

    assert after(viewer, "up", "up", "down") != top
    assert after(viewer, "up") == top


def test_it_traces_on_while_the_program_is_played_and_not_once_it_is_closed():
    viewer = opened(pc := Machine())
    clean = after(viewer)
    after(viewer, "w")
    assert not viewer.is_open
    pc.outb(0x388, 1)
    viewer.open()
    assert after(viewer) != clean

    after(viewer, "escape")
    assert not viewer.is_open and not pc.bus.observers


def test_a_step_is_one_frame_of_sixty_a_second(monkeypatch):
    host = SimpleNamespace(seconds=0.0)
    monkeypatch.setattr(clock, "time", SimpleNamespace(perf_counter=lambda: host.seconds))
    viewer = opened(pc := Machine(clock=RealClock()))
    times = []
    for key in "space", "s", "s", "space":
        after(viewer, key)
        host.seconds += 1
        times.append(pc.now)

    assert times == pytest.approx([0, 1 / 60, 2 / 60, 1 + 2 / 60], abs=1e-4)


def test_on_a_line_it_does_not_pause():
    viewer = opened(pc := Machine(clock=RealClock()), can_pause=False)
    after(viewer, "space", "s")
    pc.wait(0.03)

    assert not pc.clock.is_stopped
