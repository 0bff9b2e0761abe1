# Azure Kinect with azure_kinect_ros_driver. Its images are distorted; start the driver with fps:=30.
/**:
  ros__parameters:
    depth_topic: depth/image_raw
    points_topic: points2
