# The guide's aspects, model-written. docs/guide.md explains the keys; `--aspects FILE` takes another such file.
# Words are separated by spaces, with _ inside a term of several words. Nouns are singular.
food:
  topics: >-
    food meal cuisine menu cooking flavor flavour taste ingredient dinner lunch breakfast brunch supper fare
    selection variety option choice offering presentation seasoning texture recipe special chef cook kitchen
    wine_list drink_list buffet quality produce grub fast_food tasting_menu set_menu beverage
  dishes: >-
    dish plate course starter appetizer appetiser entree entrée main side dessert desert pudding snack platter
    tapa tapas meze mezze antipasto antipasti canape nibble drink cocktail mocktail wine beer ale lager cider
    stout sake sangria margarita martini mojito mimosa negroni spritz gin whisky whiskey vodka rum tequila
    champagne prosecco merlot pinot chardonnay coffee espresso latte cappuccino tea chai juice smoothie
    lemonade soda shake milkshake lassi bread roll bun bagel baguette toast focaccia brioche croissant pastry
    muffin scone biscuit cornbread naan roti paratha pita flatbread tortilla sourdough breadstick pancake waffle
    crepe omelet omelette egg benedict granola porridge oatmeal grits bacon sausage ham salami prosciutto
    chorizo pastrami charcuterie pate terrine foie_gras meat beef steak filet fillet ribeye sirloin mignon
    brisket veal lamb mutton goat pork rib chop belly loin tenderloin shank oxtail venison rabbit liver chicken
    duck turkey quail wing drumstick nugget roast meatball meatloaf burger hamburger cheeseburger slider hot_dog
    sandwich panini wrap sub blt kebab kabob skewer shawarma gyro falafel hummus tzatziki baklava moussaka
    souvlaki tagine couscous schnitzel goulash pierogi stew casserole chili chilli soup broth bisque chowder
    gazpacho gumbo jambalaya salad caesar coleslaw slaw dressing sauce gravy salsa dip guacamole guac chutney
    pesto aioli mayo butter cheese mozzarella burrata halloumi paneer feta fondue fish seafood shellfish salmon
    tuna cod haddock halibut bass seabass bream trout snapper sole swordfish catfish tilapia branzino mackerel
    sardine anchovy yellowtail eel shrimp prawn lobster crab crabcake scallop oyster mussel clam squid calamari
    octopus caviar ceviche tartare carpaccio scampi sushi sashimi nigiri maki omakase tempura teriyaki katsu
    ramen udon soba miso edamame gyoza yakitori bento wagyu dumpling dim_sum bao wonton potsticker noodle
    chow_mein lo_mein pad_thai satay laksa pho banh_mi bibimbap bulgogi kimchi tofu hot_pot rice curry masala
    tikka korma vindaloo biryani dal dhal daal samosa pakora bhaji dosa tandoori thali pizza slice crust dough
    topping pepperoni margherita calzone pasta spaghetti linguine fettuccine tagliatelle pappardelle penne
    rigatoni ravioli tortellini gnocchi lasagna lasagne carbonara bolognese ragu alfredo risotto polenta
    bruschetta arancini parmigiana macaroni mac paella croquette empanada taco burrito enchilada quesadilla
    fajita nacho tamale mole carnitas arepa plantain potato fry chip mash hash vegetable veggie veg greens bean
    lentil chickpea pea corn spinach kale broccoli asparagus artichoke cauliflower cabbage carrot beet sprout
    eggplant aubergine zucchini mushroom truffle onion garlic tomato pepper olive pickle avocado lettuce fruit
    apple banana mango berry strawberry cake cheesecake cupcake pie tart quiche crumble cobbler brownie cookie
    donut doughnut churro cannoli tiramisu mousse souffle brulee custard flan panna_cotta ice_cream gelato
    sorbet sundae chocolate yogurt macaron bbq barbecue
    lox congee knish latke blintz moule frite escargot confit cassoulet bouillabaisse uni toro urchin
    chilaquile tostada pupusa kofta kofte dolma spanakopita raita kulfi chow_fun pierogy fritter
    frittata crostini cioppino osso_buco scallopini piccata marsala trifle pasty haggis tartine
    monkfish grouper mahi dorade crudo pompano minestrone gnochi
    cold_beer fish_and_chip amuse_bouche garlic_knot crabmeat pot_sticker main_course app sweet_potato short_rib sour_cream hot_sauce hot_chocolate soft_drink small_plate sweet_and_sour hot_and_sour
  implies: >-
    delicious tasty yummy yum delish scrumptious delectable flavorful flavourful flavorless flavourless
    tasteless bland inedible overcooked undercooked underseasoned unseasoned soggy salty succulent juicy
    mouthwatering mouth_watering appetizing unappetizing rubbery chewy burnt burned well_seasoned well_cooked
    cooked_to_perfection melt_in_your_mouth food_poisoning
  senses:
    4.1: hot rich light crisp moist creamy smooth fluffy buttery homemade extensive varied wide diverse simple
    3.7: warm soft sweet spicy strong large huge big long thin thick delicate
    2.4: limited small short heavy plain sour bitter flat pink
    1.9: cold dry tough hard raw frozen old weak lukewarm tepid oily fatty fishy canned gritty gummy runny wet
