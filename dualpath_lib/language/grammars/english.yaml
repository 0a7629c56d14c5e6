# The language of Chang (2002), as his erratum says it was really used:
# only "make" takes a beneficiary. The book's guide explains every key.

roles: action agent patient goal
events: EXIST MOTION CAUSE AFFECTED CREATE EXPERIENCE TRANSFER CHANGE
prominence: 0.8            # a construction's event features take the levels 1, 0.8, 0.64

nouns:
  animate: man woman boy girl dog cat owl robin
  thing: cake icecream croissant cup book car wall table
  place: cafe church
  liquid: water coffee
  fodder: grass hay

adjectives:
  animate-only: {words: nice silly funny loud quiet, nouns: animate}
  general: {words: good red blue pretty young old, nouns: any}
adjective_rate: 0.25

determiners: {definite: the, indefinite: a, bare: liquid fodder, definite_rate: 0.5}
phrase: <determiner> <adjective> <noun>

prepositions: near on in under                            # these have concepts
function_words: {preposition: to for with by, auxiliary: is}   # these have none
light_verbs: is go make give put fill                     # nor do these

goes_first: {nouns: animate, rate: 0.4}   # how often animacy, not the weights, picks the form
withheld: {goal: dog}                     # never in a training set

# Event features are listed most prominent first. Nothing else signals word order.
constructions:
  identity:
    events: EXIST
    form: <patient> <verb> <patient>
  locative:
    form: <patient> <verb> <preposition> <goal>
  motion:
    events: MOTION
    form: <patient> <verb> <preposition> <goal>
  intransitive:
    form: <patient> <verb>
  active:
    events: CAUSE <feature>
    form: <agent> <verb> <patient>
  passive:
    events: <feature> CAUSE
    form: <patient> is <verb> by <agent>
  prepositional dative:
    events: CAUSE MOTION TRANSFER
    form: <agent> <verb> <patient> to <goal>
  double object:
    events: CAUSE TRANSFER MOTION
    form: <agent> <verb> <goal> <patient>
  prepositional benefactive:
    events: CAUSE <feature> TRANSFER
    form: <agent> <verb> <patient> for <goal>
  double-object benefactive:
    events: CAUSE TRANSFER <feature>
    form: <agent> <verb> <goal> <patient>
  change of state:
    events: CAUSE CHANGE
    form: <agent> <verb> <goal> with <patient>
  cause-motion:
    events: CAUSE MOTION
    form: <agent> <verb> <patient> <preposition> <goal>
  spray-load, patient first:
    events: CAUSE MOTION CHANGE
    form: <agent> <verb> <patient> <preposition> <goal>
  spray-load, goal first:
    events: CAUSE CHANGE MOTION
    form: <agent> <verb> <goal> with <patient>

# A weight is how often each verb of a group is drawn. The paper draws again when it gets
# "is", "sleep" or "dance": 4 of 21 entries, which leaves each 4/25 = 0.16 as likely as the others.
verbs:
  identity:
    words: is
    word_class: copula
    weight: 0.16
    roles: {patient: any}
    constructions: {identity: 1}
  location:
    words: is
    word_class: copula
    weight: 0.16
    roles: {patient: any, goal: any}
    constructions: {locative: 1}
  motion:
    words: go walk
    word_class: intransitive verb
    roles: {patient: animate, goal: any}
    constructions: {motion: 1}
  activity:
    words: sleep dance
    word_class: intransitive verb
    weight: 0.16
    roles: {patient: animate}
    constructions: {intransitive: 1}
  contact:
    words: hit chase
    word_class: transitive verb
    feature: AFFECTED
    roles: {agent: animate, patient: any}
    constructions: {active: 80, passive: 20}
  eating:
    words: eat
    word_class: transitive verb
    feature: AFFECTED
    roles: {agent: animate, patient: thing place fodder}
    constructions: {active: 80, passive: 20}
  drinking:
    words: drink
    word_class: transitive verb
    feature: AFFECTED
    roles: {agent: animate, patient: liquid}
    constructions: {active: 80, passive: 20}
  baking:
    words: bake
    word_class: transitive verb
    feature: CREATE
    roles: {agent: animate, patient: thing place liquid fodder}
    constructions: {active: 80, passive: 20}
  making:
    words: make
    word_class: transitive verb
    feature: CREATE
    weight: 0.5
    roles: {agent: animate, patient: thing place liquid fodder}
    constructions: {active: 80, passive: 20}
  making for:
    words: make
    word_class: dative verb
    feature: CREATE
    weight: 0.5
    roles: {agent: animate, patient: thing place liquid fodder, goal: animate}
    constructions: {prepositional benefactive: 50, double-object benefactive: 50}
  feeling:
    words: surprise scare
    word_class: psych verb
    feature: EXPERIENCE
    roles: {agent: any, patient: animate}
    constructions: {active: 80, passive: 20}
  transfer:
    words: give throw
    word_class: dative verb
    roles: {agent: animate, patient: any, goal: animate}
    constructions: {prepositional dative: 50, double object: 50}
  filling:
    words: fill
    word_class: change-of-state verb
    roles: {agent: animate, patient: any, goal: any}
    constructions: {change of state: 1}
  putting:
    words: put pour
    word_class: cause-motion verb
    roles: {agent: animate, patient: any, goal: any}
    constructions: {cause-motion: 1}
  spraying:
    words: spray load
    word_class: spray-load verb
    roles: {agent: animate, patient: any, goal: any}
    constructions: {"spray-load, patient first": 50, "spray-load, goal first": 50}
