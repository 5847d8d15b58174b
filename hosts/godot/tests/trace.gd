extends SceneTree
## Plays a character through an AnimationTree, and prints a trace for `akimbo-reference`.
## Its arguments are the file, and `slots`, `live`, or `keys` to play it without Akimbo.

var _skeleton: Skeleton3D
var _tree := AnimationTree.new()
var _modifier := AkimboModifier.new()
var _wrists: Array[int] = []
var _weight := -0.0625
var _frames := 0
var _time := -1.0


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var hero: Node = load(arguments[0]).instantiate()
	root.add_child(hero)
	await process_frame
	_skeleton = hero.find_children("*", "Skeleton3D")[0]
	_skeleton.add_child(_modifier)
	if "slots" in arguments:
		_modifier.correction = AkimboModifier.CORRECTION_SLOTS
	_set_weight(_weight)
	_wrists.assign([_modifier.find_bone("leftHand"), _modifier.find_bone("rightHand")])

	var player: AnimationPlayer = hero.get_node("AnimationPlayer")
	var clip := AnimationNodeAnimation.new()
	clip.animation = player.get_animation_list()[0]
	_tree.tree_root = clip
	_tree.anim_player = player.get_path()
	hero.add_child(_tree)
	await process_frame
	_modifier.reset()
	if "keys" in arguments:
		_modifier.free()
		_skeleton.skeleton_updated.connect(_print_frame)
	else:
		_modifier.modification_processed.connect(_on_corrected)


func _set_weight(weight: float) -> void:
	_weight = weight
	_modifier.set("sliders/weight", weight)
	_modifier.wait_for_body()


func _on_corrected() -> void:
	if _print_frame() and _frames % 10 == 0:
		_set_weight.call_deferred(minf(_weight + 0.0625, 1.0))


## Whether time has passed. A new skin makes Godot pose the skeleton once more within a frame.
func _print_frame() -> bool:
	var time: float = _tree.get("parameters/current_position")
	var is_new := time != _time
	var line: Array = ["frame", time, 1.0 / 60.0 if is_new else 0.0, _weight]
	for bone in _wrists:
		var place := _skeleton.global_transform * _skeleton.get_bone_global_pose(bone).origin
		line.append_array([place.x, place.y, place.z])
	print(" ".join(line.map(str)))
	_time = time
	_frames += int(is_new)
	if _frames == 180:
		quit()
	return is_new
