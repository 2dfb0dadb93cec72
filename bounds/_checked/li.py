"""Written by formal/check --write from the catalogue. Do not edit."""

# ruff: noqa: E501, RUF100
# fmt: off
RECORD: dict[tuple[str, str], list[tuple[str, str, str, str]]] = {
    ("li2014.theorem9", "a1f7ae8850979f29"): [
        ("proved", "", "features of finite dimension", "li2014_theorem9"),
    ],
}
