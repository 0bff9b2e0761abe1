"""The two classes of a label column."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from depth_people.datasets.dataset import Sample
from depth_people.datasets.tables import Row, read_table
from depth_people.errors import InputError

GENDERS = ("female", "male")
_UNLABELLED = ("", "unknown")
_NO_YES = {"0": "no", "false": "no", "1": "yes", "true": "yes"}


def read_label(cell: str, column: str, where: str) -> str | None:
    """A cell's class name, or None if it is left open. A yes/no column `hat` has the classes `no_hat` and `hat`."""
    value = cell.lower()
    if value in _UNLABELLED:
        return None
    if column == "gender":
        value = {"f": "female", "m": "male"}.get(value, value)
        if value not in GENDERS:
            raise InputError(f"{where}: the gender '{cell}' is neither female nor male; leave it empty to skip the row")
        return value
    return {"no": f"no_{column}", "yes": column}.get(_NO_YES.get(value, value), value)


def labelled_rows(table: Path, key: str, column: str) -> Iterator[tuple[Row, Sample]]:
    """The rows with a label in `column`, of a table that also has the columns `subject` and `key`."""
    for row in read_table(table, ("subject", key, column)):
        label = read_label(row.cells.get(column, ""), column, row.where)
        if label:
            view = row.cells.get("group", "").lower(), row.number("distance_m"), row.number("yaw_deg")
            yield row, Sample(row.where, row.text("subject").lower(), label, *view)


def two_classes(labels: Iterable[tuple[str, str]], column: str) -> tuple[str, str]:
    """The classes among (label, where it stands): in alphabetical order, but `no` before `yes`."""
    places = list(labels)
    counts = Counter(label for label, _ in places)
    if len(counts) > 2:
        rarest = min(counts, key=counts.__getitem__)
        listed = ", ".join(f"'{label}' ({count})" for label, count in counts.most_common(5))
        raise InputError(f"{dict(places)[rarest]}: is '{rarest}' misspelt? '{column}' needs two values, not {listed}")
    if len(counts) < 2:
        found = f"only '{places[0][0]}'" if places else "none"
        raise InputError(f"the column '{column}' needs two classes, and the data has {found}")
    first, second = sorted(counts, key=lambda label: (label == column, label))
    return first, second
