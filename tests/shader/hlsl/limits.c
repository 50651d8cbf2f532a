/* The front end's limits: a source just inside one is accepted, and one past it is refused by name. Damaged sources
 * get errors and nothing worse. */
#include "shader/hlsl/front_end.h"
#include "support/test.h"

#include <stdio.h>

/* A source of the form: start, `count` times opening, middle, `count` times closing, end. In the repeated parts "@"
 * is the number of the repeat and "$" the next. */
struct pattern
{
    const char *start, *opening, *middle, *closing, *end;
    unsigned int accepted_count, refused_count;
    const char *message;
};

static const struct front_end_target model_5 = {.profile = "ps_5_0"}, model_6 = {"cs_6_6", 2021, true};

static void repeat(FILE *stream, const char *part, unsigned int count)
{
    for (unsigned int i = 0; i < count; ++i)
    {
        for (const char *c = part; *c; ++c)
        {
            if (*c == '@' || *c == '$')
                fprintf(stream, "%u", i + (*c == '$'));
            else
                fputc(*c, stream);
        }
    }
}

static void check_pattern(
        const struct front_end_target *target, const struct pattern *pattern, unsigned int count, const char *message)
{
    struct front_end_result *result;
    char *source = NULL;
    size_t size;
    FILE *stream = open_memstream(&source, &size);

    REQUIRE(stream);
    fputs(pattern->start, stream);
    repeat(stream, pattern->opening, count);
    fputs(pattern->middle, stream);
    repeat(stream, pattern->closing, count);
    fputs(pattern->end, stream);
    fclose(stream);

    test_push_context("%u times %s", count, pattern->opening);
    result = front_end_check_for(source, target);
    CHECK_EQ(result->result, message ? VKD3D_ERROR_INVALID_SHADER : VKD3D_OK, "%.200s", result->messages);
    if (message)
        CHECK_CONTAINS(result->messages, message);
    test_pop_context();
    front_end_free(result);
    free(source);
}

TEST(each_limit_is_reached_and_named)
{
    static const char nesting[] = "error: the source nests deeper than the limit of 1024";
    static const struct pattern patterns[] = {
            {"int u; static int x = ", "(", "u", ")", ";", 1000, 50000, nesting},
            {"int u; static int x = ", "- ", "u", "", ";", 1000, 50000, nesting},
            {"int u; static int x = ", "u + ", "u", "", ";", 1000, 50000, nesting},
            {"int u; static int x = ", "u ? 1 : ", "u", "", ";", 1000, 50000, nesting},
            {"int u; static int x = ", "abs(", "u", ")", ";", 1000, 50000, nesting},
            {"int u; static int x = u", ".x", "", "", ";", 1000, 50000, nesting},
            {"static int x = ", "{", "1", "}", ";", 1000, 50000, nesting},
            {"void f() ", "{", "", "}", "", 1000, 50000, nesting},
            {"void f(int a) {", "if (a == @) a = 0; else ", ";", "", "}", 1000, 5000, nesting},
            {"", "namespace n {", "", "}", "", 1000, 5000, nesting},
            {"static int x", "[1]", "", "", ";", 64, 65, "the type nests deeper than the limit of 64"},
            {"struct s0 {int a;};", "struct s$ : s@ {};", "", "", "", 63, 64,
                    "the type nests deeper than the limit of 64"},
            {"struct s0 {};", "struct s$ {s@ a, b;};", "", "", "", 20, 21, "more components than the limit of 1048576"},
            {"", "void f(int a[$]);", "", "", "", 1024, 1025, "more overloads than the limit of 1024"},
            {"#if ", "(", "1", ")", "\n#endif", 250, 50000, "the condition nests deeper than the limit of 256"},
            {"#define f(x) x\nint ", "f(", "x", ")", ";", 256, 257, "macro calls nest deeper than the limit of 256"},
            {"#define f(x) x x\n", "f(", ";", ")", "", 12, 64, "macros expand past the limit of 2097152 tokens"},
            {"#define f(x) x##x\nint ", "f(", "x", ")", ";", 12, 64, "macros expand past the limit of 16 MiB"},
    };

    for (size_t i = 0; i < ARRAY_SIZE(patterns); ++i)
    {
        check_pattern(&model_5, &patterns[i], patterns[i].accepted_count, NULL);
        check_pattern(&model_5, &patterns[i], patterns[i].refused_count, patterns[i].message);
    }
}

