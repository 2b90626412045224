/* Writes a Hindsight trace. Copy this header into your game and include it wherever you need it.
 * It is C99 and C++11, needs only the standard library, and prints the same in every locale.
 * It calls nothing of the printf or strcpy families, which many engines ban.
 *
 *     static hs_recorder rec;
 *     hs_session session = {0};                          // in C++, = {}
 *     session.tick_rate = 60;
 *     session.clock = seconds_since_start;
 *     hs_open(&rec, "match.jsonl", &session);
 *
 *     hs_entity world[1];
 *     world[0] = hs_sphere(hs_int(7), hs_v3(x, y, z), 0.5);
 *     hs_record_tick(&rec, tick, world, 1);
 *
 * Start every struct at zero: what you do not set is left out. Nothing that you pass is kept after
 * the call. A recorder is for one thread at a time, and one that is not open ignores every call.
 *
 * No call fails. An event with a bad value is replaced by a "gap", and a failed write ends the
 * trace; each is reported once. Events are not buffered, so a crash loses none.
 */
#ifndef HINDSIGHT_H
#define HINDSIGHT_H

#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#endif

#ifdef _MSC_VER
#pragma warning(push)
#pragma warning(disable : 4996) /* fopen, _open and strerror */
#endif

/* ---- Values ---- */

/* Names an entity, a client or a shot. Make one with hs_int, hs_uint or hs_text. */
typedef struct hs_id { const char *text; uint64_t magnitude; bool negative, set; } hs_id;
/* A vector or a rotation. Make one with hs_v2, hs_v3, HS_V3, hs_angle or hs_quat. */
typedef struct hs_vec { double v[4]; int count; } hs_vec;
/* A number for which zero and none differ. Make one with hs_some. */
typedef struct hs_opt { double value; bool set; } hs_opt;
/* A value of your own: the text if there is one, and otherwise the number. */
typedef struct hs_field { const char *name; double number; const char *text; } hs_field;

static inline hs_id hs_uint(uint64_t n) { hs_id id = {NULL, n, false, true}; return id; }
static inline hs_id hs_int(int64_t n) { hs_id id = {NULL, n < 0 ? 0 - (uint64_t)n : (uint64_t)n, n < 0, true}; return id; }
static inline hs_id hs_text(const char *text) { hs_id id = {text, 0, false, text != NULL}; return id; }
static inline hs_vec hs_v2(double x, double y) { hs_vec v = {{x, y, 0, 0}, 2}; return v; }
static inline hs_vec hs_v3(double x, double y, double z) { hs_vec v = {{x, y, z, 0}, 3}; return v; }
static inline hs_vec hs_angle(double radians) { hs_vec v = {{radians, 0, 0, 0}, 1}; return v; }
static inline hs_vec hs_quat(double x, double y, double z, double w) { hs_vec v = {{x, y, z, w}, 4}; return v; }
static inline hs_opt hs_some(double value) { hs_opt o = {value, true}; return o; }
/* Takes anything with three subscripts, such as Quake's vec3_t or Unreal's FVector. */
#define HS_V3(p) hs_v3((p)[0], (p)[1], (p)[2])

/* ---- What is recorded. The names are those of the trace format. ---- */

/* One object, or with a part one of its hitboxes, in world space. */
typedef struct hs_entity {
    hs_id id;
    hs_vec pos;
    const char *part;
    double radius;  /* a sphere, or with capsule a capsule */
    hs_vec capsule; /* from pos to the centre of one end */
    hs_vec box;     /* half extents */
    hs_vec rot, vel;
    int64_t life; /* change it on a respawn or teleport */
    hs_opt tick;  /* in a frame, the tick that this pose stands for, if not the frame's */
    bool blocks, ignored, predicted;
    const char *kind, *name;
    const hs_field *fields; /* your own, such as its health */
    size_t field_count;
} hs_entity;

typedef struct hs_session {
    double tick_rate;                      /* required */
    double (*clock)(void);                 /* required: a monotonic time in seconds */
    void (*on_error)(const char *problem); /* is told of each problem in place of stderr */
    const char *game, *build, *units, *side;
    const char *up, *handed; /* "y" or "z"; "left" or "right" */
    hs_id match;
    hs_opt max_rewind_ticks, interp_ticks;
    double range, tolerance;
    int64_t tick_wrap;
    const hs_entity *scenery;
    size_t scenery_count;
    const char *const *by_design; /* findings that are the game's choice, such as "ray/shooter_time" */
    size_t by_design_count;
    hs_vec bounds[2]; /* two opposite corners of the world */
} hs_session;

/* fov is vertical, in degrees, and aim is a point straight ahead. */
typedef struct hs_camera { hs_vec pos, aim; double fov; } hs_camera;

typedef struct hs_shot {
    hs_id client, shot; /* required */
    hs_vec origin, aim; /* required; aim is a point on the ray, not a direction */
    double render_tick; /* as claimed to the server */
    hs_id shooter;
    const char *weapon;
    hs_opt pellet, range;
    hs_opt wall;   /* how far along the ray the level is */
    double radius; /* of a thick ray or a projectile */
    bool pierce, projectile;
    hs_opt leg;             /* 0, 1 and so on, for the stretches of a beam that bounces */
    const hs_field *effect; /* what the client expects it to do, such as its damage */
    size_t effect_count;
    const hs_field *fields; /* your own, such as the spread */
    size_t field_count;
} hs_shot;

typedef enum hs_outcome { HS_HIT = 1, HS_MISS, HS_REFUSED } hs_outcome;
typedef struct hs_hit { hs_id target; const char *part; } hs_hit;
/* A point of a projectile's path, with the tick at which the targets stood. */
typedef struct hs_point { double tick; hs_vec pos; } hs_point;

/* How a shot ended: on the server, or for a projectile also on the client that predicted it. */
typedef struct hs_verdict {
    hs_id client, shot; /* required */
    hs_outcome verdict; /* required */
    hs_opt pellet;
    hs_id target;
    const char *part;
    const hs_hit *hits; /* everyone hit, where that can be several */
    size_t hit_count;
    const hs_point *path;
    size_t path_count;
    double blast;

    /* These are the server's alone. */
    int64_t tick;
    const char *reason, *weapon;
    hs_opt rewind_tick;
    const hs_entity *rewound; /* the poses really tested */
    size_t rewound_count;
    hs_vec origin, aim;
    hs_opt render_tick, wall, received;
    bool bot;
    hs_opt leg, range; /* range is how far this leg reaches */

    /* These are for both sides. */
    const hs_field *effect; /* what the hit did, such as its damage */
    size_t effect_count;
    const hs_field *fields; /* your own */
    size_t field_count;
} hs_verdict;

