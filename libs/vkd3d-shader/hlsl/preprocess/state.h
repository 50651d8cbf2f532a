/* What the preprocessor's files share. Tokens flow upwards: source.c holds the open files, directive.c reads them and
 * obeys directives, macro.c expands what is left, and preprocess.c collects the result. */
#pragma once

#include "hlsl/preprocess/lexer.h"
#include "hlsl/preprocess/preprocess.h"

struct source_file
{
    struct lexer lexer;
    const char *text;
    size_t size;
    const char *path; /* Unlike the lexer's file name, #line leaves this alone. */
    struct vkd3d_shader_code included; /* What the caller's callback gave. */
    bool must_close, is_once_only;
    uint32_t first_condition;
};

struct condition_level
{
    struct source_location location;
    bool is_active, was_taken, saw_else;
};

enum macro_kind
{
    MACRO_OBJECT,
    MACRO_FUNCTION,
    MACRO_LINE,
    MACRO_FILE,
    MACRO_COUNTER,
    MACRO_PRAGMA,
};

struct macro
{
    enum macro_kind kind;
    bool is_expanding;
    bool is_variadic; /* The last parameter takes all the arguments that are left. */
    uint32_t parameter_count;
    struct token_list body;
    uint32_t *parameters; /* For each token of the body, one more than the parameter that it names, or 0. */
};

/* Tokens that are read before those of the file. */
struct expansion
{
    const struct hlsl_token *next, *end;
    struct token_list owned; /* To be reused when the expansion ends. */
    struct macro *macro;
    struct source_location location; /* Of the macro's use, which all its tokens take. */
    bool is_barrier; /* Gives TOKEN_END when it runs out. */
};

struct preprocessor
{
    struct shader_context *context;
    struct arena *arena;
    struct name_table *names;
    const struct vkd3d_shader_preprocess_info *info;
    bool keeps_pragmas, follows_c;
    uint32_t counter;
    struct hlsl_pragmas pragmas;

    VECTOR(struct source_file) files;
    struct hash_map once_only; /* The texts of the files that have "#pragma once". */
    size_t include_count, source_size;
    VECTOR(struct condition_level) conditions;

    VECTOR(struct expansion) expansions;
    VECTOR(struct token_list) spare_lists;
    struct hlsl_token peeked; /* Was read from the file, and is to be read again. */
    bool has_peeked, in_condition;
    size_t expanded_tokens, macro_text;
    unsigned int macro_depth;
};

#define preprocessor_limit(pp, location, ...) \
    shader_fail_at((pp)->context, VKD3D_ERROR_INVALID_SHADER, location, __VA_ARGS__)

/* source.c */
void source_open_main(struct preprocessor *pp, const struct vkd3d_shader_code *source);
void source_include(struct preprocessor *pp, const char *name, bool is_local, const struct source_location *location);
void source_close(struct preprocessor *pp);
void source_mark_once_only(struct preprocessor *pp);

/* directive.c: the next token of the files that is not part of a directive, nor skipped by one. */
void read_source_token(struct preprocessor *pp, struct hlsl_token *token);
/* Obeys the text of a _Pragma(). The token is that word, and becomes a TOKEN_PRAGMA if pragmas are kept. */
void obey_pragma_text(struct preprocessor *pp, const char *text, struct hlsl_token *token);

/* condition.c: takes tokens that are already expanded. */
bool evaluate_condition(
        struct preprocessor *pp, const struct token_list *tokens, const struct source_location *location);

/* macro.c */
struct macro *macro_define(struct preprocessor *pp, struct hlsl_name *name, const struct token_list *parameters,
        const struct hlsl_token *body, size_t body_length);
void read_expanded_token(struct preprocessor *pp, struct hlsl_token *token);
void expand_tokens(struct preprocessor *pp, const struct hlsl_token *tokens, size_t count, struct token_list *output);
/* Short-lived lists share their memory. */
struct token_list take_list(struct preprocessor *pp);
void give_back_list(struct preprocessor *pp, const struct token_list *list);
/* Writes tokens as the source spaced them. */
void spell_tokens(struct text *text, const struct hlsl_token *tokens, size_t count);
/* Writes a string token. */
void append_quoted(struct text *text, const char *contents);
