"""The stage, its widgets and its dialogs, as another game would use them."""

import math
import subprocess
import sys
from dataclasses import replace

import pytest

from games.kit.call import Call
from games.kit.cards import Card
from games.kit.local import (
    Box,
    Button,
    CardSpot,
    Dialog,
    Drag,
    Drawing,
    Entry,
    Label,
    Paint,
    Plaque,
    Setting,
    Stage,
    edit_options,
    message,
    pick,
    show_help,
)
from hal import Machine, Mouse
from tests.support.programs import environment

ACE, KING = Card.parse("AS"), Card.parse("KH")
TABLE = [
    Button(Box(60, 2, 18, 2), "&Salt && Pepper", "salt"),
    Button(Box(60, 6, 12, 2), "&Dead", "dead", dim=True),
    CardSpot(Box(0, 0, 10, 5), ACE, 0, draggable=True, fits=[1]),
    CardSpot(Box(20, 0, 10, 5), KING, 1),
    Label(0, 20, "R&D"),
]


@pytest.fixture(params=[True, False], ids=["ega", "text"])
def staged(request, start):
    """Runs a function of the stage. What it yields or returns goes into `game.given`."""

    def begin(work, table=lambda: TABLE, **call):
        def main(pc):
            replace(Call.of(pc), graphics=request.param, **call).connect(pc)
            stage = Stage(pc, table)
            while True:
                given.append(work(stage))

        given = []
        game = start(main)
        game.given, game.graphics = given, request.param
        return game

    return begin


def click(game, column, row):
    game.click(8 * column + 4, 14 * row + 7)


def click_on(game, words):
    row, line = next(it for it in enumerate(game.text.splitlines()) if words in it[1])
    game.click(8 * line.index(words) + 4, 14 * row + 3)


def test_clicks_and_marked_keys_give_actions_and_anything_else_its_name(staged):
    game = staged(Stage.choose)
    for cell in (62, 2), (62, 6), (22, 1), (40, 12):
        click(game, *cell)
    game.click(0, 0, "right")
    game.press("S", "z", "escape", "f1")

    assert game.given == ["salt", "dead", 1, "click", "right click", "salt", "z", "escape", "f1"]
    assert "Salt & Pepper" in game.text and "R&D" in game.text


def test_the_arrows_move_the_focus_and_enter_gives_its_action(staged):
    game = staged(Stage.choose)
    plain = game.frame().rgb()
    game.press("enter", "right", "enter", "left", "space", "tab", "tab", "tab", "enter")

    assert game.given == ["enter", "salt", 1, 0]
    assert (game.frame().rgb() != plain)[:70, :80].any()


def test_only_a_draggable_card_is_dragged_and_only_to_a_spot(staged):
    game = staged(Stage.choose)
    game.drag(40, 30, 200, 30)
    game.drag(200, 30, 40, 30)
    game.drag(40, 30, 500, 35)

    assert game.given == [Drag(0, 1), "click", "click"]


def test_a_carried_card_leaves_its_place_and_lights_the_spot_that_it_fits(staged):
    game = staged(Stage.choose)
    plain = game.frame().rgb()
    game.post(Mouse(20, 5, 1))
    game.post(Mouse(230, 55, 1))
    changed = (game.frame().rgb() != plain).any(axis=2)

    assert changed[:56, :80].mean() > 0.4 and changed[:40, 160:208].mean() > 0.25


def test_a_time_out_gives_none_and_the_stopwatch_skips_a_blank_screen(staged):
    game = staged(lambda stage: (stage.choose(2), round(stage.seconds)))
    game.wait(2)
    game.click(0, 0, "middle")
    game.wait(50)
    assert not game.frame().rgb().any()

    game.press("z")
    assert game.given[0] == (None, 2) and max(seconds for _, seconds in game.given) < 5


@pytest.mark.parametrize("animates", [True, False])
def test_a_card_that_has_moved_slides_there(staged, animates):
    column, places = [0], set()

    def move(stage):
        stage.choose()
        column[0] = 60
        stage.slide(1)

    game = staged(move, lambda: [CardSpot(Box(column[0], 0, 10, 5), ACE)], animates=animates)
    game.press("z")
    for _ in range(5):
        line = game.frame().rgb()[20]
        places.add(int((line != line[0]).any(axis=1).argmax()))
        game.wait(0.2)

    assert len(places) == (5 if animates else 1) and 480 < max(places) < 500


def test_a_drawing_is_given_the_canvas_or_the_screen_and_may_be_clicked(staged):
    art = Drawing(
        Box(0, 0, 9, 2),
        lambda canvas: canvas.text(0, 0, "pixels", Paint.GOLD),
        lambda screen: screen.text(0, 0, "cells", 7),
        "art",
    )
    game = staged(Stage.choose, lambda: [art, Plaque(Box(20, 5, 14, 5), "Some words to wrap")])
    click(game, 3, 1)

    assert game.text.startswith("pixels" if game.graphics else "cells")
    assert "Some words" in game.text and "wrap" in game.text and game.given == ["art"]


def test_a_message_is_answered_by_click_key_focus_or_escape(staged):
    buttons = {"&Yes": True, "&No": "no"}
    game = staged(lambda stage: message(stage, "Well?", "Fish & chips", buttons, focus="no"))
    assert "Fish & chips" in game.text
    click_on(game, "Yes")
    game.press("n", "enter", "tab", "enter", "escape")
    game.click(0, 0, "right")

    assert game.given == [True, "no", "no", True, "escape", "escape"]


