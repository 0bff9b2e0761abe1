"""The confirmed tracks as a planner wants them: on the floor, in a frame that stands still."""

from dataclasses import dataclass

from depth_people.geometry.rigid import rotate_vectors, transform_points
from depth_people.result import Person
from depth_people.sensor.observation import Observation
from depth_people.writing import messages
from depth_people.writing.messages import NO_TURN, Message
from depth_people.writing.places import Whereabouts, fixed_from_level, places


@dataclass(frozen=True)
class GroundTopics:
    """Its messages are in the fixed frame if TF gives one, else in the floor frame, else in the input's."""

    fixed_frame: str
    floor_frame: str  # empty if none is published

    def poses(self, seen: Observation) -> Message:
        """geometry_msgs/PoseArray of the confirmed people who are seen."""
        head, found, level = self._placed(seen, _confirmed(seen))
        poses = [
            {"position": messages.vector(place.foot), "orientation": messages.yawed(level, place.yaw)}
            for place in found
        ]
        return {"header": head, "poses": poses}

    def motion(self, seen: Observation) -> Message:
        """sensor_msgs/MultiDOFJointState: the rows of `poses`, each with its id and velocity."""
        head, found, level = self._placed(seen, _confirmed(seen))
        transforms = [
            {"translation": messages.vector(place.foot), "rotation": messages.yawed(level, place.yaw)}
            for place in found
        ]
        return {
            "header": head,
            "joint_names": [str(place.person.id) for place in found],
            "transforms": transforms,
            "twist": [{"linear": messages.vector(place.velocity)} for place in found],
        }

    def tracks(self, seen: Observation) -> Message:
        """people_msgs/People of every confirmed track, seen or hidden."""
        visible = _confirmed(seen)
        head, found, _ = self._placed(seen, [*visible, *seen.upright.hidden])
        people = [_track(place, hidden=index >= len(visible)) for index, place in enumerate(found)]
        return {"header": head, "people": people}

    def _placed(self, seen: Observation, people: list[Person]) -> tuple[Message, list[Whereabouts], Message]:
        """The header, the people's places in its frame, and the orientation there from which their yaw counts."""
        frame = seen.frame
        if frame.pose is not None:
            head = messages.header(frame.stamp_ns, self.fixed_frame.lstrip("/"))
            return head, places(seen, people, fixed_from_level(seen)), NO_TURN
        if self.floor_frame:
            return messages.header(frame.stamp_ns, self.floor_frame), places(seen, people), NO_TURN
        found = [
            place._replace(
                foot=tuple(transform_points(seen.frame_from_level, place.foot)),
                velocity=tuple(rotate_vectors(seen.frame_from_level, place.velocity)),
            )
            for place in places(seen, people)
        ]
        return messages.header_of(frame), found, messages.quaternion(seen.frame_from_level)


def _confirmed(seen: Observation) -> list[Person]:
    return [person for person in seen.upright.people if person.confirmed]


def _track(place: Whereabouts, hidden: bool) -> Message:
    person = place.person
    tags = {"gender": person.gender, "posture": person.posture, "hidden": str(hidden).lower()}
    return {
        "name": str(person.id),
        "position": messages.vector(place.foot),
        "velocity": messages.vector(place.velocity),
        "reliability": float(person.score),
        "tagnames": list(tags),
        "tags": list(tags.values()),
    }
