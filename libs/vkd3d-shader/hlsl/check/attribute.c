/* Checks attributes. As in FXC, one that is unknown or malformed is only ignored, with a warning. */
#include "hlsl/check/checker.h"

#include <strings.h>

/* The parameters are 's' for a string, 'u' for an integer and 'f' for any number. */
static const struct
{
    const char *name, *parameters, *expected;
} function_attributes[HLSL_ATTRIBUTE_COUNT] = {
        [HLSL_ATTRIBUTE_DOMAIN] = {"domain", "s", "a string"},
        [HLSL_ATTRIBUTE_EARLYDEPTHSTENCIL] = {"earlydepthstencil", "", "no arguments"},
        [HLSL_ATTRIBUTE_INSTANCE] = {"instance", "u", "a constant integer"},
        [HLSL_ATTRIBUTE_MAXTESSFACTOR] = {"maxtessfactor", "f", "a constant number"},
        [HLSL_ATTRIBUTE_MAXVERTEXCOUNT] = {"maxvertexcount", "u", "a constant integer"},
        [HLSL_ATTRIBUTE_NUMTHREADS] = {"numthreads", "uuu", "three constant integers"},
        [HLSL_ATTRIBUTE_OUTPUTCONTROLPOINTS] = {"outputcontrolpoints", "u", "a constant integer"},
        [HLSL_ATTRIBUTE_OUTPUTTOPOLOGY] = {"outputtopology", "s", "a string"},
        [HLSL_ATTRIBUTE_PARTITIONING] = {"partitioning", "s", "a string"},
        [HLSL_ATTRIBUTE_PATCHCONSTANTFUNC] = {"patchconstantfunc", "s", "a string"},
        [HLSL_ATTRIBUTE_ROOTSIGNATURE] = {"RootSignature", "s", "a string"},
        [HLSL_ATTRIBUTE_WAVESIZE] = {"WaveSize", "u", "a constant integer"},
};

static const struct statement_attribute
{
    const char *name;
    enum hlsl_hint hint;
    unsigned int statements, conflicts;
} statement_attributes[] = {
        {"unroll", HLSL_HINT_UNROLL, 1 << HLSL_STMT_LOOP, HLSL_HINT_LOOP | HLSL_HINT_FASTOPT},
        {"loop", HLSL_HINT_LOOP, 1 << HLSL_STMT_LOOP, HLSL_HINT_UNROLL},
        {"fastopt", HLSL_HINT_FASTOPT, 1 << HLSL_STMT_LOOP, HLSL_HINT_UNROLL},
        {"allow_uav_condition", HLSL_HINT_ALLOW_UAV_CONDITION, 1 << HLSL_STMT_LOOP, 0},
        {"branch", HLSL_HINT_BRANCH, 1 << HLSL_STMT_IF | 1 << HLSL_STMT_SWITCH, HLSL_HINT_FLATTEN},
        {"flatten", HLSL_HINT_FLATTEN, 1 << HLSL_STMT_IF | 1 << HLSL_STMT_SWITCH, HLSL_HINT_BRANCH},
        {"forcecase", HLSL_HINT_FORCECASE, 1 << HLSL_STMT_SWITCH, 0},
        {"call", HLSL_HINT_CALL, 1 << HLSL_STMT_SWITCH, 0},
};

static void check_unique(struct checker *c, const struct syntax_attribute *list)
{
    struct hash_map seen = {.arena = c->arena};

    for (const struct syntax_attribute *attribute = list->next && !c->dialect->has_cpp_declarations ? list : NULL;
            attribute; attribute = attribute->next)
    {
        if (hash_map_insert(&seen, attribute->name->text, attribute->name->length)->number++)
            check_error(c, &attribute->location, "attribute '%s' is stated twice", attribute->name->text);
    }
}

static bool read_argument(struct checker *c, const struct hlsl_expr *argument, char kind, struct hlsl_attribute *result,
        unsigned int index)
{
    /* A static that nothing has written to yet counts as its first value. */
    if (argument->kind == HLSL_EXPR_VARIABLE && argument->variable->storage == HLSL_STORAGE_STATIC
            && argument->variable->initialiser && !argument->variable->is_written)
        argument = argument->variable->initialiser;

    if (kind == 's')
    {
        result->string = argument->string;
        return argument->kind == HLSL_EXPR_STRING;
    }
    if (!is_constant(argument) || argument->type->class != HLSL_CLASS_SCALAR
            || (kind == 'u' && hlsl_base_is_float(argument->type->base)))
        return false;
    result->values[index] = *make_cast(c, argument, hlsl_scalar_type(kind == 'u' ? HLSL_UINT : HLSL_FLOAT))->values;
    return true;
}

