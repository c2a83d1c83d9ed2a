"""What the dealer says, and what the newspaper writes."""

from datetime import date

from games.kit.door import Visitor
from games.redorblack.rules import TARGET, Bet, Coup, spots
from games.redorblack.tournament import STAKE, Event, Headline, Scores, Standing

BUST = "You are bust until tomorrow."
NEW_STAKE = f"The house gives you a new ${STAKE:,}."
TAKES_THE_LEAD = "You take the lead!"
TRY_PRACTICE = "You may still practise with play money: press T."
PRACTICE = "This is the practice table. The money is play money, and no coup counts."
BACK_FROM_PRACTICE = "Play as long as you like. T takes you back to the tournament."
MORE_PLAY_MONEY = f"Have another ${STAKE:,}."
NO_NEWS = "There is no news yet today."
# One for each day of the week. They fill the newspaper on a quiet day.
SAYINGS = (
    "About one row in seven stops at exactly 31, and one in twenty at 40.",
    "The shoe remembers every card. The table remembers nothing.",
    "Couleur and inverse hang on the first card, and wait for the last.",
    "A refait at 31 comes once in 46 coups. It only feels like more.",
    "Nobody was ever made champion by a bankroll that they had last week.",
    "A day that you missed is not lost: ask to play once your turns are gone.",
    "Whoever stakes everything will either lead or watch.",
)
EVENTS = {
    Event.BIGGEST_WIN: "Biggest win",
    Event.LEAD: "New leader",
    Event.FALL: "Lead lost",
    Event.BUST: "Bust",
}
_ROOM_FOR_NAMES = 60


def champion(winner: Standing, month: str) -> str:
    return f"{month}'s champion is {winner.name}: ${winner.score:,}!"


def leader(scores: Scores) -> str:
    if not (scores.standings and scores.standings[0].score):
        return f"{scores.day:%B}'s cup is anybody's."
    return f"{scores.standings[0].name} leads {scores.day:%B} with ${scores.standings[0].score:,}."


def story(headline: Headline) -> str:
    event, name, bet, gain, bankroll = headline
    if event is Event.LEAD:
        return f"{name} reaches ${bankroll:,}."
    if event is Event.BUST:
        return f"{name} loses a last ${-gain:,}."
    return f"{name} {'wins' if gain > 0 else 'loses'} ${abs(gain):,} on {bet}."


def latest_news(news: list[Headline]) -> str:
    """The latest event, or else the biggest win. Empty on a day without news."""
    told = min(news, key=lambda it: it.event is Event.BIGGEST_WIN, default=None)
    return f"{EVENTS[told.event]} today: {story(told)}" if told else ""


def company(others: list[Visitor]) -> str:
    """Empty if the player is alone."""
    names = [name if node is None else f"{name} (node {node})" for name, node in others]
    if len(names) > 1 and len(", ".join(names)) > _ROOM_FOR_NAMES:
        names = [f"{names[0]} and {len(names) - 1} more"]
    return f"Also playing: {', '.join(names)}." if names else ""


def long_date(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def ordinal(place: int) -> str:
    ending = "th" if place % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(place % 10)
    return f"{place}{ending or 'th'}"


def banner(coup: Coup) -> str:
    if coup.winning_row:
        return f"{coup.winning_row.name} WINS WITH {coup.best}"
    return (
        f"REFAIT AT {coup.best}: THE {'BANK TAKES HALF' if coup.best == TARGET else 'BET IS OFF'}"
    )


def outcome(coup: Coup, bet: Bet) -> str:
    totals = f"Black {spots(coup.black)}, Red {spots(coup.red)}"
    if coup.winning_row is None:
        return f"{totals}: a refait."
    said = f"{totals}: {coup.winning_row} wins."
    if bet in (Bet.COULEUR, Bet.INVERSE):
        said += f" The first card is {coup.first_colour.name.lower()}."
    return said


def settlement(coup: Coup, bet: Bet, gain: int) -> str:
    if coup.winning_row is None and coup.best == TARGET:
        return f"At 31 the bank takes half: you lose ${-gain:,}."
    if coup.winning_row is None:
        return "The bet is off, and your money comes back."
    if gain < 0:
        return f"You lose ${-gain:,} on {bet}."
    return f"You win ${gain:,} on {bet}{', with exactly 31' * (coup.best == TARGET)}!"
