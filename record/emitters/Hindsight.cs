// Writes a Hindsight trace. Copy this file into your Unity or Godot project: it needs only
// the base library, and prints the same in every locale.
//
//     var rec = new Recorder("match.jsonl", 60, new Fields().Set("units", "m"));
//     rec.Tick(tick, new[] { new Entity(id, new Vec(p.x, p.y, p.z)).Set("radius", 0.5) });
//
// No call throws. An event with a bad value is replaced by a "gap", and a failed write ends
// the trace; each is reported once. Events are not buffered, so a crash loses none.

using System;
using System.Collections;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Reflection;
using System.Text;

namespace Hindsight
{
    /// <summary>Two or three numbers, or the four of a quaternion.</summary>
    public struct Vec
    {
        readonly double x, y, z, w;
        readonly double[] array; // in their place, if it was made from one
        internal readonly int Count;

        /// <summary>A point in a plane.</summary>
        public Vec(double x, double y) : this(x, y, 0, 0) { Count = 2; }

        /// <summary>A point in space.</summary>
        public Vec(double x, double y, double z) : this(x, y, z, 0) { Count = 3; }

        /// <summary>A quaternion, with w last, or a point of a path: its tick, x, y and z.</summary>
        public Vec(double x, double y, double z, double w)
        {
            this.x = x;
            this.y = y;
            this.z = z;
            this.w = w;
            array = null;
            Count = 4;
        }

        /// <summary>Takes x and y, and z and w if there are any.</summary>
        public Vec(params double[] numbers) : this()
        {
            array = numbers == null ? Array.Empty<double>() : (double[])numbers.Clone();
            Count = array.Length;
        }

        /// <summary>Takes an engine's vector or quaternion, by its fields x, y, z and w.</summary>
        public static Vec Of(object vector) { return Values.ToVec(Values.Capture(vector)); }

        internal double this[int i]
        {
            get { return i >= Count ? 0 : array != null ? array[i] : i == 0 ? x : i == 1 ? y : i == 2 ? z : w; }
        }
    }

    /// <summary>The optional fields of an event, your own included.</summary>
    public class Fields
    {
        internal KeyValuePair<string, object>[] Items = new KeyValuePair<string, object>[4];
        internal int Count;

        /// <summary>
        /// Sets a number, string, bool, enum, vector, quaternion, struct, Fields, dictionary or list of those.
        /// It replaces what the name had, so the object can be used again. Null is left out.
        /// </summary>
        public Fields Set(string name, object value) { return Put(name ?? "", Values.Capture(value)); }

        // What Items holds is never changed, so it can be shared.
        internal Fields Clone()
        {
            var clone = (Fields)MemberwiseClone();
            clone.Items = (KeyValuePair<string, object>[])Items.Clone();
            return clone;
        }

        internal Fields Put(string name, object captured)
        {
            int i = 0;
            while (i < Count && Items[i].Key != name) i++;
            if (i == Items.Length) Array.Resize(ref Items, 2 * i);
            if (i == Count) Count++;
            Items[i] = new KeyValuePair<string, object>(name, captured);
            return this;
        }
    }

    /// <summary>
    /// One object, or with "part" one of its hitboxes. Give it "radius", "radius" and "capsule", or "box" (half extents).
    /// </summary>
    public sealed class Entity : Fields
    {
        /// <summary>Takes an integer, a string or a struct of those as the id.</summary>
        public Entity(object id, Vec pos) { Set("id", id).Set("pos", pos); }

        /// <summary>Sets a field.</summary>
        public new Entity Set(string name, object value)
        {
            base.Set(name, value);
            return this;
        }
    }

    /// <summary>One trace. It may be shared between threads. Clients and shots are IDs, like an entity's.</summary>
    public sealed class Recorder : IDisposable
    {
        /// <summary>Is told of each problem. It starts as stderr; in Unity, set it to Debug.LogWarning.</summary>
        public static Action<string> OnError { get; set; } = problem => Console.Error.WriteLine(problem);

        readonly Line line = new Line(); // also the lock
        readonly HashSet<string> reported = new HashSet<string>();
        TextWriter output; // null once the trace has ended
        double time; // of the last event
        readonly StringBuilder frame = new StringBuilder(); // the line of the last frame

        /// <summary>Gives the time of an event in seconds. It starts as the time since the trace began.</summary>
        public Func<double> Now { get; set; }

        /// <summary>The file's name, which has a number in it if the one asked for was taken.</summary>
        public string Path { get; private set; }

