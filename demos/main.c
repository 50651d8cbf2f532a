/* vkd3d-demo: plays one of the scenes in a window, or saves a frame of it as a PNG file. */

#include "demos/onscreen.h"
#include "demos/platform/platform.h"
#include "programs/tool.h"

#include <ctype.h>

#define FRAME_LIMIT 10000

const char tool_name[] = "vkd3d-demo";

static const struct scene *const scenes[] = {&triangle_scene, &gears_scene, &particles_scene};

struct settings
{
    const char *output;
    unsigned int width, height, frame, count;
    bool frame_chosen, help;
};

/* Reads a number that ends at the terminator, and steps past both. */
static bool parse_number(const char **text, char terminator, unsigned int low, unsigned int high, unsigned int *number)
{
    char *end;
    unsigned long value = strtoul(*text, &end, 10);
    bool valid = isdigit((unsigned char)**text) && *end == terminator && value >= low && value <= high;

    *number = value;
    *text = end + 1;
    return valid;
}

static bool set_output(void *context, const struct tool_option *option UNUSED, const char *argument)
{
    struct settings *settings = context;

    settings->output = argument;
    return true;
}

static bool set_size(void *context, const struct tool_option *option UNUSED, const char *argument)
{
    struct settings *settings = context;

    return (parse_number(&argument, 'x', 1, PICTURE_SIZE_LIMIT, &settings->width)
                   && parse_number(&argument, 0, 1, PICTURE_SIZE_LIMIT, &settings->height))
            || tool_error("--size takes two numbers from 1 to %u, as in 960x540", PICTURE_SIZE_LIMIT);
}

static bool set_frame(void *context, const struct tool_option *option UNUSED, const char *argument)
{
    struct settings *settings = context;

    settings->frame_chosen = true;
    return parse_number(&argument, 0, 0, FRAME_LIMIT, &settings->frame)
            || tool_error("--frame takes a number from 0 to %u", FRAME_LIMIT);
}

static bool set_count(void *context, const struct tool_option *option UNUSED, const char *argument)
{
    struct settings *settings = context;

    return parse_number(&argument, 0, 1, FRAME_LIMIT, &settings->count)
            || tool_error("--count takes a number from 1 to %u", FRAME_LIMIT);
}

static bool set_help(void *context, const struct tool_option *option UNUSED, const char *argument UNUSED)
{
    struct settings *settings = context;

    settings->help = true;
    return true;
}

static const struct tool_option options[] = {
        {'o', "output", "FILE", "Write this PNG file, and open no window.", set_output, 0},
        {'s', "size", "WIDTHxHEIGHT", "By default 960x540.", set_size, 0},
        {'f', "frame", "NUMBER", "Write this moment, in sixtieths of a second, and open no window.", set_frame, 0},
        {'n', "count", "NUMBER", "Close the window after so many frames.", set_count, 0},
        {'h', "help", NULL, "Show this text.", set_help, 0},
};

static void print_help(void)
{
    printf("Usage: %s [OPTION...] [SCENE]\n\nDraws a scene with Direct3D 12, by default the gears.\n"
           "It plays in a window. Without a display, one frame goes to SCENE.png.\n\n",
            tool_name);
    for (size_t i = 0; i < ARRAY_SIZE(scenes); ++i)
        printf("  %-28s%s\n", scenes[i]->name, scenes[i]->description);
    putchar('\n');
    tool_print_options(options, ARRAY_SIZE(options));
}

static bool save_scene(const struct scene *scene, const struct settings *settings)
{
    unsigned int frame = settings->frame_chosen ? settings->frame : scene->best_frame;
    struct picture picture = render_offscreen(scene, frame, settings->width, settings->height);
    const char *path = settings->output ? settings->output : arena_printf(tool_arena(), "%s.png", scene->name);
    bool succeeded;

    if ((succeeded = save_png(&picture, path)) && strcmp(path, "-") != 0)
    {
        printf("Wrote frame %u to %s", frame, path);
        if (scene->count)
            printf(", with %u %s", picture.count, scene->counted);
        puts(".");
    }
    free(picture.pixels);
    return succeeded;
}

static bool show_scene(const struct scene *scene, const struct settings *settings)
{
    HWND window;

    if (settings->output || settings->frame_chosen
            || !window_open(scene->name, settings->width, settings->height, &window))
        return save_scene(scene, settings);
    printf("Showed %u frames.\n", play_in_window(scene, window, settings->count));
    window_close(window);
    return true;
}

static bool run(const struct settings *settings, const char *name)
{
    if (settings->help)
    {
        print_help();
        return true;
    }
    if (!strcmp(name, "-"))
        return show_scene(&gears_scene, settings);
    for (size_t i = 0; i < ARRAY_SIZE(scenes); ++i)
    {
        if (!strcmp(scenes[i]->name, name))
            return show_scene(scenes[i], settings);
    }
    return tool_error("there is no scene '%s'; --help lists them", name);
}

int main(int argc, char **argv)
{
    struct settings settings = {.width = 960, .height = 540};
    const char *name;

    return tool_finish(
            tool_parse_options(argc, argv, options, ARRAY_SIZE(options), &settings, &name) && run(&settings, name));
}
