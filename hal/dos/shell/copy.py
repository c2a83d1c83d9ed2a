"""COPY, with its plus signs, and its switches /A and /B for text and binary files."""

import re
from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

from hal.dos.disk import names
from hal.dos.disk.drive import DosPath
from hal.dos.disk.open_files import READ_WRITE, DiskFile, OpenFile
from hal.dos.shell.file_commands import END_MARK, FileCommands
from hal.dos.shell.parser import SEPARATORS, Complaint
from hal.dos.system import DosState

_TOKEN = re.compile(rf"\+[ \t]*,[ \t]*,|\+|/?[^{SEPARATORS}+/]+")
_AS_TEXT = {"/A": True, "/B": False}


class _Name(NamedTuple):
    text: str
    as_text: bool | None  # None until /A or /B says which


class _File(NamedTuple):
    path: DosPath
    as_text: bool  # a source ends at its first Ctrl-Z, and the target gets one


class Copy:
    def __init__(self, system: DosState, on_files: FileCommands, say: Callable[[str], None]):
        self._drive, self._files, self._on_files = system.drive, system.files, on_files
        self._say = say

    def __call__(self, tail: str) -> None:
        (first, *others), target, has_plus = _parse(tail)
        on_files = self._on_files
        found, pattern = on_files.some(first.text), on_files.pattern(target.text)
        is_one_target = not names.has_wildcards(pattern[-1])
        joins = has_plus or (is_one_target and len(found) > 1)

        def file(path: DosPath, name: _Name) -> _File:
            by_default = joins and "/B" not in names.upper(tail)
            return _File(path, by_default if name.as_text is None else name.as_text)

        # COPY *.LST+*.REF *.PRN makes one file for each .LST, and COPY *.LST ALL one for all.
        groups = [found] if is_one_target else [[path] for path in found]
        for group in groups:
            sources = [file(path, first) for path in group]
            for name in others:
                wanted = on_files.pattern(name.text)
                if names.has_wildcards(first.text) and not is_one_target:
                    wanted = on_files.renamed(group[0], wanted)
                sources += [file(path, name) for path in on_files.matching(wanted)]
            self._join(sources, file(on_files.renamed(group[0], pattern), target), joins)
        self._say(f"{len(groups):9} file(s) copied")

    def _join(self, sources: list[_File], target: _File, joins: bool) -> None:
        others = [it for it in sources if not self._drive.is_same(it.path, target.path)]
        appends = sources[0] not in others
        if appends and not joins:
            raise Complaint("File cannot be copied onto itself\r\n        0 file(s) copied")
        self._files.open(sources[0].path).close()  # the target is spared if that cannot be read
        files = self._files
        opened = files.open(target.path, READ_WRITE) if appends else files.create(target.path)
        with closing(opened) as output:
            if appends:
                output.position = sum(map(len, self._on_files.chunks(output, sources[0].as_text)))
            time = None
            for source in others:
                with closing(files.open(source.path)) as file:
                    for chunk in filter(None, self._on_files.chunks(file, source.as_text)):
                        _write(output, chunk)
                    if isinstance(file, DiskFile) and not (joins or source.as_text):
                        time = file.time
            if isinstance(output, DiskFile):
                if target.as_text and output.position:
                    _write(output, END_MARK)
                output.write(b"")  # it ends here, and is dated now even if nothing was added
                if time and not target.as_text:
                    output.time = time


def _write(output: OpenFile, data: bytes) -> None:
    if output.write(data) < len(data) and not output.is_device:
        raise Complaint("Insufficient disk space")


def _parse(tail: str) -> tuple[list[_Name], _Name, bool]:
    """The sources, the target, and whether there was a plus.

    /A and /B hold for the name before them and for all that follow.
    """
    arguments: list[list[_Name]] = []
    as_text, follows_plus = None, False
    for token in _TOKEN.findall(tail):
        if token[0] == "/":
            as_text = _AS_TEXT.get(names.upper(token), as_text)
            if arguments:
                arguments[-1][-1] = arguments[-1][-1]._replace(as_text=as_text)
        elif token[0] == "+":
            follows_plus = token == "+" and bool(arguments)
        elif follows_plus:
            arguments[-1].append(_Name(token, as_text))
            follows_plus = False
        else:
            arguments.append([_Name(token, as_text)])
    if not 1 <= len(arguments) <= 2:
        raise Complaint("Too many parameters" if arguments else "Required parameter missing")
    return arguments[0], arguments[1][0] if arguments[1:] else _Name(".", as_text), "+" in tail
