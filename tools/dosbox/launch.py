"""Assemble a DOS program, and start DOSBox on a folder with an EGA and one serial port."""

import os
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

PATIENCE = 60  # seconds

_SETTINGS = {
    "sdl": "output=surface autolock=false",
    "dosbox": "machine=ega memsize=1",
    "render": "scaler=none aspect=false",
    "mixer": "nosound=true",
    "midi": "mpu401=none mididevice=none",
    "sblaster": "sbtype=none oplmode=none",
    "speaker": "pcspeaker=false tandy=off disney=false",
    "joystick": "joysticktype=none",
    "serial": "serial1=dummy serial2=disabled",
    "ne2000": "ne2000=false",  # only DOSBox-X has this network card
}


class EmulatorError(Exception):
    """An emulator or the assembler is missing, or did not do its job."""


def installed(program: str) -> str:
    if path := shutil.which(program):
        return path
    raise EmulatorError(f"{program} is not installed; get it from your system's packages")


def assemble(source: Path, output: Path, *options: str) -> None:
    """A flat binary. `%include` also looks in the output's folder."""
    command = [installed("nasm"), "-f", "bin", f"-I{output.parent}/", *options]
    done = subprocess.run([*command, "-o", output, source], capture_output=True, text=True)
    if done.returncode:
        raise EmulatorError(f"nasm refused {source.name}: {done.stderr.splitlines()[0]}")


def configuration(folder: Path, commands: Sequence[str], cycles: str, core: str) -> str:
    sections = {name: settings.split() for name, settings in _SETTINGS.items()}
    sections["cpu"] = [f"core={core}", f"cycles={cycles}"]
    sections["autoexec"] = [f'mount c "{folder}"', "c:", *commands, "exit"]
    return "".join("\n".join([f"[{name}]", *lines, ""]) for name, lines in sections.items())


@contextmanager
def started(command: Sequence[str], **environment: str) -> Iterator["subprocess.Popen[bytes]"]:
    """A silent child process that is gone when the block ends."""
    with subprocess.Popen(
        [installed(command[0]), *command[1:]],
        env=os.environ | environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as child:
        try:
            yield child
        except subprocess.TimeoutExpired:
            raise EmulatorError(f"{command[0]} did not end; does the program wait?") from None
        finally:
            child.kill()


@contextmanager
def dosbox(
    folder: Path,
    *commands: str,
    display: str | None = None,
    cycles: str = "fixed 100000",
    core: str = "normal",
    overrides: str = "",
    program: str = "dosbox",
) -> Iterator["subprocess.Popen[bytes]"]:
    """DOSBox runs the commands with `folder` as C:, then ends. It shows only on an X `display`.

    `overrides` is more text for its configuration file.
    """
    settings = folder / "dosbox.conf"
    settings.write_text(configuration(folder, commands, cycles, core) + overrides)
    video = {"SDL_VIDEODRIVER": "dummy"}
    if display:
        video = {"SDL_VIDEODRIVER": "x11", "DISPLAY": display, "SDL_VIDEO_WINDOW_POS": "0,0"}
    command = [program, "-conf", str(settings)]
    with started(command, HOME=str(folder), SDL_AUDIODRIVER="dummy", **video) as child:
        yield child
