/* Saves a picture on Linux, through libpng. */

#include "demos/platform/platform.h"
#include "programs/tool.h"

#include <png.h>

bool save_png(const struct picture *picture, const char *path)
{
    png_image image = {
            .version = PNG_IMAGE_VERSION, .width = picture->width, .height = picture->height, .format = PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *bytes = arena_allocate(tool_arena(), size);

    if (!png_image_write_to_memory(&image, bytes, &size, false, picture->pixels, 0, NULL))
        return tool_error("cannot encode the picture: %s", image.message);
    return write_output(path, &(struct vkd3d_shader_code){bytes, size});
}
