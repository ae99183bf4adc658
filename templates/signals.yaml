# The cues that rank `memkit pending` and prompt a save. They only draw the agent's eye; the agent judges.
# A group adds its weight once if any of its phrases occurs. Case, accents and punctuation are ignored.
# A phrase that starts with ^ must open a sentence. Add phrases in the languages that you write.

queue_at: 1.0       # below this, an item shows only in `pending --all`
promising_at: 3.0   # from here, an item counts towards background learning
remind_at: 3.0      # from here, a prompt's words earn the agent a one-line reminder to save it

structure:
  interrupt: 1.0    # said right after stopping the agent
  rejection: 1.5    # said when, or right after, refusing a tool call
  mid-turn: 0.5     # typed while the agent was working
  answer: 2.0       # a choice between options that the agent offered
  repeat: 1.5       # said in more than one session
  length: 1.5       # the most that a few full sentences earn
  question: -1.0    # nothing but questions
  pasted: -1.0      # mostly logs or code
  order: -1.0       # nothing but orders for the task at hand, without a cue
  foreign: 1.0      # prose in a language that may have no phrases here
  plan: 2.5
  document: 3.0     # a passage of an instruction file that was imported
  fixed: 1.2
  routine: 1.5

cues:
  standing:
    weight: 2.5
    phrases: [always, never, from now on, going forward, moving forward, in future, in the future, next time,
      every time, each time, whenever, by default, in general, generally, as a rule, rule of thumb, remember,
      keep in mind, convention, our policy, principle, in this repo, in this project, in this codebase, anymore,
      immer, niemals, ab jetzt, ab sofort, in zukunft, siempre, nunca, a partir de ahora, toujours, jamais,
      désormais, à partir de maintenant, sempre, de agora em diante, d'ora in poi, altijd, nooit, zawsze, nigdy,
      всегда, никогда, впредь, запомни, 总是, 始终, 永远, 以后, 每次, 一律, 记住, 常に, 必ず, 今後, いつも, 絶対, 항상, 절대, 앞으로,
      from here on, for future, future sessions, at all times, any time you, anytime you, dont ever, do not ever,
      make it a rule, house rule, best practice, best practices, bear in mind, dont forget, do not forget,
      今后, 从现在, 下次, 一直用, 统一, 默认用, 约定, 规范, 總是, 永遠, 以後, 記住, 統一,
      これから, 次から, 次回から, 以降は, 毎回, 二度と, 覚えて, 原則, 基本的に, 規約, このプロジェクトでは, 다음부터, 기억해]
  preference:
    weight: 1.5
    phrases: [prefer, preferred, preference, i dont like, i hate, id rather, i would rather, dont want,
      do not want, rather than, instead, avoid, better to, is better, no need, dont need, not needed,
      lieber, statt, bevorzuge, prefiero, en vez de, en lugar de, préfère, plutôt, au lieu de, prefiro, em vez de,
      preferisco, invece, предпочитаю, вместо, 喜欢, 而不是, 优先, ではなく, 代わりに, 대신,
      i dont love, i do not like, i dislike, not a fan, i dont care, we dont care, i care, i dont think, i do not think,
      id like to keep, wed rather, in favor of, in favour of, not required, not necessary, unnecessary, not worth,
      do not need, doesnt need, dont bother, overkill, cleaner, simpler, i expect, ideally,
      不喜欢, 改用, 换成, 而非, 最好, 不需要, 不用, 没必要, 喜歡, じゃなく, ほうがいい, 方がいい, 方が良い, 好き, 嫌い, 避けて, 말고]
  wish:
    weight: 0.8
    phrases: [i want, we want, i like, we like]
  prohibition:
    weight: 1.2
    phrases: [dont, do not, shouldnt, should not, must not, mustnt, ^stop, no longer, not allowed, ^not, ^no more,
      nicht, keine, no uses, no hagas, pas de, não, не надо, не нужно, не используй, нельзя, 不要, 别, 禁止, 不能,
      ないで, 하지 마, 지 마, should never, shouldnt be, without asking, forbidden, ^leave, ^skip,
      不许, 不准, 不应该, ^別, やめて, いけません, いけない, だめ, ダメ, 使わない, 使いません, 使うな, するな, いらない]
  obligation:
    weight: 1.0
    phrases: [should, must, have to, has to, need to, needs to, make sure, ensure, only, required, supposed to, important,
      muss, sollte, debe, hay que, doit, il faut, deve, должен, нужно, 必须, 应该, べき, 해야,
      一定要, 务必, 必須, 應該, なければ, ようにして, 必要があ]
  pushback:
    weight: 1.2
    phrases: [^no, ^nope, ^wait, ^actually, wrong, incorrect, thats not, not what i, why did you, why are you,
      why do you, not just, not only, revert, undo, too much, too many,
      too long, too verbose, ^nein, falsch, ^non, ^нет, неправильно, 不对, 错了, 違う, 아니,
      too big, too complex, too complicated, too slow, why do we, why would, why not just, should we not, shouldnt we,
      shouldnt it, whats the point, what is the point, makes no sense, doesnt make sense, i disagree, i meant, hacky,
      over engineered, overengineered, ^correction,
      ^不是, ^不行, 不是这样, 不對, 錯了, 为什么又, 違います, ちがう, 間違, ^いや, ^いいえ, そうじゃな, そうではな, 勝手に]
  lapse:
    weight: 2.0
    phrases: [i told you, i already said, i said, i asked you, you forgot, you keep, you missed, you ignored, you didnt,
      you did not, you skipped, second time, third time, enough with, you just, once again, ^again, how many times, schon wieder, otra vez, encore une fois, опять, 说过,
      as i said, ive told you, i have told you, you should have, you were supposed, you always, you never, stop doing,
      說過, 告诉过你, 你又, 怎么又, 多少次, 你忘了, 前にも, 言ったよね, 言ったでしょ, 言いました, 言ったはず, 何度も, 何回言, 말했잖]
  habit:
    weight: 1.0
    phrases: [when we, when you, when i, before you, before we, after you, after every, after each, for all, for every,
      everywhere, consistent, consistently, assume, for each, for any, on any, any new, all new, every new,
      before committing, before pushing, before merging, before releasing, unless, across the, throughout]
  decision:
    weight: 1.2
    phrases: [decided, decision, go with, going with, lets, we use, we will, well use, switch to,
      stick with, stick to, standardize, settle on, ^use, ^keep, we dont, we do not, we only, we should, out of scope,
      wir verwenden, wir nutzen, usamos, on utilise, usiamo, используем, 我们用, 决定, 使用, にします, 사용,
      well go with, we wont, we will not, we can drop, we can skip, source of truth, by design, on purpose, intentional,
      intentionally, deliberately, backwards compatibility, backward compatibility, backwards compatible,
      backward compatible, 请用, 要用, 都用, 只用, 採用, 采用, を使って, を使う, を使います, ことにし, 方針]
  reason:
    weight: 0.8
    phrases: [because, since, so that, otherwise, the reason, the goal, the idea, the point, weil, porque, parce que,
      perché, потому что, 因为, ので, 때문,
      my goal, our goal, objective, the purpose, the intent, the intention, philosophy, so we can, so we dont, that way]
  fact:
    weight: 0.7
    phrases: [we, our, i use, we have, we are, means, stands for, is called, fyi, note that, customers, users, production]
  sweeping:
    weight: 1.0
    phrases: [anything that, anything we, anything you, anything over, anywhere, nothing we, nobody, no one, all our, all their,
      of our, every, any, at all, ever, period, once a, once an, at least once]
  ours:
    weight: 1.5
    phrases: [this team, the team, in our, for us, to me, for me when, around here, over here, our org, on my machine,
      my laptop, this repo, this codebase, this project, the whole repo, thats how, how we, how i, the way we, policy,
      bei uns, en este proyecto, en este repo, chez nous]
  belonging:
    weight: 1.5
    phrases: [goes in, go in, goes into, goes through, go through, goes under, go under, go against, go behind, go at,
      belong, belongs, lives in, live in, come from, comes from, stay in, stays in, is for, are for, is only for,
      is generated, are generated, by hand, isnt allowed, arent allowed, not acceptable, off limits, frozen, immutable,
      is staying, were staying, cant depend, cant go, cant be, cant use, stuck on, settled, agreed]
  aside:
    weight: 1.0
    phrases: [fyi, btw, by the way, for the record, heads up, careful, just so you know, for context, of course]
  contrast:
    weight: 0.8
    phrases: [not by, not from, not in, not on, not with, not the, not a, but not, not even, isnt unique, or nothing]
  self:
    weight: 1.5
    phrases: [i am a, im a, i am an, im an, colorblind, colourblind, color blind, colour blind, i am new to, im new to, i work, i only use, i dont use, i cant read, my team,
      our team, our company, my workflow, my setup, our customers, our users, 我是, 我们团队, うちでは, うちのチーム, 弊社]
  instructions:
    weight: 1.5
    phrases: [claude md, agents md, contributing md, style guide, coding standards, guidelines, your memory, to memory,
      your instructions, naming]
  report:
    weight: -0.8
    phrases: [error, fails, failed, failing, not working, doesnt work, does not work, seems, looks like, broke, broken,
      investigate, take a look, explain, ^fix, ^check, ^can you check, try again]
  moment:
    weight: -1.2
    phrases: [yet, right now, this one, in this pr, today, tonight, this afternoon, this morning, it always, it never,
      is always, never got, never gets, never goes]
  one-off:
    weight: -1.0
    phrases: [for now, this time, just this once, this once, temporarily, just for this, just for today, only for today,
      as an exception, make an exception, exceptionally, as a one off, this is a one off,
      diesmal, dieses mal, ausnahmsweise, esta vez, cette fois, в этот раз, 这次, 今回だけ, 이번만]

