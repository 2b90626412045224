# Writes a Hindsight trace. Copy this file into your project: it is written for Godot 3.2 and later, and for Godot 4.
#
#     const Hindsight = preload("res://hindsight.gd")
#     var rec = Hindsight.new("user://match.jsonl", 60, {"units": "m", "up": "y", "handed": "right"})
#     rec.tick(tick, [{"id": 7, "pos": body.global_transform.origin, "radius": 0.5}])
#
# An entity is a dictionary, which hitbox() can make from a collision shape. The last argument of a
# call holds its other fields, your own included; null is left out. Call from one thread at a time.
#
# No call stops the game. An event with a bad value is replaced by a "gap", and a failed write ends
# the trace; each is reported once. A call only copies its values, and a thread prints and writes
# them. That is never more than half a second behind, which is the most that a crash can lose.
#
# The game's values have no type hints here on purpose, as a wrong one would be a script error.

# Neither version of Godot compiles a script that names the other's classes, so these are compiled as the game runs.
# A write returns whether the file has grown by all of the line. Godot 3.2 has no flush, but get_len causes one.
const _GODOT_3 = """
var quaternion = TYPE_QUAT
var members = {TYPE_QUAT: "x y z w", TYPE_TRANSFORM: "basis origin"}
var file = File.new()
func exists(path): return file.file_exists(path)
func open(path): return file.open(path, File.WRITE)
func close(): file.close()
func microseconds(): return OS.get_ticks_usec()
func rotation(basis): return basis.get_rotation_quat()
func encode(line): return line.to_utf8()
func has_threads(): return OS.can_use_threads()
func start(thread, printer): return thread.start(printer, "run", null)
func write(bytes):
	var end = file.get_position() + bytes.size()
	file.store_buffer(bytes)
	if file.has_method("flush"): file.call("flush")
	return file.get_len() == end
"""
const _GODOT_4 = """
var quaternion = TYPE_QUATERNION
var members = {TYPE_QUATERNION: "x y z w", TYPE_TRANSFORM3D: "basis origin", TYPE_VECTOR4: "x y z w", TYPE_PROJECTION: "x y z w"}
var file
func exists(path): return FileAccess.file_exists(path)
func open(path):
	file = FileAccess.open(path, FileAccess.WRITE)
	return FileAccess.get_open_error()
func close(): file = null
func microseconds(): return Time.get_ticks_usec()
func rotation(basis): return basis.get_rotation_quaternion()
func encode(line): return line.to_utf8_buffer()
func has_threads(): return not OS.has_feature("nothreads")
func start(thread, printer): return thread.start(printer.run.bind(null))
func write(bytes):
	var end = file.get_position() + bytes.size()
	file.store_buffer(bytes)
	file.flush()
	return file.get_length() == end
"""

# The members of the built-in types whose text is rounded. Each version of Godot adds its own, above.
const _MEMBERS = {
	TYPE_VECTOR2: "x y", TYPE_VECTOR3: "x y z", TYPE_RECT2: "position size", TYPE_AABB: "position size",
	TYPE_TRANSFORM2D: "x y origin", TYPE_BASIS: "x y z", TYPE_PLANE: "normal d", TYPE_COLOR: "r g b a",
}

