"""Finding the table among the lines of a file: its separator, its header and its rows."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from statistics import mean

from rcwidgets.io.time_columns import names_time

WHITESPACE = r"\s+"
_SAMPLE = 300

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_NUMBER = r"[-+−]?[.,]?\d[\d.,]*(?:e[-+]?\d+)?"
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|[-+]\d\d:?\d\d))?"
_PART = rf"(?:\d+|{_MONTH})"
_DAY = rf"{_PART}(?:[-/.]{_PART}){{1,2}}|(?:\d+\.? )?{_MONTH} [\d, ]+|\d{{4}}[- ]?[qmw]\d+"
_DAY += rf"|q\d[- ]\d{{4}}|\d\d?{_MONTH}\d+"
_VALUE = re.compile(rf"{_NUMBER}|(?:{_DAY})(?:[ t]{_CLOCK})?|{_CLOCK}", re.IGNORECASE)
_ONE_NUMBER = re.compile(r"[-+]?\d+(,\d+)?")
_UNIT = re.compile(r"[(\[].*[)\]]|")
_TIME_UNIT = re.compile(r"|m?s|sec|min|h|d|a|TS|UTC|GMT|-")
# A spreadsheet's errors, such as #N/A, are cells.
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?])")
_DAMAGED = re.compile(r"[<>]?[-+]?\d\S*|\d{4} \(?\w\)?|[-+]?[iI]nf|[-–.:?*]{1,2}|\.\.\.|#\S+")
_TOTAL = re.compile(r"\W*(grand )?(total|sum|mean|average|summe|(ins)?gesamt)\b", re.IGNORECASE)
#: Cells that stand for a missing value in any file.
BLANKS = ("", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN", "null", "NULL", "None")


@dataclass(frozen=True)
class Table:
    separator: str
    names: list[str] | None
    body: bytes  # a list of rows would take three times the memory
    sample: list[str]  # rows from all through the body
    skipped: list[str]  # titles, comments and footers


def split(line: str, separator: str) -> list[str]:
    if separator == WHITESPACE:
        line, separator = " ".join(line.split()), " "
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def find_table(
    lines: list[str], separator: str | None, decimal: str | None, codes: list[str]
) -> Table:
    lines = [line for line in lines if line.strip(" \t,;|")]
    sample = [line for line in lines[:: len(lines) // _SAMPLE + 1] if not _COMMENT.match(line)]
    if not any(character.isdigit() for line in sample for character in line):
        raise ValueError("The file holds no numbers.")
    table = _bounded(lines, sample, separator or _separator(sample, decimal), codes)
    opening = [row.strip() for row in table.sample]
    could_be_one_column = "," in "".join(opening) and all(map(_ONE_NUMBER.fullmatch, opening))
    if table.separator != "," or not could_be_one_column or separator or decimal or table.names:
        return table
    as_one = _bounded(lines, sample, ";", codes)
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


def _bounded(lines: list[str], sample: list[str], separator: str, codes: list[str]) -> Table:
    width, anchor = _usual_row([split(line, separator) for line in sample])

    def could_be_value(cell: str) -> bool:
        return _is_value(cell) or cell in (*BLANKS, *codes) or bool(_DAMAGED.fullmatch(cell))

    def is_data(line: str) -> bool:
        """A damaged row still counts, so that it is reported and not taken for a footer."""
        cells = split(line, separator)
        if len(cells) <= anchor or _COMMENT.match(line) or len(cells) == 1 < width:
            return False
        cell, others = cells[anchor], [c for c in cells[anchor + 1 :] if c]
        if _is_value(cell):
            # Split at spaces, a sentence may open with numbers too.
            telling = others if separator == WHITESPACE else others[:1]
            return len(cells) == width or all(map(_is_value, telling))
        if len(cells) != width or not could_be_value(cell):
            return False
        if not others:  # a padded title such as "1." or "-" is no row
            return width == anchor + 1 or (cell != "" and cell in (*BLANKS, *codes))
        plain = [_is_value(c) or c in (*BLANKS, *codes) or c == cell for c in others]
        return all(plain) or (cell[:4].isdigit() and _is_value(others[0]))

    first = next((number for number, line in enumerate(lines) if is_data(line)), None)
    if first is None:
        raise ValueError(f"No table was found; a row reads {sample[-1]!r}. Pass separator.")
    last = next(number for number in reversed(range(len(lines))) if is_data(lines[number]))
    # A total may have its label in a column of text, unless that label belongs to a series.
    while last > first and (label := _TOTAL.match(lines[last])):
        if any(line.startswith(label[0]) for line in lines[first:last]):
            break
        last -= 1
    if first == 0 < last and _counts_columns(split(lines[0], separator), lines[1]):
        first = 1
    above = _rejoined(lines[:first])
    number, names = _header(above, lines[first], separator, width)
    header = above.pop(number) if names else None
    rows: list[str] = []
    for line in lines[first : last + 1]:
        # A logger that restarts writes its header again.
        (above if line == header or (line[0] == "#" and _COMMENT.match(line)) else rows).append(
            line
        )
    body = io.BytesIO()
    body.writelines(f"{row}\n".encode() for row in rows)
    spread = rows[:: len(rows) // _SAMPLE + 1]
    return Table(separator, names, body.getvalue(), spread, above + lines[last + 1 :])


def _rejoined(lines: list[str]) -> list[str]:
    """A quoted name may run over two lines."""
    joined: list[str] = []
    for line in lines:
        if joined and joined[-1].count('"') % 2 and '"' in line:
            line = f"{joined.pop()} {line}"
        joined.append(line)
    return joined


def _header(above: list[str], row: str, separator: str, width: int) -> tuple[int, list[str] | None]:
    """Which of the lines above the first row names the columns, and the names."""
    found: list[tuple[int, list[str]]] = []
    remark = False
    for number in reversed(range(max(len(above) - 4, 0), len(above))):
        line = above[number].lstrip("# ")
        if not any(map(str.isalnum, line)) or all(map(_UNIT.fullmatch, split(line, separator))):
            continue
        if remark and _COMMENT.match(above[number]):
            continue
        if names := _names(line, row, separator, width):
            found.append((number, names))
        elif not _COMMENT.match(above[number]):
            break
        else:  # below the header, a comment is a remark; above it, other comments are prose
            remark = True
    # Units without brackets pass for names, but the real names include that of the time.
    for number, names in found[1:]:
        times = [k for k, name in enumerate(names) if names_time(name)]
        if times and _TIME_UNIT.fullmatch(found[0][1][times[0]]) and not any(map(_is_value, names)):
            return number, names
    return found[0] if found else (0, None)


def _names(line: str, row: str, separator: str, width: int) -> list[str] | None:
    names, cells = split(line, separator), split(row, separator)
    if separator == WHITESPACE and len(names) > width:  # names may hold single spaces
        names = re.split(r"\s{2,}", line.strip())
    if len(names) == width - 1:
        if row.startswith('"1"') or names[:1] == ["Jan"]:  # R does not name its row labels
            names.insert(0, "")
        elif width > 2 and names_time(names[0]) and re.fullmatch(_CLOCK, cells[1], re.IGNORECASE):
            names.insert(1, "")
    if len(names) < width and not any(cells[len(names) :]):
        names += [""] * (width - len(names))
    if len(names) < width or any(names[width:]):
        return None
    # A spreadsheet pads its title with empty cells.
    named = sum(map(bool, names))
    enough = 2 * named > width or not names[0] or named >= max(sum(map(bool, cells)), 2)
    return names[:width] if enough else None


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
