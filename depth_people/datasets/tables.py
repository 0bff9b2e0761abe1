"""Tables of labels, read as spreadsheets save them, and written."""

import csv
import io
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from depth_people.errors import InputError

MAX_TABLE_MB = 64


@dataclass(frozen=True)
class Row:
    """One line of a table. Column names are in lower case, with `_` for spaces; cells are stripped."""

    where: str  # file and line, for messages
    cells: dict[str, str]

    def text(self, column: str) -> str:
        """A cell that must be filled."""
        if not self.cells.get(column):
            raise InputError(f"{self.where}: the column '{column}' is empty")
        return self.cells[column]

    def number(self, column: str, default: float = math.nan) -> float:
        """A cell that may be empty or absent. A comma is a decimal comma."""
        cell = self.cells.get(column)
        try:
            return float(cell.replace(",", ".")) if cell else default
        except ValueError:
            raise InputError(f"{self.where}: '{cell}' in the column '{column}' is not a number") from None


def column_name(title: str) -> str:
    """`Long hair` and `long_hair` are one column."""
    return "_".join(title.lower().replace("-", " ").split())


def read_table(path: Path, required: Sequence[str]) -> list[Row]:
    """The filled rows under the first line that names `required[0]`, with commas, semicolons or tabs between cells."""
    if path.stat().st_size > MAX_TABLE_MB << 20:
        raise InputError(f"{path}: a table is at most {MAX_TABLE_MB} MB")
    try:
        text = path.read_text(encoding="utf-8-sig")
        for delimiter in ",;\t":
            reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
            header = next((names for line in reader if required[0] in (names := list(map(column_name, line)))), [])
            if header:
                lines = [(f"{path}, line {reader.line_num}", [cell.strip() for cell in line]) for line in reader]
                break
    except (UnicodeDecodeError, csv.Error) as error:
        raise InputError(f"{path}: not a text table ({error}); save it as CSV in UTF-8") from error
    for name in required:
        if header.count(name) != 1:
            found = f"; it has {', '.join(filter(None, header))}" if header else ""
            raise InputError(f"{path}: needs one column '{name}' in a table saved as CSV in UTF-8{found}")
    for where, line in lines:
        if any(line[len(header) :]):
            raise InputError(f"{where}: more cells than the header has columns")
    return [Row(where, dict(zip(header, line, strict=False))) for where, line in lines if any(line)]


def write_table(path: Path, rows: Sequence[Mapping[str, object]]) -> None:
    """CSV with the columns of the first row."""
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.DictWriter(file, list(rows[0]))
        table.writeheader()
        table.writerows(rows)
