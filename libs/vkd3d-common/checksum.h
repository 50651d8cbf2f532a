/* The checksum of a DXBC container. */
#pragma once

#include "vkd3d-common/base.h"

/* The checksum covers what follows the container's tag and the checksum itself. */
#define DXBC_CHECKSUM_OFFSET 4
#define DXBC_CHECKED_OFFSET 20

/* Takes the whole container, of at least DXBC_CHECKED_OFFSET bytes. */
void dxbc_checksum(const void *container, size_t size, uint32_t checksum[4]);
/* DXIL that no validator has signed has a checksum of zeros. Takes any bytes, or NULL. */
bool dxbc_is_unsigned(const void *container, size_t size);

/* Plain MD5, which names a DXIL program in its HASH section. */
void md5_digest(const void *data, size_t size, uint32_t digest[4]);
