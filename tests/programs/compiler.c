/* vkd3d-compiler, from the command line. */

#include "programs/shell.h"
#include "vkd3d-common/base.h"

#include <stdio.h>
#include <vkd3d_shader.h>

#define COMPILE "vkd3d-compiler -p ps_5_0 "

static void start(void)
{
    shell_enter_new_folder();
    shell_write_text("a.hlsl", "float4 tint;\nfloat4 main(float4 c : COLOR) : SV_Target { return c * tint; }\n");
}

TEST(hlsl_becomes_bytecode_and_bytecode_becomes_spirv)
{
    start();
    CHECK_STRING(shell_succeeds(COMPILE "a.hlsl -o a.dxbc && head -c 4 a.dxbc"), "DXBC");
    CHECK_STRING(shell_succeeds("vkd3d-compiler a.dxbc -o a.spv && spirv-val --target-env vulkan1.0 a.spv"), "");
    CHECK_CONTAINS(shell_succeeds("vkd3d-compiler -b d3d-asm a.dxbc"), "ps_5_0\n");
    CHECK_STRING(shell_succeeds(COMPILE "-b spirv-binary a.hlsl -o b.spv && spirv-val b.spv"), "");
}

TEST(bytecode_becomes_dxil_of_the_chosen_model)
{
    start();
    shell_succeeds(COMPILE "a.hlsl | vkd3d-compiler -b dxbc-dxil --shader-model=6.2 --validator-version=1.5 -o a.dxil");
    CHECK_STRING(shell_succeeds("vkd3d-dxbc -o - -x t:DXIL a.dxil | od -An -tx1 -N1"), " 62\n");
    CHECK_STRING(shell_succeeds("vkd3d-dxbc -o - -x t:PSV0 a.dxil | od -An -tx1 -N1"), " 24\n");
}

TEST(model_6_takes_a_language_version_and_16_bit_types)
{
    start();
    shell_write_text("b.hlsl", "int16_t2 main(bool2 b : B) : SV_Target { return b && b.yx; }\n");
    CHECK_CONTAINS(shell_succeeds("vkd3d-compiler -p ps_6_2 --hlsl-version=2018 --enable-16bit-types b.hlsl"
                                  " | vkd3d-compiler -b d3d-asm"),
            "storeOutput.i16");
}

TEST(pipes_give_what_files_give)
{
    start();
    shell_succeeds(COMPILE "a.hlsl -o a.dxbc && vkd3d-compiler --strip-debug a.dxbc --output=a.spv");
    shell_succeeds("cat a.hlsl | " COMPILE "| vkd3d-compiler --strip-debug -o - - | cmp - a.spv");
    shell_succeeds("cp a.hlsl ./-a && " COMPILE "-- -a | cmp - a.dxbc");
}

TEST(the_entry_point_can_be_named)
{
    start();
    shell_write_text("two.hlsl",
            "float4 first(float4 c : COLOR) : SV_Target { return sqrt(c); }\n"
            "float4 second(float4 c : COLOR) : SV_Target { return frac(c); }\n");
    CHECK_CONTAINS(shell_succeeds(COMPILE "-b d3d-asm -e first two.hlsl"), "sqrt ");
    CHECK_CONTAINS(shell_succeeds(COMPILE "-b d3d-asm --entry=second two.hlsl"), "frc ");
    CHECK_CONTAINS(shell_fails(COMPILE "two.hlsl -o two.dxbc"), "main");
}

TEST(macros_reach_the_preprocessor)
{
    start();
    shell_write_text("m.hlsl", "ONE,SUM,EMPTY,LATER\n");
    CHECK_STRING(shell_succeeds("vkd3d-compiler -E -D ONE -DSUM=a=b --define=EMPTY= -DLATER=1 -DLATER=2 m.hlsl"
                                " | grep -v '^#line' | tr -d ' \\n'"),
            "1,a=b,,2");
}

