/* Checks calls, and chooses among overloads. */
#include "hlsl/check/template.h"

#include <limits.h>

/* What an argument's conversion costs. One of any kind is worse than any number of those before it. */
enum
{
    COST_SPELLING, /* min16float to half, where both have 16 bits */
    COST_SPLAT,
    COST_PROMOTION, /* half to float, float to double */
    COST_SIGN, /* int to uint, and back */
    COST_DEMOTION,
    COST_CLASS, /* Among bools, integers and floats. */
    COST_TRUNCATION,
};

#define COST(kind) ((uint64_t)1 << 9 * (kind))
#define NO_MATCH UINT64_MAX
#define MAX_NOTES 8

static uint64_t base_cost(const struct checker *c, enum hlsl_base from, bool is_literal, enum hlsl_base to)
{
    if (from == to)
        return 0;
    /* DXC would rather not go to 64 bits. */
    if (c->dialect->has_c_arithmetic && hlsl_base_bits(to) == 64 && hlsl_base_bits(from) < 64)
        return COST(COST_PROMOTION)
                + base_cost(c, from, is_literal,
                        to == HLSL_DOUBLE          ? HLSL_FLOAT
                                : to == HLSL_INT64 ? HLSL_INT
                                                   : HLSL_UINT);
    if (from == HLSL_BOOL || to == HLSL_BOOL || hlsl_base_is_float(from) != hlsl_base_is_float(to))
    {
        /* An integer literal would rather be a float than a half, a double or a bool. */
        return COST(COST_CLASS)
                + (is_literal && !hlsl_base_is_float(from) && to != HLSL_FLOAT ? COST(COST_PROMOTION) : 0);
    }
    if ((from == HLSL_INT || from == HLSL_UINT) && (to == HLSL_INT || to == HLSL_UINT))
        return is_literal ? c->dialect->has_c_arithmetic * COST(COST_SPLAT) : COST(COST_SIGN);
    if (to < from)
        return COST(COST_DEMOTION);
    return hlsl_base_is_signed_integer(from) == hlsl_base_is_signed_integer(to) ? COST(COST_PROMOTION)
                                                                                : COST(COST_SIGN);
}

static uint64_t conversion_cost(
        const struct checker *c, const struct hlsl_type *from, bool is_literal, const struct hlsl_type *to)
{
    if (!converts_implicitly(c, from, to))
        return NO_MATCH;
    if (!hlsl_is_numeric(from) || !hlsl_is_numeric(to))
        return hlsl_types_equal(from, to) ? 0 : COST(COST_CLASS);
    return base_cost(c, from->base, is_literal, to->base) + (from->record != to->record) * COST(COST_PROMOTION)
            + (to->spelling && to->spelling != from->spelling ? 2 : from->spelling != to->spelling)
            * COST(COST_SPELLING)
            + (from->component_count < to->component_count) * COST(COST_SPLAT)
            + (from->component_count > to->component_count) * COST(COST_TRUNCATION);
}

static uint64_t argument_cost(
        const struct checker *c, const struct hlsl_expr *argument, const struct hlsl_variable *parameter)
{
    uint64_t in = 0, out = 0;

    argument = close_block_object(argument, parameter->type);
    if (parameter->modifiers & HLSL_MODIFIER_IN)
        in = conversion_cost(c, argument->type, argument->is_literal, parameter->type);
    if (parameter->modifiers & HLSL_MODIFIER_OUT)
    {
        /* An output is never splatted, and must convert both ways. */
        if (!can_convert(argument->type, parameter->type)
                || (argument->type->component_count > parameter->type->component_count
                        && !is_interface(parameter->type)))
            return NO_MATCH;
        out = is_interface(parameter->type) ? conversion_cost(c, argument->type, false, parameter->type)
                                            : conversion_cost(c, parameter->type, false, argument->type);
    }
    return MAX(in, out);
}

