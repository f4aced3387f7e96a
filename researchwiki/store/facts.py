"""The named inputs of a build. Whatever changes one touches it, and only what read a touched fact is made again."""

from enum import StrEnum
from typing import NewType

Fact = NewType("Fact", str)


class About(StrEnum):
    """A kind of fact. The comment says what names one of them."""

    # Stored things.
    SOURCE = "source"  # its id: the source or its record
    ENTRY = "entry"  # a source's id: its entry in the index
    DOI = "doi"  # a DOI: which source has it
    PAGE = "page"  # its id: where it is in the vault
    MARKS = "marks"  # a page's id: the reader's rating and ticks on it
    DAY = "day"  # a date: what was added or had news then
    MONTH = "month"  # YYYY-MM: what was added then
    RUNS = "runs"  # a date: its runs and its feed
    PREVIOUS_DAY = "previous-day"  # a date: which digest comes before its own
    EXPLANATION = "explanation"  # its page's id: its sentences, or how far behind it is
    TABLE = "table"  # its id: the definition of one of the reader's tables
    QUESTION = "question"  # its id: one of the reader's standing questions
    SUCCESSOR = "successor"  # a question's id: the page on which it was saved again
    CHANGES = "changes"  # a date: what changed in those questions and tables
    CELLS = "cells"  # a source's id: its answers to the questions of the tables
    CLAIM_FILE = "claim-file"  # its path under `records/claims/`
    VAULT_PDF = "vault-pdf"  # a source's id, a space, and the path of a PDF that the reader may mark
    EXPORT_FILE = "export"  # its name

    # Concepts and citations.
    MEANING = "meaning"  # a name's key: which concept it means
    CONCEPTS_OF = "concepts-of"  # a source's id
    MEMBERS = "members"  # a concept's id: its papers
    LISTING = "listing"  # the id of a page that lists some of a concept's papers
    NEW_CONCEPTS = "new-concepts"  # a date
    EDGES = "edges"  # a source's id: what it cites, and what cites it

    # Claims, results and conflicts.
    CLAIMS = "claims"  # a source's id: how its claims stand
    COMPARISON = "comparison"  # dataset-metric
    RESULTS_ON = "results-on"  # a dataset's key
    CONFLICT = "conflict"  # its id after the colon
    NEW_CONFLICTS = "new-conflicts"  # a date
    TENSIONS = "tensions"  # the key of a dataset or a method: the conflicts about it
    DISPUTES = "disputes"  # a source's id: the conflicts that it is in

    # Three of those as they are without the private sources. The export reads these.
    PUBLIC_CLAIMS = "public-claims"
    PUBLIC_COMPARISON = "public-comparison"
    PUBLIC_CONFLICT = "public-conflict"

    # Work that linking has still to do.
    NOTED = "noted"  # a source's id and its files' stamp: its claims are in the catalogue already
    TO_ASSESS = "assess"  # a source's id
    WORDING = "wording"  # what some claims assert
    TEST = "test"  # a dataset's key
    ENTRANT = "entrant"  # dataset-method

    def of(self, name: object) -> Fact:
        return Fact(f"{self}:{name}")


EVERYTHING = Fact("everything")  # read by every output
ALWAYS = Fact("always")  # touched by every build, and read by the pages that sum up the whole wiki
FAILURES = Fact("failures")  # those that stand
INDEX = Fact("index")
INDEX_HEADER = Fact("index-header")
INDEX_EDITS = Fact("index-edits")
INDEX_COMMENTS = Fact("index-comments")
EXPORT_HEADER = Fact("export-header")
EXPORTED_CONCEPTS = Fact("exported")
BIBLIOGRAPHIES = Fact("bibliographies")  # any entry, its source, or what it resolves to
SHARED_CLAIMS = Fact("canonical")
CLAIM_SETTINGS = Fact("claim-settings")
CLAIM_DECISIONS = Fact("claim-decisions")
CONCEPT_DECISIONS = Fact("concept-decisions")
CONCEPT_GLOSSES = Fact("concept-glosses")
ONTOLOGY_IDS = Fact("ontology-ids")
