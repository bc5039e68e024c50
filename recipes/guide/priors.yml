# Model-written starting scores. learn.py moves each towards what the ratings say, as far as its count allows.
# Words are separated by spaces, with _ inside a term of several words.
adjectives:
  4.8: >-
    excellent outstanding superb exceptional amazing incredible phenomenal fantastic perfect exquisite divine
    sublime spectacular magnificent extraordinary flawless faultless impeccable stellar sensational heavenly
    awesome best finest unbeatable breathtaking stunning marvelous marvellous wonderful fabulous brilliant
    terrific magical unforgettable superlative unparalleled unsurpassed otherworldly exemplary glorious unmatched
    incomparable peerless ecstatic greatest
  4.5: >-
    great delicious delightful lovely beautiful gorgeous scrumptious delectable mouthwatering luscious fab
    splendid remarkable impressive memorable favorite favourite superior tremendous yummy yum delish succulent
    spotless immaculate thrilled delighted enchanting dreamy addictive seamless epic super killer ace
    perfectly beautifully wonderfully superbly expertly
  4.2: >-
    tasty flavorful flavourful fresh tender juicy authentic attentive friendly helpful courteous polite gracious
    welcoming accommodating knowledgeable professional personable hospitable thoughtful caring cheerful prompt
    efficient speedy timely charming cozy cosy romantic elegant classy stylish chic inviting relaxing intimate
    comfortable comfy peaceful tranquil serene vibrant atmospheric enjoyable pleasant pleasing satisfying
    creative inventive innovative imaginative inspired generous affordable inexpensive impressed pleased happy
    satisfied fun refreshing fragrant aromatic crispy appetizing attractive tasteful sophisticated refined
    polished skilled talented passionate enthusiastic engaging courteously promptly nicely picturesque scenic
    decadent velvety silky zesty unpretentious unobtrusive responsive informative considerate cordial festive
    inspiring commendable unrushed proficient personalized energetic praiseworthy
  3.9: >-
    good nice solid clean tidy reasonable quiet calm relaxed lively spacious airy roomy quaint cute pretty cool
    trendy homey homely unique interesting consistent reliable healthy hearty wholesome crunchy flaky savory
    savoury balanced worth worthwhile worthy competent capable economical plentiful abundant ample unhurried
    appealing exciting entertaining ideal handy convenient cheap quick fast better organized organised
    respectful eclectic soothing exotic funky playful fancy upscale classic original complimentary pleasurable
    favorable lush plush snug swanky stylishly mellow cheery jovial amiable affable genial diligent
    conscientious observant eager sincere genuine honest tangy gooey vast endless unlimited bountiful
    colorful colourful artful dependable unassuming adorable neat glamorous luxurious
    alluring likeable agreeable robust subtle bustling secluded accurate dainty delightfully
    intriguing adventurous freshly creatively elegantly delicately deliciously tastefully skillfully
    evenly efficiently quickly warmly politely professionally graciously attentively generously
    handsome smart nifty comforting unusual distinctive
    courtly savvy flexible easygoing chill spotlessly
    leisurely understated uncrowded expansive suitable
  3.4: decent fine acceptable adequate alright edible satisfactory tolerable palatable sufficient
  2.9: ok okay passable
  2.5: >-
    average ordinary unremarkable basic generic predictable forgettable uninspired uninspiring unimaginative
    unexciting unmemorable meh limited uneven inconsistent spotty patchy pricey pricy spendy crowded odd strange
    weird dated outdated sparse unexceptional mundane touristy hectic marginal pedestrian americanized gimmicky
  2.2: >-
    mediocre bland boring dull underwhelming underwhelmed unimpressive unimpressed lackluster lacklustre
    overrated overhyped expensive costly slow slowly sluggish noisy loud rowdy raucous echoey cramped
    overcrowded stuffy uncomfortable drab dreary gloomy sterile tacky shabby tired salty greasy soggy mushy
    chewy rubbery watery dense doughy stringy limp wilted overcooked undercooked overdone underdone
    underseasoned unseasoned overdressed overpowering cloying lacking skimpy meager meagre measly inattentive
    indifferent aloof forgetful inexperienced understaffed disorganized disorganised chaotic rushed hurried
    pushy intrusive awkward pretentious annoying irritating distracting confusing messy sloppy wrong subpar
    inferior inadequate inefficient uninterested disinterested abrupt curt grumpy unhappy overbooked sad
    overbearing unattentive unresponsive uncaring apathetic sullen brusque harried frazzled erratic unreliable
    unavailable delayed blah lame sketchy questionable bizarre congealed curdled oversalted
    unpalatable insipid monotonous uninteresting unoriginal gaudy stark impersonal crammed
    unattractive clumsy fake lumpy yuck yucky scatty undistinguished
    uninviting unappealing smoky drafty draughty dried processed microwaved reheated inauthentic stingy
    disruptive obtrusive unromantic boisterous substandard pompous gloppy jarring unsatisfied unsatisfying
    unreasonable musty perfunctory leaden grungy nonchalant overpraised unappreciative amateur amateurish uptight
    inflexible unapologetic uninformed untrained unreasonably overcharged unwanted ignored squished squashed
  1.8: >-
    bad poor poorly badly disappointing disappointed dissatisfied overpriced tasteless flavorless flavourless
    stale burnt burned unappetizing slimy gristly unfriendly unhelpful unwelcoming unaccommodating impolite
    discourteous unprofessional dismissive condescending arrogant surly snooty snotty snobby snobbish clueless
    careless lazy incompetent neglectful nonexistent unpleasant dirty grimy grubby dingy smelly unclean ugly
    claustrophobic deafening blaring frustrating frustrated annoyed upset angry lousy crappy worse ridiculous
    exorbitant extortionate embarrassing unsatisfactory miserable depressing useless broken seedy
    burned inept dismal inexcusable unrecognizable unbearably ruined
  1.4: >-
    terrible horrible awful dreadful disgusting atrocious appalling abysmal horrendous horrid inedible vile
    revolting gross nasty rancid rotten spoiled moldy mouldy filthy unsanitary unhygienic rude rudely hostile
    obnoxious disrespectful insulting offensive aggressive unacceptable unbearable pathetic disgraceful worst
    shocking dire disgusted appalled horrific
