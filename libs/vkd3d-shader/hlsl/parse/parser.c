/* The parser's footing: errors and recovery from them, and which names are types where. */
#include "hlsl/parse/parser.h"

#define MAX_QUOTED_LENGTH 64
#define MAX_MISSING_WORD_DISTANCE 6 /* In tokens. */

struct parser *hlsl_parser_create(struct shader_context *context, struct name_table *names, struct token_list tokens)
{
    struct parser *p = ARENA_NEW(&context->arena, struct parser);

    p->context = context;
    p->arena = &context->arena;
    p->names = names;
    p->is_cpp = names->dialect.has_cpp_declarations;
    p->first = p->token = tokens.items;
    p->end = VECTOR_LAST(&tokens);
    return p;
}

void syntax_error(struct parser *p, const char *format, ...)
{
    va_list arguments;

    if (p->error)
        return;
    va_start(arguments, format);
    shader_report(p->context, SHADER_ERROR, &p->token->location, format, arguments);
    va_end(arguments);
    p->error = p->token;
    p->token = &p->end;
}

/* A word of a later dialect, a little before the error, is its likely cause. */
static bool report_missing_word(struct parser *p)
{
    const struct hlsl_token *token = p->token;

    for (unsigned int i = 0; i < MAX_MISSING_WORD_DISTANCE && !p->error && token != &p->end; ++i, --token)
    {
        const char *explanation = token->kind == TOKEN_NAME ? hlsl_explain_missing_word(p->names, token->name) : NULL;

        if (explanation && !token->name->is_type)
        {
            syntax_error(p, "'%s' %s", token->name->text, explanation);
            return true;
        }
        if (token == p->first || (i && (token->kind == ';' || token->kind == '}')))
            break;
    }
    return false;
}

void syntax_expected(struct parser *p, const char *what)
{
    const struct hlsl_token *token = p->token;

    if (report_missing_word(p))
        return;
    if (token->kind == TOKEN_END)
        syntax_error(p, "expected %s, but the source ends", what);
    else if (token->kind == TOKEN_STRAY)
        syntax_error(p, "expected %s, but found the byte 0x%02x", what, (unsigned char)*token->text);
    else if (token->kind == '"' || token->kind == '\'')
        syntax_error(p, "expected a closing %c on this line", token->kind);
    else
        syntax_error(p, "expected %s, but found '%.*s'", what, (int)MIN(token->length, MAX_QUOTED_LENGTH),
                token_text(token));
}

void expect(struct parser *p, char kind)
{
    if (accept(p, kind) || p->error)
        return;
    syntax_expected(p, (char[]){'\'', kind, '\'', 0});

    /* A semicolon that is missing at the end of a line is all that is wrong there. */
    if (kind == ';' && p->error->kind != TOKEN_END && (p->error->flags & TOKEN_STARTS_LINE))
    {
        p->token = p->error;
        p->error = NULL;
    }
}

static bool continues_name(const struct parser *p)
{
    return peek(p) == TOKEN_SCOPE && peek_second(p) == TOKEN_NAME;
}

struct hlsl_name *expect_name(struct parser *p, const char *what)
{
    struct text joined = {.arena = p->arena};

    if (peek(p) == TOKEN_NAME && peek_second(p) != TOKEN_SCOPE)
        return p->token++->name;

    text_add(&joined, peek(p) == TOKEN_NAME ? p->token++->name->text : "");
    for (; continues_name(p); p->token += 2)
        text_printf(&joined, "::%s", p->token[1].name->text);
    if (!joined.size)
        syntax_expected(p, what);
    return hlsl_intern(p->names, joined.data, joined.size);
}

/* A broken statement ends at a semicolon or with a block, once past the error and outside any braces that it opened. A
 * closing brace that it did not open is not part of it. */
static struct hlsl_token *find_end_of_broken(struct hlsl_token *start, const struct hlsl_token *error)
{
    unsigned int braces = 0, semicolons_in_header = 0;
    struct hlsl_token *token;

    for (token = start; token->kind != TOKEN_END; ++token)
    {
        if (token->kind == TOKEN_NAME)
            token->name->is_in_syntax_error = true;

        if (token->kind == '{')
        {
            ++braces;
            semicolons_in_header = 0;
        }
        else if (token->kind == '}')
        {
            if (!braces)
                return token + (token == start);
            if (!--braces && token >= error && token_class(token + 1) != KEYWORD_ELSE)
                return token + 1 + (token[1].kind == ';');
        }
        else if (!braces && token_class(token) == KEYWORD_FOR)
        {
            semicolons_in_header = 2;
        }
        else if (!braces && token->kind == ';')
        {
            if (semicolons_in_header)
                --semicolons_in_header;
            else if (token >= error && token_class(token + 1) != KEYWORD_ELSE)
                return token + 1;
        }
    }
    return token;
}

bool recover(struct parser *p, struct hlsl_token *start)
{
    if (!p->error)
        return false;
    p->token = find_end_of_broken(start, p->error);
    /* At the end of the source, all that is still open would only say the same again. */
    if (p->token->kind != TOKEN_END)
        p->error = NULL;
    else
        p->token = &p->end;
    return true;
}

void nesting_too_deep(struct parser *p, const struct source_location *location)
{
    shader_fail_at(p->context, VKD3D_ERROR_INVALID_SHADER, location, "the source nests deeper than the limit of %u",
            HLSL_MAX_NESTING);
}

void declare_name(struct parser *p, struct hlsl_name *name, bool is_type)
{
    if (name->is_type == is_type)
        return;
    name->is_type = is_type;
    VECTOR_PUSH(p->arena, &p->redeclared, name);
}

void close_name_scope(struct parser *p, uint32_t redeclared_count)
{
    while (p->redeclared.count > redeclared_count)
        p->redeclared.items[--p->redeclared.count]->is_type ^= true;
}

/* The types of namespaces and structures count everywhere; the checker knows better. */
bool names_type(struct parser *p, const struct hlsl_name *name)
{
    const char *last = name->is_qualified ? strrchr(name->text, ':') + 1 : NULL;

    return last ? hlsl_intern_word(p->names, last)->is_type : name->is_type;
}