/* Every argument is checked, whether or not it is wanted. */
static bool read_arguments(
        struct checker *c, const struct syntax_attribute *syntax, const char *parameters, struct hlsl_attribute *result)
{
    unsigned int count = 0;
    bool fits = true;

    result->location = syntax->location;
    for (const struct syntax_expr *argument = syntax->arguments; argument; argument = argument->next, ++count)
    {
        const struct hlsl_expr *value = check_expr(c, argument);

        fits = fits && parameters[count] && read_argument(c, value, parameters[count], result, count);
    }
    return fits && !parameters[count];
}

void check_function_attributes(struct checker *c, const struct syntax_attribute *list, struct hlsl_function *function)
{
    if (list)
        check_unique(c, list);
    for (const struct syntax_attribute *syntax = list; syntax; syntax = syntax->next)
    {
        struct hlsl_attribute *attribute = ARENA_NEW(c->arena, struct hlsl_attribute);
        const char *name = syntax->name->text;
        unsigned int kind = 0;

        while (kind < HLSL_ATTRIBUTE_COUNT && strcasecmp(name, function_attributes[kind].name) != 0)
            ++kind;
        if (c->dialect->has_model_6_library && (!strcasecmp(name, "shader") || !strcasecmp(name, "noinline")))
            continue;
        if (kind == HLSL_ATTRIBUTE_COUNT)
        {
            read_arguments(c, syntax, "", attribute);
            check_warning(c, HLSL_WARNING_ATTRIBUTE, &syntax->location, "the unknown attribute '%s' is ignored", name);
        }
        else if (kind == HLSL_ATTRIBUTE_NUMTHREADS && strcmp(name, "numthreads") != 0
                && !c->dialect->has_model_6_library)
        {
            check_warning(c, HLSL_WARNING_ATTRIBUTE, &syntax->location, "'%s' is ignored: expected 'numthreads'", name);
        }
        else if (read_arguments(c, syntax, function_attributes[kind].parameters, attribute))
        {
            function->attributes[kind] = attribute;
        }
        else
        {
            check_warning(c, HLSL_WARNING_ATTRIBUTE, &syntax->location, "attribute '%s' is ignored: expected %s", name,
                    function_attributes[kind].expected);
        }
    }
}

static const struct statement_attribute *find_statement_attribute(const char *name, enum hlsl_stmt_kind kind)
{
    for (size_t i = 0; i < ARRAY_SIZE(statement_attributes); ++i)
    {
        if ((statement_attributes[i].statements >> kind & 1) && !strcasecmp(name, statement_attributes[i].name))
            return &statement_attributes[i];
    }
    return NULL;
}

void check_statement_attributes(struct checker *c, const struct syntax_attribute *list, struct hlsl_stmt *stmt)
{
    check_unique(c, list);
    for (const struct syntax_attribute *syntax = list; syntax; syntax = syntax->next)
    {
        const char *name = syntax->name->text;
        const struct statement_attribute *known = find_statement_attribute(name, stmt->kind);
        bool has_limit = known && known->hint == HLSL_HINT_UNROLL && syntax->arguments;
        struct hlsl_attribute attribute = {0};

        if (!read_arguments(c, syntax, has_limit ? "f" : "", &attribute) || !known)
        {
            check_warning(c, HLSL_WARNING_ATTRIBUTE, &syntax->location,
                    "attribute '%s' is ignored: it is unknown, or does not suit its arguments or this statement", name);
            continue;
        }
        if (stmt->hints & known->conflicts)
            check_error(c, &syntax->location, "attribute '%s' contradicts the one before it", name);
        stmt->hints |= known->hint;
        if (has_limit && attribute.values->real >= 1)
            stmt->unroll_limit = (uint32_t)MIN(attribute.values->real, UINT32_MAX);
    }
}
