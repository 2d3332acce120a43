"""Words for the display type of a preview, chosen to fill their lines."""

from bisect import bisect_right
from collections.abc import Sequence

# Times Bold, in ems. Other letters are near enough to the default.
_WIDTHS = {" ,.": 0.25, "il": 0.28, "fjt’:-": 0.33, "sI": 0.39, "cerz": 0.44, "agovxyJ“”": 0.5}
_WIDTHS |= {"FP": 0.61, "BELTZ": 0.67, "wACDNRUVXY": 0.72, "GHKOQ": 0.78, "m": 0.83, "MW": 0.97}
_LETTERS = {letter: width for letters, width in _WIDTHS.items() for letter in letters}
_USUAL, _SPACE = 0.56, 0.25
_TRIED = 10  # phrases, from those that would just fill the lines downwards

Line = tuple[str, float]  # its words, and their width in ems


class Phrases:
    def __init__(self, text: str) -> None:
        phrases = [
            [(word, sum(_LETTERS.get(letter, _USUAL) for letter in word)) for word in phrase.split()]
            for phrase in text.strip().splitlines()
        ]
        self._phrases = sorted(phrases, key=_width)
        self._widths = [_width(phrase) for phrase in self._phrases]

    def fill(self, room: Sequence[float], seed: int) -> tuple[list[Line], float]:
        """A phrase broken into lines `room` ems long, and the factor by which its type fills the fullest."""
        end = max(bisect_right(self._widths, 1.08 * sum(room)), 1)
        options = []
        for index in range(max(end - _TRIED, 0), end):
            lines = _broken(self._phrases[index], self._widths[index], room)
            scale = min(length / width for (_, width), length in zip(lines, room, strict=False))
            inked = min(scale, 1) ** 3 * sum(width for _, width in lines) / sum(room)
            # A little chance, or templates of one size would all carry the same words.
            options.append((inked + 0.025 * ((seed >> index % 24) & 7), lines, scale))
        _, lines, scale = max(options)
        return lines, scale


def _width(words: list[Line]) -> float:
    return sum(width + _SPACE for _, width in words) - _SPACE


def _broken(words: list[Line], total: float, room: Sequence[float]) -> list[Line]:
    """Lines filled about equally, as a sub-editor would break them."""
    share = min(total / sum(room), 1.0)
    share = max(share, 0.7)  # a short phrase leaves lines empty, not ragged
    lines: list[Line] = []
    for word, width in words:
        if lines:
            text, used = lines[-1]
            if len(lines) == len(room) or used + _SPACE + width / 2 <= share * room[len(lines) - 1]:
                lines[-1] = f"{text} {word}", used + _SPACE + width
                continue
        lines.append((word, width))
    return lines


HEADLINES = Phrases("""
News
At last
In brief
Full time
Tide turns
Back on air
Rain at last
Bridge opens
A town votes
Ferry is saved
Late goal wins it
Mill to reopen
A new day dawns
Market on the move
Old pier gets a lift
Night trains return
Record year for cider
City backs new tram line
Storm spares the old port
The river runs clear again
School wins its long fight
New life for the old cinema
Town turns out for cup final
Harbour plan gets green light
Bakers rise to the big occasion
Night trains are back on the line
A late goal sends the town wild
Library to stay open after all
Valley counts the cost of a dry year
Old mill finds a new role by the river
Council backs a tram line to the coast
Crowds line the quay as tall ships sail in
Ten years on, the bridge is open at last
Island ferry is saved after a winter of talks
Growers toast the best harvest in living memory
Market hall opens its doors after two years of work
The small club that took on the league and won it all
City votes to give its old docks back to the people
Night trains return to the coast for the first time in years
Lights go up again at the theatre the town would not let close
A century of Saturdays: the market that never missed a week
Salmon are back in the river after sixty years away
New hospital wing will be ready by the autumn
Farmers look to the sky as the dry spell drags on
Young side holds its nerve to reach the final
Museum finds a lost painting in its own attic
Volunteers plant a forest in a single weekend
Work on the ring road will finish a year early, say its builders
The last lighthouse keeper hands in the keys and looks back on forty winters
Record crowds, late trains and not a drop of rain: the festival in full swing
Islanders win their fight to keep the winter ferry running
First trams in sixty years roll through the old town
Choir of five hundred fills the square on its opening night
Rescue crews praised as the valley dries out after its wettest week in a century
From a shed by the canal to the world stage: the boatyard that refused to close its doors
Schools, buses and a new bridge are the winners as the council agrees its budget for the year
How one village kept its school, its shop and its last bus home
Thousands line the quay as the tall ships come home on the tide
After ten years and three false starts, the new bridge opens to traffic
Council backs a tram line to the coast and says work will start in the spring
Growers toast the best harvest in years, but warn that the rivers are running low
The old docks are to become a park, a school and a thousand homes under a plan agreed last night
""")

SUBTITLES = Phrases("""
Report
Vote is close
Talks go on today
Work starts in May
The plan now goes to a vote
Residents will have their say
Work is due to start in the spring
The decision ends months of doubt
Supporters say it was well worth the wait
The plan goes to a final vote early next month
Few had expected the news to come quite so soon
Work starts in the spring and should take two years
The decision ends months of doubt for hundreds of families
Supporters say it was worth the wait, but questions remain over cost
Work starts in the spring and should be over in time for the summer season
The decision ends months of doubt for hundreds of families on both sides of the river
Supporters say that it was well worth the wait, but questions remain over the cost and who will meet it
Work starts in the spring and should take two years, with the roads kept open throughout
The decision, taken late last night, ends months of doubt for hundreds of families on both sides of the river
""")

QUOTES = Phrases("""
“At last”
“We did it”
“It was worth it”
“We never gave up hope”
“Nobody thought we could do it”
“It is the best news we have had in years”
“We always knew that this day would come”
“People said it could not be done, and here we are”
“I have lived here all my life and never seen the like”
“We asked for very little, and we kept on asking until they heard”
“It took ten years, but I would do it all again tomorrow if I had to”
“When the doors opened this morning there was a queue all the way down to the river”
“People told us that it could not be done. We thanked them, went home and got on with doing it”
“I have lived here all my life and have never seen the town pull together the way it has done this year”
""")

TAGS = ("NEWS", "SPORT", "REGION", "CULTURE", "BUSINESS", "REPORT")
