from collections import defaultdict
from dataclasses import fields
from pathlib import Path

import pytest
import yaml

from depth_people.ros.environment import node_environment
from depth_people.ros.launching import SETTINGS, node_parameters, people_node_values, rviz_arguments, sensors
from depth_people.settings import Playback, Selection
from depth_people.writing.bag_writer import typestore
from depth_people.writing.topics import outputs

ROOT = Path(__file__).resolve().parents[2]
CONFIG = ROOT / "config"


def given(**arguments):
    return defaultdict(str, {"sensor": "generic", "loop": "true"} | arguments)


def test_every_preset_sets_declared_parameters():
    kinects = "azure_kinect", "kinect_v1", "kinect_v2"
    assert set(sensors(CONFIG)) == {"generic", *kinects, "gazebo", "oak_d", "openni2", "orbbec", "realsense", "zed"}
    for name in sensors(CONFIG)[1:]:
        (file,), _ = node_parameters(given(sensor=name), CONFIG)["people_node"]
        assert {"depth_topic"} <= yaml.safe_load(file.read_text())["/**"]["ros__parameters"].keys() <= SETTINGS.keys()


def test_arguments_get_their_settings_types():
    nodes = node_parameters(given(gender="False", max_range_m="5", caption="1"), CONFIG)
    assert nodes == {"people_node": ([], {"gender": False, "max_range_m": 5.0, "caption": "1"})}
    with pytest.raises(ValueError, match="gender:=no is not true or false"):
        node_parameters(given(gender="no"), CONFIG)


def test_with_a_bag_the_player_decodes_and_the_detector_gets_plain_images():
    nodes = node_parameters(given(sensor="gazebo", bag="my.bag", depth_unit_m="0.01"), CONFIG)
    playing, detecting = nodes["play_node"][1], nodes["people_node"][1]
    assert (playing["depth_unit_m"], playing["preferred_topic"]) == (0.01, "rgbd_camera/depth_image")
    assert (detecting["depth_unit_m"], detecting["depth_topic"], detecting["frame_axes"]) == (0, "depth/image", "auto")


def test_fps_and_rate_go_to_the_player():
    playing = node_parameters(given(bag="frames", fps="15", rate="2"), CONFIG)["play_node"].values
    assert (playing["fps"], playing["rate"]) == (15.0, 2.0)
    with pytest.raises(ValueError, match="rate:= is for playing a recording"):
        node_parameters(given(rate="2"), CONFIG)


@pytest.mark.parametrize("section", ["/**", "/**/people_node", "/front/people_node", "front:\n people_node"])
def test_a_parameter_file_holds_unless_an_argument_overrides_it(tmp_path, section):
    file = tmp_path / "mine.yaml"
    others = "/rear/people_node:\n  ros__parameters: {use_sim_time: false, fx: 1.0}\n"
    file.write_text(f"{section}:\n  ros__parameters: {{use_sim_time: true, fx: 500.0}}\n{others}")
    arguments = {"params_file": str(file), "namespace": "front"}
    assert node_parameters(given(**arguments), CONFIG)["people_node"] == ([file], {})
    assert people_node_values(given(**arguments), CONFIG)["use_sim_time"] is True
    assert people_node_values(given(**arguments, use_sim_time="false"), CONFIG)["use_sim_time"] is False
    playing = node_parameters(given(**arguments, bag="my.bag"), CONFIG)["play_node"].values
    assert (playing["fx"], playing["use_sim_time"]) == (500, False)


def test_rviz_shows_published_topics_on_the_nodes_own_floor():
    *_, file, _, frame = rviz_arguments(given(namespace="/front/"), CONFIG)
    displays = yaml.safe_load(Path(file).read_text())["Visualization Manager"]["Displays"]
    assert (
        frame == "front/people_floor" and {display["Topic"]["Value"] for display in displays} < outputs("", "").keys()
    )


def test_the_costmap_example_marks_a_published_cloud_in_a_layer_that_is_cleared():
    costmap = yaml.safe_load((ROOT / "examples/nav2_costmap.yaml").read_text())["local_costmap"]["local_costmap"]
    layer = costmap["ros__parameters"]["obstacle_layer"]
    scan, people = (layer[source] for source in layer["observation_sources"].split())
    assert outputs("", "")[people["topic"].lstrip("/")].kind.endswith(people["data_type"])
    assert people["marking"] and people["max_obstacle_height"] > 1.9
    assert scan["clearing"] and scan["raytrace_max_range"] > people["obstacle_max_range"]


def test_a_users_own_dds_profile_is_kept(monkeypatch):
    monkeypatch.setenv("ROS_DISTRO", "kilted")
    for name in ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE"):
        monkeypatch.delenv(name, raising=False)
    assert Path(node_environment(CONFIG)["FASTDDS_DEFAULT_PROFILES_FILE"]).exists()
    monkeypatch.setenv("FASTRTPS_DEFAULT_PROFILES_FILE", "mine.xml")
    assert not any("PROFILES" in name for name in node_environment(CONFIG))


def test_our_vision_types_have_the_hashes_of_vision_msgs():
    hashes = {
        name: typestore().hash_rihs01(f"vision_msgs/msg/{name}")[:23] for name in ("Detection3DArray", "LabelInfo")
    }
    assert hashes == {"Detection3DArray": "RIHS01_793f5eab9595ac1c", "LabelInfo": "RIHS01_3d37df4015cdf660"}


def test_the_reference_has_every_parameter_as_it_is_declared():
    page = (ROOT / "docs" / "nodes.md").read_text()
    for field in [*SETTINGS.values(), *fields(Playback), *fields(Selection)]:
        limits = "{:g} to {:g}".format(*field.metadata["limits"]) if field.metadata["limits"] else ""
        default = f"`{str(field.default).lower()}`" if field.default != "" else ""
        assert f"| `{field.name}` | {default} | {limits} | {field.metadata['description']} |" in page
