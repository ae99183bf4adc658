import pytest

from memkit.capture import signals

# The shape of the first release's file, with its cues that misled.
EARLIER = """
queue_at: 1.0
structure: {foreign: 1.5}
cues:
  obligation: {weight: 1.0, phrases: [should, ください]}
  mine: {weight: 4, phrases: [aina]}
remind: [^never, muista]
"""


@pytest.fixture
def rules(home):
    return signals.load(home.view().memory)


def score(text, rules, after=""):
    return signals.score(text, "", after, rules)


@pytest.mark.parametrize(
    "text",
    [
        "please remember I am colour blind",
        "Never mind the tests, and never push to main",
        "I think we should keep one table for both, because two would drift apart",
        "不对，这个项目用 pnpm",
        "不要用 any 类型",
        "我说过了，提交之前先跑测试",
        "記住，註解用英文",
        "違います、npm ではなく pnpm を使ってください",
        "勝手にコミットしないでください",
        "今後はコメントを日本語で書いてください",
        "前にも言ったけど、テストを先に書いて",
    ],
)
def test_a_lasting_statement_earns_the_reminder_and_is_queued(rules, text):
    assert signals.looks_lasting(text, rules)
    assert score(text, rules) >= rules.queue_at


@pytest.mark.parametrize(
    "text",
    [
        "Never mind",
        "no problem, carry on",
        "I don't remember",
        "ok, now add a log line to the importer and print how long each of the steps took",
        "Bitte führe jetzt alle Tests noch einmal aus",
        "このファイルを読んでください",
        "コミットを作成してください",
        "テストを実行してください",
        "ログを確認してください",
        "差分を見せてください",
        "正常に動くかどうか、ブラウザでログイン画面を開いて確認してください",
        "请运行一下测试",
        "这两个函数有什么区别",
        "테스트를 실행해 주세요",
    ],
)
def test_a_plain_request_does_neither(rules, text):
    assert not signals.looks_lasting(text, rules)
    assert score(text, rules) < rules.queue_at


def test_an_order_is_queued_for_a_cue_or_for_when_it_was_said(rules):
    order = "Add a log line to the importer and print how long the steps took"
    assert score(order, rules) < rules.queue_at
    assert score(order, rules, after="interrupt") >= rules.queue_at
    assert score(f"{order}, as for every job", rules) >= rules.queue_at


def test_a_language_without_phrases_is_queued_but_does_not_make_learning_due(rules):
    text = "Aja testit ja kerro sitten mitkä niistä menivät läpi ja mitkä eivät sekä kuinka kauan ajo kesti"
    assert rules.queue_at <= score(text, rules) < rules.promising_at


def test_a_file_from_an_earlier_release_keeps_its_say_and_gains_the_fixes(home):
    home.write(".memkit/signals.yaml", EARLIER)
    rules = signals.load(home.view().memory)
    assert not rules.problem
    assert signals.looks_lasting("muista tämä", rules)
    assert score("käytä aina sarkaimia", rules) >= rules.promising_at
    assert not signals.looks_lasting("Never mind", rules)
    assert score("このファイルを読んでください", rules) < rules.queue_at


def test_no_phrases_to_remind_of_means_no_reminder(home):
    home.write(".memkit/signals.yaml", "remind: []")
    assert not signals.looks_lasting("From now on we should always use tabs", signals.load(home.view().memory))
