// Writes a Hindsight trace. Copy this file into your Unity or Godot project: it needs only
// the base library, and prints the same in every locale.
//
//     var rec = new Recorder("match.jsonl", 60, new Fields().Set("units", "m"));
//     rec.Tick(tick, new[] { new Entity(id, new Vec(p.x, p.y, p.z)).Set("radius", 0.5) });

using System;
using System.Collections;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Text;

namespace Hindsight
{
    /// <summary>Two or three numbers, or the four of a quaternion.</summary>
    public struct Vec
    {
        internal readonly double[] Numbers;

        /// <summary>Takes x and y, and z and w if there are any.</summary>
        public Vec(params double[] numbers) { Numbers = numbers; }
    }

    /// <summary>The optional fields of an event, your own included.</summary>
    public class Fields
    {
        internal readonly StringBuilder Json = new StringBuilder();

        /// <summary>Adds a number, string, bool, enum, Vec, Fields or list of those. Null is left out.</summary>
        public Fields Set(string name, object value)
        {
            if (value == null) return this;
            if (Json.Length > 0) Json.Append(',');
            AppendText(name);
            Json.Append(':');
            Append(value);
            return this;
        }

        void Append(object value)
        {
            if (value == null) Json.Append("null");
            else if (value is bool) Json.Append((bool)value ? "true" : "false");
            // A float is printed as the double that it equals, which keeps its bits and compresses best.
            else if (value is float || value is double) Json.Append(Number(Convert.ToDouble(value, CultureInfo.InvariantCulture)));
            else if (value is Vec) Append(((Vec)value).Numbers);
            else if (value is Fields) Json.Append('{').Append(((Fields)value).Json.ToString()).Append('}');
            else if (value is string || value is char) AppendText(value.ToString());
            else if (value is IEnumerable) AppendList((IEnumerable)value);
            else if (value.GetType().IsPrimitive || value is decimal) Json.Append(Convert.ToString(value, CultureInfo.InvariantCulture));
            else AppendText(Convert.ToString(value, CultureInfo.InvariantCulture));
        }

        static string Number(double x)
        {
            string text = x.ToString("R", CultureInfo.InvariantCulture);
            // On older runtimes "R" does not always read back as the same number.
            return double.IsNaN(x) || double.Parse(text, CultureInfo.InvariantCulture).Equals(x)
                ? text : x.ToString("G17", CultureInfo.InvariantCulture);
        }

        void AppendList(IEnumerable items)
        {
            Json.Append('[');
            string comma = "";
            foreach (object item in items)
            {
                Json.Append(comma);
                Append(item);
                comma = ",";
            }
            Json.Append(']');
        }

        void AppendText(string text)
        {
            Json.Append('"');
            foreach (char c in text)
            {
                if (c < ' ' || c > '~' || c == '"' || c == '\\') Json.Append("\\u").Append(((int)c).ToString("x4", CultureInfo.InvariantCulture));
                else Json.Append(c);
            }
            Json.Append('"');
        }
    }

    /// <summary>One object. Give it a hitbox with "radius", "radius" and "capsule", or "box".</summary>
    public sealed class Entity : Fields
    {
        /// <summary>Takes an integer or a string as the id.</summary>
        public Entity(object id, Vec pos) { Set("id", id).Set("pos", pos); }

        /// <summary>Adds a field.</summary>
        public new Entity Set(string name, object value)
        {
            base.Set(name, value);
            return this;
        }
    }

    /// <summary>One trace. It may be shared between threads. Clients and shots are integers or strings.</summary>
    public sealed class Recorder : IDisposable
    {
        readonly TextWriter output;
        readonly Stopwatch watch = Stopwatch.StartNew();
        long flushedMs;

        /// <summary>Gives the time of an event in seconds. It starts as the time since the trace began.</summary>
        public Func<double> Now { get; set; }

        /// <summary>Starts a new file. It does not overwrite one.</summary>
        public Recorder(string path, double tickRate, Fields session = null)
            : this(new StreamWriter(new FileStream(path, FileMode.CreateNew, FileAccess.Write, FileShare.Read)), tickRate, session) { }

        /// <summary>Starts on a writer, such as Console.Out.</summary>
        public Recorder(TextWriter output, double tickRate, Fields session = null)
        {
            this.output = output;
            Now = () => watch.Elapsed.TotalSeconds;
            Write(new Fields().Set("type", "session").Set("version", 1).Set("tick_rate", tickRate), session, true);
        }

        /// <summary>Call on the server after each step, with the truth.</summary>
        public void Tick(long tick, IEnumerable<Entity> entities, Fields more = null)
        {
            Write(Begin("tick").Set("tick", tick).Set("entities", entities), more, false);
        }

        /// <summary>Call on the client when state arrives. Set "dropped" if it is not used.</summary>
        public void Snapshot(object client, long tick, IEnumerable<Entity> entities, Fields more = null)
        {
            Write(Begin("snapshot").Set("client", client).Set("tick", tick).Set("entities", entities), more, false);
        }

        /// <summary>Call on the client after drawing, with the poses exactly as drawn.</summary>
        public void Frame(object client, double renderTick, IEnumerable<Entity> entities, Fields more = null)
        {
            Write(Begin("frame").Set("client", client).Set("render_tick", renderTick).Set("entities", entities), more, false);
        }

        /// <summary>Call on the client when it fires, with the tick that it claims to the server.</summary>
        public void Shot(object client, object shot, Vec origin, Vec aim, double renderTick, Fields more = null)
        {
            Write(Begin("shot").Set("client", client).Set("shot", shot).Set("origin", origin).Set("aim", aim).Set("render_tick", renderTick), more, true);
        }

        /// <summary>Call on the server with "hit", "miss" or "refused". Set "target", "reason", "rewind_tick" and "rewound".</summary>
        public void Verdict(object client, object shot, long tick, string verdict, Fields more = null)
        {
            Write(Begin("verdict").Set("client", client).Set("shot", shot).Set("tick", tick).Set("verdict", verdict), more, true);
        }

        /// <summary>Marks a moment worth finding again.</summary>
        public void Mark(string text) { Write(Begin("mark").Set("text", text), null, true); }

        /// <summary>Writes an event of your own type.</summary>
        public void Event(string type, Fields fields) { Write(Begin(type), fields, false); }

        /// <summary>Finishes the trace, and closes its writer.</summary>
        public void Dispose()
        {
            lock (watch) output.Dispose();
        }

        Fields Begin(string type) { return new Fields().Set("type", type).Set("t", Now()); }

        void Write(Fields fields, Fields more, bool urgent)
        {
            string line = "{" + fields.Json + (more == null || more.Json.Length == 0 ? "" : "," + more.Json) + "}\n";
            lock (watch)
            {
                output.Write(line);
                if (!urgent && watch.ElapsedMilliseconds - flushedMs < 250) return;
                output.Flush();
                flushedMs = watch.ElapsedMilliseconds;
            }
        }
    }
}
