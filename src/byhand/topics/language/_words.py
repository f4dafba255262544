"""English words by length, chosen to share runs of letters."""

from functools import cache

from byhand.author import Draw

_WORDS = """
    act age air ant are arm art ash ate ban bar bat bed bet can cap car cat den die ear eat end era fan far
    fat fin hat hen her hit ice ink lap law let lie man map mat men met net new not oak one ore pan pat pea
    pen pet pin ran rat raw red sat saw sea set she sit tan tap tea ten the tie tin toe van war wet win

    able arch area bake band bare beat bend best bore cane care case cast chat chin coat core dare date dear
    dine east fare fast fate fear find fine gain gate hand hare hate hear heat hint lace lain lake land lane
    last late lean lend line lint list lone lore main mare mate mean meat mend mine mint near neat nest note
    pace pain pane pare part past pear pine pore race rain rake rant rare rate read real rent rest ring ripe
    rose sale sand sane seal seat send sent shin sing sore star stem tale tame team tear tend tent test
    thin tile tire tone tore vane vase vest wake wand ware wear went west wind wine wing wore year

    alert alone angle arena baker beach beard beast blame bland blend blind board brace brain brake brand
    bread break bring cable cater chain chair chant chart chase cheat chest clean clear coast crane crate
    cream crest dance diner drain dream earth eaten faint feast final flame flare frame giant grace grain
    grand grant grape grate great haste heard heart hinge inner irate lance large later layer learn lease
    least liner linen miner ocean other paint panel parse paste peach pearl place plain plane plant plate
    point print raise range raven reach react ready resin rinse roast saint scale scare scent score shade
    shake shame shape share shear shine shore since slant slate smart snake snare space spare spear spend
    spent spine stage stain stair stake stale stamp stand stare start state steal steam stern sting stone
    store sweat swear swing table taste teach tease tenth there thing think tiger timer toast toner trace
    track trade trail train tread treat trend tribe waste water whale wheat where wrist write yeast

    access advent animal answer ardent arrest banner banter barter basket beacon beaten before better
    bitter blanch border branch breach breath bright camera candle canter career carpet carton castle
    cellar centre chance change charge clever corner course cradle crater create dancer danger dealer
    desert detail dinner direct divine eating editor engine enrage entire errand escape estate factor
    fasten faster father filter finger forest formal friend garden gather gentle glance grader grease
    hammer handle hanger hearth heater hinder honest hunter insert inside intend intern invent island
    kitten ladder latest latter leader learnt lender lesson letter linear linger listen litter manner
    mantle marine marker market master matter mental mister modern monkey mother nation native nature
    neater orange orient parent pastel pencil planet please plenty porter poster praise
    preach prince rather rating reader reason recent regain relate remain render rental repair resent
    retail retain return ringer sailor sample search season seated secret senate sender shaken silent
    silver singer sister spring stable staple starch stream street string strain strand tables talent
    tender tester thread threat throne tinsel trader travel treaty tunnel wander washer winner winter

    address another balance blanket brother cabinet captain central certain chapter charter cleaner climate
    compare contain content counter country courage creator curtain dealing distant eastern element examine
    feather general grammar heading hearing heating imagine instant instead lantern leading leather lecture
    machine manager measure mention message mineral mixture monster natural nearest network organic painter
    partner pattern picture plaster pointer present pretend printer protein rainbow reading related release
    restore section serving stadium station storage strange teacher theatre thunder trainer treason weather

    absolute abstract argument audience calendar category champion children cleaning complete computer
    consider constant contrast creation creative creature daughter decision dictator distance document
    election elephant engineer entrance estimate exercise featured fraction function generate gradient
    hardware increase instance interest interior internal language learning material mountain national
    negative operator ordinary painting parental pleasant positive practice pressure printing question
    reaction relation relative remember research resource restrain sentence separate shoulder solution
    standard straight stranger strength teaching terminal together training transfer treasure triangle
"""

_BY_LENGTH = {
    length: [word for word in dict.fromkeys(_WORDS.split()) if len(word) == length] for length in range(3, 9)
}


@cache
def _holding(pair: str, length: int) -> list[str]:
    return [word for word in _BY_LENGTH[length] if pair in word]


def some_word(draw: Draw, length: int) -> str:
    """A word of 3 to 8 letters."""
    return draw.choice(_BY_LENGTH[length])


def similar_word(draw: Draw, word: str, length: int) -> str:
    """A word that has two neighbouring letters of this one in another place, so that aligning them pays."""
    pairs = [(word[start : start + 2], start) for start in range(len(word) - 1)]
    similar = [
        other for pair, start in pairs for other in _holding(pair, length) if other.find(pair) != start
    ]
    return draw.choice(similar or _BY_LENGTH[length])
