"""model.npz: a certified predictor as plain arrays. docs/results.md gives the format."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..._core.errors import InputError
from ..._core.files import prepare_folder, write_atomically
from .contents import copied_rows, thinly_covered_rows
from .read import load_model
from .seal import is_sealed_file
from .write import model_arrays, model_bytes, model_hash

__all__ = ["load_model", "model_bytes", "model_hash"]

REPORT_MODEL = "model.npz"


def rows_held(model: Any, sizes: Sequence[int], set_aside: float) -> str | None:
    """In words, what the model's file would hold of the rows, if anything."""
    arrays = model_arrays(model)
    if arrays is None:
        return None
    return copied_rows(arrays) or thinly_covered_rows(arrays, model, sizes, set_aside)


def report_files(model: Any) -> dict[str, bytes]:
    """The model's file in the folder of a report, unless it has none or that holds rows."""
    arrays = model_arrays(model)
    if arrays is None or copied_rows(arrays):
        return {}
    return {REPORT_MODEL: required_bytes(model)}


def saving_note(model: Any) -> str:
    """What a report that was made in Python says about the saving of its model."""
    arrays = model_arrays(model)
    if arrays is None:
        return "No model file is saved: keep the model yourself."
    note = "The model is saved only if you call save_model(path)."
    rows = copied_rows(arrays)
    return note if rows is None else f"{note} It holds {rows}, so share it as you would the data."


def required_bytes(model: Any) -> bytes:
    """The file of a model that the user has asked to save."""
    if (content := model_bytes(model)) is None:
        raise InputError(
            "there is no model to save: an outside estimator is not saved, and a result that "
            "was loaded from JSON holds none"
        )
    return content


def check_destination(path: Path) -> None:
    """Refuse a place that cannot be written to, or that holds anything but a model of ours."""
    if os.path.lexists(path) and not is_sealed_file(path):
        raise InputError(
            f"{path} exists, and is not an unchanged model file of mtlbounds (those of version 0.2 "
            "cannot be told from changed ones). It was not replaced. Move or delete it, or save "
            "the model under another name"
        )
    prepare_folder(path.parent)


def save(model: Any, path: Path) -> None:
    """Write the model to a file that the user names, and that only its owner can read."""
    content = required_bytes(model)
    check_destination(path)
    write_atomically(path, content, private=True)
