// Makes each call of the emitter once, in a locale with decimal commas and its own minus. driver.py makes the same.

using System.Globalization;
using Hindsight;

static class Driver
{
    static void Main(string[] args)
    {
        var locale = (CultureInfo)new CultureInfo("de-DE").Clone();
        locale.NumberFormat.NegativeSign = "\u2212";
        System.Threading.Thread.CurrentThread.CurrentCulture = locale;

        var world = new[]
        {
            new Entity(ulong.MaxValue, new Vec(1.5f, 2, 1e-7)).Set("radius", 0.5f).Set("rot", new Vec(0, 0, 0, 1))
                .Set("name", "Zo\u00eb \"\\\n\U0001F600").Set("blocks", true).Set("life", null),
        };
        using (var rec = new Recorder(args[0], 59.94, new Fields().Set("units", "m")) { Now = () => 1.25 })
        {
            rec.Tick(7, world);
            rec.Snapshot("alice", 7, world, new Fields().Set("dropped", "stale"));
            rec.Frame("alice", 6.5, new[] { new Entity(1, new Vec(double.NaN, double.NegativeInfinity)).Set("vel", new Vec(0.1, -1234567.5)) });
            rec.Shot("alice", 1, new Vec(0, 0), new Vec(1, 0.30000000000000004), 6.5);
            rec.Verdict("alice", 1, 7, "hit", new Fields().Set("target", -3).Set("rewind_tick", 6.5).Set("rewound", world));
            rec.Mark("look");
            rec.Event("join", new Fields().Set("hp", new[] { 1, 2 }));
        }
    }
}
