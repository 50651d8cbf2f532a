/* The cache is a folder of files that only grow. A device reads them all, but writes only to a file that it made
 * itself, so processes need no lock between them, and a kill can cost no more than the end of one file. */

#include "pipeline/disk_cache.h"
#include "device/platform.h"
#include "vkd3d-common/hash_map.h"
#include "vkd3d-common/log_listener.h"
#include "vkd3d-common/system.h"
#include "vkd3d-common/thread.h"
#include "vkd3d-common/vector.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>

#define FILE_TAG "V3PC"
#define FILE_FORMAT_VERSION 1
#define FILE_SUFFIX ".pipelines"
#define NAME_SIZE 48

#define DEFAULT_LIMIT ((uint64_t)1 << 30)
/* The oldest file goes whole, so none may be more than a part of the limit. */
#define FILES_IN_LIMIT 8
#define MAX_FILE_SIZE (256u << 20)
#define MAX_FILE_COUNT 32

struct file_header
{
    char tag[4];
    uint32_t format_version;
    struct digest identity;
};

struct record_header
{
    struct digest key;
    uint64_t value_check;
    uint32_t size;
    uint32_t header_check;
};

struct listed_file
{
    char name[NAME_SIZE];
    uint64_t size;
};

/* Oldest first. */
struct listing
{
    VECTOR(struct listed_file) files;
    uint64_t size;
};

struct cache_file
{
    struct cache_file *next;
    char name[NAME_SIZE];
    FILE *stream; /* NULL once the file is removed. */
    uint64_t size;
    uint64_t size_before; /* Of what was written ahead of it, as far as we know. */
};

struct record
{
    struct record_header header;
    struct cache_file *file;
    uint32_t offset; /* Of the value. */
};

struct disk_cache
{
    struct digest identity;
    uint64_t limit, file_limit;
    char *path; /* The folder, with room for a name after it. */
    size_t folder_length;

    atomic_bool is_read_only;

    struct mutex mutex; /* For all that follows, and the end of the path. */
    bool is_loaded;
    struct hash_map records;
    struct cache_file *files, *written;
    uint64_t total_written; /* By everyone, and including what was removed since. */
};

static const char *path_of(struct disk_cache *cache, const char *name)
{
    snprintf(cache->path + cache->folder_length, NAME_SIZE, "%s", name);
    return cache->path;
}

static uint64_t value_check(struct digest key, const void *data, size_t size)
{
    digest_add(&key, data, size);
    return key.low;
}

static uint32_t header_check(const struct record_header *header)
{
    return (uint32_t)digest_of(header, offsetof(struct record_header, header_check)).low;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const struct listed_file *)a)->name, ((const struct listed_file *)b)->name);
}

static struct listing list_folder(struct disk_cache *cache)
{
    DIR *folder = opendir(path_of(cache, "."));
    struct listing listing = {0};
    const struct dirent *entry;

    if (!folder)
        return listing;
    while ((entry = readdir(folder)))
    {
        const char *suffix = strrchr(entry->d_name, '.');
        size_t length = strlen(entry->d_name);
        struct listed_file file = {0};
        struct stat status;

        if (!suffix || strcmp(suffix, FILE_SUFFIX) != 0 || length >= NAME_SIZE)
            continue;
        memcpy(file.name, entry->d_name, length);
        if (stat(path_of(cache, file.name), &status) || !S_ISREG(status.st_mode))
            continue;
        file.size = status.st_size;
        if (HEAP_VECTOR_PUSH(&listing.files, file))
            listing.size += file.size;
    }
    closedir(folder);
    if (listing.files.count)
        qsort(listing.files.items, listing.files.count, sizeof(*listing.files.items), compare_names);
    return listing;
}

/* Takes over the stream. */
static struct cache_file *add_file(struct disk_cache *cache, const char *name, FILE *stream, uint64_t size)
{
    struct cache_file *file = malloc(sizeof(*file));

    if (!file)
    {
        fclose(stream);
        return NULL;
    }
    *file = (struct cache_file){cache->files, "", stream, size, cache->total_written};
    memcpy(file->name, name, NAME_SIZE);
    return cache->files = file;
}

/* A later record replaces an earlier one. */
static void add_record(struct disk_cache *cache, const struct record *record)
{
    struct record *added = hash_map_get(&cache->records, &record->header.key, sizeof(record->header.key));
    struct hash_entry *entry;

    if (added)
    {
        *added = *record;
        return;
    }
    if (!(added = malloc(sizeof(*added))))
        return;
    *added = *record;
    if ((entry = hash_map_insert(&cache->records, &added->header.key, sizeof(added->header.key))))
        entry->value = added;
    else
        free(added);
}

