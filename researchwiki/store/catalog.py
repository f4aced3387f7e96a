"""The cache that keeps a run's cost in step with what changed, and not with the size of the wiki.

Everything that an output is made from has a name, a *fact*, such as `source:<id>` or `page:<id>`. A stage that
sees a fact change touches it. Outputs that read a touched fact are made again, and then the list is cleared.
"""

from collections.abc import Iterable, Mapping

from researchwiki.store.cache_owner import claim_cache
from researchwiki.store.database import Cache
from researchwiki.store.facts import About, Fact
from researchwiki.store.layout import Layout
from researchwiki.store.privacy import PUBLIC_SOURCES_VIEW

CATALOG_FILE = "catalog.sqlite"
# Raise this when the same files give other rows, pages, index entries or export. The next build then makes all again.
REVISION = 8

_SCHEMA = """
CREATE TABLE IF NOT EXISTS touched (fact TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS observed (fact TEXT PRIMARY KEY, fingerprint TEXT) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS sources (
    id TEXT PRIMARY KEY, stamp TEXT, month TEXT, added TEXT, ingested TEXT, changed TEXT, published TEXT, title TEXT,
    run TEXT, state TEXT, writer TEXT, held_back INTEGER, pressing INTEGER,
    private INTEGER, chosen INTEGER, score REAL, due TEXT, authors TEXT);
CREATE INDEX IF NOT EXISTS sources_by_day ON sources (added);
CREATE TABLE IF NOT EXISTS keys (key TEXT, source TEXT, PRIMARY KEY (key, source)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS keys_by_source ON keys (source);
CREATE TABLE IF NOT EXISTS updates (source TEXT, day TEXT, PRIMARY KEY (source, day)) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS entries (
    id TEXT PRIMARY KEY, ingested TEXT, added TEXT, private INTEGER, yaml TEXT, json TEXT);
CREATE INDEX IF NOT EXISTS entries_in_order ON entries (ingested, id);
CREATE INDEX IF NOT EXISTS entries_by_privacy ON entries (private, id);
CREATE TABLE IF NOT EXISTS raw_files (uri TEXT PRIMARY KEY, source TEXT) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS raw_files_by_source ON raw_files (source);
CREATE TABLE IF NOT EXISTS exported (id TEXT PRIMARY KEY, added TEXT, json TEXT);
CREATE INDEX IF NOT EXISTS exported_in_order ON exported (added, id);

CREATE TABLE IF NOT EXISTS pages (
    id TEXT PRIMARY KEY, path TEXT, target TEXT, stamp TEXT, rating REAL, read INTEGER, ticked TEXT, offers INTEGER);
CREATE TABLE IF NOT EXISTS page_reads (number INTEGER PRIMARY KEY, page TEXT UNIQUE, facts TEXT);
CREATE TABLE IF NOT EXISTS page_facts (fact INTEGER, page INTEGER, PRIMARY KEY (fact, page)) WITHOUT ROWID;
"""

