"""Small tables that users bring: lists of terms, labelled pairs."""

import csv
import io
from collections.abc import Iterator, Set
from contextlib import suppress
from itertools import islice
from pathlib import Path

from samejob.errors import SamejobError
from samejob.intake.formats.text import encoding_of
from samejob.intake.limits import HEADER_ROWS, MIB

MAX_BYTES = 128 * MIB
SEPARATORS = "\t,;|"

Cells = list[str]
Record = dict[str, str]

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Sheet:
    """A text file, or each sheet of a workbook."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise SamejobError(f"{path} is over {MAX_BYTES // MIB} MiB")
        try:
            self._grids = _read_workbook(content) if content.startswith(_WORKBOOKS) else []
            self._text = "" if self._grids else content.decode(encoding_of(content[:MIB]))
        except (ValueError, SamejobError) as error:
            raise SamejobError(f"{path} is neither text nor a workbook: {error}") from error

    def lines(self) -> list[str]:
        """Those that are not blank. Tabs stand between a workbook's cells."""
        rows = ("\t".join(cells) for grid in self._grids for cells in grid)
        return [line for raw in (*rows, *self._text.splitlines()) if (line := raw.strip())]

    def records(self, columns: Set[str]) -> list[tuple[str, Record]] | None:
        """Each row with its place, by column name in snake_case. None without such a header."""
        for rows in (*(enumerate(grid, 1) for grid in self._grids), *map(self._csv, SEPARATORS)):
            if header := _find_header(rows, columns):
                return [
                    (f"{self.path}:{line}", self._record(line, header, cells))
                    for line, cells in rows
                    if any(map(str.strip, cells)) and _as_header(cells) != header
                ]
        return None

    def _record(self, line: int, header: Cells, cells: Cells) -> Record:
        if any(map(str.strip, cells[len(header) :])):
            raise SamejobError(f"{self.path}:{line}: more cells than the header has names")
        return dict.fromkeys(header, "") | dict(zip(header, map(str.strip, cells), strict=False))

    def _csv(self, separator: str) -> Iterator[tuple[int, Cells]]:
        text = io.StringIO(self._text, newline=None)
        reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True)
        line = 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise SamejobError(f"{self.path}:{line}: a quote is out of place ({error})") from error


def _find_header(rows: Iterator[tuple[int, Cells]], columns: Set[str]) -> Cells | None:
    """Reads no further than the header, which may stand below a title."""
    with suppress(SamejobError):  # Under the wrong separator, quotes are out of place.
        for _, cells in islice(rows, HEADER_ROWS):
            if columns <= set(header := _as_header(cells)):
                return header
    return None


def _as_header(cells: Cells) -> Cells:
    return ["_".join(cell.lower().split()) for cell in cells]


def _read_workbook(content: bytes) -> list[list[Cells]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        grids = [
            workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for name in workbook.sheet_names
        ]
    except CalamineError as error:
        raise ValueError(error) from error
    return [[[_text(cell) for cell in row] for row in grid] for grid in grids]


def _text(cell: object) -> str:
    """A workbook keeps the id 17 as 17.0."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
