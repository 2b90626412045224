# Records a Godot scene for Hindsight. Add it as an autoload named Hindsight, or as a node of the scene, and put
# everything that moves and can be shot in the group "hindsight". It is written for Godot 3.2 and later, and for Godot 4.
#
#     Hindsight.record_server(self, "tick")                   # once, naming your variable that counts the steps
#     Hindsight.verdict(peer, id, from, to, hit, rewind_tick) # after intersect_ray, before you undo the rewind
#
#     Hindsight.record_client(peer, self, "render_tick")      # once, naming your variable for the tick on screen
#     Hindsight.snapshot(tick, {body: position})              # when state arrives
#     Hindsight.shot(id, from, to, claimed_tick)              # on firing
#
# The node writes the ticks, the frames, the hitboxes, the camera and the level, and prints where the trace is.
# It sees what is below its parent, and changes none of it.
#
# A body's ID is its name, which must be the same on both sides. A body may have a method hindsight_fields() that
# returns more of its entity, such as {"life": respawns}, or another "id".
extends Node

const Recorder = preload("../hindsight.gd")
const Level = preload("level.gd")
const GROUP = "hindsight"

# Set these three as your shots' rays have them. A shape that the rays pass through is no hitbox and no wall.
var collision_mask: int = 0xFFFFFFFF
var collide_with_bodies: bool = true
var collide_with_areas: bool = false

# The client's own body, unless that is named after the client's ID.
var player: Node = null
# "extrapolate" or "snap", while the client does not blend buffered snapshots.
var frame_mode = null
# Writes hitboxes only for shots and verdicts. That costs far less, and proves a little less.
var lean: bool = false

# These two are read when the first event is written. The session takes such fields as "match" and "max_rewind_ticks",
# and "tick_rate" if your ticks are not Godot's physics steps.
var folder: String = "user://"
var session: Dictionary = {}
# The time in seconds, for a game that runs faster or slower than the clock. While it is null, the clock is used.
var now = null

var _godot_4: bool = Engine.get_version_info()["major"] >= 4
var _recorder = null
var _server: Object = null  # has the tick, in the variable _tick_name
var _tick_name: String = ""
var _last_tick = null
var _client: Object = null  # has the tick on screen, in the variable _render_tick_name
var _render_tick_name: String = ""
var _client_id = null
var _has_state: bool = false  # until it has, the client draws nothing that the server sent
var _frame_lacks_limbs: bool = false


# Starts to record the server. A tick is written after each physics step that has changed the game's variable.
func record_server(game: Object, tick_variable: String) -> void:
	_server = game
	_tick_name = tick_variable


# Starts to record a client, under the ID by which the server knows it. From the first snapshot on, a frame is
# written after each _process, unless the game's variable is null. A host that also plays calls both, and needs no snapshots.
func record_client(id, game: Object, render_tick_variable: String) -> void:
	_client_id = id
	_client = game
	_render_tick_name = render_tick_variable


# Call on the client when state arrives. The keys of poses are bodies or their IDs, and its values are positions,
# transforms, or dictionaries with an entity's fields. Give "dropped": "stale" if the state is not used.
func snapshot(tick, poses: Dictionary, more = {}) -> void:
	var entities = []
	for key in poses:
		var pose = poses[key]
		var entity = pose.duplicate() if pose is Dictionary else {"pos": pose.origin if _is_transform(pose) else pose}
		entity["id"] = _root(key)["id"] if key is Node else _id(key)
		entities.append(entity)
	_has_state = true
	recorder().snapshot(_client_id, tick, entities, more)


