# Plays ten seconds between a server and a client, each in a world of its own, and stands in for the network.
# Only server.gd and client.gd have what a real game needs.
extends Node

const RATE = 60
const DELAY = 4  # each way, in ticks

var steps: int = 0
var in_flight: Array = []


func _ready() -> void:
	$Server/Hindsight.folder = "res://"
	$Client/Hindsight.folder = "res://"


func _physics_process(_delta: float) -> void:
	steps += 1
	# With --fixed-fps the match runs faster than the clock.
	$Server/Hindsight.now = float(steps) / RATE
	$Client/Hindsight.now = float(steps) / RATE
	while in_flight.size() > 0 and in_flight[0].arrives <= steps:
		var message = in_flight.pop_front()
		get_node(message.to).callv(message.method, message.arguments)
	if steps == 10 * RATE:
		get_tree().quit()


# Does the job of rpc().
func send(to: String, method: String, arguments: Array) -> void:
	in_flight.append({"arrives": steps + DELAY, "to": to, "method": method, "arguments": arguments})