# What researchwiki.link derives. A `saying` is a statement with its evidence, as JSON.
_LINKS = """
CREATE TABLE IF NOT EXISTS gists (source TEXT PRIMARY KEY, outline TEXT, tldr TEXT);
CREATE TABLE IF NOT EXISTS questions (source TEXT, position INTEGER, saying TEXT, PRIMARY KEY (source, position));

CREATE TABLE IF NOT EXISTS mentions (
    source TEXT, head TEXT, position INTEGER, defined INTEGER, role TEXT, names TEXT, introduction TEXT, saying TEXT,
    PRIMARY KEY (source, head));
CREATE INDEX IF NOT EXISTS mentions_by_head ON mentions (head, source, position, defined, role);
CREATE TABLE IF NOT EXISTS spellings (
    head TEXT, key TEXT, source TEXT, text TEXT, is_name INTEGER, kind TEXT, PRIMARY KEY (head, key, source))
    WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS spellings_by_key ON spellings (key);
CREATE INDEX IF NOT EXISTS spellings_by_source ON spellings (source);
CREATE TABLE IF NOT EXISTS meanings (scope TEXT, key TEXT, concept TEXT, PRIMARY KEY (scope, key)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS meanings_by_concept ON meanings (scope, concept);
CREATE TABLE IF NOT EXISTS concepts (
    scope TEXT, id TEXT, name TEXT, kind TEXT, aliases TEXT, papers INTEGER, since TEXT, sources TEXT, ids TEXT,
    PRIMARY KEY (scope, id));
CREATE INDEX IF NOT EXISTS concepts_by_size ON concepts (scope, papers);
CREATE INDEX IF NOT EXISTS concepts_by_day ON concepts (scope, since, id);
CREATE TABLE IF NOT EXISTS members (
    scope TEXT, concept TEXT, source TEXT, position INTEGER, head TEXT, phrase TEXT, judged TEXT,
    PRIMARY KEY (scope, concept, source)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS members_by_source ON members (source, scope);
CREATE TABLE IF NOT EXISTS uses (source TEXT, key TEXT, saying TEXT, PRIMARY KEY (source, key));
CREATE INDEX IF NOT EXISTS uses_by_key ON uses (key, source, saying IS NULL);
CREATE TABLE IF NOT EXISTS doubts (
    source TEXT, scope TEXT, concept TEXT, key TEXT, PRIMARY KEY (source, scope, concept)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS doubts_by_concept ON doubts (scope, concept);

CREATE TABLE IF NOT EXISTS texts (source TEXT PRIMARY KEY, text_sha256 TEXT, first INTEGER, last INTEGER);
CREATE TABLE IF NOT EXISTS text_blocks (
    id INTEGER PRIMARY KEY AUTOINCREMENT, source TEXT, block TEXT, page INTEGER, own INTEGER);
CREATE VIRTUAL TABLE IF NOT EXISTS text_words USING fts5(plain, cased, content='', columnsize=0, tokenize=ascii);
CREATE TABLE IF NOT EXISTS phrases (
    scope TEXT, concept TEXT, phrase TEXT, name TEXT, PRIMARY KEY (scope, concept, phrase)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS phrases_by_text ON phrases (phrase);
CREATE TABLE IF NOT EXISTS sought (phrase TEXT PRIMARY KEY, key_word TEXT) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS sought_by_word ON sought (key_word);
CREATE TABLE IF NOT EXISTS occurrences (
    source TEXT, phrase TEXT, own INTEGER, block TEXT, page INTEGER, defined INTEGER, saying TEXT,
    PRIMARY KEY (source, phrase));
CREATE INDEX IF NOT EXISTS occurrences_by_phrase ON occurrences (phrase, own, source);

CREATE TABLE IF NOT EXISTS explanations (
    page TEXT PRIMARY KEY, stamp TEXT, papers INTEGER, behind INTEGER, pruned INTEGER, asked_for INTEGER,
    failed INTEGER, public_id TEXT, public_name TEXT, public_text TEXT);
CREATE TABLE IF NOT EXISTS explained (source TEXT, page TEXT, PRIMARY KEY (source, page)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS explained_by_page ON explained (page);

CREATE TABLE IF NOT EXISTS bibliography (
    id INTEGER PRIMARY KEY AUTOINCREMENT, source TEXT, position INTEGER, work TEXT, target TEXT, text TEXT);
CREATE INDEX IF NOT EXISTS bibliography_by_source ON bibliography (source);
CREATE INDEX IF NOT EXISTS bibliography_by_work ON bibliography (work);
CREATE INDEX IF NOT EXISTS bibliography_by_target ON bibliography (target) WHERE target IS NOT NULL;
CREATE TABLE IF NOT EXISTS bibliography_keys (key INTEGER, entry INTEGER, PRIMARY KEY (key, entry)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS work_keys (
    key INTEGER, source TEXT, title TEXT, surname TEXT, ids TEXT, PRIMARY KEY (key, source));
CREATE INDEX IF NOT EXISTS work_keys_by_source ON work_keys (source);
CREATE TABLE IF NOT EXISTS edges (
    origin TEXT, target TEXT, type TEXT, saying TEXT, PRIMARY KEY (origin, target, type));
CREATE INDEX IF NOT EXISTS edges_by_target ON edges (target, type, origin);
CREATE TABLE IF NOT EXISTS cited (source TEXT PRIMARY KEY, papers INTEGER) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS wanted (work TEXT PRIMARY KEY, papers INTEGER) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS wanted_by_size ON wanted (papers DESC, work);
"""

