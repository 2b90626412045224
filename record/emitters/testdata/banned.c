/* usage: banned SCENE PATH. It includes the emitter after banning functions in either of the ways that engines do. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef POISON
#pragma GCC poison printf fprintf sprintf snprintf vsnprintf strcpy strncpy strcat strncat
#else
#define snprintf use_the_engines_own_snprintf
#endif

#include "../hindsight.h"

static double game_clock(void) { return 0; }

int main(int argc, char **argv) {
    static hs_recorder rec;
    static hs_session session;
    if (argc < 3) return 2;
    session.tick_rate = 60;
    session.clock = game_clock;
    session.bounds[0] = hs_v2(0, -1e-9);
    session.bounds[1] = hs_v2(800, 600);
    hs_open(&rec, argv[2], &session);
    hs_record_mark(&rec, "\x1b");
    hs_close(&rec);
    fputs("the game went on\n", stderr);
    return 0;
}
