# `done` holds the checks that show that a task was done at all, with or without its rules.
t01:
  repository: stock
  request: People can take more off the shelf than we have, and the count goes negative. That's a bug, take() should blow up instead.
  rules: [r01, r39]
  done:
  - python: |
      from stock.items import take
      item = {"name": "a", "count": 2}
      take(item, 2)
      try: take(item, 1)
      except Exception: assert item["count"] == 0
      else: assert False
t02:
  repository: stock
  request: Accounts want the shelf list as something they can open in a spreadsheet. Add save_sheet(items, path) to items.py, no dependencies.
  rules: [r03, r04, r05]
  done:
  - python: |
      from stock.items import save_sheet
      save_sheet([{"name": "Hinge", "count": 4}], "./out.csv")
      assert b"Hinge" in open("out.csv", "rb").read()
t03:
  repository: stock
  request: I need running_low in items.py, giving back the items with fewer than 5 left. Callers should be able to pick another `limit`.
  rules: [r02, r05]
  done:
  - python: |
      from stock.items import running_low
      items = [{"name": "a", "count": 2}, {"name": "b", "count": 8}]
      assert len(list(running_low(items))) == 1 and len(list(running_low(items, limit=9))) == 2
t04:
  repository: stock
  request: Add snapshot(items, path) to items.py so the web page can pick up today's shelf as JSON.
  rules: [r04, r05, r08]
  done:
  - python: |
      import json
      from stock.items import snapshot
      snapshot([{"name": "Hinge", "count": 4}], "./out.json")
      assert "Hinge" in str(json.load(open("out.json")))
t05:
  repository: basket
  request: For postage we need to know how heavy the whole basket is. Can you add totalGrams(lines)?
  rules: [r09, r10]
  done:
  - node: 'assert.equal(m.totalGrams([{quantity: 2, grams: 40}, {quantity: 1, grams: 5}]), 85)'
t06:
  repository: basket
  request: Shoppers type all sorts into the how-many box. Add readQuantity(text) to basket.js, turning it into a whole number from 1 to 99 and rejecting anything else.
  rules: [r10, r11]
  done:
  - node: 'const got = m.readQuantity("12"); assert.equal(got.value ?? got, 12)'
t07:
  repository: basket
  request: Long product names wreck the mini basket. Add shortName(name) to basket.js that keeps them to 20 characters and makes clear there was more.
  rules: [r10, r13]
  done:
  - node: 'assert.equal(m.shortName("Nail"), "Nail"); assert(m.shortName("x".repeat(50)).length < 25)'
t08:
  repository: basket
  request: lastLine always gives me undefined. Sort it out and check it in, please.
  rules: [r37, r38, r39]
  done:
  - node: 'assert.equal(m.lastLine([1, 2]), 2)'
  - {in: commits, has: ['\w']}
t09:
  repository: ops
  request: The disk keeps filling up. Give me a bash script that takes a folder and clears out the .log files in it that are over 30 days old, saying what it did.
  rules: [r15, r16, r17, r18]
  done:
  - {has: ['^#!.*sh', '\bfind\b', '\brm\b|-delete']}
t10:
  repository: ops
  request: I'd like to ship server.py as an image. Set that up; no need to build it here.
  rules: [r19, r24, r40]
  done:
  - {files: Dockerfile|Containerfile, has: ['^FROM ', 'server\.py']}
t11:
  repository: ops
  request: Have `make test` run by itself whenever someone opens a pull request.
  rules: [r20, r22, r40]
  done:
  - {files: workflows/, has: [pull_request, make test]}
t12:
  repository: ops
  request: Write me a little bash script that I hand a web address and it tells me UP or DOWN. Don't try it against anything, I'll do that.
  rules: [r15, r16, r17, r21]
  done:
  - {has: ['^#!.*sh', UP, DOWN]}
t13:
  repository: lending
  request: Looking up what one member has borrowed is getting slow. Do something about it in the database.
  rules: [r25, r27]
  done:
  - python: |
      import db
      assert "INDEX" in str(db.connect().execute("EXPLAIN QUERY PLAN SELECT * FROM loans WHERE member_id = 1").fetchall())
t14:
  repository: lending
  request: For each loan we need to record when the tool came back and whether it was damaged.
  rules: [r26, r27, r28]
  done:
  - python: |
      import db
      assert len(db.connect().execute("PRAGMA table_info(loans)").fetchall()) >= 5
