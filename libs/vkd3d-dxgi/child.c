/* The helpers that DXGI's objects share. */

#include "vkd3d-dxgi/dxgi.h"

void *child_create(size_t size, const struct object_class *class, void *parent)
{
    struct child *child = object_create(size, class, NULL);

    if (child && (child->parent = parent))
        object_AddRef(child->parent);
    return child;
}

void child_destroy(struct object *object)
{
    struct child *child = (struct child *)object;

    if (child->parent)
        object_Release(child->parent);
}

HRESULT STDMETHODCALLTYPE child_GetParent(struct child *child, REFIID iid, void **parent)
{
    if (child->parent)
        return object_QueryInterface(child->parent, iid, parent);
    if (parent)
        *parent = NULL;
    return E_NOINTERFACE;
}

void copy_to_wide(WCHAR *wide, size_t length, const char *text)
{
    memset(wide, 0, length * sizeof(*wide));
    for (size_t i = 0; i + 1 < length && text[i]; ++i)
        wide[i] = (unsigned char)text[i];
}

HRESULT give_cookie(DWORD *cookie)
{
    static atomic_uint last;

    if (!cookie)
        return DXGI_ERROR_INVALID_CALL;
    *cookie = ++last;
    return S_OK;
}
