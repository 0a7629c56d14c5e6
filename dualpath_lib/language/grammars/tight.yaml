# English with tight selectional restrictions, so that it has about as many messages as the
# 75,330 that the paper counts. The words and constructions are the same, but each noun takes
# one adjective and most roles take a few fitting nouns. Entries replace those in english.yaml.
extends: english

adjectives:
  animate-only: {words: nice, nouns: man dog}
  silly: {words: silly, nouns: boy}
  funny: {words: funny, nouns: girl}
  loud: {words: loud, nouns: robin}
  quiet: {words: quiet, nouns: woman owl}
  general: {words: good, nouns: cake icecream croissant coffee}
  red: {words: red, nouns: cup car}
  blue: {words: blue, nouns: water book}
  pretty: {words: pretty, nouns: place}
  young: {words: young, nouns: cat grass}
  old: {words: old, nouns: wall table hay}

verbs:
  location:
    words: is
    word_class: copula
    weight: 0.16
    roles: {patient: animate, goal: place table}
    constructions: {locative: 1}
  motion:
    words: go walk
    word_class: intransitive verb
    roles: {patient: animate, goal: place car wall dog}
    constructions: {motion: 1}
  eating:
    words: eat
    word_class: transitive verb
    feature: AFFECTED
    roles: {agent: animate, patient: cake icecream croissant fodder}
    constructions: {active: 80, passive: 20}
  baking:
    words: bake
    word_class: transitive verb
    feature: CREATE
    roles: {agent: man woman boy girl, patient: cake croissant}
    constructions: {active: 80, passive: 20}
  making:
    words: make
    word_class: transitive verb
    feature: CREATE
    weight: 0.5
    roles: {agent: man woman boy girl, patient: thing}
    constructions: {active: 80, passive: 20}
  making for:
    words: make
    word_class: dative verb
    feature: CREATE
    weight: 0.5
    roles: {agent: man woman boy girl, patient: cake coffee, goal: animate}
    constructions: {prepositional benefactive: 50, double-object benefactive: 50}
  transfer:
    words: give throw
    word_class: dative verb
    roles: {agent: man woman boy girl, patient: cake cup book, goal: animate}
    constructions: {prepositional dative: 50, double object: 50}
  filling:
    words: fill
    word_class: change-of-state verb
    roles: {agent: man woman boy girl, patient: liquid fodder, goal: cup car place}
    constructions: {change of state: 1}
  putting:
    words: put pour
    word_class: cause-motion verb
    roles: {agent: man woman boy girl, patient: liquid icecream, goal: cup table}
    constructions: {cause-motion: 1}
  spraying:
    words: spray load
    word_class: spray-load verb
    roles: {agent: man woman boy girl, patient: water fodder, goal: car wall dog}
    constructions: {"spray-load, patient first": 50, "spray-load, goal first": 50}