# A prompt with one of these earns the reminder whatever its score. Here ^ also matches after a comma.
# An empty list turns the reminder off.
remind: [^always, ^never, we always, we never, i always, should always, should never, must always, must never,
  please always, please never, and always, and never, from now on, going forward, in future, in the future, next time,
  as a rule, ^remember, i prefer, we prefer, id rather, i dont like, i told you, i already said, you keep, you forgot,
  how many times, ^no ^, ^nope, thats wrong, not what i, ^dont, ^do not, ^assume, ^i use, ^stop using,
  ^stop adding, please dont, please stop, ^we use, ^we dont, ^we only, we decided, lets go with, ab jetzt, ab sofort,
  niemals, bitte immer, ^siempre, ^nunca, a partir de ahora, désormais, ^sempre, ^всегда, ^никогда, впредь,
  以后, 一律, 记住, 不要再, 今後, 必ず, 앞으로, 항상,
  please remember, and remember, also remember, keep in mind, bear in mind, for future reference, from here on,
  moving forward, you always, i never, dont ever, do not ever, we dont want, i hate, you missed, you ignored,
  you should have, ^we do not, ^avoid, ^prefer, ^only use, ^no need to, ^not just, without asking,
  今后, 从现在, 别再, 说过, ^不对, ^错了, ^不要用, ^别用, 記住, 以後, ^不對, これからは, 次から, 次回から, 二度と, 覚えて,
  ^違う, ^違います, そうじゃな, そうではな, 使わないで, しないで, やめて, 前にも, 常に, 다음부터, 기억해]