TEST(includes_are_found_beside_their_parent_and_then_in_the_folders)
{
    start();
    shell_succeeds("mkdir -p source/common 'first folder' second");
    shell_write_text("source/main.hlsl", "#include \"common\\a.h\"\n#include <c.h>\n#include \"d.h\"\n");
    shell_write_text("source/common/a.h", "#include \"b.h\"\n");
    shell_write_text("source/common/b.h", "word_beside\n");
    shell_write_text("first folder/b.h", "word_wrong\n");
    shell_write_text("first folder/c.h", "word_first\n");
    shell_write_text("second/c.h", "word_wrong\n");
    shell_write_text("d.h", "word_working\n");
    CHECK_STRING(
            shell_succeeds("vkd3d-compiler -E -I 'first folder' -I second/ source/main.hlsl | grep -o 'word_[a-z]*'"),
            "word_beside\nword_first\nword_working\n");
    CHECK_CONTAINS(shell_fails("vkd3d-compiler -E source/main.hlsl"), "c.h");
}

TEST(hlsl_options_reach_the_compiler)
{
    start();
    /* Only the first row is read, which is one register or four. */
    shell_write_text("row.hlsl", "float4x4 m; float4 main() : SV_Target { return m[0]; }");
    CHECK(strstr(shell_succeeds(COMPILE "-b d3d-asm --matrix-storage-order=column row.hlsl"), "cb0[3]."));
    CHECK(!strstr(shell_succeeds(COMPILE "-b d3d-asm --matrix-storage-order=row row.hlsl"), "cb0[3]."));

    shell_write_text("old.hlsl", "float4 main() : COLOR { return 1; }");
    CHECK_CONTAINS(shell_fails(COMPILE "old.hlsl -o old.dxbc"), "COLOR");
    shell_succeeds(COMPILE "--semantic-compat-map old.hlsl -o old.dxbc");

    shell_write_text("write.hlsl", "float4 u; float4 main() : SV_Target { u = 1; return u; }");
    shell_succeeds(COMPILE "write.hlsl -o write.dxbc");
    CHECK_CONTAINS(shell_fails(COMPILE "--const-global-uniforms write.hlsl -o write.dxbc"), "write.hlsl:1:");

    shell_write_text("cut.hlsl", "float4 u; float2 main() : SV_Target { return u; }");
    CHECK_CONTAINS(shell_succeeds(COMPILE "cut.hlsl -o cut.dxbc"), "warning");
    CHECK_STRING(shell_succeeds(COMPILE "--no-truncation-warnings cut.hlsl -o cut.dxbc"), "");
}

TEST(spirv_options_reach_the_writer)
{
    static const struct
    {
        const char *option, *text;
        bool without, with; /* Whether the disassembly has the text. */
    } cases[] = {
            {"--strip-debug", "OpName", true, false},
            {"--buffer-uav=storage-buffer", "OpTypeRuntimeArray", false, true},
            {"--typed-uav=unknown", "StorageImageReadWithoutFormat", false, true},
            {"--extensions=demote", "OpDemoteToHelperInvocation", false, true},
            {"--environment=opengl-4.5 --fragment-coordinate-origin=lower-left", "OriginLowerLeft", false, true},
            {"--extensions=+float-controls --denormal-mode-f32=preserve", "DenormPreserve 32", false, true},
    };
    char command[256];

    start();
    shell_write_text("uav.hlsl",
            "RWByteAddressBuffer raw : register(u1); RWTexture2D<float> image : register(u2);\n"
            "float4 main(float4 p : SV_Position) : SV_Target\n"
            "{ if (raw.Load(0)) discard; return image[uint2(p.xy)] * p; }\n");
    shell_succeeds(COMPILE "uav.hlsl -o uav.dxbc && vkd3d-compiler uav.dxbc -o plain.spv");
    for (size_t i = 0; i < ARRAY_SIZE(cases); ++i)
    {
        CHECK_EQ(!!strstr(shell_succeeds("spirv-dis plain.spv"), cases[i].text), cases[i].without, "%s", cases[i].text);
        snprintf(command, sizeof(command), "vkd3d-compiler %s uav.dxbc -o out.spv && spirv-dis out.spv",
                cases[i].option);
        CHECK_EQ(!!strstr(shell_succeeds(command), cases[i].text), cases[i].with, "with %s", cases[i].option);
    }
}

TEST(formatting_flags_add_and_take_away)
{
    start();
    CHECK(!strchr(shell_succeeds(COMPILE "-b d3d-asm a.hlsl"), '\33'));
    CHECK(strchr(shell_succeeds(COMPILE "-b d3d-asm --formatting=colour a.hlsl"), '\33'));
    CHECK(!strchr(shell_succeeds(COMPILE "-b d3d-asm --formatting=+colour,-colour a.hlsl"), '\33'));
    CHECK_CONTAINS(shell_succeeds(COMPILE "-b d3d-asm --formatting=-indent,signatures a.hlsl"), "COLOR");
}