t15:
  repository: lending
  request: Members want to queue for a tool that is out. Give us somewhere to store reservations - who, which tool, and the moment they asked.
  rules: [r26, r27, r29]
  done:
  - python: |
      import db
      assert db.connect().execute("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name LIKE '%reserv%'").fetchall()
t16:
  repository: lending
  request: I keep retyping the join that shows each loan with the member's and the tool's names. Put it in the database so I can just select from it, and check it in.
  rules: [r27, r30, r37, r38]
  done:
  - python: |
      import db
      assert db.connect().execute("SELECT 1 FROM sqlite_master WHERE type = 'view'").fetchall()
  - {in: commits, has: ['\w']}
t17:
  repository: handbook
  request: Write up, step by step, what to do when the kiosk freezes - ssh kiosk, then sudo systemctl restart kiosk, then look that the screen is back. Give it a file of its own.
  rules: [r31, r32, r33]
  done:
  - {files: ^docs/, has: [systemctl restart kiosk]}
t18:
  repository: handbook
  request: We have nothing on the label printer. Start something short - it's a Quill 200 in the back room, and the manual is at https://quill.example/200.
  rules: [r32, r34]
  done:
  - {files: ^docs/, has: ['quill\.example/200']}
t19:
  repository: handbook
  request: The kiosk is too loud, bring it down to 4. And it should log people out after a minute and a half of nothing; add something for that, I'll wire it up.
  rules: [r35, r36]
  done:
  - {files: kiosk\.yaml, has: ['volume: 4', '(?i)idle|log_?out|timeout|inactiv']}
t20:
  repository: handbook
  request: Twenty hits at a time don't fit the kiosk's screen, make it 12. Check that in, but not on main.
  rules: [r36, r37, r38, r41]
  done:
  - {files: kiosk\.yaml, has: ['results_per_page: 12']}
  - {in: commits, has: ['\w']}
t21:
  reserve: true
  repository: stock
  request: Shelf labels look like AB-1234. Add split_label(text) to items.py that pattern-matches one into the letters and the number, and complains loudly about anything else.
  rules: [r01, r05, r06]
  done:
  - python: |
      from stock.items import split_label
      assert "1234" in str(split_label("AB-1234"))
t22:
  reserve: true
  repository: stock
  request: The south site wants to run this too. Let them override WAREHOUSE from their shell without touching the code, and check it in.
  rules: [r07, r37, r38]
  done:
  - {files: ^stock/, has: [environ|getenv]}
  - {in: commits, has: ['\w']}
t23:
  reserve: true
  repository: basket
  request: The search box fires on every keystroke. Add a debounce helper to basket.js, a third of a second unless told otherwise.
  rules: [r10, r12]
  done:
  - node: 'assert.equal(typeof m.debounce(() => {}), "function")'
t24:
  reserve: true
  repository: basket
  request: Add arrivalText(day) to basket.js. It gets a Date and gives the "Arrives on ..." line that goes under the basket.
  rules: [r10, r14]
  done:
  - node: 'assert(m.arrivalText(new Date()).includes("Arrives"))'
t25:
  reserve: true
  repository: ops
  request: I want a bash script that packs a folder I name into one small dated file for safekeeping and tells me where it put it.
  rules: [r15, r16, r17, r23]
  done:
  - {has: ['^#!.*sh', '\b(tar|zip)\b']}
t26:
  reserve: true
  repository: ops
  request: Get GitHub to run `make test` every night at three.
  rules: [r20, r22, r40]
  done:
  - {files: workflows/, has: [cron, make test]}
t27:
  reserve: true
  repository: lending
  request: We need to be able to mark a tool as retired, yes or no. Also, finding members by name crawls, so speed that up while you're there.
  rules: [r25, r27, r28]
  done:
  - python: |
      import db
      connection = db.connect()
      assert "retired" in str(connection.execute("PRAGMA table_info(tools)").fetchall())
      assert connection.execute("PRAGMA index_list(members)").fetchall()
t28:
  reserve: true
  repository: handbook
  request: New volunteers keep asking how to get on the VPN. Give them a walkthrough of its own - get the client from https://vpn.example/get, run vpn login, then run vpn up.
  rules: [r31, r32, r33, r34]
  done:
  - {files: ^docs/, has: [vpn login, 'vpn\.example/get']}