static void load_file(struct disk_cache *cache, const struct listed_file *listed)
{
    const struct file_header wanted = {FILE_TAG, FILE_FORMAT_VERSION, cache->identity};
    FILE *stream = fopen(path_of(cache, listed->name), "rb" NOT_INHERITED);
    uint64_t offset = sizeof(wanted);
    struct file_header header;
    struct record record;

    if (!stream)
        return;
    if (fread(&header, sizeof(header), 1, stream) != 1 || memcmp(&header, &wanted, sizeof(header)) != 0)
    {
        fclose(stream);
        return;
    }
    if (!(record.file = add_file(cache, listed->name, stream, MIN(listed->size, MAX_FILE_SIZE))))
        return;

    while (fread(&record.header, sizeof(record.header), 1, stream) == 1
            && record.header.header_check == header_check(&record.header))
    {
        record.offset = offset + sizeof(record.header);
        if ((offset = (uint64_t)record.offset + record.header.size) > record.file->size)
            break;
        add_record(cache, &record);
        if (fseek(stream, (long)offset, SEEK_SET))
            break;
    }
}

static void lock_and_load(struct disk_cache *cache)
{
    struct listing listing;

    mutex_lock(&cache->mutex);
    if (cache->is_loaded)
        return;
    cache->is_loaded = true;

    listing = list_folder(cache);
    for (uint32_t i = 0; i < listing.files.count; ++i)
    {
        load_file(cache, &listing.files.items[i]);
        cache->total_written += listing.files.items[i].size;
    }
    LOG_TRACE("The cache in %s has %u values for this build and driver.", path_of(cache, ""), cache->records.count);
    HEAP_VECTOR_FREE(&listing.files);
}

static struct record *find_record(struct disk_cache *cache, struct digest key)
{
    struct record *record = hash_map_get(&cache->records, &key, sizeof(key));

    return record && record->file->stream ? record : NULL;
}

/* The caller checks the value, and frees it. */
static void *read_value(const struct record *record)
{
    void *data = malloc(MAX(record->header.size, 1));
    FILE *stream = record->file->stream;

    if (data && !fseek(stream, (long)record->offset, SEEK_SET)
            && fread(data, 1, record->header.size, stream) == record->header.size)
        return data;
    free(data);
    return NULL;
}

static bool stop_writing(struct disk_cache *cache)
{
    const char *reason = strerror(errno);

    LOG_UNHEARD_WARNING(
            "The cache in %s can't be written (%s), so new pipelines are not kept.", path_of(cache, ""), reason);
    cache->is_read_only = true;
    return false;
}

static bool has_room(const struct disk_cache *cache, const struct record_header *header)
{
    return !cache->is_read_only && cache->written
            && cache->written->size + sizeof(*header) + header->size <= cache->file_limit;
}

static void append(struct disk_cache *cache, const struct record_header *header, const void *data)
{
    struct cache_file *file = cache->written;
    const struct record record = {*header, file, file->size + sizeof(*header)};

    if (fseek(file->stream, 0, SEEK_END) || fwrite(header, sizeof(*header), 1, file->stream) != 1
            || fwrite(data, 1, header->size, file->stream) != header->size || fflush(file->stream))
    {
        stop_writing(cache);
        return;
    }
    add_record(cache, &record);
    file->size += sizeof(*header) + header->size;
    cache->total_written += sizeof(*header) + header->size;
}

/* Copies what a file holds to the one that is being written, as far as it fits. No key is new, so the map keeps still.
 */
static void rescue_values(struct disk_cache *cache, const struct cache_file *file)
{
    for (struct hash_entry *entry = NULL; (entry = hash_map_next(&cache->records, entry));)
    {
        const struct record *record = entry->value;
        void *data;

        if (record->file != file || !has_room(cache, &record->header) || !(data = read_value(record)))
            continue;
        append(cache, &record->header, data);
        free(data);
    }
}

static void remove_file(struct disk_cache *cache, struct listing *listing, uint32_t index, bool rescues)
{
    struct listed_file *listed = &listing->files.items[index];

    for (struct cache_file *file = cache->files; file; file = file->next)
    {
        if (!file->stream || strcmp(file->name, listed->name) != 0)
            continue;
        if (rescues)
            rescue_values(cache, file);
        fclose(file->stream);
        file->stream = NULL;
    }
    remove(path_of(cache, listed->name));
    listing->size -= listed->size;
    memmove(listed, listed + 1, (--listing->files.count - index) * sizeof(*listed));
}

static uint32_t find_smallest(const struct listing *listing)
{
    uint32_t smallest = 0;

    for (uint32_t i = 1; i < listing->files.count; ++i)
    {
        if (listing->files.items[i].size < listing->files.items[smallest].size)
            smallest = i;
    }
    return smallest;
}

