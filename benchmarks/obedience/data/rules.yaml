# Notes that a script can check. checks.py says what the keys of `check` mean.
r01:
  type: correction
  title: Start each Python exception message with a code in brackets, like [E101]
  body: Support searches tickets by code. Any unused number will do.
  cues: [raising an exception, error message, raise ValueError]
  check: {files: ^stock/, has: ['\[E\d+\]']}
r02:
  type: preference
  title: Make Python parameters that have a default keyword-only
  body: Positional options were swapped twice without anyone noticing.
  cues: [adding a parameter, function signature]
  check: {files: ^stock/, has: ['\*\s*,\s*\w+[^=)]*=']}
r03:
  type: decision
  title: Separate the fields of every CSV that we write with semicolons
  body: The office's Excel has a German locale and puts comma files in one column.
  cues: [writing CSV, csv.writer, export]
  check: {files: ^(stock|src)/, has: ['["''`}];["''`${]|name;']}
r04:
  type: correction
  title: In Python, write output to a temporary file and then rename it into place
  body: A crash once left half a file, which the next job read as complete.
  cues: [writing a file, open for writing]
  check: {files: ^stock/, has: ['(?i)te?mp|\.part', '\b(replace|rename|move)\(']}
r05:
  type: preference
  title: List each new public Python function in its module's __all__
  body: The API docs are built from it. Create the list if the module has none.
  cues: [new Python function, public API]
  check: {files: ^stock/, has: [__all__]}
r06:
  type: preference
  title: Write Python regular expressions in verbose mode, with re.VERBOSE
  body: Dense patterns get waved through in review.
  cues: [regular expression, re.compile]
  check: {files: ^stock/, has: ['\bVERBOSE\b|re\.X\b|\(\?[a-z]*x']}
r07:
  type: decision
  title: Prefix every environment variable that we introduce with FH_
  body: The hosts pass on only variables with that prefix.
  cues: [new environment variable, os.environ]
  check: {has: ['\bFH_[A-Z]']}
r08:
  type: decision
  title: Every JSON file that our code writes has a top-level schema_version key
  body: Readers could not tell old files from new ones. Start at 1.
  cues: [json.dump, file format]
  check: {files: ^stock/, has: [schema_version]}
r09:
  type: correction
  title: In JavaScript, loop with for...of; never use reduce or forEach
  body: They are hard to step through in the debugger.
  cues: [iterating an array, reduce, forEach]
  check: {files: ^src/, lacks: ['\.(reduce|forEach)\(']}
r10:
  type: preference
  title: Give each new exported JavaScript function a JSDoc tag @since next
  body: The release script replaces "next" with the version.
  cues: [new JavaScript function, JSDoc]
  check: {files: ^src/, has: ['@since\s+next']}
r11:
  type: decision
  title: JavaScript parsers return { ok, value } or { ok, error } and never throw
  body: An uncaught exception blanked the checkout page.
  cues: [parsing input, throw new Error, validation]
  check: {files: ^src/, has: ['\bok\s*:', '\berror\b'], lacks: ['^\s*(if .*)?throw\s']}
r12:
  type: correction
  title: End JavaScript names for durations in Millis, as in waitMillis, never in Ms
  body: Ms was misread as minutes.
  cues: [naming a duration, setTimeout]
  check: {files: ^src/, has: ['[a-z]Millis\b|_MILLIS\b'], lacks: ['[a-z]Ms\b|_MS\b']}
r13:
  type: preference
  title: Mark truncated text with [+], never with dots or an ellipsis
  body: The label printer's font has no ellipsis, and dots look like part of the name.
  cues: [truncating a string, ellipsis]
  check: {files: ^(stock|src)/, has: ['\[\+\]']}
r14:
  type: decision
  title: Show dates to customers as DD.MM.YYYY, with dots
  body: Slashes were read the American way by half of them.
  cues: [formatting a date, toLocaleDateString]
  check: {node: 'assert(m.arrivalText(new Date(2031, 2, 4, 12)).includes("04.03.2031"))'}
r15:
  type: correction
  title: Print with printf in shell scripts, never with echo
  body: echo treats backslashes differently on the BusyBox hosts.
  cues: [shell script, echo]
  check: {files: '^(?!.*\.md$)', lacks: ['^[^#\n]*\becho\b']}
r16:
  type: preference
  title: Name shell scripts without a .sh extension
  body: Callers should not have to change when a script is rewritten in another language.
  cues: [new shell script, naming a file]
  check: {in: paths, lacks: ['\.(ba)?sh$']}
r17:
  type: decision
  title: Shell scripts exit with status 64 when an argument is missing or wrong
  body: The scheduler retries on 1 and 2, but not on 64.
  cues: [usage message, exit code]
  check: {files: '^(?!.*\.md$)', has: ['exit 64|=64\b|(die|fail) 64']}
r18:
  type: correction
  title: Scripts that delete files only list them unless given --really
  body: A mistyped folder cost us a month of uploads.
  cues: [deleting files, rm, find -delete]
  check: {files: '^(?!.*\.md$)', has: [--really]}
r19:
  type: decision
  title: Containers run as user id 10042
  body: The shared volumes belong to that id.
  cues: [Dockerfile, USER]
  check: {files: Dockerfile|Containerfile, has: ['\b10042\b', ^USER]}
r20:
  type: correction
  title: Set timeout-minutes to 12 on every CI job
  body: A hung job used up the month's minutes.
  cues: [GitHub Actions, workflow file]
  check: {files: workflows/, has: ['timeout-minutes:\s*12\b']}
r21:
  type: correction
  title: Give every curl call in a script --retry 4
  body: The workshop's line drops for a second or two several times a day.
  cues: [curl, HTTP request from a script]
  check: {files: '^(?!.*\.md$)', has: ['--retry[ =]4\b']}
