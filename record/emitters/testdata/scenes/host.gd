# A host that plays its own game, with no delay, in the scene that SCENE names. Each step it fires near one of the
# scene's shapes. Godot's physics judges the shots, so any dispute means that a hitbox was recorded wrongly.
extends Node

class Body:
	extends Spatial
	var fields: Dictionary = {}

	func hindsight_fields() -> Dictionary:
		return fields

var tick: int = 0
var luck := RandomNumberGenerator.new()
var shapes: Array = []
var eye = Vector3.ZERO
var last_tick: int = 600
onready var hindsight: Node = $"/root/Hindsight"


func _ready() -> void:
	luck.seed = 1
	hindsight.folder = "res://"
	hindsight.record_server(self, "tick")
	hindsight.record_client(1, self, "tick")
	call(OS.get_environment("SCENE"))


func _physics_process(_delta: float) -> void:
	if tick > 2:
		fire()
	tick += 1
	hindsight.now = tick / 60.0
	if hindsight.frame_mode == "snap":
		hindsight.snapshot(tick, {$"1": $"1".global_transform})
	if tick == last_tick:
		printerr("the game went on")
		get_tree().quit()


func fire() -> void:
	var flat = eye is Vector2
	var aim = shapes[tick % shapes.size()].global_transform.origin
	for axis in 2:
		aim[axis] += luck.randf_range(-1.5, 1.5) * (30 if flat else 1)
	var to = eye + (aim - eye) * 1.5
	var world = get_viewport().find_world_2d() if flat else get_viewport().find_world()
	var hit = world.direct_space_state.intersect_ray(eye, to, [$"1"], hindsight.collision_mask, true, hindsight.collide_with_areas)
	hindsight.shot(tick, eye, to, tick)
	hindsight.verdict(1, tick, eye, to, hit, tick)


func bodies() -> void:
	hindsight.frame_mode = "snap"
	hindsight.collision_mask = 1
	hindsight.collide_with_areas = true
	member(KinematicBody.new(), "1", {}, SphereShape.new())
	member(KinematicBody.new(), "doubled", {"translation": Vector3(-12, 0, -20), "scale": Vector3.ONE * 2}, CapsuleShape.new())
	member(StaticBody.new(), "stretched", {"translation": Vector3(-6, 0, -20), "rotation": Vector3(1, 2, 3), "scale": Vector3(0.5, 1, 2)}, BoxShape.new())
	member(Area.new(), "area", {"translation": Vector3(0, 6, -20), "scale": Vector3.ONE / 2}, SphereShape.new())
	member(StaticBody.new(), "dead", {"translation": Vector3(6, 6, -20)}, SphereShape.new()).disabled = true
	member(StaticBody.new(), "ghost", {"translation": Vector3(-6, 6, -20), "collision_layer": 0}, SphereShape.new())
	var pair = member(StaticBody.new(), "pair", {"translation": Vector3(0, 0, -20)}, SphereShape.new()).get_parent()
	add_shape(pair, BoxShape.new(), {"translation": Vector3(2, 0, 0), "scale": Vector3.ONE / 2})

	# A character's own capsule is on another layer than its hitbox.
	var knight = member(Body.new(), "knight", {"translation": Vector3(7, 0, -20), "fields": {"id": 7, "life": 3}}, null)
	add_shape(add(knight, KinematicBody.new(), {"collision_layer": 2}), CapsuleShape.new(), {"scale": Vector3.ONE * 2})
	add_shape(add(knight, Area.new(), {"name": "helmet"}), SphereShape.new(), {})
	var door = member(Body.new(), "door", {"translation": Vector3(4, 0, -10), "fields": {"blocks": true}}, null)
	add_shape(add(door, StaticBody.new(), {}), BoxShape.new(), {"scale": Vector3.ONE / 2})

	var camera = add(self, Camera.new(), {"keep_aspect": Camera.KEEP_WIDTH, "fov": 90.0, "current": true})
	camera.get_viewport().size = Vector2(200, 100)


