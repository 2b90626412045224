# A shooting range for Godot 3, with a server, a client and the delay between them in one script.
# Godot's physics judges each shot. With NO_REWIND=1 in the environment, the server forgets to rewind.
extends Spatial

const Hindsight = preload("res://hindsight.gd")
const RATE = 60
const DELAY = 3  # each way, in ticks
const INTERP = 6
const PLAYER = 1
const RUNNER = 2
const EYE = Vector3(0, 1.5, 0)
const RANGE = 50

var rec = Hindsight.new("user://match.jsonl", RATE, {"units": "m", "up": "y", "handed": "right", "range": RANGE})
var tick: int = 0
var history: Dictionary = {}  # where the runner was, by tick
var shots: Array = []  # on their way to the server
var hitboxes: Array = []  # the runner's collision shapes
var cover: CollisionShape


func _ready() -> void:
	var head = SphereShape.new()
	head.radius = 0.2
	var torso = CapsuleShape.new()
	torso.radius = 0.3
	torso.height = 0.7
	var upright = Basis(Vector3.RIGHT, PI / 2)
	hitboxes.append(add_body("head", head, Transform(Basis(), Vector3(0, 1.6, 0))))
	hitboxes.append(add_body("torso", torso, Transform(upright, Vector3(0, 0.7, 0))))

	var pillar = CubeMesh.new()
	pillar.size = Vector3(0.5, 3, 0.5)
	cover = add_body("cover", pillar.create_convex_shape(), Transform(Basis(), Vector3(1, 1.5, -5)))
	rec.now = 0
	rec.mesh(cover.global_transform.xform(pillar.get_faces()))


func _physics_process(_delta: float) -> void:
	tick += 1
	rec.now = float(tick) / RATE
	step_server()
	if tick > DELAY + INTERP:
		step_client()
	if tick == 5 * RATE:
		print("Wrote ", ProjectSettings.globalize_path(rec.path))
		get_tree().quit()


func step_server() -> void:
	history[tick] = Vector3(4 * sin(tick / 40.0), 0, -10)
	place_runner(history[tick])
	rec.tick(tick, entities())  # 1
	while shots.size() > 0 and shots[0].arrives <= tick:
		judge(shots.pop_front())


func judge(shot: Dictionary) -> void:
	var tested = tick if OS.has_environment("NO_REWIND") else shot.claimed
	place_runner(history[tested])
	var part = cast(shot.aim, []).get("collider", cover.get_parent()).name
	var fields = {"rewind_tick": tested, "rewound": entities()}
	if part != "cover":
		fields["target"] = RUNNER
		fields["part"] = part
	rec.verdict(PLAYER, shot.id, tick, "miss" if part == "cover" else "hit", fields)  # 5
	place_runner(history[tick])


# The client borrows the server's runner to draw with, and puts it back.
func step_client() -> void:
	place_runner(history[tick - DELAY])
	rec.snapshot(PLAYER, tick - DELAY, entities())  # 2
	var drawn = tick - DELAY - INTERP
	place_runner(history[drawn])
	rec.frame(PLAYER, drawn, entities())  # 3
	if tick % 10 == 0 and tick + DELAY < 5 * RATE:
		var aim = hitboxes[1 if tick % 20 == 0 else 0].global_transform.origin
		var level = cast(aim, [hitboxes[0].get_parent(), hitboxes[1].get_parent()])
		var wall = EYE.distance_to(level.position) if level else null
		rec.shot(PLAYER, tick, EYE, aim, drawn, {"shooter": PLAYER, "wall": wall})  # 4
		shots.append({"id": tick, "aim": aim, "claimed": drawn, "arrives": tick + DELAY})
	place_runner(history[tick])


# Moves the runner so that a ray in this same step finds it there.
func place_runner(feet: Vector3) -> void:
	for hitbox in hitboxes:
		var body = hitbox.get_parent()
		body.translation = feet
		body.force_update_transform()
		# Bullet, the default physics, keeps a body's old bounds until its next step, or until the body changes layers.
		body.collision_layer = 0
		body.collision_layer = 1


# Returns the world as it stands.
func entities() -> Array:
	var all = [{"id": PLAYER, "pos": EYE, "radius": 0.3}, {"id": RUNNER, "pos": hitboxes[0].get_parent().translation}]
	for hitbox in hitboxes:
		all.append(rec.hitbox(RUNNER, hitbox, {"part": hitbox.get_parent().name}))
	return all


func cast(aim: Vector3, spared: Array) -> Dictionary:
	return get_world().direct_space_state.intersect_ray(EYE, EYE + EYE.direction_to(aim) * RANGE, spared)


func add_body(called: String, shape: Shape, at: Transform) -> CollisionShape:
	var body = StaticBody.new()
	var collider = CollisionShape.new()
	body.name = called
	collider.shape = shape
	collider.transform = at
	body.add_child(collider)
	add_child(body)
	return collider
