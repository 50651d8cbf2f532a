#include "ir/context.h"

#include <stdio.h>

static const struct
{
    const char *name;
    enum vkd3d_shader_log_level level;
} severities[] = {
        [SHADER_ERROR] = {"error", VKD3D_SHADER_LOG_ERROR},
        [SHADER_WARNING] = {"warning", VKD3D_SHADER_LOG_WARNING},
        [SHADER_NOTE] = {"note", VKD3D_SHADER_LOG_ERROR},
        [SHADER_INFO] = {"note", VKD3D_SHADER_LOG_INFO},
};

void shader_exit(struct shader_context *context, int result)
{
    context->result = result;
    longjmp(context->exit, 1);
}

static void run_out_of_memory(struct arena *arena)
{
    shader_exit(CONTAINER_OF(arena, struct shader_context, arena), VKD3D_ERROR_OUT_OF_MEMORY);
}

void shader_context_init(struct shader_context *context, const char *source_name, enum vkd3d_shader_log_level log_level)
{
    memset(context, 0, offsetof(struct shader_context, exit));
    arena_init(&context->arena, SHADER_MEMORY_LIMIT, run_out_of_memory);
    context->source_name = source_name ? source_name : "<anonymous>";
    context->log_level = log_level;
    context->messages.arena = &context->arena;
}

void shader_context_free(struct shader_context *context)
{
    arena_free(&context->arena);
}

/* Running out of memory is reported here, since the arena can no longer hold a message. */
static char *export_messages(const struct shader_context *context)
{
    const char *text = context->messages.size ? context->messages.data : "";
    char *copy;

    if (context->result != VKD3D_ERROR_OUT_OF_MEMORY || context->log_level < VKD3D_SHADER_LOG_ERROR)
        return *text ? strdup(text) : NULL;
    if (asprintf(&copy, "%s%s: error: out of memory (a compilation may take %zu MiB)\n", text, context->source_name,
                SHADER_MEMORY_LIMIT >> 20)
            < 0)
        return NULL;
    return copy;
}

int shader_context_run(struct shader_context *context, char **messages,
        void (*work)(struct shader_context *context, void *argument), void *argument)
{
    if (!setjmp(context->exit))
    {
        work(context, argument);
        shader_stop_on_errors(context);
    }

    while (context->cleanups.count)
    {
        const struct shader_cleanup *cleanup = &context->cleanups.items[--context->cleanups.count];

        cleanup->function(cleanup->argument);
    }

    if (context->result < 0 && context->messages.size)
        LOG_WARNING("%.*s", (int)context->messages.size - 1, context->messages.data);
    if (messages)
        *messages = export_messages(context);
    return context->result;
}

int shader_run(const char *source_name, enum vkd3d_shader_log_level log_level, char **messages,
        void (*work)(struct shader_context *context, void *argument), void *argument)
{
    struct shader_context context;
    int result;

    shader_context_init(&context, source_name, log_level);
    result = shader_context_run(&context, messages, work, argument);
    shader_context_free(&context);
    return result;
}

void shader_on_exit(struct shader_context *context, void (*function)(void *argument), void *argument)
{
    /* There is always room for one more, so that this cleanup runs even if growing fails. */
    VECTOR_PUSH(&context->arena, &context->cleanups, {function, argument});
    VECTOR_RESERVE(&context->arena, &context->cleanups, context->cleanups.count + 1);
}

static void write_message(struct shader_context *context, enum shader_severity severity,
        const struct source_location *location, const char *format, va_list arguments)
{
    struct text *text = &context->messages;

    if (severity != SHADER_NOTE)
        context->note_shown = context->log_level >= severities[severity].level;
    if (context->note_shown && (severity == SHADER_WARNING || severity == SHADER_INFO)
            && context->warning_count >= SHADER_WARNING_LIMIT)
    {
        if (context->warning_count == SHADER_WARNING_LIMIT)
            text_printf(text, "%s: note: only the first %u warnings are shown\n", context->source_name,
                    SHADER_WARNING_LIMIT);
        context->warning_count = SHADER_WARNING_LIMIT + 1;
        context->note_shown = false;
    }
    if (!context->note_shown)
        return;

    context->warning_count += severity == SHADER_WARNING || severity == SHADER_INFO;
    text_add(text, location && location->file ? location->file : context->source_name);
    if (location && location->line)
        text_printf(text, ":%u:%u", location->line, location->column);
    text_printf(text, ": %s: ", severities[severity].name);
    text_vprintf(text, format, arguments);
    text_add(text, "\n");
}

void shader_report(struct shader_context *context, enum shader_severity severity,
        const struct source_location *location, const char *format, va_list arguments)
{
    if (severity == SHADER_ERROR && context->error_count++ == SHADER_ERROR_LIMIT)
        shader_invalid(context, "stopping after %u errors", SHADER_ERROR_LIMIT);
    write_message(context, severity, location, format, arguments);
}

void shader_error(struct shader_context *context, const struct source_location *location, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    shader_report(context, SHADER_ERROR, location, format, arguments);
    va_end(arguments);
}

void shader_warning(struct shader_context *context, const struct source_location *location, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    shader_report(context, SHADER_WARNING, location, format, arguments);
    va_end(arguments);
}

void shader_note(struct shader_context *context, const struct source_location *location, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    shader_report(context, SHADER_NOTE, location, format, arguments);
    va_end(arguments);
}

void shader_fail_at(
        struct shader_context *context, int result, const struct source_location *location, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    write_message(context, SHADER_ERROR, location, format, arguments);
    va_end(arguments);
    shader_exit(context, result);
}

void *shader_export(struct shader_context *context, const void *data, size_t size)
{
    char *copy = malloc(size + 1);

    if (!copy)
        shader_exit(context, VKD3D_ERROR_OUT_OF_MEMORY);
    if (size)
        memcpy(copy, data, size);
    copy[size] = '\0';
    return copy;
}

const void *shader_find_structure(const void *chain, unsigned int type)
{
    struct
    {
        unsigned int type;
        const void *next;
    } header;

    for (; chain; chain = header.next)
    {
        memcpy(&header, chain, sizeof(header));
        if (header.type == type)
            return chain;
    }
    return NULL;
}

unsigned int shader_option(const struct vkd3d_shader_compile_info *info, unsigned int name, unsigned int default_value)
{
    for (unsigned int i = info->option_count; i--;)
    {
        if (info->options[i].name == name)
            return info->options[i].value;
    }
    return default_value;
}
