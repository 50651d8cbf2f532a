/* vkd3d-compiler: compiles, translates or disassembles one shader through libvkd3d-shader. */

#include "programs/compiler/build_files.h"
#include "programs/compiler/messages.h"
#include "programs/compiler/reflection.h"

const char tool_name[] = "vkd3d-compiler";

static bool check_source(const struct source_format *source)
{
    return source_format_is_supported(source)
            || tool_error("this version cannot read the source type '%s' (%s)", source->name, source->description);
}

static bool choose_formats(struct settings *settings, const struct vkd3d_shader_code *input)
{
    if (!settings->source)
        settings->source = source_format_detect(input);
    if (settings->action == ACTION_PREPROCESS)
    {
        return settings->source->type == VKD3D_SHADER_SOURCE_HLSL
                || settings->source->type == VKD3D_SHADER_SOURCE_EXT_D3DBC_ASM
                || tool_error("only HLSL and assembly can be preprocessed, and the source type is '%s'",
                        settings->source->name);
    }

    if (!settings->target)
        settings->target = target_format_default(settings->source, settings->profile);
    if (!check_source(settings->source))
        return false;
    if (!target_format_is_supported(settings->source, settings->target))
    {
        return tool_error("'%s' cannot be turned into '%s'; -x %s --print-target-types lists what it can",
                settings->source->name, settings->target->name, settings->source->name);
    }
    return settings->source->type != VKD3D_SHADER_SOURCE_HLSL || settings->profile
            || tool_error("HLSL needs a profile, as in -p ps_5_0");
}

static bool translate(struct sources *sources, struct vkd3d_shader_code *output)
{
    enum vkd3d_shader_spirv_extension extensions[SPIRV_EXTENSION_LIMIT];
    const struct settings *settings = sources->settings;
    struct vkd3d_shader_spirv_target_info spirv = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_SPIRV_TARGET_INFO,
            .environment = settings->environment,
            .extensions = extensions,
    };
    struct vkd3d_shader_preprocess_info preprocessor = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_PREPROCESS_INFO,
            .next = &spirv,
            .macros = settings->macros.items,
            .macro_count = settings->macros.count,
            .pfn_open_include = include_open,
            .pfn_close_include = include_close,
            .include_context = sources,
    };
    struct vkd3d_shader_hlsl_source_info hlsl = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO,
            .next = &preprocessor,
            .entry_point = settings->entry_point,
            .profile = settings->profile,
    };
    struct vkd3d_shader_compile_info info = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .next = &hlsl,
            .source = sources->main.text,
            .source_type = settings->source->type,
            .target_type = settings->target ? settings->target->type : VKD3D_SHADER_TARGET_NONE,
            .options = settings->options,
            .option_count = settings->option_count,
            .log_level = VKD3D_SHADER_LOG_INFO,
            .source_name = sources->main.name,
    };
    char *messages = NULL;
    int result;

    for (uint32_t bits = settings->extensions; bits;)
        extensions[spirv.extension_count++] = take_lowest_bit(&bits);
    if (!source_format_unwrap(settings->source, &info.source, info.source_name))
        return false;

    if (settings->action == ACTION_PREPROCESS)
        result = vkd3d_shader_preprocess(&info, output, &messages);
    else
        result = vkd3d_shader_compile(&info, output, &messages);
    if (!messages)
        return tool_check(result, NULL, info.source_name);
    print_messages(sources, messages);
    vkd3d_shader_free_messages(messages);
    return result >= 0;
}

static bool reflect(struct text *json, const struct sources *sources, const struct vkd3d_shader_code *result)
{
    const struct settings *settings = sources->settings;

    if (settings->source->type == VKD3D_SHADER_SOURCE_DXBC_TPF
            || settings->source->type == VKD3D_SHADER_SOURCE_DXBC_DXIL)
        return format_reflection(json, &sources->main.text);
    if (settings->action == ACTION_COMPILE && settings->target
            && (settings->target->type == VKD3D_SHADER_TARGET_DXBC_TPF
                    || settings->target->type == VKD3D_SHADER_TARGET_EXT_DXBC_DXIL))
        return format_reflection(json, result);
    return tool_error("--reflect needs the source or the target type to be dxbc-tpf or dxbc-dxil");
}

/* With no path, there is nothing to write. */
static bool write_text(const char *path, const struct text *text)
{
    return !path || write_output(path, &(struct vkd3d_shader_code){text->data, text->size});
}

/* Everything is made before anything is written. The result goes last: once it is new, make takes the rest to be. */
static bool write_results(const struct sources *sources, const struct vkd3d_shader_code *result)
{
    const struct settings *settings = sources->settings;
    const struct target_format *target = settings->action == ACTION_COMPILE ? settings->target : NULL;
    struct text header = {.arena = tool_arena()}, rule = header, json = header;
    const char *output = settings->output ? settings->output : "-";

    if (settings->array_name)
        format_c_array(
                &header, settings->array_name, result, target && target->type == VKD3D_SHADER_TARGET_SPIRV_BINARY);
    if (settings->dependency_file && !format_dependencies(&rule, output, sources))
        return false;
    if (settings->reflection_file && !reflect(&json, sources, result))
        return false;

    if (!write_text(settings->dependency_file, &rule) || !write_text(settings->reflection_file, &json))
        return false;
    if (settings->array_name)
        return write_text(output, &header);
    return target && target->binary ? write_binary_output(settings->output, result) : write_output(output, result);
}

static bool process_file(struct settings *settings)
{
    const char *name = input_name(settings->input);
    struct sources sources = {settings, {.name = name, .path = name}};
    struct vkd3d_shader_code result;
    bool succeeded;

    if (!read_input(settings->input, &sources.main.text) || !choose_formats(settings, &sources.main.text)
            || !translate(&sources, &result))
        return false;
    succeeded = write_results(&sources, &result);
    vkd3d_shader_free_shader_code(&result);
    return succeeded;
}

static bool run(struct settings *settings)
{
    switch (settings->action)
    {
        case ACTION_PRINT_HELP:
            print_help();
            return true;

        case ACTION_PRINT_VERSION:
            tool_print_version();
            return true;

        case ACTION_PRINT_SOURCE_TYPES:
            print_source_formats();
            return true;

        case ACTION_PRINT_TARGET_TYPES:
            if (!settings->source)
                return tool_error("--print-target-types needs a source type, as in -x hlsl");
            if (!check_source(settings->source))
                return false;
            print_target_formats(settings->source);
            return true;

        default:
            return process_file(settings);
    }
}

int main(int argc, char **argv)
{
    struct settings settings;

    tool_start();
    return tool_finish(settings_parse(&settings, argc, argv) && run(&settings));
}
