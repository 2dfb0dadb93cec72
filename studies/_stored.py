"""Opening a result that was stored as JSON."""

import json
import os
import re
from pathlib import Path

import pydantic

import studies

from ._core.errors import InputError
from ._core.result import FORMAT, Result


def _result_type(study: str) -> type[Result] | None:
    """The study "stability_sweep" has `studies.StabilitySweepResult`. No other is imported."""
    kind = getattr(studies, re.sub("[-_]", "", study.title()) + "Result", None)
    return kind if getattr(kind, "study", None) == study else None


def load_result(path: str | os.PathLike[str]) -> Result:
    """The result in a JSON file from ``--json``, ``--out`` or `Result.to_json`.

    Files of every earlier release open too. One whose numbers contradict each other is refused.
    """
    result = read_result(path)
    if contradictions := result._contradictions():
        raise InputError(
            f"{path} was changed or damaged: {contradictions[0]}. Make the report again, or see "
            "what else is wrong with: mtlbounds audit FILE"
        )
    return result


def read_result(path: str | os.PathLike[str]) -> Result:
    """As `load_result`, whatever the numbers say."""
    try:
        document = json.loads(Path(path).read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path} as JSON: {error}") from error
    if not isinstance(document, dict) or not {"format", "study"} <= document.keys():
        raise InputError(f"{path} is not a result of mtlbounds: it names no format and study")
    kind = _result_type(str(document["study"]))
    if document["format"] != FORMAT or kind is None:
        raise InputError(
            f"{path} holds a {document['study']!r} result in format {document['format']}, "
            "which needs a later release of mtlbounds"
        )
    try:
        return pydantic.TypeAdapter(kind).validate_python(document)
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise InputError(f"{path} is damaged at {where}: {first['msg']}") from error
