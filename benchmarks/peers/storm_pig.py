"""Pig in Storm, with a guaranteed bound on the error. It cannot solve the game, so the second player holds at 20."""

import tempfile

import stormpy

GOAL = 100


def turn(who, score, may_roll, may_hold):
    on = f"turn={who} & a<{GOAL} & b<{GOAL}"
    gains = " + ".join(f"1/6:(t'=min(t+{die},{GOAL}-{score}))" for die in range(2, 7))
    return f"""
  [roll{who}] {on} & {score}+t<{GOAL} & {may_roll} -> 1/6:(t'=0)&(turn'={1 - who}) + {gains};
  [hold{who}] {on} & ({score}+t={GOAL} | {may_hold}) -> ({score}'={score}+t)&(t'=0)&(turn'={1 - who});"""


TEXT = f"""mdp
module pig
  a : [0..{GOAL}]; b : [0..{GOAL}]; t : [0..{GOAL}]; turn : [0..1];
  {turn(0, "a", "true", "t>0")}
  {turn(1, "b", "t<20", "t>=20")}
  [over] a={GOAL} | b={GOAL} -> true;
endmodule
label "won" = a={GOAL};
"""


def solve():
    with tempfile.NamedTemporaryFile("w", suffix=".prism") as file:
        file.write(TEXT)
        file.flush()
        program = stormpy.parse_prism_program(file.name)
    question = stormpy.parse_properties('Pmax=? [F "won"]', program)
    model = stormpy.build_model[float](program, question)
    environment = stormpy.environments.default(model)
    result = stormpy.model_checking(model, question[0], only_initial_states=True, environment=environment)
    return float(result.get_value(model.initial_states[0]))
