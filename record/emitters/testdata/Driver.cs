// usage: Driver SCENE PATH. Every language's driver plays the same scenes, which drivers_test.go describes.
// It runs in a locale with decimal commas and its own minus.

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using Hindsight;

static class Driver
{
    const string Me = "alice";
    static readonly Vec Eye = new Vec(0, 1, 0);
    static Recorder rec;

    static double EnemyX(int tick) { return tick / 16.0 - 2; }

    static Vec Player(bool pushed) { return new Vec(pushed ? 0.5 : 0, 1, 0); }

    static Entity[] World(int tick)
    {
        double x = EnemyX(tick);
        return new[]
        {
            new Entity(1, Player(tick >= 72)).Set("radius", 0.5),
            new Entity(7, new Vec(x, 0, 8)).Set("life", 1),
            new Entity(7, new Vec(x, 1.75, 8)).Set("part", "head").Set("radius", 0.25),
            new Entity(7, new Vec(x, 1, 8)).Set("part", "torso").Set("radius", 0.25).Set("capsule", new Vec(0, 0.25, 0)),
            new Entity("crate", new Vec(-6, 0.5, 8)).Set("box", new[] { 0.5f, 0.5f, 0.5f }).Set("rot", new Vec(0.5, 0.5, 0.5, 0.5)).Set("blocks", true),
        };
    }

    static void Ray(int tick, int fired, int shot, int? pellet, string weapon, double height, double wall, string part, bool rewinds)
    {
        if (tick == fired)
        {
            rec.Shot(Me, shot, Eye, new Vec(EnemyX(tick - 6), height, 8), tick - 6,
                new Fields().Set("shooter", 1).Set("weapon", weapon).Set("pellet", pellet).Set("wall", wall));
        }
        if (tick != fired + 2) return;
        int tested = rewinds ? fired - 6 : tick;
        rec.Verdict(Me, shot, tick, part != null ? "hit" : "miss", new Fields().Set("pellet", pellet).Set("target", part != null ? (int?)7 : null)
            .Set("part", part).Set("rewind_tick", tested).Set("rewound", World(tested)));
    }

    static Fields Damage(int amount) { return new Fields().Set("effect", new Fields().Set("damage", amount)); }

    static void Laser(int tick)
    {
        Fields leg = Damage(tick == 64 ? 30 : 20).Set("leg", 1).Set("range", 6);
        if (tick == 64) rec.Shot(Me, 6, new Vec(4, 1, 8), new Vec(0, 1, 8), 58, leg.Set("shooter", 1).Set("weapon", "laser"));
        if (tick == 66) rec.Verdict(Me, 6, tick, "hit", leg.Set("target", 7).Set("part", "torso").Set("rewind_tick", 58).Set("rewound", World(58)));
    }

    static void Step(int tick)
    {
        rec.Now = () => tick / 64.0;
        rec.Tick(tick, World(tick));
        if (tick < 6) return;
        rec.Snapshot(Me, tick - 2, World(tick - 2));
        rec.Frame(Me, tick - 6, World(tick - 6), new Fields().Set("camera", new Fields().Set("pos", Eye).Set("aim", new Vec(0, 1, 8)).Set("fov", 60)));
        if (tick == 74) rec.Correction(Me, 70, Player(false), Player(true));
        Fields move = new Fields().Set("controls", new Dictionary<string, int> { { "forward", 0 } });
        rec.Move(Me, "client", tick, Player(tick >= 74), move);
        if (tick >= 8) rec.Move(Me, "server", tick - 2, Player(tick >= 72), move.Set("outside", tick == 72 ? "knockback" : null));

        if (tick == 78)
        {
            rec.Move(Me, "replay", 77, Player(true), new Fields().Set("tied", new object[] { new NetId { Value = 7 }, "crate" }));
            rec.Move("bob", "server", 1, Eye, new Fields().Set("received", 1.125));
        }
        Laser(tick);
        Ray(tick, 16, 1, null, "rifle", 1.75, 12, "head", true);
        Ray(tick, 24, 2, 0, "shotgun", 1, 12, "torso", true);
        Ray(tick, 24, 2, 1, "shotgun", 3, 12, null, true);
        Ray(tick, 32, 3, null, "rifle", 1.75, 12, null, false);
        Ray(tick, 40, 4, null, "rifle", 1.75, 4, null, true);

        Vec[] path = { new Vec(42, 0, 1, 0), new Vec(50, EnemyX(50), 1, 7.875) };
        Fields rocket = new Fields().Set("shooter", 1).Set("weapon", "rocket").Set("radius", 0.125).Set("projectile", true);
        Fields end = Damage(30).Set("target", 7).Set("blast", 1);
        if (tick == 48) rec.Shot(Me, 5, Eye, new Vec(EnemyX(50), 1, 7.875), 42, rocket);
        if (tick == 56) rec.Impact(Me, 5, "hit", path, end);
        end.Set("hits", new[] { new Fields().Set("target", 7) }).Set("path", path).Set("rewind_tick", 50).Set("rewound", World(50));
        if (tick == 58) rec.Verdict(Me, 5, tick, "hit", end);
    }

