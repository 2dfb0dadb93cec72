"""Each published bound over the ERC of its class, on Letter and School.

    MTLBOUNDS_DATA=folder python benchmarks/literature.py [DRAWS]

The data are those of classes.py. A dash marks a bound that needs tasks of one size.
"""

import sys

from classes import data_sets

import rademacher
from bounds.internal import literature
from rademacher import classes
from studies._complexity.quantities import data_quantities

CLASSES = {
    "erc_schatten": (classes.Schatten(1), {"p": 1}),
    "erc_l2q": (classes.FeatureGroups(1), {"q": 1}),
    "erc_l1": (classes.L1(), {}),
}


def main(draws: int) -> None:
    sets = {name: rademacher.Features(rows) for name, rows in data_sets().items()}
    print(f"{'':32}" + "".join(f"{name:>22}" for name in sets))
    for quantity, (of, exponent) in CLASSES.items():
        ercs = [rademacher.erc(data, of=of, draws=draws, seed=0).value for data in sets.values()]
        for bound in literature(quantity):
            cells = []
            for data, erc in zip(sets.values(), ercs, strict=True):
                point = {"T": len(data.sizes), "N": data.sizes.min(), "R": 1, **exponent}
                extra = data_quantities(data, bound, point)
                holds = extra is not None and bound.applies(**point, **extra)
                cells.append(f"{bound(**point, **extra) / erc:.2f}" if holds else "-")
            print(f"{bound.id:32}" + "".join(f"{cell:>22}" for cell in cells))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 4000)
