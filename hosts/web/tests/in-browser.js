// Runs in Chromium, from the packed package. Each function gives the lines to print, or throws.
import { Body, Character, Corrector, POSE_STRIDE, Rig, takes } from "akimbo";
import { AkimboBody, init } from "akimbo/three";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";

async function load(file) {
  await init("built/akimbo_bg.wasm");
  const { scene, animations } = await new GLTFLoader().loadAsync(file);
  const mixer = new THREE.AnimationMixer(scene);
  return { scene, mixer, action: mixer.clipAction(animations[0]).play() };
}

function require(holds, what) {
  if (!holds) throw new Error(`not so: ${what}`);
}

function refuses(words, call) {
  try {
    call();
  } catch (error) {
    return require(error instanceof Error && error.message.includes(words), `"${error}" names ${words}`);
  }
  require(false, `${words} is refused`);
}

/** For `akimbo-reference hands`. */
export async function trace(file, correction) {
  const { scene, mixer, action } = await load(file);
  scene.position.set(3, 1, -2);
  scene.rotation.y = 1;
  const body = new AkimboBody(scene, { correction });
  return Array.from({ length: 180 }, (_, tick) => {
    const weight = (Math.floor(tick / 10) - 1) / 16;
    if (tick % 10 === 0) body.setShape({ sliders: { weight } });
    mixer.update(1 / 60);
    body.update(1 / 60);
    const wrist = (role) => scene.worldToLocal(body.joint(role).getWorldPosition(new THREE.Vector3())).toArray();
    return ["frame", action.time, 1 / 60, weight, ...wrist("leftHand"), ...wrist("rightHand")].join(" ");
  });
}

/** For `akimbo-reference bench`. */
export async function bench(file) {
  const { scene, mixer } = await load(file);
  const { rig } = new AkimboBody(scene);
  const corrector = new Corrector(new Body(rig, { preset: "sumo" }));
  const nodes = [];
  scene.children.forEach((child) => child.traverse((node) => nodes.push(node)));
  const poses = Array.from({ length: 240 }, (_, tick) => {
    mixer.setTime(tick / 60);
    return Float32Array.from(nodes.flatMap((node) => [...node.position, ...node.quaternion, ...node.scale]));
  });
  const round = () => {
    const copies = poses.map((pose) => pose.slice());
    const start = performance.now();
    for (const pose of copies) corrector.correct(pose, 1 / 60);
    return ((performance.now() - start) * 1e6) / poses.length;
  };
  return [`ns ${Math.min(...Array.from({ length: 40 }, round))}`];
}

export async function helper(file) {
  const { scene, mixer } = await load(file);
  mixer.update(0.1);
  const twin = clone(scene);
  const width = (root) => {
    root.updateMatrixWorld();
    return new THREE.Box3().setFromObject(root, true).getSize(new THREE.Vector3()).x;
  };
  const slim = [width(scene), width(twin)];
  const body = new AkimboBody(scene, { preset: "sumo" });
  body.update(0.1);
  require(width(scene) > slim[0] + 0.1, `it grows from ${slim[0]} to ${width(scene)}`);
  require(width(twin) === slim[1], "its clone stays");
  require(body.rig.lists.presets.includes("sumo") && body.rig.presetSliders("sumo").weight === 1, "the rig has its lists");
  const second = new AkimboBody(twin, { rig: body.rig, preset: "sumo" });
  second.update(0.1);
  require(width(twin) > slim[1] + 0.1, "a clone can share the rig");

  const swinging = clone(scene);
  const springs = new AkimboBody(swinging, { springs: { jaw: { stiffness: 0.4 } } });
  springs.update(0.02);
  swinging.position.x += 0.1;
  const jaw = springs.joint("jaw").quaternion.clone();
  springs.update(0.02);
  require(springs.joint("jaw").quaternion.angleTo(jaw) > 0.1, "a spring feels its root move");

  refuses("wieght", () => body.setShape({ sliders: { wieght: 1 } }));
  refuses("outside its range", () => body.setShape({ sliders: { weight: 7 } }));
  refuses("sideways", () => body.setCorrection("sideways"));
  refuses("another model's", () => new AkimboBody(new THREE.Group(), { rig: body.rig }));
  refuses("no triangles", () => new AkimboBody(new THREE.Group()));
  refuses("each node needs", () => new Rig({ name: "short", nodes: [], pose: new Float32Array(POSE_STRIDE), meshes: [] }));
  refuses("transforms", () => new Corrector(new Body(body.rig)).correct(new Float32Array(POSE_STRIDE), 0.1));
  refuses("cut.glb", () => new Character({ name: "cut.glb", bytes: new TextEncoder().encode("glTF") }));
  const bytes = new Uint8Array(await (await fetch(file)).arrayBuffer());
  require(takes({ name: file, bytes }).join() === "hands-on-hips", "a file's takes are listed");

  body.dispose();
  require(Math.abs(width(scene) - slim[0]) < 1e-5, "the character is given back");
  return [];
}
