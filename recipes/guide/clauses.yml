# Model-written clauses that synthetic.py joins into short reviews. They cover what the open data lacks:
# price, portion and place labels, and opinions with no opinion word. Clauses are separated by " | ".
# {dish} is any dish, {staff} a member of staff, {n} a number and {wait} a long time.
food:
  positive: >-
    you have to get the {dish} | don't leave without trying the {dish} | don't miss the {dish} |
    save room for the {dish} | I still dream about the {dish} | I could eat the {dish} every day |
    we licked the plate clean | the {dish} falls off the bone | the {dish} alone is worth the trip |
    we ordered a second round of the {dish} | the {dish} never disappoints |
    you can't go wrong with the {dish} | the {dish} is packed with flavor |
    the {dish} tastes like my grandmother made it | go for the {dish} | the kitchen knows what it is doing |
    there is something for everyone on the menu | the {dish} stole the show |
    I keep coming back for the {dish} | nobody does {dish} like they do | the {dish} is a hit with the kids |
    they make their own {dish} daily | I've yet to have a bad {dish} here |
    the {dish} was done just as I asked | they have every {dish} you could want | my compliments to the chef |
    the {dish} beats any other in the city | every bite was better than the last | the {dish} rocks |
    I'm addicted to their {dish} | get the {dish} | the {dish} was not greasy at all |
    I can't stop thinking about that {dish} | the {dish} was da bomb | the {dish} couldn't have been tastier |
    you won't find better {dish} anywhere | their {dish} puts the competition to shame |
    nothing on the menu has ever let me down | the {dish} blows the others out of the water |
    I haven't eaten this well in years | you can't eat better in this town | the {dish} is the real thing |
    be sure to order the {dish} | the {dish} is not to be missed |
    I don't even like {dish} and I finished it | even my fussy son ate all his {dish} |
    the {dish} was neither dry nor oily | the {dish} is never too sweet | there is nothing like their {dish} |
    the {dish} doesn't get any better than this | we fought over the last of the {dish} |
    the {dish} is what {dish} should be | there are so many things to choose from |
    I can't get enough of the {dish} | the {dish} made up for everything |
    the {dish} is cooked to order and it shows | the menu changes with the seasons |
    the {dish} is a cut above | I'd cross town for the {dish} | the {dish} is simple but done right |
    the {dish} is unlike anything I have tasted | ask for the {dish}, you won't be sorry
  negative: >-
    the {dish} tasted like cardboard | the {dish} had no flavor | we left most of the {dish} on the plate |
    I could make better {dish} at home | the {dish} came straight from the freezer |
    stay away from the {dish} | there was a hair in my {dish} | I was sick all night after the {dish} |
    don't bother with the {dish} | the {dish} was swimming in oil | the {dish} needed salt |
    the {dish} was like shoe leather | I wouldn't feed the {dish} to my dog |
    the {dish} was raw in the middle | the {dish} was all fat and bone | the {dish} isn't what it used to be |
    there is little for vegetarians on the menu | pass on the {dish} | the {dish} didn't live up to the hype |
    I wouldn't order the {dish} again | the {dish} could use some work |
    you can get the same {dish} at any supermarket | the {dish} had been sitting out all day |
    none of us finished the {dish} | the {dish} smelled off | the {dish} was nothing to shout about |
    do not order the {dish} | skip the {dish} and the {dish} | whatever you do, don't get the {dish} |
    I have had better {dish} from a van | there is better {dish} around the corner |
    the {dish} was drowned in sauce | all I could taste was salt | the {dish} was full of bones |
    the {dish} was hard to chew | don't come here for the {dish} | the {dish} looked better than it tasted |
    they can't even get {dish} right | the {dish} comes out of a jar | we sent the {dish} back untouched |
    the {dish} should have been crisper | the menu hasn't changed in ten years |
    the {dish} is an afterthought | the {dish} was a soggy lump | the {dish} didn't taste of anything |
    the {dish} was all style and no substance | the {dish} went in the bin | the kitchen has lost its touch |
    I was expecting more from the {dish} | the {dish} is not for me
