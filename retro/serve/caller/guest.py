"""A guest plays in a data folder of their own, which goes when the call ends."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from games.kit.paths import in_any_case
from retro.door.log import write_log
from retro.programs.invocation import Invocation


@contextmanager
def guests_folder(data: Path, games: Sequence[Invocation]) -> Iterator[Path]:
    """It gets the games' plain files, such as the sysop's art. Their logs are passed back."""
    with TemporaryDirectory(prefix="retro-guest-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        for file in (it for game in games for it in game.program.files if isinstance(it, str)):
            with suppress(OSError):
                shutil.copyfile(in_any_case(data / file), folder / file)
        try:
            yield folder
        finally:
            for log in {game.log_file for game in games}:
                with suppress(OSError):
                    lines = (folder / log).read_text("utf-8", "replace")
                    write_log(data / log, "in a guest's call:", lines)
