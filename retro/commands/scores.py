"""Show Red Or Black's standings and last month's winners."""

import argparse
import json

from games.redorblack.bulletins import score_lines
from games.redorblack.store import read_scores
from games.redorblack.tournament import Scores
from hal import clock
from retro.commands.options import add_data_option, add_date_option


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    add_data_option(parser)
    add_date_option(parser)


def run(args: argparse.Namespace) -> int:
    scores = read_scores(args.data, args.date or clock.today())
    if args.json:
        print(json.dumps(_as_json(scores), indent=2))
    else:
        table = "\n".join(text for _, text in score_lines(scores, rule="-"))
        print(table)
    return 0


def _as_json(scores: Scores) -> dict[str, object]:
    return {
        "month": scores.day.isoformat()[:7],
        "standings": [standing._asdict() for standing in scores.standings],
        "last_month": [{"name": name, "score": score} for name, score, _ in scores.winners],
    }
