// Akimbo for any C# engine. Any thread may use a Rig or a Body; a Corrector is for one thread at a time.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;

namespace Akimbo
{
    public enum Status { Ok, BadArgument, Invalid, UnknownName, OverLimit, Internal }

    /// <summary>How much is done to make a pose fit a body.</summary>
    public enum Correction { Off, Slots, Live }

    /// <summary>Its message has the cause and the remedy.</summary>
    public sealed class AkimboException : Exception
    {
        public Status Status { get; }

        public AkimboException(Status status, string message) : base(message) { Status = status; }
    }

    /// <summary>A node's place relative to its parent.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct LocalTransform
    {
        public float X, Y, Z;
        public float RotationX, RotationY, RotationZ, RotationW;
        public float ScaleX, ScaleY, ScaleZ;
    }

    /// <summary>A bone, or anything that a bone or a mesh hangs from.</summary>
    public sealed class Node
    {
        public string Name = "";
        /// <summary>Its place among the nodes, or -1.</summary>
        public int Parent = -1;
        public LocalTransform Local;
        /// <summary>A VRM role, such as "leftHand", in place of the guess.</summary>
        public string Role;
        /// <summary>Whether it swings with all that hang from it, as hair does.</summary>
        public bool Swings;
        /// <summary>From 0 to 1.</summary>
        public float Stiffness = 0.5f, Damping = 0.5f;
    }

    /// <summary>The arrays of one mesh, as `AkimboMesh` in akimbo.h describes them. A rigid one has no skin.</summary>
    public sealed class MeshArrays
    {
        public int Node;
        public float[] Positions = { }, Normals = { }, InverseBinds = { }, Weights = { };
        public int[] Indices = { }, SkinNodes = { };
        public ushort[] Joints = { };
        /// <summary>Three numbers for each vertex, by the name of the morph target.</summary>
        public Dictionary<string, float[]> Morphs = new Dictionary<string, float[]>();
    }

    public sealed class Slider
    {
        public string Name, Group;
        public float Min, Max, Neutral;
    }

    /// <summary>What replaces the arrays of one mesh on one body.</summary>
    public sealed class Geometry
    {
        public float[] Positions, Normals, InverseBinds;
    }

    /// <summary>An engine's nodes and meshes, and the character that they make. One serves every instance.</summary>
    public sealed class Rig : IDisposable
    {
        internal readonly Handle Handle;
        internal readonly int MeshCount;
        public readonly IReadOnlyList<Slider> Sliders;
        public readonly IReadOnlyList<string> Presets, Warnings;

        /// <summary>It blocks. Unity's axes are <paramref name="leftHanded"/>.</summary>
        public Rig(string name, IReadOnlyList<Node> nodes, IReadOnlyList<MeshArrays> meshes, bool leftHanded)
        {
            using (var pins = new Pins())
            {
                var own = nodes.Select(it => new Native.Node { Name = pins.Of(it.Name), Parent = it.Parent, Local = it.Local, Role = pins.Of(it.Role), Swings = Convert.ToByte(it.Swings), Stiffness = it.Stiffness, Damping = it.Damping });
                var info = new Native.RigInfo
                {
                    Name = pins.Of(name), LeftHanded = Convert.ToByte(leftHanded),
                    NodeCount = (IntPtr)nodes.Count, Nodes = pins.Of(own.ToArray()),
                    MeshCount = (IntPtr)meshes.Count, Meshes = pins.Of(meshes.Select(mesh => Pinned(mesh, pins)).ToArray()),
                };
                Native.Check(Native.akimbo_rig_new(ref info, out IntPtr made));
                Handle = new Handle(made, Native.akimbo_rig_free);
            }
            MeshCount = meshes.Count;
            Native.Check(Native.akimbo_rig_lists(Handle, out Native.Lists lists));
            Func<IntPtr, string> text = Marshal.PtrToStringUTF8;
            Sliders = Native.Read<Native.Slider>(lists.Sliders, lists.SliderCount)
                .Select(it => new Slider { Name = text(it.Name), Group = text(it.Group), Min = it.Min, Max = it.Max, Neutral = it.Neutral }).ToArray();
            Presets = Native.Read<IntPtr>(lists.Presets, lists.PresetCount).Select(text).ToArray();
            Warnings = Native.Read<IntPtr>(lists.Warnings, lists.WarningCount).Select(text).ToArray();
        }

        /// <summary>The node that is the joint of this name, or of this VRM role.</summary>
        public int FindNode(string joint)
        {
            using (var pins = new Pins())
            {
                Native.Check(Native.akimbo_rig_find_node(Handle, pins.Of(joint), out IntPtr node));
                return (int)node;
            }
        }

        public void Dispose() => Handle.Dispose();

