/* Makes TPF containers from text. */

#include "shader/tpf/assembler.h"
#include "api/source.h"
#include "container/signature.h"
#include "passes/passes.h"
#include "support/test.h"
#include "tpf/tokens.h"
#include "tpf/tpf.h"

#include <ctype.h>

struct assembler
{
    struct shader_context *context;
    struct ir_program *program; /* Holds the signatures. */
    const char *next;
    struct text words;
    struct vkd3d_shader_code result;
};

static bool accept(struct assembler *a, const char *text)
{
    a->next += strspn(a->next, " ");
    if (strncmp(a->next, text, strlen(text)) != 0)
        return false;
    a->next += strlen(text);
    return true;
}

static _Noreturn void refuse(struct assembler *a)
{
    shader_invalid(a->context, "cannot assemble '%.40s'", a->next);
}

static void expect(struct assembler *a, const char *text)
{
    if (!accept(a, text))
        refuse(a);
}

static bool at_number(struct assembler *a)
{
    accept(a, "");
    return isdigit(a->next[0]) || (a->next[0] == '-' && isdigit(a->next[1]));
}

static bool at_line_end(struct assembler *a)
{
    accept(a, "");
    return strchr(";\n", *a->next);
}

static uint32_t take_integer(struct assembler *a)
{
    if (!at_number(a))
        refuse(a);
    return strtoll(a->next, (char **)&a->next, 0);
}

static uint32_t take_word(struct assembler *a)
{
    if (at_number(a) && a->next[strspn(a->next, "-0123456789")] == '.')
        return float_to_bits(parse_double(a->next, (char **)&a->next));
    return take_integer(a);
}

static size_t name_length(struct assembler *a, const char *also)
{
    size_t length = 0;

    accept(a, "");
    while (isalpha(a->next[length]) || (a->next[length] && strchr(also, a->next[length])))
        ++length;
    return length;
}

static bool is_named(const char *text, size_t length, const char *name)
{
    return name && strlen(name) == length && !memcmp(text, name, length);
}

/* Gives both readings of the letters. A short swizzle repeats its last. */
static unsigned int take_components(struct assembler *a, uint32_t *mask, uint32_t *swizzle)
{
    static const char letters[] = "xyzw";
    unsigned int count = accept(a, ".") ? strspn(a->next, letters) : 0;

    *mask = *swizzle = 0;
    for (unsigned int i = 0; count && i < 4; ++i)
    {
        unsigned int component = strchr(letters, a->next[MIN(i, count - 1)]) - letters;

        *mask |= 1u << component;
        *swizzle |= component << (2 * i);
    }
    a->next += count;
    return count;
}

static uint32_t take_immediates(struct assembler *a, bool is_double)
{
    unsigned int count = 0;

    do
    {
        if (is_double)
            text_append(&a->words, &(const double){parse_double(a->next, (char **)&a->next)}, sizeof(double));
        else
            text_add_u32(&a->words, take_word(a));
        ++count;
    } while (accept(a, ","));
    expect(a, ")");
    return tpf_field_make(TPF_OPERAND_REGISTER, is_double ? TPF_REGISTER_IMMEDIATE64 : TPF_REGISTER_IMMEDIATE32)
            | (count == 1 ? TPF_COMPONENTS_1 : TPF_COMPONENTS_4);
}

static void take_operand(struct assembler *a, bool is_masked);

static enum tpf_index_form take_index(struct assembler *a)
{
    size_t offset = text_add_u32(&a->words, 0);
    bool is_relative = !at_number(a);

    if (is_relative)
    {
        take_operand(a, false);
        expect(a, "+");
    }
    text_set_u32(&a->words, offset, take_integer(a));
    return is_relative ? TPF_INDEX_IMMEDIATE32_PLUS_RELATIVE : TPF_INDEX_IMMEDIATE32;
}

