// How a client hands its events to the room. Each step is a request of the library's, because a room without
// the adapter answers a request with an error, where it would disconnect the sender of an unknown message.
//
//     BEGIN    The size of the parcel. The room answers with the milliseconds to leave between pieces.
//     PIECE    The next bytes of it.
//     END      The room unpacks it, checks it, and answers once it is written.
//
// A parcel is JSON lines under gzip: a Cover, and then the events.

/** @import { Setting } from "./settings.mjs" */

export const BEGIN = "hindsight:begin";
export const PIECE = "hindsight:piece";
export const END = "hindsight:end";

/** The WebSocket transport closes a connection that sends more than 4 KiB at once. */
export const PIECE_BYTES = 3800;

/**
 * @typedef {object} Cover
 * @property {boolean} continues No event is missing between the last parcel and this one.
 * @property {number} [delay] The interpolation delay.
 * @property {Setting[]} settings
 */
