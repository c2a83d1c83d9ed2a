"""Copy the example programs into a folder, to read, run and change."""

import argparse
from pathlib import Path

from retro.failure import Failure

EXAMPLES = Path(__file__).parent.parent / "examples"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        metavar="DIR",
        type=Path,
        nargs="?",
        default=Path("examples"),
        help="where they go (default: examples)",
    )


def run(args: argparse.Namespace) -> int:
    folder: Path = args.folder.expanduser()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for example in sorted(EXAMPLES.glob("*.py")):
            print(f"{folder / example.name}{_copy(example, folder / example.name)}")
    except OSError as error:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise Failure(f"cannot write to {folder}: {cause}; name another folder") from None
    print(f"Try: python {folder / 'golf.py'}")
    return 0


def _copy(example: Path, copy: Path) -> str:
    """A file that is there may hold the user's work, so it is kept. Returns a remark, if any."""
    content = example.read_bytes()
    if copy.exists():
        return "" if copy.read_bytes() == content else " is there and differs, so it was kept"
    copy.write_bytes(content)
    return ""
