# How diners ask about each aspect and theme, for the question reader. Model-written. See templates.yml for the markup.
# Choices are separated by |. A [span] without a label has this subject's, and a trailing - marks the bad side.
#   noun: fits "how is the ..."     good, bad: fit "is it ..."     for: fits "good for ..."     has: fits "do they have ..."
#   check: whole yes-or-no questions     ask: other whole questions     wish: fits "somewhere ..."
food:
  noun: food|cooking|cuisine|grub|food quality|meals|kitchen|quality of the food|taste|dishes|eats|nosh|scran|tucker|cooking standard
  good: tasty|delicious|yummy
  check: is the [food] worth it {at}|can they [cook] {at}|does the [food] [taste good](quality) {at}|will we [eat well] {at}|is {it} good [food] wise|is {it} actually [nice to eat] at|is the [food] [edible](quality) {at}|do they [know how to cook] {at}
  ask: "[food] wise how is {it}|how does the [food] taste {at}|how good is the [food] {at}|never mind the [decor](!decor), how's the [food] {at}"
service:
  noun: service|staff|waiters|servers|waitresses|customer service|waiting staff|wait staff|hospitality|people who work there|front of house|table service|team|employees|bar staff|bartenders|waiter|personnel|crew|barmen
  good: welcoming|friendly|well run
  check: do they [look after you] {at}|will we be [treated well] {at}|do they [treat you well] {at}|are they [nice to customers] {at}|do the [staff] [care](quality) {at}|do [waiters] [ignore](quality-) you {at}|do the [staff] know what they're doing {at}|are they [attentive] {at}|are they [nice to you] {at}|do you get [looked after] {at}|will we be [ignored-] {at}|is it hard to [get a waiter's attention-] {at}|do they [make you feel welcome] {at}|are the [staff] [on the ball](quality) {at}
  ask: how do they [treat people] {at}|how well do they [look after guests] {at}
  wish: where the [staff] are nice|with [friendly](quality) [staff]|that [treats you well]|with [attentive](quality) [waiters]
