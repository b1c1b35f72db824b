"""The native code that every model shares: memory, Python's own random numbers, and the tally.

`space` is words. First come the `Header`'s, then the generator's state and its next numbers, the answers of one
block, the tally's slots and entries, and the memory of one play, followed by a copy of how that starts.
"""

from enum import IntEnum
from itertools import accumulate

from deckodds.plain.facts import BLOCK
from deckodds.typed.flow import STATE_TAG, Flow
from deckodds.typed.kinds import Cell


class Header(IntEnum):
    STREAM, BLOCK, WANTED, DONE, TOP, NEXT, WRITTEN, PLAY, ENTRIES, LINE = range(10)


STATE, RANDOMS, ANSWERS = 16, 16 + 320, 16 + 640
SLOTS = ANSWERS + (1 << 20)
ENTRIES = SLOTS + (SLOT_COUNT := 1 << 20)
ARENA = ENTRIES + (1 << 22)
SAVED = ARENA + (1 << 23)
WORDS = SAVED + (1 << 18)
WIDEST_RANKED = 3
FINISHED, GAVE_UP, FULL, STOPPED = range(4)

_START = list(accumulate(range(1, 624), lambda x, n: (1812433253 * (x ^ x >> 30) + n) % 2**32, initial=19650218))


def _at(name: str, word: int) -> str:
    return f"%{name} = getelementptr inbounds i64, ptr %space, i64 {word}"


def _all(number: object, lanes: int = 8, kind: str = "i32") -> str:
    return "<" + ", ".join([f"{kind} {number}"] * lanes) + ">"


def _ranking(width: int) -> str:
    """Writes the place in a stable sort of up to 16 keys of so many words. False if one does not fit in 30 bits."""
    bits, every = 30 // width, "<16 x i32>"
    packing = "".join(
        f"""
  %at{n} = getelementptr [{width} x i64], ptr %keys, i64 %i, i64 {n}
  %word{n} = load i64, ptr %at{n}
  %signed{n} = mul i64 %word{n}, %sign
  %part{n} = add i64 %signed{n}, {1 << bits - 1}
  %shifted{n} = shl i64 %key{n}, {bits}
  %key{n + 1} = add i64 %shifted{n}, %part{n}
  %spilt{n + 1} = or i64 %spilt{n}, %part{n}"""
        for n in range(width)
    )
    return f"""
define internal i1 @rank{width}(i64 %address, i64 %length, i64 %sign, i64 %out) noinline {{
entry:
  %keys = inttoptr i64 %address to ptr
  %key0 = add i64 0, 0
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%onward, %loop]
  %lane = phi i16 [1, %entry], [%next_lane, %loop]
  %spilt0 = phi i64 [0, %entry], [%spilt{width}, %loop]
  %earlier = phi {every} [zeroinitializer, %entry], [%with_it, %loop]
  %places = phi {every} [zeroinitializer, %entry], [%placed, %loop]{packing}
  %key = trunc i64 %key{width} to i32
  %one = insertelement {every} poison, i32 %key, i64 0
  %all = shufflevector {every} %one, {every} poison, {every} zeroinitializer
  %above = icmp sgt {every} %earlier, %all
  %ups = zext <16 x i1> %above to {every}
  %moved = add {every} %places, %ups
  %mask = bitcast <16 x i1> %above to i16
  %wide = zext i16 %mask to i64
  %passed = call i64 @llvm.ctpop.i64(i64 %wide)
  %own = sub i64 %i, %passed
  %short = trunc i64 %own to i32
  %own_one = insertelement {every} poison, i32 %short, i64 0
  %own_all = shufflevector {every} %own_one, {every} poison, {every} zeroinitializer
  %here = bitcast i16 %lane to <16 x i1>
  %with_it = select <16 x i1> %here, {every} %all, {every} %earlier
  %placed = select <16 x i1> %here, {every} %own_all, {every} %moved
  %next_lane = shl i16 %lane, 1
  %onward = add i64 %i, 1
  %more = icmp slt i64 %onward, %length
  br i1 %more, label %loop, label %done
done:
  %target = inttoptr i64 %out to ptr
  %words = zext {every} %placed to <16 x i64>
  store <16 x i64> %words, ptr %target, align 8
  %fits = icmp ult i64 %spilt{width}, {1 << bits}
  ret i1 %fits
}}
"""


