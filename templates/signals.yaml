# The cues that rank `memkit pending`. They only decide what the agent reads first; the agent judges.
# A group adds its weight once if any of its phrases occurs. Case, accents and punctuation are ignored.
# A phrase that starts with ^ must open a sentence. Add phrases in the languages that you write.

queue_at: 1.0       # below this, an item shows only in `pending --all`
promising_at: 3.0   # from here, an item counts towards background learning

structure:
  interrupt: 1.0    # said right after stopping the agent
  rejection: 1.5    # said when, or right after, refusing a tool call
  mid-turn: 0.5     # typed while the agent was working
  answer: 2.0       # a choice between options that the agent offered
  repeat: 1.5       # said in more than one session
  length: 1.5       # the most that a few full sentences earn
  question: -1.0    # nothing but questions
  pasted: -1.0      # mostly logs or code
  foreign: 1.5      # prose in a language that has no phrases here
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
      всегда, никогда, впредь, запомни, 总是, 始终, 永远, 以后, 每次, 一律, 记住, 常に, 必ず, 今後, いつも, 絶対, 항상, 절대, 앞으로]
  preference:
    weight: 1.5
    phrases: [prefer, preferred, preference, i like, i dont like, i hate, id rather, i would rather, dont want,
      do not want, i want, we want, rather than, instead, avoid, better to, is better, no need, dont need, not needed,
      lieber, statt, bevorzuge, prefiero, en vez de, en lugar de, préfère, plutôt, au lieu de, prefiro, em vez de,
      preferisco, invece, предпочитаю, вместо, 喜欢, 而不是, 优先, ではなく, 代わりに, 대신]
  prohibition:
    weight: 1.2
    phrases: [dont, do not, shouldnt, should not, must not, mustnt, ^stop, no longer, not allowed, ^not, ^no more,
      nicht, keine, no uses, no hagas, pas de, não, не надо, не нужно, не используй, нельзя, 不要, 别, 禁止, 不能,
      ないで, 하지 마, 지 마]
  obligation:
    weight: 1.0
    phrases: [should, must, have to, has to, need to, needs to, make sure, ensure, only, required, supposed to, important,
      muss, sollte, debe, hay que, doit, il faut, deve, должен, нужно, 必须, 应该, ください, べき, 해야]
  pushback:
    weight: 1.2
    phrases: [^no, ^nope, ^wait, ^actually, wrong, incorrect, thats not, not what i, why did you, why are you,
      why do you, not just, not only, revert, undo, too much, too many,
      too long, too verbose, ^nein, falsch, ^non, ^нет, неправильно, 不对, 错了, 違う, 아니]
  lapse:
    weight: 2.0
    phrases: [i told you, i already said, i said, i asked you, you forgot, you keep, you missed, you ignored, you didnt,
      you did not, you skipped, once again, ^again, how many times, schon wieder, otra vez, encore une fois, опять, 说过]
  habit:
    weight: 1.0
    phrases: [when we, when you, when i, before you, before we, after you, after every, after each, for all, for every,
      everywhere, consistent, consistently, assume]
  decision:
    weight: 1.2
    phrases: [decided, decision, go with, going with, lets, we use, we will, well use, switch to,
      stick with, stick to, standardize, settle on, ^use, ^keep, we dont, we do not, we only, we should, out of scope,
      wir verwenden, wir nutzen, usamos, on utilise, usiamo, используем, 我们用, 决定, 使用, にします, 사용]
  reason:
    weight: 0.8
    phrases: [because, since, so that, otherwise, the reason, the goal, the idea, the point, weil, porque, parce que,
      perché, потому что, 因为, ので, 때문]
  fact:
    weight: 0.7
    phrases: [we, our, i use, we have, we are, means, stands for, is called, fyi, note that, customers, users, production]
  report:
    weight: -0.8
    phrases: [error, fails, failed, failing, not working, doesnt work, does not work, seems, looks like, broke, broken,
      investigate, take a look, explain, ^fix, ^check, ^can you check, try again]
  one-off:
    weight: -1.0
    phrases: [for now, this time, just this once, this once, temporarily, just for this, just for today, only for today,
      as an exception, exceptionally, as a one off, diesmal, dieses mal, ausnahmsweise, esta vez, cette fois, в этот раз,
      这次, 今回だけ, 이번만]

# A prompt with one of these earns the agent a one-line reminder to save it. Here ^ also matches after a comma.
remind: [^always, ^never, we always, we never, i always, should always, should never, must always, must never,
  please always, please never, and always, and never, from now on, going forward, in future, in the future, next time,
  as a rule, ^remember, i prefer, we prefer, id rather, i dont like, i told you, i already said, you keep, you forgot,
  how many times, ^no ^, ^nope, thats wrong, not what i, ^dont use, ^do not use, ^dont ever, ^dont add, ^stop using,
  ^stop adding, please dont, please stop, ^we use, ^we dont, ^we only, we decided, lets go with, ab jetzt, ab sofort,
  niemals, bitte immer, ^siempre, ^nunca, a partir de ahora, désormais, ^sempre, ^всегда, ^никогда, впредь,
  以后, 一律, 记住, 不要再, 今後, 必ず, 앞으로, 항상]
