# Gazebo's rgbd_camera through ros_gz_bridge.
# Its images carry a frame with x forward unless the model names an optical one.
/**:
  ros__parameters:
    depth_topic: rgbd_camera/depth_image
    points_topic: rgbd_camera/points
    frame_axes: name
