# How exports of reviews name their columns and files. Model-written.

# For each role, groups of column names from the most to the least telling. Two columns in one group are a tie.
# pandas adds _x and _y to the columns that two merged tables share.
columns:
  text:
    - review_text review_body review_content review_comment review_comments review_full full_review
    - review_review_text review_text_published
    - text review comment body content comments reviews feedback text_text text_x text_y
    - snippet caption description
  pros: [pros liked positive_review]
  cons: [cons disliked negative_review]
  rating:
    - review_rating review_stars review_score rating_review stars_review review_star_rating
    - stars star_rating rating overall_rating overall rating_overall star bubble_rating bubbles
    - rating_value five_star_rating_published
    - rating_x rating_y stars_x stars_y
    - score
  date:
    - review_date date_of_review published_at_date published_date iso_date review_timestamp
    - review_datetime review_create_time rating_date
    - date
    - published_at publish_time created_at time_created posted create_time created_time review_created_utc
    - dined_date date_of_visit visit_date travel_date
    - review_time time timestamp
  restaurant:
    - place_display_name_text place_info_title
    - restaurant_name business_name place_name place_info_name venue_name hotel_name store_name
    - restaurant business venue establishment hotel place place_title
    - brand brand_name company_name webshop_name
    - location_name
  headline: [review_title title_review headline summary]
  id: [business_id, restaurant_id, place_id, location_id, gmap_id google_id store_id branch_id venue_id]
  address:
    - branch branch_name outlet
    - address full_address formatted_address street_address address1
    - store_address restaurant_address business_address location_address location_address1
    - place_address place_info_address place_location_address1 street
    - place_formatted_address place_address_address_line1
    - zip_code postcode postal_code zip
  city: [city restaurant_city place_city town business_city location_city place_location_city place_address_city]
  cuisine:
    - cuisine cuisines place_cuisine place_cuisines
    - category_name category
    - categories place_categories
  # The column of links is found by its values, so it needs no names.
  url: []

# JSON keys whose content is read as the record's own, and keys or columns that can hold a list of reviews.
wrappers: [result, properties]
review_lists: [reviews, reviews_data, reviews_list, user_reviews, features]

# Where no column has a known name, one whose name has such a word is taken: "Any other comments?".
words_in_names:
  text: comment comments feedback review
  rating: rate stars
# Unless it also has one of these.
not_the_review: >-
  reply response answer owner private internal url link id title date time name type status source
  food service atmosphere ambience value price place average

# Ratings in words, as Google Business Profile and Tripadvisor write them.
rating_words: {one: 1, two: 2, three: 3, four: 4, five: 5, terrible: 1, poor: 2, average: 3, very good: 4, excellent: 5}

# Columns that only the scrapers of Google Maps write.
google_maps_columns: placeid reviewerid reviewurl publishedatdate totalscore islocalguide
reviewer_columns: author authortitle authorname reviewer reviewername user username customer

# Words in a column's name. A column with one of these can tell one place from another.
place_words: >-
  restaurant business venue place location store shop outlet site cafe hotel branch address street
  latitude longitude lat lng lon coordinates zip postal postcode alias slug cid
  eatery resto company brand pub where chain
# Guests can also give these a mark: "Location: 4".
marked_places: location place restaurant hotel venue cafe
# A column with one of these can too, if many rows share each value.
key_words: >-
  id url link href name phone query key code number no nr num franchise
  area region state province county district borough suburb neighborhood neighbourhood unit
  locality market zone territory mall
# A column with one of these is about something else.
other_words: >-
  author reviewer user username customer profile contributor member response reply answer owner photo image
  picture avatar count rating score type category source scraper run batch order language
  guest server waiter employee staff dish item meal occasion title sentiment price noise
  manager chef day weekday month platform channel device country nationality

# Columns that say who wrote a row, and their values for a restaurant's reply.
writer_columns: type kind role authortype usertype recordtype rowtype entrytype posttype reviewtype messagetype
reply_values: >-
  owner business_owner manager management response reply owner_response owner_reply
  business_response business_reply management_response
reply_flag_columns: isowner isreply isresponse isownerresponse isownerreply isbusinessowner fromowner
yes_values: 1 1.0 true yes y
no_values: 0 0.0 -1 false no n

# Words before a restaurant's name in a file's name, as in "yelp_reviews_for_oceana.csv".
file_prefixes: >-
  review reviews of for yelp tripadvisor opentable zomato google maps gmaps gm export copy scraped
  api serp serpapi apify outscraper takeout
# Words after it, as in "oceana_reviews_final.csv".
file_suffixes: >-
  review reviews ratings comments feedback export exported data dataset yelp tripadvisor opentable zomato google
  maps gmaps gm api copy all untitled final clean cleaned raw scraped scrape latest newest merged merge
  facebook trustpilot deliveroo ubereats doordash grubhub thefork
  combined full sample english en translated df csv form responses
# Words that no restaurant has in its name.
never_in_names: >-
  restaurants reviews places results scraping crawler download downloaded assignment project homework
  dataset mydata testdata sentiment analysis
# Words that are no restaurant's name, alone or together.
file_words: >-
  restaurant hotel customer customers guest guests user train training test testing dev val valid validation
  input output out result results file files table book sheet list dump download upload temp tmp new old my our
  the and with labelled labeled sentiment analysis survey form responses online web scraper crawler business
  store branch branches chain location locations top best big small mini text texts corpus database records
  items page part batch week month year weekly monthly positive negative trip advisor food place places
  venues cafes stores sites notes
