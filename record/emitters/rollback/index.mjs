// Records one peer of a game on rollback-netcode 0.0.6 for Hindsight. Call this in place of createSession(options):
//
//     const { session, recorder } = recordSession(createSession, options, { state: () => game.state });
//
// Use the session as before. Each peer writes PLAYER.jsonl, or in a browser keeps it for recorder.download().
// "replay merge" joins the files, and "replay desyncs" names the tick, the field and the cause.
//
// Give `entities` to see the game in the viewer, and `syncTest: true` to step each tick twice.
// The adapter throws nothing of its own. What the game or the library throws passes through it.

export { recordSession } from "./session.mjs";
