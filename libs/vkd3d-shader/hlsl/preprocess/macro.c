/* Defines and expands macros. The rules are C's, from which FXC's dialect departs:
 *
 * - An argument is expanded even beside ##, and only a macro with parameters knows # and ##.
 * - Square brackets and braces hide commas in arguments, as parentheses do.
 * - The parenthesis that opens the arguments is on the line of the name.
 * - A call with the wrong number of arguments gives just the name.
 * - No macro is variadic. */
#include "hlsl/preprocess/state.h"

/* The arguments of a call stand one after another, and each is expanded when it is first needed. */
struct arguments
{
    struct token_list written, expanded;
    struct argument
    {
        uint32_t start, count;
        uint32_t expanded_start, expanded_count;
        bool is_expanded;
    } * items;
};

struct token_list take_list(struct preprocessor *pp)
{
    struct token_list list = {0};

    if (pp->spare_lists.count)
        list = pp->spare_lists.items[--pp->spare_lists.count];
    list.count = 0;
    VECTOR_RESERVE(pp->arena, &list, 1);
    return list;
}

void give_back_list(struct preprocessor *pp, const struct token_list *list)
{
    VECTOR_PUSH(pp->arena, &pp->spare_lists, *list);
}

void spell_tokens(struct text *text, const struct hlsl_token *tokens, size_t count)
{
    text_add(text, "");
    for (size_t i = 0; i < count; ++i)
    {
        if (i && (tokens[i].flags & TOKEN_AFTER_SPACE))
            text_add(text, " ");
        text_append(text, token_text(&tokens[i]), tokens[i].length);
    }
}

void append_quoted(struct text *text, const char *contents)
{
    text_add(text, "\"");
    for (const char *c = contents; *c; ++c)
    {
        if (*c == '"' || *c == '\\')
            text_add(text, "\\");
        text_append(text, c, 1);
    }
    text_add(text, "\"");
}

static bool has_paste(const struct hlsl_token *tokens, size_t count)
{
    for (size_t i = 0; i < count; ++i)
    {
        if (tokens[i].kind == TOKEN_PASTE)
            return true;
    }
    return false;
}

struct macro *macro_define(struct preprocessor *pp, struct hlsl_name *name, const struct token_list *parameters,
        const struct hlsl_token *body, size_t body_length)
{
    struct macro *macro = name->macro = ARENA_NEW(pp->arena, struct macro);

    macro->body.items = arena_copy(pp->arena, body, body_length * sizeof(*body));
    macro->body.count = body_length;
    if (parameters || (pp->follows_c && has_paste(body, body_length)))
        macro->parameters = ARENA_ARRAY(pp->arena, uint32_t, body_length);
    if (!parameters)
        return macro;

    macro->kind = MACRO_FUNCTION;
    macro->parameter_count = parameters->count;
    for (uint32_t i = parameters->count; i > 0; --i)
        parameters->items[i - 1].name->macro_parameter = i;
    for (size_t i = 0; i < body_length; ++i)
        macro->parameters[i] = body[i].kind == TOKEN_NAME ? body[i].name->macro_parameter : 0;
    for (uint32_t i = 0; i < parameters->count; ++i)
        parameters->items[i].name->macro_parameter = 0;
    return macro;
}

static void count_text(struct preprocessor *pp, size_t size, const struct source_location *location)
{
    if ((pp->macro_text += size) > HLSL_MAX_MACRO_TEXT)
        preprocessor_limit(pp, location, "macros expand past the limit of %u MiB", HLSL_MAX_MACRO_TEXT >> 20);
}

static void count_tokens(
        struct preprocessor *pp, const struct hlsl_token *tokens, size_t count, const struct source_location *location)
{
    if ((pp->expanded_tokens += count) > HLSL_MAX_EXPANDED_TOKENS)
        preprocessor_limit(pp, location, "macros expand past the limit of %u tokens", HLSL_MAX_EXPANDED_TOKENS);
    for (size_t i = 0; i < count; ++i)
        count_text(pp, tokens[i].length, location);
}

static void end_expansion(struct preprocessor *pp)
{
    const struct expansion *expansion = &pp->expansions.items[--pp->expansions.count];

    if (expansion->macro)
        expansion->macro->is_expanding = false;
    if (expansion->owned.capacity)
        give_back_list(pp, &expansion->owned);
}

/* The innermost expansion that has more to give, or is a barrier; NULL if the file is next. */
static struct expansion *current_expansion(struct preprocessor *pp)
{
    while (pp->expansions.count)
    {
        struct expansion *expansion = &VECTOR_LAST(&pp->expansions);

        if (expansion->next < expansion->end || expansion->is_barrier)
            return expansion;
        end_expansion(pp);
    }
    return NULL;
}

