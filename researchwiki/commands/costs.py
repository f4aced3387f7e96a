"""What a month of daily runs costs with each choice of model."""

from typing import NamedTuple

from researchwiki.settings.schema import Settings
from researchwiki.verify.critic import TYPICAL_TOKENS
from researchwiki.write.model.model_writer import TYPICAL_REPLY_TOKENS

DAYS_A_MONTH = 22  # arXiv announces on five days a week


class Choice(NamedTuple):
    name: str
    month_usd: float
    remark: str


def monthly_costs(settings: Settings) -> list[Choice]:
    """For papers that fill the writer's input, each written and then checked by the same model."""
    papers = DAYS_A_MONTH * settings.feed.top
    tokens_in, tokens_out = settings.claude.input_tokens + TYPICAL_TOKENS[0], TYPICAL_REPLY_TOKENS + TYPICAL_TOKENS[1]
    priced = []
    for model, price in settings.prices.items():
        month = papers * (tokens_in * price.input + tokens_out * price.output) / 1_000_000
        remarks = (
            "the default with ANTHROPIC_API_KEY" if model == settings.claude.model else "",
            f"over the cap of {settings.budget.month_usd:g} USD" if month > settings.budget.month_usd else "",
        )
        priced.append(Choice(model, month, "; ".join(filter(None, remarks))))
    return [
        Choice("extractive", 0, "no model: the abstract, and what else is certain"),
        Choice("ollama, openai", 0, "a model on this computer"),
        Choice("agent, command", 0, "beyond what your own agent or program costs"),
        *sorted(priced, key=lambda choice: choice.month_usd),
    ]