        /// <summary>Starts a new file. If match.jsonl exists, the trace goes to match-2.jsonl, and so on.</summary>
        public Recorder(string path, double tickRate, Fields session = null) { Start(() => Create(path), tickRate, session); }

        /// <summary>Starts on a writer, such as Console.Out.</summary>
        public Recorder(TextWriter output, double tickRate, Fields session = null) { Start(() => output, tickRate, session); }

        /// <summary>Call on the server after each step, with the truth.</summary>
        public void Tick(long tick, IEnumerable<Entity> entities, Fields more = null)
        {
            Record("tick", new Fields().Set("tick", tick).Put("entities", entities), more);
        }

        /// <summary>Call on the client when state arrives. Set "dropped" if it is not used.</summary>
        public void Snapshot(object client, long tick, IEnumerable<Entity> entities, Fields more = null)
        {
            Record("snapshot", For(client).Set("tick", tick).Put("entities", entities), more);
        }

        /// <summary>
        /// Call on the client after drawing, with the poses exactly as drawn.
        /// In a rollback game, set "confirmed", the newest tick for which this peer has every input.
        /// </summary>
        public void Frame(object client, double renderTick, IEnumerable<Entity> entities, Fields more = null)
        {
            Record("frame", For(client).Set("render_tick", renderTick).Put("entities", entities), more);
        }

        /// <summary>
        /// For a game whose frames have only the roots of its characters. Call it just before Shot, with their parts
        /// as the last frame drew them. It writes that frame again, with those added.
        /// </summary>
        public void Limbs(IEnumerable<Entity> parts) { Record("limbs", new Fields().Put("entities", parts), null); }

        /// <summary>
        /// Call on the client when it fires, with a point on the ray and the tick that it claims to the server.
        /// Set "shooter", and where they apply "weapon", "wall", "pellet", "leg", "effect" and "projectile".
        /// </summary>
        public void Shot(object client, object shot, Vec origin, Vec aim, double renderTick, Fields more = null)
        {
            Record("shot", For(client).Set("shot", shot).Set("origin", origin).Set("aim", aim).Set("render_tick", renderTick), more);
        }

        /// <summary>Call on the server with "hit", "miss" or "refused". Set "target", "part", "rewind_tick" and "rewound".</summary>
        public void Verdict(object client, object shot, long tick, string verdict, Fields more = null)
        {
            Record("verdict", For(client).Set("shot", shot).Set("tick", tick).Set("verdict", verdict), more);
        }

        /// <summary>Call on the client when a projectile that it predicted ends. Each point is a tick, x, y and z.</summary>
        public void Impact(object client, object shot, string verdict, IEnumerable<Vec> path, Fields more = null)
        {
            Record("impact", For(client).Set("shot", shot).Set("verdict", verdict).Set("path", path), more);
        }

        /// <summary>Call when the "client" first predicts an input, at each "replay" of it, and when the "server" applies it.</summary>
        public void Move(object client, string side, long input, Vec pos, Fields more = null)
        {
            Record("move", For(client).Set("side", side).Set("input", input).Set("pos", pos), more);
        }

        /// <summary>Call on the client when reconciling has moved the player, with the newest input that the server applied.</summary>
        public void Correction(object client, long input, Vec from, Vec to, Fields more = null)
        {
            Record("correction", For(client).Set("input", input).Set("from", from).Set("to", to), more);
        }

        /// <summary>
        /// Call in a rollback game after a peer simulates a tick, for the first time or again. The inputs, by player, and the
        /// state are each a class, a struct, an anonymous object or a dictionary. Every field is read, and keeps every bit.
        /// Give the game's live values, not a copy of what it saves. Set "predicted", "entities" and "hash".
        /// </summary>
        public void Step(object client, long tick, object inputs, object state, Fields more = null)
        {
            if (output == null) return;
            Record("step", For(client).Set("tick", tick).Put("inputs", State.Capture(inputs)).Put("state", State.Capture(state)), more);
        }

        /// <summary>
        /// Call in a rollback game after a peer restores the state that followed a tick, with the live values as they now are.
        /// Set "resync" if the state came from another peer.
        /// </summary>
        public void Load(object client, long tick, object state, Fields more = null)
        {
            if (output == null) return;
            Record("load", For(client).Set("tick", tick).Put("state", State.Capture(state)), more);
        }

