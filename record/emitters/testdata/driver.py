"""usage: driver.py SCENE PATH. Every language's driver plays the same scenes, which drivers_test.go describes."""

import json
import os
import random
import struct
import sys
import time
from dataclasses import dataclass
from fractions import Fraction

from hindsight import Entity, Recorder, entity

ME, EYE = "alice", (0, 1, 0)
# The tick fired, shot, pellet, weapon, height aimed at, wall, part hit, and whether the server rewinds.
RAYS = [(16, 1, None, "rifle", 1.75, 12, "head", True), (24, 2, 0, "shotgun", 1, 12, "torso", True),
        (24, 2, 1, "shotgun", 3, 12, None, True), (32, 3, None, "rifle", 1.75, 12, None, False),
        (40, 4, None, "rifle", 1.75, 4, None, True)]


def enemy_x(tick: int) -> float:
    return tick / 16 - 2


def player(pushed: bool) -> tuple[float, float, float]:
    return (0.5 if pushed else 0, 1, 0)


def world(tick: int) -> list[Entity]:
    x = enemy_x(tick)
    return [entity(1, player(tick >= 72), radius=0.5), entity(7, (x, 0, 8), life=1),
            entity(7, (x, 1.75, 8), part="head", radius=0.25),
            entity(7, (x, 1, 8), part="torso", radius=0.25, capsule=(0, 0.25, 0)),
            entity("crate", (-6, 0.5, 8), box=(0.5, 0.5, 0.5), rot=(0.5, 0.5, 0.5, 0.5), blocks=True)]


def match(rec: Recorder) -> None:
    rec.mesh([(-16, 0, 12), (16, 0, 12), (0, 16, 12)], [0, 1, 2])
    path = [(42, 0, 1, 0), (50, enemy_x(50), 1, 7.875)]
    for tick in range(81):
        rec.now = lambda: tick / 64
        rec.tick(tick, world(tick))
        if tick < 6:
            continue
        rec.snapshot(ME, tick - 2, world(tick - 2))
        rec.frame(ME, tick - 6, world(tick - 6), camera={"pos": EYE, "aim": (0, 1, 8), "fov": 60})
        if tick == 74:
            rec.correction(ME, 70, player(False), player(True))
        rec.move(ME, "client", tick, player(tick >= 74), controls={"forward": 0})
        if tick >= 8:
            rec.move(ME, "server", tick - 2, player(tick >= 72), controls={"forward": 0},
                     outside="knockback" if tick == 72 else None)
        if tick == 78:
            rec.move(ME, "replay", 77, player(True), tied=[7, "crate"])
            rec.move("bob", "server", 1, EYE, received=1.125)
        if tick == 64:
            rec.shot(ME, 6, (4, 1, 8), (0, 1, 8), 58, shooter=1, weapon="laser", leg=1, range=6, effect={"damage": 30})
        if tick == 66:
            rec.verdict(ME, 6, tick, "hit", target=7, part="torso", rewind_tick=58, rewound=world(58),
                        leg=1, range=6, effect={"damage": 20})
        for fired, shot, pellet, weapon, height, wall, part, rewinds in RAYS:
            if tick == fired:
                rec.shot(ME, shot, EYE, (enemy_x(tick - 6), height, 8), tick - 6,
                         shooter=1, weapon=weapon, pellet=pellet, wall=wall)
            if tick == fired + 2:
                tested = fired - 6 if rewinds else tick
                rec.verdict(ME, shot, tick, "hit" if part else "miss", pellet=pellet, target=7 if part else None,
                            part=part, rewind_tick=tested, rewound=world(tested))
        if tick == 48:
            rec.shot(ME, 5, EYE, (enemy_x(50), 1, 7.875), 42, shooter=1, weapon="rocket", radius=0.125, projectile=True)
        if tick == 56:
            rec.impact(ME, 5, "hit", path, target=7, blast=1, effect={"damage": 30})
        if tick == 58:
            rec.verdict(ME, 5, tick, "hit", target=7, hits=[{"target": 7}], path=path, blast=1,
                        effect={"damage": 30}, rewind_tick=50, rewound=world(50))
    rec.mark('Zoë "\\\n\x01😀')
    rec.event("weather", rain=0.5)


