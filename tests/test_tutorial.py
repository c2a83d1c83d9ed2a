"""Every program in docs/program/README.md runs."""

import re

import pytest

import retro
from hal import Key, Machine, null_modem
from tests.support.programs import ROOT

PAGE = (ROOT / "docs/program/README.md").read_text("utf-8")
PROGRAMS = re.findall(r"```python\n(.*?)```", PAGE, re.S)


@pytest.mark.parametrize("source", [it for it in PROGRAMS if "def main" in it], ids=lambda it: "")
def test_it_shows_something_and_ends(source, monkeypatch):
    monkeypatch.setattr(retro, "run", lambda main: None)
    exec(source, names := {})
    near, far = null_modem()
    pc = Machine(near)
    pc.scheduler.call_at(1, lambda: (pc.post(Key.of("escape")), far.write(b"3" * 7)))
    pc.scheduler.call_at(60, lambda: pytest.fail("it does not end"))
    names.get("NIM", retro.Program(names["main"])).start(pc)

    assert b"3 matches" in far.read() if "NIM" in names else pc.frame().indices.any()
