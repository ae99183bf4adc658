// One note, in full.
const notesByKey = new Map(data.notes.map((note) => [note.key, note]));
const sessionIds = new Set(data.sessions.map((session) => session.id));

function noteNamed(name) {
  return notesByKey.get(name) ?? data.notes.find((note) => note.id === name);
}

// Built when it is drawn, so it keeps the reader's view and filters.
function linkTo(note) {
  return make("a", { href: address({ note: note.key }) }, note.title);
}

function badge(note) {
  return note.status !== "active" && make("span", { className: "badge" }, note.status);
}

function marks(note) {
  return [note.type, note.scope, note.status === "active" && note.maturity];
}

function section(title, ...children) {
  const present = children.filter(Boolean);
  return present.length ? [make("h3", {}, title), ...present] : [];
}

function paragraph(text) {
  return text && make("p", {}, text);
}

function chainOf(note) {
  const chain = new Set();
  const seen = new Set();
  (function walk(one) {
    if (!one || seen.has(one)) return;
    seen.add(one);
    for (const id of one.supersedes ?? []) walk(notesByKey.get(id));
    chain.add(one);
    walk(notesByKey.get(one.superseded_by));
  })(note);
  return [...chain];
}

function versions(note) {
  const items = chainOf(note).map((one) => {
    const about = make("small", {}, " ", ...dotted(one.created, one.status));
    return make("li", {}, one === note ? one.title : linkTo(one), about);
  });
  return items.length > 1 && make("ol", { className: "chain" }, ...items);
}

function quotation(entry) {
  const checked = entry.quote && (entry.verified ? "verified" : "not verified");
  let session = entry.session && `session ${entry.session.slice(0, 8)}`;
  if (sessionIds.has(entry.session)) {
    session = make("a", { href: address({ view: "sessions", session: entry.session }, DEFAULTS) }, session);
  }
  const source = make("small", {}, ...dotted(entry.date, session, checked, entry.repeat && "after it was saved"));
  return make("blockquote", {}, entry.quote ? `“${entry.sentence ?? entry.quote}”` : "Seen in a session", source);
}

function outOfUse(note) {
  if (!["superseded", "archived"].includes(note.status)) return null;
  const successor = notesByKey.get(note.superseded_by);
  const replaced = successor ? [" It was replaced by ", linkTo(successor), "."] : [];
  return make("p", { className: "notice" }, `This note is ${note.status}: agents are no longer told it.`, ...replaced);
}

function proposalsAbout(note) {
  const proposals = data.notes.filter((other) => other.status === "proposed" && other.supersedes?.includes(note.key));
  return proposals.map((proposal) => {
    const link = make("a", { href: address({ view: "review", note: proposal.key }) }, "Review it");
    return make("p", { className: "notice" }, "A change to this note is proposed. ", link);
  });
}

function beforeAndAfter(differences) {
  const row = (what, ...cells) => make("tr", {}, make("th", {}, what), ...cells);
  const rows = differences.map(([what, ...texts]) => row(what, ...texts.map((text) => make("td", {}, text || "none"))));
  const heading = row("", make("th", {}, "Before"), make("th", {}, "After"));
  return rows.length > 0 && make("table", { className: "change" }, heading, ...rows);
}

function verdict(waits) {
  return [
    beforeAndAfter(waits.differences),
    ...section("If you confirm", paragraph(waits.ifConfirmed), copyable("Confirm", waits.confirm)),
    ...section("If you reject", paragraph(waits.ifRejected), copyable("Reject", waits.reject)),
  ];
}

function noteCard(note) {
  // The only markup that comes from a note. page_markdown.py has escaped all HTML in it.
  const body = note.html && make("div", { className: "body", innerHTML: note.html });
  const topics = (note.topics ?? []).map((topic) => make("a", { href: address({ topic }, DEFAULTS) }, topic));
  const commands = Object.entries(note.commands).map(([label, command]) => copyable(label, command));
  return [
    note.waits && make("p", { className: "notice effect" }, note.waits.effect),
    outOfUse(note),
    ...proposalsAbout(note),
    make("h2", { className: note.status }, make("span", { className: "title" }, note.title)),
    make("small", {}, badge(note), ...dotted(...marks(note), ...topics)),
    note.warning && make("p", { className: "warn" }, note.warning),
    ...(note.waits ? [...verdict(note.waits), ...section("The note", body)] : [body]),
    ...section("Evidence", ...(note.evidence ?? []).map(quotation)),
    ...section("Guard", paragraph(note.guard)),
    ...section("Change it",
      note.belongsToTeam && paragraph("This note is the team's. Change or delete its file in the repository."),
      ...commands,
      copyable("File", note.file),
      !note.belongsToTeam &&
        make("small", {}, "Destroying also erases its quotes from sessions, and cannot be undone.")),
    ...section("Versions", versions(note)),
    ...section("Applies to", paragraph([...(note.cues ?? []), ...(note.paths ?? [])].join(", "))),
    ...section(`Confidence ${note.confidence.toFixed(2)}`, paragraph(note.why.join("; "))),
  ].filter(Boolean);
}
