"""FindFirst and FindNext."""

import os

from hal.dos.disk.drive import DIRECTORY, Drive
from hal.dos.disk.searches import PLACE_SIZE, Searches


def rest_of(searches, entry, place, between=lambda entry: None):
    while entry:
        yield entry.name
        between(entry)
        entry, place = searches.next(place)


def test_a_search_reads_its_folder_once(tmp_path, monkeypatch):
    names = [f"{number:03}.PLR" for number in range(200)]
    for name in names:
        (tmp_path / name).touch()
    reads, listdir = [], os.listdir
    monkeypatch.setattr(os, "listdir", lambda folder: reads.append(folder) or listdir(folder))

    assert [it.name for it in Searches(Drive(tmp_path)).all(("*.PLR",))] == names
    assert len(reads) == 1


def test_a_search_outlasts_any_number_of_others_and_can_go_on_from_a_copy(tmp_path):
    (tmp_path / "D").mkdir()
    for name in ("!A", "B", "C"):
        (tmp_path / "D" / name).touch()
    searches = Searches(Drive(tmp_path))

    def others(entry):
        for number in range(600):
            searches.first(("D", f"*.{number}"), 0)

    start = searches.first(("D", "*.*"), DIRECTORY)
    assert list(rest_of(searches, *start, others)) == [".", "..", "!A", "B", "C"]
    assert list(rest_of(searches, *start)) == [".", "..", "!A", "B", "C"]


def test_a_file_that_is_renamed_during_a_search_is_not_met_again(tmp_path):
    for name in "ABC":
        (tmp_path / name).touch()
    searches = Searches(Drive(tmp_path))

    def rename(entry):
        (tmp_path / entry.name).rename(tmp_path / f"Z{entry.name}")
        (tmp_path / "B").unlink(missing_ok=True)
        searches.first(("*.*",), 0)

    assert list(rest_of(searches, *searches.first(("*.*",), 0), rename)) == ["A", "C"]


def test_a_place_that_no_search_left_finds_nothing(tmp_path):
    searches = Searches(Drive(tmp_path))
    searches.first(("*.*",), 0)

    assert [searches.next(bytes([it]) * PLACE_SIZE)[0] for it in (0, 1, 255)] == [None] * 3
