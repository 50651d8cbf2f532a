/* Makes the instances of function templates: their headings when a call might take them, and their bodies at the end.
 */
#include "hlsl/check/template.h"

static const struct syntax_template no_parameters;

static uint32_t count_expressions(const struct syntax_expr *list)
{
    uint32_t count = 0;

    for (; list; list = list->next)
        ++count;
    return count;
}

/* The functions that a definition with a qualified name, or a specialisation, belongs to. */
static struct symbol *find_declared(struct checker *c, const struct syntax_declarator *declarator)
{
    struct symbol *symbol = declarator->path ? check_path(c, declarator->path, NULL, SYMBOL_FUNCTION)
                                             : scope_look_up(c, declarator->name, SYMBOL_FUNCTION);

    if (symbol && symbol->kind == SYMBOL_FUNCTION && symbol->templates)
        return symbol;
    if (symbol || !declarator->path)
        check_undeclared(c, declarator->name, "a function template", &declarator->location);
    return NULL;
}

void declare_function_template(struct checker *c, const struct syntax_decl *decl)
{
    const struct syntax_declarator *declarator = decl->declarators;
    const struct syntax_template *header = decl->header && decl->header->next ? decl->header->next : decl->header;
    struct template *template = ARENA_NEW(c->arena, struct template);
    struct symbol *symbol = scope_find_own(c, declarator->name);
    unsigned int count = 0;

    *template = (struct template){.name = declarator->name,
            .decl = decl,
            .header = header ? header : &no_parameters,
            .scope = c->scope,
            .record = c->scope ? c->scope->record : NULL};
    template->specificity = specificity_of_function(template);
    template->is_specialisation = decl->header && !decl->header->parameters;
    template->only_defines = template->is_specialisation || declarator->name->is_qualified || declarator->path;
    if (template->only_defines)
    {
        if (!(symbol = find_declared(c, declarator)))
            return;
        template->name = symbol->name;
        template->scope = symbol->templates->scope;
        template->record = symbol->templates->record;
        template->stated_count = declarator->path ? count_expressions(declarator->path->arguments) : 0;
        if (template->stated_count
                && !(template->stated =
                                check_template_arguments(c, declarator->path->arguments, template->stated_count)))
            return;
    }
    else if (!symbol || symbol->kind != SYMBOL_FUNCTION)
    {
        symbol = scope_declare(c, SYMBOL_FUNCTION, declarator->name, &declarator->location);
    }

    for (const struct template *earlier = symbol->templates; earlier; earlier = earlier->next)
        ++count;
    if (count == HLSL_MAX_OVERLOADS)
        shader_fail_at(c->context, VKD3D_ERROR_INVALID_SHADER, &declarator->location,
                "'%s' has more overloads than the limit of %u", template->name->text, HLSL_MAX_OVERLOADS);
    template->symbol = symbol;
    template->next = symbol->templates;
    symbol->templates = template;
}

/* Expects a probe. */
static const struct instance *instantiate_heading(struct checker *c, struct template *template,
        struct template_argument *arguments, const struct source_location *location)
{
    struct scope *scope = bind_parameters(c, template, arguments, location);
    struct checker_position position;
    struct function *function;
    struct instance *instance;
    struct probe probe = {0};
    bool is_new;

    if (!scope || c->probe->error)
        return NULL;
    instance = find_instance(c, template, arguments, scope, location, &is_new);
    if (!is_new)
        return instance;

    position = enter_template(c, scope, instance, location);
    c->probe = &probe;
    count_instance_tokens(c, instance, template->decl->heading_token_count);
    function = make_function(c, template->decl, template->record, instance->name);
    function->tree.id = c->unit->function_count++;
    function->instance = instance;
    instance->function = probe.error ? NULL : function;
    instance->error = probe.error;
    leave_template(c, &position);
    return instance;
}

static bool takes_argument_count(const struct syntax_decl *decl, uint32_t count)
{
    for (const struct syntax_decl *parameter = decl->members; parameter && count; parameter = parameter->next)
        --count;
    return !count;
}