# Verbs that judge their object: "loved the dumplings".
verbs_of_object:
  4.6: love adore rave devour
  4.2: enjoy recommend savor savour appreciate crave relish praise
  3.9: like try
  2.0: dislike skip regret fault criticize complain
  1.5: hate avoid loathe detest
# Verbs that judge their subject: "the staff ignored us".
verbs_of_subject:
  4.4: impress delight shine excel wow amaze rock
  4.0: satisfy accommodate smile
  2.2: lack disappoint forget rush struggle underwhelm suffer disappear fail
  1.7: ignore neglect refuse argue yell insult overcharge suck stink reek ruin shout scold
nouns:
  4.6: perfection gem delight masterpiece heaven winner highlight standout knockout triumph
  4.2: treat pleasure bargain steal must joy
  2.2: complaint problem issue letdown disappointment downside drawback mess shame mistake bummer
  1.5: disaster nightmare ripoff joke disgrace garbage rubbish crap rudeness waste
idioms:
  4.7: >-
    to_die_for out_of_this_world top_notch second_to_none first_class first_rate world_class five_star
    cooked_to_perfection melt_in_your_mouth melted_in_my_mouth melts_in_your_mouth above_and_beyond blown_away
    mind_blowing mouth_watering worth_every_penny blew_me_away blew_us_away
  4.2: >-
    spot_on on_point hit_the_spot hits_the_spot well_cooked well_seasoned well_prepared well_presented
    well_executed well_made well_trained well_priced reasonably_priced fairly_priced value_for_money
    worth_the_money worth_the_price bang_for_the_buck bang_for_your_buck looked_after taken_care_of
    hard_to_beat off_the_charts well_portioned well_designed well_decorated well_appointed well_timed
    well_chosen high_quality well_worth top_quality top_of_the_line must_try piping_hot on_the_ball just_right
  3.8: >-
    crazy_about above_average laid_back moderately_priced up_to_par up_to_scratch up_to_the_mark upto_the_mark
    hear_each_other hear_ourselves hear_yourself
  2.4: >-
    so_so nothing_special hit_or_miss hit_and_miss run_of_the_mill nothing_to_write_home_about
    break_the_bank room_for_improvement not_for_me not_for_us had_to_wait had_to_ask
  2.0: >-
    below_average sub_par below_par let_down watered_down over_cooked under_cooked over_priced low_quality
    run_down non_existent still_hungry left_hungry to_be_desired an_arm_and_a_leg sent_back
    a_small_fortune a_fortune highway_robbery daylight_robbery through_the_nose packed_like_sardines
    least_bothered stay_away steer_clear kept_waiting go_wrong gone_downhill poor_quality dried_out luke_warm
    look_cheap looks_cheap looked_cheap feel_cheap feels_cheap felt_cheap taste_cheap tastes_cheap tasted_cheap
  1.4: rip_off ripped_off waste_of_money food_poisoning
adverbs:
  0.6: >-
    extremely incredibly super absolutely exceptionally amazingly unbelievably insanely ridiculously utterly
    outrageously terribly horribly awfully painfully wonderfully perfectly remarkably most
    exceedingly immensely hugely stupidly shockingly disgustingly
  0.4: very really so too damn bloody freaking
  0.3: truly highly totally completely seriously thoroughly especially particularly way simply
  0.1: quite always consistently definitely surprisingly
  -0.1: pretty fairly rather reasonably relatively mostly generally
  -0.4: a_bit a_little a_little_bit a_tad slightly somewhat kind_of kinda sort_of
negation: -2.0
# Nouns that take opinions but name no aspect, so that clustering leaves them alone.
not_topics: >-
  time day night evening afternoon morning weekend week year hour minute experience visit occasion birthday
  anniversary celebration party date friend family wife husband brother sister mother father mom mum dad son
  daughter kid child person guest customer company group thing one way part bit lot job idea reason
  review star rating expectation surprise touch point side note fan trip stay end start addition job luck
  couple kind type sort level city town area world life thank work find guy fact anyone everyone someone conversation chat talk ceiling rest door stuff piece detail picture looking everything nothing anything