typedef struct hs_move {
    hs_id client; /* required */
    bool server;  /* the server applied the input; otherwise the client predicted it */
    int64_t input;
    hs_vec pos; /* required: after the input */
    hs_vec vel;
    hs_opt life, tick;
    const char *outside; /* what else acted on the player, such as "knockback" */
    const hs_field *controls, *state;
    size_t control_count, state_count;
    bool replay;       /* the client applied the input again, after a snapshot */
    const hs_id *tied; /* the bodies that are joined to the player, as by a rope */
    size_t tied_count;
    hs_opt received; /* on the server, when the input arrived */
} hs_move;

/* A value in the state or the inputs of a rollback game. Make one with hs_number and the calls after it.
 * The items of a list need no name. */
typedef enum hs_kind { HS_NULL, HS_NUMBER, HS_ID, HS_BOOLEAN, HS_VECTOR, HS_OBJECT, HS_LIST } hs_kind;
typedef struct hs_value {
    const char *name;
    hs_kind kind;
    double number;
    hs_id id; /* an integer or a text */
    hs_vec vector;
    const struct hs_value *items;
    size_t count;
} hs_value;

/* One tick, as a peer of a rollback game simulated it. */
typedef struct hs_step {
    hs_id client; /* required */
    int64_t tick;
    const hs_value *inputs; /* required: one for each player, with the player as its name */
    size_t input_count;
    const hs_value *state; /* required: the game's live values after the step, not a copy of what it saves */
    size_t state_count;
    const hs_id *predicted; /* the players whose input was a guess */
    size_t predicted_count;
    const hs_entity *entities; /* what the game would draw of that state */
    size_t entity_count;
    hs_id hash; /* the game's own checksum */
} hs_step;

/* One trace. Only path is for you to read. */
typedef struct hs_recorder {
    char path[1024]; /* the file's name, which has a number in it if the one asked for was taken */
    FILE *out;
    double (*clock)(void);
    void (*on_error)(const char *problem);
    double time; /* of the last event */
    char *line;
    size_t length, capacity;
    const char *type, *bad_field, *bad_because; /* of the event in line */
    uint32_t reported[100];                     /* hashes of the problems told */
    size_t reported_count;
    char *frame; /* the line of the last frame, whose "entities" start at frame_rows */
    size_t frame_length, frame_capacity, frame_rows;
} hs_recorder;

/* ---- The calls ---- */

/* Starts a new file. If match.jsonl exists, the trace goes to match-2.jsonl, and so on. */
static inline void hs_open(hs_recorder *r, const char *path, const hs_session *session);
/* Starts on a stream that stays yours, such as stdout. If SIGPIPE would end the game, it is ignored from now on. */
static inline void hs_open_stream(hs_recorder *r, FILE *out, const hs_session *session);
/* Finishes the trace, and frees its memory. Call it before you open the recorder again. */
static inline void hs_close(hs_recorder *r);

/* Call on the server after each step, with the truth. */
static inline void hs_record_tick(hs_recorder *r, int64_t tick, const hs_entity *entities, size_t count);
/* Call on the client when state arrives. dropped is NULL, or why the state is not used. */
static inline void hs_record_snapshot(hs_recorder *r, hs_id client, int64_t tick, const hs_entity *entities, size_t count,
                                      const char *dropped);
/* The same for state that has only some of the entities, such as those that changed. */
static inline void hs_record_partial_snapshot(hs_recorder *r, hs_id client, int64_t tick, const hs_entity *entities, size_t count,
                                              const char *dropped);
/* Call on the client after drawing, with the poses exactly as drawn. camera may be NULL. */
static inline void hs_record_frame(hs_recorder *r, hs_id client, double render_tick, const hs_entity *entities, size_t count,
                                   const hs_camera *camera);
/* The same for a frame that does not blend buffered snapshots. mode is "extrapolate" or "snap", or NULL if it does. */
static inline void hs_record_frame_in_mode(hs_recorder *r, hs_id client, double render_tick, const hs_entity *entities, size_t count,
                                           const hs_camera *camera, const char *mode);
/* The same for a rollback game. confirmed is the newest tick for which this peer has every input. */
static inline void hs_record_confirmed_frame(hs_recorder *r, hs_id client, double render_tick, const hs_entity *entities, size_t count,
                                             const hs_camera *camera, int64_t confirmed);
/* For a game whose frames have only the roots of its characters. Call it just before hs_record_shot, with their parts
 * as the last frame drew them. It writes that frame again, with those added. */
static inline void hs_record_limbs(hs_recorder *r, const hs_entity *parts, size_t count);
/* Call on the client when it fires, once for each pellet and each leg. */
static inline void hs_record_shot(hs_recorder *r, const hs_shot *shot);
/* Call on the server after judging. */
static inline void hs_record_verdict(hs_recorder *r, const hs_verdict *verdict);
/* Call on the client when a projectile that it predicted ends. It needs a path. */
static inline void hs_record_impact(hs_recorder *r, const hs_verdict *impact);
/* Call when the client first predicts an input, when it replays one, and when the server applies it. */
static inline void hs_record_move(hs_recorder *r, const hs_move *move);
/* Call on the client when reconciling has moved the player. input is the newest that the server applied. */
static inline void hs_record_correction(hs_recorder *r, hs_id client, int64_t input, hs_vec from, hs_vec to);
/* Call in a rollback game after a peer simulates a tick, for the first time or again. */
static inline void hs_record_step(hs_recorder *r, const hs_step *step);
/* Call in a rollback game after a peer restores the state that followed tick, with the live values as they now are.
 * resync says that the state came from another peer. */
static inline void hs_record_load(hs_recorder *r, hs_id client, int64_t tick, const hs_value *state, size_t count, bool resync);
/* Call before the first shot with the level: three numbers for each vertex, and three indices for each triangle. */
static inline void hs_record_mesh(hs_recorder *r, const float *vertices, size_t vertex_count, const int *triangles,
                                  size_t triangle_count);
/* Marks a moment worth finding again. */
static inline void hs_record_mark(hs_recorder *r, const char *text);
/* Writes an event of your own type. */
static inline void hs_record_event(hs_recorder *r, const char *type, const hs_field *fields, size_t count);

/* An entity with no hitbox, such as the root of a character with parts. */
static inline hs_entity hs_root(hs_id id, hs_vec pos) {
    hs_entity e;
    memset(&e, 0, sizeof e);
    e.id = id;
    e.pos = pos;
    return e;
}

static inline hs_entity hs_sphere(hs_id id, hs_vec centre, double radius) {
    hs_entity e = hs_root(id, centre);
    e.radius = radius;
    return e;
}

static inline hs_entity hs_capsule(hs_id id, hs_vec centre, hs_vec to_end, double radius) {
    hs_entity e = hs_sphere(id, centre, radius);
    e.capsule = to_end;
    return e;
}

