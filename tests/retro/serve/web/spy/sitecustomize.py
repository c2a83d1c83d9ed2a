"""On the server's path, it shows a test what a caller's machine has: its frame, and its input."""

import os
import sys
from pathlib import Path

if "--multiprocessing-fork" in sys.orig_argv:
    from hal.host import Host
    from retro.serve.web.browser import Browser

    FOLDER = Path(os.environ["SPY"])

    class Spy(Host):
        def __init__(self, pc):
            self.pc = pc

        def note_input(self, given):
            with (FOLDER / "input").open("a") as file:
                print(repr(given), file=file)

        def present(self):
            if (FOLDER / "wanted").exists():
                self.pc.frame().save(FOLDER / "frame.png")
                (FOLDER / "wanted").unlink()

    def attach(browser, pc, attach=Browser.attach):
        attach(browser, pc)
        pc.scheduler.attach(Spy(pc))

    Browser.attach = attach
