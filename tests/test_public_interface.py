"""What programs and scripts may rely on. A name may be added here, but never changed or removed."""

import dataclasses
import inspect
import pydoc
import re

import pytest

import hal
import retro
from games.kit import door, local, storage
from games.kit.call import Call
from games.kit.door import Colour, Door
from retro import testing
from retro.cli import parser_for
from tests.support.programs import ROOT

MANUAL = "".join(page.read_text("utf-8") for page in (ROOT / "docs").rglob("*.md"))
SIGNATURES = {
    retro.run: "main, *, title=None, fossil=False, argv=None",
    hal.null_modem: "baud=None",
    hal.open_line: "name, baud=None, *, framing=None, flow=None",
    hal.Machine: "line=None, *, mouse=True, clock=None",
    hal.Machine.outb: "port, value",
    hal.Machine.outw: "port, value",
    hal.Machine.inb: "port",
    hal.Machine.write: "address, data",
    hal.Machine.read: "address, n",
    hal.Machine.copy: "dst, src, n",
    hal.Machine.interrupt: "number, **registers",
    hal.Machine.far_pointer: "routine",
    hal.Machine.hook: "number, routine",
    hal.Machine.wait: "seconds, *, or_input=False",
    hal.Machine.post: "*events",
    hal.Machine.frame: "*, pointer=True",
    hal.Machine.sound: "seconds, rate=44100",
    hal.Machine.play: "notes, *, repeat=False",
    hal.Machine.keep: "thing",
    hal.Machine.kept: "kind",
    hal.Frame.save: "path",
    retro.Option: "flag, help='', *, switch='', type=None, default=None, metavar='N', name=''",
    retro.Program: "main, *, title='', fossil=False, summary='', options=(), files=(), name='', "
    "log_file='', has_text_view=False, owns_terminal=False, edition=1",
    testing.start: "*words, before=None",
    testing.Driver.press: "*names",
    testing.Driver.type: "text",
    testing.Driver.hold: "name, seconds=1",
    testing.Driver.click: "x, y, button='left'",
    testing.Driver.drag: "x, y, to_x, to_y, button='left'",
    testing.Driver.post: "*events, seconds=0.25",
    testing.Driver.hang_up: "",
    testing.Driver.wait: "seconds",
    testing.Driver.wait_for: "wanted, seconds=30",
    testing.Driver.wait_for_exit: "seconds=30",
    testing.Driver.frame: "",
    testing.Driver.sound: "seconds, rate=44100",
    testing.Driver.close: "",
    hal.Frame.rgb: "",
    hal.Line.read: "limit=4096",
    hal.Line.write: "data",
    hal.Line.close: "",
    hal.Key: "code, shift=0",
    hal.Key.of: "name",
    hal.KeyDown.of: "name",
    hal.KeyUp.of: "name",
    hal.Mouse: "x, y, buttons=0",
    Call.of: "pc",
    Call.connect: "pc",
    Door: "pc",
    Door.write: "text",
    Door.show: "content, encoding=None",
    Door.colour: "foreground, background=<Colour.BLACK: 0>",
    Door.goto: "row, column",
    Door.clear: "",
    Door.clear_line: "",
    Door.status: "text",
    Door.read_key: "",
    Door.choose: "letters",
    Door.read_line: "limit=40, *, accepts=None",
    Door.pause: "prompt='Press any key to go on.'",
    Door.wait: "seconds",
    local.Canvas: "pc, mode=16",
    local.Canvas.show: "",
    local.Canvas.clear: "colour=0",
    local.Canvas.plot: "x, y, colour",
    local.Canvas.line: "x1, y1, x2, y2, colour",
    local.Canvas.fill: "x, y, width, height, colour",
    local.Canvas.outline: "x, y, width, height, colour, shade=None",
    local.Canvas.circle: "x, y, radius, colour, filled=False",
    local.Canvas.flood: "x, y, colour",
    local.Canvas.text: "x, y, text, colour, scale=1",
    local.Canvas.load: "path",
    local.Canvas.set_palette: "registers",
    local.CardArt: "canvas",
    local.CardArt.draw: "card, x, y",
    local.CardArt.draw_back: "x, y, design=0",
    local.TextScreen: "pc",
    local.Controls: "pc",
    local.Controls.held: "*names",
    local.Controls.events: "",
    local.Controls.show_pointer: "shown=True",
    local.sprite: "art",
    local.play: "pc, tune, repeat=False",
    local.sound: "pc, hertz",
}
PORT = "--baud --framing --flow"
SHOW = f"--line {PORT} --screen --charset --screenshot --fullscreen --monitor"
DROP = "--drop-file --door-sys --node --clean-line"
PLAY = (
    f"{SHOW} {DROP} --inspect --data --user --seed --date --record --idle --local-screen --call-log"
)
HOUSE = "--turns --max-bet --make-up-days --odds"
SOLITAIRE = "--lcd --deal --winnable"
GAMES = f"{SOLITAIRE} {HOUSE}"
FLAGS = {
    "": f"{PLAY} {GAMES}",
    "mc": f"{PLAY} {SOLITAIRE}",
    "rob": f"{PLAY} {HOUSE}",
    "run": f"{PLAY} --door --console --drive --com --speed --trace",
    "term": f"{PORT} --screenshot --fullscreen",
    "dos-tools": "--send --baud",
    "ports": "",
    "data": "--data --date --json",
    "serve": f"{GAMES} --telnet --line --modem --modem-init --set-password --max-callers "
    f"--max-per-address --login-limit --time-limit --idle {PORT} --screen --charset "
    "--data --date --seed",
    "check": f"{DROP} {GAMES} --json --data --line {PORT}",
    "scores": "--json --data --date",
    "solve": "--deal",
    "replay": f"{SHOW} --headless",
    "conformance": f"--line --peer {PORT} --probe --record --oracle --only --verbose --junit "
    "--known --update-known --machine --dos-cases --dos-results",
}