static uint32_t take_register(struct assembler *a, bool is_masked)
{
    uint32_t type = TPF_REGISTER_COUNT, index_count = 0, token = 0, mask, swizzle;
    size_t length = name_length(a, "");

    /* Backwards, so that "l" is a label and not an immediate. */
    while (!is_named(a->next, length, tpf_register_name(--type)))
    {
        if (!type)
            refuse(a);
    }
    a->next += length;
    for (bool in_name = isdigit(*a->next); in_name || accept(a, "["); in_name = false, ++index_count)
    {
        token |= tpf_field_make(TPF_OPERAND_INDEX_FORM(index_count), take_index(a));
        if (!in_name)
            expect(a, "]");
    }
    token |= tpf_field_make(TPF_OPERAND_REGISTER, type) | tpf_field_make(TPF_OPERAND_INDEX_COUNT, index_count);

    if (!take_components(a, &mask, &swizzle))
        return token;
    if (is_masked)
        return token | TPF_COMPONENTS_4 | tpf_field_make(TPF_OPERAND_MASK, mask);
    return token | TPF_COMPONENTS_4 | tpf_field_make(TPF_OPERAND_SELECTION, TPF_SELECTION_SWIZZLE)
            | tpf_field_make(TPF_OPERAND_SWIZZLE, swizzle);
}

/* Every operand gets an extended token, which may be empty. */
static void take_operand(struct assembler *a, bool is_masked)
{
    size_t offset = text_add_u32(&a->words, 0);
    uint32_t token, modifiers = 0;

    text_add_u32(&a->words, 0);
    modifiers |= accept(a, "-") ? TPF_MODIFIER_NEGATE : 0;
    modifiers |= accept(a, "|") ? TPF_MODIFIER_ABSOLUTE : 0;
    if (accept(a, "l("))
        token = take_immediates(a, false);
    else if (accept(a, "d("))
        token = take_immediates(a, true);
    else
        token = take_register(a, is_masked);
    accept(a, "|");
    modifiers |= accept(a, "{min16f}") ? tpf_field_make(TPF_MODIFIER_PRECISION, TPF_PRECISION_FLOAT_16) : 0;
    modifiers |= accept(a, "{nonuniform}") ? TPF_MODIFIER_NON_UNIFORM : 0;

    text_set_u32(&a->words, offset, token | TPF_EXTENDED);
    text_set_u32(&a->words, offset + sizeof(token), modifiers ? modifiers | TPF_MODIFIER_TYPE_MODIFIER : 0);
}

static uint32_t take_opcode(struct assembler *a)
{
    static const struct
    {
        const char *text;
        uint32_t bits;
    } suffixes[] = {{"", 0}, {"_sat", TPF_SATURATE}, {"_nz", TPF_TEST_NONZERO}, {"_z", 0}};
    size_t length = name_length(a, "_0123456789");

    for (unsigned int i = 0; i < ARRAY_SIZE(suffixes); ++i)
    {
        size_t suffix_length = MIN(strlen(suffixes[i].text), length), stem = length - suffix_length;

        if (!is_named(a->next + stem, suffix_length, suffixes[i].text))
            continue;
        for (uint32_t opcode = 0; opcode < TPF_OP_COUNT; ++opcode)
        {
            if (!is_named(a->next, stem, tpf_opcodes[opcode].text))
                continue;
            a->next += length;
            return opcode | suffixes[i].bits | (accept(a, "/") ? take_integer(a) << 11 : 0);
        }
    }
    refuse(a);
}

static void take_instruction(struct assembler *a)
{
    uint32_t token = take_opcode(a), opcode = tpf_field_get(token, TPF_OPCODE), length;
    const struct tpf_opcode_info *info = &tpf_opcodes[opcode];
    size_t offset = text_add_u32(&a->words, 0);

    if (opcode == TPF_OP_CUSTOM_DATA)
        text_add_u32(&a->words, 0);
    if (accept(a, "("))
    {
        uint32_t offsets = TPF_EXTENSION_TYPE_OFFSETS;

        for (unsigned int axis = 0; axis < 3; expect(a, ++axis < 3 ? "," : ")"))
            offsets |= tpf_field_make(TPF_EXTENSION_OFFSET(axis), take_integer(a));
        text_add_u32(&a->words, offsets);
        token |= TPF_EXTENDED;
    }
    for (unsigned int i = 0; !at_line_end(a); ++i, accept(a, ","))
    {
        if (at_number(a))
            text_add_u32(&a->words, take_word(a));
        else
            take_operand(a, i < info->destination_count || (info->properties & TPF_PROPERTY_DECLARATION));
    }

    length = (a->words.size - offset) / sizeof(token);
    if (opcode == TPF_OP_CUSTOM_DATA)
        text_set_u32(&a->words, offset + sizeof(token), length);
    else
        token |= tpf_field_make(TPF_LENGTH, length);
    text_set_u32(&a->words, offset, token);
}