struct function *try_function_template(
        struct checker *c, struct template *template, const struct call *call, const char **reason)
{
    struct probe probe = {0}, *outer = c->probe;
    const struct instance *instance = NULL;
    struct template_argument *arguments;

    *reason = NULL;
    if (template->only_defines || !takes_argument_count(template->decl, call->count))
        return NULL;

    c->probe = &probe;
    if ((arguments = check_template_arguments(
                 c, call->path ? call->path->arguments : NULL, template->header->parameter_count)))
    {
        struct checker_position position = enter_template(c, template->scope, NULL, call->location);

        if (deduce_from_call(c, template, call, arguments))
            instance = instantiate_heading(c, template, arguments, call->location);
        else
            probe.error = "the arguments give one of its parameters two meanings";
        leave_template(c, &position);
    }
    c->probe = outer;
    *reason = instance ? instance->error : probe.error;
    return instance ? instance->function : NULL;
}

/* The instance of another template, if that defines the same function. */
static const struct function *try_definition(
        struct checker *c, struct template *template, const struct function *function)
{
    const struct instance *wanted = function->instance, *instance;
    uint32_t count = wanted->template->header->parameter_count;
    struct probe probe = {0};

    if (!template->decl->body || template->stated_count > count
            || (template->header->parameter_count != count && !template->is_specialisation)
            || template->header->parameter_count > count)
        return NULL;
    for (uint32_t i = 0; i < template->stated_count; ++i)
    {
        if (!are_same_arguments(&template->stated[i], &wanted->arguments[i]))
            return NULL;
    }

    c->probe = &probe;
    instance = instantiate_heading(c, template,
            arena_copy(c->arena, wanted->arguments, (count + 1) * sizeof(*wanted->arguments)), &wanted->location);
    c->probe = NULL;
    if (!instance || !instance->function || !have_same_parameters(instance->function, function)
            || !are_same_types(instance->function->tree.return_type, function->tree.return_type))
        return NULL;
    return instance->function;
}

/* template<typename T> T structure<T>::method() {...} */
static const struct function *find_outer_definition(struct checker *c, const struct function *function)
{
    const struct scope *outer = function->record ? function->record->scope.outer : NULL;
    const struct instance *owner = outer ? outer->instance : NULL;
    const struct function *found = NULL;

    for (uint32_t i = 0; owner && !found && i < owner->template->outer_members.count; ++i)
    {
        const struct syntax_decl *decl = owner->template->outer_members.items[i];
        struct template *template;

        if (decl->kind != SYNTAX_FUNCTION || decl->declarators->name != function->instance->template->name)
            continue;
        template = ARENA_NEW(c->arena, struct template);
        *template = (struct template){.name = decl->declarators->name,
                .decl = decl,
                .header = decl->header->next ? decl->header->next : &no_parameters,
                .record = function->record};
        if ((template->scope = bind_outer_member(c, owner, decl, &function->record->scope)))
            found = try_definition(c, template, function);
    }
    return found;
}

/* A specialisation, or else what gives a prototype its body. NULL if the function has its own, or there is none. */
static const struct function *find_definition(struct checker *c, const struct function *function)
{
    const struct function *found = NULL, *other;

    for (struct template *template = function->instance->template->symbol->templates; template;
            template = template->next)
    {
        if ((template->is_specialisation || !(function->definition || found))
                && (other = try_definition(c, template, function)))
        {
            if (template->is_specialisation)
                return other;
            found = other;
        }
    }
    return found || function->definition ? found : find_outer_definition(c, function);
}

void check_instance_body(struct checker *c, struct function *function)
{
    const struct instance *instance = function->instance;
    const struct function *definition = find_definition(c, function);
    struct checker_position position = enter_template(c, function->scope, instance, &instance->location);

    if (definition)
    {
        function->definition = NULL;
        function->scope = definition->scope;
        merge_declarations(c, function, definition);
    }
    if (function->definition)
    {
        count_instance_tokens(c, instance, function->definition->token_count);
        check_function_body(c, function);
    }
    leave_template(c, &position);
}
