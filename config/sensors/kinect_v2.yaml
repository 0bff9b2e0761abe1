# Kinect v2 with kinect2_ros2, at the depth sensor's own 512x424.
/**:
  ros__parameters:
    depth_topic: kinect2/sd/image_depth_rect
    points_topic: kinect2/sd/points