    static void Match()
    {
        rec.Mesh(new[] { new Vec(-16, 0, 12), new Vec(16, 0, 12), new Vec(0, 16, 12) }, new[] { 0, 1, 2 });
        for (int tick = 0; tick <= 80; tick++) Step(tick);
        rec.Mark("Zo\u00eb \"\\\n\u0001\U0001F600");
        rec.Event("weather", new Fields().Set("rain", 0.5));
        rec.Dispose();
        rec.Mark("too late");
    }

    static void Mistakes()
    {
        for (int i = 0; i < 3; i++)
        {
            rec.Tick(1, new[] { new Entity(1, new Vec(1, 2, 3, 4)) });
            rec.Tick(1, new[] { new Entity(1, Eye).Set("rot", new Vec(0, 90, 0)) });
            rec.Tick(1, Enumerable.Repeat(new Entity(1, Eye), 16385));
            rec.Shot(null, 1, Eye, Eye, 0);
            rec.Verdict(Me, 1, 1, "grazed");
            rec.Event(" Session", new Fields().Set("tick_rate", 30));
            rec.Event("Shot", new Fields().Set("power", 1));
            rec.Event("weather", new Fields().Set("Type", "rain"));
        }
        rec.Mark(new string('x', 16 << 20));
        rec.Now = () => double.NaN;
        rec.Mark("never");
        rec.Now = () => 0;
        rec.Mark("fine");
    }

    // These have the fields of Unity's types, and like them print themselves as text.
    struct Vector3
    {
        public float x, y, z;
        public override string ToString() { return "(" + x + ", " + y + ", " + z + ")"; }
    }

    struct Quaternion
    {
        public float w, x, y, z;
        public override string ToString() { return "(" + x + ", " + y + ", " + z + ", " + w + ")"; }
    }

    struct NetId { public int Value { get; set; } }

    struct Handle { public int Index, Version; }

    // Values that only C# has.
    static void Values()
    {
        var up = new Vector3 { x = 0, y = 1.5f, z = 0 };
        rec.Tick(1, new[] { new Entity(1, Vec.Of(up)).Set("vel", up).Set("rot", new Quaternion { w = 1, x = 0, y = 0, z = 0 }) });
        rec.Tick(2, new[] { new Entity(1, Eye).Set("rot", System.Numerics.Quaternion.Identity).Set("box", System.Numerics.Vector3.One) });
        rec.Tick(3, new[] { new Entity(1, Eye).Set("radius", 1).Set("radius", 2).Set("pos", up).Set("Radius", 3) }, new Fields().Set("tick", 9));
        rec.Tick(4, new[] { new Entity(new NetId { Value = 5 }, Eye), new Entity(new Handle { Index = -1, Version = 2 }, Eye) });
        rec.Verdict(Tuple.Create(-1, 0.5), Guid.Empty, 5, "Hit", new Fields().Set("hits", new[] { new Fields().Set("target", new NetId { Value = 5 }) }));
        rec.Event("own", new Fields().Set("damage", new Dictionary<double, float> { { -0.5, -1.5f } }).Set("day", DayOfWeek.Friday).Set("price", -1.5m));
        var loop = new List<object>();
        loop.Add(loop);
        rec.Event("own", new Fields().Set("loop", loop));
        rec.Tick(1, new[] { new Entity(new object(), Eye) });
        rec.Tick(1, new[] { 0 }.Select(zero => World(1)[1 / zero]));
        rec.Tick(1, new Entity[1]);
        rec.Tick(1, null);
    }

    static void Rollback()
    {
        var ships = new object[] { new { pos = new Vec(0.5, -2), alive = false, target = (string)null }, new { name = "Zo\u00eb" } };
        var state = new { seed = 9007199254740993, ships, shots = new List<int>(), odd = new[] { double.NaN, double.NegativeInfinity } };
        var inputs = new Dictionary<string, object> { { "alice", new { fire = true } }, { "bob", 3 } };
        rec.Load(Me, -1, state, new Fields().Set("resync", true));
        rec.Step(Me, 0, inputs, state, new Fields().Set("predicted", new[] { "bob" }).Set("entities", World(0).Take(1)).Set("hash", 4000000000));
        rec.Load(Me, -1, state);
        rec.Step(Me, 0, inputs, state);
        rec.Frame(Me, 0, Array.Empty<Entity>(), new Fields().Set("confirmed", -1));
        var loop = new Dictionary<string, object>();
        loop["left"] = loop["right"] = loop;
        foreach (object bad in new object[] { null, new[] { 1 }, loop }) rec.Step(Me, 1, inputs, bad);
    }

