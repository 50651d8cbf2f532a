/* DXC's dialect: the values of its constants, what it accepts, and its errors. */
#include "shader/hlsl/front_end.h"
#include "support/test.h"

#include <stdio.h>

static const struct front_end_target model_5 = {"ps_5_1", 2021, false}, model_6 = {"ps_6_0", 2021, false},
                                     model_6_6 = {"ps_6_6", 2021, true}, hlsl_2018 = {"ps_6_0", 2018, false};

struct constant_case
{
    const char *expression;
    double value;
};

static void check_constants(const struct front_end_target *target, const char *declarations,
        const struct constant_case *cases, size_t count)
{
    for (size_t i = 0; i < count; ++i)
    {
        struct front_end_result *result;
        const struct hlsl_expr *value;
        char source[2048];

        snprintf(source, sizeof(source), "%s\nstatic const double x = %s;", declarations, cases[i].expression);
        test_push_context("%s", cases[i].expression);
        result = front_end_check_for(source, target);
        value = front_end_global(result, "x")->initialiser;
        REQUIRE(value->kind == HLSL_EXPR_CONSTANT);
        CHECK(value->values->real == cases[i].value, "got %.17g", value->values->real);
        front_end_free(result);
        test_pop_context();
    }
}

TEST(constants_have_dxc_s_values)
{
    static const struct constant_case cases[] = {
            {"3000000000", 3e9},
            {"2000000000 + 2000000000", 4e9},
            {"1 << 40", 0x1p40},
            {"0b101", 5},
            {"-1 < 0xffffffff", 1},
            {"(int)-1 < 0xffffffff", 0},
            {"0xffffffffffffffffull / 2 >> 60", 7},
            {"-1ll >> 60", -1},
            {"0x8000000000000000ull > 1", 1},
            {"(-0x7fffffffffffffffll - 1) / -1 < 0", 1},
            {"(uint64_t)1e30", 0x1p64},
            {"(int16_t)0x18000", -32768},
            {"(uint16_t)65535 + 1", 0},
            {"(half)2049", 2048},
            {"(half)2051", 2052},
            {"(float16_t)0.00000004", 0x1p-24},
            {"(half)65520 > 65504", 1},
            {"sizeof(1l) + sizeof(1ul) * 10 + sizeof(1ull) * 100 + sizeof(1.0h) * 1000", 2844},
            {"sizeof(min16float3) + sizeof(bool) * 10", 46},
            {"sizeof(padded)", 24},
            {"sizeof(padded[2])", 48},
            {"static_cast<int>(2.5) + int32_t2(3, 4).y", 6},
            {"sizeof(pick((half)1)) + sizeof(pick((min16float)1)) * 10 + sizeof(pick((int8_t4_packed)1)) * 100", 1284},
            {"false && uniform_value", 0},
            {"true ? 2 : uniform_value", 2},
    };

    check_constants(&model_6_6,
            "struct padded {half a; double b; uint16_t c;};\nint uniform_value;\n"
            "int pick(half x); int2 pick(min16float x); int3 pick(int8_t4_packed x); int4 pick(uint x);",
            cases, ARRAY_SIZE(cases));
}

TEST(the_preprocessor_is_c_s)
{
    static const char declarations[] = "#define ONE 1\n"
                                       "#define ONE0 7\n"
                                       "#define JOIN(a, b) a ## b\n"
                                       "#define JOIN_EXPANDED(a, b) JOIN(a, b)\n"
                                       "#define TWELVE 1 ## 2\n"
                                       "#define SUM(...) dot(int3(__VA_ARGS__), 1)\n"
                                       "#define CALL(f, first, ...) f(first, ## __VA_ARGS__)\n"
                                       "#define SPACE inner\n"
                                       "namespace inner {static const int n = 4;}\n"
                                       "#if -1 < 0 && 1 << 40 > 0xffffffff && true\n"
                                       "#define IS_SIGNED 1\n"
                                       "#endif";
    static const struct constant_case cases[] = {
            {"JOIN(ONE, 0)", 7},
            {"JOIN_EXPANDED(ONE, 0)", 10},
            {"JOIN\n(2, 3)", 23},
            {"TWELVE", 12},
            {"SUM(1, 2, 3)", 6},
            {"CALL(abs, -2) + CALL(max, 10, 20)", 22},
            {"SPACE::n", 4},
            {"IS_SIGNED", 1},
            {"__COUNTER__ + __COUNTER__ * 10", 10},
            {"__HLSL_VERSION + __hlsl_dx_compiler + __HLSL_ENABLE_16_BIT", 2023},
            {"__SHADER_TARGET_MAJOR * 10 + __SHADER_TARGET_MINOR", 66},
            {"__SHADER_TARGET_STAGE == __SHADER_STAGE_PIXEL && __SHADER_STAGE_MESH == 13", 1},
    };

    check_constants(&model_6_6, declarations, cases, ARRAY_SIZE(cases));
}

