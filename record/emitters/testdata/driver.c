/* usage: driver SCENE PATH. Every language's driver plays the same scenes, which drivers_test.go describes.
 * It is compiled both as C and as C++. */

#include "../hindsight.h"

#include <math.h>
#include <time.h>
#ifdef _WIN32
#include <windows.h>
#endif
#ifdef BENCH
#include <cjson/cJSON.h>
#endif

#define ME hs_text("alice")
#define EYE hs_v3(0, 1, 0)
#define ZEROED(type, name) type name; memset(&name, 0, sizeof name)

static const struct ray { int fired, shot, pellet; const char *weapon; double height, wall; const char *part; bool rewinds; } rays[] = {
    {16, 1, -1, "rifle", 1.75, 12, "head", true}, {24, 2, 0, "shotgun", 1, 12, "torso", true},
    {24, 2, 1, "shotgun", 3, 12, NULL, true},     {32, 3, -1, "rifle", 1.75, 12, NULL, false},
    {40, 4, -1, "rifle", 1.75, 4, NULL, true},
};

static hs_recorder rec;
static double now;

static double game_clock(void) { return now; }
static double enemy_x(int tick) { return tick / 16.0 - 2; }
static hs_vec player(bool pushed) { return hs_v3(pushed ? 0.5 : 0, 1, 0); }

static const hs_entity *world(int tick) {
    static hs_entity e[5];
    const float root[3] = {(float)enemy_x(tick), 0, 8};
    e[0] = hs_sphere(hs_int(1), player(tick >= 72), 0.5);
    e[1] = hs_root(hs_uint(7), HS_V3(root));
    e[1].life = 1;
    e[2] = hs_sphere(hs_int(7), hs_v3(enemy_x(tick), 1.75, 8), 0.25);
    e[2].part = "head";
    e[3] = hs_capsule(hs_int(7), hs_v3(enemy_x(tick), 1, 8), hs_v3(0, 0.25, 0), 0.25);
    e[3].part = "torso";
    e[4] = hs_box(hs_text("crate"), hs_v3(-6, 0.5, 8), hs_v3(0.5, 0.5, 0.5));
    e[4].rot = hs_quat(0.5, 0.5, 0.5, 0.5);
    e[4].blocks = true;
    return e;
}

static hs_shot shot_at(int number, const char *weapon, hs_vec aim, int tick) {
    ZEROED(hs_shot, shot);
    shot.client = ME;
    shot.shot = hs_int(number);
    shot.origin = EYE;
    shot.aim = aim;
    shot.render_tick = tick - 6;
    shot.shooter = hs_int(1);
    shot.weapon = weapon;
    return shot;
}

static hs_verdict verdict_of(int number, bool hit, int tick, int tested) {
    ZEROED(hs_verdict, verdict);
    verdict.client = ME;
    verdict.shot = hs_int(number);
    verdict.verdict = hit ? HS_HIT : HS_MISS;
    if (hit) verdict.target = hs_int(7);
    verdict.tick = tick;
    verdict.rewind_tick = hs_some(tested);
    verdict.rewound = world(tested);
    verdict.rewound_count = 5;
    return verdict;
}

static void play_moves(int tick) {
    const hs_field controls = {"forward", 0, NULL};
    if (tick == 74) hs_record_correction(&rec, ME, 70, player(false), player(true));
    ZEROED(hs_move, move);
    move.client = ME;
    move.input = tick;
    move.pos = player(tick >= 74);
    move.controls = &controls;
    move.control_count = 1;
    hs_record_move(&rec, &move);
    move.server = true;
    move.input = tick - 2;
    move.pos = player(tick >= 72);
    move.outside = tick == 72 ? "knockback" : NULL;
    if (tick >= 8) hs_record_move(&rec, &move);
}

static void play_rare_moves(void) {
    const hs_id tied[] = {hs_int(7), hs_text("crate")};
    ZEROED(hs_move, replayed);
    ZEROED(hs_move, applied);
    replayed.client = ME;
    replayed.replay = true;
    replayed.input = 77;
    replayed.pos = player(true);
    replayed.tied = tied;
    replayed.tied_count = 2;
    hs_record_move(&rec, &replayed);
    applied.client = hs_text("bob");
    applied.server = true;
    applied.input = 1;
    applied.pos = EYE;
    applied.received = hs_some(1.125);
    hs_record_move(&rec, &applied);
}

