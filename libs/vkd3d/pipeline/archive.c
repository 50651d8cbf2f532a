/* Reads and writes cached blobs and pipeline libraries. A program's memory may have any alignment. */

#include "pipeline/archive.h"
#include "com/invalid.h"

#define FORMAT_VERSION 1

struct header
{
    char tag[4];
    uint32_t format_version;
    struct digest checksum; /* Of all that follows it. */
    uint64_t size;
    uint32_t vendor_id, device_id;
    uint8_t driver[VK_UUID_SIZE];
};

struct entry_header
{
    struct digest name, description;
    uint64_t size;
};

_Static_assert(sizeof(struct header) == ARCHIVE_HEADER_SIZE, "The header has no padding.");

static struct digest find_checksum(const uint8_t *data, size_t size)
{
    return digest_of(data + offsetof(struct header, size), size - offsetof(struct header, size));
}

bool archive_read(struct archive_reader *reader, struct archive_entry *entry)
{
    size_t left = reader->end - reader->next;
    struct entry_header header;

    if (left < sizeof(header))
        return false;
    memcpy(&header, reader->next, sizeof(header));
    if (header.size > left - sizeof(header))
        return false;
    *entry = (struct archive_entry){
            header.name, header.description, {(void *)(reader->next + sizeof(header)), header.size}};
    reader->next += archive_entry_size(entry);
    return true;
}

static bool has_whole_entries(struct archive_reader reader)
{
    struct archive_entry entry;

    while (archive_read(&reader, &entry))
        continue;
    return reader.next == reader.end;
}

HRESULT archive_open(
        struct archive_reader *reader, const struct device *device, const char *tag, const void *data, size_t size)
{
    const VkPhysicalDeviceProperties *properties = &device->caps.properties;
    struct header header;

    if (!data || size < sizeof(header) || memcmp(data, tag, sizeof(header.tag)) != 0)
        return INVALID("The cached data is not of the kind that this call takes, or not from this runtime.");
    memcpy(&header, data, sizeof(header));
    if (header.format_version != FORMAT_VERSION)
    {
        LOG_WARNING("The cached data has version %u of its format, not %u.", header.format_version, FORMAT_VERSION);
        return D3D12_ERROR_DRIVER_VERSION_MISMATCH;
    }
    if (header.size > size || header.size < sizeof(header))
        return INVALID("The cached data is cut short.");

    *reader = (struct archive_reader){(const uint8_t *)data + sizeof(header), (const uint8_t *)data + header.size};
    if (!digest_equal(header.checksum, find_checksum(data, header.size)) || !has_whole_entries(*reader))
        return INVALID("The cached data is damaged.");
    if (header.vendor_id != properties->vendorID || header.device_id != properties->deviceID)
    {
        LOG_WARNING("The cached data is for another GPU.");
        return D3D12_ERROR_ADAPTER_NOT_FOUND;
    }
    if (memcmp(header.driver, properties->pipelineCacheUUID, sizeof(header.driver)) != 0)
    {
        LOG_WARNING("The cached data is for another driver.");
        return D3D12_ERROR_DRIVER_VERSION_MISMATCH;
    }
    return S_OK;
}

size_t archive_entry_size(const struct archive_entry *entry)
{
    return sizeof(struct entry_header) + entry->driver_data.size;
}

uint8_t *archive_write(uint8_t *place, const struct archive_entry *entry)
{
    const struct entry_header header = {entry->name, entry->description, entry->driver_data.size};

    memcpy(place, &header, sizeof(header));
    if (header.size)
        memcpy(place + sizeof(header), entry->driver_data.data, header.size);
    return place + archive_entry_size(entry);
}

void archive_seal(const struct device *device, const char *tag, void *data, size_t size)
{
    const VkPhysicalDeviceProperties *properties = &device->caps.properties;
    struct header header = {.format_version = FORMAT_VERSION,
            .size = size,
            .vendor_id = properties->vendorID,
            .device_id = properties->deviceID};

    memcpy(header.tag, tag, sizeof(header.tag));
    memcpy(header.driver, properties->pipelineCacheUUID, sizeof(header.driver));
    memcpy(data, &header, sizeof(header));
    header.checksum = find_checksum(data, size);
    memcpy(data, &header, sizeof(header));
}
