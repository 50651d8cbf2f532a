/* The cache on disk, and the files that replace shaders. Each new device stands for a run of the program. Those before
 * it stay open, as other processes would. */

#include "pipeline/disk_cache.h"
#include "runtime/pipeline/spy.h"
#include "support/scratch.h"
#include "vkd3d-common/hash_map.h"
#include "vkd3d-common/log_listener.h"
#include "vkd3d-common/thread.h"
#include "vkd3d_shader.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/fsuid.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define SPIRV_MAGIC 0x07230203

static const char *folder;

static void ignore_log(UNUSED const char *format, UNUSED va_list arguments)
{
}

static void use_new_folder(const char *variable)
{
    /* For this program's own copy of the store. */
    log_set_callback(ignore_log);
    folder = scratch_folder();
    set_variable(variable, folder);
    /* Dumping turns the cache off. */
    set_variable("VKD3D_SHADER_DUMP_PATH", "");
}

/* Oldest first. */
static glob_t *list_files(void)
{
    static glob_t files;
    char pattern[256];

    globfree(&files);
    files = (glob_t){0};
    snprintf(pattern, sizeof(pattern), "%s/%s/*.pipelines", folder, program_invocation_short_name);
    glob(pattern, 0, NULL, &files);
    return &files;
}

static uint64_t folder_size(void)
{
    const glob_t *files = list_files();
    struct stat status;
    uint64_t size = 0;

    for (size_t i = 0; i < files->gl_pathc; ++i)
        size += stat(files->gl_pathv[i], &status) ? 0 : status.st_size;
    return size;
}

static struct bytes read_file(const char *path)
{
    struct bytes contents = {keep_memory(malloc(1 << 20)), 0};
    FILE *file = fopen(path, "rb");

    REQUIRE(file && contents.data);
    contents.size = fread(contents.data, 1, 1 << 20, file);
    fclose(file);
    return contents;
}

static void write_file(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "wb");

    REQUIRE(file);
    CHECK_EQ(fwrite(data, 1, size, file), size);
    fclose(file);
}

struct record_counts
{
    unsigned int shaders, others;
    size_t size; /* Of the header and the whole records. */
};

/* This walks the only file as docs/pipelines.md describes it. */
static struct record_counts count_records(void)
{
    static uint8_t bytes[1 << 20];
    struct record_counts counts = {.size = 24};
    size_t size;
    FILE *file;

    REQUIRE(list_files()->gl_pathc == 1 && (file = fopen(list_files()->gl_pathv[0], "rb")));
    size = fread(bytes, 1, sizeof(bytes), file);
    fclose(file);
    CHECK_BYTES(bytes, "V3PC\1\0\0\0", 8);
    while (counts.size + 32 <= size && counts.size + 32 + read_u32(&bytes[counts.size + 24]) <= size)
    {
        const uint8_t *record = &bytes[counts.size];

        CHECK_EQ(read_u32(record + 28), (uint32_t)digest_of(record, 28).low);
        ++*(read_u32(record + 32) == SPIRV_MAGIC ? &counts.shaders : &counts.others);
        counts.size += 32 + read_u32(record + 24);
    }
    return counts;
}

static D3D12_GRAPHICS_PIPELINE_STATE_DESC red_desc(unsigned int red)
{
    char source[96];

    snprintf(source, sizeof(source), "float4 main() : SV_Target { return float4(%u / 255.0, 0, 0, 1); }", red);
    return scene_desc(source, RGBA8);
}

static void make_pipelines(unsigned int first, unsigned int count)
{
    for (unsigned int red = first; red < first + count; ++red)
    {
        D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = red_desc(red);

        create_graphics_pipeline(&desc);
    }
}

static void draw_pipelines(unsigned int first, unsigned int count)
{
    for (unsigned int red = first; red < first + count; ++red)
    {
        struct target target = begin_target(RGBA8, 1, 1, NULL);
        D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = red_desc(red);

        draw_with(&desc, NULL, 3);
        CHECK_PIXELS(read_target(target), NULL, 0xff000000 | red, 0);
    }
}

/* Pipelines that differ in their pixel shaders, each drawn and checked. */
static void run_program(unsigned int first, unsigned int count)
{
    use_spy_device();
    draw_pipelines(first, count);
}

