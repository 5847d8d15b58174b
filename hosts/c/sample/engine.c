#include "engine.h"

#include <cjson/cJSON.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Every array is the tail of a block, and all are freed together.
typedef struct Block {
    struct Block *next;
    max_align_t items[];
} Block;

// An accessor, as floats. It has none if it is missing or damaged.
typedef struct {
    size_t count, width;
    float *numbers;
} Rows;

typedef struct {
    float *target;
    Rows times, keys;
} Channel;

struct Engine {
    AkimboRigInfo rig;
    AkimboTransform *pose;
    size_t channel_count;
    Channel *channels;
    Block *blocks;
    // The nodes' names lie in it.
    cJSON *json;
    const unsigned char *binary;
    size_t binary_size;
};

static void *allocate(Engine *engine, size_t count, size_t size) {
    Block *block = calloc(1, sizeof(Block) + count * size);
    if (!block) abort();
    block->next = engine->blocks;
    engine->blocks = block;
    return block->items;
}

static const cJSON *field(const cJSON *owner, const char *key) { return cJSON_GetObjectItemCaseSensitive(owner, key); }

static size_t number(const cJSON *value) { return value && value->valueint > 0 ? (size_t)value->valueint : 0; }

static size_t length(const cJSON *list) { return (size_t)cJSON_GetArraySize(list); }

static const char *text(const cJSON *value) { return value && value->valuestring ? value->valuestring : ""; }

// The item of one of the file's lists that an index names.
static const cJSON *item(const Engine *engine, const char *list, const cJSON *index) {
    return index ? cJSON_GetArrayItem(field(engine->json, list), index->valueint) : NULL;
}

// A bake gives each accessor a view of its own, with no gaps.
static Rows rows(Engine *engine, const cJSON *index, size_t width) {
    const cJSON *accessor = item(engine, "accessors", index);
    const size_t kind = number(field(accessor, "componentType")), size = kind == 5121 ? 1 : kind == 5123 ? 2 : 4;
    const size_t count = number(field(accessor, "count"));
    const size_t start = number(field(item(engine, "bufferViews", field(accessor, "bufferView")), "byteOffset"));
    if (count == 0 || start + count * width * size > engine->binary_size) return (Rows){0};
    float *numbers = allocate(engine, count * width, sizeof(float));
    for (size_t i = 0; i < count * width; i++) {
        uint32_t word = 0;
        memcpy(&word, engine->binary + start + i * size, size);
        numbers[i] = (float)word;
        if (kind == 5126) memcpy(&numbers[i], &word, sizeof word);
    }
    return (Rows){count, width, numbers};
}

static AkimboMesh read_mesh(Engine *engine, size_t node, const cJSON *surface, const cJSON *skin) {
    const cJSON *attributes = field(surface, "attributes"), *bones = field(skin, "joints");
    const Rows positions = rows(engine, field(attributes, "POSITION"), 3), corners = rows(engine, field(surface, "indices"), 1);
    const Rows normals = rows(engine, field(attributes, "NORMAL"), 3), binds = rows(engine, field(skin, "inverseBindMatrices"), 16);
    const Rows places = rows(engine, field(attributes, "JOINTS_0"), 4), weights = rows(engine, field(attributes, "WEIGHTS_0"), 4);
    uint32_t *indices = allocate(engine, corners.count, sizeof(uint32_t));
    for (size_t i = 0; i < corners.count; i++) indices[i] = (uint32_t)corners.numbers[i];
    AkimboMesh mesh = {.node = node, .vertex_count = positions.count, .positions = positions.numbers};
    mesh.normals = normals.count == positions.count ? normals.numbers : NULL;
    mesh.index_count = corners.count;
    mesh.indices = indices;
    if (binds.count == 0 || places.count != positions.count || weights.count != positions.count) return mesh;

    uint16_t *joints = allocate(engine, 4 * places.count, sizeof(uint16_t));
    for (size_t i = 0; i < 4 * places.count; i++) joints[i] = (uint16_t)places.numbers[i];
    uint32_t *nodes = allocate(engine, binds.count, sizeof(uint32_t));
    for (size_t i = 0; i < binds.count; i++) nodes[i] = (uint32_t)number(cJSON_GetArrayItem(bones, (int)i));
    mesh.skin_count = binds.count;
    mesh.skin_nodes = nodes;
    mesh.inverse_binds = binds.numbers;
    mesh.influences = 4;
    mesh.joints = joints;
    mesh.weights = weights.numbers;
    return mesh;
}

static void read_vector(const cJSON *list, float *out, int width) {
    for (int i = 0; i < width && i < cJSON_GetArraySize(list); i++) out[i] = (float)cJSON_GetArrayItem(list, i)->valuedouble;
}

static const cJSON *surfaces_of(const Engine *engine, const cJSON *node) {
    return field(item(engine, "meshes", field(node, "mesh")), "primitives");
}

