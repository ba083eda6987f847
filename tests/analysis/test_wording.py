from analysis.wording import natural_order, without_flags


def test_flags_are_left_out_of_messages_for_the_window():
    assert without_flags("Size (--size) is 3 (of 4).") == "Size is 3 (of 4)."
    assert without_flags("Skipped it (see --keep-rows).") == "Skipped it."


def test_levels_sort_as_people_expect():
    levels = ["-2", "1.25", "1.5", "10", "a", "Plot 2", "plot 10"]
    assert sorted(levels[3:] + levels[:3], key=natural_order) == levels
