"""Assemble the DOS programs into the package: python -m tools.dos.build

Each NAME.asm in this folder becomes retro/commands/dos_tools/files/NAME.COM. The built files are
committed, so that nobody needs nasm to install them, and a test holds them to their source.
"""

import sys
from pathlib import Path

from tools.dos.bootstrap_text import bootstrap_text
from tools.dosbox.launch import EmulatorError, assemble

SOURCE = Path(__file__).parent
PACKAGED = SOURCE.parents[1] / "retro/commands/dos_tools/files"


def build(folder: Path) -> list[Path]:
    """Assemble every program into the folder, and return the files."""
    built = []
    for source in sorted(SOURCE.glob("*.asm")):
        built.append(folder / f"{source.stem.upper()}.COM")
        assemble(source, built[-1], f"-I{SOURCE}/", "-Werror")
    built.append(folder / "bootstrap.txt")
    built[-1].write_bytes(bootstrap_text())
    return built


def main() -> int:
    try:
        for path in build(PACKAGED):
            print(f"{path.name}: {path.stat().st_size:,} bytes")
    except EmulatorError as error:
        print(f"tools.dos.build: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
