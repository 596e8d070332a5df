"""Writes the tables a few rows at a time, and gives them their names only once all are whole."""

import csv
import importlib.util
import shutil
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from arena.engine.errors import ArenaError, did_you_mean, quoted
from arena.export.columns import ALWAYS_WRITTEN, TABLES, Column, Row
from arena.extras import needs_extra
from arena.files.durable import explaining_write_errors
from arena.files.output_folder import OutputFolder, open_output
from arena.files.spreadsheets import spreadsheet_text

ROWS_PER_BATCH = 1000  # held as Python's objects, which take several times the room of Arrow's
BATCHES_PER_GROUP = 16


class _CsvFile:
    """One table as CSV that is safe to open in a spreadsheet."""

    def __init__(self, path: Path, columns: Sequence[Column]) -> None:
        self._path = path
        # Whether the file begins with a byte order mark is known only at its end.
        self._text = TemporaryFile("w+", encoding="utf-8", newline="", dir=path.parent)  # noqa: SIM115
        self._text.write(",".join(column.name for column in columns) + "\r\n")
        # Quoted, so that a spreadsheet that splits on semicolons finds no formula inside a name.
        self._writer = csv.writer(self._text, quoting=csv.QUOTE_NONNUMERIC)
        self._is_ascii = True

    def add(self, rows: Sequence[Row]) -> None:
        self._writer.writerows(map(self._cell, row) for row in rows)

    def _cell(self, cell: object) -> object:
        if not isinstance(cell, str):
            return cell
        self._is_ascii &= cell.isascii()
        return spreadsheet_text(cell)

    def finish(self) -> None:
        self._text.seek(0)
        encoding = "utf-8" if self._is_ascii else "utf-8-sig"  # or Excel would garble it
        with self._path.open("w", encoding=encoding, newline="") as file:
            shutil.copyfileobj(self._text, file)

    def close(self) -> None:
        self._text.close()


class _ParquetFile:
    """One table as Parquet."""

    def __init__(self, path: Path, columns: Sequence[Column]) -> None:
        import pyarrow
        import pyarrow.parquet

        types = {"text": pyarrow.string(), "integer": pyarrow.int64(), "number": pyarrow.float64()}
        self._schema = pyarrow.schema([(column.name, types[column.type]) for column in columns])
        self._writer = pyarrow.parquet.ParquetWriter(path, self._schema, compression="zstd")
        self._rows: list[Row] = []
        self._batches: list[Any] = []

    def add(self, rows: Sequence[Row]) -> None:
        self._rows += rows
        if len(self._rows) >= ROWS_PER_BATCH:
            self._pack_rows()
        if len(self._batches) >= BATCHES_PER_GROUP:
            self._write_group()

    def _pack_rows(self) -> None:
        import pyarrow

        if self._rows:
            columns = list(zip(*self._rows, strict=True))
            self._batches.append(pyarrow.record_batch(columns, schema=self._schema))
            self._rows = []

    def _write_group(self) -> None:
        import pyarrow

        if self._batches:
            self._writer.write_table(pyarrow.Table.from_batches(self._batches))
            self._batches = []

    def finish(self) -> None:
        self._pack_rows()
        self._write_group()
        self.close()

    def close(self) -> None:
        self._writer.close()


_FORMATS: dict[str, type[_CsvFile | _ParquetFile]] = {"csv": _CsvFile, "parquet": _ParquetFile}


def check_format(format: str) -> None:
    """Raise ArenaError unless tables can be written in that format."""
    if format not in _FORMATS:
        raise ArenaError(f"Unknown --format {quoted(format)}. {did_you_mean(format, _FORMATS)}")
    if format == "parquet" and importlib.util.find_spec("pyarrow") is None:
        raise ArenaError(needs_extra("Parquet", "data"))


class TableFiles:
    """The tables of one export, under hidden names until they are finished."""

    def __init__(self, out: OutputFolder, format: str, closers: ExitStack) -> None:
        self.rows: Counter[str] = Counter()  # by table
        self.finished: dict[str, str] = {}  # each table's file
        self._out, self._format, self._closers = out, format, closers
        self._files: dict[str, _CsvFile | _ParquetFile] = {}

    def add(self, tables: Mapping[str, Sequence[Row]]) -> None:
        """Add rows to the tables of those names."""
        for table, rows in tables.items():
            if rows:
                with explaining_write_errors(self._out.path / self._name(table)):
                    self._file(table).add(rows)
                self.rows[table] += len(rows)

    def finish(self) -> None:
        """Give each table its name. `games` is last, so where it stands all of them do."""
        tables = [table for table in TABLES if table in ALWAYS_WRITTEN or table in self._files]
        for table in tables:
            with explaining_write_errors(self._out.path / self._name(table)):
                self._file(table).finish()
        for table in reversed(tables):
            path = self._out.claim(self._name(table))
            with explaining_write_errors(path):
                path.with_name(self._hidden_name(table)).replace(path)
        self.finished = {table: self._name(table) for table in tables}

    def _file(self, table: str) -> _CsvFile | _ParquetFile:
        if table not in self._files:
            file = _FORMATS[self._format](self._out.claim(self._hidden_name(table)), TABLES[table])
            self._files[table] = self._closers.enter_context(closing(file))
        return self._files[table]

    def _name(self, table: str) -> str:
        return f"{table}.{self._format}"

    def _hidden_name(self, table: str) -> str:
        return f".{table}.part"


@contextmanager
def open_tables(path: Path, format: str) -> Iterator[TableFiles]:
    """Begin an export in place of any earlier one. If the block fails, no table is left."""
    with open_output(path, "export") as out:
        out.check_free(*(f"{table}.{format}" for table in TABLES))
        out.remove_all_but([])
        closers = ExitStack()
        tables = TableFiles(out, format, closers)
        try:
            yield tables
            tables.finish()
        finally:
            with suppress(OSError):  # a full disk has been reported, and these files are to go
                closers.close()
            out.remove_all_but(tables.finished.values())
