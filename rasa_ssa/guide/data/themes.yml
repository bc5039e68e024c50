# What open questions are about, and the words that reviews use for it. Model-written.
# The question reader maps a diner's wording to a theme. After adding one, train it again (recipes/guide/reader.py).
#
# about:   how an answer names the theme, if not by its key
# find:    terms, separated by commas. a/b is either word, a+ is also its plural, and _ joins words into one choice.
#          "a ~ b" wants both within five words, and "a & b" wants both in the sentence
# skip:    terms that rule a sentence out
# kind:    trouble (something that went wrong, counted as reports), occasion (something that a place can suit)
#          or fact (something that is neither good nor bad, and gets quotes without a verdict)
# aspect:  the score that stands nearest
# caution: the key of `Wording.declined` that opens the answer

# Who is going, and why
children:
  kind: occasion
  find: kid+, child, children, childrens, toddler+, infant+, little one+, family friendly, for families, young family/families, highchair+, high chair+, pram+, pushchair+, stroller+, buggy, our/my baby, babies, play area, playground, grandchildren, grandkids, 2/3/4/5/6/7/8/9/10 year_old+ son/daughter
  skip: like a child/kid, as a child/kid, like children/kids, mother/father of my/our, felt/feel/feels like, child size/sized
family:
  about: family meals
  kind: occasion
  find: family meal+/dinner+/lunch/gathering+/celebration+/friendly/outing, for/with family/families, with my/our/the family/parents/mum/mom/dad, whole family, grandparents, in laws
groups:
  kind: occasion
  find: large/big/larger/small/our group+, group of, for groups, group booking+/dinner+/meal+, large/big party/parties, party/table of/for 6/7/8/9/10/11/12/14/15/16/20/six/seven/eight/nine/ten/twelve, 8/9/10/12/15/20/eight/ten/twelve of us
birthdays: {kind: occasion, find: "birthday+, bday, b day"}
anniversaries: {kind: occasion, find: "anniversary, anniversaries, golden/ruby/silver/diamond wedding"}
celebrations:
  about: special occasions
  kind: occasion
  find: special occasion+, celebrate, celebrated, celebrating, celebration+, graduation, engagement
dates:
  about: dates or romance
  kind: occasion
  aspect: atmosphere
  find: romantic, romance, date night+, first/second date, for/on a date, date spot/place, for couples, valentine+, proposed to/here/there, my/the proposal, to propose, got engaged, candlelit
business:
  about: business meals
  kind: occasion
  find: business lunch/lunches/dinner+/meal+/meeting+, client+ ~ lunch/dinner/took/entertain/entertaining, work lunch/dinner/event/do/meal/party, colleague+, coworker+, co worker+, corporate event+/dinner
after work: {about: drinks after work, kind: occasion, find: "after work, afterwork"}
friends: {about: going with friends, kind: occasion, find: "with friends/mates/girlfriends, with my/some friends/girlfriends, girls night, catch up with, group of friends"}
solo: {about: eating alone, kind: occasion, find: "solo, came/went/was/dined/ate/here/there on my own, came/went/was/dined/ate/here/there by myself, dine/dining/dined/eat/eating/ate alone, table for one, single/lone diner+"}
events:
  about: parties or private events
  kind: occasion
  find: private room+/dining/hire/event+/party/area/function, function room, wedding+, hen/stag do/party, christmas/office/birthday/engagement party, baby/bridal shower, christening, funeral, hired
theatre: {about: eating before a show, kind: occasion, find: "theatre, theater, pre show/theatre/theater, before a/the/our show/concert, broadway show, matinee"}
holidays: {about: Christmas or other holidays, find: "christmas, xmas, thanksgiving, new year+ eve/day, nye, easter, mother/mothers/father/fathers day, mother/father s day"}
laptops: {about: working or studying there, kind: occasion, find: "laptop+, to work from, get some work done, studying, power socket+/outlet+, plug socket+"}
dogs: {kind: occasion, find: "dog+, pet friendly, pets, puppy, pooch, doggy, doggie", skip: "hot/corn/chili dog+, dog food, dog s dinner"}
access:
  about: disabled access
  kind: occasion
  find: wheelchair+, wheel chair+, disabled, disability, handicap, handicapped, step free, mobility, crutches, ramp, accessibility, walking stick/frame
elderly: {about: older guests, kind: occasion, find: "elderly, my/our nan/nana/gran, granny, grandma, grandmother, grandad, grandpa, grandfather, grandparents, pensioner+, seniors, senior citizen+"}
tourists: {kind: fact, find: "tourist+, touristy"}

