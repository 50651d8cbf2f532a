/* Reads the open files, and obeys their directives. */
#include "hlsl/preprocess/state.h"

struct directive
{
    struct preprocessor *pp;
    struct source_location location;
    struct token_list tokens; /* Those after its name, and then a TOKEN_NEWLINE that the count leaves out. */
    struct hlsl_token *output; /* Set to a token if the directive gives one. */
    struct lexer *lexer; /* NULL if it is in the file. */
};

/* FXC's numbers for the warnings. */
static const uint32_t warning_numbers[HLSL_WARNING_COUNT] = {
        [HLSL_WARNING_LOOP_VARIABLE] = 3078,
        [HLSL_WARNING_PRECISION] = 3205,
        [HLSL_WARNING_TRUNCATION] = 3206,
        [HLSL_WARNING_ATTRIBUTE] = 3554,
};

static struct lexer *current_lexer(struct preprocessor *pp)
{
    return &VECTOR_LAST(&pp->files).lexer;
}

static bool is_skipping(const struct preprocessor *pp)
{
    return pp->conditions.count && !VECTOR_LAST(&pp->conditions).is_active;
}

static const struct hlsl_token *read_operands(struct directive *d)
{
    struct lexer *lexer = d->lexer ? d->lexer : current_lexer(d->pp);

    do
    {
        if (d->tokens.count == HLSL_MAX_EXPANDED_TOKENS)
            preprocessor_limit(d->pp, &d->location, "the directive passes the limit of %u tokens", d->tokens.count);
        lexer_next(lexer, VECTOR_ADD(d->pp->arena, &d->tokens));
    } while (VECTOR_LAST(&d->tokens).kind != TOKEN_NEWLINE);
    --d->tokens.count;
    return d->tokens.items;
}

static const struct hlsl_token *read_expanded_operands(struct directive *d)
{
    struct token_list expanded = take_list(d->pp);
    const struct hlsl_token *tokens = read_operands(d);

    expand_tokens(d->pp, tokens, d->tokens.count, &expanded);
    VECTOR_PUSH(d->pp->arena, &expanded, tokens[d->tokens.count]);
    --expanded.count;
    give_back_list(d->pp, &d->tokens);
    d->tokens = expanded;
    return expanded.items;
}

static struct hlsl_name *read_macro_name(struct directive *d)
{
    const struct hlsl_token *token = read_operands(d);

    if (token->kind == TOKEN_NAME)
        return token->name;
    shader_error(d->pp->context, &token->location, "expected the name of a macro");
    return NULL;
}

static bool at_ellipsis(const struct preprocessor *pp, const struct hlsl_token *token)
{
    return pp->follows_c && token[0].kind == '.' && token[1].kind == '.' && token[2].kind == '.';
}

/* Returns the token after the closing parenthesis, or NULL. */
static const struct hlsl_token *read_parameters(
        struct preprocessor *pp, const struct hlsl_token *token, struct token_list *parameters, bool *is_variadic)
{
    if (token[1].kind == ')')
        return token + 2;
    do
    {
        if (at_ellipsis(pp, ++token))
        {
            VECTOR_PUSH(
                    pp->arena, parameters, {.kind = TOKEN_NAME, .name = hlsl_intern_word(pp->names, "__VA_ARGS__")});
            break;
        }
        if (token->kind != TOKEN_NAME)
        {
            shader_error(pp->context, &token->location, "expected the name of a macro parameter");
            return NULL;
        }
        VECTOR_PUSH(pp->arena, parameters, *token);
    } while ((++token)->kind == ',');

    if ((*is_variadic = at_ellipsis(pp, token)))
        token += 3;
    if (token->kind == ')')
        return token + 1;
    shader_error(pp->context, &token->location, "expected ',' or ')' after a macro parameter");
    return NULL;
}

static void obey_define(struct directive *d)
{
    struct hlsl_name *name = read_macro_name(d);
    const struct hlsl_token *body = d->tokens.items + 1, *end = d->tokens.items + d->tokens.count;
    struct token_list parameters;
    bool is_variadic = false;

    if (!name)
        return;
    if (body->kind != '(' || (body->flags & TOKEN_AFTER_SPACE))
    {
        macro_define(d->pp, name, NULL, body, end - body);
        return;
    }
    parameters = take_list(d->pp);
    if ((body = read_parameters(d->pp, body, &parameters, &is_variadic)))
        macro_define(d->pp, name, &parameters, body, end - body)->is_variadic = is_variadic;
    else
        name->is_in_syntax_error = true;
    give_back_list(d->pp, &parameters);
}

static void obey_undef(struct directive *d)
{
    struct hlsl_name *name = read_macro_name(d);

    if (name)
        name->macro = NULL;
}

static bool test_expression(struct directive *d)
{
    d->pp->in_condition = true;
    read_expanded_operands(d);
    d->pp->in_condition = false;
    return evaluate_condition(d->pp, &d->tokens, &d->location);
}

static bool test_defined(struct directive *d)
{
    const struct hlsl_name *name = read_macro_name(d);

    return name && name->macro;
}

