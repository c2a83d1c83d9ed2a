"""The host's two ways to turn pictures into bytes, and which one a terminal gets."""

from hal.clock import Clock
from hal.lines.line import LineError
from hal.screens.tiles import Ability, ProtocolError
from hal.screens.tiles.packets import Greeting
from hal.screens.tiles.pictures import CACHE_TILES, MOST_MODELLED, Encoder, Picture
from hal.screens.tiles.recall import Asker
from hal.screens.tiles.simple.encoder import FEWEST_SLOTS, SimpleEncoder

MODELLED_A_SECOND = 1500  # tiles


class Coding:
    is_streamed = False  # whether the terminal draws a picture while it arrives

    @property
    def stretch(self) -> int:
        """How many of the terminal's pixels across stand for one of the picture's."""
        return 1

    @property
    def awaits_answer(self) -> bool:
        return False

    def update(self, picture: Picture) -> bytes:
        """What to send on the picture channel, or nothing if the terminal has this picture."""
        raise NotImplementedError

    def take_answer(self, found: int) -> bytes:
        """Take a RECALLED message, and return the update that waited for it."""
        raise ProtocolError("it answered a question that was not asked")


class SimpleCoding(Coding):
    is_streamed = True

    def __init__(self, slots: int) -> None:
        self._encoder = SimpleEncoder(slots)

    @property
    def stretch(self) -> int:
        return self._encoder.stretch

    def update(self, picture: Picture) -> bytes:
        return self._encoder.encode(picture)


class ModelledCoding(Coding):
    def __init__(self, clock: Clock, recalls: bool) -> None:
        self._clock, self._encoder = clock, Encoder()
        self._asker, self._recalls = Asker(self._encoder), recalls
        self._modelling_until = float("-inf")

    @property
    def awaits_answer(self) -> bool:
        return self._asker.picture is not None

    def update(self, picture: Picture) -> bytes:
        question = self._asker.question(picture) if self._recalls else b""
        return _with_length(question or self._encode(picture))

    def take_answer(self, found: int) -> bytes:
        return _with_length(self._encode(self._asker.take_answer(found)))

    def _encode(self, picture: Picture) -> bytes:
        """The model is slow, so a program that keeps drawing new tiles gets deflate for some."""
        now, encoder = self._clock.now(), self._encoder
        self._modelling_until = max(self._modelling_until, now - MOST_MODELLED / MODELLED_A_SECOND)
        allowed, before = (now - self._modelling_until) * MODELLED_A_SECOND, encoder.modelled
        update = encoder.encode(picture, round(allowed))
        self._modelling_until += (encoder.modelled - before) / MODELLED_A_SECOND
        return update


def _with_length(update: bytes) -> bytes:
    return update and len(update).to_bytes(3, "little") + update


def coding_for(hello: Greeting, clock: Clock) -> Coding:
    if Ability.MODELLED in hello.abilities and hello.slots >= CACHE_TILES:
        return ModelledCoding(clock, Ability.RECALL in hello.abilities)
    if Ability.SIMPLE in hello.abilities and hello.slots >= FEWEST_SLOTS:
        return SimpleCoding(hello.slots)
    raise LineError("the terminal can decode none of our pictures; try --screen ansi")
