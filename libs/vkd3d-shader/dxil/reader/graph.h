/* A function's control flow graph, and the tree that says where each block goes among structured regions.
 *
 * Nodes are the blocks that can be reached, in reverse post-order, so that only a loop's back edges go to an earlier
 * node. Before each loop's header stands one more node, the loop's entry, which has no code: edges from outside go
 * there, and it has an imaginary edge to the block where the loop's lanes meet again. In this graph's dominator tree,
 * what lies under a header is the loop's body, and what lies only under the entry comes after the loop. */
#pragma once

#include "dxil/module.h"

#define GRAPH_NONE UINT32_MAX

/* What the reader knows of a block's code. */
enum graph_block_flag
{
    GRAPH_ONLY_RETURNS = 1 << 0, /* It does no more than write outputs and return, or cannot be reached. */
    GRAPH_CONVERGES = 1 << 1, /* It has an operation that can tell which lanes run together. */
};

/* A tree that grows by leaves, in which the nearest common ancestor is found in logarithmic time. */
struct graph_link
{
    uint32_t parent, depth;
    uint32_t leap; /* A farther ancestor. */
};

struct graph_edge
{
    uint32_t target; /* A node. */
    uint32_t rank; /* Among the edges that reach the target's block. */
};

struct graph_node
{
    uint32_t block;
    bool is_entry; /* Of the loop whose header is the next node. */
    uint8_t flags; /* Its block's. GRAPH_CONVERGES also comes from all that follows. */
    /* One edge for each different block that its last instruction names, in that order. An entry has one. */
    uint32_t first_edge, edge_count;
    uint32_t incoming_count; /* Of the edges that come from earlier nodes, with an entry's imaginary one. */

    /* The children that several edges reach, from the last to the first. Each follows a region that this node opens.
     * Any other child is placed where its one edge leaves. */
    uint32_t last_join, previous_join;
    uint32_t place, size; /* Its subtree's range, in a pre-order of the tree. */
};

struct graph
{
    struct graph_node *nodes;
    uint32_t node_count;
    struct graph_edge *edges;
    uint32_t *node_of_block; /* GRAPH_NONE if it cannot be reached. Of a header, it is not the entry. */
    /* For each block, the blocks that lead to it, by their edges' ranks. */
    uint32_t *first_source, *sources;
    bool has_loops;
    const struct graph_link *dominators; /* Without the imaginary edges. */
};

/* Takes the body that was decoded last, and a graph_block_flag for each of its blocks. */
void graph_build(struct graph *graph, struct bitcode_module *module, const uint8_t *block_flags);

/* Whether every path to the second node passes the first. */
bool graph_dominates(const struct graph *graph, uint32_t first, uint32_t second);

/* Whether the second node is placed where the first one's values can be seen. */
static inline bool graph_encloses(const struct graph *graph, uint32_t first, uint32_t second)
{
    return graph->nodes[second].place - graph->nodes[first].place < graph->nodes[first].size;
}

static inline uint32_t graph_source_count(const struct graph *graph, uint32_t block)
{
    return graph->first_source[block + 1] - graph->first_source[block];
}
