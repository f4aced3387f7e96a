from researchwiki.write.extractive.extractive_writer import ExtractiveWriter
from tests.support.extractive import CONTRIBUTION, paper_of, prose, write_with_abstract


def terms_of(text):
    return {term.name: term for term in write_with_abstract(prose(text, "3 Method")).terms}


def test_the_papers_own_name_comes_first_and_cites_its_definition():
    paper = paper_of(prose(f"Tidewatch runs in many ports around the world today. {CONTRIBUTION}", "Abstract"))
    term = ExtractiveWriter().write(paper).terms[0]
    assert (term.name, term.kind, term.defined) == ("Tidewatch", "method", True)
    assert paper.passages[term.cites[0] - 1].text == CONTRIBUTION


def test_an_abbreviation_and_its_long_form_are_one_term():
    terms = terms_of("We rely on berth allocation planning (BAP) in each port. We solve BAP once in every hour.")
    assert terms["berth allocation planning"].aliases == ("BAP",)
    assert not terms["berth allocation planning"].defined
    assert "BAP" not in terms


def test_kinds_come_from_a_names_form_and_neighbours():
    terms = terms_of(
        "We train on DockSet and report RMSE for HarbourGPT. The DockSet dataset raises the RMSE of HarbourGPT."
    )
    assert [terms[name].kind for name in ("DockSet", "RMSE", "HarbourGPT")] == ["dataset", "metric", "model"]


def test_a_recurring_technical_phrase_is_a_term_in_the_singular():
    terms = terms_of("We decode with beam search. The cost of beam search is low. Both of our beam searches end early.")
    assert terms["beam search"].kind == "concept"


def test_ordinary_words_authors_pointers_and_units_are_not_terms():
    sentence = "As McVelder et al. show in Table 2 [McV21], the proposed approach and the model size need 3 GiB. "
    assert set(terms_of(sentence * 5)) == {"Tidewatch", "QuayBench"}


def test_an_abbreviation_keeps_its_first_meaning_however_often_it_is_defined():
    terms = terms_of("We rely on berth planning (BP) in each port. " * 50 + "We also log the boiler pressure (BP).")
    assert [name for name, term in terms.items() if "BP" in term.aliases] == ["berth planning"]