GPU_TEST(later_runs_load_what_any_earlier_one_compiled)
{
    use_new_folder("VKD3D_SHADER_CACHE_PATH");
    run_program(1, 2);
    CHECK_EQ(spy.compiles, 2);
    run_program(2, 2);
    CHECK_EQ(spy.compiles, 1);
    run_program(1, 3);
    CHECK_EQ(spy.compiles, 0);
    CHECK_EQ(spy.loads, 3);
    CHECK_EQ(list_files()->gl_pathc, 2);

    spy.driver_change = 1;
    run_program(1, 1);
    CHECK_EQ(spy.compiles, 1);
}

GPU_TEST(children_of_the_program_inherit_no_file_of_the_cache)
{
    unsigned int count = 0;
    glob_t links;

    use_new_folder("VKD3D_SHADER_CACHE_PATH");
    run_program(1, 1);
    run_program(1, 2);
    REQUIRE(!glob("/proc/self/fd/*", 0, NULL, &links));
    for (size_t i = 0; i < links.gl_pathc; ++i)
    {
        char path[256] = {0};

        if (readlink(links.gl_pathv[i], path, sizeof(path) - 1) < 0 || !strstr(path, folder))
            continue;
        CHECK_EQ(fcntl(strtol(strrchr(links.gl_pathv[i], '/') + 1, NULL, 10), F_GETFD), FD_CLOEXEC);
        ++count;
    }
    globfree(&links);
    CHECK_EQ(count, 3, "Each run writes a file, and the second reads the first's.");
}

GPU_TEST(stored_data_is_not_loaded_if_the_driver_has_the_pipeline_itself)
{
    use_new_folder("VKD3D_SHADER_CACHE_PATH");
    run_program(1, 1);
    spy.has_own_cache = true;
    run_program(1, 1);
    spy.has_own_cache = false;
    CHECK_EQ(spy.loads + spy.compiles, 0);
}

/* The first pipeline shows that the driver has a cache. The worker then makes the others again, for their data. */
GPU_TEST(pipelines_that_the_driver_remembers_are_stored_too)
{
    uint64_t deadline = monotonic_nanoseconds() + UINT64_C(60000000000);

    use_new_folder("VKD3D_SHADER_CACHE_PATH");
    spy.has_own_cache = true;
    run_program(1, 3);
    while (count_records().others < 3 && monotonic_nanoseconds() < deadline)
        usleep(1000);
    spy.has_own_cache = false;
    CHECK_EQ(spy.compiles, 5);

    run_program(1, 3);
    CHECK_EQ(spy.compiles, 0);
}

GPU_TEST(cache_is_in_the_users_folder_unless_it_is_off)
{
    D3D12_FEATURE_DATA_SHADER_CACHE support;
    char path[256];

    use_new_folder("XDG_CACHE_HOME");
    snprintf(path, sizeof(path), "%s/vkd3d/%s", folder, program_invocation_short_name);
    for (int is_on = 0; is_on < 2; ++is_on)
    {
        set_variable("VKD3D_SHADER_CACHE_PATH", is_on ? "" : "0");
        run_program(1, 1);
        EXPECT_SUCCESS(
                ID3D12Device_CheckFeatureSupport(gpu.device, D3D12_FEATURE_SHADER_CACHE, &support, sizeof(support)));
        CHECK_EQ(!!(support.SupportFlags & D3D12_SHADER_CACHE_SUPPORT_AUTOMATIC_DISK_CACHE), is_on);
        CHECK_EQ(!access(path, F_OK), is_on);
    }
}

GPU_TEST(pipelines_that_share_a_shader_store_it_once)
{
    struct record_counts counts;

    use_new_folder("VKD3D_SHADER_CACHE_PATH");
    run_program(1, 3);
    counts = count_records();
    CHECK_EQ(counts.shaders, 4);
    CHECK_EQ(counts.others, 3);
    CHECK_EQ(counts.size, folder_size());
}

