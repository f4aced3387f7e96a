import json
from urllib.parse import unquote

import pytest

from tests.support.linking import add, concepts
from tests.support.loopback import Loopback, Response

KNOWN = {"aspirin": ["2244"], "acetylsalicylate": ["2244"], "mercury": ["1", "2"], "quuxamine": ["2244"]}
IDS = {"uniprot": "uniprot:2244", "pubchem": "pubchem.compound:2244", "mesh": "mesh:2244", "bao": "BAO:2244"}


class Vocabularies(Loopback):
    def __init__(self):
        super().__init__()
        self.faults, self.names = [], []

    def respond(self, request):
        if self.faults:
            return self.faults.pop(0)
        query = request.query
        name = query.get("label") or query.get("q") or query.get("query", "").split(" ")[0].removeprefix("gene_exact:")
        name = name or unquote(request.path.split("/")[5])
        self.names.append(name)
        ids = KNOWN.get(name, [])
        if request.path == "/uniprotkb/search":
            reply = {"results": [{"primaryAccession": each} for each in ids[: int(query["size"])]]}
        elif request.path == "/mesh/lookup/descriptor":
            reply = [{"resource": f"http://id.nlm.nih.gov/mesh/{each}"} for each in ids[: int(query["limit"])]]
        elif request.path == "/ols4/api/search":
            docs = [{"obo_id": f"BAO:{each}", "label": "a drug", "synonym": [name]} for each in ids]
            reply = {"response": {"docs": [*docs, {"obo_id": "BAO:9", "label": f"{name} assay"}]}}
        elif ids:
            reply = {"PropertyTable": {"Properties": [{"CID": int(each)} for each in ids]}}
        else:
            return Response(json.dumps({"Fault": {"Code": "PUGREST.NotFound"}}), 404)
        return Response(json.dumps(reply))


@pytest.fixture
def server(wiki, monkeypatch):
    with Vocabularies() as made:
        for name in ("UNIPROT", "PUBCHEM", "MESH", "OLS"):
            monkeypatch.setenv(f"RESEARCHWIKI_{name}_URL", made.url)
        add(wiki, "alder", "aspirin", "mercury", "moonwort")
        add(wiki, "birch", "acetylsalicylate", "mercury")
        add(wiki, "secret", "quuxamine", private=True)
        yield made


def identify(wiki, *arguments):
    return json.loads(wiki.run("concept", "identify", *arguments, "--json").stdout)


def ids(wiki):
    return {
        tuple(c["ontology_ids"]): c["sources"] for c in wiki.exported("index.json")["concepts"] if c["ontology_ids"]
    }


@pytest.mark.parametrize("vocabulary", IDS)
def test_two_names_with_one_id_become_one_and_each_public_name_is_asked_once(wiki, server, vocabulary):
    planned = identify(wiki, vocabulary, "--dry-run")["asked"]
    assert (planned, server.requests) == (["acetylsalicylate", "aspirin", "mercury", "moonwort"], [])
    wiki.configure(network={"retries": 1})
    server.faults = [Response(status=503 if vocabulary == "pubchem" else 429, headers={"Retry-After": "0"})]
    report = identify(wiki, vocabulary)
    assert (report["ids"], report["ambiguous"]) == ({IDS[vocabulary]: ["acetylsalicylate", "aspirin"]}, ["mercury"])
    assert ids(wiki) == {(IDS[vocabulary],): ["alder", "birch"]}
    assert IDS[vocabulary] in (wiki.vault / "wiki/concepts/Acetylsalicylate.md").read_text()
    assert identify(wiki, vocabulary)["ids"] == report["ids"]
    assert server.names == planned


@pytest.mark.parametrize(
    ("vocabulary", "fault"),
    [
        ("uniprot", Response('{"results": 3}')),
        ("pubchem", Response(status=503)),
        ("mesh", Response(status=404)),
        ("bao", Response("")),
    ],
)
def test_a_failure_is_not_stored_as_a_miss(wiki, server, vocabulary, fault):
    server.faults = [fault]
    assert wiki.run("concept", "identify", vocabulary).exit_code == 3
    assert list(identify(wiki, vocabulary)["ids"].values()) == [["acetylsalicylate", "aspirin"]]


def test_the_reader_overrules_and_forgets(wiki, server):
    identify(wiki, "mesh")
    assert wiki.run("concept", "split", "acetylsalicylate", "aspirin").exit_code == 0
    assert list(concepts(wiki)) == ["Mercury"]
    wiki.run("concept", "undo")
    assert len(concepts(wiki)) == 2
    identify(wiki, "mesh", "--forget")
    assert list(concepts(wiki)) == ["Mercury"]


def test_an_alias_is_asked_only_as_a_symbol_and_never_if_it_has_two_meanings(wiki, server):
    add(wiki, "cedar", "tumor protein|TP53", "proximal policy optimization|PPO")
    add(wiki, "damson", "polyphenol oxidase|PPO")
    assert not {"TP53", "PPO"} & {*identify(wiki, "pubchem", "--dry-run")["asked"]}
    assert {"TP53", "PPO", "tumor protein"} & {*identify(wiki, "uniprot", "--dry-run")["asked"]} == {"TP53"}


@pytest.mark.parametrize(
    "data",
    [
        b"id,name,synonyms\nlab:1,Aspirin,ASA|acetylsalicylates\nlab:2,mercury,\nlab:3,Mercury,\n",
        'Our terms\r\n\r\nName;ID;Synonyms\r\nAspirin;lab:1;"ASA; acetylsalicylate"\r\n;;\r\n'.encode("utf-16"),
    ],
)
def test_a_file_of_ones_own_needs_no_service(wiki, server, data):
    identify(wiki, wiki.file("terms.csv", data))
    assert (ids(wiki), server.requests) == ({("lab:1",): ["alder", "birch"]}, [])


@pytest.mark.parametrize(("text", "said"), [("a,b\n1,2\n", "no columns"), ("id,name\n1,a,b\n", "Line 2")])
def test_a_file_that_is_no_vocabulary(wiki, text, said):
    assert said in wiki.run("concept", "identify", wiki.file("terms.csv", text)).stderr
