"""Every command, where it lives, and whether an agent may run it without asking."""

SET_UP, CAPTURE, NOTES = "Set up", "Capture", "Notes"
SKILLS, UPKEEP, PERSON = "For the skills", "Upkeep", "The person's"
COMMANDS = {
    "install": (SET_UP, "cli.setup:install"),
    "uninstall": (SET_UP, "cli.setup:uninstall"),
    "doctor": (SET_UP, "cli.setup:doctor"),
    "skills": (SET_UP, "cli.setup:skills"),
    "completion": (SET_UP, "cli.completing:completion"),
    "capture": (CAPTURE, "cli.capturing:capture"),
    "pending": (CAPTURE, "cli.pending:pending"),
    "reviewed": (CAPTURE, "cli.pending:reviewed"),
    "sessions": (CAPTURE, "cli.capturing:list_sessions"),
    "add": (NOTES, "cli.writing:add"),
    "update": (NOTES, "cli.writing:update"),
    "list": (NOTES, "cli.reading:list_notes"),
    "show": (NOTES, "cli.reading:show"),
    "search": (NOTES, "cli.searching:search"),
    "brief": (NOTES, "cli.reading:print_brief"),
    "map": (SKILLS, "cli.stories:print_map"),
    "decisions": (SKILLS, "cli.stories:decisions"),
    "changelog": (SKILLS, "cli.stories:changelog"),
    "routines": (SKILLS, "cli.stories:routines"),
    "status": (UPKEEP, "cli.status:status"),
    "backtest": (UPKEEP, "cli.judging:backtest"),
    "dream": (UPKEEP, "cli.upkeep:dream"),
    "log": (UPKEEP, "cli.upkeep:log"),
    "undo": (UPKEEP, "cli.upkeep:undo"),
    "review": (PERSON, "cli.review:review"),
    "confirm": (PERSON, "cli.judging:confirm"),
    "forget": (PERSON, "cli.judging:forget"),
    "import": (PERSON, "cli.exchanging:import_path"),
    "export": (PERSON, "cli.exchanging:export"),
    "share": (PERSON, "cli.exchanging:share"),
    "trust": (PERSON, "cli.exchanging:trust"),
    "client": (PERSON, "cli.exchanging:client"),
    "sync": (PERSON, "cli.exchanging:sync"),
    "run": (PERSON, "cli.upkeep:run"),
    "report": (PERSON, "cli.reporting:report"),
}
# The installer pre-approves these, so whatever their flags they may only read or make changes that can be undone.
SAFE = [name for name, (group, _) in COMMANDS.items() if group not in (SET_UP, PERSON)]
PERSONS = [name for name in COMMANDS if name not in SAFE]