# For each kind of object, the form of each field that replay knows, and which are required (*).
const _EVENT = "type:taken t:seconds "
const _FOR_CLIENT = _EVENT + "client*:id "
const _SHAPES = {
	"entity": ("id*:id pos*:vector vel:vector rot:rotation radius:number capsule:vector box:vector life:whole "
		+ "tick:number blocks:flag ignored:flag predicted:flag part:any kind:any name:any scale:any"),
	"session": ("type:taken version:taken tick_rate*:rate interp_ticks:number max_rewind_ticks:number range:number "
		+ "bounds:corners scenery:entities match:id game:any units:any side:any build:any rules:any clip:any"),
	"tick": _EVENT + "tick*:whole entities*:entities",
	"snapshot": _FOR_CLIENT + "tick*:whole entities*:entities dropped:text partial:flag",
	"frame": _FOR_CLIENT + "render_tick*:number entities*:entities",
	"limbs": _EVENT + "entities*:entities",
	"shot": _FOR_CLIENT + "shot*:id origin*:vector aim*:vector render_tick*:number shooter:id range:number",
	"verdict": (_FOR_CLIENT + "shot*:id tick*:whole verdict*:outcome reason:any target:id rewind_tick:number "
		+ "rewound:entities received:seconds origin:vector aim:vector render_tick:number"),
	"impact": _FOR_CLIENT + "shot*:id verdict*:outcome path*:any target:id",
	"move": _FOR_CLIENT + "side*:text input*:whole pos*:vector",
	"correction": _FOR_CLIENT + "input*:whole from*:vector to*:vector",
	"step": _FOR_CLIENT + "tick*:whole inputs*:live state*:live entities:entities hash:id",
	"load": _FOR_CLIENT + "tick*:whole state*:live resync:flag",
	"mesh": _EVENT + "vertices*:points triangles*:any",
	"mark": _EVENT + "text*:text",
	"own": _EVENT + "client:id",
}
const _CORE = ["session", "tick", "snapshot", "frame", "shot", "verdict", "mark"]

# The time of the next events, in seconds. While it is null, it is the time since the trace began.
var now = null
# The file's name, which has a number in it if the one asked for was taken.
var path: String = ""
# Each problem that has been reported. One with an event is added a moment after its call, and at the latest by close().
var problems: Array = []

var _godot_4: bool = Engine.get_version_info()["major"] >= 4
var _engine = null
var _printer = null
var _start: int = 0
var _too_deep: bool = false  # the event being copied seems to hold itself
var _opens_objects: bool = false  # the objects being copied become their variables, and not their text


# Starts a new file. If match.jsonl exists, the trace goes to match-2.jsonl, and so on.
func _init(wanted_path = "user://match.jsonl", tick_rate = 60, session = {}):
	var source = GDScript.new()
	source.source_code = _GODOT_4 if _godot_4 else _GODOT_3
	source.reload()
	_engine = source.new()
	_start = _engine.microseconds()
	_printer = Printer.new(_engine, problems)
	path = _printer.begin(str(wanted_path), tick_rate, session)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _printer != null:
		_printer.finish()


# Call on the server after each step, with the truth.
func tick(number, entities, more = {}) -> void:
	_record("tick", {"tick": number, "entities": entities}, more)


# Call on the client when state arrives. Give "dropped": "stale" if it is not used.
func snapshot(client, number, entities, more = {}) -> void:
	_record("snapshot", {"client": client, "tick": number, "entities": entities}, more)


# Call on the client after drawing, with the poses exactly as drawn.
# In a rollback game, give "confirmed", the newest tick for which this peer has every input.
func frame(client, render_tick, entities, more = {}) -> void:
	_record("frame", {"client": client, "render_tick": render_tick, "entities": entities}, more)


# For a game whose frames have only the roots of its characters. Call it just before shot, with their parts
# as the last frame drew them. It writes that frame again, with those added.
func limbs(parts) -> void:
	_record("limbs", {"entities": parts}, {})


# Call on the client when it fires, with a point on the ray and the tick that it claims to the server.
# Give "shooter", and where they apply "weapon", "wall", "pellet", "leg", "effect" and "projectile".
func shot(client, id, origin, aim, render_tick, more = {}) -> void:
	_record("shot", {"client": client, "shot": id, "origin": origin, "aim": aim, "render_tick": render_tick}, more)


# Call on the server with "hit", "miss" or "refused". Give "target", "part", "rewind_tick" and "rewound".
func verdict(client, id, number, outcome, more = {}) -> void:
	_record("verdict", {"client": client, "shot": id, "tick": number, "verdict": outcome}, more)


# Call on the client when a projectile that it predicted ends. Each point is [tick, x, y, z].
func impact(client, id, outcome, points, more = {}) -> void:
	_record("impact", {"client": client, "shot": id, "verdict": outcome, "path": points}, more)


# Call when the "client" first predicts an input, at each "replay" of it, and when the "server" applies it.
func move(client, side, input, pos, more = {}) -> void:
	_record("move", {"client": client, "side": side, "input": input, "pos": pos}, more)


