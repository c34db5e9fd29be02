"""A workbook gives the same table as its CSV would, or is refused with the cause."""

from datetime import date, timedelta
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

from arena import spreadsheet
from arena.entries.roster import read_roster
from arena.errors import InputError
from arena.scoresheets import reading
from arena.scoresheets.columns import Hints

ROSTER = [["name", "id"], ["North", 5005]]


def book_of(**worksheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in worksheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(book, folder):
    book.save(folder / "book.xlsx")
    return folder / "book.xlsx"


def ods(folder, rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with ZipFile(folder / "book.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Class">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return folder / "book.ods"


def ods_cell(text, more='office:value-type="string"'):
    return f"<table:table-cell {more}><text:p>{text}</text:p></table:table-cell>"


def rows_of(path):
    return list(spreadsheet.find(path, 1, lambda sheet: "name" in sheet.headings).rows())


def test_cells_are_read_as_they_are_shown_and_keep_their_rows(tmp_path):
    rows = [
        ["Spring\nterm"],
        [],
        [None, "name", "id", None, "team", "more"],
        [None, "North, N.", 5005.0, None, "Red", True],
        [None, "South", 202612345678, None, None, date(2026, 3, 1)],
        [],
        [None, "East", 42, None, "#REF!", timedelta(seconds=83.5)],
        [None, "West", "007", None, "=A1", 0.1 + 0.2],
    ]
    book = book_of(Notes=[["Ask the office"]], Old=ROSTER, Class=rows)
    book["Old"].sheet_state = "hidden"
    book["Class"].merge_cells("E4:E5")
    book["Class"]["C7"].number_format = "00000"
    assert rows_of(saved(book, tmp_path)) == [
        (4, ["", "North, N.", "5005", "Red", "TRUE"]),
        (5, ["", "South", "202612345678", "Red", "2026-03-01"]),
        (7, ["", "East", "00042", "#REF!", "0:01:23.500"]),
        (8, ["", "West", "007", "#UNCALCULATED!", "0.3"]),
    ]


def test_an_ods_file_keeps_zeros_and_merged_cells(tmp_path):
    number = 'office:value-type="float" office:value="42"'
    merged = 'office:value-type="string" table:number-rows-spanned="2"'
    rows = [
        ods_cell("name") + ods_cell("team") + ods_cell("id"),
        ods_cell("North") + ods_cell("Red", merged) + ods_cell("0042", number),
        ods_cell("South") + "<table:covered-table-cell/>" + ods_cell("42.00", number),
    ]
    path = ods(tmp_path, "".join(f"<table:table-row>{row}</table:table-row>" for row in rows))
    assert rows_of(path) == [(2, ["North", "Red", "0042"]), (3, ["South", "Red", "42"])]


def test_a_text_file_may_be_named_xls(tmp_path):
    (tmp_path / "class.xls").write_text('"name"\t"id"\n"Nörth"\t"7"\n', encoding="utf-16")
    assert rows_of(tmp_path / "class.xls") == [(2, ["Nörth", "7"])]


def test_a_score_sheet_names_its_worksheet(tmp_path):
    book = book_of(Notes=[["Bring dice"]], Games=[["date", "north", "south"], ["May", 3, 1.5]])
    (sheet,) = reading.read(saved(book, tmp_path), Hints())
    assert sheet.games == [{"north": -3, "south": -1.5}]
    assert '"Games"' in sheet.reading


@pytest.mark.long
def test_unclear_and_oversized_workbooks_are_refused(tmp_path):
    def refused(path, message):
        with pytest.raises(InputError, match=message):
            read_roster(path)

    refused(saved(book_of(A=ROSTER, B=ROSTER), tmp_path), 'several worksheets.*"A", "B"')
    refused(saved(book_of(A=[*ROSTER, ["South", "#N/A"]]), tmp_path), ":3: a formula gives #N/A")
    refused(saved(book_of(A=[*ROSTER, ["South", 1.234e17]]), tmp_path), ":3: .* rounded the id")
    book = book_of(A=ROSTER)
    book["A"]["XFD1048576"] = 1
    refused(path := saved(book, tmp_path), "5,000,000 cells")
    path.write_bytes(path.read_bytes()[:900])
    refused(path, "damaged")
    path.write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le"))
    refused(path, "password")
    with ZipFile(path, "w", ZIP_DEFLATED) as archive, archive.open("xl/a.xml", "w") as member:
        for _ in range(201):
            member.write(bytes(1 << 20))
    refused(path, "200 MB")