static void open_condition(struct directive *d, bool (*test)(struct directive *d), bool wanted)
{
    bool was_skipping = is_skipping(d->pp), is_active = !was_skipping && test(d) == wanted;

    VECTOR_PUSH(d->pp->arena, &d->pp->conditions, {d->location, is_active, is_active || was_skipping, false});
}

static void obey_if(struct directive *d)
{
    open_condition(d, test_expression, true);
}

static void obey_ifdef(struct directive *d)
{
    open_condition(d, test_defined, true);
}

static void obey_ifndef(struct directive *d)
{
    open_condition(d, test_defined, false);
}

/* FXC passes over the directives that have no condition to belong to. */
static struct condition_level *open_level(struct directive *d, bool may_follow_else)
{
    struct preprocessor *pp = d->pp;

    if (pp->conditions.count == VECTOR_LAST(&pp->files).first_condition)
        shader_warning(pp->context, &d->location, "the directive has no #if, and is ignored");
    else if (!may_follow_else && VECTOR_LAST(&pp->conditions).saw_else)
        shader_warning(pp->context, &d->location, "the directive follows #else, and is ignored");
    else
        return &VECTOR_LAST(&pp->conditions);
    return NULL;
}

static void obey_elif(struct directive *d)
{
    struct condition_level *level = open_level(d, false);

    if (!level)
        return;
    level->is_active = !level->was_taken && test_expression(d);
    level->was_taken |= level->is_active;
}

static void obey_else(struct directive *d)
{
    struct condition_level *level = open_level(d, false);

    if (!level)
        return;
    level->is_active = !level->was_taken;
    level->saw_else = true;
}

static void obey_endif(struct directive *d)
{
    if (open_level(d, true))
        --d->pp->conditions.count;
}

static void obey_include(struct directive *d)
{
    struct text name = {.arena = d->pp->arena};
    struct hlsl_token token;

    if (lexer_read_file_name(current_lexer(d->pp), &token))
    {
        spell_tokens(&name, &token, 1);
    }
    else
    {
        read_expanded_operands(d);
        spell_tokens(&name, d->tokens.items, d->tokens.count);
    }

    if (name.size < 3 || (*name.data != '"' && *name.data != '<')
            || name.data[name.size - 1] != (*name.data == '"' ? '"' : '>'))
        shader_fail_at(d->pp->context, VKD3D_ERROR_INVALID_SHADER, &token.location,
                "expected \"file\" or <file> after #include");
    name.data[name.size - 1] = 0;
    source_include(d->pp, name.data + 1, *name.data == '"', &d->location);
}

static void obey_line(struct directive *d)
{
    const struct hlsl_token *tokens = read_expanded_operands(d);
    struct lexer *lexer = current_lexer(d->pp);
    struct text file = {.arena = d->pp->arena};
    uint64_t line;

    if (tokens->kind != TOKEN_NUMBER || token_read_integer(tokens, &line) != tokens->length)
    {
        shader_error(d->pp->context, &tokens->location, "expected a line number after #line");
        return;
    }
    lexer->line = line - 1;
    if (tokens[1].kind != TOKEN_STRING)
        return;

    /* Tools write Windows's paths here with their backslashes either doubled or not. */
    text_add(&file, "");
    for (uint32_t i = 1; i + 1 < tokens[1].length; ++i)
    {
        i += tokens[1].text[i] == '\\' && (tokens[1].text[i + 1] == '\\' || tokens[1].text[i + 1] == '"');
        text_append(&file, tokens[1].text + i, 1);
    }
    lexer->file = file.data;
}

static const char *spell_operands(struct directive *d)
{
    struct text text = {.arena = d->pp->arena};

    spell_tokens(&text, d->tokens.items, d->tokens.count);
    return text.data;
}

static void obey_error(struct directive *d)
{
    read_operands(d);
    shader_error(d->pp->context, &d->location, "#error %s", spell_operands(d));
}

static void obey_warning_directive(struct directive *d)
{
    read_operands(d);
    shader_warning(d->pp->context, &d->location, "#warning %s", spell_operands(d));
}

static void obey_pack_matrix(struct directive *d, const struct hlsl_token *token)
{
    bool is_row_major = token->kind == '(' && token_is_word(token + 1, "row_major");
    bool is_column_major = token->kind == '(' && token_is_word(token + 1, "column_major");

    if (is_row_major || is_column_major)
    {
        d->pp->pragmas.row_major = is_row_major;
        d->pp->pragmas.column_major = is_column_major;
    }
    else
    {
        shader_warning(d->pp->context, &token->location, "expected (row_major) or (column_major)");
    }
}