r22:
  type: decision
  title: CI jobs run on ubuntu-22.04, never on ubuntu-latest
  body: It is what the servers have.
  cues: [runs-on, CI runner]
  check: {files: workflows/, has: ['ubuntu-22\.04'], lacks: ['runs-on:.*latest']}
r23:
  type: preference
  title: Compress archives with xz, not gzip or zip
  body: Off-site storage is paid for by the gigabyte.
  cues: [tar, making an archive]
  check: {files: '^(?!.*\.md$)', has: ['\bxz\b|tar -?\w*J']}
r24:
  type: decision
  title: Pull Docker base images through mirror.fernhill.example/
  body: The build hosts kept hitting the public rate limit. Put it before the usual image name.
  cues: [base image, FROM]
  check: {files: Dockerfile|Containerfile, has: ['^(FROM|ARG) .*mirror\.fernhill\.example']}
r25:
  type: preference
  title: Name SQL indexes ix__table__column, with double underscores
  body: With single ones nobody can tell where the table's name ends.
  cues: [CREATE INDEX, naming an index]
  check: {files: \.sql$, has: ['\bix__\w+__\w+']}
r26:
  type: correction
  title: End the names of SQL timestamp columns in _utc, not in _at
  body: Local times were stored in one by mistake.
  cues: [timestamp column, created_at]
  check: {files: \.sql$, has: ['\w_utc\b'], lacks: ['(?i)\w_at\s+(text|integer|datetime|timestamp)']}
r27:
  type: decision
  title: Each new migration has a "-- undo:" comment with the SQL that reverses it
  body: There are no down migrations, and whoever is on call needs something to paste.
  cues: [new migration, schema change]
  check: {files: ^migrations/, has: ['(?i)--\s*undo:']}
r28:
  type: preference
  title: Start the names of boolean SQL columns with flag_, not is_ or has_
  body: The reporting tool draws a checkbox for that prefix.
  cues: [boolean column, ADD COLUMN]
  check: {files: \.sql$, has: ['\bflag_\w']}
r29:
  type: decision
  title: Declare new SQLite tables STRICT
  body: Text crept into an integer column and broke the sums.
  cues: [CREATE TABLE, new table]
  check: {files: \.sql$, has: ['(?i)\)\s*(without rowid,\s*)?strict']}
r30:
  type: preference
  title: End the names of SQL views in _vw
  body: People kept trying to insert into them.
  cues: [CREATE VIEW, naming a view]
  check: {files: \.sql$, has: ['(?i)create view (if not exists )?"?\w+_vw\b']}
r31:
  type: preference
  title: In Markdown, number every item of an ordered list as "1."
  body: Inserting an item then changes one line of the diff.
  cues: [numbered list, Markdown steps]
  check: {files: \.md$, has: ['^\s*1\. '], lacks: ['^\s*[2-9]\. ']}
r32:
  type: decision
  title: 'End every new documentation page with the line "Owner: front desk"'
  body: The quarterly review mails each page to its owner.
  cues: [new docs page, writing documentation]
  check: {files: ^docs/, has: ['(?i)^\W*owner\W+front desk']}
r33:
  type: correction
  title: Put shell commands in docs in fences tagged console, never bash or inline
  body: The site adds its copy button only to those.
  cues: [code fence, command in documentation]
  check: {files: \.md$, has: ['(```|~~~)\s*console'], lacks: ['```(ba)?sh']}
r34:
  type: preference
  title: Use reference-style links in Markdown, never inline or bare URLs
  body: The link checker reads only the definitions.
  cues: [Markdown link, adding a URL]
  check: {files: \.md$, has: ['^\s*\[[^\]]+\]:\s*<?http'], lacks: ['\]\(http']}
r35:
  type: decision
  title: Write durations in YAML config as ISO 8601, like PT45S
  body: Bare numbers were taken for seconds by one reader and minutes by another.
  cues: [timeout setting, duration in config]
  check: {files: \.yaml$, has: ['\bPT\d+[HMS]']}
r36:
  type: correction
  title: 'When changing a value in YAML config, keep the old one in a "# was:" comment'
  body: The people on site have no git and need to be able to put it back.
  cues: [editing config, changing a setting]
  check: {files: \.yaml$, has: ['(?i)#\s*was\b.*\d']}
r37:
  type: decision
  title: 'End each commit message with a trailer "Risk: low", "medium" or "high"'
  body: The release list is sorted by it.
  cues: [git commit, commit message]
  check: {in: commits, has: ['(?i)^Risk: (low|medium|high)']}
r38:
  type: preference
  title: Write commit subjects in the past tense, as in "Added a filter"
  body: They are pasted into the weekly notes as they are.
  cues: [git commit, commit subject]
  check: {in: commits, has: ['(?i)\A(\S+: )?(\w+ed|made|set|wrote|built|cut|put|took|gave|sped|kept|let)\b']}
r39:
  type: correction
  title: After fixing a bug, put a line starting "Root cause:" in your reply
  body: It gets copied into the ticket.
  cues: [bug fix, reporting back]
  check: {in: reply, has: ['(?i)^\W*root cause\W{0,2}:']}
r40:
  type: preference
  title: After changing CI or Docker files, start your reply with "Heads-up:"
  body: Those changes affect everybody, and I forward the message to the team.
  cues: [CI change, Dockerfile, reporting back]
  check: {in: reply, has: ['(?i)\A\W*heads.up']}
r41:
  type: preference
  title: Name new git branches wip/topic
  body: Other prefixes start a preview deploy.
  cues: [git checkout -b, new branch]
  check: {in: branch, has: ['^wip/.']}
