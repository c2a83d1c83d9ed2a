"""Write the programs for a real DOS PC at the far end of a cable, with their README.TXT.

If the PC has only a serial port, type MODE COM1:2400,N,8,1 and CTTY COM1 there, and use --send.
"""

import argparse
from importlib.resources import files
from pathlib import Path

from hal import Machine, open_line
from retro.commands.dos_tools.bootstrap import DosPrompt
from retro.failure import Failure
from retro.programs.values import whole_number

_PACKAGED = files(__name__) / "files"
_OUR_README = b"retro-hal"  # how ours begins
_SAFE_BAUD = 2400  # DOS reads its console by polling, and an XT keeps up with no more


def configure(parser: argparse.ArgumentParser) -> None:
    way = parser.add_mutually_exclusive_group(required=True)
    way.add_argument("folder", metavar="DIR", type=Path, nargs="?", help="it is made if need be")
    way.add_argument("--send", metavar="LINE", help="put the programs on the PC at this port")
    parser.add_argument(
        "--baud",
        metavar="N",
        type=whole_number(110, 19200, "a speed that MODE can set"),
        default=_SAFE_BAUD,
        help=f"for --send: the speed that MODE was given (default: {_SAFE_BAUD})",
    )


def run(args: argparse.Namespace) -> int:
    programs = {
        file.name: file.read_bytes()
        for file in sorted(_PACKAGED.iterdir(), key=lambda file: file.name)
        if file.name.endswith(".COM")
    }
    if args.send is None:
        _write(args.folder, programs)
    else:
        _send(args.send, args.baud, programs)
    return 0


def _write(folder: Path, programs: dict[str, bytes]) -> None:
    readme = folder / "README.TXT"
    text = b"\r\n".join([*(_PACKAGED / readme.name).read_bytes().splitlines(), b""])
    contents = {**programs, readme.name: text}
    try:
        if readme.is_file() and not readme.read_bytes().startswith(_OUR_README):
            raise Failure(f"{readme} is not ours, and would be lost; name another folder")
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in contents.items():
            (folder / name).write_bytes(content)
    except OSError as error:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        where = error.filename or folder
        raise Failure(f"cannot write {where}: {cause}; name another folder") from None
    for name, content in contents.items():
        print(f"{folder / name}  {len(content):,} bytes")


def _send(name: str, baud: int, programs: dict[str, bytes]) -> None:
    with open_line(name, baud, framing="8N1") as line:
        prompt = DosPrompt(Machine(line))
        for sending in prompt.install((_PACKAGED / "bootstrap.txt").read_bytes(), programs):
            seconds = 2 * len(programs[sending]) * line.byte_time
            print(f"Sending {sending}, which takes about {seconds:.0f} s", flush=True)
    print("Done. The PC has its own keyboard again; type RTERM there.")
