<?xml version="1.0" encoding="UTF-8"?>
<!-- For the process that PUBLISHES images or clouds. Fast DDS's own shared-memory segment, 0.5 MB, is smaller than
     one depth image. This one holds a 960x540 cloud, and two of them fit in Docker's default /dev/shm. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>large_shared_memory</transport_id>
      <type>SHM</type>
      <segment_size>25165824</segment_size>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="large_messages" is_default_profile="true">
    <rtps>
      <userTransports>
        <transport_id>large_shared_memory</transport_id>
      </userTransports>
    </rtps>
  </participant>
</profiles>
