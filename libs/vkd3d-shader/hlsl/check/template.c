/* Declares templates, gives them their arguments, and makes the instances of structures, aliases and variables. */
#include "hlsl/check/template.h"

#include <inttypes.h>

/* The name of an instance holds those of its arguments, and so could double at each step. */
#define MAX_NAME_LENGTH 200
#define MAX_INSTANCE_NOTES 4

struct checker_position enter_template(
        struct checker *c, struct scope *scope, const struct instance *instance, const struct source_location *location)
{
    struct checker_position position = {c->scope, c->body, c->pragmas, c->buffer, c->instance, c->probe, c->first_local,
            c->block_depth, c->context->error_count};

    if (c->nesting > HLSL_MAX_NESTING)
        shader_fail_at(c->context, VKD3D_ERROR_INVALID_SHADER, location,
                "with its templates, the source nests deeper than the limit of %u", HLSL_MAX_NESTING);
    c->scope = scope;
    c->body = (struct body){0};
    c->buffer = NULL;
    c->first_local = c->locals.count;
    c->block_depth = 0;
    if (instance)
    {
        c->instance = instance;
        c->probe = NULL;
    }
    return position;
}

void leave_template(struct checker *c, const struct checker_position *position)
{
    /* The outermost of the instances that are being made speaks for all. */
    if (c->instance != position->instance && c->context->error_count != position->error_count
            && (!position->instance || position->body.function))
    {
        const struct instance *instance = c->instance;

        for (unsigned int i = 0; instance && instance != position->instance && i < MAX_INSTANCE_NOTES;
                ++i, instance = instance->parent)
            shader_note(c->context, &instance->location, "'%s' is instantiated here", instance->name);
    }
    c->scope = position->scope;
    c->body = position->body;
    c->pragmas = position->pragmas;
    c->buffer = position->buffer;
    c->instance = position->instance;
    c->probe = position->probe;
    c->first_local = position->first_local;
    c->block_depth = position->block_depth;
}

static bool check_template_argument(
        struct checker *c, const struct syntax_expr *syntax, struct template_argument *argument)
{
    *argument = (struct template_argument){.is_stated = true};
    if (syntax->kind == SYNTAX_TYPE)
    {
        argument->type = check_whole_type(c, syntax->type);
        return argument->type->class != HLSL_CLASS_ERROR;
    }

    argument->value = check_expr(c, syntax);
    argument->type = argument->value->type;
    if (is_constant(argument->value) && argument->type->class == HLSL_CLASS_SCALAR)
        return true;
    if (!is_error(argument->value))
        check_error(c, &syntax->location, "the argument of a template must be a type or a constant scalar");
    return false;
}

struct template_argument *check_template_arguments(
        struct checker *c, const struct syntax_expr *list, uint32_t parameter_count)
{
    struct template_argument *arguments = ARENA_ARRAY(c->arena, struct template_argument, parameter_count + 1);

    for (uint32_t i = 0; list; list = list->next, ++i)
    {
        if (i == parameter_count)
        {
            check_error(c, &list->location, "the template has more arguments than its %u parameter%s", parameter_count,
                    parameter_count == 1 ? "" : "s");
            return NULL;
        }
        if (!check_template_argument(c, list, &arguments[i]))
            return NULL;
    }
    return arguments;
}

static bool bind_parameter(struct checker *c, const struct syntax_template_parameter *parameter,
        struct template_argument *argument, const struct source_location *location)
{
    const char *name = parameter->name ? parameter->name->text : "";
    const struct hlsl_type *type;

    if (!argument->type || !argument->value != !parameter->type)
    {
        check_error(
                c, location, "expected a %s for the template parameter '%s'", parameter->type ? "value" : "type", name);
        return false;
    }
    if (!parameter->type)
    {
        if (parameter->name)
            scope_declare(c, SYMBOL_TYPE, parameter->name, &parameter->location)->type = argument->type;
        return true;
    }

