import pytest

from arena.system import cgroups

OLD = {"cpu.cfs_quota_us": "250000", "cpu.cfs_period_us": "100000"}


@pytest.mark.parametrize(
    ("membership", "files", "cores"),
    [
        ("0::/", {"cpu.max": "max 100000"}, None),
        ("0::/a/b", {"a/cpu.max": "150000 100000", "a/b/cpu.max": "800000 100000"}, 2),
        ("3:cpu,cpuacct:/docker/x", {f"cpu/{name}": text for name, text in OLD.items()}, 3),
        ("3:cpu,cpuacct:/job", {f"cpu,cpuacct/job/{name}": text for name, text in OLD.items()}, 3),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, None),
    ],
)
def test_the_tightest_quota_counts(desk, membership, files, cores):
    for name, text in files.items():
        desk.write(f"groups/{name}", text)
    assert cgroups.cores(desk.folder / "groups", desk.write("membership", membership)) == cores