static uint64_t call_cost(const struct checker *c, const struct function *function, const struct call *call)
{
    uint32_t count = call->count + function->has_this;
    uint64_t total = 0;

    if (count < function->required_count || count > function->tree.parameter_count)
        return NO_MATCH;
    for (uint32_t i = 0; i < call->count; ++i)
    {
        uint64_t cost = argument_cost(c, call->arguments[i], function->tree.parameters[i + function->has_this]);

        if (cost == NO_MATCH)
            return NO_MATCH;
        total += cost;
    }
    return total;
}

/* The functions of one name that a call can see, which may be in several scopes. */
struct overload_set
{
    const struct symbol **items;
    uint32_t count, capacity;
};

struct choice
{
    struct function *function;
    uint64_t cost;
    bool is_ambiguous;
};

static void add_to_set(struct checker *c, struct overload_set *set, const struct symbol *symbol)
{
    for (; symbol; symbol = symbol->used)
    {
        for (uint32_t i = 0; i < set->count; ++i)
        {
            if (set->items[i] == symbol)
                return;
        }
        VECTOR_PUSH(c->arena, set, symbol);
    }
}

/* As in C++, a plain name also finds the functions of the namespaces that are used, and of those of its arguments. */
static void add_namespaces(struct checker *c, struct overload_set *set, const struct call *call)
{
    struct scope_list used = scope_list_used(c);

    for (uint32_t i = 0; i < used.count; ++i)
        add_to_set(c, set, scope_find_member(used.items[i], call->name, SYMBOL_FUNCTION));
    for (uint32_t i = 0; i < call->count; ++i)
    {
        const struct hlsl_record *record = call->arguments[i]->type->record;
        const struct scope *scope = record ? record->scope.outer : NULL;

        while (scope && (scope->record || scope->instance))
            scope = scope->outer;
        if (record)
            add_to_set(c, set, scope_find_member(scope, call->name, SYMBOL_FUNCTION));
    }
}

static int specificity(const struct function *function)
{
    return function->instance ? function->instance->template->specificity : INT_MAX;
}

static void consider(struct choice *choice, struct function *function, uint64_t cost)
{
    struct function *best = choice->function;

    if (cost == NO_MATCH || cost > choice->cost || (cost == choice->cost && specificity(function) < specificity(best)))
        return;
    if (cost < choice->cost || specificity(function) > specificity(best))
        *choice = (struct choice){function, cost, false};
    else if (!have_same_parameters(function, best))
        choice->is_ambiguous = true;
    /* A template's prototype has the default values, and finds its body later. */
    else if (function->instance && !(function->definition && best->definition))
        choice->function = function->definition ? best : function;
    /* A member hides one that "using" brings from a base. */
    else
        choice->is_ambiguous |= !best->record || function->record == best->record;
}

static struct choice choose_overload(
        struct checker *c, const struct overload_set *set, const struct call *call, const struct function *excluded)
{
    bool states_arguments = call->path && call->path->has_arguments;
    struct choice choice = {.cost = NO_MATCH};
    struct function *function;
    const char *reason;

    for (uint32_t i = 0; i < set->count; ++i)
    {
        for (function = set->items[i]->overloads; function && !states_arguments; function = function->next)
            consider(&choice, function, function == excluded ? NO_MATCH : call_cost(c, function, call));
        for (struct template *template = set->items[i]->templates; template; template = template->next)
        {
            if ((function = try_function_template(c, template, call, &reason)) && function != excluded)
                consider(&choice, function, call_cost(c, function, call));
        }
    }
    return choice;
}

const char *describe_call(struct checker *c, const struct call *call)
{
    struct text text = {.arena = c->arena};

    text_printf(&text, "%s(", call->name->text);
    for (uint32_t i = 0; i < call->count; ++i)
        text_printf(&text, "%s%s", i ? ", " : "", name_of_type(c, call->arguments[i]->type));
    text_add(&text, ")");
    return text.data;
}

static void note_candidate(struct checker *c, const struct function *function)
{
    struct text text = {.arena = c->arena};

    text_add(&text, "");
    for (uint32_t i = function->has_this; i < function->tree.parameter_count; ++i)
    {
        const struct hlsl_variable *parameter = function->tree.parameters[i];

        if (text.size)
            text_add(&text, ", ");
        if (parameter->modifiers & HLSL_MODIFIER_OUT)
            text_add(&text, parameter->modifiers & HLSL_MODIFIER_IN ? "inout " : "out ");
        text_add(&text, name_of_type(c, parameter->type));
    }
    check_note(c, &function->tree.location, "there is %s(%s)", function->tree.name, text.data);
}