GPU_TEST(damaged_cache_costs_only_time)
{
    struct bytes file;

    use_new_folder("VKD3D_SHADER_CACHE_PATH");
    run_program(1, 2);
    file = read_file(list_files()->gl_pathv[0]);
    ((uint8_t *)file.data)[100] ^= 1;
    write_file(list_files()->gl_pathv[0], file.data, file.size - 3);

    run_program(1, 2);
    CHECK_LOG("is damaged");
    CHECK_EQ(spy.compiles, 1);
    run_program(1, 2);
    CHECK_EQ(spy.compiles, 0);
    CHECK(!strstr(take_log(), "is damaged"));
}

GPU_TEST(unwritable_cache_costs_only_time)
{
    char path[64];

    /* Permissions don't stop root, but a file in the folder's place does. */
    use_new_folder("VKD3D_SHADER_CACHE_PATH");
    snprintf(path, sizeof(path), "%s/file", folder);
    write_file(path, "", 0);
    set_variable("VKD3D_SHADER_CACHE_PATH", path);
    run_program(1, 1);
    CHECK_LOG("can't be written");
}

static void refuse_to_hear(UNUSED struct log_listener *listener, UNUSED enum log_level level, const char *line)
{
    FAIL("the debug layer would blame the program's call for: %s", line);
}

GPU_TEST(trouble_with_the_cache_is_no_fault_of_a_call)
{
    struct log_listener listener = {refuse_to_hear};
    struct disk_cache *cache;
    char path[64];

    use_new_folder("VKD3D_SHADER_CACHE_PATH");
    snprintf(path, sizeof(path), "%s/%s", folder, program_invocation_short_name);
    write_file(path, "", 0);
    REQUIRE(cache = disk_cache_create((struct digest){0}));

    log_listen(&listener);
    disk_cache_write(cache, (struct digest){0}, "value", 5);
    CHECK(log_listen(NULL) == &listener);
    CHECK(!disk_cache_is_writable(cache));
    disk_cache_destroy(cache);
}

GPU_TEST(program_draws_the_same_on_a_full_disk)
{
    void (*old_handler)(int) = signal(SIGXFSZ, SIG_IGN);
    struct rlimit old;

    use_new_folder("VKD3D_SHADER_CACHE_PATH");
    run_program(1, 1);
    getrlimit(RLIMIT_FSIZE, &old);
    use_spy_device();
    /* Lavapipe keeps its memory in files, so the layout is made before the limit is set, and the draws come after. */
    make_pipelines(1, 1);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){64, old.rlim_max});
    make_pipelines(2, 1);
    setrlimit(RLIMIT_FSIZE, &old);
    signal(SIGXFSZ, old_handler);
    CHECK_LOG("can't be written");
    CHECK_EQ(spy.compiles, 1);

    draw_pipelines(1, 2);
    run_program(1, 2);
    CHECK_EQ(spy.compiles, 1);
}

GPU_TEST(shader_is_replaced_by_its_hash)
{
    D3D12_SHADER_BYTECODE blue = compile_shader("float4 main() : SV_Target { return float4(0, 0, 1, 1); }", "ps_5_0");
    const struct vkd3d_shader_compile_info info = {.type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .source = {blue.pShaderBytecode, blue.BytecodeLength},
            .source_type = VKD3D_SHADER_SOURCE_DXBC_TPF,
            .target_type = VKD3D_SHADER_TARGET_SPIRV_BINARY};
    struct
    {
        const char *suffix;
        struct vkd3d_shader_code contents;
        HRESULT hr;
    } cases[] = {{"dxbc", info.source, S_OK}, {"spv", {0}, S_OK}, {"spv", info.source, E_INVALIDARG}};

    REQUIRE(vkd3d_shader_compile(&info, &cases[1].contents, NULL) >= 0);
    use_new_folder("VKD3D_SHADER_OVERRIDE");
    use_spy_device();
    for (unsigned int i = 0; i < ARRAY_SIZE(cases); ++i)
    {
        struct target target = begin_target(RGBA8, 1, 1, NULL);
        D3D12_GRAPHICS_PIPELINE_STATE_DESC desc;
        char text[96];

        snprintf(text, sizeof(text), "float4 main() : SV_Target { return %u; }", i);
        desc = scene_desc(text, RGBA8);
        snprintf(text, sizeof(text), "%s/%016" PRIx64 ".%s", folder,
                hash_bytes(desc.PS.pShaderBytecode, desc.PS.BytecodeLength), cases[i].suffix);
        write_file(text, cases[i].contents.code, cases[i].contents.size);
        if (!CHECK_EQ(try_pipeline(&desc), cases[i].hr) || FAILED(cases[i].hr))
            continue;
        draw_with(&desc, NULL, 3);
        CHECK_PIXELS(read_target(target), NULL, 0xffff0000, 0);
    }
    CHECK_LOG("is not binary SPIR-V");
    vkd3d_shader_free_shader_code(&cases[1].contents);
}

