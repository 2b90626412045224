# Turns what is solid and fixed in a scene into triangles. They are for pictures: diagnosis uses each ray's own "wall".

const _SIDES = 12  # of a round shape
const _BATCH = 300  # vertices in one event, since GDScript is slow to build a long line

var _godot_4: bool = Engine.get_version_info()["major"] >= 4
var _triangles_of: Dictionary = {}  # by shape, which many bodies may share


# Writes the level at and below a node, for the Hindsight node that asks.
func write(hindsight, node) -> void:
	if node.is_in_group(hindsight.GROUP):
		return
	if node.get_class().begins_with("StaticBody") and hindsight.stops_shots(node):
		_write_shapes(hindsight.recorder(), node)
	elif (node.is_class("GridMap") or node.get("use_collision")) and hindsight.stops_shots(node):
		# A grid map and the root of a CSG tree both list a transform and a mesh, in turn.
		var meshes = node.get_meshes()
		for i in range(0, meshes.size(), 2):
			_write_triangles(hindsight.recorder(), node.global_transform * meshes[i], meshes[i + 1].get_faces())
	for child in node.get_children():
		write(hindsight, child)


func _write_shapes(recorder, body) -> void:
	for holder in body.get_shape_owners():
		if body.is_shape_owner_disabled(holder):
			continue
		for i in body.shape_owner_get_shape_count(holder):
			var shape = body.shape_owner_get_shape(holder, i)
			if not _triangles_of.has(shape):
				_triangles_of[shape] = _triangles_2d(shape) if shape is Shape2D else _triangles_3d(shape)
			if _triangles_of[shape].size() == 0:
				recorder.report("pictures of the level will lack its " + shape.get_class())
			_write_triangles(recorder, body.global_transform * body.shape_owner_get_transform(holder), _triangles_of[shape])


func _write_triangles(recorder, pose, corners) -> void:
	for first in range(0, corners.size(), _BATCH):
		var vertices = []
		for i in range(first, int(min(first + _BATCH, corners.size()))):
			var corner = pose * corners[i]
			vertices.append(Vector3(corner.x, corner.y, 0) if corner is Vector2 else corner)
		recorder.mesh(vertices)


# Each of these returns three corners for each triangle, or none for a shape that it does not know.


func _triangles_2d(shape) -> Array:
	match shape.get_class():
		"RectangleShape2D":
			var half = _half_size(shape)
			return _fan([half, Vector2(-half.x, half.y), -half, Vector2(half.x, -half.y)])
		"ConvexPolygonShape2D":
			return _fan(shape.points)
		"CircleShape2D":
			return _fan(_oval(shape.radius, 0.0))
		"CapsuleShape2D":
			return _fan(_oval(shape.radius, _half_segment(shape)))
		"SegmentShape2D":
			return [shape.a, shape.b, shape.b]
		"ConcavePolygonShape2D":
			var corners = []
			for i in range(0, shape.segments.size() - 1, 2):
				corners += [shape.segments[i], shape.segments[i + 1], shape.segments[i + 1]]
			return corners
	return []


func _triangles_3d(shape) -> Array:
	var points = []
	match shape.get_class().trim_suffix("3D"):
		"ConcavePolygonShape":
			return Array(shape.get_faces())
		"ConvexPolygonShape":
			points = Array(shape.points)
		"BoxShape":
			for i in 8:
				points.append(_half_size(shape) * Vector3(1 if i & 1 else -1, 1 if i & 2 else -1, 1 if i & 4 else -1))
		"CylinderShape":
			points = _spun([Vector2(shape.radius, shape.height / 2), Vector2(shape.radius, -shape.height / 2)], false)
		"SphereShape":
			points = _spun(_oval(shape.radius, 0.0), false)
		"CapsuleShape":
			points = _spun(_oval(shape.radius, _half_segment(shape)), not _godot_4)
	return _hull(points)


func _half_size(box):
	return box.size / 2 if _godot_4 else box.extents


func _half_segment(capsule) -> float:
	return capsule.height / 2 - (capsule.radius if _godot_4 else 0.0)


# Returns the outline of a circle whose halves are moved apart, each by stretch along y.
func _oval(radius: float, stretch: float) -> Array:
	var outline = []
	for side in [1, -1]:
		for i in range(0, _SIDES + 1, 2):
			var angle = PI * i / _SIDES
			outline.append(side * Vector2(radius * cos(angle), radius * sin(angle) + stretch))
	return outline


# Returns points on the surface that an outline sweeps as it spins about its y, which becomes y or z.
func _spun(outline: Array, along_z: bool) -> Array:
	var points = []
	for point in outline:
		for i in _SIDES:
			var out = Vector2(point.x, 0).rotated(TAU * i / _SIDES)
			points.append(Vector3(out.x, out.y, point.y) if along_z else Vector3(out.x, point.y, out.y))
	return points


func _fan(outline) -> Array:
	var corners = []
	for i in range(2, outline.size()):
		corners += [outline[0], outline[i - 1], outline[i]]
	return corners


# Returns the convex hull, which Godot does not hand to scripts. It starts as the two sides of one triangle. Each point
# then replaces the faces that it sees with a cone from their rim.
func _hull(points: Array) -> Array:
	if points.size() < 3:
		return []
	var a = points[0]
	var b = a
	var c = a
	var apex = a
	for point in points:
		if a.distance_to(point) > a.distance_to(b):
			b = point
	for point in points:
		if _normal([a, b, point]).length() > _normal([a, b, c]).length():
			c = point
	for point in points:
		if abs(_height([a, b, c], point)) > abs(_height([a, b, c], apex)):
			apex = point

	var slack = 1e-5 * a.distance_to(b)  # a point this near to a face is on it
	var faces = [[a, b, c], [a, c, b]]
	for point in [apex] + points:
		var kept = []
		var edges = []  # of the faces that it sees
		for face in faces:
			if _height(face, point) > slack:
				edges += [[face[0], face[1]], [face[1], face[2]], [face[2], face[0]]]
			else:
				kept.append(face)
		for edge in edges:
			if not edges.has([edge[1], edge[0]]):
				kept.append([edge[0], edge[1], point])
		faces = kept
	var corners = []
	for face in faces:
		corners += face
	return corners


func _normal(face: Array) -> Vector3:
	return (face[1] - face[0]).cross(face[2] - face[0])


func _height(face: Array, point: Vector3) -> float:
	return _normal(face).normalized().dot(point - face[0])
