"""Write the catalogue's pages from the package `bounds`: ``python docs/make_catalogue.py``."""

from pathlib import Path

import bounds
from bounds.internal import PAPERS, checked_summary, paper_of, proof_page

_INTRODUCTION = """\
# Catalogue

Every statement that `bounds.catalog()` holds, on one page for each source.
`python docs/make_catalogue.py` writes these pages from the same text that gives each number.
[Formulas](formulas.md) shows how to use them.

| Status | Meaning |
|---|---|
| proved | It holds under the hypotheses shown |
| misprint | It is false as it stands in the copy we checked, and holds once a slip is mended |
| open | Its proof has a gap, and the catalogue has no counterexample |
| refuted | It has a counterexample, which `mtlbounds audit` replays |

A proof assistant has checked some of the statements.
[Machine-checked claims](machine-checked.md) says what that means.

| Source | Title | Statements | Not proved | Machine-checked |
|---|---|---|---|---|
"""


def _link(id: str | None) -> str:
    return f"[`{id}`]({paper_of(id).key}.md#{id.replace('.', '')})" if id else ""


def _code(names: list[str] | tuple[str, ...]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _section(claim: bounds.Claim) -> str:
    proof = proof_page(claim)
    facts = {
        "Keywords": _code([variable.name for variable in getattr(claim, "variables", ())]),
        "Replacement": _link(claim.correction),
        "Counterexamples": _code(claim.counterexamples),
        "Sharpness examples": _code(claim.sharpness),
        "Proof": f"[{proof}](../proofs/{proof}.md)" if proof else "",
    }
    listed = "\n".join(f"- {name}: {text}" for name, text in facts.items() if text)
    for check in claim.machine_checked:
        text = str(check).replace("*", "&ast;").replace("<", "&lt;")
        listed += f"\n- [Machine-checked](../machine-checked.md): {text}"
    return f"## {claim.id}\n\n{claim._repr_markdown_()}\n\n{listed.strip()}".strip() + "\n"


def _page(key: str, claims: list[bounds.Claim]) -> str:
    citation = PAPERS[key].citation
    fields = [
        f"*{text}*" if name == "title" else text.removesuffix(".")
        for name, text in citation.fields.items()
        if name != "key"
    ]
    rows = "".join(
        f"| {_link(c.id)} | {c.title.replace('*', '&ast;')} | {c.status} "
        f"| {checked_summary(c)} | {_link(c.correction)} |\n"
        for c in claims
    )
    blocks = [
        f"# {citation.short}\n",
        f"{'. '.join(fields)}. {PAPERS[key].note}".strip() + "\n",
        "The [catalogue](../catalogue.md) says what each status means.\n",
        "| Id | About | Status | Machine-checked | Replacement |\n|---|---|---|---|---|\n" + rows,
    ]
    return "\n".join([*blocks, *map(_section, claims)])


def pages() -> dict[str, str]:
    """The text of each page, by its path under docs."""
    texts = {"catalogue.md": _INTRODUCTION}
    for key, paper in PAPERS.items():
        claims = [bounds.get(claim.id) for claim in paper.claims]
        texts[f"catalogue/{key}.md"] = _page(key, claims)
        texts["catalogue.md"] += (
            f"| [{paper.citation.short}](catalogue/{key}.md) | {paper.citation.fields['title']} "
            f"| {len(claims)} | {sum(claim.status != 'proved' for claim in claims)} "
            f"| {sum(bool(claim.machine_checked) for claim in claims)} |\n"
        )
    return texts


if __name__ == "__main__":
    for name, text in pages().items():
        (Path(__file__).parent / name).write_text(text, encoding="utf-8")
