// Akimbo: one animation on every body. Generated from the crate akimbo-c; do not edit.
//
// Give it a rig and its meshes once, a shape whenever that changes, and each frame a pose. You get the pose back, clean.
//
// Errors     A function that can fail returns an AkimboStatus. A null, or a length that does not fit, is such a failure.
//            No panic leaves the library. A handle that could not be made is set to null.
// Ownership  Each `_new` has a `_free`, which takes null too. Free handles once, in any order: each keeps what it needs
//            of the others. What you pass in is copied or used during the call, and never kept. What you are given a
//            pointer to lasts as long as the handle that it came from.
// Pointers   Each must lead to as many items as its count says. Strings are UTF-8, and end in a zero.
// Threads    Any number of threads may use a rig or a body at once. A corrector is for one thread at a time. Nothing may
//            be using a handle while it is freed. The library starts no thread, and opens no file.

#ifndef AKIMBO_H
#define AKIMBO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Rotations are copied onto the body's own bones.
#define AKIMBO_CORRECTION_OFF 0

// Hands follow their slots, and feet stay planted. It keeps nothing from frame to frame.
#define AKIMBO_CORRECTION_SLOTS 1

// Limbs also keep out of the body and the floor, and touches stay in place.
#define AKIMBO_CORRECTION_LIVE 2

// How a call went. After any but `AKIMBO_STATUS_OK`, `akimbo_error_message` says more.
typedef enum AkimboStatus {
  // It is done.
  AKIMBO_STATUS_OK = 0,
  // A pointer is null or misaligned, a length or an index is wrong, or a string is not UTF-8.
  AKIMBO_STATUS_BAD_ARGUMENT = 1,
  // The data breaks a rule: a number is not finite or out of range, or a list does not fit another.
  AKIMBO_STATUS_INVALID = 2,
  // There is no slider, preset, role or node of that name.
  AKIMBO_STATUS_UNKNOWN_NAME = 3,
  // There are more joints, vertices or morph targets than Akimbo takes.
  AKIMBO_STATUS_OVER_LIMIT = 4,
  // A fault in Akimbo. Free the handles that the call would have changed.
  AKIMBO_STATUS_INTERNAL = 5,
} AkimboStatus;

// One shape of a rig, ready to be drawn and corrected.
typedef struct AkimboBody AkimboBody;

// What one instance of a character keeps from frame to frame.
typedef struct AkimboCorrector AkimboCorrector;

// An engine's nodes and meshes, and the character that they make. One serves every instance.
typedef struct AkimboRig AkimboRig;

// A value for one slider.
typedef struct AkimboSetting {
  // Such as "weight".
  const char *slider;
  // Within its range.
  float value;
} AkimboSetting;

// What replaces the arrays of an `AkimboMesh` on one body. They last as long as that body's handle.
typedef struct AkimboGeometry {
  // As the mesh has.
  size_t vertex_count;
  // Three numbers for each vertex, in the mesh's own space and order.
  const float *positions;
  // The same; null if the mesh came without them.
  const float *normals;
  // As the mesh has.
  size_t skin_count;
  // Sixteen numbers for each node of its skin. A body's joints stand elsewhere, so these change with it.
  const float *inverse_binds;
} AkimboGeometry;

// A node's place relative to its parent: scale, then rotation, then translation.
typedef struct AkimboTransform {
  // In the parent's frame.
  float translation[3];
  // A unit quaternion: x, y, z, w.
  float rotation[4];
  // Along its own axes.
  float scale[3];
} AkimboTransform;

// A bone, or anything that a bone or a mesh hangs from.
typedef struct AkimboNode {
  // Roles are guessed from names and places.
  const char *name;
  // Its place among the nodes, before or after this one; or -1.
  int32_t parent;
  // In any pose, as the bind pose comes from the skins.
  struct AkimboTransform local;
  // A VRM role, such as "leftHand", in place of the guess; or null.
  const char *role;
  // Whether it swings with all that hang from it, as hair does; and then how, each from 0 to 1. 0.5 suits most.
  bool swings;
  // How firmly it keeps its shape.
  float stiffness;
  // How soon it comes to rest.
  float damping;
} AkimboNode;

// A morph target, which becomes a slider.
typedef struct AkimboMorph {
  // Targets of one name move together.
  const char *name;
  // Three numbers for each vertex.
  const float *shifts;
  // That at which the engine draws it at rest.
  float weight;
} AkimboMorph;

// The vertices of one mesh or surface, in its own space. Zero it, and set what it has.
typedef struct AkimboMesh {
  // The node that it is on, which carries it if it has no skin.
  size_t node;
  // The length of each array that has something for each vertex.
  size_t vertex_count;
  // Three numbers for each vertex.
  const float *positions;
  // The same, or null.
  const float *normals;
  // A multiple of three.
  size_t index_count;
  // Triangles: counter-clockwise seen from outside, or clockwise in a left-handed rig.
  const uint32_t *indices;
  // How many nodes carry it; 0 for a rigid mesh.
  size_t skin_count;
  // Those nodes.
  const uint32_t *skin_nodes;
  // Sixteen numbers for each of them, column after column.
  const float *inverse_binds;
  // How many joints each vertex has: 4 or 8, or 0 for a rigid mesh.
  size_t influences;
  // That many places in the skin for each vertex.
  const uint16_t *joints;
  // One for each of those.
  const float *weights;
  // It may be 0.
  size_t morph_count;
  // Its morph targets.
  const struct AkimboMorph *morphs;
} AkimboMesh;