def test_the_exported_names():
    assert retro.__all__ == ["Option", "Program", "run"]
    assert set(hal.__all__) >= {
        *("Machine", "Registers", "Frame", "Key", "KeyDown", "KeyUp", "Mouse", "Quit", "Hangup"),
        *("Line", "LineError", "null_modem", "open_line"),
    }
    assert set(local.__all__) >= {
        *("Canvas", "CardArt", "Colour", "Controls", "PictureError", "TextScreen", "TRANSPARENT"),
        *("play", "sound", "sprite"),
    }
    assert {"Players", "Store", "StoreError"} <= set(storage.__all__)
    assert issubclass(hal.Hangup, hal.Quit)
    assert not issubclass(hal.Quit, Exception)
    assert issubclass(hal.LineError, OSError)


@pytest.mark.parametrize("function", SIGNATURES, ids=lambda function: function.__qualname__)
def test_each_signature_and_that_the_manual_names_it(function):
    parameters = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]

    assert str(inspect.Signature(bare)) == f"({SIGNATURES[function]})"
    assert re.search(rf"\b{function.__name__}\(", MANUAL)


@pytest.mark.parametrize("package", [hal, retro, testing, local, door, storage])
def test_dir_and_help_show_every_public_name(package):
    described = pydoc.render_doc(package, renderer=pydoc.plaintext)

    assert [it for it in package.__all__ if it not in vars(package) or it not in described] == []


def test_the_attributes():
    pc = hal.Machine()
    regs, frame = pc.interrupt(0x60), pc.frame()

    for name in "ax bx cx dx si di bp ds es ah al bh bl ch cl dh dl zero carry".split():  # noqa: SIM905
        assert getattr(regs, name) == 0
    assert (pc.now, frame.indices.shape, frame.palette.shape) == (0, (350, 640), (16, 3))
    assert [field.name for field in dataclasses.fields(Call)][:9] == [
        *("user", "alias", "minutes", "idle_seconds", "ansi", "graphics", "baud", "data", "seed"),
    ]
    assert dataclasses.replace(Call(user="Ann"), seed=1) == Call(user="Ann", seed=1)
    assert (Door(pc).call.name, Door(pc).minutes_left) == (None, None)
    assert [colour.name for colour in Colour] == [
        *("BLACK", "BLUE", "GREEN", "CYAN", "RED", "MAGENTA", "BROWN", "GREY", "DARK_GREY"),
        *(
            "LIGHT_BLUE",
            "LIGHT_GREEN",
            "LIGHT_CYAN",
            "LIGHT_RED",
            "LIGHT_MAGENTA",
            "YELLOW",
            "WHITE",
        ),
    ]


@pytest.mark.parametrize("command", FLAGS)
def test_the_flags(command):
    parser = parser_for(command)
    parser.usage = None

    assert set(re.findall(r"--[a-z-]+", parser.format_usage())) >= set(FLAGS[command].split())


def test_the_flags_of_a_library_program(capsys):
    with pytest.raises(SystemExit):
        retro.run(lambda pc: None, argv=["--help"])

    usage = capsys.readouterr().out.partition("\n\n")[0]
    assert set(re.findall(r"--[a-z-]+", usage)) == {*PLAY.split(), "--replay", "--headless"}
