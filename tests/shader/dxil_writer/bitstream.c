/* The bitstream writer, against bits worked out from LLVM's description of the format. */
#include "dxil/writer/bitstream.h"
#include "support/test.h"
#include "vkd3d-common/checksum.h"

static struct arena arena;

static struct bitstream_writer start(void)
{
    struct bitstream_writer writer;

    arena_free(&arena);
    arena_init(&arena, SIZE_MAX, NULL);
    bitstream_writer_init(&writer, &arena);
    return writer;
}

static void check_words(const struct bitstream_writer *writer, const uint32_t *words, size_t size)
{
    if (CHECK_EQ(writer->words.count * sizeof(*words), size))
        CHECK_BYTES(writer->words.items, words, size);
}

#define CHECK_WORDS(writer, ...) \
    check_words(writer, (uint32_t[]){BITCODE_MAGIC, __VA_ARGS__}, sizeof((uint32_t[]){BITCODE_MAGIC, __VA_ARGS__}))

TEST(fields_fill_words_from_the_lowest_bit)
{
    struct bitstream_writer writer = start();

    bitstream_put_variable(&writer, 27, 4); /* 1011, then 0011 */
    bitstream_put(&writer, 0x89abcdef, 32);
    bitstream_align(&writer);
    CHECK_WORDS(&writer, 0xabcdef3b, 0x89);
}

TEST(a_block_states_its_length)
{
    struct bitstream_writer writer = start();

    bitstream_begin_block(&writer, BITCODE_BLOCK_MODULE, 3);
    BITSTREAM_RECORD(&writer, BITCODE_MODULE_VERSION, 1);
    bitstream_end_block(&writer);
    CHECK_WORDS(&writer, 1 | 8 << 2 | 3 << 10, 1, 3 | 1 << 3 | 1 << 9 | 1 << 15);
}

TEST(an_abbreviation_leaves_out_literals_and_packs_characters)
{
    static const struct bitstream_abbreviation name = {
            3, {{BITCODE_LITERAL, 9}, {BITCODE_ARRAY, 0}, {BITCODE_CHAR6, 0}}};
    struct bitstream_writer writer = start();

    writer.id_width = 3;
    bitstream_put_abbreviated(&writer, BITCODE_FIRST_ABBREVIATION, &name, (uint64_t[]){9, 'b', '_'}, 3);
    bitstream_align(&writer);
    CHECK_WORDS(&writer, 4 | 2 << 3 | 1 << 9 | 63 << 15);
}

TEST(the_sign_goes_last)
{
    CHECK_EQ(bitstream_fold_sign(5), 10);
    CHECK_EQ(bitstream_fold_sign(-5), 11);
    CHECK_EQ(bitstream_fold_sign(INT64_MIN), 1);
}

/* From RFC 1321. The second needs a block for its length alone. */
TEST(the_hash_is_md5)
{
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
    uint32_t digest[4];

    md5_digest("abc", 3, digest);
    CHECK_BYTES(digest, "\x90\x01\x50\x98\x3c\xd2\x4f\xb0\xd6\x96\x3f\x7d\x28\xe1\x7f\x72", sizeof(digest));
    md5_digest(letters, strlen(letters), digest);
    CHECK_BYTES(digest, "\xd1\x74\xab\x98\xd2\x77\xd9\xf5\xa5\x61\x1c\x2c\x9f\x41\x9d\x9f", sizeof(digest));
}
