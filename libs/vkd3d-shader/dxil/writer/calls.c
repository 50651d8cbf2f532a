/* Calls of DXIL's operations. Each function is declared from its row of operations.def when it is first called. */
#include "dxil/writer/module.h"

#define SIGNATURE_LIMIT 24

/* By type, its letter in a signature and its name as an overload. */
static const char letters[] = "?ibcwlhfdv";
static const char *const overload_names[] = {NULL, "i32", "i1", "i8", "i16", "i64", "f16", "f32", "f64"};

static dxil_type_ref repeated_type(
        struct dxil_builder *b, const char *name, dxil_type_ref member, unsigned int count, dxil_type_ref last)
{
    dxil_type_ref members[9];

    for (unsigned int i = 0; i < count; ++i)
        members[i] = member;
    members[count] = last;
    return dxil_struct_type(b, name, members, count + !!last);
}

static dxil_type_ref overloaded_type(struct dxil_builder *b, char letter, dxil_type_ref overload)
{
    unsigned int bits = dxil_type_at(b, overload)->size;
    unsigned int row_count = 128 / (b->has_native_16_bits ? bits : MAX(bits, 32));
    const char *name = overload_names[overload];

    if (letter == 'R')
        return repeated_type(b, arena_printf(b->arena, "dx.types.ResRet.%s", name), overload, 4, DXIL_I32);
    if (letter == 'V')
        return repeated_type(b, arena_printf(b->arena, "dx.types.four%s", name), overload, 4, 0);
    return repeated_type(b, arena_printf(b->arena, "dx.types.CBufRet.%s%s", name, row_count == 8 ? ".8" : ""), overload,
            row_count, 0);
}

dxil_type_ref dxil_type_of_letter(struct dxil_builder *b, char letter, dxil_type_ref overload)
{
    static const struct
    {
        const char *name;
        char letter;
        uint8_t member, count, last;
    } structures[] = {
            {"dx.types.ResBind", 'B', DXIL_I32, 3, DXIL_I8},
            {"dx.types.ResourceProperties", 'A', DXIL_I32, 2, 0},
            {"dx.types.Dimensions", 'D', DXIL_I32, 4, 0},
            {"dx.types.SamplePos", 'P', DXIL_F32, 2, 0},
            {"dx.types.twoi32", 'T', DXIL_I32, 2, 0},
            {"dx.types.fouri32", 'Q', DXIL_I32, 4, 0},
            {"dx.types.i32c", 'K', DXIL_I32, 1, DXIL_I1},
            {"dx.types.splitdouble", 'S', DXIL_I32, 2, 0},
    };
    const char *plain = strchr(letters, letter);

    if (plain)
        return plain - letters;
    if (letter == 'o')
        return overload;
    if (letter == 'H')
        return repeated_type(b, "dx.types.Handle", dxil_pointer_type(b, DXIL_I8, 0), 1, 0);
    for (size_t i = 0; i < ARRAY_SIZE(structures); ++i)
    {
        if (structures[i].letter == letter)
            return repeated_type(b, structures[i].name, structures[i].member, structures[i].count, structures[i].last);
    }
    return overloaded_type(b, letter, overload);
}

bool dxil_has_overload(enum dxil_operation operation, dxil_type_ref overload)
{
    return overload < DXIL_VOID && strchr(dxil_operation_info(operation)->overloads, letters[overload]);
}

static dxil_value_ref declare_operation(struct dxil_builder *b, enum dxil_operation operation, dxil_type_ref overload)
{
    static const uint8_t effects[] = {
            [DXIL_EFFECT_READS] = DXIL_READ_ONLY,
            [DXIL_EFFECT_PURE] = DXIL_READ_NONE,
            [DXIL_EFFECT_BARRIER] = DXIL_NO_DUPLICATE,
    };
    const struct dxil_operation_info *info = dxil_operation_info(operation);
    struct dxil_attributes attributes = {.flags = DXIL_NO_UNWIND | effects[info->effect]};
    struct text name = {.arena = b->arena};
    dxil_type_ref parts[SIGNATURE_LIMIT];
    size_t count;

    /* The number takes the colon's place. */
    for (count = 0; info->signature[count]; ++count)
        parts[count] = count == 1 ? DXIL_I32 : dxil_type_of_letter(b, info->signature[count], overload);
    text_add(&name, "dx.op.");
    text_add(&name, info->class_name);
    if (*info->overloads)
    {
        text_add(&name, ".");
        text_add(&name,
                overload < DXIL_VOID ? overload_names[overload]
                                     : dxil_type_at(b, dxil_type_at(b, overload)->parts[0])->name);
    }
    return dxil_declare_function(b, name.data, dxil_function_type(b, parts, count), &attributes);
}

dxil_value_ref dxil_operate(struct dxil_builder *b, enum dxil_operation operation, dxil_type_ref overload,
        const dxil_value_ref *arguments, size_t count)
{
    dxil_value_ref all[SIGNATURE_LIMIT], *known = &b->operation_functions[operation];

    if (!*known || b->operation_overloads[operation] != overload)
    {
        /* Code that goes back and forth between overloads finds them here. */
        const uint32_t key[] = {operation, overload};
        struct hash_entry *entry = hash_map_insert(&b->operation_refs, key, sizeof(key));

        if (!entry->number)
        {
            entry->key = arena_copy(b->arena, key, sizeof(key));
            entry->number = declare_operation(b, operation, overload);
        }
        *known = entry->number;
        b->operation_overloads[operation] = overload;
    }
    all[0] = dxil_i32(b, operation);
    for (size_t i = 0; i < count; ++i)
        all[i + 1] = arguments[i];
    return dxil_call(b, *known, all, count + 1);
}