# What a place has
parking: {find: "parking, car park, carpark, valet, parked, to park, can park"}
transport: {about: getting there, find: "tube, subway, metro, station ~ walk/near/close/from/train, bus stop, public transport, easy/hard/difficult to find/get_to, walking distance"}
location: {about: the location, aspect: place, find: "location, located, neighbourhood, neighborhood"}
view: {about: the view, aspect: atmosphere, find: "view+, skyline, panorama, panoramic, overlooking, overlooks, sunset+", skip: "in my/our view, point of view"}
waterside: {about: being by the water, find: "river, riverside, canal, canalside, waterfront, waterside, seafront, lakeside, harbour, harbor, by/on/overlooking the water/sea/lake/beach/thames"}
outdoors:
  about: sitting outside
  find: terrace+, patio, beer/pub/back/lovely/nice/large/big garden, in the garden, garden area, courtyard, al fresco, alfresco, outdoor+, outside seating/area+/table+/space/bar, sit/sat/sitting/seated/eat/ate/table+/seating outside, balcony
rooftop: {about: the rooftop, find: "rooftop+, roof top/terrace/garden/bar"}
heating: {about: the room's temperature or heaters, find: "heater+, heating, heated, heat lamp+, blanket+, air conditioning/con/conditioner, aircon, draughty, drafty, chilly night/evening, we/i were/was freezing, room/inside/restaurant ~ freezing/stuffy/boiling", skip: "re heated, in blanket+, food/dish ~ heated"}
shelter: {about: rain or cover, find: "rain, raining, rained, rainy, bad/wet weather, covered area/terrace, under cover, undercover, retractable, awning"}
music: {about: the music, aspect: atmosphere, find: "music, dj+, playlist, tunes"}
live music: {find: "live music/band+/jazz/singer/entertainment, band+ ~ playing/played/live, singer+, pianist, musician+, saxophonist, sax player, guitarist, gig+"}
dancing: {find: "dance, dancing, danced, dancefloor, boogie"}
sport: {about: watching sport, find: "football, footie, footy, rugby, sport+, big screen+, tv+, watch/watching/watched the game/match, world cup"}
quiz: {about: quizzes or games, find: "quiz, quizzes, trivia, karaoke, board games, pool table+, darts, bingo"}
wifi: {find: "wifi, wi fi, internet"}
toilets: {about: the toilets, aspect: place, find: "toilet+, loo+, restroom+, bathroom+, washroom+, lavatory, rest room+"}
cleanliness: {aspect: place, find: "clean, cleanliness, dirty, filthy, spotless, hygiene, hygienic, unhygienic, unclean, unsanitary, grubby, grimy, sticky table+/floor+/menu+", skip: "clean flavours/flavors/taste/plates, come clean"}
spacing:
  about: the space between tables
  aspect: atmosphere
  find: cramped, crammed, squashed, spacious, elbow room, close together, tight squeeze/space/fit, tightly packed, table+ ~ spaced/apart/spacing, table+ & too_close/so_close/very_close/quite_close, packed in
seating: {about: the seating, aspect: atmosphere, find: "seating, seats, communal/shared/sharing/long table+, communal, share a table, chair+, booth+, sofa+, stool+, bench+"}
decor: {about: the decor, aspect: atmosphere, find: "decor, decorated, decoration+, interior+, furnishings, instagrammable, instagram"}
lighting: {about: the lighting, aspect: atmosphere, find: "lighting, dimly, dim light+, too/very/so/quite/bit dark, well lit, too bright"}
smoking: {kind: fact, find: "smoking, smoker+, cigarette+, cigar+, shisha, vape, vaping", skip: "smoking hot"}
dress code: {kind: fact, about: what to wear, find: "dress code, dresscode, smart casual, dress/dressed up/smart/smartly/casually, trainers, sneakers, jeans, shorts, flip flops, attire, underdressed, overdressed"}
door staff: {about: the door staff, aspect: service, find: "bouncer+, doorman, doormen, door staff/man/men/policy, security, turned away, refused/denied entry"}
age limit: {kind: fact, about: an age limit, find: "age limit/restriction+/policy, under/over 18+/21+, adults only, asked/ask for id, check/checked id, underage"}
clientele: {kind: fact, about: the sort of people who go, find: "clientele, regulars, locals, hipster+, young/younger/older/mixed/city/trendy/nice/good/cool/work crowd/people, all ages, city workers/types/boys"}
crowds: {about: crowds, kind: trouble, find: "busy, crowded, packed, overcrowded, rammed, heaving", skip: "packed with/full flavour/flavor, packed up"}
covid: {about: Covid precautions, find: "covid, social/socially distancing/distanced, mask+, sanitiser, sanitizer, pandemic"}

# Getting a table, being served and paying
reservations: {kind: fact, caution: bookings, find: "reservation+, booking+, book ~ advance/ahead/early/need/recommend/sure, walk in/ins, without a reservation/booking, fully booked", skip: "some/few/had reservations, reservation+ about/in_recommending"}
queues:
  about: waiting for a table
  aspect: service
  find: queue+, que, queued, queuing, queueing, in line, long line+, wait list, waitlist, wait/waited/waiting ~ seated/for_a_table/for_our_table/to_get_in, long/no wait, seated immediately/promptly/right_away/straight_away
speed:
  about: the speed of service
  aspect: service
  find: slow, slowly, prompt, promptly, speedy, quick/fast ~ service, came/arrived/served/out quickly/fast, took/waited/waiting/wait ~ ages/forever/hour+, waited ~ minutes/mins, long wait
  skip: slow cooked/roasted/roast/braised/food
quick meal: {about: a quick meal, kind: occasion, aspect: service, find: "quick bite/lunch/meal/dinner/snack/breakfast, in a hurry/rush, in and out", skip: "back/again/return/returning/forget ~ in_a_hurry"}
takeaway: {about: takeaway, find: "takeaway+, take away/out, takeout, to go order+/food, order+/ordered to go, curbside, pickup, pick up order+, carry out, carryout", skip: "take away from, take out the"}
delivery: {find: "delivery, deliveries, deliveroo, uber eats, ubereats, doordash, door dash, grubhub, postmates, just eat, home delivered"}
service charge: {kind: fact, about: the service charge or tips, aspect: price, find: "service charge+/fee, gratuity, tipping, tip ~ added/included/automatically, 12 5"}
payment: {kind: fact, about: ways to pay, find: "cash, credit/debit card+, amex, contactless, card payment+/only/machine, pay/paid by card, apple pay, split the bill/check"}
entry fee: {kind: fact, about: an entry fee or minimum spend, aspect: price, find: "entry/entrance fee, cover charge, minimum spend, free entry, pay to get in, deposit"}
deals: {about: deals or offers, aspect: price, find: "discount+, voucher+, groupon, coupon+, special offer+, 2 for 1, two for one, half price, promotion+, early bird, lunch/meal deal+, deals"}
happy hour: {aspect: price, find: "happy hour+"}
set menu: {about: the set menu, aspect: food, find: "set/tasting/fixed menu+, set lunch, prix fixe, pre fixe, restaurant week"}
managers: {about: the managers, aspect: service, find: "manager+, management, manageress, owner+, landlord, landlady"}
complaints: {about: how complaints are handled, aspect: service, find: "complained, complain to, our/my complaint+, apology, apologised, apologized, apologetic, refund, refunded, comped, off the/our bill"}

# What goes wrong
illness:
  about: being ill afterwards
  kind: trouble
  find: food poisoning/poison/poisoned, vomit, vomited, vomiting, threw/throwing/throw up, diarrhea, diarrhoea, nauseous, nausea, puking, upset stomach+/tummy, stomach ache+/pain+/cramps/upset/bug, stomachache, got/get/felt/feel/feeling/was/were/been/became/fell/violently/very/so/really/me/us/her/him/both sick/ill/unwell
  skip: sick of, ill informed/mannered/prepared/equipped/thought/advised/conceived/judged/at_ease
wrong orders:
  about: wrong or missing orders
  kind: trouble
  aspect: service
  find: wrong/incorrect order+/dish/dishes/food/drink+/item+/meal+/main+/starter+/wine, order+ ~ wrong/incorrect, missing ~ order+/item+, forgot/forgotten ~ order+/drink+/dish/starter+/side+/appetizer+, messed/mixed/screwed up ~ order+, never arrived, not what i/we ordered
  skip: go wrong, wrong with, me wrong
overcharging:
  about: mistakes on the bill
  kind: trouble
  aspect: price
  find: overcharged, over charged, overcharging, double charged, charged twice, hidden charge+/fee+/cost+, bill ~ wrong/incorrect/mistake+/error+, charged & didn_t_order/never_ordered/never_received/did_not_order, check your bill
lost bookings:
  about: lost or ignored bookings
  kind: trouble
  aspect: service
  find: lost/cancelled/canceled/record ~ booking/reservation, couldn_t_find/not_find ~ booking/reservation, double booked, overbooked, gave/given ~ table_away, despite ~ booking/reservation/booked
rudeness: {about: rude staff, kind: trouble, aspect: service, find: "rude, rudely, rudeness, rudest, arrogant, condescending, disrespectful, impolite, snobby, snooty, surly, bad attitude"}
rushing: {about: being rushed, kind: trouble, aspect: service, find: "rushed, rush/rushing us/you, hurried, time limit+, kicked out, table back, asked to leave/vacate"}
discrimination: {kind: trouble, aspect: service, find: "racist+, racism, racial, racially, discrimination, discriminated, discriminatory, homophobic, sexist, prejudice"}
pests: {about: pests, kind: trouble, aspect: place, find: "cockroach+, roach+, mice, rat+, rodent+, flies, a fly, insect+, bug+, ants, maggot+, a mouse", skip: "time flies, stomach bug, chocolate mouse, bug me, bugs me"}
foreign objects: {about: things found in the food, kind: trouble, aspect: food, find: "a/found/long/black hair ~ in, hair+ in, found ~ plastic/glass/metal, piece+/shard+/bit+ of plastic/glass/metal/wire"}
cold food: {about: cold food, kind: trouble, aspect: food, find: "lukewarm, luke warm, stone cold, food/meal+/dish/dishes/chips/fries/steak/burger/rice ~ cold, came/arrived/served cold", skip: "cold drink+/beer+/day/night/outside"}
undercooking: {about: undercooked food, kind: trouble, aspect: food, find: "undercooked, under cooked, uncooked, raw ~ chicken/middle/inside, still frozen/raw"}
theft: {kind: trouble, find: "stolen, theft, thief, thieves, pickpocket+, pickpocketed"}

# What there is to eat and drink
vegetarian: {about: vegetarian food, aspect: food, find: "vegetarian+, veggie option+/burger+/menu/dishes/food/choices/friendly, for veggies, meat free, meatless"}
vegan: {about: vegan food, aspect: food, find: "vegan+, plant based"}
gluten: {about: gluten, caution: allergies, find: "gluten, coeliac+, celiac+, gf option+/menu"}
allergies: {caution: allergies, find: "allergy, allergies, allergic, allergen+, intolerant, intolerance+, lactose, dairy free, nut free, epipen, epi pen, anaphylactic, anaphylaxis, dietary"}
halal: {about: halal or kosher food, caution: allergies, find: "halal, kosher"}
healthy: {about: healthy food, aspect: food, find: "healthy, healthier, low carb/calorie/fat, keto, calories", skip: "healthy portion+/tip/appetite"}
spice: {kind: fact, about: how spicy the food is, aspect: food, find: "spicy, spiciness, spicier, spice level+, fiery, too mild"}
authenticity: {aspect: food, find: "authentic, authenticity, inauthentic, americanized, westernised, traditional ~ food/dishes/cooking"}
freshness: {aspect: food, find: "fresh, freshly, freshness, freshest, stale, microwaved, reheated, from frozen", skip: "fresh air"}
choice: {about: the choice on the menu, aspect: food, find: "variety, varied, limited/extensive/small/large/big/huge/short menu, menu ~ limited/extensive, good/great/wide/limited/little/much/of choice+, something for everyone"}
presentation: {about: the presentation, aspect: food, find: "presentation, presented ~ beautifully/well/nicely/poorly, plating, plated"}
sharing: {about: sharing dishes, aspect: food, find: "sharing, to share, family style, small plates"}
breakfast: {aspect: food, find: "breakfast+, full english, fry up+"}
brunch: {aspect: food, find: "brunch+, bottomless"}
lunch: {aspect: food, find: "lunch, lunches, lunchtime"}
roast: {about: the Sunday roast, aspect: food, find: "sunday roast+/lunch/dinner, roast dinner+, roasts, the roast, carvery, yorkshire pudding+"}
late night: {about: late nights, kind: occasion, find: "late night, open late, after midnight, nightcap, night cap"}
soft drinks: {about: drinks without alcohol, find: "mocktail+, non alcoholic, alcohol free, soft drink+"}
corkage: {kind: fact, about: bringing your own drink, find: "byob, byo, corkage, bring your/our own"}
