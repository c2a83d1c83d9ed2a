"""Runs command lines and batch files.

A shell is a DOS process like any other, but its work is a generator. It yields each program that
it wants run, and goes on when that has ended. Yielding None lets a little time pass.
"""

import re
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager, suppress

from hal.dos.calls.characters import Characters
from hal.dos.disk import names
from hal.dos.disk.drive import DIRECTORY, HIDDEN, SYSTEM, DosPath, text_of
from hal.dos.disk.open_files import READ_WRITE, MemoryFile, OpenFile
from hal.dos.errors import CannotRun, DosError, Error
from hal.dos.handles import STDERR, STDIN, STDOUT
from hal.dos.processes import BY_CTRL_C, LONGEST_TAIL, ExecRequest
from hal.dos.shell import parser
from hal.dos.shell.batch import Batch
from hal.dos.shell.copy import Copy
from hal.dos.shell.date_and_time import DateAndTime
from hal.dos.shell.file_commands import FileCommands
from hal.dos.shell.listing import Listing
from hal.dos.shell.parser import Complaint
from hal.dos.shell.settings import SettingCommands
from hal.dos.system import DosState
from hal.dos.terminals import CtrlC

Steps = Generator[ExecRequest | None, None, None]

EXTENSIONS = ("COM", "EXE", "BAT")
DEEPEST_CALL = 32

_BUILT_IN = re.compile(r"([A-Za-z]+)([.\\:].*)?", re.DOTALL)  # CD.., CD\ and ECHO. need no space
_REGIONS = re.compile(r"^(?:\s*/(?:L:[0-9,;]*|S))*", re.IGNORECASE)
_MESSAGES = {
    Error.INSUFFICIENT_MEMORY: "Program too big to fit in memory",
    Error.BAD_FORMAT: "Error in EXE file",
}


class _Exit(Exception):
    pass


