"""Where a word of a guard's command has to stand: `push` is a subcommand of git, but `main` may come anywhere.

Only what is listed here is held to its place. Any other word, and any other program, matches in any position, so a
gap in these lists can make a guard too eager but never blind.
"""

_JS_VERBS = """add audit ci config create dedupe dlx exec explain global help i info init install link list login ls
    outdated pack publish recursive remove restart rm run run-script search start stop test uninstall unlink unpublish
    up update upgrade version view why workspace workspaces x"""
_COMPOSE_VERBS = "build config cp create down exec kill logs ls pause ps pull push restart rm run start stop up"
_DOCKER_VERBS = """attach build builder buildx commit compose container context cp create exec help image images info
    inspect kill load login logout logs network ps pull push restart rm rmi run save search service stack start stats
    stop system tag volume"""
_TERRAFORM_VERBS = """apply console destroy fmt force-unlock graph import init output plan providers refresh show state
    taint test untaint validate workspace"""
_GH_VERBS = """checkout checks clone close comment create delete diff download edit fork list merge ready reopen rerun
    review run status upload view watch"""

# By the program and the subcommands before them.
_VERBS = {
    "git": """add am apply archive bisect blame branch bundle cat-file checkout cherry-pick clean clone commit config
        describe diff fetch filter-branch filter-repo format-patch gc grep help init lfs log ls-files ls-remote merge
        merge-base mv notes prune pull push rebase reflog remote reset restore rev-list rev-parse revert rm shortlog
        show sparse-checkout stash status submodule subtree switch tag update-index update-ref worktree""",
    "git remote": "add get-url prune remove rename rm set-url show update",
    "git stash": "apply branch clear drop list pop push save show",
    "git submodule": "add deinit foreach init status sync update",
    "git worktree": "add list lock move prune remove repair unlock",
    "gh": "api auth browse gist help issue label pr release repo run search secret variable workflow",
    "gh issue": _GH_VERBS,
    "gh pr": _GH_VERBS,
    "gh release": _GH_VERBS,
    "gh repo": _GH_VERBS,
    "gh workflow": _GH_VERBS,
    "jj": "abandon bookmark commit describe diff edit git help log new rebase restore show split squash status undo",
    "npm": _JS_VERBS,
    "pnpm": _JS_VERBS,
    "yarn": _JS_VERBS,
    "bun": _JS_VERBS,
    "pip": "cache check config download freeze help index install list show uninstall wheel",
    "uv": "add build cache export help init lock pip publish python remove run sync tool tree venv",
    "uv pip": "check compile freeze install list show sync tree uninstall",
    "poetry": "add build check config env help init install lock publish remove run search show update",
    "conda": "activate clean config create env info install list remove run search uninstall update",
    "cargo": """add bench build check clean clippy doc fix fmt help init install new publish remove run search test tree
        uninstall update yank""",
    "go": "build clean doc env fmt generate get help install list mod run test tool vet work",
    "gem": "build help info install list push search uninstall update yank",
    "bundle": "add config exec help info install list remove show update",
    "dotnet": "add build clean ef format new nuget pack publish remove restore run test tool watch",
    "brew": "cleanup help info install list reinstall remove search services tap uninstall update upgrade",
    "apt": "autoremove install list purge remove search show update upgrade",
    "apt-get": "autoremove clean download install purge remove source update upgrade",
    "systemctl": "cat disable enable is-active kill list-units mask reboot reload restart show start status stop",
    "docker": _DOCKER_VERBS,
    "docker compose": _COMPOSE_VERBS,
    "docker-compose": _COMPOSE_VERBS,
    "podman": _DOCKER_VERBS,
    "kubectl": """annotate apply auth config cordon cp create delete describe diff drain edit exec explain expose get
        help label logs patch port-forward replace rollout run scale set taint top wait""",
    "kubectl rollout": "history pause restart resume status undo",
    "helm": "delete get help history install lint list plugin repo rollback search show template uninstall upgrade",
    "terraform": _TERRAFORM_VERBS,
    "tofu": _TERRAFORM_VERBS,
    "pulumi": "cancel config destroy help import preview refresh stack state up",
    "aws": "cloudformation configure dynamodb ec2 ecr ecs eks iam lambda logs rds s3 s3api ssm sts",
    "aws s3": "cp ls mb mv presign rb rm sync",
}

