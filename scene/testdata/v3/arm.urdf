<robot name="arm">
  <link name="base"><collision><geometry><box size="0.2 0.2 0.1"/></geometry></collision></link>
  <link name="boom"><collision><origin xyz="0.3 0 0"/><geometry><box size="0.5 0.05 0.05"/></geometry></collision></link>
  <link name="tip"><collision><geometry><sphere radius="0.04"/></geometry></collision></link>
  <joint name="lift" type="revolute">
    <parent link="base"/><child link="boom"/><origin xyz="0 0 0.5"/><axis xyz="0 1 0"/>
    <limit lower="-1" upper="1" effort="50" velocity="3"/><dynamics damping="0.2" friction="0.1"/>
  </joint>
  <joint name="reach" type="prismatic">
    <parent link="boom"/><child link="tip"/><origin xyz="0.6 0 0"/><limit lower="0" upper="0.2" effort="50" velocity="1"/>
  </joint>
</robot>
