ridgeline_layer(gui . USES ridgeline_widgets ridgeline_session)
set_target_properties(ridgeline_gui PROPERTIES AUTOMOC ON)

add_executable(ridgeline main.cpp)
target_link_libraries(ridgeline PRIVATE ridgeline_gui CLI11::CLI11)
ridgeline_warnings(ridgeline)

# The program looks for its samples relative to itself, as they will lie once installed.
file(GLOB samples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/samples/*)
file(COPY ${samples} DESTINATION ${PROJECT_BINARY_DIR}/share/ridgeline)

if(APPLE)
    set_target_properties(ridgeline PROPERTIES
        MACOSX_BUNDLE ON MACOSX_BUNDLE_INFO_PLIST ${PROJECT_SOURCE_DIR}/packaging/Info.plist.in
        MACOSX_BUNDLE_BUNDLE_VERSION ${PROJECT_VERSION})
    target_sources(ridgeline PRIVATE ${samples})
    set_source_files_properties(${samples} PROPERTIES MACOSX_PACKAGE_LOCATION Resources)
endif()
