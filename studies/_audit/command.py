"""``mtlbounds audit``."""

import sys
from pathlib import Path

import click

from .._core.help import StudyCommand
from .._core.options import emit, json_option, out_option, verbose_option


@click.command("audit", cls=StudyCommand)
@click.argument("claims", nargs=-1, metavar="[REPORT.json | ID...]")
@out_option
@json_option
@verbose_option
def command(claims: tuple[str, ...], out: Path | None, as_json: bool) -> None:
    """Recompute a report's certificates, or the catalogue's examples.

    With the JSON file of certify, every bound in it is recomputed from its stored evidence.
    Otherwise every counterexample and sharpness example is, or those of the claims with these IDs.
    The exit status is 1 if a bound is too small, or if an example does not reproduce.
    """
    if any(name.lower().endswith(".json") or Path(name).exists() for name in claims):
        if len(claims) > 1:
            raise click.UsageError("give one report, or ids of claims")
        from .report import audit_report

        audited = audit_report(claims[0])
        emit(audited, out=out, as_json=as_json, stem="audit")
        sys.exit(0 if audited.holds else 1)

    from .run import audit

    result = audit(claims or None)
    emit(result, out=out, as_json=as_json)
    sys.exit(0 if result.reproduced else 1)
