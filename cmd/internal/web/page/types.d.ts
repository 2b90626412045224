// What the page's scripts and the viewer, which is the Go program in ../wasm, offer each other.

/** A file that the viewer reads in pieces. */
interface Source {
  name: string;
  /** More of it may yet be written. */
  follow: boolean;
  /** Names to add to the session's "by_design", with spaces between them. */
  byDesign: string;
  size(): Promise<number>;
  read(offset: number, length: number): Promise<Uint8Array>;
  /** Reads the server's notes, or saves them. Both ways they are JSON. Without it, notes stay in the browser. */
  notes?(saved?: string): Promise<string>;
  /** An OBJ file to draw with it. */
  level?: { name: string; read(): Promise<Uint8Array> };
  /** What names it in an address, before the place. It may be empty. */
  query: string;
}

/** The files that were dropped for a recording, which no address can reach. It holds only their handles, never their bytes. */
interface Entry {
  file?: File;
  level?: File;
}

/** What a viewer is told when it starts, as the global hindsightSource. */
interface Opening {
  name: string;
  follow: boolean;
  byDesign: string;
  served: boolean;
  levelName: string;
  /** The place to show, as the end of an address. */
  fragment: string;
}

interface Point {
  x: number;
  y: number;
}

/** One input, as in package ui. */
interface Input {
  action: "key" | "type" | "command" | "press" | "release" | "move" | "scroll";
  key?: string;
  value?: string;
  /** The id of the canvas, and the place on it in CSS pixels. Without a place, the pointer is away. */
  canvas?: string;
  at?: Point;
  notches?: number;
  shift?: boolean;
  ctrl?: boolean;
  touch?: boolean;
}

/** The one argument of each thing that the viewer offers. Each is answered by a call to the Page. */
interface ViewerCalls {
  /** Answered by show. The sizes are in CSS pixels. */
  frame: { inputs: Input[]; scene: Point; timeline: Point; density: number; roomy: boolean };
  /** Goes to the place at the end of an address. */
  show: string;
  /** Answered by download. */
  downloadNotes: null;
  /** Answered by tookFile. */
  addNotes: { name: string; text: string };
  /** Answered by closed. */
  close: null;
}

/** A part of a draw list, as ../wasm/paint.go packs it. */
interface Painting {
  /** The row of the viewer's whole picture at which the canvas starts. */
  top: number;
  numbers: Uint8Array<ArrayBuffer>;
  texts: string;
  /** One for each image in the list, which is null if it has not changed. */
  bitmaps: ({ width: number; height: number; pixels: Uint8Array<ArrayBuffer> } | null)[];
}

interface Frame {
  /** The HTML of those regions of the page that have changed, by their ids. */
  regions: Record<string, string>;
  scene: Painting;
  timeline: Painting;
  timelineHeight: number;
  /** The scene has several parts, and wants more room. */
  crowded: boolean;
  report: boolean;
  animating: boolean;
  /** Text for the clipboard, or empty. */
  copy: string;
  /** The place on show. It is absent until the one that was asked for has been reached. */
  fragment?: string;
  loaded: boolean;
  hasNotes: boolean;
  /** Some edit of the notes is not saved yet. */
  saving: boolean;
  /** A save of it has failed. The viewer keeps trying. */
  saveFailed: boolean;
}

/** What the page offers. The viewer has it as the global hindsightPage, on which each method returns a promise. */
interface Page {
  /** The fonts are the regular and the bold one. The problem, unless empty, is why the level is left out. */
  opened(levelProblem: string, fonts: Uint8Array<ArrayBuffer>[]): void;
  failed(message: string): void;
  closed(): void;
  /** There is something new to draw. */
  wake(): void;
  show(frame: Frame): void;
  size(): Promise<number>;
  read(offset: number, length: number): Promise<Uint8Array>;
  notes(saved?: string): Promise<string> | undefined;
  level(): Promise<Uint8Array> | undefined;
  download(name: string, bytes: Uint8Array<ArrayBuffer>): void;
  tookFile(name: string, outcome: string, used: boolean): void;
  linkTo(fragment: string): string;
  /** Lets the user choose another recording. */
  choose(): void;
  /** Returns the viewer as this page carries it, for another page. */
  program(): { code: string; loader: string };
  /** Returns the keys of the browser's storage that start with a prefix, and their values, as a JSON object. */
  storedUnder(prefix: string): string;
  /** Writes to the browser's storage. An empty value removes the key. */
  store(key: string, value: string): void;
}

type ToWorker =
  | { module: WebAssembly.Module; opening: Opening }
  | { call: keyof ViewerCalls; argument: unknown }
  | { id: number; value?: unknown; error?: string };

/** What the server was given. */
interface About {
  /** Empty if it serves a folder. */
  file: string;
  folder: string;
  follow: boolean;
  level: boolean;
  byDesign: string;
}

/** A recording in the server's folder. The rest comes when it has been summed up, as in ../summary.go. */
interface Listed {
  name: string;
  size: number;
  modified: string;
  problem?: string;
  summary?: {
    length: string;
    seconds: number;
    shots: number;
    disputes: number;
    corrections: number;
    glitches: number;
    findings: number;
    faults: number;
    harm: number;
    finding: string;
    warning: string;
    game: string;
  };
}

/** From the script that Go ships for running WebAssembly. */
declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}

// These are the worker's.
declare var hindsightPage: object;
declare var hindsightSource: Opening;
declare var hindsightViewer: Record<keyof ViewerCalls, (argument: unknown) => void>;
