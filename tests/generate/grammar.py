"""The forms of expressions, by type.

In a form, `<int>` is any expression of that type and `<$int>` a variable. Other words are the `Writer`'s `word_`
methods. A form starts with its weight, then `!` for each random event in it, or `~` if it changes something.
"""

LEAVES = {
    "int": "6 <$int> | 3 <small> | 3 <$card>.<N> | 1 len(<$pile>) | 2 sum(<$pile>.<N>) | 2 ! roll(<sides>)"
    "| 3 ! <player>.choose([0, 2, 1])",
    "bool": "5 <$bool> | 2 <$int> <order> <small> | 2 <$card>.<T> == <word> | 2 <name> in <$pile> | .3 True"
    "| 3 ! <player>.choose([True, False]) | .3 False | 1 ! chance(<odds>)",
    "num": "5 <$num> | 1 <odds> | 1 -1.5 | 2 <$int> / <divisor>",
    "text": "4 <$text> | 1 <word> | 3 <$card>.<T>",
    "card": "5 <$card> | 2 ! <source>.draw(<sight>)",
    "pile": "8 <$pile> | .5 Pile() | 2 ! <source>.draw_up_to(<few>)",
    "ints": "5 <$ints> | 1 [<small>, <small>] | 1 sorted(<$pile>.<N>)",
    "pair": "5 <$pair> | 1 (<small>, <small>) | 1 (<$int>, <$int>)",
    "maybe": "5 <$maybe> | 1 None | 1 <$int> | 3 <rich><$card>.bonus",
    "piles": "5 <$piles> | 1 [<$pile>.copy(), Pile()]",
    "column": "1 <$pile>.<N>",
}