static inline hs_entity hs_box(hs_id id, hs_vec centre, hs_vec half_extents) {
    hs_entity e = hs_root(id, centre);
    e.box = half_extents;
    return e;
}

/* A value that is absent, such as the target of a player who has none. */
static inline hs_value hs_null(const char *name) {
    hs_value v;
    memset(&v, 0, sizeof v);
    v.name = name;
    return v;
}

/* A float or a double, which keeps every bit. */
static inline hs_value hs_number(const char *name, double number) {
    hs_value v = hs_null(name);
    v.kind = HS_NUMBER;
    v.number = number;
    return v;
}

/* An integer of up to 64 bits, or a text, from hs_int, hs_uint or hs_text. */
static inline hs_value hs_named(const char *name, hs_id integer_or_text) {
    hs_value v = hs_null(name);
    v.kind = integer_or_text.set ? HS_ID : HS_NULL;
    v.id = integer_or_text;
    return v;
}

static inline hs_value hs_boolean(const char *name, bool flag) {
    hs_value v = hs_number(name, flag ? 1 : 0);
    v.kind = HS_BOOLEAN;
    return v;
}

static inline hs_value hs_vector(const char *name, hs_vec vector) {
    hs_value v = hs_null(name);
    v.kind = HS_VECTOR;
    v.vector = vector;
    return v;
}

/* The members are not copied, so they must last until the event is recorded. */
static inline hs_value hs_object(const char *name, const hs_value *members, size_t count) {
    hs_value v = hs_null(name);
    v.kind = HS_OBJECT;
    v.items = members;
    v.count = count;
    return v;
}

static inline hs_value hs_list(const char *name, const hs_value *items, size_t count) {
    hs_value v = hs_object(name, items, count);
    v.kind = HS_LIST;
    return v;
}

/* ---- The rest is private. First, JSON. ---- */

/* Notes the event's first bad value, and returns ok. */
static inline bool hs_i_require(hs_recorder *r, bool ok, const char *field, const char *because) {
    if (!ok && !r->bad_field) {
        r->bad_field = field;
        r->bad_because = because;
    }
    return ok;
}

static inline void hs_i_bytes(hs_recorder *r, const char *bytes, size_t count) {
    while (r->length + count > r->capacity) {
        size_t capacity = r->capacity ? 2 * r->capacity : 4096;
        char *line = r->bad_field || capacity > (16 << 20) ? NULL : (char *)realloc(r->line, capacity);
        if (!line) {
            hs_i_require(r, false, "line", "is longer than 16 MiB, or than the memory left");
            return;
        }
        r->line = line;
        r->capacity = capacity;
    }
    memcpy(r->line + r->length, bytes, count);
    r->length += count;
}

static inline void hs_i_put(hs_recorder *r, const char *text) { hs_i_bytes(r, text, strlen(text)); }

/* Starts the next member of an object or list with some text. */
static inline void hs_i_next(hs_recorder *r, const char *text) {
    if (r->length > 0 && r->line[r->length - 1] != '{' && r->line[r->length - 1] != '[') hs_i_put(r, ",");
    hs_i_put(r, text);
}

/* Returns the length of the UTF-8 character of several bytes at s, or 0 if there is none. */
static inline size_t hs_i_utf8(const unsigned char *s) {
    size_t length = s[0] < 0xC2 ? 0 : s[0] < 0xE0 ? 2 : s[0] < 0xF0 ? 3 : s[0] < 0xF5 ? 4 : 0;
    for (size_t i = 1; i < length; i++) {
        if ((s[i] & 0xC0) != 0x80) return 0;
    }
    if ((s[0] == 0xE0 && s[1] < 0xA0) || (s[0] == 0xF0 && s[1] < 0x90)) return 0; /* overlong */
    if ((s[0] == 0xED && s[1] > 0x9F) || (s[0] == 0xF4 && s[1] > 0x8F)) return 0; /* no character */
    return length;
}

/* Bytes that are not UTF-8, as in the name of a Quake player, are taken as Latin-1. */
static inline void hs_i_string(hs_recorder *r, const char *text) {
    hs_i_put(r, "\"");
    while (*text) {
        unsigned char c = (unsigned char)*text;
        size_t plain = c >= 0x80 ? hs_i_utf8((const unsigned char *)text) : (size_t)(c >= ' ' && c != '"' && c != '\\');
        if (plain) {
            hs_i_bytes(r, text, plain);
        } else {
            const char *hex = "0123456789abcdef";
            const char escape[] = {'\\', 'u', '0', '0', hex[c >> 4], hex[c & 15]};
            hs_i_bytes(r, escape, sizeof escape);
        }
        text += plain ? plain : 1;
    }
    hs_i_put(r, "\"");
}

/* Fills a buffer from its end with a number's digits and a terminator, and returns the first digit. */
static inline const char *hs_i_decimal(char buffer[21], uint64_t n) {
    char *first = buffer + 20;
    *first = '\0';
    do {
        *--first = (char)('0' + n % 10);
        n /= 10;
    } while (n);
    return first;
}

static inline void hs_i_digits(hs_recorder *r, uint64_t n) {
    char buffer[21];
    const char *digits = hs_i_decimal(buffer, n);
    hs_i_bytes(r, digits, (size_t)(buffer + 20 - digits));
}

