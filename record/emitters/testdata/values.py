"""usage: values.py values PATH. Records values that only Python has, from the real numpy and pygame."""

import enum
import sys
import uuid
from pathlib import Path

import numpy
import pygame

from hindsight import Recorder, entity


class Outcome(enum.Enum):
    HIT = enum.auto()


class Team(enum.IntEnum):
    RED = 3


class LQuaternionf:
    """As panda3d's is: a sequence with w first, which its .x gives too. The real one is used if it is installed."""

    def __init__(self, *numbers: float) -> None:
        self.numbers = numbers
        self.x, self.y, self.z, self.w = numbers
        self.get_r, self.get_i, self.get_j, self.get_k = (lambda x=x: x for x in numbers)

    def __len__(self) -> int:
        return 4

    def __getitem__(self, i: int) -> float:
        return self.numbers[i]


try:
    from panda3d.core import LQuaternionf  # noqa: F811
except ImportError:
    pass

rect = pygame.Rect(10, 20, 5, 8)
rec = Recorder(Path(sys.argv[2]), 64, clock=lambda: 0, bounds=rect)
rec.tick(numpy.int64(1), [entity(numpy.uint8(1), numpy.float32([1, 2]), blocks=numpy.bool_(True), seen=numpy.True_)])
rec.tick(2, [entity(1, rect), entity(2, pygame.Vector2(1, 2), box=rect)])
rec.tick(3, [entity(1, (0, 0, 0), rot=LQuaternionf(1, 0, 0, 0))])
rec.verdict(("10.0.0.1", 5000), b"\x01\xff", 4, Outcome.HIT, target=Team.RED, hits=[{"target": (1, 2)}])
rec.move(1, "server", 1, (0, 0), tied={("10.0.0.1", 5000)})
rec.event("own", client=uuid.UUID(int=1), map=Path("maps/a"), outcome=Outcome.HIT, grid={(1, 2): numpy.False_})

loop: list[object] = []
loop.append(loop)
rec.event("own", loop=loop)
rec.tick(1, (1 // zero for zero in [0]))
rec.tick(1, [entity(1, None)])
rec.tick(1, [entity(1.5, (0, 0))])
rec.tick(1, [entity(1, (0, 0), Life="two")])
print("the game went on", file=sys.stderr)
