/** The page's controls. */

import { init } from "../package/src/index.js";
import type { File, Shape } from "../package/src/index.js";
import { Viewer } from "./viewer.js";
import type { Baked, Job } from "./worker.js";

type Files = Pick<Job, "character" | "clip">;

function element<T extends Element>(selector: string, kind: new () => T): T {
  const found = document.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`the page lacks ${selector}`);
  return found;
}

const take = element("#take", HTMLSelectElement);
const preset = element("#preset", HTMLSelectElement);
const weight = element("#weight", HTMLInputElement);
const download = element("#download", HTMLButtonElement);

let viewer: Viewer | undefined;
/** What is shown. A file that is refused leaves it as it is. */
let shown: (Files & { take: string | undefined }) | undefined;
let isShapeStale = false;
/** Tasks run one after another, each on what the last one left. */
let queue = Promise.resolve();

function run(doing: string, task: () => Promise<void>): void {
  queue = queue.then(async () => {
    download.disabled = true;
    tell(doing);
    await task().then(() => { tell(""); }, fail);
    download.disabled = !shown;
  });
}

function tell(text: string, isError = false): void {
  const status = element("#status", HTMLElement);
  status.textContent = text;
  status.classList.toggle("error", isError);
}

function fail(error: unknown): void {
  tell(error instanceof Error ? error.message : String(error), true);
}

/** Each job has a worker of its own, whose memory goes with it. */
function bake(job: Job): Promise<Baked> {
  const worker = new Worker("worker.js", { type: "module" });
  return new Promise<Baked>((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<Baked | string>) => {
      if (typeof data === "string") reject(new Error(data));
      else resolve(data);
    };
    worker.onerror = () => { reject(new Error("the browser could not run the bake")); };
    worker.postMessage(job);
  }).finally(() => { worker.terminate(); });
}

function shape(): Shape {
  return { preset: preset.value, sliders: { weight: weight.valueAsNumber } };
}

function offer(select: HTMLSelectElement, names: string[], chosen: string): void {
  select.replaceChildren(...names.map((name) => new Option(name, name, false, name === chosen)));
}

function warn(warnings: string[]): void {
  const item = (textContent: string): HTMLElement => Object.assign(document.createElement("li"), { textContent });
  element("#warnings", HTMLElement).replaceChildren(...[...new Set(warnings)].map(item));
}

/** The clip is put on the neutral body first, as an engine would have it. Each frame is then corrected from there. */
async function show(files: Files, chosen?: string): Promise<void> {
  const baked = await bake({ ...files, options: { take: chosen } });
  const rig = await viewer?.show(baked.bytes);
  shown = { character: files.character, clip: files.clip, take: chosen };
  for (const kind of ["character", "clip"] as const) element(`#${kind}-name`, HTMLElement).textContent = files[kind].name;
  offer(take, baked.takes, chosen ?? "");
  element("#take-row", HTMLElement).hidden = baked.takes.length < 2;
  offer(preset, rig?.lists.presets ?? [], preset.value || "sumo");
  warn(baked.warnings);
  isShapeStale = true;
}

function open(kind: keyof Files, file: globalThis.File | undefined): void {
  if (!file) return;
  run(`Reading ${file.name}…`, async () => {
    const read: File = { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
    if (shown) await show({ ...shown, [kind]: read }, kind === "clip" ? undefined : shown.take);
  });
}

async function save(): Promise<void> {
  if (!shown) return;
  const { bytes, warnings } = await bake({ ...shown, options: { ...shape(), take: shown.take } });
  warn(warnings);
  const stem = ({ name }: File): string => name.replace(/\.[^.]*$/, "");
  const href = URL.createObjectURL(new Blob([bytes.slice()], { type: "model/gltf-binary" }));
  Object.assign(document.createElement("a"), { href, download: `${stem(shown.character)}-${stem(shown.clip)}.glb` }).click();
  setTimeout(() => { URL.revokeObjectURL(href); }, 60_000);
}

/** However fast the weight is dragged, a frame makes at most one body. */
function frame(): void {
  requestAnimationFrame(frame);
  if (isShapeStale) {
    isShapeStale = false;
    element("#weight-value", HTMLElement).textContent = weight.valueAsNumber.toFixed(2);
    try {
      viewer?.setShape(shape());
    } catch (error) {
      fail(error);
    }
  }
  viewer?.draw();
}

for (const kind of ["character", "clip"] as const) {
  const input = element(`#${kind}`, HTMLInputElement);
  input.onchange = () => {
    open(kind, input.files?.[0]);
    input.value = "";
  };
}
document.ondragover = (event) => { event.preventDefault(); };
document.ondrop = (event) => {
  event.preventDefault();
  const isOnClip = event.target instanceof Element && event.target.closest("#clip-drop") !== null;
  for (const file of event.dataTransfer?.files ?? []) open(isOnClip || /\.(bvh|vrma)$/i.test(file.name) ? "clip" : "character", file);
};
take.onchange = () => {
  const chosen = take.value;
  run("Fitting the take…", async () => shown && show(shown, chosen));
};
weight.oninput = () => { isShapeStale = true; };
preset.onchange = () => {
  weight.valueAsNumber = viewer?.weightOf(preset.value) ?? 0;
  isShapeStale = true;
};
const paused = element("#paused", HTMLInputElement);
paused.onchange = () => {
  if (viewer) viewer.isPaused = paused.checked;
};
download.onclick = () => { run("Baking…", save); };

run("Loading…", async () => {
  const fetched = async (name: string): Promise<File> => ({ name, bytes: new Uint8Array(await (await fetch(name)).arrayBuffer()) });
  viewer = new Viewer(element("canvas", HTMLCanvasElement));
  frame();
  const [sim] = await Promise.all([fetched("sim.glb"), init("akimbo.wasm")]);
  await show({ character: sim, clip: sim });
  weight.valueAsNumber = viewer.weightOf(preset.value);
});
