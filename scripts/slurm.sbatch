#!/usr/bin/env bash
# Plays one shard of a tournament for each task of a job array, into shards/1, shards/2 and so on.
# Usage: sbatch --array=1-N scripts/slurm.sbatch [the arguments of `nim-arena tournament`]
#SBATCH --job-name=nim-arena
#SBATCH --cpus-per-task=1
#SBATCH --requeue
set -euo pipefail

# The array's last number is the number of shards. To run only some again, set SHARDS to it.
shard=$SLURM_ARRAY_TASK_ID/${SHARDS:-$SLURM_ARRAY_TASK_MAX}
exec nim-arena tournament "$@" --shard "$shard" --threads "$SLURM_CPUS_PER_TASK" --out "shards/$SLURM_ARRAY_TASK_ID"
