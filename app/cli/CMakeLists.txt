ridgeline_layer(cli . USES ridgeline_breakdown ridgeline_mcp ridgeline_estimate ridgeline_export ridgeline_measure CLI11::CLI11)

add_executable(ridgeline-cli main.cpp)
target_link_libraries(ridgeline-cli PRIVATE ridgeline_cli)
ridgeline_warnings(ridgeline-cli)
