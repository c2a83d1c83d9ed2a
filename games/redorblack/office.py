"""The sysop's side of a call: the calendar, the support files, the bulletins and the log."""

from contextlib import suppress
from datetime import date

from games.kit import rtc
from games.kit.door import Door
from games.kit.log import append_log
from games.kit.storage import Store, StoreError
from games.redorblack import bulletins
from games.redorblack.store import held_scores, latest_coup_day
from games.redorblack.support import read_support_file
from games.redorblack.tournament import Scores
from hal import Machine, Quit


class Office:
    def __init__(self, pc: Machine, door: Door) -> None:
        self._pc = pc
        self._door = door
        self._folder = door.call.data
        self._logged: set[str] = set()

    def today(self) -> date:
        return rtc.today(self._pc)

    def log(self, message: str) -> None:
        """Log each message once a call, so that a caller cannot fill the disk with repeats."""
        if message not in self._logged:
            self._logged.add(message)
            append_log(self._folder, message, rtc.now(self._pc))

    def read(self, name: str) -> bytes:
        return read_support_file(self._folder, name, self.log)

    def art(self, stem: str) -> bytes:
        return self.read(f"{stem}.{'ANS' if self._door.call.ansi else 'ASC'}")

    def publish(self, store: Store) -> Scores:
        """The best scores, with the bulletins brought up to date."""
        with held_scores(store, self.today(), bulletins.BULLETIN_PLACES) as scores:
            try:
                bulletins.publish(self._folder, scores)
            except OSError as error:
                self.log(f"cannot write the score files in {self._folder}: {error.strerror}")
        return scores

    def open_books(self, store: Store) -> None:
        """Make the day's backup, and tell the sysop if the clock has gone back."""
        try:
            store.back_up_daily(self.today())
        except StoreError as error:
            self.log(f"today's backup was not made: {error}")
        if (latest := latest_coup_day(store)) and latest > self.today():
            self.log(f"the last coup is dated {latest}, which is after today; check the clock")

    def close_table(self, for_sysop: str, for_caller: str) -> None:
        self.log(for_sysop)
        with suppress(Quit):
            self._door.clear()
            self._door.write(f"Sorry, the table is closed: {for_caller}. Please tell the sysop.\n")
