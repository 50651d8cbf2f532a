/* Runs Xvfb and Weston. */

#include "dxgi/servers.h"
#include "dxgi/fixture.h"

#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <png.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define TEXT_OF(value) #value
#define NUMBER(macro) TEXT_OF(macro)

#define NOT_FOUND_STATUS 127
#define SOCKET_NAME "wayland-test"

static pid_t servers[2];
static unsigned int server_count;

/* It holds until the next call. */
static const char *runtime_path(const char *name)
{
    static char path[PATH_MAX];

    snprintf(path, sizeof(path), "%s/%s", getenv("XDG_RUNTIME_DIR"), name);
    return path;
}

/* The command runs in the runtime folder, and ends with this program even if that crashes. */
static pid_t start(const char *command, int output)
{
    pid_t child = fork();

    REQUIRE(child >= 0);
    if (child)
        return child;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(output, STDOUT_FILENO);
    execl("/bin/sh", "sh", "-c", "cd \"$XDG_RUNTIME_DIR\" && unset LD_LIBRARY_PATH && eval exec \"$0\"", command, NULL);
    _exit(NOT_FOUND_STATUS);
}

static void stop_servers(void)
{
    while (server_count)
    {
        kill(servers[--server_count], SIGTERM);
        waitpid(servers[server_count], NULL, 0);
    }
    unlink(runtime_path("weston.ini"));
}

static void note_server(pid_t server)
{
    if (!server_count)
        atexit(stop_servers);
    servers[server_count++] = server;
}

static _Noreturn void give_up(const char *name, int status)
{
    if (WIFEXITED(status) && WEXITSTATUS(status) == NOT_FOUND_STATUS)
        SKIP("%s is not installed", name);
    FAIL("%s ended with status %#x", name, status);
    test_stop();
}

const char *x_server(void)
{
    static char name[16];
    int ends[2], status;
    pid_t server;
    ssize_t size;

    if (*name)
        return name;

    /* It picks a free display, and writes the number when it is ready. */
    REQUIRE(!pipe2(ends, O_CLOEXEC));
    server = start("Xvfb -displayfd 1 -noreset -nolisten tcp -extension GLX -screen 0 " NUMBER(SCREEN_WIDTH) "x" NUMBER(
                           SCREEN_HEIGHT) "x24",
            ends[1]);
    close(ends[1]);
    for (size_t length = 1; (size = read(ends[0], &name[length], 1)) > 0 && name[length] != '\n';)
        REQUIRE(++length < sizeof(name) - 1);
    close(ends[0]);
    if (size <= 0)
    {
        waitpid(server, &status, 0);
        give_up("Xvfb", status);
    }

    note_server(server);
    name[0] = ':';
    name[strcspn(name, "\n")] = 0;
    return name;
}

const char *compositor(void)
{
    static bool running;
    FILE *settings;
    pid_t server;
    int status;

    if (running)
        return SOCKET_NAME;

    /* Nothing fades, and "debug" allows screenshots. */
    REQUIRE(settings = fopen(runtime_path("weston.ini"), "w"));
    fputs("[shell]\nstartup-animation=none\nclose-animation=none\npanel-position=none\n[input-method]\npath=\n",
            settings);
    fclose(settings);
    server = start("weston --config=$PWD/weston.ini --backend=headless-backend.so --use-pixman --debug "
                   "--log=/dev/null --socket=" SOCKET_NAME
                   " --width=" NUMBER(SCREEN_WIDTH) " --height=" NUMBER(SCREEN_HEIGHT),
            STDERR_FILENO);
    for (; access(runtime_path(SOCKET_NAME), F_OK); Sleep(10))
    {
        if (waitpid(server, &status, WNOHANG))
            give_up("weston", status);
    }

    note_server(server);
    running = true;
    return SOCKET_NAME;
}

uint32_t compositor_pixel(unsigned int x, unsigned int y)
{
    static uint8_t pixels[SCREEN_HEIGHT][SCREEN_WIDTH][3];
    png_image image = {.version = PNG_IMAGE_VERSION};
    glob_t found;

    waitpid(start("env -u XDG_PICTURES_DIR WAYLAND_DISPLAY=" SOCKET_NAME " weston-screenshooter", STDERR_FILENO), NULL,
            0);
    REQUIRE(!glob(runtime_path("*.png"), 0, NULL, &found));
    REQUIRE(png_image_begin_read_from_file(&image, found.gl_pathv[0]), "%s", image.message);
    unlink(found.gl_pathv[0]);
    globfree(&found);

    image.format = PNG_FORMAT_RGB;
    REQUIRE(image.width == SCREEN_WIDTH && image.height == SCREEN_HEIGHT);
    REQUIRE(png_image_finish_read(&image, NULL, pixels, 0, NULL), "%s", image.message);
    return pixels[y][x][0] << 16 | pixels[y][x][1] << 8 | pixels[y][x][2];
}
