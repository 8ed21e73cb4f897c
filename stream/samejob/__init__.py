"""A streaming duplicate detector for job postings."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from samejob.detector import Detector as Detector
    from samejob.errors import BadPosting as BadPosting
    from samejob.errors import SamejobError as SamejobError
    from samejob.intake.posting import Posting as Posting
    from samejob.intake.posting import Ref as Ref
    from samejob.matching.events import Decision as Decision
    from samejob.matching.events import Forget as Forget
    from samejob.matching.messages import Verdict as Verdict
    from samejob.ranking.filters import Filters as Filters
    from samejob.ranking.ranker import Ranker as Ranker
    from samejob.settings import Settings as Settings

# Imported on first use, so that `samejob --help` does not wait for NumPy and Numba.
_HOMES = {
    "BadPosting": "errors",
    "Decision": "matching.events",
    "Detector": "detector",
    "Filters": "ranking.filters",
    "Forget": "matching.events",
    "Posting": "intake.posting",
    "Ranker": "ranking.ranker",
    "Ref": "intake.posting",
    "SamejobError": "errors",
    "Settings": "settings",
    "Verdict": "matching.messages",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'samejob' has no attribute {name!r}")
    return getattr(importlib.import_module(f"samejob.{_HOMES[name]}"), name)
