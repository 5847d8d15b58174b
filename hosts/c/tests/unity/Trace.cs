// Runs AkimboBody as Unity would, and prints a trace for `akimbo-reference hands`.
using System;
using System.Linq;
using System.Reflection;
using System.Threading;
using Akimbo;
using UnityEngine;

static class Trace
{
    static void Main(string[] arguments)
    {
        var model = new Model(arguments[0]);
        var body = new AkimboBody { transform = model.Root, name = "hero" };
        body.correction = (Correction)Enum.Parse(typeof(Correction), arguments[1], true);
        Action<string> send = message => typeof(AkimboBody).GetMethod(message, BindingFlags.NonPublic | BindingFlags.Instance).Invoke(body, null);
        SkinnedMeshRenderer skin = body.GetComponentsInChildren<SkinnedMeshRenderer>(false).OrderBy(it => it.sharedMesh.vertices.Length).Last();
        Mesh original = skin.sharedMesh;
        send("OnEnable");
        for (int tick = 0; tick < 180;)
        {
            body.weight = tick / 10 / 16f - 0.0625f;
            model.Animate(tick / 60f);
            send("LateUpdate");
            if (body.ShownWeight == null) continue;
            Vector3 l = body.Joint("leftHand").position, r = body.Joint("rightHand").position;
            float[] line = { tick / 60f, Time.deltaTime, body.ShownWeight.Value, -l.x, l.y, l.z, -r.x, r.y, r.z };
            Console.WriteLine("frame " + string.Join(" ", line.Select(it => it.ToString("R", System.Globalization.CultureInfo.InvariantCulture))));
            // Time waits for each new body, so that every machine plays the same frames.
            bool isShown = body.ShownWeight == body.weight;
            Time.deltaTime = isShown ? 1 / 60f : 0;
            if (isShown) tick++;
            else Thread.Sleep(20);
        }
        Require(!skin.sharedMesh.vertices.SequenceEqual(original.vertices), "the mesh is shaped");
        send("OnDisable");
        Require(skin.sharedMesh == original, "the mesh is given back");
        try
        {
            new Rig("short", new[] { new Node() }, new[] { new MeshArrays { Positions = new float[9], Normals = new float[3] } }, false).Dispose();
            Require(false, "a short array is refused");
        }
        catch (AkimboException error)
        {
            Require(error.Message.Contains("Normals"), "the short array is named");
        }
    }

    static void Require(bool holds, string what)
    {
        if (!holds) throw new InvalidOperationException("not so: " + what);
    }
}