BRANCHES = {
    "int": """
        3 <int> + <int> | 2 <int> - <int> | 1 <int> * <int> | .5 -<int> | .5 abs(<int>) | 1 <int> + <bool>
        1 <int> // <divisor> | 1 <int> % <divisor> | .2 <int> // <int> | .2 <int> % <int> | .3 <int> ** 2
        .3 <int> % (abs(<int>) + 1) | .3 <int> // (-1 - abs(<int>)) | .3 (-2) ** (<int> % 3) | .3 int(<bool>)
        .6 int(<num>) | .4 <num> // <odds> | 1 min(<int>, <int>) | 1 max(<int>, <int>, <small>)
        2 <int> if <bool> else <int> | .4 <int> or <int> | .4 <int> and <int> | .5 <maybe> or <int>
        3 <card>.<N> | .3 <card>["<N>"] | .1 <rich><card>.bonus + 1 | .5 <rich>len(<card>.makes)
        3 <pile>.count(<filter>) | 1 len(<pile>) | 2 sum(<column>) | .5 len(<column>) | .5 sum(<column>, <int>)
        1 max(<column>, default=<small>) | 1 min(<column>, default=<int>) | .2 max(<column>)
        1 largest_group(<things>) | 1 distinct(<things>) | .7 longest_run(<column>) | .3 longest_run(<ints>)
        1 sum(<ints>) | 1 len(<ints>) | 1 <$ints>[<index>] | .5 (<ints> + [7])[<int> % 2 - 1] | .1 <ints>[<int>]
        .5 max(<ints>, default=0) | .4 min(<ints>, key=<int_key>, default=9) | .3 max(<int>, <int>, key=abs)
        1 <pair>[<index>] | .3 <pair>[<bool>] | .3 sum(<pair>) | .5 <table>[<text>] | .4 [3, -1, 4][<int> % 3]
        .3 {0: 5, 1: 2, 2: -3}[<int> % 3] | .1 {0: 5, 1: 2, 2: -3}[<int>]
        1.5 sum(<each_int>) | 1 sum(<each_bool>) | .5 max((<each_int>), default=0) | 2 <call_int>
        .4 sum(sum(some) <order> <small> for some in combinations(<column>, 2))
        .3 sum(a - 2 * b for a, b in combinations(<column>, 2)) | .3 sum(a - 2 * b for a, b in combinations(<ints>, 2))
        .3 sum(distinct(some.<T>) for some in combinations(<pile>, <few>))
        .3 sum(a * b for a, b in zip(<ints>, <ints>)) | .3 sum(a * b for a, b in enumerate(<ints>, <small>))
        6 ! <player>.choose([<int>, <int>]) | 2 ! <player>.choose(range(<int> % 2 + 2))
        1 ! roll(<sides>) | .4 ! roll(<int> % 3 + 1) | .05 ! roll(<int>)
    """,
    "bool": """
        5 <int> <order> <int> | 1 <int> <order> <int> <order> <int> | 1 <num> <order> <num> | .5 <num> <order> <int>
        .5 <quotient> <order> <num> | 2 <bool> and <bool> | 2 <bool> or <bool> | 1 not <bool> | .4 <bool> == <bool>
        .5 bool(<int>) | .5 not <pile> | .4 bool(<ints>) | .3 bool(<num>) | .3 not <maybe>
        1 <text> == <text> | .5 <text> != <word> | .3 <text> < <text> | .4 <text> in [<word>, <word>]
        .5 <word> in <pile>.<T> | .3 <text> in <pile>.<T> | .5 <card>.name == <name> | 1 <name> in <pile>
        1 <card> == <card> | 1 <card> in <pile> | .4 <card> not in [<card>, <card>] | 1 <pile> == <pile>
        .3 <pile> in <piles> | .7 <int> in <column> | .7 <int> in <ints> | .4 <int> not in range(<small>, 4)
        .3 <int> in range(<int>, <int>, <divisor>) | .3 <int> in <pair> | .3 <int> in {0: 5, 2: 1}
        .7 <ints> <order> <ints> | .7 <pair> <order> <pair> | .3 <pair> in [(0, 1), (1, 1), <pair>]
        1 <maybe> is None | .5 <maybe> is not None | .5 <$maybe> == <int> | .1 <$maybe> < <int>
        1 any(<each_bool>) | 1 all(<each_bool>) | .3 any(<ints>) | .3 all(<column>) | 1.5 <call_bool>
        1 <rich><card>.rare | .5 <rich>any(<pile>.rare) | .5 <rich>all(<pile>.rare) | 1 <tag> in <card>.makes
        1 covers(<pile>.makes, [<tag>, <tag>]) | .5 covers(<pile>.<T>, [<word>, <text>])
        .3 <rich><card>.bonus == <card>.bonus | .5 ! chance(<odds>) | .4 ! chance(<int> % 3 / 2)
    """,
    "num": """
        2 <num> + <num> | 1 <num> - <int> | 1 <num> * <int> | .5 <num> * <num> | 2 <int> / <divisor>
        1 <num> / <divisor> | .5 <num> / <odds> | .7 <num> % <odds> | .3 <num> % -1.5 | .4 <num> ** 2 | .5 abs(<num>)
        .4 -<num> | 1 max(<num>, <int>) | 1 <num> if <bool> else <int> | 1 <rich>sum(<pile>.weight)
        .5 <rich>max(<pile>.weight, default=0) | .5 sum(<each_num>) | .5 [0.5, 2, 1 / 3][<int> % 3] | 1 <call_num>
    """,
    "quotient": "3 <int> / (abs(<int>) + 1) | 1 <num> / (-1 - abs(<int>)) | .5 <int> / <int> | 1 3 / (<int> + 0.5)",
    "text": """
        4 <card>.<T> | 1 <text> if <bool> else <text> | .5 [<word>, <word>][<bool>] | .5 max(<text>, <text>)
        .5 min(<pile>.<T>, default=<word>) | .5 <call_text>
    """,
    "card": """
        2 ! <player>.choose(<$pile> + <card>) | 1 ! <player>.choose([<card>, <card>])
        4 ! <source>.draw(<sight>) | .6 ! <source>.draw(<search>) | 1 ! <refilled>draw(refill=<other>)
        1 <card> if <bool> else <card> | .7 ! max(<pile> + <card>, key=<card_key>) | .3 ! min(<$pile>, key=<card_key>)
        .5 max([<card>, <card>], key=<card_key>) | .4 !! sorted(<pile> + <card>, key=<card_key>)[<index>]
        .3 !! list(<$pile>)[<index>] | .4 ! deck.copy().draw() | .4 ! (<pile> + <card>).draw() | 1 <call_card>
    """,
    "pile": """
        2 ! <player>.choose(subsets(<pile>, size=range(2))) | 1 ! <player>.choose([<pile>, <pile>])
        3 ! <source>.draw(<few>, <sight>) | 2 ! <source>.draw_up_to(<few>, <sight>) | 1 ! <source>.draw_up_to(<int> % 3)
        1 ! <source>.draw_up_to(<few>, <search>) | .3 ! <source>.draw(<few>, <search>)
        1 ! <refilled>draw(<few>, refill=<other>) | 1 ! <refilled>draw_up_to(3, refill=<other>)
        .3 ~ deck.take(<name>) | .1 ~ <source>.take(<card>) | .1 ~ deck.take(<name>, <name>)
        .7 ~ <refilled>take(<same>.where(<filter>))
        2 <pile> + <pile> | 1 <pile> + <card> | .5 <card> + <pile> | .1 <pile> - <pile> | .4 <pile> * 2
        .5 <refilled>copy() - <same>.where(<filter>) | 1 <pile>.copy() | 2 <pile>.where(<filter>)
        .7 <pile> if <bool> else <pile> | 1 <$piles>[<index>] | .7 <$piles>[<int> % 2] | 1 <call_pile>
        .2 max(<piles>, key=len) | .2 sum(<piles>, Pile()) | .2 <pile> or <pile>
    """,
    "ints": """
        2 [<int>, <int>] | 1 [<int>, <int>, <int>] | 2 sorted(<column>) | 1 sorted(<column>, reverse=True)
        1 groups(<things>) | 1 sorted(<ints>) | .5 sorted(<ints>, key=<int_key>, reverse=<flag>) | 1 <ints> + <ints>
        2 <ints>[<slice>] | .4 <ints>[:<int>] | .4 <ints>[<int>:] | .5 list(reversed(<ints>)) | .4 list(<ints>)
        .4 list(range(<int> % 4)) | .3 [<int>] * 2 | .3 list(<pair>) | 2 [<listed_int>]
        .5 <ints> if <bool> else <ints>
        1 <call_ints>
    """,
    "pair": """
        4 (<int>, <int>) | 1 <pair> if <bool> else <pair> | .5 max(<pair>, <pair>) | .3 <pair>[::-1] | 1 <call_pair>
    """,
    "maybe": """
        3 <int> if <bool> else None | 1 None if <bool> else <maybe> | 1 max(<column>, default=None)
        2 <rich><card>.bonus | 1 <call_maybe>
    """,
    "piles": """
        3 !! deck.deal(hands=2, size=1, <sight>) | .5 !!! deck.deal(hands=2, size=2) | 1 [<pile>, <pile>]
        1 [Pile() for _ in range(2)] | 1 !! [<source>.draw_up_to(1) for _ in range(2)] | .3 <$piles>[::-1]
    """,
    "column": """
        5 <pile>.<N> | .3 <pile>["<N>"] | 1.5 <rich><pile>.bonus | 2 [<unordered_int>]
    """,
    "things": "3 <column> | 2 <pile>.<T> | 1 <pile> | 1 <ints> | .5 <piles> | .4 [<card>, <card>] | .4 <pile>.name",
    "filter": """
        2 <name> | .4 <shouted_name> | 1 [<name>, <name>] | 1 <$card> | 2 <card_test> | 6 <keywords>
        .5 <name>, <keywords> | .5 <card_test>, <keywords>
    """,
    "search": "3 <keywords> | 1 where=<card_test> | 1 where=<name>",
    "keywords": """
        3 <T>=<word> | 2 <N>=<number> | 1 <N>=[<number>, <number>] | 1 <N>=range(<number>, 20) | 1 <N>=<$int>
        1 <N>=<$card>.<N> | 1 <T>=<$card>.<T> | .5 <T>=<$text> | .5 <T>=[<word>, <word>], <N>=<number> | .4 <N>=<$ints>
        2 makes=<tag> | .5 makes=[<tag>, <tag>] | 1 <rich>rare=<flag> | .5 <rich>bonus=range(0, 3)
    """,
}

