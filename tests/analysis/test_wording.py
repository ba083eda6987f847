from analysis.wording import without_flags


def test_flags_are_left_out_of_messages_for_the_window():
    assert without_flags("Size (--size) is 3 (of 4).") == "Size is 3 (of 4)."
    assert without_flags("Skipped it (see --keep-rows).") == "Skipped it."
    assert without_flags("Choose it (--decimal point or --decimal comma).") == "Choose it."
