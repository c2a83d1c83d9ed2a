from games.kit.paths import in_any_case


def test_every_part_of_a_path_is_found_in_any_letter_case(tmp_path):
    (tmp_path / "Doors").mkdir()
    (tmp_path / "Doors" / "Lord.exe").write_text("found")

    assert in_any_case(tmp_path / "DOORS" / "lord.EXE").read_text() == "found"


def test_the_exact_spelling_comes_before_any_other(tmp_path):
    for name in ("ROB.ANS", "rob.ans"):
        (tmp_path / name).write_text(name)

    assert in_any_case(tmp_path / "rob.ans").read_text() == "rob.ans"


def test_what_is_missing_stays_as_it_was_given(tmp_path):
    assert in_any_case(tmp_path / "No" / "Such.dat") == tmp_path / "No" / "Such.dat"