/* The rest drive the store itself, which this program has a copy of. A value follows from its number. */

#define VALUE_SIZE 1000

static const struct digest identity = {1, 2};

char *platform_cache_path(const char *file_name);
char *platform_cache_path(const char *file_name)
{
    char *path;

    if (asprintf(&path, "%s/%s/%s", folder, program_invocation_short_name, file_name) < 0)
        return NULL;
    if (!*file_name)
        mkdir(path, 0700);
    return path;
}

static void store_values(struct disk_cache *cache, unsigned int first, unsigned int count)
{
    for (unsigned int i = first; i < first + count; ++i)
        disk_cache_write(cache, (struct digest){i, 0}, random_bytes(VALUE_SIZE, i), VALUE_SIZE);
}

/* How many are there, and each must be right. */
static unsigned int count_values(struct disk_cache *cache, unsigned int first, unsigned int count)
{
    unsigned int found = 0;

    for (unsigned int i = first; i < first + count; ++i)
    {
        struct bytes value = disk_cache_read(cache, (struct digest){i, 0});

        if (value.data)
            found += CHECK_EQ(value.size, VALUE_SIZE)
                    && CHECK_BYTES(value.data, random_bytes(VALUE_SIZE, i), VALUE_SIZE);
        free(value.data);
    }
    return found;
}

static void store_in_new_run(unsigned int first, unsigned int count)
{
    struct disk_cache *cache = disk_cache_create(identity);

    store_values(cache, first, count);
    disk_cache_destroy(cache);
}

static unsigned int count_in_new_run(unsigned int first, unsigned int count)
{
    struct disk_cache *cache = disk_cache_create(identity);
    unsigned int found = count_values(cache, first, count);

    disk_cache_destroy(cache);
    return found;
}

GPU_TEST(version_1_of_the_file_is_read)
{
    /* The header; then a key of 7, the two checks around a size of 4, and the value. */
    static const uint32_t words[] = {
            0x43503356, 1, 1, 0, 2, 0, 7, 0, 0, 0, 0xee05a35c, 0xe0bf2abe, 4, 0xf6960251, 0x64636261};
    struct disk_cache *cache;
    struct bytes value;

    use_new_folder("VKD3D_SHADER_CACHE_PATH");
    cache = disk_cache_create(identity);
    write_file(keep_memory(platform_cache_path("0.pipelines")), words, sizeof(words));
    value = disk_cache_read(cache, (struct digest){7, 0});
    disk_cache_destroy(cache);
    REQUIRE(keep_memory(value.data));
    CHECK_EQ(value.size, 4);
    CHECK_BYTES(value.data, "abcd", 4);
}

GPU_TEST(no_cut_or_changed_byte_gives_a_wrong_value)
{
    struct test_random random = {8};
    struct bytes file;
    const char *path;

    use_new_folder("VKD3D_SHADER_CACHE_PATH");
    store_in_new_run(0, 4);
    file = read_file(path = list_files()->gl_pathv[0]);
    for (unsigned int i = 0; i < 100; ++i)
    {
        size_t place = i < 60 ? i : test_random_below(&random, file.size);
        unsigned int whole_values = place < 24 ? 0 : (place - 24) / (32 + VALUE_SIZE), found;

        write_file(path, file.data, place);
        CHECK_EQ(count_in_new_run(0, 4), whole_values, "cut at %zu", place);

        ((uint8_t *)file.data)[place] ^= 0x80;
        write_file(path, file.data, file.size);
        ((uint8_t *)file.data)[place] ^= 0x80;
        found = count_in_new_run(0, 4);
        CHECK(found >= whole_values && found < 4, "changed at %zu", place);
    }
}