static void read_nodes(Engine *engine, const char *name) {
    const cJSON *all = field(engine->json, "nodes"), *node, *one;
    size_t count = length(all), surfaces = 0, i = 0;
    cJSON_ArrayForEach(node, all) surfaces += length(surfaces_of(engine, node));
    AkimboNode *nodes = allocate(engine, count, sizeof(AkimboNode));
    AkimboMesh *meshes = allocate(engine, surfaces, sizeof(AkimboMesh));
    engine->pose = allocate(engine, count, sizeof(AkimboTransform));
    engine->rig = (AkimboRigInfo){.name = name, .node_count = count, .nodes = nodes, .meshes = meshes};
    for (size_t j = 0; j < count; j++) nodes[j].parent = -1;
    cJSON_ArrayForEach(node, all) {
        AkimboTransform local = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
        read_vector(field(node, "translation"), local.translation, 3);
        read_vector(field(node, "rotation"), local.rotation, 4);
        read_vector(field(node, "scale"), local.scale, 3);
        nodes[i].local = engine->pose[i] = local;
        nodes[i].name = text(field(node, "name"));
        nodes[i].role = cJSON_GetStringValue(field(field(node, "extras"), "role"));
        cJSON_ArrayForEach(one, field(node, "children")) {
            if (number(one) < count) nodes[number(one)].parent = (int32_t)i;
        }
        cJSON_ArrayForEach(one, surfaces_of(engine, node)) {
            meshes[engine->rig.mesh_count++] = read_mesh(engine, i, one, item(engine, "skins", field(node, "skin")));
        }
        i++;
    }
}

static void read_animation(Engine *engine) {
    const cJSON *animation = cJSON_GetArrayItem(field(engine->json, "animations"), 0), *channel;
    engine->channels = allocate(engine, length(field(animation, "channels")), sizeof(Channel));
    cJSON_ArrayForEach(channel, field(animation, "channels")) {
        const cJSON *keys = cJSON_GetArrayItem(field(animation, "samplers"), (int)number(field(channel, "sampler")));
        const size_t node = number(field(field(channel, "target"), "node"));
        const char part = text(field(field(channel, "target"), "path"))[0];
        if (node >= engine->rig.node_count || part == 'w') continue;
        AkimboTransform *local = &engine->pose[node];
        const Channel read = {
            .target = part == 't' ? local->translation : part == 'r' ? local->rotation : local->scale,
            .times = rows(engine, field(keys, "input"), 1),
            .keys = rows(engine, field(keys, "output"), part == 'r' ? 4 : 3),
        };
        if (read.times.count > 0 && read.times.count == read.keys.count) engine->channels[engine->channel_count++] = read;
    }
}

Engine *engine_load(const char *path) {
    Engine *engine = calloc(1, sizeof(Engine));
    FILE *file = engine ? fopen(path, "rb") : NULL;
    // A GLB starts with its kind, its version, its length, and the length and the kind of its JSON.
    uint32_t header[5];
    if (file && fread(header, sizeof header, 1, file) == 1 && !memcmp(header, "glTF", 4) && header[2] >= 28 + (size_t)header[3]) {
        const size_t size = header[2] - sizeof header;
        unsigned char *rest = allocate(engine, size, 1);
        if (fread(rest, size, 1, file) == 1) engine->json = cJSON_ParseWithLength((const char *)rest, header[3]);
        engine->binary = rest + header[3] + 8;
        engine->binary_size = size - header[3] - 8;
    }
    if (file) fclose(file);
    if (!engine || !engine->json) {
        engine_free(engine);
        return NULL;
    }
    read_nodes(engine, path);
    read_animation(engine);
    return engine;
}

void engine_free(Engine *engine) {
    if (!engine) return;
    for (Block *block = engine->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    cJSON_Delete(engine->json);
    free(engine);
}

const AkimboRigInfo *engine_rig(const Engine *engine) { return &engine->rig; }

AkimboTransform *engine_pose(Engine *engine) { return engine->pose; }

// Keys are linear. Rotations go by the shorter way, at an even speed.
static void sample(const Channel *channel, float time) {
    const float *times = channel->times.numbers;
    const size_t width = channel->keys.width;
    size_t from = 0;
    while (from + 1 < channel->times.count && times[from + 1] <= time) from++;
    const size_t to = from + 1 < channel->times.count && times[from] <= time ? from + 1 : from;
    const float *a = channel->keys.numbers + from * width, *b = channel->keys.numbers + to * width;
    float take = to > from ? (time - times[from]) / (times[to] - times[from]) : 0, keep = 1 - take;
    if (width == 4) {
        const float dot = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3], angle = acosf(fminf(fabsf(dot), 1));
        if (angle > 1e-3f) {
            keep = sinf(keep * angle) / sinf(angle);
            take = sinf(take * angle) / sinf(angle);
        }
        take = copysignf(take, dot);
    }
    for (size_t i = 0; i < width; i++) channel->target[i] = a[i] * keep + b[i] * take;
}

void engine_animate(Engine *engine, float time) {
    for (size_t i = 0; i < engine->channel_count; i++) sample(&engine->channels[i], time);
}

void engine_position(const Engine *engine, size_t node, float position[3]) {
    memset(position, 0, 3 * sizeof(float));
    for (int32_t at = (int32_t)node; at >= 0; at = engine->rig.nodes[at].parent) {
        const AkimboTransform *local = &engine->pose[at];
        const float *q = local->rotation;
        float v[3], t[3];
        for (int i = 0; i < 3; i++) v[i] = position[i] * local->scale[i];
        for (int i = 0, j = 1, k = 2; i < 3; j = k, k = i++) t[i] = 2 * (q[j] * v[k] - q[k] * v[j]);
        for (int i = 0, j = 1, k = 2; i < 3; j = k, k = i++) {
            position[i] = local->translation[i] + v[i] + q[3] * t[i] + q[j] * t[k] - q[k] * t[j];
        }
    }
}
