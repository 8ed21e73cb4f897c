"""The text of a résumé, from PDF, Word or plain text. Nothing here touches the disk."""

import io
import threading
import warnings
import zipfile

from samejob.errors import SamejobError
from samejob.intake.formats.text import encoding_of
from samejob.intake.limits import MIB

MOST_BYTES = 20 * MIB
MOST_CHARACTERS = 500_000
MOST_PAGES = 200
_MOST_XML = 20 * MIB

_RESAVE = "save it as PDF, DOCX or text"
_LOCKED = "it is protected by a password; save a copy without one"
_SCANNED = "it holds pictures but no text, like a scan; run text recognition (OCR) on it first"
_PICTURES = b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # Also the wrapper of an encrypted DOCX.
_PDFIUM = threading.Lock()  # PDFium is not thread-safe, even across documents.

warnings.filterwarnings("ignore", module="docx2python")  # It remarks on unusual list numbering.


class BadResume(SamejobError, ValueError):
    """A résumé that cannot be ranked for. The message never quotes it."""


def read_document(document: bytes | str) -> str:
    """The content tells the format, since uploads and pipes have no reliable name."""
    if len(document) > MOST_BYTES:
        raise BadResume(f"it is larger than {MOST_BYTES // MIB} MiB")
    text = document if isinstance(document, str) else _text_of(document)
    if len(text) > MOST_CHARACTERS:
        raise BadResume(f"it has more than {MOST_CHARACTERS:,} characters")
    if not text.strip():
        raise BadResume("it is empty")
    return text


def _text_of(content: bytes) -> str:
    if b"%PDF-" in content[:1024]:
        return _pdf_text(content)
    if content.startswith(b"PK\x03\x04"):
        return _docx_text(content)
    if content.startswith(_PICTURES):
        raise BadResume(_SCANNED)
    if content.startswith(_OLD_OFFICE):
        locked = "EncryptedPackage".encode("utf-16-le") in content
        raise BadResume(_LOCKED if locked else f"it is an old Office file (.doc); {_RESAVE}")
    if content.startswith(b"{\\rtf"):
        raise BadResume(f"it is RTF; {_RESAVE}")
    try:
        return content.decode(encoding_of(content), errors="replace")
    except SamejobError:
        raise BadResume(f"its format is unknown; {_RESAVE}") from None


def _pdf_text(content: bytes) -> str:
    import pypdfium2 as pdfium

    with _PDFIUM:
        try:
            with pdfium.PdfDocument(content) as pdf:
                if len(pdf) > MOST_PAGES:
                    raise BadResume(f"it has more than {MOST_PAGES} pages")
                text = "\n".join(page.get_textpage().get_text_range() for page in pdf)
                if not text.strip() and any(any(page.get_objects()) for page in pdf):
                    raise BadResume(_SCANNED)
        except pdfium.PdfiumError as error:
            locked = error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
            raise BadResume(_LOCKED if locked else "it is a damaged PDF") from None
    return text.replace("\ufffe", "")  # PDFium's mark for a hyphen at the end of a line


def _docx_text(content: bytes) -> str:
    """The body with its tables and text boxes. Page headers and footers hold contact details."""
    from docx2python import docx2python
    from docx2python.iterators import iter_at_depth

    try:
        parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
        if not any(part.filename.startswith("word/") for part in parts):
            raise BadResume(f"it is an archive, but no Word file; {_RESAVE}")
        if sum(p.file_size for p in parts if p.filename.endswith((".xml", ".rels"))) > _MOST_XML:
            raise BadResume(f"it unpacks to more than {_MOST_XML // MIB} MiB of text")
        with docx2python(io.BytesIO(content), duplicate_merged_cells=False) as docx:
            paragraphs = iter_at_depth(docx.body_runs, 4)
            runs = ([run for run in paragraph if not _is_picture(run)] for paragraph in paragraphs)
            text = "\n".join(map("".join, runs))
    except BadResume:
        raise
    except Exception:  # zipfile, zlib, lxml and docx2python each raise their own kinds
        raise BadResume("it is a damaged Word file") from None
    if not text.strip() and any("/media/" in part.filename for part in parts):
        raise BadResume(_SCANNED)
    return text


def _is_picture(run: str) -> bool:
    """docx2python leaves a picture's file name and description in the text."""
    return run.startswith("----") and run.endswith(("----", "<"))
