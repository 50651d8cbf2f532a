/* The rows of the benchmark's table. Workers measure them, and the benchmark gathers and prints them. */
#pragma once

#define THREAD_COUNT 8

enum row_unit
{
    UNIT_TIME, /* Nanoseconds. */
    UNIT_SCALING, /* The rate on THREAD_COUNT threads, over that on one. */
    UNIT_MEMORY, /* KiB. */
};

/* clang-format off */
/*    row                 group      unit     batches  name */
#define ROWS(X) \
    X(CBV,                "calls",   TIME,    40, "make a CBV") \
    X(TEXTURE_SRV,        "calls",   TIME,    40, "make a texture SRV") \
    X(COPY_ONE,           "calls",   TIME,    40, "copy 1 descriptor") \
    X(COPY_SIXTEEN,       "calls",   TIME,    40, "copy 16 descriptors") \
    X(DRAW,               "calls",   TIME,    40, "record a draw with new root arguments") \
    X(SUBMIT,             "calls",   TIME,    20, "submit and wait") \
    X(BUFFER,             "calls",   TIME,    5,  "make and release a 4 KiB buffer") \
    X(NEW_PIPELINE,       "calls",   TIME,    10, "make a new pipeline and draw") \
    X(KNOWN_PIPELINE,     "calls",   TIME,    10, "make a pipeline seen before and draw") \
    X(DRAWS_FRAME,        "frames",  TIME,    12, "frame of 10,000 small draws") \
    X(DRAWS_GPU,          "frames",  TIME,    0,  "  its GPU time") \
    X(BINDLESS_FRAME,     "frames",  TIME,    12, "frame of a bindless scene") \
    X(BINDLESS_GPU,       "frames",  TIME,    0,  "  its GPU time") \
    X(COMPUTE_FRAME,      "frames",  TIME,    12, "frame of dispatches with barriers") \
    X(COMPUTE_GPU,        "frames",  TIME,    0,  "  its GPU time") \
    X(UPLOADS_FRAME,      "frames",  TIME,    12, "frame of uploads") \
    X(UPLOADS_GPU,        "frames",  TIME,    0,  "  its GPU time") \
    X(THREADS_DRAW,       "threads", SCALING, 999, "recording, on 8 threads") \
    X(THREADS_DESCRIPTOR, "threads", SCALING, 999, "descriptor writes, on 8 threads") \
    X(THREADS_PIPELINE,   "threads", SCALING, 16, "new pipelines, on 8 threads") \
    X(COLD_START,         "cold",    TIME,    1,  "1,000 pipelines, first start") \
    X(WARM_START,         "warm",    TIME,    1,  "1,000 pipelines, second start") \
    X(MEMORY,             "memory",  MEMORY,  1,  "growth over 100,000 frames")
/* clang-format on */

enum row
{
#define ROW_ENUMERATOR(row, ...) ROW_##row,
    ROWS(ROW_ENUMERATOR)
#undef ROW_ENUMERATOR
    ROW_COUNT,
};

static const struct
{
    const char *group;
    enum row_unit unit;
    unsigned int batch_count;
    const char *name;
} rows[] = {
#define ROW_ENTRY(row, group, unit, batch_count, name) {group, UNIT_##unit, batch_count, name},
        ROWS(ROW_ENTRY)
#undef ROW_ENTRY
};
