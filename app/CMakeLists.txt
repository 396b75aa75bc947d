lexiscope_sources(sources cli)
lexiscope_program(lexiscope-cli ${sources})
target_link_libraries(lexiscope-cli PRIVATE lexiscope-core CLI11::CLI11)
add_dependencies(lexiscope-cli lexiscope-data)

lexiscope_program(lexiscope WIN32 gui/main.cpp)
target_link_libraries(lexiscope PRIVATE lexiscope-views)
add_dependencies(lexiscope lexiscope-cli)
