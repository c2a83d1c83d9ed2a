"""`retro serve --web` on loopback: in Chromium with no graphics card, and with bare clients."""

import re
import select
import shutil
import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from tools.benchmark.figures import BenchmarkError, Figure
from tools.benchmark.processes import PATIENCE, RETRO, cpu_seconds, new_folder, python
from tools.benchmark.script import middle_of
from tools.browsers import Client, chromium

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Page

_OPENINGS, _CLICKS, _WAITING, _SECONDS = 5, 40, 50, 10
_DESKTOP = 1400, 900
_FULL_TABLE = "27 left"

# It notes each painting at the start of the display's next frame, by when it has been shown.
_WATCH = """
window.paintings = [];
const put = CanvasRenderingContext2D.prototype.putImageData;
CanvasRenderingContext2D.prototype.putImageData = function (image, ...rest) {
  put.call(this, image, ...rest);
  const dots = new Uint32Array(image.data.buffer), corner = [];
  for (let y = 0; y < 28; y++) corner.push(...dots.subarray(640 * y, 640 * y + 80));
  requestAnimationFrame(() => paintings.push([performance.now(), corner.join()]));
};
addEventListener("pointerup", event => window.clickedAt = event.timeStamp, true);
"""
_FIRST_WORDS = "paintings.find(([, corner]) => new Set(corner.split(',')).size > 1)?.[0]"
# The first card is selected, or no longer, when the corner above the pointer has changed.
_SINCE_THE_CLICK = """() => {
  const before = paintings.findLast(([at]) => at < clickedAt);
  return paintings.find(([at, corner]) => at > clickedAt && corner !== before[1])?.[0] - clickedAt;
}"""


def measure(scratch: Path) -> Iterator[Figure]:
    if not shutil.which("chromium"):
        raise BenchmarkError("it needs the program chromium")
    with _server(scratch) as (port, _), chromium() as browser:
        url = f"http://127.0.0.1:{port}/"
        openings = [_opening(browser, url) for _ in range(_OPENINGS + 1)][1:]
        yield Figure(
            "Web: from opening to the log-in", statistics.median(openings), "ms", most=1500
        )
        delays = sorted(_click_delays(browser, f"{url}?guest=mc"))
        yield Figure("Web: a click to changed pixels", statistics.median(delays), "ms", most=50)
        yield Figure("Web: the same, 9 times in 10", delays[len(delays) * 9 // 10], "ms")
        yield from _bytes_to_the_table(port)
    for where, query, words in (
        ("at the log-in", "", "Name:"),
        ("at a table", "?guest=mc", "left"),
    ):
        share = _share_while_waiting(scratch, query, words)
        yield Figure(f"Web: {_WAITING} callers waiting {where}", share, "% of a core", most=50)


@contextmanager
def _server(scratch: Path) -> Iterator[tuple[int, int]]:
    """Its port and its process."""
    options = "--web", 0, "--guests", "--max-callers", 2 * _WAITING, "--login-limit", 900
    more = "--idle", 0, "--seed", 1, "--data", new_folder(scratch)
    with python(scratch, *RETRO, "serve", *options, *more) as server:
        assert server.stdout
        if not (found := re.search(rb":(\d+)$", server.stdout.readline())):
            raise BenchmarkError("the server did not start")
        yield int(found[1]), server.pid
        server.terminate()
        server.wait()


def _opening(browser: "Browser", url: str) -> float:
    """With an empty cache."""
    with closing(browser.new_page(viewport={"width": _DESKTOP[0], "height": _DESKTOP[1]})) as page:
        page.add_init_script(_WATCH)
        page.goto(url)
        return _awaited(page, _FIRST_WORDS, 1000)


def _awaited(page: "Page", question: str, milliseconds: int) -> float:
    """It asks seldom, so as not to slow what it measures."""
    for _ in range(PATIENCE):
        page.wait_for_timeout(milliseconds)
        if (answer := page.evaluate(question) or 0) > 0:
            return float(answer)
    raise BenchmarkError("the canvas did not change")


def _click_delays(browser: "Browser", url: str) -> Iterator[float]:
    with closing(browser.new_page(viewport={"width": _DESKTOP[0], "height": _DESKTOP[1]})) as page:
        page.add_init_script(_WATCH)
        page.goto(url)
        page.wait_for_timeout(10_000)  # the title and the deal
        box, (x, y) = page.locator("canvas").bounding_box(), middle_of(0)
        assert box
        page.mouse.move(box["x"] + x * box["width"] / 640, box["y"] + y * box["height"] / 350)
        for click in range(_CLICKS):
            page.mouse.down()  # and up at once, as for a tap
            page.mouse.up()
            yield _awaited(page, _SINCE_THE_CLICK, 500 + click % 17)


def _bytes_to_the_table(port: int) -> Iterator[Figure]:
    """All that a guest's WebSocket carries, with every frame of the deal and its sound."""
    with closing(Client(port, "?guest=mc")) as client:
        client.until(lambda: client.canvas.frame.indices.any())
        _pump([client], 0.5)
        title = client.received
        client.expect(_FULL_TABLE)
        _pump([client], 0.5)
    yield Figure("Web: Monte Carlo's first table", (client.received - title) / 1000, "KB", most=20)
    yield Figure("Web: the handshake and the title picture before it", title / 1000, "KB")


def _share_while_waiting(scratch: Path, query: str, words: str) -> float:
    with _server(scratch) as (port, server), ExitStack() as cleanup:
        clients: list[Client] = []
        for _ in range(_WAITING):
            clients.append(cleanup.enter_context(closing(Client(port, query))))
            while not clients[-1].canvas.kept and not clients[-1].is_cut_off:
                _pump(clients, 0.05)
        _pump(clients, 10)
        children = Path(f"/proc/{server}/task/{server}/children").read_text().split()
        processes = [server, *map(int, children)]
        before, start = sum(map(cpu_seconds, processes)), time.monotonic()
        _pump(clients, _SECONDS)
        used, seconds = sum(map(cpu_seconds, processes)) - before, time.monotonic() - start
        if any(client.is_cut_off or words not in client.text for client in clients):
            raise BenchmarkError("a caller was not waiting")
        return 100 * used / seconds


def _pump(clients: list[Client], seconds: float) -> None:
    by_socket, deadline = {it.socket: it for it in clients}, time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        for ready in select.select(list(by_socket), (), (), left)[0]:
            by_socket[ready].pump()
