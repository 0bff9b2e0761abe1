import pytest
from toy_people import write_toy_scene

from depth_people.cli.main import main
from tessellation_gender import importer


@pytest.fixture(scope="session")
def published_yaml(shared):
    return shared / "spencer" / "top_down_classifier_fold207_optimized.yaml"


@pytest.fixture(scope="session")
def published(published_yaml):
    return importer.convert(published_yaml.read_bytes())


@pytest.fixture
def scene(tmp_path):
    return write_toy_scene(tmp_path / "scene")


@pytest.fixture
def command(capsys):
    """Runs depth-people, checks the exit status, and returns what it printed: the error if it is to fail."""

    def run(*words, fails=False):
        status = main([str(word) for word in words])
        printed = capsys.readouterr()
        assert status == fails, printed.err
        return printed.err if fails else printed.out

    return run
