// Plays a character's first animation while it puts on weight, and prints where its wrists are.
//
//     cc -Iinclude sample/play.c sample/engine.c lib/libakimbo_c.a -lcjson -lm -o play && ./play hero.glb [slots]
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "akimbo.h"
#include "engine.h"

static void check(AkimboStatus status) {
    if (status == AKIMBO_STATUS_OK) return;
    fprintf(stderr, "error: %s\n", akimbo_error_message());
    exit(1);
}

int main(int argc, char **argv) {
    Engine *engine = argc >= 2 ? engine_load(argv[1]) : NULL;
    if (!engine) {
        fprintf(stderr, "error: give a GLB that `akimbo bake` wrote\n");
        return 2;
    }
    const AkimboRigInfo *info = engine_rig(engine);
    AkimboRig *rig;
    size_t left, right;
    check(akimbo_rig_new(info, &rig));
    check(akimbo_rig_find_node(rig, "leftHand", &left));
    check(akimbo_rig_find_node(rig, "rightHand", &right));

    AkimboCorrector *corrector = NULL;
    AkimboSetting weight = {"weight", 0};
    for (int tick = 0; tick < 180; tick++) {
        if (tick % 10 == 0) {
            // A game does this on another thread.
            AkimboBody *body;
            weight.value = (float)(tick / 10) / 16 - 0.0625f;
            check(akimbo_body_new(rig, NULL, &weight, 1, &body));
            check(corrector ? akimbo_corrector_set_body(corrector, body) : akimbo_corrector_new(body, &corrector));
            if (argc > 2 && !strcmp(argv[2], "slots")) check(akimbo_corrector_set_correction(corrector, AKIMBO_CORRECTION_SLOTS));
            for (size_t mesh = 0; mesh < info->mesh_count; mesh++) {
                AkimboGeometry shaped;
                check(akimbo_body_geometry(body, mesh, &shaped));
                // Here a renderer uploads shaped.positions, shaped.normals and shaped.inverse_binds.
            }
            akimbo_body_free(body);
        }
        const float seconds = 1.0f / 60, time = (float)tick * seconds;
        engine_animate(engine, time);
        check(akimbo_corrector_correct(corrector, engine_pose(engine), info->node_count, seconds));

        float l[3], r[3];
        engine_position(engine, left, l);
        engine_position(engine, right, r);
        printf("frame %.9g %.9g %g %f %f %f %f %f %f\n", time, seconds, weight.value, l[0], l[1], l[2], r[0], r[1], r[2]);
    }
    akimbo_corrector_free(corrector);
    akimbo_rig_free(rig);
    engine_free(engine);
    return 0;
}
