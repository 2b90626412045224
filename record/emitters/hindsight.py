"""Writes a Hindsight trace. Copy this file into your game: it needs only Python 3.9.

    rec = Recorder("match.jsonl", tick_rate=60, max_rewind_ticks=18, units="px")
    rec.tick(tick, [entity(1, player.pos, radius=20)])

A vector is any two or three numbers, such as a tuple or a pygame.Vector2. Other
keyword arguments become fields of the event, your own included; None is left out.

No call raises. An event with a bad value is replaced by a "gap", and a failed write ends
the trace; each is reported once. Events are not buffered, so a crash loses none.
"""

from __future__ import annotations

import json
import math
import os
import random
import sys
import threading
import time
import zlib
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from numbers import Number
from types import MemberDescriptorType
from typing import Any, TextIO

Id = Hashable  # an integer or a string, or a tuple, bytes, enum or UUID, which becomes a string
Vector = Iterable[float]
Entity = dict[str, object]


def entity(id: Id, pos: Vector, **fields: object) -> Entity:
    """Describes one object, or with part= one of its hitboxes.

    Give it a hitbox with radius=, radius= and capsule=, or box=. A pygame.Rect as pos is its own box.
    """
    if type(pos) is list or type(pos) is tuple:
        return {"id": id, "pos": [*pos], **fields}
    row: Entity = {"id": id, "pos": pos}
    for name, value in fields.items():
        if value is not None:
            row[name] = value
    with suppress(Exception):  # the event that holds the entity will report it
        row["pos"] = _vector(pos)  # a copy, as the game may move the original
        if _is_rect(pos) and "radius" not in row:
            row.setdefault("box", _half_extents(pos))
    return row