struct message_case
{
    const struct front_end_target *target;
    const char *source, *messages;
};

static void check_messages(const struct message_case *cases, size_t count)
{
    for (size_t i = 0; i < count; ++i)
    {
        struct front_end_result *result = front_end_check_for(cases[i].source, cases[i].target);

        CHECK_STRING(result->messages, cases[i].messages, "for %s", cases[i].source);
        CHECK_EQ(result->result, strstr(cases[i].messages, "error:") ? VKD3D_ERROR_INVALID_SHADER : VKD3D_OK);
        front_end_free(result);
    }
}

TEST(a_newer_feature_names_what_it_needs)
{
    static const struct message_case cases[] = {
            {&model_5, "uint64_t2 a;", "s:1:1: error: 'uint64_t2' needs shader model 6.0\n"},
            {&model_5, "static int a = 1ull;", "s:1:16: error: a number of 64 bits needs shader model 6.0\n"},
            {&model_5, "static int a = sizeof(4);", "s:1:16: error: 'sizeof' needs shader model 6.0\n"},
            {&model_5, "static int a = select(1, 2, 3);", "s:1:16: error: select() needs shader model 6.0\n"},
            {&model_5, "enum e {a, b};", "s:1:10: error: 'enum' needs shader model 6.0 and HLSL 2017\n"},
            {&model_5, "template<typename T> T f(T x);",
                    "s:1:9: error: 'template' needs shader model 6.0 and HLSL 2021\n"},
            {&model_5, "ByteAddressBuffer b; static float a = b.Load<float>(0);",
                    "s:1:41: error: Load<T>() needs shader model 6.0\n"},
            {&model_5, "Buffer b : register(ps_6_0, t0);",
                    "s:1:21: error: expected a profile or a register, not 'ps_6_0'\n"},
            {&hlsl_2018, "template<typename T> T f(T x);", "s:1:9: error: 'template' needs HLSL 2021\n"},
            {&hlsl_2018, "struct s {uint a : 3;};", "s:1:18: error: a bit field needs HLSL 2021\n"},
            {&hlsl_2018, "struct s {s operator+(s o);};", "s:1:21: error: 'operator' needs HLSL 2021\n"},
            {&model_6, "float16_t a;",
                    "s:1:1: error: 'float16_t' needs shader model 6.2 and the option for 16-bit types\n"},
            {&model_6, "static Buffer b = ResourceDescriptorHeap[0];",
                    "s:1:19: error: 'ResourceDescriptorHeap' needs shader model 6.6\n"},
    };

    check_messages(cases, ARRAY_SIZE(cases));
}

TEST(fxc_s_dialect_keeps_the_newer_words_as_names)
{
    static const struct message_case cases[] = {
            {&model_5,
                    "#ifdef __HLSL_VERSION\n#error\n#endif\n"
                    "typedef uint uint32_t; struct vertices {int using;}; static vertices payload;\n"
                    "int select(int a, int b, int c) {return a;} static int n = select(1, 2, 3);",
                    ""},
    };

    check_messages(cases, ARRAY_SIZE(cases));
}

TEST(declarations_are_c_plus_plus_s)
{
    static const struct message_case cases[] = {
            {&model_6, "struct Info {int a;}; ConstantBuffer<Info> Info; int f() {return Info.a;}", ""},
            {&model_6,
                    "struct later; int f(later l, float); struct later {int a;}; int f(later l, float) {return l.a;}",
                    ""},
            {&model_6, "struct Matrix {float4x4 matrix;}; Texture2D texture; SamplerState sampler; unsigned n;", ""},
            {&model_6,
                    "[[vk::binding(0, 1)]] Texture2D t[] : register(space1); [shader(\"pixel\")] void f() {return "
                    "f();}",
                    ""},
            {&model_6, "namespace {int a;} namespace b::c {int d;} int f() {return a + ::b::c::d;}", ""},
            {&model_6, "namespace n {struct s {int f();}; int s::f() {return 1;}}", ""},
            {&model_6, "Buffer b[3], c[5]; float f(Buffer a[]) {return a[1][0].x;} static float x = f(b) + f(c);", ""},
            {&model_6, "enum e {a = 1, b = 2}; static e both = a | ~b;", ""},
            {&model_6, "struct s {int f() {return g<2>();} template<int N> int g() {return N;}};", ""},
            {&model_6, "#define SAY(x) _Pragma(#x)\nSAY(message(\"hello\")) int a;", "s:2:1: note: hello\n"},
            {&model_6, "_Static_assert(sizeof(int) == 2, \"too wide\");",
                    "s:1:15: error: the static assertion fails: too wide\n"},
    };

    check_messages(cases, ARRAY_SIZE(cases));
}

