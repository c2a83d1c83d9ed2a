import pytest

from games.kit.local import Canvas, Controls, TextScreen
from hal import Key, KeyDown, KeyUp, Machine, Mouse


def after(pc, *events, seconds=0.3):
    pc.post(*events)
    pc.wait(seconds)


def test_keys_are_held_together_until_each_is_released():
    controls = Controls(pc := Machine())
    after(pc, KeyDown.of("left"), KeyDown.of("space"))
    assert (controls.held("left"), controls.held("space"), controls.held("right")) == (1, 1, 0)

    after(pc, KeyUp.of("left"))
    assert (controls.held("left"), controls.held("right", "space")) == (False, True)
    assert controls.events()[:3] == ["left", "space", "space"]  # the last key down repeats


def test_a_terminals_key_is_held_for_a_moment():
    controls = Controls(pc := Machine())
    after(pc, Key.of("up"), seconds=1 / 30)
    assert controls.held("up")

    pc.wait(0.1)
    assert not controls.held("up")


def test_the_mouse_is_in_the_canvas_pixels_or_in_cells_and_in_order_with_the_keys():
    Canvas(pc := Machine(), 0x0D)
    controls = Controls(pc)
    after(pc, Key.of("A"), Mouse(101, 50, 1), Key.of("f1"), Mouse(101, 50))
    assert controls.events() == ["A", Mouse(101, 50, 1), "f1", Mouse(101, 50)]

    TextScreen(pc)
    controls = Controls(pc)
    after(pc, Mouse(85, 30, 2))
    assert controls.events() == [Mouse(10, 2, 2)]


@pytest.mark.parametrize(
    ("pressed", "other"),
    [
        ("right ctrl", "ctrl"),
        ("alt", "right alt"),
        ("keypad /", "/"),
        ("up", "keypad 8"),
        ("pause", "ctrl"),
        ("pause", "num lock"),
    ],
)
def test_keys_that_share_a_make_code_are_told_apart(pressed, other):
    controls = Controls(pc := Machine())
    after(pc, KeyDown.of(pressed), seconds=0.02)

    assert (controls.held(pressed), controls.held(other)) == (True, False)


def test_an_arrow_on_the_keypad_counts_as_that_arrow():
    controls = Controls(pc := Machine())
    after(pc, KeyDown.of("keypad 4"))

    assert (controls.held("left"), controls.events()) == (True, ["left"])


def test_a_key_is_reported_by_the_name_that_it_was_posted_by():
    names = ["f11", "insert", "alt+x", "ctrl+left", "shift+f3", "shift+tab", "ctrl+z", "α", "É"]
    names += ["space", "enter", "escape", "delete"]
    controls = Controls(pc := Machine())
    after(pc, *map(Key.of, names))

    assert controls.events() == names


def test_a_tap_lasts_as_many_frames_on_a_slower_host():
    def frames_held(drawing_seconds):
        controls = Controls(pc := Machine())
        pc.post(Key.of("up"))
        frames = 0
        for _ in range(10):
            pc.wait(1 / 60)
            pc.clock.sleep_until(pc.now + drawing_seconds)
            frames += controls.held("up")
        return frames

    assert frames_held(0) == frames_held(0.01) == 4  # 80 ms


def test_new_controls_for_every_screen_keep_the_held_keys_and_add_no_handler():
    Controls(pc := Machine())
    after(pc, KeyDown.of("shift"))
    for _ in range(400):
        controls = Controls(pc)
    after(pc, Key.of("A"))

    assert (controls.held("shift"), controls.events()) == (True, ["A"])


def test_the_pointer_is_shown_however_often_it_was_hidden():
    Canvas(pc := Machine())
    controls = Controls(pc)
    for shown in (False, False, True):
        controls.show_pointer(shown)

    assert pc.frame().indices.any()
