"""Makes each call of the emitter once. Driver.cs makes the same."""

import sys

from hindsight import Recorder, entity


class Vector2:
    """A sequence that is no list, as pygame's is."""

    def __len__(self) -> int:
        return 2

    def __getitem__(self, i: int) -> float:
        return [0.1, -1234567.5][i]


def main() -> None:
    world = [entity(2**64 - 1, (1.5, 2, 1e-7), radius=0.5, rot=(0, 0, 0, 1), name='Zoë "\\\n😀', blocks=True, life=None)]
    with Recorder(sys.argv[1], 59.94, clock=lambda: 1.25, units="m") as rec:
        rec.tick(7, world)
        rec.snapshot("alice", 7, world, dropped="stale")
        rec.frame("alice", 6.5, [entity(1, (float("nan"), float("-inf")), vel=Vector2())])
        rec.shot("alice", 1, (0, 0), (1, 0.30000000000000004), 6.5)
        rec.verdict("alice", 1, 7, "hit", target=-3, rewind_tick=6.5, rewound=world)
        rec.mark("look")
        rec.event("join", hp=[1, 2])


main()