service:
  positive: >-
    we were seated right away | our glasses were never empty | the {staff} made us feel at home |
    the {staff} remembered our names | they treated us like family | the {staff} checked on us often |
    the {staff} went out of their way for us | nothing was too much trouble | the food came out in minutes |
    they squeezed us in without a reservation | the {staff} knew the menu inside out | we never felt rushed |
    thanks to our {staff} for a special night | we didn't have to wait at all | they greet you with a smile |
    the {staff} fixed the mistake at once | delivery always arrives early |
    they let us linger as long as we liked | the {staff} deserves a raise |
    the people who work here really care | they were happy to split the check | Maria took great care of us |
    Tom was a star all evening | the {staff} talked us through every dish |
    the {staff} couldn't have been kinder | the {staff} could not have been nicer |
    the {staff} couldn't do enough for us | I've never met a friendlier {staff} | we got a table in no time |
    there was hardly any wait | the wait was short | they seated us although we were late |
    they made a dish that wasn't on the menu just for me | they are never pushy |
    the {staff} was there when needed and never hovered | they took it off the bill without being asked |
    the {staff} sent over a free round | it is easy to get a table | they always get the order right |
    my order is at the door within twenty minutes | the {staff} steered us to the right bottle |
    they handled our big group without a hitch | the {staff} has no attitude at all |
    service is decent even when they are full | you are in good hands | they know their regulars by name |
    the {staff} was neither slow nor rude | I can't fault the {staff}
  negative: >-
    it took {wait} to get a drink | we sat for {wait} before anyone came over | they lost our booking |
    the {staff} never came back | we had to ask three times for water | they got our order wrong |
    the {staff} rolled her eyes at us | nobody apologized | we had to flag someone down for the check |
    the {dish} arrived {wait} after everything else | our {dish} never arrived | the {staff} has an attitude |
    they cleared our plates while we were still eating | the {staff} was on his phone all night |
    we were pushed out the door | the {staff} needs training | expect a long wait |
    the {staff} couldn't care less | even with a reservation we stood around for {wait} | they hung up on me |
    no one greeted us | the {staff} talked down to us | the bill took {wait} to come |
    they gave our table away | the {staff} acts as if you are a nuisance | the {staff} could have been nicer |
    good luck getting the {staff} to look at you | they refuse to make any substitutions |
    they brought the wrong {dish} | we were told there was no table despite our booking |
    you will queue for {wait} | the {staff} didn't know what was on the menu | nobody refilled our water |
    the mains came before the starters | they dropped the check before we had finished |
    don't come here for the service | the {staff} spilled wine on me and walked off |
    they wouldn't seat us until everyone had arrived | it is impossible to get a table |
    we had to fetch our own cutlery | the {staff} kept pushing bottled water |
    they only care about their regulars | the {staff} made us feel unwelcome | half the order was missing |
    the {staff} stood around chatting | they need more people on the floor |
    the {dish} showed up {wait} late
price:
  positive: >-
    it won't empty your wallet | you get a lot for your money | dinner for two came to only ${n} |
    it is a great deal | the {dish} is a steal at ${n} | you can't beat the prices |
    it is easy on the wallet | well worth the cost | the bill was less than we expected |
    you can eat well for under ${n} | good for a student budget | the lunch special is great value |
    prices are half what you pay downtown | you get your money's worth | and all for just £{n} |
    the price is right | it is dirt cheap | the {dish} costs next to nothing | there is no corkage fee |
    the {dish} is very fairly priced | it didn't cost much | prices are not bad for the area |
    the bill is never too high | it is worth every cent | you get real value for your dollar |
    all you can eat for ${n} | the ${n} set lunch is hard to beat | you can't do better for the price |
    it costs less than cooking at home | nothing on the menu is over ${n} | the prices won't hurt |
    for ${n} you get {dish}, {dish} and a drink | it is not expensive at all | the prices couldn't be lower |
    bring your own wine and save a fortune | we paid very little | it is money well spent |
    it fits any budget | you can't argue with ${n} | the {dish} is only ${n} | it is priced to sell |
    what a value | the drinks are cheap | we were pleasantly surprised by the bill | it won't break the bank |
    the {dish} is not overpriced
  negative: >-
    ${n} for a {dish} is robbery | it costs a fortune | bring your credit card and a loan |
    they charge for tap water | the bill made my eyes water | not worth what they charge |
    you pay through the nose | prices keep going up | they added things to the bill that we never ordered |
    I expected more for the price | save your money | it is on the expensive side |
    the markup on wine is absurd | we paid far too much | it is not cheap | £{n} for that is a joke |
    you can get the same for half the price elsewhere | they nickel and dime you |
    the {dish} costs way too much | it will put a dent in your wallet | the prices could be lower |
    ${n} for a {dish} is too much | go only if someone else is paying | for that kind of money I expect more |
    at these prices it should be perfect | it adds up quickly | we spent over ${n}0 and for what |
    it doesn't justify the price | the {dish} costs ${n} extra | you are paying for the name |
    it is not worth ${n} | the prices have doubled | it is hardly a bargain |
    I felt cheated when the check came | be ready to spend a lot | they tack on a service charge |
    there are cheaper places nearby | it was not good value | it could be cheaper
