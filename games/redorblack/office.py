"""The sysop's side of a call: the terms, the calendar, the files, the bulletins and the log."""

from datetime import date

from games.kit import rtc
from games.kit.call import Call
from games.kit.storage import Store
from games.redorblack import bulletins
from games.redorblack.store import held_scores, latest_coup_day
from games.redorblack.support import read_installed, read_sysops
from games.redorblack.tournament import House, Scores
from hal import Machine


class Office:
    def __init__(self, pc: Machine, store: Store, house: House) -> None:
        self.store = store
        self.house = house
        self._pc = pc
        self._call = Call.of(pc)
        self._logged: set[str] = set()

    def today(self) -> date:
        return rtc.today(self._pc)

    def log(self, message: str) -> None:
        """Log each message once a call, so that a caller cannot fill the disk with repeats."""
        if message not in self._logged:
            self._logged.add(message)
            self._call.log(message)

    def sysops_file(self, name: str) -> bytes | None:
        return read_sysops(self._call.data, name, self.log)

    def art(self, stem: str) -> bytes:
        name = f"{stem}.{'ANS' if self._call.ansi else 'ASC'}"
        return read_installed(name) if (own := self.sysops_file(name)) is None else own

    def publish(self) -> Scores:
        """The best scores and the news, with the bulletins brought up to date."""
        with held_scores(self.store, self.today(), bulletins.BULLETIN_PLACES) as scores:
            try:
                bulletins.publish(self._call.data, scores)
            except OSError as error:
                self.log(f"cannot write the score files in {self._call.data}: {error.strerror}")
        return scores

    def check_clock(self) -> None:
        """Tell the sysop if the clock has gone back."""
        if (latest := latest_coup_day(self.store)) and latest > self.today():
            self.log(f"the last coup is dated {latest}, which is after today; check the clock")
