"""``mtlbounds formula``."""

from pathlib import Path
from typing import Any

import click

from .._core.definitions import definitions_option
from .._core.help import StudyCommand
from .._core.options import Settings, emit, json_option, out_option, verbose_option, write_report

_GROUPS = {
    "Evaluating a statement": "--at --solve-for --target --order",
    "Changing a statement": "--corrected --stability --loss --erc --normalisation",
    "Exporting": "--latex --env --symbols --bibtex --table --markdown --rates-in",
}


def _symbols(ctx: click.Context, param: click.Parameter, text: str | None) -> dict[str, str]:
    pairs = [item.partition("=") for item in (text or "").split(",") if item.strip()]
    symbols = {name.strip(): symbol for name, equals, symbol in pairs if equals}
    if len(symbols) < len(pairs):
        raise click.BadParameter("write each name once, as in T=K,N=n")
    return symbols


def _correction_is_no_looser(id: str | None, options: dict[str, Any], value: float | None) -> bool:
    """Whether --corrected would work with these options, and give at most this value."""
    import bounds

    from .._core.errors import InputError
    from .run import formula

    options = {**options, "corrected": True}
    try:
        corrected = formula(id, **options).value
    except (bounds.InputError, InputError):  # there is none, or it needs further keywords
        return False
    return corrected is not None and value is not None and corrected <= value * (1 + 1e-12)


@click.command("formula", cls=StudyCommand, groups=_GROUPS)
@click.argument("id", required=False)
@click.argument("more", nargs=-1, metavar="[MORE IDS]...")
@click.option("--at", type=Settings(), help="Evaluate at these values, as T=8,N=200,R=1,s=2.")
@click.option("--solve-for", metavar="NAME", help="Find the value of NAME that meets --target.")
@click.option("--target", type=float, help="The value that the bound must meet, for --solve-for.")
@click.option("--order", metavar="NAME", help="Give the asymptotic order as NAME grows.")
@click.option("--latex", is_flag=True, help="Print the statement as LaTeX.")
@click.option(
    "--env",
    type=click.Choice(["inline", "equation", "theorem", "lemma", "proposition", "corollary"]),
    help="Print LaTeX in this form; inline defines no symbol, the last four add the hypotheses.",
)
@click.option(
    "--symbols",
    metavar="NAME=LATEX,...",
    callback=_symbols,
    help="Print LaTeX and the answers in your notation.",
)
@click.option("--bibtex", is_flag=True, help="Print the BibTeX entry of the source.")
@click.option(
    "--normalisation",
    type=click.Choice(["2/n", "1/n"]),
    default="2/n",
    show_default=True,
    help="The factor in the definition of the ERC.",
)
@click.option("--stability", metavar="ID", help="Put this stability coefficient into the bound.")
@click.option(
    "--loss",
    metavar="ID",
    help="With --stability, also put this bound on the loss into the statement.",
)
@click.option("--erc", metavar="ID", help="Put this bound on the ERC into a margin bound.")
@click.option("--corrected", is_flag=True, help="Take the repaired or sharper statement instead.")
@click.option(
    "--search",
    metavar="WORDS",
    help="List only the statements with all of these words in their id, title or source.",
)
@click.option(
    "--status",
    type=click.Choice(["proved", "misprint", "open", "refuted"]),
    help="List only the statements with this status.",
)
@click.option("--machine-checked", is_flag=True, help="List only the statements checked in Coq.")
@click.option("--table", is_flag=True, help="Print a table of the IDs in LaTeX.")
@click.option("--markdown", is_flag=True, help="Print a table of the IDs in Markdown.")
@click.option(
    "--rates-in", metavar="NAME,...", help="Add to a table the joint rate in these symbols, as T,N."
)
@definitions_option
@out_option
@json_option
@verbose_option
def command(
    id: str | None,
    more: tuple[str, ...],
    markdown: bool,
    latex: bool,
    bibtex: bool,
    out: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """List or search the statements, or show, evaluate and export the statement ID.

    \b
    mtlbounds formula li2014.theorem10 --at T=8,N=200,R=1,s=2
    mtlbounds formula mtlbounds.li_theorem10 --env theorem --symbols T=K,N=n
    mtlbounds formula zhang2015.theorem2 --stability zhang2015.theorem5 --order n0
    mtlbounds formula li2014.theorem10 mtlbounds.li_theorem10 --table --rates-in T,N
    """
    import warnings

    import bounds

    from .run import formula

    options["table"] = "markdown" if markdown else "latex" if options["table"] else None
    options["rates_in"] = (options["rates_in"] or "").replace(",", " ").split()
    latex = latex or bool(options["env"] or options["symbols"])
    if id is None and (latex or bibtex) and not options["table"]:
        raise click.UsageError("name the statement to export; `mtlbounds formula` lists them")
    result = formula([str(id), *more] if more else id, **options)
    if (latex or bibtex) and result.status != "proved" and result.status_at == "proved":
        advice = "quote it with the range in which it is proved, which --env theorem states"
        if _correction_is_no_looser(id, options, result.value):
            correction = result.claims[0].correction
            advice = f"add --corrected to quote {correction}, which is proved in full"
        message = f"{result.id} is proved at these values but {result.status} as a whole; {advice}."
        warnings.warn(message, bounds.UnprovedWarning, stacklevel=1)
    if as_json or not (latex or bibtex or result.table):
        emit(result, out=out, as_json=as_json)
        return
    # Exports go out untouched, so that they can be redirected into a file.
    parts = ([result.table] if result.table else [result.latex] * latex) + [result.bibtex] * bibtex
    parts += [f"% {name}: {text}" for name, text in result._answers()]
    try:
        if out is not None:
            write_report(result, out)
    finally:
        click.echo("\n".join(map(str, parts)))
