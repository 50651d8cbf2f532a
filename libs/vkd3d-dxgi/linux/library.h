/* Opens a window system's library at run time, so that none is needed to build or to load DXGI.
 *
 *     #define FUNCTIONS(X) X(int, xcb_flush, (struct xcb_connection_t *))
 *     static struct { FUNCTIONS(LIBRARY_MEMBER) } xcb;
 *     library_load("libxcb.so.1", 0, FUNCTIONS(LIBRARY_NAME), &xcb); */
#pragma once

#include <stdbool.h>

/* NOLINTNEXTLINE(bugprone-macro-parentheses): these are parts of a declaration. */
#define LIBRARY_MEMBER(type, name, parameters) type(*name) parameters;
#define LIBRARY_NAME(type, name, parameters) #name "\0"

/* Fills in an address for each of the names, which end with an empty one. The flags are dlopen()'s. The library stays
 * open. */
bool library_load(const char *file, int flags, const char *names, void *addresses);
