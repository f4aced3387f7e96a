from researchwiki.text.hedges import hedges, negations


def test_hedges_and_negations_are_found():
    text = "This suggests that it may gain up to 5% without training, but it doesn’t scale."
    assert hedges(text) == ["suggests", "may", "up to"]
    assert negations(text) == ["without", "doesn't"]


def test_idioms_are_neither():
    text = "In May 2020 we asked about tools, not only whether or not the most likely one appears in it."
    assert hedges(text) == negations(text) == []