# Call on the client when reconciling has moved the player. input is the newest that the server applied.
func correction(client, input, from, to, more = {}) -> void:
	_record("correction", {"client": client, "input": input, "from": from, "to": to}, more)


# Call in a rollback game after a peer simulates a tick, for the first time or again. inputs has each player's. state is
# a dictionary or an object with the game's live values, not a copy of what it saves. Their numbers keep every bit.
# Give "predicted" (the players whose input was a guess), "entities" and "hash".
func step(client, number, inputs, state, more = {}) -> void:
	_record("step", {"client": client, "tick": number, "inputs": inputs, "state": state}, more)


# Call in a rollback game after a peer restores the state that followed a tick, with the live values as they now are.
# Give "resync": true if the state came from another peer.
func load(client, number, state, more = {}) -> void:
	_record("load", {"client": client, "tick": number, "state": state}, more)


# Call before the first shot with the level, in world space. Without indices, every three vertices
# are a triangle, as Mesh.get_faces() gives them.
func mesh(vertices, indices = null) -> void:
	if indices == null and typeof(vertices) >= TYPE_ARRAY:
		indices = range(vertices.size())
	_record("mesh", {"vertices": vertices, "triangles": indices}, {})


# Marks a moment worth finding again.
func mark(text) -> void:
	_record("mark", {"text": text}, {})


# Writes an event of your own type.
func event(type, fields = {}) -> void:
	var core = str(type).strip_edges().to_lower()
	_event(str(type), core if core in _CORE else "own", {}, fields)


# Returns whether events are being written.
func is_open() -> bool:
	return _printer.is_open


# Finishes the trace. Later events are ignored.
func close() -> void:
	_printer.finish()


# Returns the entity for a collision shape node, 2D or 3D, that holds a sphere, circle, capsule, box or rectangle.
# It has the scale of the node and its parents, as it does in Godot's physics. For one of several hitboxes, give {"part": "head"}.
func hitbox(id, node, more = {}) -> Dictionary:
	if typeof(node) != TYPE_OBJECT or not is_instance_valid(node) or node.get("shape") == null:
		return {"id": id}  # the event that holds it will report the missing pos
	var shape = node.shape
	var pose = node.global_transform
	var flat = pose.origin is Vector2
	var scale = _scale(pose)
	var entity = {"id": id, "pos": pose.origin, "rot": pose.x.angle() if flat else pose.basis}
	match shape.get_class().trim_suffix("2D").trim_suffix("3D"):
		"SphereShape", "CircleShape":
			entity["radius"] = shape.radius * scale.x
		"BoxShape", "RectangleShape":
			entity["box"] = (shape.size / 2 if _godot_4 else shape.extents) * scale
		"CapsuleShape":
			# Godot 3 leaves the round ends out of the height. It lays a 3D capsule along z, yet Bullet stretches it by y.
			var half = (shape.height / 2 - (shape.radius if _godot_4 else 0.0)) * scale.y
			entity["radius"] = shape.radius * scale.x
			entity["capsule"] = [0, half] if flat else ([0, half, 0] if _godot_4 else [0, 0, half])
		_:
			report("a " + shape.get_class() + " is recorded without a hitbox")
			return _printer.merged(entity, more)
	if not _is_even(scale) and (entity.has("radius") or _is_turned_in_uneven_parent(node)):
		report("%s is scaled unevenly, so the physics may test another shape than is recorded: resize the shape instead" % node.get_path())
	return _printer.merged(entity, more)


# Warns of a problem, unless it has been reported already.
func report(problem: String) -> void:
	_printer.report(problem)


# Returns the length of each axis of a transform. It is rounded, or a hitbox's size would flicker as it turns.
func _scale(pose):
	if pose.origin is Vector2:
		return (Vector2(pose.x.length(), pose.y.length()) * 1e5).round() / 1e5
	return (pose.basis.get_scale().abs() * 1e5).round() / 1e5


func _is_even(scale) -> bool:
	var last = scale.y if scale is Vector2 else scale.z
	return abs(scale.y - scale.x) + abs(last - scale.x) <= 0.001 * scale.x


