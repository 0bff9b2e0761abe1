"""The fields of the vision_msgs types that are published, for writing them where that package is not installed."""

VISION_TYPES = {
    "Detection3DArray": ["std_msgs/Header header", "Detection3D[] detections"],
    "Detection3D": ["std_msgs/Header header", "ObjectHypothesisWithPose[] results", "BoundingBox3D bbox", "string id"],
    "ObjectHypothesisWithPose": ["ObjectHypothesis hypothesis", "geometry_msgs/PoseWithCovariance pose"],
    "ObjectHypothesis": ["string class_id", "float64 score"],
    "BoundingBox3D": ["geometry_msgs/Pose center", "geometry_msgs/Vector3 size"],
    "LabelInfo": ["std_msgs/Header header", "VisionClass[] class_map", "float32 threshold"],
    "VisionClass": ["uint16 class_id", "string class_name"],
}