        /// <summary>Call before the first shot with the level: its points, and three indices for each triangle.</summary>
        public void Mesh(IEnumerable<Vec> vertices, IEnumerable<int> triangles)
        {
            Record("mesh", new Fields().Set("vertices", Flatten(vertices)).Set("triangles", triangles), null);
        }

        /// <summary>Marks a moment worth finding again.</summary>
        public void Mark(string text) { Record("mark", new Fields().Set("text", text), null); }

        /// <summary>Writes an event of your own type.</summary>
        public void Event(string type, Fields fields) { Record(type ?? "", Shape.OfOwnEvent(type ?? ""), fields, null); }

        /// <summary>Finishes the trace, and closes its writer. Later events are ignored.</summary>
        public void Dispose()
        {
            lock (line)
            {
                try
                {
                    if (output != null) output.Dispose();
                }
                catch (Exception)
                {
                    // Nothing is buffered but what a failed write left, and that has been reported.
                }
                output = null;
            }
        }

        static Fields For(object client) { return new Fields().Set("client", client); }

        static IEnumerable<double> Flatten(IEnumerable<Vec> points)
        {
            foreach (Vec point in points)
            {
                for (int axis = 0; axis < 3; axis++) yield return point[axis];
            }
        }

        StreamWriter Create(string wanted)
        {
            int dot = wanted.Length - System.IO.Path.GetExtension(wanted).Length;
            FileMode mode = System.IO.Path.GetDirectoryName(wanted) == "/dev" ? FileMode.Open : FileMode.CreateNew;
            for (int run = 1; ; run++)
            {
                string path = run == 1 ? wanted : wanted.Insert(dot, "-" + run);
                if (mode == FileMode.CreateNew && File.Exists(path)) continue;
                try
                {
                    var file = new FileStream(path, mode, FileAccess.Write, FileShare.Read, 1);
                    Path = path;
                    return new StreamWriter(file, new UTF8Encoding(false), 1 << 16);
                }
                catch (IOException)
                {
                    // Go on only if another process has just taken the name.
                    if (mode != FileMode.CreateNew || !File.Exists(path)) throw;
                }
            }
        }

        void Start(Func<TextWriter> open, double tickRate, Fields session)
        {
            Stopwatch watch = Stopwatch.StartNew();
            Now = () => watch.Elapsed.TotalSeconds;
            Fields rate = new Fields().Set("tick_rate", tickRate);
            try
            {
                line.Session(rate, null);
                output = open();
            }
            catch (Exception error)
            {
                Report("nothing is recorded: " + error.Message);
                return;
            }
            try
            {
                line.Session(rate, session);
            }
            catch (Exception error)
            {
                Report("the session has only its tick_rate: " + error.Message);
                line.Session(rate, null);
            }
            Write();
        }

        void Record(string type, Fields fields, Fields more) { Record(type, Shape.All[type], fields, more); }

        void Record(string type, Shape shape, Fields fields, Fields more)
        {
            lock (line)
            {
                if (output == null) return;
                if (shape == Shape.All["frame"]) frame.Length = 0;
                string withLimbs = null;
                try
                {
                    time = Line.Seconds(Now());
                    if (shape == Shape.All["session"]) throw new FormatException("a trace has only one");
                    line.Event(type, time, shape, fields, more);
                    if (shape == Shape.All["frame"]) frame.Append(line.Chars, 0, line.Length);
                    if (shape == Shape.All["limbs"]) withLimbs = FrameWith(new string(line.Chars, 0, line.Length));
                }
                catch (Exception error)
                {
                    string reason = type + ": " + error.Message;
                    Report("left out a bad " + reason);
                    line.Event("gap", time, Shape.All["own"], new Fields().Set("end", time).Set("events", 1).Set("reason", reason), null);
                }
                Write(withLimbs);
            }
        }

        // FrameWith returns the line of the last frame, with the entities of another line before its own.
        string FrameWith(string limbs)
        {
            const string start = "\"entities\":[";
            if (frame.Length == 0) throw new FormatException("there is no frame to add them to");
            int from = limbs.IndexOf(start, StringComparison.Ordinal) + start.Length;
            string parts = limbs.Substring(from, limbs.LastIndexOf(']') - from);
            string text = frame.ToString();
            int at = text.IndexOf(start, StringComparison.Ordinal) + start.Length;
            return text.Insert(at, parts != "" && text[at] != ']' ? parts + "," : parts);
        }

