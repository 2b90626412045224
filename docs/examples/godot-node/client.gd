# Draws the runners a little in the past, and fires at their hitboxes in turn, with an unsteady hand.
extends Viewport

const PEER = 1
const INTERP = 6  # ticks
const RANGE = 40

var render_tick = null  # until enough states have come
var states: Dictionary = {}  # by tick
var newest: int = 0
var fired: int = 0
var hand := RandomNumberGenerator.new()


func _ready() -> void:
	hand.seed = 1
	$Hindsight.record_client(PEER, self, "render_tick")


func receive_state(tick: int, state: Dictionary) -> void:
	states[tick] = state
	newest = tick
	$Hindsight.snapshot(tick, {"Runner": state.Runner.place, "Giant": state.Giant.place})


func _process(_delta: float) -> void:
	if newest <= INTERP:
		return
	render_tick = newest - INTERP
	for runner in states[render_tick]:
		$Yard.get_node(runner).pose(states[render_tick][runner])


func _physics_process(_delta: float) -> void:
	if render_tick != null and render_tick % 8 == 0 and fired < 70:
		fire()


func fire() -> void:
	fired += 1
	var target = $Yard/Runner if fired % 2 == 0 else $Yard/Giant
	var shake = Vector3(hand.randf_range(-0.15, 0.15), hand.randf_range(-0.15, 0.15), 0) * target.scale
	$Camera.look_at(target.hitboxes()[fired % 3].get_child(0).global_transform.origin + shake, Vector3.UP)
	var from = $Camera.global_transform.origin
	var to = from - $Camera.global_transform.basis.z * RANGE
	get_parent().send("Server", "receive_shot", [{"peer": PEER, "id": fired, "from": from, "to": to, "tick": render_tick}])
	$Hindsight.shot(fired, from, to, render_tick)
