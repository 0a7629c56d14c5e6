# A small language modelled loosely on Japanese: the verb comes last, a particle marks each
# noun's case, there are no determiners, and the object may be put before the subject.

roles: action agent theme recipient
events: ACT UNDERGO RECEIVE

nouns:
  person: sensei gakusei kodomo isha    # teacher, student, child, doctor
  animal: inu neko tori uma             # dog, cat, bird, horse
  food: ringo pan sakana mochi          # apple, bread, fish, rice cake
  thing: hon hana tegami kasa           # book, flower, letter, umbrella

adjectives:
  size: {words: ookii chiisai}          # big, small
  colour: {words: akai shiroi, nouns: animal food thing}   # red, white
phrase: <adjective> <noun>

constructions:
  intransitive:
    events: ACT
    form: <agent> ga <verb>
  transitive:
    events: ACT UNDERGO
    form: <agent> ga <theme> o <verb>
  scrambled:
    events: UNDERGO ACT
    form: <theme> o <agent> ga <verb>
  recipient first:
    events: ACT RECEIVE UNDERGO
    form: <agent> ga <recipient> ni <theme> o <verb>
  theme first:
    events: ACT UNDERGO RECEIVE
    form: <agent> ga <theme> o <recipient> ni <verb>

verbs:
  activity:
    words: neru hashiru                 # sleep, run
    roles: {agent: person animal}
    constructions: {intransitive: 1}
  seeing:
    words: miru sagasu                  # see, look for
    roles: {agent: person animal, theme: any}
    constructions: {transitive: 70, scrambled: 30}
  eating:
    words: taberu                       # eat
    roles: {agent: person animal, theme: food}
    constructions: {transitive: 70, scrambled: 30}
  giving:
    words: ageru miseru                 # give, show
    roles: {agent: person, theme: food thing, recipient: person animal}
    constructions: {recipient first: 60, theme first: 40}
