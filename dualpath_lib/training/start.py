"""Going on learning: the weights and settings that a new run takes from an earlier one."""

from pathlib import Path

from dualpath_lib.errors import InputError
from dualpath_lib.networks.design import Design
from dualpath_lib.training.run import Run
from dualpath_lib.training.storage import Manifest, digest, write_arrays

FREE = {"binding", "unbound", "heard", "speech", "weight_range"}  # the parts of a design that are not in its table


class Start:
    """One epoch of an earlier run. Its `manifest` is what a new run has if nothing else is asked for."""

    def __init__(self, run: Run | str | Path, epoch: float | None) -> None:
        self.run = run = run if isinstance(run, Run) else Run(run)
        self.epoch = run.settings.epochs if epoch is None else epoch
        first = run.speaker(epoch=self.epoch).network
        lengths = run.manifest.lengths.values() or [1]
        self.settings, *others = (run.settings.going_on(self.epoch, length) for length in lengths)
        self.rates = {each.rate for each in (self.settings, *others)}
        own = {"settings": self.settings, "start": digest(first.pack(first.weights).tobytes().hex())}
        self.manifest = run.manifest.model_copy(update=own | {"files": {}, "lengths": {}})

    def seen(self, subject: int) -> set[str]:
        return self.run.seen(subject) if self.epoch else self.run.seen_earlier(subject)

    def prepare(self, folder: Path, manifest: Manifest, old: Run | None) -> None:
        """Write each network of `manifest` into `folder` as its epoch 0. Any that an `old` run has must be the same."""
        settings, same = manifest.settings, []
        if len(self.rates) > 1 and settings.rate == self.settings.rate:
            raise InputError(f"{self.run.folder}: its subjects had reached different rates, so give a rate")
        for name in sorted(Design.model_fields.keys() - FREE):
            if (before := getattr(self.run.settings, name)) != (now := getattr(settings, name)):
                raise InputError(f"{self.run.folder}: its networks have {name} {before}, and cannot go on with {now}")
        for architecture, subject in manifest.networks:
            grown = self.run.speaker(architecture, subject, self.epoch).network.grown(manifest.vocabulary)
            name_in_run = self.run.checkpoint(architecture, subject, 0).relative_to(self.run.folder)
            write_arrays(folder / name_in_run, grown.links())
            if old and (old.folder / name_in_run).exists():
                same.append((old.folder / name_in_run).read_bytes() == (folder / name_in_run).read_bytes())
        if old and not all(same or [manifest.start == self.manifest.start]):
            raise InputError(f"{old.folder}: this run was made with another start. Choose a new folder")
