// The package's types must refuse these mistakes, which they would not if they were "any".
import { Recorder } from "hindsight-netcode";
import { recordSession } from "hindsight-netcode/rollback";
import { createSession, type CreateSessionOptions } from "rollback-netcode";

declare const options: CreateSessionOptions;
const state = () => ({});

// @ts-expect-error: the adapter needs the state.
recordSession(createSession, options, {});
// @ts-expect-error: the library needs a transport.
recordSession(createSession, { game: options.game }, { state });
// @ts-expect-error: the session is the library's, whose input is bytes.
recordSession(createSession, options, { state }).session.tick("left");
// @ts-expect-error: a state is an object.
new Recorder("match.jsonl", 60).step("red", 0, {}, 5);
