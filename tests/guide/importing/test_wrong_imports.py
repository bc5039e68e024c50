"""Exports that could build a wrong guide in silence. Each is read rightly, or stops with a question."""

import asyncio

import pytest

from rasa_ssa.common.errors import SsaError
from rasa_ssa.guide.importing.listings import group_listings
from rasa_ssa.guide.mining import parse


def labels(reviews):
    listings = dict(enumerate({review.listing for review in reviews}))
    return sorted(restaurant.label for restaurant, _ in group_listings(listings))


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (
            "https://www.google.com/maps/place/Pie+Corner/",
            "https://www.google.com/maps/place/Caf%C3%A9+Zed/@51.5,-0.1,17z",
            ["Café Zed", "Pie Corner"],
        ),
        (
            "https://www.google.com/maps/place/Rosa/data=!3m1!1s0x1:0xa",
            "https://www.google.com/maps/place/Rosa/data=!3m1!1s0x1:0xb",
            ["Rosa (0xa)", "Rosa (0xb)"],
        ),
        (
            "https://www.yelp.com/biz/hen-hut-leeds?hrid=1",
            "https://www.yelp.com/biz/hen-hut-leeds?hrid=2",
            ["Hen Hut Leeds"],
        ),
        (
            "https://www.tripadvisor.com/Restaurant_Review-g1-d2-Reviews-or10-Sal_s_Yard-Leeds.html",
            "https://www.tripadvisor.com/ShowUserReviews-g1-d3-r99-Rosa-Leeds.html",
            ["Rosa", "Sal's Yard"],
        ),
    ],
)
def test_links_name_the_places(read, first, second, expected):
    assert (
        labels(read({"gm_reviews.csv": f'caption,url_source\nGood,"{first}"\nBad,"{second}"\n'})) == expected
    )


@pytest.mark.parametrize(
    ("file", "text", "name"),
    [
        ("oceana.csv", "Good", "Oceana"),
        ("yelp_reviews_for_pie_corner_2024-03-01 (2).csv", "Good", "Pie Corner"),
        ("All Bar One reviews final.csv", "Good", "All Bar One"),
        ("bokan_37_reviews_2.csv", "Good", "Bokan 37"),
        ("KFC.csv", "My usual kfc.", "KFC"),
        ("gm_reviews.csv", "Good", None),
        ("abc.csv", "Good", None),
        ("Restaurant_Reviews.csv", "Good restaurant", None),
        ("train_data2.csv", "Good", None),
        ("Book1.csv", "Good", None),
        ("european_restaurants.csv", "Good", None),
        ("leeds_reviews.csv", "The best pie in Leeds.", None),
        ("scraping results.csv", "Good", None),
        ("London_Pizza_Places.csv", "Good", None),
        ("quarterly.csv", "Good\n" * 200, None),
    ],
)
def test_a_files_name_is_the_restaurants_only_if_it_looks_like_one(read, file, text, name):
    if name:
        assert labels(read({file: f"text\n{text}\n"})) == [name]
    else:
        with pytest.raises(SsaError, match="--restaurant NAME"):
            read({file: f"text\n{text}\n"})


@pytest.mark.parametrize("column", ["store_code", "latitude", "location", "id_y", "phone", "alias"])
def test_a_column_that_could_tell_branches_apart_is_asked_about(read, column):
    # The second branch comes after the rows that the columns are worked out from.
    rows = ["Hen Hut,Good,51.501"] * 2100 + ["Hen Hut,Bad,53.802"]
    files = {"a.csv": "\n".join([f"restaurant,text,{column}", *rows])}
    with pytest.raises(SsaError, match=f"line 2102.*--column address={column}"):
        read(files)
    assert len(labels(read(files, columns={"address": column}))) == 2
    assert labels(read(files, columns={"address": ""})) == ["Hen Hut"]


@pytest.mark.parametrize("column", ["id", "review_url", "user_location", "location_rating", "reviewer_id"])
def test_a_column_about_the_review_or_its_writer_is_not(read, column):
    assert labels(read({"a.csv": f"restaurant,text,{column}\nRosa,Good,x1\nRosa,Bad,x2\n"})) == ["Rosa"]


def test_a_merge_of_yelps_tables_keeps_its_branches_once_the_rating_is_chosen(read):
    content = "id_x,text,rating_x,id_y,name,categories,rating_y,location\n" + "".join(
        f"""r{n},Good,{n},b{n},Hen Hut,"[{{'alias': 'x', 'title': 'Wings'}}]",4.5,"{{'city': '{city}'}}"\n"""
        for n, city in enumerate(["Leeds", "York"], 1)
    )
    with pytest.raises(SsaError, match="rating_x and rating_y"):
        read({"a.csv": content})
    reviews = read({"a.csv": content}, columns={"rating": "rating_x"})
    assert labels(reviews) == ["Hen Hut (Leeds)", "Hen Hut (York)"]
    assert [(r.rating, r.listing.cuisines) for r in reviews] == [(1, ("Wings",)), (2, ("Wings",))]


def test_a_restaurants_average_is_not_taken_for_its_reviewers_stars(read):
    with pytest.raises(SsaError, match="its average"):
        read({"a.csv": "restaurant,text,rating\n" + "Rosa,Good,4.3\nTito,Bad,3.0\n" * 6})
    assert read({"a.csv": "restaurant,text,rating\n" + "Rosa,Good,5\n" * 12})


