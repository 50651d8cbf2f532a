/* Writes JSON, indented. */

#include "programs/json.h"

#include <wctype.h>

#define LAST_CHARACTER 0x10ffff

void json_key(struct json *json, const char *key)
{
    if (json->depth)
        text_printf(json->text, "%s\n%*s", json->empty ? "" : ",", 2 * json->depth, "");
    if (key)
        text_printf(json->text, "\"%s\": ", key);
    json->empty = false;
}

void json_open(struct json *json, const char *key, const char *bracket)
{
    json_key(json, key);
    text_add(json->text, bracket);
    ++json->depth;
    json->empty = true;
}

void json_close(struct json *json, const char *bracket)
{
    --json->depth;
    if (!json->empty)
        text_printf(json->text, "\n%*s", 2 * json->depth, "");
    text_add(json->text, bracket);
    json->empty = false;
}

void json_number(struct json *json, const char *key, unsigned int number)
{
    json_key(json, key);
    text_printf(json->text, "%u", number);
}

void json_string(struct json *json, const char *key, const char *string)
{
    json_key(json, key);
    text_add(json->text, "\"");
    for (int length; string && *string; string += MAX(length, 1))
    {
        wchar_t character;

        length = mbtowc(&character, string, MB_CUR_MAX);
        if (length < 0 || character > LAST_CHARACTER)
            text_add(json->text, "\\ufffd");
        else if (iswcntrl(character) || character == '"' || character == '\\')
            text_printf(json->text, "\\u%04x", character);
        else
            text_append(json->text, string, length);
    }
    text_add(json->text, "\"");
}
