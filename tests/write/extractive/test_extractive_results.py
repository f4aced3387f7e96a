import pytest

from tests.support.extractive import prose, table, write_with_abstract

DATASETS = prose("We test on DockSet and on QuayBench. The DockSet dataset is the smaller of the two.", "4 Results")


def rows(*arguments):
    results = write_with_abstract(DATASETS, table(*arguments)).results
    return [(r.method, r.dataset, r.metric, r.value, r.setting, r.own) for r in results]


def test_a_header_names_dataset_and_metric_and_own_rows_come_first():
    header = ("Model", "Size", "DockSet F1", "QuayBench Test EM")
    assert rows(
        "Table 1: Results.", header, ("Linear [4]", "-", "51.0", "-"), ("Tidewatch†", "7B", "60.2 ± 0.3", "44%")
    ) == [
        ("Tidewatch", "DockSet", "F1", "60.2", "7B", True),
        ("Tidewatch", "QuayBench", "EM", "44%", "7B, Test", True),
        ("Linear", "DockSet", "F1", "51.0", "", False),
    ]


def test_the_caption_gives_what_the_header_lacks():
    expected = [("Linear", "DockSet", "accuracy", "51.0", "", False)]
    assert rows("Table 1: Mean accuracy.", ("Method", "DockSet"), ("Linear", "51.0")) == expected
    assert rows("Table 1: Results on DockSet.", ("Method", "accuracy"), ("Linear", "51.0")) == expected


def test_methods_may_run_across_the_top():
    assert rows("Table 1: F1 by port.", ("Dataset", "Linear", "Ours"), ("DockSet", "51.0", "60.2")) == [
        ("Ours", "DockSet", "F1", "60.2", "", True),
        ("Linear", "DockSet", "F1", "51.0", "", False),
    ]


@pytest.mark.parametrize(
    "arguments",
    [
        ("Table 1: Results.", ("Method", "DockSet"), ("Linear", "51.0")),
        ("Table 1: F1 and accuracy.", ("Method", "DockSet"), ("Linear", "51.0")),
        ("Table 1: DockSet and QuayBench.", ("Method", "F1"), ("Linear", "51.0")),
        ("Table 1: F1 on DockSet.", ("Method", "Params"), ("Linear", "51")),
        ("Table 1: F1.", ("Method", "DockSet"), ("Linear", "51.0/48.2")),
        ("Table 1: F1.", ("Method", "DockSet"), ("Linear", "51.0"), ("Linear", "55.0")),
        ("Table 1: F1.", ("Method", "DockSet"), ("w/o tides", "51.0")),
        ("Table 1: F1.", ("Layers", "DockSet"), ("Two", "51.0")),
    ],
)
def test_a_cell_that_cannot_be_told_for_sure_is_left_out(arguments):
    assert rows(*arguments) == []


def test_rows_are_bounded_in_number():
    many = [(f"Linear-{n}", "51.0") for n in range(300)]
    assert len(rows("Table 1: F1.", ("Method", "DockSet"), *many)) == 200


def test_a_dataset_keeps_its_version_and_methods_may_stand_in_a_later_column():
    header = ("Training", "Retriever", "DockSet 2.0")
    assert rows("Table 1: F1.", header, ("Single", "Linear", "51.0")) == [
        ("Linear", "DockSet 2.0", "F1", "51.0", "Single", False)
    ]


def test_unknown_metrics_of_one_dataset_do_not_take_the_captions_metric():
    assert rows("Table 1: F1.", ("Method", "DockSet Drift", "DockSet Lag"), ("Linear", "51.0", "3.2")) == []