SIMPLE_STATEMENTS = """
    3 <$int> = <int> | 3 <$int> += <int> | 1 <$int> -= <int> | .4 <$int> *= <small> | .4 <$int> //= <divisor>
    .4 <$int> %= <divisor> | 1 <$int> += <bool> | 2 <$bool> = <bool> | 1 <$num> += <num> | .4 <$num> = <int>
    .3 <$num> /= 2 | 1 <$text> = <text> | 2 <$card> = <card> | 1 <$maybe> = <maybe> | 1 <$pair> = <pair>
    .7 <$int>, <$int> = <int>, <int> | .5 <$int>, <$int> = <pair> | .2 <$int>, <$int> = <ints>[:2]
    1 <$pile> = <pile> | .4 <$pile>, <$pile> = <$pile>, <$pile> | 1 <$ints> = <ints>
    2 ~ <$ints>.append(<int>) | 1 ~ <$ints>[<index>] = <int> | 1 ~ <$ints>[<index>] += <int> | .4 ~ <$ints> += <ints>
    .5 ~ <$ints>[<int> % 2] += 1 | .3 ~ <$ints>[0], <$ints>[-1] = <int>, <int>
    3 ~ <$pile> += <pile> | 3 ~ <$pile> += <card> | .2 ~ <$pile> -= <card> | .2 ~ <$pile> -= <pile>
    1 ~ <refilled>take(<same>.where(<filter>)) | 1 ~ <subject> -= <same>.where(<filter>)
    1 ~ <refilled>shuffle_in(<other>) | 1 ~ <refilled>put_on_top(<other>) | 1 ~ <refilled>put_on_bottom(<other>)
    .5 ~ <source>.shuffle_in(<card>) | 1 ~ <source>.put_on_top(<card>) | .7 ~ <source>.put_on_bottom(<card>)
    .5 ~ <source>.put_on_top(<pile>.copy()) | .4 ~ <source>.shuffle() | 1 ! <source>.draw_up_to(<few>)
    1 ~ <$piles>[<index>] += <card> | 1 ~ <$piles>[<int> % 2] += <pile> | .4 ~ <$piles>[<index>] = <pile>
    .4 ~ <$piles>.append(<pile>) | .5 ! <$piles>[<int> % 2].draw_up_to(1) | 3 ~ <call_any> | .1 pass
    3 ~ <secretly>reveal(<bool>) | 2 ~ <secretly>reveal(<int>) | 1 ~ <secretly>reveal(<pile>)
"""