TEST(an_error_shows_its_file_and_line)
{
    start();
    shell_succeeds("mkdir lib");
    shell_write_text("lib/b.h", "\xef\xbb\xbf// First line.\r\n\tfloat f() { /* \xc3\xa9\33 */ return missing; }\r\n");
    shell_write_text("b.hlsl", "#include <b.h>\nfloat4 main() : SV_Target { return f(); }");
    CHECK_CONTAINS(shell_fails(COMPILE "-I lib b.hlsl -o b.dxbc"), "lib/b.h:2:31: error: ");
    CHECK_CONTAINS(shell_fails(COMPILE "-I lib b.hlsl -o b.dxbc"),
            "\n\tfloat f() { /* \xc3\xa9  */ return missing; }\n"
            "\t                            ^\n");

    /* Messages come in any order of lines, and the last line needs no newline. */
    shell_write_text("d.hlsl", "int a = b;\n\n#error");
    CHECK_CONTAINS(shell_fails(COMPILE "d.hlsl -o d.dxbc"),
            "\n#error\n^\nd.hlsl:1:9: error: 'b' is not declared as a variable\nint a = b;\n        ^\n");

    /* No line is better than the wrong one. */
    shell_write_text("c.hlsl", "// First line.\n#line 1\nerror");
    CHECK(!strchr(shell_fails(COMPILE "c.hlsl -o c.dxbc"), '^'));
}

TEST(a_limit_of_the_whole_shader_is_reported_at_its_entry_point)
{
    start();
    shell_write_text("b.hlsl",
            "RWBuffer<float4> b;\nvoid main() { float4 a[5000]; [unroll(5000)] for (int i = 0; i < 5000; ++i) a[i] = "
            "b[i];"
            "[unroll(5000)] for (i = 0; i < 5000; ++i) b[i] = a[4999 - i]; }");
    CHECK_CONTAINS(shell_fails("vkd3d-compiler -x hlsl -b dxbc-tpf -p ps_5_0 b.hlsl -o b.dxbc"),
            "b.hlsl:2:6: error: The shader needs more than 4096 temporary registers");
}

TEST(a_c_array_holds_the_same_bytes)
{
    start();
    shell_write_text("dump.c",
            "#include <stdio.h>\n#include \"a.h\"\nint main(void) { fwrite(code, sizeof(code), 1, stdout); }");
    shell_succeeds(COMPILE "a.hlsl -o a.dxbc && " COMPILE "a.hlsl --c-array=code -o a.h");
    shell_succeeds("cc dump.c -o dump && ./dump | cmp - a.dxbc");
    shell_succeeds("vkd3d-compiler a.dxbc -o a.spv && vkd3d-compiler a.dxbc --c-array=code -o a.h");
    shell_succeeds("grep -q 'uint32_t code' a.h && cc dump.c -o dump && ./dump | cmp - a.spv");
}

TEST(make_understands_the_dependency_file)
{
    start();
    shell_write_text("odd $name #1.h", "");
    shell_write_text("b.hlsl", "#include \"odd $name #1.h\"\n#include \"a.hlsl\"\n#include \"odd $name #1.h\"\n");
    shell_write_text("Makefile", "out: ; @echo rebuilt\ninclude out.d\n");
    shell_succeeds("touch -d 2020-01-01 * && " COMPILE "b.hlsl -o out --depfile=out.d && touch -d 2020-01-02 out");
    CHECK_CONTAINS(shell_succeeds("cat out.d"), "out: b.hlsl odd\\ $$name\\ \\#1.h a.hlsl\n");
    CHECK_STRING(shell_succeeds("MAKEFLAGS= MAKELEVEL= make -s"), "");
    CHECK_STRING(shell_succeeds("touch odd* && MAKEFLAGS= MAKELEVEL= make -s"), "rebuilt\n");
    CHECK_STRING(shell_succeeds("rm odd* && MAKEFLAGS= MAKELEVEL= make -s"), "rebuilt\n");
}

