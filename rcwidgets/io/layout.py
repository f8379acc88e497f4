"""Finding the table among the lines of a file: its separator, its header and its rows."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from statistics import mean

WHITESPACE = r"\s+"
_SAMPLE = 300

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_NUMBER = r"[-+−]?[.,]?\d[\d.,]*(?:e[-+]?\d+)?"
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|[-+]\d\d:?\d\d))?"
_PART = rf"(?:\d+|{_MONTH})"
_DAY = rf"{_PART}(?:[-/.]{_PART}){{1,2}}|(?:\d+\.? )?{_MONTH} [\d, ]+|\d{{4}}[- ]?[qm]\d+"
_VALUE = re.compile(rf"{_NUMBER}|(?:{_DAY})(?:[ t]{_CLOCK})?|{_CLOCK}", re.IGNORECASE)
_ONE_NUMBER = re.compile(r"[-+]?\d+(,\d+)?")
_UNIT = re.compile(r"[(\[].*[)\]]|")
#: Cells that stand for a missing value in any file.
BLANKS = ("", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN", "null", "NULL", "None")


@dataclass(frozen=True)
class Table:
    separator: str
    names: list[str] | None
    rows: list[str]
    skipped: list[str]  # titles and footers


def split(line: str, separator: str) -> list[str]:
    if separator == WHITESPACE:
        line, separator = " ".join(line.split()), " "
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def find_table(text: str, separator: str | None, decimal: str | None) -> Table:
    lines = [line for line in text.splitlines() if line.strip(" \t,;|")]
    sample = [line for line in lines[:: len(lines) // _SAMPLE + 1] if not line.startswith("#")]
    if not any(character.isdigit() for line in sample for character in line):
        raise ValueError("The file holds no numbers.")
    table = _bounded(lines, sample, separator or _separator(sample, decimal))
    opening = [row.strip() for row in table.rows[:_SAMPLE]]
    could_be_one_column = "," in "".join(opening) and all(map(_ONE_NUMBER.fullmatch, opening))
    if table.separator != "," or not could_be_one_column or separator or decimal or table.names:
        return table
    as_one = _bounded(lines, sample, ";")
    if as_one.names is None:
        raise ValueError(
            f"A row such as {opening[0]!r} could be two columns, or one number with a decimal "
            'comma. Pass separator="," or decimal=",".'
        )
    return as_one


def _is_value(cell: str) -> bool:
    return _VALUE.fullmatch(cell) is not None


def _separator(sample: list[str], decimal: str | None) -> str:
    """The one whose cells most look like numbers and dates; among equals, the first that splits."""

    def merit(separator: str) -> tuple[float, bool]:
        rows = [[cell for cell in split(line, separator) if cell not in BLANKS] for line in sample]
        shares = sorted(mean(map(_is_value, row)) if row else 0.0 for row in rows)
        splits = 2 * sum(len(split(line, separator)) > 1 for line in sample) >= len(sample)
        # A semicolon or a tab in most lines is a separator, whatever stands between.
        sure = splits and separator in "\t;|" and shares[-1] > 0
        return (2.0 if sure else shares[len(shares) * 2 // 3], splits)

    candidates = ["\t", ";", "|", *[","] * (decimal != ","), WHITESPACE]
    best = max(candidates, key=merit)
    # Splitting dates or names at their spaces can flatter whitespace.
    with_commas = "," in candidates and merit(",")[1] and merit(",")[0] > 0
    mixed = any(re.search(r'\d ?,\s*"?[^\W\d]|[^\W\d]"? ?,\s*[-\d]', line) for line in sample[1:])
    return "," if best == WHITESPACE and with_commas and mixed else best


def _bounded(lines: list[str], sample: list[str], separator: str) -> Table:
    width, anchor = _usual_row([split(line, separator) for line in sample])

    def is_data(line: str) -> bool:
        """A damaged row still counts, so that it is reported and not taken for a footer."""
        cells = split(line, separator)
        if len(cells) <= anchor or line.startswith("#"):
            return False
        cell, others = cells[anchor], [c for c in cells[anchor + 1 :] if c]
        if _is_value(cell):
            return len(cells) == width or all(map(_is_value, others))
        blank = cell in BLANKS and bool(cell or others)
        damaged = blank or re.match(r"[-+]?\d\S*$", cell) is not None
        return len(cells) == width and damaged and all(map(_is_value, others))

    first = next(number for number, line in enumerate(lines) if is_data(line))
    last = next(number for number in reversed(range(len(lines))) if is_data(lines[number]))
    if first == 0 < last and _counts_columns(split(lines[0], separator), lines[1]):
        first = 1
    above, names = lines[:first], None
    for number in reversed(range(max(first - 3, 0), first)):
        cells = split(lines[number].lstrip("# "), separator)
        is_rule = not any(character.isalnum() for character in lines[number])
        if not (is_rule or all(map(_UNIT.fullmatch, cells))):
            # A spreadsheet pads its title with empty cells.
            if len(cells) == width and (2 * sum(map(bool, cells)) > width or not cells[0]):
                names = cells
                del above[number]
            break
    return Table(separator, names, lines[first : last + 1], above + lines[last + 1 :])


def _usual_row(sample: list[list[str]]) -> tuple[int, int]:
    """The number of cells in a row of data, and the first of them that is a number or a date."""
    rows = [row for row in sample if any(map(_is_value, row))]
    if not rows:
        raise ValueError(
            f"No cell is a plain number or a date; a row reads {sample[-1]}. Remove any units "
            "from the cells, or pass separator."
        )
    numeric = [row for row in rows if 2 * sum(map(_is_value, row)) >= len(row)]
    width = Counter(map(len, numeric or rows)).most_common(1)[0][0]
    full = [row for row in rows if len(row) == width]
    usual = (k for k in range(width) if 2 * sum(_is_value(row[k]) for row in full) > len(full))
    return width, next(usual, 0)


def _counts_columns(cells: list[str], next_line: str) -> bool:
    """Whether this is the header 0, 1, ... that pandas writes, empty above its index."""
    counting = [str(k) for k in range(len(cells))]
    return cells[1:] != [] and (
        cells == ["", *counting[:-1]] or (cells == counting and "." in next_line)
    )
