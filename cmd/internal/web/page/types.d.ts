// What the page's scripts and the viewer, which is the Go program in ../wasm, offer each other.

/** A file that the viewer reads in pieces. */
interface Source {
  name: string;
  /** More of it may yet be written. */
  follow: boolean;
  /** Names to add to the session's "by_design", with spaces between them. */
  byDesign?: string;
  size(): Promise<number>;
  read(offset: number, length: number): Promise<Uint8Array>;
  /** Reads the server's notes, or saves them. Both ways they are JSON. Without it, notes stay in the browser. */
  notes?(saved?: string): Promise<string>;
  /** An OBJ file to draw with it. */
  level?: Level;
  /** The file that was dropped or picked, if it is one. */
  file?: File;
}

interface Level {
  name: string;
  bytes: Uint8Array;
}

/** One input, as in package ui. Positions are in CSS pixels. */
interface Input {
  action: "key" | "type" | "paste" | "press" | "release" | "move" | "scroll";
  key?: string;
  x?: number;
  y?: number;
  notches?: number;
  shift?: boolean;
  ctrl?: boolean;
  touch?: boolean;
}

/** What the viewer offers. Each call returns at once, and is answered by a call to the Page. */
interface Viewer {
  /** Answered by opened or failed. */
  open(source: Source, fragment: string): void;
  show(fragment: string): void;
  input(input: Input): void;
  /** Answered by drawn. */
  frame(width: number, height: number, density: number): void;
  /** Answered by download. */
  notes(): void;
  /** The regular and the bold font. */
  fonts: Uint8Array<ArrayBuffer>[];
}

interface Status {
  /** The place on show, as the end of an address. It counts only if placed is set. */
  fragment: string;
  placed: boolean;
  account: string;
  typing: boolean;
  loaded: boolean;
  /** Some edit of the notes is not saved yet. */
  saving: boolean;
  /** A save of it has failed. The viewer keeps trying. */
  saveFailed: boolean;
}

/** What the page offers, as the global hindsightPage. */
interface Page {
  ready(viewer: Viewer): void;
  opened(source: Source): void;
  failed(message: string): void;
  /** There is something new to draw. */
  wake(): void;
  /** Returns the array to fill with the pixels of a draw list's nth bitmap. */
  pixels(n: number, width: number, height: number): Uint8ClampedArray;
  paint(numbers: Uint8Array, texts: string): void;
  drawn(animating: boolean): void;
  tell(status: Status): void;
  copy(text: string): void;
  download(name: string, bytes: Uint8Array<ArrayBuffer>): void;
  linkTo(fragment: string): string;
  /** Lets the user choose another recording. */
  choose(): void;
  /** Returns the keys of the browser's storage that start with a prefix, and their values, as a JSON object. */
  storedUnder(prefix: string): Promise<string>;
  /** Writes to the browser's storage. An empty value removes the key. */
  store(key: string, value: string): Promise<void>;
  /** Settles after the browser has had a turn. */
  idle(): Promise<void>;
  /** Settles after the browser has shown what has been painted. */
  painted(): Promise<void>;
  messageOf(error: unknown): string;
}

/** From the script that Go ships for running WebAssembly. */
declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}

declare var hindsightPage: Page;
