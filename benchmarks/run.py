"""Print the figures of the book's speed page. Run it on an idle machine; `--book` also times `dualpath book`."""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil
import torch
from baseline import plain_epoch

import dualpath_lib as dp
from dualpath_lib.networks.architectures import ARCHITECTURES
from dualpath_lib.networks.network import Network
from dualpath_lib.training.learning import Learner, experience

ROOT = Path(__file__).parents[1]
DUALPATH = [sys.executable, "-m", "dualpath_lib.cli"]


def milliseconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def larger(words: int) -> dp.Grammar:
    """English with nouns added, half of them animate, until it has this many words."""
    nouns, extra = dp.Grammar().rules.nouns, [f"noun{i}" for i in range(words - 64)]
    return dp.Grammar(nouns={"animate": [*nouns["animate"], *extra[::2]], "thing": [*nouns["thing"], *extra[1::2]]})


def epoch(preset: str, architecture: str = "dual-path", words: int = 64, repeats: int = 50, **values: object) -> float:
    """Milliseconds for 501 sentences of mixed lengths."""
    grammar, settings = larger(words), dp.Settings.of(preset, **values)
    network = Network(dp.layers(architecture, settings), grammar.vocabulary, settings, seed=7)
    sentences = experience(network.encode(grammar.sample(501, seed=7)), [1] * 501, settings, seed=7)
    learner = Learner(network, sentences, settings, seed=7)
    return milliseconds(lambda: learner.learn(learner.done + 501), repeats)


def command(*arguments: object) -> str:
    """The time of a command from start to exit."""
    line = [*DUALPATH, *map(str, arguments)]
    taken = milliseconds(lambda: subprocess.run(line, check=True, capture_output=True, cwd=ROOT), 1)
    return f"{taken / 1000:.2f} s"


def memory(*arguments: object) -> str:
    """The most resident memory that a command and its workers hold together, looked at ten times a second."""
    process, peak = psutil.Popen([*DUALPATH, *map(str, arguments)], stdout=subprocess.DEVNULL, cwd=ROOT), 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
        time.sleep(0.1)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return f"{peak / 1e9:.2f} GB"


def engine() -> None:
    torch.set_num_threads(1)
    run = dp.load(preset="paper")
    baseline = milliseconds(plain_epoch(run.speaker().network, run.grammar.sample(501, seed=7)), 40)
    print(f"Baseline epoch: {baseline:.1f} ms")
    for preset, architecture in [*(("paper", name) for name in ARCHITECTURES), ("manuscript", "dual-path")]:
        taken = epoch(preset, architecture)
        print(f"Epoch, {preset}, {architecture}: {taken:.2f} ms, {baseline / taken:.1f} times as fast")
    print(f"Epoch, paper, 640 words: {epoch('paper', words=640, repeats=3):.0f} ms")
    for values in [{}, {"hidden": 50}, {"hidden": 50, "bound": "gradient", "momentum": 0.9}, {"words": 640}]:
        print(f"One sentence, online, {values}: {epoch('online', repeats=15, **values) / 0.501:.1f} µs")


def commands(scratch: Path) -> None:
    one = ["--subjects", 1, "--jobs", 1]
    print("--help:", command("--help"))
    print("say:", command("say", "patient=CAT", "action=SLEEP"))
    for preset in ("paper", "modern", "online"):
        print(f"train, one subject, {preset}:", command("train", *one, "--preset", preset, "--out", scratch / preset))
    print("test, 2000 items:", command("test", scratch / "online"))

    items = dp.Grammar().sample(20_000, seed=7)
    dp.write_corpus(items[:10_000], scratch / "corpus.csv")
    targets = [
        replace(item, extras={"prime": prime.sentence})
        for item, prime in zip(items[:10_000], items[10_000:], strict=True)
    ]
    dp.write_corpus(targets, scratch / "targets.csv")
    print("hear, 10,000 sentences:", command("hear", scratch / "online", scratch / "corpus.csv"))
    print("prime, 10,000 trials:", command("prime", scratch / "online", scratch / "targets.csv"))
    (scratch / "wide.yaml").write_text("hidden: 50")
    for subjects in (1, 30):
        options = ["--corpus", scratch / "corpus.csv", "--preset", "online", "--settings", scratch / "wide.yaml"]
        options += ["--epochs", 10, "--subjects", subjects, "--jobs", 1, "--out", scratch / str(subjects)]
        print(f"train, online, 50 hidden units, {subjects} × 100,000 sentences:", command("train", *options))
    (scratch / "long.yaml").write_text("sentences: 100000\nepochs: 1")
    options = ["--preset", "online", "--settings", scratch / "long.yaml", "--subjects", 30, "--jobs", 2]
    print("memory, 30 subjects with 100,000 sentences each:", memory("train", *options, "--out", scratch / "long"))


if __name__ == "__main__":
    engine()
    with tempfile.TemporaryDirectory() as folder:
        commands(Path(folder))
    if "--book" in sys.argv:
        shutil.rmtree(ROOT / "_build", ignore_errors=True)
        print("book, from nothing:", command("book"))
        print("book, already trained:", command("book"))
