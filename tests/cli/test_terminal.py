from annotator.cli.terminal import print_table


def test_a_table_keeps_line_ends_and_drops_other_control_characters(capsys):
    print_table(["Title\x1b[2J"], [["one\x1b[31m\ntwo"]])
    lines = [line.strip() for line in capsys.readouterr().out.splitlines()]
    assert {"Title [2J", "one [31m", "two"} <= set(lines)
