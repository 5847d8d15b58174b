/** Draws one character twice, side by side: with its rotations copied, and corrected. */

import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";

import { Body } from "../package/src/index.js";
import type { Correction, Rig, Shape } from "../package/src/index.js";
import { AkimboBody } from "../package/src/three.js";

interface Side {
  root: THREE.Object3D;
  mixer: THREE.AnimationMixer;
  body: AkimboBody;
}

const BACKGROUNDS = [0x454a57, 0x4e5565];

export class Viewer {
  isPaused = false;
  readonly #renderer: THREE.WebGLRenderer;
  readonly #scene = new THREE.Scene();
  readonly #camera = new THREE.PerspectiveCamera(30);
  readonly #controls: OrbitControls;
  readonly #timer = new THREE.Timer();
  readonly #floor = new THREE.GridHelper(4, 8, 0x6b7384, 0x6b7384);
  #sides: Side[] = [];

  constructor(canvas: HTMLCanvasElement) {
    this.#renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.#renderer.setPixelRatio(devicePixelRatio);
    this.#renderer.setScissorTest(true);
    this.#controls = new OrbitControls(this.#camera, canvas);
    const sun = new THREE.DirectionalLight(0xffffff, 2);
    sun.position.set(1, 2, 3);
    this.#scene.add(sun, new THREE.HemisphereLight(0xffffff, 0x665544, 1.5), this.#floor);
  }

  /** `glb` is the neutral body with one clip. Until it is ready, and if it fails, the last one stays. */
  async show(glb: Uint8Array): Promise<Rig> {
    const { scene, animations } = await new GLTFLoader().parseAsync(glb.slice().buffer, "");
    const side = (correction: Correction, rig?: Rig): Side => {
      const root = clone(scene);
      root.traverse((object) => { object.frustumCulled = false; });
      const mixer = new THREE.AnimationMixer(root);
      for (const clip of animations) mixer.clipAction(clip).play();
      return { root, mixer, body: new AkimboBody(root, rig ? { correction, rig } : { correction }) };
    };
    const before = side("off");
    const sides = [before, side("live", before.body.rig)];
    this.#clear();
    this.#sides = sides;
    this.#scene.add(...sides.map(({ root }) => root));
    const height = new THREE.Box3().setFromObject(scene).max.y;
    this.#controls.target.set(0, 0.53 * height, 0);
    this.#camera.position.set(0, 0.7 * height, 2.7 * height);
    return before.body.rig;
  }

  setShape(shape: Shape): void {
    const [first] = this.#sides;
    if (!first) return;
    const shared = new Body(first.body.rig, shape);
    for (const { body } of this.#sides) body.setBody(shared);
    shared.free();
  }

  /** Where a preset has the slider `weight`. */
  weightOf(preset: string): number {
    return this.#sides[0]?.body.rig.presetSliders(preset)["weight"] ?? 0;
  }

  draw(): void {
    const seconds = Math.min(this.#timer.update().getDelta(), 0.1);
    const { clientWidth: width, clientHeight: height } = this.#renderer.domElement;
    if (!this.#renderer.getSize(new THREE.Vector2()).equals(new THREE.Vector2(width, height))) {
      this.#renderer.setSize(width, height, false);
    }
    for (const { mixer, body } of this.#sides) {
      mixer.update(this.isPaused ? 0 : seconds);
      body.update(seconds);
    }
    this.#follow(seconds);
    this.#camera.aspect = width / 2 / height;
    this.#camera.zoom = Math.min(1, this.#camera.aspect / 0.6);
    this.#camera.updateProjectionMatrix();
    BACKGROUNDS.forEach((color, half) => {
      this.#sides.forEach(({ root }, side) => { root.visible = side === half; });
      const area = new THREE.Vector4((half * width) / 2, 0, width / 2, height);
      this.#renderer.setViewport(area);
      this.#renderer.setScissor(area);
      this.#renderer.setClearColor(color);
      this.#renderer.render(this.#scene, this.#camera);
    });
  }

  /** Keeps a clip that travels in view. */
  #follow(seconds: number): void {
    const hips = this.#sides[0]?.body.joint("hips")?.getWorldPosition(new THREE.Vector3());
    const step = hips?.sub(this.#controls.target).setY(0).multiplyScalar(1 - Math.exp(-4 * seconds));
    if (step) for (const point of [this.#controls.target, this.#camera.position]) point.add(step);
    this.#floor.position.copy(this.#controls.target).setY(0).multiplyScalar(2).round().divideScalar(2);
    this.#controls.update();
  }

  #clear(): void {
    const release = (value: unknown): void => {
      if (value instanceof THREE.Material) Object.values(value).forEach(release);
      if (value instanceof THREE.Material || value instanceof THREE.Texture) value.dispose();
    };
    this.#sides[0]?.body.rig.free();
    for (const { root, body } of this.#sides) {
      body.dispose();
      root.removeFromParent().traverse((object) => {
        if (object instanceof THREE.Mesh) [object.material].flat().forEach(release);
      });
    }
  }
}