        static Native.Mesh Pinned(MeshArrays mesh, Pins pins)
        {
            int vertices = mesh.Positions.Length / 3, influences = mesh.Joints.Length / Math.Max(vertices, 1);
            var morphs = mesh.Morphs.Select(it => new Native.Morph { Name = pins.Of(it.Key), Shifts = pins.Of(it.Value, 3 * vertices, it.Key) });
            return new Native.Mesh
            {
                Node = (IntPtr)mesh.Node, VertexCount = (IntPtr)vertices, Positions = pins.Of(mesh.Positions, 3 * vertices, "Positions"),
                Normals = mesh.Normals.Length == 0 ? IntPtr.Zero : pins.Of(mesh.Normals, 3 * vertices, "Normals"),
                IndexCount = (IntPtr)mesh.Indices.Length, Indices = pins.Of(mesh.Indices),
                SkinCount = (IntPtr)mesh.SkinNodes.Length, SkinNodes = pins.Of(mesh.SkinNodes),
                InverseBinds = pins.Of(mesh.InverseBinds, 16 * mesh.SkinNodes.Length, "InverseBinds"), Influences = (IntPtr)influences,
                Joints = pins.Of(mesh.Joints, influences * vertices, "Joints"), Weights = pins.Of(mesh.Weights, influences * vertices, "Weights"),
                MorphCount = (IntPtr)mesh.Morphs.Count, Morphs = pins.Of(morphs.ToArray()),
            };
        }
    }

    /// <summary>One shape of a rig. Making one takes longer than a frame.</summary>
    public sealed class Body : IDisposable
    {
        internal readonly Handle Handle;
        /// <summary>One for each of the rig's meshes.</summary>
        public readonly IReadOnlyList<Geometry> Geometry;

        public Body(Rig rig, string preset = "neutral", IEnumerable<KeyValuePair<string, float>> sliders = null)
        {
            using (var pins = new Pins())
            {
                var settings = sliders?.Select(it => new Native.Setting { Slider = pins.Of(it.Key), Value = it.Value }).ToArray();
                Native.Check(Native.akimbo_body_new(rig.Handle, pins.Of(preset), settings, (IntPtr)(settings?.Length ?? 0), out IntPtr made));
                Handle = new Handle(made, Native.akimbo_body_free);
            }
            Geometry = Enumerable.Range(0, rig.MeshCount).Select(Read).ToArray();
        }

        public void Dispose() => Handle.Dispose();

        Geometry Read(int mesh)
        {
            Native.Check(Native.akimbo_body_geometry(Handle, (IntPtr)mesh, out Native.Geometry own));
            return new Geometry
            {
                Positions = Native.Floats(own.Positions, 3 * (int)own.VertexCount),
                Normals = Native.Floats(own.Normals, 3 * (int)own.VertexCount),
                InverseBinds = Native.Floats(own.InverseBinds, 16 * (int)own.SkinCount),
            };
        }
    }

    /// <summary>One instance's call a frame. It starts at Live, with a floor under its soles.</summary>
    public sealed class Corrector : IDisposable
    {
        readonly Handle handle;

        public Corrector(Body body)
        {
            Native.Check(Native.akimbo_corrector_new(body.Handle, out IntPtr made));
            handle = new Handle(made, Native.akimbo_corrector_free);
        }

        /// <summary>Goes on with another shape of the same rig. Swap the meshes in the same frame.</summary>
        public void SetBody(Body body) => Native.Check(Native.akimbo_corrector_set_body(handle, body.Handle));

        public void SetCorrection(Correction correction) => Native.Check(Native.akimbo_corrector_set_correction(handle, correction));

        /// <summary>Metres over the soles at rest; null for one who swims, climbs or falls.</summary>
        public void SetFloor(float? height) => Native.Check(Native.akimbo_corrector_set_floor(handle, Convert.ToByte(height.HasValue), height ?? 0));

        /// <summary>Whether Live corrects the neutral body too, as captures, trackers and physics need.</summary>
        public void SetClean(bool cleans) => Native.Check(Native.akimbo_corrector_set_clean(handle, Convert.ToByte(cleans)));

        /// <summary>16 numbers, column by column: from the space of the topmost nodes to the world. Nodes that swing feel it.</summary>
        public void SetPlacement(float[] matrix)
        {
            if (matrix?.Length != 16) throw new ArgumentException("a placement has 16 numbers", nameof(matrix));
            Native.Check(Native.akimbo_corrector_set_placement(handle, matrix));
        }

        /// <summary>Forgets earlier frames, as after a cut.</summary>
        public void Reset() => Native.Check(Native.akimbo_corrector_reset(handle));

        /// <summary>Corrects each node's local transform in place. It makes no garbage.</summary>
        public void Correct(LocalTransform[] pose, float seconds) => Native.Check(Native.akimbo_corrector_correct(handle, ref pose[0], (IntPtr)pose.Length, seconds));

        /// <summary>Takes the last correction off a pose.</summary>
        public void Restore(LocalTransform[] pose) => Native.Check(Native.akimbo_corrector_restore(handle, ref pose[0], (IntPtr)pose.Length));

        public void Dispose() => handle.Dispose();
    }
}