TEST(mistakes_in_hlsl_2021)
{
    static const struct message_case cases[] = {
            {&model_6, "static bool2 a, b = a && a;",
                    "s:1:23: error: in HLSL 2021, '&&' takes scalars, not 'bool2' and 'bool2'; use and()\n"},
            {&model_6, "static bool2 a, b = a ? a : a;",
                    "s:1:23: error: in HLSL 2021, the condition of '?:' is a scalar, not 'bool2'; use select()\n"},
            {&model_6, "int f() {for (int i = 0; i < 2; ++i); return i;}",
                    "s:1:46: error: 'i' is not declared as a variable\n"},
            {&model_6, "enum class e {a}; static int x = e::a; static e y = 0;",
                    "s:1:34: error: expected 'int', to which 'e' cannot be converted\n"
                    "s:1:53: error: expected 'e', to which 'int' cannot be converted\n"},
            {&model_6, "struct s {uint a : 33; float b : 2;};",
                    "s:1:20: error: the width of a bit field of 'uint' must be from 1 to 32\n"
                    "s:1:30: error: a bit field must be an integer scalar, not 'float'\n"},
            {&model_6, "struct s {uint a : 3;}; void f(out uint x) {s v; f(v.a);}",
                    "s:1:52: error: expected something that can be written to, not a bit field, which only an "
                    "assignment can write to\n"},
            {&model_6, "struct s {void operator+=(int x) {}};",
                    "s:1:24: error: expected an operator that can be overloaded, which assignments, ++, -- and "
                    "conversions cannot, but found '+='\n"},
            {&model_6_6, "void f() {ResourceDescriptorHeap[0];}",
                    "s:1:11: error: a descriptor of a heap must be given a type, by a variable or a cast\n"},
            {&model_6_6, "static SamplerState s = ResourceDescriptorHeap[0];",
                    "s:1:25: error: expected 'SamplerState', to which 'ResourceDescriptorHeap[]' cannot be "
                    "converted\n"},
    };

    check_messages(cases, ARRAY_SIZE(cases));
}

TEST(a_mistake_in_a_template_names_its_instance)
{
    static const struct message_case cases[] = {
            {&model_6,
                    "template<typename T> T f(T x) {return x & 1;}\ntemplate<typename T> T g(T x) {return "
                    "f(x);}\nstatic float a = g(1.0f), b = g(1);",
                    "s:1:39: error: '&' takes integers, not 'float'\n"
                    "s:2:39: note: 'f<float>' is instantiated here\n"
                    "s:3:18: note: 'g<float>' is instantiated here\n"},
            {&model_6, "template<int N> struct s {int a[N];};\ns<0> x;",
                    "s:1:33: error: the size of an array must be from 1 to the limit of 1048576, not 0\n"
                    "s:2:1: note: 's<0>' is instantiated here\n"},
            {&model_6, "template<typename T> T f(T a, T b);\nstatic int x = f(1u, 1.0f);",
                    "s:2:16: error: no function matches f(uint, float)\n"
                    "s:1:24: note: this template does not fit: the arguments give one of its parameters two "
                    "meanings\n"},
            {&model_6, "template<typename T> struct s {};\ns<1> a; s<int, int> b; s c;",
                    "s:2:1: error: expected a type for the template parameter 'T'\n"
                    "s:2:16: error: the template has more arguments than its 1 parameter\n"
                    "s:2:24: error: expected the arguments of the template 's'\n"},
            {&model_6, "template<typename T> struct s {s<T> inner;};\ns<int> a;",
                    "s:1:37: error: a field cannot have the type 's<int>'\n"
                    "s:2:1: note: 's<int>' is instantiated here\n"},
    };

    check_messages(cases, ARRAY_SIZE(cases));
}

TEST(ray_tracing_is_an_error_only_where_it_is_needed)
{
    static const char source[] =
            "RaytracingAccelerationStructure scene : register(t0);\n"
            "typedef BuiltInTriangleIntersectionAttributes hit;\n"
            "RayDesc aim(hit h) {RayDesc ray; ray.TMin = 0; return ray;}\n"
            "bool trace() {RayQuery<RAY_FLAG_NONE> q; static uint f = RAY_FLAG_NONE; return q.Proceed();}\n"
            "bool plain() {return true;}\n"
            "static bool a = trace(), b = plain();";
    struct front_end_result *result = front_end_check_for(source, &model_6_6);
    const struct hlsl_function *trace = front_end_global(result, "a")->initialiser->function;

    CHECK(!trace->is_defined);
    CHECK_STRING(trace->fault, "uses 'RayQuery', but ray tracing and sampler feedback are not supported");
    CHECK(front_end_global(result, "b")->initialiser->function->is_defined);
    front_end_free(result);

    check_messages(
            &(struct message_case){&model_6_6, "struct s {RayDesc ray;};",
                    "s:1:11: error: this uses 'RayDesc', but ray tracing and sampler feedback are not supported\n"},
            1);
}