    if ((type = check_whole_type(c, parameter->type))->class != HLSL_CLASS_SCALAR)
    {
        if (type->class != HLSL_CLASS_ERROR)
            check_error(c, &parameter->location, "the template parameter '%s' must be a scalar, not '%s'", name,
                    name_of_type(c, type));
        return false;
    }
    argument->value = make_cast(c, argument->value, type);
    argument->type = type;
    if (parameter->name)
        scope_declare_constant(c, parameter->name, argument->value, &parameter->location);
    return true;
}

struct scope *bind_parameters(struct checker *c, const struct template *template, struct template_argument *arguments,
        const struct source_location *location)
{
    const struct syntax_template_parameter *parameter = template->header->parameters;
    const struct syntax_template_parameter *earlier =
            template->default_header ? template->default_header->parameters : NULL;
    struct scope *scope = ARENA_NEW(c->arena, struct scope);
    struct checker_position position = enter_template(c, scope, NULL, location);
    bool is_bound = true;

    scope->outer = template->scope;
    scope->symbols.arena = c->arena;
    scope->prefix = template->scope ? template->scope->prefix : "";
    /* A default argument can name the same template again. */
    c->nesting += HLSL_MAX_NESTING / HLSL_MAX_TEMPLATE_DEPTH;
    for (; parameter && is_bound; parameter = parameter->next, earlier = earlier ? earlier->next : NULL, ++arguments)
    {
        const struct syntax_expr *value =
                parameter->default_value || !earlier ? parameter->default_value : earlier->default_value;

        is_bound = (arguments->type || !value || check_template_argument(c, value, arguments))
                && bind_parameter(c, parameter, arguments, location);
    }
    c->nesting -= HLSL_MAX_NESTING / HLSL_MAX_TEMPLATE_DEPTH;
    leave_template(c, &position);
    return is_bound ? scope : NULL;
}

static void append_type_key(struct text *key, const struct hlsl_type *type)
{
    for (; type; type = type->element)
    {
        const uintptr_t words[] = {type->class, type->base, type->rows, type->columns, type->count, type->object,
                type->modifiers & (HLSL_MODIFIER_UNORM | HLSL_MODIFIER_SNORM), (uintptr_t)type->record};

        text_append(key, words, sizeof(words));
    }
}

static const char *name_instance(
        struct checker *c, const struct template *template, const struct template_argument *arguments)
{
    struct text name = {.arena = c->arena};

    text_printf(&name, "%s%s", template->scope ? template->scope->prefix : "", template->name->text);
    for (uint32_t i = 0; i < template->header->parameter_count; ++i)
    {
        text_add(&name, i ? ", " : "<");
        if (name.size > MAX_NAME_LENGTH)
            return arena_printf(c->arena, "%.*s...>", MAX_NAME_LENGTH, name.data);
        if (!arguments[i].value)
            text_printf(&name, "%.*s", MAX_NAME_LENGTH, name_of_type(c, arguments[i].type));
        else if (hlsl_base_is_float(arguments[i].type->base))
            text_add_double(&name, "%g", arguments[i].value->values->real);
        else
            text_printf(&name, "%" PRId64, arguments[i].value->values->integer);
    }
    text_add(&name, template->header->parameter_count ? ">" : "");
    return name.data;
}

void count_instance_tokens(struct checker *c, const struct instance *instance, uint32_t count)
{
    if ((c->instance_tokens += count) > HLSL_MAX_INSTANCE_TOKENS)
        shader_fail_at(c->context, VKD3D_ERROR_INVALID_SHADER, &instance->location,
                "with '%s', the instances of templates pass the limit of %u tokens", instance->name,
                HLSL_MAX_INSTANCE_TOKENS);
}

struct instance *find_instance(struct checker *c, struct template *template, const struct template_argument *arguments,
        struct scope *scope, const struct source_location *location, bool *is_new)
{
    struct text key = {.arena = c->arena};
    struct instance *instance;
    struct hash_entry *entry;

