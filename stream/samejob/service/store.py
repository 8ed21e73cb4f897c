"""One market's window in Redis. Every write is all or nothing, and names the state it follows."""

import functools
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from typing import Any, Concatenate, NoReturn, ParamSpec, TypeVar

import msgspec
import redis

from samejob.errors import SamejobError
from samejob.intake.compression import ZSTD
from samejob.matching.journal import Changes
from samejob.matching.messages import Verdict
from samejob.service.entries import FORMAT
from samejob.service.head import Head
from samejob.settings import Settings

LIVE = "live"
TABLES = ("state", "postings", "vectors", "skills", "decisions")
# The verdict that gave a posting its job, and its latest one, if that only says it was seen again.
TEXTS = ("verdicts", "revisits")
LOG_LENGTH = 100_000  # changed keys that a follower can fall behind before it must load anew

P = ParamSpec("P")
T = TypeVar("T")

_zstd = import_module(ZSTD)
_compressor = _zstd.ZstdCompressor(level=1)  # thread-safe, and slow to make


class Commit(msgspec.Struct):
    """One step of a window, as followers read it. A value of None deletes its key."""

    previous: str
    head: Head
    changes: Changes


class Overtaken(SamejobError):
    """The stored window is no longer the one that this write builds on."""


def connect(settings: Settings) -> Any:
    try:
        client: Any = redis.Redis.from_url(settings.redis_url, socket_timeout=60, retry=None)
    except (ValueError, TypeError):  # the error could quote the password
        raise SamejobError("bad setting: redis_url is not a redis:// or rediss:// URL") from None
    try:
        client.ping()
    except redis.BusyLoadingError:
        pass
    except (redis.RedisError, OSError) as error:
        raise SamejobError(
            f"cannot reach Redis: {error}\n"
            "Set SAMEJOB_REDIS_URL, or run `make services` for a local server."
        ) from error
    return client


def replay_window(name: str) -> str:
    return f"replay.{name}"


def pack(message: bytes) -> bytes:
    return bytes(_compressor.compress(message, _compressor.FLUSH_FRAME))


def unpack(packed: bytes) -> bytes:
    return bytes(_zstd.decompress(packed))


def _verdict(packed: bytes | None) -> Verdict | None:
    return msgspec.json.decode(unpack(packed), type=Verdict) if packed else None


def give_up(cause: str) -> NoReturn:
    raise SamejobError(f"Redis failed: {cause}")


def _retried(method: Callable[Concatenate["Store", P], T]) -> Callable[Concatenate["Store", P], T]:
    @functools.wraps(method)
    def run(self: "Store", /, *arguments: P.args, **keywords: P.kwargs) -> T:
        while True:
            try:
                return method(self, *arguments, **keywords)
            except redis.WatchError:
                pass  # the next attempt sees who wrote
            except redis.RedisError as error:
                # A pipeline's error quotes the command, and with it the text of postings.
                self.on_failure(str(error).rpartition("caused error: ")[2])

    return run