static void read_token(struct preprocessor *pp, struct hlsl_token *token)
{
    struct expansion *expansion = current_expansion(pp);

    if (!expansion && pp->has_peeked)
    {
        *token = pp->peeked;
        pp->has_peeked = false;
    }
    else if (!expansion)
    {
        read_source_token(pp, token);
    }
    else if (expansion->next == expansion->end)
    {
        *token = (struct hlsl_token){.kind = TOKEN_END, .text = ""};
    }
    else
    {
        *token = *expansion->next++;
        if (expansion->macro && !expansion->owned.capacity)
            token->location = expansion->location;
        if (token->kind == TOKEN_NAME && token->name->macro && token->name->macro->is_expanding)
            token->flags |= TOKEN_NEVER_EXPANDS;
    }
}

static bool accept_parenthesis(struct preprocessor *pp)
{
    struct expansion *expansion = current_expansion(pp);
    struct hlsl_token token;

    if (expansion)
    {
        if (expansion->next == expansion->end || expansion->next->kind != '(')
            return false;
        ++expansion->next;
        return true;
    }

    read_token(pp, &token);
    if (token.kind == '(' && (pp->follows_c || !(token.flags & TOKEN_STARTS_LINE)))
        return true;
    pp->peeked = token;
    pp->has_peeked = true;
    return false;
}

static bool read_arguments(
        struct preprocessor *pp, const struct hlsl_token *name, const struct macro *macro, struct arguments *arguments)
{
    uint32_t count = 0, depth = 0, start = 0;
    struct hlsl_token token;

    for (;;)
    {
        read_token(pp, &token);
        if (token.kind == TOKEN_END)
        {
            shader_warning(pp->context, &name->location, "the arguments of macro '%s' never end", name->name->text);
            return false;
        }
        count_tokens(pp, &token, 1, &name->location);

        if (!depth
                && (token.kind == ')'
                        || (token.kind == ',' && !(macro->is_variadic && count + 1 == macro->parameter_count))))
        {
            if (count < macro->parameter_count)
                arguments->items[count] = (struct argument){.start = start, .count = arguments->written.count - start};
            start = arguments->written.count;
            ++count;
            if (token.kind == ')')
                break;
            continue;
        }
        if (token.kind == '(' || (!pp->follows_c && (token.kind == '[' || token.kind == '{')))
            ++depth;
        else if (depth && (token.kind == ')' || (!pp->follows_c && (token.kind == ']' || token.kind == '}'))))
            --depth;
        VECTOR_PUSH(pp->arena, &arguments->written, token);
    }

    if (macro->is_variadic && count + 1 == macro->parameter_count)
        arguments->items[count++] = (struct argument){0};
    if (count == macro->parameter_count || (count == 1 && !start && !macro->parameter_count))
        return true;
    shader_warning(pp->context, &name->location, "macro '%s' takes %u arguments, but is given %u", name->name->text,
            macro->parameter_count, count);
    return false;
}

static struct hlsl_token make_string(
        struct preprocessor *pp, const char *contents, const struct source_location *location)
{
    struct text text = {.arena = pp->arena};

    count_text(pp, strlen(contents), location);
    append_quoted(&text, contents);
    return (struct hlsl_token){.kind = TOKEN_STRING, .length = text.size, .text = text.data, .location = *location};
}

static struct hlsl_token stringise(
        struct preprocessor *pp, const struct hlsl_token *tokens, size_t count, const struct source_location *location)
{
    struct text text = {.arena = pp->arena};

    count_tokens(pp, tokens, count, location);
    spell_tokens(&text, tokens, count);
    return make_string(pp, text.data, location);
}

/* Joins a token to the last of the list. If the two make no single token, they make what tokens they can. */
static void paste(struct preprocessor *pp, struct token_list *list, const struct hlsl_token *right)
{
    struct hlsl_token left = list->items[--list->count], token;
    struct lexer lexer;

    count_text(pp, left.length, &left.location);
    lexer_init(&lexer, pp->names,
            arena_printf(
                    pp->arena, "%.*s%.*s", (int)left.length, token_text(&left), (int)right->length, token_text(right)),
            NULL);
    for (lexer_next(&lexer, &token); token.kind != TOKEN_END; lexer_next(&lexer, &token))
    {
        token.flags = left.flags & TOKEN_AFTER_SPACE;
        token.location = left.location;
        VECTOR_PUSH(pp->arena, list, token);
    }
}

