/* The D3DCompile() family, D3DPreprocess() and D3DDisassemble(). */

#include "utils/compiling.h"
#include "support/scratch.h"

#include <vkd3d_utils_ext.h>

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <wchar.h>

static const char red_shader[] = "float4 main() : SV_Target { return float4(1, 0, 0, 1); }";

static void check_code_contains(ID3DBlob *code, const char *part)
{
    ID3DBlob *text = NULL;

    CHECK_EQ(D3DDisassemble(BLOB_ARGUMENTS(code), 0, NULL, &text), S_OK);
    CHECK_CONTAINS(blob_text(text), part);
    release_blob(text);
    release_blob(code);
}

static void check_failure(const char *source, ID3DInclude *include, UINT flags, const char *message)
{
    ID3DBlob *code, *errors;

    CHECK_EQ(D3DCompile(source, strlen(source), "bad.hlsl", NULL, include, "main", "ps_5_0", flags, 0, &code, &errors),
            E_FAIL);
    CHECK(!code);
    CHECK_CONTAINS(blob_text(errors), message);
    release_blob(errors);
}

TEST(a_profile_of_model_6_gives_dxil)
{
    check_code_contains(
            compile(red_shader, "ps_6_0", 0), "@dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float 1.0");
}

TEST(a_shader_compiles_and_disassembles)
{
    ID3DBlob *code = compile(red_shader, "ps_4_0", 0), *text = NULL;

    CHECK_EQ(D3DDisassemble(BLOB_ARGUMENTS(code), 0, "// first\n", &text), S_OK);
    CHECK_STRING(blob_text(text),
            "// first\n"
            "ps_4_0\n"
            "dcl_output o0.xyzw\n"
            "mov o0.xyzw, l(1.00000000e+00, 0, 0, 1.00000000e+00)\n"
            "ret\n");
    release_blob(text);

    CHECK(FAILED(D3DDisassemble(ID3D10Blob_GetBufferPointer(code), 40, 0, NULL, &text)));
    CHECK_EQ(D3DDisassemble(red_shader, 0, 0, NULL, &text), E_INVALIDARG);
    release_blob(code);
}

TEST(an_error_names_the_file_and_line)
{
    check_failure("float4 main() : SV_Target\n{\n    return missing;\n}", NULL, 0, "bad.hlsl:3:");
}

TEST(missing_arguments_are_refused)
{
    ID3DBlob *code, *errors;

    CHECK_EQ(D3DCompile(NULL, 0, NULL, NULL, NULL, "main", "ps_4_0", 0, 0, &code, &errors), E_INVALIDARG);
    CHECK_EQ(D3DCompile(red_shader, sizeof(red_shader), NULL, NULL, NULL, "main", NULL, 0, 0, &code, &errors),
            E_INVALIDARG);
    CHECK(!code && !errors);
    CHECK(FAILED(D3DCompile(red_shader, sizeof(red_shader), NULL, NULL, NULL, "main", "zz_9", 0, 0, &code, &errors)));
    CHECK_CONTAINS(blob_text(errors), "zz_9");
    release_blob(errors);
}

TEST(secondary_data_is_passed_over)
{
    ID3DBlob *plain = compile(red_shader, "ps_5_0", 0), *code, *errors;

    CHECK_EQ(D3DCompile2(red_shader, strlen(red_shader), NULL, NULL, NULL, "main", "ps_5_0",
                     D3DCOMPILE_WARNINGS_ARE_ERRORS, 0, D3DCOMPILE_SECDATA_PRESERVE_TEMPLATE_SLOTS,
                     BLOB_ARGUMENTS(plain), &code, &errors),
            S_OK);
    CHECK(!errors);
    REQUIRE(code);
    check_code_contains(code, "mov o0.xyzw, l(1.00000000e+00, 0, 0, 1.00000000e+00)\n");
    release_blob(plain);
}

TEST(warnings_can_be_errors)
{
    static const char truncating[] = "float4 v; float4 main() : SV_Target { float2 part = v; return part.xyxy; }";

    release_blob(compile(truncating, "ps_5_0", 0));
    check_failure(truncating, NULL, D3DCOMPILE_WARNINGS_ARE_ERRORS, "truncat");
}

TEST(flags_choose_the_matrix_order)
{
    static const char source[] = "float4x4 m; float4 main() : SV_Target { return m[1]; }";

    check_code_contains(compile(source, "ps_5_0", D3DCOMPILE_PACK_MATRIX_ROW_MAJOR), "mov o0.xyzw, cb0[1].xyzw\n");
    check_code_contains(compile(source, "ps_5_0", 0), "mov o0.w, cb0[3].y\n");
}

