<?xml version="1.0"?>
<!-- A six-axis arm with a parallel gripper. It stands 0.9 m tall, and is made of primitives alone. -->
<robot name="arm">
  <material name="orange"><color rgba="0.93 0.5 0.16 1"/></material>
  <material name="slate"><color rgba="0.25 0.28 0.33 1"/></material>
  <material name="steel"><color rgba="0.8 0.82 0.85 1"/></material>

  <link name="base">
    <inertial>
      <origin xyz="0 0 0.03"/>
      <mass value="3"/>
      <inertia ixx="0.0073" iyy="0.0073" izz="0.0128" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.03"/><geometry><cylinder radius="0.09" length="0.06"/></geometry><material name="slate"/></visual>
    <collision><origin xyz="0 0 0.03"/><geometry><cylinder radius="0.09" length="0.06"/></geometry></collision>
  </link>

  <link name="turret">
    <inertial>
      <origin xyz="0 0 0.06"/>
      <mass value="2"/>
      <inertia ixx="0.004933" iyy="0.004933" izz="0.003333" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.05"/><geometry><cylinder radius="0.06" length="0.1"/></geometry><material name="orange"/></visual>
    <visual><origin xyz="0 0 0.1" rpy="1.5707963267948966 0 0"/><geometry><cylinder radius="0.055" length="0.13"/></geometry><material name="slate"/></visual>
    <collision><origin xyz="0 0 0.05"/><geometry><cylinder radius="0.06" length="0.1"/></geometry></collision>
    <collision><origin xyz="0 0 0.1" rpy="1.5707963267948966 0 0"/><geometry><cylinder radius="0.055" length="0.13"/></geometry></collision>
  </link>
  <joint name="waist" type="revolute">
    <parent link="base"/><child link="turret"/>
    <origin xyz="0 0 0.06"/><axis xyz="0 0 1"/>
    <limit lower="-3" upper="3" effort="80" velocity="2"/>
  </joint>

  <link name="upper_arm">
    <inertial>
      <origin xyz="0 0 0.15"/>
      <mass value="2"/>
      <inertia ixx="0.01607" iyy="0.01582" izz="0.001883" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.15"/><geometry><box size="0.07 0.08 0.3"/></geometry><material name="orange"/></visual>
    <visual><origin xyz="0 0 0.3" rpy="1.5707963267948966 0 0"/><geometry><cylinder radius="0.045" length="0.1"/></geometry><material name="slate"/></visual>
    <collision><origin xyz="0 0 0.15"/><geometry><box size="0.07 0.08 0.3"/></geometry></collision>
    <collision><origin xyz="0 0 0.3" rpy="1.5707963267948966 0 0"/><geometry><cylinder radius="0.045" length="0.1"/></geometry></collision>
  </link>
  <joint name="shoulder" type="revolute">
    <parent link="turret"/><child link="upper_arm"/>
    <origin xyz="0 0 0.1"/><axis xyz="0 1 0"/>
    <limit lower="-1.8" upper="1.8" effort="80" velocity="2"/>
  </joint>

  <link name="forearm">
    <inertial>
      <origin xyz="0 0 0.08"/>
      <mass value="1"/>
      <inertia ixx="0.002433" iyy="0.002385" izz="0.0005521" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.08"/><geometry><box size="0.055 0.06 0.16"/></geometry><material name="orange"/></visual>
    <collision><origin xyz="0 0 0.08"/><geometry><box size="0.055 0.06 0.16"/></geometry></collision>
  </link>
  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/><child link="forearm"/>
    <origin xyz="0 0 0.3"/><axis xyz="0 1 0"/>
    <limit lower="-2.6" upper="2.6" effort="50" velocity="2.5"/>
  </joint>

  <link name="wrist">
    <inertial>
      <origin xyz="0 0 0.06"/>
      <mass value="0.6"/>
      <inertia ixx="0.000845" iyy="0.000845" izz="0.00025" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.05"/><geometry><cylinder radius="0.025" length="0.1"/></geometry><material name="steel"/></visual>
    <visual><origin xyz="0 0 0.11" rpy="1.5707963267948966 0 0"/><geometry><cylinder radius="0.032" length="0.07"/></geometry><material name="slate"/></visual>
    <collision><origin xyz="0 0 0.05"/><geometry><cylinder radius="0.025" length="0.1"/></geometry></collision>
    <collision><origin xyz="0 0 0.11" rpy="1.5707963267948966 0 0"/><geometry><cylinder radius="0.032" length="0.07"/></geometry></collision>
  </link>
  <joint name="wrist_roll" type="revolute">
    <parent link="forearm"/><child link="wrist"/>
    <origin xyz="0 0 0.16"/><axis xyz="0 0 1"/>
    <limit lower="-3" upper="3" effort="15" velocity="3"/>
  </joint>

  <link name="flange">
    <inertial>
      <origin xyz="0 0 0.03"/>
      <mass value="0.3"/>
      <inertia ixx="0.0001406" iyy="0.0001406" izz="0.0001012" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.03"/><geometry><cylinder radius="0.026" length="0.06"/></geometry><material name="orange"/></visual>
    <collision><origin xyz="0 0 0.03"/><geometry><cylinder radius="0.026" length="0.06"/></geometry></collision>
  </link>
  <joint name="wrist_pitch" type="revolute">
    <parent link="wrist"/><child link="flange"/>
    <origin xyz="0 0 0.11"/><axis xyz="0 1 0"/>
    <limit lower="-2" upper="2" effort="15" velocity="3"/>
  </joint>

  <link name="hand">
    <inertial>
      <origin xyz="0 0 0.02"/>
      <mass value="0.4"/>
      <inertia ixx="0.0005333" iyy="0.0001367" izz="0.0005633" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.02"/><geometry><box size="0.05 0.12 0.04"/></geometry><material name="slate"/></visual>
    <collision><origin xyz="0 0 0.02"/><geometry><box size="0.05 0.12 0.04"/></geometry></collision>
  </link>
  <joint name="hand_roll" type="revolute">
    <parent link="flange"/><child link="hand"/>
    <origin xyz="0 0 0.06"/><axis xyz="0 0 1"/>
    <limit lower="-3" upper="3" effort="15" velocity="3"/>
  </joint>

  <link name="left_finger">
    <inertial>
      <origin xyz="0 0.005 0.035"/>
      <mass value="0.04"/>
      <inertia ixx="1.667e-05" iyy="1.825e-05" izz="2.253e-06" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0.005 0.035"/><geometry><box size="0.024 0.01 0.07"/></geometry><material name="steel"/></visual>
    <collision><origin xyz="0 0.005 0.035"/><geometry><box size="0.024 0.01 0.07"/></geometry></collision>
  </link>
  <joint name="grip" type="prismatic">
    <parent link="hand"/><child link="left_finger"/>
    <origin xyz="0 0 0.04"/><axis xyz="0 1 0"/>
    <limit lower="0" upper="0.045" effort="40" velocity="0.15"/>
    <dynamics damping="2"/>
  </joint>

  <link name="right_finger">
    <inertial>
      <origin xyz="0 -0.005 0.035"/>
      <mass value="0.04"/>
      <inertia ixx="1.667e-05" iyy="1.825e-05" izz="2.253e-06" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 -0.005 0.035"/><geometry><box size="0.024 0.01 0.07"/></geometry><material name="steel"/></visual>
    <collision><origin xyz="0 -0.005 0.035"/><geometry><box size="0.024 0.01 0.07"/></geometry></collision>
  </link>
  <joint name="grip_mirror" type="prismatic">
    <parent link="hand"/><child link="right_finger"/>
    <origin xyz="0 0 0.04"/><axis xyz="0 -1 0"/>
    <limit lower="0" upper="0.045" effort="40" velocity="0.15"/>
    <dynamics damping="2"/><mimic joint="grip"/>
  </joint>

  <!-- The point between the fingertips. -->
  <link name="tool"/>
  <joint name="tool_mount" type="fixed">
    <parent link="hand"/><child link="tool"/>
    <origin xyz="0 0 0.09"/>
  </joint>
</robot>
