# Orbbec cameras with OrbbecSDK_ROS2 or ros2_astra_camera.
/**:
  ros__parameters:
    depth_topic: camera/depth/image_raw
    points_topic: camera/depth/points
