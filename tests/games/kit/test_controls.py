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