class Store:
    """`on_failure` hears of each failed request, which is tried again unless it raises."""

    def __init__(
        self,
        client: Any,
        settings: Settings,
        market: str,
        window: str = LIVE,
        on_failure: Callable[[str], None] = give_up,
    ) -> None:
        self.client, self.market, self.on_failure = client, market, on_failure
        self._keys = {
            name: f"{settings.prefix}samejob:{window}:{market}:{name}"
            for name in (*TABLES, *TEXTS, "head", "log", "outbox")
        }
        self._hold = f"{settings.prefix}samejob:{window}:{market}:hold"

    @_retried
    def head(self) -> Head | None:
        return self._head(self.client)

    def _head(self, client: Any) -> Head | None:
        if (stored := client.get(self._keys["head"])) is None:
            return None
        fields = msgspec.json.decode(stored)
        if fields["format"] != FORMAT:
            raise SamejobError(
                f"the window of {self.market!r} is stored in format {fields['format']}, and this "
                f"samejob reads format {FORMAT}. Run the version that wrote it, or delete the keys "
                f"{self._hold.removesuffix('hold')}* and a worker will rebuild them."
            )
        return msgspec.convert(fields, Head, str_keys=True)

    @_retried
    def commits_after(self, head: Head) -> list[Commit] | None:
        """What has happened since, or None if the log does not lead on from that head."""
        with self.client.pipeline() as pipeline:
            pipeline.xrange(self._keys["log"], min=f"{head.changed + 1}-0")
            logged, stored = pipeline.get(self._keys["head"]).execute()
        commits = [msgspec.msgpack.decode(fields[b"commit"], type=Commit) for _, fields in logged]
        if commits:
            return commits if commits[0].previous == head.version else None
        version = msgspec.json.decode(stored)["version"] if stored else ""
        return [] if version == head.version else None

    @_retried
    def snapshot(self) -> tuple[Head | None, dict[str, dict[bytes, bytes]]]:
        """The window at one moment, read in pages so that its writer need not wait."""
        while head := self.head():
            tables: dict[str, Any] = {name: {} for name in TABLES}
            since: list[Commit] = []
            for name, page in self._pages(TABLES):
                tables[name] |= page
                if (commits := self.commits_after(head)) is None:
                    break
                since += commits
                head = since[-1].head if since else head
            else:
                for commit in since:
                    for name, changes in commit.changes.items():
                        tables[name] |= changes
                return head, {
                    name: {key: value for key, value in table.items() if value is not None}
                    for name, table in tables.items()
                }
        return None, {}

    def _pages(self, names: Sequence[str]) -> Iterator[tuple[str, dict[bytes, bytes]]]:
        for name in names:
            cursor = None
            while cursor != 0:
                cursor, page = self.client.hscan(self._keys[name], cursor or 0, count=2000)
                yield name, page

    @_retried
    def write(self, commit: Commit, texts: Changes, outbox: bytes) -> None:
        """Store a step with the messages that tell of it. Safe to repeat. Raises Overtaken."""
        with self.client.pipeline() as pipeline:
            if not self._begin(pipeline, commit):
                return
            if not commit.previous:  # whatever outlived a lost head is of no use
                pipeline.unlink(*self._keys.values())
            if not commit.head.plan:  # nobody follows a replay
                pipeline.xadd(
                    self._keys["log"],
                    {"commit": msgspec.msgpack.encode(commit)},
                    id=f"{commit.head.changed}-0",
                    minid=max(commit.head.changed - LOG_LENGTH, 0),
                    approximate=False,
                )
            self._finish(pipeline, commit.head, commit.changes | texts, outbox)

    @_retried
    def replace(self, commit: Commit, other: "Store", its_head: Head, outbox: bytes) -> None:
        """As `write`, but the changes apply to another window, which takes this one's place."""
        with self.client.pipeline() as pipeline:
            pipeline.watch(other._keys["head"])
            names = [name for name in (*TABLES, *TEXTS) if pipeline.exists(other._keys[name])]
            unchanged = other._head(pipeline) == its_head
            if not self._begin(pipeline, commit):
                return
            if not unchanged:
                raise Overtaken(f"another process has changed the window of {self.market!r}")
            pipeline.unlink(*self._keys.values())  # without its log, followers load anew
            for name in names:
                pipeline.rename(other._keys[name], self._keys[name])
            pipeline.unlink(*other._keys.values())
            self._finish(pipeline, commit.head, commit.changes, outbox)

    def _begin(self, pipeline: Any, commit: Commit) -> bool:
        """Open a transaction on top of the step before. False if an earlier attempt got through."""
        pipeline.watch(self._keys["head"])
        version = stored.version if (stored := self._head(pipeline)) else ""
        if version not in (commit.previous, commit.head.version):
            raise Overtaken(f"another process has changed the window of {self.market!r}")
        pipeline.multi()
        return version == commit.previous

    def _finish(self, pipeline: Any, head: Head, tables: Changes, outbox: bytes) -> None:
        for name, changes in tables.items():
            if kept := {key: value for key, value in changes.items() if value is not None}:
                pipeline.hset(self._keys[name], mapping=kept)
            if len(kept) < len(changes):
                pipeline.hdel(self._keys[name], *(changes.keys() - kept.keys()))
        if outbox:
            pipeline.hset(self._keys["outbox"], head.version, outbox)
        pipeline.set(self._keys["head"], msgspec.json.encode(head)).execute()

    @_retried
    def outbox(self, head: Head) -> bytes:
        """The messages of that step, unless Kafka is known to have them."""
        return self.client.hget(self._keys["outbox"], head.version) or b""

    @_retried
    def mark_delivered(self, head: Head) -> None:
        self.client.hdel(self._keys["outbox"], head.version)

    def verdicts(self, keys: Sequence[bytes]) -> list[Verdict | None]:
        """The latest verdict of each posting key, which holds the cleaned posting.

        Its `job_id` is as it was then; a `Replica` knows the job after any correction.
        """
        revisits, firsts = self._texts("revisits", keys), self._texts("verdicts", keys)
        return [_verdict(revisit or first) for revisit, first in zip(revisits, firsts, strict=True)]

    def first_verdicts(self, keys: Sequence[bytes]) -> list[Verdict | None]:
        """The verdict that put each posting into its job, with the evidence."""
        return [_verdict(packed) for packed in self._texts("verdicts", keys)]

    @_retried
    def _texts(self, name: str, keys: Sequence[bytes]) -> list[bytes | None]:
        return list(self.client.hmget(self._keys[name], keys)) if keys else []

    @_retried
    def erase_text(self, key: bytes) -> None:
        for name in TEXTS:
            self.client.hdel(self._keys[name], key)

    @_retried
    def trim_log(self, head: Head) -> None:
        """Drop the steps before this one."""
        self.client.xtrim(self._keys["log"], minid=head.changed, approximate=False)

    @_retried
    def skill_counts(self) -> dict[bytes, bytes]:
        return dict(self.client.hgetall(self._keys["skills"]))

    @_retried
    def hold(self, seconds: int) -> None:
        """Ask the writer to pause for so long; 0 lets it go on."""
        if seconds:
            self.client.set(self._hold, "", ex=seconds)
        else:
            self.client.delete(self._hold)

    @_retried
    def is_held(self) -> bool:
        return bool(self.client.exists(self._hold))

    @_retried
    def delete(self) -> None:
        self.client.unlink(*self._keys.values())
