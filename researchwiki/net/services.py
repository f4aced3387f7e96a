"""The metadata services, and the base URLs that the user set for them."""

import os
from typing import NamedTuple

from researchwiki.domain.identifiers import is_web_url
from researchwiki.errors import ConfigError
from researchwiki.net.offline import is_offline


class Service(NamedTuple):
    name: str
    public_url: str
    delay: float  # seconds between requests, within the service's limit
    key_header: str = ""
    key_scheme: str = "Bearer"

    def setting(self, what: str) -> str:
        return os.environ.get(self.variable(what), "").strip()

    @property
    def own_url(self) -> str | None:
        url = self.setting("URL").rstrip("/")
        if url and not is_web_url(url):
            raise ConfigError(
                f"{self.variable('URL')} is {url!r}, which is not a web address.",
                "Write it like http://localhost:8000.",
            )
        return url or None

    @property
    def may_be_asked(self) -> bool:
        return bool(self.own_url) or not is_offline()

    @property
    def headers(self) -> dict[str, str]:
        key = self.setting("KEY")
        if not (key and self.key_header):
            return {}
        return {self.key_header: f"{self.key_scheme} {key}" if self.key_header == "Authorization" else key}

    def variable(self, what: str) -> str:
        return f"RESEARCHWIKI_{self.name.replace(' ', '').removesuffix('.org').upper()}_{what}"


ARXIV = Service("arXiv", "https://export.arxiv.org", 3.0)
CROSSREF = Service("Crossref", "https://api.crossref.org", 0.5)
OPENALEX = Service("OpenAlex", "https://api.openalex.org", 0.1, "Authorization")
UNPAYWALL = Service("Unpaywall", "https://api.unpaywall.org", 0.1)
SEMANTIC_SCHOLAR = Service("Semantic Scholar", "https://api.semanticscholar.org", 1.0, "x-api-key")
GITHUB = Service("GitHub", "https://api.github.com", 0.1, "Authorization")
HAL = Service("HAL", "https://api.archives-ouvertes.fr", 0.5)
CORE = Service("CORE", "https://api.core.ac.uk", 2.0, "Authorization")
ARCHIVE = Service("archive.org", "https://archive.org", 1.0)
DOI = Service("doi.org", "https://doi.org", 1.0)
UNIPROT = Service("UniProt", "https://rest.uniprot.org", 0.2)
PUBCHEM = Service("PubChem", "https://pubchem.ncbi.nlm.nih.gov", 0.25)
MESH = Service("MeSH", "https://id.nlm.nih.gov", 0.35)
OLS = Service("OLS", "https://www.ebi.ac.uk", 0.2)
SERVICES: tuple[Service, ...] = (ARXIV, CROSSREF, OPENALEX, UNPAYWALL, SEMANTIC_SCHOLAR, GITHUB, HAL, CORE, ARCHIVE)
SERVICES += (DOI, UNIPROT, PUBCHEM, MESH, OLS)

# No link from a paper is followed to these, so they are not among the `own_urls`.
ZOTERO = Service("Zotero", "http://127.0.0.1:23119/api", 0.0)
READWISE = Service("Readwise", "https://readwise.io", 3.0, "Authorization", "Token")
YOUTUBE = Service("YouTube", "https://www.youtube.com", 1.0)


def own_urls() -> list[str]:
    return [url for service in SERVICES if (url := service.own_url)]
