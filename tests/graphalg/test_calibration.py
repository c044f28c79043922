from dataclasses import replace

import numpy as np
import pytest

from mirlink.graphalg.calibration import calibrate
from mirlink.graphalg.model import Model
from mirlink.graphalg.network import Network, Reports
from mirlink.simulation import simulate
from tests.graphalg.networks import all_scores, degree, paths, random_links, side


def calibrated(network, fit):
    model = fit(network, 0)
    calibration = calibrate(network, fit, model, seed=0, top=10)
    scores = all_scores(model, network)
    return calibration, scores, calibration.precision(scores, *np.indices(network.shape))


@pytest.fixture(scope="module")
def planted():
    return simulate(150, 600, 5000, length=50).network("lncrna").linked()


def test_precision_is_the_share_of_held_out_links_that_the_chances_imply():
    random = np.random.default_rng(0)
    chances = random.random((200, 400)) ** 12 * 0.8
    links = Reports.of_pairs(*np.nonzero(random.random(chances.shape) < chances))
    network = Network(side("mirna", 200), side("lncrna", 400), links)
    _, _, precision = calibrated(network, lambda *_: Model(lambda columns: chances[:, columns]))
    expected = 0.2 * chances / (1 - 0.8 * chances)
    for low, high in ((0.3, 0.5), (0.5, 0.7), (0.7, 0.8)):
        band = (chances > low) & (chances < high)
        assert precision[band].mean() == pytest.approx(expected[band].mean(), abs=0.04)


def test_precision_rises_with_the_score_and_a_good_method_beats_popularity(planted):
    calibration, scores, precision = calibrated(planted, paths)
    ordered = precision.ravel()[np.argsort(scores.ravel())]
    assert (np.diff(ordered) >= 0).all() and 0 <= ordered[0] < 0.02 and 0.1 < ordered[-1] < 1
    assert calibration.split == "pairs" and calibration.beats_popularity
    assert calibration.auc > calibration.popularity_auc + 0.05


def test_a_shift_of_scale_between_the_fold_and_the_full_fit_changes_nothing(planted):
    def shifting(network, seed):
        model = paths(network, seed)
        return Model(lambda columns: model.scores(columns) * (1024 if network is planted else 1))

    unknown = planted.links.toarray() == 0
    assert calibrated(planted, shifting)[2][unknown] == pytest.approx(calibrated(planted, paths)[2][unknown])


def test_popularity_and_noise_do_not_beat_popularity(planted):
    assert calibrated(planted, degree)[0].beats_popularity is False
    calibration, _, precision = calibrated(random_links(), paths)
    assert calibration.beats_popularity is False and precision.max() < 0.1


def test_entities_with_no_link_are_judged_apart(planted):
    network = replace(planted, rows=side("mirna", 400))

    def boastful(network, seed):
        model, noise = paths(network, seed), np.random.default_rng(0).random(network.shape)
        return Model(lambda columns: model.scores(columns) + (network.row_degrees == 0)[:, None] * noise[:, columns])

    calibration, _, precision = calibrated(network, boastful)
    assert precision[200:].max() < 0.02 < 0.1 < precision[:100].max()
    assert calibration.precision(np.array([9.0]), np.array([400]), np.array([0])) == precision[200:].max()


def test_favouring_entities_that_lost_every_link_does_not_beat_popularity():
    def fond_of_the_unlinked(network, seed):
        return Model(lambda columns: np.outer(1 + 99 * (network.row_degrees == 0), np.ones(len(columns))))

    assert calibrated(random_links(300, 60, 0.025).linked(), fond_of_the_unlinked)[0].beats_popularity is False


def test_a_newcomer_that_is_studied_is_judged_by_those_that_were(planted):
    truth = np.vstack([planted.links.toarray(), np.resize(planted.links.toarray(), (1500, planted.shape[1]))])
    network = replace(planted, rows=side("mirna", len(truth)))

    def oracle(network, seed):
        studied = np.where(network.row_degrees > 0, 1, 0.001), np.ones(network.shape[1])
        return Model(lambda columns: truth[:, columns] * studied[0][:, None], studied=studied)

    calibration, _, precision = calibrated(network, oracle)
    assert precision[-1].max() < 0.1 and calibration.once_studied[0].at(np.array([1.0])) > 0.9


def test_publications_are_held_out_where_there_are_pmids():
    assert calibrated(simulate().network("ef"), paths)[0].split == "publications"


def test_a_tiny_network_says_nothing():
    calibration, _, precision = calibrated(random_links(6, 6, 0.4), paths)
    assert np.isnan(precision).all() and calibration.split is None and calibration.beats_popularity is None
