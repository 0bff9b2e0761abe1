import numpy as np
import pytest
from recordings import write_pcd

from depth_people.cli.main import main

RANDOM = np.random.default_rng(0).random((1, 500, 3))
NOBODY = {
    "holes as NaN": (RANDOM * np.nan, "0 points are too few"),
    "holes as zeros": (RANDOM * 0, "0 points are too few"),
    "one point over and over": (RANDOM * 0 + (0, 0, 1.7), "1 points are too few"),
    "a speck": (RANDOM * 0.05 + (0, 0, 1.7), "not one upright person"),
    "a string": (RANDOM * (0.01, 0.01, 1.7), "not one upright person"),
}


@pytest.mark.parametrize("name", NOBODY)
def test_a_cloud_without_a_body_gets_no_verdict(name, tmp_path, capsys):
    points, cause = NOBODY[name]
    assert main(["classify", str(write_pcd(tmp_path / "a.pcd", points))]) == 1
    printed = capsys.readouterr()
    assert printed.out == "" and cause in printed.err
