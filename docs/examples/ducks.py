"""A tiny lag-compensated game with a planted bug. Can Hindsight find it?

    PYTHONPATH=record/emitters python3 docs/examples/ducks.py | replay stats -
"""

import math
import random
import sys
from collections import deque

from hindsight import Entity, Recorder, entity

RATE, DELAY, INTERP = 60, 3, 6  # ticks a second; one-way delay and interpolation delay, in ticks
GUN, RADIUS = (400.0, 420.0), 20.0
Point = tuple[float, float]


def duck(x: float) -> list[Entity]:
    return [entity(1, (x, 150), kind="duck", radius=RADIUS)]


def hits(aim: Point, x: float) -> bool:
    dx, dy = aim[0] - GUN[0], aim[1] - GUN[1]
    return abs(dx * (150 - GUN[1]) - dy * (x - GUN[0])) / math.hypot(dx, dy) <= RADIUS


def main() -> None:
    tick, x, luck = 0, 400.0, random.Random(1)
    history: dict[int, float] = {}
    received: dict[int, float] = {}
    down: deque[tuple[int, float]] = deque()
    up: deque[tuple[int, int, Point, int]] = deque()
    rec = Recorder(sys.stdout, RATE, clock=lambda: tick / RATE, game="ducks", units="px", bounds=[(0, 0), (800, 450)])

    for tick in range(1, 20 * RATE):
        # The server.
        history[tick] = x  # the bug: this belongs after the move
        x = 400 + 300 * math.sin(tick / 50)
        rec.tick(tick, duck(x))  # 1
        down.append((tick, x))
        while up and up[0][0] + DELAY <= tick:
            _, shot, aim, claimed = up.popleft()
            hit = hits(aim, history[claimed])
            rec.verdict(1, shot, tick, "hit" if hit else "miss", target=1 if hit else None,  # 5
                        rewind_tick=claimed, rewound=duck(history[claimed]))

        # The client.
        while down and down[0][0] + DELAY <= tick:
            sent, received[sent] = down.popleft()
            rec.snapshot(1, sent, duck(received[sent]))  # 2
        render_tick = tick - DELAY - INTERP
        if render_tick in received:
            rec.frame(1, render_tick, duck(received[render_tick]))  # 3
            if tick % 20 == 0:
                aim = (received[render_tick] + luck.uniform(-30, 30), 150)
                rec.shot(1, tick // 20, GUN, aim, render_tick)  # 4
                up.append((tick, tick // 20, aim, render_tick))
    rec.close()


if __name__ == "__main__":
    main()
