/* The preprocessor, through vkd3d_shader_preprocess(). */
#include "support/test.h"
#include "vkd3d-common/base.h"
#include "vkd3d_shader_ext.h"

#include <stdio.h>

struct file
{
    const char *name, *text;
    unsigned int open_count;
};

static struct file files[] = {
        {"a.h", "a1\n#include <dir\\b.h>\na3", 0},
        {"dir\\b.h", "b __FILE__ __LINE__", 0},
        {"once.h", "#pragma once\nonce", 0},
        {"../once.h", "#pragma once\nonce", 0},
        {"self.h", "#include \"self.h\"", 0},
};

static int open_include(
        const char *name, bool local, const char *parent, UNUSED void *context, struct vkd3d_shader_code *out)
{
    for (size_t i = 0; i < ARRAY_SIZE(files); ++i)
    {
        if (strcmp(name, files[i].name) != 0)
            continue;
        CHECK_EQ(local, i != 1);
        if (i < 2)
            CHECK(parent == (i ? files[0].text : NULL));
        *out = (struct vkd3d_shader_code){files[i].text, strlen(files[i].text)};
        ++files[i].open_count;
        return VKD3D_OK;
    }
    return VKD3D_ERROR;
}

static void close_include(const struct vkd3d_shader_code *code, UNUSED void *context)
{
    for (size_t i = 0; i < ARRAY_SIZE(files); ++i)
    {
        if (code->code == files[i].text && files[i].open_count)
        {
            --files[i].open_count;
            return;
        }
    }
    FAIL("closed a file that is not open");
}

/* Gives the text, or else the messages, until the next call. */
static const char *preprocess(const char *source, size_t size)
{
    static const struct vkd3d_shader_macro macros[] = {
            {"GIVEN", "first"}, {"GIVEN", "1 + 2"}, {"EMPTY", NULL}, {"bad(x)", "x"}};
    static char result[1024];
    struct vkd3d_shader_preprocess_info preprocess_info = {VKD3D_SHADER_STRUCTURE_TYPE_PREPROCESS_INFO, NULL, macros,
            ARRAY_SIZE(macros), open_include, close_include, NULL};
    struct vkd3d_shader_compile_info info = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .next = &preprocess_info,
            .source = {source, size},
            .source_type = VKD3D_SHADER_SOURCE_HLSL,
            .log_level = VKD3D_SHADER_LOG_WARNING,
            .source_name = "s",
    };
    struct vkd3d_shader_code text;
    char *messages;

    if (vkd3d_shader_preprocess(&info, &text, &messages) == VKD3D_OK)
    {
        snprintf(result, sizeof(result), "%.*s", (int)text.size, (const char *)text.code);
        vkd3d_shader_free_shader_code(&text);
    }
    else
    {
        snprintf(result, sizeof(result), "%s", messages);
    }
    vkd3d_shader_free_messages(messages);
    for (size_t i = 0; i < ARRAY_SIZE(files); ++i)
        CHECK_EQ(files[i].open_count, 0, "for %s", files[i].name);
    return result;
}

static const char *preprocess_string(const char *source)
{
    return preprocess(source, strlen(source));
}

/* The last line that the source gives. */
static void check_last_line(const char *source, const char *expected)
{
    char *text = strdup(preprocess_string(source)), *end = strrchr(text, '\n');

    if (end)
        *end = 0;
    end = strrchr(text, '\n');
    CHECK_STRING(end ? end + 1 : text, expected, "for %s", source);
    free(text);
}

TEST(an_assembly_version_stays_one_word)
{
    check_last_line("vs.1.1", "vs.1.1");
    check_last_line("ps.2.x mov r0.x", "ps.2.x mov r0 . x");
    check_last_line("#define POINT .5\n1 POINT", "1 .5");
}

