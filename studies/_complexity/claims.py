"""How the bounds of a curve are named. A user's own class may give ids that the catalogue lacks."""

import re

import bounds
from bounds.internal import paper_of


def looks_like_id(text: str) -> bool:
    """Whether a text is meant as an id of the catalogue, and not as a formula."""
    return bool(re.fullmatch(r"[A-Za-z]\w+\.\w+", text.strip()))


def is_listed(claim: str) -> bool:
    """Whether the catalogue has this id."""
    return any(claim == listed.id for listed in bounds.catalog())


def status_of(claim: str) -> str:
    """The catalogue's status. What it does not hold is open."""
    return str(bounds.get(claim).status) if is_listed(claim) else "open"


def is_printed(claim: str) -> bool:
    """Whether the bound is from the literature."""
    return is_listed(claim) and paper_of(claim).printed


def is_related_work(claim: str) -> bool:
    """Whether it is from a paper other than Li's, and so is restated in our normalisation."""
    return is_printed(claim) and paper_of(claim).key != "li2014"


def title_of(claim: str) -> str:
    """The name in a legend."""
    if not is_listed(claim):
        return claim
    name = bounds.get(claim).label
    if is_related_work(claim):
        return bounds.get(claim).source
    if is_printed(claim):
        return f"{paper_of(claim).citation.authors}'s {name} as printed"
    return name[0].upper() + name[1:]
