# Azure Kinect with azure_kinect_ros_driver. Its images are distorted; it gives 5 frames a second
# unless it is started with depth_mode:=NFOV_UNBINNED fps:=30. Its default mode refuses more than 15.
/**:
  ros__parameters:
    depth_topic: depth/image_raw
    points_topic: points2