def mistakes(rec: Recorder) -> None:
    for _ in range(3):
        rec.tick(1, [entity(1, (1, 2, 3, 4))])
        rec.tick(1, [entity(1, EYE, rot=(0, 90, 0))])
        rec.tick(1, [entity(1, EYE)] * 16385)
        rec.shot(None, 1, EYE, EYE, 0)
        rec.verdict(ME, 1, 1, "grazed")
        rec.event(" Session", tick_rate=30)
        rec.event("Shot", power=1)
        rec.event("weather", Type="rain")
    rec.mark("x" * (16 << 20))
    rec.now = lambda: float("nan")
    rec.mark("never")
    rec.now = lambda: 0
    rec.mark("fine")


def rollback(rec: Recorder) -> None:
    state = {"seed": 2**53 + 1, "ships": [{"pos": (0.5, -2), "alive": False, "target": None}, {"name": "Zoë"}],
             "shots": [], "odd": [float("nan"), float("-inf")]}
    inputs = {"alice": {"fire": True}, "bob": 3}
    rec.load(ME, -1, state, resync=True)
    rec.step(ME, 0, inputs, state, predicted=["bob"], entities=world(0)[:1], hash=4000000000)
    rec.load(ME, -1, state)
    rec.step(ME, 0, inputs, state)
    rec.frame(ME, 0, [], confirmed=-1)
    loop: dict[str, object] = {}
    loop["left"] = loop["right"] = loop
    for bad in (None, [1], loop):
        rec.step(ME, 1, inputs, bad)


class Body:
    __slots__ = ("x", "unset")


@dataclass
class Ship(Body):
    tags: set[str]
    third: Fraction
    callback: object
    handle: object


def own_state(rec: Recorder) -> None:
    ship = Ship({"c", "a", "d", "b"}, Fraction(1, 3), own_state, object())
    ship.x = 0.1
    rec.step(ME, 0, {(1, 2): b"\x01"}, {"ship": ship, "unread": iter([1]), "luck": random.Random(1)})


def bench(rec: Recorder, path: str, count: int) -> None:
    bodies = [(i, [(i + 1) * 1.1 / 3, (i + 1) / 7, (i + 1) * -2.3 / 9]) for i in range(16)]
    start = time.process_time()
    for tick in range(count):
        rec.tick(tick, [entity(i, pos, radius=0.4, vel=pos) for i, pos in bodies])
    middle = time.process_time()
    with open(path + ".usual", "w") as out:
        for tick in range(count):
            rows = [{"id": i, "pos": pos, "radius": 0.4, "vel": pos} for i, pos in bodies]
            out.write(json.dumps({"type": "tick", "t": 0, "tick": tick, "entities": rows}) + "\n")
    print("result", (middle - start) / count * 1e6, (time.process_time() - middle) / count * 1e6)


def main(scene: str, path: str, *args: str) -> None:
    rec = Recorder(sys.stdout if path == "-" else path, 64, clock=lambda: 0, units="m", up="y", handed="right",
                   by_design=["ray/offset", "clamped"])
    if scene == "match":
        match(rec)
        rec.close()
        rec.mark("too late")
    elif scene == "mistakes":
        mistakes(rec)
    elif scene == "lean":
        rows = world(1)
        rec.limbs(rows[2:3])
        rec.frame("alice", 1, rows[:2], camera={"pos": (0, 1, 0), "aim": (0, 1, 8), "fov": 60})
        rec.tick(2, [])
        rec.limbs(rows[2:4])
        rec.limbs([])
        rec.frame("alice", 2, [])
        rec.limbs(rows[2:3])
    elif scene == "rollback":
        rollback(rec)
    elif scene == "state":
        own_state(rec)
    elif scene == "bits":
        for (x,) in struct.iter_unpack("d", sys.stdin.buffer.read()):
            rec.step(ME, 0, {"x": x}, {"x": [x]})
    elif scene == "flood":
        for tick in range(500):
            rec.tick(tick, world(tick))
    elif scene == "crash":
        rec.tick(1, world(1))
        os.kill(os.getpid(), 9)
    elif scene == "bench":
        bench(rec, path, int(args[0]))
    print("the game went on", file=sys.stderr)


main(*sys.argv[1:])
