"""Functions that build small .xlsx and .ods files, as bytes."""

import io
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

import xlsxwriter

_SPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "table", "text")
)


def xlsx(worksheets, edit=None):
    """`worksheets` maps a name to rows. `edit` is called with the book and its first worksheet."""
    written = io.BytesIO()
    with xlsxwriter.Workbook(written) as book:
        for name, rows in worksheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        if edit:
            edit(book, book.worksheets()[0])
    return written.getvalue()


def ods(worksheets):
    """`worksheets` maps a name to rows. A cell that is given as bytes is written as raw XML."""
    tables = "".join(
        f'<table:table table:name="{name}">{"".join(map(_ods_row, rows))}</table:table>'
        for name, rows in worksheets.items()
    )
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {_SPACES}>{body}</office:document-content>",
        }
    )


def ods_cell(attributes, shown=""):
    return f"<table:table-cell {attributes}><text:p>{shown}</text:p></table:table-cell>".encode()


def zipped(parts):
    written = io.BytesIO()
    with ZipFile(written, "w", ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return written.getvalue()


def _ods_row(cells):
    return (
        f"<table:table-row>{b''.join(map(_ods_value, cells or [None])).decode()}</table:table-row>"
    )


def _ods_value(value):
    match value:
        case bytes():
            return value
        case None:
            return b"<table:table-cell/>"
        case bool():
            flag = str(value).lower()
            return ods_cell(f'office:value-type="boolean" office:boolean-value="{flag}"', flag)
        case int() | float():
            return ods_cell(f'office:value-type="float" office:value="{value}"', value)
    return ods_cell('office:value-type="string"', escape(value).replace("\n", "</text:p><text:p>"))
