"""What workbooks and saved documents share: both are ZIP archives, and either may be damaged."""

import lzma
import zipfile
import zlib

ZIP_SIGNATURE = b"PK\x03\x04"
# Everything that zipfile and its codecs raise on bad bytes.
ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    LookupError,
    OSError,
    OverflowError,
    RuntimeError,
    ValueError,
)
