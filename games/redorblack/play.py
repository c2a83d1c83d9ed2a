"""One call to Red Or Black, from the title to the goodbye."""

from contextlib import suppress
from itertools import count

from games.kit.door import Colour, Door
from games.kit.storage import LockedStore, Store, StoreError
from games.redorblack import pages
from games.redorblack.office import Office
from games.redorblack.rules import TARGET, Bet, Coup, Shoe, spots
from games.redorblack.store import Entrant, open_store
from games.redorblack.tables import AnsiTable, Figures, PlainTable, Table
from games.redorblack.tournament import DELAYS, House, Refused
from hal import Machine

_NUMBER_WIDTH = 14
_BUST = "You are bust until tomorrow."
_STANDARD_HOUSE = House()


def main(pc: Machine, house: House = _STANDARD_HOUSE) -> None:
    with Door(pc) as door:
        office = Office(pc, door)
        try:
            with open_store(door.call.data) as store:
                Seat(door, office, store, house, _sign_in(door, office, store, house)).run()
        except StoreError as error:
            office.close_table(str(error), error.cause)
            raise
        except Exception as error:
            import traceback  # slow to load, and seldom needed

            office.close_table("".join(traceback.format_exception(error)), "something went wrong")
            raise


def _sign_in(door: Door, office: Office, store: Store, house: House) -> Entrant:
    scores = office.publish(store)
    pages.show_title(door, office.art("ROBOPEN"), scores)
    office.open_books(store)
    user = door.call.user or pages.ask_name(door)
    account = Entrant(store, house, office.today, user, door.call.alias)
    account.visit()
    office.publish(store)  # a new stake or a new alias changes the standings
    if door.call.user:
        pages.pause(door)
    return account


class Seat:
    """A player at the table."""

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
        kind = AnsiTable if door.call.ansi else PlainTable
        self._table: Table = kind(door, office.art("ROB"))

    def run(self) -> None:
        self._draw_table()
        self._table.say(f"Welcome, {self._player.name}.", _BUST * self._player.is_bust)
        actions = {"P": self._play, "D": self._set_delay, "H": self._help, "S": self._scores}
        while (key := self._menu()) != "Q":
            try:
                self._player = self._account.visit()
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
        self._door.clear()
        self._door.colour(Colour.WHITE)
        self._door.write(f"Au revoir! You leave with ${self._player.bankroll:,}.\n")

    def _draw_table(self) -> None:
        self._table.draw(self._player.name)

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

    def _menu(self) -> str:
        self._show_figures()
        self._table.ask("Play, Delay Speed, Help, Scores or Quit", "P/D/H/S/Q")
        return self._door.choose("PDHSQ")

    def _play(self) -> None:
        if not self._player.turns_left(self._house) and self._player.make_ups_left(self._house):
            self._offer_make_up()
        self._player.require_turn(self._house)
        if self._shoe.shuffle_if_due():
            self._table.say("The dealer shuffles the six packs.")
            self._show_figures()
        limit = self._player.wager_limit(self._house)
        wager = self._ask_number("Your wager", f"$1 to ${limit:,}", range(1, limit + 1))
        if wager is None:
            return
        self._table.ask(f"${wager:,} on Red, Black, Couleur or Inverse", "R/B/C/I")
        if (key := self._door.choose("RBCIQ")) != "Q":
            self._play_coup(Bet(key), wager)

    def _offer_make_up(self) -> None:
        self._table.say("", "Your turns are used up, but you missed a day this month.")
        self._table.ask(f"Use a make-up day for {self._house.turns} more", "Y/N")
        if self._door.choose("YN") == "Y":
            self._player = self._account.take_make_up()
            self._table.say("A make-up day begins.")
            self._show_figures()

    def _play_coup(self, bet: Bet, wager: int) -> None:
        coup = self._shoe.deal()
        # Saved before the first card is shown, so that hanging up cancels no loss.
        self._player = self._account.play(bet, wager, coup)
        with suppress(StoreError):  # the coup stands, and the next one publishes again
            self._office.publish(self._store)
        self._table.say(f"${wager:,} on {bet}.")
        self._table.deal(coup, self._player.delay / 1000)
        gain = coup.settle(bet, wager, casino_odds=self._house.casino_odds)
        colour = Colour.LIGHT_GREEN if gain > 0 else Colour.LIGHT_RED if gain else Colour.WHITE
        bust = f" {_BUST}" if self._player.is_bust else ""
        self._table.say(_outcome(coup, bet), _settlement(coup, bet, gain) + bust, colour)

    def _set_delay(self) -> None:
        self._table.say(f"The delay between cards is {self._player.delay} ms.")
        delay = self._ask_number("New delay", f"{DELAYS[0]} to {DELAYS[-1]}", DELAYS)
        if delay is not None:
            self._player = self._account.set_delay(delay)
            self._table.say(f"The delay between cards is now {delay} ms.")

    def _help(self) -> None:
        pages.show_help(self._door, self._office.read("ROB.HLP"), self._house)
        self._draw_table()

    def _scores(self) -> None:
        scores = self._office.publish(self._store)
        pages.show_scores(self._door, scores, self._player, self._account.place())
        self._draw_table()

    def _ask_number(self, question: str, hint: str, allowed: range) -> int | None:
        """None if the caller backs out with Enter alone."""
        for attempt in count():
            self._table.ask(question, hint)
            text = self._door.read_line(_NUMBER_WIDTH).strip()
            if attempt:
                self._table.say("")
            if text.upper() in ("", "Q"):
                break
            digits = text.removeprefix("$").replace(",", "")
            if digits.isdecimal() and int(digits) in allowed:
                return int(digits)
            self._table.say("", f"Type a whole number from {hint}, or Enter alone.", Colour.YELLOW)
        return None


def _outcome(coup: Coup, bet: Bet) -> str:
    totals = f"Black {spots(coup.black)}, Red {spots(coup.red)}"
    if coup.winning_row is None:
        return f"{totals}: a refait."
    outcome = f"{totals}: {coup.winning_row} wins."
    if bet in (Bet.COULEUR, Bet.INVERSE):
        outcome += f" The first card is {coup.first_colour.name.lower()}."
    return outcome


def _settlement(coup: Coup, bet: Bet, gain: int) -> str:
    if coup.winning_row is None and coup.best == TARGET:
        return f"At 31 the bank takes half: you lose ${-gain:,}."
    if coup.winning_row is None:
        return "The bet is off, and your money comes back."
    if gain < 0:
        return f"You lose ${-gain:,} on {bet}."
    return f"You win ${gain:,} on {bet}{', with exactly 31' * (coup.best == TARGET)}!"