class Recorder:
    """One trace. It may be shared between threads."""

    def __init__(
        self,
        out: str | os.PathLike[str] | TextIO,
        tick_rate: float,
        clock: Callable[[], float] | None = None,
        on_error: Callable[[str], object] | None = None,
        **session: object,
    ) -> None:
        """out is a file's name, or a stream such as sys.stdout. clock gives seconds.

        If match.jsonl exists, the trace goes to match-2.jsonl, and so on; path says where.
        on_error is told of each problem in place of stderr.
        """
        start = time.perf_counter()
        self.now = clock or (lambda: time.perf_counter() - start)
        self.path: str | None = None
        self._on_error = on_error or (lambda problem: print(problem, file=sys.stderr))
        self._reported: set[str] = set()
        self._lock = threading.RLock()
        self._out: TextIO | None = None
        self._time = 0.0  # of the last event that was written
        self._frame = ""  # the line of the last frame
        self._forms = _CheckedForms()

        head = {"type": "session", "version": 1}
        try:
            line = _line(head, "session", {"tick_rate": tick_rate})
            if isinstance(out, (str, os.PathLike)):
                self._out = _create(os.fspath(out))
                self.path = self._out.name
            else:
                self._out = out
        except Exception as error:
            self._report(f"nothing is recorded: {error}")
            return
        try:
            line = _line(head, "session", {"tick_rate": tick_rate, **session})
        except Exception as error:
            self._report(f"the session has only its tick_rate: {error}")
        self._write(line)

    def tick(self, tick: int, entities: Iterable[Entity], **fields: object) -> None:
        """Call on the server after each step, with the truth."""
        self._record("tick", fields, tick=tick, entities=entities)

    def snapshot(self, client: Id, tick: int, entities: Iterable[Entity], **fields: object) -> None:
        """Call on the client when state arrives. Give dropped="stale" if it is not used."""
        self._record("snapshot", fields, client=client, tick=tick, entities=entities)

    def frame(self, client: Id, render_tick: float, entities: Iterable[Entity], **fields: object) -> None:
        """Call on the client after drawing, with the poses exactly as drawn.

        In a rollback game, give confirmed=, the newest tick for which this peer has every input.
        """
        self._record("frame", fields, client=client, render_tick=render_tick, entities=entities)

    def limbs(self, parts: Iterable[Entity]) -> None:
        """For a game whose frames have only the roots of its characters. Call it just before shot, with their parts
        as the last frame drew them. It writes that frame again, with those added.
        """
        self._record("limbs", {}, entities=parts)

    def shot(self, client: Id, shot: Id, origin: Vector, aim: Vector, render_tick: float, **fields: object) -> None:
        """Call on the client when it fires, with a point on the ray and the tick that it claims to the server.

        Give shooter=, and where they apply weapon=, wall=, pellet=, leg=, effect= and projectile=True.
        """
        self._record("shot", fields, client=client, shot=shot, origin=origin, aim=aim, render_tick=render_tick)

    def verdict(self, client: Id, shot: Id, tick: int, verdict: str | Enum, **fields: object) -> None:
        """Call on the server with "hit", "miss" or "refused", and target=, part=, rewind_tick= and rewound=."""
        self._record("verdict", fields, client=client, shot=shot, tick=tick, verdict=verdict)

    def impact(self, client: Id, shot: Id, verdict: str | Enum, path: Iterable[Vector], **fields: object) -> None:
        """Call on the client when a projectile that it predicted ends. Each point of path is (tick, x, y, z)."""
        self._record("impact", fields, client=client, shot=shot, verdict=verdict, path=path)

    def move(self, client: Id, side: str, input: int, pos: Vector, **fields: object) -> None:
        """Call when the "client" first predicts an input, at each "replay" of it, and when the "server" applies it."""
        self._record("move", fields, client=client, side=side, input=input, pos=pos)

    def correction(self, client: Id, input: int, before: Vector, after: Vector, **fields: object) -> None:
        """Call on the client when reconciling has moved the player. input is the newest that the server applied."""
        self._record("correction", {"from": before, "to": after, **fields}, client=client, input=input)

    def step(self, client: Id, tick: int, inputs: Mapping[Any, object], state: object, **fields: object) -> None:
        """Call in a rollback game after a peer simulates a tick, for the first time or again.

        inputs has each player's. state is a dict or an object with the game's live values, not a copy of what it saves.
        Their numbers keep every bit. Give predicted= (the players whose input was a guess), entities= and hash=.
        """
        self._record("step", fields, client=client, tick=tick, inputs=inputs, state=state)

    def load(self, client: Id, tick: int, state: object, **fields: object) -> None:
        """Call in a rollback game after a peer restores the state that followed tick, with the live values as they are.

        Give resync=True if the state came from another peer.
        """
        self._record("load", fields, client=client, tick=tick, state=state)

    def mesh(self, vertices: Iterable[Vector], triangles: Iterable[int]) -> None:
        """Call before the first shot with the level: its points, and three indices for each triangle."""
        self._record("mesh", {}, vertices=vertices, triangles=triangles)

    def mark(self, text: str) -> None:
        """Marks a moment worth finding again."""
        self._record("mark", {}, text=text)

    def event(self, type: str, **fields: object) -> None:
        """Writes an event of any type, your own included."""
        core = str(type).strip().lower()
        self._event(type, core if core in _CORE else "own", fields)

    def close(self) -> None:
        """Finishes the trace. Later events are ignored."""
        with self._lock:
            if self._out is not None and self.path is not None:
                with suppress(OSError):  # the write that failed has said so
                    self._out.close()
            self._out = None

    def __enter__(self) -> Recorder:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _record(self, kind: str, more: dict[str, object], **fields: object) -> None:
        self._event(kind, kind, {**fields, **more})

    def _event(self, kind: str, shape: str, fields: dict[str, object]) -> None:
        with self._lock:
            if self._out is None:
                return
            if shape == "frame":
                self._frame = ""
            try:
                self._time = _seconds(self.now())
                if shape == "session":
                    raise ValueError("a trace has only one")
                line = self._line({"type": _text(kind), "t": self._time}, shape, fields)
                if shape == "frame":
                    self._frame = line
                elif shape == "limbs":
                    line = _with_limbs(self._frame, line)
            except Exception as error:
                problem = f"{kind}: {error}"
                self._report(f"left out a bad {problem}")
                line = _encode({"type": "gap", "t": self._time, "end": self._time, "events": 1, "reason": problem})
            self._write(line)

    def _line(self, head: dict[str, object], shape: str, fields: dict[str, object]) -> str:
        rows = self._forms.print(fields.get("entities")) if shape in _WITH_ENTITIES else None
        if rows is None:
            return _line(head, shape, fields)
        return _line(head, shape, {**fields, "entities": ()}).replace('"entities":[]', '"entities":' + rows, 1)

    def _write(self, line: str) -> None:
        if self._out is None:
            return
        try:
            self._out.write(line + "\n")
            self._out.flush()
        except Exception as error:
            if self._out is sys.stdout:  # or else Python would flush it again at exit, and fail
                with suppress(Exception), open(os.devnull, "w") as nowhere:
                    os.dup2(nowhere.fileno(), sys.stdout.fileno())
            self.close()
            self._report(f"the trace ends here: {error}")

    def _report(self, problem: str) -> None:
        if problem not in self._reported and len(self._reported) < 100:
            self._reported.add(problem)
            with suppress(Exception):
                self._on_error(f"hindsight: {problem}")


