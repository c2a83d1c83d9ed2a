"""The page, in a real browser."""

import base64
import io
import os
import re
import signal
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from games.montecarlo.rules import Game
from games.montecarlo.solver import solve
from hal import Frame, Key, KeyDown, KeyUp, Machine, Mouse
from hal.hosts.monitors import MONITORS
from hal.hosts.scaler import enlarged
from hal.sound.cone import Cone
from retro.serve.web.sound import CONE, Sound
from retro.testing.reading import text_in_picture
from tests.hal.dos.running import build
from tests.retro.serve.callers import PASSWORD, enrol, serving
from tests.support.programs import environment, eventually, need
from tools.benchmark.script import middle_of
from tools.browsers import PATIENCE, chromium

pytestmark = pytest.mark.posix("Chromium")

DEAL = 1
DESKTOP = {"viewport": {"width": 1000, "height": 740}}
PHONE = {"viewport": {"width": 390, "height": 664}, "is_mobile": True, "has_touch": True}
LIST = """version = 1
[[program]]
title = "Parrot"
run = "dos/parrot.com"
door = true
[[program]]
title = "Stripes"
run = "dos/stripes.com"
"""
# A door: through the FOSSIL it greets, and then repeats each key in capitals, up to an Esc.
PARROT = """
mov ah, 4
xor dx, dx
int 14h
mov si, hello
greet: lodsb
mov ah, 1
int 14h
cmp si, done
jb greet
again: mov ah, 2
int 14h
cmp al, 27
je leave_
and al, 0DFh
mov ah, 1
int 14h
jmp again
leave_: DOS 4C00h
hello: db "Say something: "
done:
"""
# Mode 0Dh, with a blue border, a pattern and the pointer; a tone of 1,000 Hz sounds until Esc.
STRIPES = """
mov ax, 0Dh
int 10h
mov ax, 1001h
mov bh, 1
int 10h
mov ax, 0A000h
mov es, ax
xor di, di
mov dx, 3C4h
fill: mov ax, di
mov ah, al
mov al, 2
out dx, ax
mov ax, di
mov cl, 3
shr ax, cl
stosb
cmp di, 8000
jb fill
mov ax, 1
int 33h
mov al, 0B6h
out 43h, al
mov ax, 1193
out 42h, al
mov al, ah
out 42h, al
mov al, 3
out 61h, al
again: mov ah, 10h
int 16h
cmp al, 27
jne again
DOS 4C00h
"""
# Whatever the page plays also goes to an analyser.
EAVESDROP = """
const connect = AudioNode.prototype.connect;
AudioNode.prototype.connect = function (to) {
  if (to instanceof AudioDestinationNode) {
    connect.call(this, window.ear = new AnalyserNode(this.context, { fftSize: 4096 }));
  }
  return connect.call(this, to);
};
window.hear = () => {
  const samples = new Float32Array(4096);
  window.ear?.getFloatTimeDomainData(samples);
  return [[...samples], window.ear?.context.sampleRate ?? 48000];
};
"""
PLAY_OFFLINE = """async ([pieces, cone, rate]) => {
  const card = new OfflineAudioContext(1, rate, rate);
  Object.defineProperty(card, "state", { value: "running" });
  window.AudioContext = function () { return card; };
  const speaker = Object.assign(new (await import("./speaker.js")).Speaker(), { cone });
  speaker.wake();
  pieces.forEach(piece => speaker.take(Uint8Array.from(piece).buffer));
  return [...(await card.startRendering()).getChannelData(0)];
}"""


class Tab:
    def __init__(self, page, spy):
        self.page, self._spy, self.faults = page, spy, []
        page.set_default_timeout(1000 * PATIENCE)
        page.on("pageerror", self.faults.append)
        page.on("console", lambda said: said.type == "error" and self.faults.append(said.text))

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (value := condition()):
            assert time.monotonic() < deadline, f"stuck, with {self.faults}, at:\n{self.text}"
            self.page.wait_for_timeout(100)
        return value

    def expect(self, words, then=""):
        self.until(lambda: words in self.text)
        self.page.keyboard.type(then)

    @property
    def pixels(self):
        url = self.page.evaluate("document.querySelector('canvas').toDataURL()")
        return _rgb(io.BytesIO(base64.b64decode(url.partition(",")[2])))

    @property
    def frame(self):
        pixels = self.pixels
        _, first, indices = np.unique(pixels @ [65536, 256, 1], True, True)
        palette = np.resize(pixels.reshape(-1, 3)[first], (16, 3))
        return Frame(indices.reshape(pixels.shape[:2]).astype(np.uint8), palette)

    @property
    def text(self):
        return text_in_picture(self.frame)

    def shows_the_frame(self):
        (wanted := self._spy / "wanted").touch()
        eventually(lambda: not wanted.exists())
        return np.array_equal(_rgb(self._spy / "frame.png"), self.pixels)

    def is_given(self, *events):
        """Wait until the machine has had these, one after another. It may repeat a held key."""
        wanted, path = "".join(f"{event!r}\n" for event in events), self._spy / "input"
        self.until(lambda: wanted in re.sub(r"(?m)^(b.*|.*repeat=True.)\n", "", path.read_text()))

    def point(self, x, y, size=(640, 350)):
        box = self.page.locator("canvas").bounding_box()
        across, down = box["width"] / size[0], box["height"] / size[1]
        return box["x"] + (x + 0.5) * across, box["y"] + (y + 0.5) * down

    def log_in_and_choose(self, name, title):
        self.expect("Name:", f"{name}\n")
        self.expect("Password:", f"{PASSWORD}\n")
        self.choose(title)

    def choose(self, title):
        self.expect("Stripes", title[0].lower())  # the last entry of the menu


