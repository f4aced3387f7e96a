import json
import os
import subprocess
from pathlib import Path

import pytest

from researchwiki import check_reward
from tests.support.models import numbered_passages
from tests.support.wiki import edit

TRAINER = os.environ.get("RESEARCHWIKI_TEST_TRL_PYTHON")
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
AS_GIVEN = dict(os.environ)  # with the folder of downloaded models, which other tests must not see
NAMES = ("Alder", "Birch", "Spruce")  # the id of the last falls to the test side
PAPER = """# {name}

{name} is a web agent that checks each click. {name} solves 71.4% of the tasks in TrailBench.

## Method

The planner proposes one click at a time. A small critic predicts whether the page will change.

## Results

| Method | Accuracy on TrailBench |
|---|---|
| {name} | 71.4 |
| Retry | 58.9 |

A limitation is that it cannot undo a payment.
"""


def written(_, passages):
    def at(words):
        return [next(number for number, text in passages.items() if words in text)]

    name = passages[1].split()[0]
    rows = [
        {"cell": f"{at('| 71.4')[0]}:2", "method": name, "origin": "own"},
        {"cell": f"{at('| 58.9')[0]}:2", "method": "Retry", "origin": "baseline"},
    ]
    table = {
        "dataset": "TrailBench",
        "metric": "Accuracy",
        "model": "",
        "split": "test",
        "setting": "",
        "better": "higher",
    }
    return {
        "tldr": [{"cites": at("web agent"), "text": f"{name} checks its clicks."}],
        "impact": [
            {"cites": at("solves"), "label": "Tasks", "text": "It always solves 71.4%.", "kind": "fact"},
            {"cites": at("solves"), "label": "Tasks", "text": "It solves 99.9%.", "kind": "fact"},
        ],
        "architecture": [{"cites": at("planner"), "label": "Planner", "text": "It proposes single clicks."}],
        "risk": [{"cites": at("limitation"), "label": "Limit", "text": "Payments are final.", "kind": "fact"}],
        "results": [{"cites": at("| 71.4"), **table, "rows": rows}],
    }


@pytest.fixture
def checked(wiki, claude):
    claude.alter = written
    claude.judge = lambda text: ("corrected", text.replace("always ", "")) if "always" in text else ("supported", "")
    wiki.workspace.ingest([wiki.file(f"{name}.md", PAPER.format(name=name)) for name in NAMES])
    item = next(item for item in wiki.workspace.review(NAMES[0].lower()).items if "99.9" in item.text)
    wiki.workspace.decide(item.id, "edit", "It solves most tasks.")
    return wiki


def exported(wiki, trainer):
    path = wiki.root.parent / "data" / f"{trainer}.jsonl"
    report = json.loads(wiki.run("export", "--format", trainer, "-o", path, "--json").stdout)
    return report, [json.loads(line) for line in path.read_text().splitlines()]


def reply(turns):
    return json.loads(turns[0]["content"])


def test_sft_is_the_writers_own_prompt_with_only_what_passed(checked, claude):
    _, (row, _) = exported(checked, "sft")
    assert row["prompt"][1]["content"] in claude.writes
    said = reply(row["completion"])
    assert [item["text"] for item in said["impact"]] == ["It solves 71.4%."]
    assert said["results"] == written(None, numbered_passages(row["prompt"][1]["content"]))["results"]


def test_dpo_pairs_the_critics_and_the_readers_corrections(checked):
    _, rows = exported(checked, "dpo")
    assert [
        (row["by"], *(reply(row[side])["impact"][0]["text"] for side in ("rejected", "chosen"))) for row in rows[:2]
    ] == [
        ("critic", "It always solves 71.4%.", "It solves 71.4%."),
        ("reader", "It solves 99.9%.", "It solves most tasks."),
    ]


def test_the_reward_is_codes_half(checked):
    (_, (row, _)), (_, (example, _)) = exported(checked, "grpo"), exported(checked, "sft")
    good = reply(example["completion"])
    worse = [
        good | {"impact": [good["impact"][0] | {"text": "It solves 99.9%."}]},
        good | {"impact": [good["impact"][0] | {"cites": [900]}]},
        good | {"risk": good["risk"] * 3},
        {"tldr": good["tldr"]},
        {"tldr": []},
    ]
    completions = [example["completion"], *map(json.dumps, worse), "I cannot."]
    rewards = check_reward(prompts=[], completions=completions, passages=[row["passages"]] * len(completions))
    assert rewards == pytest.approx([1, 5 / 6 * 3 / 4, 5 / 6 * 3 / 4, 6 / 8, 1 / 4, 0, 0])


def test_a_paper_keeps_its_side_and_a_private_one_is_on_neither(checked):
    for trainer in ("sft", "dpo", "grpo"):
        report, _ = exported(checked, trainer)
        assert (report["train"]["sources"], report["test"]["sources"]) == (["alder", "birch"], ["spruce"])
    assert "test\tspruce\tSpruce" in Path(report["licences"]).read_text()
    edit(checked.root / "index.yaml", "id: spruce\n", "id: spruce\n  private: true\n")
    exported(checked, "grpo")
    assert not any("spruce" in path.read_text().lower() for path in Path(report["licences"]).parent.glob("grpo*"))


def test_with_nothing_to_export_it_says_what_it_takes(wiki, tmp_path):
    wiki.workspace.ingest(wiki.file("alder.md", PAPER.format(name="Alder")))
    result = wiki.run("export", "--format", "sft", "-o", tmp_path / "sft.jsonl")
    assert (result.exit_code, "a critic checked" in result.stderr, list(tmp_path.glob("sft*"))) == (1, True, [])
    assert wiki.run("export", "--format", "sft").exit_code == 2


@pytest.mark.skipif(not TRAINER, reason="Set RESEARCHWIKI_TEST_TRL_PYTHON to a Python with recipes/lora's requirements")
@pytest.mark.parametrize("trainer", ["sft", "dpo", "grpo"])
def test_trl_takes_steps_on_it(checked, trainer, tmp_path, pytestconfig):
    (checked.root / "config/prompts.yaml").write_text("write: {system: Write the page., reply: As JSON.}")
    report, _ = exported(checked, trainer)
    recipe = [
        TRAINER,
        pytestconfig.rootpath / "recipes/lora/train.py",
        trainer,
        report["train"]["path"],
        tmp_path / "out",
    ]
    options = ["--model", MODEL, "--steps", "2", "--batch", "2", "--reply-tokens", "16"]
    subprocess.run([*recipe, *options], check=True, env=AS_GIVEN | {"PYTHONPATH": str(pytestconfig.rootpath)})
    steps = json.loads((tmp_path / "out/trainer_state.json").read_text())["log_history"][:-1]
    assert len(steps) == 2
    assert (tmp_path / "out/adapter_model.safetensors").exists()
    # An untrained model earns no reward, and so GRPO has no gradient yet.
    assert all("rewards/check_reward/mean" in step if trainer == "grpo" else step["grad_norm"] > 0 for step in steps)
