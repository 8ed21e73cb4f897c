"""Rebuild the prior rarity of every word stem: build_word_rarity.py POSTINGS...

The built-in weights are fitted on top of this table, so run `samejob fit` afterwards.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

from samejob.features.cleaning import clean_text
from samejob.features.sketch import RARITY_STEPS, WORD_RARITY_FILE
from samejob.features.tokens import STEMS, tokenize
from samejob.intake.files import read_rows
from samejob.intake.posting import Posting
from samejob.settings import Settings

# A word is as common as it is in its own language, however few postings use that language.
LANGUAGE_MARKS = tokenize("and und het och com avec con oraz della")["word"]
POSTINGS_PER_EMPLOYER = 5  # More would make the largest employers' boilerplate look common.
SMOOTHING = 200

postings = np.zeros(len(LANGUAGE_MARKS))
mentions = np.zeros((len(LANGUAGE_MARKS), STEMS))
taken = Counter()
for path in sys.argv[1:]:
    for row in read_rows(Path(path), Settings()):
        if isinstance(row.posting, Posting) and taken[row.posting.company] < POSTINGS_PER_EMPLOYER:
            taken[row.posting.company] += 1
            tokens = tokenize(clean_text(f"{row.posting.title}\n{row.posting.description}"))
            language = (tokens["word"][:, None] == LANGUAGE_MARKS).sum(axis=0).argmax()
            postings[language] += 1
            mentions[language, np.unique(tokens["stem"])] += 1

within_language = (np.maximum(mentions - 2, 0) / (postings[:, None] + SMOOTHING)).max(axis=0)
overall = (mentions.sum(axis=0) + 3) / (postings.sum() + 3)
rarity = -np.log(np.maximum(within_language, overall)) * RARITY_STEPS
np.save(WORD_RARITY_FILE, np.round(rarity).astype(np.uint8))
print(f"postings by language: {postings.astype(int).tolist()}")