GPU_TEST(full_disk_keeps_what_was_written)
{
    struct rlimit old, small;
    void (*old_handler)(int) = signal(SIGXFSZ, SIG_IGN);

    use_new_folder("VKD3D_SHADER_CACHE_PATH");
    getrlimit(RLIMIT_FSIZE, &old);
    small = (struct rlimit){2 * VALUE_SIZE + VALUE_SIZE / 2, old.rlim_max};
    setrlimit(RLIMIT_FSIZE, &small);
    store_in_new_run(0, 8);
    setrlimit(RLIMIT_FSIZE, &old);
    signal(SIGXFSZ, old_handler);
    CHECK_EQ(count_in_new_run(0, 8), 2);
}

GPU_TEST(read_only_folder_is_read_and_left_as_it_is)
{
    const uid_t nobody = 65534;
    unsigned int found;
    char *path;

    use_new_folder("VKD3D_SHADER_CACHE_PATH");
    store_in_new_run(0, 4);
    path = keep_memory(platform_cache_path(""));
    REQUIRE(!chmod(folder, 0555) && !chmod(path, 0555) && !chmod(list_files()->gl_pathv[0], 0444));

    /* Permissions don't stop root. For anyone else this does nothing. */
    setfsuid(nobody);
    store_in_new_run(4, 4);
    found = count_in_new_run(0, 8);
    setfsuid(geteuid());

    REQUIRE(!chmod(folder, 0700) && !chmod(path, 0700));
    CHECK_EQ(found, 4);
    CHECK_EQ(list_files()->gl_pathc, 1);
}

GPU_TEST(killed_writer_leaves_all_that_it_had_stored)
{
    const unsigned int reported = 50, total = 2000;
    void *values = random_bytes(VALUE_SIZE, 0);
    int progress[2];
    pid_t child;
    char byte;

    use_new_folder("VKD3D_SHADER_CACHE_PATH");
    REQUIRE(!pipe(progress) && (child = fork()) >= 0);
    if (!child)
    {
        struct disk_cache *cache = disk_cache_create(identity);

        store_values(cache, 0, reported);
        if (write(progress[1], "", 1) == 1)
        {
            for (unsigned int i = 0; i < total; ++i)
                disk_cache_write(cache, (struct digest){i, 1}, values, VALUE_SIZE);
        }
        _exit(0);
    }
    close(progress[1]);
    CHECK_EQ(read(progress[0], &byte, 1), 1);
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    close(progress[0]);

    store_in_new_run(reported, 1);
    CHECK_EQ(count_in_new_run(0, reported + 1), reported + 1);
}

GPU_TEST(limit_drops_the_oldest_values_but_not_those_in_use)
{
    use_new_folder("VKD3D_SHADER_CACHE_PATH");
    set_variable("VKD3D_SHADER_CACHE_SIZE", "64K");
    store_in_new_run(0, 2);
    for (unsigned int run = 1; run <= 40; ++run)
    {
        CHECK_EQ(count_in_new_run(0, 1), 1);
        store_in_new_run(run * 10, 5);
        CHECK(folder_size() <= 64 << 10);
    }
    CHECK_EQ(count_in_new_run(1, 1), 0);
    CHECK_EQ(count_in_new_run(350, 55), 30);
}

GPU_TEST(files_of_many_short_runs_are_merged)
{
    use_new_folder("VKD3D_SHADER_CACHE_PATH");
    for (unsigned int run = 0; run < 50; ++run)
        store_in_new_run(run, 1);
    CHECK_EQ(list_files()->gl_pathc, 32);
    CHECK_EQ(count_in_new_run(0, 50), 50);
}

static void *store_side_by_side(void *next_run)
{
    store_in_new_run(100 * (*(atomic_uint *)next_run)++, 100);
    return NULL;
}

GPU_TEST(writers_at_the_same_time_lose_nothing)
{
    atomic_uint next_run = 0;

    use_new_folder("VKD3D_SHADER_CACHE_PATH");
    run_on_threads(store_side_by_side, &next_run);
    CHECK_EQ(count_in_new_run(0, 100 * THREAD_COUNT), 100 * THREAD_COUNT);
}
