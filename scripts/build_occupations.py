"""Rebuild the space of occupations that ranking uses: build_occupations.py POSTINGS...

A ridge regression predicts the words of a posting's title from those of its description, and is
cut down to its strongest directions. It builds on the stems' rarity, so run build_stems.py first.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

from samejob.features.cleaning import clean_line, clean_text
from samejob.features.sketch import STEMS_FILE
from samejob.features.titles import read_title
from samejob.features.tokens import STEMS, tokenize
from samejob.intake.files import read_rows
from samejob.intake.posting import Posting
from samejob.ranking.occupations import OCCUPATIONS_FILE, unit, word_weights
from samejob.settings import Settings

TEXT_STEMS, TITLE_STEMS, DIMENSIONS = 8000, 2500, 64
RIDGE = 1e-4
SHORTEST_DESCRIPTION = 400
BATCH = 2000


def commonest(bags, shares, count):
    postings = np.zeros(STEMS)
    for (stems, _), share in zip(bags, shares, strict=True):
        postings[stems] += share
    return np.sort(np.argsort(-postings, kind="stable")[:count]).astype(np.uint16)


def matrix(bags, columns, weights):
    rows = np.zeros((len(bags), len(columns)), np.float32)
    for row, (stems, mentions) in zip(rows, bags, strict=True):
        bag = np.zeros(STEMS, np.float32)
        bag[stems] = np.log1p(mentions) * weights[stems]
        row[:] = unit(bag[columns])
    return rows


# One example for each employer and role, and a large employer's examples count for less.
examples = {}
for path in sys.argv[1:]:
    for row in read_rows(Path(path), Settings()):
        posting = row.posting
        if isinstance(posting, Posting) and len(posting.description) >= SHORTEST_DESCRIPTION:
            role = read_title(clean_line(posting.title)).role
            examples[posting.company, role] = [
                np.unique(tokenize(text)["stem"], return_counts=True)
                for text in (clean_text(posting.description), role)
            ]
per_employer = Counter(company for company, _ in examples)
shares = np.array([per_employer[company] ** -0.5 for company, _ in examples], np.float32)
shares /= shares.sum()
texts, titles = zip(*examples.values(), strict=True)
text_stems = commonest(texts, shares, TEXT_STEMS)
title_stems = commonest(titles, shares, TITLE_STEMS)
by_word = word_weights(np.load(STEMS_FILE)["rarity"])

text_text = np.zeros((TEXT_STEMS, TEXT_STEMS), np.float32)
text_title = np.zeros((TEXT_STEMS, TITLE_STEMS), np.float32)
mean_text, mean_title = np.zeros(TEXT_STEMS, np.float32), np.zeros(TITLE_STEMS, np.float32)
for start in range(0, len(shares), BATCH):
    batch = slice(start, start + BATCH)
    roots = np.sqrt(shares[batch])
    x = matrix(texts[batch], text_stems, by_word) * roots[:, None]
    y = matrix(titles[batch], title_stems, np.ones(STEMS)) * roots[:, None]
    text_text += x.T @ x
    text_title += x.T @ y
    mean_text += roots @ x
    mean_title += roots @ y
text_text -= np.outer(mean_text, mean_text)
text_title -= np.outer(mean_text, mean_title)
text_text[np.diag_indices(TEXT_STEMS)] += RIDGE

regression = np.linalg.solve(text_text, text_title)
title_vectors = np.linalg.eigh(text_title.T @ regression)[1][:, -DIMENSIONS:]
text_vectors = regression @ title_vectors
np.savez_compressed(
    OCCUPATIONS_FILE,
    titles_stems=title_stems,
    titles_vectors=title_vectors.astype(np.float16),
    titles_centre=mean_title @ title_vectors,
    texts_stems=text_stems,
    texts_vectors=text_vectors.astype(np.float16),
    texts_centre=mean_text @ text_vectors,
)
print(f"examples: {len(shares):,}")
