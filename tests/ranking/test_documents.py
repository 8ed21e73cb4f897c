import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from samejob.ranking.documents import MOST_BYTES, MOST_CHARACTERS, BadResume, read_document
from tests.ranking.samples import pdf, word

TEXT = "Geschäftsführerin\nFührung, Qualitätsmanagement und Buchführung für größere Häuser"


def picture():
    Image.new("L", (40, 40), 128).save(file := io.BytesIO(), "PNG")
    file.seek(0)
    return file


def archive(name, content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr(name, content)
    return file.getvalue()


SAVED = {
    "PDF": lambda: pdf(TEXT),
    "PDF with a photo": lambda: pdf(TEXT, picture()),
    "PDF that only forbids changes": lambda: pdf(TEXT, owner_password="secret"),
    "Word": lambda: word(TEXT),
    "Word with a photo": lambda: word(TEXT, picture=picture()),
    "Word table": lambda: word(table=[TEXT.splitlines()]),
    "UTF-8 with a mark": lambda: TEXT.encode("utf-8-sig"),
    "UTF-16": lambda: TEXT.encode("utf-16"),
    "Windows": lambda: TEXT.replace("\n", "\r\n").encode("cp1252"),
}
UNREADABLE = {
    "no bytes": (lambda: b"", "empty"),
    "blank text": (lambda: " \n", "empty"),
    "blank PDF": (pdf, "empty"),
    "blank Word": (word, "empty"),
    "scanned PDF": (lambda: pdf(picture=picture()), "OCR"),
    "scan in Word": (lambda: word(picture=picture()), "OCR"),
    "photo": (lambda: picture().read(), "OCR"),
    "locked PDF": (lambda: pdf(TEXT, owner_password="a", user_password="b"), "password"),
    "locked Word": (lambda: b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "passw"),
    "old Word": (lambda: b"\xd0\xcf\x11\xe0" + bytes(500), r"\.doc"),
    "RTF": (lambda: b"{\\rtf1 Nurse}", "RTF"),
    "OpenDocument": (lambda: archive("content.xml", "<a/>"), "no Word file"),
    "cut PDF": (lambda: pdf(TEXT)[:300], "damaged"),
    "cut Word": (lambda: word(TEXT)[:3000], "damaged"),
    "huge file": (lambda: bytes(MOST_BYTES + 1), "larger"),
    "huge text": (lambda: "a" * (MOST_CHARACTERS + 1), "characters"),
    "huge once unpacked": (lambda: archive("word/document.xml", bytes(MOST_BYTES + 1)), "unpacks"),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_same_words(form):
    assert read_document(SAVED[form]()).split() == TEXT.split()


@pytest.mark.parametrize("form", UNREADABLE)
def test_an_unreadable_file_is_refused_with_its_cause(form):
    make, cause = UNREADABLE[form]
    with pytest.raises(BadResume, match=cause):
        read_document(make())


@given(st.sampled_from([b"", b"%PDF-1.7\n", b"PK\x03\x04"]), st.binary())
def test_any_bytes_give_text_or_a_refusal(start, rest):
    try:
        assert read_document(start + rest).strip()
    except BadResume as refusal:
        assert str(refusal).startswith("it")
