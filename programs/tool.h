/* What the command-line tools share: messages, option tables, and whole-file input and output. */
#pragma once

#include "vkd3d-common/text.h"
#include "vkd3d-common/vector.h"

#include <stdio.h>
#include <vkd3d_shader.h>

/* Each tool defines its name. */
extern const char tool_name[];

/* Prints "tool: error: ..." and returns false. */
bool tool_error(const char *format, ...) PRINTF_LIKE(1, 2);
/* Prints and frees what a library function said, and returns whether its result is a success. */
bool tool_check(int result, char *messages, const char *input_name);
void tool_print_version(void);
/* Gives the arena that holds all of a tool's memory. If it can't grow, the program ends. */
struct arena *tool_arena(void);
void tool_start(void);
/* Frees the arena and gives the exit status, which is a failure too if standard output could not be written. */
int tool_finish(bool succeeded);

struct tool_option
{
    char letter; /* 0 if there is only the long form. */
    const char *name; /* NULL if there is only the letter. */
    const char *argument; /* Its name in the help, or NULL if there is none. */
    const char *help;
    /* Returns false after printing an error. */
    bool (*apply)(void *settings, const struct tool_option *option, const char *argument);
    unsigned int detail; /* For a function that serves several options. */
};

/* Applies the options in order, and gives the one input file: "-" if none is named. */
bool tool_parse_options(
        int argc, char **argv, const struct tool_option *options, size_t count, void *settings, const char **input);
void tool_print_options(const struct tool_option *options, size_t count);

/* For these, the path "-" is standard input or output. */
const char *input_name(const char *path);
/* A terminator follows the bytes. */
bool read_input(const char *path, struct vkd3d_shader_code *contents);
/* Like read_input(), but silent: the reason for a failure is in errno. */
bool read_file(const char *path, struct vkd3d_shader_code *contents);
/* A regular file gets all the bytes, or stays as it was. */
bool write_output(const char *path, const struct vkd3d_shader_code *contents);
/* Refuses to pour binary data into a terminal, unless the user named it: the path is NULL if they named nothing. */
bool write_binary_output(const char *path, const struct vkd3d_shader_code *contents);
bool stdout_takes_colour(void);