def test_a_dialog_takes_typing(staged):
    def ask(stage):
        dialog = Dialog(stage, "Name", 40, 8)
        return dialog.ask(
            [Entry(dialog.box.column + 3, dialog.box.row + 2, "Who? ", 5)]
        ), dialog.text

    game = staged(ask)
    game.type(" Zoë Oh\b")
    assert "Who? Zoë _" in game.text

    game.press("enter")
    assert game.given == [("ok", "Zoë ")]


def test_a_long_list_is_walked_paged_and_picked_from(staged):
    game = staged(lambda stage: pick(stage, "Pick", [f"Line {n}" for n in range(30)]))
    game.press("down", "enter", "end", "up", "enter", "pagedown", "pagedown", "pagedown", "enter")
    game.press("up", "enter", "escape", "pagedown")
    click_on(game, "Line 15")
    assert len(game.given) == 5

    click_on(game, "Line 15")
    assert game.given == [1, 28, 29, 0, None, 15]


def test_an_empty_list_can_only_be_left(staged):
    game = staged(lambda stage: pick(stage, "Pick", []))
    game.press("down", "enter")

    assert game.given == [None]


def test_long_help_runs_on_to_further_pages(staged):
    game = staged(lambda stage: show_help(stage, {"Long": "word " * 200 + "\nThe end"}))
    assert "Help 1 of 2: Long" in game.text and "The end" not in game.text

    game.press("pagedown")
    assert "The end" in game.text


def test_options_are_kept_by_ok_and_put_back_by_cancel(staged):
    settings = [Setting("wrap it", "&Wrap"), Setting("size", "&Size", ["Small", "Large"])]
    game = staged(lambda stage: (edit_options(stage, settings), dict(stage.options)))
    game.press("w", "s", "b", "enter", "w", "s", "a", "escape")

    chosen = {"wrap it": True, "size": "Large", "background": "Teal"}
    assert game.given == [(True, chosen), (False, chosen)]


def test_a_hot_key_works_inside_a_dialog(staged):
    def ask(stage):
        with stage.hot_key("f2", lambda: message(stage, "Boss", "A spreadsheet")):
            return message(stage, "Game", "Still here")

    game = staged(ask)
    game.press("f2")
    assert "A spreadsheet" in game.text

    game.press("enter")
    assert "Still here" in game.text and game.given == []


def test_the_stage_warns_of_the_idle_limit_and_then_ends_the_call(staged):
    game = staged(Stage.choose, idle_seconds=100)
    game.wait(75)
    assert "Are you there?" in game.text

    assert game.wait_for_exit(40) == 0


def test_widgets_that_are_off_the_screen_or_tiny_are_left_out(staged):
    boxes = [Box(x, y, w, w) for x, y in ((-5, -5), (75, 22), (200, 200)) for w in (0, 1, 2, 12)]
    kinds = (
        lambda box: Button(box, "&Hello", 1),
        lambda box: Button(box, "", 1, minor=True, dim=True),
        lambda box: Plaque(box, "Hello"),
        lambda box: CardSpot(box, ACE),
        lambda box: CardSpot(box, None, outlined=True),
    )
    game = staged(Stage.choose, lambda: [kind(box) for box in boxes for kind in kinds])
    game.press("z")

    assert game.given == ["z"]


@pytest.mark.parametrize(
    ("mistake", "names"),
    [
        (lambda stage: Button((0, 0, 9, 2), "a", "a"), "box"),
        (lambda stage: Button(Box(0, 0, 9, 2), 7, "a"), "text"),
        (lambda stage: Plaque(Box(math.inf, 0, 9, 2), "a"), "column"),
        (lambda stage: Label(0, 1.5, "a"), "row"),
        (lambda stage: CardSpot(Box(0, 0, 10, 5), "AS"), "card"),
        (lambda stage: Stage(Machine(), TABLE), "table"),
        (lambda stage: Stage(Machine(), lambda: ["Deal"]).show(), "a widget"),
        (lambda stage: stage.choose(math.nan), "seconds"),
        (lambda stage: stage.wait("1"), "seconds"),
        (lambda stage: message("Title", "a", "b"), "stage"),
        (lambda stage: message(stage, "a", "b", ["&OK"]), "buttons"),
        (lambda stage: Dialog(stage, "a", 90, 9), "a dialog"),
        (lambda stage: pick(stage, "a", "lines"), "lines"),
        (lambda stage: show_help(stage, "text"), "pages"),
        (lambda stage: Setting("a", "b", "cd"), "choices"),
        (lambda stage: edit_options(stage, [Setting("a", "b")] * 6), "the options page"),
    ],
)
def test_a_mistake_is_named(mistake, names):
    Call(graphics=False).connect(pc := Machine())

    with pytest.raises((TypeError, ValueError), match=f"^{names} "):
        mistake(Stage(pc))


def test_the_text_view_loads_no_numpy(tmp_path):
    script = (
        "import sys, hal; from pathlib import Path; from games.kit.call import Call\n"
        "from games.montecarlo import play\n"
        "Call(graphics=False, data=Path(sys.argv[1])).connect(pc := hal.Machine())\n"
        "pc.post(*map(hal.Key.of, ' ogccsoedxx'))\n"
        "play.main(pc); exit('numpy' in sys.modules)"
    )
    assert (
        subprocess.run([sys.executable, "-c", script, tmp_path], env=environment()).returncode == 0
    )


def test_a_wait_that_can_never_end_fails_on_a_bare_machine():
    with pytest.raises(TimeoutError):
        Stage(Machine(), lambda: TABLE).choose()