static void play_laser(int tick) {
    const hs_field expected = {"damage", 30, NULL}, dealt = {"damage", 20, NULL};
    hs_shot shot = shot_at(6, "laser", hs_v3(0, 1, 8), tick);
    hs_verdict verdict = verdict_of(6, true, tick, 58);
    shot.origin = hs_v3(4, 1, 8);
    shot.leg = verdict.leg = hs_some(1);
    shot.range = verdict.range = hs_some(6);
    shot.effect = &expected;
    verdict.effect = &dealt;
    shot.effect_count = verdict.effect_count = 1;
    verdict.part = "torso";
    if (tick == 64) hs_record_shot(&rec, &shot);
    if (tick == 66) hs_record_verdict(&rec, &verdict);
}

static void play_ray(const struct ray *ray, int tick) {
    hs_shot shot = shot_at(ray->shot, ray->weapon, hs_v3(enemy_x(tick - 6), ray->height, 8), tick);
    hs_verdict verdict = verdict_of(ray->shot, ray->part != NULL, tick, ray->rewinds ? ray->fired - 6 : tick);
    if (ray->pellet >= 0) shot.pellet = verdict.pellet = hs_some(ray->pellet);
    shot.wall = hs_some(ray->wall);
    verdict.part = ray->part;
    if (tick == ray->fired) hs_record_shot(&rec, &shot);
    if (tick == ray->fired + 2) hs_record_verdict(&rec, &verdict);
}

static void play_rocket(int tick) {
    const hs_point path[] = {{42, EYE}, {50, hs_v3(enemy_x(50), 1, 7.875)}};
    const hs_field damage = {"damage", 30, NULL};
    const hs_hit hit = {hs_int(7), NULL};
    hs_shot shot = shot_at(5, "rocket", path[1].pos, tick);
    hs_verdict end = verdict_of(5, true, tick, 50);
    shot.radius = 0.125;
    shot.projectile = true;
    end.path = path;
    end.path_count = 2;
    end.blast = 1;
    end.effect = &damage;
    end.effect_count = 1;
    if (tick == 48) hs_record_shot(&rec, &shot);
    if (tick == 56) hs_record_impact(&rec, &end);
    end.hits = &hit;
    end.hit_count = 1;
    if (tick == 58) hs_record_verdict(&rec, &end);
}

static void match(void) {
    const float vertices[] = {-16, 0, 12, 16, 0, 12, 0, 16, 12};
    const int triangles[] = {0, 1, 2};
    const hs_camera camera = {EYE, hs_v3(0, 1, 8), 60};
    const hs_field rain = {"rain", 0.5, NULL};
    hs_record_mesh(&rec, vertices, 3, triangles, 1);
    for (int tick = 0; tick <= 80; tick++) {
        now = tick / 64.0;
        hs_record_tick(&rec, tick, world(tick), 5);
        if (tick < 6) continue;
        hs_record_snapshot(&rec, ME, tick - 2, world(tick - 2), 5, NULL);
        hs_record_frame(&rec, ME, tick - 6, world(tick - 6), 5, &camera);
        play_moves(tick);
        if (tick == 78) play_rare_moves();
        play_laser(tick);
        for (size_t i = 0; i < sizeof rays / sizeof rays[0]; i++) play_ray(&rays[i], tick);
        play_rocket(tick);
    }
    hs_record_mark(&rec, "Zoë \"\\\n\x01😀");
    hs_record_event(&rec, "weather", &rain, 1);
    hs_close(&rec);
    hs_record_mark(&rec, "too late");
}

static void mistakes(void) {
    static hs_entity crowd[16385];
    static char long_text[(16 << 20) + 1];
    const hs_field type = {"Type", 0, "rain"};
    const hs_entity far_out = hs_root(hs_int(1), hs_quat(1, 2, 3, 4));
    hs_entity turned = hs_root(hs_int(1), EYE);
    hs_shot shot = shot_at(1, NULL, EYE, 6);
    hs_verdict verdict = verdict_of(1, true, 1, 1);
    turned.rot = hs_v3(0, 90, 0);
    shot.client = hs_text(NULL);
    verdict.verdict = (hs_outcome)0;
    for (int i = 0; i < 3; i++) {
        hs_record_tick(&rec, 1, &far_out, 1);
        hs_record_tick(&rec, 1, &turned, 1);
        hs_record_tick(&rec, 1, crowd, 16385);
        hs_record_shot(&rec, &shot);
        hs_record_verdict(&rec, &verdict);
        hs_record_event(&rec, " Session", NULL, 0);
        hs_record_event(&rec, "Shot", NULL, 0);
        hs_record_event(&rec, "weather", &type, 1);
    }
    memset(long_text, 'x', 16 << 20);
    hs_record_mark(&rec, long_text);
    now = NAN;
    hs_record_mark(&rec, "never");
    now = 0;
    hs_record_mark(&rec, "fine");
}

