"""Golf solitaire, made of the kit's widgets. It plays in a window, on a line or as a door."""

from collections.abc import Iterator

from games.kit import local as kit
from games.kit.call import Call
from games.kit.cards import numbered_deck
from games.kit.local import Baize, Box, Button, CardSpot, Drag, Label, Plaque, Stage, Widget
from games.kit.storage import Players
from hal import Machine
from retro import Program, run

HELP = {
    "The Game": "#Clear all seven columns.\nPlay a column's last card onto the pile, if it is one "
    "higher or lower. Suits do not matter, so this is a run:\n\n[7H 8S 9D 8C 7S 6H]\n\n"
    "When nothing fits, turn a card from the stock.",
    "Playing": "#With the mouse\nClick a card, or drag it to the pile. The right button undoes.\n"
    "\n#With the keys\nPress 1 to 7 for a column, and T to turn. Or move with the arrows, and "
    "press Enter.",
}
BUTTONS = ["&Turn", "&Undo", "&New", "&Stats", "&Options", "&Help", "&Quit"]
SETTINGS = [kit.Setting("wrap", "&King Touches Ace"), kit.Setting("quiet", "&Quiet")]


class Golf:
    """A deal and its moves. A move is a column's digit, or "turn"."""

    def __init__(self, deal: int, moves: list[str]) -> None:
        self.deal, self.moves, deck = deal, moves, numbered_deck(deal)
        self.columns = {str(n + 1): deck[5 * n : 5 * n + 5] for n in range(7)}
        self.pile, self.stock = deck[35:36], deck[36:]
        for move in moves:
            self.pile.append(self.columns.get(move, self.stock).pop())
        self.left = sum(map(len, self.columns.values()))

    def legal_moves(self, wrap: bool) -> list[str]:
        steps, top = (1, 12) if wrap else (1,), self.pile[-1].rank
        fits = [n for n, it in self.columns.items() if it and abs(it[-1].rank - top) in steps]
        return (fits + ["turn"] * bool(self.stock)) if self.left else []


def table(game: Golf, legal: list[str]) -> Iterator[Widget]:
    yield Baize(Box(0, 1, 80, 19))
    for n, (digit, cards) in enumerate(game.columns.items()):
        yield Label(6 + 11 * n, 0, digit)
        if not cards:
            yield CardSpot(Box(1 + 11 * n, 1, 10, 5), None, digit, outlined=True)
        for depth, card in enumerate(cards):
            box, fits = Box(1 + 11 * n, 1 + 2 * depth, 10, 5), ["pile"] * (digit in legal)
            action = digit if card == cards[-1] else None
            yield CardSpot(box, card, action, draggable=True, fits=fits)
    yield CardSpot(Box(23, 15, 10, 5), None, "turn", outlined=not game.stock)
    for card in game.stock[-2:]:  # The one beneath shows while the top one slides.
        yield CardSpot(Box(23, 15, 10, 5), card, "turn", face_down=True)
    for card in game.pile[-2:]:
        yield CardSpot(Box(34, 15, 10, 5), card, "pile")
    yield Plaque(Box(6, 15, 13, 4), str(len(game.stock)), title="Stock")
    yield Plaque(Box(60, 15, 13, 4), str(game.left), title="Left")
    dead = {"turn": "turn" not in legal, "undo": not game.moves}
    for n, text in enumerate(BUTTONS):
        action = text[1:].lower()
        yield Button(Box(1 + 11 * n, 21, 10, 2), text, action, dim=dead.get(action, False))


def main(pc: Machine) -> None:
    first_deal = Call.of(pc).seed % 1_000_000
    with Players(pc, "GOLF.DAT", deal=first_deal, moves=[], scores=[], options={}) as players:
        saved = players.get()
        game, scores = Golf(saved["deal"], saved["moves"]), saved["scores"]

        def legal() -> list[str]:
            return game.legal_moves(stage.options.get("wrap", False))

        stage = Stage(pc, lambda: table(game, legal()))
        stage.options = saved["options"]
        while True:
            if legal():
                choice = stage.choose()
            else:
                text = f"No more moves. Cards left: {game.left}." if game.left else "You win!"
                buttons = {"&New": "new", "&Undo": "undo", "&Quit": "quit"}
                choice = kit.message(stage, "Game Over", text, buttons, deaf_seconds=0.5)
            match choice:
                case Drag(move, "pile") | str(move) if move in legal():
                    game = Golf(game.deal, [*game.moves, str(move)])
                    kit.play(pc, "" if stage.options.get("quiet") else "T200 L32 O4 C G")
                case str(move) if move in game.columns:
                    kit.play(pc, "" if stage.options.get("quiet") else "T200 L16 O1 C")
                case "undo" | "right click":
                    game = Golf(game.deal, game.moves[:-1])
                case "new":
                    scores += [game.left] * bool(game.moves)
                    game = Golf(game.deal + 1, [])
                    stage.show()
                case "stats":
                    average = sum(scores) / max(len(scores), 1)
                    text = f"Played {len(scores)}, won {scores.count(0)}\n"
                    kit.message(stage, "Statistics", f"{text}Cards left, on average: {average:.1f}")
                case "options":
                    kit.edit_options(stage, SETTINGS)
                case "help":
                    kit.show_help(stage, HELP)
                case "quit":
                    return
            with players.edit() as record:  # After a hang-up the game goes on from here.
                record.update(
                    deal=game.deal, moves=game.moves, scores=scores, options=stage.options
                )
            stage.slide()


GOLF = Program(main, title="Golf", summary="Solitaire", files=["GOLF.DAT"], has_text_view=True)

if __name__ == "__main__":
    run(GOLF)