def _create(path: str) -> TextIO:
    """Opens the first free one of match.jsonl, match-2.jsonl and so on."""
    if os.path.dirname(path) == "/dev":
        return open(path, "a", encoding="utf-8")
    stem, extension = os.path.splitext(path)
    run = 1
    while True:
        with suppress(FileExistsError):
            return open(path, "x", encoding="utf-8")
        run += 1
        path = f"{stem}-{run}{extension}"


# The rest turns the game's values into the forms that replay reads, or raises ValueError.

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_NUMBERS = (float, int)
_SCALARS = (float, int, str, bool, type(None))
_WITH_ENTITIES = ("tick", "snapshot", "frame", "limbs")


class _CheckedForms:
    """Prints lists of entities quickly, since to check each field in Python takes as long as to print it.

    An entity's form is its JSON without the digits, such as "id":,"pos":[.,.],"radius":. If one entity of a form
    has needed no converting, no other will.
    """

    def __init__(self) -> None:
        self._checked: set[bytes] = set()
        self._pause = 0  # how many lists to leave alone, after one that needed converting

    def print(self, rows: object) -> str | None:
        """Returns the JSON of a list, or None if it must be converted first."""
        self._pause -= 1
        if self._pause > 0 or type(rows) is not list or not 0 < len(rows) <= 16384:
            return None
        try:
            text = _encode(rows)
            zeroed = text.encode().translate(_DIGITS_TO_ZEROS, b"-")
            forms = zeroed[2:-2].translate(None, b"0").split(b"},{")
            has_huge_integer = b":0000000000000000000" in zeroed
            if len(forms) == len(rows) and len(text) < 15 << 20 and not has_huge_integer:
                if self._checked.issuperset(forms):
                    return text
                if _encode(_entities(rows)) == text and len(self._checked) < 1 << 16:
                    self._checked.update(forms)
                    return text
        except Exception:  # converting will say what is wrong
            pass
        self._pause = 20
        return None


_DIGITS_TO_ZEROS = bytes.maketrans(b"123456789", b"000000000")


def _with_limbs(frame: str, limbs: str) -> str:
    """Returns the line of a frame, with the entities of another line before its own."""
    if not frame:
        raise ValueError("there is no frame to add them to")
    head, start, own = frame.partition('"entities":[')
    parts = limbs.partition(start)[2][:-2]
    return head + start + parts + ("," if parts and own[0] != "]" else "") + own


def _line(head: Mapping[str, object], shape: str, fields: Mapping[str, object]) -> str:
    line = _encode({**head, **_object(shape, fields)})
    if len(line) >= 16 << 20:
        raise ValueError("it is longer than 16 MiB")
    return line


def _object(shape: str, fields: Mapping[Any, object]) -> dict[str, object]:
    known, required = _SHAPES[shape]
    result = {}
    for key, value in fields.items():
        if value is None:
            continue
        # replay takes renderTick and Render-Tick for render_tick, so they must have its form.
        name, form = known.get(key) or known.get(_fold(key)) or (str(key), _plain)
        if value is False and form not in (_flag, _plain, _ids):  # as in target=hit and 7
            continue
        try:
            result[name] = form(value)
        except Exception as error:
            raise ValueError(f"{name}: {error}") from None
    for name in required:
        if name not in result:
            raise ValueError(f"{name}: is missing")
    return result


def _fold(key: object) -> str:
    return str(key).lower().replace("-", "_").replace(" ", "_")


def _plain(value: Any, depth: int = 0) -> Any:
    """Turns any value into what json knows."""
    if type(value) in _SCALARS:
        return value
    if depth > 32:
        raise ValueError("is nested too deeply, or holds itself")
    if isinstance(value, Enum):
        return value.value if isinstance(value, (int, str)) else value.name
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Mapping):
        return {_key(key): _plain(item, depth + 1) for key, item in value.items()}
    if hasattr(value, "tolist"):  # numpy's arrays, numbers and booleans
        return _plain(value.tolist(), depth + 1)
    if hasattr(value, "get_i"):  # panda3d's quaternion, whose first number, and whose .x, is w
        return [value.get_i(), value.get_j(), value.get_k(), value.get_r()]
    if isinstance(value, Iterable) or hasattr(value, "__len__") and hasattr(value, "__getitem__"):
        return [_plain(item, depth + 1) for item in value]
    if hasattr(value, "__index__"):
        return value.__index__()
    if hasattr(value, "__float__"):
        return float(value)
    return str(value)