# Call on the client when it fires, with the ends of the ray and the tick that it asks the server to rewind to.
# Where they apply, give "weapon" and "pellet".
func shot(id, from, to, claimed_tick, more = {}) -> void:
	var fields = _ray_fields(from, to)
	if fields == null:
		return
	fields["range"] = from.distance_to(to)
	for body in _bodies():
		if _is_player(body):
			fields["shooter"] = _root(body)["id"]
	if not fields.has("shooter"):
		recorder().report("no body in the group is named %s, like the client: set player to the client's own body" % [_client_id])
	_has_state = true
	if _frame_lacks_limbs:
		_frame_lacks_limbs = false
		recorder().limbs(_limbs(_drawn_bodies()))
	recorder().shot(_client_id, id, from, to, claimed_tick, _with(fields, more))


# Call on the server while the bodies are still rewound, with the ends of the ray and what intersect_ray returned.
# rewind_tick is the tick that the bodies were put back to, or null if the game does not rewind.
func verdict(client, id, from, to, hit: Dictionary, rewind_tick, more = {}) -> void:
	var fields = _ray_fields(from, to)
	if fields == null:
		return
	_with(fields, {"origin": from, "aim": to, "rewind_tick": rewind_tick, "rewound": _entities(_bodies(), true)})
	_with(fields, _target_of(hit))
	recorder().verdict(client, id, _tick(), "hit" if fields.has("target") else "miss", _with(fields, more))


# Call on the server for a shot that it does not test, with a reason such as "too_old".
func refuse(client, id, reason: String, more = {}) -> void:
	recorder().verdict(client, id, _tick(), "refused", _with({"reason": reason}, more))


# Returns the emitter, which has move(), correction(), mark(), event() and the rest. The first call opens the trace.
func recorder():
	if _recorder == null:
		_open()
	_recorder.now = now
	return _recorder


func _open() -> void:
	var fields = {"game": ProjectSettings.get_setting("application/config/name"), "units": "px"}
	fields["tick_rate"] = Engine.get("physics_ticks_per_second" if _godot_4 else "iterations_per_second")
	if _has_3d(get_parent()):
		_with(fields, {"units": "m", "up": "y", "handed": "right"})
	var file = "match"
	if _server == null or _client == null:
		fields["side"] = "server" if _server != null else "client"
		file = "server" if _server != null else "client-" + str(_client_id)
	_with(fields, session)
	var path = ProjectSettings.globalize_path(folder).trim_suffix("/") + "/" + file + ".jsonl"
	_recorder = Recorder.new(path, fields["tick_rate"], fields)
	if _recorder.is_open():
		print("Hindsight is recording to ", _recorder.path)


# Ticks and frames. The node runs after the game's own, and then defers its work, because a skeleton moves its bone
# attachments in a deferred call too.


func _ready() -> void:
	process_priority = 1 << 30
	set("process_physics_priority", 1 << 30)  # only Godot 4 has one


func _physics_process(_delta: float) -> void:
	if is_instance_valid(_server):
		call_deferred("_write_tick")


func _process(_delta: float) -> void:
	if is_instance_valid(_client) and (_has_state or _last_tick != null):
		call_deferred("_write_frame")


func _write_tick() -> void:
	var bodies = _bodies()
	if _last_tick == null and bodies.size() == 0:
		return  # the match has not begun, and its level may not be loaded
	var tick = _tick()
	if tick == null or tick == _last_tick:
		return
	if _last_tick == null:
		Level.new().write(self, get_parent())
	_last_tick = tick
	recorder().tick(tick, _entities(bodies, not lean))


func _write_frame() -> void:
	var render_tick = _read(_client, _render_tick_name)
	if render_tick == null or not is_inside_tree():
		return
	recorder().frame(_client_id, render_tick, _entities(_drawn_bodies(), not lean, true), {"camera": _camera(), "mode": frame_mode})
	_frame_lacks_limbs = lean


func _drawn_bodies() -> Array:
	var drawn = []
	for body in _bodies():
		if body.is_visible_in_tree() or _is_player(body):
			drawn.append(body)
	return drawn


func _tick():
	return _read(_server, _tick_name)