# Subcommands under which others keep their meaning: `docker image push` is `docker push`.
_SCRIPT_VERBS = "restart start stop test"
_SAME_UNDER = {
    "git lfs": "fetch pull push",
    "git subtree": "merge pull push",
    "npm run": _SCRIPT_VERBS,
    "npm run-script": _SCRIPT_VERBS,
    "pnpm run": _SCRIPT_VERBS,
    "pnpm recursive": _JS_VERBS,
    "yarn run": _SCRIPT_VERBS,
    "yarn global": _JS_VERBS,
    "yarn workspace": _JS_VERBS,
    "yarn workspaces": _JS_VERBS,
    "yarn npm": _JS_VERBS,
    "bun run": _SCRIPT_VERBS,
    "uv pip": "sync",
    "conda env": "create remove update",
    "dotnet watch": "run test",
    "docker builder": "build",
    "docker buildx": "build",
    "docker compose": _DOCKER_VERBS,
    "docker container": _DOCKER_VERBS,
    "docker image": _DOCKER_VERBS,
    "docker manifest": "push",
    "docker network": "rm",
    "docker service": "rm",
    "docker stack": "rm",
    "docker volume": "rm",
    "podman compose": _DOCKER_VERBS,
    "podman container": _DOCKER_VERBS,
    "podman image": _DOCKER_VERBS,
}

# Their value is never a subcommand, even in `git -C push status`.
_OPTIONS_WITH_VALUE = frozenset(
    """-C --git-dir --work-tree --namespace --context --cluster --profile --region --prefix --filter --workspace --cwd
    --dir --directory --project --project-name --file --repo -R""".split()
)
_SHORT_OPTIONS_WITH_VALUE = {
    "docker": "-c -H -f -p",
    "docker-compose": "-f -p",
    "git": "-c",
    "helm": "-n",
    "kubectl": "-n",
    "npm": "-w",
    "pnpm": "-F",
}
_SHORT_HELP = frozenset("git gh jj npm pnpm yarn pip uv cargo kubectl helm terraform tofu".split())


def _next_subcommand(path: str, arguments: list[str]) -> tuple[str, list[str]]:
    """The next subcommand, and the words after it. A word that follows an unknown option may be that one's value."""
    known = _VERBS[path].split()
    short_options = _SHORT_OPTIONS_WITH_VALUE.get(path.partition(" ")[0], "").split()
    previous = ""
    for at, word in enumerate(arguments):
        is_value = previous in _OPTIONS_WITH_VALUE or previous in short_options
        may_be_value = previous.startswith("-") and "=" not in previous
        previous = word
        if is_value or word.startswith(("-", "+", "$")):  # a variable may hold options
            continue
        if word in known or not may_be_value:
            return word, arguments[at + 1 :]
    return "", []


def _first_verb(path: str, wanted: list[str]) -> tuple[str, list[str]]:
    """The first of a pattern's words that is a subcommand here, and the words after it."""
    while wanted:
        word, wanted = _next_subcommand(path, wanted)
        if word in _VERBS[path].split():
            return word, wanted
    return "", []


def in_place(program: str, wanted: list[str], arguments: list[str]) -> bool:
    """Whether the subcommands among a pattern's words, `wanted`, are subcommands in these arguments."""
    path = program
    while path in _VERBS:
        verb, after_verb = _first_verb(path, wanted)
        if not verb:
            return True
        given, arguments = _next_subcommand(path, arguments)
        path = f"{path} {given}"
        if given == verb:
            wanted = after_verb
        elif path == "git submodule":
            return "foreach" in arguments  # which runs the rest as a command
        elif verb not in _SAME_UNDER.get(path, "").split():
            return False
    return True


def help_flags(program: str) -> set[str]:
    """`-h` counts only for the listed programs. In others, such as `psql`, it may name a host."""
    if program in _SHORT_HELP:
        return {"--help", "-help", "-h"}
    return {"--help"}
