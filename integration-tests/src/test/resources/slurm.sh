#!/usr/bin/env bash
# A Slurm of its own on the test kit's cluster: slurm.sh CLUSTER_FOLDER FOLDER. The controller is on n1, which is also the
# login node, and n2 to n5 take jobs. It prints "ready", and runs until its standard input ends.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin
cluster=$1 folder=$2
nodes=(n2 n3 n4 n5)
export SLURM_CONF=$folder/slurm.conf
cd "$folder"
trap 'jobs -p | xargs -r kill; wait' EXIT
mkdir state

cat >slurm.conf <<CONF
ClusterName=test
SlurmctldHost=n1
SlurmUser=root
AuthInfo=socket=$folder/munge.socket,cred_expire=10
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool-%n
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd-%n.pid
SlurmctldLogFile=$folder/slurmctld.log
SlurmdLogFile=$folder/slurmd-%n.log
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
GresTypes=gpu
NodeName=n[2-5] CPUs=4 Gres=gpu:2
PartitionName=normal Nodes=ALL Default=YES PriorityTier=1 GraceTime=120
PartitionName=urgent Nodes=ALL PriorityTier=2
CONF
echo CgroupPlugin=cgroup/v1 >cgroup.conf
# Slurm hands out any device files as GPUs.
printf 'Name=gpu File=%s\n' /dev/null /dev/zero >gres.conf

wait_until() {
  until "$@"; do
    if ((SECONDS > 60)); then
      echo "Slurm has not started: $(tail -n 3 ./*.log | tr '\n' ' ')"
      exit 1
    fi
    sleep 0.2
  done
}

# shellcheck disable=SC2317 # wait_until calls it
all_idle() { [[ $("$cluster/enter" n1 sinfo --noheader --partition=normal --states=idle --format=%D) == "${#nodes[@]}" ]]; }

(umask 077 && head -c 128 /dev/urandom >munge.key)
"$cluster/enter" n1 munged --foreground --force --key-file=munge.key "--socket=$folder/munge.socket" \
  "--pid-file=$folder/munged.pid" "--seed-file=$folder/munge.seed" &>munged.log &
wait_until test -S munge.socket
"$cluster/enter" n1 slurmctld -D &>/dev/null &
for node in "${nodes[@]}"; do "$cluster/enter" "$node" slurmd -D -N "$node" &>/dev/null & done
wait_until all_idle
echo ready
cat >/dev/null
