# The environment gives SCENE and TRACE. Every language's driver plays the same scenes, which drivers_test.go describes.
extends SceneTree

const Hindsight = preload("../hindsight.gd")
const ME = "alice"
const EYE = Vector3(0, 1, 0)
# The tick fired, shot, pellet, weapon, height aimed at, wall, part hit, and whether the server rewinds.
const RAYS = [
	[16, 1, null, "rifle", 1.75, 12, "head", true], [24, 2, 0, "shotgun", 1, 12, "torso", true],
	[24, 2, 1, "shotgun", 3, 12, null, true], [32, 3, null, "rifle", 1.75, 12, null, false],
	[40, 4, null, "rifle", 1.75, 4, null, true],
]

var rec


func _initialize() -> void:
	quit()  # after this step, even if a script error cuts it short
	rec = Hindsight.new(OS.get_environment("TRACE"), 64, {"units": "m", "up": "y", "handed": "right",
		"by_design": ["ray/offset", "clamped"]})
	rec.now = 0


func _idle(_delta: float) -> bool:
	call("play_" + OS.get_environment("SCENE"))
	printerr("the game went on")
	return true


func enemy_x(tick: int) -> float:
	return tick / 16.0 - 2


func player(pushed: bool) -> Vector3:
	return Vector3(0.5 if pushed else 0.0, 1, 0)


func world(tick: int) -> Array:
	var x = enemy_x(tick)
	return [
		{"id": 1, "pos": player(tick >= 72), "radius": 0.5},
		{"id": 7, "pos": Vector3(x, 0, 8), "life": 1},
		{"id": 7, "pos": Vector3(x, 1.75, 8), "part": "head", "radius": 0.25},
		{"id": 7.0, "pos": [x, 1, 8], "part": "torso", "radius": 0.25, "capsule": Vector3(0, 0.25, 0)},
		{"id": "crate", "pos": Vector3(-6, 0.5, 8), "box": Vector3.ONE / 2, "rot": Quat(0.5, 0.5, 0.5, 0.5), "blocks": true},
	]


func play_match() -> void:
	rec.mesh(PoolVector3Array([Vector3(-16, 0, 12), Vector3(16, 0, 12), Vector3(0, 16, 12)]))
	var path = [[42, 0, 1, 0], [50, enemy_x(50), 1, 7.875]]
	for tick in 81:
		rec.now = tick / 64.0
		rec.tick(tick, world(tick))
		if tick < 6:
			continue
		rec.snapshot(ME, tick - 2, world(tick - 2))
		rec.frame(ME, tick - 6, world(tick - 6), {"camera": {"pos": EYE, "aim": Vector3(0, 1, 8), "fov": 60}})
		if tick == 74:
			rec.correction(ME, 70, player(false), player(true))
		rec.move(ME, "client", tick, player(tick >= 74), {"controls": {"forward": 0}})
		if tick >= 8:
			rec.move(ME, "server", tick - 2, player(tick >= 72),
				{"controls": {"forward": 0}, "outside": "knockback" if tick == 72 else null})
		if tick == 78:
			rec.move(ME, "replay", 77, player(true), {"tied": [7, "crate"]})
			rec.move("bob", "server", 1, EYE, {"received": 1.125})
		if tick == 64:
			rec.shot(ME, 6, Vector3(4, 1, 8), Vector3(0, 1, 8), 58,
				{"shooter": 1, "weapon": "laser", "leg": 1, "range": 6, "effect": {"damage": 30}})
		if tick == 66:
			rec.verdict(ME, 6, tick, "hit", {"target": 7, "part": "torso", "rewind_tick": 58, "rewound": world(58),
				"leg": 1, "range": 6, "effect": {"damage": 20}})
		for ray in RAYS:
			if tick == ray[0]:
				rec.shot(ME, ray[1], EYE, Vector3(enemy_x(tick - 6), ray[4], 8), tick - 6,
					{"shooter": 1, "weapon": ray[3], "pellet": ray[2], "wall": ray[5]})
			if tick == ray[0] + 2:
				var tested = ray[0] - 6 if ray[7] else tick
				rec.verdict(ME, ray[1], tick, "hit" if ray[6] else "miss", {"pellet": ray[2], "target": 7 if ray[6] else null,
					"part": ray[6], "rewind_tick": tested, "rewound": world(tested)})
		if tick == 48:
			rec.shot(ME, 5, EYE, Vector3(enemy_x(50), 1, 7.875), 42,
				{"shooter": 1, "weapon": "rocket", "radius": 0.125, "projectile": true})
		if tick == 56:
			rec.impact(ME, 5, "hit", path, {"target": 7, "blast": 1, "effect": {"damage": 30}})
		if tick == 58:
			rec.verdict(ME, 5, tick, "hit",
				{"target": 7, "hits": [{"target": 7}], "path": path, "blast": 1, "effect": {"damage": 30},
				"rewind_tick": 50, "rewound": world(50)})
	rec.mark('Zoë "\\\n\u0001😀')
	rec.event("weather", {"rain": 0.5})
	rec.close()
	rec.mark("too late")


