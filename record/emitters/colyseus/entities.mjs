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

  /** @param {{ state: any }} room @param {Entities} entities */
  constructor(room, entities) {
    const functions = Object.values(entities ?? {});
    if (functions.length === 0 || functions.some((value) => typeof value !== "function")) {
      throw new Error("entities must have a function for each collection, as in { players: (p) => ({ pos: [p.x, p.y], radius: 1 }) }");
    }
    this.#room = room;
    this.#entities = entities;
  }

  get collections() {
    return Object.keys(this.#entities);
  }

  /** @param {string} path */
  #collection(path) {
    return path.split(".").reduce((parent, name) => parent?.[name], this.#room.state);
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
   * Returns the entity of one item, and then its parts.
   * @param {Member} member @param {Reader} [read] @returns {Entity[]}
   */
  describe({ collection, key, item }, read) {
    const described = this.#entities[collection](read ? through(item, read) : item, key) ?? [];
    const bodies = Array.isArray(described) ? described : [described];
    return bodies.map((body) => ({ id: key, ...body }));
  }

  /**
   * Is lazy, so that an error in the game's description is met by the Recorder, which writes a gap for it.
   * @param {Reader} [read]
   */
  *all(read) {
    for (const member of this.members()) yield* this.describe(member, read);
  }

  /**
   * Returns what a move needs of a player. It is a copy, since the game may change its vectors in place.
   * @param {Member} player @param {Reader} [read]
   */
  place(player, read) {
    const [root] = this.describe(player, read);
    return root && { pos: numbersOf(root.pos), vel: root.vel && numbersOf(root.vel), life: root.life };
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

/** @param {Vector} vector @returns {number[]} */
function numbersOf(vector) {
  if (!("x" in vector)) return Array.from(vector);
  return vector.z === undefined ? [vector.x, vector.y] : [vector.x, vector.y, vector.z];
}

/** @param {number[]} a @param {number[]} b */
export function samePlace(a, b) {
  return a.every((value, axis) => value === b[axis]);
}
