"""mask_node: only the label of each pixel."""

from typing import Any

import numpy as np

from depth_people.errors import method_refusals
from depth_people.models import load_segmenter
from depth_people.ros.depth_node import Demand, DepthNode
from depth_people.ros.health import Findings
from depth_people.ros.outlet import Outlet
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
        self._last: Frame | None = None
        self._outlet = Outlet(self, "people/mask", messages.IMAGE)

    def warm_up(self) -> None:
        super().warm_up()
        self._segmenter.predict(np.full((480, 640), 2000, np.uint16), 525.0)

    def apply(self, changed: Any) -> None:
        super().apply(changed)
        if isinstance(changed, MaskModel):
            self._segmenter = load_segmenter(changed.mask_model)

    def demand(self) -> Demand:
        return Demand.ALL if self._outlet.subscribers() else Demand.NONE

    @method_refusals()
    def process(self, frame: Frame, header_stamp_ns: int) -> None:
        self._last = frame
        self._view = view = view_of(frame, self.settings[Mounting].rotation_deg, self._view)
        labels = self._segmenter.predict(view.apply(frame.depth), float(view.camera.fx))
        self._outlet.publish(messages.image(messages.header(header_stamp_ns, frame.frame_id), view.restore(labels)))

    def findings(self) -> Findings:
        if self._last is None or not self.health.lately("processed"):
            return Findings([], [], {})
        return Findings(list(self._last.warnings), list(self._last.notes), {})