/* Values that only C has. */
static void values(void) {
    hs_entity e[2];
    e[0] = hs_root(hs_int(INT64_MIN), hs_v3(NAN, -INFINITY, 1e-7));
    e[0].name = "Zo\xeb \xed\xa0\x80 \xe2\x82";
    e[1] = hs_root(hs_uint(UINT64_MAX), hs_v2(1, 2));
    e[1].rot = hs_angle(0.1);
    hs_record_tick(&rec, -1, e, 2);
    hs_record_tick(&rec, 1, NULL, 0);

    const hs_field own[] = {{"health", 75, NULL}, {"positive", 0, "yes"}}, taken = {"Render-Tick", 1, NULL};
    hs_shot shot = shot_at(1, NULL, EYE, 6);
    hs_verdict verdict = verdict_of(1, false, 1, 1);
    e[0] = hs_root(hs_int(1), hs_v2(1, 2));
    e[0].fields = shot.fields = verdict.fields = own;
    e[0].field_count = shot.field_count = verdict.field_count = 2;
    verdict.rewound = NULL;
    hs_record_partial_snapshot(&rec, ME, 1, e, 1, NULL);
    hs_record_frame_in_mode(&rec, ME, 1, NULL, 0, NULL, "extrapolate");
    hs_record_shot(&rec, &shot);
    hs_record_verdict(&rec, &verdict);
    shot.fields = verdict.fields = &taken;
    shot.field_count = verdict.field_count = 1;
    hs_record_shot(&rec, &shot);
    hs_record_verdict(&rec, &verdict);
#ifndef LINT /* cppcheck does not see that hs_i_begin turns these away */
    hs_record_tick(&rec, 1, NULL, 1);
    hs_record_shot(&rec, NULL);
    hs_record_mark(&rec, NULL);
    hs_record_mark(NULL, "nobody");
#endif
}

static void numbers(void) {
    hs_field field = {"x", 0, NULL};
#ifdef _WIN32
    _setmode(0, _O_BINARY);
#endif
    while (fread(&field.number, sizeof field.number, 1, stdin) == 1) hs_record_event(&rec, "number", &field, 1);
}

static hs_step step_of(int tick, const hs_value *inputs, size_t input_count, const hs_value *state, size_t state_count) {
    ZEROED(hs_step, step);
    step.client = ME;
    step.tick = tick;
    step.inputs = inputs;
    step.input_count = input_count;
    step.state = state;
    step.state_count = state_count;
    return step;
}

static void rollback(void) {
    const hs_value first[] = {hs_vector("pos", hs_v2(0.5, -2)), hs_boolean("alive", false), hs_null("target")};
    const hs_value second = hs_named("name", hs_text("Zoë"));
    const hs_value ships[] = {hs_object(NULL, first, 3), hs_object(NULL, &second, 1)};
    const hs_value odd[] = {hs_number(NULL, NAN), hs_number(NULL, -INFINITY)};
    const hs_value state[] = {hs_named("seed", hs_uint(9007199254740993u)), hs_list("ships", ships, 2), hs_list("shots", NULL, 0),
                              hs_list("odd", odd, 2)};
    const hs_value fire = hs_boolean("fire", true);
    const hs_value inputs[] = {hs_object("alice", &fire, 1), hs_named("bob", hs_int(3))};
    const hs_id bob = hs_text("bob");
    hs_step step = step_of(0, inputs, 2, state, 4);
    hs_step guessed = step;
    guessed.predicted = &bob;
    guessed.predicted_count = 1;
    guessed.entities = world(0);
    guessed.entity_count = 1;
    guessed.hash = hs_uint(4000000000u);
    hs_record_load(&rec, ME, -1, state, 4, true);
    hs_record_step(&rec, &guessed);
    hs_record_load(&rec, ME, -1, state, 4, false);
    hs_record_step(&rec, &step);
    hs_record_confirmed_frame(&rec, ME, 0, NULL, 0, NULL, -1);

    static hs_value loop[2];
    loop[0] = hs_object("left", loop, 2);
    loop[1] = hs_object("right", loop, 2);
    const hs_value *const bad[] = {NULL, odd, loop};
    for (int i = 0; i < 3; i++) {
        step = step_of(1, inputs, 2, bad[i], 2);
        hs_record_step(&rec, &step);
    }
}

