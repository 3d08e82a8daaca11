/* The inference runs of the published archive, as the metadata.csv of each set lists them. */
#pragma once

#include "readers/table/bytes.h"

/* What a set does not state is NAN. */
typedef struct {
    int64_t number; /* of its row, from 0, as the archive numbers its results */
    int64_t start_us, end_us;
    bool has_failed;
    const char *kind; /* "code", "conversation", or "" */
    double rate_per_s, batch_size, output_tokens;
} wy_inference_run;

/* An array of wy_inference_run, which the caller frees. */
GArray *wy_inference_runs_read(const wy_input *input, GError **error);
