/** Bakes off the page's thread, as that takes seconds. */

import { Character, init, takes } from "../package/src/index.js";
import type { BakeOptions, File } from "../package/src/index.js";

export interface Job {
  character: File;
  clip: File;
  options: BakeOptions;
}

export interface Baked {
  bytes: Uint8Array;
  takes: string[];
  warnings: string[];
}

async function bake({ character: file, clip, options }: Job): Promise<Baked> {
  await init("akimbo.wasm");
  const character = new Character(file);
  const { bytes, warnings } = character.bake(clip, options);
  return { bytes, takes: takes(clip), warnings: [...character.lists.warnings, ...warnings] };
}

self.onmessage = ({ data }: MessageEvent<Job>): void => {
  bake(data).then(
    (baked) => { self.postMessage(baked); },
    (error: unknown) => { self.postMessage(error instanceof Error ? error.message : String(error)); },
  );
};