static const struct hlsl_expr *report_no_choice(
        struct checker *c, const struct overload_set *set, const struct call *call, const struct choice *choice)
{
    const struct function *function;
    unsigned int note_count = 0;
    const char *reason;

    if (call->name->is_in_syntax_error)
        return &check_error_expr;
    check_error(c, call->location, "%s function matches %s", choice->function ? "more than one" : "no",
            describe_call(c, call));
    for (uint32_t i = 0; i < set->count && !c->probe; ++i)
    {
        for (function = set->items[i]->overloads; function; function = function->next)
        {
            if (call_cost(c, function, call) == choice->cost && note_count++ < MAX_NOTES)
                note_candidate(c, function);
        }
        for (struct template *template = set->items[i]->templates; template; template = template->next)
        {
            function = try_function_template(c, template, call, &reason);
            if (function && call_cost(c, function, call) == choice->cost && note_count++ < MAX_NOTES)
                note_candidate(c, function);
            else if (reason && !choice->function && note_count++ < MAX_NOTES)
                check_note(c, &template->decl->declarators->location, "this template does not fit: %s", reason);
        }
    }
    return &check_error_expr;
}

/* A method that names no object is called on that of the method around it. */
static const struct hlsl_expr *find_object(
        struct checker *c, const struct function *method, const struct hlsl_expr *object, const struct call *call)
{
    const struct function *caller = c->body.function;
    const struct hlsl_type *type = method->tree.parameters[0]->type;

    if (!object && caller && caller->has_this)
        object = make_variable_use(c, caller->tree.parameters[0], call->location);
    if (!object || !type_derives_from(object->type, type))
        return check_error(c, call->location, "method '%s' needs an object", method->tree.name);
    return make_cast(c, object, type);
}

static const struct hlsl_expr *make_call(
        struct checker *c, struct function *function, const struct hlsl_expr *object, const struct call *call)
{
    const struct hlsl_function *tree = &function->tree;
    struct hlsl_expr *expr = make_expr(c, HLSL_EXPR_CALL, tree->return_type, tree->parameter_count, call->location);
    const struct hlsl_expr **operands = expr->operands;
    uint32_t first = function->has_this;

    if (function->has_unsupported_heading)
        return excuse_function(c, tree->name, call->location);
    if (first && is_error(operands[0] = find_object(c, function, object, call)))
        return &check_error_expr;
    for (uint32_t i = first; i < tree->parameter_count; ++i)
        operands[i] = i - first < call->count ? call->arguments[i - first] : tree->parameters[i]->initialiser;

    if (function->instance && !function->is_called)
    {
        VECTOR_PUSH(c->arena, &c->called_templates, function);
        if (first)
            VECTOR_PUSH(c->arena, &c->methods, function);
    }
    function->is_called = true;
    function = instantiate_function(c, function, operands);
    expr->function = &function->tree;
    if (first)
        VECTOR_PUSH(c->arena, &function->calls, {expr, c->body.function});
    for (uint32_t i = first; i < tree->parameter_count; ++i)
    {
        const struct hlsl_variable *parameter = function->tree.parameters[i];

        if (parameter->modifiers & HLSL_MODIFIER_OUT)
            operands[i] = check_output(c, close_block_object(operands[i], parameter->type), parameter->type);
        else
            operands[i] = check_conversion(c, operands[i], parameter->type);
        mark_coherence(operands[i], parameter->modifiers);
    }
    return open_block_object(c, expr);
}

