/* Makes every call of the released header, with every member of every struct. The trace goes to stdout. */

#include "hindsight.h"

static double game_clock(void) { return 1.25; }

int main(void) {
    static hs_recorder rec;
    const hs_id me = hs_text("alice"), foe = hs_int(-3);
    const hs_vec a = hs_v3(1, 2, 3), b = hs_v2(4, 5);
    const hs_field field = {"damage", 30, NULL};
    const char *const design[] = {"clamped"};
    const hs_entity e = {foe, a, "head", 0.5, b, a, hs_angle(1), b, 2, hs_some(6), true, false, true, "bot", "Bob"};
    const hs_session session = {60, game_clock, NULL, "game", "build", "m", "server", "y", "left", hs_uint(9), hs_some(18), hs_some(6),
                                50, 0.25, 65536, &e, 1, design, 1};
    const hs_camera camera = {a, b, 60};
    const hs_shot shot = {me, hs_int(1), a, b, 6.5, foe, "rifle", hs_some(0), hs_some(40), hs_some(12), 0.125, true, false, hs_some(1), &field, 1};
    const hs_hit hit = {foe, "head"};
    const hs_point point = {7, a};
    const hs_verdict verdict = {me, hs_int(1), HS_HIT, hs_some(0), foe, "head", &hit, 1, &point, 1, 2, 8, "why", "rifle", hs_some(6.5), &e, 1,
                                a, b, hs_some(6), hs_some(12), hs_some(1), true, hs_some(1), hs_some(40), &field, 1};
    const hs_move move = {me, true, 4, a, b, hs_some(2), hs_some(7), "knockback", &field, &field, 1, 1, false, &foe, 1, hs_some(1)};
    const float vertices[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    const int triangle[] = {0, 1, 2};

    hs_open_stream(&rec, stdout, &session);
    hs_record_mesh(&rec, vertices, 3, triangle, 1);
    hs_record_tick(&rec, 7, &e, 1);
    hs_record_snapshot(&rec, me, 7, &e, 1, "stale");
    hs_record_frame(&rec, me, 6.5, &e, 1, &camera);
    hs_record_shot(&rec, &shot);
    hs_record_verdict(&rec, &verdict);
    hs_record_impact(&rec, &verdict);
    hs_record_move(&rec, &move);
    hs_record_correction(&rec, me, 4, a, b);
    hs_record_mark(&rec, "Zo\xeb\n");
    hs_record_event(&rec, "hurt", &field, 1);
    hs_close(&rec);
    return 0;
}
