"""Jinja, sandboxed, with every value escaped unless our own code marked it as markup."""

import posixpath
import traceback
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from types import CodeType

from jinja2 import FunctionLoader, StrictUndefined, TemplateError, TemplateNotFound, TemplateSyntaxError
from jinja2.bccache import Bucket, BytecodeCache
from jinja2.sandbox import ImmutableSandboxedEnvironment

from researchwiki.errors import ConfigError
from researchwiki.hashing import digest, sha256
from researchwiki.render.markdown import Markdown, cell, escape, web_link, yaml_value
from researchwiki.text.plain import count


class _Compiled(BytecodeCache):
    """Compiling costs more than a small build, so a process does it once for each text of a template."""

    def __init__(self) -> None:
        self._code: dict[str, CodeType | None] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._code.get(bucket.checksum)

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.checksum] = bucket.code


_COMPILED = _Compiled()


class Renderer:
    def __init__(self, templates: Mapping[str, bytes]) -> None:
        self._templates = templates
        self._jinja = ImmutableSandboxedEnvironment(
            loader=FunctionLoader(self._load),
            undefined=StrictUndefined,
            finalize=_as_markup,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
            bytecode_cache=_COMPILED,
        )
        self._jinja.filters.update(join=_join, yaml=yaml_value, cell=cell, count=count)
        self._jinja.globals.update(web_link=web_link)

    def fingerprint(self) -> str:
        return digest(*(f"{name} {sha256(self._templates[name])}" for name in self._names()))

    def check(self) -> None:
        for name in self._names():
            with self._explained(name):
                self._jinja.get_template(name)

    def render(self, name: str, context: Mapping[str, object]) -> str:
        with self._explained(name):
            return self._jinja.get_template(name).render(context)

    def _names(self) -> list[str]:
        return sorted(name for name in self._templates if name.endswith(".j2"))

    def _load(self, name: str) -> tuple[str, str, None]:
        """Jinja takes the text, and a file name for its tracebacks."""
        content = self._templates.get(posixpath.normpath(name))
        if content is None:
            raise TemplateNotFound(name, f"there is no template {name!r}")
        return content.decode("utf-8-sig"), name, None

    @contextmanager
    def _explained(self, name: str) -> Iterator[None]:
        try:
            yield
        except (TemplateError, UnicodeDecodeError, TypeError, ArithmeticError) as error:
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.endswith(".j2")]
            line = error.lineno if isinstance(error, TemplateSyntaxError) else frames[-1].lineno if frames else 1
            raise ConfigError(
                f"templates/{name}, line {line}: {error}",
                "Mend the template, or delete it to use the packaged one. Then run `researchwiki build`.",
            ) from error


def _as_markup(value: object) -> str:
    if isinstance(value, Markdown):
        return value
    return "" if value is None else escape(str(value))


def _join(items: Iterable[object], separator: str = "") -> Markdown:
    """Jinja's own filter would forget which items are markup. This one also drops empty items."""
    return Markdown(separator.join(filter(None, map(_as_markup, items))))
