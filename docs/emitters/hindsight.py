"""Writes a Hindsight trace. Copy this file into your game: it needs only Python 3.9.

    rec = Recorder("match.jsonl", tick_rate=60, max_rewind_ticks=18, units="px")
    rec.tick(tick, [entity(1, player.pos, radius=20)])

A vector is any two or three numbers, such as a tuple or a pygame.Vector2. Other
keyword arguments become fields of the event, your own included; None is left out.
"""

from __future__ import annotations

import json
import threading
import time
from collections.abc import Callable, Iterable
from typing import TextIO, Union

Id = Union[int, str]
Vector = Iterable[float]
Entity = dict[str, object]


def entity(id: Id, pos: Vector, **fields: object) -> Entity:
    """Describes one object. Give it a hitbox with radius=, radius= and capsule=, or box=."""
    return _present({"id": id, "pos": list(pos), **fields})


def _present(fields: dict[str, object]) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}


def _plain(value: object) -> object:
    """Turns what json does not know into numbers, lists or text."""
    if isinstance(value, Iterable) or hasattr(value, "__len__") and hasattr(value, "__getitem__"):
        return list(value)  # type: ignore[call-overload]
    if hasattr(value, "__index__"):
        return value.__index__()
    if hasattr(value, "__float__"):
        return float(value)
    return str(value)


class Recorder:
    """One trace. It may be shared between threads."""

    def __init__(
        self, out: str | TextIO, tick_rate: float, clock: Callable[[], float] | None = None, **session: object
    ) -> None:
        """out is the name of a new file, or a stream such as sys.stdout. clock gives seconds."""
        start = time.perf_counter()
        self._owned = isinstance(out, str)
        self._out = open(out, "x", encoding="utf-8") if isinstance(out, str) else out
        self._lock = threading.Lock()
        self._flushed = start
        self.now = clock or (lambda: time.perf_counter() - start)
        self._write({"type": "session", "version": 1, "tick_rate": tick_rate, **session}, urgent=True)

    def tick(self, tick: int, entities: Iterable[Entity], **fields: object) -> None:
        """Call on the server after each step, with the truth."""
        self.event("tick", tick=tick, entities=list(entities), **fields)

    def snapshot(self, client: Id, tick: int, entities: Iterable[Entity], **fields: object) -> None:
        """Call on the client when state arrives. Give dropped="stale" if it is not used."""
        self.event("snapshot", client=client, tick=tick, entities=list(entities), **fields)

    def frame(self, client: Id, render_tick: float, entities: Iterable[Entity], **fields: object) -> None:
        """Call on the client after drawing, with the poses exactly as drawn."""
        self.event("frame", client=client, render_tick=render_tick, entities=list(entities), **fields)

    def shot(self, client: Id, shot: Id, origin: Vector, aim: Vector, render_tick: float, **fields: object) -> None:
        """Call on the client when it fires, with the tick that it claims to the server."""
        self.event("shot", client=client, shot=shot, origin=origin, aim=aim, render_tick=render_tick, **fields)

    def verdict(self, client: Id, shot: Id, tick: int, verdict: str, **fields: object) -> None:
        """Call on the server with "hit", "miss" or "refused", and target=, reason=, rewind_tick= and rewound=."""
        self.event("verdict", client=client, shot=shot, tick=tick, verdict=verdict, **fields)

    def mark(self, text: str) -> None:
        """Marks a moment worth finding again."""
        self.event("mark", text=text)

    def event(self, type: str, **fields: object) -> None:
        """Writes an event of any type, your own included."""
        self._write({"type": type, "t": self.now(), **fields}, urgent=type in ("shot", "verdict", "mark"))

    def _write(self, event: dict[str, object], urgent: bool) -> None:
        line = json.dumps(_present(event), separators=(",", ":"), default=_plain) + "\n"
        with self._lock:
            self._out.write(line)
            if urgent or time.perf_counter() - self._flushed > 0.25:
                self._out.flush()
                self._flushed = time.perf_counter()

    def close(self) -> None:
        """Finishes the trace."""
        with self._lock:
            self._out.flush()
            if self._owned:
                self._out.close()

    def __enter__(self) -> Recorder:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