/* To DXC the intrinsics are global overloads like any other, one of which fits arguments of one type exactly. */
static bool prefers_intrinsic(struct checker *c, const struct choice *choice, const struct call *call)
{
    struct probe probe = {0}, *outer = c->probe;
    const struct hlsl_type *type = NULL;

    if (choice->cost >= COST(COST_TRUNCATION))
        return intrinsic_takes(call);
    if (!c->dialect->has_model_6_library || !choice->cost
            || (choice->function->instance ? choice->function->instance->template->scope : choice->function->scope))
        return false;
    for (uint32_t i = 0; i < call->count; ++i)
    {
        if (call->arguments[i]->is_literal)
            continue;
        if (type && !hlsl_types_equal(type, call->arguments[i]->type))
            return false;
        type = call->arguments[i]->type;
    }
    c->probe = &probe;
    check_intrinsic(c, call);
    c->probe = outer;
    return !probe.error;
}

static const struct hlsl_expr *call_overload(
        struct checker *c, const struct overload_set *set, const struct hlsl_expr *object, const struct call *call)
{
    bool may_be_intrinsic = !object && !call->path && intrinsic_exists(c, call->name);
    struct choice choice = choose_overload(c, set, call, may_be_intrinsic ? c->body.function : NULL);

    /* The source's function hides an intrinsic from the calls that it can take whole. */
    if (may_be_intrinsic && (!choice.function || prefers_intrinsic(c, &choice, call)))
        return check_intrinsic(c, call);
    if (!choice.function || choice.is_ambiguous)
        return report_no_choice(c, set, call, &choice);
    return make_call(c, choice.function, object, call);
}

static const struct hlsl_expr *call_symbol(
        struct checker *c, const struct symbol *symbol, const struct hlsl_expr *object, const struct call *call)
{
    struct overload_set set = {.items = &symbol, .count = 1};

    if (symbol->used)
    {
        set = (struct overload_set){0};
        add_to_set(c, &set, symbol);
    }
    return call_overload(c, &set, object, call);
}

static const struct hlsl_expr *call_constructor(
        struct checker *c, const struct hlsl_type *type, const struct call *call)
{
    if (!hlsl_is_numeric(type) && call->count == 1 && c->dialect->has_cpp_declarations
            && can_cast(call->arguments[0]->type, type))
        return open_block_object(c, make_cast(c, call->arguments[0], type));
    if (!hlsl_is_numeric(type) && type->class != HLSL_CLASS_ERROR)
        return check_error(c, call->location, "only scalars, vectors and matrices have constructors, not '%s'",
                name_of_type(c, type));
    return check_construct(c, type, call->arguments, call->count, call->location);
}

static const struct hlsl_expr *call_method(struct checker *c, const struct hlsl_expr *object, const struct call *call)
{
    const struct hlsl_type *type = object->type;
    const struct symbol *symbol = NULL;

    if (type->class == HLSL_CLASS_OBJECT)
        return check_object_method(c, object, call);
    if (type->class == HLSL_CLASS_STRUCT && call->path && !call->name->is_qualified)
        return (symbol = check_path(c, call->path, &type->record->scope, SYMBOL_FUNCTION))
                ? call_symbol(c, symbol, object, call)
                : &check_error_expr;
    if (type->class == HLSL_CLASS_STRUCT)
        symbol = call->name->is_qualified ? scope_look_up(c, call->name, SYMBOL_FUNCTION)
                                          : scope_find_member(&type->record->scope, call->name, SYMBOL_FUNCTION);
    if (symbol)
        return call_symbol(c, symbol, object, call);
    if (is_error(object) || call->name->is_in_syntax_error)
        return &check_error_expr;
    return check_error(c, call->location, "'%s' has no method '%s'", name_of_type(c, type), call->name->text);
}

const struct hlsl_expr *check_overloaded_operator(struct checker *c, const char *spelling, const struct hlsl_expr *left,
        const struct hlsl_expr *right, const struct source_location *location)
{
    const struct hlsl_expr *operands[] = {left, right};
    struct call call = {.location = location, .arguments = operands + 1, .count = !!right};
    struct overload_set members = {0}, others = {0};
    struct call whole = {.location = location, .arguments = operands, .count = 1 + !!right};

    if ((!left->type->record && !(right && right->type->record)) || (right && is_error(right)) || is_error(left))
        return NULL;
    whole.name = call.name = hlsl_intern_word(c->names, arena_printf(c->arena, "operator%s", spelling));
    if (left->type->class == HLSL_CLASS_STRUCT)
        add_to_set(c, &members, scope_find_member(&left->type->record->scope, call.name, SYMBOL_FUNCTION));
    add_to_set(c, &others, scope_find_member(NULL, call.name, SYMBOL_FUNCTION));
    add_namespaces(c, &others, &whole);

    if (!(members.count && choose_overload(c, &members, &call, NULL).function)
            && choose_overload(c, &others, &whole, NULL).function)
        return call_overload(c, &others, NULL, &whole);
    return members.count ? call_overload(c, &members, left, &call) : NULL;
}

