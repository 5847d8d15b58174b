// The C side of `akimbo-reference bench`.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "../sample/engine.h"

enum { POSES = 240, ROUNDS = 40 };

static double nanoseconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)(now.tv_sec % 100000) * 1e9 + (double)now.tv_nsec;
}

int main(int argc, char **argv) {
    Engine *engine = argc == 2 ? engine_load(argv[1]) : NULL;
    AkimboRig *rig;
    AkimboBody *body;
    AkimboCorrector *corrector;
    if (!engine || akimbo_rig_new(engine_rig(engine), &rig) || akimbo_body_new(rig, "sumo", NULL, 0, &body) ||
        akimbo_corrector_new(body, &corrector)) {
        return 2;
    }
    const size_t count = engine_rig(engine)->node_count, bytes = count * sizeof(AkimboTransform);
    AkimboTransform *poses = calloc(2 * POSES, bytes);
    if (!poses) return 2;
    AkimboTransform *copies = poses + POSES * count;
    for (size_t tick = 0; tick < POSES; tick++) {
        engine_animate(engine, (float)tick / 60);
        memcpy(poses + tick * count, engine_pose(engine), bytes);
    }
    double best = 1e18;
    for (int round = 0; round < ROUNDS; round++) {
        memcpy(copies, poses, POSES * bytes);
        const double start = nanoseconds();
        for (size_t tick = 0; tick < POSES; tick++) {
            if (akimbo_corrector_correct(corrector, copies + tick * count, count, 1.0f / 60)) abort();
        }
        const double mean = (nanoseconds() - start) / POSES;
        best = mean < best ? mean : best;
    }
    printf("ns %.0f\n", best);
    free(poses);
    return 0;
}
