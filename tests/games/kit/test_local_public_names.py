"""What 0.3.0 added to `games.kit.local`. A name may be added here, but never changed or removed."""

import inspect
import re

import pytest

from games.kit import local
from hal import Machine
from retro.cli import parser_for
from tests.support.programs import ROOT

MANUAL = "".join((ROOT / f"docs/program/{it}.md").read_text("utf-8") for it in ("kit", "widgets"))
SIGNATURES = {
    local.Box: "column, row, width, height",
    local.Label: "column, row, text, *, strong=False, beside_button=False",
    local.Button: "box, text, action, *, minor=False, dim=False, lit=False, chosen=False",
    local.Plaque: "box, text, action=None, *, title=''",
    local.Baize: "box",
    local.CardSpot: "box, card, action=None, *, face_down=False, outlined=False, selected=False, "
    "hinted=False, draggable=False, fits=()",
    local.Drawing: "box, in_graphics=None, in_text=None, action=None",
    local.Entry: "column, row, prompt, limit",
    local.Drag: "source, target",
    local.Stage: "pc, table=<class 'tuple'>, *, lcd=False",
    local.Stage.show: "",
    local.Stage.choose: "seconds=inf, *, arrows=True",
    local.Stage.slide: "seconds=0.25",
    local.Stage.wait: "seconds",
    local.Stage.peek: "",
    local.Stage.blank: "",
    local.Stage.hot_key: "key, action",
    local.Dialog: "stage, title, width, height, *, focus=None, keys=None, deaf_seconds=0",
    local.Dialog.ask: "widgets=(), buttons=OK, seconds=inf",
    local.message: "stage, title, text, buttons=OK, *, width=None, focus=None, keys=None, "
    "deaf_seconds=0",
    local.pick: "stage, title, lines, *, heading='', button='&OK'",
    local.show_help: "stage, pages",
    local.Setting: "name, text, choices=()",
    local.edit_options: "stage, settings=(), *, cards=True",
}


@pytest.mark.parametrize("function", SIGNATURES, ids=lambda function: function.__qualname__)
def test_each_signature_and_that_the_manual_names_it(function):
    parameters = inspect.signature(function).parameters.values()
    bare = [it.replace(annotation=it.empty) for it in parameters if it.name != "self"]
    signature = str(inspect.Signature(bare)).replace("mappingproxy({'&OK': 'ok'})", "OK")

    assert signature == f"({SIGNATURES[function]})"
    assert re.search(rf"\b{function.__name__}\(", MANUAL)
    assert function.__qualname__.partition(".")[0] in local.__all__


def test_the_attributes_and_that_the_manual_names_them():
    stage = local.Stage(Machine())
    dialog, window = local.Dialog(stage, "", 20, 9), local.TextScreen(Machine()).window(0, 0, 5, 5)
    names = {
        stage: "table options focus clicked graphics has_mouse pictures complaints seconds "
        "minutes_left",
        dialog: "box title focus text",
        dialog.box: "centred",
        window: "move_to goto",
    }
    for thing, attributes in names.items():
        for name in attributes.split():
            assert hasattr(thing, name) and f"`{name}" in MANUAL


def test_the_colours_of_the_cards_palette():
    assert " ".join(it.name for it in map(local.Paint, range(16))) == (
        "BLACK NAVY GREEN SKY RED MAROON BROWN LIGHT_GREY DARK_GREY BLUE BAIZE BAIZE_SHADE SKIN "
        "GOLD YELLOW WHITE"
    )
    assert all(f"`{it.name}`" in MANUAL for it in local.Paint)


@pytest.mark.parametrize("command", ["", "mc", "serve", "solve"])
def test_the_flag_for_strict(command):
    assert "--strict" in parser_for(command).format_help()
