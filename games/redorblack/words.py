"""What the dealer says."""

from games.redorblack.rules import TARGET, Bet, Coup, spots
from games.redorblack.tournament import STAKE, Standing

BUST = "You are bust until tomorrow."
NEW_STAKE = f"The house gives you a new ${STAKE:,}."


def champion(winner: Standing, month: str) -> str:
    return f"{month}'s champion is {winner.name}: ${winner.score:,}!"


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