def _rgb(file):
    with Image.open(file) as image:
        return np.asarray(image.convert("RGB"))


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    need("chromium", "nasm")
    data, spy = tmp_path_factory.mktemp("data"), tmp_path_factory.mktemp("spy")
    (data / "dos").mkdir()
    build(data / "dos" / "PARROT.COM", PARROT)
    build(data / "dos" / "STRIPES.COM", STRIPES)
    (data / "DOS.TOML").write_text(LIST)
    enrol(data, "Ann", "Bob")
    env = environment(SPY=str(spy))
    env["PYTHONPATH"] += os.pathsep + str(Path(__file__).with_name("spy"))
    options = "--web", 0, "--guests", "--deal", DEAL, "--board", '<b>Tom & "Jo\'s"</b> $x'
    with serving(data, *options, env=env) as server, chromium() as browser:
        yield server, browser, spy


@pytest.fixture
def visit(board):
    server, browser, spy = board
    tabs = []

    def visit(device=DESKTOP, script=""):
        (spy / "input").write_text("")
        context = browser.new_context(**device, permissions=["clipboard-read", "clipboard-write"])
        tabs.append(tab := Tab(context.new_page(), spy))
        tab.page.add_init_script(script)
        tab.page.goto(f"http://127.0.0.1:{server.port_of('http')}/")
        return tab

    yield visit
    for tab in tabs:
        tab.page.context.close()
    eventually(lambda: not server.nodes())
    assert not [fault for tab in tabs for fault in tab.faults]


def winning_clicks():
    moves = solve(Game.start(DEAL).table, 100_000).moves
    return [middle_of(target) for move in moves for target in move or ["deal"]]


def test_a_caller_logs_in_wins_monte_carlo_plays_a_coup_and_enters_a_dos_door(visit):
    tab = visit()
    page = tab.page
    tab.log_in_and_choose("Ann", "Monte Carlo")
    assert page.title() == '<b>Tom & "Jo\'s"</b> $x' and page.locator("canvas").count() == 1
    box = page.locator("canvas").bounding_box()
    assert box["width"] / box["height"] == pytest.approx(4 / 3, abs=0.002)

    tab.expect("27 left")
    tab.until(tab.shows_the_frame)
    for x, y in winning_clicks():
        page.mouse.click(*tab.point(x, y))
    tab.expect("You Win!")
    tab.until(tab.shows_the_frame)
    page.keyboard.press("q")

    tab.choose("Red Or Black")
    tab.expect("any key", " p100\nr")
    tab.expect("Turns 4", "q")

    tab.choose("Parrot")
    tab.expect("Say something:", "polly")
    tab.expect("Say something: POLLY")
    tab.until(tab.shows_the_frame)
    page.keyboard.press("Escape")
    tab.expect("Stripes", "q")
    tab.until(lambda: page.get_by_role("alert").inner_text() == "Goodbye.")


def test_an_ega_program_gets_its_pixels_pointer_buttons_and_speaker(visit):
    tab = visit(script=EAVESDROP)
    page = tab.page
    tab.log_in_and_choose("Bob", "Stripes")
    tab.until(lambda: tab.pixels.shape == (200, 320, 3))

    page.mouse.move(*tab.point(317, 3, (320, 200)))
    for button in "left", "right", "middle":
        page.mouse.down(button=button)
    for button in "left", "right", "middle":
        page.mouse.up(button=button)
    tab.is_given(*(Mouse(317, 3, buttons) for buttons in (1, 3, 7, 6, 4, 0)))
    tab.until(tab.shows_the_frame)
    assert "rgb(0, 0, 170)" in page.locator("#tube").evaluate("it => it.style.boxShadow")

    def pitch():
        samples, rate = page.evaluate("hear()")
        return np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples) * (max(samples) > 0.05)

    tab.until(lambda: abs(pitch() - 1000) < 12)
    page.get_by_role("button", name="Mute").click()
    tab.until(lambda: not pitch())


