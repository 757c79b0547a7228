"""What people talk about in Alderport, a town that does not exist."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Subject:
    hashtags: list[str]
    phrases: list[str]


def _subject(hashtags: str, *phrases: str) -> Subject:
    return Subject(hashtags.split(), list(phrases))


DEBATES = {
    "tram": {
        "yes": _subject(
            "YesToTram BuildTheLine TramNow",
            "Forty minutes on the bus again, and a tram would do it in twelve",
            "Every town that built a line wishes it had started sooner",
            "Cleaner air and a seat to the harbour, so I am voting for the tram",
        ),
        "no": _subject(
            "NoToTram StopTheTram FixRoadsFirst",
            "Three years of digging will finish off the shops on Mill Street",
            "They can't fill a pothole, but they want to lay rails",
            "Ask who pays when the tram budget doubles",
        ),
    },
    "stadium": {
        "build": _subject(
            "BuildTheStadium NewHome BackTheBid",
            "The old ground is falling down and the club deserves a future",
            "A full stadium means full cafés on match day",
            "Six hundred jobs on an empty meadow sounds good to me",
        ),
        "keep_park": _subject(
            "SaveHeronPark NoStadium KeepItGreen",
            "Once Heron Park is concrete we never get it back",
            "My children learned to ride on that meadow",
            "Put the stadium by the ring road and leave the herons alone",
        ),
    },
}

EVERYDAY = [
    _subject(
        "AlderportFC MatchDay Derby UpTheOtters AwayDays Keeper",
        "Two goals in the last five minutes and my voice has gone",
        "That was never a penalty, and the referee knows it",
        "The youth team looks better than the first eleven",
    ),
    _subject(
        "Foodie FarmersMarket Brunch Sourdough CaféLife FishFriday",
        "The bakery by the bridge sold out before nine",
        "Tried the new noodle place, and the queue is worth it",
        "First plums of the year at the market this morning",
    ),
    _subject(
        "Weather Storm Sunset Snow HighTide Heatwave",
        "Rain, sun and hail, all before lunch",
        "The sky over the harbour tonight was something else",
        "The river is over the towpath again, so go round",
    ),
    _subject(
        "NowWatching QuizNight Finale Cinema BookClub Podcast",
        "I did not see that ending coming, no spoilers please",
        'Told myself "one more episode" four episodes ago',
        "We came last in the quiz for the third week running",
    ),
    _subject(
        "Commute Traffic Cycling Parking Roadworks Ferry",
        "The ring road is at a standstill from the retail park",
        "Left ten minutes early and still arrived late",
        "The lights at Castle Corner are out again",
    ),
    _subject(
        "Council Budget Housing Schools Library ShopLocal",
        "The council meeting ran past midnight and decided nothing",
        "Another shop closing on the high street this month",
        "Sixty people came to the library to talk about rents",
    ),
    _subject(
        "LiveMusic Festival Choir OpenMic Vinyl Theatre",
        "The band at the Corn Hall played for three hours",
        "Tickets for the summer festival go on sale tomorrow",
        "Rehearsal tonight, and new voices are welcome",
    ),
    _subject(
        "Outdoors Gardening Birding Running DogWalk Fishing",
        "Saw a kingfisher by the weir before work",
        "The slugs have had every one of my lettuces",
        "Ten kilometres along the coast path, and my knees noticed",
    ),
]

HASHTAG_ENDINGS = [
    "Club",
    "Life",
    "Daily",
    "Fans",
    "Crew",
    "Week",
    "Talk",
    "North",
    "South",
    "East",
    "West",
    "Harbour",
    "OldTown",
    "Tips",
    "News",
    "Watch",
    "Diary",
    "Live",
    "Night",
    "Forum",
]
OPENERS = ["", "", "", "Well. ", "Morning all. ", "Honestly? ", "Update:\n", "Just saying. "]
CLOSERS = [
    ".",
    "!",
    ". Anyone else?",
    ". Only in Alderport.",
    " 🙂",
    ". More on this later, if I remember.",
    ". Tell your neighbours.",
]
SITES = ["alderport-echo.example", "harbour-radio.example", "town-hall.example"]
FIRST_NAMES = [
    "ada",
    "bo",
    "cy",
    "di",
    "eli",
    "fay",
    "gus",
    "hana",
    "ivo",
    "jun",
    "kit",
    "lea",
    "mo",
    "nia",
    "oz",
    "pia",
    "raj",
    "sol",
    "tam",
    "uma",
]
LAST_NAMES = [
    "quill",
    "lind",
    "moor",
    "fenn",
    "ash",
    "vale",
    "reed",
    "holt",
    "wren",
    "pike",
    "lowe",
    "marsh",
    "frost",
    "dale",
    "cole",
]
