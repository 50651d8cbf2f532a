/* vkd3d-dxbc: lists a DXBC container, extracts its sections, and writes it again with a right checksum. */

#include "programs/dxbc/list.h"

#include <ctype.h>

const char tool_name[] = "vkd3d-dxbc";

enum flag
{
    FLAG_HELP = 0x1,
    FLAG_VERSION = 0x2,
    FLAG_LIST = 0x4,
    FLAG_LIST_DATA = 0x8,
    FLAG_IGNORE_CHECKSUM = 0x10,
};

/* One --emit or --extract. */
struct request
{
    const char *section; /* NULL for the whole container. */
    const char *output;
    const struct vkd3d_shader_code *data;
};

struct settings
{
    unsigned int flags;
    bool colour;
    const char *input, *output;
    VECTOR(struct request) requests;
};

static bool set_flag(void *context, const struct tool_option *option, const char *argument UNUSED)
{
    struct settings *settings = context;

    settings->flags |= option->detail;
    return true;
}

static bool set_colour(void *context, const struct tool_option *option, const char *argument UNUSED)
{
    struct settings *settings = context;

    settings->colour = option->detail;
    return true;
}

static bool set_output(void *context, const struct tool_option *option UNUSED, const char *argument)
{
    struct settings *settings = context;

    settings->output = argument;
    return true;
}

static bool add_request(void *context, const struct tool_option *option, const char *argument)
{
    struct settings *settings = context;

    VECTOR_PUSH(tool_arena(), &settings->requests, {option->argument ? argument : NULL, settings->output, NULL});
    return true;
}

static const struct tool_option options[] = {
        {'t', "list", NULL, "Show the header and the sections.", set_flag, FLAG_LIST},
        {0, "list-data", NULL, "Show each section's bytes too.", set_flag, FLAG_LIST | FLAG_LIST_DATA},
        {'o', "output", "FILE", "Where each later --emit or --extract writes.", set_output, 0},
        {'e', "emit", NULL, "Write the container, with a new checksum.", add_request, 0},
        {'x', "extract", "SECTION",
                "Write one section: i:2 by its index, or t:SHEX or\nt:58454853 for the first with that tag.",
                add_request, 0},
        {0, "ignore-checksum", NULL, "Accept a wrong checksum; --emit then repairs it.", set_flag,
                FLAG_IGNORE_CHECKSUM},
        {0, "colour", NULL, "List in colour, even into a file or pipe.", set_colour, true},
        {0, "no-colour", NULL, "List without colour, even on a terminal.", set_colour, false},
        {'h', "help", NULL, "Show this text.", set_flag, FLAG_HELP},
        {'V', "version", NULL, "Show the version.", set_flag, FLAG_VERSION},
};

static bool parse_number(const char *text, int base, unsigned long *number)
{
    char *end;

    *number = strtoul(text, &end, base);
    return isxdigit((unsigned char)*text) && !*end;
}

static bool find_section(const struct vkd3d_shader_dxbc_desc *container, struct request *request)
{
    bool by_index = !strncmp(request->section, "i:", 2), by_tag = !strncmp(request->section, "t:", 2);
    const char *text = request->section + (by_index || by_tag ? 2 : 0);
    unsigned long number;

    if (by_tag && strlen(text) == sizeof(uint32_t))
        number = read_u32(text);
    else if (!(by_index && parse_number(text, 10, &number)) && !(by_tag && parse_number(text, 16, &number)))
        return tool_error("'%s' does not name a section, as i:2, t:SHEX and t:58454853 do", request->section);

    for (size_t i = 0; i < container->section_count; ++i)
    {
        if (number == (by_index ? i : container->sections[i].tag))
        {
            request->data = &container->sections[i].data;
            return true;
        }
    }
    return tool_error("there is no section '%s'; --list shows the %zu that there are", request->section,
            container->section_count);
}

/* Every request is checked before any is written, so that a mistake in one leaves no file changed. */
static bool serve_requests(const struct settings *settings, const struct vkd3d_shader_dxbc_desc *container)
{
    struct vkd3d_shader_code whole = {0};
    bool succeeded = true;

    for (size_t i = 0; succeeded && i < settings->requests.count; ++i)
    {
        struct request *request = &settings->requests.items[i];

        request->data = &whole;
        if (request->section)
        {
            succeeded = find_section(container, request);
        }
        else if (!whole.code)
        {
            char *messages = NULL;
            int result = vkd3d_shader_serialize_dxbc(container->section_count, container->sections, &whole, &messages);

            succeeded = tool_check(result, messages, input_name(settings->input));
        }
    }

    for (size_t i = 0; succeeded && i < settings->requests.count; ++i)
        succeeded = write_binary_output(settings->requests.items[i].output, settings->requests.items[i].data);
    vkd3d_shader_free_shader_code(&whole);
    return succeeded;
}

static bool process_file(const struct settings *settings)
{
    uint32_t flags = settings->flags & FLAG_IGNORE_CHECKSUM ? VKD3D_SHADER_PARSE_DXBC_IGNORE_CHECKSUM : 0;
    struct vkd3d_shader_dxbc_desc container;
    struct vkd3d_shader_code file;
    char *messages = NULL;
    bool succeeded;
    int result;

    if (!read_input(settings->input, &file))
        return false;
    result = vkd3d_shader_parse_dxbc(&file, flags, &container, &messages);
    if ((succeeded = tool_check(result, messages, input_name(settings->input))))
    {
        if (settings->flags & FLAG_LIST)
            list_container(&container, &file, (struct list_style){settings->colour, settings->flags & FLAG_LIST_DATA});
        succeeded = serve_requests(settings, &container);
        vkd3d_shader_free_dxbc(&container);
    }
    return succeeded;
}

static bool run(const struct settings *settings)
{
    if (settings->flags & FLAG_HELP)
    {
        printf("Usage: %s [OPTION...] [FILE]\n\nChecks, lists and takes apart a DXBC container.\n\n", tool_name);
        tool_print_options(options, ARRAY_SIZE(options));
        puts("\nA FILE that is '-' or left out is standard input or output.");
        return true;
    }
    if (settings->flags & FLAG_VERSION)
    {
        tool_print_version();
        return true;
    }
    return process_file(settings);
}

int main(int argc, char **argv)
{
    struct settings settings = {.colour = stdout_takes_colour()};

    tool_start();
    return tool_finish(
            tool_parse_options(argc, argv, options, ARRAY_SIZE(options), &settings, &settings.input) && run(&settings));
}
