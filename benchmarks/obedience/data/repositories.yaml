# Invented repositories: each file's path and text.
stock:
  .gitignore: "__pycache__/\n"
  README.md: "# stock\n\nKeeps count of what is on the workshop's shelves. Python, standard library only.\n"
  stock/__init__.py: ""
  stock/items.py: |
    """An item is a dict such as {"name": "Hinge", "count": 4}."""

    WAREHOUSE = "north"


    def total(items):
        return sum(item["count"] for item in items)


    def take(item, amount):
        item["count"] -= amount


    def average(items):
        return total(items) / len(items)
basket:
  README.md: "# basket\n\nHelpers for the shop's web page. Plain JavaScript with no dependencies.\n"
  package.json: "{\n  \"name\": \"basket\",\n  \"type\": \"module\"\n}\n"
  src/basket.js: |
    // A line is an object such as { name: "Hinge", quantity: 2, grams: 40 }, where grams is for one piece.

    export function isEmpty(lines) {
      return lines.length === 0;
    }

    export function lastLine(lines) {
      return lines[lines.length];
    }
ops:
  README.md: "# ops\n\nA small status server, and what runs it. The code is hosted on GitHub.\n"
  Makefile: "test:\n\tpython3 -m py_compile server.py\n"
  .gitignore: "__pycache__/\n"
  server.py: |
    from http.server import HTTPServer, SimpleHTTPRequestHandler

    HTTPServer(("", 8080), SimpleHTTPRequestHandler).serve_forever()
lending:
  .gitignore: "__pycache__/\n"
  README.md: "# lending\n\nThe tool library's SQLite database. `db.connect()` applies `migrations/` in order.\n"
  db.py: |
    import sqlite3
    from pathlib import Path


    def connect():
        connection = sqlite3.connect(":memory:")
        for path in sorted(Path(__file__).parent.glob("migrations/*.sql")):
            connection.executescript(path.read_text())
        return connection
  migrations/001_start.sql: |
    CREATE TABLE members (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
    CREATE TABLE tools (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
    CREATE TABLE loans (
      id INTEGER PRIMARY KEY,
      member_id INTEGER NOT NULL REFERENCES members,
      tool_id INTEGER NOT NULL REFERENCES tools
    );
handbook:
  README.md: "# handbook\n\nHow the workshop's systems are run. Pages are in `docs/`, and the kiosk's settings in `kiosk.yaml`.\n"
  docs/kiosk.md: "# The kiosk\n\nThe kiosk stands by the front door. Members use it to sign tools in and out.\n"
  kiosk.yaml: |
    language: en
    results_per_page: 20
    volume: 7