_OWN = f", !tbaa !{STATE_TAG}"
TEXT = f"""
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare i64 @llvm.cttz.i64(i64, i1)
declare i64 @llvm.ctpop.i64(i64)
declare {{i64, i1}} @llvm.smul.with.overflow.i64(i64, i64)
!0 = !{{!"branch_weights", i32 100000, i32 1}}
!1 = !{{!"memory"}}
!2 = !{{}}
@start = private constant [624 x i32] [{", ".join(f"i32 {x}" for x in _START)}]

define internal i64 @allot(ptr %space, i64 %words) alwaysinline {{
  {_at("top", Header.TOP)}
  {_at("end", SAVED)}
  %old = load i64, ptr %top{_OWN}
  %bytes = shl i64 %words, 3
  %new = add i64 %old, %bytes
  store i64 %new, ptr %top{_OWN}
  %limit = ptrtoint ptr %end to i64
  %fits = icmp ule i64 %new, %limit
  %address = select i1 %fits, i64 %old, i64 0
  ret i64 %address
}}

; Lists are short, so a loop that takes eight words at a time mostly goes round once, and that is guessed rightly.
define internal void @move(i64 %new, i64 %old, i64 %words) alwaysinline {{
entry:
  %target = inttoptr i64 %new to ptr
  %source = inttoptr i64 %old to ptr
  br label %loop
loop:
  %at = phi i64 [0, %entry], [%onward, %loop]
  %from = getelementptr i64, ptr %source, i64 %at
  %to = getelementptr i64, ptr %target, i64 %at
  %some = load <8 x i64>, ptr %from, align 8
  store <8 x i64> %some, ptr %to, align 8
  %onward = add i64 %at, 8
  %more = icmp slt i64 %onward, %words
  br i1 %more, label %loop, label %done
done:
  ret void
}}

define internal void @move_apart(i64 %new, i64 %old, i64 %words) noinline {{
  call void @move(i64 %new, i64 %old, i64 %words)
  ret void
}}

define internal i64 @find(i64 %address, i64 %length, i64 %wanted) alwaysinline {{
entry:
  %items = inttoptr i64 %address to ptr
  %one = insertelement <8 x i64> poison, i64 %wanted, i64 0
  %all = shufflevector <8 x i64> %one, <8 x i64> poison, <8 x i32> zeroinitializer
  br label %loop
loop:
  %at = phi i64 [0, %entry], [%onward, %loop]
  %from = getelementptr i64, ptr %items, i64 %at
  %some = load <8 x i64>, ptr %from, align 8
  %frozen = freeze <8 x i64> %some
  %each = icmp eq <8 x i64> %frozen, %all
  %bits = bitcast <8 x i1> %each to i8
  %hits = zext i8 %bits to i64
  %onward = add i64 %at, 8
  %more = icmp slt i64 %onward, %length
  %first = call i64 @llvm.cttz.i64(i64 %hits, i1 0)
  %place = add i64 %at, %first
  %none = icmp eq i64 %hits, 0
  %again = and i1 %none, %more
  br i1 %again, label %loop, label %done
done:
  %inside = icmp slt i64 %place, %length
  %found = select i1 %inside, i64 %place, i64 -1
  ret i64 %found
}}

{"".join(map(_ranking, range(1, WIDEST_RANKED + 1)))}
; By a small constant, as Python takes it. Most numbers are small too, and then it takes half the work.
define internal i64 @remainder(i64 %number, i64 %divisor) alwaysinline {{
  %lift = shl i64 %divisor, 5
  %lifted = add i64 %number, %lift
  %small = icmp ult i64 %lifted, 65536
  br i1 %small, label %quick, label %slow, !prof !0
quick:
  %inverse = udiv i64 4294967295, %divisor
  %rounded = add i64 %inverse, 1
  %scaled = mul i64 %lifted, %rounded
  %fraction = and i64 %scaled, 4294967295
  %product = mul i64 %fraction, %divisor
  %found = lshr i64 %product, 32
  ret i64 %found
slow:
  %rest = srem i64 %number, %divisor
  %wraps = icmp slt i64 %rest, 0
  %more = select i1 %wraps, i64 %divisor, i64 0
  %whole = add i64 %rest, %more
  ret i64 %whole
}}

define internal i64 @gcd(i64 %x, i64 %y) {{
entry:
  br label %loop
loop:
  %a = phi i64 [%x, %entry], [%b, %step]
  %b = phi i64 [%y, %entry], [%rest, %step]
  %zero = icmp eq i64 %b, 0
  br i1 %zero, label %done, label %step
step:
  %rest = srem i64 %a, %b
  br label %loop
done:
  %minus = sub i64 0, %a
  %negative = icmp slt i64 %a, 0
  %size = select i1 %negative, i64 %minus, i64 %a
  ret i64 %size
}}

; As Python's `random.seed` of a whole number under 2**64: the Mersenne Twister's `init_by_array`.
define internal void @seed(ptr %space, i64 %seed) noinline {{
entry:
  {_at("state", STATE)}
  {_at("next", Header.NEXT)}
  call void @llvm.memcpy.p0.p0.i64(ptr %state, ptr @start, i64 2496, i1 0)
  store i64 312, ptr %next
  %low = trunc i64 %seed to i32
  %upper = lshr i64 %seed, 32
  %high = trunc i64 %upper to i32
  %two = icmp ne i32 %high, 0
  %second = add i32 %high, 1
  %odd_key = select i1 %two, i32 %second, i32 %low
  br label %loop
loop:
  %n = phi i32 [0, %entry], [%more, %loop]
  %i = phi i32 [1, %entry], [%onward, %loop]
  %before = phi i32 [{_START[0]}, %entry], [%new, %loop]
  %early = icmp ult i32 %n, 624
  %shifted = lshr i32 %before, 30
  %mixed = xor i32 %before, %shifted
  %factor = select i1 %early, i32 1664525, i32 1566083941
  %product = mul i32 %mixed, %factor
  %at = getelementptr i32, ptr %state, i32 %i
  %old = load i32, ptr %at
  %both = xor i32 %old, %product
  %odd = trunc i32 %n to i1
  %key = select i1 %odd, i32 %odd_key, i32 %low
  %minus = sub i32 0, %i
  %added = select i1 %early, i32 %key, i32 %minus
  %new = add i32 %both, %added
  store i32 %new, ptr %at
  %up = add i32 %i, 1
  %wraps = icmp eq i32 %up, 624
  %onward = select i1 %wraps, i32 1, i32 %up
  %more = add i32 %n, 1
  %again = icmp ult i32 %more, 1247
  br i1 %again, label %loop, label %done
done:
  store i32 2147483648, ptr %state
  ret void
}}

; The next 312 values of `random.random()`. Eight words are made at a time, each after the 624 before it.
define internal void @refill(ptr %space) noinline {{
entry:
  {_at("state", STATE)}
  {_at("randoms", RANDOMS)}
  %ring = alloca [1256 x i32]
  call void @llvm.memcpy.p0.p0.i64(ptr %ring, ptr %state, i64 2496, i1 0)
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%more, %loop]
  %here = getelementptr i32, ptr %ring, i64 %i
  %next = getelementptr i32, ptr %here, i64 1
  %far = getelementptr i32, ptr %here, i64 397
  %out = getelementptr i32, ptr %here, i64 624
  %a = load <8 x i32>, ptr %here, align 4
  %b = load <8 x i32>, ptr %next, align 4
  %c = load <8 x i32>, ptr %far, align 4
  %top = and <8 x i32> %a, {_all(2**31)}
  %rest = and <8 x i32> %b, {_all(2**31 - 1)}
  %y = or <8 x i32> %top, %rest
  %half = lshr <8 x i32> %y, {_all(1)}
  %odd = trunc <8 x i32> %y to <8 x i1>
  %twist = select <8 x i1> %odd, <8 x i32> {_all(0x9908B0DF)}, <8 x i32> zeroinitializer
  %x = xor <8 x i32> %c, %half
  %t0 = xor <8 x i32> %x, %twist
  store <8 x i32> %t0, ptr %out, align 4
  %u1 = lshr <8 x i32> %t0, {_all(11)}
  %t1 = xor <8 x i32> %t0, %u1
  %s2 = shl <8 x i32> %t1, {_all(7)}
  %u2 = and <8 x i32> %s2, {_all(0x9D2C5680)}
  %t2 = xor <8 x i32> %t1, %u2
  %s3 = shl <8 x i32> %t2, {_all(15)}
  %u3 = and <8 x i32> %s3, {_all(0xEFC60000)}
  %t3 = xor <8 x i32> %t2, %u3
  %u4 = lshr <8 x i32> %t3, {_all(18)}
  %t4 = xor <8 x i32> %t3, %u4
  %firsts = shufflevector <8 x i32> %t4, <8 x i32> poison, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  %seconds = shufflevector <8 x i32> %t4, <8 x i32> poison, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  %high = lshr <4 x i32> %firsts, {_all(5, 4)}
  %low = lshr <4 x i32> %seconds, {_all(6, 4)}
  %big = sitofp <4 x i32> %high to <4 x double>
  %small = sitofp <4 x i32> %low to <4 x double>
  %scaled = fmul <4 x double> %big, {_all("67108864.0", 4, "double")}
  %sum = fadd <4 x double> %scaled, %small
  %value = fmul <4 x double> %sum, {_all("0x3CA0000000000000", 4, "double")}
  %place = getelementptr i32, ptr %randoms, i64 %i
  store <4 x double> %value, ptr %place, align 8
  %more = add i64 %i, 8
  %again = icmp ult i64 %more, 624
  br i1 %again, label %loop, label %done
done:
  %new = getelementptr i32, ptr %ring, i64 624
  call void @llvm.memcpy.p0.p0.i64(ptr %state, ptr %new, i64 2496, i1 0)
  ret void
}}

define internal i64 @below(ptr %space, i64 %sides) alwaysinline {{
entry:
  {_at("next", Header.NEXT)}
  {_at("randoms", RANDOMS)}
  %old = load i64, ptr %next{_OWN}
  %some = icmp ult i64 %old, 312
  br i1 %some, label %take, label %none, !prof !0
none:
  call void @refill(ptr %space){_OWN}
  br label %take
take:
  %at = phi i64 [%old, %entry], [0, %none]
  %onward = add i64 %at, 1
  store i64 %onward, ptr %next{_OWN}
  %place = getelementptr inbounds double, ptr %randoms, i64 %at
  %random = load double, ptr %place{_OWN}
  %size = sitofp i64 %sides to double
  %scaled = fmul double %random, %size
  %side = fptosi double %scaled to i64
  ret i64 %side
}}

; An answer is its length and then its words.
define internal i64 @written(ptr %space) alwaysinline {{
  {_at("written", Header.WRITTEN)}
  %at = load i64, ptr %written{_OWN}
  ret i64 %at
}}

define internal i1 @write(ptr %space, i64 %word) alwaysinline {{
  {_at("written", Header.WRITTEN)}
  {_at("answers", ANSWERS)}
  %at = load i64, ptr %written{_OWN}
  %place = getelementptr inbounds i64, ptr %answers, i64 %at
  store i64 %word, ptr %place{_OWN}
  %onward = add i64 %at, 1
  store i64 %onward, ptr %written{_OWN}
  %fits = icmp ult i64 %onward, {SLOT_COUNT // 4}
  ret i1 %fits
}}

define internal void @close(ptr %space, i64 %start) alwaysinline {{
  {_at("answers", ANSWERS)}
  %end = call i64 @written(ptr %space)
  %place = getelementptr inbounds i64, ptr %answers, i64 %start
  %length = sub i64 %end, %start
  store i64 %length, ptr %place{_OWN}
  ret void
}}

define internal void @forget(ptr %space) alwaysinline {{
  {_at("written", Header.WRITTEN)}
  {_at("play", Header.PLAY)}
  %start = load i64, ptr %play{_OWN}
  store i64 %start, ptr %written{_OWN}
  ret void
}}

; Counts the answers of a block. An entry is a count and then an answer, and a slot holds where its answer starts.
define internal void @count(ptr %space) noinline {{
entry:
  {_at("answers", ANSWERS)}
  {_at("slots", SLOTS)}
  {_at("entries", ENTRIES)}
  {_at("used", Header.ENTRIES)}
  %end = call i64 @written(ptr %space)
  br label %each
each:
  %at = phi i64 [0, %entry], [%onward, %add]
  %more = icmp ult i64 %at, %end
  br i1 %more, label %read, label %done
read:
  %key = getelementptr i64, ptr %answers, i64 %at
  %length = load i64, ptr %key
  %onward = add i64 %at, %length
  br label %hash
hash:
  %i = phi i64 [1, %read], [%i1, %hash]
  %h = phi i64 [0, %read], [%h2, %hash]
  %word_at = getelementptr i64, ptr %key, i64 %i
  %word = load i64, ptr %word_at
  %h1 = add i64 %h, %word
  %h2 = mul i64 %h1, -7046029254386353131
  %i1 = add i64 %i, 1
  %longer = icmp ult i64 %i1, %length
  br i1 %longer, label %hash, label %find
find:
  %first = lshr i64 %h2, 44
  br label %probe
probe:
  %slot = phi i64 [%first, %find], [%wrapped, %other]
  %slot_at = getelementptr i64, ptr %slots, i64 %slot
  %start = load i64, ptr %slot_at
  %empty = icmp eq i64 %start, 0
  %held = getelementptr i64, ptr %entries, i64 %start
  br i1 %empty, label %new, label %same
same:
  %j = phi i64 [0, %probe], [%j1, %still]
  %ours_at = getelementptr i64, ptr %key, i64 %j
  %theirs_at = getelementptr i64, ptr %held, i64 %j
  %ours = load i64, ptr %ours_at
  %theirs = load i64, ptr %theirs_at
  %equal = icmp eq i64 %ours, %theirs
  br i1 %equal, label %still, label %other
still:
  %j1 = add i64 %j, 1
  %unchecked = icmp ult i64 %j1, %length
  br i1 %unchecked, label %same, label %add
other:
  %after = add i64 %slot, 1
  %wrapped = and i64 %after, {SLOT_COUNT - 1}
  br label %probe
new:
  %free = load i64, ptr %used
  %home = add i64 %free, 1
  %filled = add i64 %home, %length
  store i64 %filled, ptr %used
  store i64 %home, ptr %slot_at
  %copy = getelementptr i64, ptr %entries, i64 %home
  %bytes = shl i64 %length, 3
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %key, i64 %bytes, i1 0)
  br label %add
add:
  %found = phi ptr [%held, %still], [%copy, %new]
  %count_at = getelementptr i64, ptr %found, i64 -1
  %count = load i64, ptr %count_at
  %counted = add i64 %count, 1
  store i64 %counted, ptr %count_at
  br label %each
done:
  ret void
}}
"""

