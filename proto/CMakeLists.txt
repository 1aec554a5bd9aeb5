foreach(schema hlo summary xspace)
    set(out ${CMAKE_CURRENT_BINARY_DIR}/generated)
    file(MAKE_DIRECTORY ${out})
    add_custom_command(
        OUTPUT ${out}/proto/${schema}.pb.cc ${out}/proto/${schema}.pb.h
        COMMAND protobuf::protoc --cpp_out=${out} -I ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${schema}.proto
        DEPENDS ${schema}.proto)
    add_library(ridgeline_proto_${schema} STATIC ${out}/proto/${schema}.pb.cc)
    set_target_properties(ridgeline_proto_${schema} PROPERTIES UNITY_BUILD OFF)
    target_include_directories(ridgeline_proto_${schema} SYSTEM PUBLIC ${out})
    target_link_libraries(ridgeline_proto_${schema} PUBLIC protobuf::libprotobuf-lite)
endforeach()