/* NULL unless the name is that of a variable whose structure has an operator(). */
static const struct hlsl_expr *call_variable(struct checker *c, const struct call *call)
{
    const struct symbol *symbol = scope_look_up(c, call->name, SYMBOL_FUNCTION | SYMBOL_VARIABLE | SYMBOL_FIELD);
    const struct hlsl_type *type;
    struct call method = *call;

    if (!symbol || symbol->kind == SYMBOL_FUNCTION)
        return NULL;
    type = symbol->kind == SYMBOL_FIELD ? symbol->type->fields[symbol->field].type : symbol->variable->type;
    method.name = hlsl_intern_word(c->names, "operator()");
    if (type->class != HLSL_CLASS_STRUCT || !scope_find_member(&type->record->scope, method.name, SYMBOL_FUNCTION))
        return NULL;
    return call_method(c,
            check_expr(c, &(struct syntax_expr){.kind = SYNTAX_NAME, .location = *call->location, .name = call->name}),
            &method);
}

static bool is_member_function(const struct symbol *symbol)
{
    return symbol->overloads ? symbol->overloads->record != NULL : symbol->templates && symbol->templates->record;
}

static const struct hlsl_expr *call_name(struct checker *c, const struct call *call)
{
    const unsigned int kinds = SYMBOL_FUNCTION | SYMBOL_TYPE;
    const struct symbol *symbol =
            call->path ? check_path(c, call->path, NULL, kinds) : scope_look_up(c, call->name, kinds);
    struct overload_set set = {0};
    const struct hlsl_expr *result;
    struct call global = *call;

    if (call->path && !symbol)
        return &check_error_expr;
    if (symbol && symbol->kind == SYMBOL_TYPE)
        return call_constructor(c, symbol->type, call);
    if (!symbol && call->name->builtin_type)
        return call_constructor(c, call->name->builtin_type, call);

    if (c->dialect->has_cpp_declarations && !call->path)
    {
        if ((result = call_variable(c, call)))
            return result;
        add_to_set(c, &set, symbol);
        if (!call->name->is_qualified && !(symbol && is_member_function(symbol)))
            add_namespaces(c, &set, call);
    }
    if (set.count)
        return call_overload(c, &set, NULL, call);
    if (symbol)
        return call_symbol(c, symbol, NULL, call);

    if (*call->name->text == ':')
        global.name = hlsl_intern(c->names, call->name->text + 2, call->name->length - 2);
    if (global.name->intrinsic_row)
        return check_intrinsic(c, &global);
    return check_undeclared(c, call->name, "a function", call->location);
}

const struct hlsl_expr *check_call(struct checker *c, const struct syntax_expr *syntax)
{
    const struct hlsl_expr *object = syntax->left ? check_expr(c, syntax->left) : NULL;
    struct call call = {.location = &syntax->location};
    bool has_error = false;
    uint32_t modifiers, i = 0;

    for (const struct syntax_expr *argument = syntax->arguments; argument; argument = argument->next)
        ++call.count;
    call.arguments = arena_allocate(c->arena, call.count * sizeof(*call.arguments));
    for (const struct syntax_expr *argument = syntax->arguments; argument; argument = argument->next)
        has_error |= is_error(call.arguments[i++] = check_expr(c, argument));
    if (has_error)
        return &check_error_expr;

    if (syntax->kind == SYNTAX_CONSTRUCTOR)
        return call_constructor(c, check_type(c, syntax->type, &modifiers), &call);
    call.name = syntax->name;
    call.path = syntax->path;
    return object ? call_method(c, object, &call) : call_name(c, &call);
}