class Shell:
    def __init__(self, system: DosState, characters: Characters, tell: Callable[[str], None]):
        self._system, self._drive, self._handles = system, system.drive, system.handles
        self._characters, self._say, self._tell = characters, characters.say, tell
        self._batches: list[Batch] = []
        self._depth = 0
        on_files = FileCommands(system, characters)
        self._listing = Listing(system, on_files, characters.say)
        self.settings = SettingCommands(system, characters)
        self.errorlevel = 0
        self._simple = on_files.commands | self.settings.commands
        self._simple |= DateAndTime(system, characters).commands
        self._simple |= {"COPY": Copy(system, on_files, characters.say), "DIR": self._list}
        self._simple |= {"GOTO": self._go_to, "SHIFT": self._shift, "EXIT": self._exit}
        self._compound: dict[str, Callable[[str], Steps]] = {
            "CALL": self._call,
            "FOR": self._for,
            "IF": self._if,
            **dict.fromkeys(("LH", "LOADHIGH"), self._load_high),
        }

    @property
    def is_in_batch(self) -> bool:
        return bool(self._batches)

    def as_command_com(self, tail: str) -> Steps:
        """/C runs one command. Without it, commands are read until EXIT."""
        found = re.search(r"/([CK])(.*)", tail, re.IGNORECASE | re.DOTALL)
        with suppress(_Exit):
            if found:
                with suppress(CtrlC):
                    yield from self._whole_line(found[2])
            while not found or found[1] in "Kk":
                self._batches.clear()
                try:
                    self._say(f"\r\n{self.settings.prompt()}", end="")
                    line = self._characters.read_line(LONGEST_TAIL).decode("cp437")
                    self._say("")
                    yield from self._whole_line(line)
                except CtrlC:
                    self._say("^C")
                source = self._handles.get(STDIN)
                if not source or not (source.has_input() or source.information & 1):
                    return

    def as_first_shell(self, path: DosPath, tail: str) -> Steps:
        """Run the user's program. A DosError from loading it is passed on."""
        with suppress(_Exit, CtrlC):
            yield from self._start(path, path[-1], tail)
            yield from self._run_batches(0)

    def _whole_line(self, line: str) -> Steps:
        yield None
        yield from self._line(line)
        yield from self._run_batches(0)

    def _run_batches(self, floor: int) -> Steps:
        while len(self._batches) > floor:
            batch = self._batches[-1]
            yield None
            self._characters.check_ctrl_c()
            try:
                line = batch.next_line()
            except DosError:
                line = None
                self._complain("Batch file missing")
            if line is None:
                self._batches.pop()
            elif parser.label_of(line) is None:
                line = parser.expand(line, batch.arguments, self.settings.variables).lstrip(" \t")
                if self.settings.echoes and line and not line.startswith("@"):
                    self._say(f"\r\n{self.settings.prompt()}{line}")
                yield from self._line(line.removeprefix("@"))

    def _line(self, line: str) -> Steps:
        try:
            commands, piped = parser.pipeline(line), None
            for place, command in enumerate(commands, 1):
                pipe = MemoryFile() if place < len(commands) else None
                with self._redirected(command, piped, pipe):
                    yield from self._command(command.text)
                piped = pipe
        except Complaint as complaint:
            self._complain(str(complaint))
        except DosError as error:
            self._complain(_MESSAGES.get(error.code, str(error).capitalize()))

    @contextmanager
    def _redirected(
        self, command: parser.Command, source: OpenFile | None, sink: OpenFile | None
    ) -> Iterator[None]:
        files, handles = self._system.files, self._handles

        def redirect(handle: int, file: OpenFile) -> None:
            before = handles.get(handle) or OpenFile()
            handles.hold(before)
            undo.callback(handles.release, before)
            handles.assign(handle, file)
            undo.callback(handles.assign, handle, before)

        with ExitStack() as undo:
            if source := files.open(self._drive.parse(command.input)) if command.input else source:
                source.position = 0
                redirect(STDIN, source)
            if sink := self._output(command) or sink:
                redirect(STDOUT, sink)
            try:
                yield
            except GeneratorExit:  # the whole run is over, and the handles are no longer ours
                undo.pop_all()
                raise

    def _output(self, command: parser.Command) -> OpenFile | None:
        if command.output is None:
            return None
        files = self._system.files
        try:
            path = self._drive.parse(command.output)
            if not (command.appends and self._drive.find(path)):
                return files.create(path)
            file = files.open(path, READ_WRITE)
        except DosError:
            raise Complaint("File creation error") from None
        with suppress(DosError):
            file.position = max(file.size - 1, 0)
            if file.read(1) == b"\x1a":  # the old end-of-file mark is written over
                file.position -= 1
        return file

    def _command(self, text: str) -> Steps:
        name, tail = parser.name_and_tail(text)
        found = _BUILT_IN.fullmatch(name)
        word, rest = (found[1].upper(), (found[2] or "") + tail) if found else ("", "")
        if self._depth > 2 * DEEPEST_CALL + 8:
            raise parser.BadSyntax
        is_program = found and found[2] and word != "ECHO" and self._find(name)
        self._depth += 1
        try:
            if word in self._simple and not is_program:
                self._simple[word](rest)
            elif word in self._compound and not is_program:
                yield from self._compound[word](rest)
            elif len(name) == 2 and name[1] == ":":
                if name[0] not in "Cc":
                    raise Complaint("Invalid drive specification")
            elif path := self._find(name):
                yield from self._start(path, name, tail)
            elif text.strip(parser.SEPARATORS):
                name = name or parser.first_word(text)[0]
                self._tell(f"found no command {name}; check the batch file, and --drive")
                raise Complaint("Bad command or file name")
        finally:
            self._depth -= 1

    def _find(self, name: str) -> DosPath | None:
        has_folder = "\\" in name or ":" in name
        search = "" if has_folder else self.settings.variables.get("PATH", "")
        for folder in ["", *filter(None, search.split(";"))] if name else []:
            with suppress(DosError):
                path = self._drive.parse(folder.rstrip("\\") + "\\" * bool(folder) + name)
                stem, _, given = "".join(path[-1:]).partition(".")
                for extension in (it for it in EXTENSIONS if given in ("", it)):
                    entry = self._drive.entry(candidate := (*path[:-1], f"{stem}.{extension}"))
                    if entry and not entry.attributes & DIRECTORY:
                        return candidate
        return None

    def _start(self, path: DosPath, name: str, tail: str) -> Steps:
        if path[-1].endswith(".BAT"):  # without CALL, it takes the place of the one that is running
            self._batches[-1:] = [Batch(self._system.files, path, [name, *parser.words(tail)])]
            return
        first, second, *_ = (it.encode("cp437") for it in [*parser.words(tail), "", ""])
        fcbs = names.fcb_for(first) + names.fcb_for(second)
        yield ExecRequest(path, self.settings.environment(), tail.encode("cp437"), fcbs)
        how, self.errorlevel = divmod(self._system.processes.last_exit, 256)
        if how == BY_CTRL_C:
            raise CtrlC

    def _load_high(self, tail: str) -> Steps:
        """There is no upper memory, so the regions that MemMaker names do not matter."""
        yield from self._command(_REGIONS.sub("", tail))

    def _call(self, tail: str) -> Steps:
        name, rest = parser.name_and_tail(tail)
        if not ((path := self._find(name)) and path[-1].endswith(".BAT")):
            yield from self._command(tail)
            return
        if (floor := len(self._batches)) >= DEEPEST_CALL:
            raise CannotRun(
                f"{text_of(path)} is called from {DEEPEST_CALL} batch files, one inside another; "
                "mend the CALL that never ends"
            )
        self._batches.append(Batch(self._system.files, path, [name, *parser.words(rest)]))
        yield from self._run_batches(floor)

    def _if(self, tail: str) -> Steps:
        condition = parser.condition(tail)
        holds = condition.are_equal
        if condition.errorlevel is not None:
            holds = self.errorlevel >= condition.errorlevel
        elif condition.file is not None:
            holds = bool(self._files_like(condition.file, HIDDEN | SYSTEM))
        if holds != condition.is_negated:
            yield from self._command(condition.command)

    def _files_like(self, text: str, attributes: int = 0) -> list[str]:
        try:
            pattern = self._drive.parse(text, wildcards=True)
            return [entry.name for entry in self._system.searches.all(pattern, attributes)]
        except DosError:
            return []

    def _for(self, tail: str) -> Steps:
        variable, items, command = parser.loop(tail)
        if parser.first_word(command)[0].upper() == "FOR":
            raise Complaint("FOR cannot be nested")
        batches = self._batches.copy()
        for item in items:
            folder = re.sub(r"[^\\:]*$", "", item)
            values = [folder + it for it in self._files_like(item)]
            for value in values if names.has_wildcards(item) else [item]:
                yield None
                try:
                    yield from self._command(
                        command.replace(variable, value)[: parser.LONGEST_LINE]
                    )
                except Complaint as complaint:
                    self._complain(str(complaint))
                if self._batches != batches:
                    return

    def _go_to(self, tail: str) -> None:
        if self._batches and not self._batches[-1].go_to(parser.first_word(tail)[0]):
            self._batches.pop()
            raise Complaint("Label not found")

    def _list(self, tail: str) -> None:
        self._listing.show(tail, self.settings.variables.get("DIRCMD", ""))

    def _shift(self, tail: str) -> None:
        for batch in self._batches[-1:]:
            del batch.arguments[:1]

    def _exit(self, tail: str) -> None:
        raise _Exit

    def _complain(self, text: str) -> None:
        self._characters.show(f"{text}\r\n".encode("cp437"), STDERR)
