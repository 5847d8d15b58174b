// Imports a baked GLB as Unity does, with X mirrored, and plays its first animation.
using System;
using System.IO;
using System.Json;
using System.Linq;
using System.Text;
using UnityEngine;

sealed class Model
{
    public readonly Transform Root = new Transform();
    readonly Transform[] nodes;
    readonly JsonValue json;
    readonly byte[] file;
    readonly int binary;

    public Model(string path)
    {
        file = File.ReadAllBytes(path);
        int length = BitConverter.ToInt32(file, 12);
        json = JsonValue.Parse(Encoding.UTF8.GetString(file, 20, length));
        binary = 28 + length;
        JsonValue[] all = List(json, "nodes");
        nodes = all.Select(node => new Transform { name = node["name"], parent = Root }).ToArray();
        for (int i = 0; i < all.Length; i++)
        {
            foreach (string part in new[] { "translation", "rotation", "scale" }.Where(all[i].ContainsKey))
            {
                Set(nodes[i], part, List(all[i], part).Select(number => (float)number).ToArray());
            }
            foreach (int child in List(all[i], "children")) nodes[child].parent = nodes[i];
            if (all[i].ContainsKey("skin")) AddRenderers(nodes[i], all[i]);
        }
        foreach (Transform node in nodes) node.parent.children.Add(node);
    }

    public void Animate(float time)
    {
        JsonValue animation = json["animations"][0];
        foreach (JsonValue channel in List(animation, "channels").Where(it => it["target"]["path"] != "weights"))
        {
            JsonValue sampler = animation["samplers"][(int)channel["sampler"]];
            float[][] times = Rows(sampler["input"]), keys = Rows(sampler["output"]);
            int next = times.Count(key => key[0] <= time), a = Math.Max(next - 1, 0), b = Math.Min(next, times.Length - 1);
            double take = a == b ? 0 : (time - times[a][0]) / (times[b][0] - times[a][0]), keep = 1 - take;
            if (keys[a].Length == 4)
            {
                double dot = keys[a].Zip(keys[b], (x, y) => (double)x * y).Sum(), angle = Math.Acos(Math.Min(Math.Abs(dot), 1));
                if (angle > 1e-3) { keep = Math.Sin(keep * angle) / Math.Sin(angle); take = Math.Sin(take * angle) / Math.Sin(angle); }
                if (dot < 0) take = -take;
            }
            Set(nodes[(int)channel["target"]["node"]], channel["target"]["path"], keys[a].Zip(keys[b], (x, y) => (float)(x * keep + y * take)).ToArray());
        }
    }

    static void Set(Transform node, string part, float[] it)
    {
        if (part == "translation") node.localPosition = Mirrored(it);
        if (part == "rotation") node.localRotation = new Quaternion(it[0], -it[1], -it[2], it[3]);
        if (part == "scale") node.localScale = new Vector3(it[0], it[1], it[2]);
    }

    void AddRenderers(Transform node, JsonValue source)
    {
        JsonValue skin = json["skins"][(int)source["skin"]];
        foreach (JsonValue surface in List(json["meshes"][(int)source["mesh"]], "primitives"))
        {
            JsonValue attributes = surface["attributes"];
            var mesh = new Mesh
            {
                vertices = Rows(attributes["POSITION"]).Select(Mirrored).ToArray(),
                normals = Rows(attributes["NORMAL"]).Select(Mirrored).ToArray(),
                triangles = Rows(surface["indices"]).Select(index => (int)index[0]).Reverse().ToArray(),
                bindposes = Rows(skin["inverseBindMatrices"]).Select(MirroredMatrix).ToArray(),
                boneWeights = Rows(attributes["JOINTS_0"]).Zip(Rows(attributes["WEIGHTS_0"]), (j, w) => new BoneWeight
                {
                    boneIndex0 = (int)j[0], boneIndex1 = (int)j[1], boneIndex2 = (int)j[2], boneIndex3 = (int)j[3],
                    weight0 = w[0], weight1 = w[1], weight2 = w[2], weight3 = w[3],
                }).ToArray(),
            };
            var bones = List(skin, "joints").Select(joint => nodes[(int)joint]).ToArray();
            node.components.Add(new SkinnedMeshRenderer { transform = node, sharedMesh = mesh, bones = bones });
        }
    }

    static Vector3 Mirrored(float[] it) => new Vector3(-it[0], it[1], it[2]);

    static Matrix4x4 MirroredMatrix(float[] numbers)
    {
        var matrix = new Matrix4x4();
        for (int i = 0; i < 16; i++) matrix[i] = (i < 4) != (i % 4 == 0) ? -numbers[i] : numbers[i];
        return matrix;
    }

    static JsonValue[] List(JsonValue owner, string key) => owner.ContainsKey(key) ? ((JsonArray)owner[key]).ToArray() : new JsonValue[0];

    // A bake gives each accessor a view of its own, with no gaps.
    float[][] Rows(int index)
    {
        JsonValue accessor = json["accessors"][index], view = json["bufferViews"][(int)accessor["bufferView"]];
        string type = accessor["type"];
        int kind = accessor["componentType"], width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type[3] - '0';
        int start = binary + (view.ContainsKey("byteOffset") ? (int)view["byteOffset"] : 0);
        Func<int, float> number = i =>
            kind == 5121 ? file[start + i] : kind == 5123 ? BitConverter.ToUInt16(file, start + 2 * i)
            : kind == 5125 ? BitConverter.ToUInt32(file, start + 4 * i) : BitConverter.ToSingle(file, start + 4 * i);
        return Enumerable.Range(0, accessor["count"]).Select(row => Enumerable.Range(row * width, width).Select(number).ToArray()).ToArray();
    }
}