func play_mistakes() -> void:
	var crowd = []
	crowd.resize(16385)
	for _i in 3:
		rec.tick(1, [{"id": 1, "pos": [1, 2, 3, 4]}])
		rec.tick(1, [{"id": 1, "pos": EYE, "rot": Vector3(0, 90, 0)}])
		rec.tick(1, crowd)
		rec.shot(null, 1, EYE, EYE, 0)
		rec.verdict(ME, 1, 1, "grazed")
		rec.event(" Session", {"tick_rate": 30})
		rec.event("Shot", {"power": 1})
		rec.event("weather", {"Type": "rain"})
	rec.mark("x".repeat(16 << 20))
	rec.now = NAN
	rec.mark("never")
	rec.now = 0
	rec.mark("fine")


func collider(node: Node, shape: Resource, properties: Dictionary) -> Node:
	for property in properties:
		shape.set(property, properties[property])
	node.set("shape", shape)
	root.add_child(node)
	return node


# Values that only Godot has.
func play_values() -> void:
	var box = collider(CollisionShape.new(), BoxShape.new(), {"extents": Vector3(1, 2, 3)})
	box.transform = Transform(Basis(Quat(0.5, 0.5, 0.5, 0.5)), Vector3(4, 5, 6))
	rec.tick(1, [rec.hitbox(1, box, {"part": "torso"})])
	rec.tick(2, [rec.hitbox(1, collider(CollisionShape.new(), CapsuleShape.new(), {"radius": 0.5, "height": 2}))])
	rec.tick(3, [rec.hitbox(1, collider(CollisionShape2D.new(), CapsuleShape2D.new(), {"radius": 5, "height": 20}))])
	rec.tick(4, [{"id": NodePath("a/b"), "pos": Vector2(NAN, -INF), "vel": [1e20, -1e-7, 1.0 / 3]}])
	var loop = []
	loop.append(loop)
	loop.append(loop)
	rec.event("own", {"loop": loop})
	loop.clear()
	rec.tick(1, [rec.hitbox(1, null)])
	rec.tick("one", [])
	rec.tick(1, [box])
	rec.tick(1, [], "more")


func play_lean() -> void:
	var rows = world(1)
	rec.limbs([rows[2]])
	rec.frame(ME, 1, [rows[0], rows[1]], {"camera": {"pos": EYE, "aim": Vector3(0, 1, 8), "fov": 60}})
	rec.tick(2, [])
	rec.limbs([rows[2], rows[3]])
	rec.limbs([])
	rec.frame(ME, 2, [])
	rec.limbs([rows[2]])
	rows[2]["radius"] = 9  # too late to matter


func play_rollback() -> void:
	var state = {"seed": 9007199254740993, "ships": [{"pos": [0.5, -2], "alive": false, "target": null}, {"name": "Zoë"}],
		"shots": [], "odd": [NAN, -INF]}
	var inputs = {"alice": {"fire": true}, "bob": 3}
	rec.load(ME, -1, state, {"resync": true})
	rec.step(ME, 0, inputs, state, {"predicted": ["bob"], "entities": [world(0)[0]], "hash": 4000000000})
	rec.load(ME, -1, state)
	rec.step(ME, 0, inputs, state)
	rec.frame(ME, 0, [], {"confirmed": -1})
	state["ships"].clear()  # too late to matter
	var loop = Ship.new()
	loop.pose = [loop, loop]
	for bad in [null, [1], loop]:
		rec.step(ME, 1, inputs, bad)
	loop.pose = null


class Ship:
	var pose = Transform2D(Vector2(1, 0), Vector2(0, 1), Vector2(0.1, 3))
	var turn = Quat()


func play_state() -> void:
	rec.step(ME, 0, {1: PoolByteArray([7])}, {"ship": Ship.new(), "box": Rect2(1, 2, 3, 4), "place": Transform()})


func play_bits() -> void:
	var file = File.new()
	file.open(OS.get_environment("NUMBERS"), File.READ)
	while file.get_position() < file.get_len():
		var x = file.get_double()
		rec.step(ME, 0, {"x": x}, {"x": [x]})


func play_flood() -> void:
	for tick in 500:
		rec.tick(tick, world(tick))


func play_crash() -> void:
	rec.tick(1, world(1))
	OS.delay_msec(1000)
	var _error = OS.kill(OS.get_process_id())


func bodies() -> Array:
	var rows = []
	for i in 16:
		var pos = [(i + 1) * 1.1 / 3, (i + 1) / 7.0, (i + 1) * -2.3 / 9]
		rows.append({"id": i, "pos": pos, "radius": 0.4, "vel": pos})
	return rows


func play_bench() -> void:
	var count = int(OS.get_environment("COUNT"))
	var file = File.new()
	file.open(rec.path + ".usual", File.WRITE)
	# Godot has no CPU clock, so this takes medians. The pause leaves the emitter's thread idle, as a game would.
	var emitter = []
	var usual = []
	for tick in count / 5:
		var start = OS.get_ticks_usec()
		rec.tick(tick, bodies())
		emitter.append(OS.get_ticks_usec() - start)
		OS.delay_usec(1500)
		start = OS.get_ticks_usec()
		file.store_line(to_json({"type": "tick", "t": 0, "tick": tick, "entities": bodies()}))
		usual.append(OS.get_ticks_usec() - start)
		OS.delay_usec(1500)
	emitter.sort()
	usual.sort()
	print("result ", emitter[count / 10], " ", usual[count / 10])
