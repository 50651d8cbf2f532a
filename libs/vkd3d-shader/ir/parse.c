/* Reads the text form, through the builder: so text is folded like any other code, and may leave out the jumps and
 * arms that the builder adds. */
#include "ir/builder.h"
#include "ir/text_form.h"
#include "vkd3d-common/hash_map.h"

struct parser
{
    struct shader_context *context;
    struct ir_builder builder;
    const char *at, *line_start;
    uint32_t line;
    struct hash_map names; /* With their % or @. */
    ir_ref last_region;
    VECTOR(uint32_t) operands;
};

struct word
{
    const char *text;
    size_t length;
};

static _Noreturn void expected(const struct parser *parser, const char *what)
{
    struct source_location location = {NULL, parser->line, parser->at - parser->line_start + 1};

    shader_fail_at(parser->context, VKD3D_ERROR_INVALID_SHADER, &location, "expected %s", what);
}

/* Passes over spaces, commas and a comment, and returns what is next; '\n' also stands for the end. */
static char peek(struct parser *parser)
{
    parser->at += strspn(parser->at, " \t\r,");
    if (*parser->at == ';')
        parser->at += strcspn(parser->at, "\n");
    return *parser->at ? *parser->at : '\n';
}

static bool accept(struct parser *parser, const char *text)
{
    peek(parser);
    if (strncmp(parser->at, text, strlen(text)) != 0)
        return false;
    parser->at += strlen(text);
    return true;
}

static void expect(struct parser *parser, const char *text)
{
    if (!accept(parser, text))
        expected(parser, text);
}

static struct word read_word(struct parser *parser)
{
    struct word word;

    peek(parser);
    word = (struct word){parser->at, strcspn(parser->at, " \t\r\n,;:=().")};
    if (!word.length)
        expected(parser, "a word");
    parser->at += word.length;
    return word;
}

static bool word_is(struct word word, const char *text)
{
    return strlen(text) == word.length && !memcmp(word.text, text, word.length);
}

static uint64_t read_integer(struct parser *parser)
{
    uint64_t value;
    char *end;

    if (peek(parser) == '\n')
        expected(parser, "a number");
    value = strtoull(parser->at, &end, 0);
    if (end == parser->at)
        expected(parser, "a number");
    parser->at = end;
    return value;
}

static uint32_t read_field_value(struct parser *parser, const char *words)
{
    const char *start = parser->at;
    struct word word = read_word(parser);

    for (uint32_t value = 0; words && *words; ++value)
    {
        size_t length = strcspn(words, " ");

        if (length == word.length && !memcmp(words, word.text, length))
            return value;
        words += length + (words[length] == ' ');
    }
    parser->at = start;
    return read_integer(parser);
}

static void read_fields(struct parser *parser, const struct ir_field *fields, void *structure)
{
    while (peek(parser) != '\n' && *parser->at != ':')
    {
        struct word name = read_word(parser);
        const struct ir_field *field = fields;
        uint32_t value;

        while (field->name && !word_is(name, field->name))
            ++field;
        if (!field->name)
            expected(parser, "the name of a field");
        expect(parser, "=");
        value = read_field_value(parser, field->words);
        memcpy((char *)structure + field->offset, &value, sizeof(value));
    }
}

static ir_type read_type(struct parser *parser)
{
    unsigned int scalar = IR_BOOL, precision = ARRAY_SIZE(ir_precision_names) - 1;
    uint64_t width = 1;

    while (!accept(parser, ir_scalar_names[scalar]))
    {
        if (++scalar == IR_SCALAR_COUNT)
            expected(parser, "a type");
    }
    if (*parser->at == 'x' && accept(parser, "x") && ((width = read_integer(parser)) < 2 || width > 4))
        expected(parser, "2 to 4 components");
    while (precision && (*parser->at != '_' || !accept(parser, ir_precision_names[precision])))
        --precision;
    return ir_with_precision(IR_VECTOR(scalar, width), precision);
}

static uint64_t read_number(struct parser *parser, ir_type type)
{
    double real;
    char *end;

    peek(parser);
    if (!ir_is_float(type) || !strncmp(parser->at, "0x", 2))
        return read_integer(parser);
    real = parse_double(parser->at, &end);
    if (end == parser->at)
        expected(parser, "a number");
    parser->at = end;
    return ir_float_bits(type, real);
}

static ir_ref read_name(struct parser *parser)
{
    struct word name = read_word(parser);
    const struct hash_entry *entry = hash_map_find(&parser->names, name.text, name.length);

    if (!entry)
        expected(parser, "a name that is defined");
    return entry->number;
}

static ir_ref read_value(struct parser *parser)
{
    uint64_t bits[4];
    ir_ref value;
    ir_type type;

    if (accept(parser, "_"))
        return IR_NONE;
    if (peek(parser) == '%')
        return read_name(parser);

    type = read_type(parser);
    expect(parser, "(");
    if (accept(parser, "?"))
    {
        value = ir_undefined(&parser->builder, type);
    }
    else
    {
        for (unsigned int i = 0; i < ir_width(type); ++i)
            bits[i] = read_number(parser, type);
        value = ir_constant(&parser->builder, type, bits);
    }
    expect(parser, ")");
    return value;
}

static ir_lane read_lane(struct parser *parser)
{
    static const char *const components[] = {".x", ".y", ".z", ".w"};
    ir_ref value = read_value(parser);

    for (unsigned int i = 0; i < ARRAY_SIZE(components); ++i)
    {
        if (accept(parser, components[i]))
            return IR_LANE(value, i);
    }
    return IR_LANE(value, 0);
}

