"""A player at the table: the menu, and all that it leads to."""

from contextlib import suppress
from datetime import date

from games.kit.door import Colour, Company, Door
from games.kit.storage import LockedStore, StoreError
from games.redorblack import controls, editions, pages, sounds, words
from games.redorblack.ansi_table import AnsiTable
from games.redorblack.office import Office
from games.redorblack.practice import Practice
from games.redorblack.questions import Questions
from games.redorblack.rules import Shoe
from games.redorblack.scoreboard import Scoreboard
from games.redorblack.store import Entrant
from games.redorblack.tables import LAST_COUPS, Figures, PlainTable, Stake, TableView
from games.redorblack.tournament import Event, Refused

_MENU = {"Play": "P", "Delay Speed": "D", "Help": "H", "Scores": "S", "Quit": "Q"}


class Seat:
    def __init__(self, door: Door, office: Office, entrant: Entrant, company: Company) -> None:
        self._door = door
        self._office = office
        self._house = office.house
        self._entrant = entrant
        self._company = company
        self._edition = editions.of(door.call)
        self._sounds = sounds.Sounds(door, entrant.visit().has_sound)
        self._news_day: date | None = None
        self._practice = Practice(entrant, office.house)
        # Practice has a shoe of its own, or it could be used to burn cards before a make-up day.
        self._shoes = {False: Shoe(door.call.seed), True: Shoe(door.call.seed + 1)}
        self._sit_down(is_practice=False)

    def _sit_down(self, is_practice: bool) -> None:
        """Draw the tournament's table or the practice table, and play there from now on."""
        account = self._practice if is_practice else self._entrant
        self._player = account.visit()
        last = [] if is_practice else self._entrant.last_coups(LAST_COUPS)
        self._account, self._is_practice = account, is_practice
        self._shoe = self._shoes[is_practice]
        self._last_stake = Stake(last[0].bet, last[0].wager) if last else None
        past = [it.coup for it in reversed(last)]
        setting = self._door, self._office.art("ROB"), self._player.name, past
        self._table: TableView = (
            AnsiTable(*setting, self._sounds) if self._door.call.ansi else PlainTable(*setting)
        )
        self._ask = Questions(self._door, self._table)
        self._table.draw()

    def run(self) -> None:
        actions = {
            "P": self._play,
            "A": lambda: self._play(self._last_stake),
            "T": self._change_table,
            "D": self._set_delay,
            "H": self._help,
            "S": self._scores,
        }
        self._greet(f"Welcome, {self._player.name}.")
        with controls.repainting(self._door, self._repaint):
            while (key := self._menu()) != "Q":
                try:
                    self._player = self._account.visit()
                    with controls.escapable(self._door):
                        actions[key]()
                except Refused as refusal:
                    self._player = self._account.visit()
                    advice = words.TRY_PRACTICE * self._may_practise()
                    self._table.say(advice, str(refusal), Colour.YELLOW)
                except StoreError as error:
                    if type(error) not in (StoreError, LockedStore):
                        raise  # A full disk or a lock may pass, but a damaged file will not mend.
                    self._office.log(str(error))
                    self._table.say(
                        f"That could not be saved: {error.cause}.",
                        "Your bankroll and turns are as they were. Please tell the sysop.",
                        Colour.LIGHT_RED,
                    )
        player = self._entrant.visit() if self._is_practice else self._player
        pages.say_goodbye(self._door, player, self._entrant.place())

    def _may_practise(self) -> bool:
        has_no_turn = not self._player.turns_left(self._house)
        return self._edition.has_practice and has_no_turn and not self._is_practice

    def _change_table(self) -> None:
        self._sit_down(not self._is_practice)
        if self._is_practice:
            self._table.say(words.PRACTICE, words.BACK_FROM_PRACTICE, Colour.YELLOW)
        else:
            self._table.say("You are back at the tournament's table.")

    def _greet(self, greeting: str) -> None:
        """Announce a new stake or a new champion, each once, or else who is here or the news."""
        self._news_day, champion, gossip = self._player.day, "", ""
        with suppress(StoreError):  # What is untold keeps for the next call.
            untold, scores = self._entrant.take_untold(), self._office.publish()
            if untold.new_stake and not self._player.is_bust:
                greeting += f" {words.NEW_STAKE}"
            elif self._last_stake and self._edition.has_again:
                greeting += f" Your last bet was {self._last_stake}."
            if untold.champion and scores.winners_month:
                champion = words.champion(untold.champion, f"{scores.winners_month:%B}")
                self._sounds.play(sounds.FANFARE)
            gossip = words.company(self._company.others()) or words.latest_news(scores.news)
        if champion or self._player.is_bust:
            self._table.say(greeting, champion or words.BUST, Colour.YELLOW)
        else:
            self._table.say(greeting, gossip)

    def _repaint(self) -> None:
        self._table.draw()
        if not self._door.call.ansi:  # A transcript does not keep its figures.
            self._show_figures()
            self._door.write("\n")

    def _show_figures(self) -> None:
        player, house = self._player, self._house
        turns, make_ups = player.turns_left(house), player.make_ups_left(house)
        self._table.show_figures(
            Figures(player.bankroll, turns, make_ups, len(self._shoe), self._is_practice)
        )

    def _menu(self) -> str:
        self._show_figures()
        again = {"Again": "A"} if self._last_stake and self._edition.has_again else {}
        if self._is_practice:
            first = {"Tournament": "T", **again}
        else:  # The line has no room for both, but A works all the same.
            first = {"Try practice": "T"} if self._may_practise() else again
        with self._door.hot_key("m", self._mute), self._door.hot_key("M", self._mute):
            return self._ask.choose("", first | _MENU, "".join(again.values()))

    def _mute(self) -> None:
        self._sounds.is_on = not self._sounds.is_on
        with suppress(StoreError):  # It then holds for this call only.
            self._entrant.set_sound(self._sounds.is_on)
        self._table.say(f"The sound is {'on' if self._sounds.is_on else 'off'}.")
        if not self._door.call.ansi:
            self._door.write("\n")

    def _play(self, stake: Stake | None = None) -> None:
        """Play one coup. The player is asked for a stake, unless this one can be afforded."""
        if is_new_day := self._player.day != self._news_day:
            self._greet("A new day begins.")
        if is_new_day or self._is_practice:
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
        if stake := stake or self._ask.stake(limit):
            self._play_coup(stake)

    def _offer_make_up(self) -> None:
        self._table.say("", "Your turns are used up, but you missed a day this month.")
        lead = f"Use a make-up day for {self._house.turns} more: "
        if self._ask.choose(lead, {"Yes": "Y", "No": "N"}) == "Y":
            self._player = self._entrant.take_make_up()
            self._table.say("A make-up day begins.")
            self._show_figures()

    def _play_coup(self, stake: Stake) -> None:
        coup, (bet, wager), remark = self._shoe.deal(), stake, ""
        # It is saved before the first card is shown, so that hanging up cancels no loss.
        self._player = self._account.play(bet, wager, coup)
        self._last_stake = stake
        if self._player.is_bust:
            remark = words.MORE_PLAY_MONEY if self._is_practice else words.BUST
        if not self._is_practice:
            with suppress(StoreError):  # The coup stands, and the next one publishes again.
                self._office.publish()
                has_taken_lead = self._entrant.last_coups(1)[0].event is Event.LEAD
                remark = words.TAKES_THE_LEAD if has_taken_lead else remark
        self._table.say(f"{stake}.")
        gain = coup.settle(bet, wager, casino_odds=self._house.casino_odds)
        self._table.deal(stake, coup, gain, self._player.delay / 1000)
        self._sounds.play(sounds.of_result(coup, gain))
        colour = Colour.LIGHT_GREEN if gain > 0 else Colour.LIGHT_RED if gain else Colour.WHITE
        said = f"{words.settlement(coup, bet, gain)} {remark}".rstrip()
        self._table.say(words.outcome(coup, bet), said, colour)
        self._table.rake(gain, min(self._edition.rake_seconds, self._player.delay / 1000))

    def _set_delay(self) -> None:
        self._table.say(f"The delay between cards is {self._player.delay} ms.")
        if (delay := self._ask.delay()) is not None:
            self._entrant.set_delay(delay)
            self._table.say(f"The delay between cards is now {delay} ms.")

    def _help(self) -> None:
        with controls.escapable(self._door):
            pages.show_help(self._door, self._office.sysops_file("ROB.HLP"), self._house)
        self._table.draw()

    def _scores(self) -> None:
        scores, player = self._office.publish(), self._entrant.visit()
        with controls.escapable(self._door):
            Scoreboard(self._door, self._office.store, scores, player, self._company).show()
        self._table.draw()
