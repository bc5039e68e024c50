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
  above below behind opposite beside branch location restaurant have has got get please not no yes very too really me us so
# These ask for the score itself. Other words, such as "spicy", need reviews that use them.
verdicts: >-
  good great nice decent fine ok okay alright excellent amazing worth worthwhile tasty delicious yummy best like love
  rate enjoy proper edible scratch all care well bad poor terrible awful rubbish crap disappointing overrated worse worst nightmare
whole: ratings stars standards overall place restaurant general generally downhill whole_thing all_in_all worth_going worth_a_visit bottom_line
# "Some good wine" is wine.
mild_praise: good great nice decent
any_place: place spot venue
before_nouns: the a my our their in on
high_praise: excellent amazing
negations: no not never without nothing nobody neither nor hardly t dont didnt wasnt isnt arent werent wont wouldnt unsuitable
# A phrase made only of these and of verdicts says no more than the score does.
vague: >-
  food service place restaurant meal atmosphere experience ambience ambiance staff lovely fantastic wonderful superb
  brilliant fabulous outstanding perfect awesome average horrible very really so absolutely pretty quite just too the was is
  loved enjoyed liked recommend recommended highly people lunch dinner evening night choice vibe vibes value price prices

# Cues that settle what the reader leaves open or tends to miss.
elsewhere: else elsewhere other others another alternative alternatives instead
places: where wheres anywhere somewhere places restaurants options ones suggestions ideas
visited: been tried done went
# These stand for something that the same message has named: "I love a roast, do they do a good one?"
stand_ins: one ones theirs
plurals: they them their those these
singulars: it that
# Before a subject, these say that it is of no concern. That is not a wish to avoid it.
indifferent: >-
  dont_care who_cares not_care not_fussed not_bothered not_worried dont_mind never_mind dont_need no_need
  doesnt_have_to doesnt_need dont_worry
swapping: swap replace switch substitute forget drop instead_of in_place_of rather_than
afresh: who whos which find best recommend suggest now instead actually new different forget scrap
reconsidering: that_change_things that_change_anything that_change_your make_a_difference make_any_difference
booking: put_us_down put_me_down book_us book_me pencil_us pencil_me
specials: todays_special todays_specials specials_today special_today specials_tonight
farewells: bye goodbye goodnight good_night cya see_you thats_all
letdowns: not_much_help not_much_use no_help not_helpful not_very_helpful unhelpful useless not_helping
just_eaten: yesterday last_night all_week
ordering: order get have try
for_less: for_less less_money
greetings: hows_it_going how_is_it_going hows_things how_are_things hows_your_day hows_life
cuisine_questions: >-
  what_cuisine which_cuisine kind_of_food sort_of_food type_of_food kinda_food style_of_food kind_of_cuisine type_of_cuisine
  what_do_they_serve

# Kinds of cooking that a guide may have no restaurant of.
cuisines: >-
  italian indian thai chinese japanese french greek turkish mexican korean lebanese spanish vietnamese american ethiopian
  caribbean jamaican persian polish brazilian german peruvian moroccan portuguese nigerian malaysian indonesian filipino
  pakistani nepalese sri_lankan argentinian cuban russian georgian african

# These belong to a theme, but what reviews say of the rest of it is no answer about them.
fixtures: >-
  high_chair highchair baby_changing play_area kids_menu childrens_menu teenager stair lift elevator cake candle balloon
  socket karaoke dart bingo pool_table shisha family_run tasting_menu mothers_day fathers_day easter wedding

# A sentence with one of these often says something else of its subject than its tone suggests.
hedges: but though although however despite if unless could might except only shame imagine expected hoping wish

# In a search, these are a wish for good service.
servers: service staff waiters
# "A glass of wine" is wine.
servings: glass bottle slice piece plate bowl cup pint

# These count towards the score for food, but make a poor example of it.
drinks: drink drinks cocktail cocktails wine wines beer beers ale ales

# Reviews use any of a group's words for the same thing.
synonyms: >-
  dessert=pudding=desert starter=appetizer=appetiser main=entree beer=pint=ale=lager vegetable=veg lift=elevator
  prawn=shrimp chip=fry=fries aubergine=eggplant fireplace=log_fire=open_fire=real_fire meze=mezze
  doughnut=donut whisky=whiskey squid=calamari photo=picture luggage=suitcase high_chair=highchair bike=bicycle
  kids_menu=childrens_menu=children_s_menu=kid_s_menu=child_menu play_area=playground teenager=teen=teenage
  mothers_day=mother_s_day=mothering_sunday fathers_day=father_s_day family_run=family_owned=family_business
  window_table=window_seat=by_the_window

# Slang, and the plain word that the reader is given in its place.
slang: >-
  curry_house=indian gastropub=pub gastro_pub=pub coffee_shop=cafe steak_house=steakhouse pizzeria=pizza
  ruby=curry afters=desserts chippy=chips takeout=takeaway bubbly=prosecco fizz=prosecco cuppas=tea butty=sandwich avo=avocado
  rip_off=overpriced ripoff=overpriced spenny=expensive spendy=expensive exxy=expensive dearer=pricier boozer=pub resto=restaurant gaff=place scran=food
  bogs=toilets lavs=toilets brekkie=breakfast brekky=breakfast bday=birthday pud=dessert puds=desserts
  bevs=drinks bevvies=drinks bevvy=drink vino=wine cuppa=tea sarnie=sandwich sarnies=sandwiches spuds=potatoes
  kiddos=kids kiddies=kids sprogs=kids bairns=kids nippers=kids littlies=kids doggo=dog pup=dog pupper=dog
  footy=football footie=football rezzie=reservation resy=reservation ressie=reservation
  gran=grandma granny=grandma nana=grandma gramps=grandad missus=wife hubby=husband
  powerchair=wheelchair manky=dirty minging=dirty grotty=dirty chocka=crowded naff=bad mid=average shite=bad shit=bad
  banging=great peng=delicious lush=great owt=anything nowt=nothing summat=something stake=steak muscles=mussels