static void read_flag(struct parser *parser, struct ir_instr *head)
{
    struct word word = read_word(parser);

    for (unsigned int i = 0; i < ARRAY_SIZE(ir_flag_names); ++i)
    {
        if (word_is(word, ir_flag_names[i]))
        {
            head->flags |= 1u << i;
            return;
        }
    }
    expected(parser, "a flag");
}

static void read_arguments(struct parser *parser, struct ir_instr *head)
{
    struct arena *arena = &parser->context->arena;
    unsigned int count = head->op == IR_OP_COMPOSE ? ir_width(head->type) : ir_operand_count(head->op);

    parser->operands.count = 0;
    while (peek(parser) != '\n')
    {
        if (accept(parser, "#"))
            head->index = read_integer(parser);
        else if (accept(parser, "imm="))
            head->imm = read_integer(parser);
        else if (accept(parser, "live="))
            head->live = read_integer(parser);
        else if (accept(parser, "!"))
            read_flag(parser, head);
        else if (head->op == IR_OP_CASE)
            VECTOR_PUSH(arena, &parser->operands, read_integer(parser));
        else
            VECTOR_PUSH(
                    arena, &parser->operands, ir_op_is(head->op, IR_LANES) ? read_lane(parser) : read_value(parser));
    }

    if (parser->operands.count > count && (count || !ir_op_is(head->op, IR_LANES | IR_LITERALS)))
        expected(parser, "fewer operands");
    while (parser->operands.count < count)
        VECTOR_PUSH(arena, &parser->operands, IR_NONE);
}

static enum ir_op find_op(const struct parser *parser, struct word word)
{
    for (enum ir_op op = IR_OP_COMPOSE; op < IR_OP_COUNT; ++op)
    {
        if (word_is(word, ir_ops[op].text))
            return op;
    }
    expected(parser, "an opcode");
}

static void read_instr(struct parser *parser, struct word word)
{
    struct ir_builder *b = &parser->builder;
    struct ir_instr head = {0};
    struct word name = {0};
    ir_ref innermost, value;

    if (*word.text == '%')
    {
        name = word;
        expect(parser, ":");
        head.type = read_type(parser);
        expect(parser, "=");
        word = read_word(parser);
    }
    head.op = find_op(parser, word);
    if (!b->regions.count && head.op != IR_OP_FUNCTION)
        expected(parser, "a function");
    innermost = b->regions.count ? VECTOR_LAST(&b->regions).region : IR_NONE;

    if (ir_op_is(head.op, IR_REGION) && peek(parser) == '@')
        name = read_word(parser);
    else if (head.op == IR_OP_EXIT || head.op == IR_OP_CONTINUE)
        head.index = read_name(parser);
    else if (head.op == IR_OP_PARAMETER || head.op == IR_OP_RESULT)
        head.index = head.op == IR_OP_RESULT ? parser->last_region : innermost;
    else if (head.op == IR_OP_END)
        parser->last_region = innermost;

    read_arguments(parser, &head);
    value = ir_build_any(b, &head, parser->operands.items, parser->operands.count);
    if (name.text)
        hash_map_insert(&parser->names, name.text, name.length)->number = value;
}

static void read_element(struct parser *parser, struct ir_signature *signature)
{
    struct word name = read_word(parser);
    struct ir_element element = {.name = arena_string(&parser->context->arena, name.text, name.length)};

    read_fields(parser, ir_element_fields, &element);
    ir_add_element(parser->builder.program, signature, &element);
}

static void read_variable(struct parser *parser)
{
    struct ir_variable variable = {.type = read_type(parser)};
    VECTOR(uint32_t) data = {0};

    read_fields(parser, ir_variable_fields, &variable);
    if (variable.storage == IR_STORAGE_CONSTANT)
    {
        expect(parser, ":");
        while (data.count
                < (uint64_t)variable.length * ir_width(variable.type) * (ir_bit_width(variable.type) == 64 ? 2 : 1))
            VECTOR_PUSH(&parser->context->arena, &data, read_integer(parser));
        variable.data = data.items;
    }
    ir_add_variable(parser->builder.program, &variable);
}

static void read_line(struct parser *parser)
{
    struct ir_program *program = parser->builder.program;
    struct word word = read_word(parser);

    if (word_is(word, "program"))
        read_fields(parser, ir_program_fields, program);
    else if (word_is(word, "input"))
        read_element(parser, &program->inputs);
    else if (word_is(word, "output"))
        read_element(parser, &program->outputs);
    else if (word_is(word, "patch"))
        read_element(parser, &program->patch_constants);
    else if (word_is(word, "resource"))
        read_fields(parser, ir_resource_fields, VECTOR_ADD(&parser->context->arena, &program->resources));
    else if (word_is(word, "variable"))
        read_variable(parser);
    else
        read_instr(parser, word);

    if (peek(parser) != '\n')
        expected(parser, "the end of the line");
}

struct ir_program *ir_parse(struct shader_context *context, const char *text)
{
    struct parser parser = {.context = context, .at = text, .names.arena = &context->arena};

    ir_builder_init(&parser.builder, ir_program_create(context, IR_STAGE_PIXEL, 0, 0));
    for (parser.line = 1; *parser.at; ++parser.line)
    {
        parser.line_start = parser.at;
        if (peek(&parser) != '\n')
            read_line(&parser);
        parser.at += *parser.at == '\n';
    }
    ir_builder_finish(&parser.builder);
    return parser.builder.program;
}
