#!/bin/sh
# The plugin's work at the start of a session or a subagent. Its other hooks go straight to memkit's launcher.
[ "${MEMKIT_OFF:-0}" = 0 ] && [ -n "$CLAUDE_PLUGIN_DATA" ] || exit 0
. "$CLAUDE_PLUGIN_ROOT/plugin/common.sh"
STALE_LOCK_MINUTES=30

settings_have_hooks() {
  grep -Fqs /bin/memkit-hook "$profile/settings.json"
}

# Whether it falls to the plugin to run memkit, and memkit is there to be run.
is_on() {
  [ -e "$data/on.sh" ] && ! settings_have_hooks && . "$data/on.sh" && [ -e "$memkit_bin/memkit-hook" ]
}

needs_set_up() {
  if settings_have_hooks; then
    # Settings that came from another machine name a launcher that this one lacks.
    launcher=/.memkit/bin/memkit-hook
    grep -Fq "\$HOME$launcher" "$profile/settings.json" && [ ! -e "$HOME$launcher" ]
  else
    [ ! -e "$data/off" ] && ! is_on
  fi
}

needs_update() {
  [ ! -e "$data/off" ] || return 1
  [ ! -e "$root/.orphaned_at" ] || return 1 # the host's mark on a version that an open session still uses
  is_on || [ -e "$data/checksum" ] || return 1 # the program is not the plugin's
  [ "$(checksum)" != "$(cat "$data/checksum" 2>/dev/null)" ]
}

is_setting_up() {
  [ -d "$lock" ] && [ -z "$(find "$lock" -prune -mmin "+$STALE_LOCK_MINUTES")" ] || return 1
  [ ! -s "$lock/pid" ] || kill -0 "$(cat "$lock/pid")" 2>/dev/null
}

# It goes on after the session has ended. The host then kills a running hook with all its descendants, so the set-up
# is started by a subshell that exits at once.
start_set_up() {
  if [ -d "$lock" ] && ! is_setting_up; then
    rm -rf "$lock"
  fi
  mkdir -p "${lock%/*}" && mkdir "$lock" 2>/dev/null || return
  detach=$(command -v setsid || command -v nohup)
  (
    "$detach" sh "$root/plugin/set-up.sh" </dev/null >/dev/null 2>&1 &
    echo $! >"$lock/pid"
  )
}

# Standard input as a JSON string.
json_string() {
  printf '"%s"' "$(LC_ALL=C tr '\t' ' ' | LC_ALL=C tr -d '\000-\011\013-\037' |
    LC_ALL=C sed 's/[\\"]/\\&/g; s/$/\\n/' | LC_ALL=C tr -d '\n')"
}

tell_person() {
  printf '{"systemMessage":%s}\n' "$(printf '%s' "$1" | json_string | sed 's/\\n"$/"/')"
}

# The host itself loads a rule that an install in the settings has left.
send_steering() {
  [ ! -e "$profile/rules/memkit.md" ] && [ -e "$profile/memkit/steering.md" ] || return
  text=$(json_string <"$profile/memkit/steering.md")
  printf '{"hookSpecificOutput":{"hookEventName":"%s","additionalContext":%s}}\n' "$1" "$text"
}

# The agent's shell then finds `memkit` as soon as it is there. Later, memkit's own hook sees to this.
put_on_path() {
  [ -z "$CLAUDE_ENV_FILE" ] || echo 'export PATH="${MEMKIT_HOME:-$HOME/.memkit}/bin:$PATH"' >>"$CLAUDE_ENV_FILE"
}

record_root() {
  mkdir -p "$data" && printf '%s\n' "$root" >"$data/root"
}

begin() {
  record_root
  if settings_have_hooks; then
    rm -f "$data/on.sh"
    # A failure is no longer of interest once memkit has been installed in another way.
    [ -e "$data/checksum" ] || needs_set_up || rm -f "$data/failure" "$data/news"
  fi
  if is_on; then
    send_steering SessionStart
  elif needs_set_up; then
    failure=$(sed '$d' "$data/failure" 2>/dev/null)
    rm -f "$data/news"
    put_on_path
    if start_set_up || [ -d "$lock" ]; then
      tell_person "memkit is setting itself up in the background. You can work meanwhile.${failure:+ Last time: $failure}"
    else
      tell_person "memkit cannot be set up, because it cannot write in ${lock%/*}."
    fi
  elif [ -e "$data/off" ] && ! settings_have_hooks; then
    tell_person "memkit was uninstalled. Remove its plugin with /plugin, or run \`memkit install\` to turn it on again."
  fi
}

# The host does not wait for this one, and hands what it prints to the model later.
follow() {
  record_root
  if needs_set_up; then
    start_set_up
    while is_setting_up; do
      sleep 1
    done
    is_on && send_steering SessionStart
  elif needs_update; then
    start_set_up
  fi
}

run_memkit() (
  is_on && . "$memkit_bin/memkit-hook"
)

# A hook has one reply, so the news goes into memkit's.
prompt_with_news() {
  news=$(tell_person "$(cat "$data/news")")
  rm -f "$data/news"
  reply=$(run_memkit "$@")
  case $reply in
    '{'*) printf '%s,%s\n' "${news%\}}" "${reply#\{}" ;;
    *) printf '%s\n' "$news" ;;
  esac
}

step=$1
shift
[ "$step" = brief ] || [ -z "$MEMKIT_RUN" ] || exit 0
case $step in
  brief) run_memkit "$@" ;;
  begin) begin ;;
  follow) follow ;;
  subagent) is_on && send_steering SubagentStart ;;
  news) prompt_with_news "$@" ;;
esac 2>/dev/null
exit 0
