"""The one file inside a .gz or a .zip."""

import gzip
import io
import zipfile
from pathlib import PurePosixPath

from gbgui.core.errors import InputError
from gbgui.document.limits import check_bytes, check_unpacked
from gbgui.formats.progress import Progress
from gbgui.formats.tables.file_kinds import FileKind, damage_reported
from gbgui.formats.tables.options import Answer, Question, ReadOptions
from gbgui.text.phrases import listed

_CHUNK = 1 << 22
_TABLES = (
    ".csv",
    ".tsv",
    ".tab",
    ".data",
    ".xlsx",
    ".xlsm",
    ".xls",
    ".ods",
    ".parquet",
    ".dta",
    ".sas7bdat",
    ".xpt",
)
_DESCRIPTIONS = ("readme", "license", "licence")


def gunzipped(data: bytes, progress: Progress) -> bytes:
    packed, unpacked = io.BytesIO(data), io.BytesIO()
    with damage_reported(FileKind.GZIP, progress) as report, gzip.open(packed) as file:
        while unpacked.write(file.read(_CHUNK)):
            check_unpacked(unpacked.tell(), packed.tell())
            check_bytes(unpacked.tell(), "The file unpacks to over")
            report(packed.tell() / len(data))
    return unpacked.getvalue()


def unzipped(data: bytes, chosen: str | None, progress: Progress) -> tuple[str, bytes]:
    """The name and content of the archive's table, or of the file that is `chosen`."""
    unpacked = io.BytesIO()
    with damage_reported(FileKind.ZIP, progress) as report, zipfile.ZipFile(io.BytesIO(data)) as archive:
        member = archive.getinfo(_table_among(archive.namelist(), chosen))
        check_bytes(member.file_size, "The file unpacks to")
        check_unpacked(member.file_size, member.compress_size)
        # zipfile cannot unpack the others a part at a time.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(
                "This ZIP archive is packed by a method that gbgui does not read. Unpack it first."
            )
        with archive.open(member) as file:
            while unpacked.write(file.read(_CHUNK)):
                report(unpacked.tell() / member.file_size)
    return member.filename, unpacked.getvalue()


def _table_among(names: list[str], chosen: str | None) -> str:
    files = [
        name
        for name in names
        if not name.endswith("/") and not PurePosixPath(name).name.lower().startswith((".", *_DESCRIPTIONS))
    ]
    if chosen in files:
        return chosen
    tables = [name for name in files if name.lower().endswith(_TABLES)] or files
    if not tables:
        raise InputError("There is no table in this ZIP archive.")
    if len(tables) == 1:
        return tables[0]
    if chosen is not None:
        raise InputError(f"The archive has no file called “{chosen}”. Its files are {listed(files, 20)}.")
    question = Question(
        f"The archive has {len(tables)} files. Which holds the table?",
        [Answer(name, ReadOptions(sheet=name)) for name in tables],
    )
    question.sheets = tuple(tables)
    raise question
