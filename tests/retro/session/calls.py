"""A whole session on the virtual clock, with a model of a terminal at the far end."""

from unittest import mock

from games.kit.call import Call
from hal import Machine, Quit, null_modem
from hal.clock import VirtualClock
from hal.host import Host
from retro.session import session
from retro.session.connection import Connection
from tests.support.terminal_models import Model


class Caller(Model, Host):
    """`script` is a generator. It yields keys to type, each with a second's pause, or seconds."""

    def __init__(self, habits, script, delay=0):
        super().__init__(habits)
        self.near, self._far = null_modem()
        self.clock, self.pc, self.is_done = VirtualClock(), None, False
        self._script, self._next_at = script(self), 2 + delay
        self._delay, self._answers = delay, []

    def longest_sleep(self):
        return 0.05

    def take_output(self):
        if answer := self.feed(self._far.read(1 << 20)):
            self._answers.append((self.clock.now() + self._delay, answer))
        while self._answers and self._answers[0][0] <= self.clock.now():
            self._far.write(self._answers.pop(0)[1])

    def present(self):
        self.take_output()
        if self.is_done or self.clock.now() < self._next_at:
            return
        step = next(self._script, None)
        if step is None:
            self.is_done = True
            raise Quit
        if isinstance(step, str):
            self._far.write(step.encode("latin-1"))
        self._next_at = self.clock.now() + (1 if isinstance(step, str) else step)

    def new_machine(self, *arguments, **options):
        self.pc = Machine(*arguments, **options)
        self.pc.scheduler.attach(self)
        return self.pc

    def sees_the_frame(self):
        return self.shows(self.pc.frame(pointer=False).rgb())


def call(habits, program, script, folder, *, user="Ann", door=False, delay=0, **options):
    """Runs until the program or the script ends. A list of programs is run in turn."""
    caller, wrapper = Caller(habits, script, delay), options.pop("wrapper", None)
    known = options.pop("known", {})
    options.setdefault("charset", "cp437" if door else "auto")
    connection = Connection(caller.near, Call(user=user, data=folder), is_door=door, **options)
    clock = lambda day: caller.clock  # noqa: E731
    with (
        mock.patch.multiple(session, RealClock=clock, Machine=caller.new_machine),
        session.Session(connection) as running,
    ):
        *earlier, last = program if isinstance(program, list) else [program]
        for each in earlier:
            running.run(each)
        running.run(last, wrapper, **known)
    caller.feed(caller._far.read(1 << 20))
    return caller
