"""The layout of ``--help``: a command's own options first, and those about files last."""

from collections.abc import Mapping
from typing import Any

import click
import cloup

_SHARED_GROUPS = {
    "Running": "--seed --jobs --scheduler",
    "Output": "--verbose --json --out --save-model",
    "The columns of DATA": "--task --label --group --features --drop --categorical --scale",
    "The rows of DATA": "--pairs --skip-unlabelled --per-class --balance --rows --pick",
    "Reading files": "--define --grams --format --join --sheet --axes --header --skip --separator "
    "--decimal --encoding",
}


class StudyCommand(cloup.Command):
    """A command whose help is grouped.

    `groups` gives the flags of the command's own options under each heading. An option that no
    group names stands at the top, under "Options".
    """

    def __init__(
        self, *args: Any, groups: Mapping[str, str] | None = None, **settings: Any
    ) -> None:
        params: list[click.Parameter] = settings.pop("params")
        options = {param.opts[0]: param for param in params if isinstance(param, click.Option)}
        headed = {**(groups or {}), **_SHARED_GROUPS}
        layout = {heading: flags.split() for heading, flags in headed.items()}
        named = {flag for flags in layout.values() for flag in flags}
        layout = {"Options": [flag for flag in options if flag not in named], **layout}
        ordered = [param for param in params if not isinstance(param, click.Option)]
        for heading, flags in layout.items():
            group = cloup.OptionGroup(heading)
            for flag in flags:
                if flag in options:
                    options[flag].group = group  # type: ignore[attr-defined]
                    ordered.append(options[flag])
        settings["formatter_settings"] = {"col1_max_width": 26}
        super().__init__(*args, params=ordered, **settings)
