"""Help with the cards: every pair, a move that wins, and how a lost deal could have been won."""

from games.montecarlo import animation, sounds
from games.montecarlo.rules import Game, Pair, Table
from games.montecarlo.screen import Screen
from games.montecarlo.solver import STEPS_IN_A_GAME, Verdict, solve

_SHOWN_PAIR_SECONDS, _BETWEEN_MOVES_SECONDS = 0.7, 0.25
UNKNOWN = "Unknown: the search ran out of time."


def _names(table: Table, pair: Pair) -> str:
    cards = filter(None, (table.tableau[place] for place in pair))
    return " and ".join(card.index_text + card.symbol for card in cards)


def step_through_pairs(screen: Screen, table: Table) -> Pair | None:
    """Light each pair in turn. Return the one that the player takes, if any."""
    scene, pairs = screen.scene, table.pairs
    how = "Enter: take, Esc: exit\nSpace: continue"
    if screen.stage.clicked:
        how = "Click: take or continue\nRight button: exit"
    for count, pair in enumerate(pairs, 1):
        scene.hinted = pair
        scene.message = f"{count} of {len(pairs)}: {_names(table, pair)}\n{how}"
        screen.play(sounds.SELECT)
        taken = screen.hinted_pair(choice := screen.choose())
        if taken or choice in ("right click", "escape"):
            scene.hinted, scene.message = None, ""
            return taken
    scene.hinted = None
    scene.message = "No more pairs" + "\nPress Deal." * table.must_deal
    return None


def show_winning_move(screen: Screen, table: Table, strict: bool) -> bool:
    """Returns whether the move is to deal."""
    scene = screen.scene
    verdict, moves = solve(table, STEPS_IN_A_GAME, strict)
    if verdict is Verdict.UNKNOWN:
        scene.message = UNKNOWN
    elif not moves:
        scene.message = "No winning move is left."
    elif moves[0] is None:
        scene.message = "You can still win.\nDeal now."
    else:
        scene.hinted = moves[0]
        scene.message = f"You can still win.\nTake {_names(table, moves[0])}."
    return moves[:1] == (None,)


def show_how(screen: Screen, number: int, strict: bool) -> str:
    """Play the deal out from its start, until a key or click; return what there is to say."""
    scene, table = screen.scene, Game.start(number).table
    verdict, moves = solve(table, STEPS_IN_A_GAME, strict)
    if verdict is Verdict.UNKNOWN:
        return UNKNOWN
    if verdict is Verdict.UNWINNABLE:
        return f"Nobody could have won this deal{' under Strict' * strict}."
    scene.lay(table)
    scene.message = "This way wins.\nAny key or click stops."
    for move in moves:
        after, scene.hinted = table.after(move), move
        if screen.choose(_SHOWN_PAIR_SECONDS if move else _BETWEEN_MOVES_SECONDS) is not None:
            return ""
        if move:
            scene.lay(after)
            screen.play(sounds.PAIR)
        else:
            animation.deal(screen, table, after)
        table = after
    screen.choose(_SHOWN_PAIR_SECONDS)
    return ""
