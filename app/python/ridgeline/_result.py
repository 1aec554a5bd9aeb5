from __future__ import annotations

import html
import importlib
from collections.abc import Iterator
from typing import Any, NamedTuple, overload

from . import _core


def _imported(module: str, packages: str = "") -> Any:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(f"{error}. For this, run: pip install {packages or module}") from error


class DataLossWarning(UserWarning):
    """A part of the capture is lost, so figures may be too low."""


class Note(NamedTuple):
    """Something that a reader must know to trust a result."""

    level: str
    code: str
    message: str
    loses_data: bool


class Result:
    """A view's rows, figures and notes. Whatever reads Arrow's C stream takes it as a table."""

    def __init__(self, frame: _core.Frame) -> None:
        self._frame = frame
        self.columns: list[str] = frame.keys()
        self.summary: dict[str, Any] = {key: value for key, value, _, _ in frame.figures()}
        self.notes: list[Note] = [Note(*note) for note in frame.notes()]
        self.omitted_rows: int = frame.omitted

    def __len__(self) -> int:
        return self._frame.size

    @overload
    def __getitem__(self, rows: int) -> dict[str, Any]: ...
    @overload
    def __getitem__(self, rows: slice) -> list[dict[str, Any]]: ...
    @overload
    def __getitem__(self, rows: str) -> list[Any]: ...
    def __getitem__(self, rows: int | slice | str) -> Any:
        """A row, some rows, or a column by its name."""
        if isinstance(rows, str):
            if rows not in self.columns:
                raise KeyError(rows)
            return [row[rows] for row in self]
        if isinstance(rows, slice):
            return [self[row] for row in range(len(self))[rows]]
        return dict(zip(self.columns, self._frame.row(range(len(self))[rows])))

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (self[row] for row in range(len(self)))

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._frame.stream()

    def to_arrow(self) -> Any:
        """A pyarrow.Table."""
        return _imported("pyarrow").table(self)

    def to_pandas(self) -> Any:
        """A pandas.DataFrame, with the summary and the notes in its `attrs`. It needs PyArrow."""
        _imported("pandas", "pandas pyarrow")
        frame = self.to_arrow().to_pandas()
        frame.attrs.update(summary=self.summary, notes=[note._asdict() for note in self.notes])
        return frame

    def to_polars(self) -> Any:
        """A polars.DataFrame."""
        return _imported("polars").DataFrame(self)

    def _unshown(self) -> str:
        count = len(self) + self.omitted_rows - (len(self._frame.preview()) - 1)
        return f"… and {count:,} more rows" if count else ""

    def __repr__(self) -> str:
        return (self._frame.text() + self._unshown()).rstrip()

    def _repr_html_(self) -> str:
        def line(tag: str, cells: list[str]) -> str:
            style = "text-align:left; white-space:pre-wrap"
            return (
                "<tr>" + "".join(f'<{tag} style="{style}">{html.escape(c)}</{tag}>' for c in cells) + "</tr>"
            )

        titles, *rows = self._frame.preview()
        figures = " · ".join(f"{title} {text}" for _, _, title, text in self._frame.figures() if title)
        above = [self.summary.get("headline", ""), figures]
        below = [self._unshown(), *(f"{note.level.title()}: {note.message}" for note in self.notes)]
        head, tail = ("".join(f"<p>{html.escape(t)}</p>" for t in texts if t) for texts in (above, below))
        table = line("th", titles) + "".join(line("td", row) for row in rows)
        # The classes keep a notebook from reading $ in a name as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{head}<table>{table}</table>{tail}</div>'
