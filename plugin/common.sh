# What the plugin's scripts share. They need no Python, since there may be none.
#
# In the plugin's data folder, which the host keeps through updates:
#   root         where the plugin is now. By this file memkit knows that the plugin has run.
#   on.sh        sets memkit_bin. `memkit install` writes it, and without it the plugin's hooks do nothing.
#   off          `memkit uninstall` writes it, so that the plugin does not set memkit up again
#   checksum     of the source that the program was last installed from
#   failure      why the last set-up failed
#   news         what the person is told with their next prompt
#   set-up.log   all that the last set-up printed

root=$CLAUDE_PLUGIN_ROOT
data=$CLAUDE_PLUGIN_DATA
profile=${CLAUDE_CONFIG_DIR:-$HOME/.claude}
# Every profile shares the program, so the lock is beside it.
lock=${XDG_DATA_HOME:-$HOME/.local/share}/memkit/set-up.lock

checksum() (
  cd "$root" || exit
  find pyproject.toml memkit hooks installer skills steering templates \
    -name __pycache__ -prune -o -type f -exec cksum {} + | LC_ALL=C sort | cksum
)
