/* Analyses a function's control flow: its order, dominators and loops, and where each loop's lanes meet again. Nothing
 * here recurses, and each step takes a bounded number of tree searches for each edge. */

#include "dxil/reader/graph.h"

#define ON_PATH (GRAPH_NONE - 1)

struct loop_exit
{
    uint32_t source, target;
    uint32_t next; /* Of the same loop, plus one. */
};

struct analysis
{
    struct graph *graph;
    struct bitcode_module *module;
    struct arena *arena;

    /* For each node. */
    uint32_t *loop; /* The header of the innermost loop around it, or GRAPH_NONE. An entry is outside its loop. */
    uint32_t *collapsed; /* Leads to the header of the outermost loop found so far, or to itself. */
    uint32_t *first_exit; /* Of a header's loop, plus one: the exits that stay within the loop around it. */
    uint32_t *meeting; /* Of an entry: where its imaginary edge leads, or GRAPH_NONE. */
    VECTOR(struct loop_exit) exits;
};

static uint32_t *new_array(struct arena *arena, size_t count, uint8_t fill)
{
    return memset(arena_allocate(arena, count * sizeof(uint32_t)), fill, count * sizeof(uint32_t));
}

/* Two leaps of the same length and a step make the next leap, as in skew-binary numbers. */
static void add_leaf(struct graph_link *tree, uint32_t node, uint32_t parent)
{
    const struct graph_link *near = &tree[parent], *far = &tree[near->leap];
    bool joins = near->depth - far->depth == far->depth - tree[far->leap].depth;

    tree[node] = (struct graph_link){parent, near->depth + 1, joins ? far->leap : parent};
}

static uint32_t common_ancestor(const struct graph_link *tree, uint32_t a, uint32_t b)
{
    uint32_t deeper = tree[a].depth > tree[b].depth ? a : b, other = a ^ b ^ deeper;

    while (tree[deeper].depth > tree[other].depth)
        deeper = tree[tree[deeper].leap].depth >= tree[other].depth ? tree[deeper].leap : tree[deeper].parent;
    while (deeper != other)
    {
        bool leaps = tree[deeper].leap != tree[other].leap;

        deeper = leaps ? tree[deeper].leap : tree[deeper].parent;
        other = leaps ? tree[other].leap : tree[other].parent;
    }
    return other;
}

bool graph_dominates(const struct graph *graph, uint32_t first, uint32_t second)
{
    return common_ancestor(graph->dominators, first, second) == first;
}

static const struct bitcode_instruction *terminator(const struct bitcode_module *module, uint32_t block)
{
    return &module->instructions.items[module->block_ends.items[block] - 1];
}

/* Searches depth first. Lists the blocks in post-order, marks the targets of back edges, and returns how many nodes
 * that makes. */
static uint32_t search_blocks(struct analysis *a, uint32_t *post_order, uint32_t *count, bool *is_header)
{
    uint32_t block_count = a->module->block_ends.count, depth = 1, header_count = 0;
    uint32_t *path = new_array(a->arena, block_count, 0), *taken = new_array(a->arena, block_count, 0);
    uint32_t *state = a->graph->node_of_block;

    state[0] = ON_PATH;
    while (depth)
    {
        uint32_t block = path[depth - 1], target;
        const struct bitcode_instruction *last = terminator(a->module, block);

        if (taken[block] == last->number_count)
        {
            state[block] = 0;
            post_order[(*count)++] = block;
            --depth;
            continue;
        }

        /* From the last target, so that the order comes out as the source has it. */
        target = bitcode_numbers(a->module, last)[last->number_count - ++taken[block]];
        a->module->stream.block_number = block;
        if (!target)
            bitcode_invalid(&a->module->stream, "it branches to the function's first block");
        if (state[target] == GRAPH_NONE)
        {
            state[target] = ON_PATH;
            path[depth++] = target;
        }
        else if (state[target] == ON_PATH && !is_header[target])
        {
            is_header[target] = true;
            ++header_count;
        }
    }
    return *count + header_count;
}

