/* A sweep as Slurm jobs: an array of shards, and a job that makes the tables once they have ended. */
#pragma once

#include "sim/studies/sweep/sweep.h"

#define WY_SHARDS_SCRIPT "sweep.sbatch"
#define WY_MERGE_SCRIPT "merge.sbatch"

/* Slurm's array indices end there, unless a site has raised MaxArraySize. */
enum { WY_MOST_ARRAY_SHARDS = 1000 };

typedef struct {
    const char *program;         /* the absolute path of wattyear */
    const char *command;         /* "sweep" or "uncertainty" */
    const char *sweep_arguments; /* that give the sweep from the working directory, quoted for a shell */
    const char *merge_arguments; /* more for --merge, likewise */
    size_t shards;
    int threads;        /* the cores to ask for each shard; 0 leaves that to Slurm */
    GPtrArray *options; /* for sbatch, from wy_sbatch_options() */
} wy_slurm_spec;

/* Splits the values of --sbatch (NULL for none) into options, each of them one word. An option starts at a space, a
 * dash and a letter; all else is a part of its value. --quiet is dropped. The caller frees the list. */
GPtrArray *wy_sbatch_options(char *const *texts, GError **error);

/* Leaves both batch scripts in the sweep's folder. */
bool wy_slurm_write(const wy_sweep *sweep, const wy_slurm_spec *spec, GError **error);

/* Submits the shards that have runs to do, and the merge. Their ids go to `result`. */
bool wy_slurm_submit(const wy_sweep *sweep, const wy_slurm_spec *spec, wy_result *result, GError **error);
