"""Reading exports."""

import pytest

from rasa_ssa.common.errors import SsaError
from rasa_ssa.guide.importing import cells
from rasa_ssa.guide.importing.reviews import ImportOptions, Source
from rasa_ssa.tables.cells import read_date


@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": "Export\n\nRESTAURANT NAME;Review Text;Stars\nRosa;Good pie;4,5\n;;\n"},
        {"a.csv": "name,cuisine,comment,Rating (out of 10)\nRosa,Thai,Good pie,9\n"},
        {"maps.csv": "title,name,stars,text,placeId\nRosa,Ann Smith,4.5,Good pie,x\n"},
        {"maps.csv": "name,author_title,rating,review_rating,review_text\nRosa,Ann Smith,3.9,4.5,Good pie\n"},
        {
            "t.json": [
                {"placeInfo": {"name": "Rosa"}, "user": {"name": "Ann"}, "rating": 45, "text": "Good pie"}
            ]
        },
        {
            "n.json": [
                {"name": "Rosa", "rating": 2, "reviews": [{"name": "Ann", "rating": 4.5, "text": "Good pie"}]}
            ]
        },
        {"rosa_reviews_2024.csv": "review,overall_rating,food_rating\nGood&nbsp;<b>pie</b>,4.5,1\n"},
        {
            "review.json": [
                {"business_id": key, "user_id": "u", "stars": 4.5, "text": "Good pie"} for key in "ab"
            ],
            "business.json": [
                {"business_id": "a", "name": "Rosa", "stars": 2, "categories": "Thai, Restaurants"},
                {"business_id": "b", "name": "Tyres", "stars": 2, "categories": "Automotive"},
            ],
        },
    ],
)
def test_the_usual_exports_need_no_options(read, files):
    assert [(r.listing.name, r.text, r.rating) for r in read(files)] == [("Rosa", "Good pie", 4.5)]


def test_the_column_that_repeats_is_the_restaurant(read):
    reviews = read({"a.csv": "name,title,text\nAnn,Rosa,Good\nBob,Rosa,Bad\n"})
    assert [(r.listing.name, r.text) for r in reviews] == [("Rosa", "Good"), ("Rosa", "Bad")]


@pytest.mark.parametrize(
    ("content", "message", "options"),
    [
        (
            "restaurant,review,comment\nA,Good,Bad\n",
            "review and comment could each be the text",
            {"columns": {"text": "Review"}},
        ),
        (
            "restaurant,remarks\nA,x\n",
            "no column looks like the review text",
            {"columns": {"text": "remarks"}},
        ),
        ("name,text\nAnn,x\nBob,y\n", "restaurant or the reviewer", {"restaurant": "Rosa"}),
        ("text\nx\n", "which restaurant this is", {"restaurant": "Rosa"}),
        (
            "Which restaurant did you visit?,text\nA,x\nB,y\n",
            "which_restaurant_did_you_visit. could be the restaurant",
            {"columns": {"restaurant": "Which restaurant did you visit?"}},
        ),
        ("restaurant,text,score\nA,x,1\nA,y,0\n", "from 0 to 1", {"columns": {"rating": ""}}),
        ("business_id,text\na,x\n", "business file", {"columns": {"restaurant": "business_id"}}),
        ("restaurant,text,date\nA,x,01/02/2024\n", 'line 2: "01/02/2024"', {"dates": "day-first"}),
        ("restaurant,text,date\nA,x,9:00 01/02/2024\n", "day or month first", {"dates": "day-first"}),
        ("restaurant,text,stars\n" + "A,x,4\n" * 15 + "A,x,7\n" * 2, "scale is unclear", {"scale": 10}),
    ],
)
def test_an_ambiguous_file_stops_until_an_option_settles_it(read, content, message, options):
    with pytest.raises(SsaError, match=message):
        read({"reviews.csv": content})
    assert read({"reviews.csv": content}, **options)


def test_replies_and_scores_are_not_taken_for_the_restaurant(read):
    reviews = read({"rosa.csv": "text,business_response,location\nGood,Thank you,-1\nBad,Sorry,-2\n"})
    assert {review.listing.name for review in reviews} == {"Rosa"}


@pytest.mark.parametrize("text", ["<p>A & B<p>C", "A &amp;amp; B&lt;br&gt;C", "A & B&amp;lt;br /&amp;gt;C"])
def test_html_is_removed_however_it_was_escaped(text):
    assert cells.clean_text(text) == "A & B\nC"


def test_json_by_columns_is_not_read_as_one_review(read):
    with pytest.raises(SsaError, match="a record for each review"):
        read({"a.json": [{"restaurant": ["Rosa", "Tito"], "text": ["Good", "Bad"]}]})


def test_bad_rows_are_counted(read):
    reviews = read(
        {
            "a.csv": "restaurant,text,stars\nA,Fine,n/a\nA,,5\n,Fine,5\n"
            "A,Fish &amp; chips,99\nA,Fine,4\nA,Ok,3\n"
        }
    )
    assert [(r.text, r.rating) for r in reviews] == [
        ("Fine", None),
        ("Fish & chips", None),
        ("Fine", 4),
        ("Ok", 3),
    ]
    assert +read.tally == {"rows": 6, "junk rating": 2, "no text": 1, "no restaurant": 1, "HTML cleaned": 1}


def test_one_clear_date_settles_the_order_for_the_file(read):
    reviews = read({"a.csv": "restaurant,text,date\nA,x,01/02/2024\nA,y,25/02/2024\n"})
    assert [review.date for review in reviews] == ["2024-02-01", "2024-02-25"]


@pytest.mark.parametrize(
    "cell",
    [
        "2024-01-31T09:00:00Z",
        "1/31/2024",
        "31.01.24",
        "31st January 2024",
        "Dined on Jan 31, 2024",
        "31-Jan-24",
        "31. Januar 2024",
        "the 31st of January, 2024",
        "20240131",
        "45322",
        1706700000,
    ],
)
def test_dates(cell):
    assert read_date(cell, None) == "2024-01-31"


@pytest.mark.parametrize(
    ("cell", "day"),
    [("31/01/99", "1999-01-31"), ("Jan-24", None), ("31 Jan 14:05", None), ("31-01-68", None)],
)
def test_a_short_year_is_not_guessed_wrong(cell, day):
    assert read_date(cell, None) == day


@pytest.mark.parametrize(
    ("cell", "stars"),
    [
        ("4,5", 4.5),
        ("★★★★☆", 4),
        ("8/10", 4),
        ("3½", 3.5),
        ("４．５", 4.5),
        ("4.0 of 5 bubbles", 4),
        ("0", None),
        ("nan", None),
    ],
)
def test_ratings(cell, stars):
    assert cells.stars(cell, 5) == stars


def test_the_encoding_can_be_named(tmp_path):
    (tmp_path / "a.csv").write_bytes("restaurant,text\nKőbánya,Good\n".encode("cp1250"))
    source = Source(tmp_path / "a.csv", ImportOptions(encoding="cp1250"))
    assert [listing.name for _, listing in source.businesses()] == ["Kőbánya"]