# How an order for the task at hand begins, after words such as "ok, now please".
orders: [^run, ^rerun, ^fix, ^add, ^create, ^update, ^implement, ^commit, ^push, ^merge, ^rebase, ^pull, ^open, ^read,
  ^show, ^list, ^find, ^search, ^look, ^check, ^review, ^investigate, ^debug, ^analyze, ^analyse, ^explain, ^summarize,
  ^summarise, ^describe, ^tell me, ^give me, ^help me, ^take a look, ^continue, ^proceed, ^resume, ^try, ^apply, ^bump,
  ^install, ^deploy, ^generate, ^draft, ^compare, ^verify, ^resolve, ^address, ^git, ^gh, ^npm,
  ^führe, ^bitte führe, ^zeig, ^zeige, ^lies, ^erstelle, ^prüfe, ^ejecuta, ^por favor ejecuta, ^muestra, ^muéstrame,
  ^crea, ^revisa, ^lance, ^montre, ^crée, ^vérifie, ^corrige, ^rode, ^mostre, ^crie, ^esegui, ^запусти, ^покажи,
  ^создай, ^проверь, ^исправь, 运行, 看一下, 看看, 检查, 修复, 创建, 実行して, 確認して, 見せて, 読んで, 作成して, 修正して,
  調べて, 教えて, 실행해, 확인해, 보여]

# Idioms and longer words that only look like a cue.
ignore: [never mind, no problem, no worries, no idea, not sure, dont know, do not know, dont worry, dont see, do not see,
  dont understand, do not understand, dont remember, do not remember, cant remember, do you remember, as always,
  lets see, lets continue, lets do it, lets try, whats wrong, what is wrong, went wrong,
  ください, 非常に, 正常に, 異常に, ないです, ないでしょう, のです, ものでは, 覚えていま, 覚えてる, 覚えていな,
  特别, 区别, 识别, 级别, 类别, 分别, 性别, 别的, 别人, 别名, 能不能, 要不要, 对不对, 是不是, 需不需要]
