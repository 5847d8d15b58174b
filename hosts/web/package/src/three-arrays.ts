/** From three.js's objects to Akimbo's arrays. */

import { Matrix4 } from "three";
import type { BufferAttribute, BufferGeometry, InterleavedBufferAttribute, Mesh, Object3D, SkinnedMesh } from "three";

import { POSE_STRIDE } from "./index.js";
import type { MeshArrays, RigArrays } from "./index.js";

/** What hangs below a character's root, in the order of its rig's nodes and meshes. */
export interface Parts {
  nodes: Object3D[];
  meshes: Mesh[];
}

export function isSkinned(mesh: Mesh): mesh is SkinnedMesh {
  return "isSkinnedMesh" in mesh;
}

export function findParts(root: Object3D): Parts {
  const parts: Parts = { nodes: [], meshes: [] };
  const visit = (node: Object3D, isShown: boolean): void => {
    for (const child of node.children.filter((child) => child.userData["akimboIgnore"] !== true)) {
      parts.nodes.push(child);
      if (isShown && child.visible && "isMesh" in child && !("isInstancedMesh" in child)) parts.meshes.push(child as Mesh);
      visit(child, isShown && child.visible);
    }
  };
  visit(root, true);
  return parts;
}

export function readPose(nodes: Object3D[], pose: Float32Array): Float32Array {
  nodes.forEach((node, index) => {
    node.position.toArray(pose, POSE_STRIDE * index);
    node.quaternion.toArray(pose, POSE_STRIDE * index + 3);
    node.scale.toArray(pose, POSE_STRIDE * index + 7);
  });
  return pose;
}

export function writePose(nodes: Object3D[], pose: Float32Array): void {
  nodes.forEach((node, index) => {
    node.position.fromArray(pose, POSE_STRIDE * index);
    node.quaternion.fromArray(pose, POSE_STRIDE * index + 3);
    node.scale.fromArray(pose, POSE_STRIDE * index + 7);
  });
}

export function rigArrays(root: Object3D, { nodes, meshes }: Parts): RigArrays {
  const numbers = new Map<Object3D | null, number>(nodes.map((node, index) => [node, index]));
  return {
    name: root.name || "character",
    nodes: nodes.map((node) => ({
      // The glTF loader takes dots and colons out of names, which tell left from right, and keeps the whole ones here.
      name: String(node.userData["name"] ?? node.name),
      parent: numbers.get(node.parent) ?? -1,
      statedRole: String(node.userData["role"] ?? ""),
    })),
    pose: readPose(nodes, new Float32Array(POSE_STRIDE * nodes.length)),
    meshes: meshes.map((mesh) => meshArrays(mesh, numbers)),
  };
}

function meshArrays(mesh: Mesh, numbers: Map<Object3D | null, number>): MeshArrays {
  const { geometry } = mesh;
  const positions = numbersOf(geometry.attributes["position"]);
  const indices = geometry.index ? numbersOf(geometry.index) : Array.from({ length: positions.length / 3 }, (_, index) => index);
  // The surfaces of one glTF mesh are the children of a group.
  mesh.updateMatrix();
  const isSurface = mesh.parent?.type === "Group" && mesh.matrix.equals(new Matrix4());
  return {
    node: (isSurface ? numbers.get(mesh.parent) : undefined) ?? numbers.get(mesh) ?? 0,
    positions,
    normals: numbersOf(geometry.attributes["normal"]),
    indices: Uint32Array.from(indices),
    skin: isSkinned(mesh) ? skin(mesh, numbers) : undefined,
    morphs: Object.entries(mesh.morphTargetDictionary ?? {}).flatMap(([name, index]) => {
      const shifts = morphShifts(geometry, index, positions);
      return shifts.length > 0 ? [{ name, shifts, weight: mesh.morphTargetInfluences?.[index] }] : [];
    }),
  };
}

function skin(mesh: SkinnedMesh, numbers: Map<Object3D | null, number>): MeshArrays["skin"] {
  const { bones, boneInverses } = mesh.skeleton;
  const node = (bone: Object3D): number => {
    const number = numbers.get(bone);
    if (number === undefined) throw new Error(`the bone \`${bone.name}\` is not below the root; clone with SkeletonUtils.clone`);
    return number;
  };
  return {
    nodes: Uint32Array.from(bones, node),
    inverseBinds: Float32Array.from(boneInverses.flatMap((inverse) => inverse.clone().multiply(mesh.bindMatrix).elements)),
    joints: Uint16Array.from(numbersOf(mesh.geometry.attributes["skinIndex"])),
    weights: numbersOf(mesh.geometry.attributes["skinWeight"]),
  };
}

function morphShifts(geometry: BufferGeometry, index: number, positions: Float32Array): Float32Array {
  const target = numbersOf(geometry.morphAttributes["position"]?.[index]);
  return geometry.morphTargetsRelative ? target : target.map((number, place) => number - (positions[place] ?? 0));
}

/** However they are stored: interleaved, or as integers that stand for fractions. */
export function numbersOf(attribute: BufferAttribute | InterleavedBufferAttribute | undefined): Float32Array {
  const width = attribute?.itemSize ?? 1;
  const number = (_: number, place: number): number => attribute?.getComponent(Math.floor(place / width), place % width) ?? 0;
  return new Float32Array(width * (attribute?.count ?? 0)).map(number);
}
