"""Reads a configuration file over its packaged defaults, and names the file and key of any mistake."""

import difflib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from researchwiki.errors import ConfigError
from researchwiki.settings.packaged import DEFAULTS
from researchwiki.settings.schema import Settings, Watchlist

Config = TypeVar("Config", bound=BaseModel)


def load_settings(root: Path) -> Settings:
    return load_config(root, "settings.yaml", Settings)


def load_watchlist(root: Path) -> Watchlist:
    # Not merged: a list that the reader took out must not come back from the defaults.
    path = root / "config" / "watchlist.json"
    defaults = _read(DEFAULTS / "config" / path.name, json.loads)
    return _validate(path, _read(path, json.loads) if path.exists() else defaults, defaults, Watchlist)


def load_config(
    root: Path, name: str, kind: type[Config], keep: Callable[[dict[str, Any]], dict[str, Any]] = dict
) -> Config:
    """The YAML file `config/<name>` of a workspace. What it leaves out, or `keep` does, has its default."""
    path = root / "config" / name
    defaults = read_yaml(DEFAULTS / "config" / name)
    return _validate(path, _merge(defaults, keep(read_yaml(path)) if path.exists() else {}), defaults, kind)


def read_yaml(path: Path) -> dict[str, Any]:
    return _read(path, lambda data: yaml.load(data, yaml.CSafeLoader))


def _read(path: Path, parse: Callable[[bytes], Any]) -> dict[str, Any]:
    try:
        content = parse(path.read_bytes()) or {}
    except (ValueError, yaml.YAMLError) as error:
        cause = " ".join(str(error).replace('in "<byte string>",', "at").split())
        raise ConfigError(
            f"{path} cannot be read: {cause}", "Mend that line and save as UTF-8, or delete the file for the defaults."
        ) from error
    if not isinstance(content, dict):
        raise ConfigError(f"{path} must hold keys with values.", "Delete the file to get the defaults.")
    return content


def _merge(defaults: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = dict(defaults)
    for key, value in changes.items():
        if isinstance(defaults.get(key), dict) and isinstance(value, dict | None):
            merged[key] = _merge(defaults[key], value or {})
        else:
            merged[key] = value
    return merged


def _validate(path: Path, content: dict[str, Any], defaults: dict[str, Any], kind: type[Config]) -> Config:
    try:
        return kind.model_validate(_with_known_case(content, defaults))
    except ValidationError as error:
        mistake = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
        *parents, name = (str(part) for part in mistake["loc"])
        key = ".".join([*parents, name])
        if mistake["type"] != "extra_forbidden":
            raise ConfigError(f"{path}: `{key}` is wrong. {mistake['msg']}.", "Correct that value.") from None
        for parent in parents:
            defaults = defaults.get(parent, {})
        near = difflib.get_close_matches(name.lower(), defaults, n=1)
        hint = f"Did you mean `{near[0]}`?" if near else f"Remove it. Known keys there: {', '.join(defaults)}."
        raise ConfigError(f"{path}: unknown key `{key}`.", hint) from None


def _with_known_case(content: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
    """`Keywords` can only mean `keywords`."""
    spelt: dict[str, Any] = {}
    for key, value in content.items():
        known = str(key).lower() if str(key).lower() in defaults else key
        if isinstance(value, dict) and isinstance(defaults.get(known), dict):
            value = _merge(spelt.get(known, {}), _with_known_case(value, defaults[known]))
        spelt[known] = value
    return spelt
