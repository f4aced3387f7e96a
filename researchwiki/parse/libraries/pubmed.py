"""The MEDLINE format, which PubMed saves as `.nbib`."""

import re
from collections import defaultdict
from collections.abc import Iterator

from researchwiki.parse.libraries.entry import Entry
from researchwiki.parse.libraries.ris import ris_entry

_FIELD = re.compile(r"^([A-Z]{2,4}) *- (.*(?:\n +\S.*)*)", re.MULTILINE)
_RIS_TAGS = {
    "TI": "TI", "BTI": "BT", "AB": "AB", "FAU": "AU", "CN": "AU", "AU": "A1", "FED": "ED", "JT": "JF", "TA": "JA",
    "DP": "PY", "VI": "VL", "IP": "IS", "PG": "SP", "PB": "PB", "OT": "KW", "LID": "DO", "AID": "DO",
}  # fmt: skip


def read_pubmed(text: str) -> Iterator[Entry]:
    for record in re.split(r"^(?=PMID- )", text.lstrip(), flags=re.MULTILINE)[1:]:
        tags = defaultdict(list)
        for name, written in _FIELD.findall(record):
            value = " ".join(written.split())
            if name == "PMID":
                tags["UR"].append(f"https://pubmed.ncbi.nlm.nih.gov/{value}/")
            elif name == "CN":  # a body, as RIS marks one
                tags["AU"].append(f"{value},")
            elif name in _RIS_TAGS:
                tags[_RIS_TAGS[name]].append(value.removesuffix(".") if name == "TI" else value)
        yield ris_entry({**tags, "TY": ["JOUR" if "BT" not in tags else "CHAP" if "TI" in tags else "BOOK"]})