price:
  noun: price|prices|value|value for money|pricing|cost|price range|price point|bill
  good: cheap|affordable|good value|inexpensive|reasonably priced|worth the money|budget friendly|value for money|easy on the wallet|reasonable|worth the price|well priced|a bargain|worth what you pay|cheap and cheerful
  bad: expensive|pricey|overpriced|dear|a rip off|steep|costly|spendy|pricy|a waste of money|extortionate|exxy
  for: someone on a budget|a tight budget|students|a cheap meal|cheap eats
  check: will {it} [break the bank-]|does {it} [cost a lot-]|does {it} [cost an arm and a leg-]|can i [afford] {it}|do you get your [money's worth] {at}|will {it} [cost a fortune-]|is {it} gonna [hurt my wallet-]|do you get [bang for your buck] {at}|do they [charge too much-] {at}|will {it} [(bankrupt/ruin/rinse/fleece) me-]|do i need to [(remortgage/sell a kidney/take out a loan)-] for {it}|is {it} [(silly/stupid/crazy/big) money-]|will my [(wallet/bank account/card) (survive/cope)] {at}|is {it} [doable on a budget]|is {it} [very costly-]|do they [rip you off-] {at}|can a [student afford] {it}|is {it} [worth the (cash/splurge/cost)]
  ask: "[how much] is {it}|[how much] does a meal [cost] {at}|how [expensive] is {it}|what would dinner for two [set me back] {at}|what's the [damage] {at}|[how much] should i expect to [pay] {at}|how [pricey] is {it}|[how much] is {it} per head|[how much] are the {dish} {at}|what do they [charge] for {dish} {at}|what's the [price] of the {dish} {at}|what [(kind of money/sort of prices)] are we talking {at}|[how much money] do i need {at}|{dish} [prices] {at}|[how spendy] is {it}"
  wish: that won't [break the bank]|on a [budget]|that doesn't [cost a fortune]|with [low prices]|for [not much money]|[under 20 quid]|because i'm [skint]|as we're [broke]|that won't [cost the earth]|that won't [(bankrupt/ruin) me]|where i won't [spend loads]|[on the cheap]|that's [kind to the wallet]|with [normal prices]
atmosphere:
  noun: atmosphere|vibe|ambience|ambiance|vibes|mood|feel|setting|surroundings|environment|energy|atmos
  good: cosy|cozy|relaxed|lively|chilled|charming|laid back|buzzy|classy|fun|trendy|intimate|posh|fancy|elegant|casual|upscale|stylish|comfortable|chill|swanky
  bad: stuffy|pretentious|dull|soulless|dingy|gloomy|tacky
  ask: what's {it} like [inside]|what does {it} [feel like]|what kind of [vibe] does {it} have|is {it} a [nice place to sit]
  check: does {it} have a nice [feel]|is there a good [buzz] {at}|is {it} [(dead/boring)-]|is {it} a [good night out]|is {it} [(up itself/full of posers)-]
  wish: with a [bit of a buzz]|with [character]|that [feels special]
portion:
  noun: portions|portion sizes|servings|helpings|serving sizes|size of the dishes|quantity|amount of food|portion size
  good: filling
  for: big appetites|big eaters
  check: will i [leave hungry-] {at}|do you [get enough food] {at}|will i be [full] {at}|are the [portions] [big](quality) {at}|are the [portions] [small](quality-) {at}|are the [servings] [generous](quality) {at}|are they [stingy-] {at}|do you [get a lot] {at}|are the [portions] [tiny](quality-) {at}|are the {dish} [big] {at}|are the {dish} [small-] {at}|will {it} [fill me up]|are the [plates] [big](quality) enough {at}|will i (leave/come out/go home) [(full/stuffed/satisfied)] {at}|will i [need a (kebab/snack/mcdonalds) after-] {at}|is it [tiny plates-] {at}|is [one main enough] {at}|do they [give you plenty] {at}|will a [big eater] be happy {at}|do they [skimp-] {at}|is there [enough on the plate] {at}
  ask: how [big] are the [portions] {at}|[how much food] do you get {at}|how [large] are the {dish} {at}
  wish: with [big](quality) [portions]|where you [get loads of food]|with [huge](quality) [servings]|that will [fill me up]|where i'll [leave full]|with [proper](quality) [portions]|for [hungry people]
noise:
  noun: noise|noise level|acoustics|volume|noise levels|sound level
  good: quiet|peaceful|calm|quiet enough to talk|tranquil
  bad: noisy|loud|rowdy|deafening|echoey|raucous
  for: a conversation|a quiet chat|talking|a quiet meal|someone hard of hearing|someone with hearing aids|sensitive ears
  check: can you [hear each other] {at}|can we [have a conversation] {at}|will i have to [shout-] {at}|can you [hear yourself think] {at}|does {it} get [loud-]|will we be able to [talk] {at}|is it [hard to hear-] {at}|is the [music](music) too [loud-] {at}|can you actually [chat] {at}|my (mum/dad/grandad) is [(a bit deaf/hard of hearing)], will (she/he) [manage to follow the conversation] {at}|will (he/she/they/we) be able to [hear (us/me/anything)] {at}|is it a [racket-] {at}|do you have to [raise your voice-] {at}|can you [hold a conversation] {at}|is it [too much noise-] {at}|could we have a [proper catch up without yelling] {at}
  ask: how [loud] is {it}|how [noisy] does {it} get
  wish: where we can [talk]|where you can [hear each other]|where we don't have to [shout]|we can have a [proper conversation]|where [my dad can hear us]|without [(a racket/loads of noise)]|[low key]|we can [actually chat]
children:
  good: kid friendly|child friendly|family friendly|baby friendly|toddler friendly
  for: kids|children|toddlers|a baby|little ones|my 4 year old|young children|families with kids|a two year old|the kiddos|small kids|teenagers|my young son|youngsters|the grandkids|a newborn|young families
  has: high chairs|a kids menu|a children's menu|a play area|room for a pram|baby changing|space for a stroller|kids meals
  check: are [kids] allowed {at}|are [children] welcome {at}|would my [6 year old] like {it}|will my [kids] find something to eat {at}|will {it} work with a [buggy]|(got/we have/we've got/bringing) [(a 2 and 5 year old/three kids/twins/a 9 month old/two little ones)], (is {it} ok/will {it} work)|do they [mind kids] {at}|is there [stuff for kids to do] {at}|can i [breastfeed] {at}|will they [give us dirty looks with a toddler] {at}
family:
  for: families|a family meal|a family dinner|the whole family|my parents|the in-laws|a family get together|my mum and dad|a family lunch
groups:
  good: group friendly
  for: groups|a big group|large parties|a party of 12|ten people|a large group|8 of us|a crowd|a group of 15|a group dinner|lots of people|20 guests|big tables
  check: can they [fit 14 people] {at}|can they handle a [big party] {at}|there's [twelve of us], will {it} cope|do they take [large groups] {at}|(there's/there are/we are/we'll be) [(7/9/11/16/25) (of us/people)], (can they fit us/is {it} ok)|can they [seat (ten/12/a dozen)] {at}|do they have [room for a big table] {at}
birthdays:
  for: a birthday|birthdays|a birthday dinner|my 30th|a bday|my wife's birthday|a 50th|a birthday meal|birthday drinks|my daughter's 21st|a birthday treat
  check: do they do anything for [birthdays] {at}|will they bring a [birthday cake] {at}|has anyone celebrated a [birthday] {at}|my dad is [turning 60], would {it} suit|do they [(sing/make a fuss/do a candle/bring a cake)] for a [birthday] {at}|it's my (girlfriend's/mum's/son's/friend's) [(18th/30th/40th/60th/birthday)] (soon/next month/on friday), (is {it} good for that/would {it} be a good choice)
anniversaries:
  for: an anniversary|our anniversary|a wedding anniversary|our 10th anniversary|an anniversary dinner
celebrations:
  for: a special occasion|a celebration|celebrating|a graduation|a special night|a treat|celebrating a promotion|a big occasion|an engagement
dates:
  good: romantic|date worthy
  for: a date|a first date|date night|couples|a romantic dinner|valentines|proposing|my girlfriend|a romantic evening|a tinder date|my boyfriend|a proposal|impressing a date|dates
  wish: to [propose]|to take a [date]|to [impress my girlfriend]|to [pop the question]
  check: will {it} [impress a (date/girl/guy)]|is {it} a good [(date spot/first date place)]|is {it} [the place to propose]
business:
  for: a business lunch|clients|a work dinner|a business meeting|a client dinner|my boss|colleagues|a team lunch|a corporate dinner|entertaining clients|a work do|business
after work:
  for: after work drinks|a drink after work|after work|a pint after the office
friends:
  for: a night out with friends|a girls night|catching up with mates|friends|a catch up|a lads night
solo:
  for: eating alone|solo diners|one person|dining solo|a table for one|someone on their own
  check: can i [eat alone] {at}|would i feel awkward [on my own] {at}|is it ok to go [by myself] {at}
events:
  for: a private party|a wedding reception|a hen do|an office party|a baby shower|private events|a stag do|a christmas party|a party|functions
  has: a private room|private dining|a function room|private hire
  check: can you [hire] {it} for an event|do they [host parties] {at}
theatre:
  for: pre theatre|dinner before a show|a pre-theater meal|before the theatre|before a concert|eating before broadway
  has: a pre theatre menu
holidays:
  for: christmas dinner|new year's eve|thanksgiving|mother's day|christmas day|easter lunch|xmas
laptops:
  for: working on a laptop|studying|remote work|getting work done
  has: plug sockets|power outlets
  check: can i [work on my laptop] {at}
dogs:
  good: dog friendly|pet friendly
  for: dogs|my dog|our puppy|pets|a labrador|my spaniel|the pooch
  check: are [dogs] allowed {at}|do they let [dogs] in {at}|do they allow [pets] {at}|can the [dog] come {at}|is my [(lab/cockapoo/greyhound/pup/whippet)] (welcome/allowed) {at}|do they have [(water bowls/dog treats)] {at}|are [four legged friends] ok {at}
access:
  good: wheelchair accessible|accessible|step free|wheelchair friendly|disabled friendly
  for: a wheelchair|wheelchair users|disabled people|someone with mobility problems|someone on crutches|a mobility scooter
  has: disabled access|a ramp|step free access|wheelchair access
  check: my mum [can't do stairs], is {it} ok|can you get a [wheelchair] in {at}|my (mum/dad/friend/husband) (uses/is in/needs) a [(wheelchair/walker/walking frame)], (can we go/is {it} ok/will they manage {at})|are there [(lots of/many) (stairs/steps)-] {at}|is there a [(lift/disabled toilet)] {at}|i have [bad knees], is {it} ok
elderly:
  for: elderly parents|my grandma|older people|seniors|my 90 year old nan|pensioners|grandparents
tourists:
  bad: touristy|a tourist trap|full of tourists
  for: tourists|visitors from abroad
parking:
  noun: parking|car park|parking situation
  has: parking|a car park|valet|free parking|a parking lot|street parking|valet parking|somewhere to park
  check: can i [park] {at}|is it easy to [park] {at}|is [parking] [a nightmare](quality-) {at}|is it [hard to park-] {at}|can i [leave the car] nearby {at}
  ask: where do i [park] {at}|where can i [park] near {name}|i'm [driving], where do i [put the car] {at}
transport:
  good: easy to get to|near the tube|close to a station|easy to find|near public transport
  bad: hard to find
  check: is {it} [(near/close to/far from) (a/the) (tube/station/metro)]|is the [entrance hard to find-] {at}
location:
  noun: location|area|neighbourhood
  good: in a nice area|well located|central
view:
  noun: view|views|scenery|sunset|skyline view|outlook
  has: a view|a good view|nice views|views of the city|a river view|a sea view|great views
  for: views|the sunset|watching the sunset
  check: can you [see the skyline] {at}|can you [see st pauls] from {it}|is the [view] worth it {at}
  ask: what (can/do) you [see] from {it}|what does {it} [look out (on/over)]|can you [see (the shard/the river/the city/much/anything/tower bridge)] from {it}
  wish: "[high up]|with a [skyline]|[overlooking the city]|to [watch the sun go down]"
waterside:
  has: tables by the river|a riverside terrace|seats by the water
  check: is {it} [(on/by) the (river/canal/water/seafront)]|can you [sit by the (river/water)] {at}
  wish: "[(by/on/near) the (river/canal/water/sea)]|[(riverside/waterfront)]"
clientele:
  noun: clientele|crowd|regulars|age range
  ask: what [(sort/kind) of (people go/crowd is it)] {at}
outdoors:
  noun: terrace|beer garden|patio|outdoor seating|garden|outside area|courtyard
  has: outdoor seating|a beer garden|a terrace|tables outside|a patio|a garden|outside space|al fresco dining
  for: sitting outside|a sunny day|eating outdoors
  check: can you [sit outside] {at}|can we [eat outdoors] {at}|is there (anywhere/somewhere/space) to [sit (out/outside/in the sun)] {at}|is {it} [(outdoors/open air/outside)]
  wish: to [sit outside]|to [sit in the sun]|where we can [eat al fresco]|[by the river]|with [outside tables]|for a [pint in the sun]
rooftop:
  noun: rooftop|roof terrace|rooftop bar
  has: a rooftop|a roof terrace|a rooftop bar
  for: rooftop drinks
heating:
  has: heaters|air conditioning|blankets|aircon|outdoor heaters|heat lamps
  bad: cold in winter|freezing inside|too hot in summer|draughty|chilly
  good: warm enough|heated
  check: does {it} get [cold-] in the evening|will i [need a coat-] {at}|will (i/we) [(freeze/be cold/be freezing)-] {at}|is {it} [ok in (winter/december/january)]|is it [(warm/cold) up there]|should i [bring a (jacket/coat/jumper)] {at}
shelter:
  good: covered|ok in the rain|sheltered
  for: a rainy day|bad weather
  ask: what happens if it [rains] {at}|what if the [weather is bad] {at}
  check: is there [(cover/shelter/a roof)] if it [(rains/pours/chucks it down)] {at}|will we [get wet-] {at}
music:
  noun: music|dj|playlist|tunes|background music
  has: a dj|music|good music
  ask: what [music] do they play {at}|what kind of [music] is it {at}
live music:
  noun: live music|band|singer
  has: live music|a live band|live jazz|bands|live entertainment|a pianist|gigs
  for: live music
dancing:
  has: a dance floor|dancing
  for: dancing|a boogie
  check: can you [dance] {at}
  wish: to [dance]
sport:
  has: tvs|big screens|sky sports|sport on
  for: watching football|the rugby|watching the game
  check: do they [show the football] {at}|can i [watch the match] {at}
  wish: to [watch the game]|that [shows football]
quiz:
  has: a pub quiz|a quiz night|karaoke|board games|a pool table|trivia night|darts
  noun: quiz
wifi:
  noun: wifi|internet|wi-fi
  has: wifi|free wifi|internet|wi fi
toilets:
  noun: toilets|loos|bathrooms|restrooms|washrooms|bogs|ladies room
  check: are the [toilets] [clean](quality) {at}|are the [bathrooms] [dirty](quality-) {at}
cleanliness:
  noun: hygiene|cleanliness
  good: clean|hygienic|tidy|spotless|sanitary
  bad: dirty|filthy|grubby|unhygienic|gross|manky
  check: are the [tables clean] {at}|any [hygiene issues-] {at}|are the [tables sticky-] {at}|do they [keep it clean] {at}|is {it} [clean or dirty]|is the [kitchen clean] {at}|is {it} a bit [(grotty/grim/skanky/minging)-]
spacing:
  good: spacious|roomy
  bad: cramped|a tight squeeze|poky
  check: are the [tables close together-] {at}|are the [tables packed in-] {at}|is there [room between tables] {at}|are you [sat on top of each other-] {at}|are the [tables well spaced] {at}|is there enough [elbow room] {at}|do they [cram you in-] {at}
seating:
  noun: seating|chairs|seats|booths
  has: booths|comfy seats|sofas|enough seats
  check: are the [chairs] [comfortable](quality) {at}|is it hard to [get a seat-] {at}
decor:
  noun: decor|interior|design|decoration|interior design
  good: instagrammable|nicely decorated|pretty inside|photogenic
  for: photos|instagram
  ask: what does {it} [look like]
lighting:
  noun: lighting
  bad: too dark|dark inside|too bright
  good: well lit
smoking:
  has: a smoking area|shisha
  check: can you [smoke] {at}|is [smoking] allowed {at}|can i [vape] {at}
dress code:
  noun: dress code
  has: a dress code|a strict dress code
  check: can i [wear trainers] {at}|do i need to [dress up] {at}|are [jeans] ok {at}|can i [wear shorts] {at}|do men need a [jacket and tie] {at}|will they let me in with [sneakers] {at}|is {it} [smart casual]|(will they let me in/can i get in/am i ok/will i be turned away) {at} (in/wearing/with) [(trainers/shorts/jeans/a hoodie/flip flops/a t shirt/sandals/sportswear)]|will they let me (in/into) {name} (in/wearing) [(a cap/joggers/converse/ripped jeans)]|do i need [(heels/a shirt/smart shoes/a suit)] {at}|[(trainers/jeans/shorts)] (ok/allowed) {at}|are they [strict about (clothes/shoes/what you wear)] {at}
  ask: what should i [wear] {at}|what do people [wear] to {name}|how [dressy] is {it}|how [formal] is {it}
door staff:
  noun: bouncers|door staff|security|doormen|door policy
  check: are the [bouncers] [rude](quality-) {at}|do people get [turned away-] {at}|is it [hard to get in-] {at}|any trouble with [security-] {at}|will a [group of (lads/guys) get in] {at}|are they [(funny/strict/difficult) on the door-] {at}|[(bouncers/doormen/security)] [(ok/alright/nice)](quality) {at}
age limit:
  has: an age limit|an age restriction
  good: over 21s only|adults only
  check: do they [check id] {at}|do i need to [bring id] {at}|can [under 18s] get in {at}
crowds:
  bad: busy|crowded|packed|rammed|heaving|busy at weekends
  check: does {it} get [busy-]|does {it} get [crowded-] on fridays|is it [(mobbed/chaos/mad/manic/a zoo)-] on (saturdays/weekends) {at}|will we [get a seat] {at}
  ask: how [busy] is {it}|how [crowded] does {it} get|when is {it} least [busy]
covid:
  noun: covid measures|social distancing|covid precautions
  good: covid safe
  check: do the staff [wear masks] {at}
reservations:
  noun: booking process|reservation system
  check: do i [need to book] {at}|do you [need a reservation] {at}|do they take [walk ins] {at}|can you [just turn up] {at}|should i [book ahead] {at}|does {it} take [bookings]|is it [hard to get a table-] {at}|can we [walk in] without booking {at}|is [booking] essential {at}|can (i/we) [(just rock up/show up/get in without (booking/a reservation))] {at}|do (we/you) [have to (book/reserve)] {at}|[(need to book/booking needed/walk ins)] {at}
  ask: how far [in advance should i book] {at}
queues:
  noun: queue|wait for a table|line
  check: is there a [queue-] {at}|will we have to [wait for a table-] {at}|is there usually a [line-] {at}|do you [wait long to be seated-] {at}|are the [queues] [long](quality-) {at}|do you have to [queue to get in-] {at}|will we be [(stood/standing/stuck) outside for ages-] {at}|[(long/big) (queue/line/wait to get in)-] {at}
  ask: how long is the [queue] {at}|how long do you [wait to get a table] {at}|how long to [get in] {at}|how bad (is/does) the [(queue/line)] (get/) {at}
  wish: with no [queue]|where we won't [wait for a table]
speed:
  noun: wait|wait times|speed of service|waiting time
  good: quick|fast|speedy
  bad: slow
  check: is the [service slow-] {at}|is the [service quick] {at}|does the [food take ages-] {at}|does the [food come quickly] {at}|will we [wait forever-] {at}|are the [waiters slow-] {at}|do you [wait long for food-] {at}|is the [kitchen slow-] {at}|does it [take long to get served-] {at}|are there [long waits-] {at}|(i only have/only got/we have) (an hour/40 minutes/half an hour), is {it} [(quick/fast enough)]|does it [take (ages/forever/long) to get (a drink/served/the bill/food)-] {at}|are they [(slow/quick) at the bar] {at}|will we be [waiting (ages/all night)-] {at}
  ask: "[how long does the food take] {at}|how [fast is the service] {at}|[how long do you wait] for drinks {at}|how [long is the wait] {at}"
  wish: with [fast service]|with [quick service]|where the [food comes fast]
quick meal:
  for: a quick bite|a quick lunch|a fast meal|a lunch break|someone in a hurry
  check: can i be [in and out in half an hour] {at}
takeaway:
  noun: takeaway|takeout|curbside pickup|to go orders
  has: takeaway|takeout|take away|food to go|carry out|collection
  for: takeaway|takeout
delivery:
  noun: delivery
  has: delivery|home delivery|deliveroo
  for: delivery
  check: do they [deliver] {at}|does {it} [deliver]|is {it} on [uber eats]|can i get it [delivered] from {name}
  wish: that [delivers]
service charge:
  noun: service charge|tipping policy
  has: a service charge|automatic gratuity
  check: do they add a [service charge] {at}|is the [tip included] {at}|do i need to [tip] {at}|is [service included] {at}|do they add [gratuity] to the bill {at}|do they (sneak/slap/stick/whack/put) (on/) a [service charge] (on/on the bill/) {at}|do they [add (12.5%/a tip/service)] (automatically/) {at}
payment:
  good: cash only|card only|cashless
  check: do they [take cards] {at}|can i [pay by card] {at}|do they [accept amex] {at}|can we [split the bill] {at}|do i need [cash] {at}|do they take [apple pay] {at}
entry fee:
  has: an entry fee|a cover charge|a minimum spend|an entrance fee
  good: free to get in
  check: do you have to [pay to get in] {at}|do they take a [deposit] {at}
deals:
  has: deals|discounts|any offers|vouchers|a lunch deal|student discount|special offers|2 for 1|promotions
happy hour:
  noun: happy hour
  has: happy hour|a happy hour
  for: happy hour
set menu:
  noun: set menu|tasting menu|prix fixe|set lunch
  has: a set menu|a tasting menu|a fixed price menu
managers:
  noun: manager|management|owner|landlord|owners
complaints:
  ask: how do they [handle complaints] {at}|what happens if you [send food back] {at}|how do they [deal with problems] {at}
  check: do they [put things right] {at}|do they give [refunds] {at}|do they [apologise] when something goes wrong {at}|does the manager [fix mistakes] {at}
illness:
  trouble: food poisoning|people getting sick|illness|upset stomachs|stomach bugs|vomiting|dodgy tummies|anyone being ill
  check: did anybody [fall ill-] after eating {at}|has anyone [been sick-] {at}|will i [get sick-] {at}|has {it} [made anyone ill-]|did people [throw up-] after {name}|anyone had [food poisoning-] {at}|will {it} [give me the runs-]|has anyone [got ill-] from the food {at}|is the food [safe to eat] {at}|does the food [make people sick-] {at}|anyone [get a bad stomach-] from {it}|(anyone/anybody) (got/been/get) [(ill/poisoned/sick/the shits/a dodgy stomach/unwell)-] (from/at/after) {name}|am i going to [(spend the night on the toilet/regret it tomorrow/be poorly)-] {at}
wrong orders:
  trouble: wrong orders|missing items|order mix ups|mistakes with orders|forgotten dishes|incorrect orders
  check: do they [mess up orders-] {at}|do they [get your order right] {at}|do they [forget things-] {at}|do they [bring the wrong food-] {at}|are [orders accurate] {at}|do [items go missing-] {at}|does {it} [screw up orders-]|do [orders come out wrong-] {at}|do they ever [get the order wrong-] {at}|will i [get what i ordered] {at}
  ask: how often do they [mix up orders-] {at}
overcharging:
  trouble: overcharging|billing mistakes|hidden charges|hidden fees|wrong bills|being charged twice|surprise charges|errors on the bill
  check: do they [overcharge-] {at}|has anyone been [overcharged-] {at}|do they [add things to the bill-] {at}|should i [check the bill-] {at}|do they [get the bill wrong-] {at}
lost bookings:
  trouble: lost reservations|cancelled bookings|booking mix ups|double bookings
  check: do they [lose bookings-] {at}|do they [honour reservations] {at}|will they [give away my table-] {at}|do they [mess up reservations-] {at}
rudeness:
  trouble: rude staff|rudeness|rude waiters|bad attitude|snobby staff
  check: are the [staff rude-] {at}|are they [rude-] {at}|are the [waiters snooty-] {at}|do the [staff have an attitude-] {at}|has anyone been [treated rudely-] {at}|is the [service rude-] {at}|are the [staff (snobby/stuck up/arrogant/up themselves/nasty/mean)-] {at}|do they [look down on you-] {at}
rushing:
  trouble: being rushed|time limits|being hurried out
  check: do they [rush you-] {at}|will we be [hurried-] {at}|can we [take our time] {at}|is there a [time limit-] on tables {at}|do they [kick you out-] after two hours {at}|can you [linger] {at}|do you feel [rushed-] {at}
discrimination:
  trouble: racism|discrimination|homophobia|racist staff|sexism
  check: are they [racist-] {at}|has anyone been [discriminated against-] {at}
pests:
  trouble: rats|mice|cockroaches|bugs|flies|pests|insects|roaches|vermin
  check: has anyone seen a [mouse-] {at}|are there [rats-] {at}
foreign objects:
  trouble: hair in the food|things in the food|plastic in a dish|glass in food
  check: has anyone [found a hair-] in their food {at}|did anyone [find something in their meal-] {at}
cold food:
  trouble: cold food|lukewarm meals|food arriving cold
  check: does the [food come out cold-] {at}|is the [food served hot] {at}|does [food arrive cold-] {at}|is the [food cold-] {at}|is the [food ever lukewarm-] {at}
undercooking:
  trouble: undercooked food|raw chicken|undercooked meat
  check: is the [food undercooked-] {at}|has anyone been served [raw meat-] {at}|is the meat [cooked through] {at}
theft:
  trouble: theft|pickpockets|stolen bags|things getting stolen
vegetarian:
  noun: vegetarian food|veggie options|vegetarian menu|veggie dishes|vegetarian options
  good: vegetarian friendly|veggie friendly
  for: vegetarians|a vegetarian|veggies|someone who doesn't eat meat|non meat eaters
  has: vegetarian options|veggie food|meat free dishes|anything vegetarian|anything without meat
  check: i [don't eat meat], will i be ok {at}|my wife is [veggie], can she eat {at}|my (wife/sister/friend/son) (is/has gone/just went) [(vegetarian/veggie)], (will there be anything/is {it} ok)|[(veggie/vegetarian) (options/stuff/choices)] {at}|is it [all meat-] {at}
vegan:
  noun: vegan food|vegan menu|vegan options
  good: vegan friendly
  for: vegans|a vegan|a plant based diet
  has: vegan options|vegan food|anything vegan|plant based dishes|a vegan menu
  check: i'm [vegan], can i eat {at}
gluten:
  for: coeliacs|a celiac|a gluten free diet|someone who can't eat gluten
  has: gluten free options|gf food|a gluten free menu|anything gluten-free|gluten free pasta
  good: gluten free|coeliac safe
  check: "(wife/son/i/my friend) (is/am) [(coeliac/celiac/gluten intolerant/gf)], (is {it} ok/can we eat {at})|can they do [(gluten free/gf/wheat free)] (pizza/bread/) {at}"
allergies:
  for: a nut allergy|allergies|someone allergic to shellfish|lactose intolerance|a dairy allergy|food allergies|a peanut allergy|dietary requirements
  has: dairy free options|an allergen menu|nut free dishes
  check: is {it} safe for a [nut allergy]|is the food {at} safe for a [sesame allergy]|my son is [allergic to eggs], can he eat {at}|does the korma [contain nuts] {at}|is there [dairy] in the sauce {at}|are they careful with [allergies] {at}|do they use [peanut oil] {at}
  ask: how do they handle [allergies] {at}
halal:
  good: halal|kosher
  has: halal food|halal meat|kosher options
  for: muslims
  check: is the meat [halal] {at}|is the chicken [halal] {at}
healthy:
  good: healthy
  has: healthy options|light meals|low carb dishes|keto options
  for: someone on a diet|healthy eating
spice:
  good: spicy
  check: is the [food spicy] {at}|is the [food very hot and spicy] {at}|can they [make it mild] {at}
  ask: how [spicy] is the food {at}
  for: spicy food|chilli lovers
authenticity:
  good: authentic|the real deal|traditional
  check: is the [food authentic] {at}|is it [like you get in italy] {at}
  ask: how [authentic] is {it}
freshness:
  check: is the [food fresh] {at}|are the [ingredients fresh] {at}|is it [freshly made] {at}|is the [food microwaved-] {at}|do they [cook from scratch] {at}
  ask: how [fresh is the food] {at}
choice:
  noun: choice|variety|range of dishes|menu variety|selection
  has: much choice|a big menu|a varied menu|lots of options
  for: picky eaters|fussy eaters
  check: is the [menu limited-] {at}
presentation:
  noun: presentation|plating
  check: does the [food look nice] {at}|is the food [well presented] {at}
sharing:
  for: sharing
  has: sharing plates|small plates|things to share
breakfast:
  noun: breakfast|brekkie|fry up
  has: breakfast|a full english
  for: breakfast
brunch:
  noun: brunch|bottomless brunch
  has: brunch|bottomless brunch
  for: brunch|weekend brunch
lunch:
  noun: lunch|lunch menu
  for: lunch
roast:
  noun: sunday roast|roast|sunday lunch|roast dinner
  has: a sunday roast|roasts|a carvery
  for: a sunday roast|sunday lunch
late night:
  for: late night food|a late drink|a nightcap|a late night bite
soft drinks:
  noun: mocktails|soft drinks
  has: mocktails|non alcoholic drinks|alcohol free beer
  for: non drinkers|someone who doesn't drink
corkage:
  good: byob|byo
  has: corkage
  check: can i [bring my own wine] {at}|can we [bring our own booze] {at}
