/* What libFuzzer drives: a function for each parser. Each gets a copy of the input that it may change. A fault is a
 * report from a sanitiser, a hang, or a call of abort(). */
#pragma once

#include "vkd3d-common/base.h"

void fuzz_container(uint8_t *data, size_t size);
void fuzz_root_signature(uint8_t *data, size_t size);
void fuzz_tpf(uint8_t *data, size_t size);
void fuzz_dxil(uint8_t *data, size_t size);
void fuzz_d3dbc(uint8_t *data, size_t size);
void fuzz_effect(uint8_t *data, size_t size);
void fuzz_hlsl(uint8_t *data, size_t size);
void fuzz_preprocessor(uint8_t *data, size_t size);
void fuzz_assembly(uint8_t *data, size_t size);
void fuzz_cache(uint8_t *data, size_t size);

/* Gives a DXBC container the size and checksum that it would otherwise be refused for. */
void fuzz_mend_container(uint8_t *data, size_t size);
/* Writes the text to `out` with one phrase taken from the other. Returns the size, or 0 if nothing fits. */
size_t fuzz_swap_phrase(const uint8_t *text, size_t size, const uint8_t *other, size_t other_size, uint8_t *out,
        size_t capacity, unsigned int seed);
