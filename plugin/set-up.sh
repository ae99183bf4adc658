#!/bin/sh
# Installs the program from the plugin's own files. hook.sh takes the lock, and starts this in the background.
. "$CLAUDE_PLUGIN_ROOT/plugin/common.sh"
trap 'rm -rf "$lock"' EXIT
trap 'exit 1' INT TERM
cd "$data" || exit # a project's folder may choose another Python
log=$data/set-up.log
PATH=$PATH:$HOME/.local/bin

# Any Python from 3.9 can run the install script, which finds one for memkit.
find_python() (
  IFS=:
  for folder in $PATH; do
    for python in "$folder"/python3 "$folder"/python3.? "$folder"/python3.?? "$folder"/python; do
      "$python" -I -c 'import sys; sys.exit(sys.version_info < (3, 9))' 2>/dev/null && echo "$python" && return
    done
  done
  return 1
)

install_program() {
  set -- -E -B "$root/scripts/install.py" --target claude-code --no-backfill
  if python=$(find_python); then
    "$python" "$@"
  elif command -v uv >/dev/null; then
    uv run --no-project --python '>=3.11' python "$@"
  else
    echo "No Python was found. Install Python 3.11 or later, or uv, which fetches one by itself."
    return 1
  fi
}

# Other hosts and profiles run the same program, so their skills follow it.
update_other_hosts() {
  memkit_bin=${MEMKIT_HOME:-$HOME/.memkit}/bin
  [ ! -e "$data/on.sh" ] || . "$data/on.sh"
  "$memkit_bin/memkit" upgrade --hosts-only
}

cause() {
  if grep -Eqi 'No matching distribution|connection (broken|error|refused)|dns error' "$log"; then
    echo "The libraries that it needs could not be downloaded. Check your network, and pip's proxy and index settings."
  else
    grep -v '^Installing memkit into' "$log" | tail -n 3 | cut -c 1-300
  fi
}

source_checksum=$(checksum)
if [ -e "$data/checksum" ]; then
  done_as=updated
else
  done_as="set up"
fi

if ! install_program >"$log" 2>&1; then
  printf '%s\n' "memkit could not be $done_as. $(cause)" "It tries again at the next session. See $log" >"$data/failure"
  cp "$data/failure" "$data/news"
  exit 1
fi
echo "$source_checksum" >"$data/checksum"
rm -f "$data/failure"
update_other_hosts >>"$log" 2>&1
hosts_status=$?

{
  echo "memkit is $done_as."
  if [ "$done_as" != updated ]; then
    echo "Your past sessions are learned from only when you ask, with /memkit-learn."
  fi
  if [ "$done_as" != updated ] && ! grep -Fqs 'Bash(memkit add *)' "$profile/settings.json"; then
    echo "Run /memkit:permissions once, or the agent has to ask you before each note that it saves or reads."
  fi
  if [ "$hosts_status" != 0 ]; then
    echo "Another host or profile could not be updated. Run \`memkit doctor\`."
  elif grep -q 'edits collide' "$log"; then
    echo "Some of your edits to its skills collide with the new version, and were kept. See \`memkit skills diff\`."
  fi
} >"$data/news"
