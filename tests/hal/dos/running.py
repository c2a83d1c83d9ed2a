"""Builds test programs, and runs them in this process on a virtual clock."""

from pathlib import Path
from typing import NamedTuple

from hal import Key, Machine
from hal.dos.boot import Dos
from hal.host import Watcher
from tests.support.programs import need
from tools.dosbox.launch import assemble

PROGRAMS = Path(__file__).with_name("programs")


class Run(NamedTuple):
    status: int
    output: str
    log: list[str]
    pc: Machine


def build(target, code=None):
    """From the source of that name, or from `code`, which may use the macros of common.inc."""
    need("nasm")
    source = PROGRAMS / f"{target.stem.lower()}.asm"
    if code is not None:
        source = target.with_name(f"{target.stem}.src")
        source.write_text(f'%include "common.inc"\n{code}\nDOS 4C00h\n')
    assemble(source, target, f"-I{PROGRAMS}/")
    if code is not None:
        source.unlink()
    return target


def run(program, *arguments, drive=None, keys=(), seconds=120, pc=None, **options):
    pc, output, log = pc or Machine(), bytearray(), []

    def check():
        assert pc.now < seconds, f"it has not ended, and has said {bytes(output)}"

    pc.scheduler.attach(Watcher(check))
    pc.post(*map(Key.of, keys))
    dos = Dos(pc, drive or program.parent, log=log.append, copy=output.extend, **options)
    status = dos.run(program, arguments)
    return Run(status, output.decode("cp437").replace("\r\n", "\n"), log, pc)


def run_code(folder, code, **options):
    return run(build(folder / "TEST.COM", code), **options)


def run_batch(folder, text, *arguments, **options):
    (folder / "TEST.BAT").write_bytes(f"@echo off\n{text}".replace("\n", "\r\n").encode("cp437"))
    return run(folder / "TEST.BAT", *arguments, **options)
