"""Which builds get a source fix. The scenario `default` applies them to real source."""

import pytest
from ansible_collections.edgeml.jetson.plugins.plugin_utils.plan.plan import build_plan
from support.hosts import facts


@pytest.mark.parametrize(
    ("version", "extra_env", "is_off"),
    [
        ("2.6.0", {}, False),
        ("2.6.0", {"USE_TENSORPIPE": 0}, True),
        ("2.8.0", {"USE_TENSORPIPE": "OFF"}, True),
        ("2.6.0", {"USE_TENSORPIPE": 0, "USE_DISTRIBUTED": 0}, False),
        ("2.9.1", {"USE_TENSORPIPE": 0}, False),
    ],
)
def test_rpc_is_turned_off_only_where_its_import_would_fail(version, extra_env, is_off):
    edits = build_plan(facts("orin"), version=version, extra_env=extra_env)["artifacts"][0]["recipe"]["edits"]
    assert any("torch/distributed/rpc/__init__.py" in edit["files"] for edit in edits) == is_off
