"""An imported reference is exported as the type that it was, with the fields that its type needs."""

import json

import pytest
from bibtexparser.entrypoint import parse_string

from researchwiki.parse.csl import csl_metadata

LIBRARY = r"""
@inproceedings{a, title={Herons}, author={Lee, Ann}, booktitle={NeurIPS}, pages={1--10}, editor={Ito, Bo and Ng, Cy}}
@article{b, title={Storks}, author={Lee, Ann}, journal={Conference Studies}, volume={3}, number={2}}
@phdthesis{c, title={Ibises}, author={Lee, Ann}, school={Marsh University}}
@incollection{d, title={Egrets}, author={Lee, Ann}, booktitle={Waders}, publisher={Reed \& Sons}}
@book{e, title={Cranes}, editor={Ito, Bo}, publisher={Reed}, edition={2}}
@techreport{f, title={Rails}, author={Lee, Ann}, institution={Marsh Trust}, number={TR-7}}
"""


def entries(bibtex):
    return {
        entry.key: (entry.entry_type, {field.key: field.value for field in entry.fields if field.key != "title"})
        for entry in parse_string(bibtex).entries
    }


def exported(wiki, tmp_path, name, text):
    wiki.workspace.ingest(wiki.file(name, text))
    for suffix, kind in (("bib", "bibtex"), ("json", "csl-json")):
        assert wiki.run("export", "--format", kind, "-o", tmp_path / f"out.{suffix}").exit_code == 0
    return entries((tmp_path / "out.bib").read_text()), (tmp_path / "out.json").read_text()


def test_bibtex_comes_out_as_it_went_in_also_by_way_of_csl(wiki, tmp_path):
    bibtex, csl = exported(wiki, tmp_path, "library.bib", LIBRARY)
    assert bibtex == entries(LIBRARY)
    types = {item["id"]: item["type"] for item in json.loads(csl)}
    assert [types[key] for key in "abcdef"] == [
        "paper-conference",
        "article-journal",
        "thesis",
        "chapter",
        "book",
        "report",
    ]

    wiki.workspace.remove(run="last")
    assert exported(wiki, tmp_path, "library.json", csl)[0] == entries(LIBRARY)


def test_ris_types_are_translated_and_a_corrected_import_counts(wiki, tmp_path):
    ris = "TY  - {}\nID  - a\nTI  - Herons\nAU  - Lee, Ann\nT2  - ICML\nSP  - 1\nEP  - 9\nER  - \n"
    (item,) = json.loads(exported(wiki, tmp_path, "library.ris", ris.format("MGZN"))[1])
    assert (item["type"], item["page"]) == ("article-magazine", "1-9")
    bibtex, _ = exported(wiki, tmp_path, "library.ris", ris.format("CPAPER"))
    assert bibtex == {"a": ("inproceedings", {"author": "Lee, Ann", "booktitle": "ICML", "pages": "1--9"})}


@pytest.mark.parametrize(("named", "ours"), [("proceedings-article", "inproceedings"), ("posted-content", None)])
def test_crossref_says_the_type_too(named, ours):
    reference = csl_metadata({"type": named, "ISSN": ["1234-5678"], "page": "1-2"}).reference
    assert (reference and reference.type) == ours
