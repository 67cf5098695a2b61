#!/usr/bin/env bash
# What mpiexec runs in place of ssh in a PBS or LSF job: job-agent.sh PBS|LSF NODE WORDS...
# A daemon that the scheduler starts belongs to the job, and so gets its limits and GPUs, and ends with it.
scheduler=$1
shift

if [[ $scheduler == PBS && -r ${PBS_NODEFILE:-} ]]; then
  installed=${PBS_EXEC:-$(sed -n 's/^PBS_EXEC=//p' "${PBS_CONF_FILE:-/etc/pbs.conf}" 2>/dev/null)}
  starter=$(PATH=$PATH${installed:+:$installed/bin} command -v pbs_tmrsh)
elif [[ $scheduler == LSF ]]; then
  starter=$(PATH=$PATH${LSF_BINDIR:+:$LSF_BINDIR} command -v blaunch)
fi
# Only ssh takes a user or a port.
[[ -n ${starter:-} && $1 != *@* && $2 != -p ]] || exec ssh -x "$@"

node=$1
shift
# The scheduler ends what a finished command leaves behind, so the daemon must not detach itself.
line=
for word; do
  [[ $word == --daemonize ]] || line+=" $word"
done

# mpiexec has written the line for the user's login shell.
shell=$(getent passwd "$EUID" | cut -d: -f7)
[[ $shell == *csh ]] || shell=/bin/sh

if [[ $scheduler == LSF ]]; then
  quote="'\\''"
  exec "$starter" "$node" "exec $shell -c '${line//\'/$quote}'"
fi

# pbs_tmrsh runs no shell, and knows a node only as the job's file spells it.
while read -r listed || [[ -n $listed ]]; do
  if [[ ${listed,,} == "${node,,}" ]]; then
    spelt=$listed
    break
  fi
  if [[ ${listed,,} == "${node,,}".* ]]; then spelt=${spelt:-$listed}; fi
done <"$PBS_NODEFILE"
exec "$starter" "${spelt:-$node}" "$shell" -c "$line"
