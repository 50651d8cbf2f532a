/* Counted things that any thread can find by a digest: read shaders, their translations, and compiled pipelines. */
#pragma once

#include "pipeline/digest.h"
#include "vkd3d-common/hash_map.h"
#include "vkd3d-common/thread.h"

/* Programs release a state and make it again, or make many from one shader, so the newest things are kept even while
 * nothing uses them. */
#define SHARED_KEPT_COUNT 64

/* Each thing starts with this. */
struct shared
{
    struct digest key;
    struct shared_table *table;
    unsigned int references; /* Under the table's lock. */
};

struct shared_table
{
    struct mutex mutex;
    struct hash_map map;
    struct shared *kept[SHARED_KEPT_COUNT];
    unsigned int next_kept;
    void (*destroy)(void *thing);
};

/* Takes a zeroed table. */
void shared_table_init(struct shared_table *table, void (*destroy)(void *thing));
void shared_table_cleanup(struct shared_table *table);

/* Gives a reference, or NULL. */
void *shared_find(struct shared_table *table, struct digest key);

/* Gives a new thing its first reference, and lets others find it. Two threads may make equal things at once; then only
 * the first is found. */
void shared_publish(struct shared_table *table, struct shared *thing, struct digest key);

/* Takes NULL too. */
void shared_release(void *thing);
