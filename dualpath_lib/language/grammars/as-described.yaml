# The language as the paper describes it, before the erratum. Every transitive verb takes a
# beneficiary in half of its sentences, "make" and "bake" also as a double object, and a place
# can be a beneficiary. Entries replace those of the same name in english.yaml.
extends: english

verbs:
  contact:
    words: hit chase
    word_class: transitive verb
    feature: AFFECTED
    weight: 0.5
    roles: {agent: animate, patient: any}
    constructions: {active: 80, passive: 20}
  contact for:
    words: hit chase
    word_class: transitive verb
    feature: AFFECTED
    weight: 0.5
    roles: {agent: animate, patient: any, goal: animate place}
    constructions: {prepositional benefactive: 1}
  eating:
    words: eat
    word_class: transitive verb
    feature: AFFECTED
    weight: 0.5
    roles: {agent: animate, patient: thing place fodder}
    constructions: {active: 80, passive: 20}
  eating for:
    words: eat
    word_class: transitive verb
    feature: AFFECTED
    weight: 0.5
    roles: {agent: animate, patient: thing place fodder, goal: animate place}
    constructions: {prepositional benefactive: 1}
  drinking:
    words: drink
    word_class: transitive verb
    feature: AFFECTED
    weight: 0.5
    roles: {agent: animate, patient: liquid}
    constructions: {active: 80, passive: 20}
  drinking for:
    words: drink
    word_class: transitive verb
    feature: AFFECTED
    weight: 0.5
    roles: {agent: animate, patient: liquid, goal: animate place}
    constructions: {prepositional benefactive: 1}
  baking:
    words: bake
    word_class: transitive verb
    feature: CREATE
    weight: 0.5
    roles: {agent: animate, patient: thing place liquid fodder}
    constructions: {active: 80, passive: 20}
  baking for:
    words: bake
    word_class: dative verb
    feature: CREATE
    weight: 0.5
    roles: {agent: animate, patient: thing place liquid fodder, goal: animate place}
    constructions: {prepositional benefactive: 50, double-object benefactive: 50}
  making for:
    words: make
    word_class: dative verb
    feature: CREATE
    weight: 0.5
    roles: {agent: animate, patient: thing place liquid fodder, goal: animate place}
    constructions: {prepositional benefactive: 50, double-object benefactive: 50}
  feeling:
    words: surprise scare
    word_class: psych verb
    feature: EXPERIENCE
    weight: 0.5
    roles: {agent: any, patient: animate}
    constructions: {active: 80, passive: 20}
  feeling for:
    words: surprise scare
    word_class: psych verb
    feature: EXPERIENCE
    weight: 0.5
    roles: {agent: any, patient: animate, goal: animate place}
    constructions: {prepositional benefactive: 1}
