/* The Win32 functions that ports get. */

#include "dxgi/fixture.h"

#include <pthread.h>

TEST(one_wait_takes_an_automatic_event)
{
    HANDLE event = CreateEvent(NULL, FALSE, TRUE, NULL);

    CHECK(SetEvent(event));
    CHECK_EQ(WaitForSingleObject(event, INFINITE), WAIT_OBJECT_0);
    CHECK_EQ(WaitForSingleObject(event, 0), WAIT_TIMEOUT);
    CHECK(CloseHandle(event));
}

TEST(a_manual_event_stays_set_until_it_is_reset)
{
    HANDLE event = CreateEventEx(NULL, NULL, CREATE_EVENT_MANUAL_RESET | CREATE_EVENT_INITIAL_SET, EVENT_ALL_ACCESS);
    LARGE_INTEGER start, end, frequency;

    CHECK_EQ(WaitForSingleObject(event, 0), WAIT_OBJECT_0);
    CHECK_EQ(WaitForSingleObjectEx(event, 0, TRUE), WAIT_OBJECT_0);
    CHECK(ResetEvent(event) && ResetEvent(event));

    QueryPerformanceFrequency(&frequency);
    QueryPerformanceCounter(&start);
    CHECK_EQ(WaitForSingleObject(event, 20), WAIT_TIMEOUT);
    QueryPerformanceCounter(&end);
    CHECK((end.QuadPart - start.QuadPart) * 1000 / frequency.QuadPart >= 19);
    CloseHandle(event);
}

static void *set_later(void *event)
{
    Sleep(5);
    SetEvent(event);
    return NULL;
}

TEST(a_wait_for_all_takes_all_or_none)
{
    const HANDLE events[] = {CreateEvent(NULL, FALSE, FALSE, NULL), CreateEvent(NULL, FALSE, TRUE, NULL)};
    pthread_t thread;

    CHECK_EQ(WaitForMultipleObjects(2, (HANDLE[]){events[1], events[1]}, TRUE, INFINITE), WAIT_FAILED);
    CHECK_EQ(WaitForMultipleObjects(2, events, TRUE, 1), WAIT_TIMEOUT);
    CHECK_EQ(WaitForMultipleObjects(2, events, FALSE, 0), WAIT_OBJECT_0 + 1);

    SetEvent(events[1]);
    REQUIRE(!pthread_create(&thread, NULL, set_later, events[0]));
    CHECK_EQ(WaitForMultipleObjects(2, events, TRUE, INFINITE), WAIT_OBJECT_0);
    pthread_join(thread, NULL);
    CHECK_EQ(WaitForMultipleObjects(2, events, FALSE, 0), WAIT_TIMEOUT);
    CloseHandle(events[0]);
    CloseHandle(events[1]);
}

TEST(a_bad_handle_fails_at_once)
{
    HANDLE event = CreateEvent(NULL, FALSE, FALSE, NULL);

    CloseHandle(event);
    CHECK_EQ(WaitForSingleObject(event, INFINITE), WAIT_FAILED);
    CHECK_EQ(WaitForSingleObject(NULL, INFINITE), WAIT_FAILED);
    CHECK(!CloseHandle(NULL));
    CHECK_EQ(GetLastError(), ERROR_INVALID_HANDLE);
    CHECK(!CreateEventA(NULL, FALSE, FALSE, "shared"));
    CHECK_EQ(GetLastError(), ERROR_NOT_SUPPORTED);
}

TEST(a_dll_s_name_stands_for_our_library)
{
    HMODULE module = LoadLibraryA("D3D12.DLL");

    REQUIRE(module);
    CHECK(GetModuleHandleA("d3d12.dll") == module);
    CHECK(GetProcAddress(module, "D3D12CreateDevice") == (FARPROC)D3D12CreateDevice);
    CHECK(!GetProcAddress(module, "D3D11CreateDevice"));
    CHECK(FreeLibrary(module));
    CHECK(!LoadLibraryA("d3d11.dll"));
    CHECK_EQ(GetLastError(), ERROR_MOD_NOT_FOUND);
}

DXGI_TEST(a_fence_leaves_alone_what_takes_a_closed_events_place)
{
    HANDLE closed = CreateEvent(NULL, FALSE, FALSE, NULL), successor;
    unsigned int descriptor_count = count_descriptors();
    ID3D12Fence *fence;

    REQUIRE(!ID3D12Device_CreateFence(dxgi.device, 0, 0, &IID_ID3D12Fence, (void **)&fence));
    keep(fence);
    CHECK_EQ(ID3D12Fence_SetEventOnCompletion(fence, 1, closed), S_OK);
    CloseHandle(closed);
    successor = CreateEvent(NULL, FALSE, FALSE, NULL);
    CHECK(successor == closed);

    CHECK_EQ(ID3D12Fence_Signal(fence, 1), S_OK);
    CHECK_EQ(WaitForSingleObject(successor, 0), WAIT_TIMEOUT);
    CHECK_EQ(count_descriptors(), descriptor_count);
    CloseHandle(successor);
}
