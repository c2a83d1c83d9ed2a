"""A program's own part of a traceback, which is what its author needs. It loads on a failure."""

import traceback

from retro.programs.invocation import Invocation


def programs_traceback(error: BaseException) -> str | None:
    """The traceback from the program's `main` down, or None if no program raised the error."""
    link = error.__traceback__
    while link and link.tb_frame.f_code is not Invocation.start.__code__:
        link = link.tb_next
    return "".join(traceback.format_exception(type(error), error, link.tb_next)) if link else None


def any_traceback(error: BaseException) -> str:
    return programs_traceback(error) or "".join(traceback.format_exception(error))


def import_traceback(error: BaseException) -> tuple[str, str]:
    """Words that say where a module failed to load, and the traceback. Either may be empty."""
    below_us = traceback.extract_tb(error.__traceback__)[1:]
    frames = [frame for frame in below_us if "importlib" not in frame.filename]
    place = f" in {frames[-1].filename} line {frames[-1].lineno}" if frames else ""
    if not (frames or isinstance(error, SyntaxError)):
        return "", ""
    lines = ["Traceback (most recent call last):\n", *traceback.format_list(frames)]
    return place, "".join([*lines, *traceback.format_exception_only(error)])