static void make_nodes(struct analysis *a, const uint8_t *block_flags)
{
    uint32_t block_count = a->module->block_ends.count, count = 0;
    uint32_t *post_order = new_array(a->arena, block_count, 0);
    bool *is_header = ARENA_ARRAY(a->arena, bool, block_count);
    struct graph *graph = a->graph;

    graph->node_of_block = new_array(a->arena, block_count, 0xff);
    graph->nodes = ARENA_ARRAY(a->arena, struct graph_node, search_blocks(a, post_order, &count, is_header));
    while (count--)
    {
        uint32_t block = post_order[count];

        graph->has_loops |= is_header[block];
        if (is_header[block])
            graph->nodes[graph->node_count++] = (struct graph_node){.block = block, .is_entry = true};
        graph->node_of_block[block] = graph->node_count;
        graph->nodes[graph->node_count++] = (struct graph_node){.block = block, .flags = block_flags[block]};
    }
}

static bool is_header(const struct graph *graph, uint32_t node)
{
    return node && graph->nodes[node - 1].is_entry;
}

static void make_edges(struct analysis *a)
{
    uint32_t block_count = a->module->block_ends.count, count = 0;
    uint32_t *last_source = new_array(a->arena, block_count, 0xff);
    struct graph *graph = a->graph;
    size_t most = graph->node_count;

    for (uint32_t i = 0; i < block_count; ++i)
        most += terminator(a->module, i)->number_count;
    graph->edges = arena_allocate(a->arena, most * sizeof(*graph->edges));
    graph->first_source = new_array(a->arena, (size_t)block_count + 1, 0);

    for (uint32_t i = 0; i < graph->node_count; ++i)
    {
        struct graph_node *node = &graph->nodes[i];
        const struct bitcode_instruction *last = terminator(a->module, node->block);

        node->first_edge = count;
        if (node->is_entry)
            graph->edges[count++] = (struct graph_edge){.target = i + 1};
        for (uint32_t j = 0; !node->is_entry && j < last->number_count; ++j)
        {
            uint32_t block = bitcode_numbers(a->module, last)[j], target = graph->node_of_block[block];

            if (last_source[block] != i)
                graph->edges[count++] = (struct graph_edge){
                        target - (target > i && is_header(graph, target)), graph->first_source[block + 1]++};
            last_source[block] = i;
        }
        node->edge_count = count - node->first_edge;
    }
}

static void list_sources(struct analysis *a)
{
    uint32_t block_count = a->module->block_ends.count;
    struct graph *graph = a->graph;

    for (uint32_t i = 0; i < block_count; ++i)
        graph->first_source[i + 1] += graph->first_source[i];
    graph->sources = new_array(a->arena, (size_t)graph->first_source[block_count] + 1, 0);
    for (uint32_t i = 0; i < graph->node_count; ++i)
    {
        const struct graph_node *node = &graph->nodes[i];

        for (uint32_t j = 0; !node->is_entry && j < node->edge_count; ++j)
        {
            const struct graph_edge *edge = &graph->edges[node->first_edge + j];

            graph->sources[graph->first_source[graph->nodes[edge->target].block] + edge->rank] = node->block;
        }
    }
}

static void add_incoming(struct graph *graph, struct graph_link *tree, uint32_t source, uint32_t target)
{
    tree[target].parent =
            graph->nodes[target].incoming_count++ ? common_ancestor(tree, tree[target].parent, source) : source;
}

/* In a reducible graph the back edges change no dominator, so one pass in order finds them. */
static struct graph_link *find_dominators(struct analysis *a)
{
    struct graph *graph = a->graph;
    struct graph_link *tree = ARENA_ARRAY(a->arena, struct graph_link, graph->node_count);

    for (uint32_t i = 0; i < graph->node_count; ++i)
        graph->nodes[i].incoming_count = 0;
    for (uint32_t i = 0; i < graph->node_count; ++i)
    {
        const struct graph_node *node = &graph->nodes[i];

        if (i)
            add_leaf(tree, i, tree[i].parent);
        if (node->is_entry && a->meeting && a->meeting[i] != GRAPH_NONE)
            add_incoming(graph, tree, i, a->meeting[i]);
        for (uint32_t j = 0; j < node->edge_count; ++j)
        {
            uint32_t target = graph->edges[node->first_edge + j].target;

            if (target > i)
            {
                add_incoming(graph, tree, i, target);
            }
            else if (common_ancestor(tree, target, i) != target)
            {
                a->module->stream.block_number = node->block;
                bitcode_invalid(&a->module->stream,
                        "control flow is irreducible: the loop back to block %u can also be entered elsewhere",
                        graph->nodes[target].block);
            }
        }
    }
    return tree;
}

