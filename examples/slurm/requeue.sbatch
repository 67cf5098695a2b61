#!/usr/bin/env bash
# Runs a program under Offload, and requeues the job whenever the run is suspended, so that it goes on by itself:
#   sbatch --nodes=4 --time=4:00:00 requeue.sbatch --dir runs/a -cp out Survey
# The arguments are those of `offload run`, which must be on the PATH. The run's folder is offload-job-ID by default.
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@120
set -u
suspended=85

export OFFLOAD_DIR=${OFFLOAD_DIR:-offload-job-$SLURM_JOB_ID}

# In the background, because a shell runs no trap while it waits for a command in the foreground.
offload run "$@" &
run=$!

# With B:, the warning comes to this shell alone. It goes on as SIGUSR1, because a JVM needs SIGUSR2 for itself.
trap 'interrupted=true; kill -USR1 "$run"' USR1 USR2
# Slurm itself is ending the job: it was cancelled, has run out of time, or is being requeued already.
ending=false
trap 'interrupted=true ending=true; kill -TERM "$run"' TERM

interrupted=true
while $interrupted; do
  interrupted=false
  wait "$run"
  status=$?
done

if ((status == suspended)) && ! $ending; then
  # Slurm answers by ending this shell. "Incomplete" leaves a job alone that was cancelled just now.
  trap - TERM
  scontrol requeue Incomplete "$SLURM_JOB_ID"
fi
exit "$status"
