// The package's types must refuse these mistakes, which they would not if they were "any".
import { Recorder } from "hindsight-netcode";
import { recordClient, recordRoom } from "hindsight-netcode/colyseus";

// @ts-expect-error: a tick is a number.
new Recorder("match.jsonl", 60).tick("one", []);
// @ts-expect-error: a body needs a position.
recordRoom({}, { entities: { players: () => ({ radius: 1 }) } });
// @ts-expect-error: a shot needs an aim.
recordClient({}, { predict: {}, input: {}, entities: {} }).shot({ origin: [0, 0] });
