"""When two entries are one work, and that names leave as they came."""

import json

import pytest

from researchwiki.parse.library_export import read_export

BOOK = "doi={10.5555/book}, year=2018"
ANN = "author={Lee, Ann}"


def count(wiki, *entries):
    """Each entry comes in a file of its own, and then all come again in one."""
    texts = [f"@{entry.replace('{', f'{{key{number}, ', 1)}\n" for number, entry in enumerate(entries)]
    for number, text in enumerate([*texts, "".join(reversed(texts))]):
        wiki.workspace.ingest(wiki.file(f"{number}.bib", text))
    return len(json.loads(wiki.run("export", "--format", "csl-json").stdout))


@pytest.mark.parametrize(
    "entries",
    [
        [f"incollection{{title={{{title}}}, {ANN}, {BOOK}}}" for title in ("Lamps", "Weed and Silt", "Keepers")],
        [f"incollection{{title={{Tides, Part {n}}}, pages={{{n}0--{n}9}}, {BOOK}}}" for n in (1, 2)],
        [f"book{{title={{Harbours}}, {BOOK}}}", f"inbook{{title={{Weed}}, {ANN}, {BOOK}}}"],
        [f"article{{title={{Lamps}}, {ANN}, {BOOK}}}", f"article{{title={{Weed}}, author={{Ito, Bo}}, {BOOK}}}"],
        [f"book{{title={{Harbours}}, {ANN}, edition={{{n}}}}}" for n in (1, 2)],
        [f"report{{title={{Annual Report}}, {ANN}, year={year}}}" for year in (2018, 2019)],
        [f"article{{title={{Editorial}}, {ANN}, year=2018, number={n}, pages={n}1}}" for n in (1, 2, 3)],
        [f"{kind}{{title={{Weed}}, {ANN}}}" for kind in ("phdthesis", "article")],
    ],
)
def test_works_that_share_a_doi_or_a_title_stay_apart(wiki, entries):
    assert count(wiki, *entries) == len(entries)


@pytest.mark.parametrize(
    "entries",
    [
        [f"incollection{{title={{{title}}}, {ANN}, {BOOK}}}" for title in ("Weed", "Weed: A Survey")],
        [f"article{{title={{{title}}}, {ANN}, {BOOK}}}" for title in ("Weed in Wells", "Algen im Schacht")],
        [f"article{{title={{Weed}}, {ANN}, {BOOK}, volume={n}, pages={n}1}}" for n in (1, 2)],
        [f"article{{title={{Weed}}, {ANN}, year={year}}}" for year in (2018, 2019)],
        [f"misc{{title={{Weed in CO$_2$}}, {ANN}}}", "article{title={WEED IN CO2.}, author={Lee A}, volume=3}"],
    ],
)
def test_two_entries_for_one_work_are_one_source(wiki, entries):
    assert count(wiki, *entries) == 1


NAMES = (
    "{Ministry of Tides, Harbours and Locks} and {Harbour Board} and van der Marn, Ilse and Okoro, IV, Tobias and "
    "Le Bris, Anne and García Núñez, José and Vesk, Jr., Arne and Li, Y. and Li, Y. and Team, Ada and others"
)


def test_names_are_exported_as_they_came(wiki):
    wiki.workspace.ingest(wiki.file("a.bib", f"@book{{a, title={{CO$_2$ at 10$^8$}}, author={{{NAMES}}}}}"))
    bibtex = wiki.run("export", "--format", "bibtex").stdout
    assert f"author = {{{NAMES}}}" in bibtex
    assert r"CO\textsubscript{2} at 10\textsuperscript{8}" in bibtex
    csl = wiki.run("export", "--format", "csl-json").stdout
    assert json.loads(csl)[0]["author"][1::3][:2] == [
        {"literal": "Harbour Board"},
        {"family": "Le Bris", "given": "Anne"},
    ]
    through_csl, direct = read_export(csl.encode(), ".json"), read_export(bibtex.encode(), ".bib")
    assert through_csl[0].metadata.authors == direct[0].metadata.authors
