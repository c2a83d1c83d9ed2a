"""Build the DOS cases into the package: python -m tools.dos_cases.build

Each NAME.asm and NAME.bat here is a case, whose comments give its device and its authority.
The result is committed, so that nobody needs nasm to run them, and a test holds it to its source.
"""

import json
import re
import sys
import tempfile
from pathlib import Path

from hal.conformance.dos_cases import INSTALLED, VERSION
from tools.dosbox.launch import EmulatorError, assemble

SOURCE = Path(__file__).parent


def built() -> str:
    sources = sorted([*SOURCE.glob("*.asm"), *SOURCE.glob("*.bat")], key=lambda it: it.stem)
    return "".join(json.dumps(_case(source)) + "\n" for source in sources)


def _case(source: Path) -> dict[str, object]:
    text = source.read_text("utf-8")
    facts = dict(re.findall(r"^(?:;|::) (Device|Authority): (.+)", text, re.MULTILINE))
    if source.suffix == ".bat":
        file, content = "T.BAT", text.replace("\n", "\r\n").encode()
    else:
        with tempfile.TemporaryDirectory() as folder:
            assemble(source, output := Path(folder, "T.COM"), f"-I{SOURCE}/")
            file, content = output.name, output.read_bytes()
    return {
        "version": VERSION,
        "name": f"dos/{source.stem}",
        "device": facts["Device"],
        "oracle": [facts["Authority"]],
        "file": file,
        "content": content.hex(),
    }


def main() -> int:
    try:
        INSTALLED.write_text(built(), newline="\n")
    except EmulatorError as error:
        print(f"tools.dos_cases.build: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
