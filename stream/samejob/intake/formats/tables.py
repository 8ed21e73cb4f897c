"""CSV and workbooks. The header is the row that names the most of a posting's fields."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat, zip_longest
from typing import Any, BinaryIO, TextIO

from samejob.errors import BadPosting, SamejobError
from samejob.intake import limits
from samejob.intake.layouts import Layout, layout_for
from samejob.intake.records import Doubtful, Located

Line = tuple[int, list[Any] | BadPosting]

_SEPARATORS = ",;\t|"
_LONGEST_NAME = 200
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt(summe|ergebnis)?):?", re.IGNORECASE)


def read_csv(file: TextIO, start: str, name: str, mapped: tuple[str, ...]) -> Iterator[Located]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARACTERS))

    def merit(separator: str) -> tuple[int, int]:
        lines = _csv_lines(io.StringIO(start, newline=None), separator)
        top = list(islice(_not_empty(lines), limits.HEADER_ROWS))
        fields = max((_merit(cells, mapped)[0] for _, cells in top), default=0)
        # With no known name to go by, the right separator cuts the rows to one width.
        widths = Counter(len(cells) for _, cells in top if isinstance(cells, list) and cells[1:])
        return fields, max(widths.values(), default=0)

    return _records(_csv_lines(file, max(_SEPARATORS, key=merit)), name, mapped)


def read_workbook(file: BinaryIO, name: str, mapped: tuple[str, ...]) -> Iterator[Located]:
    """Every visible sheet that has a header."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    workbook = CalamineWorkbook.from_filelike(file)
    sheets = [s.name for s in workbook.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    problems, found = [], False
    for title in sheets:
        sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)
        if not sheet.height:
            continue
        where = f"{name}[{title}]" if len(sheets) > 1 else name
        try:
            records = _records(enumerate(sheet.iter_rows(), 1), where, mapped)
        except SamejobError as error:
            problems.append((sheet.height * sheet.width, str(error)))
        else:
            found = True
            yield from records
    if problems and not found:
        raise SamejobError(max(problems)[1])


def _csv_lines(file: TextIO, separator: str) -> Iterator[Line]:
    reader = csv.reader(_bounded(file), delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        number = reader.line_num + 1
        try:
            yield number, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            cause = f"a quote is out of place between here and line {reader.line_num} ({error})"
            yield number, BadPosting(cause)


def _bounded(file: TextIO) -> Iterator[str]:
    while line := file.readline(limits.ROW_CHARACTERS):
        if len(line) == limits.ROW_CHARACTERS:
            raise SamejobError(f"a line is over {limits.ROW_CHARACTERS:,} characters")
        yield line


def _records(lines: Iterable[Line], name: str, mapped: tuple[str, ...]) -> Iterator[Located]:
    """Finds the header at once, and raises SamejobError if there is none."""
    filled = _not_empty(lines)
    top = list(islice(filled, limits.HEADER_ROWS))
    if not top:
        return iter(())
    index = max(range(len(top)), key=lambda index: _merit(top[index][1], mapped))
    header = top[index][1]
    if isinstance(header, BadPosting):
        raise header
    if problem := _layout(header, mapped).problem:
        raise SamejobError(problem)
    return _below(header, chain(top[index + 1 :], filled), name)


def _below(header: list[Any], lines: Iterable[Line], name: str) -> Iterator[Located]:
    columns = _columns(header)
    named = max(index for index, cell in enumerate(header, 1) if _filled([cell]))
    for number, cells in lines:
        where = f"{name}:{number}"
        if isinstance(cells, BadPosting):
            yield where, cells
        elif cells == header or _is_total(cells):  # appending to a file repeats its header
            continue
        elif named <= len(cells) and not _filled(cells[len(columns) :]):
            yield where, dict(zip(columns, chain(cells, repeat("")), strict=False))
        else:
            cause = f"the header has {named} cells and this row {len(cells)}"
            if named / 2 <= len(cells) < named:  # some programs leave out empty cells at the end
                yield where, Doubtful(dict(zip_longest(columns, cells, fillvalue="")), cause)
            else:  # its values may stand under the wrong names
                yield where, BadPosting(cause)


def _merit(cells: list[Any] | BadPosting, mapped: tuple[str, ...]) -> tuple[int, int]:
    """How many fields the row names; failing that, how many short names it has."""
    if isinstance(cells, BadPosting):
        return 0, 0
    names = [cell for cell in cells if isinstance(cell, str) and cell.strip()]
    if not names or max(map(len, names)) > _LONGEST_NAME:
        return 0, 0
    layout = _layout(cells, mapped)
    return (0, sum(len(name) < 30 for name in names)) if layout.problem else (len(layout.fields), 0)


def _layout(header: list[Any], mapped: tuple[str, ...]) -> Layout:
    return layout_for(_columns(header), mapped)


def _columns(header: list[Any]) -> tuple[str, ...]:
    """A name of its own for each column, so that none is lost."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = str(cell).strip() or f"column {number}"
        names[f"{name} (column {number})" if name in names else name] = None
    return tuple(names)


def _not_empty(lines: Iterable[Line]) -> Iterator[Line]:
    return (line for line in lines if isinstance(line[1], BadPosting) or _filled(line[1]))


def _filled(cells: list[Any]) -> bool:
    return any(not isinstance(cell, str) or cell.strip() for cell in cells)


def _is_total(cells: list[Any]) -> bool:
    """Its only word is "Total"."""
    words = (c for c in cells if isinstance(c, str) and any(map(str.isalpha, c[:40])))
    return bool(_TOTAL.fullmatch(next(words, "").strip())) and next(words, None) is None
