# RealSense with realsense-ros.
/**:
  ros__parameters:
    depth_topic: camera/camera/depth/image_rect_raw
    points_topic: camera/camera/depth/color/points
