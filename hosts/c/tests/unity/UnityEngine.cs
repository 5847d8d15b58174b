// Stands in for as much of Unity as AkimboBody uses, since Unity itself cannot be installed for a test.
using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
    }

    public struct Quaternion
    {
        public float x, y, z, w;
        public Quaternion(float x, float y, float z, float w) { this.x = x; this.y = y; this.z = z; this.w = w; }
    }

    /// <summary>Numbered column after column.</summary>
    public struct Matrix4x4
    {
        float[] numbers;
        public float this[int i]
        {
            get { return numbers?[i] ?? 0; }
            set { numbers = (float[])numbers?.Clone() ?? new float[16]; numbers[i] = value; }
        }
    }

    public struct BoneWeight
    {
        public int boneIndex0, boneIndex1, boneIndex2, boneIndex3;
        public float weight0, weight1, weight2, weight3;
    }

    public class Object
    {
        public string name = "";
        public static T Instantiate<T>(T original) where T : Object => (T)original.MemberwiseClone();
        public static void Destroy(Object target) { target.name = "destroyed"; }
    }

    public sealed class Mesh : Object
    {
        public bool isReadable = true;
        public Vector3[] vertices, normals;
        public int[] triangles;
        public BoneWeight[] boneWeights;
        public Matrix4x4[] bindposes;
        public void RecalculateBounds() { }
    }

    public class Component : Object
    {
        public Transform transform;
        public T[] GetComponentsInChildren<T>(bool includeInactive) =>
            transform.components.OfType<T>().Concat(transform.children.SelectMany(child => child.GetComponentsInChildren<T>(includeInactive))).ToArray();
    }

    public sealed class Transform : Component
    {
        public Transform parent;
        public Vector3 localPosition, localScale = new Vector3(1, 1, 1);
        public Quaternion localRotation = new Quaternion(0, 0, 0, 1);
        public readonly List<Transform> children = new List<Transform>();
        public readonly List<Component> components = new List<Component>();

        public Transform() { transform = this; components.Add(this); }

        public Vector3 position => TransformPoint(new Vector3());

        public Matrix4x4 localToWorldMatrix
        {
            get
            {
                Vector3 o = position, x = TransformPoint(new Vector3(1, 0, 0)), y = TransformPoint(new Vector3(0, 1, 0)), z = TransformPoint(new Vector3(0, 0, 1));
                float[] numbers = { x.x - o.x, x.y - o.y, x.z - o.z, 0, y.x - o.x, y.y - o.y, y.z - o.z, 0, z.x - o.x, z.y - o.y, z.z - o.z, 0, o.x, o.y, o.z, 1 };
                var matrix = new Matrix4x4();
                for (int i = 0; i < 16; i++) matrix[i] = numbers[i];
                return matrix;
            }
        }

        Vector3 TransformPoint(Vector3 point)
        {
            Quaternion q = localRotation;
            float x = point.x * localScale.x, y = point.y * localScale.y, z = point.z * localScale.z;
            float a = 2 * (q.y * z - q.z * y), b = 2 * (q.z * x - q.x * z), c = 2 * (q.x * y - q.y * x);
            var above = new Vector3(
                localPosition.x + x + q.w * a + q.y * c - q.z * b,
                localPosition.y + y + q.w * b + q.z * a - q.x * c,
                localPosition.z + z + q.w * c + q.x * b - q.y * a);
            return parent?.TransformPoint(above) ?? above;
        }
    }

    public sealed class SkinnedMeshRenderer : Component
    {
        public bool enabled = true;
        public Mesh sharedMesh;
        public Transform[] bones;
    }

    public class MonoBehaviour : Component { }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class RangeAttribute : Attribute
    {
        public RangeAttribute(float min, float max) { }
    }

    public static class Time { public static float deltaTime = 1f / 60; }

    public static class Debug
    {
        public static void LogWarning(string message, Object context) => Console.Error.WriteLine(message);
        public static void LogError(string message, Object context) { throw new InvalidOperationException(message); }
        public static void LogException(Exception error, Object context) { throw error; }
    }
}