// A character as the engine holds it: in any unit, and with any axis up. Leave out the node by which the game moves it.
typedef struct AkimboRigInfo {
  // For messages.
  const char *name;
  // Whether the engine's axes are, as Unity's are. That holds for all that it gives and gets.
  bool left_handed;
  // At least 1.
  size_t node_count;
  // A pose has a transform for each, in this order.
  const struct AkimboNode *nodes;
  // At least 1.
  size_t mesh_count;
  // The skin, and any garments, hair and props.
  const struct AkimboMesh *meshes;
} AkimboRigInfo;

// One of a rig's sliders.
typedef struct AkimboSlider {
  // Such as "weight".
  const char *name;
  // Such as "torso"; "morphs" for one of the meshes' own morph targets.
  const char *group;
  // The least that it takes.
  float min;
  // The most.
  float max;
  // Its value on the neutral body.
  float neutral;
} AkimboSlider;

// A rig's lists. They last as long as its handle.
typedef struct AkimboRigLists {
  // The length of `sliders`.
  size_t slider_count;
  // For `akimbo_body_new`.
  const struct AkimboSlider *sliders;
  // The length of `presets`.
  size_t preset_count;
  // Named shapes, such as "sumo". The first is "neutral".
  const char *const *presets;
  // The length of `warnings`.
  size_t warning_count;
  // What was amiss, but not enough to refuse it. Show these: a rig that is no humanoid plays uncorrected.
  const char *const *warnings;
} AkimboRigLists;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.1.0". It lasts as long as the program.
const char *akimbo_version(void);

// Makes the body of a preset, or of "neutral" for null, with `settings` over it. It blocks for longer than a frame.
enum AkimboStatus akimbo_body_new(const struct AkimboRig *rig,
                                  const char *preset,
                                  const struct AkimboSetting *settings,
                                  size_t setting_count,
                                  struct AkimboBody **out);

// Gives the arrays of one of the rig's meshes, by its place among them.
enum AkimboStatus akimbo_body_geometry(const struct AkimboBody *body, size_t mesh, struct AkimboGeometry *out);

// Correctors that have it go on working.
void akimbo_body_free(struct AkimboBody *body);

// Finds the roles, makes the body sliders and places the slots. It blocks.
enum AkimboStatus akimbo_rig_new(const struct AkimboRigInfo *info, struct AkimboRig **out);

// It starts at `AKIMBO_CORRECTION_LIVE`, with a floor under its soles.
enum AkimboStatus akimbo_corrector_new(const struct AkimboBody *body, struct AkimboCorrector **out);

// Goes on with another shape of the same rig, at once. Swap the meshes in the same frame.
enum AkimboStatus akimbo_corrector_set_body(struct AkimboCorrector *corrector, const struct AkimboBody *body);

// Takes one of `AKIMBO_CORRECTION_*`.
enum AkimboStatus akimbo_corrector_set_correction(struct AkimboCorrector *corrector, uint32_t correction);

// `height` is in metres over the soles of the rig at rest. One who swims, climbs or falls has no floor.
enum AkimboStatus akimbo_corrector_set_floor(struct AkimboCorrector *corrector, bool has_floor, float height);

// Whether `live` corrects the neutral body too, as captures, trackers and physics need. At first it does not.
enum AkimboStatus akimbo_corrector_set_clean(struct AkimboCorrector *corrector, bool cleans);

// `matrix` has 16 numbers, column by column: from the space of the topmost nodes to a world whose Y is up. By it, nodes that
// swing feel the engine move and turn the character.
enum AkimboStatus akimbo_corrector_set_placement(struct AkimboCorrector *corrector,
                                                 const float *matrix);

// Forgets earlier frames, as after a cut.
enum AkimboStatus akimbo_corrector_reset(struct AkimboCorrector *corrector);

// Corrects each node's local transform in place, `seconds` after the last call. It does not allocate.
//
// A translation, rotation or scale that still holds what the last call wrote stands for what that call was given. So
// nodes that no clip animates need not be put back.
enum AkimboStatus akimbo_corrector_correct(struct AkimboCorrector *corrector,
                                           struct AkimboTransform *pose,
                                           size_t node_count,
                                           float seconds);

// Takes the last correction off a pose, for a character that goes on without Akimbo.
enum AkimboStatus akimbo_corrector_restore(struct AkimboCorrector *corrector,
                                           struct AkimboTransform *pose,
                                           size_t node_count);

// The pose stays as it is.
void akimbo_corrector_free(struct AkimboCorrector *corrector);

// Gives its sliders, presets and warnings.
enum AkimboStatus akimbo_rig_lists(const struct AkimboRig *rig, struct AkimboRigLists *out);

// Finds the node that is the joint of this name, or of this VRM role such as "leftHand".
enum AkimboStatus akimbo_rig_find_node(const struct AkimboRig *rig, const char *joint, size_t *out);

// Its bodies and their correctors go on working.
void akimbo_rig_free(struct AkimboRig *rig);

// The cause and the remedy of this thread's last failure, or "". It lasts until the thread's next failure.
const char *akimbo_error_message(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* AKIMBO_H */