def _live(value: Any, depth: int = 0) -> Any:
    """Is _plain for a game's state, in which nothing may be rounded, and equal values must print alike on each peer."""
    if type(value) in _SCALARS:
        return value
    if depth > 32:
        raise ValueError("is nested too deeply, or holds itself")
    if isinstance(value, (Enum, str, int, float)) or hasattr(value, "get_i"):
        return _plain(value)
    if hasattr(value, "tolist"):
        return _live(value.tolist(), depth + 1)
    if isinstance(value, Number):  # a Decimal or a Fraction, which a float would round
        return str(value)
    if isinstance(value, random.Random):
        return zlib.crc32(repr(value.getstate()).encode())  # in place of 625 numbers
    if isinstance(value, Mapping):
        return {_key(key): _live(item, depth + 1) for key, item in value.items()}
    if isinstance(value, (set, frozenset)):  # whose order differs from one process to the next
        return sorted((_live(item, depth + 1) for item in value), key=_encode)
    if isinstance(value, Iterator) or callable(value):  # to read an iterator would use it up
        return type(value).__name__
    if isinstance(value, Iterable) or hasattr(value, "__len__") and hasattr(value, "__getitem__"):
        return [_live(item, depth + 1) for item in value]
    attributes = _attributes(value)
    if attributes:
        return _live(attributes, depth)
    text = str(value)
    return type(value).__name__ if " at 0x" in text else text  # an address differs between peers


def _attributes(value: object) -> dict[str, object]:
    """Returns those of an instance, whether it keeps them in slots or in a dict."""
    found = dict(getattr(value, "__dict__", {}))
    for base in reversed(type(value).__mro__):
        for name, member in vars(base).items():
            if isinstance(member, MemberDescriptorType) and hasattr(value, name):
                found[name] = getattr(value, name)
    return found


def _live_values(value: object) -> object:
    values = _live(value)
    if type(values) is not dict:
        raise ValueError("must be an object, with a name for each value")
    return values


def _key(key: object) -> object:
    return key if type(key) in _SCALARS else str(_id(key))


def _id(value: Any) -> int | str:
    if type(value) is int:
        return value if -2**63 <= value < 2**64 else str(value)
    if type(value) is str:
        return value
    if isinstance(value, (bytes, bytearray)):
        return value.hex()
    if isinstance(value, (tuple, list)):  # an address becomes "10.0.0.1:5000"
        return ":".join(str(_id(item)) for item in value)
    plain = _plain(value)
    if type(plain) is float and plain.is_integer():
        return _id(int(plain))
    if type(plain) in (int, str, list):
        return _id(plain)
    raise ValueError("must be a whole number or text")


def _number(value: object) -> float:
    number: float = value if type(value) is float else _plain(value)
    if type(number) not in _NUMBERS:
        raise ValueError("must be a number")
    return number


def _whole(value: object) -> int:
    number = _number(value)
    if not abs(number) < 2**63 or number != int(number):
        raise ValueError("must be a whole number")
    return int(number)


def _seconds(value: object) -> float:
    number = _number(value)
    if not abs(number) < 9.2e9:
        raise ValueError("the time must be in seconds, below 9.2e9")
    return number


def _rate(value: object) -> float:
    number = _number(value)
    if not 0 < number < math.inf:
        raise ValueError("must be above 0")
    return number


def _flag(value: object) -> bool:
    plain = _plain(value)
    if plain not in (True, False):
        raise ValueError("must be true or false")
    return bool(plain)


def _text(value: object) -> str:
    return value.name if isinstance(value, Enum) and not isinstance(value, str) else str(_plain(value))


def _outcome(value: object) -> str:
    for word in (_text(value), getattr(value, "name", "")):
        if word.strip().lower() in ("hit", "miss", "refused"):
            return word.strip().lower()
    raise ValueError("must be hit, miss or refused")


def _is_rect(value: object) -> bool:
    return hasattr(value, "topleft")


def _components(value: Any) -> list[float]:
    """The numbers of a vector or quaternion. Names win over order, as some libraries put w first."""
    if type(value) not in (tuple, list):
        if isinstance(value, Mapping):
            value = [value[axis] for axis in "xyzw" if axis in value]
        elif hasattr(value, "get_i"):
            value = _plain(value)
        elif hasattr(value, "x") and (hasattr(value, "w") or not hasattr(value, "__getitem__")):
            value = [getattr(value, axis) for axis in "xyzw" if hasattr(value, axis)]
    return [x if type(x) is float else _number(x) for x in value]


def _vector(value: Any) -> list[float]:
    if _is_rect(value):  # not .center, which is rounded
        return [value.x + value.width / 2, value.y + value.height / 2]
    numbers = _components(value)
    if len(numbers) not in (2, 3):
        raise ValueError("must be two or three numbers")
    return numbers