func _read(game, variable: String):
	if not is_instance_valid(game):
		return null
	if not (variable in game):
		recorder().report("the game has no variable named %s, so its ticks or frames are not recorded" % variable)
	return game.get(variable)


func _camera():
	var camera = get_viewport().call("get_camera_3d" if _godot_4 else "get_camera")
	if camera == null or camera.projection != camera.PROJECTION_PERSPECTIVE:
		return null
	var fov = camera.fov
	var size = get_viewport().get_visible_rect().size
	if camera.keep_aspect == camera.KEEP_WIDTH and size.x > 0:  # then Godot's angle is the horizontal one
		fov = atan(tan(fov * PI / 360) * size.y / size.x) * 360 / PI
	var pose = camera.get_camera_transform()
	return {"pos": pose.origin, "aim": pose.origin - 10 * pose.basis.z, "fov": fov}


# Bodies and their hitboxes.


func _bodies() -> Array:
	var bodies = []
	if not is_inside_tree():
		return bodies
	var scope = str(get_parent().get_path()) + "/"
	for node in get_tree().get_nodes_in_group(GROUP):
		if not str(node.get_path()).begins_with(scope):
			continue
		if "global_transform" in node:
			bodies.append(node)
		else:
			recorder().report("%s is in the group but has no transform, so it is left out" % node.name)
	return bodies


# Returns a root for each body, which its parts may follow.
func _entities(bodies: Array, with_limbs: bool, as_drawn: bool = false) -> Array:
	var entities = []
	var ids = {}
	for body in bodies:
		var root = _root(body)
		var id = root["id"]
		if ids.has(id) or str(id).begins_with("@"):
			recorder().report("%s needs a name of its own that both sides share, or an id from hindsight_fields()" % id)
		ids[id] = true
		if as_drawn and _is_player(body):
			root["predicted"] = true
		entities.append(root)
		if with_limbs:
			entities += _limbs([body])
	return entities


func _limbs(bodies: Array) -> Array:
	var entities = []
	for body in bodies:
		var id = _root(body)["id"]
		var parts = _parts(body)
		if parts.size() == 0:
			recorder().report("%s has no collision shape that shots hit: see collision_mask and collide_with_areas" % id)
		for part in parts:
			var shape = parts[part]
			var is_off = shape.disabled or shape.get_parent().collision_layer == 0
			entities.append(recorder().hitbox(id, shape, {"part": part, "ignored": true if is_off else null}))
	return entities


func _root(body: Node) -> Dictionary:
	var root = {"id": _id(body.name), "pos": body.global_transform.origin}
	return _with(root, body.call("hindsight_fields")) if body.has_method("hindsight_fields") else root


# A name is always text, while the peer that it stands for is a number. So digits become a number.
func _id(key):
	var text = str(key)
	return int(text) if str(int(text)) == text else text


func _is_player(body: Node) -> bool:
	return body == player if is_instance_valid(player) else str(_root(body)["id"]) == str(_client_id)


# Returns a body's collision shape nodes, by the names of their parts.
func _parts(body: Node) -> Dictionary:
	var parts = {}
	for collider in _colliders(body):
		# A collider on no layer is only switched off for now, as when its player is dead.
		if not stops_shots(collider) and collider.collision_layer != 0:
			continue
		for shape in collider.get_children():
			if shape.get_class().begins_with("CollisionPolygon"):
				recorder().report("%s is a polygon, so it is recorded without a hitbox" % shape.get_path())
			elif shape.get_class().begins_with("CollisionShape") and shape.shape != null:
				var stem = _part_name(shape, body)
				var part = stem
				var count = 1
				while parts.has(part):
					count += 1
					part = stem + str(count)
				parts[part] = shape
	return parts


