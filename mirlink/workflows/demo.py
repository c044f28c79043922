"""A whole study, from loading to predictions, in a workspace of its own."""

from dataclasses import replace

from mirlink import loaders
from mirlink.progress import note
from mirlink.store.database import Row
from mirlink.workflows import intake, load, predict, top
from mirlink.workflows.workspace import Workspace


def demo(workspace: Workspace, public: bool = False) -> list[Row]:
    """Predict for a small simulated study, or for SM2miR, in a folder of its own inside the workspace."""
    with Workspace(workspace.folder / ("mirlink-demo-public" if public else "mirlink-demo")) as own:
        if public:
            load.load_dataset(own, "sm2mir")
        else:
            load_simulation(own)
        name = "gemcitabine" if public else "simulin-1"
        for pair in ["mirna-ef"] if public else ["mirna-ef", "mirna-lncrna"]:
            note(f"Predicting {pair} links.")
            predict.predict(own, pair)
        rows = top.top(own, name)
        steps = [f"explain {name} {rows[0]['partner']}", f"browse {name}", "report demo.html", "db stop"]
        note("Try next" + " (with NEO4J_URI unset)" * bool(workspace.own_address) + ":")
        note("\n".join(f"  {own.command(step)}" for step in steps))
        note(f"The ten miRNAs to test for {name}:")
    return rows


def load_simulation(workspace: Workspace) -> None:
    """Load the simulated study through the same readers as a user's tables."""
    from mirlink.simulation import simulate

    note("Loading a simulated study. Its names and links are invented.")
    study = simulate()
    sources = {
        "drug-links": load.links_of(study.mirna_ef.drop(columns="publication"), "mirna-drug"),
        "lncrna-links": load.links_of(study.mirna_lncrna, "mirna-lncrna"),
        "structures": loaders.read_compounds(study.compounds),
        "mirna-sequences": loaders.read_sequences(study.mirnas, "mirna"),
        "lncrna-sequences": loaders.read_sequences(study.lncrnas, "lncrna"),
        "expression": loaders.read_expression(study.mirna_expression, "mirna"),
    }
    intake.store(workspace, [replace(records, name=f"demo-{name}") for name, records in sources.items()])
