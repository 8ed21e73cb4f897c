"""Finds postings by the words of their title, employer, place and skills, or by an exact name."""

import re
import sqlite3
from collections.abc import Iterable, Iterator

from xxhash import xxh3_64_hexdigest

from samejob.intake.posting import Posting
from samejob.review.listing import link_name

_WORD = re.compile(r"[^\W_]+[+#]*")
_MOST_WORDS = 12


class Search:
    """An FTS5 index in memory. A posting is known by its number, and the highest comes first."""

    def __init__(self) -> None:
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        self._db.execute(
            "CREATE VIRTUAL TABLE postings USING fts5(words, detail=none, columnsize=0,"
            """ tokenize="unicode61 remove_diacritics 2 tokenchars '+#_'")"""
        )

    def add(self, number: int, posting: Posting, skills: Iterable[str]) -> None:
        fields = posting.title, posting.company, posting.location, posting.source, *skills
        names = [_name("id", posting.id), _name("source", posting.source)]
        names += [_name("link", link_name(url)) for url in (posting.url, posting.direct_url) if url]
        words = " ".join([*_words(" ".join(fields)), *names])
        self._db.execute("INSERT INTO postings(rowid, words) VALUES (?, ?)", (number, words))

    def remove(self, number: int) -> None:
        self._db.execute("DELETE FROM postings WHERE rowid = ?", (number,))

    def find(
        self, text: str = "", *, source: str | None = None, id: str = "", link: str = ""
    ) -> Iterator[int]:
        """The postings that fit all that is given. A word of three letters or more may go on."""
        words = list(dict.fromkeys(_words(text)))[:_MOST_WORDS]
        if text.strip() and not words:
            return iter(())
        terms = [f'"{word}"*' if len(word) > 2 else f'"{word}"' for word in words]
        terms += [] if source is None else [_name("source", source)]
        terms += [_name("id", id)] if id else []
        terms += [_name("link", link_name(link))] if link else []
        where, values = ("WHERE postings MATCH ?", [" ".join(terms)]) if terms else ("", [])
        rows = self._db.execute(f"SELECT rowid FROM postings {where} ORDER BY rowid DESC", values)
        return (number for (number,) in rows)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _name(kind: str, value: str) -> str:
    """One token that no word can equal or begin, since no word has an underscore."""
    return f"_{kind}{xxh3_64_hexdigest(value.encode(errors='replace'))}"