    class Body
    {
        readonly int mass = 3;
        public override string ToString() { return "a body of " + mass; }
    }

    sealed class Ship : Body
    {
        public Vector3 Pos = new Vector3 { x = 0.1f, y = 0, z = 0 };
        public HashSet<string> Tags = new HashSet<string> { "b", "a" };
        public Action OnHit = Rollback;
        public DayOfWeek Day { get; set; }
    }

    static void OwnState()
    {
        rec.Step(Me, 0, new Dictionary<Handle, byte> { { new Handle { Index = 1, Version = 2 }, 7 } }, new Ship());
    }

    static void Numbers(Action<double> write)
    {
        var input = new MemoryStream();
        Console.OpenStandardInput().CopyTo(input);
        byte[] bytes = input.ToArray();
        for (int i = 0; i < bytes.Length; i += 8) write(BitConverter.ToDouble(bytes, i));
    }

    // Measure returns the microseconds of CPU time, and the bytes allocated, for each call.
    static double[] Measure(int count, Action<int> write)
    {
        write(0);
        TimeSpan start = Process.GetCurrentProcess().TotalProcessorTime;
        long allocated = GC.GetAllocatedBytesForCurrentThread();
        for (int tick = 0; tick < count; tick++) write(tick);
        allocated = GC.GetAllocatedBytesForCurrentThread() - allocated;
        return new[] { (Process.GetCurrentProcess().TotalProcessorTime - start).TotalMilliseconds * 1000 / count, allocated / count };
    }

    static void Bench(string path, int count)
    {
        double[][] at = Enumerable.Range(1, 16).Select(i => new[] { i * 1.1 / 3, i / 7.0, i * -2.3 / 9 }).ToArray();
        var bodies = new Entity[16];
        double[] emitter = Measure(count, tick =>
        {
            for (int i = 0; i < 16; i++)
            {
                var pos = new Vec(at[i][0], at[i][1], at[i][2]);
                bodies[i] = new Entity(i, pos).Set("radius", 0.4).Set("vel", pos);
            }
            rec.Tick(tick, bodies);
        });
        double[] writing = Measure(count, tick => rec.Tick(tick, bodies));
        double[] usual = { 0, 0 };
#if BENCH
        using (var output = new StreamWriter(path + ".usual"))
        {
            usual = Measure(count, tick => output.WriteLine(Newtonsoft.Json.JsonConvert.SerializeObject(
                new { type = "tick", t = 0, tick, entities = at.Select((pos, id) => new { id, pos, radius = 0.4, vel = pos }) })));
        }
#endif
        Console.WriteLine(string.Format(CultureInfo.InvariantCulture, "result {0} {1} {2} {3} {4}", emitter[0], usual[0], emitter[1], usual[1], writing[1]));
    }

    static void Main(string[] args)
    {
        var locale = (CultureInfo)new CultureInfo("de-DE").Clone();
        locale.NumberFormat.NegativeSign = "\u2212";
        System.Threading.Thread.CurrentThread.CurrentCulture = locale;

        Fields session = new Fields().Set("units", "m").Set("up", "y").Set("handed", "right").Set("by_design", new[] { "ray/offset", "clamped" });
        // Console.Out hides a closed pipe, so this opens stdout as a file.
        rec = new Recorder(args[1] == "-" ? "/dev/stdout" : args[1], 64, session);
        rec.Now = () => 0;
        if (args[0] == "match") Match();
        if (args[0] == "mistakes") Mistakes();
        if (args[0] == "values") Values();
        if (args[0] == "numbers") Numbers(x => rec.Event("number", new Fields().Set("x", x)));
        if (args[0] == "bits") Numbers(x => rec.Step(Me, 0, new { x }, new { x = new[] { x } }));
        if (args[0] == "rollback") Rollback();
        if (args[0] == "state") OwnState();
        if (args[0] == "bench") Bench(args[1], int.Parse(args[2], CultureInfo.InvariantCulture));
        for (int tick = 0; args[0] == "flood" && tick < 500; tick++) rec.Tick(tick, World(tick));
        if (args[0] == "lean")
        {
            Entity[] rows = World(1);
            var camera = new Fields().Set("pos", new Vec(0, 1, 0)).Set("aim", new Vec(0, 1, 8)).Set("fov", 60);
            rec.Limbs(new[] { rows[2] });
            rec.Frame("alice", 1, new[] { rows[0], rows[1] }, new Fields().Set("camera", camera));
            rec.Tick(2, Array.Empty<Entity>());
            rec.Limbs(new[] { rows[2], rows[3] });
            rec.Limbs(Array.Empty<Entity>());
            rec.Frame("alice", 2, Array.Empty<Entity>());
            rec.Limbs(new[] { rows[2] });
        }
        if (args[0] == "crash")
        {
            rec.Tick(1, World(1));
            Process.GetCurrentProcess().Kill();
        }
        Console.Error.WriteLine("the game went on");
    }
}
