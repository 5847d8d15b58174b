// akimbo.h, as C# sees it. Akimbo.cs is what a game uses.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Akimbo
{
    internal static class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "akimbo_c";
#endif
        const CallingConvention C = CallingConvention.Cdecl;

        // Counts are size_t, which has the size of an IntPtr.
        [StructLayout(LayoutKind.Sequential)]
        public struct Node { public IntPtr Name; public int Parent; public LocalTransform Local; public IntPtr Role; public byte Swings; public float Stiffness, Damping; }

        [StructLayout(LayoutKind.Sequential)]
        public struct Morph { public IntPtr Name, Shifts; public float Weight; }

        [StructLayout(LayoutKind.Sequential)]
        public struct Mesh
        {
            public IntPtr Node, VertexCount, Positions, Normals, IndexCount, Indices;
            public IntPtr SkinCount, SkinNodes, InverseBinds, Influences, Joints, Weights, MorphCount, Morphs;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct RigInfo { public IntPtr Name; public byte LeftHanded; public IntPtr NodeCount, Nodes, MeshCount, Meshes; }

        [StructLayout(LayoutKind.Sequential)]
        public struct Slider { public IntPtr Name, Group; public float Min, Max, Neutral; }

        [StructLayout(LayoutKind.Sequential)]
        public struct Lists { public IntPtr SliderCount, Sliders, PresetCount, Presets, WarningCount, Warnings; }

        [StructLayout(LayoutKind.Sequential)]
        public struct Setting { public IntPtr Slider; public float Value; }

        [StructLayout(LayoutKind.Sequential)]
        public struct Geometry { public IntPtr VertexCount, Positions, Normals, SkinCount, InverseBinds; }

        [DllImport(Library, CallingConvention = C)] static extern IntPtr akimbo_error_message();
        [DllImport(Library, CallingConvention = C)] public static extern Status akimbo_rig_new(ref RigInfo info, out IntPtr rig);
        [DllImport(Library, CallingConvention = C)] public static extern Status akimbo_rig_lists(Handle rig, out Lists lists);
        [DllImport(Library, CallingConvention = C)] public static extern Status akimbo_rig_find_node(Handle rig, IntPtr joint, out IntPtr node);
        [DllImport(Library, CallingConvention = C)] public static extern void akimbo_rig_free(IntPtr rig);
        [DllImport(Library, CallingConvention = C)] public static extern Status akimbo_body_new(Handle rig, IntPtr preset, Setting[] settings, IntPtr count, out IntPtr body);
        [DllImport(Library, CallingConvention = C)] public static extern Status akimbo_body_geometry(Handle body, IntPtr mesh, out Geometry geometry);
        [DllImport(Library, CallingConvention = C)] public static extern void akimbo_body_free(IntPtr body);
        [DllImport(Library, CallingConvention = C)] public static extern Status akimbo_corrector_new(Handle body, out IntPtr corrector);
        [DllImport(Library, CallingConvention = C)] public static extern Status akimbo_corrector_set_body(Handle corrector, Handle body);
        [DllImport(Library, CallingConvention = C)] public static extern Status akimbo_corrector_set_correction(Handle corrector, Correction correction);
        [DllImport(Library, CallingConvention = C)] public static extern Status akimbo_corrector_set_floor(Handle corrector, byte hasFloor, float height);
        [DllImport(Library, CallingConvention = C)] public static extern Status akimbo_corrector_set_clean(Handle corrector, byte cleans);
        [DllImport(Library, CallingConvention = C)] public static extern Status akimbo_corrector_set_placement(Handle corrector, float[] matrix);
        [DllImport(Library, CallingConvention = C)] public static extern Status akimbo_corrector_reset(Handle corrector);
        [DllImport(Library, CallingConvention = C)] public static extern Status akimbo_corrector_correct(Handle corrector, ref LocalTransform pose, IntPtr count, float seconds);
        [DllImport(Library, CallingConvention = C)] public static extern Status akimbo_corrector_restore(Handle corrector, ref LocalTransform pose, IntPtr count);
        [DllImport(Library, CallingConvention = C)] public static extern void akimbo_corrector_free(IntPtr corrector);

        public static void Check(Status status)
        {
            if (status != Status.Ok) throw new AkimboException(status, Marshal.PtrToStringUTF8(akimbo_error_message()));
        }

        public static T[] Read<T>(IntPtr first, IntPtr count)
        {
            var items = new T[(int)count];
            for (int i = 0; i < items.Length; i++) items[i] = Marshal.PtrToStructure<T>(first + i * Marshal.SizeOf<T>());
            return items;
        }

        public static float[] Floats(IntPtr first, int count)
        {
            var numbers = new float[first == IntPtr.Zero ? 0 : count];
            if (numbers.Length > 0) Marshal.Copy(first, numbers, 0, count);
            return numbers;
        }
    }

    /// <summary>Owns one of the library's handles, which no call can outlive.</summary>
    internal sealed class Handle : SafeHandle
    {
        readonly Action<IntPtr> free;

        public Handle(IntPtr made, Action<IntPtr> free) : base(IntPtr.Zero, true)
        {
            this.free = free;
            SetHandle(made);
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            free(handle);
            return true;
        }
    }

    /// <summary>Keeps arrays and strings in place for the length of a call.</summary>
    internal sealed class Pins : IDisposable
    {
        readonly List<GCHandle> pins = new List<GCHandle>();

        public IntPtr Of(Array items)
        {
            if (items == null || items.Length == 0) return IntPtr.Zero;
            pins.Add(GCHandle.Alloc(items, GCHandleType.Pinned));
            return pins[pins.Count - 1].AddrOfPinnedObject();
        }

        public IntPtr Of(string text) => text == null ? IntPtr.Zero : Of(Encoding.UTF8.GetBytes(text + "\0"));

        /// <summary>The library cannot see that an array is shorter than its count.</summary>
        public IntPtr Of(Array items, int length, string name)
        {
            int actual = items?.Length ?? 0;
            if (actual != length) throw new AkimboException(Status.BadArgument, $"{name} has {actual} numbers, and needs {length}");
            return Of(items);
        }

        public void Dispose() => pins.ForEach(pin => pin.Free());
    }
}
