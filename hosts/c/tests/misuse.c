// Nulls, wrong lengths and wrong names are errors with messages, and handles can be freed in any order.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../sample/engine.h"

#define GIVES(status, words, call) gives(AKIMBO_STATUS_##status, words, call, __LINE__)

static int failures;

static void gives(AkimboStatus wanted, const char *words, AkimboStatus status, int line) {
    if (status == wanted && strstr(akimbo_error_message(), words)) return;
    fprintf(stderr, "line %d: status %d, \"%s\"\n", line, (int)status, akimbo_error_message());
    failures++;
}

static AkimboStatus with_mesh(AkimboRigInfo info, AkimboMesh mesh) {
    AkimboRig *rig = (AkimboRig *)&info;
    info.mesh_count = 1;
    info.meshes = &mesh;
    AkimboStatus status = akimbo_rig_new(&info, &rig);
    failures += rig != NULL;
    return status;
}

static void rigs(const AkimboRigInfo *info) {
    AkimboRig *rig;
    GIVES(BAD_ARGUMENT, "`info` is null", akimbo_rig_new(NULL, &rig));
    GIVES(BAD_ARGUMENT, "`out` is null", akimbo_rig_new(info, NULL));
    GIVES(BAD_ARGUMENT, "`name` is null", akimbo_rig_new(&(AkimboRigInfo){0}, &rig));
    GIVES(BAD_ARGUMENT, "not UTF-8", akimbo_rig_new(&(AkimboRigInfo){.name = "\xff"}, &rig));
    GIVES(BAD_ARGUMENT, "`nodes` is null", akimbo_rig_new(&(AkimboRigInfo){.name = "", .node_count = 3}, &rig));
    GIVES(INVALID, "no triangles", akimbo_rig_new(&(AkimboRigInfo){.name = ""}, &rig));

    AkimboMesh mesh;
#define WITH(field, value) (mesh = info->meshes[0], mesh.field = (value), with_mesh(*info, mesh))
    GIVES(BAD_ARGUMENT, "`positions` is null", WITH(positions, NULL));
    GIVES(BAD_ARGUMENT, "`weights` is null", WITH(weights, NULL));
    GIVES(BAD_ARGUMENT, "cannot have", WITH(vertex_count, SIZE_MAX));
    GIVES(BAD_ARGUMENT, "multiple of three", WITH(index_count, 4));
    GIVES(BAD_ARGUMENT, "`influences` is 3", WITH(influences, 3));
    GIVES(BAD_ARGUMENT, "`morphs` is null", WITH(morph_count, 1));
    GIVES(INVALID, "a triangle uses vertex", WITH(vertex_count, 2));
    GIVES(INVALID, "of a skin of 1", WITH(skin_count, 1));
    GIVES(INVALID, "node 99999", WITH(node, 99999));
}

int main(int argc, char **argv) {
    Engine *engine = argc == 2 ? engine_load(argv[1]) : NULL;
    if (!engine) return 2;
    const size_t count = engine_rig(engine)->node_count;
    AkimboTransform *pose = engine_pose(engine);
    rigs(engine_rig(engine));

    AkimboRig *rig;
    AkimboRigLists lists;
    size_t node;
    GIVES(OK, "", akimbo_rig_new(engine_rig(engine), &rig));
    GIVES(BAD_ARGUMENT, "`rig` is null", akimbo_rig_lists(NULL, &lists));
    GIVES(OK, "", akimbo_rig_lists(rig, &lists));
    failures += strcmp(lists.presets[0], "neutral") || strcmp(lists.sliders[0].name, "weight") || lists.sliders[0].max != 1;
    GIVES(UNKNOWN_NAME, "leftWing", akimbo_rig_find_node(rig, "leftWing", &node));

    AkimboBody *body;
    AkimboGeometry geometry;
    GIVES(UNKNOWN_NAME, "giant", akimbo_body_new(rig, "giant", NULL, 0, &body));
    GIVES(BAD_ARGUMENT, "`settings` is null", akimbo_body_new(rig, NULL, NULL, 1, &body));
    GIVES(UNKNOWN_NAME, "wieght", akimbo_body_new(rig, NULL, &(AkimboSetting){"wieght", 1}, 1, &body));
    GIVES(INVALID, "outside its range", akimbo_body_new(rig, NULL, &(AkimboSetting){"weight", NAN}, 1, &body));
    GIVES(OK, "", akimbo_body_new(rig, "sumo", NULL, 0, &body));
    akimbo_rig_free(rig);
    GIVES(BAD_ARGUMENT, "`mesh` is 999", akimbo_body_geometry(body, 999, &geometry));

    AkimboCorrector *corrector;
    GIVES(BAD_ARGUMENT, "`body` is null", akimbo_corrector_new(NULL, &corrector));
    GIVES(OK, "", akimbo_corrector_new(body, &corrector));
    akimbo_body_free(body);
    GIVES(BAD_ARGUMENT, "`corrector` is null", akimbo_corrector_correct(NULL, pose, count, 0.1f));
    GIVES(BAD_ARGUMENT, "`pose` is null", akimbo_corrector_correct(corrector, NULL, count, 0.1f));
    GIVES(INVALID, "transforms", akimbo_corrector_correct(corrector, pose, count - 1, 0.1f));
    GIVES(BAD_ARGUMENT, "`correction` is 7", akimbo_corrector_set_correction(corrector, 7));
    GIVES(BAD_ARGUMENT, "`body` is null", akimbo_corrector_set_body(corrector, NULL));
    GIVES(BAD_ARGUMENT, "is null", akimbo_corrector_reset(NULL));
    GIVES(BAD_ARGUMENT, "is null", akimbo_corrector_set_placement(corrector, NULL));
    GIVES(OK, "", akimbo_corrector_set_placement(corrector, (float[16]){NAN}));
    GIVES(OK, "", akimbo_corrector_set_clean(corrector, true));
    GIVES(OK, "", akimbo_corrector_set_floor(corrector, true, NAN));
    GIVES(OK, "", akimbo_corrector_correct(corrector, pose, count, NAN));
    GIVES(OK, "", akimbo_corrector_correct(corrector, pose, count, -1));
    GIVES(OK, "", akimbo_corrector_restore(corrector, pose, count));
    for (size_t i = 0; i < count; i++) failures += memcmp(&pose[i], &engine_rig(engine)->nodes[i].local, sizeof *pose) != 0;
    pose[2].rotation[0] = INFINITY;
    GIVES(INVALID, "node 2", akimbo_corrector_correct(corrector, pose, count, 0.1f));

    akimbo_corrector_free(corrector);
    akimbo_corrector_free(NULL);
    engine_free(engine);
    return failures > 0;
}
