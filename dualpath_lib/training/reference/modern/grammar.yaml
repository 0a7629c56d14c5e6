roles: [action, agent, patient, goal]
verb_role: action
events: [EXIST, MOTION, CAUSE, AFFECTED, CREATE, EXPERIENCE, TRANSFER, CHANGE]
prominence: 0.8
nouns:
  animate: [man, woman, boy, girl, dog, cat, owl, robin]
  thing: [cake, icecream, croissant, cup, book, car, wall, table]
  place: [cafe, church]
  liquid: [water, coffee]
  fodder: [grass, hay]
adjectives:
  animate-only:
    words: [nice, silly, funny, loud, quiet]
    nouns: [animate]
  general:
    words: [good, red, blue, pretty, young, old]
    nouns: [any]
adjective_rate: 0.25
determiners:
  definite: [the]
  indefinite: [a]
  bare: [liquid, fodder]
  definite_rate: 0.5
phrase: [<determiner>, <adjective>, <noun>]
prepositions: [near, 'on', in, under]
function_words:
  preposition: [to, for, with, by]
  auxiliary: [is]
light_verbs: [is, go, make, give, put, fill]
goes_first:
  nouns: [animate]
  rate: 0.4
withheld:
  goal: [dog]
constructions:
  identity:
    form: [<patient>, <verb>, <patient>]
    events: [EXIST]
  locative:
    form: [<patient>, <verb>, <preposition>, <goal>]
    events: []
  motion:
    form: [<patient>, <verb>, <preposition>, <goal>]
    events: [MOTION]
  intransitive:
    form: [<patient>, <verb>]
    events: []
  active:
    form: [<agent>, <verb>, <patient>]
    events: [CAUSE, <feature>]
  passive:
    form: [<patient>, is, <verb>, by, <agent>]
    events: [<feature>, CAUSE]
  prepositional dative:
    form: [<agent>, <verb>, <patient>, to, <goal>]
    events: [CAUSE, MOTION, TRANSFER]
  double object:
    form: [<agent>, <verb>, <goal>, <patient>]
    events: [CAUSE, TRANSFER, MOTION]
  prepositional benefactive:
    form: [<agent>, <verb>, <patient>, for, <goal>]
    events: [CAUSE, <feature>, TRANSFER]
  double-object benefactive:
    form: [<agent>, <verb>, <goal>, <patient>]
    events: [CAUSE, TRANSFER, <feature>]
  change of state:
    form: [<agent>, <verb>, <goal>, with, <patient>]
    events: [CAUSE, CHANGE]
  cause-motion:
    form: [<agent>, <verb>, <patient>, <preposition>, <goal>]
    events: [CAUSE, MOTION]
  spray-load, patient first:
    form: [<agent>, <verb>, <patient>, <preposition>, <goal>]
    events: [CAUSE, MOTION, CHANGE]
  spray-load, goal first:
    form: [<agent>, <verb>, <goal>, with, <patient>]
    events: [CAUSE, CHANGE, MOTION]
verbs:
  identity:
    words: [is]
    roles:
      patient: [any]
    constructions: {identity: 1.0}
    feature: ''
    word_class: copula
    weight: 0.16
  location:
    words: [is]
    roles:
      patient: [any]
      goal: [any]
    constructions: {locative: 1.0}
    feature: ''
    word_class: copula
    weight: 0.16
  motion:
    words: [go, walk]
    roles:
      patient: [animate]
      goal: [any]
    constructions: {motion: 1.0}
    feature: ''
    word_class: intransitive verb
    weight: 1.0
  activity:
    words: [sleep, dance]
    roles:
      patient: [animate]
    constructions: {intransitive: 1.0}
    feature: ''
    word_class: intransitive verb
    weight: 0.16
  contact:
    words: [hit, chase]
    roles:
      agent: [animate]
      patient: [any]
    constructions: {active: 80.0, passive: 20.0}
    feature: AFFECTED
    word_class: transitive verb
    weight: 1.0
  eating:
    words: [eat]
    roles:
      agent: [animate]
      patient: [thing, place, fodder]
    constructions: {active: 80.0, passive: 20.0}
    feature: AFFECTED
    word_class: transitive verb
    weight: 1.0
  drinking:
    words: [drink]
    roles:
      agent: [animate]
      patient: [liquid]
    constructions: {active: 80.0, passive: 20.0}
    feature: AFFECTED
    word_class: transitive verb
    weight: 1.0
  baking:
    words: [bake]
    roles:
      agent: [animate]
      patient: [thing, place, liquid, fodder]
    constructions: {active: 80.0, passive: 20.0}
    feature: CREATE
    word_class: transitive verb
    weight: 1.0
  making:
    words: [make]
    roles:
      agent: [animate]
      patient: [thing, place, liquid, fodder]
    constructions: {active: 80.0, passive: 20.0}
    feature: CREATE
    word_class: transitive verb
    weight: 0.5
  making for:
    words: [make]
    roles:
      agent: [animate]
      patient: [thing, place, liquid, fodder]
      goal: [animate]
    constructions: {prepositional benefactive: 50.0, double-object benefactive: 50.0}
    feature: CREATE
    word_class: dative verb
    weight: 0.5
  feeling:
    words: [surprise, scare]
    roles:
      agent: [any]
      patient: [animate]
    constructions: {active: 80.0, passive: 20.0}
    feature: EXPERIENCE
    word_class: psych verb
    weight: 1.0
  transfer:
    words: [give, throw]
    roles:
      agent: [animate]
      patient: [any]
      goal: [animate]
    constructions: {prepositional dative: 50.0, double object: 50.0}
    feature: ''
    word_class: dative verb
    weight: 1.0
  filling:
    words: [fill]
    roles:
      agent: [animate]
      patient: [any]
      goal: [any]
    constructions: {change of state: 1.0}
    feature: ''
    word_class: change-of-state verb
    weight: 1.0
  putting:
    words: [put, pour]
    roles:
      agent: [animate]
      patient: [any]
      goal: [any]
    constructions: {cause-motion: 1.0}
    feature: ''
    word_class: cause-motion verb
    weight: 1.0
  spraying:
    words: [spray, load]
    roles:
      agent: [animate]
      patient: [any]
      goal: [any]
    constructions: {'spray-load, patient first': 50.0, 'spray-load, goal first': 50.0}
    feature: ''
    word_class: spray-load verb
    weight: 1.0
