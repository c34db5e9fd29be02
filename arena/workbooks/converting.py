"""This program prints a workbook's worksheets as JSON, or a sentence that says why it cannot."""

import csv
import io
import json
import sys
from datetime import time, timedelta
from pathlib import Path
from zipfile import ZipFile

from arena.errors import InputError
from arena.workbooks.markup import Markup, markup_of
from arena.workbooks.reading import MOST_CELLS, MOST_UNPACKED_MEGABYTES, TOO_LARGE


def _text(value: object) -> str:
    """Return a cell's value on one line. A whole number has no decimals, and a date is ISO 8601."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        # Spreadsheets keep 15 digits, so a longer id shows as the rounded number that it is.
        return f"{value:.15G}"
    if isinstance(value, timedelta):
        minutes, seconds = divmod(abs(value.total_seconds()), 60)
        clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
        return f"-{clock}" if value < timedelta() else clock
    if isinstance(value, time):
        return value.isoformat()
    return " ".join(str(value).replace("\0", "").splitlines())


def _as_csv(rows: list[list[str]], markup: Markup) -> str:
    """Return the rows without their empty columns, as the markup says that they are shown."""
    for (row, column), shown in markup.shown.items():
        if row < len(rows) and column < len(rows[row]):
            rows[row][column] = shown
    for (row, column), digits in markup.digits.items():
        if row < len(rows) and column < len(rows[row]) and rows[row][column].isdecimal():
            rows[row][column] = rows[row][column].zfill(digits)
    header = next((at for at, cells in enumerate(rows) if sum(map(bool, cells)) > 1), 0)
    for top, bottom, column in markup.merged:
        # A team or a game that is merged down holds for each of its rows. A heading does not.
        for cells in rows[top + 1 : bottom + 1] if top > header else []:
            if column < len(cells) and any(cells):
                cells[column] = rows[top][column]
    filled = [at for at, cells in enumerate(zip(*rows)) if any(cells)]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([cells[at] for at in filled] for cells in rows)
    return text.getvalue()


def _worksheets(data: bytes) -> dict[str, str]:
    import python_calamine as calamine

    archive = ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
    if archive and sum(m.file_size for m in archive.infolist()) > MOST_UNPACKED_MEGABYTES << 20:
        raise InputError(TOO_LARGE)
    try:
        book = calamine.load_workbook(io.BytesIO(data))
    except calamine.CalamineError as error:
        # Without a file's ending, calamine does not report a password for every format.
        is_locked = isinstance(error, calamine.PasswordError) or (
            b"encryption-data" in archive.read("META-INF/manifest.xml")
            if archive
            else "EncryptedPackage".encode("utf-16-le") in data
        )
        if is_locked:
            raise InputError("the workbook has a password. Save a copy without one.") from None
        raise
    markups, texts = markup_of(archive) if archive else {}, {}
    is_ods = archive is not None and "content.xml" in archive.namelist()
    for about in book.sheets_metadata:
        is_visible = about.visible == calamine.SheetVisibleEnum.Visible
        if is_visible and about.typ == calamine.SheetTypeEnum.WorkSheet:
            sheet, markup = book.get_sheet_by_name(about.name), markups.get(about.name, Markup())
            last_row, last_column = sheet.end or (0, 0)
            if (last_row + 1) * (last_column + 1) > MOST_CELLS:
                raise InputError(TOO_LARGE)
            # Calamine cannot read the merged cells of an .ods file, which the markup has.
            for (top, left), (bottom, _) in () if is_ods else sheet.merged_cell_ranges or ():
                markup.merged.append((top, bottom, left))
            rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
            texts[about.name] = _as_csv(rows, markup)
    return texts


if __name__ == "__main__":
    try:
        json.dump(_worksheets(Path(sys.argv[1]).read_bytes()), sys.stdout)
    except InputError as refusal:
        json.dump(str(refusal), sys.stdout)