/* #pragma warning(disable : 3206 3205; error : 3078) */
static void obey_warning(struct directive *d, const struct hlsl_token *token)
{
    struct hlsl_pragmas *pragmas = &d->pp->pragmas;
    bool disables = false, makes_fatal = false;
    uint64_t number;

    for (; token->kind != TOKEN_NEWLINE; ++token)
    {
        if (token->kind == TOKEN_NAME)
        {
            disables = token_is_word(token, "disable");
            makes_fatal = token_is_word(token, "error");
        }
        if (token->kind != TOKEN_NUMBER)
            continue;
        token_read_integer(token, &number);
        for (unsigned int i = 0; i < HLSL_WARNING_COUNT; ++i)
        {
            if (number != warning_numbers[i])
                continue;
            pragmas->disabled_warnings = (pragmas->disabled_warnings & ~(1u << i)) | disables << i;
            pragmas->fatal_warnings = (pragmas->fatal_warnings & ~(1u << i)) | makes_fatal << i;
        }
    }
}

PRINTF_LIKE(2, 3) static void inform(struct directive *d, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    shader_report(d->pp->context, SHADER_INFO, &d->location, format, arguments);
    va_end(arguments);
}

static void obey_message(struct directive *d, const struct hlsl_token *token)
{
    struct text message = {.arena = d->pp->arena};

    for (; token->kind != TOKEN_NEWLINE; ++token)
    {
        if (token->kind == TOKEN_STRING)
            token_append_contents(&message, token);
    }
    if (message.size)
        inform(d, "%s", message.data);
}

static void obey_pragma(struct directive *d)
{
    const struct hlsl_token *name = read_operands(d);

    if (token_is_word(name, "once"))
    {
        source_mark_once_only(d->pp);
    }
    else if (d->pp->keeps_pragmas)
    {
        const char *text = arena_printf(d->pp->arena, "#pragma %s", spell_operands(d));

        *d->output = (struct hlsl_token){
                .kind = TOKEN_PRAGMA, .length = strlen(text), .text = text, .location = d->location};
    }
    else if (token_is_word(name, "pack_matrix"))
    {
        obey_pack_matrix(d, name + 1);
    }
    else if (token_is_word(name, "warning"))
    {
        obey_warning(d, name + 1);
    }
    else if (token_is_word(name, "message"))
    {
        obey_message(d, name + 1);
    }
}

void obey_pragma_text(struct preprocessor *pp, const char *text, struct hlsl_token *token)
{
    struct lexer lexer;
    struct directive d = {pp, token->location, take_list(pp), token, &lexer};

    lexer_init(&lexer, pp->names, text, token->location.file);
    lexer.line = token->location.line;
    lexer.in_directive = true;
    obey_pragma(&d);
    give_back_list(pp, &d.tokens);
}

static const struct
{
    const char *name;
    void (*obey)(struct directive *d);
    bool counts_when_skipped;
} directives[] = {
        {"if", obey_if, true},
        {"endif", obey_endif, true},
        {"define", obey_define, false},
        {"else", obey_else, true},
        {"ifdef", obey_ifdef, true},
        {"ifndef", obey_ifndef, true},
        {"elif", obey_elif, true},
        {"include", obey_include, false},
        {"undef", obey_undef, false},
        {"pragma", obey_pragma, false},
        {"line", obey_line, false},
        {"error", obey_error, false},
        {"warning", obey_warning_directive, false},
};

/* The token is the '#'. It stays so unless the directive has one to give. */
static void obey_directive(struct preprocessor *pp, struct hlsl_token *token)
{
    struct directive d = {pp, token->location, take_list(pp), token, NULL};
    uint32_t file = pp->files.count - 1;
    struct hlsl_token name;
    size_t i = 0;

    pp->files.items[file].lexer.in_directive = true;
    lexer_next(current_lexer(pp), &name);
    while (i < ARRAY_SIZE(directives) && !token_is_word(&name, directives[i].name))
        ++i;

    if (i < ARRAY_SIZE(directives) && (directives[i].counts_when_skipped || !is_skipping(pp)))
        directives[i].obey(&d);
    else if (!is_skipping(pp) && name.kind != TOKEN_NEWLINE)
        shader_warning(pp->context, &name.location, "the unknown directive '%.*s' is ignored", (int)name.length,
                token_text(&name));

    lexer_skip_line(&pp->files.items[file].lexer);
    pp->files.items[file].lexer.in_directive = false;
    give_back_list(pp, &d.tokens);
}

static void end_conditions_of_file(struct preprocessor *pp)
{
    while (pp->conditions.count > VECTOR_LAST(&pp->files).first_condition)
        shader_warning(pp->context, &pp->conditions.items[--pp->conditions.count].location, "#if has no #endif");
}

void read_source_token(struct preprocessor *pp, struct hlsl_token *token)
{
    for (;;)
    {
        struct lexer *lexer = current_lexer(pp);

        if (is_skipping(pp))
            lexer_skip_to_directive(lexer);
        lexer_next(lexer, token);

        if (token->kind == '#' && (token->flags & TOKEN_STARTS_LINE))
        {
            obey_directive(pp, token);
            if (token->kind == TOKEN_PRAGMA)
                return;
            continue;
        }
        if (token->kind != TOKEN_END)
            return;

        end_conditions_of_file(pp);
        if (pp->files.count == 1)
            return;
        source_close(pp);
    }
}
