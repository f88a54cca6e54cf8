import dagster as dg

from flawline.registry import benchmarks
from pipelines.wiring import definitions_of

CHAIN = ["items", "replies", "grades", "judgements", "results", "labels", "scores"]


def test_each_benchmark_is_one_chain_with_checks_on_every_stage(workdir):
    definitions = definitions_of(workdir.project)
    dg.Definitions.validate_loadable(definitions)
    graph = definitions.resolve_asset_graph()
    for name in benchmarks():
        keys = [dg.AssetKey([name, stage]) for stage in CHAIN]
        for earlier, key in zip([None, *keys], keys, strict=False):
            node = graph.get(key)
            assert node.parent_keys - {dg.AssetKey([name, "settings"])} == ({earlier} if earlier else set())
            assert node.description and node.code_version
            assert "shape" in {check.name for check in node.check_keys} and len(node.check_keys) >= 3
        assert keys[-1] in graph.get(dg.AssetKey("warehouse")).parent_keys
    assert graph.get(dg.AssetKey("report")).parent_keys == {dg.AssetKey("warehouse")}
