// A Unity component, as a sample of the binding. Put it beside a character's Animator, and tick Read/Write on its model.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using UnityEngine;

namespace Akimbo
{
    public sealed class AkimboBody : MonoBehaviour
    {
        public string preset = "neutral";
        [Range(-1, 1)] public float weight;
        public Correction correction = Correction.Live;
        /// <summary>Whether the neutral body is corrected too, as captures, trackers and physics need.</summary>
        public bool clean;
        /// <summary>Bones that swing with all below them, as hair does. They are read when it is enabled.</summary>
        public Transform[] springs = new Transform[0];

        /// <summary>That of the body which is shown. A new one is made on another thread.</summary>
        public float? ShownWeight { get; private set; }

        readonly float[] placement = new float[16];
        Transform[] nodes;
        LocalTransform[] pose;
        SkinnedMeshRenderer[] renderers;
        Mesh[] originals, shaped;
        Task<Rig> rig;
        Task<Body> next;
        string askedPreset;
        float askedWeight;
        Corrector corrector;

        /// <summary>The joint of this VRM role, such as "leftHand". It waits for the rig.</summary>
        public Transform Joint(string role) => nodes[rig.Result.FindNode(role)];

        void OnEnable()
        {
            nodes = GetComponentsInChildren<Transform>(true).Where(node => node != transform).ToArray();
            pose = new LocalTransform[nodes.Length];
            renderers = GetComponentsInChildren<SkinnedMeshRenderer>(false).Where(it => it.enabled && it.sharedMesh != null).ToArray();
            originals = renderers.Select(it => it.sharedMesh).ToArray();
            shaped = originals.Select(mesh => Instantiate(mesh)).ToArray();
            ReadPose();
            var own = nodes.Select((node, i) => new Node { Name = node.name, Parent = Array.IndexOf(nodes, node.parent), Local = pose[i], Swings = springs.Contains(node) }).ToArray();
            var meshes = renderers.Select(Arrays).ToArray();
            string ownName = name;
            rig = Task.Run(() => new Rig(ownName, own, meshes, leftHanded: true));
            askedPreset = null;
        }

        // The Animator has posed the bones by now.
        void LateUpdate()
        {
            if (next != null && next.IsCompleted)
            {
                if (next.IsFaulted) Debug.LogException(next.Exception.GetBaseException(), this);
                else using (Body body = next.Result) Show(body);
                next = null;
            }
            if (next == null && (preset != askedPreset || weight != askedWeight))
            {
                string wanted = askedPreset = preset;
                var sliders = new Dictionary<string, float>();
                // At 0 the preset keeps its own weight.
                if ((askedWeight = weight) != 0) sliders["weight"] = weight;
                next = rig.ContinueWith(made => new Body(made.Result, wanted, sliders), TaskScheduler.Default);
            }
            if (corrector == null) return;
            ReadPose();
            corrector.SetCorrection(correction);
            corrector.SetClean(clean);
            Matrix4x4 toWorld = transform.localToWorldMatrix;
            for (int i = 0; i < 16; i++) placement[i] = toWorld[i];
            corrector.SetPlacement(placement);
            corrector.Correct(pose, Time.deltaTime);
            WritePose();
        }

        void OnDisable()
        {
            if (corrector != null)
            {
                ReadPose();
                corrector.Restore(pose);
                WritePose();
                corrector.Dispose();
            }
            for (int i = 0; i < renderers.Length; i++)
            {
                if (renderers[i] != null) renderers[i].sharedMesh = originals[i];
                Destroy(shaped[i]);
            }
            // The garbage collector frees the rig, and any body that is still being made.
            corrector = null;
            next = null;
            ShownWeight = null;
        }

        void Show(Body body)
        {
            if (corrector == null)
            {
                foreach (string warning in rig.Result.Warnings) Debug.LogWarning(warning, this);
                corrector = new Corrector(body);
            }
            corrector.SetBody(body);
            ShownWeight = askedWeight;
            for (int i = 0; i < renderers.Length; i++)
            {
                Geometry geometry = body.Geometry[i];
                shaped[i].vertices = Vectors(geometry.Positions);
                if (geometry.Normals.Length > 0) shaped[i].normals = Vectors(geometry.Normals);
                var binds = new Matrix4x4[geometry.InverseBinds.Length / 16];
                for (int j = 0; j < geometry.InverseBinds.Length; j++) binds[j / 16][j % 16] = geometry.InverseBinds[j];
                shaped[i].bindposes = binds;
                shaped[i].RecalculateBounds();
                if (renderers[i] != null) renderers[i].sharedMesh = shaped[i];
            }
        }

        MeshArrays Arrays(SkinnedMeshRenderer skinned)
        {
            Mesh mesh = skinned.sharedMesh;
            if (!mesh.isReadable) Debug.LogError($"Tick Read/Write in the import settings of {mesh.name}", this);
            BoneWeight[] shares = mesh.boneWeights;
            return new MeshArrays
            {
                Node = Math.Max(Array.IndexOf(nodes, skinned.transform), 0),
                Positions = mesh.vertices.SelectMany(it => new[] { it.x, it.y, it.z }).ToArray(),
                Normals = mesh.normals.SelectMany(it => new[] { it.x, it.y, it.z }).ToArray(),
                Indices = mesh.triangles,
                SkinNodes = skinned.bones.Select(bone => Array.IndexOf(nodes, bone)).ToArray(),
                InverseBinds = mesh.bindposes.SelectMany(bind => Enumerable.Range(0, 16).Select(i => bind[i])).ToArray(),
                Joints = shares.SelectMany(it => new[] { it.boneIndex0, it.boneIndex1, it.boneIndex2, it.boneIndex3 }).Select(it => (ushort)it).ToArray(),
                Weights = shares.SelectMany(it => new[] { it.weight0, it.weight1, it.weight2, it.weight3 }).ToArray(),
            };
        }

        static Vector3[] Vectors(float[] numbers) =>
            Enumerable.Range(0, numbers.Length / 3).Select(i => new Vector3(numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2])).ToArray();

        void ReadPose()
        {
            for (int i = 0; i < nodes.Length; i++)
            {
                if (nodes[i] == null) continue;
                Vector3 at = nodes[i].localPosition, scale = nodes[i].localScale;
                Quaternion turn = nodes[i].localRotation;
                pose[i] = new LocalTransform
                {
                    X = at.x, Y = at.y, Z = at.z, RotationX = turn.x, RotationY = turn.y, RotationZ = turn.z, RotationW = turn.w,
                    ScaleX = scale.x, ScaleY = scale.y, ScaleZ = scale.z,
                };
            }
        }

        void WritePose()
        {
            for (int i = 0; i < nodes.Length; i++)
            {
                if (nodes[i] == null) continue;
                LocalTransform own = pose[i];
                nodes[i].localPosition = new Vector3(own.X, own.Y, own.Z);
                nodes[i].localRotation = new Quaternion(own.RotationX, own.RotationY, own.RotationZ, own.RotationW);
                nodes[i].localScale = new Vector3(own.ScaleX, own.ScaleY, own.ScaleZ);
            }
        }
    }
}
