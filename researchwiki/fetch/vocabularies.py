"""Asks the public vocabularies for the ids of a name. Each gives every exact match, so that ambiguity shows."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple
from urllib.parse import quote

from researchwiki.errors import PaperNotFound, SourceUnavailable
from researchwiki.net.services import MESH, OLS, PUBCHEM, UNIPROT, Service
from researchwiki.net.web import Web

_GENE_SYMBOL = re.compile(r"[A-Za-z][A-Za-z0-9.-]*")
_ID = re.compile(r"[\w.]+:[\w.-]+", re.ASCII)


class Vocabulary(NamedTuple):
    service: Service
    ask: Callable[[Web, str, int], list[str]]  # with a name and a taxon's id
    has_symbols: bool = False  # it knows things by their abbreviations, and by nothing with a space in it

    def takes(self, name: str, *, is_alias: bool) -> bool:
        """A paper's "RAG" is not the compound of that name, so an alias is asked for only as a symbol."""
        return bool(_GENE_SYMBOL.fullmatch(name)) if self.has_symbols else not is_alias

    def ids(self, web: Web, name: str, organism: int) -> list[str]:
        try:
            found = sorted(set(self.ask(web, name, organism)))
            if not all(map(_ID.fullmatch, found)):
                raise TypeError
        except PaperNotFound:
            hint = f"Check {self.service.variable('URL')}, if you set it."
            raise SourceUnavailable(f"{self.service.name} answered HTTP 404.", hint) from None
        except (KeyError, TypeError, AttributeError):
            hint = "Nothing was stored for this name."
            raise SourceUnavailable(f"{self.service.name} sent a reply of an unknown form.", hint) from None
        return found


def _uniprot(web: Web, name: str, organism: int) -> list[str]:
    query = f"gene_exact:{name} AND organism_id:{organism} AND reviewed:true"
    reply = web.ask(UNIPROT, "/uniprotkb/search", query=query, fields="accession", format="json", size="2")
    return [f"uniprot:{entry['primaryAccession']}" for entry in reply["results"]]


def _pubchem(web: Web, name: str, _organism: int) -> list[str]:
    try:
        reply = web.ask(PUBCHEM, f"/rest/pug/compound/name/{quote(name, safe='')}/property/Title,MolecularFormula/JSON")
    except PaperNotFound:
        return []
    return [f"pubchem.compound:{entry['CID']}" for entry in reply["PropertyTable"]["Properties"] if entry["CID"]]


def _mesh(web: Web, name: str, _organism: int) -> list[str]:
    reply = web.ask_for_list(MESH, "/mesh/lookup/descriptor", label=name, match="exact", limit="2")
    return [f"mesh:{entry['resource'].rpartition('/')[2]}" for entry in reply]


def _bao(web: Web, name: str, _organism: int) -> list[str]:
    fields = {"queryFields": "label,synonym", "fieldList": "obo_id,label,synonym"}
    reply = web.ask(OLS, "/ols4/api/search", q=name, ontology="bao", exact="true", rows="50", **fields)

    def is_named(term: dict[str, Any]) -> bool:
        names = (term["label"], *term.get("synonym", ()), *term.get("exact_synonyms", ()))
        return name.casefold() in map(str.casefold, names)

    return [term["obo_id"] for term in reply["response"]["docs"] if term.get("obo_id") and is_named(term)]


VOCABULARIES = {
    "uniprot": Vocabulary(UNIPROT, _uniprot, has_symbols=True),
    "pubchem": Vocabulary(PUBCHEM, _pubchem),
    "mesh": Vocabulary(MESH, _mesh),
    "bao": Vocabulary(OLS, _bao),
}
