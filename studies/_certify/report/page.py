"""A generalization report as one HTML page that needs no other file and no script."""

import base64
import io
from collections.abc import Callable
from typing import TYPE_CHECKING

import jinja2
import ziamath
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import bounds
from bounds.internal import export

from ..._core.screen import cell
from . import figure, per_task, summary, text

if TYPE_CHECKING:
    from .result import CertifyResult


def _image(draw: Callable[["CertifyResult", Axes], object], result: "CertifyResult") -> str:
    canvas = Figure(figsize=(4.6, 3), layout="constrained")
    svg = io.BytesIO()
    draw(result, canvas.subplots())
    with rc_context({"svg.hashsalt": "mtlbounds"}):
        canvas.savefig(svg, format="svg", metadata={"Date": None})
    return _embedded(svg.getvalue())


def _embedded(svg: bytes) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()


def _typeset(formula: str) -> tuple[str, str]:
    """A statement of the catalogue in LaTeX, and in outlines that need no font of the reader's."""
    latex = export(
        bounds.get(formula), {}, "inline"
    )  # `latex` would warn; the page shows the status
    return latex, _embedded(ziamath.Latex(latex, size=18).svg().encode())


def page(result: "CertifyResult") -> str:
    """The page."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("studies._certify.report", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "cell": cell,
        "upward": summary.upward,
        "typeset": _typeset,
        "claim": bounds.get,
        "setting": text.setting_text,
    }
    return templates.get_template("page.html.jinja").render(
        result=result,
        text=text,
        inapplicable=text.inapplicable(result),
        summary=summary,
        tasks=per_task.task_frame(result, rounded=True) if result.per_task else None,
        forest=_image(per_task.draw_forest, result) if result.per_task else None,
        colours=figure.colours(result),
        reach=figure.reach(result),
        margins=_image(figure.draw_margins, result) if result.margins.edges else None,
        along_s=_image(figure.draw_along_s, result) if len(result.along_s) > 1 else None,
    )
