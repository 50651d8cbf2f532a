/* Which outputs depend on which inputs, and on the view ID: the tables of dx.viewIdState. The runtime follows them
 * from stage to stage, to find what must be kept for each view.
 *
 * The tables may say too much but never too little. So, to stay linear, the walk follows whole values and whole
 * registers, and takes all that a loop makes to depend on all that it uses. */
#include "dxil/writer/writer.h"

#define ROW_COUNT 32

/* A bit for each input register, and then for each patch constant that a domain shader reads. The view ID shares the
 * last of those. */
typedef uint64_t sources;
#define VIEW_ID ((sources)1 << 63)

struct frame
{
    sources control; /* What it depends on that the code here runs. */
    sources carried; /* By the jumps to this region. */
    uint32_t lowest_target; /* The depth of the outermost region that a jump from inside has named. */
};

struct walk
{
    const struct dxil_writer *w;
    const struct ir_code *code;
    sources *values, *variables;
    VECTOR(struct frame) frames;
    sources outputs[IR_STREAM_COUNT][ROW_COUNT][4], patch_constants[ROW_COUNT][4];
    sources control_points; /* All that a hull shader's first function writes. */
    sources used; /* By the outermost loop, so far. */
};

static sources sources_of_load(const struct walk *walk, const struct ir_instr *instr)
{
    enum signature_kind kind = dxil_signature_kind(instr->op);
    struct dxil_place place = walk->w->signatures[kind].places[instr->index];
    unsigned int row = place.element->first_row + place.row;

    if (place.element->first_row < 0)
        return 0;
    if (kind == SIGNATURE_OUTPUT)
        return walk->control_points;
    if (kind == SIGNATURE_INPUT)
        return (sources)1 << row;
    if (walk->w->kind == DXIL_DOMAIN)
        return (sources)1 << (ROW_COUNT + row);
    return walk->patch_constants[row][place.element->first_column];
}

static void note_store(struct walk *walk, const struct ir_instr *instr, sources set)
{
    enum signature_kind kind = dxil_signature_kind(instr->op);
    struct dxil_place place = walk->w->signatures[kind].places[instr->index];
    const struct dxil_written_element *element = place.element;
    sources(*rows)[4] = kind == SIGNATURE_OUTPUT ? walk->outputs[element->stream] : walk->patch_constants;

    for (unsigned int column = 0; column < element->column_count && element->first_row >= 0; ++column)
        rows[element->first_row + place.row][element->first_column + column] |= set;
    walk->control_points |= kind == SIGNATURE_OUTPUT ? set : 0;
}

static sources sources_of_operands(const struct walk *walk, const struct ir_instr *instr)
{
    const uint32_t *operands = ir_operands(walk->code, instr);
    unsigned int shift = ir_op_is(instr->op, IR_LANES) ? 2 : 0;
    sources set = 0;

    for (unsigned int i = 0; i < instr->count && ir_uses_values(instr); ++i)
        set |= walk->values[operands[i] >> shift];
    return set;
}

static void follow_control(struct walk *walk, const struct ir_instr *instr, sources set)
{
    struct frame *frame = &VECTOR_LAST(&walk->frames);

    if (ir_op_is(instr->op, IR_REGION))
    {
        VECTOR_PUSH(walk->w->arena, &walk->frames, {frame->control | set, 0, walk->frames.count});
    }
    else if (instr->op == IR_OP_END)
    {
        /* A jump past the region also decides whether the rest of the outer one runs. */
        if (frame->lowest_target < --walk->frames.count)
        {
            frame[-1].control |= frame->control;
            frame[-1].lowest_target = MIN(frame[-1].lowest_target, frame->lowest_target);
        }
        walk->values[instr->index] = frame->carried;
    }
    else if (instr->op == IR_OP_EXIT || instr->op == IR_OP_CONTINUE)
    {
        uint32_t target = ir_at(walk->code, instr->index)->depth + 1;

        walk->frames.items[target].carried |= set | frame->control;
        frame->lowest_target = MIN(frame->lowest_target, target);
    }
}

static void follow(struct walk *walk, ir_ref ref, sources in_loop)
{
    const struct ir_instr *instr = ir_at(walk->code, ref);
    sources set = sources_of_operands(walk, instr) | in_loop, control = VECTOR_LAST(&walk->frames).control;

    if (ir_op_is(instr->op, IR_REGION | IR_JUMP) || instr->op == IR_OP_END)
        follow_control(walk, instr, set);
    else if (instr->op == IR_OP_RESULT)
        set |= walk->values[instr->index];
    else if (instr->op == IR_OP_LOAD_BUILTIN && instr->index == IR_BUILTIN_VIEW_ID)
        set |= VIEW_ID;
    else if (ir_op_is(instr->op, IR_NAMES_VARIABLE))
        set |= walk->variables[instr->index] |= ir_op_is(instr->op, IR_EFFECT) ? set | control : 0;
    else if (ir_signature_of(walk->w->program, instr->op) && instr->type)
        set |= sources_of_load(walk, instr);
    else if (ir_signature_of(walk->w->program, instr->op))
        note_store(walk, instr, set | control);
    walk->values[ref] = set;
    walk->used |= set;
}