    text_add(&key, "");
    for (uint32_t i = 0; i < template->header->parameter_count; ++i)
    {
        if (arguments[i].value)
            text_append(&key, arguments[i].value->values, sizeof(union hlsl_value));
        else
            append_type_key(&key, arguments[i].type);
    }
    template->instances.arena = c->arena;
    entry = hash_map_insert(&template->instances, key.data, key.size + 1);
    if (!(*is_new = !entry->value))
        return entry->value;

    entry->value = instance = ARENA_NEW(c->arena, struct instance);
    *instance = (struct instance){
            .template = template,
            .arguments = arguments,
            .name = name_instance(c, template, arguments),
            .scope = scope,
            .parent = c->instance,
            .location = *location,
            .depth = c->instance ? c->instance->depth + 1 : 1,
    };
    if (instance->depth > HLSL_MAX_TEMPLATE_DEPTH)
        shader_fail_at(c->context, VKD3D_ERROR_INVALID_SHADER, location,
                "with '%s', templates nest deeper than the limit of %u", instance->name, HLSL_MAX_TEMPLATE_DEPTH);
    if (++c->instance_count > HLSL_MAX_INSTANCES)
        shader_fail_at(c->context, VKD3D_ERROR_INVALID_SHADER, location,
                "with '%s', templates have more instances than the limit of %u", instance->name, HLSL_MAX_INSTANCES);
    return instance;
}

/* The scope in which a specialisation's arguments are those of the instance; NULL if there is none. */
static struct scope *match_specialisation(struct checker *c, const struct template *special,
        const struct syntax_expr *patterns, const struct instance *instance)
{
    struct template_argument *deduced = check_template_arguments(c, NULL, special->header->parameter_count),
                             *meant = NULL;
    uint32_t count = instance->template->header->parameter_count;
    struct checker_position position = enter_template(c, special->scope, NULL, &instance->location);
    struct probe probe = {0};
    struct scope *scope = NULL;
    bool matches;

    c->probe = &probe;
    count_instance_tokens(c, instance, 1 + count);
    if (deduce_from_arguments(c, special, patterns, instance, deduced)
            && (c->scope = scope = bind_parameters(c, special, deduced, &instance->location)))
        meant = check_template_arguments(c, patterns, count);
    matches = meant && bind_parameters(c, instance->template, meant, &instance->location) && !probe.error;
    for (uint32_t i = 0; matches && i < count; ++i)
        matches = are_same_arguments(&meant[i], &instance->arguments[i]);
    leave_template(c, &position);
    return matches ? scope : NULL;
}

struct scope *bind_outer_member(
        struct checker *c, const struct instance *owner, const struct syntax_decl *decl, struct scope *outer)
{
    const struct template member = {.header = decl->header, .scope = outer};
    const struct syntax_expr *patterns = decl->declarators->path->qualifier->arguments;
    int specificity = specificity_of_arguments(&member, patterns);

    /* A member of "s<T>" is none of the specialisations of s. */
    if (decl->header->parameters
            && (owner->specialisation ? specificity != owner->specialisation->specificity : specificity > 0))
        return NULL;
    return match_specialisation(c, &member, patterns, owner);
}

static struct symbol *symbol_of(const struct instance *instance)
{
    return scope_find_member(instance->scope, instance->template->name, SYMBOL_TYPE | SYMBOL_VARIABLE);
}

static void define_outer_variable(struct checker *c, const struct instance *owner, const struct syntax_decl *decl)
{
    const struct symbol *symbol = symbol_of(owner);
    struct hlsl_record *record = symbol && symbol->kind == SYMBOL_TYPE ? symbol->type->record : NULL;
    struct checker_position position;
    struct scope *scope;

    if (decl->kind != SYNTAX_VARIABLES || !record || !(scope = bind_outer_member(c, owner, decl, &record->scope)))
        return;
    position = enter_template(c, scope, owner, &owner->location);
    count_instance_tokens(c, owner, decl->token_count);
    define_static_member(
            c, scope_find_member(&record->scope, decl->declarators->name, SYMBOL_VARIABLE), decl->declarators);
    leave_template(c, &position);
}

