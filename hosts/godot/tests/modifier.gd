extends SceneTree
## What the modifier does to a scene, and what it leaves alone. Exits with the number of failures.

var _failures := 0


func _initialize() -> void:
	var hero: Node = load("res://hero.glb").instantiate()
	root.add_child(hero)
	await process_frame
	var skeleton: Skeleton3D = hero.find_children("*", "Skeleton3D")[0]
	var part: MeshInstance3D = skeleton.find_children("*", "MeshInstance3D")[0]
	var mesh := part.mesh
	var modifier := AkimboModifier.new()
	modifier.name = "Akimbo"
	modifier.preset = "sumo"
	modifier.set_slider("hips", 0.5)
	skeleton.add_child(modifier)
	await modifier.body_changed
	_require(part.get_base() != mesh.get_rid() and part.mesh == mesh, "it draws a mesh of its own")
	_require(modifier.get("sliders/weight") == 1.0, "a slider follows the preset")
	var names := modifier.get_property_list().map(func(it: Dictionary) -> String: return it.name)
	_require("sliders/belly" in names, "the inspector lists the sliders")

	modifier.owner = hero
	var packed := PackedScene.new()
	packed.pack(hero)
	ResourceSaver.save(packed, "res://saved.tscn")
	var text := FileAccess.get_file_as_string("res://saved.tscn")
	_require("sliders/hips = 0.5" in text, "a slider that is set is saved")
	_require(not "sliders/weight" in text, "one that follows the preset is not")
	var again: Node = load("res://saved.tscn").instantiate()
	_require(again.find_child("Akimbo").get_slider("hips") == 0.5, "it is loaded again")
	again.free()

	var garment: MeshInstance3D = part.duplicate()
	skeleton.add_child(garment)
	await modifier.body_changed
	_require(garment.get_base() != mesh.get_rid(), "a mesh that is added is shaped too")
	garment.free()
	await modifier.body_changed

	var jaw := skeleton.find_bone("jaw")
	var turns: Array[float] = []
	modifier.springs = {"jaw": Vector2(0.4, 0.5)}
	await modifier.body_changed
	modifier.modification_processed.connect(
		func() -> void: turns.append(skeleton.get_bone_pose_rotation(jaw).get_angle())
	)
	for frame in 6:
		hero.position.x += 0.05
		await process_frame
	_require(turns.max() > 0.05, "a spring feels the character move")

	modifier.active = false
	await process_frame
	await process_frame
	_require(part.get_base() == mesh.get_rid(), "when inactive it gives the mesh back")
	modifier.active = true
	modifier.wait_for_body()
	modifier.free()
	_require(part.get_base() == mesh.get_rid(), "so it does when freed")
	quit(_failures)


func _require(holds: bool, what: String) -> void:
	if not holds:
		printerr("not so: ", what)
		_failures += 1