def test_the_speaker_sounds_as_the_windows_does(visit):
    pc, rate = Machine(), 48_000
    sound = Sound(pc.speaker)
    pc.play([(440, 0.1), (0, 0.05), (1500, 0.1), (90, 0.1)])
    pieces = [list(piece) for _ in range(40) if pc.wait(0.01) and (piece := sound.update())]

    heard = visit().page.evaluate(PLAY_OFFLINE, [pieces, CONE, rate])

    heard, wanted = (
        np.abs(np.fft.rfft(it, rate)) for it in (heard, Cone(rate).play(pc.sound(0.4, rate)))
    )
    assert np.corrcoef(heard, wanted)[0, 1] > 0.99
    assert np.linalg.norm(heard) / np.linalg.norm(wanted) == pytest.approx(0.27, rel=0.05)


def test_keys_go_down_and_up_in_any_layout_and_text_is_pasted(visit):
    tab = visit()
    page, keys = tab.page, tab.page.keyboard
    tools = page.context.new_cdp_session(page)
    tab.expect("Name:")

    keys.press("Shift+KeyZ")
    tab.is_given(KeyDown(0x2A, 0), KeyDown(0x2C, 0x2C5A), KeyUp(0x2C), KeyUp(0x2A))
    for kind in "keyDown", "keyUp":  # as on a German keyboard
        tools.send("Input.dispatchKeyEvent", {"type": kind, "code": "Semicolon", "key": "ö"})
    tab.is_given(KeyDown(0x27, 0x94), KeyUp(0x27))
    tools.send("Input.imeSetComposition", {"text": "´", "selectionStart": 1, "selectionEnd": 1})
    keys.insert_text("é")
    page.evaluate("navigator.clipboard.writeText(' O’Neil')")
    keys.press("Control+v")
    tab.expect("Name: Zöé O'Neil")

    keys.down("ArrowLeft")
    keys.press("Control+Alt+Enter")  # to the page's buttons, which lets go of every key
    tab.is_given(KeyUp(0xE04B))
    for name in "Tab", "Tab", "ArrowDown", "Escape", "x":
        keys.press(name)
    assert page.get_by_label("Monitor").input_value() == "amber"
    tab.is_given(KeyDown(0x2D, 0x2D78))


def test_each_monitor_looks_like_the_windows_and_leaves_the_canvas_alone(visit):
    tab = visit()
    page = tab.page
    page.get_by_role("button", name="Monte Carlo").click()
    tab.expect("27 left")

    for name, look in MONITORS.items():
        page.get_by_label("Monitor").select_option(name)
        seen = _rgb(io.BytesIO(page.locator("#tube").screenshot())).astype(float)
        windows = enlarged(tab.frame, seen.shape[1::-1], look).astype(float)
        assert np.abs(seen - windows).mean() < 16, name
        if look.glow:
            assert seen[0::2].mean() > 1.1 * seen[1::2].mean(), name
    tab.until(tab.shows_the_frame)


def test_on_a_phone_a_guest_taps_and_gets_the_game_back_after_a_dropped_call(visit, board):
    tab = visit(PHONE)
    page, field = tab.page, tab.page.locator("textarea")
    tab.expect("Name:")
    tab.until(lambda: field.get_attribute("inputmode") == "text")
    page.keyboard.insert_text("Cleo")
    tab.is_given(*map(Key.of, "Cleo"))

    page.get_by_role("button", name="Monte Carlo").tap()
    tab.expect("27 left")
    tab.until(lambda: field.get_attribute("inputmode") == "none")
    for x, y in winning_clicks()[:13]:  # six pairs, and Deal
        page.touchscreen.tap(*tab.point(x + 1, y))
    tab.expect("15 left")

    tools, (x, y) = page.context.new_cdp_session(page), tab.point(20, 30)

    def touch(kind, *places):
        points = [{"x": x, "y": y} for x, y in places]
        tools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch("touchStart", (x, y))
    tab.is_given(Mouse(20, 30, 2), Mouse(20, 30, 0))  # held until it counts as the right button
    touch("touchEnd")

    for node in board[0].nodes():
        os.kill(node, signal.SIGKILL)
    tab.until(lambda: page.get_by_role("alert").inner_text() == "The connection has dropped.")
    page.get_by_role("button", name="Call again").tap()
    tab.until(lambda: board[0].nodes() and page.locator("#notice").is_hidden())
    tab.until(tab.shows_the_frame)
    tab.expect("15 left")
