from researchwiki.domain.table import Cell, Table
from researchwiki.parse.grid import GridCell, table_from_grid


def grid(*rows):
    return [[cell if isinstance(cell, GridCell) else GridCell(cell) for cell in row] for row in rows]


def test_stacked_headers_are_told_from_their_spans():
    table = table_from_grid(
        grid(
            [GridCell("Model", rows=2), GridCell("Dev", columns=2), GridCell("Size", rows=2)],
            ["EM", "F1"],
            ["Ours", "71.2 ± 0.3", "80.1", "7B"],
        )
    )
    assert table.header == ("Model", "Dev EM", "Dev F1", "Size")
    assert table.rows == (("Ours", "71.2 ± 0.3", "80.1", "7B"),)
    assert table.headers_of(0, 2) == ("Ours", "Dev", "F1")


def test_a_spanning_header_does_not_take_the_first_results():
    table = table_from_grid(grid(["Model", GridCell("Score", columns=2)], ["A", "1", "2"], ["B", "3", "4"]))
    assert len(table.rows) == 2


def test_a_spanning_label_or_value_holds_for_each_of_its_places():
    table = table_from_grid(
        grid(
            ["Family", "Size", "Dev", "Test"],
            [GridCell("Llama", rows=2), "7B", "1", "2"],
            ["13B", GridCell("3", columns=2)],
            [GridCell("Human", columns=2), "5", "6"],
        )
    )
    assert table.rows == (("Llama", "7B", "1", "2"), ("Llama", "13B", "3", "3"), ("Human", "", "5", "6"))


def test_a_label_that_recurs_names_its_group():
    table = table_from_grid(
        grid(
            ["Method", "EM", "F1"],
            [GridCell("Closed book", columns=3)],
            ["Direct", "1", "2"],
            ["", GridCell("Open book", columns=2)],
            ["Direct", "3", "4"],
            ["Ours", "5", "6"],
        )
    )
    assert [row[0] for row in table.rows] == [
        "Closed book", "Direct (Closed book)", "Open book", "Direct (Open book)", "Ours"
    ]  # fmt: skip
    assert table.headers_of(3, 1) == ("Open book", "Direct", "EM")
    assert table.headers_of(4, 2) == ("Open book", "Ours", "F1")


def test_spacing_rows_and_columns_are_dropped_and_short_rows_filled():
    table = table_from_grid(grid(["", GridCell("Dev", columns=3)], ["", "EM", "", "F1"], [""], ["A", "1"]))
    assert (table.header, table.rows) == (("", "Dev EM", "Dev F1"), (("A", "1", ""),))


def test_bold_marks_and_boxes_are_stored():
    best = GridCell("80.1†", bold=True, page=3, box=(1, 2, 3, 4))
    table = table_from_grid(grid(["Model", "F1"], [GridCell("Ours^a", marks="a"), best]))
    stored = Table.model_validate_json(table.model_dump_json())
    assert stored.cell(0, 1) == Cell(3, (1, 2, 3, 4), bold=True, marks="†")
    assert stored.cell(0, 0).marks == "a"


def test_a_table_of_an_earlier_release_has_plain_cells():
    table = Table.model_validate({"header": ["Model", "F1"], "rows": [["Ours", "1"]]})
    assert (table.cell(0, 1), table.headers_of(0, 1)) == (Cell(), ("Ours", "F1"))


def test_absurd_spans_cost_nothing():
    assert table_from_grid(grid([GridCell("x", columns=10**9)])).flaw
    assert len(table_from_grid(grid(["a", "b"], [GridCell("x", rows=10**9), "1"], ["2"])).rows) == 2
    assert table_from_grid([]).rows == ()
