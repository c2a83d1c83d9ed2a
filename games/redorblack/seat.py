"""A player at the table: the menu, and all that it leads to."""

from contextlib import suppress
from datetime import date
from itertools import count

from games.kit.door import Colour, Door
from games.kit.storage import LockedStore, Store, StoreError
from games.redorblack import controls, pages, sounds, standings, words
from games.redorblack.ansi_table import AnsiTable
from games.redorblack.office import Office
from games.redorblack.rules import TARGET, Bet, Coup, Shoe
from games.redorblack.store import Entrant
from games.redorblack.tables import LAST_COUPS, Figures, PlainTable, Question, Stake, TableView
from games.redorblack.tournament import DELAYS, House, Refused

_NUMBER_WIDTH = 14
_MENU = {"Play": "P", "Delay Speed": "D", "Help": "H", "Scores": "S", "Quit": "Q"}
_DELAYS_ON_OFFER = (50, 250, 500, 1000, 1500)
_RACK_SIZE = 5


class Seat:
    def __init__(
        self, door: Door, office: Office, store: Store, house: House, account: Entrant
    ) -> None:
        self._door = door
        self._office = office
        self._store = store
        self._house = house
        self._account = account
        self._player = account.visit()
        self._shoe = Shoe(door.call.seed)
        self._sounds = sounds.Sounds(door)
        self._news_day: date | None = None
        last = account.last_coups(LAST_COUPS)
        self._last_stake = Stake(last[0].bet, last[0].wager) if last else None
        setting = door, office.art("ROB"), self._player.name, [it.coup for it in reversed(last)]
        self._table: TableView = (
            AnsiTable(*setting, self._sounds) if door.call.ansi else PlainTable(*setting)
        )

    def run(self) -> None:
        actions = {
            "P": self._play,
            "A": lambda: self._play(self._last_stake),
            "D": self._set_delay,
            "H": self._help,
            "S": self._scores,
        }
        self._table.draw()
        self._greet(f"Welcome, {self._player.name}.")
        with controls.repainting(self._door, self._repaint):
            while (key := self._menu()) != "Q":
                try:
                    self._player = self._account.visit()
                    with controls.escapable(self._door):
                        actions[key]()
                except Refused as refusal:
                    self._table.say("", str(refusal), Colour.YELLOW)
                    self._player = self._account.visit()
                except StoreError as error:
                    if type(error) not in (StoreError, LockedStore):
                        raise  # A full disk or a lock may pass, but a damaged file will not mend.
                    self._office.log(str(error))
                    self._table.say(
                        f"That could not be saved: {error.cause}.",
                        "Your bankroll and turns are as they were. Please tell the sysop.",
                        Colour.LIGHT_RED,
                    )
        pages.say_goodbye(self._door, self._player, self._account.place())

    def _greet(self, greeting: str) -> None:
        """Announce a new stake or a new champion. Each is told once, and needs no key."""
        self._news_day, champion = self._player.day, ""
        with suppress(StoreError):  # The news keeps for the next call.
            news = self._account.take_news()
            greeting += f" {words.NEW_STAKE}" * news.new_stake
            if news.champion and (month := self._office.publish(self._store).winners_month):
                champion = words.champion(news.champion, f"{month:%B}")
                self._sounds.play(sounds.FANFARE)
        if champion or self._player.is_bust:
            self._table.say(greeting, champion or words.BUST, Colour.YELLOW)
        elif self._last_stake and self._offers_again():
            self._table.say(greeting, f"Your last bet was {self._last_stake}.", Colour.GREY)
        else:
            self._table.say(greeting)

    def _repaint(self) -> None:
        self._table.draw()
        if not self._door.call.ansi:  # A transcript does not keep its figures.
            self._show_figures()
            self._door.write("\n")

    def _show_figures(self) -> None:
        player, house = self._player, self._house
        self._table.show_figures(
            Figures(
                player.bankroll,
                player.turns_left(house),
                player.make_ups_left(house),
                len(self._shoe),
            )
        )

    def _offers_again(self) -> bool:
        return bool(self._last_stake) and not controls.is_first_edition(self._door)

    def _menu(self) -> str:
        self._show_figures()
        with self._door.hot_key("m", self._mute), self._door.hot_key("M", self._mute):
            return self._choose("", ({"Again": "A"} if self._offers_again() else {}) | _MENU)

    def _mute(self) -> None:
        self._sounds.is_on = not self._sounds.is_on
        if self._door.call.ansi:
            self._table.say(f"The sound is {'on' if self._sounds.is_on else 'off'}.")
        else:
            self._door.write("\n")

    def _choose(self, lead: str, answers: dict[str, str], more_keys: str = "") -> str:
        *first, last = answers
        asked = f"{lead}{', '.join(first)} or {last}"
        self._table.ask(Question(asked, "/".join(answers.values()), answers))
        return self._door.choose("".join(answers.values()) + more_keys)

    def _play(self, stake: Stake | None = None) -> None:
        """Play one coup. The player is asked for a stake, unless this one can be afforded."""
        if is_new_day := self._player.day != self._news_day:
            self._greet("A new day begins.")
            self._show_figures()
        if not self._player.turns_left(self._house) and self._player.make_ups_left(self._house):
            self._offer_make_up()
        self._player.require_turn(self._house)
        if self._shoe.shuffle_if_due():
            self._sounds.play(sounds.SHUFFLE)
            if not is_new_day:
                self._table.say("The dealer shuffles the six packs.")
            self._show_figures()
        limit = self._player.wager_limit(self._house)
        if stake and stake.wager > limit:
            self._table.say("", f"You can now stake ${limit:,} at most.", Colour.YELLOW)
            stake = None
        if stake := stake or self._ask_stake(limit):
            self._play_coup(stake)

    def _ask_stake(self, limit: int) -> Stake | None:
        question = Question("Your wager", f"$1 to ${limit:,}", amounts=_rack(limit))
        if (wager := self._ask_number(question, range(1, limit + 1))) is None:
            return None
        key = self._choose(f"${wager:,} on ", {str(bet): bet.value for bet in Bet}, "Q")
        return None if key == "Q" else Stake(Bet(key), wager)

    def _offer_make_up(self) -> None:
        self._table.say("", "Your turns are used up, but you missed a day this month.")
        lead = f"Use a make-up day for {self._house.turns} more: "
        if self._choose(lead, {"Yes": "Y", "No": "N"}) == "Y":
            self._player = self._account.take_make_up()
            self._table.say("A make-up day begins.")
            self._show_figures()

    def _play_coup(self, stake: Stake) -> None:
        coup, (bet, wager) = self._shoe.deal(), stake
        # It is saved before the first card is shown, so that hanging up cancels no loss.
        self._player = self._account.play(bet, wager, coup)
        self._last_stake = stake
        with suppress(StoreError):  # The coup stands, and the next one publishes again.
            self._office.publish(self._store)
        self._table.say(f"{stake}.")
        gain = coup.settle(bet, wager, casino_odds=self._house.casino_odds)
        self._table.deal(stake, coup, gain, self._player.delay / 1000)
        self._sounds.play(_sound_of(coup, gain))
        colour = Colour.LIGHT_GREEN if gain > 0 else Colour.LIGHT_RED if gain else Colour.WHITE
        said = words.settlement(coup, bet, gain) + f" {words.BUST}" * self._player.is_bust
        self._table.say(words.outcome(coup, bet), said, colour)

    def _set_delay(self) -> None:
        self._table.say(f"The delay between cards is {self._player.delay} ms.")
        question = Question(
            "New delay", f"{DELAYS[0]} to {DELAYS[-1]}", {}, _DELAYS_ON_OFFER, False
        )
        if (delay := self._ask_number(question, DELAYS)) is not None:
            self._player = self._account.set_delay(delay)
            self._table.say(f"The delay between cards is now {delay} ms.")

    def _help(self) -> None:
        with controls.escapable(self._door):
            pages.show_help(self._door, self._office.read("ROB.HLP"), self._house)
        self._table.draw()

    def _scores(self) -> None:
        scores, place = self._office.publish(self._store), self._account.place()
        with controls.escapable(self._door):
            pages.turn_to(
                self._door, lambda: standings.show(self._door, scores, self._player, place)
            )
        self._table.draw()

    def _ask_number(self, question: Question, allowed: range) -> int | None:
        """None if the caller backs out with Enter alone."""
        for attempt in count():
            self._table.ask(question)
            text = self._door.read_line(_NUMBER_WIDTH).strip()
            if attempt:
                self._table.say("")
            if text.upper() in ("", "Q"):
                break
            digits = text.removeprefix("$").replace(",", "")
            if digits.isdecimal() and int(digits) in allowed:
                return int(digits)
            advice = f"Type a whole number from {question.hint}, or Enter alone."
            self._table.say("", advice, Colour.YELLOW)
        return None


def _rack(limit: int) -> list[int]:
    """The limit, and the round sums just under it."""
    sums = [first * 10**zeros for zeros in range(9) for first in (10, 25, 50)]
    return [*(it for it in (1, 5, *sums) if it < limit), limit][-_RACK_SIZE:]


def _sound_of(coup: Coup, gain: int) -> str:
    if gain > 0:
        return sounds.WIN_AT_31 if coup.best == TARGET else sounds.WIN
    return sounds.LOSS if gain else sounds.REFAIT
