# A target with a hitbox on each of three bones. Its state is its place, and the seconds for which it has swayed.
extends Spatial


func _ready() -> void:
	$AnimationPlayer.play("sway")


func pose(state: Dictionary) -> void:
	translation = state.place
	$AnimationPlayer.seek(fposmod(state.sway, 1.0), true)
	$Skeleton.get_bone_global_pose(0)  # makes the skeleton move its attachments now, and not after this step


# Makes a ray in this same step find the hitboxes where their nodes are.
func tell_physics() -> void:
	for hitbox in hitboxes():
		hitbox.force_update_transform()
		# Bullet, the default physics, keeps a body's old bounds until its next step, or until the body changes layers.
		hitbox.collision_layer = 0
		hitbox.collision_layer = 1


func hitboxes() -> Array:
	return [$Skeleton/Torso/Hitbox, $Skeleton/Head/Hitbox, $Skeleton/Arm/Hitbox]
