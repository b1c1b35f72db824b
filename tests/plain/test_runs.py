"""A model in ordinary Python can be asked in every way that any other can."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

from deckodds import InputError, LimitError, Model, optimize
from deckodds.runs.cluster import cluster_executor
from deckodds.workers import Workers
from tests.plain.models import PLAIN, TYPED, refusal

ROUTES = [pytest.param(PLAIN, "plain", id="plain"), pytest.param(TYPED, "compiled", id="compiled")]


def simulated(text, **options):
    return Model(text).run(method="simulate", **{"trials": 1000, "seed": 5, **options})


def test_few_plays_are_counted():
    result = Model(PLAIN).run()

    assert (result.method, result.engine) == ("exact", "plain")
    assert [result["total"][n] for n in range(2, 13)] == [Fraction(6 - abs(n - 7), 36) for n in range(2, 13)]


def test_too_many_plays_are_simulated_or_refused_but_not_guessed():
    error = refusal(TYPED, method="exact", engine="plain")
    result = Model(TYPED).run(engine="plain", trials=100)

    assert isinstance(error, LimitError) and "too many plays" in error.message
    assert (result.method, result.why_simulated) == ("simulate", error.message)


@pytest.mark.parametrize("method", ["exact", "simulate"])
def test_given_throws_plays_out(method):
    result = Model(PLAIN + "given(total % 2)").run(method=method, trials=3000, seed=1)

    assert result["seven"].probability == pytest.approx(1 / 3, abs=1e-12 if method == "exact" else 0.06)
    assert result["total"][8] == 0


@pytest.mark.parametrize(("text", "engine"), ROUTES)
def test_a_seed_gives_the_same_counts_on_any_cores(text, engine):
    alone = simulated(text, jobs=1)
    with ThreadPoolExecutor(2) as threads:
        others = [simulated(text, jobs=3), simulated(text, executor=threads), simulated(text, engine="plain")]

    assert alone.engine == engine
    assert all(other.answers == alone.answers for other in others)
    assert simulated(text, seed=6).answers != alone.answers


def test_a_seed_gives_the_same_counts_in_other_processes():
    with Workers(1) as processes:
        for text in (PLAIN, TYPED):
            assert simulated(text, executor=processes).answers == simulated(text).answers


@pytest.mark.slow
def test_a_seed_gives_the_same_counts_on_a_cluster():
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**options) as local, cluster_executor(local.scheduler_address) as executor:
        for text in (PLAIN, TYPED):
            assert simulated(text, trials=20_000, executor=executor).answers == simulated(text, trials=20_000).answers
        sweep = Model(PLAIN).sweep({"sides": [4, 6]}, executor=executor)

    assert [result["total"].mean for result in sweep] == [5, 7]


def test_a_run_without_a_seed_reports_one_that_repeats_it():
    first = simulated(PLAIN, seed=None)

    assert simulated(PLAIN, seed=first.seed).answers == first.answers


def test_a_sweep():
    sweep = Model(PLAIN).sweep({"sides": [3, 4, 6]})

    assert [(r.params, r["seven"].probability) for r in sweep] == [
        ({"sides": 3}, 0),
        ({"sides": 4}, Fraction(1, 8)),
        ({"sides": 6}, Fraction(1, 6)),
    ]


def test_each_point_of_a_sweep_gives_what_it_gives_alone():
    sweep = Model(TYPED).sweep({"size": [2, 5]}, method="simulate", trials=500, seed=5, jobs=1)

    for result in sweep:
        assert result.answers == simulated(TYPED, params=result.params, trials=500, engine="plain").answers
    assert sweep[0].answers != sweep[1].answers


def test_a_misspelt_parameter_is_refused():
    assert "sides" in str(refusal(PLAIN, params={"sdes": 4}))


@pytest.mark.parametrize("method", ["exact", "simulate"])
def test_optimize(method):
    ranking = optimize(Model(PLAIN), {"sides": [3, 6, 20]}, method=method, maximize="seven", trials=1000, seed=1)

    assert (ranking.best.params, ranking.best.engine) == ({"sides": 6}, "plain")


def test_convergence_ends_at_the_answer_and_shows_the_count():
    result = simulated(PLAIN, convergence=True)
    steps = result.convergence.steps

    assert [step.trials for step in steps] == [10, 100, 1000]
    assert steps[1].answers == simulated(PLAIN, trials=100).answers
    assert steps[2].answers == result.answers == simulated(PLAIN).answers
    assert result.convergence.exact["seven"].probability == Fraction(1, 6)


@pytest.mark.parametrize(
    "text", [PLAIN.replace('ask("total", total)', ""), TYPED.replace('ask("left", len(deck))', "")]
)
def test_precision(cli, text):
    done = cli("run", "model.odds", "--method=simulate", "--precision=0.02", "--seed=1", "--format=json", model=text)
    (run,) = json.loads(done.out)["runs"]
    low, high = run["answers"][0]["interval"]

    assert 0.005 < (high - low) / 2 <= 0.02


def test_progress_is_reported_and_can_stop_a_run():
    def stop(doing, share):
        if doing == "simulating" and share:
            raise LookupError

    with pytest.raises(LookupError):
        simulated(PLAIN, trials=10**8, progress=stop)


@pytest.mark.parametrize(
    ("text", "flag", "engine", "has_reason"),
    [(PLAIN, "auto", "plain", True), (TYPED, "auto", "compiled", False), (TYPED, "plain", "plain", False)],
)
def test_the_output_says_which_engine_and_why(cli, text, flag, engine, has_reason):
    words = ["run", "model.odds", "--trials=100", "--engine", flag]
    (run,) = json.loads(cli(*words, "--format=json", model=text).out)["runs"]
    table = " ".join(cli(*words).out.split())

    assert (run["engine"], bool(run["why_plain"])) == (engine, has_reason)
    assert ("plain Python" in table) == (engine == "plain")
    assert not has_reason or (run["why_plain"].startswith("line ") and run["why_plain"] in table)


def test_insisting_on_the_compiler_names_the_line(cli):
    status, out, err = cli("run", "model.odds", "--engine=compiled", model=PLAIN)

    assert (status, out) == (2, "") and err.startswith("model.odds:")


def test_best_play_needs_the_compiler():
    text = 'you = Player("you")\npick = you.choose([1, 2])\nyou.maximize(pick)\n'

    assert "best play needs the compiler" in refusal(text + PLAIN).message


SHEET = "name,count,cost\nImp,3,0.1\nOx,1,2.5\n"
LOADING = 'ask("cost", load("deck.csv").draw().cost)'


@pytest.mark.parametrize("method", ["exact", "simulate"])
def test_a_deck_file_is_loaded_from_beside_the_model(method, tmp_path):
    (tmp_path / "deck.csv").write_text(SHEET)
    (tmp_path / "m.odds").write_text(LOADING)
    cost = Model.from_file(tmp_path / "m.odds").run(method=method, engine="plain", trials=2000, seed=1)["cost"]

    assert cost[Fraction(1, 10)] == pytest.approx(3 / 4, abs=1e-12 if method == "exact" else 0.05)


def test_a_deck_files_warning_is_passed_on():
    model = Model('ask("q", len(load("deck.txt")))', files={"deck.txt": b"20 Imp\n40 Ox\n\n3 Owl\n"})

    assert model.run(engine="plain").warnings == model.run(engine="compiled").warnings != ()


def test_a_model_with_files_of_its_own_reads_no_others(tmp_path, monkeypatch):
    (tmp_path / "deck.csv").write_text(SHEET)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=r"<model>:1:.*deck\.csv"):
        Model(LOADING, files={}).run(engine="plain")


@pytest.mark.slow
def test_a_notebook(tmp_path):
    import nbclient
    import nbformat

    sources = ["%load_ext deckodds", f"%%odds dice\n{PLAIN}", "print(dice['seven'].probability, dice.engine)"]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
    nbclient.execute(notebook, cwd=tmp_path, timeout=120, kernel_name="python3")

    assert notebook.cells[-1].outputs[0].text == "1/6 plain\n"


def linked(text):
    model = Model(text)
    model._source.is_trusted = False
    return model


@pytest.fixture
def no_python(monkeypatch):
    monkeypatch.setattr("deckodds.plain.confined._call", lambda *_: pytest.fail("CPython was asked to run it"))


@pytest.mark.parametrize("text", [PLAIN, Model.example("golf_solitaire").text], ids=["plain", "compiled"])
@pytest.mark.parametrize(
    "use",
    [
        lambda model: model.run(),
        lambda model: model.run(engine="plain"),
        lambda model: model.run(method="simulate", engine="compiled"),
        lambda model: model.sweep([{}, {}], jobs=1),
        lambda model: model.play(),
    ],
)
def test_a_linked_model_that_needs_python_waits_for_consent(text, use, no_python):
    with pytest.raises(InputError) as caught:
        use(linked(text))

    assert caught.value.code == "not trusted"


def test_a_linked_model_that_needs_no_python_is_answered_without_it(no_python):
    model = linked(TYPED)

    assert model.run({"size": 1}, "simulate", trials=100)["left"].mean == 39
    assert model.play({"size": 1}).answers["left"] == 39
    with pytest.raises(InputError, match="Python itself"):
        linked('ask("q", roll(6))').run(verify=True)
    with pytest.raises(InputError, match="assert"):
        linked('n = roll(6)\nassert n < 6\nask("q", n)').run()


def test_a_linked_model_stays_untrusted_in_another_process():
    assert pickle.loads(pickle.dumps(linked(PLAIN)._source)).is_trusted is False
