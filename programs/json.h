/* Writes JSON for the tools. Start one as `{.text = &text}`. An item of an array has no key. */
#pragma once

#include "vkd3d-common/text.h"

struct json
{
    struct text *text;
    unsigned int depth;
    bool empty; /* Whether the innermost object or array has nothing in it yet. */
    bool overflowed; /* For a caller that limits the depth or the size. */
};

/* Starts the next item, for a caller that writes its value. */
void json_key(struct json *json, const char *key);
void json_open(struct json *json, const char *key, const char *bracket);
void json_close(struct json *json, const char *bracket);
void json_number(struct json *json, const char *key, unsigned int number);
/* The string is UTF-8. A byte that is no part of a character becomes U+FFFD. */
void json_string(struct json *json, const char *key, const char *string);
