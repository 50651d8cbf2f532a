/* The format in which programs keep pipelines: a cached blob holds one, and a pipeline library any number.
 * docs/pipelines.md gives the layout. */
#pragma once

#include "device/device.h"
#include "pipeline/disk_cache.h"

#define ARCHIVE_TAG_BLOB "V3PB"
#define ARCHIVE_TAG_LIBRARY "V3PL"
#define ARCHIVE_HEADER_SIZE 56

struct archive_entry
{
    struct digest name; /* Zero in a blob. */
    struct digest description;
    struct bytes driver_data;
};

struct archive_reader
{
    const uint8_t *next, *end;
};

/* Checks the whole archive, and gives Direct3D's result for one that is damaged or from elsewhere. */
HRESULT archive_open(
        struct archive_reader *reader, const struct device *device, const char *tag, const void *data, size_t size);
/* The entry points into the archive. Returns false after the last. */
bool archive_read(struct archive_reader *reader, struct archive_entry *entry);

/* To write one, put the entries after the header's room, and then seal it. */
size_t archive_entry_size(const struct archive_entry *entry);
/* Returns the entry's end. */
uint8_t *archive_write(uint8_t *place, const struct archive_entry *entry);
void archive_seal(const struct device *device, const char *tag, void *data, size_t size);