static struct token_list expanded_argument(struct preprocessor *pp, struct arguments *arguments, uint32_t index)
{
    struct argument *argument = &arguments->items[index];

    if (!argument->is_expanded)
    {
        argument->expanded_start = arguments->expanded.count;
        expand_tokens(pp, arguments->written.items + argument->start, argument->count, &arguments->expanded);
        argument->expanded_count = arguments->expanded.count - argument->expanded_start;
        argument->is_expanded = true;
    }
    return (struct token_list){arguments->expanded.items + argument->expanded_start, argument->expanded_count, 0};
}

/* What stands for the parameter at a place in the macro's body. */
static struct token_list argument_at(
        struct preprocessor *pp, const struct macro *macro, struct arguments *arguments, uint32_t place)
{
    const struct hlsl_token *token = &macro->body.items[place];
    uint32_t index = macro->parameters[place] - 1;
    bool is_pasted =
            (place && token[-1].kind == TOKEN_PASTE) || (place + 1 < macro->body.count && token[1].kind == TOKEN_PASTE);

    if (pp->follows_c && is_pasted)
        return (struct token_list){
                arguments->written.items + arguments->items[index].start, arguments->items[index].count, 0};
    return expanded_argument(pp, arguments, index);
}

/* In ", ## __VA_ARGS__", the comma goes if there are no such arguments. */
static bool follows_optional_comma(const struct macro *macro, uint32_t place)
{
    const struct hlsl_token *token = &macro->body.items[place];

    return macro->is_variadic && macro->parameters[place] == macro->parameter_count && place > 1
            && token[-1].kind == TOKEN_PASTE && token[-2].kind == ',';
}

static struct token_list substitute(struct preprocessor *pp, const struct macro *macro, struct arguments *arguments,
        const struct source_location *location)
{
    struct token_list output = take_list(pp);
    bool is_pasting = false;
    uint32_t run_start = 0; /* Where the operands that are being pasted together begin. */

    count_tokens(pp, macro->body.items, macro->body.count, location);
    for (uint32_t i = 0; i < macro->body.count; ++i)
    {
        struct hlsl_token token = macro->body.items[i];
        struct token_list piece = {&token, 1, 0};
        uint8_t spacing = token.flags & TOKEN_AFTER_SPACE;

        token.location = *location;
        if (token.kind == TOKEN_PASTE)
        {
            is_pasting = true;
            continue;
        }
        if (token.kind == '#' && i + 1 < macro->body.count && macro->kind == MACRO_FUNCTION)
        {
            const struct argument *argument =
                    macro->parameters[++i] ? &arguments->items[macro->parameters[i] - 1] : NULL;

            token = argument ? stringise(pp, arguments->written.items + argument->start, argument->count, location)
                             : stringise(pp, &macro->body.items[i], 1, location);
        }
        else if (macro->parameters[i])
        {
            piece = argument_at(pp, macro, arguments, i);
            output.count -= !piece.count && output.count && follows_optional_comma(macro, i);
            count_tokens(pp, piece.items, piece.count, location);
        }

        if (!is_pasting)
            run_start = output.count;
        for (uint32_t j = 0; j < piece.count; ++j)
        {
            if (!j && output.count > run_start)
            {
                paste(pp, &output, piece.items);
                continue;
            }
            /* FXC pastes inside an argument too. */
            if (piece.items[j].kind == TOKEN_PASTE && !pp->follows_c && j + 1 < piece.count && output.count > run_start)
            {
                paste(pp, &output, &piece.items[++j]);
                continue;
            }
            VECTOR_PUSH(pp->arena, &output, piece.items[j]);
            if (!j)
                VECTOR_LAST(&output).flags = (piece.items->flags & ~TOKEN_AFTER_SPACE) | spacing;
        }
        is_pasting = false;
    }
    return output;
}

static void begin_expansion(struct preprocessor *pp, struct macro *macro, const struct token_list *tokens,
        const struct source_location *location)
{
    VECTOR_PUSH(pp->arena, &pp->expansions,
            {tokens->items, tokens->items + tokens->count, *tokens, macro, *location, false});
    macro->is_expanding = true;
}

/* Returns false if the name stays as it is. */
static bool expand_call(struct preprocessor *pp, const struct hlsl_token *name, struct macro *macro)
{
    struct argument few[8];
    struct arguments arguments = {.items = few};
    bool is_complete;

    if (macro->kind == MACRO_FUNCTION && !accept_parenthesis(pp))
        return false;

    arguments.written = take_list(pp);
    arguments.expanded = take_list(pp);
    if (macro->parameter_count > ARRAY_SIZE(few))
    {
        count_text(pp, macro->parameter_count * sizeof(*few), &name->location);
        arguments.items = ARENA_ARRAY(pp->arena, struct argument, macro->parameter_count);
    }
    if ((is_complete = macro->kind == MACRO_OBJECT || read_arguments(pp, name, macro, &arguments)))
    {
        struct token_list tokens = substitute(pp, macro, &arguments, &name->location);

        begin_expansion(pp, macro, &tokens, &name->location);
    }
    give_back_list(pp, &arguments.written);
    give_back_list(pp, &arguments.expanded);
    return is_complete;
}

