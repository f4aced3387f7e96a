"""Maths, for a page that loads nothing from another host."""

from typing import Annotated

from fastapi import APIRouter, Query

from researchwiki.serve.mathml import typeset_parts
from researchwiki.serve.parameters import Text
from researchwiki.serve.response_shapes import MathNode

router = APIRouter(tags=["maths"])


@router.get("/maths")
def typeset_text(asked: Annotated[Text, Query()]) -> list[str | MathNode]:
    """The text in parts, with each formula of TeX as a tree of MathML."""
    return typeset_parts(asked.text)