static uint32_t outermost(uint32_t *collapsed, uint32_t node)
{
    while (collapsed[node] != node)
        node = collapsed[node] = collapsed[collapsed[node]];
    return node;
}

/* What stands for an edge's source among the nodes of the loop being walked: itself, or the entry of the inner loop
 * that the edge leaves. */
static uint32_t note_edge(struct analysis *a, uint32_t source, uint32_t target, uint32_t header)
{
    uint32_t inner = outermost(a->collapsed, source);

    if (inner == header || !is_header(a->graph, inner))
        return inner;
    if (target != header)
    {
        VECTOR_PUSH(a->arena, &a->exits, {source, target, a->first_exit[inner]});
        a->first_exit[inner] = a->exits.count;
    }
    return inner - 1;
}

/* Walks back from the loop's back edges. Inner loops were walked before, and are stepped over. */
static void find_loop(struct analysis *a, uint32_t header, uint32_t *members)
{
    const struct graph *graph = a->graph;
    uint32_t count = 1;

    members[0] = a->loop[header] = header;
    for (uint32_t i = 0; i < count; ++i)
    {
        uint32_t node = members[i], block = graph->nodes[node].block;

        for (uint32_t j = graph->first_source[block]; j < graph->first_source[block + 1]; ++j)
        {
            uint32_t source = graph->node_of_block[graph->sources[j]];

            /* A header has the back edges, and its entry the others. */
            if ((source >= node) != (node == header))
                continue;
            source = note_edge(a, source, node, header);
            if (a->loop[source] == GRAPH_NONE)
            {
                a->loop[source] = header;
                members[count++] = source;
            }
        }
    }
    for (uint32_t i = 1; i < count; ++i)
    {
        a->collapsed[members[i]] = header;
        if (graph->nodes[members[i]].is_entry)
            a->collapsed[members[i] + 1] = header;
    }
}

static void find_loops(struct analysis *a)
{
    const struct graph *graph = a->graph;
    uint32_t *members = new_array(a->arena, graph->node_count, 0);

    a->loop = new_array(a->arena, graph->node_count, 0xff);
    a->first_exit = new_array(a->arena, graph->node_count, 0);
    a->collapsed = new_array(a->arena, graph->node_count, 0);
    for (uint32_t i = 0; i < graph->node_count; ++i)
        a->collapsed[i] = i;
    for (uint32_t i = graph->node_count; i--;)
    {
        if (is_header(graph, i))
            find_loop(a, i, members);
    }

    /* The exits of the outermost loops. */
    for (uint32_t i = 0; i < graph->node_count; ++i)
    {
        for (uint32_t j = 0; a->loop[i] != GRAPH_NONE && j < graph->nodes[i].edge_count; ++j)
        {
            uint32_t target = graph->edges[graph->nodes[i].first_edge + j].target;

            if (a->loop[target] == GRAPH_NONE)
                note_edge(a, i, target, GRAPH_NONE);
        }
    }
}

/* Of exits that never meet, one leads to what followed the loop in the source, and the others were returns. This
 * rates how likely an exit is to be the first kind: the loop's own condition is at its end, or else at its start. */
static unsigned int rate_exit(const struct graph *graph, uint32_t header, const struct loop_exit *exit)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only a loop with exits has them rated. */
    const struct graph_node *source = &graph->nodes[exit->source];
    unsigned int flags = graph->nodes[exit->target].flags;
    bool is_at_end = false;

    for (uint32_t i = 0; i < source->edge_count && i < 2; ++i)
        is_at_end |= graph->edges[source->first_edge + i].target == header;
    return !(flags & GRAPH_ONLY_RETURNS) << 3 | !!(flags & GRAPH_CONVERGES) << 2 | is_at_end << 1
            | (exit->source == header);
}