static void become_number(struct preprocessor *pp, struct hlsl_token *token, uint32_t value)
{
    token->kind = TOKEN_NUMBER;
    token->text = arena_printf(pp->arena, "%u", value);
    token->length = strlen(token->text);
}

static void evaluate_defined(struct preprocessor *pp, struct hlsl_token *token)
{
    bool has_parentheses = accept_parenthesis(pp);
    struct hlsl_token name, closing = {.kind = ')'};

    read_token(pp, &name);
    if (has_parentheses)
        read_token(pp, &closing);
    if (name.kind != TOKEN_NAME || closing.kind != ')')
        shader_error(pp->context, &token->location, "expected the name of a macro after 'defined'");
    become_number(pp, token, name.kind == TOKEN_NAME && name.name->macro);
}

/* _Pragma("text"). Returns whether it leaves no token. */
static bool obey_pragma_operator(struct preprocessor *pp, struct hlsl_token *token)
{
    struct hlsl_token string = {0}, closing = {0};
    struct text text = {.arena = pp->arena};

    if (++pp->macro_depth > HLSL_MAX_MACRO_DEPTH)
        preprocessor_limit(pp, &token->location, "macro calls nest deeper than the limit of %u", HLSL_MAX_MACRO_DEPTH);
    if (accept_parenthesis(pp))
        read_expanded_token(pp, &string);
    --pp->macro_depth;
    if (string.kind == TOKEN_STRING)
        read_token(pp, &closing);
    if (closing.kind != ')')
    {
        shader_error(pp->context, &token->location, "expected a string in parentheses after _Pragma");
        return true;
    }
    token_append_contents(&text, &string);
    obey_pragma_text(pp, text.data, token);
    return token->kind != TOKEN_PRAGMA;
}

/* Returns whether the name was replaced by tokens that are still to be read. */
static bool expand_name(struct preprocessor *pp, struct hlsl_token *token)
{
    struct macro *macro = token->name->macro;

    switch (macro->kind)
    {
        case MACRO_OBJECT:
            if (macro->parameters)
                return expand_call(pp, token, macro);
            count_tokens(pp, macro->body.items, macro->body.count, &token->location);
            begin_expansion(pp, macro, &macro->body, &token->location);
            return true;
        case MACRO_FUNCTION:
            return expand_call(pp, token, macro);
        case MACRO_PRAGMA:
            return obey_pragma_operator(pp, token);
        case MACRO_COUNTER:
            become_number(pp, token, pp->counter++);
            return false;
        case MACRO_LINE:
            become_number(pp, token, token->location.line);
            return false;
        default:
            *token = make_string(pp, token->location.file, &token->location);
            return false;
    }
}

void read_expanded_token(struct preprocessor *pp, struct hlsl_token *token)
{
    uint8_t spacing;

    read_token(pp, token);
    spacing = token->flags & TOKEN_AFTER_SPACE;
    while (token->kind == TOKEN_NAME && token->name->macro && !(token->flags & TOKEN_NEVER_EXPANDS)
            && expand_name(pp, token))
    {
        read_token(pp, token);
        token->flags = (token->flags & ~TOKEN_AFTER_SPACE) | spacing;
    }
    if (UNLIKELY(pp->in_condition) && token_is_word(token, "defined"))
        evaluate_defined(pp, token);
}

void expand_tokens(struct preprocessor *pp, const struct hlsl_token *tokens, size_t count, struct token_list *output)
{
    struct hlsl_token token;

    if (!count)
        return;
    if (++pp->macro_depth > HLSL_MAX_MACRO_DEPTH)
        preprocessor_limit(pp, &tokens->location, "macro calls nest deeper than the limit of %u", HLSL_MAX_MACRO_DEPTH);

    VECTOR_PUSH(pp->arena, &pp->expansions, {.next = tokens, .end = tokens + count, .is_barrier = true});
    for (read_expanded_token(pp, &token); token.kind != TOKEN_END; read_expanded_token(pp, &token))
        VECTOR_PUSH(pp->arena, output, token);
    end_expansion(pp);
    --pp->macro_depth;
}