TEST(each_limit_of_templates_is_reached_and_named)
{
    static const char depth[] = "templates nest deeper than the limit of 256",
                      nesting[] = "the source nests deeper than the limit of 1024";
    static const struct pattern patterns[] = {
            {"template<int N> struct s {static const int n = s<N - 1>::n;}; template<> struct s<0> {static const int n "
             "= 1;}; s<0",
                    " + 1", "", "", "> x;", 255, 256, depth},
            {"template<int N> int f() {return f<N - 1>();} template<> int f<0>() {return 1;} static int x = f<0",
                    " + 1", "", "", ">();", 255, 256, depth},
            {"template<int N, int M> struct s {static const int n = s<N - 1, 2 * M>::n + s<N - 1, 2 * M + 1>::n;}; "
             "template<int M> struct s<0, M> {static const int n = 1;}; s<0",
                    " + 1", "", "", ", 0> x;", 8, 30, "more instances than the limit of 65536"},
            {"template<int N> struct s {static const int n = ", "- ", "s<N - 1>::n", "",
                    ";}; template<> struct s<0> {static const int n = 1;}; s<100> x;", 4, 900, nesting},
            {"template<int N> struct s {", ";", "", "",
                    "static const int n = s<N - 1>::n;}; template<> struct s<0> {static const int n = 1;}; s<200> x;",
                    20000, 22000, "pass the limit of 4194304 tokens"},
            {"template<typename T> struct s {}; typedef ", "s<", "int", " >", " x;", 200, 20000, "error: "},
            {"template<", "int p@, ", "int last> struct s;", "", "", 63, 64, "more parameters than the limit of 64"},
            {"", "namespace n@ {} using namespace n@;", "", "", "", 64, 65,
                    "more namespaces are used here than the limit of 64"},
    };

    for (size_t i = 0; i < ARRAY_SIZE(patterns); ++i)
    {
        check_pattern(&model_6, &patterns[i], patterns[i].accepted_count, NULL);
        check_pattern(&model_6, &patterns[i], patterns[i].refused_count, patterns[i].message);
    }
}

TEST(a_template_that_never_ends_is_refused)
{
    static const char *const sources[] = {
            "template<typename T> struct s {s<s<T> > inner;}; s<int> x;",
            "template<typename T> struct s : s<T> {}; s<int> x;",
            "template<class A, class B> struct p {}; template<class T> void f(T x) {f((p<T, T>)0);} void g() {f(1);}",
            "template<typename T = int> struct s; template<typename T = s<> > struct s {}; s<> x;",
            "template<typename T> using a = a<T>; template<typename T> void f(a<T> x); void g() {f(1);} a<int> x;",
            "template<int N> static const int v = v<N + 1>; static int x = v<0>;",
            "template<int N> vector<int, sizeof(f<N + 1>())> f(); static int x = f<0>();",
    };

    for (size_t i = 0; i < ARRAY_SIZE(sources); ++i)
    {
        struct front_end_result *result = front_end_check_for(sources[i], &model_6);

        CHECK_EQ(result->result, VKD3D_ERROR_INVALID_SHADER, "for %s", sources[i]);
        CHECK_CONTAINS(result->messages, "error: ");
        front_end_free(result);
    }
}

