"""Help with the cards: every pair, a move that wins, and how a lost deal could have been won."""

from games.montecarlo import animation, sounds
from games.montecarlo.rules import Game, Pair, Table
from games.montecarlo.scene import Mark
from games.montecarlo.solver import STEPS_IN_A_GAME, Verdict, solve
from games.montecarlo.stage import RIGHT_CLICK, TIME_UP, Stage

_SHOWN_PAIR_SECONDS, _BETWEEN_MOVES_SECONDS = 0.7, 0.25
UNKNOWN = "Unknown: the search ran out of time."


def _names(table: Table, pair: Pair) -> str:
    cards = filter(None, (table.tableau[place] for place in pair))
    return " and ".join(card.index_text + card.symbol for card in cards)


def step_through_pairs(stage: Stage, table: Table) -> Pair | None:
    """Light each pair in turn. Return the one that the player takes, if any."""
    scene, pairs = stage.scene, table.pairs
    how = "Enter: take, Esc: exit\nSpace: continue"
    if stage.clicked:
        how = "Click: take or continue\nRight button: exit"
    for count, pair in enumerate(pairs, 1):
        scene.marks = dict.fromkeys(pair, Mark.HINT)
        scene.message = f"{count} of {len(pairs)}: {_names(table, pair)}\n{how}"
        stage.play(sounds.SELECT)
        taken = stage.hinted_pair(choice := stage.choose())
        if taken or choice in (RIGHT_CLICK, "escape"):
            scene.marks, scene.message = {}, ""
            return taken
    scene.marks = {}
    scene.message = "No more pairs" + "\nPress Deal." * table.must_deal
    return None


def show_winning_move(stage: Stage, table: Table) -> None:
    scene = stage.scene
    verdict, moves = solve(table, STEPS_IN_A_GAME)
    if verdict is Verdict.UNKNOWN:
        scene.message = UNKNOWN
    elif not moves:
        scene.message = "No winning move is left."
    elif moves[0] is None:
        scene.message = "You can still win.\nDeal now."
    else:
        scene.marks = dict.fromkeys(moves[0], Mark.HINT)
        scene.message = f"You can still win.\nTake {_names(table, moves[0])}."


def show_how(stage: Stage, number: int) -> str:
    """Play the deal out from its start, until a key or click; return what there is to say."""
    scene, table = stage.scene, Game.start(number).table
    verdict, moves = solve(table, STEPS_IN_A_GAME)
    if verdict is not Verdict.WINNABLE:
        return UNKNOWN if verdict is Verdict.UNKNOWN else "Nobody could have won this deal."
    scene.lay(table)
    scene.message = "This way wins.\nAny key or click stops."
    for move in moves:
        after = table.after(move)
        if move:
            scene.marks = dict.fromkeys(move, Mark.HINT)
        if stage.choose(_SHOWN_PAIR_SECONDS if move else _BETWEEN_MOVES_SECONDS) != TIME_UP:
            return ""
        if move:
            scene.lay(after)
            stage.play(sounds.PAIR)
        else:
            animation.deal(stage, table, after)
        table = after
    stage.choose(_SHOWN_PAIR_SECONDS)
    return ""
