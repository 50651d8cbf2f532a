/* The sizes and shaders of the work, which is the same through Direct3D 12 and in plain Vulkan. */
#pragma once

#include "vkd3d_shader.h"

#include <stdbool.h>

#define DESCRIPTOR_COUNT 4096
#define TEXTURE_COUNT 64
#define TEXTURE_SIZE 256
#define TEXTURE_BYTES (TEXTURE_SIZE * TEXTURE_SIZE * 4)
#define TARGET_SIZE 1024

/* In a batch of calls. */
#define DRAW_COUNT 1000
#define SUBMISSION_COUNT 20
#define BUFFER_COUNT 64
#define START_PIPELINE_COUNT 1000

/* In a frame. Sizes of triangles are in pixels. */
#define SMALL_DRAW_COUNT 10000
#define SMALL_DRAW_SIZE 4
#define BINDLESS_DRAW_COUNT 500
#define BINDLESS_DRAW_SIZE 96
#define DISPATCH_COUNT 200
#define DISPATCH_GROUPS 256
#define DISPATCH_BYTES (DISPATCH_GROUPS * 64 * 16)
/* Each texture is uploaded too, from the same bytes. */
#define UPLOAD_BYTES (TEXTURE_COUNT * TEXTURE_BYTES)
#define UPLOAD_PIECE_BYTES (16 * 1024)

/* In Vulkan, the constants in b0 are pushed, and these are the bindings of the only set. */
enum workload_binding
{
    BINDING_TEXTURES,
    BINDING_SAMPLER,
    BINDING_LIGHTS,
    BINDING_SOURCE,
    BINDING_DESTINATION,
};

enum workload_shader
{
    SHADER_VERTEX,
    SHADER_PIXEL, /* Samples the first texture of a table; in Vulkan, the one that the constants name. */
    SHADER_BINDLESS, /* Samples textures that it picks itself, and loops over a constant buffer. */
    SHADER_COMPUTE,
};

/* The constants in b0. */
struct placement
{
    float x, y, size, texture;
};

/* The subject defines this. */
extern const bool subject_takes_spirv;

void workload_init(void);

/* These last as long as the process. */
struct vkd3d_shader_code workload_shader(enum workload_shader shader);
/* A variant of SHADER_PIXEL that the process has not had before. Every process gets them in the same order. */
struct vkd3d_shader_code workload_new_pixel_shader(void);
struct vkd3d_shader_code workload_root_signature(const char *text);

/* Spreads the triangles of a frame over the target. */
static inline struct placement workload_place(unsigned int draw, unsigned int size)
{
    const float pixel = 2.0f / TARGET_SIZE;

    return (struct placement){draw * 37 % TARGET_SIZE * pixel - 1.0f, draw * 101 / 7 % TARGET_SIZE * pixel - 1.0f,
            size * pixel, draw % DESCRIPTOR_COUNT};
}

/* What the frame of uploads writes. */
extern unsigned char workload_bytes[UPLOAD_BYTES];
