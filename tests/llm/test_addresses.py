"""Providers are only built here: nothing is sent."""

import pytest

from researchwiki.errors import ConfigError
from researchwiki.llm.providers.ollama import Ollama
from researchwiki.llm.providers.openai import OpenAICompatible
from researchwiki.settings.load import load_settings


@pytest.mark.parametrize(
    ("typed", "url", "remote"),
    [
        ("", "http://127.0.0.1:11434", False),
        ("0.0.0.0", "http://127.0.0.1:11434", False),
        ("0.0.0.0:8000", "http://127.0.0.1:8000", False),
        (":8000", "http://127.0.0.1:8000", False),
        (" localhost ", "http://localhost:11434", False),
        ("[::1]", "http://[::1]:11434", False),
        ("http://localhost:11434/v1/", "http://localhost:11434", False),
        ("https://gpu.invalid/ollama", "https://gpu.invalid/ollama", True),
    ],
)
def test_ollama_host_is_read_as_people_set_it(typed, url, remote, tmp_path, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", typed)
    provider = Ollama(load_settings(tmp_path))
    assert (provider.url, provider.remote) == (url, remote)


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
def test_an_openai_address_may_stop_short_or_go_too_far(path, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://localhost:1234{path}")
    assert OpenAICompatible(load_settings(tmp_path)).url == "http://localhost:1234/v1"


@pytest.mark.parametrize(
    "typed", ["localhost:8080", "http://me:secret@localhost:port", "http://[::1", "ftp://x.invalid"]
)
def test_a_bad_address_names_its_setting_and_not_its_password(typed, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", typed)
    with pytest.raises(ConfigError, match="OPENAI_BASE_URL") as raised:
        OpenAICompatible(load_settings(tmp_path))
    assert "secret" not in repr(raised.value)
