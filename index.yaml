format_version: 1
topic: AI agents and machine learning
created: '2026-12-25T00:00:00+00:00'
last_updated: '2026-12-25T00:00:00+00:00'
input_summary: arXiv papers in cs.AI, cs.LG, cs.MA, and sources added by hand.
total_sources: 0
total_wiki_pages: 0
sources: []
