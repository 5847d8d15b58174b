/** Akimbo for three.js. */

import { BufferAttribute, Matrix4, Skeleton } from "three";
import type { BufferGeometry, Mesh, Object3D } from "three";

import { Body, Corrector, POSE_STRIDE, Rig } from "./index.js";
import type { Correction, Geometry, Shape, Springs } from "./index.js";
import { findParts, isSkinned, numbersOf, readPose, rigArrays, writePose } from "./three-arrays.js";

export { init } from "./index.js";

export interface AkimboBodyOptions extends Shape {
  /** `live` by default. */
  correction?: Correction;
  /** Objects' names by VRM role, such as `leftHand`, where the guess is wrong. */
  roles?: Record<string, string>;
  springs?: Springs;
  /** Whether `live` corrects the neutral body too, as captures, trackers and physics need. */
  clean?: boolean;
  /** That of another clone of the same model, which spares making it again. */
  rig?: Rig;
}

/**
 * Gives the character below `root` a shape, and corrects whatever poses it. It takes the meshes that are shown when it is
 * made, but for those below an object whose `userData.akimboIgnore` is true.
 */
export class AkimboBody {
  /** Its `lists` have the sliders, the presets and any warnings. */
  readonly rig: Rig;
  readonly #root: Object3D;
  readonly #placement = new Float32Array(16);
  readonly #nodes: Object3D[];
  readonly #meshes: ShapedMesh[];
  readonly #pose: Float32Array;
  readonly #corrector: Corrector;

  constructor(root: Object3D, options: AkimboBodyOptions = {}) {
    const parts = findParts(root);
    this.rig = options.rig ?? new Rig({ ...rigArrays(root, parts), roles: options.roles, springs: options.springs });
    this.#root = root;
    this.#nodes = parts.nodes;
    this.#pose = new Float32Array(POSE_STRIDE * parts.nodes.length);
    const body = new Body(this.rig, options);
    const fits = (mesh: Mesh, index: number): boolean =>
      body.geometry[index]?.positions.length === 3 * (mesh.geometry.attributes["position"]?.count ?? 0);
    if (body.geometry.length !== parts.meshes.length || !parts.meshes.every(fits)) {
      throw new Error("the rig is another model's; leave it out");
    }
    this.#corrector = new Corrector(body);
    this.#corrector.setCorrection(options.correction ?? "live");
    this.#corrector.setClean(options.clean ?? false);
    this.#meshes = parts.meshes.map((mesh) => new ShapedMesh(mesh));
    this.setBody(body);
    body.free();
  }

  /** It takes longer than a frame. An unknown name, or a value out of range, throws and leaves the body as it is. */
  setShape(shape: Shape): void {
    const body = new Body(this.rig, shape);
    this.setBody(body);
    body.free();
  }

  /** The same for a body of its rig that is made already, which any number of clones can share. */
  setBody(body: Body): void {
    this.#corrector.setBody(body);
    body.geometry.forEach((geometry, index) => this.#meshes[index]?.show(geometry));
  }

  setCorrection(correction: Correction): void {
    this.#corrector.setCorrection(correction);
  }

  /** Metres over the soles at rest; `null` for one who swims, climbs or falls. */
  setFloor(height: number | null): void {
    this.#corrector.setFloor(height);
  }

  /** The object that is the joint of this name, or of this VRM role. */
  joint(name: string): Object3D | undefined {
    return this.#nodes[this.rig.node(name) ?? -1];
  }

  /** Call it every frame, after the mixer's `update` and with the same seconds. */
  update(seconds: number): void {
    this.#root.updateWorldMatrix(true, false);
    this.#placement.set(this.#root.matrixWorld.elements);
    this.#corrector.setPlacement(this.#placement);
    this.#corrector.correct(readPose(this.#nodes, this.#pose), seconds);
    writePose(this.#nodes, this.#pose);
  }

  /** Forgets earlier frames, as after a cut. */
  reset(): void {
    this.#corrector.reset();
  }

  /** Gives the character back as it was. The rig stays, as others may share it. */
  dispose(): void {
    this.#corrector.restore(readPose(this.#nodes, this.#pose));
    writePose(this.#nodes, this.#pose);
    for (const mesh of this.#meshes) mesh.dispose();
    this.#corrector.free();
  }
}

/** A mesh with a geometry and a skeleton of its own, as clones share theirs. */
class ShapedMesh {
  readonly #mesh: Mesh;
  readonly #geometry: BufferGeometry;
  readonly #skeleton: Skeleton | undefined;

  constructor(mesh: Mesh) {
    this.#mesh = mesh;
    this.#geometry = mesh.geometry;
    const own = mesh.geometry.clone();
    mesh.geometry = own;
    for (const name of ["position", "normal"] as const) {
      if (!own.hasAttribute(name)) continue;
      const base = numbersOf(own.attributes[name]);
      own.setAttribute(name, new BufferAttribute(base, 3));
      // Targets that hold whole vertices would pull them back to the old shape.
      own.morphAttributes[name]?.forEach((target, index, all) => {
        if (own.morphTargetsRelative) return;
        all[index] = new BufferAttribute(numbersOf(target).map((number, place) => number - (base[place] ?? 0)), 3);
      });
    }
    own.morphTargetsRelative = true;
    if (isSkinned(mesh)) {
      this.#skeleton = mesh.skeleton;
      mesh.skeleton = new Skeleton(mesh.skeleton.bones, mesh.skeleton.boneInverses.map((inverse) => inverse.clone()));
    }
  }

  show({ positions, normals, inverseBinds }: Geometry): void {
    const mesh = this.#mesh;
    for (const [name, numbers] of [["position", positions], ["normal", normals]] as const) {
      const attribute = mesh.geometry.attributes[name];
      if (attribute) (attribute as BufferAttribute).set(numbers).needsUpdate = true;
    }
    if (isSkinned(mesh)) {
      const unbind = new Matrix4().copy(mesh.bindMatrix).invert();
      mesh.skeleton.boneInverses.forEach((inverse, bone) => inverse.fromArray(inverseBinds, 16 * bone).multiply(unbind));
    }
    this.#forgetBounds();
  }

  dispose(): void {
    const mesh = this.#mesh;
    mesh.geometry.dispose();
    mesh.geometry = this.#geometry;
    if (isSkinned(mesh) && this.#skeleton) {
      mesh.skeleton.dispose();
      mesh.skeleton = this.#skeleton;
    }
    this.#forgetBounds();
  }

  /** three.js works them out again when it next needs them. */
  #forgetBounds(): void {
    const owners = [this.#mesh.geometry, ...(isSkinned(this.#mesh) ? [this.#mesh] : [])];
    for (const owner of owners) Object.assign(owner, { boundingBox: null, boundingSphere: null });
  }
}