# What researchwiki.claims derives. A `wording` is shared by claims that differ in nothing that matters.
_CLAIMS = """
CREATE TABLE IF NOT EXISTS claims (
    source TEXT, id TEXT, position INTEGER, wording TEXT, topic TEXT, stance INTEGER, null_result INTEGER, text TEXT,
    body TEXT, PRIMARY KEY (source, id));
CREATE INDEX IF NOT EXISTS claims_by_wording ON claims (wording, source, topic, stance) WHERE wording IS NOT NULL;
CREATE INDEX IF NOT EXISTS claims_by_topic ON claims (topic, stance, wording) WHERE topic IS NOT NULL;
CREATE INDEX IF NOT EXISTS null_results ON claims (text) WHERE null_result;
CREATE TABLE IF NOT EXISTS claim_keys (key TEXT, wording TEXT, PRIMARY KEY (key, wording)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS likenesses (
    wording TEXT, other TEXT, source TEXT, opposed INTEGER, similarity REAL, PRIMARY KEY (wording, other, source))
    WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS likenesses_by_source ON likenesses (source);
CREATE TABLE IF NOT EXISTS groupings (scope TEXT, wording TEXT, canonical TEXT, PRIMARY KEY (scope, wording))
    WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS groupings_by_canonical ON groupings (scope, canonical);
CREATE TABLE IF NOT EXISTS canonical (scope TEXT, id TEXT, papers INTEGER, members TEXT, PRIMARY KEY (scope, id));

CREATE TABLE IF NOT EXISTS results (
    source TEXT, position INTEGER, dataset TEXT, metric TEXT, method TEXT, amount REAL, own INTEGER, body TEXT,
    PRIMARY KEY (source, position));
CREATE INDEX IF NOT EXISTS results_by_test ON results (dataset, metric, source);
CREATE INDEX IF NOT EXISTS results_by_method ON results (dataset, method, metric, amount, own);
CREATE TABLE IF NOT EXISTS findings (dataset TEXT, source TEXT, saying TEXT, PRIMARY KEY (dataset, source));
CREATE INDEX IF NOT EXISTS findings_by_source ON findings (source);
CREATE TABLE IF NOT EXISTS datasets (scope TEXT, key TEXT, name TEXT, papers INTEGER, PRIMARY KEY (scope, key));
CREATE TABLE IF NOT EXISTS comparisons (
    scope TEXT, id TEXT, dataset_key TEXT, dataset TEXT, metric TEXT, papers INTEGER, PRIMARY KEY (scope, id));
CREATE INDEX IF NOT EXISTS comparisons_by_dataset ON comparisons (scope, dataset_key);
CREATE TABLE IF NOT EXISTS disputes (
    scope TEXT, id TEXT, dataset TEXT, method TEXT, cause TEXT, conflict TEXT, body TEXT, PRIMARY KEY (scope, id));
CREATE INDEX IF NOT EXISTS disputes_by_dataset ON disputes (scope, dataset);
CREATE INDEX IF NOT EXISTS disputes_by_method ON disputes (scope, method);
CREATE INDEX IF NOT EXISTS disputes_by_cause ON disputes (scope, cause);
CREATE TABLE IF NOT EXISTS conflicts (
    scope TEXT, id TEXT, kind TEXT, first TEXT, second TEXT, title TEXT, status TEXT, since TEXT, body TEXT,
    PRIMARY KEY (scope, id));
CREATE INDEX IF NOT EXISTS conflicts_by_first ON conflicts (scope, first);
CREATE INDEX IF NOT EXISTS conflicts_by_second ON conflicts (scope, second);
CREATE INDEX IF NOT EXISTS conflicts_by_status ON conflicts (scope, status, since);
CREATE INDEX IF NOT EXISTS conflicts_by_day ON conflicts (scope, since);
CREATE TABLE IF NOT EXISTS parties (scope TEXT, source TEXT, conflict TEXT, PRIMARY KEY (scope, source, conflict))
    WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS assessments (scope TEXT, source TEXT, weak INTEGER, fallen INTEGER,
    body TEXT, PRIMARY KEY (scope, source));
CREATE INDEX IF NOT EXISTS weak_assessments ON assessments (scope, source, weak) WHERE weak > 0;
CREATE TABLE IF NOT EXISTS claim_edges (
    scope TEXT, origin TEXT, position INTEGER, target TEXT, json TEXT, PRIMARY KEY (scope, origin, position));
"""


class Catalog(Cache):
    def __init__(self, layout: Layout, *, wait_seconds: float = 60) -> None:
        claim_cache(layout.root)
        schema = _SCHEMA + _LINKS + _CLAIMS + PUBLIC_SOURCES_VIEW
        super().__init__(layout.cache / CATALOG_FILE, schema, REVISION, wait_seconds=wait_seconds)

    def touch(self, facts: Iterable[Fact]) -> None:
        self.database.executemany("INSERT OR IGNORE INTO touched VALUES (?)", ((fact,) for fact in facts))

    def observe(self, fact: Fact, fingerprint: str) -> bool:
        """Touches a fact if its fingerprint is not the one last seen, and says whether it did."""
        if self.fingerprint(fact) == fingerprint:
            return False
        self.put("observed", fact=fact, fingerprint=fingerprint)
        self.touch([fact])
        return True

    def observe_all(self, kind: About, now: Mapping[str, str]) -> None:
        """`now` has the fingerprint of every fact of the kind, by its name."""
        before = self.fingerprints(kind)
        for name, fingerprint in now.items() - before.items():
            self.observe(kind.of(name), fingerprint)
        for name in before.keys() - now.keys():
            self.observe_gone(kind.of(name))

    def observe_gone(self, fact: Fact) -> None:
        self.execute("DELETE FROM observed WHERE fact = ?", fact)
        self.touch([fact])

    def fingerprint(self, fact: Fact) -> str | None:
        return self.text("SELECT fingerprint FROM observed WHERE fact = ?", fact)

    def fingerprints(self, kind: About) -> dict[str, str]:
        """The last fingerprint of each fact of one kind, by the fact's name."""
        rows = self.rows("SELECT fact, fingerprint FROM observed WHERE fact GLOB ?", kind.of("*"))
        return {fact.partition(":")[2]: fingerprint for fact, fingerprint in rows}

    def is_touched(self, fact: Fact) -> bool:
        return bool(self.value("SELECT 1 FROM touched WHERE fact = ?", fact))

    def touched(self, *kinds: About) -> set[str]:
        """What follows the colon in the touched facts of these kinds."""
        return {
            fact.partition(":")[2]
            for kind in kinds
            for fact in self.column("SELECT fact FROM touched WHERE fact GLOB ?", kind.of("*"))
        }

    def settle(self) -> None:
        self.execute("DELETE FROM touched")
