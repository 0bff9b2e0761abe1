"""The bundled models may not get worse on the outside test data. Each bound is just under today's figure."""

from depth_people import Settings
from depth_people.datasets.scene_folder import find_scenes
from depth_people.evaluation.detection import measure_detection, measure_floor
from depth_people.evaluation.portraits import measure_portraits


def test_people_and_masks_in_real_rooms(shared):
    found = measure_detection(find_scenes(shared / "real"), Settings())
    assert found["people"]["recall"] >= 0.93 and found["people"]["precision"] >= 0.945
    assert found["person_pixels"]["f1"] >= 0.945 and found["head_pixels"]["f1"] >= 0.945


def test_real_floors(shared):
    found = measure_floor(find_scenes(shared / "real"))
    assert found["single"]["right"] >= 0.83 and found["followed"]["right"] >= 0.89
    assert found["single"]["none"] == 0 and found["single"]["over_10_cm_or_5_deg"] <= 0.01


def test_the_recall_of_each_gender(shared):
    recall = measure_portraits(find_scenes(shared / "avatars"), Settings())["recall"]
    assert recall["female"] >= 0.93 and recall["male"] >= 0.85
