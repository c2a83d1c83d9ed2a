"""What 0.3.0 promises of `retro conformance`, beyond what tests/test_public_interface.py holds."""

from retro.cli import parser_for

FLAGS = "--only --verbose --junit --known --update-known --machine --dos-cases --dos-results"


def test_the_flags_are_there():
    assert set(FLAGS.split()) <= set(parser_for("conformance").format_help().split())