# Bullet stretches such a shape along its own axes, and Godot's own physics along the parent's.
func _is_turned_in_uneven_parent(node) -> bool:
	var turn = abs(node.rotation) if node.rotation is float else node.rotation.length()
	return turn > 0.001 and not _is_even(_scale(node.global_transform * node.transform.affine_inverse()))


func _record(type: String, fields: Dictionary, more) -> void:
	_event(type, type, fields, more)


func _event(type: String, shape: String, fields: Dictionary, more) -> void:
	if not _printer.is_open:
		return
	fields["t"] = (_engine.microseconds() - _start) / 1e6 if now == null else now
	_too_deep = false
	for key in fields:
		_opens_objects = key == "state" or key == "inputs"
		fields[key] = _copy(fields[key], 1)
	_opens_objects = false
	_printer.add(type, shape, fields, _copy(more, 0))


# Returns a value that the game can no longer change. An object becomes its text. Both versions of Godot
# number the types that can be changed from Object on.
func _copy(value, depth: int):
	var type = typeof(value)
	if type == TYPE_OBJECT and _opens_objects:
		return _copy(_variables(value), depth)
	if type != TYPE_ARRAY and type != TYPE_DICTIONARY:
		if type > TYPE_ARRAY and _godot_4:  # where a packed array is shared
			return value.duplicate()
		return str(value) if type == TYPE_OBJECT and value != null else value
	if depth > 40 or _too_deep:  # which is deeper than the printer goes
		_too_deep = true
		return null
	var copy = [] + value if type == TYPE_ARRAY else value.duplicate()
	for key in copy.size() if type == TYPE_ARRAY else copy:
		if typeof(copy[key]) >= TYPE_OBJECT:
			copy[key] = _copy(copy[key], depth + 1)
	return copy


# Returns the variables of an object's script. Its text would have its instance ID, which differs between peers.
func _variables(object):
	if not is_instance_valid(object):
		return null
	if object is RandomNumberGenerator:
		return {"seed": object.seed, "state": object.get("state")}
	var variables = {}
	for property in object.get_property_list():
		if property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE:
			variables[property["name"]] = object.get(property["name"])
	return variables


