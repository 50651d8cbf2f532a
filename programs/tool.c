/* Messages and option tables for the command-line tools. */

#include "programs/tool.h"

#include <errno.h>
#include <getopt.h>
#include <locale.h>
#include <signal.h>
#include <stdarg.h>

#define MEMORY_LIMIT ((size_t)2 << 30)
#define HELP_COLUMN 30
/* getopt_long() returns a letter as itself, and a long option as its index plus this. */
#define LONG_OPTION_BASE 256

bool tool_error(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    fprintf(stderr, "%s: error: ", tool_name);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return false;
}

bool tool_check(int result, char *messages, const char *input_name)
{
    if (messages && *messages)
        fputs(messages, stderr);
    else if (result == VKD3D_ERROR_OUT_OF_MEMORY)
        tool_error("%s: out of memory", input_name);
    else if (result < 0)
        tool_error("%s: the library failed with result %d", input_name, result);
    vkd3d_shader_free_messages(messages);
    return result >= 0;
}

void tool_print_version(void)
{
    printf("%s version %s using %s\n", tool_name, VERSION_TEXT, vkd3d_shader_get_version(NULL, NULL));
}

static void run_out_of_memory(struct arena *arena UNUSED)
{
    tool_error("out of memory (the limit is %zu MiB)", MEMORY_LIMIT >> 20);
    exit(EXIT_FAILURE);
}

struct arena *tool_arena(void)
{
    static struct arena arena;

    if (!arena.limit)
        arena_init(&arena, MEMORY_LIMIT, run_out_of_memory);
    return &arena;
}

void tool_start(void)
{
#ifndef _WIN32
    /* A file that outgrows its limit is then an error to report. The library writes files too. */
    signal(SIGXFSZ, SIG_IGN);
    setlocale(LC_CTYPE, "C.UTF-8");
#endif
}

int tool_finish(bool succeeded)
{
    if (succeeded && (fflush(stdout) || ferror(stdout)))
        succeeded = tool_error("cannot write to standard output: %s", strerror(errno));
    arena_free(tool_arena());
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

static const struct tool_option *find_option(const struct tool_option *options, size_t count, int code)
{
    if (code >= LONG_OPTION_BASE)
        return &options[code - LONG_OPTION_BASE];
    for (size_t i = 0; i < count; ++i)
    {
        if (options[i].letter == code)
            return &options[i];
    }
    return NULL;
}

bool tool_parse_options(
        int argc, char **argv, const struct tool_option *options, size_t count, void *settings, const char **input)
{
    struct option *long_options = ARENA_ARRAY(tool_arena(), struct option, count + 1), *next_long = long_options;
    char *letters = ARENA_ARRAY(tool_arena(), char, 2 * count + 1), *next_letter = letters;
    bool valid = true;
    int code;

    for (size_t i = 0; i < count; ++i)
    {
        int takes = options[i].argument ? required_argument : no_argument;

        if (options[i].name)
            *next_long++ = (struct option){options[i].name, takes, NULL, LONG_OPTION_BASE + i};
        if (options[i].letter)
            *next_letter++ = options[i].letter;
        if (options[i].letter && options[i].argument)
            *next_letter++ = ':';
    }

    while (valid && (code = getopt_long(argc, argv, letters, long_options, NULL)) != -1)
    {
        const struct tool_option *option = find_option(options, count, code);

        valid = option ? option->apply(settings, option, optarg) : tool_error("--help lists the options");
    }

    if (valid && argc - optind > 1)
        return tool_error("only one input is read, but both '%s' and '%s' are named", argv[optind], argv[optind + 1]);
    *input = optind < argc ? argv[optind] : "-";
    return valid;
}

void tool_print_options(const struct tool_option *options, size_t count)
{
    for (const struct tool_option *option = options; option < options + count; ++option)
    {
        int column = option->letter ? printf("  -%c%s", option->letter, option->name ? ", " : "") : printf("      ");

        if (option->name)
            column += printf("--%s", option->name);
        if (option->argument)
            column += printf("%c%s", option->name ? '=' : ' ', option->argument);
        if (column >= HELP_COLUMN)
            printf("\n%*s", HELP_COLUMN, "");
        else
            printf("%*s", HELP_COLUMN - column, "");

        for (const char *next = option->help; *next; ++next)
        {
            putchar(*next);
            if (*next == '\n')
                printf("%*s", HELP_COLUMN, "");
        }
        putchar('\n');
    }
}
