"""Write the programs for a real DOS PC at the far end of a cable, with their README.TXT."""

import argparse
from importlib.resources import files
from pathlib import Path

from retro.failure import Failure

_OUR_README = b"retro-hal"  # how ours begins


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="it is made if need be")


def run(args: argparse.Namespace) -> int:
    folder: Path = args.folder
    contents = {file.name: file.read_bytes() for file in (files("retro") / "dos_tools").iterdir()}
    contents["README.TXT"] = b"\r\n".join([*contents["README.TXT"].splitlines(), b""])
    try:
        readme = folder / "README.TXT"
        if readme.is_file() and not readme.read_bytes().startswith(_OUR_README):
            raise Failure(f"{readme} is someone else's, and would be lost; name another folder")
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in sorted(contents.items()):
            (folder / name).write_bytes(content)
            print(f"{folder / name}  {len(content):,} bytes")
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise Failure(f"cannot write {error.filename}: {cause}; name another folder") from None
    return 0