static void bits(void) {
    double x;
#ifdef _WIN32
    _setmode(0, _O_BINARY);
#endif
    while (fread(&x, sizeof x, 1, stdin) == 1) {
        const hs_value number = hs_number("x", x), list = hs_list("x", &number, 1);
        const hs_step step = step_of(0, &number, 1, &list, 1);
        hs_record_step(&rec, &step);
    }
}

#ifdef BENCH
static void bench(const char *path, int count) {
    char usual_path[1100];
    hs_entity bodies[16];
    clock_t start = clock();
    for (int tick = 0; tick < count; tick++) {
        for (int i = 0; i < 16; i++) {
            bodies[i] = hs_sphere(hs_int(i), hs_v3((i + 1) * 1.1 / 3, (i + 1) / 7.0, (i + 1) * -2.3 / 9), 0.4);
            bodies[i].vel = bodies[i].pos;
        }
        hs_record_tick(&rec, tick, bodies, 16);
    }
    clock_t middle = clock();
    snprintf(usual_path, sizeof usual_path, "%s.usual", path);
    FILE *out = fopen(usual_path, "w");
    for (int tick = 0; tick < count; tick++) {
        cJSON *event = cJSON_CreateObject();
        cJSON_AddStringToObject(event, "type", "tick");
        cJSON_AddNumberToObject(event, "t", 0);
        cJSON_AddNumberToObject(event, "tick", tick);
        cJSON *rows = cJSON_AddArrayToObject(event, "entities");
        for (int i = 0; i < 16; i++) {
            cJSON *row = cJSON_CreateObject();
            cJSON_AddNumberToObject(row, "id", i);
            cJSON_AddItemToObject(row, "pos", cJSON_CreateDoubleArray(bodies[i].pos.v, 3));
            cJSON_AddNumberToObject(row, "radius", 0.4);
            cJSON_AddItemToObject(row, "vel", cJSON_CreateDoubleArray(bodies[i].vel.v, 3));
            cJSON_AddItemToArray(rows, row);
        }
        char *line = cJSON_PrintUnformatted(event);
        fprintf(out, "%s\n", line);
        free(line);
        cJSON_Delete(event);
    }
    fclose(out);
    double unit = 1e6 / CLOCKS_PER_SEC / count;
    printf("result %f %f\n", (double)(middle - start) * unit, (double)(clock() - middle) * unit);
}
#endif

int main(int argc, char **argv) {
    if (argc < 3) return 2;
    const char *scene = argv[1];
    const char *const by_design[] = {"ray/offset", "clamped"};
    ZEROED(hs_session, session);
    session.tick_rate = 64;
    session.clock = game_clock;
    session.units = "m";
    session.up = "y";
    session.handed = "right";
    session.by_design = by_design;
    session.by_design_count = 2;
    if (strcmp(argv[2], "-") == 0) hs_open_stream(&rec, stdout, &session);
    else hs_open(&rec, argv[2], &session);

    if (strcmp(scene, "match") == 0) match();
    if (strcmp(scene, "mistakes") == 0) mistakes();
    if (strcmp(scene, "values") == 0) values();
    if (strcmp(scene, "rollback") == 0) rollback();
    if (strcmp(scene, "bits") == 0) bits();
    if (strcmp(scene, "numbers") == 0) numbers();
    for (int tick = 0; strcmp(scene, "flood") == 0 && tick < 500; tick++) hs_record_tick(&rec, tick, world(tick), 5);
    if (strcmp(scene, "lean") == 0) {
        const hs_entity *rows = world(1);
        const hs_camera camera = {hs_v3(0, 1, 0), hs_v3(0, 1, 8), 60};
        hs_record_limbs(&rec, rows + 2, 1);
        hs_record_frame(&rec, hs_text("alice"), 1, rows, 2, &camera);
        hs_record_tick(&rec, 2, NULL, 0);
        hs_record_limbs(&rec, rows + 2, 2);
        hs_record_limbs(&rec, NULL, 0);
        hs_record_frame(&rec, hs_text("alice"), 2, NULL, 0, NULL);
        hs_record_limbs(&rec, rows + 2, 1);
    }
    if (strcmp(scene, "crash") == 0) {
        hs_record_tick(&rec, 1, world(1), 5);
#ifdef _WIN32
        TerminateProcess(GetCurrentProcess(), 9);
#else
        raise(9);
#endif
    }
#ifdef BENCH
    bench(argv[2], atoi(argv[3]));
#endif
    fprintf(stderr, "the game went on\n");
    return 0;
}
