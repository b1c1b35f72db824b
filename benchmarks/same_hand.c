/* Five pairs dealt to five players: do two hold the same hand? Written for that one problem, as a yardstick.
 *
 * It uses the simulator's generator (xoshiro256++) and its trick of taking every draw of a deal from one word, with one
 * test for bias. Usage: same_hand TRIALS. It prints the hits and the CPU seconds.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define ORDERS 1814400u /* 10 * 9 * ... * 3: the last hand is what is left */

static uint64_t s[4] = {0x9e3779b97f4a7c15, 0xbf58476d1ce4e5b9, 0x94d049bb133111eb, 0x2545f4914f6cdd1d};

static inline uint64_t rotate(uint64_t x, int by) { return x << by | x >> (64 - by); }

static inline uint64_t next(void) {
    uint64_t word = rotate(s[0] + s[3], 23) + s[0], shifted = s[1] << 17;
    s[2] ^= s[0], s[3] ^= s[1], s[1] ^= s[2], s[0] ^= s[3];
    s[2] ^= shifted, s[3] = rotate(s[3], 45);
    return word;
}

int main(int argc, char **argv) {
    uint64_t trials = argc > 1 ? strtoull(argv[1], NULL, 10) : 100000000, hits = 0;
    clock_t start = clock();
    for (uint64_t trial = 0; trial < trials; trial++) {
        /* A card is a bit, and a hand the sum of two, which no other hand has. */
        uint8_t deck[10] = {1, 1, 2, 2, 4, 4, 8, 8, 16, 16}, hand = 0;
        uint64_t word, seen = 0, twice = 0;
        do word = next();
        while (word * ORDERS < -(uint64_t)ORDERS % ORDERS);
#pragma GCC unroll 8
        for (unsigned left = 10; left > 2; left--) {
            __uint128_t product = (__uint128_t)word * left;
            uint64_t position = product >> 64;
            word = (uint64_t)product;
            hand += deck[position];
            deck[position] = deck[left - 1];
            if (left % 2) {
                twice |= seen & 1ull << hand;
                seen |= 1ull << hand;
                hand = 0;
            }
        }
        hits += (twice | (seen & 1ull << (deck[0] + deck[1]))) != 0;
    }
    printf("%llu %f\n", (unsigned long long)hits, (double)(clock() - start) / CLOCKS_PER_SEC);
    return 0;
}
