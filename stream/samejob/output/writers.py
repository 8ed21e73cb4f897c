"""A writer for each format of table. Each takes the header, then the rows."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, date, datetime
from functools import partial
from typing import Any, BinaryIO

from samejob.errors import SamejobError
from samejob.output.table import Cell

Lines = Iterator[list[Any]]
Writer = Callable[[BinaryIO, Lines], None]

# A spreadsheet runs a cell of CSV that begins like this, unless it is just a number.
_FORMULA = re.compile(r"(?![+-]\d+([.,]\d+)?$)(\s*[=+@-]|[\t\r])")
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS = 1_048_576, 16_384, 32_767
_EXACT_IN_A_SHEET = 10**15


def write_csv(file: BinaryIO, lines: Lines, separator: str = ",") -> None:
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")  # Excel needs the mark to see UTF-8
    csv.writer(text, delimiter=separator).writerows(map(_csv_cell, line) for line in lines)
    text.detach()


def write_xlsx(file: BinaryIO, lines: Lines) -> None:
    import xlsxwriter

    header = next(lines)
    rows = [_sheet_row(line, header) for line in lines]
    if len(rows) >= _SHEET_ROWS or len(header) > _SHEET_COLUMNS:
        raise SamejobError("that is more than a sheet holds; write .csv or .parquet")
    with xlsxwriter.Workbook(file, {"use_zip64": True}) as workbook:
        sheet = workbook.add_worksheet("postings")
        bold = workbook.add_format({"bold": True})
        day = workbook.add_format({"num_format": "yyyy-mm-dd"})
        moment = workbook.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        sheet.set_row(0, None, bold)
        for number, row in enumerate([dict(enumerate(header)), *rows]):
            for column, cell in row.items():
                if isinstance(cell, str) and cell.startswith("<r>"):  # it would pass for markup
                    sheet.write_rich_string(number, column, "<", "r", cell[2:])
                elif isinstance(cell, str):  # `write` would make a formula or a link of some
                    sheet.write_string(number, column, cell)
                elif isinstance(cell, date):
                    sheet.write(number, column, cell, moment if isinstance(cell, datetime) else day)
                else:
                    sheet.write(number, column, cell)
        sheet.set_column(0, len(header) - 1, 18)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(rows), len(header) - 1)


def write_parquet(file: BinaryIO, lines: Lines) -> None:
    import arro3.core
    import arro3.io

    arrays = {name: _array(cells) for name, *cells in zip(*lines, strict=True)}
    arro3.io.write_parquet(arro3.core.Table.from_pydict(arrays), file, compression="snappy")


WRITERS: dict[str, Writer] = {
    ".csv": write_csv,
    ".tsv": partial(write_csv, separator="\t"),
    ".xlsx": write_xlsx,
    ".parquet": write_parquet,
}


def _csv_cell(cell: Cell) -> Cell:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < _EXACT_IN_A_SHEET:
        return int(cell)  # a workbook's numbers are all floats, its ids too
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _sheet_row(row: list[Cell], header: list[str]) -> dict[int, Cell]:
    """The cells by column. Text too long for one goes on in columns that this adds to `header`."""
    cells: dict[int, Cell] = {}
    for column, cell in enumerate(row):
        if isinstance(cell, int) and abs(cell) >= _EXACT_IN_A_SHEET:
            cell = str(cell)
        elif isinstance(cell, datetime) and cell.tzinfo:
            cell = cell.astimezone(UTC).replace(tzinfo=None)
        elif isinstance(cell, str):
            # Excel counts in UTF-16, where an emoji is two characters.
            fits = len(cell) < _CELL_CHARACTERS // 2 or max(cell) <= "\uffff"
            size = _CELL_CHARACTERS if fits else _CELL_CHARACTERS // 2
            for part, start in enumerate(range(size, len(cell), size), 2):
                if (name := f"{header[column]} (part {part})") not in header:
                    header.append(name)
                cells[header.index(name)] = cell[start : start + size]
            cell = cell[:size]
        if cell is not None:
            cells[column] = cell
    return cells


def _array(cells: Sequence[Any]) -> Any:
    """A column keeps its type if all its cells have one, and is text otherwise."""
    from arro3.core import Array, DataType

    filled = [cell for cell in cells if cell is not None]
    kinds = set(map(type, filled))
    if kinds == {bool}:
        return Array(cells, DataType.bool())
    if kinds == {int} and all(abs(cell) < 1 << 63 for cell in filled):
        return Array(cells, DataType.int64())
    if float in kinds and kinds <= {int, float} and all(abs(cell) < 1 << 53 for cell in filled):
        return Array(cells, DataType.float64())
    if kinds == {date}:
        days = [cell and (cell - date(1970, 1, 1)).days for cell in cells]
        return Array(days, DataType.int32()).cast(DataType.date32())
    if kinds == {datetime} and len(naive := {cell.tzinfo is None for cell in filled}) == 1:
        times = [cell and cell.replace(tzinfo=cell.tzinfo or UTC).astimezone(UTC) for cell in cells]
        counts = [time and round(time.timestamp() * 1e6) for time in times]
        kind = DataType.timestamp("us", tz=None if naive.pop() else "UTC")
        return Array(counts, DataType.int64()).cast(kind)
    return Array([None if cell is None else str(cell) for cell in cells], DataType.large_string())
