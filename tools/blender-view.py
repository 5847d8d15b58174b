"""Draws a character's file with Blender's Cycles, in about the light and the framing of `akimbo preview`.

    blender --background --python tools/blender-view.py -- FILE WxH OUT.png:DEGREES:body OUT.png:DEGREES:face ...
"""

import json
import math
import struct
import sys
import tempfile

import bpy
import numpy
from mathutils import Euler, Matrix, Vector

# Blender 3.4's importer still uses this name.
numpy.bool = bool

SAMPLES = 24
# As in crates/render: the tangent of half the field of view, and for each focus the pitch and the margin.
HALF_HEIGHT = 0.22
STYLES = {"body": (0.14, 0.045), "face": (0.03, 0.10)}


def load(path):
    """Returns the radians by which the character faces away from the front."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    data = open(path, "rb").read()
    if path.endswith(".fbx"):
        bpy.ops.import_scene.fbx(filepath=path, use_anim=False)
        return 0
    if data[:4] != b"glTF":
        bpy.ops.import_scene.gltf(filepath=path)
        return 0
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    gltf = json.loads(data[20:end])
    gltf.pop("animations", None)
    # Blender 3.4 decodes WebP, but its importer does not know the extension that names such an image.
    gltf.pop("extensionsRequired", None)
    for texture in gltf.get("textures", []):
        texture.update(texture.get("extensions", {}).get("EXT_texture_webp", {}))
    text = json.dumps(gltf).encode()
    text += b" " * (-len(text) % 4)
    with tempfile.NamedTemporaryFile(suffix=".glb") as copy:
        copy.write(struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(data) - end, len(text), b"JSON"))
        copy.write(text + data[end:])
        copy.flush()
        bpy.ops.import_scene.gltf(filepath=copy.name)
    return math.pi if "VRM" in gltf.get("extensions", {}) else 0


def points(focus):
    """The vertices to frame, in the world. A face is what the head's bone and those under it carry."""
    bones = [bone for armature in bpy.data.armatures for bone in armature.bones]
    heads = [bone for bone in bones if "head" in bone.name.lower()]
    carriers = {bone.name for head in heads for bone in [head, *head.children_recursive]}
    graph = bpy.context.evaluated_depsgraph_get()
    for thing in (thing for thing in bpy.context.scene.objects if thing.type == "MESH"):
        groups = {group.index for group in thing.vertex_groups if group.name in carriers}
        is_whole = focus == "body" or thing.parent_bone in carriers
        for vertex in thing.evaluated_get(graph).data.vertices:
            if is_whole or sum(one.weight for one in vertex.groups if one.group in groups) > 0.5:
                yield thing.matrix_world @ vertex.co


def add(name, data):
    thing = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(thing)
    return thing


def main(path, size, *shots):
    turn = load(path)
    for armature in bpy.data.armatures:
        armature.pose_position = "REST"
    scene = bpy.context.scene
    scene.render.engine, scene.render.film_transparent = "CYCLES", True
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.filter_width = SAMPLES, False, 1.0
    width, height = scene.render.resolution_x, scene.render.resolution_y = [int(side) for side in size.split("x")]
    scene.view_settings.view_transform = "Standard"
    scene.world = bpy.data.worlds.new("sky")
    scene.world.color = (0.36, 0.37, 0.42)
    sun = add("sun", bpy.data.lights.new("sun", "SUN"))
    sun.data.energy, sun.data.color, sun.data.angle = math.pi, (1.0, 0.95, 0.82), 0.15
    camera = scene.camera = add("camera", bpy.data.cameras.new("camera"))
    camera.data.sensor_fit, camera.data.angle_y = "VERTICAL", 2 * math.atan(HALF_HEIGHT)

    for shot in shots:
        out, degrees, focus = shot.rsplit(":", 2)
        (pitch, margin), yaw = STYLES[focus], turn + math.radians(float(degrees))
        rotation = Euler((math.pi / 2 - pitch, 0, yaw)).to_matrix()
        seen = numpy.array([rotation.transposed() @ point for point in points(focus)])
        middle, extent = (seen.min(0) + seen.max(0)) / 2, numpy.ptp(seen, axis=0)
        room = extent[:2] + 2 * margin * extent[:2].max()
        distance = max(room[0] * height / width, room[1]) / 2 / HALF_HEIGHT + extent[2] / 2
        camera.location = rotation @ (Vector(middle) + Vector((0, 0, distance)))
        camera.rotation_euler = rotation.to_euler()
        camera.data.clip_start, camera.data.clip_end = distance / 100, distance * 10
        toward = Matrix.Rotation(yaw, 3, "Z") @ Vector((-0.52, -0.6, 0.68))
        sun.rotation_euler = toward.to_track_quat("Z", "Y").to_euler()
        scene.render.filepath = out
        bpy.ops.render.render(write_still=True)


main(*sys.argv[sys.argv.index("--") + 1 :])