portion:
  positive: >-
    we left stuffed | one {dish} is enough for two | we had leftovers for days | they pile the plate high |
    you won't leave hungry | the {dish} was bigger than my head | there was more than we could finish |
    they don't skimp on the {dish} | you get a lot of food | the {dish} is big enough to share | come hungry |
    there was plenty of {dish} | the portions are just the right size | the servings couldn't be bigger |
    the portions are not small | nobody could finish their {dish} | we needed a doggy bag
  negative: >-
    we left hungry | the {dish} was gone in two bites | there were only three pieces of {dish} |
    we had to get pizza afterwards | you need a magnifying glass to find the {dish} |
    they skimp on the {dish} | there was hardly any {dish} on the plate | the portions have shrunk |
    the {dish} wouldn't fill a child | there was not enough food | the portions could be bigger |
    the {dish} was the size of a coin | I wish the portions were larger |
    you need three of them to feel full | the {dish} is barely a mouthful
atmosphere:
  positive: >-
    it feels like a little corner of Paris | you can see the whole city from the terrace |
    it is made for a date | we loved sitting by the fire | candles and flowers on every table |
    the garden is an oasis | it feels like someone's living room | the live band made the night |
    you could stay all evening | the tables are well spaced | it has real character |
    the room takes your breath away | it has a great buzz | we watched the sun set over the water |
    it is a great place to unwind | they have done up the inside beautifully | the room couldn't be prettier |
    it is trendy without being pretentious | it is not stuffy at all |
    exposed brick and low lights set the mood | you forget that you are in the city |
    the crowd is young and fun | it is a good spot for people watching | the place has a neighborhood feel |
    it is small but never feels cramped | sitting outside in summer is a joy |
    the jukebox is full of classics | it is perfect for a first date | the place is warm and casual |
    it is like stepping back in time | I love the look of the place |
    there is always a good scene at the bar | the place is never too crowded | it feels like a holiday |
    the floor show is great fun
  negative: >-
    it feels like a cafeteria | the tables are on top of each other | we were packed in like sardines |
    it was too dark to read the menu | we ate with our coats on | the room needs a makeover | it has no soul |
    it has all the charm of an airport | we were stuck next to the kitchen door | it smelled of old oil |
    the decor is stuck in the eighties | there is no atmosphere | there is no elbow room |
    it was like a sauna inside | the furniture looks cheap | the place feels cheap and cold |
    the interior could be warmer | it looks like a waiting room | the air was thick with smoke |
    the lights are far too bright | the crowd is full of posers | you sit in your neighbor's lap |
    it is not the place for a date | don't come here for the decor | it is not much to look at |
    the televisions ruin the mood | there was a draft from the door | it feels like a factory |
    the place is trying too hard to be cool | the decorations seem cheap and plastic
place:
  positive: >-
    we will definitely come back to this place | this restaurant is a keeper |
    it is easy to find and to park | you could eat off the floor | this is our go-to spot |
    this place is worth a detour | this place never lets us down | it is two minutes from the station |
    I'd send anyone to this restaurant | the restrooms sparkle
  negative: >-
    stay away from this place | the tables hadn't been wiped | there is nowhere to park |
    this place is a tourist trap | we saw a mouse run across the floor | there was lipstick on my glass |
    this restaurant has seen better days | I'll never set foot in this place again |
    the toilets were out of order | it is in the middle of nowhere
noise:
  positive: >-
    we could talk without raising our voices | it is easy to have a conversation |
    the music stays in the background | you can actually hear your date | the noise level was just right |
    it was calm and hushed | it is never too loud | the room couldn't be quieter |
    it isn't noisy even when full
  negative: >-
    we had to shout across the table | you can't hear a word | my ears were ringing |
    forget about conversation | the music drowned us out | the next table screamed all night |
    sound bounces off every wall | bring earplugs | I wish it were quieter | the music could be softer |
    it is like eating in a nightclub
none: >-
  we went on a Friday night | I came with a few old friends | it was my younger sister's birthday |
  I ordered the {dish} | my husband had the {dish} | we booked for {n} people | it was our first visit |
  we were in town for a big conference | I live a short walk away | it was a cold and rainy day |
  we had a long drive home | a good friend told me about it | the {staff} took our order | we paid by card |
  it is on the second floor | we stopped in before the show | the {dish} comes with {dish} |
  we sat at the bar | my little boy came along | I had a terrible week at work |
  we saw a great movie beforehand | they open at noon | I read the other reviews | we had a wonderful time |
  I will be back | never again | highly recommended | what a disappointment | we were tired after a busy day |
  this is the best restaurant in town | this one is the worst of the lot | it was simply awful |
  everything was excellent | a great choice for lunch or dinner | we went for dinner last week |
  we came expecting a treat | I would go back for a special occasion | it is my favorite Thai restaurant |
  don't waste your time | you won't regret it | we had a lovely evening | I have been coming here for years |
  it was a bad experience | five stars | I recommend it to everyone | we were very hungry |
  I can't wait to return | there are better options in the area | what a find | it was not for us |
  go and see for yourself | it has gone downhill | it lived up to the hype
