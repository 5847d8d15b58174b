// A tiny engine for the sample: it loads a GLB that `akimbo bake` wrote, and plays its first animation.
#ifndef ENGINE_H
#define ENGINE_H

#include "akimbo.h"

typedef struct Engine Engine;

// Null if the file cannot be read.
Engine *engine_load(const char *path);
void engine_free(Engine *engine);

// Its nodes and meshes, as Akimbo takes them.
const AkimboRigInfo *engine_rig(const Engine *engine);

// Each node's local transform.
AkimboTransform *engine_pose(Engine *engine);

// Writes into the pose what the animation has keys for.
void engine_animate(Engine *engine, float time);

// Where a node stands in the scene.
void engine_position(const Engine *engine, size_t node, float position[3]);

#endif
