# People as obstacles in Nav2's local costmap, beside a laser. Merge it into your robot's Nav2 parameters.
# NOT RUN: the names and their effects were checked against the source of Nav2's Jazzy branch only.
local_costmap:
  local_costmap:
    ros__parameters:
      global_frame: odom
      robot_base_frame: base_link
      rolling_window: true
      width: 6
      height: 6
      resolution: 0.05
      plugins: [obstacle_layer, inflation_layer]
      obstacle_layer:
        plugin: "nav2_costmap_2d::ObstacleLayer"
        # Both in one layer: a source clears only its own layer, and the laser must clear where a person has been.
        observation_sources: scan people
        scan:
          topic: /scan
          data_type: LaserScan
          marking: true
          clearing: true
          inf_is_valid: true  # a beam that hits nothing clears too
          max_obstacle_height: 2.0
          obstacle_max_range: 3.0
          raytrace_max_range: 3.5
        people:
          topic: /people/obstacles  # with the robot's namespace, if it has one
          data_type: PointCloud2
          marking: true
          clearing: false  # the cloud says nothing of what lies between the camera and a person
          min_obstacle_height: 0.0
          max_obstacle_height: 2.0  # a source's default is 0, which drops every point
          obstacle_max_range: 3.0  # within the range that the laser clears
      inflation_layer:
        plugin: "nav2_costmap_2d::InflationLayer"
        inflation_radius: 0.7
        cost_scaling_factor: 3.0