static void take_element(struct assembler *a, struct ir_signature *signature)
{
    size_t length = name_length(a, "_");
    struct ir_element element = {.name = arena_string(&a->context->arena, a->next, length)};
    uint32_t swizzle;

    a->next += length;
    element.semantic_index = isdigit(*a->next) ? take_integer(a) : 0;
    length = name_length(a, "");
    a->next += length;
    element.register_index = isdigit(*a->next) ? take_integer(a) : IR_NO_REGISTER;
    if (!take_components(a, &element.mask, &swizzle))
        element.mask = 0x1;
    element.used_mask = element.mask;
    element.component_type = accept(a, "float") ? VKD3D_SHADER_COMPONENT_FLOAT : VKD3D_SHADER_COMPONENT_UINT;
    accept(a, "uint");
    element.system_value = at_number(a) ? take_integer(a) : 0;
    element.stream = at_number(a) ? take_integer(a) : 0;
    ir_add_element(a->program, signature, &element);
}

static void take_version(struct assembler *a)
{
    static const char stages[] = "pvghdc";
    uint32_t stage = strchr(stages, *a->next++) - stages, major, minor;

    expect(a, "s_");
    major = take_integer(a);
    expect(a, "_");
    minor = take_integer(a);
    a->program = ir_program_create(a->context, stage, major, minor);
    text_add_u32(
            &a->words, tpf_field_make(TPF_VERSION_STAGE, stage) | tpf_field_make(TPF_VERSION_MAJOR, major) | minor);
    text_add_u32(&a->words, 0);
}

static void take_line(struct assembler *a)
{
    if (accept(a, ".input"))
        take_element(a, &a->program->inputs);
    else if (accept(a, ".output"))
        take_element(a, &a->program->outputs);
    else if (accept(a, ".patch"))
        take_element(a, &a->program->patch_constants);
    else if (!accept(a, "words"))
        take_instruction(a);
    while (!at_line_end(a))
        text_add_u32(&a->words, take_word(a));
}

static void assemble_container(struct shader_context *context, void *argument)
{
    struct vkd3d_shader_dxbc_section_desc sections[4];
    struct assembler *a = argument;

    a->context = context;
    a->words.arena = &context->arena;
    take_version(a);
    while (*(a->next += strspn(a->next, " ;\n")))
        take_line(a);
    text_set_u32(&a->words, sizeof(uint32_t), a->words.size / sizeof(uint32_t));

    for (enum signature_kind kind = SIGNATURE_INPUT; kind <= SIGNATURE_PATCH_CONSTANT; ++kind)
        sections[kind] = signature_write(a->program, kind, false);
    sections[3] = (struct vkd3d_shader_dxbc_section_desc){DXBC_TAG_SHEX, {a->words.data, a->words.size}};
    a->result = dxbc_write(context, sections, ARRAY_SIZE(sections));
    dump_source(context, "source.dxbc", &a->result); /* As a seed for the fuzzer. */
    a->result.code = shader_export(context, a->result.code, a->result.size);
}

struct vkd3d_shader_code assemble(const char *text)
{
    struct assembler assembler = {.next = text};
    char *messages;
    int result = shader_run(NULL, VKD3D_SHADER_LOG_INFO, &messages, assemble_container, &assembler);

    REQUIRE(result == VKD3D_OK, "%s", messages);
    return assembler.result;
}

struct read_call
{
    const struct vkd3d_shader_code *code;
    char *ir;
};

static void read_container(struct shader_context *context, void *argument)
{
    struct read_call *call = argument;
    struct dxbc_container container;
    struct ir_program *program;

    dxbc_parse(context, call->code, 0, &container);
    program = tpf_read(context, &container);
    ir_validate(program);
    ir_remove_dead_code(program);
    call->ir = strdup(ir_print(program));
}

struct read_result read_code(const struct vkd3d_shader_code *code)
{
    struct read_call call = {.code = code};
    struct read_result read;

    read.result = shader_run(NULL, VKD3D_SHADER_LOG_INFO, &read.messages, read_container, &call);
    read.ir = call.ir;
    return read;
}

struct read_result read_text(const char *text)
{
    struct vkd3d_shader_code code = assemble(text);
    struct read_result read = read_code(&code);

    free((void *)code.code);
    return read;
}

void free_read_result(struct read_result *read)
{
    free(read->messages);
    free(read->ir);
}