# A part is named after its shape node, its bone or its collider: the first of them whose name Godot did not make up.
func _part_name(shape: Node, body: Node) -> String:
	var names = [shape.name]
	var above = shape.get_parent()
	while above != body:
		if "bone_name" in above:
			names.append(above.get("bone_name"))
		above = above.get_parent()
	var collider = shape.get_parent()
	if collider != body and not str(collider.name).begins_with(collider.get_class()):
		names.append(collider.name)
	for candidate in names:
		var text = str(candidate)
		if text != "" and not text.begins_with("@") and not text.begins_with("CollisionShape"):
			return text
	return "body"


# Returns the physics bodies and areas at and below a node, but not those of another member of the group.
func _colliders(node: Node) -> Array:
	var found = [node] if node.has_method("shape_find_owner") else []
	for child in node.get_children():
		if not child.is_in_group(GROUP):
			found += _colliders(child)
	return found


# Returns whether a shot's ray can hit something that has a collision layer.
func stops_shots(collider: Node) -> bool:
	var is_area = collider.has_method("get_overlapping_areas")
	return (collide_with_areas if is_area else collide_with_bodies) and (collider.get("collision_layer") & collision_mask) != 0


# Rays.


# Returns the "target" and the "part" of a ray's hit, or neither if it met a wall, a blocker or nothing.
func _target_of(hit: Dictionary) -> Dictionary:
	var collider = hit.get("collider")
	var body = collider
	while body != null and not body.is_in_group(GROUP):
		body = body.get_parent()
	if body == null or _root(body).get("blocks", false):
		return {}
	var shape = collider.shape_owner_get_owner(collider.shape_find_owner(hit.get("shape", 0)))
	var parts = _parts(body)
	for part in parts:
		if parts[part] == shape:
			return {"target": _root(body)["id"], "part": part}
	recorder().report("a shot hit %s, which is no recorded hitbox: see collision_mask and collide_with_areas" % collider.name)
	return {"target": _root(body)["id"]}


# Casts a shot's ray again, past the bodies, and returns its "wall" if it has one. It returns null if it cannot cast,
# since a shot that lacked its wall would seem to have hit whoever stood behind that.
func _ray_fields(from, to):
	if typeof(from) != typeof(to) or not (from is Vector2 or from is Vector3):
		recorder().report("a shot or a verdict is left out: from and to must both be Vector3, or both Vector2")
		return null
	var find_world = "find_world_2d" if from is Vector2 else ("find_world_3d" if _godot_4 else "find_world")
	var space = get_viewport().call(find_world).direct_space_state
	if space == null:
		recorder().report("a shot or a verdict is left out: physics on a thread of its own casts rays only during _physics_process")
		return null
	var exclude = []
	for body in _bodies():
		for collider in _colliders(body):
			exclude.append(collider.get_rid())
	var hit = _cast(space, from, to, exclude)
	return {"wall": from.distance_to(hit["position"])} if hit.has("position") else {}


func _cast(space, from, to, exclude: Array) -> Dictionary:
	if not _godot_4:
		return space.intersect_ray(from, to, exclude, collision_mask, collide_with_bodies, collide_with_areas)
	var query = ClassDB.call("instantiate", "PhysicsRayQueryParameters" + ("2D" if from is Vector2 else "3D"))
	query.from = from
	query.to = to
	query.exclude = exclude
	query.collision_mask = collision_mask
	query.collide_with_bodies = collide_with_bodies
	query.collide_with_areas = collide_with_areas
	return space.intersect_ray(query)


func _has_3d(node: Node) -> bool:
	if node.is_class("Node3D" if _godot_4 else "Spatial"):
		return true
	for child in node.get_children():
		if _has_3d(child):
			return true
	return false


# The two versions of Godot name the 3D transform differently, but both number its type just after Basis.
func _is_transform(value) -> bool:
	return value is Transform2D or typeof(value) == TYPE_BASIS + 1


# Adds more to fields, and returns fields.
func _with(fields: Dictionary, more) -> Dictionary:
	if more is Dictionary:
		for key in more:
			fields[key] = more[key]
	elif more != null:
		push_warning("hindsight: further fields must be a dictionary")
	return fields
