# The small words that mining's rules look for. Model-written.
# Spaces separate the terms of a list, and _ stands for the space inside a term.

# Telling English from other languages. The foreign words are short ones from the languages that share most
# words with English. The English ones include praise and blame that no other language has, since a short
# review may be only one of those and a foreign dish.
english_words: >-
  the and were are with this that very but for not it they you of to my our had have
  great good amazing delicious loved tasty yummy lovely friendly awesome awful rude worst
foreign_words: >-
  el la los las que muy pero y fue es con por una un le les est et très tres mais du pour pas il molto che non e
  è di per der das und ist sehr nicht aber mit het een en de zeer maar muito não com och är

# What changes the meaning of an opinion word.
negators: not no never seldom rarely hardly barely scarcely neither nor without zero less least nothing
negating_pairs: far_from less_than anything_but nowhere_near lack_of devoid_of
nobody: nobody none nothing neither noone
# After a negator, these deny nothing: "no doubt", "not to mention".
emphatic_after_negator: doubt question mention wonder
# "I don't think it is clean" denies that it is clean. "I can't believe how clean it is" does not.
beliefs: think thought say said find found call consider feel felt seem sure mean describe make made
wishes: wish wished hope hoped hoping expect expected expecting supposed need needs needed prefer wanted
# What the reviewer only passes on: "we were told that the food was great".
hearsay: told heard hear read promised assured
modals: could would should might 'd
# There cannot be too much of these, so "too good" is strong praise. "Too sweet" and "too friendly" are blame.
never_excessive: >-
  good great delicious tasty yummy amazing awesome wonderful lovely beautiful gorgeous pretty cute adorable
  fabulous fantastic fun kind nice helpful happy tender fresh flavorful flavourful excellent perfect
  cool generous courteous superb brilliant scrumptious delightful charming enjoyable
# These say that there was too much of what follows.
excess: too overly excessively unbearably sickly sickeningly cloyingly annoyingly uncomfortably unpleasantly overpoweringly
# "Not too sweet" is praise, where "not too fresh" is blame.
good_in_measure: sweet spicy rich strong creamy buttery thick thin soft fancy trendy quiet bright casual
# These are meant to be cold.
served_cold: beer ale lager cider champagne prosecco soda lemonade juice shake milkshake margarita martini gazpacho
# A denial of these reaches what they are about: "never a problem with slow service", "couldn't ask for better".
pass_denial_on: problem problems issue issues complaint complaints trouble ask asked
# Verbs with which a comparison speaks of other restaurants: "I've had better", "you can find better".
sampled: had seen tasted eaten
obtainable: find get

# Pairs of words in which the adjective judges nothing.
set_phrases: >-
  happy_hour late_night fine_dining at_best for_good pretty_much good_luck good_thing good_news fair_enough
  be_fair even_better even_worse matters_worse their_best too_bad good_friend best_friend on_average fresh_air
  as_long a_little very_little good_sign better_off good_grief out_loud good_friday sad_to
  rush_back rushing_back hurry_back big_fan big_fans huge_fan huge_fans great_britain high_point high_points
# Longer idioms that judge nothing.
set_idioms: >-
  loud_and_clear sweet_and_sour hot_and_sour fair_and_square high_and_low
  at_all_costs at_any_cost side_by_side the_price_you_pay slow_cooked slow_roasted slow_braised slow_smoked
# In "a big disappointment" and "a real treat", these only strengthen the noun.
strengtheners: big huge great real major massive total complete absolute utter enormous
# Adjectives that cannot stand before their topic: "the pie is worth it" is no "worth pie".
only_after_a_noun: worth alright ok okay
# Adjectives that are no part of a topic's name, unlike "green" in "green curry".
not_part_of_a_name: other same only whole entire overall first second last next many few several much own such usual real

# Finding what an opinion is about.
speakers: i we you us me everyone everybody nobody
name_nothing: it one ones this that anything so
parts: all some most none both each one any many rest lot couple few half bit piece
contrasts: but although though however while whereas yet
clause_breaks: ", ; : - -- ( ) but although though while however because"
# "A great dining experience" is about the dining.
vague_heads: experience time hands lover lovers fan
# Price words that are just as often about service, as in "the bill took an hour".
not_only_price: bill tab deal charge
# Words that can make a passage be about noise. So can a conversation, but only if it was easy or hard to have.
about_hearing: >-
  hear heard hearing shout shouting yell yelling scream screaming music band talk talking speak converse ears
  quietly quieter loudly louder loudness noisey noisier silent silence calm chatter echo blasting
  nosier lively vibrant bustling buzz buzzing energetic relaxed relaxing chilled intimate romantic serene busy
ease_of_talking: >-
  could couldn can able unable hard difficult easy easily impossible possible allow allowed allows allowing carry
  hold enough conducive for without no not

# What takes long without anyone being kept waiting: "takes 14 hours to smoke".
slow_by_nature: >-
  smoke smoked marinate marinated braise braised ferment prove cure age simmer roast slow drive driving walk
  walking travel park eat eating finish digest enjoy explore here there home train flight journey trip ride tour
# What a diner waits for: "an hour before our mains came".
awaited: >-
  came come arrived arrive arriving appeared served serve seated seat sat order ordered ordering brought bring got
  get getting received took taken acknowledged anyone someone anybody nobody nothing food drinks waiter waitress server
  comes arrives deliver delivered delivery service bill check table seats reservation reservations
# Words between a topic and its mark: "the food was a solid 8/10".
before_a_mark: is was are were gets get deserves a an solid easy easily definitely only just about rating quality wise overall also
# A plain number after one of these is no mark: "Group size: 4".
counted: group party table time per
# Words that make what stands before a mark a remark, and no heading.
not_in_a_label: i we you they it is was are were had but though so not no all overall
