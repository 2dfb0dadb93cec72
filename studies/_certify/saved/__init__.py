"""model.npz: a certified predictor as plain arrays. docs/results.md gives the format."""

from pathlib import Path
from typing import Any

from ..._core.errors import InputError
from ..._core.files import write_atomically
from .read import load_model
from .write import model_bytes, model_hash

__all__ = ["load_model", "model_bytes", "model_hash"]


def report_files(model: Any) -> dict[str, bytes]:
    """The model's file in the folder of a report, if it has one."""
    content = model_bytes(model)
    return {} if content is None else {"model.npz": content}


def saving_note(model: Any) -> str:
    """What a report says about the saving of its model."""
    if model_bytes(model) is None:
        return "No model file is saved: keep the model yourself."
    return "It is saved as model.npz."


def save(model: Any, path: Path) -> None:
    """Write the model to a file that the user names."""
    if (content := model_bytes(model)) is None:
        raise InputError(
            "there is no model to save: an outside estimator is not saved, and a result that "
            "was loaded from JSON holds none"
        )
    write_atomically(path, content)
