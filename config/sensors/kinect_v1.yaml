# Kinect v1 with kinect_ros2, which publishes no TF.
/**:
  ros__parameters:
    depth_topic: kinect/depth/image_raw
    points_topic: kinect/points
