"""A whole session on the virtual clock, with a model of a terminal at the far end."""

from dataclasses import replace

from games.kit.call import Call
from hal import Quit, null_modem
from hal.clock import VirtualClock
from hal.host import Host
from retro.programs.invocation import Invocation
from retro.session.connection import Connection
from retro.session.session import Session
from retro.session.settings import SessionSettings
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

    def attach(self, pc):
        self.pc = pc
        pc.scheduler.attach(self)

    def sees_the_frame(self):
        return self.shows(self.pc.frame(pointer=False).rgb())


def call(habits, game, script, folder, *, user="Ann", door=False, delay=0, **options):
    """Runs until the game or the script ends."""
    caller, charset = Caller(habits, script, delay), "cp437" if door else "auto"
    visit = Call(user=user, data=folder, minutes=options.get("minutes"))
    charset = options.get("charset", charset)
    connection = Connection(caller.near, visit, caller.clock, charset, caller.attach, is_door=door)
    with Session(connection, SessionSettings(screen=options.get("screen", "auto"))) as session:
        if "log_in" in options:
            visit = replace(visit, user=session.log_in(options["log_in"]))
            session.connection = replace(connection, call=visit)
        game = game if isinstance(game, Invocation) else Invocation(game)
        session.play(game, options.get("journal"), options.get("in_menu", False))
    caller.feed(caller._far.read(1 << 20))
    return caller
