"""A writer for each format."""

import csv
import io
import re
from collections.abc import Sequence
from datetime import UTC, date, datetime
from typing import Any, BinaryIO

import msgspec

from samejob.errors import SamejobError
from samejob.output.results import Result
from samejob.output.table import Cell, Table

# A spreadsheet runs a cell of CSV that begins like this, unless it is just a number.
_FORMULA = re.compile(r"(?![+-]\d+([.,]\d+)?$)(\s*[=+@-]|[\t\r])")
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS = 1_048_576, 16_384, 32_767
_EXACT_IN_A_SHEET = 10**15


def write_json_lines(file: BinaryIO, results: Sequence[Result]) -> None:
    encode = msgspec.json.Encoder().encode
    file.writelines(encode(message) + b"\n" for _, message in results if message)


def write_csv(file: BinaryIO, results: Sequence[Result], separator: str = ",") -> None:
    table = Table(results)
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")  # Excel needs the mark to see UTF-8
    writer = csv.writer(text, delimiter=separator)
    writer.writerow(map(_inert, table.header))
    writer.writerows(map(_inert, row) for row in table)
    text.detach()


def write_xlsx(file: BinaryIO, results: Sequence[Result]) -> None:
    import xlsxwriter

    table = Table(results)
    header = list(table.header)
    rows = [_sheet_row(row, header) for row in table]
    if len(rows) >= _SHEET_ROWS or len(header) > _SHEET_COLUMNS:
        raise SamejobError("that is more than a sheet holds; write .csv or .parquet")
    with xlsxwriter.Workbook(file, {"use_zip64": True}) as workbook:
        sheet = workbook.add_worksheet("postings")
        bold = workbook.add_format({"bold": True})
        day = workbook.add_format({"num_format": "yyyy-mm-dd"})
        moment = workbook.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        for column, name in enumerate(header):
            sheet.write_string(0, column, name, bold)
        for number, row in enumerate(rows, 1):
            for column, cell in row.items():
                if isinstance(cell, str):  # `write` would make a formula or a link of some
                    sheet.write_string(number, column, cell)
                elif isinstance(cell, date):
                    sheet.write(number, column, cell, moment if isinstance(cell, datetime) else day)
                else:
                    sheet.write(number, column, cell)
        sheet.set_column(0, len(header) - 1, 18)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(rows), len(header) - 1)


def write_parquet(file: BinaryIO, results: Sequence[Result]) -> None:
    import arro3.core
    import arro3.io

    table = Table(results)
    columns = list(zip(*table, strict=True)) or [()] * len(table.header)
    arrays = dict(zip(table.header, map(_array, columns), strict=True))
    arro3.io.write_parquet(arro3.core.Table.from_pydict(arrays), file, compression="snappy")


def _inert(cell: Cell) -> Cell:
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
