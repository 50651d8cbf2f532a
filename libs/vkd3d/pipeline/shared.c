/* A table of counted things, by digest. Nothing is made or destroyed under its lock. */

#include "pipeline/shared.h"

void shared_table_init(struct shared_table *table, void (*destroy)(void *thing))
{
    mutex_init(&table->mutex);
    table->destroy = destroy;
}

void shared_table_cleanup(struct shared_table *table)
{
    for (unsigned int i = 0; i < SHARED_KEPT_COUNT; ++i)
        shared_release(table->kept[i]);
    hash_map_free(&table->map);
    mutex_destroy(&table->mutex);
}

void *shared_find(struct shared_table *table, struct digest key)
{
    struct shared *thing;

    mutex_lock(&table->mutex);
    if ((thing = hash_map_get(&table->map, &key, sizeof(key))))
        ++thing->references;
    mutex_unlock(&table->mutex);
    return thing;
}

void shared_publish(struct shared_table *table, struct shared *thing, struct digest key)
{
    struct shared *evicted = NULL;
    struct hash_entry *entry;

    *thing = (struct shared){key, table, 1};
    mutex_lock(&table->mutex);
    if ((entry = hash_map_insert(&table->map, &thing->key, sizeof(key))) && !entry->value)
    {
        entry->value = thing;
        ++thing->references;
        evicted = table->kept[table->next_kept];
        table->kept[table->next_kept] = thing;
        table->next_kept = (table->next_kept + 1) % SHARED_KEPT_COUNT;
    }
    mutex_unlock(&table->mutex);
    shared_release(evicted);
}

void shared_release(void *thing)
{
    struct shared *shared = thing;
    struct shared_table *table;
    struct hash_entry *entry;
    bool is_last;

    if (!shared)
        return;
    table = shared->table;
    mutex_lock(&table->mutex);
    is_last = !--shared->references;
    if (is_last && (entry = hash_map_find(&table->map, &shared->key, sizeof(shared->key))) && entry->value == thing)
        hash_map_remove(&table->map, entry);
    mutex_unlock(&table->mutex);
    if (is_last)
        table->destroy(thing);
}