BEFORE_OPENING = f"""
  {_at("top", Header.TOP)}
  {_at("arena", ARENA)}
  {_at("saved", SAVED)}
  {_at("stream_at", Header.STREAM)}
  {_at("block_at", Header.BLOCK)}
  {_at("wanted_at", Header.WANTED)}
  {_at("done_at", Header.DONE)}
  {_at("written_at", Header.WRITTEN)}
  {_at("play_at", Header.PLAY)}
  {_at("used_at", Header.ENTRIES)}
  %left = alloca i64
  %bottom = ptrtoint ptr %arena to i64
  store i64 %bottom, ptr %top{_OWN}
"""
AFTER_OPENING = f"""
  %opened = load i64, ptr %top{_OWN}
  %opening = sub i64 %opened, %bottom
  %small = icmp ule i64 %opening, {8 * (WORDS - SAVED)}
  br i1 %small, label %save, label %give_up
save:
  call void @llvm.memcpy.p0.p0.i64(ptr %saved, ptr %arena, i64 %opening, i1 0)
"""
BEFORE_PLAY = f"""
  br label %next_block
next_block:
  %wanted = load i64, ptr %wanted_at
  %done = load i64, ptr %done_at
  %to_do = sub i64 %wanted, %done
  %any = icmp sgt i64 %to_do, 0
  br i1 %any, label %has_time, label %finished
has_time:
  %allowed = load volatile i64, ptr %limit
  %go_on = icmp sge i64 %allowed, 0
  br i1 %go_on, label %has_room, label %stopped
has_room:
  %used = load i64, ptr %used_at
  %roomy = icmp ult i64 %used, {SLOT_COUNT}
  br i1 %roomy, label %begin_block, label %full
begin_block:
  %short = icmp slt i64 %to_do, {BLOCK}
  %trials = select i1 %short, i64 %to_do, i64 {BLOCK}
  store i64 %trials, ptr %left
  %stream = load i64, ptr %stream_at
  %block = load i64, ptr %block_at
  %spread = mul i64 %block, -7046029254386353131
  %mixed = add i64 %stream, %spread
  %seed = and i64 %mixed, {(1 << 44) - 1}
  call void @seed(ptr %space, i64 %seed)
  store i64 0, ptr %written_at{_OWN}
  br label %next_play
next_play:
  call void @llvm.memcpy.p0.p0.i64(ptr %arena, ptr %saved, i64 %opening, i1 0)
  store i64 %opened, ptr %top{_OWN}
  %so_far = call i64 @written(ptr %space)
  store i64 %so_far, ptr %play_at{_OWN}
"""
AFTER_PLAY = f"""
played:
  %were_left = load i64, ptr %left
  %are_left = sub i64 %were_left, 1
  store i64 %are_left, ptr %left
  %is_over = icmp eq i64 %are_left, 0
  br i1 %is_over, label %end_block, label %go_again
go_again:
  %still_allowed = load volatile i64, ptr %limit
  %still_go_on = icmp sge i64 %still_allowed, 0
  br i1 %still_go_on, label %next_play, label %stopped
end_block:
  call void @count(ptr %space)
  %now_done = add i64 %done, %trials
  store i64 %now_done, ptr %done_at
  %next = add i64 %block, 1
  store i64 %next, ptr %block_at
  br label %next_block
finished:
  ret i64 {FINISHED}
give_up:
  ret i64 {GAVE_UP}
full:
  ret i64 {FULL}
stopped:
  ret i64 {STOPPED}
"""


