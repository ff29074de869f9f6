import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from threadpoolctl import threadpool_limits

from esbi.core.errors import EsbiError
from esbi.core.trees import Trees


@pytest.fixture(autouse=True)
def _one_thread():
    with threadpool_limits(1):
        yield


def sample(seed, count=1500):
    random = np.random.default_rng(seed)
    rows = random.normal(size=(count, 5))
    rows[:, 3] = rows[:, 3].round()
    target = rows[:, 0] * rows[:, 1] + rows[:, 3] + random.normal(size=count)
    rows[(target > 1) & (random.random(count) < 0.4), 2] = np.nan
    return rows, target


@pytest.mark.parametrize("leaves", [2, 8, 9, 31, 32, 64])
def test_saved_trees_predict_as_scikit_learn_does(leaves, tmp_path):
    rows, target = sample(0)
    model = HistGradientBoostingClassifier(max_iter=15, max_leaf_nodes=leaves, min_samples_leaf=3)
    trees = Trees.from_sklearn(model.fit(rows, target > 0))
    assert trees.values.shape == (15, leaves)
    np.savez(tmp_path / "trees.npz", **trees.to_arrays("a_"))
    with np.load(tmp_path / "trees.npz", allow_pickle=False) as arrays:
        loaded = Trees.from_arrays(arrays, "a_")
    new, _ = sample(1, 8000)
    new[:50, 0] = np.nan
    finite = np.isfinite(trees.threshold)
    new[100 + np.arange(finite.sum()), trees.feature[finite]] = trees.threshold[finite]
    for data in (new, new.astype(np.float32)):
        np.testing.assert_allclose(loaded.probability(data), model.predict_proba(data)[:, 1])
    assert loaded.raw(new[:0]).shape == (0,)


def test_a_regressor_without_splits_predicts_the_mean():
    rows, target = sample(0, 10)
    trees = Trees.from_sklearn(HistGradientBoostingRegressor(max_iter=2).fit(rows, target))
    np.testing.assert_allclose(trees.raw(rows), target.mean(), atol=1e-6)


def test_unsupported_models_are_refused():
    rows, target = sample(0)
    wide = HistGradientBoostingRegressor(max_iter=1, max_leaf_nodes=65, min_samples_leaf=1)
    with pytest.raises(ValueError, match="64 leaves"):
        Trees.from_sklearn(wide.fit(rows, target))
    three = HistGradientBoostingClassifier(max_iter=1).fit(rows, np.digitize(target, [-1, 1]))
    with pytest.raises(ValueError, match="one output"):
        Trees.from_sklearn(three)


def test_trees_whose_private_fields_have_changed_are_refused(monkeypatch):
    rows, target = sample(0)
    model = HistGradientBoostingClassifier(max_iter=5).fit(rows, target > 0)
    # As if a later release scaled the leaves when it predicts, and then as if it renamed a field.
    predict = model.decision_function
    monkeypatch.setattr(model, "decision_function", lambda rows: predict(rows) * 0.9)
    with pytest.raises(EsbiError, match="cannot read the trees of scikit-learn"):
        Trees.from_sklearn(model)
    monkeypatch.undo()
    del model._baseline_prediction
    with pytest.raises(EsbiError, match="cannot read the trees of scikit-learn"):
        Trees.from_sklearn(model)
