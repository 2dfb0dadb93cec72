"""Every name, signature, option and catalogue id of each release is still offered."""

import json
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

HERE = Path(__file__).parent
pin = SimpleNamespace(**runpy.run_path(str(HERE / "pin_surface.py")))

# Defaults that gave a wrong result: a user's own statement was called proved, and the first rows
# of a file were taken for a sample of it. Defaults that became None follow from the other options.
CORRECTED = {
    "studies.load_tasks": {"pick='first'": "pick='random'"},
    "studies.certify": {"scale=False": "scale=None"},
    "studies.certify_predictions": {"risk='error'": "risk=None"},
    "studies.stability": {"convention='keep'": "convention=None"},
    "bounds.Bound": {"status='proved'": "status='open'"},
    "bounds.Claim": {"status='proved'": "status='open'"},
    "bounds.Case": {"regions=(Region(status='proved', condition=''),)": "regions=()"},
}


@pytest.fixture(params=sorted(HERE.glob("surface/*.json")), ids=lambda path: path.stem)
def released(request):
    record = json.loads(request.param.read_bytes())
    for route, defaults in CORRECTED.items():
        if entry := record["names"].get(route):
            entry["()"] = [defaults.get(text, text) for text in entry["()"]]
    return record


def accepts(new, old):
    """Whether every call to the parameters `old` means the same to `new`."""

    def split(texts):
        end = next((i for i, text in enumerate(texts) if text.startswith("*")), len(texts))
        return texts[:end], [text for text in texts if text != "*"]

    def same(now, before):
        return now == before or ("=" not in before and now.partition("=")[0] == before)

    (new_positional, new_all), (old_positional, old_all) = split(new), split(old)
    return (
        len(new_positional) >= len(old_positional)
        and all(map(same, new_positional, old_positional))
        and all(any(same(now, before) for now in new_all) for before in old_all)
        and all("=" in now or now.startswith("*") or now in old_all for now in new_all)
    )


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ("a b=1 * c=2", True),
        ("a=0 b=1 d=0 * e=0 c=2", True),
        ("a b=1 c=2", True),
        ("x b=1 * c=2", False),
        ("a d=0 b=1 * c=2", False),
        ("a * b=1 c=2", False),
        ("a b=1 * c=3", False),
        ("a b * c=2", False),
        ("a b=1", False),
        ("a b=1 * c=2 d", False),
    ],
)
def test_only_additions_to_a_signature_are_accepted(new, expected):
    assert accepts(new.split(), ["a", "b=1", "*", "c=2"]) is expected


def losses(new, old):
    return [
        f"{name}: {before} is now {new[name]}" if name in new else f"{name} is gone"
        for name, before in old.items()
        if name not in new
        or (new[name] is None) != (before is None)
        or (before is not None and not accepts(new[name], before))
    ]


def test_every_name_and_signature_is_kept(released):
    lost = {}
    for route, old in released["names"].items():
        try:
            values = pin.resolve(route.rstrip("'"))
        except AttributeError:
            values = []
        offers = [losses(pin.describe(value, importable=True), old) for value in values]
        if least := min(offers, key=len, default=["is gone"]):
            lost[route] = least
    assert not lost, json.dumps(lost, indent=1)


def test_every_command_and_option_is_kept(released):
    today, lost = pin.commands(), []
    for command, options in released["commands"].items():
        new = today[command]
        for flag, old in options.items():
            now = new.get(flag, {"is": "gone", "choices": []})
            narrower = now["choices"] and not set(old["choices"] or [None]) <= set(now["choices"])
            if now["is"] != old["is"] or narrower:
                lost.append(f"{command} {flag}: {old} is now {now}")
        added = new.keys() - options.keys()
        lost += [
            f"{command} now requires {flag}" for flag in added if "required" in new[flag]["is"]
        ]
    assert not lost, "\n".join(lost)


def test_every_statement_is_kept_with_its_variables(released):
    today = pin.catalogue()
    for claim, variables in released["catalogue"].items():
        assert claim in today
        assert variables is None or set(today[claim] or ()) == set(variables), claim