func flat() -> void:
	eye = Vector2.ZERO
	hindsight.player = member(KinematicBody2D.new(), "1", {}, CircleShape2D.new()).get_parent()
	member(StaticBody2D.new(), "doubled", {"position": Vector2(-200, 300), "rotation": 1.0, "scale": Vector2(2, 2)}, CapsuleShape2D.new())
	member(StaticBody2D.new(), "mirrored", {"position": Vector2(0, 300), "rotation": 0.6, "scale": Vector2(-4, 1)}, RectangleShape2D.new())
	member(StaticBody2D.new(), "ball", {"position": Vector2(200, 300), "scale": Vector2(3, 3)}, CircleShape2D.new())
	var walls = add(self, StaticBody2D.new(), {"position": Vector2(0, -300)})
	add_shape(walls, RectangleShape2D.new(), {"position": Vector2(-200, 0), "rotation": 0.5, "scale": Vector2(4, 2)})
	add_shape(walls, CapsuleShape2D.new(), {"position": Vector2(200, 0), "scale": Vector2(3, 3)})
	var corner = PoolVector2Array([Vector2(-60, 0), Vector2(60, 0), Vector2(60, 80), Vector2(30, 80), Vector2(30, 30), Vector2(-60, 30)])
	shapes.append(add(walls, CollisionPolygon2D.new(), {"polygon": corner}))


func level() -> void:
	member(KinematicBody.new(), "1", {}, SphereShape.new())
	var rock = ConvexPolygonShape.new()
	var points = []
	for _i in 40:
		points.append(Vector3(luck.randf_range(-1, 1), luck.randf_range(-1, 1), luck.randf_range(-1, 1)))
	rock.points = points
	var solids = [BoxShape.new(), SphereShape.new(), CapsuleShape.new(), CylinderShape.new(), rock, PrismMesh.new().create_trimesh_shape()]
	for i in solids.size():
		var body = add(self, StaticBody.new(), {"translation": Vector3(5 * i - 15, 0, -20), "rotation": Vector3(1, i, 0)})
		add_shape(body, solids[i], {})
	shapes.append(add(self, CSGBox.new(), {"translation": Vector3(0, 6, -20), "use_collision": true}))
	add_shape(add(self, Area.new(), {"translation": Vector3(6, 6, -20)}), BoxShape.new(), {})  # no wall


# Prints the microseconds of the fastest of many ticks, with 16 bodies of three parts.
func bench() -> void:
	last_tick = 1
	for i in 16:
		var body = member(Spatial.new(), str(i + 1), {"translation": Vector3(i / 3.0, 0.1, -9.7), "rotation": Vector3(0, i, 0)}, null)
		for shape in [SphereShape.new(), CapsuleShape.new(), BoxShape.new()]:
			add_shape(add(body, StaticBody.new(), {}), shape, {})
	var fastest = INF
	for i in 500:
		tick = -1 - i
		var start = OS.get_ticks_usec()
		hindsight._write_tick()
		fastest = min(fastest, OS.get_ticks_usec() - start)
	tick = 0
	print("result ", fastest)


func barrels() -> void:
	member(KinematicBody.new(), "1", {}, SphereShape.new())
	member(StaticBody.new(), "barrel", {"translation": Vector3(0, 0, -9)}, CylinderShape.new())
	member(StaticBody.new(), "ball", {"translation": Vector3(1, 0, -15)}, SphereShape.new())


func mistakes() -> void:
	last_tick = 10
	member(KinematicBody.new(), "1", {}, SphereShape.new())
	member(StaticBody.new(), "egg", {"translation": Vector3(0, 0, -9), "scale": Vector3(1, 2, 1)}, SphereShape.new())
	member(Area.new(), "area", {"translation": Vector3(4, 0, -9)}, SphereShape.new())
	member(StaticBody.new(), "barrel", {"translation": Vector3(8, 0, -9)}, CylinderShape.new())
	member(StaticBody.new(), "sheared", {"translation": Vector3(12, 0, -9), "scale": Vector3(1, 2, 1)}, BoxShape.new()).rotation.z = 1
	var twin = member(Body.new(), "twin", {"translation": Vector3(16, 0, -9), "fields": {"id": "egg"}}, null)
	add_shape(add(twin, StaticBody.new(), {}), SphereShape.new(), {})
	member(Node.new(), "rules", {}, null)
	hindsight.record_client(2, self, "render_tik")
	hindsight.refuse(1, 0, "too_old")
	hindsight.shot(0, Vector3.ZERO, Vector2.ZERO, 0)


# Adds a member of the group. It returns its shape node or, if it has no shape, the member.
func member(body: Node, called: String, properties: Dictionary, shape: Resource) -> Node:
	body.name = called
	body.add_to_group("hindsight")
	add(self, body, properties)
	if shape == null:
		return body
	var node = add_shape(body, shape, {})
	if called == "1":
		shapes.erase(node)
	return node


func add_shape(body: Node, shape: Resource, properties: Dictionary) -> Node:
	properties["shape"] = shape
	shapes.append(add(body, CollisionShape2D.new() if shape is Shape2D else CollisionShape.new(), properties))
	return shapes.back()


func add(parent: Node, node: Node, properties: Dictionary) -> Node:
	for property in properties:
		node.set(property, properties[property])
	parent.add_child(node, true)
	return node
