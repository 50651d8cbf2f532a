/* Deduces the arguments of a template, by laying the syntax of its types over types that are known. What does not fit
 * teaches nothing: the instance is checked against the call or the arguments afterwards. */
#include "hlsl/check/template.h"

#include <limits.h>

/* Aliases can name each other without end, or each the last twice. */
#define MAX_ALIAS_STEPS 256

struct deduction
{
    struct checker *c;
    const struct template *template;
    struct template_argument *arguments;
    bool has_conflict;
    unsigned int steps;
};

static void deduce_type(struct deduction *d, const struct syntax_type *pattern, const struct syntax_expr *sizes,
        const struct hlsl_type *type, bool is_literal);

bool are_same_arguments(const struct template_argument *a, const struct template_argument *b)
{
    if (a->value && b->value)
        return a->value->values->integer == b->value->values->integer;
    return !a->value && !b->value && are_same_types(a->type, b->type);
}

/* -1 if the name is none of them. */
static int parameter_index(const struct template *template, const struct hlsl_name *name)
{
    int index = 0;

    for (const struct syntax_template_parameter *parameter = template->header->parameters; parameter && name;
            parameter = parameter->next, ++index)
    {
        if (parameter->name == name)
            return index;
    }
    return -1;
}

static int parameter_of_type(const struct template *template, const struct syntax_type *pattern)
{
    return pattern->qualifier || pattern->has_arguments ? -1 : parameter_index(template, pattern->name);
}

static int parameter_of_value(const struct template *template, const struct syntax_expr *pattern)
{
    return pattern->kind == SYNTAX_NAME && !pattern->path ? parameter_index(template, pattern->name) : -1;
}

static void learn(struct deduction *d, int index, struct template_argument found)
{
    struct template_argument *known = index < 0 ? NULL : &d->arguments[index];

    if (!known || known->is_stated)
        return;
    if (!known->type || (known->is_from_literal && (!found.is_from_literal || found.type->base > known->type->base)))
        *known = found;
    else if (!found.is_from_literal && !are_same_arguments(known, &found))
        d->has_conflict = true;
}

static void deduce_size(struct deduction *d, const struct syntax_expr *pattern, uint32_t size)
{
    const struct hlsl_expr *value = pattern ? make_integer(d->c, HLSL_INT, size, &pattern->location) : NULL;

    if (value)
        learn(d, parameter_of_value(d->template, pattern),
                (struct template_argument){.type = value->type, .value = value});
}

static void deduce_arguments(struct deduction *d, const struct syntax_expr *pattern, const struct template *template,
        const struct template_argument *arguments)
{
    for (uint32_t i = 0; pattern && i < template->header->parameter_count; pattern = pattern->next, ++i)
    {
        const struct template_argument *argument = &arguments[i];

        if (!argument->type)
            continue;
        if (pattern->kind == SYNTAX_TYPE && !argument->value)
            deduce_type(d, pattern->type, pattern->type->array_sizes, argument->type, false);
        else if (argument->value)
            learn(d, parameter_of_value(d->template, pattern),
                    (struct template_argument){.type = argument->type, .value = argument->value});
    }
}

/* vector<T, n>, matrix<T, rows, columns>, Texture2D<T> and the like. */
static void deduce_builtin(struct deduction *d, const struct syntax_type *pattern, const struct hlsl_type *type)
{
    const struct hlsl_type *builtin = pattern->name->builtin_type;
    const struct syntax_expr *size = pattern->template_sizes;

    if (builtin->class == HLSL_CLASS_OBJECT)
    {
        if ((type->class != HLSL_CLASS_OBJECT && !type->is_patch) || type->object != builtin->object)
            return;
        deduce_type(d, pattern->element, pattern->element->array_sizes, type->element, false);
        deduce_size(d, size, type->count);
    }
    else if (builtin->class == type->class)
    {
        deduce_type(d, pattern->element, NULL, hlsl_scalar_type(type->base), false);
        deduce_size(d, size, type->class == HLSL_CLASS_MATRIX ? type->rows : type->columns);
        deduce_size(d, size ? size->next : NULL, type->columns);
    }
}

/* The alias's own parameters are deduced first, from what it stands for. */
static void deduce_alias(struct deduction *d, const struct syntax_type *pattern, const struct template *alias,
        const struct hlsl_type *type)
{
    struct deduction inner = {.c = d->c, .template = alias, .steps = d->steps + 1};
    struct scope *scope = d->c->scope;

    if (inner.steps > MAX_ALIAS_STEPS)
        return;
    inner.arguments = check_template_arguments(d->c, NULL, alias->header->parameter_count);
    d->c->scope = alias->scope;
    deduce_type(&inner, alias->decl->type, alias->decl->declarators->array_sizes, type, false);
    d->c->scope = scope;
    d->steps = inner.steps;
    deduce_arguments(d, pattern->arguments, alias, inner.arguments);
}