        // Write takes some text in place of the line.
        void Write(string text = null)
        {
            try
            {
                if (text == null) output.Write(line.Chars, 0, line.Length);
                else output.Write(text);
                output.Flush();
            }
            catch (Exception error)
            {
                Dispose();
                Report("the trace ends here: " + error.Message);
            }
        }

        void Report(string problem)
        {
            if (reported.Count >= 100 || !reported.Add(problem)) return;
            try
            {
                OnError("hindsight: " + problem);
            }
            catch (Exception)
            {
                // There is nobody left to tell.
            }
        }
    }

    // The rest turns the game's values into the forms that replay reads.

    // Values copies what the game gives into a few plain types: null, bool, string, a number, Vec, Fields and
    // List<object>. An object that says nothing of itself becomes its Type, and a failure becomes its Exception.
    static class Values
    {
        internal const int MaxDepth = 32;
        static readonly ConcurrentDictionary<Type, Layout> layouts = new ConcurrentDictionary<Type, Layout>();

        // Layout is what reflection says of a type.
        sealed class Layout
        {
            internal readonly List<FieldInfo> Axes = new List<FieldInfo>();
            internal readonly FieldInfo[] All;
            internal readonly bool PrintsItself;

            internal Layout(Type type)
            {
                All = type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic);
                foreach (string axis in new[] { "x", "y", "z", "w" })
                {
                    FieldInfo field = Array.Find(All, f => string.Equals(Name(f), axis, StringComparison.OrdinalIgnoreCase));
                    if (field == null || !field.FieldType.IsPrimitive) break;
                    Axes.Add(field);
                }
                if (Axes.Count < 2 || Axes.Count < All.Length) Axes.Clear();
                Type printer = type.GetMethod("ToString", Type.EmptyTypes).DeclaringType;
                PrintsItself = printer != typeof(object) && printer != typeof(ValueType);
            }
        }

        // Name sees through the "<X>k__BackingField" of a property, and the "m_X" of Unity's integer vectors.
        internal static string Name(FieldInfo field)
        {
            string name = field.Name;
            if (name[0] == '<') return name.Substring(1, name.IndexOf('>') - 1);
            return name.StartsWith("m_", StringComparison.Ordinal) ? name.Substring(2) : name;
        }

        internal static object Capture(object value)
        {
            try
            {
                return Copy(value, 0);
            }
            catch (Exception error)
            {
                return error; // the event that holds it will report it
            }
        }

        static object Copy(object value, int depth)
        {
            if (value == null || value is Vec || IsNumber(value) || value is string || value is bool) return value;
            if (value is Fields) return ((Fields)value).Clone();
            if (depth > MaxDepth) throw new FormatException("is nested too deeply, or holds itself");
            if (value is Enum || value is char) return Text(value);
            if (value is IDictionary)
            {
                var fields = new Fields();
                foreach (DictionaryEntry entry in (IDictionary)value) fields.Put(Text(Id(Copy(entry.Key, depth + 1), 0)), Copy(entry.Value, depth + 1));
                return fields;
            }
            if (value is IEnumerable)
            {
                var list = new List<object>();
                foreach (object item in (IEnumerable)value) list.Add(Copy(item, depth + 1));
                return list;
            }

            Layout layout = layouts.GetOrAdd(value.GetType(), type => new Layout(type));
            if (layout.Axes.Count > 0) return new Vec(layout.Axes.ConvertAll(axis => Number(axis.GetValue(value))).ToArray());
            if (layout.PrintsItself) return Text(value);
            if (!(value is ValueType)) return value.GetType();
            var members = new Fields();
            foreach (FieldInfo field in layout.All) members.Put(Name(field), Copy(field.GetValue(value), depth + 1));
            return members;
        }

        // Text swaps the thread's culture, as the ToString of a tuple or a struct takes none.
        internal static string Text(object value)
        {
            if (value is string || value is IFormattable) return Convert.ToString(value, CultureInfo.InvariantCulture);
            CultureInfo culture = CultureInfo.CurrentCulture;
            try
            {
                System.Threading.Thread.CurrentThread.CurrentCulture = CultureInfo.InvariantCulture;
                return Convert.ToString(value, CultureInfo.InvariantCulture);
            }
            finally
            {
                System.Threading.Thread.CurrentThread.CurrentCulture = culture;
            }
        }