def _half_extents(value: Any) -> list[float]:
    return [value.width / 2, value.height / 2] if _is_rect(value) else _vector(value)


def _rotation(value: object) -> float | list[float]:
    if type(value) not in (tuple, list) and type(_plain(value)) in _NUMBERS:
        return _number(value)
    numbers = _components(value)
    if len(numbers) != 4:
        raise ValueError("must be radians, or a quaternion x, y, z, w")
    return numbers


def _corners(value: Any) -> list[list[float]]:
    corners = [_vector(corner) for corner in ((value.topleft, value.bottomright) if _is_rect(value) else value)]
    if len(corners) != 2:
        raise ValueError("must be two corners")
    return corners


def _points(value: Any) -> list[float]:
    return [x for point in value for x in (_vector(point) + [0])[:3]]


def _entities(value: Any) -> list[dict[str, object]]:
    rows = [_object("entity", row) for row in value]
    if len(rows) > 16384:
        raise ValueError("must be at most 16384")
    return rows


def _hits(value: Any) -> object:
    if isinstance(value, (list, tuple)) and all(isinstance(hit, Mapping) for hit in value):
        return [_object("hit", hit) for hit in value]
    return _plain(value)


def _ids(value: Any) -> object:
    if isinstance(value, (list, tuple, set, frozenset)):
        with suppress(ValueError):  # a list of other things is the game's own
            return [_id(item) for item in value]
    return _plain(value)


def _taken(_: object) -> None:
    raise ValueError("is the format's own field, so give yours another name")


_Form = Callable[[Any], object]


def _shape(required: str, **forms: _Form) -> tuple[dict[str, tuple[str, _Form]], list[str]]:
    known = {key: (name, form) for name, form in forms.items() for key in (name, name.replace("_", ""))}
    return known, required.split()


_EVENT: dict[str, _Form] = {"type": _taken, "t": _seconds}
_CORE = ("session", "tick", "snapshot", "frame", "shot", "verdict", "mark")

# For each kind of object, the fields that it must have, and the form of each that replay knows.
_SHAPES = {
    "entity": _shape("id pos", id=_id, pos=_vector, vel=_vector, rot=_rotation, radius=_number, capsule=_vector,
                     box=_half_extents, life=_whole, tick=_number, blocks=_flag, ignored=_flag, predicted=_flag,
                     kind=_plain, name=_plain, scale=_plain),
    "session": _shape("tick_rate", type=_taken, version=_taken, tick_rate=_rate, interp_ticks=_number,
                      max_rewind_ticks=_number, range=_number, bounds=_corners, scenery=_entities, match=_id,
                      game=_plain, units=_plain, side=_plain, build=_plain, rules=_plain, clip=_plain),
    "tick": _shape("tick entities", **_EVENT, tick=_whole, entities=_entities),
    "snapshot": _shape("client tick entities", **_EVENT, client=_id, tick=_whole, entities=_entities,
                       dropped=_text, partial=_flag),
    "frame": _shape("client render_tick entities", **_EVENT, client=_id, render_tick=_number, entities=_entities),
    "limbs": _shape("entities", entities=_entities),
    "shot": _shape("client shot origin aim render_tick", **_EVENT, client=_id, shot=_id, origin=_vector, aim=_vector,
                   render_tick=_number, shooter=_id, range=_number),
    "verdict": _shape("client shot tick verdict", **_EVENT, client=_id, shot=_id, tick=_whole, verdict=_outcome,
                      reason=_plain, target=_id, hits=_hits, rewind_tick=_number, rewound=_entities,
                      received=_seconds, origin=_vector, aim=_vector, render_tick=_number),
    "impact": _shape("client shot verdict path", **_EVENT, client=_id, shot=_id, verdict=_outcome, target=_id,
                     hits=_hits),
    "hit": _shape("", target=_id),
    "move": _shape("client side input pos", **_EVENT, client=_id, side=_text, input=_whole, pos=_vector, tied=_ids),
    "correction": _shape("client input from to", **_EVENT, client=_id, input=_whole, to=_vector, **{"from": _vector}),
    "step": _shape("client tick inputs state", **_EVENT, client=_id, tick=_whole, inputs=_live_values,
                   state=_live_values, predicted=_ids, entities=_entities, hash=_id),
    "load": _shape("client tick state", **_EVENT, client=_id, tick=_whole, state=_live_values, resync=_flag),
    "mesh": _shape("vertices triangles", **_EVENT, vertices=_points),
    "mark": _shape("text", **_EVENT, text=_text),
    "own": _shape("", **_EVENT, client=_id),
}