/* A structure counts as an instance of the template of any of its bases. */
static void deduce_instance(struct deduction *d, const struct syntax_type *pattern, const struct hlsl_type *type)
{
    const struct symbol *symbol = scope_look_up(d->c, pattern->name, SYMBOL_TEMPLATE);

    if (symbol && symbol->templates->decl->kind == SYNTAX_TYPEDEF)
    {
        deduce_alias(d, pattern, symbol->templates, type);
        return;
    }
    for (; symbol && type && type->class == HLSL_CLASS_STRUCT; type = type->parent)
    {
        const struct scope *outer = type->record->scope.outer;

        if (outer && outer->instance && outer->instance->template == symbol->templates)
        {
            deduce_arguments(d, pattern->arguments, symbol->templates, outer->instance->arguments);
            return;
        }
    }
}

static void deduce_type(struct deduction *d, const struct syntax_type *pattern, const struct syntax_expr *sizes,
        const struct hlsl_type *type, bool is_literal)
{
    for (; sizes; sizes = sizes->next, type = type->element)
    {
        if (type->class != HLSL_CLASS_ARRAY)
            return;
        deduce_size(d, sizes, type->count);
    }

    if (pattern->element)
        deduce_builtin(d, pattern, type);
    else if (pattern->has_arguments && !pattern->qualifier)
        deduce_instance(d, pattern, type);
    else
        learn(d, parameter_of_type(d->template, pattern),
                (struct template_argument){.type = type, .is_from_literal = is_literal});
}

bool deduce_from_call(struct checker *c, const struct template *template, const struct call *call,
        struct template_argument *arguments)
{
    struct deduction d = {.c = c, .template = template, .arguments = arguments};
    const struct syntax_decl *parameter = template->decl->members;

    for (uint32_t i = 0; parameter && i < call->count; parameter = parameter->next, ++i)
    {
        const struct hlsl_expr *argument = call->arguments[i];

        if (parameter->type->element)
            argument = close_block_object(argument, parameter->type->name->builtin_type);
        deduce_type(&d, parameter->type, parameter->declarators->array_sizes, argument->type, argument->is_literal);
    }
    return !d.has_conflict;
}

bool deduce_from_arguments(struct checker *c, const struct template *template, const struct syntax_expr *patterns,
        const struct instance *instance, struct template_argument *arguments)
{
    struct deduction d = {.c = c, .template = template, .arguments = arguments};

    deduce_arguments(&d, patterns, instance->template, instance->arguments);
    return !d.has_conflict;
}

static int count_in_list(const struct template *template, const struct syntax_expr *patterns);

/* The parts of a type that are not left to a parameter. */
static int count_fixed_parts(
        const struct template *template, const struct syntax_type *pattern, const struct syntax_expr *sizes)
{
    int count = count_in_list(template, sizes) + count_in_list(template, pattern->arguments)
            + count_in_list(template, pattern->template_sizes);

    for (; sizes; sizes = sizes->next)
        ++count;
    if (pattern->element)
        return count + 1 + count_fixed_parts(template, pattern->element, pattern->element->array_sizes);
    /* "float3" says as much as "vector<float, 3>". */
    if (pattern->name && pattern->name->builtin_type && !pattern->name->is_template)
        return count + 4;
    return count + (parameter_of_type(template, pattern) < 0);
}

static int count_in_list(const struct template *template, const struct syntax_expr *patterns)
{
    int count = 0;

    for (; patterns; patterns = patterns->next)
        count += patterns->kind == SYNTAX_TYPE
                ? count_fixed_parts(template, patterns->type, patterns->type->array_sizes)
                : parameter_of_value(template, patterns) < 0;
    return count;
}

/* C++ orders two templates by whether each can be deduced from the other. Here the one that fixes more wins, and then
 * the one with fewer parameters. */
static int specificity(const struct template *template, int fixed_count)
{
    return fixed_count * (HLSL_MAX_TEMPLATE_PARAMETERS + 1) - (int)template->header->parameter_count;
}

int specificity_of_function(const struct template *template)
{
    int count = 0;

    for (const struct syntax_decl *parameter = template->decl->members; parameter; parameter = parameter->next)
        count += count_fixed_parts(template, parameter->type, parameter->declarators->array_sizes);
    return template->header->parameters ? specificity(template, count) : INT_MAX;
}

int specificity_of_arguments(const struct template *template, const struct syntax_expr *patterns)
{
    return template->header->parameters ? specificity(template, count_in_list(template, patterns)) : INT_MAX;
}
