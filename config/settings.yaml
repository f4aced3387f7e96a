# A key that you delete takes its default. API keys never go here: they come from the environment.

topic: AI agents and machine learning

# The folder that Obsidian opens, relative to the workspace. It may lie inside a vault that you already have.
vault: vault

# obsidian, or markdown for standard links and anchors that work on GitHub, in VS Code and on static sites.
# The next build converts the pages, and keeps your edits.
links: obsidian

# A name such as Europe/Berlin. Empty means this computer's zone.
time_zone:

# auto, extractive, claude, ollama, openai, command or agent. With ANTHROPIC_API_KEY set, auto is claude; without
# it, extractive.
writer: auto

# true shows the writer up to three figures of each PDF, as `--figures` does. They take the place of some of its text.
figures: false

# A provider or provider/model for one kind of task, such as claude/claude-haiku-5-5, or none. Empty means the writer.
tasks:
  write:
  check: # the critic. Empty means the model that wrote the text; with none, word rules stand in
  answer:
  compose:
  explain:
  audit:
  table:
  judge: # of possible disagreements, and of which papers use a concept
  discover:
  grade: # the judge of `eval pages`
  on_refusal: # a second model, for a text that the first refuses. Empty means none

# With two or more writers, each drafts every page and the chair merges. That costs a call for each, and one more.
council:
  writers: []
  chair: # empty means the first writer

# `eval pages` exits with 1 past one of these shares.
eval:
  pages: 12 # the newest, when none is named
  repeats: 2
  input_tokens: 40000 # how much of a paper the judge reads
  least_recall: 0.8
  least_qualifiers: 0.9
  least_null_results: 0.8
  most_invention: 0.02

table:
  input_tokens: 32000 # how much of a paper is read to fill its row; ollama and openai keep to their own limit

challenge:
  input_tokens: 28000 # how much of the wiki is read against one claim; likewise

# Which PDFs are copied into the vault: chosen (those you added or rated), all or none. A year of papers is 8 GB.
pdfs_in_vault: chosen

feed:
  categories: [cs.AI, cs.LG, cs.MA]
  top: 25 # papers for each announcement day
  runners_up: 10
  look_back_days: 14 # moderation can hold a paper back for days
  half_life_days: 2

# What the daily run takes besides the feed and the inbox. See docs/zotero.md.
daily:
  zotero: false # true for all of My Library, or collections such as [Thesis, Reading group]
  readwise: false # true needs RESEARCHWIKI_READWISE_KEY

search:
  embedding_model: Xenova/all-MiniLM-L6-v2 # a Hugging Face repository or a folder; empty for lexical search only
  embedding_file: onnx/model_quantized.onnx
  reranker_model: cross-encoder/ms-marco-MiniLM-L6-v2 # likewise; empty to rank passages without one
  reranker_file: onnx/model_quint8_avx2.onnx

# What is made only if you ask for it.
on_request:
  maps: [] # concepts that get a canvas of their papers, such as [chain of thought, RAG]
  gaps: false # true lists in open-questions.md the methods and datasets that no source has tried together

# See docs/claims.md.
claims:
  synthesis: auto # manual lists claims by topic, with no scores, conflicts or suggestions
  review_below: 0.55 # a claim with a lower score is listed by `review --all`
  merge_above: 0.85 # likeness at which two claims become one
  review_from: 0.70 # likeness at which `review --all` asks whether they are one
  judged_per_run: 5 # possible disagreements in prose that the model is asked about; 0 leaves all to `review`
  weights:
    paraphrase: 0.95
    accepted: 0.5 # by you, after it failed its check
    interpretation: 0.85
    hypothesis: 0.6
    study: {controlled: 1.0, experiment: 0.95, theory: 0.95, survey: 0.8, essay: 0.7}
    venue: {published: 1.0, preprint: 0.9, other: 0.8}
    missing_fields: 0.7
    section:
      {statistics: 1.0, results: 0.85, discussion: 0.75, abstract: 0.7, backed_conclusion: 0.8, conclusion: 0.5, other: 0.75}
    tiny_effect_cap: 0.4 # when n > 1000 and the effect is under 0.1
    agreeing_source: 0.05
    agreeing_most: 0.2
    open_conflict: 0.3
    null_against: 0.2
    qualifier: 0.1
    null_result_cap: 0.5
    cited_work: 0.2

serve:
  origins: [] # web pages that may call the API, such as http://localhost:3000

network:
  contact: # your e-mail address, which services ask automated clients to send
  timeout_seconds: 30
  retries: 3
  longest_wait_seconds: 60 # a service that asks for a longer pause is left to the next run
  arxiv_html: true # read maths and tables from arXiv's HTML; it takes one more request, or 3 seconds, for each paper

# The languages of scanned PDFs, as Tesseract's codes, such as [deu, eng] or [chi_sim]. Each needs its language pack.
ocr_languages: [eng]

# A file past one of these is refused.
limits:
  megabytes: 200
  pages: 2000
  parse_seconds: 300

budget:
  run_usd: 3
  month_usd: 50

# What one run may spend on keeping explanations, saved questions and tables current, within the caps above.
upkeep:
  tokens: 120000 # in and out; 0 turns it off

claude:
  model: claude-sonnet-5-6
  effort: low # empty for a model that has no effort setting
  input_tokens: 12250 # a longer paper is cut by section
  output_tokens: 8000 # includes thinking
  timeout_seconds: 300
  parallel_calls: 16

ollama:
  url: http://127.0.0.1:11434
  model: qwen3:8b
  input_tokens: 12000 # a longer paper is read in several calls
  output_tokens: 3000
  timeout_seconds: 900
  parallel_calls: 1

# Any server that speaks OpenAI's chat API. Its key, if it needs one, comes from OPENAI_API_KEY.
openai:
  url: http://127.0.0.1:8080/v1 # llama.cpp is on port 9931, or 8080 in older builds
  model: default
  effort: # of a reasoning model, such as low. Empty means low at api.openai.com, and no reasoning elsewhere
  input_tokens: 12000
  output_tokens: 3000
  timeout_seconds: 900
  parallel_calls: 1

# Your own program, named by RESEARCHWIKI_MODEL_COMMAND.
command:
  model: command # the name that pages give it
  local: false # true lets it see private sources
  input_tokens: 12250
  output_tokens: 8000 # for the caps, if you give it a price
  timeout_seconds: 900
  parallel_calls: 2

# Your coding agent, through `researchwiki tasks`.
agent:
  model: agent
  local: false
  input_tokens: 12250

# USD for a million tokens. A command, an agent or a model on this computer is free unless it is listed.
prices:
  claude-sonnet-5-6: {input: 2, output: 10}
  claude-sonnet-5-5: {input: 2, output: 10}
  claude-opus-5-6: {input: 4, output: 20}
  claude-opus-5-5: {input: 4, output: 20}
  claude-haiku-5-5: {input: 0.10, output: 0.50} # five times as much above 100,000 input tokens
  claude-fable-5-2: {input: 8, output: 40}
