import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samejob.features.places import Nearness, Place, compare_places, countries_differ, read_place


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("München, Bayern", "Munich, Bavaria, Germany"),
        ("Muenchen", "D-80331 München"),
        ("Mailand, Italien", "Milan, Lombardy, Italy"),
        ("Москва", "Moscow, Russia"),
        ("東京", "Tokyo, Japan"),
        ("Bangalore", "Bengaluru East, Karnataka, India"),
        ("Las Vegas, NV, US", "Las Vegas, Nevada"),
        ("US, CA, Santa Clara", "Santa Clara, California, United States"),
        ("US-TX-Austin", "Austin TX"),
        ("Ireland - Dublin", "Dublin, County Dublin, Ireland"),
        ("Eindhoven, NB, NL", "Eindhoven"),
        ("Ludwigshafen", "Ludwigshafen am Rhein"),
        ("Frankfurt a. M.", "Frankfurt/Main"),
        ("Düsseldorf", "Dusseldorf, NW, DE"),
        ("Berlin-Spandau", "Berlin (hybrid)"),
        ("Kufstein Österreich", "Kufstein"),
        ("Brooklyn, NY", "NYC"),
        ("Norderstedt bei Hamburg", "Norderstedt"),
        ("25 Lincoln Ave Albany, NY 12208", "Albany, NY"),
        ("Kleinwinzdorf", "Kleinwinzdorf, Germany"),
    ],
)
def test_spellings_of_one_city_are_the_same_and_share_its_key(a, b):
    assert compare_places(a, b) is Nearness.SAME
    assert read_place(a).cities == read_place(b).cities != ()


@pytest.mark.parametrize(
    ("a", "b", "nearness"),
    [
        ("Hamburg, Germany", "Dublin, Ireland", Nearness.CONFLICT),
        ("Springfield, IL", "Springfield, MA", Nearness.CONFLICT),
        ("London, ON", "London, UK", Nearness.CONFLICT),
        ("Frankfurt am Main", "Frankfurt (Oder)", Nearness.CONFLICT),
        ("Wilmington, DE", "Germany", Nearness.CONFLICT),
        ("Pune, IN", "Indiana", Nearness.CONFLICT),
        ("New York", "Buffalo, NY", Nearness.CONFLICT),
        ("Greater Boston Area", "Chicago", Nearness.CONFLICT),
        ("Mannheim", "Ludwigshafen", Nearness.NEARBY),
        ("Santa Clara, CA", "San Jose, CA", Nearness.NEARBY),
        ("Mary Washington Clinic", "Richmond, VA", Nearness.UNKNOWN),
        ("Hamburg, DE", "Deutschland", Nearness.WITHIN),
        ("Toronto, ON, CA", "Canada", Nearness.WITHIN),
        ("Remote, CA", "Los Angeles, CA", Nearness.WITHIN),
        ("Großraum München", "Garching bei München", Nearness.WITHIN),
        ("San Francisco Bay Area", "San Jose, CA", Nearness.WITHIN),
        ("Ruhrgebiet", "Dortmund", Nearness.WITHIN),
        ("Mainz, Münster oder Köln", "Münster, NRW", Nearness.OVERLAP),
        ("Boston, MA; Seattle, WA", "Seattle / Denver", Nearness.OVERLAP),
        ("Berlin, Hamburg", "Hamburg | Berlin", Nearness.SAME),
        ("Springfield", "Springfield, IL", Nearness.SAME),
    ],
)
def test_nearness(a, b, nearness):
    assert compare_places(a, b) is nearness


@pytest.mark.parametrize(
    "location", ["", "2 Locations", "Remote", "N/A", "bundesweit", "Home-Office", "Remote, EMEA"]
)
def test_a_placeholder_neither_agrees_nor_conflicts(location):
    assert read_place(location) == Place((), (), 0)
    assert compare_places(location, location) is Nearness.UNKNOWN
    assert compare_places(location, "Hamburg") is Nearness.UNKNOWN


def test_precision_is_that_of_the_finest_place():
    locations = ["Germany", "Texas, US", "Leipzig", "France; Leipzig"]
    assert [read_place(location).precision for location in locations] == [1, 2, 3, 3]


def test_a_suburb_shares_the_area_of_its_city():
    assert read_place("Unterföhring").areas == read_place("Großraum München").areas != ()


def test_a_list_too_long_to_read_conflicts_with_nothing():
    assert compare_places("Leipzig; " * 1000 + "Oslo", "Oslo") is Nearness.UNKNOWN


def test_countries_differ_only_when_both_are_known():
    assert countries_differ("Remote, US", "Remote, India")
    assert not countries_differ("Remote, US", "Denver, CO")
    assert not countries_differ("Remote", "Remote, India")
    assert not countries_differ("Remote (US or Canada)", "Toronto")


WORDS = [
    "Berlin",
    "CA",
    "US",
    "Texas",
    "Remote",
    "Xyzzyton",
    "Area",
    "12",
    ",",
    ";",
    "-",
    "(",
    "or",
]
LOCATIONS = st.text() | st.lists(st.sampled_from(WORDS)).map(" ".join)


@settings(derandomize=True)
@given(LOCATIONS, LOCATIONS)
def test_nearness_is_symmetric_and_keys_fit_32_bits(a, b):
    assert compare_places(a, b) is compare_places(b, a)
    place = read_place(a)
    assert all(0 < key < 2**32 for key in place.cities + place.areas)
