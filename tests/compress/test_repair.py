from credence.compress.repair import repaired

SOURCE = "About the deposit: it is 400 pounds, I think. I have 2 keys and 15 boxes. The van comes at 9. Then the lift."


def test_a_tag_stays_only_if_it_was_said_just_before_its_quote():
    summary = "moving\n- it is 400 pounds [deposit] (unconfirmed)\n- The van comes at 9 [lift]"
    assert repaired(summary, SOURCE) == "moving\n- it is 400 pounds [deposit] (unconfirmed)\n- The van comes at 9"


def test_a_line_inside_another_goes_unless_it_differs_in_status_or_value():
    longer = "- I have 2 keys and 15 boxes"
    assert repaired(f"moving\n- I have 2 keys\n{longer}", SOURCE) == f"moving\n{longer}"
    doubted = f"moving\n- 15 boxes (unconfirmed)\n{longer}"
    assert repaired(doubted, SOURCE) == doubted
    assert repaired(f"moving\n- 5 boxes\n{longer}", f"{SOURCE} 5 boxes").count("\n") == 2


def test_invented_values_stray_text_and_a_cut_line_go():
    summary = "moving\nstray\n\n- I have 3 keys\n- The van comes at 9\n- it is 400 pounds (unconf"
    assert repaired(summary, SOURCE, is_whole=False) == "moving\n- The van comes at 9"
