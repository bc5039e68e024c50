# The few word lists that questions and answers need. Model-written. Words are separated by spaces, with _ inside a term.

# Left out when names are matched.
articles: the a an and of
kinds_of_place: restaurant cafe bar grill kitchen pub bistro ristorante hotel tavern trattoria pizzeria brasserie
# A name can be said without these at its start.
particles: la le les el il da de di du al chez don dona casa
# Never a name, a branch or a subject by themselves.
function_words: >-
  the a an and or but of at in on to for from with about near by is are was it its they their there this that these
  those i we my our you your how hows what whats which who where wheres why when do does can any some one ones place
  branch location restaurant have has got get please not no yes very too really me us so
# These ask for the score itself. Other words, such as "spicy", need reviews that use them.
verdicts: >-
  good great nice decent fine ok okay alright excellent amazing worth worthwhile tasty delicious yummy best like love
  rate enjoy proper edible scratch all care well bad poor terrible awful rubbish crap disappointing overrated worse worst nightmare
high_praise: excellent amazing
negations: no not never without nothing nobody neither nor hardly t dont didnt wasnt isnt arent werent wouldnt
# A phrase made only of these and of verdicts says no more than the score does.
vague: >-
  food service place restaurant meal atmosphere experience ambience ambiance staff lovely fantastic wonderful superb
  brilliant fabulous outstanding perfect awesome average horrible very really so absolutely pretty quite just too the was is
  loved enjoyed liked recommend recommended highly people lunch dinner evening night choice vibe vibes value price prices

# Cues that confirm or correct the reader.
# Nothing is left out of an answer unless the question has one of these, or a negation.
excluding: >-
  than except excluding besides apart aside instead other else but outside away like similar alternative alternatives
  hate hates sick tired bored fed_up forget avoid skip minus bar cant wont doesnt rather been done enough off
# With one of these, or a negation, a bare "Yes" could be taken either way.
doubting: >-
  or avoid problem problems issue issues trouble hassle mind ban banned refuse turn awkward weird hard difficult struggle
  regret mistake unsuitable wrong out_of_place worry worried bored annoyed frown frowned cant wont doesnt less too_much
  bad poor terrible awful rubbish crap nightmare where wheres what whats which why when
# "Yes" means that a place suits an occasion only after one of these.
suiting: >-
  good great nice decent fine ok okay alright suitable suit suits friendly welcome welcomes allow allows allowed bring take
  work works cater caters recommend right possible
elsewhere: else elsewhere other others another similar like_that like_it a_good_one a_better_one
searching: where wheres anywhere somewhere elsewhere who similar like_that like_it places restaurants
alike: similar like_that like_it same_sort same_kind
seeking: need needs looking somewhere anywhere recommend suggest ideas suggestions
dismissing: forget scrap never_mind instead_of other_than except apart_from besides
going_back: go_back back_to previous one_before other_one earlier_one
all_of_them: the_three all_three all_four of_them_all all_of_them
the_rest: other_two the_rest the_others
comparing: than vs v versus or compare compared compares comparison against worse difference as beat beats between same more less stack
disliking: low bad badly poor poorly hate hated dislike
lately: lately recently nowadays these_days anymore any_more than_before used_to
changing: more less worse better still gone got getting
disbelieving: u_sure you_sure really says_who source prove_it evidence believe
closing: >-
  thanks thank thx thanx ta ty cheers bye goodbye night goodnight nvm nevermind never_mind forget_it hang_on hold_on brb
  one_sec have_a_think think_about_it thats_all thats_it all_i_needed laters see_ya see_you will_do sorted sounds_good
  sounds_like_a_plan well_go ill_go well_try ill_try ill_book ill_pass that_helps helpful
  not_for_me ill_tell ill_ask ill_let ill_leave ill_check leave_it im_off done
asking: how hows what whats which who whos where wheres why when is are does can could would any anywhere somewhere and also but
greeting: hi hiya hello hey heya yo morning afternoon evening help
the_place: it its they their there them that this he she
# Kinds of cooking that a guide may have no restaurant of.
cuisines: >-
  italian indian thai chinese japanese french greek turkish mexican korean lebanese spanish vietnamese american ethiopian
  caribbean jamaican persian polish brazilian german peruvian moroccan portuguese nigerian malaysian indonesian filipino
  pakistani nepalese sri_lankan argentinian cuban russian georgian african

# Slang, and the plain word that the reader is given in its place.
slang: >-
  spenny=expensive spendy=expensive exxy=expensive dearer=pricier boozer=pub resto=restaurant gaff=place scran=food
  bogs=toilets lavs=toilets brekkie=breakfast brekky=breakfast bday=birthday pud=dessert puds=desserts
  bevs=drinks bevvies=drinks bevvy=drink vino=wine cuppa=tea sarnie=sandwich sarnies=sandwiches spuds=potatoes
  kiddos=kids kiddies=kids sprogs=kids bairns=kids nippers=kids littlies=kids doggo=dog pup=dog pupper=dog
  footy=football footie=football rezzie=reservation resy=reservation ressie=reservation
  gran=grandma granny=grandma nana=grandma gramps=grandad missus=wife hubby=husband
  powerchair=wheelchair manky=dirty minging=dirty grotty=dirty chocka=crowded naff=bad shite=bad shit=bad
  banging=great peng=delicious lush=great owt=anything nowt=nothing summat=something
