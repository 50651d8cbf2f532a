/* What the files of the recursive-descent parser share.
 *
 * After a syntax error the parser sees only TOKEN_END, so that every rule returns at once with whatever it has. The
 * nearest list of statements or declarations then drops the broken one, and goes on with the next. */
#pragma once

#include "hlsl/parse/syntax.h"

enum place
{
    PLACE_GLOBAL, /* In a namespace or a buffer too. */
    PLACE_MEMBER,
    PLACE_LOCAL,
};

struct parser
{
    struct shader_context *context;
    struct arena *arena;
    struct name_table *names;
    struct hlsl_token *token;
    const struct hlsl_token *first;
    struct hlsl_token *error; /* Where the error is that is yet to be recovered from. */
    struct hlsl_token end;
    unsigned int depth;
    bool is_cpp; /* The dialect has C++'s declarations. */
    bool names_template; /* The next name that is declared is that of a template. */
    bool in_template_arguments; /* Where '>' is no operator. */

    /* The names whose "is_type" a declaration in an open scope has turned over. */
    VECTOR(struct hlsl_name *) redeclared;
};

static inline unsigned int token_class(const struct hlsl_token *token)
{
    return token->kind == TOKEN_NAME ? token->name->kind : token->kind;
}

static inline unsigned int peek(const struct parser *p)
{
    return token_class(p->token);
}

/* The class of the token after the next. */
static inline unsigned int peek_second(const struct parser *p)
{
    return token_class(p->token + (p->token->kind != TOKEN_END));
}

static inline bool accept(struct parser *p, unsigned int kind)
{
    if (peek(p) != kind)
        return false;
    ++p->token;
    return true;
}

/* parser.c */
void syntax_error(struct parser *p, const char *format, ...) PRINTF_LIKE(2, 3);
void syntax_expected(struct parser *p, const char *what);
void expect(struct parser *p, char kind);
/* Joins the parts of "a :: b". Never NULL. */
struct hlsl_name *expect_name(struct parser *p, const char *what);
/* If there was an error in the statement or declaration that begins at `start`, moves past it and returns true. */
bool recover(struct parser *p, struct hlsl_token *start);
_Noreturn void nesting_too_deep(struct parser *p, const struct source_location *location);
void declare_name(struct parser *p, struct hlsl_name *name, bool is_type);
void close_name_scope(struct parser *p, uint32_t redeclared_count);
bool names_type(struct parser *p, const struct hlsl_name *name);

static inline void descend(struct parser *p)
{
    if (++p->depth > HLSL_MAX_NESTING)
        nesting_too_deep(p, &p->token->location);
}

/* expression.c */
struct syntax_expr *parse_expression(struct parser *p);
struct syntax_expr *new_expr(struct parser *p, enum syntax_expr_kind kind);
struct syntax_expr *parse_assignment(struct parser *p);
struct syntax_expr *parse_initialiser(struct parser *p);
struct syntax_expr *parse_template_size(struct parser *p);
const struct syntax_expr *parse_array_sizes(struct parser *p);
const struct syntax_expr *parse_arguments(struct parser *p);

/* statement.c */
const struct syntax_stmt *parse_block(struct parser *p);

/* declaration.c */
struct syntax_decl *new_decl(struct parser *p, enum syntax_decl_kind kind);
bool at_declaration(struct parser *p);
const struct syntax_attribute *parse_attributes(struct parser *p);
const struct syntax_decl *parse_local_declaration(struct parser *p);
const struct syntax_decl *parse_annotations(struct parser *p);
struct syntax_decl *parse_declaration(struct parser *p, enum place place);
const struct syntax_decl *parse_members(struct parser *p, enum place place);
/* "type name = value", without a semicolon. */
const struct syntax_decl *parse_condition_declaration(struct parser *p);
struct syntax_declarator *start_declarator(struct parser *p);

/* type.c */
struct syntax_type *parse_type(struct parser *p);
/* With its array sizes, as a SYNTAX_TYPE. */
struct syntax_expr *parse_type_operand(struct parser *p);
uint32_t parse_modifiers(struct parser *p, uint32_t modifiers);
/* The token after the type that begins at a token; NULL if none does. A guess, which reads ahead. */
const struct hlsl_token *skip_type(struct parser *p, const struct hlsl_token *token);

/* template.c */
/* The token after a::b<c>::d, or after a plain name; in `last`, the last part. NULL if no name begins there. */
const struct hlsl_token *skip_path(struct parser *p, const struct hlsl_token *token, const struct hlsl_name **last);
/* Reads a name, or "operator+". If it has template arguments anywhere, gives all of it in `path`, and returns what
 * follows the last of them but its own. */
struct hlsl_name *parse_path(struct parser *p, const char *what, const struct syntax_type **path);
struct syntax_expr *parse_template_value(struct parser *p);
void close_template_arguments(struct parser *p);
struct syntax_decl *parse_template(struct parser *p, enum place place);

/* effect.c */
bool at_technique(const struct parser *p);
struct syntax_decl *parse_technique(struct parser *p);
void parse_state_blocks(struct parser *p, struct syntax_declarator *declarator);
bool at_effect_expression(const struct parser *p);
void parse_effect_expression(struct parser *p, struct syntax_expr *expr);
