"""Exports in the shapes that review sites, their scrapers and spreadsheets give them."""

import pytest

from rasa_ssa.common.errors import SsaError

TEXT, DAY, MOMENT = "Lovely lamb.", "2024-01-31", "2024-01-31T10:00:00Z"
PLACES_REVIEW = {
    "name": "places/Ch1/reviews/a",
    "rating": 4,
    "text": {"text": TEXT, "languageCode": "en"},
    "publishTime": MOMENT,
}
PROFILE_REVIEW = {
    "name": "accounts/1/locations/22/reviews/a",
    "reviewer": {"displayName": "Ann"},
    "starRating": "FOUR",
    "comment": TEXT,
    "createTime": MOMENT,
    "reviewReply": {"comment": "Do come again."},
}
TAKEOUT_REVIEW = {
    "date": MOMENT,
    "five_star_rating_published": 4,
    "location": {"name": "Pie Co", "address": "1 High St"},
    "review_text_published": TEXT,
}
JSON = {
    "Google Places": {
        "name": "places/Ch1",
        "displayName": {"text": "Pie Co"},
        "rating": 4.3,
        "reviews": [PLACES_REVIEW],
    },
    "Google Places, legacy": {
        "result": {"name": "Pie Co", "reviews": [{"rating": 4, "text": TEXT, "time": 1706695200}]},
        "status": "OK",
    },
    "Google Takeout": {"type": "FeatureCollection", "features": [{"properties": TAKEOUT_REVIEW}]},
    "SerpApi": {
        "place_info": {"title": "Pie Co", "rating": 4.3},
        "reviews": [{"rating": 4, "date": "a month ago", "iso_date": MOMENT, "snippet": TEXT}],
    },
    "Tripadvisor's API": {
        "data": [
            {
                "url": "https://www.tripadvisor.com/ShowUserReviews-g1-d3-r9-Reviews-Pie_Co-Leeds.html",
                "rating": 4,
                "published_date": MOMENT,
                "text": TEXT,
            }
        ]
    },
}
CSV = {
    "Outscraper": "name,place_id,reviews,rating,author_title,review_text,review_rating,review_timestamp\n"
    f"Pie Co,Ch1,120,4.3,Ann,{TEXT},4,1706695200",
    "Tripadvisor's pages": "restaurant,bubbles,review_date,review\n"
    f"Pie_Co,ui_bubble_rating bubble_40,Reviewed 31 January 2024,{TEXT}More",
    "Ratings in words": f"restaurant,rating,date,review\nPie Co,Very good,{DAY},{TEXT}",
    "A form": "Timestamp,Restaurant,How would you rate your visit?,Any other comments?,Reply to comments\n"
    f"31/01/2024 10:00:00,Pie Co,4,{TEXT},Do come again.",
}


def summary(reviews):
    return [(review.listing.name, review.text, review.rating, review.date) for review in reviews]


@pytest.mark.parametrize("shape", [*JSON, *CSV])
def test_each_shape_gives_the_same_review(read, shape):
    files = {"export.json": [JSON[shape]]} if shape in JSON else {"export.csv": CSV[shape]}
    assert summary(read(files)) == [("Pie Co", TEXT, 4, DAY)]


def test_a_business_profile_has_no_name_so_the_build_asks_for_it(read):
    files = {"reviews-ABHR.json": [{"reviews": [PROFILE_REVIEW]}]}
    with pytest.raises(SsaError, match="--restaurant NAME"):
        read(files)
    assert summary(read(files, restaurant="Pie Co")) == [("Pie Co", TEXT, 4, DAY)]


@pytest.mark.parametrize(
    ("column", "cell", "expected"),
    [
        (
            "reviews_list",
            r"[('Rated 4.0', 'RATED\n  Lovely lamb.'), (None, 'RATED\n  Slow.')]",
            [(TEXT, 4, None), ("Slow.", None, None)],
        ),
        (
            "Reviews",
            "[['Lovely lamb.', 'Slow.'], ['01/31/2024', '01/02/2024']]",
            [(TEXT, None, DAY), ("Slow.", None, "2024-01-02")],
        ),
    ],
)
def test_a_cell_that_lists_reviews_gives_each_and_not_the_restaurants_average(read, column, cell, expected):
    reviews = read({"export.csv": f'name,rating,{column}\nPie Co,4.1,"{cell}"\nZed,3.2,[]'})
    assert summary(reviews) == [("Pie Co", *review) for review in expected]


def test_a_name_written_only_on_its_first_row_stops_the_build(read):
    with pytest.raises(SsaError, match=r"line 3: no restaurant.*Fill the name down"):
        read({"export.csv": "restaurant,review\nPie Co,Good.\n,Slow.\n,Cold.\nZed,Fine.\n,Loud."})


def test_two_questions_that_could_each_be_the_review_are_not_guessed_between(read):
    with pytest.raises(SsaError, match="--column text="):
        read({"export.csv": "restaurant,Comments on lunch,Comments on dinner\nPie Co,Good pie.,Slow night."})
