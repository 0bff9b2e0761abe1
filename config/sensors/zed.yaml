# ZED cameras with zed-ros2-wrapper.
/**:
  ros__parameters:
    depth_topic: zed/zed_node/depth/depth_registered
    points_topic: zed/zed_node/point_cloud/cloud_registered