# Prints events and writes them, on a thread of its own. It is not the recorder itself, because a running thread would keep that from being freed.
class Printer:
	const LONGEST_WAIT = 500000  # microseconds, for an event in the queue

	var is_open: bool = false

	var _godot_4: bool = Engine.get_version_info()["major"] >= 4
	var _engine = null
	var _path: String = ""
	var _problems: Array = []
	var _time: float = 0.0  # of the last event
	var _frame: String = ""  # the line of the last frame
	var _fault: String = ""  # the first bad value of the event being printed
	var _known: Dictionary = {}  # by shape and spelling: [name, form, the printed key]
	var _required: Dictionary = {}  # by shape

	var _thread = null  # null where there are no threads
	var _work = null  # a semaphore, posted for each event in the queue and once more at the end
	var _lock = Mutex.new()  # of the queue and the problems
	var _queue: Array = []  # each has the time of the call, and then the arguments of _print


	func _init(engine, problems: Array):
		_engine = engine
		_problems = problems
		for shape in _SHAPES:
			_learn(shape)


	# Creates the file and writes its session. It returns the file's name.
	func begin(wanted: String, tick_rate, session) -> String:
		var fields = _members("session", {"tick_rate": tick_rate})
		var path = _create(wanted) if _fault == "" else ""
		if _fault != "":
			report("nothing is recorded: " + _fault)
			return path
		var all_fields = _members("session", _checked({"tick_rate": tick_rate}, session))
		if _fault == "":
			fields = all_fields
		else:
			report("the session has only its tick_rate: " + _fault)
		_write(_engine.encode('{"type":"session","version":1' + fields + "}\n"))
		if _engine.has_threads():
			_work = Semaphore.new()
			_thread = Thread.new()
			if _engine.start(_thread, self) != OK:
				_thread = null
		return path


	# Takes an event whose values nobody will change.
	func add(type: String, shape: String, fields: Dictionary, more) -> void:
		if _thread == null:
			_print(type, shape, fields, more)
			return
		var now = _engine.microseconds()
		_lock.lock()
		while _queue.size() > 0 and now - _queue[0][0] > LONGEST_WAIT:
			_lock.unlock()
			OS.delay_usec(200)
			_lock.lock()
		_queue.append([now, type, shape, fields, more])
		_lock.unlock()
		_work.post()


	# Is the thread.
	func run(_unused) -> void:
		while true:
			_work.wait()
			_lock.lock()
			var event = _queue.pop_front()
			_lock.unlock()
			if event == null:
				return
			_print(event[1], event[2], event[3], event[4])


	# Writes what is left, and closes the file.
	func finish() -> void:
		if _thread != null:
			_work.post()
			_thread.wait_to_finish()
			_thread = null
		_close()


	func report(problem: String) -> void:
		_lock.lock()
		if not _problems.has(problem) and _problems.size() < 100:
			_problems.append(problem)
			push_warning("hindsight: " + problem)
		_lock.unlock()


	# Adds more to fields, if it is a dictionary, and returns fields.
	func merged(fields: Dictionary, more) -> Dictionary:
		if more is Dictionary:
			for key in more:
				fields[key] = more[key]
		return fields


	func _checked(fields: Dictionary, more) -> Dictionary:
		if more != null and not (more is Dictionary):
			_bad("the other fields must be a dictionary")
		return merged(fields, more)


	func _create(wanted: String) -> String:
		var stem = wanted.get_basename()
		var count = 1
		var path = wanted
		while _engine.exists(path):
			count += 1
			path = stem + "-" + str(count) + wanted.trim_prefix(stem)
		var error = _engine.open(path)
		is_open = error == OK
		_path = path
		if not is_open:
			_fault = "cannot create %s (error %d)" % [path, error]
		return path


	func _close() -> void:
		if is_open:
			_engine.close()
		is_open = false


	func _print(type: String, shape: String, fields: Dictionary, more) -> void:
		if not is_open:
			return
		_fault = "a trace has only one" if shape == "session" else ""
		if _is_time(fields["t"]):
			_time = fields["t"]
		var line = '{"type":' + _text(type) + _members(shape, _checked(fields, more)) + "}\n"
		if shape == "limbs":
			line = _frame_with(line)
		var bytes = _engine.encode(line)
		if bytes.size() >= 16 << 20:
			_bad("it is longer than 16 MiB")
		if shape == "frame":
			_frame = line if _fault == "" else ""
		if _fault != "":
			var reason = type + ": " + _fault
			report("left out a bad " + reason)
			bytes = _engine.encode(_any({"type": "gap", "t": _time, "end": _time, "events": 1, "reason": reason}) + "\n")
		_write(bytes)


	# Returns the line of the last frame, with the entities of another line before its own.
	func _frame_with(limbs: String) -> String:
		var start = '"entities":['
		if _frame == "" or _fault != "":
			return _bad("there is no frame to add them to")
		var from = limbs.find(start) + start.length()
		var parts = limbs.substr(from, limbs.rfind("]") - from)
		var at = _frame.find(start) + start.length()
		return _frame.insert(at, parts + "," if parts != "" and _frame[at] != "]" else parts)


	func _write(bytes) -> void:
		if not _engine.write(bytes):
			_close()
			report("the trace ends here: cannot write to " + _path)


	# The rest prints the game's values in the forms that replay reads, or sets _fault.


	func _learn(shape: String) -> void:
		_known[shape] = {}
		_required[shape] = []
		for field in _SHAPES[shape].split(" "):
			var halves = field.split(":")
			var key = halves[0].trim_suffix("*")
			if key != halves[0]:
				_required[shape].append(key)
			# replay takes renderTick and Render-Tick for render_tick, so they must have its form.
			for separator in ["_", "", "-", " "]:
				_known[shape][key.replace("_", separator)] = [key, halves[1], ',"' + key + '":']


	func _bad(problem: String) -> String:
		if _fault == "":
			_fault = problem
		return ""


	# Prints each field with a comma before it. Of two spellings of a name, the first wins.
	func _members(shape: String, fields: Dictionary) -> String:
		if _fault != "":
			return ""
		var known = _known[shape]
		var written = {}
		var json = ""
		for key in fields:
			var value = fields[key]
			if value == null:
				continue
			var field = known.get(key)
			if field == null:
				field = known.get(str(key).to_lower())
			if field == null:
				json += "," + _text(str(key)) + ":" + _any(value)
			elif not written.has(field[0]):
				written[field[0]] = true
				json += field[2] + _field(field[1], value)
			if _fault != "":
				_fault = str(key) + ": " + _fault
				return ""
		for key in _required[shape]:
			if not written.has(key):
				return _bad(key + ": is missing")
		return json


	func _field(form: String, value) -> String:
		match form:
			"vector":
				return _vector(value)
			"id":
				if _is_whole(value):
					return str(int(value))
				return _bad("must be a whole number or text") if value is float or value is bool else _text(str(value))
			"number":
				return _number(value)
			"rotation":
				return _rotation(value)
			"whole":
				return str(int(value)) if _is_whole(value) else _bad("must be a whole number")
			"flag":
				return _any(value) if value is bool else _bad("must be true or false")
			"entities":
				return _entities(value)
			"live":
				return _live(value, 0) if value is Dictionary else _bad("must be an object, with a name for each value")
			"seconds":
				return _number(value) if _is_time(value) else _bad("the time must be in seconds, below 9.2e9")
			"rate":
				return _number(value) if _is_time(value) and value > 1e-9 else _bad("must be above 0")
			"text":
				return _text(str(value))
			"outcome":
				var word = str(value).to_lower()
				return _text(word) if word in ["hit", "miss", "refused"] else _bad("must be hit, miss or refused")
			"corners":
				return _corners(value)
			"points":
				return _points(value)
			"taken":
				return _bad("is the format's own field, so give yours another name")
		return _any(value)


	# Both versions number their packed arrays after Array.
	func _is_list(value) -> bool:
		return typeof(value) >= TYPE_ARRAY


	func _is_whole(value) -> bool:
		return value is int or (value is float and abs(value) < 9e15 and value == floor(value))


	func _is_time(value) -> bool:
		return (value is int or value is float) and abs(value) < 9.2e9


	func _entities(value) -> String:
		if not _is_list(value) or value.size() > 16384:
			return _bad("must be a list of at most 16384")
		var json = ""
		for entity in value:
			if not (entity is Dictionary):
				return _bad("must be a list of dictionaries")
			json += ",{" + _members("entity", entity).trim_prefix(",") + "}"
		return "[" + json.trim_prefix(",") + "]"


	func _corners(value) -> String:
		if value is Rect2 or value is AABB:
			value = [value.position, value.end]
		if not _is_list(value) or value.size() != 2:
			return _bad("must be two corners")
		return "[" + _vector(value[0]) + "," + _vector(value[1]) + "]"


	func _points(value) -> String:
		if not _is_list(value):
			return _bad("must be a list of Vector3")
		var numbers = []
		for point in value:
			if not (point is Vector3):
				return _bad("must be a list of Vector3")
			for axis in 3:
				numbers.append(point[axis])
		return _numbers(numbers)


	func _vector(value) -> String:
		# Godot 4 numbers Vector3i and Vector2i just after these two.
		var type = typeof(value)
		if type == TYPE_VECTOR3 or (_godot_4 and type == TYPE_VECTOR3 + 1):
			return "[" + _number(value.x) + "," + _number(value.y) + "," + _number(value.z) + "]"
		if type == TYPE_VECTOR2 or (_godot_4 and type == TYPE_VECTOR2 + 1):
			return "[" + _number(value.x) + "," + _number(value.y) + "]"
		if _is_list(value) and (value.size() == 2 or value.size() == 3):
			return _numbers(value)
		return _bad("must be two or three numbers")


	func _rotation(value) -> String:
		if value is float or value is int:
			return _number(value)
		if value is Basis:
			value = _engine.rotation(value)
		if typeof(value) == _engine.quaternion:
			value = [value.x, value.y, value.z, value.w]
		if _is_list(value) and value.size() == 4:
			return _numbers(value)
		return _bad("must be radians, a Basis, or a quaternion x, y, z, w")


	func _numbers(values) -> String:
		var json = ""
		for value in values:
			json += "," + _number(value)
		return "[" + json.trim_prefix(",") + "]"


	# Godot's own JSON keeps as few as six decimals, and writes nan, which is no JSON. This keeps 16.
	func _number(value) -> String:
		if value is int:
			return str(value)
		if not (value is float):
			return _bad("must be a number")
		if abs(value) < 1e15:
			return str(int(value)) if value == floor(value) else ("%.16f" % value).rstrip("0").trim_suffix(".")
		if is_nan(value):
			return "NaN"
		if is_inf(value):
			return "Infinity" if value > 0 else "-Infinity"
		var exponent = int(log(abs(value)) / log(10.0))
		return "%.16fe%d" % [value / pow(10.0, exponent), exponent]


	# Prints digits that read back as exactly the value. From 1 on, 16 decimals are enough for that.
	func _exact_number(value: float) -> String:
		var size = abs(value)
		if size == 0:
			return "-0" if atan2(value, -1.0) < 0 else "0"
		if is_nan(value) or is_inf(value) or (size >= 1 and size < 1e15):
			return _number(value)
		return ("-" if value < 0 else "") + _eighteen_digits(size)


	# Prints a number above 0 with 18 or 19 digits, which is more than a float needs.
	func _eighteen_digits(size: float) -> String:
		var twos = 0
		while size < float(1 << 52):
			size *= 256
			twos -= 8
		while size >= float(1 << 60):
			size /= 256
			twos += 8
		# The number stays (whole + fraction) * 2^twos * 10^tens, while twos is traded for tens.
		# The fraction takes up the rounding, which therefore never reaches the digits that matter.
		var whole = int(size)
		var fraction = 0.0
		var tens = 0
		while twos != 0 or whole < 100000000000000000:
			var times = 1
			var over = 1
			if whole < 100000000000000000:
				times = 10
				tens -= 1
			elif twos < 0:
				over = 256
				twos += 8
			elif whole < 1000000000000000000:
				times = 2
				twos -= 1
			else:
				over = 10
				tens += 1
			fraction = (whole % over + fraction) * times / over
			whole = whole / over * times + int(fraction)
			fraction -= int(fraction)
		var digits = str(whole)
		var zeros = -tens - digits.length()  # after the point
		if zeros >= 0 and zeros < 8:
			return "0." + "0000000".left(zeros) + digits.rstrip("0")
		return digits + "e" + str(tens)


	# Is _any for a game's state, in which nothing may be rounded.
	func _live(value, depth: int) -> String:
		if depth > 32 or _fault != "":
			return _bad("is nested too deeply, or holds itself")
		if value is float:
			return _exact_number(value)
		var json = ""
		if _is_list(value):
			for item in value:
				json += "," + _live(item, depth + 1)
			return "[" + json.trim_prefix(",") + "]"
		var members = _MEMBERS.get(typeof(value), _engine.members.get(typeof(value)))
		if members == null and not (value is Dictionary):
			return _any(value)
		for key in value if members == null else members.split(" "):
			json += "," + _text(str(key)) + ":" + _live(value[key], depth + 1)
		return "{" + json.trim_prefix(",") + "}"


	# json_escape misses most control characters.
	func _text(text: String) -> String:
		if not text.is_valid_identifier():
			text = text.replace("\\", "\\\\").replace('"', '\\"')
			for code in range(1, 32):
				if char(code) in text:
					text = text.replace(char(code), "\\u%04x" % code)
		return '"' + text + '"'


	func _any(value, depth: int = 0) -> String:
		if depth > 32 or _fault.begins_with("is nested"):
			return _bad("is nested too deeply, or holds itself")
		if value == null:
			return "null"
		if value is bool:
			return "true" if value else "false"
		if value is float or value is int:
			return _number(value)
		if value is Vector2 or value is Vector3:
			return _vector(value)
		if typeof(value) == _engine.quaternion:
			return _rotation(value)
		var json = ""
		if value is Dictionary:
			for key in value:
				json += "," + _text(str(key)) + ":" + _any(value[key], depth + 1)
			return "{" + json.trim_prefix(",") + "}"
		if _is_list(value):
			for item in value:
				json += "," + _any(item, depth + 1)
			return "[" + json.trim_prefix(",") + "]"
		return _text(str(value))
