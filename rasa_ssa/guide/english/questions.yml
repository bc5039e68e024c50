# The few word lists that questions and answers need. Model-written. Words are separated by spaces, with _ inside a term.

# Left out when names are matched.
articles: the a an and of
kinds_of_place: restaurant cafe bar grill kitchen pub bistro ristorante hotel tavern trattoria pizzeria brasserie
# Never a name, a branch or a subject by themselves.
function_words: >-
  the a an and or but of at in on to for from with about near by is are was it its they their there this that these
  those i we my our you your how hows what whats which who where wheres why when do does can any some one ones place
  branch location restaurant have has got get please not no yes very too really me us so
# These ask for the score itself. Other words, such as "spicy", need reviews that use them.
verdicts: >-
  good great nice decent fine ok okay alright excellent amazing worth worthwhile tasty delicious yummy best like love
  rate enjoy scratch all care well bad poor terrible awful rubbish crap disappointing overrated worse worst nightmare
high_praise: excellent amazing
negations: no not never without nothing nobody neither nor hardly t dont didnt wasnt isnt arent werent wouldnt
# A phrase made only of these and of verdicts says no more than the score does.
vague: >-
  food service place restaurant meal atmosphere experience ambience ambiance staff lovely fantastic wonderful superb
  brilliant fabulous outstanding perfect awesome average horrible very really so absolutely pretty quite just too the was is
  loved enjoyed liked recommend recommended highly people lunch dinner evening night choice vibe vibes value price prices
