/* Reads the three formats that PIX's headers write. The arguments that follow a format string are left out. */

#include "trace/label.h"

#include "device/platform.h"
#include "vkd3d-common/base.h"

enum label_format
{
    FORMAT_WIDE_TEXT,
    FORMAT_NARROW_TEXT,
    FORMAT_PIX_EVENT,
};

/* The text follows. */
struct pix_event
{
    uint64_t kind, color, text_flags;
};

#define PIX_TEXT_IS_NARROW (UINT64_C(1) << 54)

/* The terminator may be missing. */
static char *copy_narrow(const char *text, size_t size)
{
    char *copy = calloc(1, size + 1);

    return copy ? memcpy(copy, text, size) : NULL;
}

char *label_read(const struct device *device, UINT metadata, const void *data, UINT size)
{
    static const char unknown[] = "(a label in an unknown format)";
    struct pix_event event;

    if (data && metadata == FORMAT_PIX_EVENT && size >= sizeof(event))
    {
        memcpy(&event, data, sizeof(event));
        metadata = event.text_flags & PIX_TEXT_IS_NARROW ? FORMAT_NARROW_TEXT : FORMAT_WIDE_TEXT;
        data = (const char *)data + sizeof(event);
        size -= sizeof(event);
    }

    if (data && metadata == FORMAT_WIDE_TEXT)
        return platform_utf8_from_wide(data, size, device->instance->wchar_size);
    if (data && metadata == FORMAT_NARROW_TEXT)
        return copy_narrow(data, size);
    return copy_narrow(unknown, sizeof(unknown));
}