service:
  topics: >-
    service staff server waiter waitress waitstaff wait_staff host hostess manager management owner proprietor bartender
    barman barmaid barista sommelier maitre team employee crew busboy busser cashier receptionist doorman
    bouncer security hospitality attitude wait delivery reservation booking welcome greeting attention
    personnel svc treatment steward waitperson worker he she
  implies: >-
    attentive inattentive rude polite impolite courteous discourteous helpful unhelpful friendly unfriendly
    accommodating unaccommodating knowledgeable professional unprofessional prompt promptly efficient
    inefficient slow slowly condescending dismissive arrogant surly snooty snotty gracious hospitable personable
    understaffed incompetent ignore forget apologize ignored rush rushed overbooked rudely rudeness kept_waiting looked_after
    taken_care_of had_to_wait had_to_ask least_bothered
  senses:
    4.1: quick quickly fast swift warm smooth sweet kind patient smiling smiley funny easy discreet short
    2.0: cold long late absent missing lost confused distracted overwhelmed loud stiff
price:
  topics: price pricing cost value bill money deal charge fee tab price_tag markup priced dollar buck penny
  implies: >-
    expensive inexpensive pricey pricy overpriced over_priced cheap affordable costly exorbitant extortionate
    reasonably_priced well_priced fairly_priced moderately_priced bargain ripoff rip_off overcharge economical
    waste_of_money value_for_money worth_the_money worth_the_price worth_every_penny break_the_bank
    an_arm_and_a_leg bang_for_the_buck bang_for_your_buck reasonable spendy overcharged
    a_small_fortune a_fortune highway_robbery daylight_robbery through_the_nose
  senses:
    4.1: cheap low fair right competitive modest moderate
    2.1: high steep hefty dear inflated huge big hidden
    1.5: outrageous insane astronomical crazy
atmosphere:
  topics: >-
    atmosphere ambience ambiance ambient decor décor decoration vibe setting environment interior design
    lighting light view scenery music band dj jazz pianist entertainment mood feel surroundings scene crowd
    room dining_room space seating seat chair booth furniture furnishing patio terrace garden rooftop deck
    courtyard fireplace artwork art theme energy buzz playlist layout lounge clientele wall candle architecture scent
  implies: >-
    cozy cosy romantic intimate relaxing relaxed laid_back comfortable comfy uncomfortable cramped crowded
    overcrowded spacious airy chic stylish trendy quaint charming elegant classy homey homely inviting lively
    vibrant atmospheric sleek hip rustic upbeat stuffy drab dreary gloomy claustrophobic decorated sterile tacky dated dingy
    unromantic well_decorated well_appointed packed_like_sardines
  senses:
    4.0: large big warm bright modern casual soft open rustic sleek hip upbeat
    2.2: cheap cold dark hot freezing tight harsh dead old worn chilly hard tiny small
place:
  topics: >-
    place restaurant spot location venue cafe café bar pub bistro diner eatery joint establishment building
    neighborhood neighbourhood parking bathroom restroom toilet loo table floor cutlery silverware tablecloth
    napkin steakhouse pizzeria trattoria hygiene cleanliness
  implies: clean dirty filthy spotless grimy grubby unclean unsanitary unhygienic tidy
  senses:
    3.8: convenient central easy warm modern casual bright large big huge sweet
    2.6: small tiny
    2.2: sticky cold dark freezing greasy
portion:
  topics: portion serving size helping quantity amount portion_size
  implies: well_portioned skimpy measly meager meagre still_hungry left_hungry
  of_dishes: filling huge big large enormous massive gigantic giant generous tiny small minuscule miniscule plentiful
  senses:
    4.3: huge enormous massive gigantic giant generous plentiful hearty ample hefty
    4.0: big large filling sizeable substantial healthy
    2.1: small little modest stingy light
    1.7: tiny minuscule miniscule
noise:
  topics: noise noise_level acoustics volume sound din
  implies: >-
    noisy loud quiet deafening peaceful blaring raucous rowdy echoey tranquil hear_each_other
    hear_ourselves hear_yourself
  senses:
    4.0: low minimal moderate soft
    2.0: high constant