static void follow_code(struct walk *walk)
{
    for (ir_ref ref = 1; ref < walk->code->instrs.count; ++ref)
    {
        ir_ref end = ir_at(walk->code, ref)->index;

        if (ir_at(walk->code, ref)->op != IR_OP_LOOP)
        {
            follow(walk, ref, 0);
            continue;
        }
        walk->used = 0;
        for (unsigned int pass = 0; pass < 2; ++pass)
        {
            for (ir_ref inner = ref; inner <= end; ++inner)
                follow(walk, inner, pass ? walk->used : 0);
        }
        ref = end;
    }
}

/* `inputs` has a bit of `outputs` for each of its rows, from `first_bit`. */
static void add_table(struct dxil_writer *w, enum signature_kind input_kind, const sources *outputs,
        uint32_t output_count, bool with_view)
{
    const struct dxil_written_signature *inputs = &w->signatures[input_kind];
    unsigned int first_bit = input_kind == SIGNATURE_INPUT ? 0 : ROW_COUNT;
    struct dxil_dependencies table = {
            .input_count = inputs->scalar_counts[0],
            .output_count = output_count,
            .word_count = (output_count + 31) / 32,
    };
    uint32_t rows[ROW_COUNT * 2][4] = {0};

    for (uint32_t output = 0; output < output_count; ++output)
    {
        for (sources set = outputs[output]; set; set &= set - 1)
            rows[lowest_bit(set)][output / 32] |= 1u << output % 32;
    }
    if (with_view && w->flags & DXIL_FLAG_VIEW_ID)
        table.on_view = arena_copy(w->arena, rows[lowest_bit(VIEW_ID)], sizeof(rows[0]));

    table.on_inputs = ARENA_ARRAY(w->arena, uint32_t, align_up(table.input_count, 4) * table.word_count + 1);
    for (uint32_t i = 0; i < inputs->count; ++i)
    {
        const struct dxil_written_element *element = &inputs->elements[i];

        for (uint32_t j = 0; element->first_row >= 0 && j < element->rows.count * element->column_count; ++j)
        {
            unsigned int row = element->first_row + j / element->column_count;

            memcpy(table.on_inputs + (4 * row + element->first_column + j % element->column_count) * table.word_count,
                    rows[first_bit + row], table.word_count * sizeof(uint32_t));
        }
    }
    VECTOR_PUSH(w->arena, &w->dependencies, table);
}

void dxil_find_dependencies(struct dxil_writer *w)
{
    const uint32_t *output_counts = w->signatures[SIGNATURE_OUTPUT].scalar_counts;
    struct walk walk = {.w = w, .code = &w->program->code};

    if (w->kind == DXIL_COMPUTE || w->kind == DXIL_AMPLIFICATION)
        return;
    walk.values = ARENA_ARRAY(w->arena, sources, walk.code->instrs.count);
    walk.variables = ARENA_ARRAY(w->arena, sources, w->program->variables.count);
    VECTOR_PUSH(w->arena, &walk.frames, {0});
    follow_code(&walk);
    /* DXC takes a load to depend on every store, even a later one. */
    if (ir_code_has(walk.code, IR_OP_STORE_VARIABLE) || ir_code_has(walk.code, IR_OP_STORE_SHARED))
        follow_code(&walk);
    for (unsigned int i = 0; w->passes_control_points && i < ROW_COUNT * 4; ++i)
        walk.outputs[0][i / 4][i % 4] = (sources)1 << i / 4;

    for (unsigned int stream = 0; stream < (w->kind == DXIL_GEOMETRY ? IR_STREAM_COUNT : 1); ++stream)
        add_table(w, SIGNATURE_INPUT, (const sources *)walk.outputs[stream], output_counts[stream], true);
    if (w->kind == DXIL_HULL || w->kind == DXIL_MESH)
        add_table(w, SIGNATURE_INPUT, (const sources *)walk.patch_constants,
                w->signatures[SIGNATURE_PATCH_CONSTANT].scalar_counts[0], true);
    else if (w->kind == DXIL_DOMAIN)
        add_table(w, SIGNATURE_PATCH_CONSTANT, (const sources *)walk.outputs[0], output_counts[0], false);
}

dxil_node_ref dxil_dependencies_node(const struct dxil_writer *w, struct dxil_builder *b)
{
    VECTOR(dxil_value_ref) words = {0};

    if (!w->dependencies.count)
        return 0;
    VECTOR_PUSH(w->arena, &words, dxil_i32(b, w->dependencies.items[0].input_count));
    for (uint32_t i = 0; i < w->dependencies.count; ++i)
    {
        const struct dxil_dependencies *table = &w->dependencies.items[i];

        /* A table opens with the size that is new to it. */
        VECTOR_PUSH(
                w->arena, &words, dxil_i32(b, w->kind == DXIL_DOMAIN && i ? table->input_count : table->output_count));
        for (uint32_t word = 0; table->on_view && word < table->word_count; ++word)
            VECTOR_PUSH(w->arena, &words, dxil_i32(b, table->on_view[word]));
        for (uint32_t word = 0; word < table->input_count * table->word_count; ++word)
            VECTOR_PUSH(w->arena, &words, dxil_i32(b, table->on_inputs[word]));
    }
    return DXIL_NODE(b,
            dxil_value_node(b, dxil_aggregate(b, dxil_array_type(b, DXIL_I32, words.count), words.items, words.count)));
}