TEST(reflection_gives_bindings_and_layouts)
{
    const char *json;

    start();
    shell_write_text("r.hlsl",
            "struct light { float3 direction; float2 size; };\n"
            "cbuffer scene : register(b2) { float unused; light lights[2]; };\n"
            "RWTexture2D<float2> image : register(u3, space4);\n"
            "[numthreads(8, 4, 1)] void main(uint2 id : SV_DispatchThreadID) { image[id] = lights[1].size; }\n");
    shell_succeeds("vkd3d-compiler -p cs_5_1 r.hlsl -o r.dxbc --reflect=r.json");
    shell_succeeds("vkd3d-compiler r.dxbc -o /dev/null --reflect=- | cmp - r.json");
    json = shell_succeeds("tr -d ' \\n' <r.json | tr '\"' \"'\"");
    CHECK_CONTAINS(json, "{'format_version':1,'stage':'compute','model':'5.1','thread_group':[8,4,1],'inputs':[],");
    CHECK_CONTAINS(json, "{'name':'image','kind':'rw_typed','dimension':'2d','space':4,'register':3,'count':1}");
    CHECK_CONTAINS(json,
            "{'name':'scene','kind':'cbuffer','size':80,'variables':[{'name':'unused','offset':0,'size':4,'used':"
            "false,");
    CHECK_CONTAINS(json, "{'name':'lights','offset':16,'size':56,'used':true,'type':'light','class':'struct',");
    CHECK_CONTAINS(json,
            "{'name':'size','offset':16,'type':'float2','class':'vector','rows':1,'columns':2,'elements':0}]}]}]}");

    CHECK_CONTAINS(shell_succeeds(COMPILE "a.hlsl -o /dev/null --reflect=- | tr -d ' \\n\"'"),
            "inputs:[{semantic:COLOR,index:0,type:float,register:0,mask:15,stream:0}],outputs:[{semantic:SV_Target,");
}

TEST(reflection_refuses_a_structure_that_holds_itself)
{
    enum
    {
        BUFFER = 7 * 4,
        VARIABLE = BUFFER + 6 * 4,
        TYPE = VARIABLE + 6 * 4,
        MEMBER = TYPE + 4 * 4,
        NAME = MEMBER + 3 * 4,
    };
    /* clang-format off */
    static const uint32_t description[] = {
            1, BUFFER, 0, 0, 0xffff0400, 0, NAME,
            NAME, 1, VARIABLE, 16, 0, 0,
            NAME, 0, 16, 0, TYPE, 0,
            5 /* A structure. */, 0x10001, 0x10000 /* One member. */, MEMBER,
            NAME, TYPE, 0,
            'a',
    };
    /* clang-format on */
    static const uint32_t only_return[] = {0x40, 3, 0x0100003e}, no_elements[] = {0, 8};
    const struct vkd3d_shader_dxbc_section_desc sections[] = {
            {read_u32("RDEF"), {description, sizeof(description)}},
            {read_u32("ISGN"), {no_elements, sizeof(no_elements)}},
            {read_u32("OSGN"), {no_elements, sizeof(no_elements)}},
            {read_u32("SHDR"), {only_return, sizeof(only_return)}},
    };
    struct vkd3d_shader_code container;

    start();
    REQUIRE(vkd3d_shader_serialize_dxbc(ARRAY_SIZE(sections), sections, &container, NULL) == VKD3D_OK);
    shell_write_file("cycle.dxbc", container.code, container.size);
    vkd3d_shader_free_shader_code(&container);
    CHECK_CONTAINS(shell_fails("vkd3d-compiler cycle.dxbc -o a.spv --reflect=a.json"), "over 1024 levels");
    CHECK_STRING(shell_succeeds("ls"), "a.hlsl\ncycle.dxbc\n");
}

TEST(it_describes_itself)
{
    start();
    CHECK_CONTAINS(shell_succeeds("vkd3d-compiler --help"), "--matrix-storage-order=ORDER");
    CHECK_CONTAINS(shell_succeeds("vkd3d-compiler -V -E"), "using vkd3d-shader 2.0");
    CHECK_CONTAINS(shell_succeeds("vkd3d-compiler --print-source-types"), "  hlsl ");
    CHECK_CONTAINS(shell_succeeds("vkd3d-compiler -x hlsl --print-target-types"), "default target type is 'dxbc-tpf'");
}

