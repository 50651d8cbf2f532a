/* Templates. One is kept as syntax, and nothing in it is checked until it is given arguments. Its instance is then
 * checked like any declaration, in a scope in which the parameters are typedefs and constants.
 *
 * The methods of a structure's instance count as templates without parameters, so that only those that are called have
 * to make sense. Bodies wait until the end of the source. */
#pragma once

#include "hlsl/check/checker.h"

struct template_argument
{
    const struct hlsl_type *type; /* NULL while it is not known. */
    const struct hlsl_expr *value; /* A constant scalar, or NULL for a type. */
    bool is_stated; /* And so not deduced. */
    bool is_from_literal; /* A typed operand overrules it. */
};

struct template
{
    struct hlsl_name *name;
    const struct syntax_decl *decl;
    const struct syntax_template *header;
    struct scope *scope;
    struct hash_map instances; /* By their arguments. */
    int specificity; /* Of two that fit, the higher is taken. */
    struct template *next; /* Among the overloads of a function, or the specialisations of another. */

    /* Structures and variables. */
    const struct syntax_template *default_header; /* An earlier one, which may have the default arguments. */
    struct template *specialisations;
    VECTOR(const struct syntax_decl *) outer_members; /* template<typename T> T name<T>::member ... */
    VECTOR(const struct instance *) made;

    /* Functions. */
    const struct symbol *symbol;
    struct hlsl_record *record;
    bool only_defines; /* It gives a body to instances of another, and is itself never called. */
    bool is_specialisation;
    const struct template_argument *stated; /* template<> void name<stated>() */
    uint32_t stated_count;
};

struct instance
{
    struct template *template;
    const struct template *specialisation; /* NULL if it is made from the template itself. */
    const struct template_argument *arguments;
    const char *name;
    struct scope *scope;
    struct function *function;
    const char *error; /* Why there is no function. */

    /* What first needed it. */
    const struct instance *parent;
    struct source_location location;
    unsigned int depth;
};

/* Where the checker was, before it went to a template. */
struct checker_position
{
    struct scope *scope;
    struct body body;
    struct hlsl_pragmas pragmas;
    const struct hlsl_buffer *buffer;
    const struct instance *instance;
    struct probe *probe;
    uint32_t first_local;
    unsigned int block_depth, error_count;
};

/* template.c */
void check_template_declaration(struct checker *c, const struct syntax_decl *decl);
/* Reports what is wrong, and then gives NULL. The last arguments of a function's name are left to the caller. With an
 * owner, the name is one of its members. */
struct symbol *check_path(
        struct checker *c, const struct syntax_type *path, const struct scope *owner, unsigned int kinds);
/* With an instance, its errors count and get a note that names it. Without, the probe stays as it is. */
struct checker_position enter_template(struct checker *c, struct scope *scope, const struct instance *instance,
        const struct source_location *location);
void leave_template(struct checker *c, const struct checker_position *position);
/* Gives one for each parameter, of which those that are not stated are unknown; NULL after an error. */
struct template_argument *check_template_arguments(
        struct checker *c, const struct syntax_expr *list, uint32_t parameter_count);
/* Fills in the default arguments, converts the values, and declares the parameters. NULL after an error. */
struct scope *bind_parameters(struct checker *c, const struct template *template, struct template_argument *arguments,
        const struct source_location *location);
/* Sets `is_new` if it is made now, and so is still to be checked. */
struct instance *find_instance(struct checker *c, struct template *template, const struct template_argument *arguments,
        struct scope *scope, const struct source_location *location, bool *is_new);
void count_instance_tokens(struct checker *c, const struct instance *instance, uint32_t count);
/* The scope of a member that is defined outside its structure template; NULL if it is for another specialisation. */
struct scope *bind_outer_member(
        struct checker *c, const struct instance *owner, const struct syntax_decl *decl, struct scope *outer);

/* deduction.c */
bool are_same_arguments(const struct template_argument *a, const struct template_argument *b);
/* These learn what they can, and return false if a parameter would have to be two things. */
bool deduce_from_call(struct checker *c, const struct template *template, const struct call *call,
        struct template_argument *arguments);
bool deduce_from_arguments(struct checker *c, const struct template *template, const struct syntax_expr *patterns,
        const struct instance *instance, struct template_argument *arguments);
int specificity_of_function(const struct template *template);
int specificity_of_arguments(const struct template *template, const struct syntax_expr *patterns);

/* function_template.c */
void declare_function_template(struct checker *c, const struct syntax_decl *decl);
/* The instance for a call, with its heading checked. NULL if there is none; `reason` may then say why. */
struct function *try_function_template(
        struct checker *c, struct template *template, const struct call *call, const char **reason);
void check_instance_body(struct checker *c, struct function *function);