static inline uint64_t hs_i_bits(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

/* Returns floor(log2(|x|)), or 1024 for NaN and the infinities. Unlike a comparison, it survives -ffast-math. */
static inline int hs_i_exponent(double x) { return (int)(hs_i_bits(x) >> 52 & 0x7FF) - 1023; }

/* Prints whole * 2^twos, which is not zero, as 18 or 19 digits and a power of ten. That is more than a double needs. */
static inline void hs_i_scientific(hs_recorder *r, uint64_t whole, int twos) {
    /* The number stays (whole + fraction / unit) * 2^twos * 10^tens, while twos is traded for tens. The fraction
     * takes up the rounding, which therefore never reaches the digits that matter. */
    const uint64_t unit = 1000000000000000000u;
    uint64_t fraction = 0;
    int tens = 0;
    while (twos != 0 || whole < unit / 10) {
        uint64_t times = 1, over = 1;
        if (whole < unit / 10) {
            times = 10;
            tens--;
        } else if (twos < 0) {
            over = 2;
            twos++;
        } else if (whole < unit) {
            times = 2;
            twos--;
        } else {
            over = 10;
            tens++;
        }
        whole = whole * times + fraction * times / unit;
        fraction = (whole % over * unit + fraction * times % unit) / over;
        whole /= over;
    }
    hs_i_digits(r, whole);
    hs_i_put(r, tens < 0 ? "e-" : "e");
    hs_i_digits(r, (uint64_t)abs(tens));
}

/* Prints a number that is very small, very large or not finite, and is not zero. */
static inline void hs_i_rare_number(hs_recorder *r, double x) {
    const uint64_t leading_bit = (uint64_t)1 << 52;
    uint64_t mantissa = hs_i_bits(x) % leading_bit;
    int exponent = hs_i_exponent(x);
    if (exponent == 1024 && mantissa != 0) {
        hs_i_put(r, "NaN");
        return;
    }
    if (hs_i_bits(x) >> 63) hs_i_put(r, "-");
    if (exponent == 1024) hs_i_put(r, "Infinity");
    else if (exponent == -1023) hs_i_scientific(r, mantissa, -1074); /* subnormal */
    else hs_i_scientific(r, leading_bit + mantissa, exponent - 52);
}

/* Prints digits that read back as exactly x, several times faster than printf. */
static inline void hs_i_number(hs_recorder *r, double x) {
    const uint64_t one = (uint64_t)1 << 60;
    int exponent = hs_i_exponent(x);
    if (exponent > 48 || (exponent < -7 && hs_i_bits(x) << 1 != 0)) {
        hs_i_rare_number(r, x);
        return;
    }
    double size = x < 0 ? -x : x;
    uint64_t whole = (uint64_t)size;
    if (x < 0) hs_i_put(r, "-");
    hs_i_digits(r, whole);

    /* At these sizes the fraction is a whole number of 2^-60ths, and so is the slack, which is half of
     * the way to the next double. Digits are printed until what remains is within the slack. */
    uint64_t rest = (uint64_t)((size - (double)whole) * (double)one);
    if (rest == 0) return;
    uint64_t slack = (uint64_t)1 << (exponent + 7);
    char fraction[24] = ".";
    size_t length = 1;
    for (bool last = false; !last; length++) {
        uint64_t digit = rest * 10 / one;
        rest = rest * 10 % one;
        slack *= 10;
        last = rest < slack || one - rest < slack;
        fraction[length] = (char)('0' + digit + (last && rest > one / 2 ? 1 : 0));
    }
    hs_i_bytes(r, fraction, length);
}

/* ---- Fields. Each is left out if it has no value. ---- */

static inline void hs_i_key(hs_recorder *r, const char *name) {
    hs_i_next(r, "\"");
    hs_i_put(r, name);
    hs_i_put(r, "\":");
}

static inline void hs_i_text(hs_recorder *r, const char *name, const char *text) {
    if (!text) return;
    hs_i_key(r, name);
    hs_i_string(r, text);
}

static inline void hs_i_id_value(hs_recorder *r, hs_id id) {
    if (id.text) {
        hs_i_string(r, id.text);
        return;
    }
    if (id.negative) hs_i_put(r, "-");
    hs_i_digits(r, id.magnitude);
}

static inline void hs_i_id(hs_recorder *r, const char *name, hs_id id) {
    if (!id.set && !id.text) return;
    hs_i_key(r, name);
    hs_i_id_value(r, id);
}

static inline void hs_i_ids(hs_recorder *r, const char *name, const hs_id *ids, size_t count) {
    if (!ids) return;
    hs_i_key(r, name);
    hs_i_put(r, "[");
    for (size_t i = 0; i < count; i++) {
        if (!ids[i].set) continue;
        hs_i_next(r, "");
        hs_i_id_value(r, ids[i]);
    }
    hs_i_put(r, "]");
}

static inline void hs_i_texts(hs_recorder *r, const char *name, const char *const *texts, size_t count) {
    if (!texts) return;
    hs_i_key(r, name);
    hs_i_put(r, "[");
    for (size_t i = 0; i < count; i++) {
        if (!texts[i]) continue;
        hs_i_next(r, "");
        hs_i_string(r, texts[i]);
    }
    hs_i_put(r, "]");
}

static inline void hs_i_opt(hs_recorder *r, const char *name, hs_opt number) {
    if (!number.set) return;
    hs_i_key(r, name);
    hs_i_number(r, number.value);
}

static inline void hs_i_nonzero(hs_recorder *r, const char *name, double number) {
    if (number != 0) hs_i_opt(r, name, hs_some(number));
}

static inline void hs_i_flag(hs_recorder *r, const char *name, bool flag) {
    if (!flag) return;
    hs_i_key(r, name);
    hs_i_put(r, "true");
}

static inline void hs_i_numbers(hs_recorder *r, const double *numbers, int count) {
    for (int i = 0; i < count; i++) {
        hs_i_next(r, "");
        hs_i_number(r, numbers[i]);
    }
}

static inline bool hs_i_is_vector(hs_recorder *r, const char *name, hs_vec v) {
    return hs_i_require(r, v.count == 2 || v.count == 3, name, "must be two or three numbers");
}

static inline void hs_i_vec(hs_recorder *r, const char *name, hs_vec v) {
    if (v.count == 0 || !hs_i_is_vector(r, name, v)) return;
    hs_i_key(r, name);
    hs_i_put(r, "[");
    hs_i_numbers(r, v.v, v.count);
    hs_i_put(r, "]");
}

static inline void hs_i_rot(hs_recorder *r, hs_vec rot) {
    if (rot.count == 1) {
        hs_i_opt(r, "rot", hs_some(rot.v[0]));
    } else if (rot.count != 0 && hs_i_require(r, rot.count == 4, "rot", "must be radians, or a quaternion x, y, z, w")) {
        hs_i_next(r, "\"rot\":[");
        hs_i_numbers(r, rot.v, 4);
        hs_i_put(r, "]");
    }
}

static inline void hs_i_required_id(hs_recorder *r, const char *name, hs_id id) {
    if (hs_i_require(r, id.set, name, "is missing")) hs_i_id(r, name, id);
}

static inline void hs_i_required_vec(hs_recorder *r, const char *name, hs_vec v) {
    if (hs_i_require(r, v.count != 0, name, "is missing")) hs_i_vec(r, name, v);
}

static inline bool hs_i_is_time(hs_recorder *r, const char *name, double t) {
    return hs_i_require(r, hs_i_exponent(t) < 1024 && t > -9.2e9 && t < 9.2e9, name, "must be in seconds, below 9.2e9");
}

static inline void hs_i_fields(hs_recorder *r, const hs_field *fields, size_t count) {
    for (size_t i = 0; fields && i < count; i++) {
        if (!fields[i].name) continue;
        hs_i_next(r, "");
        hs_i_string(r, fields[i].name);
        hs_i_put(r, ":");
        if (fields[i].text) hs_i_string(r, fields[i].text);
        else hs_i_number(r, fields[i].number);
    }
}

/* Returns whether a name spells a key that ends at a space or with its text. Like replay, it takes renderTick and
 * Render-Tick for render_tick. */
static inline bool hs_i_is_key(const char *name, const char *key) {
    for (; *key && *key != ' '; key++) {
        if (*key == '_') name += *name == '_' || *name == '-' || *name == ' ';
        else if ((*name++ | 0x20) != *key) return false;
    }
    return *name == '\0';
}

/* Writes the game's own fields beside the format's, whose keys are in taken with a space between them. */
static inline void hs_i_own_fields(hs_recorder *r, const hs_field *fields, size_t count, const char *taken) {
    for (size_t i = 0; fields && i < count; i++) {
        for (const char *key = taken; fields[i].name && *key; key += strspn(key, " ")) {
            hs_i_require(r, !hs_i_is_key(fields[i].name, key), fields[i].name, "is the format's own field, so give yours another name");
            key += strcspn(key, " ");
        }
    }
    hs_i_fields(r, fields, count);
}

static inline void hs_i_entities(hs_recorder *r, const char *name, const hs_entity *entities, size_t count) {
    if (!hs_i_require(r, entities || count == 0, name, "is missing")) return;
    if (!hs_i_require(r, count <= 16384, name, "must be at most 16384")) return;
    hs_i_key(r, name);
    hs_i_put(r, "[");
    for (size_t i = 0; i < count; i++) {
        const hs_entity *e = &entities[i];
        hs_i_next(r, "{");
        hs_i_required_id(r, "id", e->id);
        hs_i_required_vec(r, "pos", e->pos);
        hs_i_text(r, "part", e->part);
        hs_i_nonzero(r, "radius", e->radius);
        hs_i_vec(r, "capsule", e->capsule);
        hs_i_vec(r, "box", e->box);
        hs_i_rot(r, e->rot);
        hs_i_vec(r, "vel", e->vel);
        if (e->life != 0) hs_i_id(r, "life", hs_int(e->life));
        hs_i_opt(r, "tick", e->tick);
        hs_i_flag(r, "blocks", e->blocks);
        hs_i_flag(r, "ignored", e->ignored);
        hs_i_flag(r, "predicted", e->predicted);
        hs_i_text(r, "kind", e->kind);
        hs_i_text(r, "name", e->name);
        hs_i_own_fields(r, e->fields, e->field_count, "id pos part radius capsule box rot vel life tick blocks ignored predicted kind name");
        hs_i_put(r, "}");
    }
    hs_i_put(r, "]");
}

static inline void hs_i_object(hs_recorder *r, const char *name, const hs_field *fields, size_t count) {
    if (!fields) return;
    hs_i_key(r, name);
    hs_i_put(r, "{");
    hs_i_fields(r, fields, count);
    hs_i_put(r, "}");
}

/* Is hs_i_number, but it also keeps the sign of a zero. */
static inline void hs_i_exact_number(hs_recorder *r, double x) {
    if (hs_i_bits(x) == (uint64_t)1 << 63) hs_i_put(r, "-0");
    else hs_i_number(r, x);
}

/* Prints a value with all that is in it. field is the event's, for a report. */
static inline void hs_i_value(hs_recorder *r, const char *field, const hs_value *v, int depth) {
    if (!hs_i_require(r, depth <= 32, field, "is nested too deeply, or holds itself")) return;
    if (v->kind == HS_NUMBER) {
        hs_i_exact_number(r, v->number);
    } else if (v->kind == HS_ID) {
        hs_i_id_value(r, v->id);
    } else if (v->kind == HS_BOOLEAN) {
        hs_i_put(r, v->number != 0 ? "true" : "false");
    } else if (v->kind == HS_VECTOR) {
        hs_i_put(r, "[");
        for (int i = 0; i < v->vector.count && i < 4; i++) {
            hs_i_next(r, "");
            hs_i_exact_number(r, v->vector.v[i]);
        }
        hs_i_put(r, "]");
    } else if (v->kind == HS_OBJECT || v->kind == HS_LIST) {
        bool has_names = v->kind == HS_OBJECT;
        if (!hs_i_require(r, v->items || v->count == 0, field, "has a count without its items")) return;
        hs_i_put(r, has_names ? "{" : "[");
        for (size_t i = 0; i < v->count && !r->bad_field; i++) {
            hs_i_next(r, "");
            if (has_names && hs_i_require(r, v->items[i].name != NULL, field, "must be an object, with a name for each value")) {
                hs_i_string(r, v->items[i].name);
                hs_i_put(r, ":");
            }
            hs_i_value(r, field, &v->items[i], depth + 1);
        }
        hs_i_put(r, has_names ? "}" : "]");
    } else {
        hs_i_put(r, "null");
    }
}

static inline void hs_i_live_values(hs_recorder *r, const char *name, const hs_value *values, size_t count) {
    const hs_value object = hs_object(name, values, count);
    if (!hs_i_require(r, values != NULL, name, "is missing")) return;
    hs_i_key(r, name);
    hs_i_value(r, name, &object, 0);
}

/* Writes what a verdict and an impact share. */
static inline void hs_i_ending(hs_recorder *r, const hs_verdict *v) {
    const char *word = v->verdict == HS_HIT ? "hit" : v->verdict == HS_MISS ? "miss" : v->verdict == HS_REFUSED ? "refused" : NULL;
    hs_i_required_id(r, "client", v->client);
    hs_i_required_id(r, "shot", v->shot);
    hs_i_require(r, word != NULL, "verdict", "must be hit, miss or refused");
    hs_i_text(r, "verdict", word);
    hs_i_opt(r, "pellet", v->pellet);
    hs_i_id(r, "target", v->target);
    hs_i_text(r, "part", v->part);
    if (v->hits) {
        hs_i_next(r, "\"hits\":[");
        for (size_t i = 0; i < v->hit_count; i++) {
            hs_i_next(r, "{");
            hs_i_required_id(r, "target", v->hits[i].target);
            hs_i_text(r, "part", v->hits[i].part);
            hs_i_put(r, "}");
        }
        hs_i_put(r, "]");
    }
    if (v->path) {
        hs_i_next(r, "\"path\":[");
        for (size_t i = 0; i < v->path_count && hs_i_is_vector(r, "path", v->path[i].pos); i++) {
            hs_i_next(r, "[");
            hs_i_number(r, v->path[i].tick);
            hs_i_numbers(r, v->path[i].pos.v, v->path[i].pos.count);
            hs_i_put(r, "]");
        }
        hs_i_put(r, "]");
    }
    hs_i_nonzero(r, "blast", v->blast);
    hs_i_object(r, "effect", v->effect, v->effect_count);
    hs_i_own_fields(r, v->fields, v->field_count,
                    "type t client shot verdict pellet target part hits path blast effect tick reason weapon rewind_tick rewound "
                    "origin aim render_tick wall received bot leg range");
}

/* ---- Lines and files ---- */

/* Adds as much of some text as fits to the text in a buffer. */
static inline void hs_i_append(char *buffer, size_t size, const char *text) {
    size_t length = strlen(buffer);
    while (*text && length + 1 < size) buffer[length++] = *text++;
    buffer[length] = '\0';
}

static inline void hs_i_report(hs_recorder *r, const char *what, const char *detail) {
    char problem[1400] = "hindsight: ";
    uint32_t hash = 0;
    hs_i_append(problem, sizeof problem - 1, what); /* with room for a newline */
    hs_i_append(problem, sizeof problem - 1, detail);
    for (const char *c = problem; *c; c++) hash = hash * 31 + (unsigned char)*c;
    for (size_t i = 0; i < r->reported_count; i++) {
        if (r->reported[i] == hash) return;
    }
    if (r->reported_count == sizeof r->reported / sizeof r->reported[0]) return;
    r->reported[r->reported_count++] = hash;
    if (r->on_error) {
        r->on_error(problem);
        return;
    }
    hs_i_append(problem, sizeof problem, "\n");
    fputs(problem, stderr);
}

static inline void hs_i_start_line(hs_recorder *r, const char *type) {
    r->length = 0;
    r->type = type;
    r->bad_field = NULL;
    hs_i_put(r, "{");
    hs_i_text(r, "type", type);
}

static inline void hs_i_write_line(hs_recorder *r) {
    if (!r->bad_field && fwrite(r->line, 1, r->length, r->out) == r->length && fflush(r->out) == 0) return;
    const char *why = strerror(errno);
    hs_close(r);
    hs_i_report(r, "the trace ends here: ", why);
}

static inline void hs_i_end(hs_recorder *r) {
    char reason[200] = "";
    hs_i_put(r, "}\n");
    if (r->bad_field) {
        hs_i_append(reason, 41, r->type); /* the game may have made it any length */
        hs_i_append(reason, sizeof reason, ": ");
        hs_i_append(reason, sizeof reason, r->bad_field);
        hs_i_append(reason, sizeof reason, ": ");
        hs_i_append(reason, sizeof reason, r->bad_because);
        hs_i_start_line(r, "gap");
        hs_i_opt(r, "t", hs_some(r->time));
        hs_i_opt(r, "end", hs_some(r->time));
        hs_i_id(r, "events", hs_int(1));
        hs_i_text(r, "reason", reason);
        hs_i_put(r, "}\n");
    }
    hs_i_write_line(r);
    if (reason[0]) hs_i_report(r, "left out a bad ", reason);
}

/* Starts an event from the game's argument. If it returns true, add the fields and call hs_i_end. */
static inline bool hs_i_begin(hs_recorder *r, const char *type, const void *argument) {
    if (!r || !r->out) return false;
    double t = r->clock();
    hs_i_start_line(r, type);
    if (hs_i_is_time(r, "t", t)) r->time = t;
    hs_i_opt(r, "t", hs_some(r->time));
    if (argument) return true;
    hs_i_require(r, false, "an argument", "is NULL");
    hs_i_end(r);
    return false;
}

/* Resets the recorder, and returns whether the session has what it must. */
static inline bool hs_i_prepare(hs_recorder *r, const hs_session *s) {
    if (!r) return false;
    memset(r, 0, sizeof *r);
    if (s) {
        r->clock = s->clock;
        r->on_error = s->on_error;
        if (s->clock && hs_i_exponent(s->tick_rate) < 1024 && s->tick_rate > 0) return true;
    }
    hs_i_report(r, "nothing is recorded: ", "the session needs a clock, and a tick_rate above 0");
    return false;
}

static inline void hs_i_bounds(hs_recorder *r, const hs_vec corners[2]) {
    if (corners[0].count == 0 && corners[1].count == 0) return;
    hs_i_next(r, "\"bounds\":[");
    for (int i = 0; i < 2 && hs_i_is_vector(r, "bounds", corners[i]); i++) {
        hs_i_next(r, "[");
        hs_i_numbers(r, corners[i].v, corners[i].count);
        hs_i_put(r, "]");
    }
    hs_i_put(r, "]");
}

static inline void hs_i_session(hs_recorder *r, const hs_session *s, bool with_world) {
    hs_i_start_line(r, "session");
    hs_i_id(r, "version", hs_int(1));
    hs_i_nonzero(r, "tick_rate", s->tick_rate);
    hs_i_text(r, "game", s->game);
    hs_i_text(r, "build", s->build);
    hs_i_text(r, "units", s->units);
    hs_i_text(r, "side", s->side);
    hs_i_text(r, "up", s->up);
    hs_i_text(r, "handed", s->handed);
    hs_i_id(r, "match", s->match);
    hs_i_opt(r, "max_rewind_ticks", s->max_rewind_ticks);
    hs_i_opt(r, "interp_ticks", s->interp_ticks);
    hs_i_nonzero(r, "range", s->range);
    hs_i_nonzero(r, "tolerance", s->tolerance);
    if (s->tick_wrap != 0) hs_i_id(r, "tick_wrap", hs_int(s->tick_wrap));
    hs_i_texts(r, "by_design", s->by_design, s->by_design_count);
    if (with_world) hs_i_bounds(r, s->bounds);
    if (with_world && s->scenery) hs_i_entities(r, "scenery", s->scenery, s->scenery_count);
    hs_i_put(r, "}\n");
}

static inline void hs_i_start(hs_recorder *r, FILE *out, const hs_session *s) {
#if defined(SIGPIPE) && defined(SA_NOCLDSTOP)
    struct sigaction current;
    if (sigaction(SIGPIPE, NULL, &current) == 0 && current.sa_handler == SIG_DFL) signal(SIGPIPE, SIG_IGN);
#elif defined(SIGPIPE) /* strict C99 has no sigaction */
    void (*handler)(int) = signal(SIGPIPE, SIG_IGN);
    if (handler != SIG_DFL) signal(SIGPIPE, handler);
#endif
    r->out = out;
    hs_i_session(r, s, true);
    if (r->bad_field) {
        hs_i_report(r, "the session has no scenery or bounds, because of a bad ", r->bad_field);
        hs_i_session(r, s, false);
    }
    hs_i_write_line(r);
}

/* Opens a file that does not exist yet. If it does, errno is EEXIST. */
static inline FILE *hs_i_create(const char *path) {
#ifdef _WIN32 /* msvcrt, the C library that MinGW links, does not know fopen's "x" */
    int file = _open(path, _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
    FILE *out = file < 0 ? NULL : _fdopen(file, "wb");
    if (file >= 0 && !out) _close(file);
    return out;
#else
    return fopen(path, "wbx");
#endif
}

static inline void hs_open(hs_recorder *r, const char *path, const hs_session *session) {
    if (!hs_i_prepare(r, session)) return;
    if (!path || strlen(path) + 16 > sizeof r->path) {
        hs_i_report(r, "nothing is recorded: ", "the path is missing or too long");
        return;
    }
    const char *extension = strrchr(path, '.');
    if (!extension || strpbrk(extension, "/\\")) extension = path + strlen(path);
    bool device = strncmp(path, "/dev/", 5) == 0 && !strchr(path + 5, '/');

    hs_i_append(r->path, sizeof r->path, path);
    FILE *out = device ? fopen(r->path, "ab") : hs_i_create(r->path);
    for (uint32_t run = 2; !out && errno == EEXIST; run++) {
        char digits[21];
        r->path[extension - path] = '\0';
        hs_i_append(r->path, sizeof r->path, "-");
        hs_i_append(r->path, sizeof r->path, hs_i_decimal(digits, run));
        hs_i_append(r->path, sizeof r->path, extension);
        out = hs_i_create(r->path);
    }
    if (!out) {
        char detail[1200] = "";
        hs_i_append(detail, sizeof detail, r->path);
        hs_i_append(detail, sizeof detail, ": ");
        hs_i_append(detail, sizeof detail, strerror(errno));
        hs_i_report(r, "nothing is recorded: ", detail);
        return;
    }
    hs_i_start(r, out, session);
}

static inline void hs_open_stream(hs_recorder *r, FILE *out, const hs_session *session) {
    if (!hs_i_prepare(r, session)) return;
    if (out) hs_i_start(r, out, session);
    else hs_i_report(r, "nothing is recorded: ", "the stream is NULL");
}

static inline void hs_close(hs_recorder *r) {
    if (!r) return;
    if (r->out && r->path[0]) fclose(r->out);
    free(r->line);
    free(r->frame);
    r->out = NULL;
    r->line = r->frame = NULL;
    r->capacity = r->frame_capacity = r->frame_length = 0;
}

/* ---- Events ---- */

static inline void hs_record_tick(hs_recorder *r, int64_t tick, const hs_entity *entities, size_t count) {
    if (!hs_i_begin(r, "tick", r)) return;
    hs_i_id(r, "tick", hs_int(tick));
    hs_i_entities(r, "entities", entities, count);
    hs_i_end(r);
}

static inline void hs_i_snapshot(hs_recorder *r, hs_id client, int64_t tick, const hs_entity *entities, size_t count,
                                 const char *dropped, bool partial) {
    if (!hs_i_begin(r, "snapshot", r)) return;
    hs_i_required_id(r, "client", client);
    hs_i_id(r, "tick", hs_int(tick));
    hs_i_entities(r, "entities", entities, count);
    hs_i_text(r, "dropped", dropped);
    hs_i_flag(r, "partial", partial);
    hs_i_end(r);
}

static inline void hs_record_snapshot(hs_recorder *r, hs_id client, int64_t tick, const hs_entity *entities, size_t count,
                                      const char *dropped) {
    hs_i_snapshot(r, client, tick, entities, count, dropped, false);
}

static inline void hs_record_partial_snapshot(hs_recorder *r, hs_id client, int64_t tick, const hs_entity *entities, size_t count,
                                              const char *dropped) {
    hs_i_snapshot(r, client, tick, entities, count, dropped, true);
}

/* camera, mode and confirmed may each be NULL. */
static inline void hs_i_frame(hs_recorder *r, hs_id client, double render_tick, const hs_entity *entities, size_t count,
                              const hs_camera *camera, const char *mode, const int64_t *confirmed) {
    if (!hs_i_begin(r, "frame", r)) return;
    hs_i_required_id(r, "client", client);
    hs_i_opt(r, "render_tick", hs_some(render_tick));
    r->frame_rows = r->length;
    hs_i_entities(r, "entities", entities, count);
    hs_i_text(r, "mode", mode);
    if (confirmed) hs_i_id(r, "confirmed", hs_int(*confirmed));
    if (camera) {
        hs_i_next(r, "\"camera\":{");
        hs_i_required_vec(r, "pos", camera->pos);
        hs_i_required_vec(r, "aim", camera->aim);
        hs_i_nonzero(r, "fov", camera->fov);
        hs_i_put(r, "}");
    }
    bool is_sound = !r->bad_field;
    hs_i_end(r);

    /* The line is kept by trading its memory for that of the frame before. */
    char *spare = r->frame;
    size_t spare_capacity = r->frame_capacity;
    r->frame = r->line;
    r->frame_capacity = r->capacity;
    r->frame_length = is_sound && r->out ? r->length : 0;
    r->line = spare;
    r->capacity = spare_capacity;
}

static inline void hs_record_frame(hs_recorder *r, hs_id client, double render_tick, const hs_entity *entities, size_t count,
                                   const hs_camera *camera) {
    hs_i_frame(r, client, render_tick, entities, count, camera, NULL, NULL);
}

static inline void hs_record_frame_in_mode(hs_recorder *r, hs_id client, double render_tick, const hs_entity *entities, size_t count,
                                           const hs_camera *camera, const char *mode) {
    hs_i_frame(r, client, render_tick, entities, count, camera, mode, NULL);
}

static inline void hs_record_confirmed_frame(hs_recorder *r, hs_id client, double render_tick, const hs_entity *entities, size_t count,
                                             const hs_camera *camera, int64_t confirmed) {
    hs_i_frame(r, client, render_tick, entities, count, camera, NULL, &confirmed);
}

static inline void hs_record_limbs(hs_recorder *r, const hs_entity *parts, size_t count) {
    if (!hs_i_begin(r, "limbs", r)) return;
    if (hs_i_require(r, r->frame_length > 0, "entities", "there is no frame to add them to")) {
        size_t own = r->frame_rows + strlen(",\"entities\":[");
        r->length = 0;
        hs_i_bytes(r, r->frame, r->frame_rows);
        hs_i_entities(r, "entities", parts, count);
        if (!r->bad_field) r->length--; /* the list goes on */
        if (count > 0 && r->frame[own] != ']') hs_i_put(r, ",");
        hs_i_bytes(r, r->frame + own, r->frame_length - strlen("}\n") - own);
    }
    hs_i_end(r);
}

static inline void hs_record_shot(hs_recorder *r, const hs_shot *shot) {
    if (!hs_i_begin(r, "shot", shot)) return;
    hs_i_required_id(r, "client", shot->client);
    hs_i_required_id(r, "shot", shot->shot);
    hs_i_required_vec(r, "origin", shot->origin);
    hs_i_required_vec(r, "aim", shot->aim);
    hs_i_opt(r, "render_tick", hs_some(shot->render_tick));
    hs_i_id(r, "shooter", shot->shooter);
    hs_i_text(r, "weapon", shot->weapon);
    hs_i_opt(r, "pellet", shot->pellet);
    hs_i_opt(r, "range", shot->range);
    hs_i_opt(r, "wall", shot->wall);
    hs_i_nonzero(r, "radius", shot->radius);
    hs_i_flag(r, "pierce", shot->pierce);
    hs_i_flag(r, "projectile", shot->projectile);
    hs_i_opt(r, "leg", shot->leg);
    hs_i_object(r, "effect", shot->effect, shot->effect_count);
    hs_i_own_fields(r, shot->fields, shot->field_count,
                    "type t client shot origin aim render_tick shooter weapon pellet range wall radius pierce projectile leg effect");
    hs_i_end(r);
}

static inline void hs_record_verdict(hs_recorder *r, const hs_verdict *verdict) {
    if (!hs_i_begin(r, "verdict", verdict)) return;
    hs_i_ending(r, verdict);
    hs_i_id(r, "tick", hs_int(verdict->tick));
    hs_i_text(r, "reason", verdict->reason);
    hs_i_text(r, "weapon", verdict->weapon);
    hs_i_opt(r, "rewind_tick", verdict->rewind_tick);
    if (verdict->rewound) hs_i_entities(r, "rewound", verdict->rewound, verdict->rewound_count);
    hs_i_vec(r, "origin", verdict->origin);
    hs_i_vec(r, "aim", verdict->aim);
    hs_i_opt(r, "render_tick", verdict->render_tick);
    hs_i_opt(r, "wall", verdict->wall);
    if (verdict->received.set && hs_i_is_time(r, "received", verdict->received.value)) hs_i_opt(r, "received", verdict->received);
    hs_i_flag(r, "bot", verdict->bot);
    hs_i_opt(r, "leg", verdict->leg);
    hs_i_opt(r, "range", verdict->range);
    hs_i_end(r);
}

static inline void hs_record_impact(hs_recorder *r, const hs_verdict *impact) {
    if (!hs_i_begin(r, "impact", impact)) return;
    hs_i_require(r, impact->path != NULL, "path", "is missing");
    hs_i_ending(r, impact);
    hs_i_end(r);
}

static inline void hs_record_move(hs_recorder *r, const hs_move *move) {
    if (!hs_i_begin(r, "move", move)) return;
    hs_i_required_id(r, "client", move->client);
    hs_i_text(r, "side", move->server ? "server" : move->replay ? "replay" : "client");
    hs_i_id(r, "input", hs_int(move->input));
    hs_i_required_vec(r, "pos", move->pos);
    hs_i_vec(r, "vel", move->vel);
    hs_i_opt(r, "life", move->life);
    hs_i_opt(r, "tick", move->tick);
    hs_i_object(r, "controls", move->controls, move->control_count);
    hs_i_object(r, "state", move->state, move->state_count);
    hs_i_text(r, "outside", move->outside);
    hs_i_ids(r, "tied", move->tied, move->tied_count);
    if (move->received.set && hs_i_is_time(r, "received", move->received.value)) hs_i_opt(r, "received", move->received);
    hs_i_end(r);
}

static inline void hs_record_correction(hs_recorder *r, hs_id client, int64_t input, hs_vec from, hs_vec to) {
    if (!hs_i_begin(r, "correction", r)) return;
    hs_i_required_id(r, "client", client);
    hs_i_id(r, "input", hs_int(input));
    hs_i_required_vec(r, "from", from);
    hs_i_required_vec(r, "to", to);
    hs_i_end(r);
}

static inline void hs_record_step(hs_recorder *r, const hs_step *step) {
    if (!hs_i_begin(r, "step", step)) return;
    hs_i_required_id(r, "client", step->client);
    hs_i_id(r, "tick", hs_int(step->tick));
    hs_i_live_values(r, "inputs", step->inputs, step->input_count);
    hs_i_live_values(r, "state", step->state, step->state_count);
    hs_i_ids(r, "predicted", step->predicted, step->predicted_count);
    if (step->entities) hs_i_entities(r, "entities", step->entities, step->entity_count);
    hs_i_id(r, "hash", step->hash);
    hs_i_end(r);
}

static inline void hs_record_load(hs_recorder *r, hs_id client, int64_t tick, const hs_value *state, size_t count, bool resync) {
    if (!hs_i_begin(r, "load", r)) return;
    hs_i_required_id(r, "client", client);
    hs_i_id(r, "tick", hs_int(tick));
    hs_i_live_values(r, "state", state, count);
    hs_i_flag(r, "resync", resync);
    hs_i_end(r);
}

static inline void hs_record_mesh(hs_recorder *r, const float *vertices, size_t vertex_count, const int *triangles,
                                  size_t triangle_count) {
    if (!hs_i_begin(r, "mesh", triangles ? vertices : NULL)) return;
    hs_i_next(r, "\"vertices\":[");
    for (size_t i = 0; i < 3 * vertex_count; i++) {
        hs_i_next(r, "");
        hs_i_number(r, vertices[i]);
    }
    hs_i_put(r, "],\"triangles\":[");
    for (size_t i = 0; i < 3 * triangle_count; i++) {
        hs_i_next(r, "");
        hs_i_number(r, triangles[i]);
    }
    hs_i_put(r, "]");
    hs_i_end(r);
}

static inline void hs_record_mark(hs_recorder *r, const char *text) {
    if (!hs_i_begin(r, "mark", text)) return;
    hs_i_text(r, "text", text);
    hs_i_end(r);
}

/* Returns whether text is the word, which is in lower case, as replay compares them. */
static inline bool hs_i_is_word(const char *text, const char *word) {
    if (!text) return false;
    text += strspn(text, " \t\r\n");
    for (; *word; word++, text++) {
        if ((*text | 0x20) != *word) return false;
    }
    return text[strspn(text, " \t\r\n")] == '\0';
}

static inline void hs_record_event(hs_recorder *r, const char *type, const hs_field *fields, size_t count) {
    static const char *const core[] = {"session", "tick", "snapshot", "frame", "shot", "verdict", "mark"};
    int clients = 0;
    if (!hs_i_begin(r, type ? type : "event", type)) return;
    for (size_t i = 0; i < sizeof core / sizeof core[0]; i++) {
        hs_i_require(r, !hs_i_is_word(type, core[i]), "type", "has a call of its own");
    }
    for (size_t i = 0; fields && i < count; i++) {
        const char *name = fields[i].name;
        clients += hs_i_is_word(name, "client");
        hs_i_require(r, clients < 2, "client", "is given twice");
        hs_i_require(r, !hs_i_is_word(name, "t") && !hs_i_is_word(name, "type"), "t or type",
                     "is the format's own field, so give yours another name");
    }
    hs_i_fields(r, fields, count);
    hs_i_end(r);
}

#ifdef _MSC_VER
#pragma warning(pop)
#endif

#endif /* HINDSIGHT_H */
