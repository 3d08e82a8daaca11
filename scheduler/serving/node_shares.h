/* How the streams of one pool share its nodes, as the pool changes. */
#pragma once

#include "scheduler/serving/serving.h"

/* A stream asks for a number of nodes, or else has a weight in sharing those that are left. The other is 0. */
typedef struct {
    wy_stream *stream;
    int64_t nodes;
    double weight;
} wy_node_claim;

typedef struct {
    wy_node_claim claims[WY_MOST_STREAMS];
    size_t count;
    int64_t nodes; /* the sums over the claims */
    double weight;
} wy_node_claims;

/* Sets the `nodes` of each stream over `length` ticks. When the pool has fewer than they ask for, each shrinks in
 * proportion. */
void wy_share_nodes(const wy_stairs *pool_nodes, wy_tick length, const wy_node_claims *all);
