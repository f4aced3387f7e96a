"""`doctor`."""

from itertools import groupby

import click

from researchwiki.cli.common import (
    advise,
    finish,
    json_option,
    open_workspace,
    progress_display,
    say,
    without_backticks,
)
from researchwiki.reports import DoctorReport
from researchwiki.text.plain import count

_LISTED = 10


@click.command()
@click.option("--fix", is_flag=True, help="Make the repairs that lose nothing.")
@click.option("--fetch", is_flag=True, help="Download full texts that are absent, as in a git clone.")
@click.option("--full", is_flag=True, help="Also read the files that passed before and have not changed.")
@json_option
def doctor(fix: bool, fetch: bool, full: bool) -> None:
    """Check the workspace. Exits with 1 if an error remains."""
    workspace = open_workspace()
    with progress_display() as progress:
        report = workspace.doctor(fix=fix, fetch=fetch, full=full, progress=progress)
    finish(report, _show)


def _show(report: DoctorReport) -> None:
    for (check, name, severity, remedy), group in groupby(
        report.findings, lambda f: (f.check, f.name, f.severity, f.remedy)
    ):
        findings = list(group)
        say(f"{severity}: check {check}, {name}", fg="red" if severity == "error" else "yellow")
        for finding in findings[:_LISTED]:
            say(f"  {finding.subject}: {without_backticks(finding.message)}")
        if len(findings) > _LISTED:
            say(f"  and {len(findings) - _LISTED} more")
        advise(f"  remedy: {remedy}")
    if report.fixed:
        say(f"Fixed {count(len(report.fixed), 'finding')}.")
    outcome = count(len(report.findings), "finding") if report.findings else "all is well"
    say(f"Ran {count(len(report.checks), 'check')}: {outcome}.")
