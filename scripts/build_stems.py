"""Rebuild the prior rarity and the language of every word stem: build_stems.py POSTINGS...

The built-in weights are fitted on top of this table, so run `samejob fit` afterwards.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

from samejob.features.cleaning import clean_text
from samejob.features.sketch import RARITY_STEPS, STEM, STEMS_FILE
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

# A stem tells the language if that language uses it often and the others hardly ever.
shares = mentions / (postings[:, None] + SMOOTHING / 4)
runner_up, top = np.sort(shares, axis=0)[-2:]
language = np.where((top > 0.15) & (runner_up < top / 3), shares.argmax(axis=0) + 1, 0)
language[shares[0] > 0.6] = 1  # English turns up in ads of every language.

table = np.zeros(STEMS, STEM)
table["rarity"], table["language"] = np.round(rarity), language
np.save(STEMS_FILE, table)
print(f"postings by language: {postings.astype(int).tolist()}")
