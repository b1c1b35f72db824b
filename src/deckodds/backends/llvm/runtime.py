"""The few functions that generated code calls, in LLVM's own language."""

from deckodds.backends.llvm.kernel import ENTRY_WORDS, MOST_OUTCOMES, SLOTS, Header
from deckodds.ir.meaning import LONGEST_LIST

_GCD = """
define internal i64 @gcd(i64 %number, i64 %positive) nounwind memory(none) willreturn {
entry:
  %size = call i64 @llvm.abs.i64(i64 %number, i1 0)
  br label %test
test:
  %a = phi i64 [%size, %entry], [%b, %step]
  %b = phi i64 [%positive, %entry], [%remainder, %step]
  %done = icmp eq i64 %b, 0
  br i1 %done, label %end, label %step
step:
  %remainder = urem i64 %a, %b
  br label %test
end:
  ret i64 %a
}
"""

# The binomial coefficient, or one more than the longest list where it is larger than that.
_CHOOSE = f"""
define internal i64 @choose(i64 %n, i64 %k) nounwind memory(none) willreturn {{
entry:
  %possible = icmp ule i64 %k, %n
  %others = sub i64 %n, %k
  %fewer = call i64 @llvm.umin.i64(i64 %k, i64 %others)
  br i1 %possible, label %test, label %none
test:
  %i = phi i64 [0, %entry], [%following, %step]
  %ways = phi i64 [1, %entry], [%more, %step]
  %finished = icmp eq i64 %i, %fewer
  %large = icmp ugt i64 %ways, {LONGEST_LIST}
  %done = or i1 %finished, %large
  br i1 %done, label %end, label %step
step:
  %left = sub i64 %n, %i
  %following = add i64 %i, 1
  %product = mul i64 %ways, %left
  %more = udiv i64 %product, %following
  br label %test
end:
  %result = select i1 %large, i64 {LONGEST_LIST + 1}, i64 %ways
  ret i64 %result
none:
  ret i64 0
}}
"""

# The place of the count for a key, in words from the start of the space, or 0 when the table is full. The key's first
# word is its own length. A new key gets an entry, with a count of `width` words that is still zero.
_FIND = f"""
define internal i64 @find(ptr %space, ptr %slots, i64 %entries, i64 %width, ptr %key) nounwind noinline {{
entry:
  %length = load i64, ptr %key
  br label %mix
mix:
  %i = phi i64 [0, %entry], [%i.next, %mix]
  %hash = phi i64 [0, %entry], [%hash.next, %mix]
  %word.at = getelementptr i64, ptr %key, i64 %i
  %word = load i64, ptr %word.at
  %turned = call i64 @llvm.fshl.i64(i64 %hash, i64 %hash, i64 29)
  %mixed = xor i64 %turned, %word
  %hash.next = mul i64 %mixed, -7046029254386353131
  %i.next = add i64 %i, 1
  %hashed = icmp eq i64 %i.next, %length
  br i1 %hashed, label %begin, label %mix
begin:
  %first = lshr i64 %hash.next, {65 - SLOTS.bit_length()}
  br label %probe
probe:
  %slot = phi i64 [%first, %begin], [%slot.next, %onward]
  %slot.at = getelementptr i32, ptr %slots, i64 %slot
  %held = load i32, ptr %slot.at
  %free = icmp eq i32 %held, 0
  br i1 %free, label %new, label %occupied
occupied:
  %within = zext i32 %held to i64
  %its.key = add i64 %entries, %within
  br label %compare
compare:
  %j = phi i64 [0, %occupied], [%j.next, %same]
  %mine.at = getelementptr i64, ptr %key, i64 %j
  %mine = load i64, ptr %mine.at
  %its.place = add i64 %its.key, %j
  %its.at = getelementptr i64, ptr %space, i64 %its.place
  %its = load i64, ptr %its.at
  %equal = icmp eq i64 %mine, %its
  br i1 %equal, label %same, label %onward
same:
  %j.next = add i64 %j, 1
  %matched = icmp eq i64 %j.next, %length
  br i1 %matched, label %found, label %compare
onward:
  %after = add i64 %slot, 1
  %slot.next = and i64 %after, {SLOTS - 1}
  br label %probe
found:
  %count = sub i64 %its.key, %width
  ret i64 %count
new:
  %number.at = getelementptr i64, ptr %space, i64 {Header.ENTRIES:d}
  %filled.at = getelementptr i64, ptr %space, i64 {Header.FILLED:d}
  %number = load i64, ptr %number.at
  %filled = load i64, ptr %filled.at
  %key.within = add i64 %filled, %width
  %filled.next = add i64 %key.within, %length
  %many = icmp uge i64 %number, {MOST_OUTCOMES}
  %long = icmp ugt i64 %filled.next, {ENTRY_WORDS}
  %no.room = or i1 %many, %long
  br i1 %no.room, label %full, label %insert
insert:
  %number.next = add i64 %number, 1
  store i64 %number.next, ptr %number.at
  store i64 %filled.next, ptr %filled.at
  %narrow = trunc i64 %key.within to i32
  store i32 %narrow, ptr %slot.at
  %key.place = add i64 %entries, %key.within
  %key.at = getelementptr i64, ptr %space, i64 %key.place
  %bytes = shl i64 %length, 3
  call void @llvm.memmove.p0.p0.i64(ptr %key.at, ptr %key, i64 %bytes, i1 0)
  %new.count = add i64 %entries, %filled
  ret i64 %new.count
full:
  ret i64 0
}}
"""

FUNCTIONS = {"gcd": _GCD, "choose": _CHOOSE, "find": _FIND}
ALWAYS = {
    "llvm.memmove.p0.p0.i64": "declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)",
    "llvm.abs.i64": "declare i64 @llvm.abs.i64(i64, i1)",
    "llvm.umin.i64": "declare i64 @llvm.umin.i64(i64, i64)",
    "llvm.fshl.i64": "declare i64 @llvm.fshl.i64(i64, i64, i64)",
}
