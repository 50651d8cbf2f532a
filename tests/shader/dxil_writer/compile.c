/* Compiles HLSL to DXIL through the public API, and finds the sections. */
#include "shader/dxil_writer/compile.h"

static struct vkd3d_shader_code code;
static struct vkd3d_shader_dxbc_desc container;
static char *messages;

static int compile(struct shader shader)
{
    struct vkd3d_shader_compile_option options[2], *next = options;
    const struct vkd3d_shader_hlsl_source_info hlsl = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO, .profile = shader.profile};
    struct vkd3d_shader_compile_info info = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .next = &hlsl,
            .source = {shader.source, strlen(shader.source)},
            .source_type = VKD3D_SHADER_SOURCE_HLSL,
            .target_type = VKD3D_SHADER_TARGET_EXT_DXBC_DXIL,
            .options = options,
            .log_level = VKD3D_SHADER_LOG_ERROR,
            .source_name = "a",
    };

    if (shader.validator)
        *next++ = (struct vkd3d_shader_compile_option){
                VKD3D_SHADER_COMPILE_OPTION_EXT_VALIDATOR_VERSION, shader.validator};
    if (shader.model)
        *next++ = (struct vkd3d_shader_compile_option){VKD3D_SHADER_COMPILE_OPTION_EXT_SHADER_MODEL, shader.model};
    info.option_count = next - options;

    vkd3d_shader_free_dxbc(&container);
    container = (struct vkd3d_shader_dxbc_desc){0};
    vkd3d_shader_free_shader_code(&code);
    vkd3d_shader_free_messages(messages);
    return vkd3d_shader_compile(&info, &code, &messages);
}

struct vkd3d_shader_code compile_dxil(struct shader shader)
{
    REQUIRE(compile(shader) == VKD3D_OK, "%s", messages);
    /* This checks the checksum too. */
    REQUIRE(vkd3d_shader_parse_dxbc(&code, 0, &container, NULL) == VKD3D_OK);
    return code;
}

const char *compile_error(struct shader shader, int result)
{
    CHECK_EQ(compile(shader), result, "%s", shader.source);
    return messages ? messages : "";
}

struct vkd3d_shader_code find_section(const char *tag)
{
    static uint32_t words[4096];

    for (size_t i = 0; i < container.section_count; ++i)
    {
        const struct vkd3d_shader_code *data = &container.sections[i].data;

        if (container.sections[i].tag != read_u32(tag))
            continue;
        REQUIRE(data->size <= sizeof(words));
        return (struct vkd3d_shader_code){memcpy(words, data->code, data->size), data->size};
    }
    return (struct vkd3d_shader_code){0};
}

const char *list_sections(void)
{
    static char tags[64];

    REQUIRE(container.section_count && 5 * container.section_count <= sizeof(tags));
    memset(tags, ' ', sizeof(tags));
    for (size_t i = 0; i < container.section_count; ++i)
        memcpy(tags + 5 * i, &container.sections[i].tag, 4);
    tags[5 * container.section_count - 1] = 0;
    return tags;
}
