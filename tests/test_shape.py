"""SQL stays in the packages that own the databases. The rest of the code asks them typed questions."""

import ast
from pathlib import Path

import pytest

import researchwiki

PACKAGE = Path(researchwiki.__file__).parent
OWNERS = ("store", "graph", "search")
RAW_METHODS = ("rows", "column", "value", "text", "execute", "put", "database")


def lines_with_sql(code):
    return [node.lineno for node in ast.walk(ast.parse(code)) if is_sql(node)]


def is_sql(node):
    match node:
        case ast.Import(names=names):
            return any(alias.name == "sqlite3" for alias in names)
        case ast.ImportFrom(module="sqlite3"):
            return True
        case ast.Attribute(value=ast.Name(id=holder) | ast.Attribute(attr=holder), attr=method):
            return holder.endswith(("catalog", "cache")) and method in RAW_METHODS
    return False


def test_only_the_owners_of_the_databases_use_sql():
    others = [path for path in PACKAGE.rglob("*.py") if path.relative_to(PACKAGE).parts[0] not in OWNERS]
    assert others
    assert [f"{path}:{line}" for path in others for line in lines_with_sql(path.read_bytes())] == []


@pytest.mark.parametrize(
    "code", ["import sqlite3", "from sqlite3 import Row", "catalog.rows(sql)", "self._catalog.database.commit()"]
)
def test_the_check_sees_sql(code):
    assert lines_with_sql(code) == [1]
