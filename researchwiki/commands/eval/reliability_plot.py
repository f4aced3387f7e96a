"""A reliability plot as SVG: each bin's share of statements that held, over its mean forecast."""

from researchwiki.commands.eval.calibration import Calibration, CalibrationReport

_SIDE, _MARGIN = 300, 60
_PANEL = _SIDE + 2 * _MARGIN


def reliability_plot(report: CalibrationReport) -> str:
    panels = _panel("Claim scores", report.scores, 0) + _panel("The critic's verdicts", report.critic, _PANEL)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{2 * _PANEL}" height="{_PANEL}" font-family="sans-serif" '
        f'font-size="13">\n<rect width="{2 * _PANEL}" height="{_PANEL}" fill="white"/>\n'
        f"{panels}</svg>\n"
    )


def _panel(title: str, found: Calibration, left: int) -> str:
    figures = f"n = {found.decisions}" + (f", ECE {found.ece:.2f}" if found.ece is not None else "")
    parts = [
        f'<g transform="translate({left + _MARGIN} {_MARGIN})">',
        f'<text x="{_SIDE / 2}" y="-36" font-weight="bold">{title}</text>',
        f'<text x="{_SIDE / 2}" y="-18">{figures}{", too few to tell" * (found.verdict == "too_few")}</text>',
        f'<rect width="{_SIDE}" height="{_SIDE}" fill="none" stroke="gray"/>',
        f'<path d="M0 {_SIDE}L{_SIDE} 0" stroke="gray" stroke-dasharray="4"/>',
        f'<text x="{_SIDE / 2}" y="{_SIDE + 44}">Forecast</text>',
        f'<text transform="translate(-42 {_SIDE / 2}) rotate(-90)">Share that you accepted</text>',
    ]
    for tick in (0, 0.5, 1):
        parts.append(f'<text x="{tick * _SIDE}" y="{_SIDE + 26}">{tick}</text>')
        parts.append(f'<text x="-24" y="{(1 - tick) * _SIDE + 4}">{tick}</text>')
    for each in found.bins:
        x, y = round(each.forecast * _SIDE, 1), round((1 - each.held) * _SIDE, 1)
        parts.append(f'<circle cx="{x}" cy="{y}" r="12" fill="#1f5fa8"/>')
        parts.append(f'<text x="{x}" y="{y + 4}" font-size="11" fill="white">{each.decisions}</text>')
    # Some viewers do not inherit the anchor.
    return "\n".join([*parts, "</g>\n"]).replace("<text ", '<text text-anchor="middle" ')
