"""A message of the service as one line for people."""

from typing import TYPE_CHECKING

import msgspec

from samejob.matching.messages import Closed, Correction, Forgotten, Message, Verdict
from samejob.service.rejections import Rejection
from samejob.terminal import printable

if TYPE_CHECKING:  # it imports the detector, which `tail` can do without
    from samejob.service.comparison import Change, Placement

_decode = msgspec.json.Decoder[Message | Rejection](Message | Rejection).decode


def describe(value: bytes) -> str:
    try:
        return printable(_describe(_decode(value)))
    except ValueError:  # a type that this version does not know
        return printable(value[:200].decode(errors="replace"))


def describe_change(change: "Change") -> str:
    def why(side: "Placement") -> str:
        earlier = side.duplicate_of
        return f"{side.reason} to {earlier.source}/{earlier.id}" if earlier else side.reason

    what = f"joins job {change.job_id[:8]}" if change.job_id else "splits off"
    live, replay = why(change.live), why(change.replay)
    because = f"live: {live}; replay: {replay}"
    if live == replay:
        because = f"goes with its job; on both sides {live}"
    return printable(f"{change.source}/{change.id}  {change.title}  {what}  ({because})")


def _describe(message: Message | Rejection) -> str:
    if isinstance(message, Rejection):
        where = f"{message.topic}/{message.partition} offset {message.offset}"
        return f"rejected   {where}  {message.field or 'message'}: {message.cause}"
    match message:
        case Verdict(posting=posting, duplicate_of=earlier):
            kind: str = message.verdict
            says = ", ".join(filter(None, (posting.title, posting.company, posting.location)))
            says += f"  = {earlier.source}/{earlier.id}" if earlier else ""
            says += f"  ({message.reason}{', needs review' if message.needs_review else ''})"
        case Correction():
            kind, says = "correction", f"was in job {message.previous_job_id[:8]} ({message.cause})"
        case Closed():
            kind, says = "closed", "and with it the job" if message.job_closed else ""
        case Forgotten():
            kind, says = "forgotten", ""
    job = (message.job_id or "-")[:8]
    return f"{kind:<10} job {job:<8}  {message.source}/{message.id}  {says}".rstrip()