TEST(macros_expand_as_in_c)
{
    check_last_line("#define A B + A\n#define B A * 2\nA", "A * 2 + A");
    check_last_line("#define f(x) [x]\nf(f(1)) f + f()", "[ [ 1 ] ] f + [ ]");
    check_last_line("#define f(x) x g\n#define g(x) f(x)\nf(1)(2)(3)", "1 2 g ( 3 )");
    check_last_line("#define f(x) x\n#define open f(\nopen 1)", "1");
    check_last_line("#define f (x) x\nf(1)", "( x ) x ( 1 )");
    check_last_line("#define f() 1\n#undef f\nf()", "f ( )");
    check_last_line("#define s(x) #x\ns(  a  +b \"c\\n\" /**/ d )", "\"a +b \\\"c\\\\n\\\" d\"");
    check_last_line("#define s(x) #x\n#define t(x) s(x)\ns(GIVEN) t(GIVEN)", "\"GIVEN\" \"1 + 2\"");
    check_last_line("#define j(a, b, c) x a ## b ## c\nj(Texture, 2, D) j(,, c) j(<, <, =)", "x Texture2D x c x <<=");
    check_last_line("GIVEN EMPTY bad(1) \"GIVEN\"", "1 + 2 bad ( 1 ) \"GIVEN\"");
    check_last_line("#define L __LINE__\n\n#line 70\nL", "70");
}

TEST(macros_depart_from_c_as_in_fxc)
{
    check_last_line("#define N 3\n#define t(n) t ## n\nt(N)", "t3");
    check_last_line("#define same(x) x\nsame(float ## 4 y) a ## b", "float4 y a ## b");
    check_last_line("#define second(a, b) b\nsecond({1, 2}, x[3, 4])", "x [ 3 , 4 ]");
    check_last_line("#define f(a, b) 1\nf(1) x", "f x");
    check_last_line("#define a::b 1\n#define b 2\na::b c::b", "1 c::b");
}

TEST(conditions_are_unsigned_and_of_32_bits)
{
    static const char *const truths[] = {"-1 > 0", "-1 == 0xffffffff", "0x100000001 == 1", "GIVEN * 2 == 5",
            "defined GIVEN && !defined(OTHER) && !OTHER", "1 || 1 / 0", "(0 ? 1 / 0 : 7 % 4) == 3",
            "(1 << 4 | 3 ^ 1 & ~0) == 18", "010 == 8L && 'a' == 97"};
    char source[128];

    for (size_t i = 0; i < ARRAY_SIZE(truths); ++i)
    {
        snprintf(source, sizeof(source), "#if !(%s)\nno\n#elif %s\nyes\n#else\nno\n#endif", truths[i], truths[i]);
        check_last_line(source, "yes");
    }
}

TEST(skipped_text_need_not_be_hlsl)
{
    check_last_line(
            "#if 0\ndon't \"/*\"\n#bad\n#if 1 / 0\n#else\n#error\n#endif\n/*\n#endif\n*/ x\n#else\nyes\n#endif", "yes");
    check_last_line("#ifndef GIVEN\n// \\\n#else\n#elif 1\nyes\n#endif", "yes");
}

TEST(the_text_leads_back_to_its_source)
{
    CHECK_STRING(preprocess_string("s1\n#include \"a.h\"\n\n#pragma pack_matrix(row_major)\ns5"),
            "#line 1 \"s\"\ns1\n#line 1 \"a.h\"\na1\n#line 1 \"dir\\\\b.h\"\nb \"dir\\\\b.h\" 1\n#line 3 \"a.h\"\na3\n"
            "#line 4 \"s\"\n#pragma pack_matrix(row_major)\ns5\n");
}

TEST(pragma_once_knows_a_file_under_another_name)
{
    CHECK_STRING(preprocess_string("#define NAME \"../once.h\"\n#include \"once.h\"\n#include NAME"),
            "#line 2 \"once.h\"\nonce\n");
}

TEST(pragmas_are_kept_for_the_compiler)
{
    static const char *const kept[] = {"#pragma pack_matrix(row_major)",
            "#pragma warning(disable : 3206; error : 3078)", "#pragma message(\"a\")"};

    for (size_t i = 0; i < ARRAY_SIZE(kept); ++i)
        check_last_line(kept[i], kept[i]);
    /* FXC has no such operator. */
    check_last_line("_Pragma(\"once\")", "_Pragma ( \"once\" )");
    check_last_line("#pragma once\nlast", "last");
}

TEST(a_warning_directive_does_not_stop_the_text)
{
    check_last_line("#warning a\nlast", "last");
    CHECK_STRING(preprocess_string("#warning a\n#error b"), "s:1:1: warning: #warning a\ns:2:1: error: #error b\n");
}