/* Names sort by age. */
static bool create_file(struct disk_cache *cache)
{
    const struct file_header header = {FILE_TAG, FILE_FORMAT_VERSION, cache->identity};
    char name[NAME_SIZE] = "";
    FILE *stream;

    snprintf(name, sizeof(name), "%010" PRIx64 "-%016" PRIx64 FILE_SUFFIX, (uint64_t)time(NULL),
            monotonic_nanoseconds());
    if (!(stream = fopen(path_of(cache, name), "a+b" NOT_INHERITED)))
        return stop_writing(cache);
    if (fwrite(&header, sizeof(header), 1, stream) != 1 || fflush(stream))
    {
        stop_writing(cache);
        fclose(stream);
        remove(path_of(cache, name));
        return false;
    }
    return (cache->written = add_file(cache, name, stream, sizeof(header)));
}

/* Makes room for a whole file. Each run that finds something new adds one, so small files are merged too. */
static void start_file(struct disk_cache *cache)
{
    struct listing listing = list_folder(cache);

    if (create_file(cache))
    {
        while (listing.files.count && listing.size + cache->file_limit > cache->limit)
            remove_file(cache, &listing, 0, false);
        while (listing.files.count >= MAX_FILE_COUNT)
            remove_file(cache, &listing, find_smallest(&listing), true);
    }
    HEAP_VECTOR_FREE(&listing.files);
}

bool disk_cache_is_writable(const struct disk_cache *cache)
{
    return cache && !cache->is_read_only;
}

void disk_cache_write(struct disk_cache *cache, struct digest key, const void *data, size_t size)
{
    struct record_header header = {.key = key, .size = size};

    if (!cache || sizeof(struct file_header) + sizeof(header) + (uint64_t)size > cache->file_limit)
        return;
    header.value_check = value_check(key, data, size);
    header.header_check = header_check(&header);

    lock_and_load(cache);
    if (!cache->is_read_only && !has_room(cache, &header))
        start_file(cache);
    if (has_room(cache, &header))
        append(cache, &header, data);
    mutex_unlock(&cache->mutex);
}

struct bytes disk_cache_read(struct disk_cache *cache, struct digest key)
{
    struct record *record;
    struct bytes value = {0};
    bool is_old = false;
    uint64_t check = 0;

    if (!cache)
        return value;
    lock_and_load(cache);
    if ((record = find_record(cache, key)))
    {
        value = (struct bytes){read_value(record), record->header.size};
        check = record->header.value_check;
        is_old = cache->total_written - record->file->size_before > cache->limit - 2 * cache->file_limit;
    }
    mutex_unlock(&cache->mutex);

    if (record && (!value.data || value_check(key, value.data, value.size) != check))
    {
        LOG_UNHEARD_WARNING("A value in the pipeline cache is damaged, and is made again.");
        free(value.data);
        return (struct bytes){0};
    }
    /* What is still in use moves out of a file whose turn to go is near. */
    if (is_old)
        disk_cache_write(cache, key, value.data, value.size);
    return value;
}

bool disk_cache_has(struct disk_cache *cache, struct digest key)
{
    bool found;

    if (!cache)
        return false;
    lock_and_load(cache);
    found = find_record(cache, key);
    mutex_unlock(&cache->mutex);
    return found;
}

static uint64_t read_limit(void)
{
    static const char units[] = "KMG";
    const char *text = getenv("VKD3D_SHADER_CACHE_SIZE"), *unit;
    uint64_t count;
    char *end;

    if (!text || !*text)
        return DEFAULT_LIMIT;
    count = strtoull(text, &end, 10);
    if (end != text && count <= UINT32_MAX && *end && !end[1] && (unit = strchr(units, toupper((unsigned char)*end))))
        return count << (10 * (unit - units + 1));

    LOG_ERROR("VKD3D_SHADER_CACHE_SIZE is \"%s\", not a size such as 500M or 2G, and is passed over.", text);
    return DEFAULT_LIMIT;
}

struct disk_cache *disk_cache_create(struct digest identity)
{
    char *folder = platform_cache_path("");
    struct disk_cache *cache;
    size_t length;

    if (!folder)
        return NULL;
    length = strlen(folder);
    if ((cache = calloc(1, sizeof(*cache) + length + NAME_SIZE)))
    {
        cache->identity = identity;
        cache->limit = read_limit();
        cache->file_limit = MIN(cache->limit / FILES_IN_LIMIT, MAX_FILE_SIZE);
        cache->path = memcpy(cache + 1, folder, length);
        cache->folder_length = length;
        mutex_init(&cache->mutex);
    }
    free(folder);
    return cache;
}

void disk_cache_destroy(struct disk_cache *cache)
{
    if (!cache)
        return;
    for (struct hash_entry *entry = NULL; (entry = hash_map_next(&cache->records, entry));)
        free(entry->value);
    hash_map_free(&cache->records);
    for (struct cache_file *file = cache->files, *next; file; file = next)
    {
        next = file->next;
        if (file->stream)
            fclose(file->stream);
        free(file);
    }
    mutex_destroy(&cache->mutex);
    free(cache);
}
