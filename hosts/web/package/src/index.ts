/**
 * Akimbo for any JavaScript engine. Call `init` once before all else. Bad input throws an `Error` that names its cause.
 * Each class holds memory of the module's, which `free` gives back at once, and the garbage collector in time.
 */

import load, * as wasm from "../wasm/akimbo.js";

/** How much is done to make a pose fit a body. `full` needs the whole clip, so it is for bakes. */
export type Correction = "off" | "slots" | "live";

/** A preset, which is `neutral` by default, and sliders over it. */
export interface Shape {
  preset?: string;
  sliders?: Record<string, number>;
}

export interface Slider {
  name: string;
  /** Such as `torso`; `morphs` for one of the meshes' own morph targets. */
  group: string;
  min: number;
  max: number;
  /** Its value on the neutral body. */
  neutral: number;
}

/** What a character offers. */
export interface Lists {
  presets: string[];
  sliders: Slider[];
  /** What was amiss, but not enough to refuse it. A character that is no humanoid plays uncorrected. */
  warnings: string[];
}

/** The vertices of one mesh, in its own space. */
export interface MeshArrays {
  /** The node that it is on, which carries it if it has no skin. */
  node: number;
  positions: Float32Array;
  normals?: Float32Array | undefined;
  /** Triangles, counter-clockwise seen from outside. */
  indices: Uint32Array;
  /** 16 numbers of `inverseBinds` for each of `nodes`; four `joints` and `weights` for each vertex, or eight. */
  skin?: { nodes: Uint32Array; inverseBinds: Float32Array; joints: Uint16Array; weights: Float32Array } | undefined;
  morphs?: { name: string; shifts: Float32Array; weight?: number | undefined }[];
}

/** A character as the engine holds it, without the object by which the game moves it. */
export interface RigArrays {
  /** For messages. */
  name: string;
  /** A parent is a place among them, or -1. A `statedRole` is the `role` in a node's `extras`, as a bake has it. */
  nodes: { name: string; parent: number; statedRole?: string }[];
  /** For each node `POSE_STRIDE` numbers: its local translation, rotation (x, y, z, w) and scale. */
  pose: Float32Array;
  meshes: MeshArrays[];
  /** Nodes' names by VRM role, such as `leftHand`, where the guess is wrong. */
  roles?: Record<string, string> | undefined;
  springs?: Springs | undefined;
}

/** Nodes by name that swing with all below them, as hair does. Both numbers run from 0 to 1, and are 0.5 by default. */
export type Springs = Record<string, { stiffness?: number; damping?: number }>;

/** What replaces the arrays of one mesh on one body. */
export interface Geometry {
  positions: Float32Array;
  /** Empty if the mesh came without them. */
  normals: Float32Array;
  inverseBinds: Float32Array;
}

export const POSE_STRIDE = 10;

/** Loads the module: from beside this package, or else from a URL, a response or the bytes of `akimbo/akimbo.wasm`. */
export async function init(module?: wasm.InitInput | Promise<wasm.InitInput>): Promise<void> {
  await load(module === undefined ? undefined : { module_or_path: module });
}

/** An engine's nodes and meshes, and the character that they make. One serves every instance. */
export class Rig {
  readonly lists: Lists;
  /** @internal */
  readonly handle: wasm.Rig;
  /** @internal */
  readonly meshCount: number;

  constructor({ name, nodes, pose, meshes, roles = {}, springs = {} }: RigArrays) {
    this.handle = freeing(new wasm.RigBuilder(), (builder) => {
      for (const { node, positions, normals, indices, skin, morphs = [] } of meshes) {
        builder.mesh(node, positions, normals ?? new Float32Array(), indices);
        if (skin) builder.skin(skin.nodes, skin.inverseBinds, skin.joints, skin.weights);
        for (const morph of morphs) builder.morph(morph.name, morph.shifts, morph.weight ?? 0);
      }
      for (const [role, node] of Object.entries(roles)) builder.role(role, node);
      for (const [node, own] of Object.entries(springs)) builder.springs(node, own.stiffness ?? 0.5, own.damping ?? 0.5);
      for (const node of nodes) builder.node(node.name, node.parent, node.statedRole ?? "");
      return builder.build(name, pose);
    });
    this.meshCount = meshes.length;
    this.lists = freeing(this.handle.character(), lists);
  }

  /** Every slider's value in a preset. */
  presetSliders(preset: string): Record<string, number> {
    const values = freeing(this.handle.character(), (character) => character.values(preset));
    return Object.fromEntries(this.lists.sliders.map(({ name }, index) => [name, values[index] ?? 0]));
  }

