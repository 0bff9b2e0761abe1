import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from toy_people import toy_dataset

from depth_people.datasets.dataset import Reading
from depth_people.datasets.sources import load_dataset
from depth_people.datasets.splits import split_by_subject


def rewrite(file, change):
    file.write_bytes(change(file.read_text()).encode())


def summary(data):
    return [(sample.subject, sample.label, sample.distance_m) for sample in data.samples]


def test_a_scene_gives_clouds_in_the_person_frame(scene):
    data = load_dataset([scene], Reading())
    points, top = data[3]
    assert summary(data)[2:4] == [("s0", "female", 2.4), ("s1", "male", 2.2)]
    assert top == pytest.approx(1.7, abs=0.02)
    np.testing.assert_allclose([points.min(axis=0), points.max(axis=0)], [[0, -0.27, 0], [0, 0.27, 1.7]], atol=0.03)


def test_flying_pixels_do_not_raise_the_top(scene):
    file = str(scene / "depth" / "0_0.png")
    depth = cv2.imread(file, cv2.IMREAD_UNCHANGED)
    depth[:34] = 3300
    cv2.imwrite(file, depth)
    assert load_dataset([scene], Reading())[0][1] == pytest.approx(1.68, abs=0.03)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace(",", ";").replace(";2.", ";2,"),
        lambda text: text.replace(",", "\t"),
        lambda text: text.replace(",", " , "),
        lambda text: text.upper().replace(".PNG", ".png").replace("DISTANCE_M", "Distance m"),
        lambda text: "Our study,,,\n\n" + text.replace("\n", ",,\n,,,,\n\n"),
        lambda text: text.replace("female", "F").replace("male", "M"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(scene, change):
    expected = summary(load_dataset([scene], Reading()))
    rewrite(scene / "subjects.csv", change)
    assert summary(load_dataset([scene], Reading())) == expected


@pytest.mark.parametrize(
    ("old", "new", "column", "message"),
    [
        ("1_0.png,s1,male", "1_0.png,s1,mael", "gender", "line 5: the gender 'mael'"),
        ("1_0.png,s1,male", "1_0.png,s1,female", "gender", "line 6: 's1' is male, but not in .*line 5"),
        ("1_0.png,s1,male,0", "1_0.png,s1,male,o", "hat", "line 5: is 'o' misspelt"),
        ("1_0.png,s1", "1_0.png,", "gender", "line 5: the column 'subject' is empty"),
        ("1_0.png", "absent.png", "gender", "line 5: .*absent.png is missing"),
        ("1_0.png,s1,male,0,2.2", "1_0.png,s1,male,0,2,2", "gender", "line 5: more cells"),
        ("2.3", "far", "gender", "line 3: 'far'"),
        ("female", "male", "gender", "only 'male'"),
        ("gender", "sex", "gender", "one column 'gender'.* it has frame, subject, sex"),
    ],
)
def test_a_fault_in_a_table_is_named(scene, old, new, column, message):
    rewrite(scene / "subjects.csv", lambda text: text.replace(old, new))
    with pytest.raises(ValueError, match=message):
        load_dataset([scene], Reading(column))


def test_an_instance_without_its_image_is_refused(scene):
    rewrite(scene / "subjects.csv", lambda text: text.replace("\n", ",2\n").replace(",2\n", ",instance\n", 1))
    with pytest.raises(ValueError, match=r"line 2: it names instance 2, but .*instances"):
        load_dataset([scene], Reading())


def test_unlabelled_rows_are_skipped(scene):
    rewrite(scene / "subjects.csv", lambda text: text.replace("s1,male", "s1,").replace("s2,female", "s2,unknown"))
    assert set(load_dataset([scene], Reading()).column("subject")) == {"s0", "s3", "s4", "s5", "s6", "s7"}


@given(subjects=st.integers(4, 12), share=st.floats(0.01, 0.99), seed=st.integers(0, 99))
def test_a_split_keeps_people_apart_and_both_classes_on_each_side(subjects, share, seed):
    data = toy_dataset(subjects, 2)
    train, test = map(data.take, split_by_subject(data, share, seed))
    assert len(train) + len(test) == len(data)
    assert not set(train.column("subject")) & set(test.column("subject"))
    assert set(train.labels) == set(test.labels) == {False, True}


def test_one_subject_of_a_class_is_too_few():
    with pytest.raises(ValueError, match="'male' has 1 subject"):
        split_by_subject(toy_dataset(3), 0.5, 0)
