"""mask_node: only the label of each pixel."""

from typing import Any

import numpy as np
from sensor_msgs.msg import Image

from depth_people.errors import method_refusals
from depth_people.models import load_segmenter
from depth_people.ros.convert import fill
from depth_people.ros.depth_node import DepthNode
from depth_people.sensor.frame import Frame
from depth_people.sensor.view import View, view_of
from depth_people.settings import MaskModel, Mounting
from depth_people.writing import messages


class MaskNode(DepthNode):
    """Publishes the forest's labels as they are, with no floor or detector to weed them."""

    def __init__(self) -> None:
        super().__init__("mask_node", [MaskModel])
        self.apply(self.settings[MaskModel])
        self._view: View | None = None
        self._outlet = self.create_publisher(Image, "people/mask", 5)

    def warm_up(self) -> None:
        super().warm_up()
        self._segmenter.predict(np.full((480, 640), 2000, np.uint16), 525.0)

    def apply(self, changed: Any) -> None:
        super().apply(changed)
        if isinstance(changed, MaskModel):
            self._segmenter = load_segmenter(changed.mask_model)

    def wanted(self) -> bool:
        return self._outlet.get_subscription_count() > 0

    @method_refusals()
    def process(self, frame: Frame) -> None:
        self._view = view = view_of(frame, self.settings[Mounting].rotation_deg, self._view)
        mask = view.restore(self._segmenter.predict(view.apply(frame.depth), float(view.camera.fx)))
        self._outlet.publish(fill(Image(), messages.image(messages.header(frame.stamp_ns, frame.frame_id), mask)))