        // Id makes one value of a struct or list: its only member, or else all of them, as in "12:3".
        internal static object Id(object value, int depth)
        {
            if (value is string || value is bool || IsNumber(value)) return value;
            var parts = new List<object>();
            if (value is Vec)
            {
                for (int i = 0; i < ((Vec)value).Count; i++) parts.Add(((Vec)value)[i]);
            }
            else if (value is Fields)
            {
                for (int i = 0; i < ((Fields)value).Count; i++) parts.Add(((Fields)value).Items[i].Value ?? "");
            }
            else if (value is List<object>) parts = (List<object>)value;
            if (parts.Count == 0 || depth > MaxDepth) throw new FormatException("must be a whole number, text, or a struct of those");
            return parts.Count == 1 ? Id(parts[0], depth + 1) : Join(parts, depth + 1);
        }

        static string Join(List<object> parts, int depth) { return string.Join(":", parts.ConvertAll(part => Text(Id(part, depth)))); }

        internal static bool IsNumber(object value)
        {
            return value is double || value is float || value is int || value is long || value is uint || value is ulong
                || value is short || value is ushort || value is byte || value is sbyte || value is decimal;
        }

        internal static double Number(object value)
        {
            if (!IsNumber(value)) throw new FormatException("must be a number");
            return Convert.ToDouble(value, CultureInfo.InvariantCulture);
        }

