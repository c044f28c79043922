import numpy as np
import pytest
from rdkit import Chem

from mirlink import MirlinkError
from mirlink.simulation import simulate
from tests.graphalg.seed_sites import counts


def test_a_study_is_fixed_by_its_seed():
    one, same, other = simulate(), simulate(), simulate(seed=1)
    assert all(table.equals(getattr(same, name)) for name, table in vars(one).items())
    assert not one.mirna_lncrna.equals(other.mirna_lncrna)


def test_links_are_skewed_and_most_have_a_planted_site():
    study = simulate(["UGAGGUAGUAGGUUGUAUAGUU", *simulate().mirnas["sequence"]], transcripts=300, links=1500)
    network = study.network("lncrna")
    assert network.shape == (81, 300) and network.links.nnz == 1500 and network.column_degrees.all()
    assert network.row_degrees.max() > 4 * np.median(network.row_degrees)
    has_site, linked = counts(network, np.arange(300))[2:].any(axis=0), network.links.toarray() > 0
    assert has_site[linked].mean() > 0.8 and has_site[~linked].mean() < 0.15
    assert all(map(Chem.MolFromSmiles, study.compounds["smiles"]))


def test_more_links_than_fit_are_refused():
    with pytest.raises(MirlinkError, match="half its pairs"):
        simulate(5, 5, 20)
