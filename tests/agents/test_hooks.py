"""The skill, the plugin and the hooks, with the commands as the docs and the plugin give them."""

import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml

from researchwiki.cli.main import main

TOP = Path(__file__).parents[2]
DOCS = (TOP / "docs/agents.md").read_text()


@pytest.fixture
def shell(demo):
    (demo.root / "drafts").mkdir()
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "CLAUDE_PROJECT_DIR": str(demo.root)}

    def run(command, score=None, given=""):
        if score:
            text = f"Waymark reaches a success rate of {score}% on QuayBench [[Waymark]]."
            (demo.root / "drafts/my draft.md").write_text(text)
        options = {"cwd": demo.root, "env": environment, "input": given, "capture_output": True, "text": True}
        return subprocess.run(command, shell=True, check=False, **options)

    return run


def test_the_pre_commit_hook_refuses_a_failing_draft(demo, shell):
    shell("git init -q && git config user.name Ada && git config user.email ada@example.org")
    hook = demo.root / ".git/hooks/pre-commit"
    hook.write_text(re.search(r"```sh\n(#!/bin/sh.*?)```", DOCS, re.DOTALL)[1])
    hook.chmod(0o755)
    assert shell("git add index.yaml && git commit -m none").returncode == 0
    refused = shell("git add drafts && git commit -m wrong", score=68.3)
    assert (refused.returncode, "ADJUST" in refused.stderr) == (1, True)
    assert shell("git add drafts && git commit -m right", score=58.3).returncode == 0


def test_the_agent_hook_sends_the_agent_back_once_and_only_in_a_workspace(demo, shell):
    command = json.loads((TOP / "hooks/hooks.json").read_text())["hooks"]["Stop"][0]["hooks"][0]["command"]
    first, again = (json.dumps({"stop_hook_active": active}) for active in (False, True))
    refused = shell(command, 68.3, first)
    assert (refused.returncode, "58.3" in refused.stderr) == (2, True)
    assert (shell(command, 68.3, again).returncode, shell(command, 58.3, first).returncode) == (0, 0)
    (demo.root / "records/workspace.json").unlink()
    assert shell(command, 68.3, first).returncode == 0


def test_the_plugin_has_the_skill_that_init_writes_and_starts_our_server(wiki):
    (listed,) = json.loads((TOP / ".claude-plugin/marketplace.json").read_text())["plugins"]
    root = TOP / listed["source"]
    plugin = json.loads((root / ".claude-plugin/plugin.json").read_text())
    assert plugin["name"] == listed["name"]
    skill = (root / plugin["skills"] / "research/SKILL.md").read_bytes()
    assert skill == (wiki.root / ".claude/skills/research/SKILL.md").read_bytes()
    (server,) = plugin["mcpServers"].values()
    assert server["command"] in tomllib.loads((TOP / "pyproject.toml").read_text())["project"]["scripts"]
    assert "Model Context Protocol" in wiki.run(*server["args"], "--help").stdout


def test_init_writes_a_skill_whose_commands_and_flags_exist(wiki):
    _, front, body = (wiki.root / ".claude/skills/research/SKILL.md").read_text().split("---\n", 2)
    used = re.findall(r"`researchwiki (\w+)([^`]*)`", body)
    assert (yaml.safe_load(front)["name"], len(used) > 4) == ("research", True)
    for name, rest in used:
        command = main.get_command(None, name)
        if rest.strip():
            command = getattr(command, "commands", {}).get(rest.split()[0], command)
        flags = {flag for parameter in command.params for flag in parameter.opts}
        assert set(re.findall(r"--[\w-]+", rest)) <= flags