        // ToVec returns a Vec of no numbers for what is no vector.
        internal static Vec ToVec(object value)
        {
            if (value is Vec) return (Vec)value;
            var list = value as List<object>;
            var fields = value as Fields;
            if (fields != null)
            {
                list = new List<object>();
                foreach (string axis in new[] { "x", "y", "z", "w" })
                {
                    int i = Array.FindIndex(fields.Items, item => string.Equals(item.Key, axis, StringComparison.OrdinalIgnoreCase));
                    if (i < 0) break;
                    list.Add(fields.Items[i].Value);
                }
            }
            return list != null && list.TrueForAll(IsNumber) ? new Vec(list.ConvertAll(Number).ToArray()) : new Vec();
        }
    }

    // State copies the values of a rollback game into the same plain types, with DBNull for a null that is written.
    // Unlike Values, it reads the fields of every object and never calls ToString, which may round.
    static class State
    {
        static readonly ConcurrentDictionary<Type, FieldInfo[]> layouts = new ConcurrentDictionary<Type, FieldInfo[]>();

        internal static object Capture(object value)
        {
            try
            {
                return value == null ? null : Copy(value, 0);
            }
            catch (Exception error)
            {
                return error; // the event that holds it will report it
            }
        }

        static object Copy(object value, int depth)
        {
            // A delegate or a pointer is an address, which differs between peers.
            if (value == null || value is Delegate || value is IntPtr || value is UIntPtr || value is Pointer) return DBNull.Value;
            if (value is Vec || Values.IsNumber(value) || value is string || value is bool) return value;
            if (value is Enum || value is char || value is Guid || value is Type) return Values.Text(value);
            if (value is Fields) throw new FormatException("cannot hold Fields, which may have rounded a value: use an anonymous object");
            if (depth >= Values.MaxDepth) throw new FormatException("is nested too deeply, or holds itself");
            if (value is IEnumerable && !(value is IDictionary)) return CopyList((IEnumerable)value, depth);

            var members = new Fields();
            if (value is IDictionary)
            {
                foreach (DictionaryEntry entry in (IDictionary)value) members.Put(Key(Copy(entry.Key, depth + 1)), Copy(entry.Value, depth + 1));
                return members;
            }
            foreach (FieldInfo field in layouts.GetOrAdd(value.GetType(), FieldsOf))
            {
                members.Put(Values.Name(field), Copy(field.GetValue(value), depth + 1));
            }
            return members;
        }

        static List<object> CopyList(IEnumerable items, int depth)
        {
            var list = new List<object>();
            foreach (object item in items) list.Add(Copy(item, depth + 1));
            // Two peers may have filled equal sets in different orders.
            Type type = items.GetType();
            if (type.IsGenericType && type.GetGenericTypeDefinition() == typeof(HashSet<>))
            {
                list.Sort((a, b) => string.CompareOrdinal(Key(a), Key(b)));
            }
            return list;
        }

        // Key returns a copied value as text, such as "12:3" for a struct of two numbers.
        static string Key(object value)
        {
            if (value is List<object>) return string.Join(":", ((List<object>)value).ConvertAll(Key));
            var fields = value as Fields;
            if (fields == null) return Values.Text(value is Vec ? Values.Id(value, 0) : value);
            var parts = new List<object>();
            for (int i = 0; i < fields.Count; i++) parts.Add(fields.Items[i].Value);
            return Key(parts);
        }

        // FieldsOf includes the private fields of base classes, which GetFields leaves out.
        static FieldInfo[] FieldsOf(Type type)
        {
            const BindingFlags own = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
            var all = new List<FieldInfo>();
            for (; type != null; type = type.BaseType) all.InsertRange(0, type.GetFields(own));
            return all.ToArray();
        }
    }

    enum Form { Any, Object, Taken, Id, Number, Whole, Seconds, Rate, Flag, Text, Outcome, Vector, Rotation, Corners, Entities, Hits, Ids }

    // Shape is what replay knows of one kind of object: the form of each field, and which are required (*).
    sealed class Shape
    {
        const string Event = "type:Taken t:Seconds ";
        const string ForClient = Event + "client*:Id ";

        internal static readonly Dictionary<string, Shape> All = new Dictionary<string, Shape>
        {
            { "entity", new Shape("id*:Id pos*:Vector vel:Vector rot:Rotation radius:Number capsule:Vector box:Vector life:Whole "
                + "tick:Number blocks:Flag ignored:Flag predicted:Flag part:Any kind:Any name:Any scale:Any") },
            { "session", new Shape("type:Taken version:Taken tick_rate*:Rate interp_ticks:Number max_rewind_ticks:Number range:Number "
                + "bounds:Corners scenery:Entities match:Id game:Any units:Any side:Any build:Any rules:Any clip:Any") },
            { "tick", new Shape(Event + "tick*:Whole entities*:Entities") },
            { "snapshot", new Shape(ForClient + "tick*:Whole entities*:Entities dropped:Text partial:Flag") },
            { "frame", new Shape(ForClient + "render_tick*:Number entities*:Entities") },
            { "limbs", new Shape("entities*:Entities") },
            { "shot", new Shape(ForClient + "shot*:Id origin*:Vector aim*:Vector render_tick*:Number shooter:Id range:Number") },
            { "verdict", new Shape(ForClient + "shot*:Id tick*:Whole verdict*:Outcome reason:Any target:Id hits:Hits rewind_tick:Number "
                + "rewound:Entities received:Seconds origin:Vector aim:Vector render_tick:Number") },
            { "impact", new Shape(ForClient + "shot*:Id verdict*:Outcome path*:Any target:Id hits:Hits") },
            { "hit", new Shape("target:Id") },
            { "move", new Shape(ForClient + "side*:Text input*:Whole pos*:Vector tied:Ids") },
            { "correction", new Shape(ForClient + "input*:Whole from*:Vector to*:Vector") },
            { "step", new Shape(ForClient + "tick*:Whole inputs*:Object state*:Object predicted:Ids entities:Entities hash:Id") },
            { "load", new Shape(ForClient + "tick*:Whole state*:Object resync:Flag") },
            { "mesh", new Shape(Event + "vertices*:Any triangles*:Any") },
            { "mark", new Shape(Event + "text*:Text") },
            { "own", new Shape(Event + "client:Id") },
        };

        internal readonly List<string> Names = new List<string>();
        internal readonly List<Form> Forms = new List<Form>();
        internal readonly int Required; // a bit for each index
        readonly Dictionary<string, int> indices = new Dictionary<string, int>(StringComparer.OrdinalIgnoreCase);

        Shape(string fields)
        {
            foreach (string field in fields.Split(' '))
            {
                string[] halves = field.Split(':');
                string name = halves[0].TrimEnd('*');
                if (name != halves[0]) Required |= 1 << Names.Count;
                // replay takes renderTick and Render-Tick for render_tick, so they must have its form.
                foreach (string separator in new[] { "_", "", "-", " " }) indices[name.Replace("_", separator)] = Names.Count;
                Names.Add(name);
                Forms.Add((Form)Enum.Parse(typeof(Form), halves[1]));
            }
        }

        internal static Shape OfOwnEvent(string type)
        {
            string[] core = { "session", "tick", "snapshot", "frame", "shot", "verdict", "mark" };
            string name = type.Trim().ToLowerInvariant();
            return All[Array.IndexOf(core, name) >= 0 ? name : "own"];
        }

        // Find returns the index of a field, or -1 for one of the game's own.
        internal int Find(string name)
        {
            int index;
            return indices.TryGetValue(name, out index) ? index : -1;
        }
    }

    // Line prints one event as ASCII into a buffer that is used again. It throws for a bad value.
    sealed class Line
    {
        internal char[] Chars = new char[4096];
        internal int Length;

        internal static double Seconds(double t)
        {
            Require(Math.Abs(t) < 9.2e9, "the time must be in seconds, below 9.2e9");
            return t;
        }

        internal void Session(Fields fields, Fields more)
        {
            Length = 0;
            Put("{\"type\":\"session\",\"version\":1");
            Members(Shape.All["session"], fields, more, 0);
            Put("}\n");
        }

        internal void Event(string type, double t, Shape shape, Fields fields, Fields more)
        {
            Length = 0;
            Put("{\"type\":");
            Text(type);
            if ((Members(shape, fields, more, 0) & 1 << shape.Find("t")) == 0)
            {
                Key("t");
                Number(t);
            }
            Put("}\n");
        }

        static void Require(bool ok, string problem)
        {
            if (!ok) throw new FormatException(problem);
        }

        // Members returns a bit for each known field that it wrote. Of two spellings of a name, the first wins.
        int Members(Shape shape, Fields fields, Fields more, int depth)
        {
            int written = Members(shape, fields, 0, depth);
            written = Members(shape, more, written, depth);
            int missing = shape.Required & ~written;
            for (int i = 0; missing != 0; i++)
            {
                if ((missing & 1 << i) != 0) throw new FormatException(shape.Names[i] + ": is missing");
            }
            return written;
        }

        int Members(Shape shape, Fields fields, int written, int depth)
        {
            for (int i = 0; fields != null && i < fields.Count; i++)
            {
                string name = fields.Items[i].Key;
                object value = fields.Items[i].Value;
                int index = shape == null ? -1 : shape.Find(name);
                Form form = index < 0 ? Form.Any : shape.Forms[index];
                if (value == null || false.Equals(value) && form != Form.Flag && form != Form.Any) continue;
                if (index >= 0)
                {
                    if ((written & 1 << index) != 0) continue;
                    written |= 1 << index;
                }
                try
                {
                    Key(name);
                    Field(form, value, depth + 1);
                }
                catch (FormatException error)
                {
                    if (shape == null) throw;
                    throw new FormatException(name + ": " + error.Message);
                }
            }
            return written;
        }

        void Field(Form form, object value, int depth)
        {
            if (value is Exception) throw new FormatException(((Exception)value).Message);
            switch (form)
            {
                case Form.Taken:
                    throw new FormatException("is the format's own field, so give yours another name");
                case Form.Id:
                    value = Values.Id(value, 0);
                    Require(value is string || value is long || value is ulong || IsWhole(value), "must be a whole number or text");
                    break;
                case Form.Object:
                    Require(value is Fields, "must be an object, with a name for each value");
                    break;
                case Form.Number:
                    Require(Values.IsNumber(value), "must be a number");
                    break;
                case Form.Whole:
                    Require(value is long || IsWhole(value), "must be a whole number");
                    break;
                case Form.Seconds:
                    Seconds(Values.Number(value));
                    break;
                case Form.Rate:
                    Require(Values.Number(value) > 0 && !double.IsInfinity(Values.Number(value)), "must be above 0");
                    break;
                case Form.Flag:
                    Require(value is bool, "must be true or false");
                    break;
                case Form.Text:
                    value = Values.Text(value);
                    break;
                case Form.Outcome:
                    value = Values.Text(value).Trim().ToLowerInvariant();
                    Require("hit".Equals(value) || "miss".Equals(value) || "refused".Equals(value), "must be hit, miss or refused");
                    break;
                case Form.Vector:
                    Vec vector = Values.ToVec(value);
                    Require(vector.Count == 2 || vector.Count == 3, "must be two or three numbers");
                    Numbers(vector);
                    return;
                case Form.Rotation:
                    if (Values.IsNumber(value)) break;
                    Require(Values.ToVec(value).Count == 4, "must be radians, or a quaternion x, y, z, w");
                    Numbers(Values.ToVec(value));
                    return;
                case Form.Corners:
                    Require(value is List<object> && ((List<object>)value).Count == 2, "must be two corners");
                    List((List<object>)value, Form.Vector, depth);
                    return;
                case Form.Entities:
                    Objects(Shape.All["entity"], value, depth);
                    return;
                case Form.Hits:
                    if (!(value is List<object>) || !((List<object>)value).TrueForAll(hit => hit is Fields)) break;
                    Objects(Shape.All["hit"], value, depth);
                    return;
                case Form.Ids:
                    if (value is List<object>) value = ((List<object>)value).ConvertAll(item => item is Fields ? Values.Id(item, 0) : item);
                    break;
            }
            Any(value, depth);
        }

        static bool IsWhole(object value)
        {
            if (!Values.IsNumber(value)) return false;
            double x = Values.Number(value);
            return Math.Abs(x) < 9e18 && x == Math.Floor(x) && !(value is decimal && (decimal)value % 1 != 0);
        }

        void Objects(Shape shape, object list, int depth)
        {
            Require(list is IEnumerable, "must be a list");
            int count = 0;
            Put('[');
            foreach (object item in (IEnumerable)list)
            {
                count++;
                Require(item is Fields, "must be a list of Entity");
                Require(count <= 16384, "must be at most 16384");
                Comma();
                Put('{');
                Members(shape, (Fields)item, null, depth + 1);
                Put('}');
            }
            Put(']');
        }

        void Any(object value, int depth)
        {
            Require(depth <= Values.MaxDepth, "is nested too deeply, or holds itself");
            if (value == null || value is DBNull) Put("null");
            else if (value is string) Text((string)value);
            else if (value is bool) Put((bool)value ? "true" : "false");
            else if (value is ulong) Digits((ulong)value);
            else if (value is long) Integer((long)value);
            else if (value is decimal) Put(Values.Text(value));
            // A float is printed as the double that it equals, which keeps its bits and compresses best.
            else if (Values.IsNumber(value)) Number(Values.Number(value));
            else if (value is Vec) Numbers((Vec)value);
            else if (value is List<object>) List((List<object>)value, Form.Any, depth);
            else if (value is Fields)
            {
                Put('{');
                Members(null, (Fields)value, 0, depth);
                Put('}');
            }
            else Text(value.ToString());
        }

        void List(List<object> items, Form form, int depth)
        {
            Put('[');
            foreach (object item in items)
            {
                Comma();
                Field(form, item, depth + 1);
            }
            Put(']');
        }

        void Numbers(Vec vec)
        {
            Put('[');
            for (int i = 0; i < vec.Count; i++)
            {
                Comma();
                Number(vec[i]);
            }
            Put(']');
        }

        // Number prints digits that read back as exactly x. For everyday sizes it makes no string.
        void Number(double x)
        {
            double size = Math.Abs(x);
            if (size != 0 && !(size >= 1.0 / 128 && size < 1e15))
            {
                Put(x.ToString("G17", CultureInfo.InvariantCulture));
                return;
            }
            if (BitConverter.DoubleToInt64Bits(x) < 0) Put('-');
            long whole = (long)size;
            Digits((ulong)whole);

            // At these sizes the fraction is a whole number of 2^-60ths, and so is the slack, which is half of
            // the way to the next double. Digits are printed until what remains is within the slack.
            const ulong one = 1UL << 60;
            ulong rest = (ulong)(long)((size - whole) * one);
            if (rest == 0) return;
            int exponent = (int)(BitConverter.DoubleToInt64Bits(size) >> 52) - 1023;
            ulong slack = 1UL << (exponent + 7);
            Put('.');
            for (bool last = false; !last;)
            {
                ulong digit = rest * 10 / one;
                rest = rest * 10 % one;
                slack *= 10;
                last = rest < slack || one - rest < slack;
                Put((char)('0' + digit + (last && rest > one / 2 ? 1UL : 0UL)));
            }
        }

        void Integer(long n)
        {
            if (n < 0) Put('-');
            Digits(n < 0 ? (ulong)-(n + 1) + 1 : (ulong)n);
        }

        void Digits(ulong n)
        {
            if (n >= 10) Digits(n / 10);
            Put((char)('0' + n % 10));
        }

        void Key(string name)
        {
            Comma();
            Text(name);
            Put(':');
        }

        void Text(string text)
        {
            Put('"');
            foreach (char c in text)
            {
                if (c < ' ' || c > '~' || c == '"' || c == '\\') Put("\\u" + ((int)c).ToString("x4", CultureInfo.InvariantCulture));
                else Put(c);
            }
            Put('"');
        }

        void Comma()
        {
            if (Chars[Length - 1] != '{' && Chars[Length - 1] != '[') Put(',');
        }

        void Put(string text)
        {
            foreach (char c in text) Put(c);
        }

        void Put(char c)
        {
            if (Length == Chars.Length)
            {
                Require(Length < 16 << 20, "it is longer than 16 MiB");
                Array.Resize(ref Chars, 2 * Length);
            }
            Chars[Length++] = c;
        }
    }
}