TEST(includes_are_closed_after_a_failure)
{
    CHECK_STRING(preprocess_string("#include \"self.h\""),
            "self.h:1:1: error: includes nest deeper than the limit of 256\n");
    CHECK_STRING(preprocess_string("\n #include \"lost.h\""), "s:2:2: error: cannot open include file 'lost.h'\n");
}

TEST(text_that_is_lost_gets_a_warning)
{
    CHECK_STRING(preprocess("#error a\0b", 10),
            "s: warning: the text ends at the NUL in byte 8; the rest is ignored\n"
            "s:1:1: error: #error a\n");
    CHECK_CONTAINS(preprocess_string("#error a\rb"), "s: warning: a carriage return alone ends no line");
}

TEST(the_way_a_file_is_saved_changes_nothing)
{
#define BYTES(text) text, sizeof(text) - 1
    static const struct
    {
        const char *text;
        size_t size;
    } forms[] = {
            {BYTES("#define A \\\n1\nA\n")},
            {BYTES("#define A \\\r\n1\r\nA\r\n")},
            {BYTES("#define A \\\n1\nA")},
            {BYTES("#define A \\\n1\nA\n\0\0")},
            {BYTES("#define A \\\n1 /* \xa9 */\nA // \xe9\xff\n\x1a")},
            {BYTES("\xef\xbb\xbf#define A \\\n1\nA\n")},
            {BYTES("\xff\xfe\n\0/\0/\0\x2d\x4e\n\0"
                   "1\0")},
            {BYTES("\xfe\xff\0\n\0\n\0"
                   "1")},
    };

    for (size_t i = 0; i < ARRAY_SIZE(forms); ++i)
        CHECK_STRING(preprocess(forms[i].text, forms[i].size), "#line 3 \"s\"\n1\n", "for form %zu", i);
    CHECK_STRING(preprocess(BYTES("\xff\xfe"
                                  "a\0\0\xdc")),
            "s: error: the file is marked as UTF-16, but cannot be converted at byte 4\n");
}

TEST(the_profile_and_the_options_choose_the_dialect)
{
    static const char source[] = "__HLSL_VERSION __HLSL_ENABLE_16_BIT __SHADER_TARGET_STAGE";
    static const struct
    {
        const char *profile;
        unsigned int version, has_16_bit_types;
        int result;
        const char *expected;
    } cases[] = {
            {"ps_5_1", 2021, 0, VKD3D_OK, source},
            {"cs_6_0", 0, 0, VKD3D_OK, "2021 __HLSL_ENABLE_16_BIT 5"},
            {"as_6_5", 2018, 1, VKD3D_OK, "2018 1 14"},
            {"ps_6_1", 0, 1, VKD3D_ERROR_INVALID_ARGUMENT, "16-bit types need shader model 6.2"},
            {"ps_6_0", 2020, 0, VKD3D_ERROR_INVALID_ARGUMENT, "there is no HLSL 2020"},
    };

    for (size_t i = 0; i < ARRAY_SIZE(cases); ++i)
    {
        const struct vkd3d_shader_compile_option options[] = {
                {VKD3D_SHADER_COMPILE_OPTION_EXT_HLSL_VERSION, cases[i].version},
                {VKD3D_SHADER_COMPILE_OPTION_EXT_16_BIT_TYPES, cases[i].has_16_bit_types},
        };
        const struct vkd3d_shader_hlsl_source_info hlsl = {
                .type = VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO, .profile = cases[i].profile};
        const struct vkd3d_shader_compile_info info = {
                .type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
                .next = &hlsl,
                .source = {source, strlen(source)},
                .source_type = VKD3D_SHADER_SOURCE_HLSL,
                .options = options,
                .option_count = ARRAY_SIZE(options),
                .log_level = VKD3D_SHADER_LOG_ERROR,
        };
        struct vkd3d_shader_code text = {0};
        char *messages, result[256];

        CHECK_EQ(vkd3d_shader_preprocess(&info, &text, &messages), cases[i].result, "for %s", cases[i].profile);
        snprintf(result, sizeof(result), "%s%.*s", messages ? messages : "", (int)text.size,
                text.code ? (const char *)text.code : "");
        CHECK_CONTAINS(result, cases[i].expected);
        vkd3d_shader_free_shader_code(&text);
        vkd3d_shader_free_messages(messages);
    }
}
