// Turns the game's state into entities. One description serves for the truth, the screen and the rewind,
// because the adapter chooses where the numbers that it reads come from.

/** @import { Entity, Fields, Id, Quaternion, Vector } from "../hindsight.mjs" */

/**
 * A position and a hitbox, with the fields of an entity in a trace. Its `id` is the item's key unless it has one.
 * @typedef {{ pos: Vector, id?: Id, part?: string, radius?: number, capsule?: Vector, box?: Vector,
 *   rot?: number | Quaternion, vel?: Vector, life?: number, blocks?: boolean, ignored?: boolean } & Fields} Body
 */
/**
 * For each collection of the state, by its name or by a path such as "world.enemies", what one item looks like.
 * That is a body, or a root followed by its parts, or undefined to leave it out. A player's key is its sessionId.
 * @typedef {Record<string, (item: any, key: string) => Body | Body[] | undefined>} Entities
 */
/**
 * Gives a numeric field of a schema instance, as of some other moment than the present.
 * @typedef {(instance: any, field: string) => number} Reader
 */
/** @typedef {{ collection: string, key: string, item: any }} Member */

export class Scene {
  #room;
  #entities;
  #paths;

  /** @param {{ state: any }} room @param {Entities} entities */
  constructor(room, entities) {
    const functions = Object.values(entities ?? {});
    if (functions.length === 0 || functions.some((value) => typeof value !== "function")) {
      throw new Error("entities must have a function for each collection, as in { players: (p) => ({ pos: [p.x, p.y], radius: 1 }) }");
    }
    this.#room = room;
    this.#entities = entities;
    this.collections = Object.keys(entities);
    this.#paths = Object.fromEntries(this.collections.map((path) => [path, path.split(".")]));
  }

  /** @param {string} path */
  #collection(path) {
    return this.#paths[path].reduce((parent, name) => parent?.[name], this.#room.state);
  }

  /** @returns {Generator<Member>} */
  *members() {
    for (const collection of this.collections) {
      const items = this.#collection(collection);
      if (!items?.entries) throw new Error(`the state has no collection "${collection}"`);
      for (const [key, item] of items.entries()) yield { collection, key, item };
    }
  }

  /** @param {string} sessionId @returns {Member | undefined} */
  player(sessionId) {
    for (const collection of this.collections) {
      const item = this.#collection(collection)?.get?.(sessionId);
      if (item) return { collection, key: sessionId, item };
    }
    return undefined;
  }

  /**
   * Returns the entity of one item, and then its parts. They do not change when the game moves on.
   * @param {Member} member @param {Reader} [read] @returns {Entity[]}
   */
  describe({ collection, key, item }, read) {
    const described = this.#entities[collection](read ? through(item, read) : item, key) ?? [];
    const bodies = Array.isArray(described) ? described : [described];
    return bodies.map((body) => copyVectors({ id: key, ...body }));
  }

  /**
   * Is lazy, so that a Recorder which is given it meets any error in the game's description, and writes a gap for it.
   * @param {Reader} [read]
   */
  *all(read) {
    for (const member of this.members()) yield* this.describe(member, read);
  }
}

/**
 * Returns a stand-in for a schema instance, whose numbers, and those of the instances in it, come from a reader.
 * @param {any} instance @param {Reader} read @returns {any}
 */
function through(instance, read) {
  return new Proxy(instance, {
    get(_, field) {
      const value = instance[field];
      if (typeof value === "number") return read(instance, String(field));
      const isSchema = typeof value?.assign === "function";
      return isSchema ? through(value, read) : value;
    },
  });
}

/**
 * Replaces each vector or quaternion with a list of its numbers, since the game may go on to change it in place.
 * @template {Record<string, any>} T @param {T} fields
 */
export function copyVectors(fields) {
  for (const key in fields) {
    const value = /** @type {any} */ (fields[key]);
    if (typeof value !== "object" || value === null) continue;
    const numbers = typeof value.x === "number" ? [value.x, value.y, value.z, value.w].filter((n) => n !== undefined) : value;
    if (typeof numbers[0] === "number") fields[key] = /** @type {any} */ (Array.from(numbers));
  }
  return fields;
}

/** @param {Entity} a @param {Entity} b */
export function samePlace(a, b) {
  const [here, there] = /** @type {number[][]} */ ([a.pos, b.pos]); // as describe() gives them
  return here.every((value, axis) => value === there[axis]);
}
