"""The files of a report: their names before the work, and their contents after it."""

import io
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, cast

from .files import as_bytes

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from .result import Result


def planned_files(command: str, options: Mapping[str, Any]) -> tuple[str, list[str]]:
    """The name of the report that a command writes with these options, and its possible files."""
    report, further = command, []
    match command:
        case "curve":
            further = ["curve.tex"]
        case "certify":
            further = ["certify.html", "certify.tex", "certify_errors.csv"]
            if options.get("per_task"):
                further += [f"certify_tasks.{kind}" for kind in ("csv", "png", "pdf")]
            if options["predictions"] is None:
                further.append("model.npz")
        case "compare":
            further = ["compare.tex", "compare-by-s.csv"]
        case "reproduce":
            report = options["name"]
            further = [f"{report}.tex", f"{report}-by-s.csv"]
        case "stability" if options["sweep"] is not None:
            report = "stability_sweep"
        case "stability":
            further = ["stability-witness.csv", "stability-single-task.csv"]
        case "formula" if options["markdown"]:
            further = ["related.md", "related.bib"]
        case "formula" if options["table"] or options["more"]:
            further = ["related.tex", "related.bib"]
        case "formula" if options["id"] is not None:
            further = ["formula.tex", "formula.bib"]
    return report, [f"{report}.{kind}" for kind in ("json", "csv", "png", "pdf")] + further


def rendered_files(result: "Result", report: str) -> dict[str, bytes]:
    """The result as JSON, CSV, PNG and PDF, with any files of its own, by name."""
    from .tables import csv_table

    files: dict[str, str | bytes] = {
        f"{report}.json": result.to_json() + "\n",
        f"{report}.csv": csv_table(result.to_frame()),
        **result._files(),
        **figure_files(result.plot(), report),
    }
    return {name: as_bytes(content) for name, content in files.items()}


def figure_files(ax: "Axes", name: str) -> dict[str, bytes]:
    """The figure of `ax` as PNG and as PDF, by the names of their files. It is then closed."""
    import matplotlib.pyplot as plt

    figure = cast("Figure", ax.figure)
    files = {}
    for kind in ("png", "pdf"):
        image = io.BytesIO()
        figure.savefig(image, format=kind, dpi=200)
        files[f"{name}.{kind}"] = image.getvalue()
    plt.close(figure)
    return files
