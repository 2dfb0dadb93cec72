"""Where ``mtlbounds certify`` puts its model, and what its report says of that."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..._core.errors import InputError
from ..._core.options import emit, print_result, write_report
from ..._core.report_files import planned_files
from ..saved import REPORT_MODEL, check_destination, required_bytes, rows_held, save

if TYPE_CHECKING:
    from .result import CertifyResult


def _is_in_folder(file: Path, out: Path | None) -> bool:
    return out is not None and file.parent.resolve() == out.resolve()


def check_model_file(file: Path, out: Path | None) -> None:
    """Refuse a bad ``--save-model`` before the work."""
    _, report_names = planned_files("certify", {"predictions": None, "per_task": True})
    if not _is_in_folder(file, out) or file.name not in report_names:
        check_destination(file)
    elif file.name != REPORT_MODEL:  # which has been checked with the report's other files
        raise InputError(f"{file} is a file of the report. Give --save-model another name")


def emit_with_model(
    result: "CertifyResult", *, file: Path | None, out: Path | None, as_json: bool, set_aside: float
) -> None:
    """Save the model to `file`, if there is one, and then write and print the report."""
    model = result.model
    rows = rows_held(model, result.sizes, set_aside)
    if rows is not None:
        note = f"The model was not saved, as it holds {rows}. Only --save-model FILE writes it."
        result = replace(result, model=None, model_note=note)
    elif result.model_hash is not None:
        note = f"The model holds no rows of the data, so --out saves it as {REPORT_MODEL}."
        result = replace(result, model_note=note)
    if file is None:
        emit(result, out=out, as_json=as_json)
        return

    # Until the file is written, `result` keeps the note that does not speak of it.
    if out is not None and _is_in_folder(file, out) and file.name == REPORT_MODEL:
        try:
            private = {REPORT_MODEL: required_bytes(model)}
            noted = _with_saved_note(result, file, rows)
            write_report(noted, out, private=private)
            result = noted
        finally:
            print_result(result, as_json=as_json)
        return
    try:
        save(model, file)
        result = _with_saved_note(result, file, rows)
    finally:
        emit(result, out=out, as_json=as_json)


def _with_saved_note(result: "CertifyResult", file: Path, rows: str | None) -> "CertifyResult":
    note = f"The model was saved as {file.name}, which only its owner can read."
    if rows is None:
        return replace(result, model_note=f"{note} It holds no rows of the data.")
    return replace(result, model_note=f"{note} It holds {rows}, so share it as you would the data.")