def locals_of(flow: Flow) -> list[str]:
    """The slots of cells that have become one are the same slot."""
    lines = [_at("line_at", Header.LINE), *(f"%room{n} = alloca [{words} x i64]" for n, words in enumerate(flow.rooms))]
    first: dict[object, str] = {}
    for key, name in flow.slots.items():
        same = first.setdefault(
            (key[0].root, key[1]) if isinstance(key, tuple) and isinstance(key[0], Cell) else key, name
        )
        lines.append(f"{name} = alloca i64" if same == name else f"{name} = getelementptr i8, ptr {same}, i64 0")
    return lines


def exits_of(flow: Flow) -> list[str]:
    """The innermost line at which a play was given up is noted."""
    ways = ", ".join(f"[{line}, %line{line}]" for line in sorted(flow.exits))
    ends = [f"line{line}:\nbr label %note_line" for line in sorted(flow.exits)]
    return ends + bool(ends) * [
        f"""note_line:
  %line = phi i64 {ways}
  %noted = load i64, ptr %line_at
  %is_first = icmp eq i64 %noted, 0
  %innermost = select i1 %is_first, i64 %line, i64 %noted
  store i64 %innermost, ptr %line_at
  br label %give_up"""
    ]


def tags_of(flow: Flow) -> list[str]:
    return [
        f'!{n + 1} = !{{!"{n}", !1, i64 0}}\n!{n} = !{{!{n + 1}, !{n + 1}, i64 0}}'
        for n in (STATE_TAG, *flow.tags.values())
    ]
