# Kinect v2 with kinect2_ros2, at the depth sensor's own 512x424. Its launch file makes no cloud of that size.
/**:
  ros__parameters:
    depth_topic: kinect2/sd/image_depth_rect
    points_topic: kinect2/qhd/points