TEST(old_semantics_need_the_compatibility_flag)
{
    static const char source[] = "float4 main() : COLOR1 { return 0; }";

    check_code_contains(compile(source, "ps_5_0", D3DCOMPILE_ENABLE_BACKWARDS_COMPATIBILITY), "dcl_output o1.xyzw");
    check_failure(source, NULL, 0, "COLOR");
}

struct test_include
{
    ID3DInclude iface;
    unsigned int open_count, close_count;
};

static const char outer_header[] = "#include <inner.h>\n", inner_header[] = "#define VALUE (BASE + 2)\n";

static HRESULT STDMETHODCALLTYPE open_header(
        ID3DInclude *iface, D3D_INCLUDE_TYPE type, const char *name, const void *parent, const void **data, UINT *size)
{
    bool is_outer = !strcmp(name, "outer.h");

    if (!is_outer && strcmp(name, "inner.h") != 0)
        return E_FAIL;

    CHECK_EQ(type, is_outer ? D3D_INCLUDE_LOCAL : D3D_INCLUDE_SYSTEM);
    CHECK(parent == (is_outer ? NULL : outer_header));
    ++((struct test_include *)iface)->open_count;
    *data = is_outer ? outer_header : inner_header;
    *size = strlen(*data);
    return S_OK;
}

static HRESULT STDMETHODCALLTYPE close_header(ID3DInclude *iface, const void *data)
{
    CHECK(data == outer_header || data == inner_header);
    ++((struct test_include *)iface)->close_count;
    return S_OK;
}

static const ID3DIncludeVtbl include_vtbl = {open_header, close_header};

TEST(macros_and_includes_reach_the_preprocessor)
{
    static const char source[] = "#include \"outer.h\"\nuint main() : SV_Target { return VALUE; }\n";
    static const D3D_SHADER_MACRO macros[] = {{"EMPTY", NULL}, {"BASE", "40"}, {NULL, NULL}};
    struct test_include include = {.iface = {&include_vtbl}};
    ID3DBlob *code, *text = NULL;

    REQUIRE(D3DCompile(source, strlen(source), NULL, macros, &include.iface, "main", "ps_5_0", 0, 0, &code, NULL)
            == S_OK);
    check_code_contains(code, "l(42)");

    CHECK_EQ(D3DPreprocess(source, strlen(source), NULL, macros, &include.iface, &text, NULL), S_OK);
    CHECK_CONTAINS(blob_text(text), "40");
    release_blob(text);
    CHECK_EQ(D3DPreprocess(NULL, 0, NULL, NULL, NULL, &text, NULL), S_OK);
    release_blob(text);

    check_failure("#include \"outer.h\"\n#include \"absent.h\"\n", &include.iface, 0, "absent.h");
    CHECK_EQ(include.open_count, 6);
    CHECK_EQ(include.close_count, 6);
}

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");

    REQUIRE(file);
    fputs(text, file);
    REQUIRE(!fclose(file));
}

TEST(a_file_includes_its_neighbours_only_when_asked_to)
{
    const char *folder = scratch_folder();
    char source[64], header[64];
    ID3DBlob *code, *errors;
    WCHAR wide_source[64];

    snprintf(source, sizeof(source), "%s/caf\xc3\xa9.hlsl", folder);
    snprintf(header, sizeof(header), "%s/value.h", folder);
    swprintf(wide_source, sizeof(wide_source) / sizeof(*wide_source), L"%s/caf\u00e9.hlsl", folder);

    CHECK_EQ(D3DCompileFromFile(wide_source, NULL, NULL, "main", "ps_5_0", 0, 0, &code, &errors), (HRESULT)0x80070002);
    write_file(source, "#include \"value.h\"\nuint main() : SV_Target { return VALUE; }\n");
    write_file(header, "#define VALUE 7\n");

    CHECK_EQ(D3DCompileFromFile(wide_source, NULL, NULL, "main", "ps_5_0", 0, 0, &code, &errors), E_FAIL);
    CHECK_CONTAINS(blob_text(errors), "value.h");
    release_blob(errors);

    if (CHECK_EQ(D3DCompileFromFile(
                         wide_source, NULL, D3D_COMPILE_STANDARD_FILE_INCLUDE, "main", "ps_5_0", 0, 0, &code, NULL),
                S_OK))
        check_code_contains(code, "l(7)");
}
