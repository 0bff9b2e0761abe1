# Asus Xtion and PrimeSense with openni2_camera.
/**:
  ros__parameters:
    depth_topic: camera/depth/image_raw
    points_topic: camera/depth_registered/points
