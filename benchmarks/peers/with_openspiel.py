"""Games in OpenSpiel, timed in CPU seconds, without loading or measuring exploitability."""

from time import process_time

import pyspiel
from open_spiel.python.algorithms.sequence_form_lp import solve_zero_sum_game

GOOFSPIEL = "turn_based_simultaneous_game(game=goofspiel(imp_info=True,points_order=descending,num_cards=5))"


def goofspiel_by_program():
    game, start = pyspiel.load_game(GOOFSPIEL), process_time()
    solve_zero_sum_game(game)
    return process_time() - start


def liars_dice_by_cfr():
    """Until the exploitability is 0.001, which is measured each time that the iterations have grown by a tenth."""
    game, start = pyspiel.load_game("liars_dice(dice_sides=6)"), process_time()
    solver, seconds, done = pyspiel.CFRPlusSolver(game), 0.0, 0
    while True:
        for _ in range(max(10, done // 10)):
            solver.evaluate_and_update_policy()
            done += 1
        seconds += process_time() - start
        if pyspiel.exploitability(game, solver.average_policy()) <= 1e-3:
            return seconds
        start = process_time()


def pig_by_mcts(think=1000, searches=20):
    """The plays a second of its C++ search, from the start of Pig to 100."""
    game = pyspiel.load_game("pig(winscore=100,horizon=100000)")
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, 1), 2.0, think, 1000, False, 1, False)
    state, start = game.new_initial_state(), process_time()
    for _ in range(searches):
        bot.step(state)
    return think * searches / (process_time() - start)