@pytest.mark.parametrize("values", [("1", "0"), ("Yes", "No"), ("TRUE", "FALSE"), ("1.0", "-1")])
def test_a_column_of_yes_and_no_is_no_text(read, values):
    reviews = read({"rosa.tsv": "Review\tLiked\nGood\t{}\nBad\t{}\n".format(*values)})
    assert [review.text for review in reviews] == ["Good", "Bad"]


@pytest.mark.parametrize(
    "reply",
    [
        {"text": "Cold pie. Response from the owner 2 weeks ago Our pies are excellent."},
        {"text": "Cold pie.\nOwner's reply: Our pies are excellent."},
        {"text": "Cold pie.\nAnn, Manager at Rosa, responded to this review\nOur pies are excellent."},
        {"text": "Our pies are excellent.", "type": "owner_response"},
        {"text": "Our pies are excellent.", "is_owner": True},
        {"text": "Our pies are excellent.", "author": "Rosa (Owner)"},
        {"text": "Dear Ann,\nThank you so much for your kind review. Our pies are excellent."},
        {"text": "We're so sorry to hear that your pie was cold."},
        {"text": "Cold pie. OWNER RESPONSE - Our pies are excellent."},
        {"text": "Cold pie. Reply from Rosa: Our pies are excellent."},
        {"text": "Cold pie.\nHi Ann, thanks for your feedback. Our pies are excellent."},
        {"text": "Our pies are excellent.", "author": "Maria, General Manager"},
        {"text": "Cheers Ann! We hope to welcome you again."},
    ],
)
def test_an_owners_reply_is_no_review(read, reply):
    reviews = read({"rosa.jsonl": [{"text": "Cold pie."}, reply]})
    assert {review.text for review in reviews} == {"Cold pie."}
    assert read.tally["owner reply"] == 1


@pytest.mark.parametrize(
    "review",
    [
        {"text": "We complained, and got no response from the owner. Never again."},
        {"text": "Thank you for a lovely evening, we hope to see you again soon!"},
        {"text": "I'm sorry to say that you have lost a customer."},
        {"text": "The staff are quick to welcome you, and love to serve good pies.", "author": "IT manager"},
        {"text": "Good for lunch.", "type": "Business", "is_owner": False},
    ],
)
def test_a_diner_who_writes_to_the_owner_is_kept(read, review):
    assert [found.text for found in read({"rosa.jsonl": [review]})] == [review["text"]]


def test_the_first_build_can_fetch_its_parser_inside_an_event_loop(tmp_path, monkeypatch):
    async def fetch(folder):
        folder.mkdir()

    async def notebook_cell():
        return parse.find_model()

    monkeypatch.setattr(parse, "MODEL", "not_installed")
    monkeypatch.setattr(parse, "user_cache_path", lambda name: tmp_path)
    monkeypatch.setattr(parse, "_fetch", fetch)
    assert asyncio.run(notebook_cell()) == str(next(tmp_path.iterdir()))


def table(header, *rows, times=10):
    return "\n".join([header, *(f"{row} {visit}" for visit in range(times) for row in rows)])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (table("col_a,text", "Pie Corner,Good", "Hen Hut,Bad"), '"col_a" could be the restaurant'),
        (table("restaurant,area,text", "Pie Co,Soho,Good", "Pie Co,Camden,Bad"), "could be the branch"),
        (table("restaurant,score,text", "Rosa,1,Good", "Rosa,-1,Bad"), "runs from -1 to 1"),
        (table("restaurant,stars,text", "Rosa,4,Good", "Rosa,0,Bad"), "runs from 0 to 4"),
        (table("restaurant,score,text", "Rosa,2,Good", "Rosa,57,Bad"), "scale is unclear"),
        (table("restaurant,rating,text", "Rosa,2,Good", "Rosa,1,Bad"), "never goes above 2"),
        (table("spot,text", "Dishoom,Good", "Wahaca,Bad"), '"spot" could be the restaurant'),
        (table("restaurant,store_no,text", "Pie Co,1,Good", "Pie Co,2,Bad"), "could be the branch"),
        (table("restaurant,review,details", "Rosa,positive,We liked the pie"), '"details" could be the text'),
    ],
)
def test_a_column_that_its_values_put_in_doubt_stops_the_build(read, content, message):
    with pytest.raises(SsaError, match=message):
        read({"Leeds dinners.csv": content})


def test_the_reviewers_towns_do_not_become_branches(read):
    files = {"a.csv": table("restaurant,text,city", "Rosa,Good,Town", times=12)}
    with pytest.raises(SsaError, match=r"`--column city=`.*`--column city=city`"):
        read(files)
    assert labels(read(files, columns={"city": ""})) == ["Rosa"]
    assert len(labels(read(files, columns={"city": "city"}))) == 12


def test_labels_and_servers_names_are_no_places(read):
    content = table(
        "mood,server_name,via,liked,text",
        "Happy,Al Smith,Yelp,Liked,Good",
        "Sad,Bo Jones,Google,Disliked,Bad",
    )
    reviews = read({"Pie Corner.csv": content})
    assert (labels(reviews), reviews[0].text) == (["Pie Corner"], "Good 0")


def test_a_reply_is_known_by_its_author_its_heading_or_its_opening(read):
    texts = [
        ("Rosa", "Our food is fresh."),
        ("Ann", "Cold soup.\nReply: Our food is fresh."),
        ("", "Hi Sam, we're so sorry about your experience."),
        ("", "Thank you for dining with us!"),
        ("Bo", "Thank you for a lovely evening."),
    ]
    rows = [{"restaurant": "Rosa", "author": author, "text": text} for author, text in texts]
    assert [r.text for r in read({"a.jsonl": rows})] == ["Cold soup.", "Thank you for a lovely evening."]