TEST(a_mistake_is_named)
{
    static const char *const cases[][2] = {
            {"vkd3d-compiler a.hlsl", "needs a profile"},
            {"vkd3d-compiler missing.hlsl", "'missing.hlsl': No such file"},
            {"vkd3d-compiler .", "Is a directory"},
            {"vkd3d-compiler a.hlsl a.dxbc", "only one input"},
            {"vkd3d-compiler --fast", "--fast"},
            {"vkd3d-compiler -x glsl", "'glsl' is not a source type"},
            {"vkd3d-compiler -b elf", "'elf' is not a target type"},
            {"vkd3d-compiler -b fx a.dxbc", "'dxbc-tpf' cannot be turned into 'fx'"},
            {"vkd3d-compiler -E a.dxbc", "only HLSL"},
            {"vkd3d-compiler a.dxbc '--c-array=a[1];int b'", "C identifier"},
            {"vkd3d-compiler a.dxbc --depfile=a.d", "needs -o"},
            {"vkd3d-compiler a.dxbc --depfile=a.d -o 'a;b'", "cannot be written in a dependency file"},
            {COMPILE "a.hlsl -b d3d-asm --reflect=a.json", "dxbc-tpf"},
            {"vkd3d-compiler -D=1", "needs a name"},
            {"vkd3d-compiler --print-target-types", "needs a source type"},
            {"vkd3d-compiler --validator-version=17", "takes two digits"},
            {"vkd3d-compiler --buffer-uav=storage", "it takes buffer-texture, storage-buffer"},
            {"vkd3d-compiler --formatting=colour,,indent", "does not take ''"},
            {"vkd3d-compiler a.dxbc -o missing/a.spv", "cannot write 'missing/a.spv'"},
            {"vkd3d-compiler a.dxbc -o /dev/full", "No space"},
            {"vkd3d-compiler a.dxbc >/dev/full", "No space"},
            {"vkd3d-compiler --help >/dev/full", "standard output"},
            {"head -c 60 a.dxbc | vkd3d-compiler -o a.spv", "<stdin>"},
            {"echo 'float4 main() : SV_Target { return x; }' | " COMPILE "-o b.dxbc", "<stdin>:1:36"},
    };

    start();
    shell_succeeds(COMPILE "a.hlsl -o a.dxbc");
    for (size_t i = 0; i < ARRAY_SIZE(cases); ++i)
        CHECK_CONTAINS(shell_fails(cases[i][0]), cases[i][1]);
    CHECK_STRING(shell_succeeds("ls -A"), "a.dxbc\na.hlsl\n");
}

TEST(a_failure_leaves_the_old_output)
{
    start();
    shell_write_text("out", "old");
    shell_fails(COMPILE "-e missing a.hlsl -o out");
    /* The limit on a file's size stands in for a disk that fills up part of the way. */
    shell_succeeds("seq 20000 >long.hlsl");
    CHECK_CONTAINS(shell_fails("ulimit -f 1; vkd3d-compiler -E long.hlsl -o out"), "cannot write 'out'");
    shell_fails("ulimit -f 1; vkd3d-compiler -E long.hlsl -o new");
    shell_fails("ln -s new link; ulimit -f 1; vkd3d-compiler -E long.hlsl -o link");
    CHECK_CONTAINS(
            shell_fails("ulimit -f 1; VKD3D_SHADER_DUMP_PATH=. vkd3d-compiler -E long.hlsl -o out"), "too large");
    CHECK_STRING(shell_succeeds("ls -A; cat out"), "a.hlsl\nlink\nlong.hlsl\nout\nold");
}

TEST(output_keeps_links_pipes_and_permissions)
{
    start();
    CHECK_STRING(shell_succeeds("umask 027; " COMPILE "a.hlsl -o a.dxbc && stat -c %a a.dxbc"), "640\n");
    shell_succeeds("touch old && chmod 604 old && ln -s old link && " COMPILE "a.hlsl -o link");
    CHECK_STRING(shell_succeeds("test -L link && cmp old a.dxbc && stat -c %a old"), "604\n");
    shell_succeeds("ln -s new dangling && " COMPILE "a.hlsl -o dangling && test -L dangling && cmp new a.dxbc");
    shell_succeeds("mkdir far && ln -s end far/next && ln -s \"$PWD/far/next\" far/first");
    shell_succeeds(COMPILE "a.hlsl -o far/first && cmp far/end a.dxbc");
    CHECK_CONTAINS(shell_fails("ln -s loop loop && " COMPILE "a.hlsl -o loop"), "Too many levels");
    shell_succeeds(COMPILE "a.hlsl -o /dev/stdout | cmp - a.dxbc");
}