  /** The node that is the joint of this name, or of this VRM role. */
  node(joint: string): number | undefined {
    return this.handle.node(joint);
  }

  free(): void {
    this.handle.free();
  }
}

/** One shape of a rig. Making one takes longer than a frame. */
export class Body {
  /** One for each of the rig's meshes. */
  readonly geometry: Geometry[];
  /** @internal */
  readonly handle: wasm.Body;

  constructor(rig: Rig, shape: Shape = {}) {
    const handle = rig.handle.body(...crossing(shape));
    this.handle = handle;
    this.geometry = Array.from({ length: rig.meshCount }, (_, mesh) => ({
      positions: handle.positions(mesh),
      normals: handle.normals(mesh),
      inverseBinds: handle.binds(mesh),
    }));
  }

  /** A corrector that has it goes on working. */
  free(): void {
    this.handle.free();
  }
}

/** One instance's call a frame. It starts at `live`, with a floor under its soles. */
export class Corrector {
  readonly #handle: wasm.Corrector;

  constructor(body: Body) {
    this.#handle = new wasm.Corrector(body.handle);
  }

  /** Goes on with another shape of the same rig. Swap the meshes in the same frame. */
  setBody(body: Body): void {
    this.#handle.setBody(body.handle);
  }

  setCorrection(correction: Correction): void {
    this.#handle.setCorrection(correction);
  }

  /** Metres over the soles at rest; `null` for one who swims, climbs or falls. */
  setFloor(height: number | null): void {
    this.#handle.setFloor(height);
  }

  /** Whether `live` corrects the neutral body too, as captures, trackers and physics need. */
  setClean(cleans: boolean): void {
    this.#handle.setClean(cleans);
  }

  /** The 16 numbers, column by column, of the matrix from the topmost nodes' space to a world whose Y is up. Springs feel it. */
  setPlacement(matrix: Float32Array): void {
    this.#handle.setPlacement(matrix);
  }

  /** Forgets earlier frames, as after a cut. */
  reset(): void {
    this.#handle.reset();
  }

  /**
   * Corrects a pose in place, `seconds` after the last. What still holds the last result stands for what was then
   * given, so nodes that no clip animates need not be put back.
   */
  correct(pose: Float32Array, seconds: number): void {
    this.#handle.correct(pose, seconds);
  }

  /** Takes the last correction off a pose. */
  restore(pose: Float32Array): void {
    this.#handle.restore(pose);
  }

  free(): void {
    this.#handle.free();
  }
}

/** A file's name, for messages, and its contents. */
export interface File {
  name: string;
  bytes: Uint8Array;
}

export interface BakeOptions extends Shape {
  /** Without it, the file's first. */
  take?: string | undefined;
  /** `full` by default. */
  correction?: Correction | "full";
}

/** A character from a GLB or a VRM, to bake clips for. */
export class Character {
  readonly lists: Lists;
  readonly #handle: wasm.Character;

  constructor(file: File) {
    this.#handle = new wasm.Character(file.name, file.bytes);
    this.lists = lists(this.#handle);
  }

  /** Puts a BVH, GLB or VRMA clip of any rig on one shape, as a GLB that plays without Akimbo. It takes seconds. */
  bake(clip: File, options: BakeOptions = {}): { bytes: Uint8Array; warnings: string[] } {
    const bake = (take: wasm.Take): wasm.Baked => this.#handle.bake(take, ...crossing(options), options.correction ?? "full");
    const baked = freeing(new wasm.Take(clip.name, clip.bytes, options.take), bake);
    return freeing(baked, ({ bytes, warnings }) => ({ bytes, warnings }));
  }

  free(): void {
    this.#handle.free();
  }
}

/** The names of the takes in a clip's file. */
export function takes(clip: File): string[] {
  return wasm.Take.names(clip.name, clip.bytes);
}

function crossing({ preset = "neutral", sliders = {} }: Shape): [string, string[], Float32Array] {
  return [preset, Object.keys(sliders), Float32Array.from(Object.values(sliders))];
}

function lists(character: wasm.Character): Lists {
  const [groups, ranges] = [character.groups(), character.ranges()];
  const sliders = character.sliders().map((name, index) => {
    const [min = 0, max = 0, neutral = 0] = ranges.subarray(3 * index);
    return { name, group: groups[index] ?? "", min, max, neutral };
  });
  return { presets: character.presets(), sliders, warnings: character.warnings() };
}

function freeing<H extends { free(): void }, T>(handle: H, use: (handle: H) => T): T {
  try {
    return use(handle);
  } finally {
    handle.free();
  }
}
