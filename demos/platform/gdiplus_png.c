/* Saves a picture on Windows, through GDI+. */

#undef COM_NO_WINDOWS_H
#include "demos/platform/platform.h"
#include "programs/tool.h"

#include <objbase.h>

#include <gdiplus.h>

bool save_png(const struct picture *picture, const char *path)
{
    static const CLSID encoder = {0x557cf406, 0x1a04, 0x11d3, {0x9a, 0x73, 0x00, 0x00, 0xf8, 0x1e, 0xf3, 0x2e}};
    const size_t count = (size_t)picture->width * picture->height;
    uint32_t *pixels = ARENA_ARRAY(tool_arena(), uint32_t, count);
    WCHAR wide_path[MAX_PATH];
    GpBitmap *bitmap;
    GpStatus status;
    ULONG_PTR token;

    for (size_t i = 0; i < count; ++i)
        pixels[i] = picture->pixels[i][0] << 16 | picture->pixels[i][1] << 8 | picture->pixels[i][2];
    if (!MultiByteToWideChar(CP_ACP, 0, path, -1, wide_path, ARRAY_SIZE(wide_path))
            || GdiplusStartup(&token, &(GdiplusStartupInput){.GdiplusVersion = 1}, NULL))
        return tool_error("cannot write '%s'", path);

    if (!(status = GdipCreateBitmapFromScan0(picture->width, picture->height, picture->width * sizeof(*pixels),
                  PixelFormat32bppRGB, (BYTE *)pixels, &bitmap)))
    {
        status = GdipSaveImageToFile(bitmap, wide_path, &encoder, NULL);
        GdipDisposeImage(bitmap);
    }
    GdiplusShutdown(token);
    return !status || tool_error("cannot write '%s': GDI+ gives status %d", path, status);
}
