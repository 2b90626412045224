// Records a game on Colyseus 0.18 for Hindsight. Both sides share one description of the state's collections:
//
//     const entities = { players: (player) => ({ pos: [player.x, player.y], radius: 0.5 }) };
//
// In the room:
//
//     this.hindsight = recordRoom(this, { entities });                       // in onCreate
//     this.hindsight.verdict(input, { origin, aim, target });                // once a shot is judged
//
// In the client:
//
//     const hindsight = recordClient(room, { predict, input, entities });
//     hindsight.shot({ origin, aim });                                       // after input.send()
//     hindsight.handOver();                                                  // sends its last minute to the room
//
// Each match gets a folder in ./recordings, which "replay FOLDER" opens. No call throws.

export { ClientRecording, recordClient } from "./client.mjs";
export { RoomRecording, recordRoom } from "./room.mjs";
