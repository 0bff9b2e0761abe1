"""The fields of the published types that are not part of every ROS, for writing them where they are not installed."""

MESSAGE_TYPES = {
    "vision_msgs": {
        "Detection3DArray": ["std_msgs/Header header", "Detection3D[] detections"],
        "Detection3D": [
            "std_msgs/Header header",
            "ObjectHypothesisWithPose[] results",
            "BoundingBox3D bbox",
            "string id",
        ],
        "ObjectHypothesisWithPose": ["ObjectHypothesis hypothesis", "geometry_msgs/PoseWithCovariance pose"],
        "ObjectHypothesis": ["string class_id", "float64 score"],
        "BoundingBox3D": ["geometry_msgs/Pose center", "geometry_msgs/Vector3 size"],
        "LabelInfo": ["std_msgs/Header header", "VisionClass[] class_map", "float32 threshold"],
        "VisionClass": ["uint16 class_id", "string class_name"],
    },
    "people_msgs": {
        "People": ["std_msgs/Header header", "Person[] people"],
        "Person": [
            "string name",
            "geometry_msgs/Point position",
            "geometry_msgs/Point velocity",
            "float64 reliability",
            "string[] tagnames",
            "string[] tags",
        ],
    },
}
