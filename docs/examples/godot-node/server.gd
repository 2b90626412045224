# Moves the runners, and judges shots with Godot's physics. FAULT in the environment plants a fault in the rewind:
#
#     no_rewind   the shot is tested against the present
#     animation   the bodies go back, but their animations do not
#     physics     the nodes go back, but the physics is not told
extends Viewport

var fault: String = OS.get_environment("FAULT")
var tick: int = 0
var history: Dictionary = {}  # by tick, each runner's state by its name
var shots: Array = []  # to judge in this step


func _ready() -> void:
	$Hindsight.record_server(self, "tick")


func _physics_process(delta: float) -> void:
	tick += 1
	history[tick] = {
		"Runner": {"place": Vector3(4 * sin(tick / 40.0), 0, -9), "sway": tick * delta},
		"Giant": {"place": Vector3(6 * cos(tick / 70.0), 0, -14), "sway": tick * delta * 0.75},
	}
	pose(history[tick])
	while shots.size() > 0:
		judge(shots.pop_front())
	get_parent().send("Client", "receive_state", [tick, history[tick]])


func receive_shot(shot: Dictionary) -> void:
	shots.append(shot)


func judge(shot: Dictionary) -> void:
	var rewind_tick = tick if fault == "no_rewind" else shot.tick
	var past = history[rewind_tick].duplicate(true)
	if fault == "animation":
		for runner in past:
			past[runner].sway = history[tick][runner].sway
	pose(past)
	var hit = find_world().direct_space_state.intersect_ray(shot.from, shot.to, [$Yard.get_node(str(shot.peer))])
	$Hindsight.verdict(shot.peer, shot.id, shot.from, shot.to, hit, rewind_tick)
	pose(history[tick])


func pose(states: Dictionary) -> void:
	for runner in states:
		$Yard.get_node(runner).pose(states[runner])
		if fault != "physics":
			$Yard.get_node(runner).tell_physics()
