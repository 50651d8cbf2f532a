/* libFuzzer's entry points. It passes over arguments that start with two dashes, so --parser=NAME is ours. */

#include "fuzz/fuzz.h"

#include <err.h>

#define OPTION "--parser="
#define BYTE_CHANGE_ODDS 4

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned int seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
        uint8_t *out, size_t capacity, unsigned int seed);

static const struct parser
{
    const char *name;
    void (*run)(uint8_t *data, size_t size);
    bool reads_text;
} parsers[] = {
        {"container", fuzz_container, false},
        {"root-signature", fuzz_root_signature, false},
        {"tpf", fuzz_tpf, false},
        {"dxil", fuzz_dxil, false},
        {"d3dbc", fuzz_d3dbc, false},
        {"effect", fuzz_effect, false},
        {"hlsl", fuzz_hlsl, true},
        {"preprocessor", fuzz_preprocessor, true},
        {"assembly", fuzz_assembly, true},
        {"cache", fuzz_cache, false},
};

static const struct parser *chosen;

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    for (int i = 1; i < *argc; ++i)
    {
        for (size_t j = 0; j < ARRAY_SIZE(parsers) && !strncmp((*argv)[i], OPTION, strlen(OPTION)); ++j)
        {
            if (!strcmp((*argv)[i] + strlen(OPTION), parsers[j].name))
                chosen = &parsers[j];
        }
    }
    if (!chosen)
        errx(EXIT_FAILURE, "name a parser with " OPTION "NAME; tests/fuzz/run lists them");
    setenv("VKD3D_DEBUG", "none", false);
    setenv("VKD3D_SHADER_DEBUG", "none", false);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t *copy;

    if (size && (copy = malloc(size)))
    {
        chosen->run(memcpy(copy, data, size), size);
        free(copy);
    }
    return 0;
}

/* Mostly, a text takes a phrase from elsewhere in itself. A result of 0 makes libFuzzer try again. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned int seed)
{
    uint8_t *copy;

    if (!chosen->reads_text || seed % BYTE_CHANGE_ODDS == 0 || !size || !(copy = malloc(size)))
        return LLVMFuzzerMutate(data, size, capacity);
    memcpy(copy, data, size);
    size = fuzz_swap_phrase(copy, size, copy, size, data, capacity, seed);
    free(copy);
    return size;
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
        uint8_t *out, size_t capacity, unsigned int seed)
{
    return chosen->reads_text ? fuzz_swap_phrase(data, size, other, other_size, out, capacity, seed) : 0;
}