/* The name that a declaration gives, with the arguments that make it a specialisation. */
static const struct syntax_type *specialised_name(const struct syntax_decl *decl)
{
    const struct syntax_type *path = decl->declarators ? decl->declarators->path : decl->type;

    return path && path->has_arguments ? path : NULL;
}

static void choose_specialisation(struct checker *c, struct instance *instance)
{
    bool has_rival = false;

    for (const struct template *special = instance->template->specialisations; special; special = special->next)
    {
        struct scope *scope = match_specialisation(c, special, specialised_name(special->decl)->arguments, instance);
        const struct template *best = instance->specialisation;

        if (!scope || (best && special->specificity < best->specificity))
            continue;
        if (best && special->specificity == best->specificity)
        {
            /* The list has the later first, so this may only be the declaration of the other. */
            has_rival |= !special->decl->type->is_tagged;
            continue;
        }
        has_rival = false;
        instance->specialisation = special;
        instance->scope = scope;
    }
    if (has_rival)
        check_error(c, &instance->location, "more than one specialisation matches '%s'", instance->name);
}

static void check_instance(struct checker *c, struct instance *instance)
{
    struct template *template = instance->template;
    struct checker_position position = enter_template(c, template->scope, instance, &instance->location);
    const struct syntax_decl *decl;
    struct probe probe = {0};

    choose_specialisation(c, instance);
    decl = instance->specialisation ? instance->specialisation->decl : template->decl;
    /* An alias is no more than another spelling, and so fails as quietly as what names it. */
    if (decl->kind == SYNTAX_TYPEDEF && position.probe)
        c->probe = &probe;
    count_instance_tokens(c, instance, decl->token_count);
    instance->scope->instance = instance;
    c->scope = instance->scope;
    check_plain_declaration(c, decl, false);
    instance->error = probe.error;
    leave_template(c, &position);

    VECTOR_PUSH(c->arena, &template->made, instance);
    for (uint32_t i = 0; i < template->outer_members.count; ++i)
        define_outer_variable(c, instance, template->outer_members.items[i]);
}

static struct symbol *instantiate(struct checker *c, struct template *template, const struct syntax_type *path)
{
    struct template_argument *arguments =
            check_template_arguments(c, path->arguments, template->header->parameter_count);
    struct scope *scope = arguments ? bind_parameters(c, template, arguments, &path->location) : NULL;
    struct instance *instance;
    struct symbol *symbol;
    bool is_new;

    if (!scope)
        return NULL;
    instance = find_instance(c, template, arguments, scope, &path->location, &is_new);
    if (is_new)
        check_instance(c, instance);

    if (instance->error)
        check_error(c, &path->location, "%s", instance->error);
    else if ((symbol = symbol_of(instance)))
        return symbol;
    else
        check_error(c, &path->location, "'%s' is used in its own definition", instance->name);
    return NULL;
}

static const struct scope *check_qualifier(struct checker *c, const struct syntax_type *qualifier)
{
    const struct symbol *symbol = check_path(c, qualifier, NULL, SYMBOL_TYPE);

    if (symbol && symbol->type->record)
        return &symbol->type->record->scope;
    if (symbol && symbol->type->class != HLSL_CLASS_ERROR)
        check_error(c, &qualifier->location, "'%s' has no members", name_of_type(c, symbol->type));
    return NULL;
}

struct symbol *check_path(
        struct checker *c, const struct syntax_type *path, const struct scope *owner, unsigned int kinds)
{
    unsigned int sought = path->has_arguments ? SYMBOL_TEMPLATE | (kinds & SYMBOL_FUNCTION) : kinds;
    const char *what = kinds & SYMBOL_FUNCTION ? "a function" : kinds & SYMBOL_TYPE ? "a type" : "a variable";
    struct symbol *symbol;