/* The nearest common post-dominator of the loop's likeliest exit, and of the others that meet it before `end`. */
static uint32_t find_meeting(const struct analysis *a, const struct graph_link *tree, uint32_t header, uint32_t end)
{
    uint32_t meeting = end, best_rating = 0;

    for (uint32_t i = a->first_exit[header]; i; i = a->exits.items[i - 1].next)
    {
        unsigned int rating = rate_exit(a->graph, header, &a->exits.items[i - 1]) + 1;

        if (rating > best_rating)
        {
            best_rating = rating;
            meeting = a->exits.items[i - 1].target;
        }
    }
    for (uint32_t i = a->first_exit[header]; i; i = a->exits.items[i - 1].next)
    {
        uint32_t common = common_ancestor(tree, meeting, a->exits.items[i - 1].target);

        if (common != end)
            meeting = common;
    }
    return meeting;
}

/* Within the node's own loop, or the function, whose `end` is the back edge or the return. Ways out of the loop, and
 * early returns, do not count. */
static uint32_t find_post_dominator(
        const struct analysis *a, const struct graph_link *tree, uint32_t index, uint32_t end)
{
    const struct graph_node *node = &a->graph->nodes[index];
    uint32_t common = GRAPH_NONE;

    for (uint32_t i = 0; i < node->edge_count; ++i)
    {
        uint32_t target = a->graph->edges[node->first_edge + i].target;

        if (a->loop[target] != a->loop[index] || (a->graph->nodes[target].flags & GRAPH_ONLY_RETURNS))
            continue;
        if (target <= index)
            return end;
        common = common == GRAPH_NONE ? target : common_ancestor(tree, common, target);
    }
    return common == GRAPH_NONE ? end : common;
}

static void find_meetings(struct analysis *a)
{
    struct graph *graph = a->graph;
    uint32_t end = graph->node_count;
    struct graph_link *tree = ARENA_ARRAY(a->arena, struct graph_link, (size_t)end + 1);

    tree[end] = (struct graph_link){.parent = end, .leap = end};
    a->meeting = new_array(a->arena, end, 0xff);
    for (uint32_t i = end; i--;)
    {
        struct graph_node *node = &graph->nodes[i];
        uint32_t parent;

        for (uint32_t j = 0; j < node->edge_count; ++j)
            node->flags |= graph->nodes[graph->edges[node->first_edge + j].target].flags & GRAPH_CONVERGES;
        parent = node->is_entry ? find_meeting(a, tree, i + 1, end) : find_post_dominator(a, tree, i, end);
        if (node->is_entry && parent != end)
            a->meeting[i] = parent;
        add_leaf(tree, i, parent != end && (graph->nodes[parent].flags & GRAPH_ONLY_RETURNS) ? end : parent);
    }
}

static void lay_out_tree(struct analysis *a, const struct graph_link *tree)
{
    struct graph_node *nodes = a->graph->nodes;
    uint32_t *taken = new_array(a->arena, a->graph->node_count, 0);

    for (uint32_t i = a->graph->node_count; i--;)
    {
        nodes[i].size += 1;
        nodes[i].last_join = GRAPH_NONE;
        if (i)
            nodes[tree[i].parent].size += nodes[i].size;
    }
    for (uint32_t i = 1; i < a->graph->node_count; ++i)
    {
        struct graph_node *parent = &nodes[tree[i].parent];

        nodes[i].place = parent->place + 1 + taken[tree[i].parent];
        taken[tree[i].parent] += nodes[i].size;
        if (nodes[i].incoming_count > 1)
        {
            nodes[i].previous_join = parent->last_join;
            parent->last_join = i;
        }
    }
}

void graph_build(struct graph *graph, struct bitcode_module *module, const uint8_t *block_flags)
{
    struct analysis a = {.graph = graph, .module = module, .arena = module->arena};

    *graph = (struct graph){0};
    make_nodes(&a, block_flags);
    make_edges(&a);
    list_sources(&a);
    graph->dominators = find_dominators(&a);
    if (!graph->has_loops)
    {
        lay_out_tree(&a, graph->dominators);
        return;
    }
    find_loops(&a);
    find_meetings(&a);
    lay_out_tree(&a, find_dominators(&a));
}