static void check_damaged(const char *sound, const struct front_end_target *target)
{
    struct front_end_result *result = front_end_check_for(sound, target);
    size_t size = strlen(sound) + 1;
    struct test_random random = {4};
    char *damaged = malloc(size);

    REQUIRE(damaged);
    CHECK_STRING(result->messages, "");
    front_end_free(result);

    for (unsigned int i = 0; i < 1500; ++i)
    {
        size_t length = 1 + test_random_below(&random, 8), at = test_random_below(&random, size - length);

        memcpy(damaged, sound, size);
        if (i % 2)
            memset(damaged + at, ' ', length);
        else
            memcpy(damaged + at, sound + test_random_below(&random, size - length), length);
        result = front_end_check_for(damaged, target);
        CHECK_EQ(result->result, strstr(result->messages, "error: ") ? VKD3D_ERROR_INVALID_SHADER : VKD3D_OK, "for %s",
                damaged);
        front_end_free(result);
    }
    free(damaged);
}

TEST(a_damaged_source_of_hlsl_2021_is_refused_with_a_message_or_accepted)
{
    static const char sound[] =
            "#define CALL(f, ...) f(__VA_ARGS__)\n"
            "namespace n {enum class e : uint16_t {a, b = 3}; template<typename T, int N = 2> struct box;\n"
            "template<typename T, int N> struct box {vector<T, N> v; using part = T; static const T most; T get();\n"
            "template<typename U> U as() {return (U)v[0];} box operator+(box o) {o.v += v; return o;}};\n"
            "template<typename T> struct box<T, 1> {T v; T operator[](uint i) {return v;}};\n"
            "template<typename T, int N> T box<T, N>::get() {return v.x + most;}\n"
            "template<typename T, int N> const T box<T, N>::most = 9; template<typename T> using one = box<T, 1>;}\n"
            "using namespace n; struct bits {uint a : 3; int : 0; e b : 2;}; struct data {half2 h; uint64_t w;};\n"
            "template<typename T> T first(one<T> b) {return b[0];} template<> int first<int>(one<int> b) {return 1;}\n"
            "float f(out vertices data o[3], in payload bits p, float) {box<float> x = {1, 2}; bits y = {1, 0, e::b};\n"
            "RWByteAddressBuffer r = ResourceDescriptorHeap[y.a++]; ConstantBuffer<data> c = "
            "ResourceDescriptorHeap[1];\n"
            "switch (r.Load<data>(0).w) {case 1ull: r.Store(0, c.h); default: if (int k = sizeof(bits)) break;}\n"
            "typename box<int>::part z = CALL(select, p.a && y.a, first((one<int>)0), static_cast<int>(2.5h));\n"
            "return (x + x).get() + x.template as<int>() + WaveActiveSum(z);}";

    check_damaged(sound, &model_6);
}

TEST(a_damaged_source_is_refused_with_a_message_or_accepted)
{
    static const char sound[] =
            "#define SQUARE(x) ((x) * (x))\n#if defined SQUARE && 1\n"
            "interface light {float3 shade(float3 n);};\n"
            "namespace scene {class sun : light {float3 way; static const int n = 2; float3 shade(float3 n) {return "
            "dot(n, way);}};}\n"
            "#endif\ntypedef row_major float4x4 pair[2]; Texture2D<float4> t[2] : register(t1); SamplerState s {Filter "
            "= A;};\n"
            "cbuffer b : register(b0) {pair m : packoffset(c1); scene::sun l : packoffset(c9);}; "
            "RWStructuredBuffer<uint> u;\n"
            "float3 lit(light x, inout float3 n, float k = SQUARE(1.5f)) {return x.shade(n) * k;}\n"
            "[earlydepthstencil] float4 f(InputPatch<float4, 3> p : P) : SV_Target {float a[] = {1, p[0].xy}, w; "
            "float3 n = 0;\n"
            "[unroll(2)] for (int i = 0; i < a.Length; ++i) switch (i) {case 1 << 1: discard; break; default: w += "
            "a[i]; break;}\n"
            "t[1].GetDimensions(w, w); InterlockedAdd(u[0], 1); do w--; while (w > 0 ? true : false);\n"
            "return mul(m[0], t[0].Sample(s, (float2)w)) + t[1].mips[0][uint2(1, 2)] + vector<float, 4>(lit(l, n), "
            "m[1]._11);}";

    check_damaged(sound, &model_5);
}