    if (path->qualifier)
    {
        ++c->nesting;
        owner = check_qualifier(c, path->qualifier);
        --c->nesting;
        if (!owner)
            return NULL;
    }
    symbol = owner ? scope_look_into(c, owner, path->name, sought) : scope_look_up(c, path->name, sought);
    if (!symbol && owner && !path->name->is_in_syntax_error)
        check_error(c, &path->location, "'%s%s' is not declared as %s", owner->prefix, path->name->text,
                path->has_arguments ? "a template" : what);
    else if (!symbol)
        check_undeclared(c, path->name, "a template", &path->location);
    if (!symbol || symbol->kind != SYMBOL_TEMPLATE)
        return symbol;

    if (!(symbol = instantiate(c, symbol->templates, path)) || (symbol->kind & kinds))
        return symbol;
    check_undeclared(c, path->name, what, &path->location);
    return NULL;
}

static struct template *find_template(struct checker *c, const struct syntax_type *path)
{
    const struct symbol *symbol = path->qualifier ? NULL : scope_look_up(c, path->name, SYMBOL_TEMPLATE);

    if (symbol)
        return symbol->templates;
    check_undeclared(c, path->name, "a template", &path->location);
    return NULL;
}

static void declare_outer_member(struct checker *c, const struct syntax_decl *decl)
{
    struct template *owner = find_template(c, decl->declarators->path->qualifier);

    if (!owner)
        return;
    VECTOR_PUSH(c->arena, &owner->outer_members, decl);
    for (uint32_t i = 0, count = owner->made.count; i < count; ++i)
        define_outer_variable(c, owner->made.items[i], decl);
}

static void declare_specialisation(struct checker *c, struct template *special, const struct syntax_type *path)
{
    struct template *primary = find_template(c, path);

    if (!primary)
        return;
    special->specificity = specificity_of_arguments(special, path->arguments);
    special->next = primary->specialisations;
    primary->specialisations = special;
}

static void declare_primary(struct checker *c, struct template *template, const struct source_location *location)
{
    const struct symbol *symbol = scope_find_own(c, template->name);
    struct template *earlier = symbol && symbol->kind == SYMBOL_TEMPLATE ? symbol->templates : NULL;

    if (!earlier || earlier->decl->declarators || template->decl->declarators
            || earlier->header->parameter_count != template->header->parameter_count
            || (earlier->decl->type->is_definition && template->decl->type->is_definition))
    {
        scope_declare(c, SYMBOL_TEMPLATE, template->name, location)->templates = template;
    }
    else if (template->decl->type->is_definition)
    {
        earlier->default_header = earlier->header;
        earlier->header = template->header;
        earlier->decl = template->decl;
        /* What has been made so far has no members, and is made again when it is next named. */
        earlier->instances = (struct hash_map){0};
    }
}

void check_template_declaration(struct checker *c, const struct syntax_decl *decl)
{
    const struct syntax_declarator *declarator = decl->declarators;
    const struct syntax_type *qualifier = declarator && declarator->path ? declarator->path->qualifier : NULL;
    const struct source_location *location = declarator ? &declarator->location : &decl->type->location;
    struct template *template = ARENA_NEW(c->arena, struct template);

    *template = (struct template){.name = declarator ? declarator->name : decl->type->name,
            .decl = decl,
            .header = decl->header,
            .scope = c->scope};
    if ((decl->kind != SYNTAX_VARIABLES && decl->kind != SYNTAX_TYPEDEF && decl->kind != SYNTAX_FUNCTION)
            || !template->name || (declarator && declarator->next))
        check_error(c, location, "a template must declare one function, structure, alias or variable");
    else if (qualifier && (decl->header->parameters || decl->kind != SYNTAX_FUNCTION))
        declare_outer_member(c, decl);
    else if (decl->kind == SYNTAX_FUNCTION)
        declare_function_template(c, decl);
    else if (specialised_name(decl))
        declare_specialisation(c, template, specialised_name(decl));
    else
        declare_primary(c, template, location);
}
