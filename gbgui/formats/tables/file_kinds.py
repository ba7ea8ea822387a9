"""What a file is, by its first bytes. Its name has no say."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum

from gbgui.core.errors import InputError
from gbgui.formats.archives import ZIP_SIGNATURE
from gbgui.formats.progress import Progress, unreported


class FileKind(Enum):
    TEXT = "text file"
    GZIP = "gzip file"
    ZIP = "ZIP archive or workbook"
    XLSX = ".xlsx workbook"
    XLS = ".xls workbook"
    ODS = ".ods workbook"
    PARQUET = "Parquet file"
    STATA = "Stata file"
    SAS = "SAS file"
    SAS_TRANSPORT = "SAS transport file"


_OFFICE = b"\xd0\xcf\x11\xe0"
_SIGNATURES = {
    rb"\x1f\x8b": FileKind.GZIP,
    rb"PAR1[\x15\x00]|PAR1.{0,40}[\x00-\x08]": FileKind.PARQUET,
    rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01": FileKind.STATA,
    rb"\x00{12}\xc2\xea\x81\x60": FileKind.SAS,
    rb"HEADER RECORD\*{7}LIBRARY ": FileKind.SAS_TRANSPORT,
}
_MODEL = rb'tree\r?\nversion=v\d|\{(\s*"|L\0{7}.)(learner|features_info|model_info|ctr_data)["{]'
_SAVE = "Save the table as CSV or Parquet."
_UNPACK = "Unpack it first."
_REFUSED = {
    rb"\x80[\x02-\x05]": ("a Python pickle", "Opening one can run its code. Use to_parquet or to_csv."),
    rb'(\[\s*)?\{\s*"[^"\n]*"\s*:': ("a JSON file", _SAVE),
    rb"ARROW1\x00|FEA1.{0,40}\x00": ("an Arrow or Feather file", _SAVE),
    rb"ORC[\x00-\x08\x11]|ORC\n[\x00-\x08]": ("an ORC file", _SAVE),
    rb"Obj\x01": ("an Avro file", _SAVE),
    rb"PARE\x15|PARE.{0,40}[\x00-\x08]": ("an encrypted Parquet file", "Save it without encryption."),
    rb"\x89HDF": ("an HDF5 file", _SAVE),
    rb"\x93NUMPY": ("a NumPy array", _SAVE),
    rb"MATLAB \d\.\d MAT-file": ("a MATLAB file", _SAVE),
    rb"SQLite format 3\x00": ("an SQLite database", _SAVE),
    rb".{8}DUCK.\x00": ("a DuckDB database", _SAVE),
    rb"\x00\x01\x00\x00Standard (Jet|ACE)": ("an Access database", _SAVE),
    rb"\$FL[23]@\(#\)": ("an SPSS file", "Save it as Stata or CSV."),
    rb"RD[XA][23]\n|X\n\x00\x00\x00[\x02\x03]": ("an R data file", "Save the table with write.csv."),
    rb"HEADER RECORD\*{7}LIBV8|\*\*COMPRESSED\*\* ": (
        "a SAS transport file of version 8, or from CPORT",
        "Save it as .sas7bdat or CSV.",
    ),
    rb"%PDF-\d": ("a PDF document", "Copy its table, and paste that."),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": ("a picture", _SAVE),
    rb"BZh\d1AY&SY": ("a bzip2 file", _UNPACK),
    rb"\xfd7zXZ": ("an xz file", _UNPACK),
    rb"\x28\xb5\x2f\xfd": ("a Zstandard file", _UNPACK),
    rb"7z\xbc\xaf": ("a 7-Zip archive", _UNPACK),
    rb"Rar!\x1a": ("a RAR archive", _UNPACK),
    rb".{257}ustar(\x00|  \x00)": ("a tar archive", _UNPACK),
}
_REFUSED_BY_MEMBER = {
    "xl/workbook.bin": ("an .xlsb workbook", "Save it as .xlsx."),
    "word/document.xml": ("a Word document", "Copy its table, and paste that."),
    "ppt/presentation.xml": ("a PowerPoint presentation", "Copy its table, and paste that."),
    "Index/Document.iwa": ("a Numbers document", "Export it as .xlsx or CSV."),
}


def kind_of(data: bytes) -> FileKind:
    """Refuses by name what is known and not read."""
    if not data:
        raise InputError(
            "There is no table here: the file is empty. Choose a file with a header and some rows."
        )
    if data.startswith(ZIP_SIGNATURE):
        return _kind_of_archive(data)
    if data.startswith(_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise _refusal("a workbook with a password", "Save it without one.")
        return FileKind.XLS
    if re.match(_MODEL, data, re.DOTALL):
        raise InputError("This is a trained model, not a table. Give it with --model, beside a table.")
    for signature, refusal in _REFUSED.items():
        if re.match(signature, data, re.DOTALL):
            raise _refusal(*refusal)
    kinds = (kind for signature, kind in _SIGNATURES.items() if re.match(signature, data, re.DOTALL))
    return next(kinds, FileKind.TEXT)


def _kind_of_archive(data: bytes) -> FileKind:
    with damage_reported(FileKind.ZIP), zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = archive.namelist()
    for name in _REFUSED_BY_MEMBER.keys() & names:
        raise _refusal(*_REFUSED_BY_MEMBER[name])
    if "[Content_Types].xml" in names or "xl/workbook.xml" in names:
        return FileKind.XLSX
    return FileKind.ODS if {"mimetype", "content.xml"} <= set(names) else FileKind.ZIP


def _refusal(what: str, advice: str) -> InputError:
    return InputError(f"This is {what}, which gbgui does not read. {advice}")


@contextmanager
def damage_reported(kind: FileKind, progress: Progress = unreported) -> Iterator[Progress]:
    """A library may raise anything on bad bytes. What `progress` raises, to cancel, gets through."""
    reporting = False

    def report(share: float) -> None:
        nonlocal reporting
        reporting = True
        progress(share)
        reporting = False

    try:
        yield report
    except BaseException as error:
        # A panic in a library's Rust is no Exception, and has no class to import.
        is_fault = isinstance(error, Exception) or type(error).__name__ == "PanicException"
        if reporting or not is_fault or isinstance(error, InputError | ImportError):
            raise
        raise InputError(
            f"This {kind.value} is damaged, cut short or locked with a password. Save it again, or as CSV."
        ) from error
